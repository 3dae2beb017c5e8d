"""Where a single estimate with a finite error exists. Exported solvers carry this code.

A row's loss may never rise as its u goes to one side, as for a classifier's correct side. Without a penalty, no
single minimiser exists if some direction moves every row only in such ways. With Gaussian rows that happens for

    1/alpha > min over (t0, t1) of E dist(z + t0 + t1 xi, the row's free side)^2,

which for the logistic loss is Candes and Sur's boundary. The true field is S xi + h0, and t0 is 0 without
an intercept.
"""

import math

import numpy as np

from symrep.models.glm.setting import (
    BOUNDARY,
    HAS_INTERCEPT,
    IS_BINARY,
    IS_COUNT,
    IS_OF_RESIDUAL,
    IS_SHARP,
    MEAN_EIGENVALUE,
    NOISE_REACH,
    NOISE_SIZE,
    OUTLIER_SIZE,
    RESPONSE_COUNT,
    TAIL_INDEX,
    TRUE_INTERCEPT,
    TRUE_SIZE,
)
from symrep.native.jit import lean
from symrep.numeric.rows import Rows
from symrep.numeric.shape import (
    HAS_FLAT,
    JET_SLOPE,
    LEAST_CURVATURE,
    LEFT_SLOPES,
    RIGHT_SLOPES,
    get_output,
    jet_at,
    put_input,
    run_rows,
)

# The trapezoid rule in t, at offsets log(1 + exp(t)) from where h = 0, resolves a feature of any width there.
_SIDE_NODES, _FIRST_NODE, _NODE_SPACING = 400, -31.0, 0.125
_SEPARABLE = 1e12


def choose_responses(setting: np.ndarray, responses: np.ndarray) -> None:
    """Values of y that span all but about 1e-9 of the teacher's, at which to judge the shape of a loss."""
    field = setting[TRUE_SIZE] * math.sqrt(setting[MEAN_EIGENVALUE])
    if setting[IS_BINARY] or setting[IS_OF_RESIDUAL]:
        responses[0], responses[1], setting[RESPONSE_COUNT] = -setting[IS_BINARY], 1.0, 2.0
    elif setting[IS_COUNT]:
        most = -np.floor(-_rounded_up(math.exp(min(setting[TRUE_INTERCEPT] + 6.0 * field, 30.0))))
        responses[0], responses[1], responses[2], responses[3], responses[4] = 0.0, 1.0, 2.0, 30.0, most
        setting[RESPONSE_COUNT] = 5.0
    else:
        noise = max(setting[NOISE_SIZE], setting[OUTLIER_SIZE])
        noise *= max(setting[NOISE_REACH], 1e9 ** min(1.0, 1.0 / setting[TAIL_INDEX]))
        most = _rounded_up(abs(setting[TRUE_INTERCEPT]) + math.sqrt(36.0 * field * field + noise * noise))
        responses[0], responses[1], responses[2] = _rounded_up(field / 8.0), _rounded_up(field), most
        for k in range(3):
            responses[3 + k] = -responses[k]
        setting[RESPONSE_COUNT] = 6.0


def _rounded_up(size: float) -> float:
    """To a power of 1.2, so that the points of a sweep share their scans."""
    return 1.2 ** -np.floor(-math.log(size + 1e-300) / math.log(1.2))


def free_sides(setting: np.ndarray, responses: np.ndarray, loss: np.ndarray) -> int:
    """The sides to which a convex loss never rises, as bits: left and right for y <= 0, then for y > 0."""
    free = 0
    for is_positive in (True, False):
        left = right = loss[LEAST_CURVATURE] >= 0.0
        for k in range(int(setting[RESPONSE_COUNT])):
            if (responses[k] > 0.0) == is_positive:
                left, right = left and loss[LEFT_SLOPES + k] >= 0.0, right and loss[RIGHT_SLOPES + k] <= 0.0
        free = 4 * free + 2 * int(right) + int(left)
    return free


def find_boundary(setting: np.ndarray, free: int, signs: Rows, overshoot: Rows) -> None:
    """Set BOUNDARY, which is inf if the rows are separable at every alpha, and IS_SHARP."""
    setting[BOUNDARY] = setting[IS_SHARP] = 1.0
    if free:
        _minimise_distance(setting, free, signs, overshoot)


