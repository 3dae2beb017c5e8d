import numpy as np
import pandas as pd
import pytest

from symrep.errors import InputError
from symrep.tables.table import read_table

USUAL = ["NA", "n/a", "Null", ".", ".a", ".z", ".A", "._", "#NULL!", "[Not Available]", " [not available] "]


@pytest.mark.parametrize("word", USUAL)
def test_usual_words_are_gaps_among_numbers_and_labels(saved, word):
    frame = pd.DataFrame({"dose": [0.5, word, 2, 3], "arm": ["x", "y", word, "y"]})
    for source in frame, saved(frame.to_csv(index=False)):
        table = read_table(source).select(drop_missing=True)
        assert (table.values.tolist(), table.labels) == ([[0.5, 0], [3, 1]], {"arm": ("x", "y")})


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("missing", ["lost", "LOST, ND", ["", "lost"]])
def test_own_words_replace_the_usual_ones(saved, tmp_path, missing):
    frame = pd.DataFrame({"dose": [0.5, 1.5, "lost", 2], "NA": ["EU", "NA", "NA", None]})
    frame.to_excel(tmp_path / "table.xlsx", index=False)
    for source in frame, saved(frame.to_csv(index=False)), tmp_path / "table.xlsx":
        table = read_table(source, ["dose"], missing=missing).select(drop_missing=True)
        assert (table.values.tolist(), table.labels) == ([[0.5, 0], [1.5, 1]], {"NA": ("EU", "NA")})


@pytest.mark.parametrize("missing", ["-99,999", [-99, 999.0]])
def test_a_number_marks_a_gap_in_any_spelling(saved, missing):
    numbers = np.array([[0.5, 1], [-99, 2], [3, 999], [4, 5]])
    frame = pd.DataFrame(numbers, columns=["a", "b"])
    european = saved(frame.to_csv(index=False, sep=";", decimal=","))
    for source in numbers, frame, frame.astype(str), european:
        assert read_table(source, missing=missing).select(drop_missing=True).values.tolist() == [
            [0.5, 1],
            [4, 5],
        ]
    assert numbers[1, 0] == frame.loc[1, "a"] == -99


def test_messages_point_to_the_option(saved):
    with pytest.raises(InputError, match=r"column 'region' is empty.*--missing \"\""):
        read_table(saved("dose,region\n1,EU\n2,NA\n3,EU\n")).select()
    with pytest.raises(InputError, match=r"'NA' is not a number.*--missing"):
        read_table(saved("dose,b\n1,1\nNA,0\n3,1\n"), missing="").select()
    with pytest.raises(InputError, match="not True or False"):
        read_table(np.eye(2), missing=True)


def test_fit_ising_takes_the_option(command, saved):
    table = saved("a,b\n" + "NA,1\nEU,0\n" * 20 + "NA,0\nEU,1\n" * 5 + "-9,1\n")
    assert (
        command("fit", "ising", table, "lam=0", "--missing", "-9", "--drop-missing", "--json").json["M"] == 50
    )
