import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from symrep import InputError, Parameter, UnsolvedError
from symrep.study.campaigns.verdict import FALSE_ALARM, judge


@pytest.fixture
def verdict(sample_mean):
    model = sample_mean(scales={"y": 1e9})  # so that no comparison is too coarse

    def judged(theory, mean, error, trials, points=1, **others):
        measured = {"y": mean, "y_se": error, "status": "ok"}
        return judge(model, {"y": theory, "status": "ok"} | others, measured, trials, points)

    return judged


def test_a_right_theory_passes_and_a_wrong_one_fails(sample_mean):
    assert sample_mean().validate(mu="1:2:5", n=100)["agrees"].all()
    assert not sample_mean(bias=0.08).validate(mu="1:2:5", n=100)["agrees"].any()


def test_the_stated_allowance_is_granted_and_no_more(sample_mean):
    assert sample_mean(bias=0.08, allowance={"y": 0.08}).validate(mu=2, n=100)["agrees"].all()
    assert not sample_mean(bias=0.16, allowance={"y": 0.08}).validate(mu=2, n=100)["agrees"].any()


@pytest.mark.parametrize(("trials", "points"), [(3, 1), (50, 8)])
def test_false_alarms_have_the_stated_rate(verdict, trials, points):
    campaigns = 3000
    data = np.random.default_rng(0).normal(size=(campaigns, points, trials))
    means, errors = data.mean(axis=2), stats.sem(data, axis=2)
    alarms = sum(
        not all(verdict(0.0, *summary, trials, points)["agrees"] for summary in zip(*campaign, strict=True))
        for campaign in zip(means, errors, strict=True)
    )
    assert stats.binomtest(alarms, campaigns, FALSE_ALARM).pvalue > 0.01


@pytest.mark.parametrize("hits", [0, 3, 19, 20])
def test_yes_or_no_results_get_the_exact_binomial_interval(verdict, hits):
    outcomes = np.arange(20) < hits
    low, high = stats.binomtest(hits, 20).proportion_ci(1 - FALSE_ALARM)
    for theory in np.linspace(0.001, 0.999, 200).tolist():
        assert verdict(theory, outcomes.mean(), stats.sem(outcomes), 20)["agrees"] == (low <= theory <= high)


def test_a_mean_over_many_events_is_not_taken_for_yes_or_no(sample_mean):
    model = sample_mean(simulator=lambda point, rng: {"y": 1})
    assert model.validate(mu=0.97, n=1)["agrees"].all()
    model.may_be_binary = lambda result: False
    assert not model.validate(mu=0.97, n=1)["agrees"].any()


@pytest.mark.parametrize(("hits", "error"), [(0, 0.0), (1, 1 / 1200)])
def test_a_rare_event_gets_the_binomial_interval_of_all_outcomes(sample_mean, hits, error):
    model = sample_mean(scales={"y": 1e9})
    model.may_be_binary, model.outcomes = (lambda result: False), (lambda record: {"y": 60})
    highest = stats.binomtest(hits, 1200).proportion_ci(1 - FALSE_ALARM).high
    measured = {"y": hits / 1200, "y_se": error, "status": "ok"}
    for share in (0.99, 1.01):
        assert judge(model, {"y": share * highest, "status": "ok"}, measured, 20, 1)["agrees"] == (share < 1)


def test_a_sampled_theory_has_its_own_error(verdict):
    assert not verdict(2.0, 2.01, 1e-4, 100)["agrees"]
    assert verdict(2.0, 2.01, 1e-4, 100, y_theory_se=0.005)["agrees"]


def test_nothing_agrees_without_a_comparison(closed_form, sample_mean):
    unsolved = closed_form(lambda mu: None, Parameter("mu"), simulator=lambda point, rng: {"y": rng.random()})
    assert unsolved.validate(mu=1).loc[0, ["agrees", "status"]].tolist() == [False, "no estimate exists"]

    [row] = sample_mean(simulator=lambda point, rng: {"other": 1}).validate(mu=1, n=1).to_dict("records")
    assert not row["agrees"] and "no result in common" in row["status"]

    with pytest.raises(InputError, match="trials must be a whole number >= 2"):
        sample_mean().validate(mu=1, n=1, trials=1)


def test_data_sets_without_an_estimate_are_counted(sample_mean):
    def simulator(point, rng):
        if rng.random() < 0.3:
            raise UnsolvedError("the data are separable")
        return {"y": point["mu"]}

    [row] = sample_mean(simulator=simulator).validate(mu=2, n=1).to_dict("records")
    assert row["status"] == f"in {100 - row['y_trials']} of 100 data sets, the data are separable"
    assert 55 < row["y_trials"] < 85 and not row["agrees"]


