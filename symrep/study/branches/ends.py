"""How a branch ends within the range: on another, at the edge of its domain, or where it cannot be followed."""

import numpy as np

from symrep.numeric.continuation import AT_A_STOP, OUT_OF_NODES, STALL, STALLED
from symrep.numeric.state import EXHAUSTED, NOT_FOUND, SOLVED, UNRESOLVED, UNSETTLED
from symrep.study.branches.follower import Follower, Nodes, picked
from symrep.study.branches.sheets import End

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
    if (at_a_bound := _at_a_bound(follower, last)) is not None:
        return at_a_bound
    if gone.any() and abs(last["tangent"][0, 0] * last["weights"][0, 0]) < STALL:
        return End(joint=_limit(follower, last))
    return End(cause=_cause(follower, last, gone, outcome))


def vanishing(follower: Follower, last: Nodes) -> np.ndarray:
    """Which unknowns are on their way to 0 at this node: some that keep their sign, and any real ones with them."""
    place, tangent = last["place"][0], last["tangent"][0]
    sizes, is_signed = abs(follower.values(place)) / follower.typical, follower.signs != 0
    are_vanishing = is_signed & (sizes < 1e-3) & (tangent * last["weights"][0] < -0.1)
    are_vanishing |= (
        ~is_signed & (sizes < 3e-2) & (tangent * place < -0.1 * place**2) & are_vanishing[1:].any()
    )
    are_vanishing[0] = False
    return are_vanishing


def _nearest(follower: Follower, last: Nodes, onsets: list[Nodes]) -> Nodes | None:
    """The onset that this node has all but reached. It is judged by the values, since their logarithms never arrive."""
    values = follower.values(last["place"][0])
    scales = np.maximum(follower.typical, abs(values))
    scales[0] = (abs(values[0]) if follower.signs[0] else 1) / last["weights"][0, 0]
    gaps = [abs((follower.values(onset["place"][0]) - values) / scales).max() for onset in onsets]
    return onsets[np.argmin(gaps)] if gaps and min(gaps) < 0.15 else None


def _at_a_bound(follower: Follower, last: Nodes) -> End | None:
    """A branch that reaches an unknown's bound is solved with the unknown there, and the parameter free."""
    values = follower.values(last["place"][0])
    for i, name in enumerate(follower.names):
        for bound in follower.theory.bounds.get(name, ()):
            if (bound or not follower.signs[i]) and abs(values[i] - bound) < 1e-4 * follower.typical[i]:
                # A hair inside, since the equations are undefined past it.
                values[i] = bound + 1e-13 * max(abs(bound), follower.typical[i]) * np.sign(values[i] - bound)
                node = follower.at(follower.places(values[None]))
                node["tangent"] = np.eye(len(values))[i]
                is_solved = follower.correct(node)["status"][0] == SOLVED
                is_near = abs(node["place"][0, 0] - last["place"][0, 0]) * last["weights"][0, 0] < 1e-3
                return (
                    End(joint=node)
                    if is_solved and is_near
                    else End(cause=f"{name} nears its bound, {bound:g}")
                )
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
        return f"{follower.names[np.argmax(gone)]} has all but vanished"
    if sizes.max() > 1e3:
        return f"{follower.names[1 + np.argmax(sizes)]} grows by orders of magnitude"
    return _CAUSES.get(NOT_FOUND if outcome == AT_A_STOP else outcome) or follower.theory.cause(outcome, 0)
