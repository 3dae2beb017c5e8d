"""Pseudo-arclength continuation: step along the tangent, then solve on the plane across it (`bordered.py`).

Each node is confirmed as any of the driver's solutions is. The limits on steps were set by trial.
"""

import math

import numpy as np

from symrep.native.jit import inner, lean
from symrep.numeric.bordered import (
    ANCHOR,
    EFFORT_EACH,
    HIGH,
    IS_EXPLICIT,
    LOW,
    NEEDS_SLOPES,
    NORMAL,
    RUNS_LEFT,
    SIGN,
    TYPICAL,
    coordinate,
    is_held,
    shrinking_at,
    unknown_at,
    value_at,
)
from symrep.numeric.layout import POSITIVE
from symrep.numeric.newton import (
    ANY_ROOT,
    MAX_EFFORT,
    NEARBY_ROOT,
    evaluate,
    follow_flow,
    newton,
    solve_step,
    substitute,
)
from symrep.numeric.nodes import TANGENT, WEIGHTS, answer_at, chord_length, linearise, set_weights, status_at
from symrep.numeric.refinement import settle
from symrep.numeric.solver import confirmed
from symrep.numeric.state import (
    EFFORT,
    EQUATION_SCALE,
    ERROR_BOUND,
    EXHAUSTED,
    ITERATE,
    LEAST_SIZE,
    NOT_FOUND,
    NOT_STATIONARY,
    PIVOT,
    SMALL,
    SOLUTION,
    SOLVED,
    STEP,
    UNDEFINED,
    State,
    copy,
    move,
    raise_levels,
    reported,
    total_level,
    unit,
)
from symrep.numeric.stationarity import is_stationary

# What `follow` does with each node:
#   INSPECT   describes it as it stands
#   SEARCH    finds a rough solution from it at its own parameter, by Newton's method or else as RELAX does
#   RELAX     follows the flow of the equations from it, which leads to a stable solution from further off
#   CORRECT   solves on the plane through it that lies across its tangent
#   VERIFY    also checks that the free energy is flat there
#   MARCH     goes on from the first node, and fills the others
INSPECT, SEARCH, RELAX, CORRECT, VERIFY, MARCH = range(6)
# Why a march ends, unless it is for a status of the driver's.
AT_END_OF_RANGE, AT_A_STOP, STALLED, OUT_OF_NODES, AT_A_BOUND = range(-1, -6, -1)

LONGEST_STEP, _SHORT_STEP, SHORTEST_STEP = 0.4, 0.05, 1e-7
# The length within which a march has reached a stop, or may step over a point where another branch crosses.
NEAR = 1e-3
# The parameter's share of the tangent, below which it has stopped changing; and below which a step that fails
# is not tried again, since rounding is then the cause.
STALL, _STALL_AND_FAIL = 1e-8, 1e-4
_MOST_TURNING, _MOST_CORRECTION = 0.3, 0.15  # in one step: in radians, and as a share of its length
_ROUGHLY = 2e-2  # the Newton step that a prediction may be from its solution, before that is confirmed
_GONE = 1e-6  # of an unknown's typical size
LEAST_COORDINATE = math.log(1e-80)


@lean
def follow(
    s: State, task: int, nodes: np.ndarray, stops: np.ndarray, step: float, tolerance: float, depth: float
) -> int:
    """Each node gets a status. A march returns how many it has solved, and the next one's status says why no more.

    It begins with a step of this length, and ends on coming to one of `stops`, which are places. The tasks share this
    one entry so that the driver is compiled for them only once.
    """
    s.work[NEEDS_SLOPES] = task >= CORRECT and s.work[LOW] < s.work[HIGH]
    if task == MARCH:
        return _march(s, nodes, stops, step, tolerance, depth)
    for node in nodes:
        _begin(s, node)
        if s.work[RUNS_LEFT] <= 0.0:
            status = EXHAUSTED
        elif task == INSPECT:
            status = SOLVED if evaluate(s) < math.inf else UNDEFINED
            for i in range(s.n + s.results):
                node[answer_at(s) + i] = unknown_at(s.work, i, reported(s, i)) if i < s.m else reported(s, i)
            linearise(s, node, depth)
        elif task <= RELAX:
            status = SOLVED if (task == SEARCH and _approach(s, node, 1e-3)) or _relax(s, node) else NOT_FOUND
        else:
            status = _confirm(s, node, tolerance, depth) if _approach(s, node, _ROUGHLY) else NOT_FOUND
            if status == SOLVED and task == VERIFY and not s.is_trusted and not is_stationary(s, 1):
                status = NOT_STATIONARY
        node[status_at(s)] = status
    return len(nodes)


