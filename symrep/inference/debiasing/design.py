"""What the de-biasing needs to know of a centred matrix of covariates, whatever the outcome."""

import functools
from typing import NamedTuple

import numpy as np

from symrep.fitting.grouping import Grouping
from symrep.fitting.matrices import add_squares, factorize, independent_columns, mirrored, routine
from symrep.native.jit import FAST, jit

_LARGE = 2e7  # N p^2, above which products of matrices take most of the time
# Of a column's variance, by the others: the most that single precision resolves, and double.
_MOST_INFLATION_ROUNDED, _MOST_INFLATION = 30.0, 1e9


class Design(NamedTuple):
    X: np.ndarray  # centred within each stratum
    steady: np.ndarray  # X less its drift with time, for regressions of one column on the others
    grouping: Grouping
    weights: (
        np.ndarray
    )  # of sampling, shared out so that a subject who lives to have more rows counts no more
    covariance: np.ndarray | None  # the population's, if it is known
    variance: np.ndarray  # this and the next two have an entry for each column
    skewness: np.ndarray
    kurtosis: np.ndarray
    precision: (
        np.ndarray
    )  # the inverse of steady' weights steady, or of N times the covariance if that is known
    rank: int
    collinear: np.ndarray  # whether each column is
    rounded: np.ndarray  # X, in single precision if that is worth it and still gives errors to five digits

    @property
    def free_rows(self) -> int:
        """The theory's N. Each stratum after the first takes one row for its level."""
        return self.grouping.count(len(self.X)) - self.grouping.levels + 1

    @property
    def spare_rows(self) -> int:
        return self.free_rows - self.rank - 1


def describe(
    X: np.ndarray, grouping: Grouping, covariance: np.ndarray | None, drift: np.ndarray | None
) -> Design:
    """From columns that are centred as a whole."""
    (n, p), is_weighted = X.shape, grouping.weights is not None or grouping.subjects is not None
    weights = (1 if grouping.weights is None else grouping.weights) * grouping.parts(n)
    centred = functools.partial(grouping.at_entry().centred, weights=weights)
    X = centred(X) if is_weighted or grouping.strata is not None else X
    steady = X if drift is None else centred(X - drift)
    variance, skewness, kurtosis = _moments(X)
    design = functools.partial(Design, X, steady, grouping, weights, covariance, variance, skewness, kurtosis)

    def gram_of(rows: np.ndarray) -> np.ndarray:
        if covariance is not None:
            return (n - grouping.levels + 1) * covariance
        rows = rows * np.sqrt(weights, dtype=rows.dtype)[:, None] if is_weighted else rows
        return add_squares(np.zeros((p, p), rows.dtype), rows)

    if covariance is None and drift is None and n * p**2 > _LARGE:
        rounded = X.astype(np.float32)
        if (precision := _inverse(gram_of(rounded), _MOST_INFLATION_ROUNDED)) is not None:
            return design(precision, p, np.zeros(p, bool), rounded)
    gram = mirrored(gram_of(steady))
    if (precision := _inverse(gram.copy(), _MOST_INFLATION)) is not None:
        return design(precision, p, np.zeros(p, bool), X)
    basis, collinear = independent_columns(gram)
    precision, block = np.zeros_like(gram), np.ix_(basis, basis)
    precision[block] = _from_factor(factorize(gram[block], np.zeros(len(basis))))
    return design(precision, len(basis), np.isin(np.arange(p), collinear), X)


@jit(fastmath=FAST)
def _moments(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    n, p = X.shape
    second, third, fourth = np.zeros(p), np.zeros(p), np.zeros(p)
    for i in range(n):
        for j in range(p):
            square = X[i, j] ** 2
            second[j] += square
            third[j] += square * X[i, j]
            fourth[j] += square * square
    for j in range(p):
        second[j] /= n
        third[j] /= n * second[j] * np.sqrt(second[j])
        fourth[j] /= n * second[j] ** 2
    return second, third, fourth


def _inverse(upper: np.ndarray, most_inflation: float) -> np.ndarray | None:
    """None if the columns are nearly collinear, or one has a greater variance inflation factor."""
    diagonal = np.diag(upper).copy()
    factor, failed = routine("potrf", upper)(upper.T, lower=True, overwrite_a=True)
    if failed:
        return None
    precision = _from_factor(factor)
    return precision if (np.diag(precision) * diagonal < most_inflation).all() else None


def _from_factor(factor: np.ndarray) -> np.ndarray:
    return mirrored(
        routine("potri", factor)(factor, lower=True, overwrite_c=True)[0].T.astype(float, copy=False)
    )
