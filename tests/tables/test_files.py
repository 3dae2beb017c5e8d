import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest

from symrep.errors import InputError
from symrep.tables import files, sheet
from symrep.tables.table import read_table

FRAME = pd.DataFrame({"time": [1200.5, 30, 7], "arm": [1, 0, 1]})


@pytest.mark.parametrize(
    "name", ["t.csv.gz", "t.CSV.GZ", "t.csv.bz2", "t.csv.xz", "t.zip", "t.dta", "t.dta.gz"]
)
def test_compressed_files_and_statas(tmp_path, name):
    FRAME.to_stata(tmp_path / name, write_index=False) if ".dta" in name else FRAME.to_csv(tmp_path / name)
    assert read_table(tmp_path / name).select().values.tolist() == FRAME.to_numpy().tolist()


@pytest.mark.parametrize("version", [114, 118])
def test_statas_labels_dates_and_gaps(tmp_path, version):
    frame = pd.DataFrame(
        {
            "stage": [1, 3, 2, 1],
            "age": [50, 61, 99, 47],
            "dose": [0.5, 1, 2, np.nan],
            "seen": pd.date_range("2020-01-15", periods=4),
        }
    )
    labels = {"stage": {1: "mild", 2: "grave", 3: "grave"}, "age": {99: "99 or more"}}
    options = {"convert_dates": {"seen": "td"}, "value_labels": labels, "write_index": False}
    frame.to_stata(tmp_path / "t.dta", version=version, **options)
    table = read_table(tmp_path / "t.dta").select(drop_missing=True)
    assert table.values.tolist() == [[0, 50, 0.5], [1, 61, 1], [1, 99, 2]]
    assert (table.labels, table.rows.tolist()) == ({"stage": ("mild", "grave")}, [1, 2, 3])


@pytest.mark.parametrize("name", ["t.csv.gz", "t.csv.bz2", "t.csv.xz", "t.zip", "t.dta"])
@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.99])
def test_a_file_that_is_cut_short_is_refused(tmp_path, name, share):
    path = tmp_path / name
    FRAME.to_stata(path) if ".dta" in name else FRAME.to_csv(path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=r"cannot read|is empty"):
        read_table(path)


def test_an_archive_must_hold_one_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("a.csv", "a\n1\n")
        archive.writestr("b.csv", "a\n2\n")
    with pytest.raises(InputError, match="holds 2 files"):
        read_table(tmp_path / "t.zip")


def test_limits_hold_after_unpacking(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 5000)
    with pytest.raises(InputError, match="past the limit"):
        read_table(saved(gzip.compress(b"0,1\n" * 2000), "t.csv.gz"))
    FRAME.to_stata(tmp_path / "t.dta")
    monkeypatch.setattr(sheet, "MAX_CELLS", 5)
    with pytest.raises(InputError, match="past the limit"):
        read_table(tmp_path / "t.dta")


@pytest.mark.parametrize(
    ("name", "kind"), [("t.sav", "SPSS"), ("t.sas7bdat", "SAS"), ("t.parquet", "Parquet")]
)
def test_other_formats_are_refused_by_name(saved, name, kind):
    with pytest.raises(InputError, match=f"{kind}.*save the table as CSV"):
        read_table(saved(b"\xff\x00", name))
