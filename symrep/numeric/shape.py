"""The shape of a loss or penalty at given values of its parameters: its curvature, its ends and its wells.

The jumps at its kinks are exact. The rest comes from a scan on both sides of each feature: a kink, or a place where
a smooth formula may change fast. Every test is relative, since a penalty of size 1e-10 is no more convex than one of
size 1. Exported solvers carry this code, so a shape is a vector of floats. `traits` reads it by name.
"""

import math

import numpy as np

from symrep.native.jit import lean
from symrep.numeric.calling import call
from symrep.numeric.layout import ROW
from symrep.numeric.rows import Rows

MOST_RESPONSES, MOST_WELLS = 6, 24
# The entries of a shape:
#   LEAST_CURVATURE            -inf at a jump, a concave corner or a cusp, or where the formula is undefined
#   GREATEST_CURVATURE         inf if it has a corner
#   GREATEST_VALUE             within 1e100 of 0
#   SLOPE_RIGHT_OF_ZERO        the greatest among the responses
#   HAS_FLAT                   1 if it has a kink, and its slope is 0 along some stretch
#   WELL_COUNT                 how many local minima are in WELLS, the deepest few for each response
#   LEFT_SLOPES, RIGHT_SLOPES  far beyond its last feature, for each response
#   WELLS                      the entries of each local minimum in turn
LEAST_CURVATURE, GREATEST_CURVATURE, GREATEST_VALUE, SLOPE_RIGHT_OF_ZERO = range(4)
HAS_FLAT, WELL_COUNT, LEFT_SLOPES = range(4, 7)
RIGHT_SLOPES = LEFT_SLOPES + MOST_RESPONSES
WELLS = RIGHT_SLOPES + MOST_RESPONSES
WELL_PLACE, WELL_RESPONSE, WELL_VALUE, WELL_SIZE = range(4)
SHAPE_SIZE = WELLS + WELL_SIZE * MOST_WELLS

# The outputs of a formula's `jet` kernel.
JET_VALUE, JET_SLOPE, JET_CURVATURE = range(3)
# Those of its `features` kernel: the slope just right of 0, and then these for each feature in turn.
FEATURE_PLACE, IS_KINK, VALUE_JUMP, SLOPE_JUMP, SINGULAR_CURVATURE, FEATURE_SIZE = range(6)
_REFINING_POINTS = 200


@lean
def run_rows(rows: Rows, count: int) -> None:
    """Run a kernel on the first `count` entries of its inputs. An exported solver has its own version."""
    call(rows.address, rows.settings, rows.work, count)


@lean
def put_input(rows: Rows, which: int, entry: int, value: float) -> None:
    if which < rows.inputs:  # a penalty has no response
        rows.work[which * ROW + entry] = value


@lean
def get_output(rows: Rows, which: int, entry: int) -> float:
    return rows.work[(rows.inputs + which) * ROW + entry]


@lean
def jet_at(jet: Rows, which: int, x: float, y: float) -> float:
    put_input(jet, 0, 0, x)
    put_input(jet, 1, 0, y)
    run_rows(jet, 1)
    return get_output(jet, which, 0)


@lean
def find_features(features: Rows, y: float) -> int:
    """Run the kernel for one response, at no distance from the kinks. Returns how many features there are."""
    put_input(features, 0, 0, 0.0)
    put_input(features, 1, 0, y)
    run_rows(features, 1)
    return features.outputs // FEATURE_SIZE


@lean
def feature(features: Rows, i: int, which: int) -> float:
    return get_output(features, 1 + FEATURE_SIZE * i + which, 0)


@lean
def well(shape: np.ndarray, k: int, which: int) -> float:
    return shape[WELLS + WELL_SIZE * k + which]


