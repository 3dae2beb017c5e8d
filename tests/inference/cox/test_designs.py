import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from symrep import InputError, fit_cox

COLUMNS = ["drug", "age", "dose"]
ROLES = {"strata": "centre", "entry": "start", "cluster": "family", "weights": "share"}
LIFELINES = {"strata": "strata", "entry": "entry_col", "cluster": "cluster_col", "weights": "weights_col"}
RESULTS = ["coef", "debiased", "se", "lower", "upper", "p"]


def fit(table, roles, eta=0, **options):
    used = {role: ROLES[role] for role in roles}
    return fit_cox(
        table[[*COLUMNS, "time", "event", *used.values()]], "time", "event", eta, **used, **options
    )


def by_lifelines(table, roles, penalizer=0.0, **options):
    from lifelines import CoxPHFitter

    used = {LIFELINES[role]: ROLES[role] for role in roles}
    table, exactly = (
        table[[*COLUMNS, "time", "event", *used.values()]],
        {"precision": 1e-12, "r_precision": 0},
    )
    return CoxPHFitter(penalizer=penalizer).fit(
        table, "time", "event", fit_options=exactly, **used, **options
    )


def simulated(seed, n=240, p=60):
    rng = np.random.default_rng(seed)
    X, truth = rng.normal(size=(n, p)), np.repeat([0.35, 0], [8, p - 8])
    failure = rng.exponential(np.exp(-X @ truth))
    time = np.minimum(failure, rng.uniform(0, 3, n))
    return rng, X, time, time == failure, truth


@pytest.mark.filterwarnings("ignore:.*weights are not integers")
@pytest.mark.parametrize("resolution", [None, 0.1])
@pytest.mark.parametrize("roles", [["strata"], ["entry"], ["weights"], ["strata", "entry", "weights"]])
def test_coefficients_match_lifelines_at_the_printed_penalty(make_study, roles, resolution):
    table = make_study(resolution=resolution)
    ours = fit(table, roles, 2.0)
    penalizer = float(ours.objective.equivalents()["lifelines"].split("=")[1].rstrip(")"))
    np.testing.assert_allclose(
        ours.coefficients.coef, by_lifelines(table, roles, penalizer).params_, atol=1e-6
    )


@pytest.mark.parametrize(
    "roles", [["strata"], ["entry"], ["strata", "entry"], ["cluster"], ["weights"], ["cluster", "weights"]]
)
def test_errors_of_few_columns_are_near_the_classical_ones(make_study, roles):
    table = make_study(n=900)
    ours = fit(table, roles).coefficients
    theirs = by_lifelines(table, roles, robust="weights" in roles)
    np.testing.assert_allclose(ours.se, theirs.standard_errors_, rtol=0.04)
    assert (np.abs(ours.debiased - theirs.params_.to_numpy()) < 0.2 * ours.se).all()


def test_survival_is_that_of_the_stratum_and_from_entry(make_study):
    table = make_study()
    new, times = table[:6].drop(columns="start"), np.sort(table.time[table.event == 1])[[60, 120]]
    ours = fit(table, ["strata", "entry"])
    risk = np.exp(table[COLUMNS] @ ours.coefficients.coef.to_numpy())

    def breslow(row, start, end):
        own = table[table.centre == table.centre[row]]
        deaths = own.time[(own.event == 1) & (own.time > start) & (own.time <= end)]
        return np.exp(
            -sum(risk[row] / risk[own.index[(own.start < t) & (own.time >= t)]].sum() for t in deaths)
        )

    expected = [[breslow(row, -1, end) for end in times] for row in new.index]
    np.testing.assert_allclose(ours.predict_survival(new, times), expected, rtol=1e-9)
    expected = [[breslow(row, 0.2, end) for end in times] for row in new.index]
    np.testing.assert_allclose(ours.predict_survival(new.assign(start=0.2), times), expected, rtol=1e-9)
    with pytest.raises(InputError, match="need the column 'centre'"):
        ours.predict_survival(new[COLUMNS])
    with pytest.raises(InputError, match=r"'centre': the fit knows .* not '7'"):
        ours.predict_survival(new.assign(centre=7))