@inner
def _begin(s: State, node: np.ndarray) -> None:
    """Put the plane through the node and across its tangent, and start the driver there."""
    work, is_on_edge = s.work, False
    set_weights(s, node)
    for i in range(s.m):
        work[ANCHOR + i], work[NORMAL + i] = node[i], node[TANGENT * s.m + i] * node[WEIGHTS * s.m + i] ** 2
        s.scratch[ITERATE, i] = value_at(work, i, node[i])
        s.explicit[i] = is_held(work, i) or work[IS_EXPLICIT + i] != 0.0
        is_on_edge = is_on_edge or is_held(work, i)
        # It is the unknown that must be accurate, and not its stretched value.
        s.scratch[LEAST_SIZE, i] = (
            1.0 / shrinking_at(work, i, unknown_at(work, i, s.scratch[ITERATE, i])) - 1.0
        )
    for i in range(s.m, s.n):  # a computed unknown may vanish with the held ones
        s.scratch[LEAST_SIZE, i] = SMALL if is_on_edge else 0.0
    s.scratch[EFFORT, 0] = MAX_EFFORT - work[EFFORT_EACH]


@inner
def _relax(s: State, node: np.ndarray) -> bool:
    _begin(s, node)
    follow_flow(s, 25)
    return _approach(s, node, 1e-3)


@inner
def _approach(s: State, node: np.ndarray, tolerance: float) -> bool:
    """Newton's method computes one more step than it takes. The node moves to the end of that."""
    if not newton(s, tolerance, NEARBY_ROOT):
        return False
    move(s, ITERATE, 1.0)
    _store_place(s, ITERATE, node)
    return True


@inner
def _store_place(s: State, row: int, node: np.ndarray) -> None:
    for i in range(s.m):
        if not is_held(s.work, i):
            node[i] = coordinate(s.work, i, s.scratch[row, i])
    set_weights(s, node)


@inner
def _confirm(s: State, node: np.ndarray, tolerance: float, depth: float) -> int:
    """Solve to the tolerance from ITERATE, and fill in the node."""
    answer = node[answer_at(s) :]
    status = settle(s, tolerance, ANY_ROOT, answer)
    if status != SOLVED:
        return status
    _store_place(s, SOLUTION, node)
    node[answer_at(s) - 2] = s.scratch[ERROR_BOUND, s.n + s.results - 1]
    for i in range(s.n, s.n + s.results):
        if answer[i] == math.inf:  # the last runs were then spent on this result, at other levels
            copy(s, SOLUTION, ITERATE)
            evaluate(s)
            solve_step(s, 0.0)
            break
    _store_tangent(s, node)
    linearise(s, node, depth)
    if abs(node[answer_at(s) - 1]) == math.inf:  # so it does not matter that the free energy has not settled
        answer[s.n + s.results - 1] = math.nan
    status = confirmed(s, status, tolerance, answer)
    for i in range(s.m):
        answer[i] = unknown_at(s.work, i, answer[i])
    return status


@inner
def _store_tangent(s: State, node: np.ndarray) -> None:
    """The way that the solution moves as the plane does, from the factorised matrix."""
    for i in range(s.m):
        s.scratch[STEP, i] = 0.0
    s.scratch[STEP, 0] = math.copysign(1.0, s.scratch[EQUATION_SCALE, 0])
    substitute(s, STEP)
    length = 0.0
    for i in range(s.m):
        slope = s.scratch[STEP, i] * (1.0 if s.domains[i] == POSITIVE else unit(s, i))
        node[TANGENT * s.m + i] = slope
        length += (slope * node[WEIGHTS * s.m + i]) ** 2
    for i in range(s.m):
        node[TANGENT * s.m + i] /= math.sqrt(length)


@inner
def _is_positively_oriented(s: State) -> bool:
    """The sign of the bordered determinant, which changes only where another branch crosses. The driver has scaled each
    implicit equation by a number of either sign."""
    is_positive = True
    for i in range(s.m):
        is_flipped = not s.explicit[i] and s.scratch[EQUATION_SCALE, i] < 0.0
        is_swapped = s.scratch[PIVOT, i] != i
        is_positive ^= is_flipped ^ is_swapped ^ (s.matrix[i, i] < 0.0)
    return is_positive


