import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symrep.errors import InputError
from symrep.models.regression.spectrum import read_spectrum, spread

EIGENVALUES = np.array([0.25, 1.0, 1.75, 3.0])
ROTATION = np.linalg.qr(np.random.default_rng(0).standard_normal((4, 4)))[0]
MATRIX = ROTATION * EIGENVALUES @ ROTATION.T
NAMED = pd.DataFrame(MATRIX, list("abcd"), list("abcd"))


@pytest.mark.parametrize(
    "source",
    ["3,0.25,1,1.75", "[0.25, 1, 1.75, 3]", [3, 1.75, 1, 0.25], pd.Series(EIGENVALUES), MATRIX, NAMED],
)
def test_values_in_memory(source):
    np.testing.assert_allclose(read_spectrum(source), EIGENVALUES)


WRITERS = {
    "column.txt": lambda path: np.savetxt(path, EIGENVALUES),
    "commented.txt": lambda path: np.savetxt(path, EIGENVALUES, header="eigenvalues of the covariance"),
    "remarks.txt": lambda path: np.savetxt(path, EIGENVALUES, header="Monday\neigenvalues"),
    "column.txt.gz": lambda path: np.savetxt(path, EIGENVALUES),
    "numbered_last.csv": lambda path: path.write_text("variance,component\n3,1\n1.75,2\n1,3\n0.25,4\n"),
    "row.txt": lambda path: np.savetxt(path, [EIGENVALUES]),
    "row.csv": lambda path: path.write_text("0.25,1,1.75,3"),
    "series.csv": lambda path: pd.Series(EIGENVALUES).to_csv(path),
    "named_series.csv": lambda path: pd.Series(EIGENVALUES, name="eigenvalue").to_csv(path, index=False),
    "from_r.csv": lambda path: path.write_text('"","x"\n"1",3\n"2",1.75\n"3",1\n"4",0.25\n'),
    "numbered.csv": lambda path: path.write_text("component,variance\n1,3\n2,1.75\n3,1\n4,0.25\n"),
    "decimal_commas.csv": lambda path: path.write_text("Nr;Eigenwert\n1;3\n2;1,75\n3;1\n4;0,25\n"),
    "one_column_of_commas.csv": lambda path: path.write_text('"x"\n3\n1,7500\n1\n0,25\n'),
    "values.npy": lambda path: np.save(path, EIGENVALUES),
    "matrix.npy": lambda path: np.save(path, MATRIX),
    "matrix.txt": lambda path: np.savetxt(path, MATRIX),
    "commented_matrix.txt": lambda path: np.savetxt(path, MATRIX, header="the sample covariance"),
    "aligned.txt": lambda path: np.savetxt(path, MATRIX, "%14.8f"),
    "named.csv": NAMED.to_csv,
    "header_only.tsv": lambda path: NAMED.to_csv(path, sep="\t", index=False),
    "semicolons.csv": lambda path: NAMED.to_csv(path, sep=";", decimal=","),
    "r_table.txt": lambda path: NAMED.to_csv(path, sep=" ", index_label=False),
    "unnamed.csv": pd.DataFrame(MATRIX).to_csv,
    "unnamed_header_only.csv": lambda path: pd.DataFrame(MATRIX).to_csv(path, index=False),
    "named.xlsx": NAMED.to_excel,
}


@pytest.mark.parametrize("name", WRITERS)
def test_files_as_people_save_them(name, tmp_path):
    WRITERS[name](tmp_path / name)
    np.testing.assert_allclose(read_spectrum(tmp_path / name), EIGENVALUES, rtol=1e-6)


@pytest.mark.parametrize("index", [True, False])
def test_two_by_two_matrix_from_pandas(index, tmp_path):
    pd.DataFrame([[1, 0.8], [0.8, 1]]).to_csv(tmp_path / "small.csv", index=index)
    np.testing.assert_allclose(read_spectrum(tmp_path / "small.csv"), [0.2, 1.8])


def test_singular_covariance_has_exact_zeros():
    rows = np.random.default_rng(1).standard_normal((3, 8))
    assert np.count_nonzero(read_spectrum(rows.T @ rows)) == 3


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("0.2,-1", "negative eigenvalue -1"),
        ("0,2 1,8", "may be decimal"),
        ("0,0", "positive eigenvalue"),
        ("1,nan", "not finite"),
        ("", "no eigenvalues"),
        ("absent.csv", "neither a list"),
        ([[1, 2], [2, 1]], "negative eigenvalue"),
        ([[1, 0.5], [0, 1]], "row 1, column 2"),
        (np.ones((5, 3)), "5 x 3"),
        ([1j, 1], "real eigenvalues"),
    ],
)
def test_refusals_name_their_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        read_spectrum(source)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("variance\n3\nNaN\n1\n", "row 3.*'NaN' is not a number"),
        ("NA\n3\n1\n", "row 1.*'NA' is not a number"),
        ("NA,0.5\n0.5,1\n", "row 1.*'NA' is not a number"),
        ("0,25\n1,75\n2,5\n", "row numbers or decimal commas"),
    ],
)
def test_no_eigenvalue_is_lost_or_misread(text, cause, tmp_path):
    (tmp_path / "spectrum.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_spectrum(tmp_path / "spectrum.csv")


def test_leading_zero_is_not_taken_for_an_eigenvalue(tmp_path):
    pd.Series(EIGENVALUES).to_csv(tmp_path / "bare.csv", index=False)
    with pytest.raises(InputError, match="header or an eigenvalue"):
        read_spectrum(tmp_path / "bare.csv")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.floats(0.01, 100), min_size=1, max_size=30), st.integers(1, 50))
def test_spread_keeps_the_mean_and_the_range(eigenvalues, p):
    variances = spread(np.sort(eigenvalues), p)
    assert len(variances) == p
    assert variances.mean() == pytest.approx(np.mean(eigenvalues))
    assert min(eigenvalues) - 1e-9 <= variances.min() <= variances.max() <= max(eigenvalues) + 1e-9
