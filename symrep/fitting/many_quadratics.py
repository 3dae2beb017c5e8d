"""Many fits that share one positive definite matrix A and one convex penalty, and differ in their fields f:

    minimise  b.A.b/2 - f.b + weight sum_j penalty(b_j).

Douglas and Rachford's splitting alternates the penalty's proximal map with that of the quadratic. The second is one
matrix product for a whole block of fits, which makes a fit tens of times cheaper than `dense.fit` does.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.multipliers import CENTRE, MINIMISER, SMOOTHING
from symrep.fitting.slope_table import NO_TABLE, SlopeTable, look_up, tabulated
from symrep.native.jit import FAST, jit
from symrep.numeric.calling import call
from symrep.numeric.layout import ROW
from symrep.numeric.rows import Rows

# All set by timing fits.
_BLOCK_ENTRIES, _FEWEST_FITS = 8192, 32  # in a block: few enough for the cache, and enough for a fast product
_RELAXATION = 1.7
_ROUND = 5  # steps between looks at the error
_MOST_ROUNDS = 600
_ROUNDING = 1e-13


class Fits(NamedTuple):
    """One in each row. `pulls` are the slopes of the weighted penalty that hold the `coefficients` there."""

    coefficients: np.ndarray
    pulls: np.ndarray

    def part(self, rows: slice) -> "Fits":
        return Fits(self.coefficients[rows], self.pulls[rows])

    def copy(self) -> "Fits":
        return Fits(self.coefficients.copy(), self.pulls.copy())


class _Penalty(NamedTuple):
    prox: Rows
    table: SlopeTable  # which stands in for the kernel, unless it is empty
    weight: float


class ManyQuadratics:
    """For an A of at most `ROW` rows. Distances are measured in the units that give A a diagonal of ones."""

    def __init__(self, matrix: np.ndarray) -> None:
        self._diagonal = np.diag(matrix).copy()
        deviations = np.sqrt(self._diagonal)
        self._eigenvalues, vectors = np.linalg.eigh(matrix / np.outer(deviations, deviations))
        self._vectors = vectors / deviations[:, None]
        self._usual_level = round(np.log2(self._eigenvalues).mean())
        self._lowest, self._highest = np.log2(self._eigenvalues[[0, -1]]).round() + np.array([-3, 3])
        self._inverse = functools.lru_cache(maxsize=max(2, 2**24 // matrix.size))(self._new_inverse)

    def improve(self, fits: Fits, fields: np.ndarray, prox: Rows, weight: float, tolerance: float) -> None:
        """In place, until the root mean square distance from the minima is estimated to be below `tolerance`."""
        step = weight / self._diagonal.min() / 2.0**self._usual_level
        reach = 8 * (np.abs(fits.coefficients).max() + np.abs(fields).max() * step / weight)
        table = tabulated(prox, step, reach, tolerance / math.sqrt(self._diagonal.max()))
        self._improve(fits, fields, _Penalty(prox, table, weight), tolerance)
        if table is not NO_TABLE and not table.covers(fits.coefficients, fits.pulls / weight):
            self._improve(fits, fields, _Penalty(prox, NO_TABLE, weight), tolerance)

    def _improve(self, fits: Fits, fields: np.ndarray, penalty: _Penalty, tolerance: float) -> None:
        size = max(_FEWEST_FITS, _BLOCK_ENTRIES // fields.shape[1], fields.shape[1] // 8)
        level = self._usual_level
        for first in range(0, len(fields), size):
            rows = slice(first, first + size)
            level = self._improve_block(fits.part(rows), fields[rows], penalty, tolerance, level)

    def _improve_block(
        self, fits: Fits, fields: np.ndarray, penalty: _Penalty, tolerance: float, level: int
    ) -> int:
        """The splitting's stiffness is 2**level times A's diagonal. Returns the level that it settled on."""
        b, pulls = fits
        sources, smooth, centres = np.empty((3, *b.shape))
        scratch = np.empty((2, *b.shape))
        last_move, is_new = math.inf, True
        for count in range(_MOST_ROUNDS):
            if is_new:
                stiffness = 2.0**level * self._diagonal
                steps, inverse = penalty.weight / stiffness, self._inverse(level)
                centres[:] = b + pulls / stiffness
                sources[:] = fields + stiffness * b - pulls
            for step in range(_ROUND):
                np.matmul(sources, inverse, out=smooth)
                if step == _ROUND - 1:
                    scratch[0], scratch[1] = b, centres
                _step(penalty.prox, penalty.table, steps, stiffness, fields, smooth, centres, b, sources)
            free, held, size = _moves(scratch, b, centres, self._diagonal)
            move = math.hypot(free, held)
            if not math.isfinite(move):
                break
            rate = (move / last_move) ** (1 / _ROUND) if last_move < math.inf else 0.99
            is_done = move <= tolerance * (1 - rate) or move <= _ROUNDING * size
            # The error falls fastest when the coefficients and the pulls share it evenly.
            imbalance = math.log2((held + 1e-300) / (free + 1e-300))
            change = int(min(max(imbalance, -2, self._lowest - level), 2, self._highest - level))
            change *= count < 12 or count % 12 == 0
            is_new = bool(change) and rate > 0.6 and not is_done
            last_move = math.inf if is_new else move
            if is_done or is_new:
                pulls[:] = stiffness * (centres - b)
                level += change * is_new
            if is_done:
                return level
        raise UnsolvedError("the sampled fits did not reach their minima")

    def _new_inverse(self, level: int) -> np.ndarray:
        return self._vectors / (self._eigenvalues + 2.0**level) @ self._vectors.T


@jit(fastmath=FAST)
def _step(
    prox: Rows,
    table: SlopeTable,
    steps: np.ndarray,
    stiffness: np.ndarray,
    fields: np.ndarray,
    smooth: np.ndarray,
    centres: np.ndarray,
    b: np.ndarray,
    sources: np.ndarray,
) -> None:
    """From the quadratic's minimisers `smooth` to the `sources` of its next ones, through the penalty's `b`."""
    work = prox.work
    inputs, smoothings = work[CENTRE * ROW :], work[SMOOTHING * ROW :]
    minimisers = work[(prox.inputs + MINIMISER) * ROW :]
    for i in range(len(b)):
        for j in range(len(steps)):
            centres[i, j] += _RELAXATION * (smooth[i, j] - b[i, j])
        if len(table.b):
            look_up(table, centres[i], steps, minimisers)
        else:
            for j in range(len(steps)):
                inputs[j], smoothings[j] = centres[i, j], steps[j]
            call(prox.address, prox.settings, work, len(steps))
        for j in range(len(steps)):
            b[i, j] = minimisers[j]
        for j in range(len(steps)):
            sources[i, j] = fields[i, j] + stiffness[j] * (2 * b[i, j] - centres[i, j])


@jit(fastmath=FAST)
def _moves(
    before: np.ndarray, b: np.ndarray, centres: np.ndarray, diagonal: np.ndarray
) -> tuple[float, float, float]:
    """The root mean squares of the last step in b, of that in the centres' distance from b, and of the centres."""
    free = held = size = 0.0
    for i in range(len(b)):
        for j in range(len(diagonal)):
            moved = b[i, j] - before[0, i, j]
            free += diagonal[j] * moved**2
            held += diagonal[j] * (centres[i, j] - before[1, i, j] - moved) ** 2
            size += diagonal[j] * centres[i, j] ** 2
    return math.sqrt(free / b.size), math.sqrt(held / b.size), math.sqrt(size / b.size)
