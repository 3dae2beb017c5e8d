"""A convex penalty's slope as a broken line, from which its proximal map for any step is a search and a division.

The kernel of a penalty like Abs(b)**1.3 iterates for each entry, and takes fifty times as long.
"""

from typing import NamedTuple

import numpy as np

from symrep.fitting.multipliers import MINIMISER, SLOPE
from symrep.native.jit import jit
from symrep.numeric.rows import Rows, apply
from symrep.numeric.traits import Proximal

_MOST_NODES = 2**18
_MOST_PIECES = 8  # of a penalty that counts as piecewise quadratic


class SlopeTable(NamedTuple):
    """Points (b, slope), in order along the graph. A corner or a bound is a stretch along which b is constant."""

    b: np.ndarray
    slopes: np.ndarray

    def covers(self, b: np.ndarray, slopes: np.ndarray) -> bool:
        """Whether these points of the broken line lie between its ends, and not on their extensions."""
        sums, ends = b + slopes, (self.b + self.slopes)[[0, -1]]
        return bool(ends[0] <= sums.min() and sums.max() <= ends[1])


NO_TABLE = SlopeTable(np.empty(0), np.empty(0))


def tabulated(prox: Rows, step: float, reach: float, tolerance: float) -> SlopeTable:
    """For centres within `reach`, and right to `tolerance` at this step or a shorter one.

    NO_TABLE if the penalty is piecewise quadratic, as its kernel is then quicker, or if the table would be too long.
    """
    centres = reach * np.sinh(np.linspace(-8, 8, 129)) / np.sinh(8)
    outputs = apply(prox, centres, step)
    if len(np.unique(Proximal(*outputs).minimiser_slope.round(9))) <= _MOST_PIECES:
        return NO_TABLE
    nodes = np.array([centres, outputs[MINIMISER], outputs[SLOPE]])
    found, lefts, rights = [nodes], nodes[:, :-1], nodes[:, 1:]
    while lefts.size:
        centres, chords, _ = (lefts + rights) / 2
        outputs = apply(prox, centres, step)
        found.append(middles := np.array([centres, outputs[MINIMISER], outputs[SLOPE]]))
        if not np.isfinite(middles).all() or sum(x.shape[1] for x in found) > _MOST_NODES:
            return NO_TABLE
        is_coarse = np.abs(middles[1] - chords) > tolerance
        lefts = np.hstack([lefts[:, is_coarse], middles[:, is_coarse]])
        rights = np.hstack([middles[:, is_coarse], rights[:, is_coarse]])
    centres, b, slopes = np.hstack(found)
    order = centres.argsort()
    return SlopeTable(b[order], slopes[order])


@jit
def look_up(table: SlopeTable, centres: np.ndarray, steps: np.ndarray, minimisers: np.ndarray) -> None:
    """Each minimiser solves b + step slope(b) = centre. The bisections run side by side, so that they overlap."""
    b, slopes = table
    lows, width = np.zeros(len(steps), np.uint32), len(b) - 1
    while width > 1:
        half = np.uint32(width // 2)
        for j in range(len(steps)):
            middle = np.uint32(lows[j] + half)
            lows[j] += half * np.uint32(b[middle] + steps[j] * slopes[middle] <= centres[j])
        width -= width // 2
    for j in range(len(steps)):
        k = np.int64(lows[j])
        low, high = b[k] + steps[j] * slopes[k], b[k + 1] + steps[j] * slopes[k + 1]
        minimisers[j] = b[k] + (b[k + 1] - b[k]) * ((centres[j] - low) / (high - low) if high > low else 0.0)
