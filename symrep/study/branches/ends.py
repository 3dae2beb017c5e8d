"""How a branch ends within the range: on another, at the edge of its domain, or where it cannot be followed."""

import math

import numpy as np

from symrep.numeric.continuation import AT_A_BOUND, AT_A_STOP, OUT_OF_NODES, STALL, STALLED
from symrep.numeric.state import EXHAUSTED, NOT_FOUND, SOLVED, UNRESOLVED, UNSETTLED
from symrep.study.branches.events import interpolated
from symrep.study.branches.follower import Follower, Nodes, joined, picked
from symrep.study.branches.sheets import End
from symrep.theory import TOLERANCE

_EXTRAPOLATED = 6  # nodes, for one on a bound
_AT_THE_END = 1e-6  # of the range, where the equations may be singular, as at a weight of 0
_CAUSES = {
    OUT_OF_NODES: "it is too long to follow further",
    STALLED: "the parameter stops changing along it",
    EXHAUSTED: "the limit on the effort for one trace is reached",
    NOT_FOUND: "no solution is found just beyond, as when the equations have a corner or are undefined there",
    UNRESOLVED: "beyond here, quadrature or rounding changes the solution by more than the tolerance",
    UNSETTLED: "beyond here, a result cannot be computed to the tolerance",
}


def end_of(follower: Follower, last: Nodes, outcome: int, onsets: list[Nodes]) -> End:
    """How a branch ends whose march stopped at this node, with this outcome."""
    gone = vanishing(follower, last)
    if (outcome == AT_A_STOP or gone.any()) and (onset := _nearest(follower, last, onsets)) is not None:
        return End(joint=onset)
    values = follower.values(last["place"][0])
    gaps = sorted(
        (abs(values[i] - bound) / follower.typical[i], i, bound) for i, bound in follower.plain_bounds
    )
    if gaps and (outcome == AT_A_BOUND or gaps[0][0] < 1e-3):
        _, i, bound = gaps[0]
        joint = _on_the_bound(follower, last, i, bound)
        return (
            End(cause=f"{follower.names[i]} nears its bound, {bound:g}")
            if joint is None
            else End(joint=joint)
        )
    if gone.any() and abs(last["tangent"][0, 0] * last["weights"][0, 0]) < STALL:
        return End(joint=_limit(follower, last))
    if min(abs(last["place"][0, 0] - end) for end in follower.ends) * last["weights"][0, 0] < _AT_THE_END:
        return End()
    return End(cause=_cause(follower, last, gone, outcome))


def vanishing(follower: Follower, last: Nodes) -> np.ndarray:
    """Which unknowns are on their way to 0 at this node: some that keep their sign, and any real ones with them."""
    place, tangent = last["place"][0], last["tangent"][0]
    sizes, is_signed = abs(follower.values(place)) / follower.typical, follower.signs != 0
    are_vanishing = is_signed & (sizes < 1e-3) & (tangent * last["weights"][0] < -0.1)
    is_falling = (sizes < 1e-5) | ((sizes < 3e-2) & (tangent * place < -0.1 * place**2))
    are_vanishing |= ~is_signed & is_falling & are_vanishing[1:].any()
    are_vanishing[0] = False
    return are_vanishing


def _nearest(follower: Follower, last: Nodes, onsets: list[Nodes]) -> Nodes | None:
    """The onset that this node has all but reached. It is judged by the values, since their logarithms never arrive."""
    values = follower.values(last["place"][0])
    scales = np.maximum(follower.typical, abs(values))
    scales[0] = (abs(values[0]) if follower.signs[0] else 1) / last["weights"][0, 0]
    gaps = [abs((follower.values(onset["place"][0]) - values) / scales).max() for onset in onsets]
    return onsets[np.argmin(gaps)] if gaps and min(gaps) < 0.15 else None


def _on_the_bound(follower: Follower, last: Nodes, i: int, bound: float) -> Nodes | None:
    """The equations may be singular there, so the node is extrapolated from some at even distances from it."""
    values = follower.values(last["place"][0])
    inwards = math.copysign(follower.typical[i], follower.start[i] - bound)
    for spacing in (3e-3, 3e-4, 1e-2):
        node, found = picked(last, 0), []
        for k in range(1, _EXTRAPOLATED + 1):
            values[i] = bound + k * spacing * inwards
            way = node["tangent"] / node["tangent"][0, i]
            node["place"] += way * (follower.places(values)[i] - node["place"][0, i])
            node["tangent"] = np.eye(len(values))[i]
            found.append(picked(follower.correct(node), 0))
        nodes = joined(found)
        if (nodes["status"] == SOLVED).all():
            node = interpolated(follower, nodes, list(range(1, _EXTRAPOLATED + 1)))
            node["values"][0, i] = bound
            is_near = abs(node["place"][0, 0] - last["place"][0, 0]) * last["weights"][0, 0] < 0.5
            if is_near and node["error"][0] <= TOLERANCE:
                return node
    return None


def _limit(follower: Follower, last: Nodes) -> Nodes:
    """The onset at an edge that has no branch of its own: this node followed on until the parameter has settled."""
    node = picked(last, 0)
    for _ in range(12):
        further = picked(node, 0)
        further["place"] += 0.25 * node["tangent"]
        if abs(node["tangent"][0, 0]) < 1e-12 or follower.correct(further)["status"][0] != SOLVED:
            break
        node = further
    node["error"] += 10 * abs(node["tangent"][0, 0] * node["weights"][0, 1:].min())
    return node


def _cause(follower: Follower, last: Nodes, gone: np.ndarray, outcome: int) -> str:
    sizes = np.nan_to_num(abs(last["values"][0, 1 : len(follower.names)]) / follower.typical[1:])
    if gone.any():
        return f"{follower.names[np.argmax(gone & (follower.signs != 0))]} has all but vanished"
    if sizes.max() > 1e3:
        return f"{follower.names[1 + np.argmax(sizes)]} grows by orders of magnitude"
    return _CAUSES.get(NOT_FOUND if outcome == AT_A_STOP else outcome) or follower.theory.cause(outcome, 0)
