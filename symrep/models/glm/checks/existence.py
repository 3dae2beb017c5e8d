"""Where a single estimate with a finite error exists.

A row's loss may never rise as its u goes to one side, as for a classifier's correct side. Call that side free.
Without a penalty, no single minimiser exists if some direction moves every row only to a free side. With Gaussian
rows that happens for

    1/alpha > min over (t0, t1) of D(t0, t1),       D = E dist(z + t0 + t1 xi, the row's free sides)^2,

which for the logistic loss is Candes and Sur's boundary. Here z and xi are standard normal, the true field is
S xi + h0, and t0 is 0 without an intercept.
"""

import math

import numpy as np

from symrep.models.glm.checks.problem import (
    ALPHA,
    BOUNDARY,
    HAS_FEATURES,
    HAS_INTERCEPT,
    IS_SHARP,
    LEAST_EIGENVALUE,
    NOISE_SCALE,
    RESPONSE_COUNT,
    TAIL_INDEX,
    TRUE_INTERCEPT,
    field_deviation,
)
from symrep.native.jit import lean
from symrep.numeric.rows import Rows
from symrep.numeric.shape import (
    JET_CURVATURE,
    JET_SLOPE,
    JET_VALUE,
    LEAST_CURVATURE,
    LEFT_SLOPES,
    RIGHT_SLOPES,
    get_output,
    is_confining,
    is_convex,
    is_linear,
    is_ridge,
    jet_at,
    put_input,
    run_rows,
)

# D, its derivatives in t0 and t1, and what it changes by on every second node.
DISTANCE, D_0, D_1, D_00, D_01, D_11, D_ERROR, DISTANCE_SIZE = range(8)
# The average over xi is the trapezoid rule in t, with nodes at +-log(1 + exp(t)) from where h = 0. That resolves a
# step of any width in the chance of y > 0.
_NODES_A_SIDE, _FIRST_NODE, _NODE_SPACING = 400, -31.0, 0.125
_LARGEST_BOUNDARY = 1e12  # that those nodes resolve
_MOST_EVALUATIONS = 200


def free_sides(problem: np.ndarray, responses: np.ndarray, loss: np.ndarray) -> int:
    """The free sides of a convex loss, as bits from the lowest: left and right for y <= 0, then for y > 0."""
    free = 0
    for is_positive in (True, False):
        left = right = is_convex(loss)
        for k in range(int(problem[RESPONSE_COUNT])):
            if (responses[k] > 0.0) == is_positive:
                left, right = left and loss[LEFT_SLOPES + k] >= 0.0, right and loss[RIGHT_SLOPES + k] <= 0.0
        free = 4 * free + 2 * int(right) + int(left)
    return free


def has_further_free_sides(problem: np.ndarray, responses: np.ndarray, loss: np.ndarray, free: int) -> bool:
    """Whether a response has one that others of its sign lack, as the greatest of a binomial count has. The boundary
    that is found is then only a lower bound."""
    found = False
    for k in range(int(problem[RESPONSE_COUNT])):
        shared = free // 4 if responses[k] > 0.0 else free % 4
        found = found or 2 * int(loss[RIGHT_SLOPES + k] <= 0.0) + int(loss[LEFT_SLOPES + k] >= 0.0) > shared
    return found and is_convex(loss)


def find_boundary(problem: np.ndarray, free: int, signs: Rows, overshoot: Rows, d: np.ndarray) -> None:
    """Set BOUNDARY to 1/min D, by Newton's method with halved steps. It is inf if the rows are always separable.

    Every D bounds the boundary from below. IS_SHARP is set only if the iteration and the average converge.
    """
    problem[BOUNDARY] = problem[IS_SHARP] = 1.0
    if not free:
        return
    if problem[HAS_FEATURES]:  # they hide a part of the true field, which D does not allow for
        problem[IS_SHARP] = 0.0
        return
    centre = _run_signs(signs, field_deviation(problem), problem[TRUE_INTERCEPT])
    t0, t1, step0, step1, least = 0.0, 0.0, 0.0, 0.0, math.inf
    for _ in range(_MOST_EVALUATIONS):
        _fill_distance(free, signs, overshoot, centre, t0 + step0, t1 + step1, d)
        if not d[DISTANCE] < least:
            step0, step1 = step0 / 2.0, step1 / 2.0
            continue
        t0, t1, least = t0 + step0, t1 + step1, d[DISTANCE]
        if least * _LARGEST_BOUNDARY < 1.0:
            problem[BOUNDARY] = math.inf if problem[NOISE_SCALE] == 0.0 else _LARGEST_BOUNDARY
            break
        is_resolved = abs(d[D_ERROR]) < 1e-5 * least  # it is not if the chance of y > 0 jumps away from h = 0
        problem[BOUNDARY] = max(1.0, 1.0 / (least if is_resolved else least + 2.0 * abs(d[D_ERROR])))
        determinant = d[D_00] * d[D_11] - d[D_01] * d[D_01]
        step1 = -d[D_1] / d[D_11]
        if problem[HAS_INTERCEPT]:
            step0 = (d[D_01] * d[D_1] - d[D_11] * d[D_0]) / determinant
            step1 = (d[D_01] * d[D_0] - d[D_00] * d[D_1]) / determinant
        # Newton's decrement: D is convex, and this is twice what the whole step would gain.
        if 0.0 <= -step0 * d[D_0] - step1 * d[D_1] <= 1e-12 * least:
            problem[IS_SHARP] = 1.0 if is_resolved else 0.0
            return
    problem[IS_SHARP] = 0.0


