import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symrep import InputError, fit_cox
from symrep.inference.cox.reading import read_times
from symrep.tables.table import read_table


def cohort(n=160):
    rng = np.random.default_rng(0)
    drug, marker = rng.integers(0, 2, n), rng.normal(size=n)
    failure = 5 * rng.exponential(size=n) / np.exp(0.5 * marker - 0.6 * drug)
    time = np.minimum(failure, rng.uniform(2, 15, n))
    return pd.DataFrame({"drug": drug, "marker": marker, "time": time, "event": (time == failure) * 1})


TABLE, RNG = cohort(), np.random.default_rng(1)
PATIENTS = np.arange(160) // 4 + 101
VISITS = TABLE.assign(drug=PATIENTS % 2)
ENTRY = (TABLE.time * RNG.uniform(0, 0.99, 160)).round(4)


def fit(table, **options):
    return fit_cox(table, "time", "event", 0, **options)


@pytest.mark.parametrize(
    "name", ["patient_id", "ID", "Subject", "USUBJID", "PatientNo", "mrn", "lfd_id", "pt"]
)
@pytest.mark.parametrize("spell", [int, "P-{}".format])
def test_repeated_subjects_are_refused(name, spell):
    table = VISITS.assign(**{name: list(map(spell, PATIENTS))}).sample(frac=1, random_state=0)
    for options in {}, {"exclude": name}:
        with pytest.raises(InputError, match=f"'{name}' repeats: 160 rows have 40 values.*share 'drug'"):
            fit(table, **options)


def test_subjects_repeat_in_an_index_or_outside_the_chosen_columns():
    table = VISITS.assign(patient=PATIENTS, visit=np.arange(160) % 4)
    for index in "patient", ["patient", "visit"]:
        with pytest.raises(InputError, match="the index 'patient' repeats"):
            fit(table.set_index(index))
    with pytest.raises(InputError, match="column 'patient' repeats"):
        fit(table, columns="marker")
    assert fit(table[table.visit == 0]).n == 40


def test_numbers_that_start_again_in_each_centre_can_be_excluded():
    table = TABLE.assign(id=np.arange(160) % 40)
    with pytest.raises(InputError, match="--unchecked 'id'"):
        fit(table)
    pd.testing.assert_frame_equal(fit(table, exclude="id").coefficients, fit(TABLE).coefficients)


def test_a_user_who_knows_better_lifts_a_refusal_and_keeps_the_same_columns():
    table = VISITS.assign(id=PATIENTS, start=ENTRY)
    for unchecked, other in ("id", "start"), ("start", "id"):
        with pytest.raises(InputError, match=f"--unchecked '{other}'"):
            fit(table, unchecked=unchecked)
    pd.testing.assert_frame_equal(
        fit(table, unchecked="ID,start").coefficients,
        fit(VISITS.assign(wait=ENTRY), columns="drug,marker,wait").coefficients.replace("wait", "start"),
    )


@pytest.mark.parametrize("name", ["start", "tstart", "_t0", "Entry Time", "age_at_entry", "eintritt"])
def test_entry_times_are_refused(name):
    with pytest.raises(InputError, match=f"column '{name}' seems to hold entry times"):
        fit(TABLE.assign(**{name: ENTRY}))


def test_entry_times_need_not_be_fitted_or_clean_to_be_refused():
    flawed = ENTRY.where(TABLE.index != 3, 99).where(TABLE.index % 3 > 0, 0)
    for options in {}, {"columns": "drug"}, {"exclude": "start"}:
        with pytest.raises(InputError, match="entry times"):
            fit(TABLE.assign(start=flawed), **options)
    assert fit(TABLE.assign(start=ENTRY, time=TABLE.time - ENTRY)).n == 160
    assert fit(TABLE.assign(wait=ENTRY), columns="drug,wait").objective.p == 2