def test_counts_are_repeated_rows(make_study):
    table = make_study(n=90, resolution=0.2).assign(copies=np.arange(90) % 4)
    counted = fit_cox(table[[*COLUMNS, "time", "event", "copies"]], "time", "event", 1, counts="copies")
    repeated = fit(table.loc[table.index.repeat(table.copies)].reset_index(drop=True), [], 1)
    np.testing.assert_allclose(counted.coefficients[RESULTS], repeated.coefficients[RESULTS], rtol=1e-6)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.floats(1e-3, 1e3), st.floats(-5, 5))
def test_order_of_rows_and_units_of_weight_and_time_do_not_matter(make_study, seed, factor, origin):
    table = make_study(seed, n=120)
    changed = table.sample(frac=1, random_state=seed).assign(
        share=lambda t: factor * t.share, time=lambda t: t.time + origin, start=lambda t: t.start + origin
    )
    first, second = (fit(t, ROLES, 0.5).coefficients[RESULTS] for t in (table, changed))
    np.testing.assert_allclose(first, second, rtol=1e-4, atol=1e-7)


@pytest.mark.parametrize("eta", [0, None])
def test_splitting_follow_up_into_rows_changes_little(eta):
    rng, X, time, event, _ = simulated(0)
    cuts = np.column_stack(
        [np.zeros(240), np.cumsum(rng.uniform(0.1, 0.5, (240, 3)), axis=1), np.full(240, 9)]
    )
    subject, k = np.nonzero(cuts[:, :4] < time[:, None])
    stop = np.minimum(cuts[subject, k + 1], time[subject])
    whole = fit_cox(X, time, event, eta, cluster=np.arange(240))
    split = fit_cox(X[subject], stop, event[subject] & (stop == time[subject]), eta, entry=cuts[subject, k])
    assert "240 subjects" in split.design["clusters"]
    assert split.eta == pytest.approx(whole.eta, rel=0.15)
    assert split.concordance == pytest.approx(whole.concordance, abs=0.01)
    gaps = (split.coefficients[["lower", "upper"]] - whole.coefficients[["lower", "upper"]]).abs()
    assert (gaps.max(axis=1) < 0.25 * whole.coefficients.se).all()


def test_strangers_who_look_alike_are_not_one_subject():
    rng = np.random.default_rng(0)
    entry = rng.integers(40, 60, 200)
    found = fit_cox(
        rng.integers(0, 2, (200, 4)), entry + rng.integers(1, 9, 200), rng.random(200) < 0.4, entry=entry
    )
    assert "clusters" not in found.design


