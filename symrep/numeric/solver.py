"""Solving a system at many points: from nothing or from the points before, to a tolerance or not at all."""

import math

import numpy as np

from symrep.jit import lean
from symrep.numeric.calling import call
from symrep.numeric.layout import CHECK, POSITIVE, RESULTS, RIVALS, START
from symrep.numeric.newton import (
    EFFORT,
    FIRST_FREE_VECTOR,
    RESIDUAL,
    SMALL,
    STEP,
    UNDERFLOW,
    State,
    X,
    copy,
    evaluate,
    largest,
    move,
    newton,
    relax,
    solve_step,
    total_level,
)

SOLVED, UNDEFINED, NOT_FOUND, UNRESOLVED, RUNS_AWAY, AMBIGUOUS = range(6)
# What follows the unknowns and results in a row of answers. For RUNS_AWAY, the residual is the unknown's index.
OUTCOME_COLUMNS = 3

GIVEN, EASY, BEGUN, CENTRE, LAST, COARSE, FINE, CHANGE, BLAME, ENOUGH, TARGET, PAST = range(
    FIRST_FREE_VECTOR, FIRST_FREE_VECTOR + 12
)
HISTORY = 6
VECTORS = PAST + HISTORY
MAX_LEVEL, MAX_TOTAL_LEVEL = 18.0, 24.0
ROUGH = 1e-4


@lean
def solve_points(s: State, points: np.ndarray, tolerance: float, answers: np.ndarray) -> None:
    """Fill a row of `answers` for each row of parameters. The rows GIVEN and EASY are NaN where nothing is given."""
    solved, calm, patience = 0, 0, 3
    for index in range(len(points)):
        answer = answers[index]
        for k in range(s.parameters):
            s.settings[k] = s.scratch[TARGET, k] = points[index, k]
        status, levels = NOT_FOUND, total_level(s)
        s.scratch[EFFORT, 0] = 0.0
        if solved:
            _predict(s, points, index, min(solved, HISTORY))
            status = _settle(s, tolerance, True, answer)
        if status != SOLVED:
            solved, s.scratch[EFFORT, 0] = 0, 0.0
            status = _solve_cold(s, tolerance, answer)
        if _has_rivals(s, CENTRE if status == SOLVED else BEGUN):
            solved, status = 0, AMBIGUOUS
        answer[s.n + s.results + 2] = status
        if status == SOLVED:
            solved += 1
            copy(s, CENTRE, PAST + index % HISTORY)
            for i in range(s.m):
                if s.explicit[i] and s.scratch[CENTRE, i] == 0.0:
                    solved = 0  # a root at 0 persists once it repels, and its slope there cannot tell
        # A quadrature that was refined for earlier points may be finer than the next ones need.
        calm = calm + 1 if total_level(s) <= levels and answer[s.n + s.results + 1] < 1e-3 * tolerance else 0
        if calm >= patience and levels > 0.0:
            calm, patience = 0, patience + 2
            _raise_levels(s, -1.0)


@lean
def _has_rivals(s: State, row: int) -> bool:
    for i in range(s.m):
        s.work[i] = s.scratch[row, i]
    s.work[RIVALS] = 0.0
    call(s.address, s.settings, s.work, CHECK)
    return abs(s.work[RIVALS]) > 0.0


@lean
def _predict(s: State, points: np.ndarray, index: int, depth: int) -> None:
    """Extrapolate X along the parameter that has been moving one way, if there is one."""
    copy(s, PAST + (index - 1) % HISTORY, X)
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
        s.scratch[CHANGE, a] = math.log1p(offset / points[index, axis]) if is_logarithmic else offset
    for a in range(1, order):
        weight = 1.0
        for b in range(order):
            if b != a:
                weight *= s.scratch[CHANGE, b] / (s.scratch[CHANGE, b] - s.scratch[CHANGE, a])
        for i in range(s.m):
            s.scratch[STEP, i] += weight * _distance(s, i, X, PAST + (index - 1 - a) % HISTORY)
    if largest(s, STEP) < 1.0:
        move(s, X, 1.0)


