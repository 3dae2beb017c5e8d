"""The standardised covariates that a fit works on, and the way back to the columns' own scale."""

from typing import Any, NamedTuple

import numpy as np

from symrep.errors import InputError
from symrep.fitting.grouping import INDEPENDENT, Grouping
from symrep.inference.columns import Columns
from symrep.inference.covariance import read_covariance
from symrep.inference.encoding import Encoding
from symrep.tables.gaps import Words
from symrep.tables.table import Dataset


class Covariates(NamedTuple):
    """X is the encoded table, less `means` and over `deviations`. The other arrays have an entry for each column."""

    encoding: Encoding
    X: np.ndarray
    means: np.ndarray
    deviations: np.ndarray
    units: np.ndarray  # by which effects are compared: the gap between a column's two values, or one sd
    free: np.ndarray  # whether it is left out of the penalty
    covariance: np.ndarray | None  # the population's, of X
    notes: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return self.encoding.names


def standardise(
    columns: Columns,
    table: Dataset,
    missing: Words | None,
    covariance: Any = None,
    grouping: Grouping = INDEPENDENT,
) -> Covariates:
    """`table` is that of `columns`, less the rows that have gaps."""
    encoding, matrix, notes = columns.encode(table, missing, grouping.strata)
    names, means = encoding.names, matrix.mean(axis=0)
    X = np.subtract(matrix, means, order="C")
    with np.errstate(over="ignore"):
        deviations = np.sqrt(np.einsum("ij,ij->j", X, X) / (len(X) - 1))
    if (extreme := ~((deviations > 1e-100) & (deviations < 1e100))).any():
        raise InputError(
            f"rescale column {names[np.argmax(extreme)]!r}: its spread is not within 1e-100 to 1e100"
        )
    if covariance is not None:
        if grouping.is_robust:
            raise InputError("a given covariance is not covered together with weights or clusters")
        covariance = (
            read_covariance(covariance, names, grouping.centred(X)) / deviations / deviations[:, None]
        )
    X *= 1 / deviations
    units, free = _units(matrix, deviations), columns.unpenalised(encoding)
    return Covariates(encoding, X, means, deviations, units, free, covariance, tuple(notes))


def _units(matrix: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    top = matrix[:3]  # a column with two values repeats one within three rows
    candidates = np.flatnonzero((top == np.roll(top, 1, axis=0)).any(axis=0))
    columns, units = matrix[:, candidates], deviations.copy()
    low, high = columns.min(axis=0), columns.max(axis=0)
    is_binary = ((columns == low) | (columns == high)).all(axis=0)
    units[candidates[is_binary]] = (high - low)[is_binary]
    return units
