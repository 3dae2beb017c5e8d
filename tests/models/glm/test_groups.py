import numpy as np
import pytest
from scipy import optimize, stats
from skglm import GroupLasso

from symrep import GLM, InputError
from symrep.fitting import dense
from symrep.fitting.blocks import BlockSum
from symrep.fitting.separable import FormulaSum

POINT = {"alpha": 0.8, "S": 1, "sparsity": 0.2, "sigma": 0.5, "lam": 1}


def group_lasso(size=4):
    return GLM(penalty="lam*b", group=size)


def test_the_group_lasso_follows_its_state_evolution():
    """Block soft thresholding at `threshold`, of true blocks seen through noise of the variance `noise`."""
    size, chi = 4, stats.chi(4)

    def moments(noise, threshold):
        total = np.zeros(2)
        for share, variance in ((0.2, 5), (0.8, 0)):
            width = np.sqrt(variance + noise)
            kept, square, slope = (
                chi.expect(lambda r, f=f: f(r, r * width - threshold), lb=threshold / width)  # noqa: B023
                for f in (
                    lambda r, b: r * b,
                    lambda r, b: b**2,
                    lambda r, b: 1 + (size - 1) * b / (b + threshold),
                )
            )
            total += share * np.array([square - 2 * variance / width * kept + size * variance, slope]) / size
        return total

    def conditions(unknowns):
        (noise, threshold), (mse, response) = unknowns, moments(*unknowns)
        return [0.8 * noise - 0.25 - mse, threshold * (0.8 - response) - 1]

    expected = moments(*optimize.fsolve(conditions, [0.5, 1.7], xtol=1e-11))[0]
    assert group_lasso().solve(**POINT)["mse"] == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    ("size", "typed", "scalar"), [(1, "lam*b", "lam*Abs(b)"), (5, "lam*b**2/2", "lam*b**2/2")]
)
def test_groups_of_one_and_a_ridge_change_nothing(size, typed, scalar):
    grouped, plain = GLM(penalty=typed, group=size).solve(**POINT), GLM(penalty=scalar).solve(**POINT)
    for name in ("m", "q", "V", "mse", "stability", "free_energy"):
        assert grouped[name] == pytest.approx(plain[name], rel=1e-8)


@pytest.mark.parametrize("intercept", [False, True])
def test_the_fit_is_skglms(intercept):
    rng, model = np.random.default_rng(0), group_lasso()
    X = rng.standard_normal((60, 80)) / 9
    y = X[:, :12] @ (3 * rng.standard_normal(12)) + 0.5 + rng.standard_normal(60) / 2
    sums = FormulaSum(model.loss, {}, y), BlockSum(model.bounded_penalty, {"lam": 1.0}, 4)
    ours = dense.fit(X, *sums, intercept=intercept).coefficients
    theirs = GroupLasso(4, alpha=1 / 60, tol=1e-12, fit_intercept=intercept).fit(X, y).coef_
    np.testing.assert_allclose(ours, theirs, atol=1e-6)
    assert list(ours == 0) == list(theirs == 0) and 0 < np.count_nonzero(ours) < 80


def test_simulation_agrees():
    assert group_lasso().validate(**POINT, p=400, trials=30).agrees.all()


def test_the_printed_equations_hold():
    checked = group_lasso().check(group_lasso().derive(), **POINT)
    assert len(checked) > 15 and checked.holds.all()


@pytest.mark.parametrize(
    ("options", "values", "cause"),
    [
        ({"penalty": "lam*log(1 + b)"}, {}, "must be convex"),
        ({"spectrum": [1, 2]}, {}, "not covered with a spectrum"),
        ({}, {"lam": "0+"}, "not covered with --group"),
        ({}, {"p": 30}, "a multiple of the group's size"),
    ],
)
def test_what_is_not_covered_is_refused(options, values, cause):
    with pytest.raises(InputError, match=cause):
        GLM(**{"penalty": "lam*b"} | options, group=4).validate(**POINT | {"p": 40} | values)
