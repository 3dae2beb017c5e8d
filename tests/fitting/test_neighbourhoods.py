import functools
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special
from sklearn.linear_model import Lasso, LogisticRegression

from symrep.compiler.formula import Formula
from symrep.errors import UnsolvedError
from symrep.fitting import neighbourhoods
from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.models.ising.graphs.families import regular_graph
from symrep.models.ising.graphs.sampler import sample_in_fields

QUADRATIC, LOGISTIC, HINGE = "(y - 1)**2/2", "log(1 + exp(-2*y))", "Max(1 - y, 0)"
HUBER = "Piecewise(((y - 1)**2/2, Abs(y - 1) < c), (c*Abs(y - 1) - c**2/2, True))"
SLOPES = {
    QUADRATIC: lambda y: y - 1,
    LOGISTIC: lambda y: -2 * special.expit(-2 * y),
    "exp(-y)": lambda y: -np.exp(-y),
    "Max(1 - y, 0)**2/2": lambda y: np.minimum(y - 1, 0),
    HUBER: lambda y: np.clip(y - 1, -0.7, 0.7),
}
formula = functools.cache(lambda text: Formula(text, variable="y"))


def data(N, M, seed=0, K0=0.4, field=0.4):
    rng = np.random.default_rng(seed)
    graph = regular_graph(N, 3, rng).with_couplings(K0, "random", rng)
    spins = sample_in_fields(graph, rng.uniform(-field, field, N), M, rng)
    return spins[spins.min(axis=1) < spins.max(axis=1)]


def fit(spins, text, lam, fields=False):
    return Neighbourhoods(spins, formula(text), {"c": 0.7} if text == HUBER else {}, fields).fit(lam)


@pytest.mark.parametrize("fields", [False, True])
@pytest.mark.parametrize(("M", "lam"), [(300, 0.15), (300, 0.02), (25, 0.1)])
def test_quadratic_fits_match_scikit_learn(M, lam, fields):
    spins = data(30, M)
    couplings, offsets = fit(spins, QUADRATIC, lam, fields)
    assert not couplings.diagonal().any()
    for i in range(0, 30, 3):
        lasso = Lasso(lam, fit_intercept=fields, tol=1e-13, max_iter=100_000)
        lasso.fit(np.delete(spins, i, 0).T, spins[i])
        assert np.delete(couplings[i], i) == pytest.approx(lasso.coef_, abs=1e-7)
        assert offsets[i] == pytest.approx(lasso.intercept_, abs=1e-7)


@pytest.mark.parametrize("fields", [False, True])
@pytest.mark.parametrize("lam", [0.15, 0.02])
def test_logistic_fits_match_scikit_learn(lam, fields):
    spins = data(30, 300)
    couplings, offsets = fit(spins, LOGISTIC, lam, fields)
    for i in range(0, 30, 6):
        regression = LogisticRegression(
            l1_ratio=1, C=2 / (lam * 300), fit_intercept=fields, solver="saga", tol=1e-11, max_iter=10_000
        )
        with warnings.catch_warnings(action="ignore"):
            regression.fit(np.delete(spins, i, 0).T.astype(float), spins[i])
        assert np.delete(couplings[i], i) == pytest.approx(regression.coef_[0] / 2, abs=1e-7)
        assert offsets[i] == pytest.approx(regression.intercept_[0] / 2, abs=1e-7)


def assert_optimal(spins, text, lam, fields):
    couplings, offsets = fit(spins, text, lam, fields)
    residuals = SLOPES[text](spins * (couplings @ spins + offsets[:, None])) * spins
    gradients = residuals @ spins.T / spins.shape[1]
    np.fill_diagonal(gradients, 0)
    assert np.abs(gradients).max() <= lam + 1e-7
    assert np.abs(gradients + lam * np.sign(couplings))[couplings != 0].max(initial=0) < 1e-7
    assert np.abs(residuals.mean(axis=1) if fields else offsets).max() < 1e-7


@pytest.mark.parametrize("text", SLOPES)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    N=st.sampled_from([4, 12, 40]),
    M=st.integers(8, 400),
    lam=st.sampled_from([0.003, 0.03, 0.1, 0.25, 2.0]),
    K0=st.floats(0, 0.7),
    field=st.floats(0, 1.5),
    fields=st.booleans(),
)
def test_every_fit_meets_its_optimality_condition(text, N, M, lam, K0, field, fields):
    spins = data(N, M, M, K0, field)
    assert_optimal(np.vstack([spins, -spins[:1]]), text, lam, fields)


@pytest.mark.parametrize("text", [QUADRATIC, LOGISTIC])
def test_blocks_of_nodes_and_chunks_of_samples_join_up(text, monkeypatch):
    monkeypatch.setattr(neighbourhoods, "_BLOCK_ENTRIES", 35_000)
    assert_optimal(data(30, 5000), text, 0.02, fields=True)


@pytest.mark.parametrize("fields", [False, True])
@pytest.mark.parametrize(("M", "lam"), [(200, 0.2), (200, 0.02), (20, 0.07)])
def test_the_hinge_reaches_the_optimum_of_its_linear_programme(M, lam, fields):
    spins = data(24, M)
    couplings, offsets = fit(spins, HINGE, lam, fields)
    margins = spins * (couplings @ spins + offsets[:, None])
    costs = np.maximum(1 - margins, 0).mean(axis=1) + lam * np.abs(couplings).sum(axis=1)
    for i in range(0, len(spins), 3):
        design = np.vstack([np.delete(spins, i, 0), np.ones((int(fields), M))]).T * spins[i, :, None]
        prices = np.where(np.arange(design.shape[1]) < len(spins) - 1, lam, 0)
        programme = optimize.linprog(
            np.r_[prices, prices, np.full(M, 1 / M)], np.c_[-design, design, -np.eye(M)], -np.ones(M)
        )
        assert costs[i] == pytest.approx(programme.fun, abs=1e-8)


def test_a_loss_that_is_least_at_zero_selects_nothing():
    assert not fit(data(10, 200), "y**2", 0.01).couplings.any()


def test_a_loss_without_a_minimum_is_refused():
    with pytest.raises(UnsolvedError, match="no minimum"):
        fit(data(10, 200), "-y", 0.1)