def only(frame):
    [row] = frame.to_dict("records")
    return row


@given(st.floats(-10, 10), st.floats(-10, 10), st.floats(0, 10), st.integers(2, 1000), st.floats(0, 10))
def test_no_theory_passes_that_is_a_fifth_off(sample_mean, theory, mean, error, trials, allowance):
    measured = {"y": mean, "y_se": error, "status": "ok"}
    record = judge(
        sample_mean(allowance={"y": allowance}), {"y": theory, "status": "ok"}, measured, trials, 1
    )
    if record["agrees"]:
        assert record["judged"] and abs(theory - mean) <= record["y_tolerance"] <= 0.2 * abs(theory)
    assert record["judged"] == (record["advice"] is None)


def test_a_wrong_sign_is_not_hidden_by_noise_or_by_an_allowance(sample_mean):
    noisy = only(sample_mean(bias=4).validate(mu=-2, n=1, trials=2))
    lenient = only(sample_mean(bias=4, allowance={"y": 5}).validate(mu=-2, n=100))
    assert not any(row[field] for row in (noisy, lenient) for field in ("judged", "agrees"))
    assert "no number of trials" in lenient["advice"]
    plain = only(sample_mean(bias=4).validate(mu=-2, n=100))
    assert plain["judged"] and not plain["agrees"]


@pytest.mark.parametrize("trials", [2, 5, 30])
@pytest.mark.parametrize("draw", [lambda rng: rng.normal(0.5, 0.3), lambda rng: rng.random() < 0.5])
def test_the_advised_trials_mostly_settle_it(sample_mean, trials, draw):
    model, settled = sample_mean(simulator=lambda point, rng: {"y": draw(rng)}), []
    for seed in range(10):
        first = only(model.validate(mu=0.5, n=1, trials=trials, seed=seed))
        if first["judged"]:  # by luck, two trials may be close together
            continue
        advised = int(re.search(r"(\d+) trials should settle it", first["advice"])[1])
        settled.append(only(model.validate(mu=0.5, n=1, trials=advised, seed=seed))["judged"])
        assert trials < 30 or advised < 400  # about 60 are enough, or 170 of yes or no
    assert np.mean(settled) >= 0.8


def test_the_advised_draws_settle_a_sampled_theory(sample_mean):
    def judged(theory_error):
        theory = {"y": 1.0, "y_theory_se": theory_error, "status": "ok"}
        return judge(sample_mean(), theory, {"y": 1.0, "y_se": 0.001, "status": "ok"}, 100, 1)

    factor = int(re.search(r"(\d+) times the draws", judged(0.2)["advice"])[1])
    assert judged(0.2 / math.sqrt(factor))["agrees"]


def test_a_result_that_vanishes_needs_a_scale(sample_mean):
    for mu in (0, 1e-12):
        assert "scale" in only(sample_mean().validate(mu=mu, n=100))["advice"]
    assert only(sample_mean(scales={"y": 1}).validate(mu=0, n=100))["agrees"]
    assert not only(sample_mean(scales={"y": 1}).validate(mu=0, n=1, trials=10))["judged"]
    wrong = only(sample_mean(bias=-1).validate(mu=1, n=100))
    assert wrong["judged"] and not wrong["agrees"]


def test_only_the_headline_must_be_resolved_but_any_result_can_fail(closed_form):
    def verdict(z, noise, **declared):
        model = closed_form(
            lambda mu: {"y": mu, "z": z},
            Parameter("mu"),
            results=("y", "z"),
            simulator=lambda point, rng: {"y": rng.normal(1, 0.1), "z": 1 + noise * rng.normal(), "steps": 7},
            **declared,
        )
        row = only(model.validate(mu=1))
        return row["judged"], row["agrees"]

    assert verdict(1, 0.1) == verdict(1, 10, headline=["y"]) == (True, True)
    assert verdict(2, 0.1, headline="y") == (True, False)
    assert verdict(1, 10) == verdict(math.inf, 0.1) == verdict(1, math.nan) == (False, False)
    assert verdict(1, 0.1, allowance={"z": math.inf}) == (False, False)
    assert verdict(math.nan, math.nan) == (True, True)
    assert verdict(math.nan, math.nan, headline=["z"]) == (False, False)


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"headline": ["Y"]}, "did you mean y"),
        ({"allowance": {"Y": 1}}, "did you mean y"),
        ({"scales": {"y": -1}}, "the scale of y must be"),
        ({"scales": {"y": math.inf}}, "the scale of y must be"),
        ({"scales": 1}, "by its result's name"),
    ],
)
def test_faulty_declarations(sample_mean, declared, message):
    with pytest.raises(InputError, match=message):
        sample_mean(**declared)
