import math
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special

from symrep import UnsolvedError, fit_cox

STUDY = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "cox_coverage.py"))


def trial(events, arm=80):
    """Every event is in the arm without the vaccine, and nobody leaves before the last one."""
    time = np.minimum(np.arange(1, 2 * arm + 1), events + 1)
    return pd.DataFrame({"vaccine": np.arange(2 * arm) // arm, "time": time, "event": time <= events})


def chance_of_trial(ratio, events, arm=80):
    return math.prod((arm - k) / (arm - k + ratio * arm) for k in range(events))


def cohort(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    failure = rng.exponential(size=n) / np.exp(0.5 * X[:, 0])
    time = np.minimum(failure, rng.uniform(0, 1, n))
    return pd.DataFrame(X).add_prefix("x").assign(time=time, event=time == failure)


def results(table, name, eta=None):
    return fit_cox(table, "time", "event", eta).coefficients.set_index("name").loc[name]


@pytest.mark.parametrize("eta", [None, 1e-6, 100])
@pytest.mark.parametrize("events", [6, 24])
def test_an_arm_without_events_gets_the_exact_test_and_bound(events, eta):
    fit = fit_cox(trial(events), "time", "event", eta)
    row = fit.coefficients.iloc[0]
    bound = optimize.brentq(lambda ratio: chance_of_trial(ratio, events) - 0.05, 0, 1)
    assert np.log(row.p) == pytest.approx(np.log(chance_of_trial(1, events)), rel=0.02)
    assert row.hr_upper == pytest.approx(bound, rel=0.05)
    assert (row.debiased, row.lower, row.hr_lower) == (-np.inf, -np.inf, 0)
    assert "No finite estimate for 'vaccine'" in str(fit) and fit.plot().axes


@pytest.mark.parametrize("options", [{"eta": 0}, {"unpenalized": "vaccine"}])
def test_a_fit_that_does_not_exist_is_refused_with_the_test_and_the_bound(options):
    with pytest.raises(UnsolvedError, match=r"does not exist.*p = \d.*e-09 and a hazard ratio below 0\.11"):
        fit_cox(trial(24), "time", "event", **options)


@pytest.mark.parametrize("p", [2, 50])
@pytest.mark.parametrize("eta", [None, 100])
def test_other_kinds_of_separation(p, eta):
    table, level = cohort(300, p), np.arange(300) % 3
    early = results(table.assign(arm=level == 0, time=table.time + (level > 0)), "arm", eta)
    assert early.p < 1e-10 and early.hr_lower > 5 and early.upper == np.inf
    table["site"] = np.array(["a", "b", "c"])[level]
    spared = results(table.assign(event=table.event & (level != 1)), "site=b", eta)
    assert spared.p < 1e-5 and spared.hr_upper < 0.3 and spared.lower == -np.inf
    baseline = results(table.assign(event=table.event & (level != 0)), "site=b", eta)
    assert baseline.p < 1e-5 and baseline.hr_lower > 3 and baseline.upper == np.inf


def profile_interval(table, name):
    """From the partial likelihood as it is defined, with x0 as the other column."""
    at_risk, event = table.time.to_numpy() >= table.time.to_numpy()[table.event, None], table.event.to_numpy()

    def profile(b):
        def loss(a):
            y = (b * table[name] + a * table.x0).to_numpy()
            return special.logsumexp(np.where(at_risk, y, -np.inf), axis=1).sum() - y[event].sum()

        return optimize.minimize_scalar(loss, tol=1e-4).fun

    best = optimize.minimize_scalar(profile, tol=1e-4)
    ends = (best.x - 9, best.x + 9)
    return best.x, [optimize.brentq(lambda b: profile(b) - best.fun - 1.92, best.x, end) for end in ends]


@pytest.mark.parametrize("kind", ["laboratory", "outlier", "rare"])
def test_a_skewed_column_gets_its_profile_likelihood_interval(kind):
    table, rng = cohort(200, 1), np.random.default_rng(1)
    lab, rank = rng.normal(1, 0.2, 200), table.time.where(table.event).rank()
    table["lab"] = {
        "laboratory": np.where(rank.isin([3, 9, 20]), rng.uniform(6, 10, 200), lab),
        "outlier": np.where(table.time == table.time[table.event].min(), 1e4, lab + 0.1 * table.event),
        "rare": (rank.isin([30, 50]) | (~table.event & (table.index < 30))) * 1.0,
    }[kind]
    row, (estimate, ends) = results(table, "lab"), profile_interval(table, "lab")
    assert [row.debiased, row.lower, row.upper] == pytest.approx([estimate, *ends], abs=0.06 * np.ptp(ends))


def test_bonferronis_rule_holds_for_rare_columns():
    """Normal tails err in a fifth of these tables."""
    setting = STUDY["Setting"]("", p=60, eta=3, signal=0.4, effects=4, prevalence=0.015)
    shares = STUDY["study"](setting, 150)
    assert shares["family-wise"] < 0.09 and 0.04 < shares["false positive"] < 0.06


@pytest.mark.parametrize("columns", [{"prevalence": 0.04}, {"skewed": True}])
def test_intervals_cover_for_rare_and_skewed_columns(columns):
    shares = STUDY["study"](STUDY["Setting"]("", 300, 40, **columns), 80)
    assert 0.93 <= shares["covers"] <= 0.98 and shares["given"] == 1


@settings(max_examples=25, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([2, 12]), st.sampled_from([0.03, 0.1, 0.5]))
def test_an_interval_holds_its_estimate_and_agrees_with_its_test(seed, p, prevalence):
    table = cohort(100, p, seed)
    table.iloc[:, :p] = (table.iloc[:, :p].rank() <= 100 * prevalence) * 1.0
    rows = fit_cox(table, "time", "event").coefficients.dropna()
    assert (rows.lower <= rows.debiased).all() and (rows.debiased <= rows.upper).all()
    rows = rows[np.abs(rows.p - 0.05) > 1e-4]
    assert ((rows.lower > 0) | (rows.upper < 0)).equals(rows.p < 0.05)
