"""The driver, which solves any theory's kernel at many points, each to a tolerance or not at all.

    a guess       extrapolated from the points before, or else from nothing (`starting.py`)
    a solution    by Newton's method (`newton.py`), on finer quadratures until the next agrees (`refinement.py`)
    its error     from quadrature and from rounding (`accuracy.py`)
    its premises  unique minima and valid laws, and for a user's model a flat free energy (`stationarity.py`)

Exported solvers carry these files, so they keep to the subset of Python that `symrep.export` translates.
"""

import math

import numpy as np

from symrep.native.jit import inner, lean
from symrep.numeric.calling import call
from symrep.numeric.layout import CHECK, INVALID_LAWS, NOT_UNIQUE
from symrep.numeric.newton import ATTRACTING_ROOT, MAX_EFFORT
from symrep.numeric.refinement import settle
from symrep.numeric.starting import solve_cold
from symrep.numeric.state import (
    AMBIGUOUS,
    EFFORT,
    EXHAUSTED,
    HISTORY,
    INVALID,
    ITERATE,
    NOT_FOUND,
    NOT_STATIONARY,
    PAST,
    PAST_OFFSET,
    ROUNDING_ERROR,
    SOLUTION,
    SOLVED,
    STARTED_AT,
    STEP,
    TARGET,
    UNRESOLVED,
    UNSETTLED,
    State,
    copy,
    largest,
    move,
    raise_levels,
    separation,
    total_level,
)
from symrep.numeric.stationarity import is_stationary

NEGLIGIBLE_CHANCE = 1e-18


@lean
def solve_points(s: State, points: np.ndarray, tolerance: float, answers: np.ndarray) -> None:
    """Fill a row of `answers` for each row of parameters. The rows GIVEN and EASY are NaN where nothing is given.

    If there are more points than answers, the first ones are those that earlier calls have just solved in a row.
    """
    first = len(points) - len(answers)
    solved_in_a_row, accurate_in_a_row, needed_to_coarsen = first, 0, 3
    for index in range(first, len(points)):
        answer = answers[index - first]
        for k in range(s.parameters):
            s.settings[k] = s.scratch[TARGET, k] = points[index, k]
        status, levels = NOT_FOUND, total_level(s)
        s.scratch[EFFORT, 0] = 0.0
        if solved_in_a_row and _can_follow(s, PAST + (index - 1) % HISTORY):
            _extrapolate(s, points, index, min(solved_in_a_row, HISTORY))
            status = settle(s, tolerance, ATTRACTING_ROOT, answer)
        if status != SOLVED:
            solved_in_a_row, s.scratch[EFFORT, 0] = 0, 0.0
            status = solve_cold(s, tolerance, answer)
        if status != SOLVED and s.scratch[EFFORT, 0] > MAX_EFFORT:
            status = EXHAUSTED
        status = confirmed(s, status, tolerance, answer)
        if status == SOLVED and not s.is_trusted and not is_stationary(s, 0):
            status = NOT_STATIONARY
        answer[s.n + s.results + 2] = status

        solved_in_a_row = solved_in_a_row + 1 if status == SOLVED else 0
        if status == SOLVED:
            copy(s, SOLUTION, PAST + index % HISTORY)
        # A quadrature that was refined for earlier points may be finer than the next ones need. After a run of points
        # that were far more accurate than was asked, try a coarser one, and wait longer before each further try.
        is_accurate = total_level(s) <= levels and answer[s.n + s.results + 1] < 1e-3 * tolerance
        accurate_in_a_row = accurate_in_a_row + 1 if is_accurate else 0
        if accurate_in_a_row >= needed_to_coarsen and levels > 0.0:
            accurate_in_a_row, needed_to_coarsen = 0, needed_to_coarsen + 2
            raise_levels(s, -1.0)


@inner
def _can_follow(s: State, solution: int) -> bool:
    """An unknown at 0 still solves its equation after that solution has become unstable, and Newton cannot tell."""
    is_clear = True
    for i in range(s.m):
        is_clear = is_clear and (s.explicit[i] == 0 or s.scratch[solution, i] != 0.0)
    return is_clear


@inner
def confirmed(s: State, status: int, tolerance: float, answer: np.ndarray) -> int:
    """`status`, unless a premise of the equations fails or a result has not settled."""
    status = _checked(s, status)
    return _blank_or_refuse(s, tolerance, answer) if status == SOLVED else status


@inner
def _blank_or_refuse(s: State, tolerance: float, answer: np.ndarray) -> int:
    """A result that has not settled is a failure, unless it may be a mean that diverges: adaptive rules will tell."""
    for i in range(s.n, s.n + s.results):
        if answer[i] == math.inf:
            answer[i] = math.nan
            if not s.has_fallback or s.scratch[ROUNDING_ERROR, i] > tolerance:
                answer[s.n + s.results] = i
                return UNSETTLED
    return SOLVED


@inner
def _checked(s: State, status: int) -> int:
    """`status`, unless a law is invalid or a `Minimum` or `Root` not unique: at the solution, or else at the start."""
    for i in range(s.m):
        s.work[i] = s.scratch[SOLUTION if status == SOLVED else STARTED_AT, i]
    s.work[NOT_UNIQUE] = s.work[INVALID_LAWS] = 0.0
    call(s.address, s.settings, s.work, CHECK)
    if abs(s.work[INVALID_LAWS]) > NEGLIGIBLE_CHANCE:
        return INVALID
    if status == SOLVED and s.work[NOT_UNIQUE] != s.work[NOT_UNIQUE]:
        return UNRESOLVED
    return AMBIGUOUS if abs(s.work[NOT_UNIQUE]) > NEGLIGIBLE_CHANCE else status


@inner
def _extrapolate(s: State, points: np.ndarray, index: int, depth: int) -> None:
    """Set ITERATE by the polynomial through up to `depth` solutions, along a parameter that has been moving one way."""
    copy(s, PAST + (index - 1) % HISTORY, ITERATE)
    axis = 0
    for k in range(s.parameters):
        if points[index, k] != points[index - 1, k]:
            axis = k
    order = 0
    while order < depth and s.parameters and _continues(points, index, index - order, axis):
        order += 1
    for i in range(s.m):
        s.scratch[STEP, i] = 0.0
    is_logarithmic = order > 0 and min(points[index, axis], points[index - order, axis]) > 0.0
    for a in range(order):
        offset = points[index - 1 - a, axis] - points[index, axis]
        s.scratch[PAST_OFFSET, a] = math.log1p(offset / points[index, axis]) if is_logarithmic else offset
    for a in range(1, order):
        weight = 1.0
        for b in range(order):
            if b != a:
                weight *= s.scratch[PAST_OFFSET, b] / (s.scratch[PAST_OFFSET, b] - s.scratch[PAST_OFFSET, a])
        for i in range(s.m):
            s.scratch[STEP, i] += weight * separation(s, i, ITERATE, PAST + (index - 1 - a) % HISTORY)
    if largest(s, STEP) < 1.0:
        move(s, ITERATE, 1.0)


@inner
def _continues(points: np.ndarray, index: int, row: int, axis: int) -> bool:
    """True if the step into `row` is along `axis` alone, and the same way as the step into `index`."""
    for k in range(points.shape[1]):
        if k != axis and points[row, k] != points[row - 1, k]:
            return False
    return (points[row, axis] - points[row - 1, axis]) * (points[index, axis] - points[index - 1, axis]) > 0.0
