"""Factorisations that the fitters and the inference share."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from symrep.errors import UnsolvedError
from symrep.native.jit import jit

_RANK_TOLERANCE = 1e-12


def routine(name: str, matrix: np.ndarray) -> Callable[..., Any]:
    """The BLAS or LAPACK routine for the matrix's precision."""
    return getattr(
        blas if name in ("syrk", "trmm") else lapack, ("s" if matrix.itemsize == 4 else "d") + name
    )


def add_squares(upper: np.ndarray, rows: np.ndarray, factor: float = 1.0) -> np.ndarray:
    """Adds `factor` times rows' rows to an upper triangle, in place."""
    return routine("syrk", rows)(factor, rows.T, 1.0, upper.T, lower=True, overwrite_c=True).T


def factorize(matrix: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    """The lower triangular L with L L' = matrix + diag(ridge). It may take the matrix's place."""
    matrix.flat[:: len(matrix) + 1] += ridge
    factor, failed = routine("potrf", matrix)(matrix.T, lower=True, overwrite_a=True)
    if failed:
        raise UnsolvedError("the penalty is too weak for the estimate to be resolved")
    return factor


def inverse_factor(matrix: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    """The inverse of `factorize`'s L."""
    factor = factorize(matrix, ridge)
    return routine("trtri", factor)(factor, lower=True, overwrite_c=True)[0]


def solve(factor: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The x with L L' x = right."""
    return lapack.dpotrs(factor, right, lower=True)[0]


@jit
def mirrored(upper: np.ndarray) -> np.ndarray:
    """Copies the upper triangle to the lower one, in place."""
    for i in range(len(upper)):
        for j in range(i):
            upper[i, j] = upper[j, i]
    return upper


def independent_columns(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From X' X: a largest set of independent columns, and all the columns that are combinations of others."""
    norms = np.sqrt(np.diag(gram))
    norms[norms == 0] = 1
    factor, pivots, rank, _ = lapack.dpstrf(gram / norms / norms[:, None], tol=_RANK_TOLERANCE)
    basis, dependent = pivots[:rank] - 1, pivots[rank:] - 1
    if rank in (0, len(gram)):
        return np.sort(basis), np.sort(dependent)
    weights = blas.dtrsm(1.0, factor[:rank, :rank], factor[:rank, rank:])
    return np.sort(basis), np.union1d(dependent, basis[np.abs(weights).max(axis=1) > 1e-5])


class Narrow(NamedTuple):
    """A problem with the same fitted predictors, at any multiple of the ridge, and the way back from it."""

    X: np.ndarray
    ridge: np.ndarray
    expand: Callable[[np.ndarray], np.ndarray]


def compress(X: np.ndarray, ridge: np.ndarray) -> Narrow:
    """Replace penalised columns that outnumber the rows by a triangular factor of their Gram matrix."""
    free = ridge == 0
    count = np.count_nonzero(free)
    if len(ridge) - count <= len(X):
        return Narrow(X, ridge, lambda b: b)
    scales = np.where(free, 0.0, np.sqrt(ridge.max() / np.where(free, 1.0, ridge)))
    scaled = X if (scales == 1).all() else X * scales
    factor, pivots, rank, _ = lapack.dpstrf((scaled @ scaled.T).T, lower=True)
    factor, rows = np.tril(factor[:, :rank]), pivots - 1
    design = np.empty((len(X), count + rank))
    design[:, :count], design[rows, count:] = X[:, free], factor

    def expand(narrow: np.ndarray) -> np.ndarray:
        dual = np.zeros(len(X))
        dual[rows[:rank]] = blas.dtrsv(factor[:rank], narrow[count:], lower=True, trans=1)
        b = (dual @ scaled) * scales
        b[free] = narrow[:count]
        return b

    return Narrow(design, np.repeat([0.0, ridge.max()], [count, rank]), expand)
