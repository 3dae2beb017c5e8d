import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symrep.errors import InputError
from symrep.tables import files, sheet
from symrep.tables.table import read_matrix, read_table

CLEAN = "time,dose,arm\n1200.5,0.25,drug\n30,-1.5,control\n7,2,drug\n8,1.125,control\n"
VALUES = [[1200.5, 0.25, 1], [30, -1.5, 0], [7, 2, 1], [8, 1.125, 0]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", "   "),
    "padded": CLEAN.replace(",", " , "),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands points": EUROPEAN.replace("1200", "1.200"),
    "thousands spaces": EUROPEAN.replace("1200", "1\N{NO-BREAK SPACE}200"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "byte-order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "title": "Trial 7, final\n\n" + CLEAN,
    "title over decimal commas": "Trial 7;;\n;;\n" + EUROPEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("\n30", "\n\n  \n,,\n30") + ",,\n\n",
    "empty column": CLEAN.replace("\n", ",\n"),
    "total": CLEAN + "Total,1.875,\n",
    "minus sign": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "capitals": CLEAN.replace("time,dose", "TIME , Dose").replace("2,drug", "2,Drug"),
    "row names": pd.DataFrame(VALUES, columns=["time", "dose", "arm"]).to_csv(),
    "commented header": "# time dose arm\n" + CLEAN.replace(",", " ").partition("\n")[2],
    "invisible characters": CLEAN.replace("2,drug", "2\0,\x1b[1mdr\u200bug\x1b[0m\0"),
    "joined files": CLEAN.replace("7,2,", "time,dose,arm\n7,2,"),
    "dates": CLEAN.replace("\n", ",2020-01-31\n").replace("2020-01-31", "seen", 1),
    "bare row names": 'time dose arm\n"1" 1200.5 0.25 1\n"2" 30 -1.5 0\n"3" 7 2 1\n"4" 8 1.125 0\n',
}
SAME["bare row names between commas"] = SAME["bare row names"].replace(" ", ",")


@pytest.mark.parametrize("name", SAME)
@pytest.mark.parametrize("expected", [(), ("time",)])
def test_every_way_of_saving_gives_the_clean_table(saved, name, expected):
    table = read_table(saved(SAME[name]), expected).select()
    assert [name.lower() for name in table.names] == ["time", "dose", "arm"]
    assert table.values.tolist() == VALUES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a\n", "no rows of data"),
        ("\0", "no rows of data"),
        ("a,b\n", "no rows of data"),
        ("a,b\n\n1,2\n3,\n", r"row 4, column 'b' is empty; --drop-missing .*\(1 of 2 rows\)"),
        ("a,b\n1,2\n3,n/a\n", "row 3, column 'b' is empty"),
        ("a,b\n1,2\n3,inf\n", "row 3, column 'b' is infinite"),
        ("a,b\n1,2\n3,<0.5\n4,5\n", "row 3, column 'b': '<0.5' is not a number"),
        ("a,b\n" + "".join(f"0.5,{k} kg\n" for k in range(12)), "row 2, column 'b': '0 kg' is not a number"),
        ("a;b\n1;2,500\n3;7\n", "row 2, column 'b': '2,500' could be 2.5 or 2500"),
        ("a;b\n1;2.500\n3;7\n", "row 2, column 'b': '2.500' could be 2.5 or 2500"),
        ("a,b\n1,2\n3,4\x005\n6,7\n", "row 3, column 'b': .* is not a number"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "row 3 .* has more cells than the header"),
        ("a,a\n1,2\n", "more than one column is named 'a'"),
        ("a,b\n1,caf\xe9\n".encode("latin-1"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(text)).select()


def test_rows_are_dropped_on_request_and_only_for_chosen_columns(saved):
    table = read_table(saved("a,b,c\n1,2,\n3,,x\n5,6,y\n"))
    chosen = table.select(exclude="C", drop_missing=True)
    assert chosen.values.tolist() == [[1, 2], [5, 6]]
    assert chosen.notes == ("Left out 1 of 3 rows for their empty cells. Gaps: 1 in 'b'.",)
    assert table.select("A").values.tolist() == [[1], [3], [5]]
    with pytest.raises(InputError, match="no column 'aa'; did you mean 'a'"):
        table.select("aa")


def test_identifiers_are_left_out_unless_asked_for():
    rng = np.random.default_rng(0)
    identifiers = {
        "PatientID": rng.integers(0, 9, 30),
        "mrn": rng.choice(10**6, 30, replace=False),
        "k": rng.permutation(30) + 100,
        "who": [f"P{k}" for k in range(30)],
    }
    measurements = {"lipid": rng.integers(0, 9, 30), "income": rng.choice(10**6, 30, replace=False)}
    table = read_table(pd.DataFrame(identifiers | measurements))
    assert table.select().names == tuple(measurements)
    assert all(name in table.select().notes[0] for name in identifiers)
    assert table.select("k,lipid").names == ("k", "lipid")


@pytest.mark.parametrize(
    "coding", [(0, 1), (-1, 1), (1, 2), ("n", "y"), ("No", "Yes"), ("-", "+"), (False, True), ("absent", "a")]
)
def test_two_values_in_any_coding_are_spins(saved, coding):
    pattern = np.array([[1, 1], [0, 0], [1, 0], [0, 1], [1, 1], [0, 0]])
    frame = pd.DataFrame(np.array(coding)[pattern], columns=["s", "t"])
    for source in frame, frame.to_numpy(), saved(frame.to_csv(index=False, header=False)):
        assert read_table(source).select().spins().tolist() == (2 * pattern - 1).tolist()


def test_grades_are_labels(saved):
    assert read_table(saved("a,b\n0.5,1\n1,2\n2,3+\n3,1\n")).select().labels == {"b": ("1", "2", "3+")}


@pytest.mark.parametrize(
    ("source", "message"),
    [(np.ma.masked_equal([[1, 2], [3, 4]], 4), "'x2' is empty"), ({"a": [[1], [2]]}, "neither numbers nor")],
)
def test_what_is_no_number_in_python_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        read_table(source).select()


def test_a_third_value_is_located(saved):
    with pytest.raises(InputError, match=r"column 'b' has 3 values .*'9' is in row 4"):
        read_table(saved("a,b\n0,1\n1,0\n1,9\n0,0\n0,1\n")).select().spins()


def test_short_labels_keep_their_case_and_categories_their_order():
    stage = pd.Categorical(["mild", "grave", "mild"], ["mild", "grave"])
    table = read_table(pd.DataFrame({"gene": ["AA", "Aa", "aa"], "stage": stage}))
    assert table.labels == {"gene": ("AA", "Aa", "aa"), "stage": ("mild", "grave")}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_workbooks(tmp_path, saved):
    frame, path = pd.read_csv(saved(CLEAN)), tmp_path / "book.XLSX"
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.DataFrame({"Notes": ["made up"]}).to_excel(book, sheet_name="notes", index=False)
        frame.to_excel(book, sheet_name="2023", index=False, startrow=2, startcol=1)
    table = read_table(path).select()
    assert (table.values.tolist(), table.rows.tolist()) == (VALUES, [4, 5, 6, 7])
    with pd.ExcelWriter(path, engine="openpyxl", mode="a") as book:
        frame[::-1].to_excel(book, sheet_name="2024", index=False)
    with pytest.raises(InputError, match="several tables; choose with --sheet"):
        read_table(path)
    assert read_table(path, sheet="2024").values.tolist() == VALUES[::-1]
    with pytest.raises(InputError, match="cannot read"):
        read_table(saved("not a workbook", "broken.xlsx"))


@pytest.mark.parametrize("text", ["1 0.8\n0.8 1\n", ",0,1\n0,1,0.8\n1,0.8,1\n", "x;a;b\na;1;0,8\nb;0,8;1\n"])
def test_matrices_with_and_without_names(saved, text):
    assert read_matrix(saved(text)).values.tolist() == [[1, 0.8], [0.8, 1]]


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_CELLS", "MAX_COLUMNS"])
def test_limits(saved, monkeypatch, limit):
    monkeypatch.setattr(
        files if limit == "MAX_FILE_BYTES" else sheet, limit, 2 if limit == "MAX_COLUMNS" else 10
    )
    with pytest.raises(InputError, match="past the limit"):
        read_table(saved(CLEAN))


@given(
    st.lists(st.lists(st.floats(-1e9, 1e9), min_size=3, max_size=3), max_size=5),
    st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", ","), ("|", ".")]),
)
def test_numbers_survive_any_dialect(tmp_path_factory, rows, dialect):
    rows, path = [*rows, [0.5, 1, 2]], tmp_path_factory.getbasetemp() / "dialect.csv"
    pd.DataFrame(rows, columns=["a", "b", "c"]).to_csv(path, sep=dialect[0], decimal=dialect[1], index=False)
    np.testing.assert_allclose(read_table(path).values, rows, rtol=1e-11, atol=1e-300)


def test_a_hexadecimal_identifier_is_no_exponent(saved):
    table = read_table(saved("hash;dose\n81e3104049863b72;0,5\n0a1f;1\nc0de;2\n"))
    assert table.select().values.tolist() == [[0.5], [1], [2]]
    with pytest.raises(InputError, match="is not a number"):
        table.numbers("hash")


def test_labels_are_in_alphabetical_order_whatever_their_length():
    assert read_table({"region": ["NA", "EU", "APAC", "Other"]}, missing="").labels == {
        "region": ("APAC", "EU", "NA", "Other")
    }