def matched_sets(seed):
    _, X, time, event, truth = simulated(seed, n=360, p=40)
    return fit_cox(X, time, event, strata=np.arange(360) // 3), truth


def twins(seed):
    """Each row is there twice, so errors that ignore the clusters are far too small."""
    _, X, time, event, truth = simulated(seed)
    rows = np.repeat(np.arange(240), 2)
    return fit_cox(X[rows], time[rows], event[rows], cluster=rows), truth


def case_cohort(seed):
    rng, X, time, event, truth = simulated(seed, n=600)
    chance = np.where(event & (X[:, 0] > 0), 0.9, 0.35)
    kept = rng.random(600) < chance
    return fit_cox(X[kept], time[kept], event[kept], weights=1 / chance[kept]), truth


def survivors(seed):
    rng, X, time, event, truth = simulated(seed, n=360)
    entry = rng.uniform(0, 0.5, 360) * (X[:, 9] > 0)
    kept = time > entry
    return fit_cox(X[kept], time[kept], event[kept], entry=entry[kept]), truth


def recurrences(seed):
    rng, X, _, _, truth = simulated(seed)
    rate, end = rng.gamma(2, 0.5, 240) * np.exp(X @ truth), rng.uniform(0.2, 1.5, 240)
    stops = [
        np.append(np.sort(rng.uniform(0, t, rng.poisson(r * t))), t) for r, t in zip(rate, end, strict=True)
    ]
    rows, stop = np.repeat(np.arange(240), list(map(len, stops))), np.concatenate(stops)
    entry = np.concatenate([np.append(0, own[:-1]) for own in stops])
    return fit_cox(X[rows], stop, stop < end[rows], entry=entry, cluster=rows), truth


@pytest.mark.parametrize("design", [matched_sets, twins, case_cohort, survivors, recurrences])
def test_coverage_with_many_columns(design):
    found = [design(seed) for seed in range(30)]
    table = pd.concat(one.coefficients.assign(truth=truth) for one, truth in found).dropna()
    effects, nulls = table[table.truth != 0], table[table.truth == 0]
    assert len(effects) >= 200
    assert ((effects.lower < effects.truth) & (effects.truth < effects.upper)).mean() > 0.9
    assert effects.debiased.mean() == pytest.approx(0.35, rel=0.1)
    assert (nulls.p < 0.05).mean() == pytest.approx(0.05, abs=0.02)


@pytest.mark.parametrize(
    ("role", "change", "message"),
    [
        (
            "entry",
            lambda t: t.assign(start=t.start.mask(t.index == 7, 99)),
            "row 7, column 'start': the entry 99",
        ),
        ("weights", lambda t: t.assign(share=t.share.mask(t.index == 4, -2)), "row 4, .* -2 is negative"),
        ("weights", lambda t: t.assign(share=0), "every weight in column 'share' is 0"),
        (
            "strata",
            lambda t: t.assign(event=t.event * (t.centre != 1)),
            "no events in the stratum 'centre=1'",
        ),
        ("strata", lambda t: t.assign(centre=t.age + 1), "300 strata of 300 rows"),
        ("cluster", lambda t: t.assign(family=t.family % 4), "too few clusters, 4"),
    ],
)
def test_a_design_that_cannot_be_fitted_is_refused(make_study, role, change, message):
    with pytest.raises(InputError, match=message):
        fit(change(make_study()), [role])


def test_a_treatment_that_starts_later_is_not_blamed_for_long_survival():
    rng, n, statistics = np.random.default_rng(0), 300, []
    for _ in range(25):
        X, time, start = rng.normal(size=(n, 90)), *rng.exponential(size=(2, n))
        treated = np.flatnonzero(start < time)
        subject, is_treated = np.append(np.arange(n), treated), np.repeat([0, 1], [n, len(treated)])
        entry, stop = is_treated * start[subject], np.append(np.minimum(time, start), time[treated])
        fit = fit_cox(
            np.column_stack([is_treated, X[subject]]), stop, stop == time[subject], 1.0, entry=entry
        )
        statistics.append(fit.coefficients.debiased[0] / fit.coefficients.se[0])
    assert abs(np.nanmean(statistics)) < 0.5


def test_noise_that_clusters_share_does_not_pass_for_signal():
    rng, cluster, truth, slopes = (
        np.random.default_rng(0),
        np.arange(400) // 20,
        np.repeat([0.3, 0], [10, 90]),
        [],
    )
    for _ in range(40):
        X = rng.normal(size=(400, 100))
        X[:, ::2] = 0.6 * X[:, ::2] + 0.8 * rng.normal(size=(20, 50))[cluster]
        noise = -stats.norm.logcdf(0.6 * rng.normal(size=20)[cluster] + 0.8 * rng.normal(size=400))
        fit = fit_cox(X, noise * np.exp(-X @ truth), np.ones(400), 0.5, cluster=cluster)
        slopes.append(fit.coefficients.debiased.to_numpy() @ truth / (truth @ truth))
    assert np.nanmedian(slopes) == pytest.approx(1, abs=0.08)
