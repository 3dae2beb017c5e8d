"""Newton's linear system for a penalised regression: (X' diag(rows) X + diag(columns)) step = -gradient."""

import numpy as np
from scipy import linalg

# Factorising a Hessian with p columns takes about as long as p / _FACTORING_SPEED products with it.
_FACTORING_SPEED = 12


class NewtonSystem:
    """Solves by conjugate gradients while that is the cheaper way, and by Cholesky's method otherwise."""

    def __init__(self, design: np.ndarray) -> None:
        self._design = design
        self._squares = np.einsum("ij,ij->j", design, design) / len(design)
        self._iterating = True

    def diagonal(self, rows: np.ndarray) -> np.ndarray:
        """Roughly the diagonal of X' diag(rows) X."""
        return self._squares * np.abs(rows).sum()

    def step(
        self, rows: np.ndarray, columns: np.ndarray, gradient: np.ndarray, accuracy: float
    ) -> np.ndarray:
        """A direction of descent. Negative curvature is ignored if it makes the Hessian indefinite."""
        curved = rows != 0
        design, rows = (self._design, rows) if curved.mean() > 0.7 else (self._design[curved], rows[curved])
        try:
            return self._solve(design, rows, columns, -gradient, accuracy)
        except linalg.LinAlgError:
            floor = 1e-8 * (self.diagonal(rows) + np.abs(columns))
            return self._solve(design, np.maximum(rows, 0), np.maximum(columns, floor), -gradient, accuracy)

    def _solve(
        self, design: np.ndarray, rows: np.ndarray, columns: np.ndarray, right: np.ndarray, accuracy: float
    ) -> np.ndarray:
        if self._iterating:
            diagonal = self.diagonal(rows) + np.abs(columns)
            found = _conjugate_gradients(design, rows, columns, right, diagonal, accuracy)
            if found is not None:
                return found
            self._iterating = False  # conditioning only gets worse as the kinks sharpen
        return _cholesky(design, rows, columns, right)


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
        image = (rows * (design @ direction)) @ design + columns * direction
        curvature = direction @ image
        if not curvature > 0:
            raise linalg.LinAlgError
        solution += size / curvature * direction
        residual -= size / curvature * image
        scaled = residual / diagonal
        previous, size = size, residual @ scaled
        if size <= target:
            return solution
        direction = scaled + size / previous * direction
    return None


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
