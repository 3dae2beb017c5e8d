"""A node: a point on a branch of solutions, as a row of floats. `bordered.py` says what its coordinates are.

It begins with vectors that have an entry for each coordinate:

    place       the coordinates
    tangent     their derivatives in the length along the branch
    weights     the length of a unit change in each
    imbalance   `unknown - side`, or the side of an implicit equation. What is within rounding of 0 is 0
    factors     what turns the imbalance into the free energy's slope, or 1 if that is not known

Then come the Jacobian of the imbalance in the unknowns themselves, the free energy's relative error, the free energy,
and a row of the driver's answers.
"""

import math

import numpy as np

from symrep.native.jit import inner, lean
from symrep.numeric.bordered import (
    FACTORS_AT,
    HIGH,
    INFINITE,
    IS_EXPLICIT,
    LOW,
    NOTHING,
    OWN_WORK,
    SCRATCH,
    SIGN,
    TYPICAL,
    is_held,
    run_own,
    value_at,
)
from symrep.numeric.state import LAST_DIGIT, OUTCOME_COLUMNS, State

PLACE, TANGENT, WEIGHTS, IMBALANCE, FACTORS, JACOBIAN = range(6)
# The length of the parameter's whole range. A factor e in a positive unknown has a length of about 1.
RANGE_LENGTH = 8.0


def layout(coordinates: int, values: int) -> np.dtype:
    """The same row with named fields, for NumPy."""
    vectors = [(name, float, coordinates) for name in ("place", "tangent", "weights", "imbalance", "factors")]
    outcome = [(name, float) for name in ("residual", "error", "status")]
    matrix = ("jacobian", float, (coordinates, coordinates))
    energy = [("energy_error", float), ("energy", float)]
    return np.dtype([*vectors, matrix, *energy, ("values", float, values), *outcome])


@inner
def answer_at(s: State) -> int:
    return (JACOBIAN + s.m) * s.m + 2


@inner
def status_at(s: State) -> int:
    return answer_at(s) + s.n + s.results + OUTCOME_COLUMNS - 1


@inner
def set_weights(s: State, node: np.ndarray) -> None:
    """Lengths are relative, so that a feature is resolved whatever its scale. The constants were set by trial."""
    work = s.work
    for i in range(1, s.m):
        typical = work[TYPICAL + i]
        place = node[i] if node[i] == node[i] else math.log(typical) if work[SIGN + i] else 0.0
        # Steps lengthen with the distance from the typical size, or an exponential tail would take thousands.
        weight = (
            3.0 / (3.0 + abs(place - math.log(typical))) if work[SIGN + i] else 2.0 / (typical + abs(place))
        )
        node[WEIGHTS * s.m + i] = weight
    share = 1.0 / (work[HIGH] - work[LOW])
    if work[SIGN]:  # a range that excludes 0 is resolved on a linear axis and on a logarithmic one
        share = max(share * math.exp(node[0]), 1.0 / abs(math.log(work[HIGH] / work[LOW])))
    node[WEIGHTS * s.m] = RANGE_LENGTH * share if work[LOW] < work[HIGH] else 1.0


@inner
def linearise(s: State, node: np.ndarray, depth: float) -> None:
    """Fill in what the equations say about stability. The last run of the system's own kernel was at the node.

    At an edge, slopes such as that of sqrt(q) are lost to rounding. So they are taken a little inside, at `depth` times
    the unknown's typical size.
    """
    work, own, n = s.work, s.work[OWN_WORK:], s.n - 1
    is_on_edge, is_infinite, energy = False, False, own[n * (n + 2) + s.results - 1]
    for i in range(1, s.m):
        side = own[n + i - 1]
        imbalance = own[i - 1] - side if work[IS_EXPLICIT + i] else side
        # An average has rounding within it, which the kernel's bound does not follow.
        rounding = (
            1e3 * LAST_DIGIT * (own[n * (n + 2) + s.results + i - 1] + work[TYPICAL + i] * (s.axes > 0))
        )
        node[IMBALANCE * s.m + i] = 0.0 if abs(imbalance) <= rounding + work[NOTHING] else imbalance
        is_on_edge = is_on_edge or (is_held(work, i) and work[SIGN + i] != 0.0)
        is_infinite = is_infinite or abs(own[i - 1]) > work[INFINITE]
    # An iterated conjugate that is infinite would not follow the unknown back from the edge.
    if is_on_edge and not is_infinite:
        # A free energy that goes as the logarithm of the vanishing unknown is infinite at the edge. Where its terms
        # cancel there, that is told from further inside.
        is_lost = not LAST_DIGIT * own[n * (n + 3) + 2 * s.results - 1] < 1e-6 * (1.0 + abs(energy))
        is_lost = is_lost or abs(energy) > work[INFINITE] ** 0.5
        shallow = _energy_inside(s, node, 1e3 * depth) if is_lost else energy
        inside = _energy_inside(s, node, depth)
        for i in range(
            1, s.m
        ):  # a term in 1/sqrt(q) that averages to 0 leaves a huge rounding at the edge itself
            just_inside = abs(own[i - 1] - own[n + i - 1] if work[IS_EXPLICIT + i] else own[n + i - 1])
            if is_held(work, i) and just_inside < 1e-3 * min(1.0, abs(node[IMBALANCE * s.m + i])):
                node[IMBALANCE * s.m + i] = 0.0
        fall = inside - shallow if is_lost else energy - inside
        energy = math.copysign(math.inf, fall) if abs(fall) > 1e-3 * (1.0 + abs(shallow)) else energy
    node[answer_at(s) - 1] = energy
    for j in range(1, s.m):
        node[FACTORS * s.m + j] = own[int(work[FACTORS_AT]) + j - 1] if work[FACTORS_AT] else 1.0
        for i in range(s.m, s.n):
            work[SCRATCH + i] = _total_slope(s, i, j, i)
        for i in range(1, s.m):
            slope = _total_slope(s, i, j, s.n)
            node[(JACOBIAN + i) * s.m + j] = (i == j) - slope if work[IS_EXPLICIT + i] else slope