@lean
def _continues(points: np.ndarray, index: int, row: int, axis: int) -> bool:
    """True if the step into `row` is along `axis` alone, and the same way as the step into `index`."""
    for k in range(points.shape[1]):
        if k != axis and points[row, k] != points[row - 1, k]:
            return False
    return (points[row, axis] - points[row - 1, axis]) * (points[index, axis] - points[index - 1, axis]) > 0.0


@lean
def _distance(s: State, i: int, origin: int, target: int) -> float:
    a, b = s.scratch[origin, i], s.scratch[target, i]
    return 0.0 if a == b else math.log(b / a) if s.domains[i] == POSITIVE else (b - a) / (1.0 + abs(a))


@lean
def _solve_cold(s: State, tolerance: float, answer: np.ndarray) -> int:
    status = NOT_FOUND
    # A coarse quadrature may have no solution where the true equations have one.
    for level in (0.0, 4.0):
        _raise_levels(s, -math.inf)
        _raise_levels(s, level)
        status = _from_start(s, tolerance, answer)
        if status == SOLVED:
            return status
        if level == 0.0 and _continue_from_easy(s, answer) and _settle(s, tolerance, False, answer) == SOLVED:
            return SOLVED
        for k in range(s.parameters):
            s.settings[k] = s.scratch[TARGET, k]
    return status


@lean
def _from_start(s: State, tolerance: float, answer: np.ndarray) -> int:
    call(s.address, s.settings, s.work, START)
    is_given = False
    for i in range(s.m):
        given = s.scratch[GIVEN, i]
        is_given = is_given or given == given
        s.scratch[X, i] = s.scratch[BEGUN, i] = given if given == given else s.work[i]
    # A coarse quadrature could lead away from the solution that the user started at.
    while is_given and evaluate(s, RESULTS, True) < math.inf:
        _keep(s, COARSE)
        if not _refine(s, 1e-3, MAX_TOTAL_LEVEL):
            break
    status, levels = UNRESOLVED, -1.0
    while status == UNRESOLVED and levels < total_level(s):
        levels = total_level(s)
        copy(s, BEGUN, X)
        status = _settle(s, tolerance, True, answer)
    if status == SOLVED:
        return status
    copy(s, BEGUN, X)
    if evaluate(s, RESULTS, True) == math.inf:
        return UNDEFINED
    _keep(s, LAST)
    relax(s, 150)
    runaway = _fastest_growing(s)
    copy(s, X, LAST)
    status = _settle(s, tolerance, False, answer)
    if status == NOT_FOUND:
        # An unknown that the flow drives to nothing may be zero, like the overlap of a paramagnet.
        for i in range(s.m):
            has_vanished = abs(s.scratch[LAST, i]) < 1e-6 * abs(s.scratch[BEGUN, i])
            s.scratch[X, i] = 0.0 if has_vanished else s.scratch[LAST, i]
        status = _settle(s, tolerance, True, answer)
    if status == NOT_FOUND:
        copy(s, BEGUN, X)
        status = _settle(s, tolerance, False, answer)
    if status != SOLVED and runaway >= 0:
        answer[s.n + s.results] = runaway
        return RUNS_AWAY
    return status


@lean
def _fastest_growing(s: State) -> int:
    """The unknown that has grown most since the row LAST, if by far, else -1."""
    found, growth = -1, 1e4
    for i in range(s.n):
        ratio = abs(s.work[i]) / (SMALL + abs(s.scratch[LAST, i]))
        if ratio > growth:
            found, growth = i, ratio
    return found


@lean
def _continue_from_easy(s: State, answer: np.ndarray) -> bool:
    """Walk from the easy parameters to the target. True if X got there."""
    if not _set_between(s, 0.0) or _from_start(s, ROUGH, answer) != SOLVED:
        return False
    reached, stride, last_stride = 0.0, 0.1, math.inf
    copy(s, CENTRE, LAST)
    copy(s, CENTRE, BEGUN)
    for _ in range(120):
        stride = min(stride, 1.0 - reached)
        _set_between(s, reached + stride)
        for i in range(s.m):
            s.scratch[STEP, i] = _distance(s, i, LAST, BEGUN)
        move(s, LAST, -stride / last_stride)
        if _settle(s, ROUGH, False, answer) == SOLVED:
            copy(s, LAST, BEGUN)
            copy(s, CENTRE, LAST)
            reached, last_stride, stride = reached + stride, stride, 1.6 * stride
        else:
            stride /= 4.0
        if reached > 1.0 - 1e-12 or stride < 1e-4:
            break
    _set_between(s, 1.0)
    copy(s, LAST, X)
    return reached > 1.0 - 1e-12


