"""The deepest solution of a non-convex problem. Exported solvers carry this code.

Newton's method finds the well that it starts in. So the objective is first scanned over fits that ignore the
data, b = slope b0 + scatter z with an intercept in each of the loss's wells, and the equations of state are then
solved from each low point of that scan.
"""

import math

import numpy as np

from symrep.models.glm.setting import (
    ALPHA,
    ENERGY_COLUMN,
    HAS_INTERCEPT,
    INTERCEPT_COLUMN,
    IS_BINARY,
    IS_COUNT,
    IS_OF_RESIDUAL,
    M_COLUMN,
    MEAN_EIGENVALUE,
    MH_COLUMN,
    Q_COLUMN,
    QH_COLUMN,
    TRUE_INTERCEPT,
    TRUE_SIZE,
    VH_COLUMN,
)
from symrep.numeric.layout import POSITIVE
from symrep.numeric.rows import Rows
from symrep.numeric.shape import WELL_COUNT, WELLS, get_output, put_input, run_rows
from symrep.numeric.solver import solve_points
from symrep.numeric.state import GIVEN, OUTCOME_COLUMNS, SOLVED, State

# Low points of the scan, each as its objective, slope, scatter and intercept.
MOST_LOWS = 8
LOWS_SIZE = 4 * MOST_LOWS
_SLOPE_POINTS, _SCATTER_POINTS = 81, 20


def is_solved(s: State, answer: np.ndarray) -> bool:
    return answer[s.n + s.results + OUTCOME_COLUMNS - 1] == SOLVED


