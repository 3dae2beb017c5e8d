"""The events along one branch. Each is the zero of a test function.

These are, for each kind:

    fold          the parameter's share of the tangent, as an eigenvalue of the free unknowns' Jacobian passes 0
    onset         either of those alone; or for the held unknowns, an eigenvalue of their Jacobian or an imbalance
    instability   the result `stability`, less 1
"""

import math
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from symrep.numeric.nodes import find_hidden_turns
from symrep.numeric.state import SMALL, SOLVED
from symrep.study.branches import zeros
from symrep.study.branches.follower import USUAL, Follower, Nodes, Precision, joined, picked, rows, solved
from symrep.study.branches.stability import MARGINAL, growth_rates, jacobians
from symrep.theory import TOLERANCE

FOLD, ONSET, CROSSING, INSTABILITY = "fold", "onset", "crossing", "instability"
# Where a pair of complex eigenvalues crosses, only the label `stable` changes.
OSCILLATION = "oscillation"

# The third is no deeper than the second, for a Jacobian that rounding spoils nearer the edge.
_PRECISIONS = (USUAL, *starmap(Precision, [(2, 1e-13), (3, 1e-12), (4, 1e-19), (6, 1e-27), (8, 1e-40)]))
_BESIDE = np.array([-1, 1, -2, 2, -3, 3])  # the nodes around one that cannot be solved
_NOISE = 1e-10  # in a tangent, or in `stability`


class Event(NamedTuple):
    position: float  # along the branch, in nodes
    kind: str
    node: Nodes


class Tests:
    """The test functions of a branch that holds the same unknowns as this node, as columns."""

    def __init__(self, follower: Follower, nodes: Nodes) -> None:
        is_held = np.isnan(nodes["place"][0, 1:])
        self._free, self._held = np.flatnonzero(~is_held), np.flatnonzero(is_held)
        # If no symmetry keeps the held unknowns at 0, they follow the free ones, and all share their eigenvalues.
        is_coupled = (
            is_held.any() and (abs(jacobians(nodes[:1])[0, self._held[:, None], self._free]) > 1e-3).any()
        )
        self._blocks = (np.arange(len(is_held)),) if is_coupled else (self._free, self._held)
        self._factors = np.where(nodes["factors"][0, 1:] != 0, nodes["factors"][0, 1:], 1.0)
        # An implicit equation's slope falls with the square of its unknown's size.
        self._factors /= np.where(follower.is_explicit, 1.0, np.maximum(1.0, follower.typical) ** 2)[1:]
        names = follower.theory.values
        self._stability = [1 + names.index("stability")] if "stability" in names else []
        free, held = len(self._free), len(self._held)
        self.kinds = [FOLD, *[ONSET] * (free + 2 * held), *[INSTABILITY] * len(self._stability)]
        self.free_rates, self.rates = slice(1, 1 + len(self._blocks[0])), slice(1, 1 + free + held)
        self._noise = np.array(
            [_NOISE, *[MARGINAL] * (free + held), *[0.0] * held, *[_NOISE] * len(self._stability)]
        )

    def __call__(self, nodes: Nodes) -> np.ndarray:
        """With 0 for a value whose sign is noise."""
        values = self.exact(nodes)
        return np.where(abs(values) > self._noise, values, 0.0)

    def exact(self, nodes: Nodes) -> np.ndarray:
        # An equation that was solved for its unknown may have been divided by a factor that passes through 0.
        matrices = jacobians(nodes) * (nodes["factors"][:, 1:] / self._factors)[:, :, None]
        return np.concatenate(
            [
                nodes["tangent"][:, :1] * nodes["weights"][:, :1],
                *(growth_rates(matrices[:, part[:, None], part]) for part in self._blocks),
                nodes["imbalance"][:, 1 + self._held],
                nodes["values"][:, self._stability] - 1,
            ],
            axis=1,
        )

    def one(self, node: Nodes, column: int) -> float:
        if node["status"][0] != SOLVED:
            return math.nan
        if column == 0:  # the commonest needs no eigenvalues
            return float(node["tangent"][0, 0] * node["weights"][0, 0])
        return float(self.exact(node)[0, column])


