"""The ridge Cox fit. It stops on its optimality condition, or raises."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from symrep.errors import UnsolvedError
from symrep.fitting.partial_likelihood import PartialLikelihood, Terms

_NEWTON_STEPS = 200
# Near a minimum Newton's steps shrink fast. Towards one at infinity, each moves some predictor by about 1.
_SETTLED_STEP = 0.05
_RANK_TOLERANCE = 1e-12
_WIDE_SPREAD = 20.0  # of the predictor
_UNBOUNDED = (
    "the estimate does not exist: the partial likelihood keeps rising as coefficients grow without bound"
)


class NoEstimateError(UnsolvedError):
    """The objective has no single minimum, because of these `columns`, counted among the unpenalised."""

    def __init__(self, message: str, columns: np.ndarray) -> None:
        super().__init__(message)
        self.columns = columns


def factorize(matrix: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    """The lower triangular L with L L' = matrix + diag(ridge). It may take the matrix's place."""
    matrix.flat[:: len(matrix) + 1] += ridge
    factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
    if failed:
        raise UnsolvedError("the penalty is too weak for the estimate to be resolved")
    return factor


def independent_columns(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From X' X: a largest set of independent columns, and all the columns that others can stand in for."""
    norms = np.sqrt(np.diag(gram))
    norms[norms == 0] = 1
    factor, pivots, rank, _ = lapack.dpstrf(gram / norms / norms[:, None], tol=_RANK_TOLERANCE)
    basis, spare = pivots[:rank] - 1, pivots[rank:] - 1
    if rank in (0, len(gram)):
        return np.sort(basis), np.sort(spare)
    weights = blas.dtrsm(1.0, factor[:rank, :rank], factor[:rank, rank:])
    return np.sort(basis), np.union1d(spare, basis[np.abs(weights).max(axis=1) > 1e-5])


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


def fit_ridge(
    X: np.ndarray,
    likelihood: PartialLikelihood,
    ridge: float | np.ndarray,
    start: np.ndarray | None = None,
    tolerance: float = 1e-9,
) -> np.ndarray:
    """The b that minimises -logPL(X b) + sum_j ridge_j b_j^2 / 2, by Newton's method.

    It stops when each entry of the gradient is below `tolerance` times the length of its column.
    """
    ridge = np.broadcast_to(np.asarray(ridge, float), X.shape[1])
    free = ridge == 0
    if free.any():
        _check_identified(X, likelihood, free)
    if start is None and np.count_nonzero(ridge) > 2 * len(X):
        narrow = compress(X, ridge)
        return narrow.expand(fit_ridge(narrow.X, likelihood, narrow.ridge, tolerance=tolerance))

    squares = np.maximum(np.einsum("ij,ij->j", X, X), np.finfo(float).tiny)
    lengths = np.sqrt(squares)
    newton = _NewtonSystem(X, likelihood, ridge, squares * likelihood.event.mean() + ridge)
    b = np.zeros(X.shape[1]) if start is None else start
    y = X @ b
    terms = likelihood.at(y)
    step, stride, stalls = b, 0.0, 0
    for _ in range(_NEWTON_STEPS):
        gradient = (terms.expected - likelihood.event) @ X + ridge * b
        residual = np.abs(gradient / lengths).max()
        if residual <= tolerance:
            if stride < _SETTLED_STEP:
                if free.any() and np.ptp(y) > _WIDE_SPREAD:
                    _check_settled(X[:, free], likelihood.information(terms, X[:, free]), gradient[free])
                return b
            stalls += 1
            if stalls > 1 and free.any():
                break
        try:
            step = newton.solve(
                terms, gradient, min(0.1, max(residual, 0.3 * tolerance / max(residual, 1e-300)))
            )
        except UnsolvedError:
            break
        move = X @ step
        stride, length = np.ptp(move), 1.0
        objective = terms.value + ridge @ b**2 / 2
        while True:
            terms = likelihood.at(y + length * move)
            gain = objective - terms.value - ridge @ (b + length * step) ** 2 / 2
            # So short a step always descends, though rounding may hide it.
            if not length * stride > _SETTLED_STEP or gain >= -1e-4 * length * (gradient @ step):
                break
            length /= 2
        b, y = b + length * step, y + length * move
    if not free.any():
        raise UnsolvedError("the penalty is too weak for the estimate to be resolved")
    running = (np.abs(step) * lengths)[free]
    raise NoEstimateError(_UNBOUNDED, np.flatnonzero(running >= 0.05 * running.max()))


def _check_settled(X: np.ndarray, information: np.ndarray, gradient: np.ndarray) -> None:
    """Far along a path to infinity the slope is too slight for inexact steps to follow. There either no
    curvature is left, or an exact step is still long."""
    _, running = independent_columns(information)
    if not len(running):
        step = np.linalg.solve(information, gradient)
        if np.ptp(X @ step) < 10 * _SETTLED_STEP:
            return
        moves = np.abs(step) * np.ptp(X, axis=0)
        running = np.flatnonzero(moves >= 0.05 * moves.max())
    raise NoEstimateError(_UNBOUNDED, running)


def _check_identified(X: np.ndarray, likelihood: PartialLikelihood, free: np.ndarray) -> None:
    at_risk = likelihood.sets.order[likelihood.sets.starts[0] :]
    if np.count_nonzero(free) >= len(at_risk):
        counts = f"{np.count_nonzero(free)} unpenalised columns and {len(at_risk)} rows at risk"
        raise NoEstimateError(f"the estimate does not exist: there are {counts}", np.arange(0))
    block = X[at_risk] if free.all() else X[:, free][at_risk]
    block = block - block[0]
    _, dependent = independent_columns(block.T @ block)
    if len(dependent):
        raise NoEstimateError(
            "the estimate is not unique: unpenalised columns are collinear or constant over the rows at risk",
            dependent,
        )


class _NewtonSystem:
    """Conjugate gradients, until they have cost as much as a factorisation; that then preconditions them."""

    def __init__(self, X: np.ndarray, likelihood: PartialLikelihood, ridge: np.ndarray, diagonal: np.ndarray):
        self.X, self.likelihood, self.ridge = X, likelihood, ridge
        self.precondition = lambda residual: residual / diagonal
        # Products with the Hessian only steer the search, and single precision halves their traffic.
        self.rough = X.astype(np.float32)
        self.budget = 2 + X.shape[1] // 8

    def solve(self, terms: Terms, gradient: np.ndarray, accuracy: float) -> np.ndarray:
        step, residual = np.zeros(len(gradient)), -gradient
        direction = self.precondition(residual)
        size = residual @ direction
        goal = accuracy**2 * size
        for _ in range(self.budget):
            curved = self.likelihood.curve(terms, self.rough @ direction.astype(np.float32))
            image = curved @ self.rough + self.ridge * direction
            if not (bend := direction @ image) > 0:
                break
            length = size / bend
            step, residual = step + length * direction, residual - length * image
            scaled = self.precondition(residual)
            last, size = size, residual @ scaled
            if size <= goal:
                return step
            direction = scaled + size / last * direction
        factor = factorize(self.likelihood.information(terms, self.X), self.ridge)
        self.precondition = lambda residual: lapack.dpotrs(factor, residual, lower=True)[0]
        return self.precondition(-gradient)
