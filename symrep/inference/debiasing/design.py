"""What the de-biasing needs to know of a centred matrix of covariates, whatever the outcome."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from symrep.fitting.grouping import Grouping
from symrep.fitting.matrices import factorize, independent_columns, mirrored
from symrep.native.jit import FAST, jit


class Design(NamedTuple):
    X: np.ndarray  # centred within each stratum
    grouping: Grouping
    weights: (
        np.ndarray
    )  # of sampling, shared out so that a subject who lives to have more rows counts no more
    covariance: np.ndarray | None  # the population's, if it is known
    precision: np.ndarray  # the inverse of X' weights X, or of N times the covariance if that is known
    rank: int
    collinear: np.ndarray  # this and the rest have an entry for each column
    variance: np.ndarray
    skewness: np.ndarray
    kurtosis: np.ndarray

    @property
    def free_rows(self) -> int:
        """The theory's N. Each stratum after the first takes one row for its level."""
        return self.grouping.count(len(self.X)) - self.grouping.levels + 1

    @property
    def spare_rows(self) -> int:
        return self.free_rows - self.rank - 1


def describe(X: np.ndarray, grouping: Grouping, covariance: np.ndarray | None) -> Design:
    """From columns that are centred as a whole."""
    (n, p), is_weighted = X.shape, grouping.weights is not None or grouping.subjects is not None
    weights = (1 if grouping.weights is None else grouping.weights) / grouping.subject_sums(np.ones(n))
    X = grouping.centred(X, weights) if is_weighted or grouping.strata is not None else X
    rows = X * np.sqrt(weights)[:, None] if is_weighted else X
    gram = rows.T @ rows if covariance is None else (n - grouping.levels + 1) * covariance
    is_collinear = np.zeros(p, bool)
    factor, failed = lapack.dpotrf(gram.T, lower=True)
    if not failed and (np.diag(factor) ** 2 > 1e-9 * np.diag(gram)).all():
        return Design(X, grouping, weights, covariance, _inverse(factor), p, is_collinear, *_moments(X))
    basis, collinear = independent_columns(gram)
    precision, block = np.zeros_like(gram), np.ix_(basis, basis)
    precision[block], is_collinear[collinear] = _inverse(factorize(gram[block], np.zeros(len(basis)))), True
    return Design(X, grouping, weights, covariance, precision, len(basis), is_collinear, *_moments(X))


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


def _inverse(factor: np.ndarray) -> np.ndarray:
    return mirrored(lapack.dpotri(factor, lower=True, overwrite_c=True)[0].T)
