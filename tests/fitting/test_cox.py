import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize
from scipy.special import logsumexp

from symrep.compiler.formula import Formula
from symrep.errors import UnsolvedError
from symrep.fitting import dense
from symrep.fitting.concordance import concordance
from symrep.fitting.cox import fit_ridge
from symrep.fitting.leave_out import LocalFit, best_strength, left_out_predictor
from symrep.fitting.matrices import compress
from symrep.fitting.partial_likelihood import TIES, PartialLikelihood
from symrep.fitting.risk_sets import risk_sets
from symrep.fitting.rounded_likelihood import RoundedLikelihood
from symrep.fitting.separable import FormulaSum


def simulated(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    failure = rng.exponential(size=n) / np.exp(X @ rng.normal(size=p) / np.sqrt(p))
    time = np.minimum(failure, rng.uniform(0, 3, n))
    return X - X.mean(axis=0), time, time == failure


def by_definition(y, time, event, ties, entry, strata, weights):
    total = -(weights * y)[event].sum()
    for t, stratum in set(zip(time[event], strata[event], strict=True)):
        at_risk = (entry < t) & (t <= time) & (strata == stratum)
        dying = at_risk & event & (time == t)
        for share in np.arange(dying.sum()) / dying.sum() * (ties == "efron"):
            total += weights[dying].mean() * logsumexp(y[at_risk], b=(weights * (1 - share * dying))[at_risk])
    return total


@given(
    st.integers(0, 10**6),
    st.sampled_from(TIES),
    st.sampled_from([1, 30, 2000]),
    st.sets(st.sampled_from(["entry", "strata", "weights"])),
)
def test_likelihood_and_derivatives_follow_the_definition(seed, ties, spread, parts):
    rng = np.random.default_rng(seed)
    time, event = rng.integers(0, 6, 14), (rng.random(14) < 0.7) | (np.arange(14) == 0)
    X, y = rng.normal(size=(14, 2)), spread * rng.normal(size=14)
    drawn = {
        "entry": time - rng.integers(1, 5, 14),
        "strata": rng.integers(0, 3, 14),
        "weights": rng.exponential(size=14),
    }
    design = {name: drawn[name] for name in parts}
    likelihood = PartialLikelihood(time, event, ties, **design)
    design = {"entry": np.full(14, -1), "strata": np.zeros(14), "weights": np.ones(14)} | design
    terms, v, step = likelihood.at(y), X[:, 0].copy(), 1e-4
    up, down = likelihood.at(y + step * v), likelihood.at(y - step * v)
    assert terms.value == pytest.approx(
        by_definition(y, time, event, ties, **design), rel=1e-12, abs=1e-10 * ("entry" in parts)
    )
    assert terms.residual @ v == pytest.approx((up.value - down.value) / (2 * step), abs=1e-6)
    curved = (up.residual - down.residual) / (2 * step)
    np.testing.assert_allclose(likelihood.hessian_times(terms, v), curved, atol=1e-6)
    np.testing.assert_allclose(likelihood.information(terms, X)[0], curved @ X, atol=1e-6)


@pytest.mark.parametrize(("n", "p", "ridge"), [(200, 40, 0), (60, 50, 1e-4), (40, 300, 1e-3), (40, 300, 1e6)])
def test_ridge_fit_is_stationary(n, p, ridge):
    X, time, event = simulated(n, p)
    likelihood, penalty = PartialLikelihood(time, event), ridge * np.linspace(0, 2, p)
    b = fit_ridge(X, likelihood, penalty)
    assert np.abs(likelihood.at(X @ b).residual @ X + penalty * b).max() < 1e-7


@pytest.mark.parametrize(("n", "p"), [(100, 90), (50, 80)])
def test_no_estimate_past_the_boundary(n, p):
    X, time, event = simulated(n, p)
    with pytest.raises(UnsolvedError, match="does not exist"):
        fit_ridge(X, PartialLikelihood(time, event), 0)


def test_one_column_without_events_is_found_among_many():
    X, time, event = simulated(300, 40)
    X[:, 7] = ~event & (np.arange(300) < 20)
    with pytest.raises(UnsolvedError, match="does not exist") as caught:
        fit_ridge(X, PartialLikelihood(time, event), 0)
    assert caught.value.columns.tolist() == [7]


@pytest.mark.parametrize(("p", "eta"), [(30, 0.0), (200, 1.0)])
def test_elastic_net_matches_scikit_survival(p, eta):
    from sksurv.linear_model import CoxnetSurvivalAnalysis
    from sksurv.util import Surv

    X, time, event = simulated(100, p)
    penalty = FormulaSum(Formula("eta*b**2 + lam*Abs(b)", variable="b"), {"eta": eta, "lam": 6.0})
    total = 2 * eta + 6
    theirs = CoxnetSurvivalAnalysis(alphas=[total / 100], l1_ratio=6 / total, tol=1e-16)
    expected = theirs.fit(X, Surv.from_arrays(event, time)).coef_[:, 0]
    b = dense.fit(X, PartialLikelihood(time, event), penalty).coefficients
    np.testing.assert_allclose(b, expected, atol=1e-6)
    assert 0 < np.count_nonzero(b) == np.count_nonzero(expected) < p


def local_fit(X, likelihood, ridge):
    return LocalFit(X, ridge, X @ fit_ridge(X, likelihood, ridge))


def refit_without(rows, X, time, event, ridge):
    kept = np.delete(np.arange(len(X)), rows)
    return fit_ridge(X[kept], PartialLikelihood(time[kept], event[kept]), ridge)


@pytest.mark.parametrize(("n", "p", "strength"), [(120, 40, 20.0), (30, 5000, 100.0)])
def test_left_out_predictors_are_close_to_refits(n, p, strength):
    X, time, event = simulated(n, p)
    (X, ridge, _), likelihood = compress(X, np.full(p, strength)), PartialLikelihood(time, event)
    exact = np.array([X[i] @ refit_without([i], X, time, event, ridge) for i in range(n)])
    fit = local_fit(X, likelihood, ridge)
    error = left_out_predictor(fit, likelihood.at(fit.y)) - exact
    assert error.std() < 0.08 * exact.std()


@pytest.mark.parametrize(("p", "strength"), [(12, 10.0), (5000, 100.0)])
def test_concordance_is_close_to_refits_without_each_pair(p, strength):
    X, time, event = simulated(40, p)
    (X, ridge, _), likelihood = compress(X, np.full(p, strength)), PartialLikelihood(time, event)
    pairs = [(i, k) for i in np.flatnonzero(event) for k in np.flatnonzero(time > time[i])]
    exact = np.mean([(X[i] - X[k]) @ refit_without([i, k], X, time, event, ridge) > 0 for i, k in pairs])
    assert concordance(local_fit(X, likelihood, ridge), likelihood) == pytest.approx(exact, abs=0.015)


@pytest.mark.parametrize("n", [60, 6000])
def test_concordance_of_one_strong_binary_column_is_the_plain_one(n):
    from lifelines.utils import concordance_index

    rng = np.random.default_rng(0)
    x, event = rng.integers(0, 2, n) - 0.5, rng.random(n) < 0.7
    time = np.ceil(20 * rng.exponential(size=n) / np.exp(2 * x))
    X, likelihood = x[:, None], PartialLikelihood(time, event)
    ours = concordance(local_fit(X, likelihood, np.ones(1)), likelihood)
    assert ours == pytest.approx(concordance_index(time, -x, event), abs=1e-12 if n == 60 else 0.002)


@pytest.mark.parametrize("start", [1e-3, 1e3])
def test_chosen_penalty_is_near_the_bayesian_one(start):
    """Coefficients drawn with variance 1/p are best estimated with the ridge p."""
    X, time, event = simulated(600, 150)
    likelihood = PartialLikelihood(time, event)

    def loss(strength):
        fit = local_fit(X, likelihood, np.full(150, 150 * strength))
        return likelihood.at(left_out_predictor(fit, likelihood.at(fit.y))).value

    assert 0.6 < best_strength(loss, start, 1e-4, 1e4) < 1.6


def test_rounded_times_are_a_binary_regression_for_each_interval():
    X, time, event = simulated(80, 3)
    time = np.minimum(np.ceil(time / 0.4), 3)
    likelihood, last = RoundedLikelihood(risk_sets(time, event)), time[:, None] == [1, 2, 3]

    def objective(point):
        exposure = np.exp((X @ point[:3])[:, None] + point[3:])
        died = last & event[:, None]
        return exposure[(time[:, None] >= [1, 2, 3]) & ~died].sum() - np.log(-np.expm1(-exposure[died])).sum()

    def gradient(b):
        return likelihood.at(X @ b).residual @ X

    b = fit_ridge(X, likelihood, 0.0)
    np.testing.assert_allclose(b, minimize(objective, np.zeros(6)).x[:3], atol=1e-5)
    differences = [(gradient(b + step) - gradient(b - step)) / 2e-5 for step in 1e-5 * np.eye(3)]
    np.testing.assert_allclose(likelihood.information(likelihood.at(X @ b), X), differences, atol=1e-5)


def test_a_far_outlier_among_the_first_tied_events_leaves_the_rounded_fit_alone():
    X, time, event = simulated(200, 1)
    X, time = X * np.sign(fit_ridge(X, PartialLikelihood(time, event), 0)), np.ceil(time / 0.4)
    X[0], time[0], event[0] = 1e4, 1, True
    without = fit_ridge(X[1:], RoundedLikelihood(risk_sets(time[1:], event[1:])), 1.0)
    assert fit_ridge(X, RoundedLikelihood(risk_sets(time, event)), 1.0) == pytest.approx(without, rel=1e-6)


def test_a_free_column_among_overwhelming_penalties_is_fitted_as_if_alone():
    X, time, event = simulated(300, 40)
    likelihood = PartialLikelihood(time, event)
    b = fit_ridge(X, likelihood, 1e100 * np.arange(40))
    assert b[0] == pytest.approx(fit_ridge(X[:, :1], likelihood, 0)[0], rel=1e-7)


def test_a_fit_is_refused_just_when_a_linear_programme_finds_a_way_to_infinity():
    for seed in range(150):
        rng = np.random.default_rng(seed)
        X, time = np.exp(2 * rng.normal(size=(12, 10))), rng.integers(0, 2, 12)
        X, event = X - X.mean(axis=0), rng.random(12) < 0.8
        gaps = np.vstack([X[time >= time[i]] - X[i] for i in np.flatnonzero(event)])
        if linprog(gaps.sum(axis=0), gaps, np.zeros(len(gaps)), bounds=(-1, 1)).fun > -1e-6:
            fit_ridge(X, PartialLikelihood(time, event), 0.0)
        else:
            with pytest.raises(UnsolvedError, match="does not exist"):
                fit_ridge(X, PartialLikelihood(time, event), 0.0)
