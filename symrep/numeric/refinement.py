"""Refining the quadrature until a finer one confirms a solution, and estimating its error."""

import math

import numpy as np

from symrep.jit import lean
from symrep.numeric.layout import POSITIVE
from symrep.numeric.newton import evaluate, newton, solve_step
from symrep.numeric.state import (
    BLAME,
    CENTRE,
    CHANGE,
    COARSE,
    ENOUGH,
    FINE,
    NOT_FOUND,
    RESIDUAL,
    SMALL,
    SOLVED,
    UNDERFLOW,
    UNRESOLVED,
    State,
    X,
    copy,
    keep,
    largest,
    move,
    raise_levels,
    reported,
    total_level,
)

MAX_LEVEL, MAX_TOTAL_LEVEL = 18.0, 24.0
# The tolerance for a point that is only on the way to another.
ROUGH = 1e-4


@lean
def settle(s: State, tolerance: float, must_attract: bool, answer: np.ndarray) -> int:
    """Converge from X, and refine the quadrature until a finer one agrees. The solution is left in CENTRE.

    A result that never settles, such as a mean that does not exist, is NaN in an answer that is otherwise good.
    """
    status, aim, last_unsettled, stalls = NOT_FOUND, tolerance / 20.0, math.inf, 0
    for _ in range(40):
        if not newton(s, aim, must_attract):
            break
        copy(s, X, CENTRE)
        keep(s, COARSE)
        residual = _finer_answer(s)
        error, unsettled = 0.0, 0.0
        for i in range(s.n):
            error = max(error, s.scratch[CHANGE, i])
        if max(error, residual) <= tolerance:
            for i in range(s.n + s.results):
                is_good = s.scratch[CHANGE, i] <= tolerance
                # A rule that has grown too large to build does not undo a result that had settled.
                if status != SOLVED or s.scratch[FINE, i] == s.scratch[FINE, i]:
                    answer[i] = s.scratch[FINE, i] if is_good else math.nan
                error = max(error, s.scratch[CHANGE, i] if is_good else 0.0)
                unsettled = max(unsettled, 0.0 if is_good else min(s.scratch[CHANGE, i], 1e300))
            answer[s.n + s.results], answer[s.n + s.results + 1] = residual, error
            status = SOLVED
            if unsettled == 0.0:
                break
            for axis in range(s.axes if last_unsettled == math.inf else 0):
                s.scratch[ENOUGH, axis] = s.settings[s.parameters + axis]
            stalls, last_unsettled = stalls + 1 if unsettled > last_unsettled / 10.0 else 0, unsettled
            if stalls == 2:
                for axis in range(s.axes):  # the next point need not pay for the levels since
                    s.settings[s.parameters + axis] = s.scratch[ENOUGH, axis]
                break
        elif status != SOLVED:
            status = UNRESOLVED
        copy(s, CENTRE, X)
        is_refined = refine(
            s, 1e-5 * tolerance, MAX_TOTAL_LEVEL if tolerance < ROUGH else MAX_TOTAL_LEVEL / 2.0
        )
        if not is_refined and aim < tolerance / 20.0:
            break
        aim = tolerance * 1e-7
    return status


@lean
def _finer_answer(s: State) -> float:
    """Put the values at CENTRE on the next finer quadrature in FINE, and a bound on their errors in CHANGE.

    The bound adds what that quadrature changes directly and what it changes by moving the solution.
    Returns the finer quadrature's residual.
    """
    raise_levels(s, 1.0)
    is_defined = evaluate(s, True) < math.inf
    raise_levels(s, -1.0)
    residual = largest(s, RESIDUAL)
    keep(s, FINE)
    for i in range(s.n + s.results):
        s.scratch[CHANGE, i] = _change(s, i) if is_defined else math.inf
    solve_step(s, 0.0)
    move(s, CENTRE, 1.0)
    evaluate(s, True)
    for i in range(s.n + s.results):
        s.scratch[CHANGE, i] = 1.5 * (s.scratch[CHANGE, i] + _change(s, i)) + 1e-15
    return residual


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
                shift = abs(s.scratch[RESIDUAL, i] - s.scratch[FINE, i]) if i < s.m else _change(s, i)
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


@lean
def _change(s: State, i: int) -> float:
    """How far a value of the kernel's last run is from COARSE. A result may be undefined in both."""
    new, old = reported(s, i), s.scratch[COARSE, i]
    if new != new or old != old:
        return 0.0 if i >= s.n and new != new and old != old else math.inf
    return abs(new - old) / (
        abs(old) + (UNDERFLOW / 100.0 if i < s.n and s.domains[i] == POSITIVE else SMALL)
    )