@inner
def _march(
    s: State, nodes: np.ndarray, stops: np.ndarray, step: float, tolerance: float, depth: float
) -> int:
    count, status, last_step, has_hopped = 1, SOLVED, math.inf, False
    _begin(s, nodes[0])
    evaluate(s)
    solve_step(s, 0.0)
    orientation = _is_positively_oriented(s)
    while status >= SOLVED and step >= SHORTEST_STEP:
        last, node = nodes[count - 1], nodes[count]
        to_stop = _distance_to_stop(s, last, stops)
        if to_stop < 2.0 * NEAR or _is_at_an_edge(s, last, stops):
            status = AT_A_STOP
            break
        step, is_landing = _predict(
            s, nodes[max(count - 2, 0)], last, last_step, min(step, 0.7 * to_stop), node
        )
        if step < 1e-12:
            status = AT_END_OF_RANGE
            break
        _begin(s, node)
        status, levels = NOT_FOUND, total_level(s)
        most = _MOST_CORRECTION * step + 1e-6
        # In a short step, a large correction may be only the error of the coarse quadrature that is tried first.
        if _approach(s, node, _ROUGHLY) and (
            _correction(s, node) < most or (s.axes > 0 and step < _SHORT_STEP)
        ):
            is_far, status = _correction(s, node) >= most, _confirm(s, node, tolerance, depth)
            status = NOT_FOUND if is_far and _correction(s, node) >= most else status
        turning = _angle(s, last, node) if status == SOLVED else math.inf
        # A long step that reverses the orientation may have jumped a narrow gap to another branch.
        is_reversed = status == SOLVED and _is_positively_oriented(s) != orientation
        if turning > _MOST_TURNING and step > 10.0 * SHORTEST_STEP and status == SOLVED:
            step *= max(0.2, 0.8 * _MOST_TURNING / turning)
            continue
        if status != SOLVED or (is_reversed and step > NEAR) or not (is_landing or _is_in_range(s, node)):
            raise_levels(s, -math.inf if total_level(s) > levels else 0.0)
            if status == NOT_FOUND and step < _SHORT_STEP and total_level(s) < 2 * s.axes:
                raise_levels(s, 1.0)  # the coarsest quadrature may have no solution here
            status = EXHAUSTED if s.work[RUNS_LEFT] <= 0.0 else status
            step = 0.0 if status == EXHAUSTED else step / 3.0
            if status != SOLVED and count > 2 and _has_stalled(s, nodes[count - 2], last, _STALL_AND_FAIL):
                status = STALLED
            # Rounding hides a short stretch around a point where another branch crosses.
            if status >= SOLVED and 0.0 < step < NEAR / 30.0 and not has_hopped:
                step, has_hopped = NEAR, True
            continue
        if count % 8 == 1 and not s.is_trusted and not is_stationary(s, 1):
            status = NOT_STATIONARY
            break
        node[status_at(s)], orientation, count = SOLVED, orientation != is_reversed, count + 1
        last_step = chord_length(last, node, s.m)
        has_hopped = has_hopped and last_step < NEAR / 2.0
        step = min(step * min(2.0, 0.8 * _MOST_TURNING / (turning + 1e-9)), LONGEST_STEP)
        if is_landing:
            status = AT_END_OF_RANGE
        elif _has_stalled(s, last, node, STALL):
            status = STALLED
        elif count == len(nodes) - 1:
            status = OUT_OF_NODES
    nodes[count, status_at(s)] = NOT_FOUND if status == SOLVED else status
    return count


