"""The shape of a loss or penalty at given values of its parameters: its least curvature, its ends and its wells.

Exported solvers carry this code, so it keeps to the runtime's subset of Python. Every test is relative, since a
penalty of size 1e-10 is no more convex than one of size 1.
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
#   CEILING                    its greatest value within 1e100 of 0
#   HAS_FLAT                   1 if it has a kink, and its slope is 0 along some stretch
#   WELL_COUNT                 how many local minima follow, the deepest few for each response
#   LEFT_SLOPES, RIGHT_SLOPES  far beyond its last feature, for each response
#   WELLS                      the position, response and value of each local minimum
LEAST_CURVATURE, CEILING, HAS_FLAT, WELL_COUNT, LEFT_SLOPES = range(5)
RIGHT_SLOPES = LEFT_SLOPES + MOST_RESPONSES
WELLS = RIGHT_SLOPES + MOST_RESPONSES
SHAPE_SIZE = WELLS + 3 * MOST_WELLS

JET_VALUE, JET_SLOPE, JET_CURVATURE = range(3)
_CLOSE_LOOK = 200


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
def describe(jet: Rows, features: Rows, responses: np.ndarray, count: int, shape: np.ndarray) -> None:
    """Fill `shape` from scans about each of the formula's features, at each of `count` responses."""
    shape[LEAST_CURVATURE], shape[CEILING], shape[HAS_FLAT], shape[WELL_COUNT] = math.inf, -math.inf, 0.0, 0.0
    places = features.outputs // 4
    for k in range(count):
        y, first_well, reach, steepness = responses[k], int(shape[WELL_COUNT]), 1.0, 0.0
        put_input(features, 0, 0, y)
        run_rows(features, 1)
        for i in range(places):
            place = get_output(features, i, 0)
            if abs(place) < math.inf:
                reach = max(reach, abs(place))
                for side in (-1.0, 1.0):
                    steepness = max(steepness, abs(jet_at(jet, JET_SLOPE, place + side, y)))
        for i in range(places):
            place, is_kink = get_output(features, i, 0), get_output(features, 3 * places + i, 0) > 0.0
            is_new = abs(place) < math.inf
            for j in range(i):
                is_new = is_new and get_output(features, j, 0) != place
            if is_new:
                rise, turn = get_output(features, places + i, 0), get_output(features, 2 * places + i, 0)
                if _is_broken(jet, place, y, rise, turn):
                    shape[LEAST_CURVATURE] = -math.inf
                points = _scan_line(jet, place, y)
                _note_levels(jet, points, place, is_kink, shape)
                _note_wells(jet, points, y, first_well, first_well + MOST_WELLS // count, shape)
                _doubt_far_curvatures(jet, points, 1e4 * (1.0 + abs(place)))
                _note_curvature(jet, points, y, is_kink, min(steepness, 1.0), shape)
        shape[LEFT_SLOPES + k] = jet_at(jet, JET_SLOPE, -1e15 * reach, y)
        shape[RIGHT_SLOPES + k] = jet_at(jet, JET_SLOPE, 1e15 * reach, y)
        for far in (-1e100, 1e100):
            height = jet_at(jet, JET_VALUE, far, y)
            shape[CEILING] = max(shape[CEILING], height) if height == height else math.inf


@lean
def _is_broken(jet: Rows, place: float, y: float, rise: float, turn: float) -> bool:
    """Whether the value jumps or the slope falls at `place`, by more than the rounding of those beside it."""
    height = steepness = 0.0
    for side in (-1.0, 1.0):
        x = place + side * (abs(place) / 100.0 + 1e-100)
        height = max(height, abs(jet_at(jet, JET_VALUE, x, y)))
        steepness = max(steepness, abs(jet_at(jet, JET_SLOPE, x, y)))
    return rise > 1e-9 * (height + steepness * abs(place)) or turn < -1e-9 * steepness


@lean
def _scan_line(jet: Rows, centre: float, y: float) -> int:
    """Run `jet` on rising points that crowd geometrically towards `centre` from both sides. Returns how many."""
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
def _note_levels(jet: Rows, points: int, centre: float, is_kink: bool, shape: np.ndarray) -> None:
    for i in range(points):
        height = get_output(jet, JET_VALUE, i)
        shape[CEILING] = max(shape[CEILING], height)
        if height != height and abs(jet.work[i]) < 100.0:
            shape[LEAST_CURVATURE] = -math.inf
        # Any nearer to the kink, a slope of 0 could be underflow.
        is_beside = abs(jet.work[i] - centre) > (abs(centre) / 1e6 if centre != 0.0 else 0.01)
        if is_kink and is_beside and get_output(jet, JET_SLOPE, i) == 0.0:
            shape[HAS_FLAT] = 1.0


@lean
def _note_wells(jet: Rows, points: int, y: float, first: int, last: int, shape: np.ndarray) -> None:
    """Keep the deepest local minima for this response, as the wells from `first` up to `last`."""
    falling = -1  # the last point at which the formula fell, unless it has risen since
    for i in range(points):
        slope = get_output(jet, JET_SLOPE, i)
        if slope > 0.0 and falling >= 0:
            x, width = (jet.work[falling] + jet.work[i]) / 2.0, jet.work[i] - jet.work[falling]
            height = min(get_output(jet, JET_VALUE, falling), get_output(jet, JET_VALUE, i))
            _keep_well(x, width, y, height, first, last, shape)
        falling = i if slope < 0.0 else -1 if slope > 0.0 else falling


@lean
def _keep_well(
    x: float, width: float, y: float, height: float, first: int, last: int, shape: np.ndarray
) -> None:
    count = int(shape[WELL_COUNT])
    slot = count if count < last else first
    for k in range(first, count):
        if abs(shape[WELLS + 3 * k] - x) <= width + abs(x) / 1e3:  # seen from another centre too
            slot = k
            break
        if slot < count and shape[WELLS + 3 * k + 2] > shape[WELLS + 3 * slot + 2]:
            slot = k
    if slot == count or height < shape[WELLS + 3 * slot + 2]:
        shape[WELLS + 3 * slot], shape[WELLS + 3 * slot + 1], shape[WELLS + 3 * slot + 2] = x, y, height
        shape[WELL_COUNT] = max(count, slot + 1)


@lean
def _doubt_far_curvatures(jet: Rows, points: int, far: float) -> None:
    """Rounding can swamp the curvature beyond `far`, so it counts there only where the slope does fall."""
    for i in range(points):
        before, after = (
            get_output(jet, JET_SLOPE, max(i - 1, 0)),
            get_output(jet, JET_SLOPE, min(i + 1, points - 1)),
        )
        if abs(jet.work[i]) > far and not after < before - 1e-3 * abs(before):
            jet.work[(jet.inputs + JET_CURVATURE) * ROW + i] = max(get_output(jet, JET_CURVATURE, i), 0.0)


@lean
def _note_curvature(
    jet: Rows, points: int, y: float, is_kink: bool, steepness: float, shape: np.ndarray
) -> None:
    at = _most_concave(jet, points, steepness)
    least, half = _true_curvature(jet, at, steepness), points // 2
    # A cusp, like that of sqrt(Abs(x)): the curvature is still falling at the nearest point to the kink.
    if is_kink and least < 0.0 and half - 1 <= at <= half:
        is_cusp = least < 1.005 * _true_curvature(jet, at + 1 if at == half else at - 1, steepness)
        least = -math.inf if is_cusp else least
    lower, upper = jet.work[max(at - 1, 0)], jet.work[min(at + 1, points - 1)]
    for i in range(_CLOSE_LOOK):
        put_input(jet, 0, i, lower + (upper - lower) * (i + 0.3) / _CLOSE_LOOK)
        put_input(jet, 1, i, y)
    run_rows(jet, _CLOSE_LOOK)
    closer = _true_curvature(jet, _most_concave(jet, _CLOSE_LOOK, steepness), steepness)
    shape[LEAST_CURVATURE] = min(shape[LEAST_CURVATURE], least, closer)


@lean
def _most_concave(jet: Rows, points: int, steepness: float) -> int:
    at, least = 0, math.inf
    for i in range(points):
        curvature = _true_curvature(jet, i, steepness)
        if curvature < least:
            at, least = i, curvature
    return at


@lean
def _true_curvature(jet: Rows, i: int, steepness: float) -> float:
    """0 where only rounding makes it negative, and inf where it overflowed."""
    curvature = get_output(jet, JET_CURVATURE, i)
    if not abs(curvature) < math.inf:
        return math.inf
    rounding = 1e-14 * (steepness + abs(get_output(jet, JET_SLOPE, i)))
    return 0.0 if -rounding < curvature < 0.0 else curvature


def holds_nothing(shape: np.ndarray) -> bool:
    """Whether a penalty is linear: convex, with one slope at both ends."""
    return shape[LEAST_CURVATURE] >= 0.0 and shape[LEFT_SLOPES] == shape[RIGHT_SLOPES]


def confines(shape: np.ndarray) -> bool:
    """Whether a penalty rises without end on both sides."""
    return shape[LEFT_SLOPES] < 0.0 < shape[RIGHT_SLOPES]