def find_lows(setting: np.ndarray, loss: np.ndarray, landscape: Rows, lows: np.ndarray) -> None:
    """Fill `lows`, lowest first. An objective of inf marks the end."""
    for k in range(MOST_LOWS):
        lows[4 * k] = math.inf
    for k in range(intercept_count(setting, loss)):
        shift = trial_intercept(setting, loss, k)
        if shift == shift:
            for i in range(_SLOPE_POINTS):
                slope = math.sinh(0.2 * (i - _SLOPE_POINTS // 2)) / 4.0
                _put_fit(landscape, i, slope, setting[TRUE_SIZE] / 20.0, shift)
            _note_lows(landscape, _SLOPE_POINTS, lows)
            for i in range(_SCATTER_POINTS):
                _put_fit(landscape, i, 1.0, setting[TRUE_SIZE] / 20.0 * 1.6**i, shift)
            _note_lows(landscape, _SCATTER_POINTS, lows)


def intercept_count(setting: np.ndarray, loss: np.ndarray) -> int:
    return 1 + 2 * int(loss[WELL_COUNT] * setting[HAS_INTERCEPT])


def trial_intercept(setting: np.ndarray, loss: np.ndarray, k: int) -> float:
    """The k-th intercept to try, or NaN if an earlier one is as good."""
    shift = _well_intercept(setting, loss, k)
    for j in range(k):
        if abs(_well_intercept(setting, loss, j) - shift) < (setting[TRUE_SIZE] + abs(shift)) / 1e3:
            return math.nan
    return shift


def _well_intercept(setting: np.ndarray, loss: np.ndarray, k: int) -> float:
    """The true one, then two for each well: for a fit that ignores y, and for one that follows it. NaN for none."""
    if k == 0:
        return setting[TRUE_INTERCEPT]
    position, y = loss[WELLS + 3 * ((k - 1) // 2)], loss[WELLS + 3 * ((k - 1) // 2) + 1]
    if k % 2 == 1:
        return math.nan if setting[IS_OF_RESIDUAL] else position
    is_linear = setting[IS_BINARY] == 0.0 and setting[IS_COUNT] == 0.0
    return position - y + (setting[TRUE_INTERCEPT] if is_linear else 0.0)


def _put_fit(landscape: Rows, entry: int, slope: float, scatter: float, shift: float) -> None:
    put_input(landscape, 0, entry, slope)
    put_input(landscape, 1, entry, scatter)
    put_input(landscape, 2, entry, shift)


def _note_lows(landscape: Rows, points: int, lows: np.ndarray) -> None:
    run_rows(landscape, points)
    for i in range(1, points):
        objective = get_output(landscape, 0, i)
        is_low = objective < get_output(landscape, 0, i - 1) - abs(objective) / 1e6
        if is_low and (i == points - 1 or objective <= get_output(landscape, 0, i + 1)):
            k = MOST_LOWS - 1
            if objective < lows[4 * k]:
                while k > 0 and objective < lows[4 * k - 4]:
                    for j in range(4):
                        lows[4 * k + j] = lows[4 * k - 4 + j]
                    k -= 1
                lows[4 * k] = objective
                for j in range(3):
                    lows[4 * k + 1 + j] = get_output(landscape, j - landscape.inputs, i)


def least_bound(lows: np.ndarray, fine: Rows) -> float:
    """A value that the minimised objective over p cannot exceed, allowing for the error of the quadrature."""
    bound = math.inf
    for k in range(MOST_LOWS):
        if lows[4 * k] < bound:
            _put_fit(fine, 0, lows[4 * k + 1], lows[4 * k + 2], lows[4 * k + 3])
            run_rows(fine, 1)
            objective = get_output(fine, 0, 0)
            bound = min(bound, objective + 3.0 * abs(objective - lows[4 * k]) + abs(objective) / 1e6)
    return bound


def solve_deepest(
    s: State,
    points: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    setting: np.ndarray,
    landscape: Rows,
    lows: np.ndarray,
    deepest: np.ndarray,
) -> bool:
    """Leave the solution of least free energy in `answers`. False if another is as deep.

    A start of the user's own chooses between solutions that are equally deep.
    """
    answer, columns, energy = answers[0], s.n + s.results + OUTCOME_COLUMNS, int(setting[ENERGY_COLUMN])
    is_chosen = is_tied = False
    for i in range(s.m):
        is_chosen = is_chosen or s.scratch[GIVEN, i] == s.scratch[GIVEN, i]
    for k in range(-1, MOST_LOWS):
        if k >= 0 and not _start_at(s, setting, landscape, lows, k):
            continue
        solve_points(s, points, tolerance, answers)
        is_deeper = k < 0 or (is_solved(s, answer) and not is_solved(s, deepest))
        if not is_deeper and is_solved(s, answer) and _are_distinct(setting, answer, deepest):
            margin = 10.0 * tolerance * (abs(answer[energy]) + abs(deepest[energy]))
            is_deeper = answer[energy] < deepest[energy] - margin
            is_tied = is_tied or not answer[energy] > deepest[energy] + margin
        if is_deeper:
            is_tied, is_chosen = False, is_chosen and k < 0
            for i in range(columns):
                deepest[i] = answer[i]
    for i in range(columns):
        answer[i] = deepest[i]
    return is_chosen or not is_tied


def _start_at(s: State, setting: np.ndarray, landscape: Rows, lows: np.ndarray, k: int) -> bool:
    """Give the solver the conjugates that the rows imply at a low point. False if there is no such point."""
    if lows[4 * k] == math.inf:
        return False
    slope, scatter, shift = lows[4 * k + 1], lows[4 * k + 2], lows[4 * k + 3]
    _put_fit(landscape, 0, slope, scatter, shift)
    run_rows(landscape, 1)
    curvature = abs(get_output(landscape, 2, 0)) / (scatter * setting[MEAN_EIGENVALUE])
    curvature = curvature if curvature > 0.0 else setting[ALPHA]
    gain = curvature * slope - get_output(landscape, 1, 0) / (
        setting[MEAN_EIGENVALUE] * setting[TRUE_SIZE] ** 2
    )
    s.scratch[GIVEN, MH_COLUMN] = abs(gain) if s.domains[MH_COLUMN] == POSITIVE else gain
    s.scratch[GIVEN, QH_COLUMN], s.scratch[GIVEN, VH_COLUMN] = get_output(landscape, 3, 0), curvature
    if setting[HAS_INTERCEPT]:
        s.scratch[GIVEN, INTERCEPT_COLUMN] = shift
    return True


def _are_distinct(setting: np.ndarray, first: np.ndarray, second: np.ndarray) -> bool:
    m, q = int(setting[M_COLUMN]), int(setting[Q_COLUMN])
    size = math.sqrt(abs(first[q]) + abs(second[q]))
    gap = abs(first[m] - second[m]) / setting[TRUE_SIZE] + abs(
        math.sqrt(abs(first[q])) - math.sqrt(abs(second[q]))
    )
    if setting[HAS_INTERCEPT]:
        size += setting[TRUE_SIZE] + abs(first[INTERCEPT_COLUMN])
        gap += abs(first[INTERCEPT_COLUMN] - second[INTERCEPT_COLUMN])
    return gap > size / 1e4
