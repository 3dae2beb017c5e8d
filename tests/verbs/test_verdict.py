import numpy as np
import pytest
from scipy import stats

from symrep import InputError, Parameter, UnsolvedError
from symrep.verbs.verdict import FALSE_ALARM, judge


@pytest.fixture
def verdict(sample_mean):
    model = sample_mean()

    def judged(theory, mean, error, trials, points=1, **others):
        measured = {"y": mean, "y_se": error, "status": "ok"}
        return judge(model, {"y": theory, "status": "ok"} | others, measured, trials, points)

    return judged


def test_a_right_theory_passes_and_a_wrong_one_fails(sample_mean):
    assert sample_mean().validate(mu="0:1:5", n=100)["agrees"].all()
    assert not sample_mean(bias=0.08).validate(mu="0:1:5", n=100)["agrees"].any()


def test_the_stated_allowance_is_granted_and_no_more(sample_mean):
    assert sample_mean(bias=0.08, allowance={"y": 0.08}).validate(mu=0, n=100)["agrees"].all()
    assert not sample_mean(bias=0.16, allowance={"y": 0.08}).validate(mu=0, n=100)["agrees"].any()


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