@lean
def _minimise_distance(setting: np.ndarray, free: int, signs: Rows, overshoot: Rows) -> None:
    """Newton's method. Every iterate bounds the boundary from below, so only IS_SHARP rests on converging."""
    size = setting[TRUE_SIZE] * math.sqrt(setting[MEAN_EIGENVALUE])
    centre = max(-9.0, min(9.0, -setting[TRUE_INTERCEPT] / size))
    for i in range(2 * _SIDE_NODES):
        put_input(signs, 0, i, size * (centre + _node_offset(i)) + setting[TRUE_INTERCEPT])
    run_rows(signs, 2 * _SIDE_NODES)
    t0, t1, previous = 0.0, 0.0, math.inf
    for _ in range(200):
        distance = slope0 = slope1 = curvature00 = curvature01 = curvature11 = 0.0
        for right in range(2):
            side = 2.0 * right - 1.0
            for i in range(2 * _SIDE_NODES):
                put_input(overshoot, 0, i, side * (t0 + t1 * _node_offset(i)))
            run_rows(overshoot, 2 * _SIDE_NODES)
            for i in range(2 * _SIDE_NODES):
                x, rising = _node_offset(i), 0.0
                for positive in range(2):
                    is_free = free // ((1 + right) * (1 + 3 * positive)) % 2 == 1
                    rising += 0.0 if is_free else get_output(signs, positive, i)
                weight = rising * _NODE_SPACING * -math.expm1(-abs(x)) * math.exp(-((centre + x) ** 2) / 2.0)
                weight /= math.sqrt(2.0 * math.pi)
                pull, bend = side * weight * get_output(overshoot, 1, i), weight * get_output(overshoot, 2, i)
                distance += weight * get_output(overshoot, 0, i)
                slope0, slope1 = slope0 + pull, slope1 + pull * x
                curvature00, curvature01, curvature11 = (
                    curvature00 + bend,
                    curvature01 + bend * x,
                    curvature11 + bend * x * x,
                )
        setting[BOUNDARY] = max(setting[BOUNDARY], min(1.0 / distance, _SEPARABLE))
        if abs(previous - distance) <= 1e-12 * distance:
            return
        if distance * _SEPARABLE < 1.0:
            is_noiseless = setting[NOISE_SIZE] == 0.0 and setting[OUTLIER_SIZE] == 0.0
            setting[BOUNDARY] = math.inf if is_noiseless else _SEPARABLE
            break
        previous = distance
        if setting[HAS_INTERCEPT]:
            determinant = curvature00 * curvature11 - curvature01 * curvature01
            t0 -= (curvature11 * slope0 - curvature01 * slope1) / determinant
            t1 -= (curvature00 * slope1 - curvature01 * slope0) / determinant
        else:
            t1 -= slope1 / curvature11
    setting[IS_SHARP] = 0.0


@lean
def _node_offset(i: int) -> float:
    offset = math.log1p(math.exp(_FIRST_NODE + _NODE_SPACING * (i % _SIDE_NODES)))
    return offset if i < _SIDE_NODES else -offset


def pull_growth(jet: Rows) -> float:
    """The power of a far outlier's size with which its pull on the fit grows: 1 for the square loss."""
    near, far = max(_pull(jet, -1e8), _pull(jet, 1e8)), max(_pull(jet, -1e12), _pull(jet, 1e12))
    growth = np.floor(1e3 * math.log(far / near) / math.log(1e4) + 0.5) / 1e3
    return 0.0 if growth < 0.06 else min(growth, 1.0)  # a logarithm's growth looks like a small power


def _pull(jet: Rows, y: float) -> float:
    """How far the row drags u from 0 against a unit spring, by bisection in the logarithm."""
    side = -1.0 if jet_at(jet, JET_SLOPE, 0.0, y) > 0.0 else 1.0
    lower, upper = 1.0, 1e30
    for _ in range(20):
        middle = math.sqrt(lower * upper)
        if -side * jet_at(jet, JET_SLOPE, side * middle, y) > middle:
            lower = middle
        else:
            upper = middle
    return lower


def may_tie(setting: np.ndarray, loss: np.ndarray, penalty: np.ndarray) -> bool:
    """Whether each term of a convex objective attains its minimum, and the penalty does so along a stretch."""
    is_attained = True
    for k in range(int(setting[RESPONSE_COUNT])):
        left, right = loss[LEFT_SLOPES + k], loss[RIGHT_SLOPES + k]
        is_attained = is_attained and (left < 0.0 < right or (loss[HAS_FLAT] > 0.0 and left <= 0.0 <= right))
    is_zero = penalty[LEFT_SLOPES] == 0.0 and penalty[RIGHT_SLOPES] == 0.0
    return is_attained and (penalty[HAS_FLAT] > 0.0 or (is_zero and loss[HAS_FLAT] > 0.0))


def has_room(setting: np.ndarray, projection: Rows) -> bool:
    """Whether many fits minimise every term at once: a compass search for a Gordon's ratio below 1."""
    slope, log_scatter, shift, stride = 1.0, 0.0, 0.0, 1.0
    least = _gordon_ratio(setting, projection, slope, log_scatter, shift)
    for _ in range(100):
        if least < 0.9999 or stride < 0.004:
            break
        before = least
        for axis in range(2 + int(setting[HAS_INTERCEPT])):
            for step in (-stride, stride):
                # Past a bounded stretch only slope/scatter matters, so the scatter takes the slope with it.
                new_slope = slope + step * (0.1 + abs(slope)) if axis == 0 else slope
                new_slope *= math.exp(step) if axis == 1 and log_scatter > 0.0 else 1.0
                new_scatter = max(-9.0, min(5.0, log_scatter + step)) if axis == 1 else log_scatter
                new_shift = shift + step * (1.0 + abs(shift)) if axis == 2 else shift
                ratio = _gordon_ratio(setting, projection, new_slope, new_scatter, new_shift)
                if ratio < least:
                    least, slope, log_scatter, shift = ratio, new_slope, new_scatter, new_shift
        stride *= 1.0 if least < 0.9999 * before else 0.5
    return least < 0.9999


def _gordon_ratio(
    setting: np.ndarray, projection: Rows, slope: float, log_scatter: float, shift: float
) -> float:
    put_input(projection, 0, 0, slope)
    put_input(projection, 1, 0, setting[TRUE_SIZE] * math.exp(log_scatter))
    put_input(projection, 2, 0, setting[TRUE_INTERCEPT] + shift)
    run_rows(projection, 1)
    ratio = get_output(projection, 0, 0)
    return ratio if ratio == ratio else math.inf