@inner
def _predict(
    s: State, before: np.ndarray, last: np.ndarray, last_step: float, step: float, node: np.ndarray
) -> tuple[float, bool]:
    """Put the node a step ahead, or sooner at the end of the range. Gives the step, and which."""
    way, at = last[TANGENT * s.m], TANGENT * s.m
    end = coordinate(s.work, 0, s.work[HIGH if way * (s.work[SIGN] or 1.0) > 0.0 else LOW])
    is_landing = abs(end - last[0]) < 1.1 * step * abs(way)
    if is_landing:
        step = abs((end - last[0]) / way)
    for i in range(s.m):
        # The cubic that has the last two nodes' places and tangents.
        chord, ahead = (last[i] - before[i]) / last_step, step / last_step
        second, third = last[at + i] - chord, last[at + i] + before[at + i] - 2.0 * chord
        node[i] = last[i] + step * (last[at + i] + ahead * (second + (1.0 + ahead) * third))
        node[at + i] = last[at + i] + ahead * (last[at + i] - before[at + i])
        if is_landing:
            node[at + i] = way if i == 0 else 0.0
    if is_landing:
        node[0] = end
    return step, is_landing


@inner
def _is_in_range(s: State, node: np.ndarray) -> bool:
    return s.work[LOW] <= value_at(s.work, 0, node[0]) <= s.work[HIGH]


@inner
def _correction(s: State, node: np.ndarray) -> float:
    """How far the node is from where it was predicted."""
    total = 0.0
    for i in range(s.m):
        if not is_held(s.work, i):
            total += ((node[i] - s.work[ANCHOR + i]) * node[WEIGHTS * s.m + i]) ** 2
    return math.sqrt(total)


@inner
def _angle(s: State, a: np.ndarray, b: np.ndarray) -> float:
    """Between two tangents, each in its own weights. Or if it is more, thrice that between their mean and the chord,
    which shows a bend and its reverse within one step."""
    turn, swerve, length = 0.0, 0.0, chord_length(a, b, s.m)
    for i in range(s.m):
        tangent, weight = TANGENT * s.m + i, WEIGHTS * s.m + i
        turn += (a[tangent] * a[weight] - b[tangent] * b[weight]) ** 2
        if a[i] == a[i] and length > NEAR:
            swerve += ((b[i] - a[i]) / length - (a[tangent] + b[tangent]) / 2.0) ** 2 * a[weight] * b[weight]
    return math.sqrt(max(turn, 9.0 * swerve))


@inner
def _distance_to_stop(s: State, node: np.ndarray, stops: np.ndarray) -> float:
    """That of the nearest one that lies ahead. A value that is held at 0 is infinitely far in a logarithm."""
    nearest = math.inf
    for stop in stops:
        ahead = total = 0.0
        for i in range(s.m):
            if node[i] == node[i]:
                there = stop[i] if stop[i] == stop[i] or s.work[SIGN + i] else 0.0
                gap = (there - node[i]) * node[WEIGHTS * s.m + i]
                ahead, total = (
                    ahead + gap * node[TANGENT * s.m + i] * node[WEIGHTS * s.m + i],
                    total + gap * gap,
                )
            elif stop[i] == stop[i]:
                total = math.nan
        if ahead > 0.8 * math.sqrt(total):
            nearest = min(nearest, math.sqrt(total))
    return nearest


@inner
def _is_at_an_edge(s: State, node: np.ndarray, stops: np.ndarray) -> bool:
    """Whether it is so near a stop that holds an unknown at 0 that from here on the others would be noise."""
    for stop in stops:
        is_vanishing, is_near = False, True
        for i in range(s.m):
            if node[i] == node[i] and stop[i] != stop[i] and s.work[SIGN + i]:
                is_small = node[i] < math.log(_GONE * s.work[TYPICAL + i]) and node[TANGENT * s.m + i] < 0.0
                is_vanishing, is_near = True, is_near and is_small
            elif node[i] == node[i]:
                gap = node[i] - (stop[i] if stop[i] == stop[i] else 0.0)
                is_near = is_near and abs(gap) * node[WEIGHTS * s.m + i] < 10.0 * NEAR
        if is_vanishing and is_near:
            return True
    return False


@inner
def _has_stalled(s: State, last: np.ndarray, node: np.ndarray, least_share: float) -> bool:
    """True if the parameter nears a limit, as an unknown vanishes or diverges, or if one has all but underflowed."""
    for i in range(s.m):
        if (
            s.work[SIGN + i]
            and i > 0
            and abs(node[i]) > -LEAST_COORDINATE
            and node[i] * node[TANGENT * s.m + i] > 0.0
        ):
            return True
    was, now = (
        abs(last[TANGENT * s.m] * last[WEIGHTS * s.m]),
        abs(node[TANGENT * s.m] * node[WEIGHTS * s.m]),
    )
    return max(was, now) < least_share and now < was + 1e-13
