import pickle

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from symrep import GLM, InputError, testing

LASSO = "lam*Abs(b)"
LOGISTIC = {"loss": "logistic", "teacher": "logistic"}

# From solvers of the hand-derived equations of state, unless another source is named.
KNOWN = [
    (LOGISTIC, "alpha=2 S=1.5 lam=0.1", (1.64119597209, 3.27061084194, 3.42040122029)),
    (
        {"penalty": LASSO},
        "alpha=0.6 S=1 sigma=0.2 sparsity=0.1 lam=0.3",
        (0.830143617193, 0.716010131365, 0.367506682924),
    ),
    (
        {"loss": "huber"},
        "alpha=3 S=1 sigma=1 lam=0.2 delta=1",
        (0.886301720008, 1.17208749407, 0.568491399958),
    ),
    (
        {"loss": "hinge", "teacher": "probit"},
        "alpha=3 S=1 sigma=0.5 lam=0.5",
        (1.00547753982, 1.49599322726, 0.588680756056),
    ),
    (
        {"loss": "poisson", "teacher": "poisson"},
        "alpha=3 S=0.5 lam=0.5",
        (0.199173571631, 0.42013012067, 0.354622819601),
    ),
    (
        LOGISTIC | {"spectrum": "0.4,2.6"},
        "alpha=2 S=1.2 lam=0.3",
        (0.67378328905, 0.97778679404, 1.80300081247),
    ),
    # mvilucchio/linear-regression at 969f668
    (
        {"loss": "huber", "noise": "mixture"},
        "alpha=2 S=1 lam=0.1 sigma=1 eps=0.1 sigma_out=5 delta=1",
        (0.8819300611, 1.857592943, 1.180699389),
    ),
]


def values(text):
    return {name: float(value) for name, value in (word.split("=") for word in text.split())}


@pytest.mark.parametrize(("options", "point", "expected"), KNOWN)
def test_known_order_parameters(options, point, expected):
    solved = GLM(**options).solve(**values(point))
    assert (solved["m"], solved["q"], solved["V"]) == pytest.approx(expected, rel=1e-7)


def test_logistic_maximum_likelihood_matches_brglm2():
    solved = GLM(**LOGISTIC, penalty=0, intercept=True).solve(alpha=5, S=5**0.5, h0=0.5)
    expected = (1.51281083494, 3.12410905221, 0.756564224579)  # solve_se in brglm2 1.0.0
    assert (solved["slope"], solved["V"], solved["intercept"]) == pytest.approx(expected, rel=1e-5)


@given(testing.points(GLM(), alpha=(0.1, 100), S=(0.2, 5), lam=(1e-3, 10), sigma=(0.05, 2)))
def test_ridge_regression_matches_the_marchenko_pastur_law(point):
    alpha, S, lam, sigma = (point[name] for name in ("alpha", "S", "lam", "sigma"))
    root = np.sqrt((alpha + lam - 1) ** 2 + 4 * lam)
    resolvent = 2 / (root + alpha + lam - 1)
    squared = resolvent * (1 + resolvent) / root
    solved = GLM().solve(**point)
    assert solved["mse"] == pytest.approx((S * lam) ** 2 * squared + sigma**2 * (resolvent - lam * squared))
    assert solved["test_loss"] == pytest.approx((solved["mse"] + sigma**2) / 2)


@pytest.mark.parametrize(("noise", "extra", "variance"), [("gaussian", {}, 1), ("student", {"nu": 2.1}, 21)])
def test_least_squares_error(noise, extra, variance):
    assert GLM(noise=noise).solve(alpha=3, S=1, sigma=1, lam=0, **extra)["mse"] == pytest.approx(variance / 2)


@pytest.mark.parametrize(("alpha", "sigma"), [(2, 1e-4), (2, 1e-9), (1e12, 1)])
@pytest.mark.parametrize("spectrum", [None, (0.2, 1.8)])
def test_a_tiny_error_keeps_its_digits(spectrum, alpha, sigma):
    # Least squares has the error sigma**2 E(1/eigenvalue)/(alpha - 1), all of it scatter.
    expected = sigma**2 * np.mean(1 / np.array(spectrum or 1)) / (alpha - 1)
    solved = GLM(spectrum=spectrum).solve(alpha=alpha, S=1, sigma=sigma, lam=0)
    assert (solved["mse"], solved["scatter"] ** 2) == pytest.approx((expected, expected), rel=1e-8, abs=0)


