import numpy as np
import pandas as pd
import pytest

from symrep.errors import InputError
from symrep.tables.table import read_table

rng = np.random.default_rng(0)
ROWS = 40
DOSE = pd.DataFrame({"dose": rng.normal(size=ROWS)})
# Few enough that they are not taken for identifiers.
DAYS = pd.Series(rng.choice(pd.date_range("2019-11-03 09:30", periods=5, freq="47D"), ROWS))

FORMATS = [
    *("%Y-%m-%d", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%y", "%d.%m.%Y", "%m/%d/%Y %I:%M %p", "%d-%b-%y", "%Y%m%d"),
    *("%d%b%Y", "%d%b%y", "%d%b%Y %H:%M:%S", "%d%b%Y:%H:%M:%S", "%Ym%m", "%Yw%W", "%b%Y"),  # Stata and SAS
    *("%B %d, %Y", "%A, %B %d, %Y", "%d %B %Y", "%d. Mär. %Y", "%Y-%m", "%b-%y", "%d-%b", "%Y年%m月%d日"),
]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("unknown_rows", [0, 1, 25])
def test_dates_are_left_out(saved, form, unknown_rows):
    seen = DAYS.dt.strftime(form).where(DAYS.index >= unknown_rows, "unknown")
    table = read_table(saved(DOSE.assign(seen=seen).to_csv(index=False))).select()
    assert table.names == ("dose",)
    assert table.notes[0].startswith("Left out 'seen': dates")


@pytest.mark.parametrize("name", ["visit_date", "DOB", "StartDate", "RANDDT"])
def test_counts_of_days_under_a_dates_name_are_left_out_unless_asked_for(name):
    table = read_table(DOSE.assign(**{name: (DAYS - pd.Timestamp("1960")).dt.days}))
    assert table.select().names == ("dose",)
    assert table.select(name).names == (name,)


@pytest.mark.parametrize("first_day", [43831, 21915, 18262])  # 2020 in Excel, Stata and R
def test_counts_of_recent_days_are_left_out_under_any_name(first_day):
    days = pd.Series(first_day + rng.integers(0, 700, ROWS))
    table = DOSE.assign(discharged=days, seen=days.astype(str).where(days.index > 0, "unknown"))
    assert read_table(table).select().names == ("dose",)


def test_a_table_of_counts_has_no_dates():
    counts = pd.DataFrame(rng.poisson(np.geomspace(10, 40_000, 30), (ROWS, 30))).add_prefix("gene")
    assert read_table(counts).select().names == tuple(counts)


def test_a_date_is_no_duration():
    with pytest.raises(InputError, match="holds dates"):
        read_table({"time": ["15jan2020", "unknown", "06feb2020"]}).select("time")


def test_what_resembles_a_date_or_an_index_is_kept():
    lookalikes = {
        "titre": rng.choice(["1:20", "1:40", "1:160"], ROWS),
        "band": rng.choice(["10-14", "15-19", "20-24"], ROWS),
        "month": rng.choice(["Jan", "May", "Dec"], ROWS),
        "locus": rng.choice(["17q21", "8q24", "9p21"], ROWS),
        "year": rng.integers(2000, 2005, ROWS),
        "days_to_index_date": rng.integers(0, 9, ROWS) * 1000,
        "candidate": rng.integers(0, 9, ROWS) * 1000,
        "salary": rng.integers(30_000, 45_000, ROWS),
        "cost": rng.integers(14_000, 16_000, ROWS),
        "WBC": rng.integers(11_000, 13_000, ROWS),
        "postcode": rng.integers(20_095, 22_769, ROWS),
        "index": rng.integers(0, 15, ROWS),
        "visit": np.arange(ROWS) % 8,
        "therapy_complete": rng.integers(0, 2, ROWS),
    }
    assert read_table(lookalikes).select().names == tuple(lookalikes)


STACKED = pd.concat([DOSE[:20], DOSE[20:].reset_index(drop=True)])
INDEXED = {
    "stacked": STACKED.to_csv(),
    "shuffled": STACKED.sample(frac=1, random_state=0).to_csv(),
    "with keys": pd.concat({1: STACKED[:20], 2: STACKED[20:]}).to_csv(),
    "saved twice": STACKED.rename_axis("Unnamed: 0").reset_index().to_csv(),
    "reset": STACKED.drop([3, 7]).reset_index().to_csv(index=False),
    "through R": STACKED.to_csv(index_label="X"),
    "through readr": STACKED.to_csv(index_label="...1"),
    "under any name": STACKED.to_csv(index_label="line"),
    "in short runs": DOSE.set_axis(np.arange(ROWS) % 4).to_csv(),
}


@pytest.mark.parametrize("name", INDEXED)
def test_row_numbers_that_repeat_are_left_out_and_identify_nobody(saved, name):
    table = read_table(saved(INDEXED[name])).select()
    assert table.names == ("dose",)
    assert all(len(np.unique(read_table(saved(INDEXED[name])).column(n))) == ROWS for n in table.identifiers)


def test_identifiers_are_named_to_the_caller():
    assert read_table(DOSE.assign(patient_id=np.arange(ROWS) // 2)).choose().identifiers == ("patient_id",)


def test_the_records_of_stata_spss_and_redcap_are_left_out():
    flag, status = rng.integers(0, 2, ROWS), rng.integers(0, 3, ROWS)
    own = {
        "record_id": range(ROWS),
        "_d": flag,
        "_t": DOSE["dose"] ** 2,
        "filter_$": flag,
        "labs_complete": status,
    }
    assert read_table(DOSE.assign(**own)).select().names == ("dose",)


def test_redcaps_export_with_labels(saved):
    header = 'Record ID,"Signs (choice=Fever)",Complete?,Dose,Complete?\n'
    rows = "1,Checked,Complete,0.5,Complete\n2,Unchecked,Incomplete,1,Complete\n3,Checked,Complete,2,Unverified\n"
    assert read_table(saved(header + rows)).select().values.tolist() == [[1, 0.5], [0, 1], [1, 2]]
