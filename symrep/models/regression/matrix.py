"""A covariance matrix as the user gave it, and the rows that a simulation draws with it or with a spectrum."""

import functools
import os
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from symrep.errors import InputError
from symrep.models.regression.spectrum import ROUNDING, check_symmetry, read_numbers, real_numbers

MAX_SIZE = 2000
_LEAST_EIGENVALUE = 1e-9  # of the correlations. Below it, rounding decides whether the matrix is singular
_WIDEST_RATIO = 1e13  # of two eigenvalues, of which the lesser then has a few digits


class Axes(NamedTuple):
    """The principal axes of p covariates, which fall into independent blocks that are alike.

    `vectors` has one block's axes in its columns. With None, each covariate is an axis.
    """

    variances: np.ndarray
    vectors: np.ndarray | None = None

    def along(self, x: np.ndarray) -> np.ndarray:
        """The coordinates of a vector, or of each row, along the axes."""
        return x if self.vectors is None else _blockwise(x, self.vectors)

    def over(self, divisor: float) -> "Axes":
        return self._replace(variances=self.variances / divisor)

    def back(self, x: np.ndarray) -> np.ndarray:
        return x if self.vectors is None else _blockwise(x, self.vectors.T)


def _blockwise(x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return (x.reshape(-1, len(matrix)) @ matrix).reshape(x.shape)


class CovarianceMatrix:
    """Symmetric and positive definite."""

    def __init__(self, entries: np.ndarray) -> None:
        self.entries, self.size = entries, len(entries)

    @functools.cached_property
    def axes(self) -> Axes:
        with threadpool_limits(1):  # with equal eigenvalues, rounding chooses the vectors
            return Axes(*np.linalg.eigh(self.entries))

    def check_multiple(self, p: int) -> None:
        if p % self.size:
            raise InputError(
                f"p must be the covariance's size, {self.size}, or a multiple of it for independent blocks: not {p}"
            )

    def repeated(self, p: int) -> Axes:
        self.check_multiple(p)
        return self.axes._replace(variances=np.tile(self.axes.variances, p // self.size))

    def power(self, mean_square: float, mean: float) -> float:
        """E b0.A.b0/p, for independent true coefficients with these two moments."""
        total, trace = self.entries.sum(), self.entries.trace()
        return float(mean_square * trace + mean**2 * (total - trace)) / self.size


def read_covariance(source: Any) -> CovarianceMatrix:
    """From a matrix, or a file of one."""
    if isinstance(source, str | os.PathLike):
        if not os.path.exists(path := os.fspath(source)):
            raise InputError(
                f"the covariance {path!r} is not a file. For a list of eigenvalues, use the spectrum"
            )
        source = read_numbers(path)
    matrix = real_numbers(source, "the covariance must be a matrix of real numbers, or a file of one")
    if matrix.ndim != 2 or not 0 < len(matrix) == matrix.shape[1]:
        shape = " x ".join(map(str, matrix.shape)) if matrix.ndim > 1 else f"a list of {matrix.size}"
        raise InputError(f"the covariance must be a square matrix, and this is {shape}")
    if len(matrix) > MAX_SIZE:
        raise InputError(f"the covariance has {len(matrix)} rows, and the limit is {MAX_SIZE}")
    if not np.isfinite(matrix).all():
        raise InputError("the covariance holds a number that is not finite")
    check_symmetry(matrix)
    covariance = CovarianceMatrix(np.ascontiguousarray(matrix + matrix.T) / 2)
    _check_definite(covariance)
    return covariance


def _check_definite(covariance: CovarianceMatrix) -> None:
    variances = np.diag(covariance.entries)
    if variances.min() <= 0:
        raise InputError(
            f"the covariance has the variance {variances.min():g} in row {variances.argmin() + 1}: it must be positive"
        )
    deviations = np.sqrt(variances)
    least, greatest = np.linalg.eigvalsh(covariance.entries / deviations / deviations[:, None])[[0, -1]]
    if least < -ROUNDING * greatest:
        raise InputError(
            f"the covariance is not positive definite: its correlations have the eigenvalue {least:.3g}"
        )
    if least < _LEAST_EIGENVALUE * greatest:
        raise InputError(
            "the covariance is singular, as that of fewer rows than columns is: shrink it towards its diagonal"
        )
    if not covariance.axes.variances[0] > covariance.axes.variances[-1] / _WIDEST_RATIO:
        raise InputError(
            f"the covariance's eigenvalues span more than {_WIDEST_RATIO:g}: rescale its columns"
        )
