"""Solving a point from nothing: from its starting values, along the equations' flow, or from an easy point.

The thresholds here were set by trial. They decide whether a solution is found, and never whether it is accepted.
"""

import math

import numpy as np

from symrep.native.jit import inner
from symrep.numeric.calling import call
from symrep.numeric.layout import EASY_POINT, POSITIVE, SLACK, START
from symrep.numeric.newton import ANY_ROOT, ATTRACTING_ROOT, MAX_SLACK, NEARBY_ROOT, evaluate, follow_flow
from symrep.numeric.refinement import MAX_TOTAL_LEVEL, ROUGH, refine, settle
from symrep.numeric.state import (
    COARSE_VALUE,
    EASY,
    FIRST_VALUE,
    GIVEN,
    IS_GIVEN_UP,
    ITERATE,
    NOT_FOUND,
    PAST_A_POLE,
    REACHED,
    REACHED_BEFORE,
    RUNS_AWAY,
    SMALL,
    SOLUTION,
    SOLVED,
    STARTED_AT,
    STEP,
    TARGET,
    UNDEFINED,
    UNRESOLVED,
    WAY_LEFT,
    State,
    copy,
    largest,
    move,
    raise_levels,
    separation,
    store_values,
    total_level,
)


@inner
def solve_cold(s: State, tolerance: float, answer: np.ndarray) -> int:
    """If this fails, `answer` holds the last point that was solved on the way, if there was one."""
    raise_levels(s, -math.inf)
    if _from_start(s, tolerance, answer) == SOLVED:
        return SOLVED
    status = _continue_from_easy(s, answer)
    _set_between(s, 1.0)
    if status == PAST_A_POLE:
        _begin(s)
        return status
    if status == SOLVED and settle(s, tolerance, ANY_ROOT, answer) == SOLVED:
        return SOLVED
    # A coarse quadrature may have no solution where the true equations have one.
    raise_levels(s, -math.inf)
    raise_levels(s, 4.0)
    return _from_start(s, tolerance, answer)


@inner
def _begin(s: State) -> bool:
    """Put the starting values in ITERATE and STARTED_AT. True if the user gave any of them."""
    call(s.address, s.settings, s.work, START)
    is_given, s.work[SLACK] = False, 0.0
    for i in range(s.m):
        given = s.scratch[GIVEN, i]
        is_given = is_given or given == given
        s.scratch[ITERATE, i] = s.scratch[STARTED_AT, i] = given if given == given else s.work[i]
    return is_given


@inner
def _from_start(s: State, tolerance: float, answer: np.ndarray) -> int:
    is_given = _begin(s)
    # A coarse quadrature could lead away from the solution that the user started at. Only the equations matter for
    # that, and a result may be a mean that no level settles.
    for i in range(s.n + s.results):
        s.scratch[IS_GIVEN_UP, i] = 1.0 if i >= s.n else 0.0
    while is_given and evaluate(s) < math.inf:
        store_values(s, COARSE_VALUE)
        if not refine(s, 1e-3, MAX_TOTAL_LEVEL):
            break
    status, levels, s.work[SLACK] = UNRESOLVED, -1.0, 0.0 if is_given else MAX_SLACK
    while status == UNRESOLVED and levels < total_level(s):
        levels = total_level(s)
        copy(s, STARTED_AT, ITERATE)
        status = settle(s, tolerance, ATTRACTING_ROOT, answer)
    if status == SOLVED:
        return status

    copy(s, STARTED_AT, ITERATE)
    if evaluate(s) == math.inf:
        return UNDEFINED
    store_values(s, FIRST_VALUE)
    follow_flow(s, 150)
    runaway = _fastest_growing(s, s.work)
    copy(s, ITERATE, REACHED)
    status = settle(s, tolerance, ANY_ROOT, answer)
    if status != SOLVED:
        # An unknown that the flow drives to nothing may be zero, like the overlap of a paramagnet.
        any_vanished = False
        for i in range(s.m):
            share = 1e-6 if s.domains[i] == POSITIVE else 0.1  # at a critical point the flow is slow
            has_vanished = abs(s.scratch[REACHED, i]) < share * abs(s.scratch[STARTED_AT, i])
            s.scratch[ITERATE, i] = 0.0 if has_vanished else s.scratch[REACHED, i]
            any_vanished = any_vanished or has_vanished
        if any_vanished and settle(s, tolerance, ATTRACTING_ROOT, answer) == SOLVED:
            return SOLVED
    if status == NOT_FOUND:
        copy(s, STARTED_AT, ITERATE)
        status = settle(s, tolerance, ANY_ROOT, answer)
    if status != SOLVED and runaway >= 0:
        answer[s.n + s.results] = runaway
        return RUNS_AWAY
    return status


@inner
def _fastest_growing(s: State, unknowns: np.ndarray) -> int:
    """Which of these has grown most since FIRST_VALUE, or -1 if none has grown by four orders of magnitude."""
    found, growth = -1, 1e4
    for i in range(s.n):
        ratio = abs(unknowns[i]) / (SMALL + abs(s.scratch[FIRST_VALUE, i]))
        if ratio > growth:
            found, growth = i, ratio
    return found


@inner
def _continue_from_easy(s: State, answer: np.ndarray) -> int:
    """Follow the solution from the easy parameters to the target, in strides that are shares of the way.

    Returns SOLVED with a rough solution in ITERATE, PAST_A_POLE if the solution diverges before, or else NOT_FOUND.
    """
    for k in range(s.parameters):
        s.work[EASY_POINT - k] = s.scratch[EASY, k]
    call(s.address, s.settings, s.work, START)
    for k in range(s.parameters):
        s.scratch[EASY, k] = s.work[EASY_POINT - k]
    if not _set_between(s, 0.0) or _from_start(s, ROUGH, answer) != SOLVED:
        return NOT_FOUND
    for i in range(s.n):
        s.scratch[FIRST_VALUE, i] = answer[i]
    copy(s, SOLUTION, REACHED)
    copy(s, SOLUTION, REACHED_BEFORE)

    done, stride, last_stride = 0.0, 0.1, math.inf
    for _ in range(120):
        for i in range(s.m):
            s.scratch[STEP, i] = separation(s, i, REACHED, REACHED_BEFORE)
        # A target near the edge of existence is approached in ever shorter strides.
        if stride < 1e-4 * (1.0 - done) + 1e-9:
            # The secant of 1/x over the last stride tells how far ahead a pole of x would be.
            runaway, to_pole = _fastest_growing(s, answer), last_stride / (math.exp(largest(s, STEP)) - 1.0)
            answer[s.n + s.results] = runaway
            return PAST_A_POLE if runaway >= 0 and to_pole < 1e-4 else NOT_FOUND
        share = min(done + stride, 1.0)
        s.scratch[WAY_LEFT, 0] = 1.0 - share
        _set_between(s, share)
        move(s, REACHED, (done - share) / last_stride)
        if settle(s, ROUGH, NEARBY_ROOT, answer) != SOLVED:
            stride = (share - done) / 4.0
        elif share > 1.0 - 1e-12:
            copy(s, SOLUTION, ITERATE)
            return SOLVED
        else:
            copy(s, REACHED, REACHED_BEFORE)
            copy(s, SOLUTION, REACHED)
            done, last_stride, stride = share, stride, 1.6 * stride
    return NOT_FOUND


@inner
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
