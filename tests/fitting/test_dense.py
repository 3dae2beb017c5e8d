import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize
from sklearn import linear_model, svm

from symrep.compiler.formula import Formula
from symrep.errors import UnsolvedError
from symrep.fitting import dense
from symrep.fitting.separable import FormulaSum
from symrep.models.glm.choices import LOSSES

RIDGE, LASSO, NONE = (Formula(text, variable="b") for text in ("lam*b**2/2", "lam*Abs(b)", "0"))
MCP = "Piecewise((lam*Abs(b) - b**2/(2*a), Abs(b) <= a*lam), (a*lam**2/2, True))"


def loss(name):
    return Formula(LOSSES.get(name, name), variable="u", given="y")


def fit(X, y, loss, penalty, values, intercept=False):
    return dense.fit(X, FormulaSum(loss, values, y), FormulaSum(penalty, values), intercept=intercept)


def regression(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, p)) / np.sqrt(p)
    return X, X @ rng.standard_normal(p) + 0.3 + rng.standard_normal(n)


def classification(n, p, seed=0):
    X, y = regression(n, p, seed)
    return X, np.sign(y)


def assert_same(estimate, reference, atol=1e-6):
    np.testing.assert_allclose(estimate.coefficients, np.ravel(reference.coef_), atol=atol)
    np.testing.assert_allclose(estimate.intercept, reference.intercept_, atol=atol)


@pytest.mark.parametrize("shape", [(300, 100), (60, 150)])
@pytest.mark.parametrize("intercept", [False, True])
def test_ridge_logistic_matches_scikit_learn(shape, intercept):
    X, y = classification(*shape)
    reference = linear_model.LogisticRegression(C=10, fit_intercept=intercept, solver="newton-cg", tol=1e-12)
    assert_same(fit(X, y, loss("logistic"), RIDGE, {"lam": 0.1}, intercept), reference.fit(X, y))


@pytest.mark.parametrize("lam", [0.02, 0.5, 100])
def test_lasso_matches_scikit_learn_with_exact_zeros(lam):
    X, y = regression(60, 100)
    reference = linear_model.LassoLars(alpha=lam / len(y)).fit(X, y)
    estimate = fit(X, y, loss("square"), LASSO, {"lam": lam}, intercept=True)
    assert_same(estimate, reference)
    np.testing.assert_array_equal(estimate.coefficients != 0, np.abs(reference.coef_) > 1e-12)


def test_hinge_matches_libsvm():
    X, y = classification(150, 50)
    reference = svm.SVC(kernel="linear", C=2, tol=1e-10).fit(X, y)
    # libsvm holds its kernel in single precision.
    assert_same(fit(X, y, loss("hinge"), RIDGE, {"lam": 0.5}, intercept=True), reference, atol=1e-4)


def test_unpenalised_poisson_matches_scikit_learn():
    X, h = regression(300, 20)
    y = np.random.default_rng(0).poisson(np.exp(h / 2)).astype(float)
    reference = linear_model.PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert_same(fit(X, y, loss("poisson"), NONE, {}, intercept=True), reference)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 999), st.floats(0.1, 0.9), st.sampled_from([0, 0.01, 0.3]), st.booleans())
def test_quantile_lasso_matches_linear_programming(seed, level, lam, intercept):
    X, y = regression(91, 30, seed)
    program = linear_model.QuantileRegressor(quantile=level, alpha=lam / len(y), fit_intercept=intercept)
    residual = y - program.fit(X, y).predict(X)
    least = np.maximum(level * residual, (level - 1) * residual).sum() + lam * np.abs(program.coef_).sum()
    estimate = fit(X, y, loss("quantile"), LASSO, {"lam": lam, "level": level}, intercept)
    assert estimate.objective == pytest.approx(least, rel=1e-8)


