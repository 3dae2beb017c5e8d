import csv
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symrep.errors import InputError
from symrep.tables.table import read_table


def as_text(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("days", "dose"), *rows])
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("plain_rows", [0, 100])
@pytest.mark.parametrize(("cell", "days"), [("1.269", 1269), ("2.000", 2000)])
def test_a_decimal_comma_anywhere_makes_points_thousands(saved, separator, plain_rows, cell, days):
    rows = [(cell, "1"), *[("85", "2")] * plain_rows, ("7", "0,45")]
    values = read_table(saved(as_text(rows, separator))).values
    assert (values[0, 0], values[-1, 1]) == (days, 0.45)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("plain_rows", [0, 100])
@pytest.mark.parametrize(("cell", "days"), [("1.269", 1.269), ("1,269", 1269)])
def test_a_decimal_point_anywhere_makes_commas_thousands(saved, separator, plain_rows, cell, days):
    rows = [(cell, "1"), *[("856", "2")] * plain_rows, ("7", "0.45")]
    values = read_table(saved(as_text(rows, separator))).values
    assert (values[0, 0], values[-1, 1]) == (days, 0.45)


def test_a_column_that_shows_its_own_mark_keeps_it(saved):
    table = read_table(saved('a,b\n1.269,"0,45"\n1.25,"1,269"\n'))
    assert table.values.tolist() == [[1.269, 0.45], [1.25, 1.269]]


def test_text_in_a_frame_is_read_like_a_file():
    table = read_table(pd.DataFrame({"days": ["1.269", "7"], "dose": ["0,45", "2"]}))
    assert table.values.tolist() == [[1269, 0.45], [7, 2]]


@pytest.mark.parametrize(
    "text",
    [
        'a,b,c\n1.269,"0,45",0.5\n7,1,2\n',
        'a,b\n1.269,1\n"0,45",2\n0.5,3\n',
        "a\tb\n1.269\t1\n856\t0\n",
    ],
)
def test_a_point_that_may_be_either_is_refused(saved, text):
    with pytest.raises(InputError, match=r"row 2, column 'a': '1.269' could be 1.269 or 1269"):
        read_table(saved(text)).select()


def test_three_decimals_throughout_are_decimals(saved):
    assert read_table(saved("a,b\n1.269,1\n856.000,0\n")).column("a").tolist() == [1.269, 856]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 3_000_000), st.integers(-500_000, 500_000)), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_grouped_numbers_survive_any_locale(tmp_path_factory, numbers, separator, marks):
    path, local = tmp_path_factory.getbasetemp() / "locale.csv", str.maketrans(",.", marks)
    rows = [(f"{days:,}".translate(local), f"{dose / 100:,.2f}".translate(local)) for days, dose in numbers]
    path.write_text(as_text(rows, separator))
    assert read_table(path, ["days"]).values.tolist() == [[days, dose / 100] for days, dose in numbers]
