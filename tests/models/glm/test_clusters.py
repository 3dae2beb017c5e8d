"""Two clusters, against closed forms and fits by scikit-learn."""

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import LogisticRegression

from symrep import GLM, InputError


@pytest.fixture(scope="module")
def logistic():
    return GLM("logistic", data="clusters", intercept=True)


def test_least_squares_has_a_closed_form():
    alpha, S = 3, 1.5
    solved = GLM(data="clusters").solve(alpha=alpha, S=S, lam=1e-12)
    # y regresses on the row with the coefficients b0/(1 + S**2), and the residual variance 1/(1 + S**2).
    m, q = S**2 / (1 + S**2), S**2 / (1 + S**2) ** 2 + 1 / (1 + S**2) / (alpha - 1)
    expected = [m, q, stats.norm.sf(m / np.sqrt(q))]
    assert [solved[name] for name in ("m", "q", "test_error")] == pytest.approx(expected, rel=1e-9)


def test_theory_and_simulator_agree_with_scikit_learn(logistic):
    rng, p, fits = np.random.default_rng(0), 100, []
    for _ in range(40):
        truth, y = rng.choice([-1.0, 1.0], p), np.where(rng.random(3 * p) < 0.25, 1, -1)
        X = (rng.standard_normal((3 * p, p)) + np.outer(y, truth) / np.sqrt(p)) / np.sqrt(p)
        fit = LogisticRegression(C=1 / 0.2).fit(X, y)
        [b], [shift] = fit.coef_, fit.intercept_
        m, spread = b @ truth / p, np.sqrt(b @ b / p)
        fits.append([m, shift, stats.norm.sf((m + shift) / spread), stats.norm.sf((m - shift) / spread)])
    point = {"alpha": 3, "S": 1, "share": 0.25, "lam": 0.2}
    solved, simulated = logistic.solve(**point), logistic.simulate(**point, p=p, trials=40, seed=0, jobs=1)
    names = ["m", "intercept", "test_error_plus", "test_error_minus"]
    for name, mean, error in zip(names, np.mean(fits, axis=0), stats.sem(fits), strict=True):
        assert solved[name] == pytest.approx(mean, abs=3 * error + abs(mean) / 50)
        assert simulated[name].item() == pytest.approx(mean, abs=4.5 * error)


def test_the_alpha_up_to_which_they_are_separable():
    S, share = 1.2, 0.2

    def distance(plane):
        along, shift = plane
        margins = (along * S + np.array([shift, -shift])) / np.hypot(1, along)
        overshoots = (1 + margins**2) * stats.norm.sf(margins) - margins * stats.norm.pdf(margins)
        return (1 + along**2) * overshoots @ [share, 1 - share]

    boundary = 1 / optimize.minimize(distance, [1, 0], tol=1e-12).fun
    model = GLM("logistic", "0", data="clusters", intercept=True)
    below, above = model.sweep(alpha=[0.99 * boundary, 1.05 * boundary], S=S, share=share)["status"]
    assert float(below.split("<= ")[1]) == pytest.approx(boundary, rel=1e-5) and above == "ok"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"teacher": "probit"}, "take no teacher"), ({"spectrum": [1, 2]}, "spectrum are not covered")],
)
def test_what_is_not_covered(options, message):
    with pytest.raises(InputError, match=message):
        GLM(data="clusters", **options)


def test_the_allowance_holds_what_the_intercepts_scatter_adds_to_the_error(logistic):
    point = {"alpha": 2, "S": 1.5, "lam": 10}
    theory, simulated = logistic.solve(**point), logistic.simulate(**point, p=100, trials=400, jobs=1).iloc[0]
    excess = simulated["test_error"] - theory["test_error"]
    assert excess > 0.06
    assert logistic.allowance(theory | {"p": 100})["test_error"] == pytest.approx(excess, rel=0.15)
    assert logistic.allowance(theory | {"p": 10_000})["test_error"] < 0.015 * excess


def test_the_largest_margin_is_validated_with_its_intercept(logistic):
    [record] = logistic.validate(alpha=1, S=1, lam="0+", p=100, trials=20, jobs=1).iloc
    assert abs(record["test_error"] - record["test_error_sim"]) < record["test_error_tolerance"] < 0.05