def test_classification_error_is_the_angle_to_the_teacher():
    solved = GLM("hinge", teacher="probit").solve(alpha=4, S=2, sigma=0, lam=0.1)
    assert solved["test_error"] == pytest.approx(np.arccos(solved["m"] / (2 * np.sqrt(solved["q"]))) / np.pi)


@pytest.mark.parametrize(
    ("loss", "extra", "curvature"),
    [
        ("huber", {"delta": 1.4, "lam": [3, 6, 8, 50]}, 1),
        ("absolute", {"lam": [12, 30, 50]}, 2 / np.sqrt(0.1 * np.pi)),
    ],
)
def test_a_lasso_that_selects_nothing(loss, extra, curvature):
    curve = GLM(loss, LASSO).sweep(alpha=1, S=0.2, sigma=0.1, **extra)
    np.testing.assert_allclose(curve.mse, 0.04)
    np.testing.assert_allclose(
        curve.Vh, curvature, rtol=1e-8
    )  # the mean of the loss's second derivative at b = 0
    assert curve.nonzero.max() < 1e-20
    # With a corner in the loss too, the problem is piecewise linear, and so just stable.
    np.testing.assert_allclose(curve.stability, int(loss == "absolute"), atol=1e-8)


def test_a_result_is_blank_only_if_it_is_infinite():
    cauchy = GLM("absolute", LASSO, noise="student").solve(
        nu=1, alpha=2, S=1, sigma=0.3, sparsity=0.2, lam=0.5
    )
    assert cauchy["mse"] == pytest.approx(1 - 2 * cauchy["m"] + cauchy["q"], rel=1e-8)
    assert cauchy["test_loss"] is None
    started = GLM("absolute", LASSO, noise="student").solve(
        nu=1, alpha=2, S=1, sigma=0.3, sparsity=0.2, lam=0.5, start={"Vh": 1}
    )
    assert started["mse"] == pytest.approx(cauchy["mse"], rel=1e-8)
    # This mean of exp(-y u) has its mass some 20 deviations out.
    wide = GLM("exponential", teacher="logistic").solve(alpha=1.5, S=2, lam=1e-8)
    m, spread = wide["m"] / 2, wide["q"] - wide["m"] ** 2 / 4
    exactly = {"epsabs": 0, "epsrel": 1e-12}
    along = integrate.quad(lambda x: stats.norm.pdf(x + m) * special.expit(2 * x), -m - 12, 12, **exactly)[0]
    assert wide["q"] > 200
    assert np.log(wide["test_loss"]) == pytest.approx(np.log(2 * along) + (m**2 + spread) / 2, rel=1e-9)


def test_a_penalty_without_a_corner_selects_everything():
    curve = GLM(penalty="lam*Abs(b)**r").sweep(alpha=2, S=1, sigma=1, sparsity=0.5, lam=1, r=[1, 1.1, 2])
    assert list(curve.nonzero) == pytest.approx([curve.V[0] * curve.Vh[0], 1, 1], rel=1e-9)


def test_a_free_energy_whose_terms_cancel():
    """With little noise they are 1e7 times their sum. It is the objective, of which the penalty is E|b0| lam."""
    point = {"alpha": 15, "S": 5, "lam": 0.01, "sigma": 1e-3, "sparsity": 0.03}
    solved = GLM("absolute", LASSO).solve(**point)
    penalty = 0.01 * 5 * np.sqrt(2 * 0.03 / np.pi)
    assert solved["free_energy"] - 15 * solved["train_loss"] == pytest.approx(penalty, rel=1e-3)


def test_points_that_are_hard_to_start_at():
    """The slope is from an independent solver. As lam vanishes, the hinge's fit is that of largest margin."""
    assert GLM(**LOGISTIC).solve(alpha=2.902, S=2, lam=0)["slope"] == pytest.approx(43.39066, rel=1e-6)
    margin = [GLM("hinge", teacher="probit").solve(alpha=10, S=1, sigma=0, lam=lam) for lam in (1e-5, 1e-8)]
    assert margin[1]["q"] == pytest.approx(margin[0]["q"], rel=1e-8)


