"""Refining the quadrature until a finer one confirms a solution."""

import math

import numpy as np

from symrep.native.jit import lean
from symrep.numeric.accuracy import bound_errors, change
from symrep.numeric.newton import evaluate, newton
from symrep.numeric.state import (
    ABANDONED,
    BLAME,
    CENTRE,
    CHANGE,
    ENOUGH,
    FINE,
    NOT_FOUND,
    RESIDUAL,
    SOLVED,
    UNRESOLVED,
    State,
    X,
    copy,
    has_failed,
    total_level,
)

MAX_LEVEL, MAX_TOTAL_LEVEL = 18.0, 24.0
# The tolerance for a point that is only on the way to another.
ROUGH = 1e-4


@lean
def settle(s: State, tolerance: float, must_attract: bool, answer: np.ndarray) -> int:
    """Converge from X, and refine the quadrature until a finer one agrees. The solution is left in CENTRE.

    In an answer that is otherwise good, a result is NaN if it is undefined, and inf if it never settles.
    """
    status, aim, last_unsettled, stalls = NOT_FOUND, tolerance / 20.0, math.inf, 0
    for i in range(s.n + s.results):
        s.scratch[ABANDONED, i] = 0.0
    for _ in range(40):
        if not newton(s, aim, must_attract):
            break
        copy(s, X, CENTRE)
        residual = bound_errors(s)
        error = residual
        for i in range(s.n):
            error = max(error, s.scratch[CHANGE, i])
        copy(s, CENTRE, X)
        if error <= tolerance:
            unsettled = _record(s, tolerance, residual, status == SOLVED, answer)
            status = SOLVED
            if unsettled == 0.0:
                break
            for axis in range(s.axes if last_unsettled == math.inf else 0):
                s.scratch[ENOUGH, axis] = s.settings[s.parameters + axis]
            stalls, last_unsettled = stalls + 1 if unsettled > last_unsettled / 10.0 else 0, unsettled
            if stalls == 2:
                _abandon(s, unsettled / 1000.0)
                stalls, last_unsettled = 0, math.inf
                continue
        elif status != SOLVED:
            status = UNRESOLVED
        is_refined = refine(
            s, 1e-5 * tolerance, MAX_TOTAL_LEVEL if tolerance < ROUGH else MAX_TOTAL_LEVEL / 2.0
        )
        if not is_refined and aim < tolerance / 20.0:
            break
        aim = tolerance * 1e-7
    return status


@lean
def _record(s: State, tolerance: float, residual: float, is_repeat: bool, answer: np.ndarray) -> float:
    """Fill `answer`, and return the largest error among the results that are still worth refining."""
    error, unsettled = 0.0, 0.0
    for i in range(s.n + s.results):
        value, bound = s.scratch[FINE, i], s.scratch[CHANGE, i]
        if value != value and has_failed(s, i):
            value = math.inf
        if bound <= tolerance:
            error = max(error, bound)
        elif s.scratch[ABANDONED, i] == 0.0:
            unsettled = max(unsettled, min(bound, 1e300))
        # A rule that has grown too large to build does not undo a result that had settled.
        if not is_repeat or value == value:
            answer[i] = value if bound <= tolerance else math.inf
    answer[s.n + s.results], answer[s.n + s.results + 1] = residual, error
    return unsettled


@lean
def _abandon(s: State, error: float) -> None:
    """Give up the results with such an error, which may be infinite means, and the levels that were spent on them."""
    for i in range(s.n, s.n + s.results):
        if s.scratch[CHANGE, i] >= error:
            s.scratch[ABANDONED, i] = 1.0
    for axis in range(s.axes):
        s.settings[s.parameters + axis] = s.scratch[ENOUGH, axis]


@lean
def refine(s: State, negligible: float, limit: float) -> bool:
    """Raise the levels of the variables whose quadrature matters most. False if none can usefully be raised."""
    worst, is_raised = 0.0, False
    evaluate(s, True)
    copy(s, RESIDUAL, FINE)
    for axis in range(s.axes):
        blame = 0.0
        if s.settings[s.parameters + axis] < MAX_LEVEL and total_level(s) < limit:
            s.settings[s.parameters + axis] += 1.0
            evaluate(s, False)
            s.settings[s.parameters + axis] -= 1.0
            for i in range(s.n + s.results):
                shift = abs(s.scratch[RESIDUAL, i] - s.scratch[FINE, i]) if i < s.m else change(s, i)
                if s.scratch[ABANDONED, i] == 0.0:
                    blame = max(blame, min(shift, 1.0) if shift == shift else 1.0)
        s.scratch[BLAME, axis] = blame
        worst = max(worst, blame)
    for axis in range(s.axes):
        blame = s.scratch[BLAME, axis]
        # A mean that diverges along one axis must not starve another that is short of the tolerance.
        if blame > max(min(worst / 30.0, 3e4 * negligible), negligible):
            is_far = blame > 1e8 * negligible and s.settings[s.parameters + axis] < MAX_LEVEL - 1
            s.settings[s.parameters + axis] += 2.0 if is_far else 1.0
            is_raised = True
    return is_raised
