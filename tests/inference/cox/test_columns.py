import itertools

import numpy as np
import pytest
from scipy import stats

from symrep import InputError, fit_cox

BASE = ["drug", "age", "centre", "time", "event"]


def by_lifelines(table):
    from lifelines import CoxPHFitter

    return CoxPHFitter().fit(table, "time", "event", fit_options={"precision": 1e-12, "r_precision": 0})


def test_categories_and_interactions_match_columns_made_by_hand(make_study):
    table = make_study()[BASE]
    ours = fit_cox(table, "time", "event", 0, reference={"centre": 2}, interact=["drug:age", "centre:drug"])
    made = table.drop(columns="centre").assign(**{f"centre={k}": 1 * (table.centre == k) for k in (0, 1)})
    made["drug:age"] = made.drug * made.age
    made = made.assign(**{f"centre={k}:drug": made[f"centre={k}"] * made.drug for k in (0, 1)})
    theirs = by_lifelines(made)
    assert ours.coefficients.set_index("name").coef.to_dict() == pytest.approx(
        theirs.params_.to_dict(), abs=1e-6
    )
    risks = theirs.predict_log_partial_hazard(made[:5]).to_numpy()
    np.testing.assert_allclose(ours.predict_risk(table[:5]), risks, atol=1e-5)


def test_joint_test_of_few_columns_is_the_classical_one_at_any_reference(make_study):
    table = make_study(n=600)[BASE].assign(centre=np.arange(600) % 4)
    made = table.drop(columns="centre").assign(**{f"c{k}": 1 * (table.centre == k) for k in (1, 2, 3)})
    deviance = 2 * (
        by_lifelines(made).log_likelihood_ - by_lifelines(table.drop(columns="centre")).log_likelihood_
    )
    for level in 0, 2:
        (test,) = fit_cox(table, "time", "event", 0, reference={"centre": level}).factors.itertuples()
        assert (test.name, test.df) == ("centre", 3)
        assert stats.chi2.isf(test.p, 3) == pytest.approx(deviance, rel=0.05)


@pytest.mark.parametrize(("adjust", "method"), [("holm", "holm"), ("fdr", "fdr_bh")])
def test_adjusted_p_values_match_statsmodels(make_study, adjust, method):
    from statsmodels.stats.multitest import multipletests

    table = fit_cox(make_study()[[*BASE, "dose", "share"]], "time", "event", adjust=adjust).coefficients
    np.testing.assert_allclose(table.p_adjusted, multipletests(table.p, method=method)[1])


def test_check_of_hazards_finds_the_effect_that_reverses_among_many_that_hold():
    found = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(400, 80))
        steady, early, late = X[:, 1:9].sum(axis=1) / 3, *rng.exponential(size=(2, 400))
        early, late = early * np.exp(-steady - 0.7 * X[:, 0]), late * np.exp(-steady + 0.7 * X[:, 0])
        fit = fit_cox(X, np.where(early < 0.5, early, 0.5 + late), np.ones(400))
        found.append(fit.proportional_hazards.to_numpy())
    assert "rejected for 'x1'" in str(fit)
    assert np.max(found, axis=0)[0] < 1e-3
    assert np.mean(np.array(found)[:, 1:] < 0.05) == pytest.approx(0.05, abs=0.025)


def test_check_of_hazards_for_recurrent_events():
    found = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        X, ends = rng.normal(size=(200, 40)), rng.uniform(0.5, 2, 200)
        rates, rows = rng.gamma(2, 1, 200) * np.exp(X[:, 1:9].sum(axis=1) / 3), []
        for k, end in enumerate(ends):
            # The first column's events crowd towards the start or the end: their rate is a power of the time.
            power = np.exp(0.5 * X[k, 0])
            times = [0, *np.sort(end * rng.random(rng.poisson(rates[k] * end)) ** (1 / power)), end]
            rows += [
                (k, start, stop, stop < end) for start, stop in itertools.pairwise(times) if stop > start
            ]
        subject, start, stop, event = map(np.array, zip(*rows, strict=True))
        found.append(fit_cox(X[subject], stop, event, entry=start, cluster=subject).proportional_hazards)
    assert np.median(found, axis=0)[0] < 0.05 and np.mean(np.array(found)[:, 1:9] < 0.05) < 0.1


def test_gaps_are_listed_by_column(make_study):
    table = make_study()[BASE].astype(float)
    table.loc[:4, "age"], table.loc[3:5, "drug"] = np.nan, np.nan
    with pytest.raises(InputError, match="5 in 'age', 3 in 'drug'"):
        fit_cox(table, "time", "event")
    fit = fit_cox(table, "time", "event", drop_missing=True)
    assert fit.n == 294 and "5 in 'age', 3 in 'drug'" in str(fit)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reference": "centre=9"}, "no level '9'"),
        ({"reference": "centre"}, "written COLUMN=LEVEL"),
        ({"interact": "drug"}, "needs two columns"),
        ({"interact": "drug:time"}, "'time' is the time"),
        ({"categorical": "age"}, "too many for categories"),
        ({"adjust": "none"}, "holm or fdr"),
    ],
)
def test_refusals(make_study, options, message):
    with pytest.raises(InputError, match=message):
        fit_cox(make_study()[BASE], "time", "event", **options)
