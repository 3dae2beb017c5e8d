"""Newton's linear system for a penalised regression: (X' diag(rows) X + diag(columns)) step = -gradient."""

import numpy as np
from scipy import linalg

# Factorising a Hessian with p columns takes about as long as p / _FACTORING_SPEED products with it.
_FACTORING_SPEED = 8


class NewtonSystem:
    """Solves by conjugate gradients while that is the cheaper way, and by Cholesky's method otherwise."""

    def __init__(self, design: np.ndarray) -> None:
        self._design = design
        self._squares = np.einsum("ij,ij->j", design, design) / len(design)
        self._rough = design.astype(np.float32)  # products are bound by memory, and a step need not be exact
        self._iterating = True

    def _diagonal(self, rows: np.ndarray) -> np.ndarray:
        """Roughly the diagonal of X' diag(rows) X."""
        return self._squares * np.abs(rows).sum()

    def step(
        self, rows: np.ndarray, columns: np.ndarray, gradient: np.ndarray, accuracy: float
    ) -> np.ndarray:
        """A direction of descent. Negative curvature is ignored if it makes the Hessian indefinite."""
        try:
            return self._solve(rows, columns, -gradient, accuracy)
        except linalg.LinAlgError:
            floor = 1e-8 * (self._diagonal(rows) + np.abs(columns))
            return self._solve(np.maximum(rows, 0), np.maximum(columns, floor), -gradient, accuracy)

    def _solve(self, rows: np.ndarray, columns: np.ndarray, right: np.ndarray, accuracy: float) -> np.ndarray:
        curved = slice(None) if np.count_nonzero(rows) > 0.7 * len(rows) else rows != 0
        if self._iterating:
            diagonal = self._diagonal(rows) + np.abs(columns)
            found = _conjugate_gradients(
                self._rough[curved], rows[curved], columns, right, diagonal, accuracy
            )
            if found is not None:
                return found
            self._iterating = False  # conditioning only gets worse as the kinks sharpen
        return _cholesky(self._design[curved], rows[curved], columns, right)


def _conjugate_gradients(
    design: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    right: np.ndarray,
    diagonal: np.ndarray,
    accuracy: float,
) -> np.ndarray | None:
    """None if `accuracy` is not reached at the cost of one factorisation."""
    solution, residual = np.zeros_like(right), right.copy()
    direction = residual / diagonal
    size = residual @ direction
    target = accuracy**2 * size
    for _ in range(design.shape[1] // _FACTORING_SPEED):
        image = _product(design.T, rows * _product(design, direction)) + columns * direction
        curvature = direction @ image
        if not curvature > 0:
            if min(rows.min(initial=0), columns.min()) >= 0:
                break  # rounding
            raise linalg.LinAlgError
        solution += size / curvature * direction
        residual -= size / curvature * image
        scaled = residual / diagonal
        previous, size = size, residual @ scaled
        if size <= target:
            return solution
        direction = scaled + size / previous * direction
    return None


def _product(matrix: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """In the matrix's precision, whatever the size of the vector."""
    size = np.abs(vector).max(initial=1e-300)
    return size * (matrix @ (vector / size).astype(matrix.dtype)).astype(float)


def _cholesky(design: np.ndarray, rows: np.ndarray, columns: np.ndarray, right: np.ndarray) -> np.ndarray:
    weighted = design * np.sqrt(np.abs(rows))[:, None]
    if len(rows) < 0.7 * len(columns) and (rows >= 0).all() and (columns > 0).all():
        weighted /= np.sqrt(columns)  # Woodbury's identity: a system in the rows, which are fewer
        scaled = right / np.sqrt(columns)
        inner = _solve_shifted(weighted @ weighted.T, 1.0, weighted @ scaled)
        return (scaled - inner @ weighted) / np.sqrt(columns)
    hessian = weighted.T @ weighted
    if (rows < 0).any():
        concave = weighted[rows < 0]
        hessian -= 2 * (concave.T @ concave)
    return _solve_shifted(hessian, columns, right)


def _solve_shifted(matrix: np.ndarray, shift: np.ndarray | float, right: np.ndarray) -> np.ndarray:
    matrix[np.diag_indices_from(matrix)] += shift
    factor = linalg.cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    return linalg.cho_solve(factor, right, check_finite=False)
