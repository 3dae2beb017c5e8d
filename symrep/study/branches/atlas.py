"""All the branches of solutions along one parameter: from seeds, through folds, and onto those that leave at onsets."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from symrep.numeric.continuation import AT_A_STOP, AT_END_OF_RANGE, NEAR, STALL
from symrep.study.branches import ends, paths, seeds
from symrep.study.branches.events import ONSET, with_events, with_nodes_at
from symrep.study.branches.follower import Follower, Nodes, picked, reversed_
from symrep.study.branches.paths import Path
from symrep.study.branches.sheets import ON_A_SHEET, Branch, End, Sheet, are_marginal, sheets_of
from symrep.study.branches.stability import Stability
from symrep.study.branches.switching import departures

MOST_BRANCHES = 200


class Atlas:
    """`known` holds places that are solutions, or near them. If they `suffice`, no others are looked for."""

    def __init__(self, follower: Follower, known: np.ndarray, *, suffice: bool = False) -> None:
        self.follower, self.stability = follower, Stability(follower)
        self.branches: list[Branch] = []
        self.sheets: list[Sheet] = []
        self._onsets: list[Nodes] = []
        self._edges_tried: list[np.ndarray] = []
        self._open_ends: list[tuple[Branch, int, int]] = []  # with the side, and the outcome of its march
        for number, places in enumerate([known] if suffice else seeds.rounds(follower)):
            is_fruitful = self._search(places if number or suffice else np.concatenate([known, places]))
            if not is_fruitful and number >= (1 if self.branches else 3):
                break
        for branch, side, outcome in self._open_ends:
            branch.ends[side] = ends.end_of(follower, _last(branch.nodes, side), outcome, self._onsets)

    @property
    def is_complete(self) -> bool:
        """Whether the search ran its course."""
        return not self.follower.is_exhausted and len(self.branches) < MOST_BRANCHES

    def _search(self, starts: np.ndarray) -> bool:
        """Follow each new solution that these starts lead to. False if there is none."""
        follower, count = self.follower, len(self.sheets)
        rough = seeds.rough_solutions(follower, self.stability, starts)
        if not count:
            follower.adopt_sizes(rough["place"])
        rough = picked(rough, ~self._are_known(rough["place"]))
        while len(rough) and self.is_complete:
            before = len(self.sheets)
            if (seed := seeds.confirmed(follower, self.stability, rough[:1])) is not None:
                self._add(paths.through(follower, seed, self._onsets))
            rough = picked(rough, follower.distances(rough, rough["place"][0]) > ON_A_SHEET)
            rough = picked(rough, ~self._are_known(rough["place"], before))
        return len(self.sheets) > count

    def _are_known(self, places: np.ndarray, first_sheet: int = 0) -> np.ndarray:
        are_known = np.zeros(len(places), dtype=bool)
        for sheet in self.sheets[first_sheet:]:
            if not are_known.all():
                are_known[~are_known] = sheet.holds(self.follower, places[~are_known])
        return are_known

    def _is_known(self, places: np.ndarray) -> bool:
        """Whether the path through these places is."""
        return all(self._are_known(places[[len(places) * quarter // 4]])[0] for quarter in (2, 1, 3))

    def _add(self, path: Path) -> None:
        """Keep a path and its mirror images, unless it is known. Then follow the branches that meet them."""
        follower = self.follower
        if self._is_known(path.nodes["place"]):
            return
        nodes, events = with_events(follower, path.nodes)
        # Stability is marginal at an event, so a stretch between two needs a node of its own to tell it.
        is_marginal = are_marginal(events)
        nodes, events = with_nodes_at(
            follower, nodes, events, np.flatnonzero(is_marginal[1:] & is_marginal[:-1]) + 0.5
        )
        images, originals = [nodes], self._keep(nodes, events, path)
        for signs in paths.mirrors(follower, nodes):
            if paths.mirror_image(follower, picked(nodes, len(nodes) // 3), signs) is None:
                continue
            if (
                not self._is_known(nodes["place"] * signs)
                and (image := paths.mirror_image(follower, nodes, signs)) is not None
            ):
                images.append(image)
                for sheet, original in zip(self._keep(image, events, path), originals, strict=False):
                    sheet.original = (
                        original if (sheet.low, sheet.high) == (original.low, original.high) else None
                    )
        for image in images:
            for k in (k for k, event in enumerate(events) if event == ONSET):
                self._leave(picked(image, k))
            for side, outcome in enumerate(path.outcomes):
                if outcome not in (None, AT_END_OF_RANGE, AT_A_STOP):
                    self._follow_edge(_last(image, side))

    def _keep(self, nodes: Nodes, events: list[str], path: Path) -> list[Sheet]:
        """Each stretch that solves the equations becomes a branch. Returns their sheets."""
        count = len(self.sheets)
        for first, last in _valid_stretches(self.stability.are_valid(nodes), are_marginal(events)):
            own, own_events = nodes[first : last + 1], events[first : last + 1]
            are_stable = _with_settled_ends(self.stability.are_stable(own), own)
            branch = Branch(
                own, own_events, are_stable, [End(), End()], list(sheets_of(own, own_events, are_stable))
            )
            self.branches.append(branch)
            self.sheets += branch.sheets
            for side, (outcome, is_end) in enumerate(
                zip(path.outcomes, (first == 0, last == len(nodes) - 1), strict=True)
            ):
                if is_end and outcome is not None and outcome != AT_END_OF_RANGE:
                    self._open_ends.append((branch, side, outcome))
        return self.sheets[count:]

    def _leave(self, onset: Nodes) -> None:
        follower = self.follower
        if any(follower.distances(onset, other["place"])[0] < NEAR / 10 for other in self._onsets):
            return
        self._onsets.append(onset)
        for first in departures(follower, self.stability, onset):
            starts = np.array([branch.nodes["place"][0] for branch in self.branches]).reshape(
                -1, len(follower.names)
            )
            if self.is_complete and (follower.distances(first, starts) > seeds.SAME).all():
                self._add(paths.away_from(follower, onset, first, self._onsets))

    def _follow_edge(self, last: Nodes) -> None:
        """If a branch ends as some unknowns vanish, follow the edge where they are 0, whose own equations say where."""
        follower = self.follower
        if not (vanishing := ends.vanishing(follower, last)).any():
            return
        place = np.where(vanishing, np.nan, last["place"])
        if any(np.allclose(place, tried, rtol=0, atol=1e-2, equal_nan=True) for tried in self._edges_tried):
            return
        self._edges_tried.append(place)
        for shift in (0.01, -0.01):  # the onset itself is singular
            beside = place.copy()
            beside[0, 0] = np.clip(
                place[0, 0] + shift / last["weights"][0, 0], min(follower.ends), max(follower.ends)
            )
            if self._are_known(beside)[0]:
                return
            if (seed := seeds.confirmed(follower, self.stability, follower.at(beside))) is not None:
                self._add(paths.through(follower, seed, self._onsets))
                return


def _last(nodes: Nodes, side: int) -> Nodes:
    """The node at end 0 or 1, with its tangent pointing outwards."""
    return nodes[-1:] if side else reversed_(nodes[:1])


def _with_settled_ends(are_stable: np.ndarray, nodes: Nodes) -> np.ndarray:
    """Where a branch creeps towards an edge, its eigenvalue is lost in rounding. It keeps the label that it had."""
    if len(moving := np.flatnonzero(abs(nodes["tangent"][:, 0] * nodes["weights"][:, 0]) > 10 * STALL)):
        are_stable[: moving[0]], are_stable[moving[-1] :] = are_stable[moving[[0, -1]]]
    return are_stable


def _valid_stretches(are_valid: np.ndarray, is_marginal: np.ndarray) -> Iterator[tuple[int, int]]:
    """The first and last node of each stretch that solves the equations. An onset may be where one begins or ends."""
    first = 0
    for is_valid, group in itertools.groupby((are_valid | is_marginal).tolist()):
        last = first + len(list(group)) - 1
        if is_valid and not is_marginal[first : last + 1].all():
            yield first, last
        first = last + 1
