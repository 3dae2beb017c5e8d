import numpy as np
import pytest
from scipy import optimize

from symrep import InputError, fit_cox
from symrep.inference.debiasing import design


def sparse_table(seed, n=240, p=60):
    """Standardised, so that other packages have the same objective."""
    rng = np.random.default_rng(seed)
    X, truth = rng.normal(size=(n, p)), np.repeat([0.45, 0], [5, p - 5])
    X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    failure = rng.exponential(np.exp(-X @ truth))
    time = np.minimum(failure, rng.uniform(0, 3, n))
    return X, time, time == failure, truth


def minus_log_likelihood(y, time, event):
    return np.sum((np.log((time >= time[:, None]) @ np.exp(y)) - y)[event])


@pytest.mark.parametrize(
    ("penalty", "values"), [("lasso", {"lam": 1.5}), ("Elastic net", {"lam": 1, "eta": 0.2})]
)
def test_matches_coxnet_at_the_printed_settings(penalty, values):
    from sksurv.linear_model import CoxnetSurvivalAnalysis
    from sksurv.util import Surv

    X, time, event, _ = sparse_table(0)
    fit = fit_cox(X, time, event, penalty=penalty, **values)
    ratio, strength = (
        float(part.split("=")[1]) for part in fit.objective.equivalents()["glmnet"].split(",")[:2]
    )
    theirs = CoxnetSurvivalAnalysis(alphas=[strength], l1_ratio=ratio, tol=1e-16)
    expected = theirs.fit(X, Surv.from_arrays(event, time)).coef_[:, 0]
    np.testing.assert_allclose(fit.coefficients.coef, expected, atol=1e-6)
    assert ((fit.coefficients.coef == 0) == (expected == 0)).all() and 5 < np.count_nonzero(expected) < 50


def test_a_formula_matches_a_general_minimiser():
    X, time, event, _ = sparse_table(1, n=80, p=6)
    fit = fit_cox(X, time, event, penalty="lam*log(cosh(3*b))", lam=2, unpenalized=[0])

    def objective(c):
        return minus_log_likelihood(X @ c, time, event) + 2 * np.log(np.cosh(3 * np.sqrt(6) * c[1:])).sum()

    np.testing.assert_allclose(fit.coefficients.coef, optimize.minimize(objective, np.zeros(6)).x, atol=1e-5)


def test_the_chosen_lasso_predicts_nearly_as_well_as_the_best_and_its_intervals_cover():
    new_X, *new_outcome, truth = sparse_table(99, n=1500)
    regrets, covers = [], []
    for seed in range(12):
        X, time, event, _ = sparse_table(seed)
        fit = fit_cox(X, time, event, penalty="lasso")
        covers.append((fit.coefficients.lower < truth) & (truth < fit.coefficients.upper))
        others = [fit_cox(X, time, event, penalty="lasso", lam=lam) for lam in (0.7, 1.4, 2, 3, 100)]
        own, *losses = (
            minus_log_likelihood(new_X @ one.coefficients.coef, *new_outcome) for one in (fit, *others)
        )
        regrets.append((own - min(losses)) / (losses[-1] - min(losses)))
    assert np.median(regrets) < 0.05
    assert np.mean(covers) == pytest.approx(0.95, abs=0.025) and np.mean(covers, axis=0)[:5].mean() > 0.85


@pytest.mark.parametrize("eta", [0, 0.5, 1e3])
def test_single_precision_on_a_large_table_keeps_five_digits(monkeypatch, eta):
    X, time, event, _ = sparse_table(0, n=700, p=180)
    X[:, 1:] += 0.7 * X[:, :-1]
    fast = fit_cox(X, time, event, eta).coefficients
    monkeypatch.setattr(design, "_LARGE", np.inf)
    exact = fit_cox(X, time, event, eta).coefficients
    assert not fast.equals(exact)
    for name in "debiased", "se", "lower", "upper":
        assert (np.abs(fast[name] - exact[name]) < 5e-5 * exact.se).all()


def test_a_chain_of_columns_that_is_collinear_only_as_a_whole():
    X, time, event, _ = sparse_table(0, n=700, p=180)
    X[:, 1:] += 2 * X[:, :-1]
    fit = fit_cox(X, time, event, 1e3)
    assert "collinear" in fit.missing[0] and fit.coefficients.p[40:].notna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"penalty": "lam*sqrt(Abs(b))", "lam": 1}, "is not convex"),
        ({"penalty": "lasoo"}, "not ridge, lasso or elastic-net"),
        ({"penalty": "lasso", "eta": 1}, "eta"),
        ({"penalty": "lasso", "lam": -1}, "lam"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        fit_cox(*sparse_table(0)[:3], **options)
