"""A typed law is stated once: the derivation, the solution and the simulation all follow it."""

import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from symrep import GLM, Cox, InputError, Laplace, Mixture, UnsolvedError
from symrep.compiler.typed_law import TypedLaw
from symrep.numeric import surveys

Z = np.linspace(-9, 9, 3601)
WEIGHTS = stats.norm.pdf(Z) / stats.norm.pdf(Z).sum()


def assert_simulation_agrees(model, point, **expected):
    measured = model.simulate(**point, p=100, trials=60, seed=0, jobs=1)
    for name, value in expected.items():
        assert measured[name].item() == pytest.approx(
            value, abs=3 * measured[f"{name}_se"].item() + abs(value) / 50
        )


@pytest.mark.parametrize(
    ("teacher", "mean", "square"),
    [
        ("h + Uniform(-3/2, 3/2)", lambda h: h, lambda h: h**2 + 0.75),
        ("Piecewise((1, h > 1), (-1, True))", lambda h: np.sign(h - 1), np.ones_like),
        ("Label(Piecewise((0.8, h > 0), (0, True)))", lambda h: 0.8 * np.sign(h) - 0.2, np.ones_like),
        ("Normal(h**2 - h, sqrt(1 + h**2))", lambda h: h**2 - h, lambda h: (h**2 - h) ** 2 + 1 + h**2),
        ("Mixture([Poisson(h**2), -h], [1, 3])", lambda h: (h**2 - 3 * h) / 4, lambda h: h**2 + h**4 / 4),
    ],
)
def test_least_squares_sees_two_moments_of_any_teacher(teacher, mean, square):
    def average(function):
        return stats.norm.expect(lambda h: function(np.float64(h)), lb=-12, ub=12, points=[0, 1])

    model, point = GLM(teacher=teacher), {"alpha": 4, "S": 1, "lam": 1e-12}
    slope = average(lambda h: h * mean(h))
    expected = {"slope": slope, "scatter": np.sqrt((average(square) - slope**2) / 3)}
    solved = model.solve(**point)
    assert {name: solved[name] for name in expected} == pytest.approx(expected, rel=1e-8)
    assert_simulation_agrees(model, point, **expected)


@pytest.mark.parametrize(
    ("typed", "named"),
    [("Label((1 + erf(h/(sqrt(2)*sigma)))/2)", "probit"), ("Finite([-1, 1], [1, exp(h)])", "logistic")],
)
def test_a_typed_law_equals_its_short_form_and_finds_its_symmetry(typed, named):
    point = {"alpha": 3, "S": 1.5, "lam": 0.2} | ({"sigma": 0.5} if named == "probit" else {})
    own, usual = GLM("logistic", teacher=typed), GLM("logistic", teacher=named)
    assert own.solve(**point)["test_error"] == pytest.approx(usual.solve(**point)["test_error"], rel=1e-8)
    assert own.theory.kernel.spec["axes"] == usual.theory.kernel.spec["axes"]


def lasso_by_state_evolution(points, chances, alpha, sigma, lam, low, high):
    """The error and the chances of selection, from the soft threshold on a grid."""

    def state(x):
        noise, threshold = np.exp(x)
        seen = np.add.outer(points, noise * Z)
        b = np.clip(np.sign(seen) * np.maximum(abs(seen) - threshold, 0), low, high)
        edges = (
            np.array([[low - threshold], [-threshold], [threshold], [high + threshold]]) - points
        ) / noise
        below, left, right, above = stats.norm.cdf(edges)
        selected, free = left * (low < 0) + 1 - right, (left - below) * (low < 0) + above - right
        return (
            chances @ ((b - points[:, None]) ** 2 @ WEIGHTS),
            selected,
            chances @ free,
            chances @ (b @ WEIGHTS * points),
        )

    def imbalance(x):
        mse, _, free, _ = state(x)
        return [np.exp(2 * x[0]) * alpha - sigma**2 - mse, np.exp(x[1]) * (alpha - free) - lam]

    return state(optimize.fsolve(imbalance, [-0.5, -0.5]))