@lean
def _run_signs(signs: Rows, deviation: float, h0: float) -> float:
    """Find the chances of y <= 0 and of y > 0 at each node. Returns the xi on which the nodes are centred."""
    centre = max(-9.0, min(9.0, -h0 / deviation))
    for i in range(2 * _NODES_A_SIDE):
        put_input(signs, 0, i, deviation * (centre + _node_offset(i)) + h0)
    run_rows(signs, 2 * _NODES_A_SIDE)
    return centre


@lean
def _fill_distance(
    free: int, signs: Rows, overshoot: Rows, centre: float, t0: float, t1: float, d: np.ndarray
) -> None:
    """`overshoot` is E max(0, z + shift)^2 with two derivatives. Here t0 is measured at xi = `centre`."""
    for k in range(DISTANCE_SIZE):
        d[k] = 0.0
    for is_right in range(2):
        side = 2.0 * is_right - 1.0
        for i in range(2 * _NODES_A_SIDE):
            put_input(overshoot, 0, i, side * (t0 + t1 * _node_offset(i)))
        run_rows(overshoot, 2 * _NODES_A_SIDE)
        for i in range(2 * _NODES_A_SIDE):
            x, chance_of_rising = _node_offset(i), 0.0
            for is_positive in range(2):
                bit = (1 + is_right) * (1 + 3 * is_positive)
                chance_of_rising += get_output(signs, is_positive, i) if free // bit % 2 == 0 else 0.0
            density = math.exp(-((centre + x) ** 2) / 2.0) / math.sqrt(2.0 * math.pi)
            weight = chance_of_rising * density * _NODE_SPACING * -math.expm1(-abs(x))
            slope = side * weight * get_output(overshoot, JET_SLOPE, i)
            curvature = weight * get_output(overshoot, JET_CURVATURE, i)
            d[DISTANCE] += weight * get_output(overshoot, JET_VALUE, i)
            d[D_ERROR] += weight * get_output(overshoot, JET_VALUE, i) * (1.0 - 2.0 * (i % 2))
            d[D_0] += slope
            d[D_1] += slope * x
            d[D_00] += curvature
            d[D_01] += curvature * x
            d[D_11] += curvature * x * x


@lean
def _node_offset(i: int) -> float:
    offset = math.log1p(math.exp(_FIRST_NODE + _NODE_SPACING * (i % _NODES_A_SIDE)))
    return offset if i < _NODES_A_SIDE else -offset


def must_exist(problem: np.ndarray, loss: np.ndarray, penalty: np.ndarray) -> bool:
    """Whether no row's loss falls at a steady rate for ever, and the objective rises in every direction."""
    is_bounded, rises_left, rises_right = True, False, False
    for k in range(int(problem[RESPONSE_COUNT])):
        left, right = loss[LEFT_SLOPES + k], loss[RIGHT_SLOPES + k]
        is_bounded = is_bounded and left <= 0.0 <= right
        rises_left, rises_right = rises_left or left < 0.0, rises_right or right > 0.0
    if is_linear(penalty):
        return is_bounded and penalty[LEFT_SLOPES] == 0.0 and problem[IS_SHARP] > 0.0
    holds_intercept = problem[HAS_INTERCEPT] == 0.0 or (rises_left and rises_right)
    return is_bounded and is_confining(penalty) and holds_intercept


def may_fall_for_ever(problem: np.ndarray, loss: np.ndarray, penalty: np.ndarray) -> bool:
    """Whether a concave penalty falls without limit, and the rows are not known to hold it in every direction.

    The design's least singular value is sqrt(alpha) - 1. Under a ridge, `stability` makes the same test exactly.
    """
    fall = max(penalty[LEFT_SLOPES], -penalty[RIGHT_SLOPES])  # at b = 1e15 or so
    if is_convex(penalty) or fall < 1e-20:
        return False
    if problem[ALPHA] <= 1.0:
        return True
    least = loss[LEAST_CURVATURE] * problem[LEAST_EIGENVALUE] * (math.sqrt(problem[ALPHA]) - 1.0) ** 2
    return fall > 1e3 and not is_ridge(penalty) and least <= -penalty[LEAST_CURVATURE]


def has_infinite_error(problem: np.ndarray, loss_jet: Rows) -> bool:
    """Whether the noise's tails are so heavy that a row's influence has no variance."""
    return problem[TAIL_INDEX] <= 2.0 and problem[TAIL_INDEX] <= 2.0 * influence_growth(loss_jet)


def influence_growth(loss_jet: Rows) -> float:
    """The power of a far outlier's size with which its influence grows: 1 for the square loss, 0 for Huber's."""
    near = max(_influence(loss_jet, -1e8), _influence(loss_jet, 1e8))
    far = max(_influence(loss_jet, -1e12), _influence(loss_jet, 1e12))
    growth = np.floor(1e3 * math.log(far / near) / math.log(1e4) + 0.5) / 1e3
    # Over that span a logarithm grows like a power of 0.044.
    return 0.0 if growth < 0.06 else min(growth, 1.0)


def _influence(loss_jet: Rows, y: float) -> float:
    """The size of the u that minimises u^2/2 + loss(u, y), but at least 1, by bisection in its logarithm."""
    side = -1.0 if jet_at(loss_jet, JET_SLOPE, 0.0, y) > 0.0 else 1.0
    lower, upper = 1.0, 1e30
    for _ in range(20):
        middle = math.sqrt(lower * upper)
        if -side * jet_at(loss_jet, JET_SLOPE, side * middle, y) > middle:
            lower = middle
        else:
            upper = middle
    return lower