def test_mcp_matches_skglm(monkeypatch):
    from skglm.penalties import MCPenalty

    # skglm's solver takes many seconds to compile; its optimality condition is as good a judge.
    X, y = regression(300, 50)
    b = fit(X, y, loss("square"), Formula(MCP, variable="b"), {"lam": 1.0, "a": 1.5}).coefficients
    distance = MCPenalty(1.0, 1.5).subdiff_distance(b, X.T @ (X @ b - y), np.arange(50))
    assert distance.max() < 1e-6
    assert (b == 0).any() and (np.abs(b) > 1.5).any()


def test_cauchy_matches_scipy():
    X, y = regression(300, 30)
    y[::10] += 30
    reference = optimize.least_squares(
        lambda b: X @ b - y, np.zeros(30), lambda b: X, loss="cauchy", xtol=1e-14, ftol=1e-15, gtol=1e-12
    )
    estimate = fit(X, y, loss("log(1 + (y - u)**2)"), NONE, {})
    np.testing.assert_allclose(estimate.coefficients, reference.x, atol=1e-5)


@pytest.mark.parametrize("name", ["logistic", "exponential", "hinge"])
def test_separable_data_have_no_estimate(name):
    X, y = classification(60, 40)
    with pytest.raises(UnsolvedError, match=r"no (single )?estimate"):
        fit(X, y, loss(name), NONE, {})


def test_one_class_leaves_the_intercept_without_a_minimiser():
    X, _ = regression(60, 20)
    with pytest.raises(UnsolvedError, match=r"no (single )?estimate"):
        fit(X, np.ones(60), loss("logistic"), RIDGE, {"lam": 1.0}, intercept=True)


def test_too_few_counts_have_no_estimate():
    X, _ = regression(50, 40)
    with pytest.raises(UnsolvedError, match=r"no (single )?estimate"):
        fit(X, np.arange(50) % 2.0, loss("poisson"), NONE, {})


def test_fewer_rows_than_coefficients_have_no_single_estimate():
    with pytest.raises(UnsolvedError, match="flat along some direction"):
        fit(*regression(30, 40), loss("square"), NONE, {})


@pytest.mark.parametrize("side", [-1, 1])
def test_an_intercept_at_either_edge_of_a_flat_stretch_is_refused(side):
    X, y = regression(8, 3)[0], side * np.linspace(0.5, 1.5, 8)
    with pytest.raises(UnsolvedError, match="flat along some direction"):
        fit(X, y, loss("Max(0, Abs(y - u) - 1)"), LASSO, {"lam": 10.0}, intercept=True)


@settings(max_examples=20)
@given(st.integers(0, 999), st.sampled_from(["Max(0, Abs(y - u) - 1)", "Max(0, Abs(y - u) - 1)**2"]))
def test_a_fit_is_refused_just_where_every_row_fits_in_its_tube(seed, text):
    X, y = regression(60, 30, seed)
    has_room = optimize.linprog(
        np.zeros(30), np.vstack([X, -X]), np.r_[1 + y, 1 - y], bounds=(None, None)
    ).success
    if has_room:
        with pytest.raises(UnsolvedError, match="no single estimate"):
            fit(X, y, loss(text), NONE, {})
    else:
        assert fit(X, y, loss(text), NONE, {}).loss > 0


def test_bounds_that_leave_out_zero():
    rng, bounds = np.random.default_rng(0), (0.5, np.inf)
    loss, penalty = Formula(LOSSES["square"], "u", "y"), FormulaSum(RIDGE.within(bounds), {"lam": 1})
    for _ in range(20):
        X, y = rng.standard_normal((60, 30)) / np.sqrt(30), rng.standard_normal(60)
        expected = optimize.lsq_linear(np.vstack([X, np.eye(30)]), np.pad(y, (0, 30)), bounds, "bvls").x
        assert dense.fit(X, FormulaSum(loss, {}, y), penalty).coefficients == pytest.approx(
            expected, abs=1e-7
        )
