"""The driver's parts, for a caller that chooses the starting values itself and wants no other solution than theirs."""

import math

import numpy as np

from symrep.native.jit import inner, lean
from symrep.numeric.calling import call
from symrep.numeric.layout import EVALUATE, SLACK
from symrep.numeric.newton import ANY_ROOT, ATTRACTING_ROOT, MAX_EFFORT, follow_flow, newton
from symrep.numeric.refinement import settle
from symrep.numeric.solver import confirmed
from symrep.numeric.state import EFFORT, ITERATE, REACHED, STARTED_AT, State, copy, raise_levels, reported

_ROUGH = 1e-4
_EFFORT = 3e4  # for one start, in runs of the kernel on its coarsest quadrature


@lean
def reach_roots(s: State, points: np.ndarray, starts: np.ndarray, level: float, found: np.ndarray) -> None:
    """For each row, the values at the root to which the flow of the equations leads, roughly, or NaN."""
    for row in range(len(points)):
        _begin(s, points[row], starts[row], level)
        follow_flow(s, 3)
        copy(s, ITERATE, REACHED)
        has_root = newton(s, _ROUGH, ATTRACTING_ROOT)
        if not has_root:
            copy(s, REACHED, ITERATE)
            follow_flow(s, 150)
            has_root = newton(s, _ROUGH, ANY_ROOT)
        for i in range(s.n + s.results):
            found[row, i] = reported(s, i) if has_root else math.nan


@lean
def solve_nearby(
    s: State, points: np.ndarray, starts: np.ndarray, level: float, tolerance: float, answers: np.ndarray
) -> None:
    """As `solver.solve_points`, by Newton's method alone, from a rough solution for each row."""
    for row in range(len(points)):
        _begin(s, points[row], starts[row], level)
        status = settle(s, tolerance, ANY_ROOT, answers[row])
        answers[row, s.n + s.results + 2] = confirmed(s, status, tolerance, answers[row])


@lean
def linearise(address: int, settings: np.ndarray, work: np.ndarray, n: int, table: np.ndarray) -> None:
    """Run the kernel at the m iterated unknowns in `work`. Row i of `table` gets side i's m derivatives, then itself.

    The table has n rows and m + 1 columns. The derivatives go through the unknowns that are computed from the others.
    """
    call(address, settings, work, EVALUATE)
    m = table.shape[1] - 1
    for turn in range(n):
        i = (m + turn) % n
        for j in range(m):
            total = work[(2 + i) * n + j]
            for k in range(m, i if i >= m else n):
                if table[k, j] != 0.0:
                    total += work[(2 + i) * n + k] * table[k, j]
            table[i, j] = total
        table[i, m] = work[n + i]


@inner
def _begin(s: State, point: np.ndarray, start: np.ndarray, level: float) -> None:
    for k in range(s.parameters):
        s.settings[k] = point[k]
    for i in range(s.m):
        s.scratch[ITERATE, i] = s.scratch[STARTED_AT, i] = start[i]
    raise_levels(s, -math.inf)
    raise_levels(s, level)
    s.scratch[EFFORT, 0], s.work[SLACK] = MAX_EFFORT - _EFFORT, 0.0
