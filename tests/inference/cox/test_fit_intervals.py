import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from symrep import InputError, fit_cox

STUDY = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "cox_coverage.py"))
SETTINGS = {
    "no penalty": {"eta": 0},
    "hardly any": {"eta": 1e-5, "p": 140},
    "heavy penalty": {"eta": 20},
    "strong signal": {"signal": 2.5},
    "weak signal": {"signal": 0.3},
    "binary, correlated": {"prevalence": 0.2, "correlation": 0.6},
    "coarse ties": {"resolution": 0.25, "ties": "breslow", "signal": 1.5},
    "known covariance": {"n": 120, "p": 150, "eta": 0.5, "known_covariance": True},
}


@pytest.mark.parametrize("name", SETTINGS)
def test_intervals_cover_where_walds_do_not(name):
    setting = STUDY["Setting"](name, **{"n": 200, "p": 70} | SETTINGS[name])
    shares = STUDY["study"](setting, 60 if setting.p > 100 else 240 if setting.resolution else 120)
    assert 0.93 <= shares["covers"] <= 0.97
    assert 0.04 <= shares["false positive"] <= 0.06
    assert shares["given"] > 0.9


@pytest.mark.parametrize("visits", [False, True])
def test_intervals_cover_where_efrons_rule_is_biased(visits):
    setting = STUDY["Setting"]("", 3000, 9, 0.1, effects=8, resolution=0.5, skewed=True, visits=visits)
    assert STUDY["study"](setting, 15)["covers"] > 0.9


def simulated(n, p, signal=1.0, correlation=0.0):
    rng = np.random.default_rng(0)
    covariance = correlation ** np.abs(np.subtract.outer(np.arange(p), np.arange(p)))
    X = rng.normal(size=(n, p)) @ np.linalg.cholesky(covariance).T
    time = rng.exponential(size=n) / np.exp(signal * X.sum(axis=1) / np.sqrt(covariance.sum()))
    return X, time, np.ones(n), covariance


def test_an_interval_holds_zero_just_when_the_test_accepts_it():
    table = fit_cox(*simulated(200, 60, 1.5)[:3]).coefficients
    assert ((table.lower > 0) | (table.upper < 0)).equals(table.p < 0.05)
    assert 0 < (table.p < 0.05).sum() < 60


def test_results_follow_the_columns_units():
    X, time, event, _ = simulated(150, 40)
    units, names = np.logspace(-6, 6, 40), ["coef", "debiased", "se", "lower", "upper"]
    plain, scaled = (fit_cox(columns, time, event).coefficients for columns in (X, (X + 5) * units))
    np.testing.assert_allclose(scaled[names] * units[:, None], plain[names], atol=1e-7)


def test_wide_tables_need_the_covariance():
    X, time, event, covariance = simulated(80, 100, correlation=0.6)
    without, given = fit_cox(X, time, event), fit_cox(X, time, event, covariance=covariance)
    assert without.coefficients[["debiased", "lower", "p"]].isna().all(axis=None)
    assert "--covariance" in without.missing[0] and without.concordance > 0.55
    assert given.coefficients.notna().all(axis=None)
    names = given.coefficients.name
    shuffled = pd.DataFrame(covariance, names, names).iloc[[*range(1, 100), 0], [*range(1, 100), 0]]
    pd.testing.assert_frame_equal(
        fit_cox(X, time, event, covariance=shuffled).coefficients, given.coefficients
    )


def test_a_covariance_that_the_table_contradicts_is_refused():
    X, time, event, covariance = simulated(100, 60, correlation=0.6)
    wrong = {
        "leaves out": np.eye(60),
        "have variance": 2 * covariance,
        "these same rows": np.cov(X.T),
        "not symmetric": np.triu(covariance),
        "not positive definite": np.ones((60, 60)),
        "has 3 columns": np.eye(3),
    }
    for message, matrix in wrong.items():
        with pytest.raises(InputError, match=message):
            fit_cox(X, time, event, 1, covariance=matrix)


def test_without_a_scale_only_tests_are_given():
    X, time, event, _ = simulated(100, 88)
    coarse = np.where(time < np.quantile(time, 0.7), 1, 2)
    for fit, cause in (
        (fit_cox(X, time, event), "too few rows"),
        (fit_cox(X[:, :9], coarse, event), "one time"),
    ):
        assert fit.coefficients[["debiased", "se", "lower", "upper", "hr"]].isna().all(axis=None)
        assert fit.coefficients.p.notna().all() and cause in fit.missing[0]


def test_only_the_columns_at_fault_lose_their_intervals():
    X, time, event, _ = simulated(100, 20)
    event[time.argmin()] = 0  # so that this row is never at risk
    fit = fit_cox(np.column_stack([X, X[:, 0] - X[:, 1], time == time.min()]), time, event)
    assert fit.coefficients.name[fit.coefficients.lower.isna()].tolist() == ["x1", "x2", "x21", "x22"]
    assert "collinear" in fit.missing[0] and "too few events" in fit.missing[1]
