"""A branch cut into sheets, over each of which the parameter rises and the solutions are all stable or all not."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from symrep.numeric.nodes import find_positions
from symrep.numeric.state import SOLVED
from symrep.study.branches.events import CROSSING, INSTABILITY
from symrep.study.branches.follower import Follower, Nodes, picked, reversed_, rows

# A node is taken to lie on a sheet within this length of its interpolant.
ON_A_SHEET = 2e-3


class End(NamedTuple):
    """How a branch ends: at the onset where it joins another, or for a cause that is given in words, or at neither."""

    joint: Nodes | None = None
    cause: str = ""


@dataclass(eq=False)
class Branch:
    nodes: Nodes
    events: list[str]  # for each node, its kind or ""
    are_stable: np.ndarray
    ends: list[End]
    sheets: list["Sheet"]


@dataclass(eq=False)
class Sheet:
    """The nodes of a branch from number `first` to `last`, in the order of the parameter's coordinate."""

    first: int
    last: int
    nodes: Nodes
    is_stable: bool
    original: "Sheet | None" = None  # of which this is a mirror image

    def __post_init__(self) -> None:
        self.low, self.high = self.nodes["place"][[0, -1], 0].tolist()
        self.lost_at: list[float] = []  # those of its two ends beyond which it could not be followed
        self.hides_a_well = False  # whether it is a barrier whose far side was lost to rounding or quadrature

    def covers(self, parameters: np.ndarray) -> np.ndarray:
        return (self.low - 1e-12 <= parameters) & (parameters <= self.high + 1e-12)

    def positions(self, parameters: np.ndarray) -> np.ndarray:
        positions = np.empty(len(parameters))
        find_positions(rows(self.nodes), self.nodes["place"].shape[1], np.array(parameters), positions)
        return positions

    def guesses(self, follower: Follower, parameters: np.ndarray) -> Nodes:
        """Unsolved nodes at these coordinates of the parameter."""
        guesses = follower.along(self.nodes, self.positions(parameters))
        guesses["tangent"], guesses["tangent"][:, 0], guesses["place"][:, 0] = 0.0, 1.0, parameters
        return guesses

    def holds(self, follower: Follower, places: np.ndarray) -> np.ndarray:
        """Whether each place is on the sheet. Where the interpolant leaves a doubt, the sheet is solved there."""
        found = self.covers(places[:, 0])
        if found.any():
            covered = places[found]
            guesses = self.guesses(follower, covered[:, 0])
            distances = follower.distances(guesses, covered)
            if (is_doubtful := (distances >= ON_A_SHEET) & (distances < 0.1)).any():
                exact = follower.search(picked(guesses, is_doubtful))
                distances[is_doubtful] = np.where(
                    exact["status"] == SOLVED, follower.distances(exact, covered[is_doubtful]), 1.0
                )
            found[found] = distances < ON_A_SHEET
        return found


def are_marginal(events: list[str]) -> np.ndarray:
    """Whether each node is at an event where stability may change."""
    return np.array([event not in ("", CROSSING, INSTABILITY) for event in events])


def sheets_of(nodes: Nodes, events: list[str], are_stable: np.ndarray) -> Iterator[Sheet]:
    if len(nodes) == 1:
        yield Sheet(0, 0, nodes, bool(are_stable[0]))
        return
    is_marginal = are_marginal(events)
    may_be_stable = are_stable | is_marginal
    is_stable, rises = may_be_stable[1:] & may_be_stable[:-1], nodes["place"][1:, 0] >= nodes["place"][:-1, 0]
    is_cut = is_marginal[1:-1] | (is_stable[1:] != is_stable[:-1]) | (rises[1:] != rises[:-1])
    for first, last in pairwise([0, *(np.flatnonzero(is_cut) + 1).tolist(), len(nodes) - 1]):
        own = nodes[first : last + 1]
        yield Sheet(first, last, own if rises[first] else reversed_(own), bool(is_stable[first]))