def with_events(follower: Follower, nodes: Nodes) -> tuple[Nodes, list[str]]:
    """The branch with a node at each event, and each node's event or ""."""
    tests = Tests(follower, nodes)
    nodes, values = _with_dips_sampled(follower, nodes, tests)
    changes = list(zeros.brackets(values))
    turns = [(left, right) for column, left, right in changes if column == 0]
    events: list[Event] = []
    for column, left, right in changes:
        kind, is_free_rate = tests.kinds[column], tests.free_rates.start <= column < tests.free_rates.stop
        if is_free_rate and any(left < end and start < right for start, end in turns):
            continue
        if kind == FOLD:
            growing = (values[[left, right], tests.free_rates] > 0).sum(axis=1)
            kind = FOLD if (growing[0] - growing[1]) % 2 else ONSET
        if (found := _located(follower, nodes, tests, column, (left, right))) is None:
            continue
        position, node = found
        if tests.rates.start <= column < tests.rates.stop and _is_oscillation(node):
            kind = OSCILLATION
        # Eigenvalues that a symmetry makes equal pass 0 together.
        if not any(kind == other.kind and abs(position - other.position) < 1e-7 for other in events):
            events.append(Event(position, kind, node))
    return inserted(nodes, [""] * len(nodes), events)


def with_nodes_at(
    follower: Follower, nodes: Nodes, kinds: list[str], positions: np.ndarray
) -> tuple[Nodes, list[str]]:
    """With a plain node at each of these positions that can be solved."""
    if not len(positions):
        return nodes, kinds
    new = follower.correct(follower.along(nodes, positions))
    return inserted(
        nodes,
        kinds,
        [Event(x, "", new[k : k + 1]) for k, x in enumerate(positions) if new["status"][k] == SOLVED],
    )


def inserted(nodes: Nodes, kinds: list[str], events: list[Event]) -> tuple[Nodes, list[str]]:
    if not events:
        return nodes, kinds
    order = np.argsort([*range(len(nodes)), *(event.position for event in events)], kind="stable")
    kinds = [*kinds, *(event.kind for event in events)]
    return picked(joined([nodes, *(event.node for event in events)]), order), [kinds[i] for i in order]


def _is_oscillation(node: Nodes) -> bool:
    eigenvalues = np.linalg.eigvals(jacobians(node)[0])
    return bool(abs(eigenvalues[np.argmin(abs(eigenvalues.real))].imag) > 1e-5)


def _with_dips_sampled(follower: Follower, nodes: Nodes, tests: Tests) -> tuple[Nodes, np.ndarray]:
    """Two events close together leave a test function with the same sign at every node, but with a dip."""
    values = tests(nodes)
    for _ in range(25):
        lengths = np.concatenate([[0.0], np.cumsum(follower.distances(nodes[1:], nodes["place"][:-1]))])
        count, turns = len(nodes), np.empty(len(nodes))
        positions = np.interp(zeros.dips(lengths, values), lengths, np.arange(count))
        if not len(positions):
            positions = turns[: find_hidden_turns(rows(nodes), len(follower.names), turns)]
        nodes, _ = with_nodes_at(follower, nodes, [""] * count, positions)
        if len(nodes) == count:
            break
        values = tests(nodes)
    return nodes, values


def _located(
    follower: Follower, nodes: Nodes, tests: Tests, column: int, ends: tuple[int, int]
) -> tuple[float, Nodes] | None:
    """A test function's zero, confirmed at a higher precision, or None if its sign changes at a pole or a jump."""
    first, last = (tests.one(nodes[end : end + 1], column) for end in ends)
    # How far a unit of the test function is, in each coordinate and relative to its scale.
    place = nodes["place"][ends[0]]
    reach = np.nanmax(abs((nodes["place"][ends[1]] - place) / _scales(follower, place) / (last - first)))
    is_exact = not (follower.has_averages or np.isnan(place).any())
    best = None
    for precision, finer in pairwise(_PRECISIONS):
        if (found := _zero(follower, nodes, tests, column, ends, precision)) is None:
            break
        position, node, is_direct = found
        if is_direct and not is_exact:
            again = tests.one(follower.correct(follower.along(nodes, [position]), finer), column)
            node["error"] += 0.0 if math.isnan(again) else abs(again - tests.one(node, column)) * reach
        if best is None or node["error"][0] < best[1]["error"][0]:
            best = position, node
        if is_exact or node["error"][0] <= TOLERANCE:
            break
    return best


