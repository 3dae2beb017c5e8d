"""A covariance that the user supplies, checked against the table."""

from typing import Any

import numpy as np
from scipy.linalg import blas, lapack

from symrep.errors import InputError
from symrep.tables.table import listed, read_matrix


def read_covariance(source: Any, names: list[str], centred: np.ndarray) -> np.ndarray:
    """The covariance of the population that the rows come from. A wrong one gives wrong intervals, so it is
    held against the data: whitened by it, the rows must have a covariance whose eigenvalues are all 1."""
    table, (n, p) = read_matrix(source), centred.shape
    matrix = table.values
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"the covariance must be square, not {matrix.shape[0]} by {matrix.shape[1]}")
    if table.has_header and any(map(table.has, names)):
        position = {name: k for k, name in enumerate(table.names)}
        if absent := [name for name in names if not table.has(name)]:
            raise InputError(f"the covariance has no column {listed(absent)}")
        order = [position[table.find(name)] for name in names]
        matrix = matrix[np.ix_(order, order)]
    elif len(matrix) != p:
        raise InputError(f"the covariance has {len(matrix)} columns, but the fit has {p}: {listed(names)}")
    scale = np.sqrt(np.abs(np.diag(matrix)))
    if (np.abs(matrix - matrix.T) > 1e-4 * scale * scale[:, None]).any():
        raise InputError("the covariance is not symmetric")
    matrix = (matrix + matrix.T) / 2
    factor, failed = lapack.dpotrf(matrix, lower=True)
    if failed or (np.diag(factor) < 1e-4 * scale).any():
        raise InputError("the covariance is not positive definite")

    white = blas.dtrsm(1.0, factor, centred.T, lower=True)
    lengths = np.einsum("ji,ji->i", white, white)
    variance = lengths.sum() / ((n - 1) * p)
    products = white @ white.T if p < n else white.T @ white
    # The mean squared product of two rows estimates the mean squared eigenvalue; centring adds the last term.
    mean_square = ((products**2).sum() - lengths @ lengths) / ((n - 1) ** 2 * p * variance**2) - p / (
        n - 1
    ) / n
    # The margins are empirical: 5%, plus an allowance for sampling error.
    if abs(variance - 1) > 0.05 + 4 * lengths.std() / (p * np.sqrt(n)):
        cause = f"on its scale the columns have variance {variance:.3g}, not 1"
    elif mean_square > 1.05 + 12 / n:
        cause = "the columns are correlated, or scaled, in ways that it leaves out"
    elif mean_square < 0.95 - 12 / n:
        cause = "it seems to be estimated from these same rows, and must come from elsewhere"
    else:
        return matrix
    raise InputError(f"the covariance does not describe the table: {cause}")
