"""The eigenvalues of the covariates' covariance, from whatever form the user has them in."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from symrep.errors import InputError

MAX_MATRIX_SIZE = 5000
# Saving a matrix as text leaves it about this far from symmetric, and its zero eigenvalues this far from 0.
ROUNDING = 1e-5


def read_spectrum(source: Any) -> np.ndarray:
    """Sorted eigenvalues from text like `0.2,1.8`, a sequence, a covariance matrix, or a file of either."""
    if isinstance(source, str | os.PathLike):
        source = _read_text(os.fspath(source))
    numbers = np.squeeze(
        real_numbers(source, "the spectrum must be a list of real eigenvalues or a covariance matrix")
    )
    if not numbers.size:
        raise InputError("the spectrum has no eigenvalues")
    if not np.isfinite(numbers).all():
        raise InputError("the spectrum holds a number that is not finite")
    eigenvalues = np.sort(numbers, axis=None) if numbers.ndim < 2 else _eigenvalues(numbers)
    least, greatest = eigenvalues[[0, -1]]
    if least < -ROUNDING * greatest:
        raise InputError(f"the spectrum has the negative eigenvalue {least:.3g}, which no covariance has")
    if greatest == 0:
        raise InputError("the spectrum needs a positive eigenvalue")
    # Rounding scatters a zero eigenvalue to both sides.
    noise = max(-2 * least, 1e-15 * greatest if numbers.ndim == 2 else 0)
    return np.where(eigenvalues > noise, eigenvalues, 0.0)


def real_numbers(source: Any, refusal: str) -> np.ndarray:
    try:
        if np.iscomplexobj(source):
            source = np.real_if_close(source, tol=1e-12).astype(float, casting="same_kind")
        return np.asarray(source, dtype=float)
    except (TypeError, ValueError):
        raise InputError(refusal) from None


def read_numbers(path: str) -> np.ndarray:
    """From a .npy file or any table, without its names or row numbers."""
    return _read_array(path) if Path(path).suffix.lower() == ".npy" else _read_table(path)


def check_symmetry(matrix: np.ndarray) -> None:
    asymmetry = np.abs(matrix - matrix.T)
    if asymmetry.max() > ROUNDING * np.abs(matrix).max():
        row, column = np.add(np.unravel_index(asymmetry.argmax(), matrix.shape), 1)
        raise InputError(f"the covariance is not symmetric: see row {row}, column {column}")


def spread(eigenvalues: np.ndarray, p: int) -> np.ndarray:
    """The variances of p independent covariates: the means of p equal shares of the sorted spectrum."""
    if p % len(eigenvalues) == 0:
        return np.repeat(eigenvalues, p // len(eigenvalues))
    totals = np.concatenate([[0], np.cumsum(eigenvalues)]) / len(eigenvalues)
    return p * np.diff(np.interp(np.linspace(0, 1, p + 1), np.linspace(0, 1, len(totals)), totals))


def _read_text(text: str) -> np.ndarray:
    if (
        re.search(r"\d,\d", text)
        and re.search(r"\d[ ;]+\d", text)
        and "." not in text
        and not os.path.exists(text)
    ):
        raise InputError(f"the commas in the spectrum {text!r} may be decimal ones: write it like 0.2,1.8")
    try:
        return np.array([float(word) for word in text.strip("[]() ").replace(",", " ").split()])
    except ValueError:
        if not os.path.exists(text):
            raise InputError(f"the spectrum {text!r} is neither a list like 0.2,1.8 nor a file") from None
    return read_numbers(text)


def _read_array(path: str) -> np.ndarray:
    try:
        return np.lib.format.open_memmap(path, mode="r")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}") from None


def _read_table(path: str) -> np.ndarray:
    from symrep.tables.table import read_matrix

    table = read_matrix(path)
    numbers = table.values
    rows, columns = numbers.shape
    if not table.has_header and rows > 1 and np.array_equal(numbers[0], np.arange(columns)):
        if columns == 1 and numbers[1:].all():
            raise InputError(f"the 0 that starts {path} may be a header or an eigenvalue: name the column")
        if rows == columns + 1 > 2:
            return numbers[1:]  # pandas' default header
    if columns not in (2, rows + 1) or not columns != rows > 1:
        return numbers
    for k in (0, -1):
        if any(np.array_equal(numbers[:, k], np.arange(first, first + rows)) for first in (0, 1)):
            if not table.has_header and columns == 2 and (numbers == np.floor(numbers)).all():
                raise InputError(f"{path} may hold row numbers or decimal commas: give each column a name")
            return np.delete(numbers, k, axis=1)
    return numbers


def _eigenvalues(matrix: np.ndarray) -> np.ndarray:
    if matrix.shape != (len(matrix), len(matrix)):
        shape = " x ".join(map(str, matrix.shape))
        raise InputError(
            f"the spectrum is {shape}: give one row or column of eigenvalues, or a square matrix"
        )
    if len(matrix) > MAX_MATRIX_SIZE:
        raise InputError(f"the covariance is past the limit of {MAX_MATRIX_SIZE} rows: give its eigenvalues")
    check_symmetry(matrix)
    return np.linalg.eigvalsh(matrix)
