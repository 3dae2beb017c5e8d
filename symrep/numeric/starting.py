"""Solving a point from nothing: from its starting values, along the equations' flow, or from an easy point."""

import math

import numpy as np

from symrep.native.jit import lean
from symrep.numeric.calling import call
from symrep.numeric.layout import POSITIVE, START
from symrep.numeric.newton import evaluate, relax
from symrep.numeric.refinement import MAX_TOTAL_LEVEL, ROUGH, refine, settle
from symrep.numeric.state import (
    BEGUN,
    CENTRE,
    COARSE,
    EASY,
    GIVEN,
    LAST,
    NOT_FOUND,
    RUNS_AWAY,
    SMALL,
    SOLVED,
    STEP,
    TARGET,
    UNDEFINED,
    UNRESOLVED,
    State,
    X,
    copy,
    keep,
    move,
    raise_levels,
    separation,
    total_level,
)


@lean
def solve_cold(s: State, tolerance: float, answer: np.ndarray) -> int:
    status = NOT_FOUND
    # A coarse quadrature may have no solution where the true equations have one.
    for level in (0.0, 4.0):
        raise_levels(s, -math.inf)
        raise_levels(s, level)
        status = _from_start(s, tolerance, answer)
        if status == SOLVED:
            return status
        if level == 0.0 and _continue_from_easy(s, answer) and settle(s, tolerance, False, answer) == SOLVED:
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
    while is_given and evaluate(s, True) < math.inf:
        keep(s, COARSE)
        if not refine(s, 1e-3, MAX_TOTAL_LEVEL):
            break
    status, levels = UNRESOLVED, -1.0
    while status == UNRESOLVED and levels < total_level(s):
        levels = total_level(s)
        copy(s, BEGUN, X)
        status = settle(s, tolerance, True, answer)
    if status == SOLVED:
        return status
    copy(s, BEGUN, X)
    if evaluate(s, True) == math.inf:
        return UNDEFINED
    keep(s, LAST)
    relax(s, 150)
    runaway = _fastest_growing(s)
    copy(s, X, LAST)
    status = settle(s, tolerance, False, answer)
    if status != SOLVED:
        # An unknown that the flow drives to nothing may be zero, like the overlap of a paramagnet.
        any_vanished = False
        for i in range(s.m):
            share = 1e-6 if s.domains[i] == POSITIVE else 0.1  # at a critical point the flow is slow
            has_vanished = abs(s.scratch[LAST, i]) < share * abs(s.scratch[BEGUN, i])
            s.scratch[X, i] = 0.0 if has_vanished else s.scratch[LAST, i]
            any_vanished = any_vanished or has_vanished
        if any_vanished and settle(s, tolerance, True, answer) == SOLVED:
            return SOLVED
    if status == NOT_FOUND:
        copy(s, BEGUN, X)
        status = settle(s, tolerance, False, answer)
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
            s.scratch[STEP, i] = separation(s, i, LAST, BEGUN)
        move(s, LAST, -stride / last_stride)
        if settle(s, ROUGH, False, answer) == SOLVED:
            copy(s, LAST, BEGUN)
            copy(s, CENTRE, LAST)
            reached, last_stride, stride = reached + stride, stride, 1.6 * stride
        else:
            stride /= 4.0
        # A target near the edge of existence is approached in ever shorter strides.
        if reached > 1.0 - 1e-12 or stride < 1e-4 * (1.0 - reached) + 1e-9:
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
