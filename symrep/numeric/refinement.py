"""Refining the quadrature until a finer one confirms a solution. The thresholds here were set by trial."""

import math

import numpy as np

from symrep.native.jit import inner
from symrep.numeric.accuracy import bound_errors, change
from symrep.numeric.layout import SLACK
from symrep.numeric.newton import ANY_ROOT, NEARBY_ROOT, evaluate, evaluate_nearby, newton
from symrep.numeric.state import (
    AXIS_ERROR,
    COARSE_RESIDUAL,
    ERROR_BOUND,
    FINE_VALUE,
    IS_GIVEN_UP,
    ITERATE,
    NOT_FOUND,
    RESIDUAL,
    SOLUTION,
    SOLVED,
    SUFFICIENT_LEVEL,
    UNRESOLVED,
    WAY_LEFT,
    State,
    copy,
    has_failed,
    total_level,
)

MAX_LEVEL, MAX_TOTAL_LEVEL = 18.0, 24.0
# The tolerance for a point that is only on the way to another.
ROUGH = 1e-4


@inner
def settle(s: State, tolerance: float, sought: int, answer: np.ndarray) -> int:
    """Converge from ITERATE, and refine the quadrature until a finer one agrees. The solution is left in SOLUTION.

    `answer` is written only if the unknowns meet the tolerance. A result in it is then NaN if it is undefined, and
    inf if it never settles. A NEARBY_ROOT is a point on a path, so its results need not settle.
    """
    status, newton_tolerance, last_unsettled, stalls = NOT_FOUND, tolerance / 20.0, math.inf, 0
    most_levels = MAX_TOTAL_LEVEL if tolerance < ROUGH else MAX_TOTAL_LEVEL / 2.0
    for i in range(s.n + s.results):
        s.scratch[IS_GIVEN_UP, i] = 1.0 if sought == NEARBY_ROOT and i >= s.n else 0.0
    for _ in range(40):
        # A finer quadrature may move a solution on a path by more than a few steps.
        is_refined = sought == NEARBY_ROOT and status != NOT_FOUND
        has_converged = newton(s, newton_tolerance, ANY_ROOT if is_refined else sought)
        s.work[SLACK] = 0.0
        if not has_converged:
            break
        copy(s, ITERATE, SOLUTION)
        residual = bound_errors(s)
        error = residual
        for i in range(s.n):
            error = max(error, s.scratch[ERROR_BOUND, i])
        copy(s, SOLUTION, ITERATE)
        # On a path it is enough to solve nearly the right equations, however much a pole ahead magnifies the error.
        if sought == NEARBY_ROOT and residual < tolerance * s.scratch[WAY_LEFT, 0]:
            _record(s, math.inf, residual, status, answer)
            return SOLVED
        if error <= tolerance:
            unsettled = _record(s, tolerance, residual, status, answer)
            status = SOLVED
            if unsettled == 0.0:
                break
            for axis in range(s.axes if last_unsettled == math.inf else 0):
                s.scratch[SUFFICIENT_LEVEL, axis] = s.settings[s.parameters + axis]
            # A result is given up once two refinements in a row have each failed to gain it a digit.
            stalls, last_unsettled = stalls + 1 if unsettled > last_unsettled / 10.0 else 0, unsettled
            if stalls == 2:
                _give_up(s, unsettled / 1000.0)
                stalls, last_unsettled = 0, math.inf
                continue
        elif status != SOLVED:
            status = UNRESOLVED
        # If the quadrature is not at fault, Newton's method has one more try, as far as rounding lets it go.
        if not refine(s, 1e-5 * tolerance, most_levels) and newton_tolerance < tolerance / 20.0:
            break
        newton_tolerance = tolerance * 1e-7
    return status


@inner
def _record(s: State, tolerance: float, residual: float, status: int, answer: np.ndarray) -> float:
    """Fill `answer`, and return the largest error among the results that are still worth refining."""
    error, unsettled = 0.0, 0.0
    for i in range(s.n + s.results):
        value, bound = s.scratch[FINE_VALUE, i], s.scratch[ERROR_BOUND, i]
        if value != value and has_failed(s, i):
            value = math.inf
        if bound <= tolerance:
            error = max(error, bound)
        elif s.scratch[IS_GIVEN_UP, i] == 0.0:
            unsettled = max(unsettled, min(bound, 1e300))
        # A rule that has grown too large to build does not undo a result that had settled.
        if status != SOLVED or value == value:
            answer[i] = value if bound <= tolerance else math.inf
    answer[s.n + s.results], answer[s.n + s.results + 1] = residual, error
    return unsettled


@inner
def _give_up(s: State, error: float) -> None:
    """Give up the results with at least this error, which may be means that diverge, and the levels spent on them."""
    for i in range(s.n, s.n + s.results):
        if s.scratch[ERROR_BOUND, i] >= error:
            s.scratch[IS_GIVEN_UP, i] = 1.0
    for axis in range(s.axes):
        s.settings[s.parameters + axis] = s.scratch[SUFFICIENT_LEVEL, axis]


@inner
def refine(s: State, negligible: float, limit: float) -> bool:
    """Raise the axes whose next level changes the values most, up to a total level of `limit`. False if none is."""
    worst, is_raised = 0.0, False
    evaluate(s)
    s.work[SLACK] = 0.0
    copy(s, RESIDUAL, COARSE_RESIDUAL)
    for axis in range(s.axes):
        effect = 0.0
        if s.settings[s.parameters + axis] < MAX_LEVEL and total_level(s) < limit:
            s.settings[s.parameters + axis] += 1.0
            evaluate_nearby(s)
            s.settings[s.parameters + axis] -= 1.0
            for i in range(s.n + s.results):
                shift = (
                    abs(s.scratch[RESIDUAL, i] - s.scratch[COARSE_RESIDUAL, i]) if i < s.m else change(s, i)
                )
                if s.scratch[IS_GIVEN_UP, i] == 0.0:
                    effect = max(effect, min(shift, 1.0) if shift == shift else 1.0)
        s.scratch[AXIS_ERROR, axis] = effect
        worst = max(worst, effect)
    for axis in range(s.axes):
        effect = s.scratch[AXIS_ERROR, axis]
        # A mean that diverges along one axis must not starve another that is short of the tolerance.
        if effect > max(min(worst / 30.0, 3e4 * negligible), negligible):
            is_far = effect > 1e8 * negligible and s.settings[s.parameters + axis] < MAX_LEVEL - 1
            s.settings[s.parameters + axis] += 2.0 if is_far else 1.0
            is_raised = True
    return is_raised
