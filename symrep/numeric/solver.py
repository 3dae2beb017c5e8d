"""Solving a system at many points, each started from those before, to a tolerance or not at all."""

import math

import numpy as np

from symrep.native.jit import lean
from symrep.numeric.calling import call
from symrep.numeric.layout import CHECK, INVALID_LAWS, RIVALS
from symrep.numeric.newton import MAX_EFFORT
from symrep.numeric.refinement import settle
from symrep.numeric.starting import solve_cold
from symrep.numeric.state import (
    AMBIGUOUS,
    BEGUN,
    CENTRE,
    CHANGE,
    EFFORT,
    EXHAUSTED,
    HISTORY,
    INVALID,
    NOISE,
    NOT_FOUND,
    PAST,
    SLOPED,
    SOLVED,
    STEP,
    TARGET,
    UNRESOLVED,
    UNSETTLED,
    State,
    X,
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
            status = settle(s, tolerance, True, answer)
        if status != SOLVED:
            solved, s.scratch[EFFORT, 0] = 0, 0.0
            status = solve_cold(s, tolerance, answer)
        if status != SOLVED and s.scratch[EFFORT, 0] > MAX_EFFORT:
            status = EXHAUSTED
        status = _checked(s, status)
        if status == SOLVED:
            status = _blank_or_refuse(s, tolerance, answer)
        if status == SOLVED and not s.is_trusted and not is_stationary(s):
            status = SLOPED
        answer[s.n + s.results + 2] = status
        solved = solved + 1 if status == SOLVED else 0
        if status == SOLVED:
            copy(s, CENTRE, PAST + index % HISTORY)
            for i in range(s.m):
                if s.explicit[i] and s.scratch[CENTRE, i] == 0.0:
                    solved = 0  # a root at 0 persists once it repels, and its slope there cannot tell
        # A quadrature that was refined for earlier points may be finer than the next ones need.
        calm = calm + 1 if total_level(s) <= levels and answer[s.n + s.results + 1] < 1e-3 * tolerance else 0
        if calm >= patience and levels > 0.0:
            calm, patience = 0, patience + 2
            raise_levels(s, -1.0)


@lean
def _blank_or_refuse(s: State, tolerance: float, answer: np.ndarray) -> int:
    """A result that has not settled is a failure, unless it is on fixed rules and may be a mean that diverges."""
    for i in range(s.n, s.n + s.results):
        if answer[i] == math.inf:
            answer[i] = math.nan
            if s.is_adaptive or s.axes == 0 or s.scratch[NOISE, i] > tolerance:
                answer[s.n + s.results] = i
                return UNSETTLED
    return SOLVED


@lean
def _checked(s: State, status: int) -> int:
    """`status`, unless a node's premises fail at the solution, or at the start if there is none."""
    for i in range(s.m):
        s.work[i] = s.scratch[CENTRE if status == SOLVED else BEGUN, i]
    s.work[RIVALS] = s.work[INVALID_LAWS] = 0.0
    call(s.address, s.settings, s.work, CHECK)
    if abs(s.work[INVALID_LAWS]) > NEGLIGIBLE_CHANCE:
        return INVALID
    if status == SOLVED and s.work[RIVALS] != s.work[RIVALS]:
        return UNRESOLVED
    return AMBIGUOUS if abs(s.work[RIVALS]) > NEGLIGIBLE_CHANCE else status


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
            s.scratch[STEP, i] += weight * separation(s, i, X, PAST + (index - 1 - a) % HISTORY)
    if largest(s, STEP) < 1.0:
        move(s, X, 1.0)


@lean
def _continues(points: np.ndarray, index: int, row: int, axis: int) -> bool:
    """True if the step into `row` is along `axis` alone, and the same way as the step into `index`."""
    for k in range(points.shape[1]):
        if k != axis and points[row, k] != points[row - 1, k]:
            return False
    return (points[row, axis] - points[row - 1, axis]) * (points[index, axis] - points[index - 1, axis]) > 0.0