@pytest.mark.parametrize("bounds", [(-np.inf, np.inf), (0, 1.5)])
def test_selection_under_a_finite_prior_and_bounds(bounds):
    model = GLM(penalty="lam*Abs(b)", prior="Finite([0, 2], [1 - r, r])", bounds=bounds, observe="cross=b*b0")
    point = {"alpha": 1.2, "sigma": 0.5, "lam": 0.4}
    mse, (fpr, tpr), _, cross = lasso_by_state_evolution(
        np.array([0, 2]), np.array([0.7, 0.3]), *point.values(), *bounds
    )
    expected = {
        "mse": mse,
        "tpr": tpr,
        "fpr": fpr,
        "fdp": 0.7 * fpr / (0.7 * fpr + 0.3 * tpr),
        "cross": cross,
    }
    solved = model.solve(**point, r=0.3)
    assert {name: solved[name] for name in expected} == pytest.approx(expected, rel=1e-5)
    assert solved["S"] == pytest.approx(np.sqrt(1.2))
    assert_simulation_agrees(model, point | {"r": 0.3}, **expected)


def test_a_sign_constraint_halves_the_rows_that_are_needed():
    """With no signal to speak of, half the coefficients rest at 0, and the others are least squares."""
    model = GLM(penalty=0, bounds="0,inf")
    solved = model.solve(alpha=0.75, S=1e-7, sigma=1)
    assert (solved["nonzero"], solved["q"]) == pytest.approx((0.5, 0.5 / (0.75 - 0.5)), rel=1e-5)
    with pytest.raises(UnsolvedError, match="many fits"):
        model.solve(alpha=0.4, S=0.1, sigma=1)


def test_an_observed_formula_does_not_get_the_losss_shortcuts():
    model = GLM(
        teacher="Laplace(h, w)", observe={"fourth": "y**4", "far": "Abs(b0 - c*b)"}, prior="Label(1/2)"
    )
    solved = model.solve(alpha=2, lam=1, w=0.5, c=0)
    assert (solved["fourth"], solved["far"]) == pytest.approx((3 + 6 * 0.5 + 24 * 0.5**4, 1))


def test_cox_under_a_ridge_sees_only_the_priors_size():
    point = {"zeta": 0.3, "eta": 0.2}
    typed, usual = Cox(prior="Uniform(0, 3)").solve(**point), Cox().solve(**point, S=np.sqrt(3))
    assert (typed["S"], typed["mse"]) == pytest.approx((usual["S"], usual["mse"]))


@settings(max_examples=15)
@given(st.floats(0.05, 0.95), st.floats(0.1, 3))
def test_a_survey_brackets_the_draws(share, width):
    law, values = TypedLaw("Mixture([0, 1 + w*Laplace()], [1 - r, r])", "prior"), {"r": share, "w": width}
    survey, draws = law.survey(values), law.sample(np.random.default_rng(0), 2000, values)
    assert survey[surveys.LOWEST] < draws.min() and draws.max() < survey[surveys.HIGHEST]
    assert survey[[surveys.SIZE, surveys.ZEROS]] == pytest.approx(
        [np.sqrt(share * (1 + 2 * width**2)), 1 - share]
    )


def test_a_law_from_python_is_read_like_its_text():
    law = Mixture([0, Laplace(0, sp.Symbol("w", positive=True))], [3, 1])
    assert TypedLaw(law, "prior").survey({"w": 2})[surveys.SIZE] == pytest.approx(np.sqrt(2))


@pytest.mark.parametrize(
    ("options", "values", "message"),
    [
        ({"teacher": "logistc"}, {}, "did you mean logistic"),
        ({"teacher": "Normal(x, 1)"}, {}, "does not depend on h"),
        ({"teacher": "Label(1/2 + h/10)"}, {"S": 1}, "invalid at h=-5.016: a chance is not between 0 and 1"),
        ({"teacher": "Normal(h, alpha)"}, {}, "the teacher uses the name alpha"),
        (
            {"prior": "Finite([0, 1], [1 - r, r])"},
            {"r": 1.5, "sigma": 1},
            "invalid at r=1.5: a weight is negative",
        ),
        ({"teacher": "Bernoulli(sigmoid(h))"}, {}, r"write Label\(chance\) for"),
        ({"teacher": "Gaussian(h, 1)"}, {}, r"write Normal\(mean, sd\)"),
        ({"teacher": "Normal(h, sd=1)"}, {}, r"go in order, as in Normal\(mean, sd\)"),
        ({"prior": stats.laplace()}, {}, "cannot be a law of SciPy's"),
        ({"prior": "Laplace(0, 1)"}, {"S": 1, "sigma": 1}, "S is a result here"),
        ({"prior": "Laplace(0, q)"}, {}, "the prior uses the name q, which is a result here"),
        ({"prior": "Student(2)"}, {"sigma": 1}, "mean square is 0 or infinite"),
        ({"prior": "Finite(1, 2)"}, {}, "takes lists"),
        ({"prior": "open('x')"}, {}, "not a known function"),
        ({"bounds": "1,0"}, {}, "the lower one must be below"),
        ({"bounds": "0,1", "spectrum": [1, 2]}, {}, "unequal eigenvalues"),
        ({"observe": "mixed=b*y"}, {}, "either in a coefficient's"),
        ({"observe": ["k=b", "k=b0"]}, {}, "observed twice"),
    ],
)
def test_refusals(options, values, message):
    with pytest.raises(InputError, match=message):
        GLM(**options).solve(alpha=2, lam=1, **values)


