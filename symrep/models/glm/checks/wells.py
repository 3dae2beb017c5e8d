"""The deepest solution of a non-convex problem.

Newton's method finds the well that it starts in. So the objective is first scanned over trial fits that ignore the
data, b = slope b0 + scatter z, with an intercept in each of the loss's wells. The equations of state are then solved
from each local minimum of that scan. The scan's grid was set by trial.
"""

import math

import numpy as np

from symrep.models.glm.checks.problem import (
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
from symrep.numeric.layout import POSITIVE, ROW
from symrep.numeric.rows import Rows
from symrep.numeric.shape import WELL_COUNT, WELL_PLACE, WELL_RESPONSE, get_output, put_input, run_rows, well
from symrep.numeric.solver import solve_points
from symrep.numeric.state import GIVEN, OUTCOME_COLUMNS, SOLVED, State

# The entries of each trial fit in the vector `fits`. The first three are also the inputs of `probes.landscape`.
FIT_SLOPE, FIT_SCATTER, FIT_INTERCEPT, FIT_OBJECTIVE, FIT_SIZE = range(5)
MOST_FITS = 8
# That probe's outputs.
OBJECTIVE, LOSS_BY_SLOPE, LOSS_BY_SCATTER, GRADIENT_VARIANCE = range(4)
_SLOPE_POINTS, _SCATTER_POINTS = 81, 20


def is_solved(s: State, answer: np.ndarray) -> bool:
    return answer[s.n + s.results + OUTCOME_COLUMNS - 1] == SOLVED


def put_fit(probe: Rows, entry: int, slope: float, scatter: float, intercept: float) -> None:
    put_input(probe, FIT_SLOPE, entry, slope)
    put_input(probe, FIT_SCATTER, entry, scatter)
    put_input(probe, FIT_INTERCEPT, entry, intercept)


def _fit(fits: np.ndarray, k: int, which: int) -> float:
    return fits[FIT_SIZE * k + which]


def _run_fit(landscape: Rows, fits: np.ndarray, k: int) -> None:
    put_fit(landscape, 0, _fit(fits, k, FIT_SLOPE), _fit(fits, k, FIT_SCATTER), _fit(fits, k, FIT_INTERCEPT))
    run_rows(landscape, 1)


def scan_fits(problem: np.ndarray, loss: np.ndarray, landscape: Rows, fits: np.ndarray) -> None:
    """Fill `fits` with the scan's local minima, lowest first. An objective of inf marks the end."""
    for k in range(MOST_FITS):
        fits[FIT_SIZE * k + FIT_OBJECTIVE] = math.inf
    for k in range(intercept_count(problem, loss)):
        intercept = trial_intercept(problem, loss, k)
        if intercept == intercept:
            for i in range(_SLOPE_POINTS):
                slope = math.sinh(0.2 * (i - _SLOPE_POINTS // 2)) / 4.0
                put_fit(landscape, i, slope, problem[TRUE_SIZE] / 20.0, intercept)
            _keep_minima(landscape, _SLOPE_POINTS, fits)
            for i in range(_SCATTER_POINTS):
                put_fit(landscape, i, 1.0, problem[TRUE_SIZE] / 20.0 * 1.6**i, intercept)
            _keep_minima(landscape, _SCATTER_POINTS, fits)


def intercept_count(problem: np.ndarray, loss: np.ndarray) -> int:
    return 1 + 2 * int(loss[WELL_COUNT] * problem[HAS_INTERCEPT])


def trial_intercept(problem: np.ndarray, loss: np.ndarray, k: int) -> float:
    """The k-th intercept to try, or NaN if an earlier one is as good."""
    intercept = _well_intercept(problem, loss, k)
    for j in range(k):
        if abs(_well_intercept(problem, loss, j) - intercept) < (problem[TRUE_SIZE] + abs(intercept)) / 1e3:
            return math.nan
    return intercept


def _well_intercept(problem: np.ndarray, loss: np.ndarray, k: int) -> float:
    """The true one, then two for each well: for a fit that ignores y, and for one that follows it. NaN for none."""
    if k == 0:
        return problem[TRUE_INTERCEPT]
    place, y = well(loss, (k - 1) // 2, WELL_PLACE), well(loss, (k - 1) // 2, WELL_RESPONSE)
    if k % 2 == 1:
        return math.nan if problem[IS_OF_RESIDUAL] else place
    return place - y + (0.0 if problem[IS_BINARY] or problem[IS_COUNT] else problem[TRUE_INTERCEPT])


def _keep_minima(landscape: Rows, points: int, fits: np.ndarray) -> None:
    """Run one line of the scan, and insert each of its local minima into `fits`, in order."""
    run_rows(landscape, points)
    for i in range(1, points):
        objective = get_output(landscape, OBJECTIVE, i)
        has_fallen = objective < get_output(landscape, OBJECTIVE, i - 1) - abs(objective) / 1e6
        is_minimum = has_fallen and (i == points - 1 or objective <= get_output(landscape, OBJECTIVE, i + 1))
        k = MOST_FITS - 1
        if is_minimum and objective < _fit(fits, k, FIT_OBJECTIVE):
            while k > 0 and objective < _fit(fits, k - 1, FIT_OBJECTIVE):
                for which in range(FIT_SIZE):
                    fits[FIT_SIZE * k + which] = _fit(fits, k - 1, which)
                k -= 1
            fits[FIT_SIZE * k + FIT_OBJECTIVE] = objective
            for which in (FIT_SLOPE, FIT_SCATTER, FIT_INTERCEPT):
                fits[FIT_SIZE * k + which] = landscape.work[which * ROW + i]


def least_trial_cost(fits: np.ndarray, fine_landscape: Rows) -> float:
    """A value that the minimised objective over p cannot exceed, allowing for the error of the quadrature."""
    bound = math.inf
    for k in range(MOST_FITS):
        coarse = _fit(fits, k, FIT_OBJECTIVE)
        if coarse < bound:
            _run_fit(fine_landscape, fits, k)
            fine = get_output(fine_landscape, OBJECTIVE, 0)
            bound = min(bound, fine + 3.0 * abs(fine - coarse) + abs(fine) / 1e6)
    return bound


def solve_deepest(
    s: State,
    points: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    problem: np.ndarray,
    landscape: Rows,
    fits: np.ndarray,
    deepest: np.ndarray,
) -> bool:
    """Leave the solution of least free energy in `answers`. False if another is as deep.

    The first start, k = -1, is the usual one. If it is the user's own, it chooses between solutions equally deep.
    """
    answer, columns, energy = answers[0], s.n + s.results + OUTCOME_COLUMNS, int(problem[ENERGY_COLUMN])
    is_chosen = is_tied = False
    for i in range(s.m):
        is_chosen = is_chosen or s.scratch[GIVEN, i] == s.scratch[GIVEN, i]
    for k in range(-1, MOST_FITS):
        if k >= 0:
            if _fit(fits, k, FIT_OBJECTIVE) == math.inf:
                break
            _start_at(s, problem, landscape, fits, k)
        solve_points(s, points, tolerance, answers)
        is_deeper = k < 0 or (is_solved(s, answer) and not is_solved(s, deepest))
        if not is_deeper and is_solved(s, answer) and _are_distinct(problem, answer, deepest):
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


def _start_at(s: State, problem: np.ndarray, landscape: Rows, fits: np.ndarray, k: int) -> None:
    """Start the solver at the conjugates mh, qh and Vh that the rows' equations give at the k-th trial fit."""
    _run_fit(landscape, fits, k)
    eigenvalue = problem[MEAN_EIGENVALUE]
    Vh = abs(get_output(landscape, LOSS_BY_SCATTER, 0)) / (_fit(fits, k, FIT_SCATTER) * eigenvalue)
    Vh = Vh if Vh > 0.0 else problem[ALPHA]
    loss_by_overlap = get_output(landscape, LOSS_BY_SLOPE, 0) / (eigenvalue * problem[TRUE_SIZE] ** 2)
    mh = Vh * _fit(fits, k, FIT_SLOPE) - loss_by_overlap
    s.scratch[GIVEN, MH_COLUMN] = abs(mh) if s.domains[MH_COLUMN] == POSITIVE else mh
    s.scratch[GIVEN, QH_COLUMN], s.scratch[GIVEN, VH_COLUMN] = get_output(landscape, GRADIENT_VARIANCE, 0), Vh
    if problem[HAS_INTERCEPT]:
        s.scratch[GIVEN, INTERCEPT_COLUMN] = _fit(fits, k, FIT_INTERCEPT)


def _are_distinct(problem: np.ndarray, first: np.ndarray, second: np.ndarray) -> bool:
    m, q = int(problem[M_COLUMN]), int(problem[Q_COLUMN])
    size = math.sqrt(abs(first[q]) + abs(second[q]))
    gap = abs(first[m] - second[m]) / problem[TRUE_SIZE]
    gap += abs(math.sqrt(abs(first[q])) - math.sqrt(abs(second[q])))
    if problem[HAS_INTERCEPT]:
        size += problem[TRUE_SIZE] + abs(first[INTERCEPT_COLUMN])
        gap += abs(first[INTERCEPT_COLUMN] - second[INTERCEPT_COLUMN])
    return gap > size / 1e4