@pytest.mark.parametrize(
    "options",
    [
        LOGISTIC,
        {"loss": "hinge", "teacher": "probit"},
        {"loss": "huber", "noise": "mixture"},
        {"loss": "quantile", "intercept": True},
        {"penalty": LASSO},
        {"penalty": "lam*Abs(b)**r"},
    ],
    ids=str,
)
@settings(max_examples=100)
@given(st.data())
def test_cold_starts(options, data):
    model = GLM(**options)
    ranges = {
        "alpha": (0.1, 100),
        "S": (0.2, 5),
        "lam": (1e-3, 10),
        "sigma": (0.05, 2),
        "sparsity": (0.02, 1),
    }
    ranges |= {"r": (1.1, 3), "h0": (-1, 1), "delta": (0.1, 3)}
    point = data.draw(
        testing.points(model, **{name: ranges[name] for name in ranges.keys() & model.parameters})
    )
    solved = model.solve(**point)
    assert solved["error"] <= 1e-9
    assert solved["mse"] == pytest.approx(point["S"] ** 2 - 2 * solved["m"] + solved["q"], abs=1e-7)


@pytest.mark.parametrize(
    ("options", "point"),
    [
        (LOGISTIC | {"spectrum": "0.4,2.6"}, "alpha=2 S=1.2 lam=0.3"),
        ({"loss": "hinge", "teacher": "probit"}, "alpha=2 S=1 sigma=0.5 lam=0.5"),
        ({"loss": "hinge", "teacher": "probit"}, "alpha=0.5 S=0.5 sigma=0 lam=0.01"),  # interpolates
        ({"loss": "poisson", "teacher": "poisson"}, "alpha=3 S=0.7 lam=0.5"),
        ({"loss": "huber", "noise": "mixture"}, "alpha=2 S=1 lam=0.1 sigma=1 eps=0.1 sigma_out=5 delta=1"),
        ({"loss": "absolute", "noise": "laplace"}, "alpha=2 S=1 lam=0.5 sigma=0.5"),
        ({"noise": "student"}, "alpha=2 S=1 lam=0.5 sigma=1 nu=6"),
        ({"loss": "quantile", "intercept": True}, "alpha=3 S=1 sigma=1 lam=0.3 level=0.8 h0=0.5"),
        ({"penalty": LASSO}, "alpha=0.8 S=1 sigma=0.3 sparsity=0.2 lam=0.3 p=400"),
    ],
    ids=str,
)
def test_agrees_with_simulation(options, point):
    testing.assert_agrees_with_simulation(GLM(**options), {"p": 100} | values(point), trials=50)


def test_the_verdict_fails_a_theory_that_ignores_the_spectrum(monkeypatch):
    model = GLM(**LOGISTIC)
    monkeypatch.setattr(model, "measure", GLM(**LOGISTIC, spectrum="0.4,1.6").measure)
    assert not model.validate(alpha=2, S=1.5, lam=0.3, p=150, trials=60, jobs=1).agrees.item()


def test_a_sympy_formula_and_a_pickled_model_give_the_same_answer():
    y, u = sp.symbols("y u")
    model = pickle.loads(pickle.dumps(GLM((y - u) ** 2 / 2)))
    assert model.solve(alpha=2, S=1, sigma=0.5, lam=0.3)["m"] == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"loss": "hubber"}, "did you mean huber"),
        ({"loss": "u**2"}, "does not depend on y"),
        ({"penalty": "lam*w**2"}, "does not depend on b"),
        ({"penalty": "alpha*b**2"}, "the name alpha"),
        ({"loss": "hinge"}, "needs labels"),
        ({"teacher": "logit"}, "did you mean logistic"),
        ({"teacher": "probit", "noise": "student"}, "for the linear teacher"),
        ({"penalty": LASSO, "spectrum": [1, 2]}, "only for a ridge penalty"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        GLM(**options)


def test_command_line(command):
    words = [
        "--loss",
        "logistic",
        "--teacher",
        "logistic",
        "--spectrum",
        "0.4,2.6",
        "alpha=2",
        "S=1.2",
        "lam=0.3",
    ]
    [record] = command("solve", "glm", *words, "--json").json
    assert record["mse"] == pytest.approx(1.07022021594, rel=1e-8)
    assert "test_error" in record and "nonzero" not in record