@lean
def _set_between(s: State, share: float) -> bool:
    """Set the parameters `share` of the way from the easy point to the target. False if these are the same."""
    differs = False
    for k in range(s.parameters):
        easy, target = s.scratch[EASY, k], s.scratch[TARGET, k]
        s.settings[k] = target
        if easy == easy and easy != target and share < 1.0:
            differs = True
            s.settings[k] = (
                easy * (target / easy) ** share if easy * target > 0.0 else easy + share * (target - easy)
            )
    return differs


@lean
def _settle(s: State, tolerance: float, must_attract: bool, answer: np.ndarray) -> int:
    """Converge from X, and refine the quadrature until a finer one agrees. The solution is left in CENTRE.

    A result that never settles, such as a mean that does not exist, is NaN in an answer that is otherwise good.
    """
    status, aim, last_unsettled, stalls = NOT_FOUND, tolerance / 20.0, math.inf, 0
    for _ in range(40):
        if not newton(s, aim, must_attract):
            break
        copy(s, X, CENTRE)
        _keep(s, COARSE)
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
        is_refined = _refine(
            s, 1e-5 * tolerance, MAX_TOTAL_LEVEL if tolerance < ROUGH else MAX_TOTAL_LEVEL / 2.0
        )
        if not is_refined and aim < tolerance / 20.0:
            break
        aim = tolerance * 1e-5
    return status


@lean
def _finer_answer(s: State) -> float:
    """Put the values at CENTRE on the next finer quadrature in FINE, and a bound on their errors in CHANGE.

    The bound adds what that quadrature changes directly and what it changes by moving the solution.
    Returns the finer quadrature's residual.
    """
    _raise_levels(s, 1.0)
    is_defined = evaluate(s, RESULTS, True) < math.inf
    _raise_levels(s, -1.0)
    residual = largest(s, RESIDUAL)
    _keep(s, FINE)
    for i in range(s.n + s.results):
        s.scratch[CHANGE, i] = _change(s, i) if is_defined else math.inf
    solve_step(s, 0.0)
    move(s, CENTRE, 1.0)
    evaluate(s, RESULTS, True)
    for i in range(s.n + s.results):
        s.scratch[CHANGE, i] = 1.5 * (s.scratch[CHANGE, i] + _change(s, i)) + 1e-15
    return residual


@lean
def _refine(s: State, negligible: float, limit: float) -> bool:
    """Raise the levels of the variables whose quadrature matters most. False if none can usefully be raised."""
    worst, is_raised = 0.0, False
    evaluate(s, RESULTS, True)
    copy(s, RESIDUAL, FINE)
    for axis in range(s.axes):
        blame = 0.0
        if s.settings[s.parameters + axis] < MAX_LEVEL and total_level(s) < limit:
            s.settings[s.parameters + axis] += 1.0
            evaluate(s, RESULTS, False)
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
def _value(s: State, i: int) -> float:
    """An unknown or a result, from the kernel's last run."""
    value = s.work[i] if i < s.n else s.work[s.n * (s.n + 1) + i]
    return math.nan if abs(value) == math.inf else 0.0 if abs(value) < UNDERFLOW / 100.0 else value


@lean
def _keep(s: State, row: int) -> None:
    for i in range(s.n + s.results):
        s.scratch[row, i] = _value(s, i)


@lean
def _change(s: State, i: int) -> float:
    """How far a value of the kernel's last run is from COARSE. A result may be undefined in both."""
    new, old = _value(s, i), s.scratch[COARSE, i]
    if new != new or old != old:
        return 0.0 if i >= s.n and new != new and old != old else math.inf
    return abs(new - old) / (
        abs(old) + (UNDERFLOW / 100.0 if i < s.n and s.domains[i] == POSITIVE else SMALL)
    )


@lean
def _raise_levels(s: State, amount: float) -> None:
    for axis in range(s.axes):
        s.settings[s.parameters + axis] = max(0.0, s.settings[s.parameters + axis] + amount)
