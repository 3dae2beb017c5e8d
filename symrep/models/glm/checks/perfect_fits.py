"""Fits that minimise every row's loss at once. Many of them may tie, or one may beat a non-convex solution."""

import math

import numpy as np

from symrep.models.glm.checks.problem import ALPHA, HAS_INTERCEPT, RESPONSE_COUNT, TRUE_INTERCEPT, TRUE_SIZE
from symrep.models.glm.checks.wells import put_fit
from symrep.numeric.rows import Rows
from symrep.numeric.shape import (
    GREATEST_VALUE,
    HAS_FLAT,
    JET_VALUE,
    LEFT_SLOPES,
    RIGHT_SLOPES,
    get_output,
    is_convex,
    jet_at,
    run_rows,
)

GORDON_RATIO, LEAST_LOSS = range(2)  # the outputs of `probes.projection`
_BELOW_ONE = 0.9999  # leaves room for the error of the quadrature


def may_tie(problem: np.ndarray, loss: np.ndarray, penalty: np.ndarray) -> bool:
    """Whether each term of a convex objective attains its minimum, and the penalty does so along a stretch."""
    is_attained = True
    for k in range(int(problem[RESPONSE_COUNT])):
        left, right = loss[LEFT_SLOPES + k], loss[RIGHT_SLOPES + k]
        is_attained = is_attained and (left < 0.0 < right or (loss[HAS_FLAT] > 0.0 and left <= 0.0 <= right))
    is_zero = penalty[LEFT_SLOPES] == 0.0 and penalty[RIGHT_SLOPES] == 0.0
    return is_attained and (penalty[HAS_FLAT] > 0.0 or (is_zero and loss[HAS_FLAT] > 0.0))


def finds_ties(problem: np.ndarray, projection: Rows) -> bool:
    """Whether a compass search finds a Gordon's ratio below 1, so that many fits minimise every term at once.

    False proves nothing, and nothing is concluded from it. The search's strides and bounds were set by trial.
    """
    slope, log_scatter, shift, stride = 1.0, 0.0, 0.0, 1.0
    least = _gordon_ratio(problem, projection, slope, log_scatter, shift)
    for _ in range(100):
        if least < _BELOW_ONE or stride < 0.004:
            break
        before = least
        for axis in range(2 + int(problem[HAS_INTERCEPT])):
            for step in (-stride, stride):
                new_slope = slope + step * (0.1 + abs(slope)) if axis == 0 else slope
                # At a large scatter only slope/scatter matters, so a step in the scatter keeps that ratio.
                new_slope *= math.exp(step) if axis == 1 and log_scatter > 0.0 else 1.0
                new_scatter = max(-9.0, min(5.0, log_scatter + step)) if axis == 1 else log_scatter
                new_shift = shift + step * (1.0 + abs(shift)) if axis == 2 else shift
                ratio = _gordon_ratio(problem, projection, new_slope, new_scatter, new_shift)
                if ratio < least:
                    least, slope, log_scatter, shift = ratio, new_slope, new_scatter, new_shift
        stride *= 1.0 if least < _BELOW_ONE * before else 0.5
    return least < _BELOW_ONE


def _gordon_ratio(
    problem: np.ndarray, projection: Rows, slope: float, log_scatter: float, shift: float
) -> float:
    put_fit(projection, 0, slope, problem[TRUE_SIZE] * math.exp(log_scatter), problem[TRUE_INTERCEPT] + shift)
    run_rows(projection, 1)
    ratio = get_output(projection, GORDON_RATIO, 0)
    return ratio if ratio == ratio else math.inf


def levels_off(penalty: np.ndarray) -> bool:
    """Whether a penalty is bounded and not convex, like SCAD, so that coefficients of any size cost little."""
    return not is_convex(penalty) and penalty[GREATEST_VALUE] < 1e30


def perfect_fit_cost(problem: np.ndarray, penalty: np.ndarray, penalty_jet: Rows, projection: Rows) -> float:
    """A bound on the objective over p of a fit that minimises every row's loss, under a penalty that levels off."""
    put_fit(projection, 0, 1.0, problem[TRUE_SIZE], problem[TRUE_INTERCEPT])
    run_rows(projection, 1)
    used = min(problem[ALPHA], 1.0)  # one coefficient for each row is enough
    least_loss, at_zero = get_output(projection, LEAST_LOSS, 0), jet_at(penalty_jet, JET_VALUE, 0.0, 0.0)
    return least_loss + abs(least_loss) / 1e6 + used * penalty[GREATEST_VALUE] + (1.0 - used) * at_zero