@pytest.mark.parametrize(
    ("teacher", "cause"),
    [
        ("Poisson(7 + h)", "invalid at h=-7.0.*: Poisson's mean is negative"),
        ("h + Density(1, x, 0, inf)", "cannot be normalised"),
        ("1/(h - 0.3)", "has a pole at h=0.3"),
    ],
)
def test_an_unsolved_point_names_the_teachers_flaw(teacher, cause):
    with pytest.raises(UnsolvedError, match=cause):
        GLM(teacher=teacher).solve(alpha=2, S=1, lam=1)


def test_a_sound_teacher_has_no_flaw():
    assert TypedLaw("sin(h)/(h - pi) + Density(exp(-x**4), x)", "teacher", "h").flaw({}, 0, 1) == ""


def test_a_simulation_needs_no_sympy():
    script = (
        "import sys, symrep; symrep.GLM().simulate(alpha=2, S=1, sigma=1, lam=1, p=9, trials=2, jobs=1);"
        "print('sympy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"False"


def test_noise_of_no_size_is_the_limit_of_a_little():
    solved = GLM("quantile").sweep(alpha=2, S=1, lam=0.5, level=0.3, sigma=[0, 1e-9])
    assert solved.test_loss[0] == pytest.approx(solved.test_loss[1])


def test_a_narrow_peak_in_a_teacher_or_a_prior():
    point = {"alpha": 4, "lam": 1e-12}
    slope = GLM(teacher="h + 100*exp(-(h - 1)**2*10000)").solve(S=1, **point)["slope"]
    bump = stats.norm.expect(lambda h: 100 * h * np.exp(-((h - 1) ** 2) * 1e4), lb=0.9, ub=1.1)
    assert slope == pytest.approx(1 + bump, rel=1e-8)
    size = GLM(prior="Density(exp(-200*(x - 30)**2) + exp(-x**2/2), x)").solve(sigma=1, **point)["S"]
    assert size**2 == pytest.approx((20 + 900 + 1 / 400) / 21, rel=1e-9)


def test_support_vectors_are_counted_on_the_hinge_itself():
    model = GLM("hinge", teacher="logistic", observe={"support": "Piecewise((1, y*u <= 1), (0, True))"})
    point = {"alpha": 2, "S": 1, "lam": 1}
    assert_simulation_agrees(model, point, support=model.solve(**point)["support"])


def test_a_boundary_that_is_not_resolved_is_only_a_lower_bound():
    def distance(c):  # of Candes and Sur
        shifts = -c * np.sign(Z - 0.5) * Z
        return WEIGHTS @ ((1 + shifts**2) * stats.norm.cdf(shifts) + shifts * stats.norm.pdf(shifts))

    boundary = 1 / optimize.minimize_scalar(distance).fun
    [status] = GLM("logistic", "0", "sign(h - 0.5)").sweep(alpha=2, S=1)["status"]
    assert status.endswith("and perhaps beyond")
    assert 0.8 * boundary < float(status.split("<= ")[1].split(",")[0]) < boundary


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("sign(h)*Label(0.9)", {-1, 1}),
        ("2*Binomial(1, sigmoid(h)) - 1", {-1, 1}),
        ("sign(Poisson(exp(h)) - 1)", {-1, 0, 1}),
    ],
)
def test_a_law_is_binary_if_its_draws_are(text, values):
    law = TypedLaw(text, "teacher", "h")
    assert set(law.sample(np.random.default_rng(0), 200, {"h": np.full(200, 0.3)})) == values
    assert law.is_binary == (0 not in values)


def test_an_observed_mean_that_does_not_exist():
    with pytest.raises(UnsolvedError, match="no finite mean of log"):
        GLM(observe="z=log(b)").solve(alpha=2, S=1, sigma=1, lam=1)


@pytest.mark.parametrize("shift", ["0", "0.4"])
def test_a_noisy_sign_is_one_law_however_it_is_typed(shift):
    inside, outside = f"sign(Normal(h - {shift}, s))", f"sign(h - {shift} + Normal(0, s))"
    assert GLM(teacher=inside).teacher.law.law == GLM(teacher=outside).teacher.law.law
