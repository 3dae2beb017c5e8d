import csv
import io
import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symrep import InputError
from symrep.tables import output


def test_text_that_looks_like_a_formula_stays_text_and_numbers_stay_numbers():
    text = output.as_csv([{"=name": "=1+1", "b": "-y", "c": -1.5, "d": None, "e": "@x"}])
    assert list(csv.reader(io.StringIO(text))) == [
        ["'=name", "b", "c", "d", "e"],
        ["'=1+1", "'-y", "-1.5", "", "'@x"],
    ]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_files_keep_every_digit(value):
    assert float(output.as_csv([{"x": np.float64(value)}]).split()[1]) == value
    assert json.loads(output.as_json([{"x": value}])) == [{"x": value}]


@pytest.mark.parametrize("name", ["a\rb", "a\nb", "a\r\n", 'a,"b'])
def test_a_name_with_a_line_break_stays_one_cell(name):
    text = output.as_csv([{name: 1, "b": name}])
    assert list(csv.reader(io.StringIO(text, newline=""))) == [[name, "b"], ["1", name]]


@pytest.mark.parametrize("write", [output.as_csv, output.as_json])
def test_simulated_points_are_known_after_an_editor_has_saved_them(tmp_path, write):
    path = tmp_path / "points"
    path.write_text(write([{"model": "glm", "seed": 0, "trials": 2, "version": "1"}]), encoding="utf-8-sig")
    with pytest.raises(InputError, match="would be lost"):
        output.destination(path)


def test_json_is_strict():
    record = {"a": math.nan, "b": -math.inf, "c": np.int64(3), "d": np.True_}
    assert json.loads(output.as_json([record])) == [{"a": None, "b": None, "c": 3, "d": True}]


def test_a_wide_table_continues_below_and_loses_nothing():
    records = [{"M": m} | {f"result{k}": 1000 * k + m + 0.5 for k in range(25)} for m in (1, 2)]
    text = output.as_table(records, width=80)
    assert max(map(len, text.splitlines())) <= 80
    assert all(block.split()[0] == "M" for block in text.split("\n\n"))
    assert {str(value) for record in records for value in record.values()} <= set(text.split())


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "results.csv"
    path.write_text("old")

    def run_out_of_space(draft, data):
        draft.write_text("ne")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", run_out_of_space)
    with pytest.raises(InputError, match="No space left"):
        output.write(path, "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("results.csv", "old")]


def test_writing_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "target.csv", tmp_path / "link.csv"
    target.touch(mode=0o600)
    link.symlink_to(target)
    output.write(link, "new")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.parametrize(("name", "message"), [("a.txt", "extension"), ("absent/a.csv", "does not exist")])
def test_bad_destinations(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        output.destination(tmp_path / name, output.TABLE_EXTENSIONS)