@lean
def describe(jet: Rows, features: Rows, responses: np.ndarray, count: int, shape: np.ndarray) -> None:
    """Fill `shape` from scans about each of the formula's features, at each of `count` responses."""
    shape[LEAST_CURVATURE], shape[HAS_FLAT], shape[WELL_COUNT] = math.inf, 0.0, 0.0
    shape[GREATEST_CURVATURE] = shape[GREATEST_VALUE] = shape[SLOPE_RIGHT_OF_ZERO] = -math.inf
    for k in range(count):
        y, first_well, farthest, typical_slope = responses[k], int(shape[WELL_COUNT]), 1.0, 0.0
        places = find_features(features, y)
        if not get_output(features, 0, 0) <= shape[SLOPE_RIGHT_OF_ZERO]:
            shape[SLOPE_RIGHT_OF_ZERO] = get_output(features, 0, 0)
        for i in range(places):
            place = feature(features, i, FEATURE_PLACE)
            if abs(place) < math.inf:
                farthest = max(farthest, abs(place))
                for side in (-1.0, 1.0):
                    typical_slope = max(typical_slope, abs(jet_at(jet, JET_SLOPE, place + side, y)))
        for i in range(places):
            place, is_kink = feature(features, i, FEATURE_PLACE), feature(features, i, IS_KINK) > 0.0
            is_new = abs(place) < math.inf
            for j in range(i):
                is_new = is_new and feature(features, j, FEATURE_PLACE) != place
            if is_new:
                _note_jumps(jet, features, i, y, shape)
                points = _scan_line(jet, place, y)
                _note_levels(jet, points, place, is_kink, shape)
                _note_wells(jet, points, y, first_well, first_well + MOST_WELLS // count, shape)
                _clip_far_curvatures(jet, points, 1e4 * (1.0 + abs(place)))
                _note_least_curvature(jet, points, y, is_kink, min(typical_slope, 1.0), shape)
        shape[LEFT_SLOPES + k] = jet_at(jet, JET_SLOPE, -1e15 * farthest, y)
        shape[RIGHT_SLOPES + k] = jet_at(jet, JET_SLOPE, 1e15 * farthest, y)
        for far in (-1e100, 1e100):
            height = jet_at(jet, JET_VALUE, far, y)
            shape[GREATEST_VALUE] = max(shape[GREATEST_VALUE], height) if height == height else math.inf


@lean
def describe_parabola(jet: Rows, shape: np.ndarray) -> None:
    """`describe` with no scan, for a polynomial of one variable and degree at most 2. `shape` starts as zeros."""
    curvature, slope = jet_at(jet, JET_CURVATURE, 0.0, 0.0), get_output(jet, JET_SLOPE, 0)
    shape[LEAST_CURVATURE] = shape[GREATEST_CURVATURE] = curvature if abs(curvature) < math.inf else -math.inf
    shape[SLOPE_RIGHT_OF_ZERO] = shape[LEFT_SLOPES] = shape[RIGHT_SLOPES] = slope
    shape[GREATEST_VALUE] = get_output(jet, JET_VALUE, 0) if curvature == slope == 0.0 else math.inf
    if curvature != 0.0:
        shape[LEFT_SLOPES], shape[RIGHT_SLOPES] = -curvature * math.inf, curvature * math.inf
    if curvature < 0.0:
        shape[GREATEST_VALUE] = jet_at(jet, JET_VALUE, -slope / curvature, 0.0)


def confine(shape: np.ndarray, low: float, high: float) -> None:
    """Make the shape of a penalty that of one which is infinite outside these bounds."""
    if low > -math.inf or high < math.inf:
        if is_linear(shape) and shape[LEFT_SLOPES] == 0.0:
            shape[HAS_FLAT] = 1.0
        shape[GREATEST_CURVATURE] = shape[GREATEST_VALUE] = math.inf
        shape[LEFT_SLOPES] = -math.inf if low > -math.inf else shape[LEFT_SLOPES]
        shape[RIGHT_SLOPES] = math.inf if high < math.inf else shape[RIGHT_SLOPES]


@lean
def _note_jumps(jet: Rows, features: Rows, i: int, y: float, shape: np.ndarray) -> None:
    """Branches need meet to only 9 digits for a formula to be convex, so that it can be typed with decimals."""
    place, slope_jump = feature(features, i, FEATURE_PLACE), feature(features, i, SLOPE_JUMP)
    height = slope = 0.0
    for side in (-1.0, 1.0):
        x = place + side * (abs(place) / 100.0 + 1e-100)
        height = max(height, abs(jet_at(jet, JET_VALUE, x, y)))
        slope = max(slope, abs(jet_at(jet, JET_SLOPE, x, y)))
    if feature(features, i, VALUE_JUMP) > 1e-9 * (height + slope * abs(place)) or slope_jump < -1e-9 * slope:
        shape[LEAST_CURVATURE] = -math.inf
    if slope_jump != 0.0:
        shape[GREATEST_CURVATURE] = math.inf


@lean
def _scan_line(jet: Rows, centre: float, y: float) -> int:
    """Run `jet` on rising points that close in geometrically on `centre` from both sides. Returns how many."""
    nearest, half = 1e-12 * abs(centre) + 1e-100, 0
    offset = nearest
    while offset < 1e15 + 1e6 * abs(centre):
        half, offset = half + 1, _next_offset(offset)
    offset = nearest
    for i in range(half):
        put_input(jet, 0, half - 1 - i, centre - offset)
        put_input(jet, 0, half + i, centre + offset)
        offset = _next_offset(offset)
    for i in range(2 * half):
        put_input(jet, 1, i, y)
    run_rows(jet, 2 * half)
    return 2 * half


@lean
def _next_offset(offset: float) -> float:
    return offset * (1.016 if 0.01 < offset < 1e3 else 1.15 if 1e-12 < offset < 1e12 else 3.0)


@lean
def _scanned_place(jet: Rows, i: int) -> float:
    return jet.work[i]


@lean
def _note_levels(jet: Rows, points: int, centre: float, is_kink: bool, shape: np.ndarray) -> None:
    """The greatest value and curvature, whether the formula is defined, and whether it is flat beside a kink."""
    for i in range(points):
        x, height = _scanned_place(jet, i), get_output(jet, JET_VALUE, i)
        shape[GREATEST_VALUE] = max(shape[GREATEST_VALUE], height)
        shape[GREATEST_CURVATURE] = max(shape[GREATEST_CURVATURE], get_output(jet, JET_CURVATURE, i))
        if height != height and abs(x) < 100.0:  # farther out, a NaN could be overflow
            shape[LEAST_CURVATURE] = -math.inf
        # Any nearer to the kink, a slope of 0 could be underflow.
        is_beside = abs(x - centre) > (abs(centre) / 1e6 if centre != 0.0 else 0.01)
        if is_kink and is_beside and get_output(jet, JET_SLOPE, i) == 0.0:
            shape[HAS_FLAT] = 1.0


@lean
def _note_wells(jet: Rows, points: int, y: float, first: int, last: int, shape: np.ndarray) -> None:
    """Keep the deepest local minima for this response, as the wells from `first` up to `last`."""
    falling = -1  # the last point at which the formula fell, unless it has risen since
    for i in range(points):
        slope = get_output(jet, JET_SLOPE, i)
        if slope > 0.0 and falling >= 0:
            left, right = _scanned_place(jet, falling), _scanned_place(jet, i)
            height = min(get_output(jet, JET_VALUE, falling), get_output(jet, JET_VALUE, i))
            _keep_well((left + right) / 2.0, right - left, y, height, first, last, shape)
        falling = i if slope < 0.0 else -1 if slope > 0.0 else falling


@lean
def _keep_well(
    x: float, width: float, y: float, height: float, first: int, last: int, shape: np.ndarray
) -> None:
    """It takes the place of itself as seen from another feature, else a free place, else the shallowest well's."""
    count = int(shape[WELL_COUNT])
    slot = count if count < last else first
    for k in range(first, count):
        if abs(well(shape, k, WELL_PLACE) - x) <= width + abs(x) / 1e3:
            slot = k
            break
        if slot < count and well(shape, k, WELL_VALUE) > well(shape, slot, WELL_VALUE):
            slot = k
    if slot == count or height < well(shape, slot, WELL_VALUE):
        start = WELLS + WELL_SIZE * slot
        shape[start + WELL_PLACE], shape[start + WELL_RESPONSE], shape[start + WELL_VALUE] = x, y, height
        shape[WELL_COUNT] = max(count, slot + 1)


@lean
def _clip_far_curvatures(jet: Rows, points: int, far: float) -> None:
    """Rounding can swamp the curvature beyond `far`, so it is negative there only where the slope does fall."""
    for i in range(points):
        before = get_output(jet, JET_SLOPE, max(i - 1, 0))
        after = get_output(jet, JET_SLOPE, min(i + 1, points - 1))
        if abs(_scanned_place(jet, i)) > far and not after < before - 1e-3 * abs(before):
            jet.work[(jet.inputs + JET_CURVATURE) * ROW + i] = max(get_output(jet, JET_CURVATURE, i), 0.0)


@lean
def _note_least_curvature(
    jet: Rows, points: int, y: float, is_kink: bool, typical_slope: float, shape: np.ndarray
) -> None:
    """The least in the scan, refined by a second scan between its two neighbours."""
    at = _most_concave(jet, points, typical_slope)
    least, half = _curvature(jet, at, typical_slope), points // 2
    # A cusp, like that of sqrt(Abs(x)): the curvature is still falling at the nearest point to the kink.
    if is_kink and least < 0.0 and half - 1 <= at <= half:
        is_cusp = least < 1.005 * _curvature(jet, at + 1 if at == half else at - 1, typical_slope)
        least = -math.inf if is_cusp else least
    lower, upper = _scanned_place(jet, max(at - 1, 0)), _scanned_place(jet, min(at + 1, points - 1))
    for i in range(_REFINING_POINTS):
        put_input(jet, 0, i, lower + (upper - lower) * (i + 0.3) / _REFINING_POINTS)
        put_input(jet, 1, i, y)
    run_rows(jet, _REFINING_POINTS)
    refined = _curvature(jet, _most_concave(jet, _REFINING_POINTS, typical_slope), typical_slope)
    shape[LEAST_CURVATURE] = min(shape[LEAST_CURVATURE], least, refined)


@lean
def _most_concave(jet: Rows, points: int, typical_slope: float) -> int:
    at, least = 0, math.inf
    for i in range(points):
        curvature = _curvature(jet, i, typical_slope)
        if curvature < least:
            at, least = i, curvature
    return at


@lean
def _curvature(jet: Rows, i: int, typical_slope: float) -> float:
    """At a point of the scan: 0 where only rounding makes it negative, and inf where it overflowed."""
    curvature = get_output(jet, JET_CURVATURE, i)
    if not abs(curvature) < math.inf:
        return math.inf
    rounding = 1e-14 * (typical_slope + abs(get_output(jet, JET_SLOPE, i)))
    return 0.0 if -rounding < curvature < 0.0 else curvature


def is_convex(shape: np.ndarray) -> bool:
    return shape[LEAST_CURVATURE] >= 0.0


def is_linear(shape: np.ndarray) -> bool:
    """Whether a penalty is convex with one slope at both ends, and so restrains the fit no more than none does."""
    return shape[LEAST_CURVATURE] == 0.0 and shape[LEFT_SLOPES] == shape[RIGHT_SLOPES]


def is_confining(shape: np.ndarray) -> bool:
    """Whether a penalty rises without end on both sides."""
    return shape[LEFT_SLOPES] < 0.0 < shape[RIGHT_SLOPES]


def is_ridge(shape: np.ndarray) -> bool:
    """Whether a penalty is a constant plus a multiple of b**2."""
    spread = shape[GREATEST_CURVATURE] - shape[LEAST_CURVATURE]
    return shape[SLOPE_RIGHT_OF_ZERO] == 0.0 and spread <= 1e-12 * abs(shape[LEAST_CURVATURE]) < math.inf
