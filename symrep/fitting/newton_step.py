"""Newton's linear system in the dense fitter: (X' H X + diag(penalty)) step = -gradient.

H is the likelihood's Hessian in the linear predictor, and `penalty` holds the curvature in each coefficient.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg import blas

from symrep.errors import UnsolvedError
from symrep.fitting.likelihood import Likelihood, Terms
from symrep.fitting.matrices import factorize, solve
from symrep.fitting.separable import SumTerms

# These two are empirical, and affect only the speed.
_FACTORING_SPEED = 8  # factorising a Hessian with p columns takes as long as p / 8 products with it
_FEW = 0.7  # a share of the rows, or of the columns, for which a smaller system is worth making

Operator = Callable[[np.ndarray], np.ndarray]


class NewtonSystem:
    """Conjugate gradients, until they cost as much as a Cholesky factorisation.

    The factor then preconditions later steps. With `has_corners` it would be out of date at once, and the
    conditioning only gets worse as the corners sharpen, so every later step is factorised.
    """

    def __init__(self, X: np.ndarray, likelihood: Likelihood, mean_squares: np.ndarray, *, has_corners: bool):
        self._X, self._likelihood, self._mean_squares = X, likelihood, mean_squares
        self._single = X.astype(np.float32)  # products are bound by memory, and a step need not be exact
        self._has_corners = has_corners
        self._inverse: Operator | None = None
        self._couplings: sparse.coo_array | None = None

    def step(
        self,
        terms: Terms,
        penalty: np.ndarray,
        gradient: np.ndarray,
        accuracy: float,
        couplings: np.ndarray | None,
    ) -> np.ndarray:
        """A direction of descent. Negative curvature is ignored if it makes the Hessian indefinite.

        `couplings` are further blocks along the diagonal of the penalty's Hessian, from its start.
        """
        if couplings is not None:
            starts = np.arange(len(couplings) + 1)
            self._couplings = sparse.bsr_array((couplings, starts[:-1], starts)).tocoo()
            self._couplings.resize(len(penalty), len(penalty))
        diagonal = self._mean_squares * np.abs(terms.curvature).sum() + np.abs(penalty)  # roughly
        try:
            return self._solve(terms, penalty, -gradient, diagonal, accuracy)
        except UnsolvedError:
            if self._likelihood.is_rowwise:
                terms = SumTerms(terms.value, terms.residual, np.maximum(terms.curvature, 0))
            return self._solve(terms, np.maximum(penalty, 1e-8 * diagonal), -gradient, diagonal, accuracy)

    def _solve(
        self, terms: Terms, penalty: np.ndarray, right: np.ndarray, diagonal: np.ndarray, accuracy: float
    ) -> np.ndarray:
        likelihood = self._likelihood
        rows: slice | np.ndarray = slice(None)
        if likelihood.is_rowwise and np.count_nonzero(terms.curvature) < _FEW * len(terms.curvature):
            rows = terms.curvature != 0
            terms = SumTerms(terms.value, terms.residual[rows], terms.curvature[rows])
        if not (self._inverse and self._has_corners):
            X = self._single[rows]

            def times(direction: np.ndarray) -> np.ndarray:
                curved = likelihood.hessian_times(terms, X @ direction.astype(np.float32))
                image = curved.astype(np.float32, copy=False) @ X + penalty * direction
                return image if self._couplings is None else image + self._couplings @ direction

            precondition = self._inverse or (lambda residual: residual / diagonal)
            budget = 2 + len(right) // _FACTORING_SPEED
            try:
                found = conjugate_gradients(times, precondition, right, accuracy, budget)
                if found is not None:
                    return found
            except UnsolvedError:
                if min(terms.curvature.min(initial=0), penalty.min()) < 0:  # or else rounding is at fault
                    raise
        self._inverse = self._factorized(terms, self._X[rows], penalty, diagonal)
        return self._inverse(right)

    def _factorized(self, terms: Terms, X: np.ndarray, penalty: np.ndarray, diagonal: np.ndarray) -> Operator:
        is_wide = self._couplings is None and self._likelihood.is_rowwise and 0 < len(X) < _FEW * len(penalty)
        if not (is_wide and terms.curvature.min() >= 0 and (penalty > 1e-12 * diagonal).all()):
            matrix = self._likelihood.information(terms, X)
            factor = factorize(matrix if self._couplings is None else matrix + self._couplings, penalty)
            return lambda right: solve(factor, right)
        # Woodbury's identity gives a system in the rows, which are fewer. It divides by the penalty.
        root = np.sqrt(penalty)
        weighted = X * np.sqrt(terms.curvature)[:, None]
        weighted /= root
        factor = factorize(weighted @ weighted.T, np.ones(len(X)))
        return lambda right: (right / root - solve(factor, weighted @ (right / root)) @ weighted) / root


def conjugate_gradients(
    times: Operator, precondition: Operator, right: np.ndarray, accuracy: float, budget: int
) -> np.ndarray | None:
    """The x with times(x) = right, to a relative `accuracy`. None if `budget` products do not reach it."""
    direction = precondition(right)
    # In this unit the vectors stay far from the limits of single precision, which `times` may use.
    unit = np.sqrt(right @ direction)
    solution, residual, direction, size = np.zeros(len(right)), right / unit, direction / unit, 1.0
    for _ in range(budget):
        image = times(direction)
        curvature = blas.ddot(direction, image)
        if not curvature > 0:
            raise UnsolvedError("the matrix is not positive definite")
        length = size / curvature
        blas.daxpy(direction, solution, a=length)
        blas.daxpy(image, residual, a=-length)
        scaled = precondition(residual)
        previous, size = size, blas.ddot(residual, scaled)
        # The preconditioned norm alone would overlook the entries whose curvature is huge.
        if size <= accuracy**2 and unit**2 * (residual @ residual) <= right @ right / 4:
            return unit * solution
        direction = blas.daxpy(direction, scaled, a=size / previous)
    return None