def _zero(
    follower: Follower,
    nodes: Nodes,
    tests: Tests,
    column: int,
    ends: tuple[int, int],
    precision: Precision,
) -> tuple[float, Nodes, bool] | None:
    """The zero's position and node, and whether the equations could be solved there.

    They cannot where two branches cross, so that node is interpolated from its neighbours on the branch.
    """
    solutions = {float(end): nodes[end : end + 1] for end in ends}

    def test(position: float) -> float:
        solutions[position] = follower.correct(follower.along(nodes, [position]), precision)
        return tests.one(solutions[position], column)

    seen = {x: tests.one(node, column) for x, node in solutions.items()}
    for x, node in list(solutions.items()) if precision != USUAL else ():
        if math.isnan(again := test(x)):  # the end of a branch is only just solved
            solutions[x] = node
        else:
            seen[x] = again
    if not math.prod(map(np.sign, seen.values())) < 0:
        return None
    at_the_ends = max(map(abs, seen.values()))
    nearest = zeros.narrow(test, seen, 1e-12)
    is_direct = len(seen) == len(solutions) or abs(seen[nearest[0]]) < 1e-10 * at_the_ends
    if max(map(abs, seen.values())) > 1e3 * at_the_ends or (
        is_direct and abs(seen[nearest[0]]) > 1e-4 * at_the_ends
    ):
        return None
    if is_direct:
        heights = [seen[x] for x in nearest[:2]]
        node = interpolated(follower, joined([solutions[x] for x in nearest[:2]]), heights)
        return float(np.dot(zeros.interpolation_weights(heights), nearest[:2])), node, True
    [failure] = solutions.keys() - seen.keys()
    guess, found = follower.along(nodes, [failure]), []
    guess["tangent"] = solutions[nearest[0]]["tangent"]
    for spacing in (3e-3, 3e-4, 3e-2):
        beside = picked(guess, [0] * len(_BESIDE))
        beside["place"] += spacing * _BESIDE[:, None] * guess["tangent"]
        if len(beside := solved(follower.correct(beside, precision))) > 3:
            found.append(interpolated(follower, beside, tests.exact(beside)[:, column].tolist()))
            if found[-1]["error"][0] <= TOLERANCE:
                break
    found.append(
        interpolated(follower, joined([solutions[x] for x in nearest[:2]]), [seen[x] for x in nearest[:2]])
    )
    return failure, min(found, key=lambda node: node["error"][0]), False


def interpolated(follower: Follower, nodes: Nodes, heights: list[float]) -> Nodes:
    """The node at which a function with these heights, the least first, is 0. Its error is what the last one adds."""
    table, node = rows(nodes), picked(nodes, 0)
    weights, fewer = (zeros.interpolation_weights(some) for some in (heights, heights[:-1]))
    with np.errstate(invalid="ignore"):
        differences = np.where(np.isfinite(table - table[0]), table - table[0], 0.0)
    rows(node)[0] += weights @ differences
    scales = _scales(follower, nodes["place"][0])
    doubt = (np.array(weights) - [*fewer, 0.0]) @ differences[:, : len(scales)]
    node["error"] = nodes["error"][0] + abs(doubt / scales)[np.isfinite(scales)].max()
    node["residual"] = nodes["residual"][0]
    return node


def _scales(follower: Follower, place: np.ndarray) -> np.ndarray:
    """What the error of each coordinate is relative to."""
    return np.where(follower.signs != 0, 1.0, abs(place) + SMALL)