@pytest.mark.parametrize(
    "columns",
    [
        {"hospital_id": np.arange(160) % 8},
        {"patient": np.array(["in", "out", "day"])[np.arange(160) % 3]},
        {"id": np.arange(160)},
        {"PT": np.array(["T1a", "T1b", "T2a", "T2b", "T3", "T4"])[np.arange(160) % 6]},
        {"pt": np.arange(160) % 14 + 10},
        {"child": np.arange(160) % 7},
        {"days_in_hospital": np.minimum(TABLE.time, np.arange(160) % 11 / 3)},
        {"start": 0},
        {"start": RNG.uniform(0, 10, 160)},
        {"age_at_entry": RNG.uniform(40, 80, 160)},
        {"start_dose": RNG.uniform(0, 0.1, 160)},
        {"stay": np.minimum(TABLE.time, RNG.uniform(0, 3, 160))},
    ],
)
def test_ordinary_columns_are_not_refused(columns):
    assert fit(TABLE.assign(**columns)).n == 160


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"cause": np.where(TABLE.event, "heart", None)}, {}, "'cause' follow the outcome.*event = 0"),
        ({"score": TABLE.marker.where(TABLE.event == 0) ** 2}, {}, "'score' follow the outcome.*event = 1"),
        ({"x": ENTRY[::-1].where((TABLE.event == 1) | (TABLE.index < 15))}, {}, "'x' follow the outcome"),
        ({"time": TABLE.time.where(TABLE.event == 1)}, {}, "'time' follow the outcome.*last follow-up"),
        ({"event": TABLE.event.where(TABLE.event == 1)}, {}, "mark them as censored"),
        (
            {"event": np.where(TABLE.event, np.where(TABLE.drug, "heart", "other"), None)},
            {"event_value": "heart"},
            "mark them as censored",
        ),
    ],
)
@pytest.mark.parametrize("drop_missing", [False, True])
def test_gaps_that_follow_the_outcome_are_refused(changes, options, message, drop_missing):
    with pytest.raises(InputError, match=message):
        fit(TABLE.assign(**changes), drop_missing=drop_missing, **options)


@pytest.mark.parametrize("name", ["marker", "time", "event"])
def test_gaps_at_random_are_dropped(name):
    holed = TABLE.assign(**{name: TABLE[name].where(TABLE.index % 5 > 1)})
    pd.testing.assert_frame_equal(
        fit(holed, drop_missing=True).coefficients, fit(holed.dropna()).coefficients
    )


def test_the_words_for_a_gap_hold_for_the_outcome_and_for_new_rows():
    table = TABLE.assign(region=np.where(TABLE.index % 2, "NA", "EU"))
    result = fit_cox(table, table.time.where(table.index > 0, -9), "event", missing=-9, drop_missing=True)
    assert result.n == 159 and result.coefficients.name.iloc[-1] == "region=NA"
    assert np.isfinite(result.predict_risk(table[:2])).all()


@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_times_that_differ_by_rounding_are_tied(precision):
    exact, age = np.ceil(TABLE.time / 0.7) * 0.7, RNG.uniform(30, 80, 160).round(1)
    rounded = (age + exact).astype(precision) - age.astype(precision)
    assert rounded.nunique() > exact.nunique()
    ours, clean = fit(TABLE.assign(time=rounded)), fit(TABLE.assign(time=exact))
    pd.testing.assert_frame_equal(ours.coefficients, clean.coefficients)
    times = [0.7, 1.4, 2.1, round(exact.max(), 1)]
    pd.testing.assert_frame_equal(ours.predict_survival(TABLE, times), clean.predict_survival(TABLE, times))


@given(st.integers(0, 10**6), st.sampled_from([0.1, 1, 10]), st.sampled_from([1e-9, 1, 1e9]))
def test_times_that_truly_differ_are_not_tied(seed, spread, unit):
    times = unit * np.exp(spread * np.random.default_rng(seed).normal(size=(30, 1)))
    assert (read_times(read_table(times))[0] == times[:, 0]).all()
