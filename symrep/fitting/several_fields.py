"""Fits with several fields for each row, as for classes, by the dense fitter.

The coefficients and the fields are matrices with a column for each direction. The fitter sees them flattened by rows.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import special

from symrep.fitting import dense
from symrep.fitting.separable import Ridge


class Repeated:
    """The Kronecker product of X with an identity, as far as the fitter uses a matrix."""

    __array_ufunc__ = None  # so that `array @ self` comes here

    def __init__(self, X: np.ndarray, count: int) -> None:
        self.X, self.count, self.shape = X, count, (len(X) * count, X.shape[1] * count)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> Self:
        assert rows == slice(None)
        return self

    def __matmul__(self, b: np.ndarray) -> np.ndarray:
        return (self.X @ b.reshape(-1, self.count)).ravel()

    def __rmatmul__(self, residual: np.ndarray) -> np.ndarray:
        return (self.X.T @ residual.reshape(-1, self.count)).ravel()

    def astype(self, kind: type) -> Self:
        return type(self)(self.X.astype(kind), self.count)

    def column_squares(self) -> np.ndarray:
        return np.einsum("ij,ij->j", self.X, self.X).repeat(self.count)


class FieldTerms(NamedTuple):
    value: float
    residual: np.ndarray
    curvature: np.ndarray
    hessians: np.ndarray  # a matrix for each row


class Squares:
    """Half the squared distance of each row's field from the indicator of its class y, within the basis's columns."""

    scale, is_rowwise = 1.0, False

    def __init__(self, basis: np.ndarray, y: np.ndarray) -> None:
        self.basis, self.targets = basis, basis[y]

    def at(self, u: np.ndarray) -> FieldTerms:
        residual, (n, size) = u - self.targets.ravel(), self.targets.shape
        return FieldTerms(
            residual @ residual / 2, residual, np.ones(len(u)), np.broadcast_to(np.eye(size), (n, size, size))
        )

    def hessian_times(self, terms: FieldTerms, direction: np.ndarray) -> np.ndarray:
        return np.einsum("iab,ib->ia", terms.hessians, direction.reshape(self.targets.shape)).ravel()

    def information(self, terms: FieldTerms, X: Repeated) -> np.ndarray:
        blocks = [[(X.X.T * weights) @ X.X for weights in row] for row in terms.hessians.transpose(1, 2, 0)]
        return np.transpose(blocks, (2, 0, 3, 1)).reshape(X.shape[1], -1)


class Softmax(Squares):
    """log sum_k exp(u_k) - u_y, where the classes' fields are the basis times a row's."""

    def at(self, u: np.ndarray) -> FieldTerms:
        fields, (K, size) = u.reshape(self.targets.shape) @ self.basis.T, self.basis.shape
        totals = special.logsumexp(fields, axis=1, keepdims=True)
        chances = np.exp(fields - totals)
        means, squares = chances @ self.basis, (self.basis[:, :, None] * self.basis[:, None]).reshape(K, -1)
        hessians = (chances @ squares).reshape(-1, size, size) - means[:, :, None] * means[:, None]
        curvature = np.einsum("iaa->ia", hessians).clip(0).ravel()
        return FieldTerms(
            totals.sum() - u @ self.targets.ravel(), (means - self.targets).ravel(), curvature, hessians
        )


def fit_fields(
    X: np.ndarray, likelihood: Squares, lam: float, *, intercept: bool
) -> tuple[np.ndarray, np.ndarray, float]:
    """Under a ridge: the coefficients and the intercepts in the likelihood's basis, and its value."""
    (n, p), size = X.shape, likelihood.basis.shape[1]
    design = Repeated(np.column_stack([X, np.ones(n)]) if intercept else X, size)
    fit = dense.fit(design, likelihood, Ridge(np.full(p * size, lam)), free=size * intercept)  # type: ignore[arg-type]
    b = fit.coefficients.reshape(-1, size)
    return b[:p], b[p:].sum(axis=0), fit.loss