@inner
def _energy_inside(s: State, node: np.ndarray, depth: float) -> float:
    work, n = s.work, s.n - 1
    for i in range(1, s.m):
        if is_held(work, i):
            work[OWN_WORK + i - 1] = work[SIGN + i] * work[TYPICAL + i] * depth
    run_own(s.settings, work, value_at(work, 0, node[0]))
    return work[OWN_WORK + n * (n + 2) + s.results - 1]


@inner
def _total_slope(s: State, i: int, j: int, computed_before: int) -> float:
    """That of side i in unknown j, directly and through the computed unknowns, whose own slopes are in SCRATCH."""
    partials = s.work[OWN_WORK + (i + 1) * (s.n - 1) - 1 :]
    total = partials[j]
    for k in range(s.m, computed_before):
        if s.work[SCRATCH + k] != 0.0:
            total += partials[k] * s.work[SCRATCH + k]
    return total


@lean
def interpolate(nodes: np.ndarray, size: int, positions: np.ndarray, guesses: np.ndarray) -> None:
    """Write a place, a tangent and weights for each position along a branch: 2.5 is halfway from node 2 to node 3."""
    for k in range(len(positions)):
        first = max(min(int(positions[k]), len(nodes) - 2), 0)
        a, b, share = nodes[first], nodes[min(first + 1, len(nodes) - 1)], positions[k] - first
        length = chord_length(a, b, size)
        for i in range(size):
            guesses[k, i] = _cubic(a, b, size, i, length, share)
            guesses[k, TANGENT * size + i] = b[i] - a[i] if a[i] == a[i] else 0.0
            guesses[k, WEIGHTS * size + i] = a[WEIGHTS * size + i]


@lean
def find_positions(nodes: np.ndarray, size: int, parameters: np.ndarray, positions: np.ndarray) -> None:
    """Where a stretch of a branch, along which the parameter's coordinate rises, has each of these values of it."""
    for k in range(len(parameters)):
        first = 0
        while first < len(nodes) - 2 and nodes[first + 1, 0] < parameters[k]:
            first += 1
        a, b, low, high = nodes[first], nodes[min(first + 1, len(nodes) - 1)], 0.0, 1.0
        length = chord_length(a, b, size)
        for _ in range(36):
            share = (low + high) / 2.0
            low, high = (
                (share, high) if _cubic(a, b, size, 0, length, share) < parameters[k] else (low, share)
            )
        positions[k] = first + low


@lean
def find_hidden_turns(nodes: np.ndarray, size: int, positions: np.ndarray) -> int:
    """Where the parameter may turn twice within a step, since it has advanced far less than its slopes at both ends
    suggest. Writes the position of the interpolant's least slope in each such step, and returns how many."""
    count = 0
    for k in range(len(nodes) - 1):
        a, b = nodes[k], nodes[k + 1]
        first, last, length = a[TANGENT * size], b[TANGENT * size], chord_length(a, b, size)
        mean = (b[0] - a[0]) / length
        # The slope is first + linear * share + square * share**2.
        linear, square = 6.0 * mean - 4.0 * first - 2.0 * last, 3.0 * (first + last) - 6.0 * mean
        share = -linear / (2.0 * square)
        if first * last > 0.0 and first * square > 0.0 and 0.0 < share < 1.0:
            least = (first + linear * share / 2.0) * math.copysign(1.0, first)
            if least < 0.5 * min(abs(first), abs(last)) and length * abs(first) * a[WEIGHTS * size] > 1e-9:
                positions[count], count = k + min(max(share, 0.1), 0.9), count + 1
    return count


@inner
def chord_length(a: np.ndarray, b: np.ndarray, size: int) -> float:
    total = 0.0
    for i in range(size):
        if a[i] == a[i]:
            total += (b[i] - a[i]) ** 2 * a[WEIGHTS * size + i] * b[WEIGHTS * size + i]
    return math.sqrt(total)


@inner
def _cubic(a: np.ndarray, b: np.ndarray, size: int, i: int, length: float, share: float) -> float:
    """Hermite's interpolant of coordinate i."""
    rise = b[i] - a[i]
    early, late = length * a[TANGENT * size + i] - rise, rise - length * b[TANGENT * size + i]
    return a[i] + share * (rise + (1.0 - share) * ((1.0 - share) * early + share * late))
