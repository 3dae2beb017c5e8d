"""All the branches of solutions along one parameter: from seeds, through folds, and onto those that leave at onsets."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from symrep.numeric.continuation import AT_A_STOP, AT_END_OF_RANGE, NEAR, STALL
from symrep.numeric.state import UNRESOLVED, UNSETTLED
from symrep.study.branches import ends, paths, seeds
from symrep.study.branches.events import FOLD, ONSET, with_events, with_nodes_at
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
        self._symmetric: list[np.ndarray] = []  # starts that a mirror of the solutions leaves where they are
        patience = seeds.Patience(follower, 1)
        for number, places in enumerate([known] if suffice else seeds.rounds(follower)):
            before = [*self.sheets]
            successes = self._search(places if number or suffice else np.concatenate([known, places]))
            while self._symmetric and not suffice:
                self._search(self._symmetric.pop())
            if patience.runs_out(number, is_fruitful=self.sheets != before, successes=successes):
                break
        self._sharpen_onsets()
        for branch, side, outcome in self._open_ends:
            branch.ends[side] = ends.end_of(follower, _last(branch.nodes, side), outcome, self._onsets)
            if branch.ends[side].cause:
                sheet = branch.sheets[-side]
                sheet.lost_at.append(branch.nodes["place"][-side, 0])
                is_barrier = not sheet.is_stable and any(other.is_stable for other in branch.sheets)
                sheet.hides_a_well |= is_barrier and outcome in (UNRESOLVED, UNSETTLED)

    @property
    def is_complete(self) -> bool:
        """Whether the search ran its course."""
        return not self.follower.is_exhausted and len(self.branches) < MOST_BRANCHES

    @property
    def unresolved_edge(self) -> np.ndarray:
        """The parameter's coordinates at which an edge is stable, but its free energy could not be computed."""
        rivals, are_on_an_edge = seeds.unresolved_rivals(self.follower, self.stability)
        places = rivals["place"][are_on_an_edge]
        return places[~self._are_known(places), 0]

    def _search(self, starts: np.ndarray) -> int:
        """Follow each new solution that these starts lead to. Returns how many they led to, new or not."""
        follower = self.follower
        successes = len(rough := seeds.rough_solutions(follower, self.stability, starts))
        if not self.sheets:
            follower.adopt_sizes(rough["place"])
        rough = picked(rough, ~self._are_known(rough["place"]))
        while len(rough) and self.is_complete:
            before = {*self.sheets}
            if (seed := seeds.confirmed(follower, self.stability, rough[:1])) is not None:
                self._add(paths.through(follower, seed, self._onsets))
            rough = picked(rough, follower.distances(rough, rough["place"][0]) > ON_A_SHEET)
            new = [sheet for sheet in self.sheets if sheet not in before]
            rough = picked(rough, ~self._lie_on(new, rough["place"]))
        return successes

    def _are_known(self, places: np.ndarray) -> np.ndarray:
        return self._lie_on(self.sheets, places)

    def _lie_on(self, sheets: list[Sheet], places: np.ndarray) -> np.ndarray:
        are_known = np.zeros(len(places), dtype=bool)
        for sheet in sheets:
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
        follower.outgrow_sizes(path.nodes["place"])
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
            self._symmetric.append(np.where(signs < 0, np.nan, nodes["place"][[0, len(nodes) // 2, -1]]))
            if (
                not self._is_known(nodes["place"] * signs)
                and (image := paths.mirror_image(follower, nodes, signs)) is not None
            ):
                images.append(image)
                for sheet, original in zip(self._keep(image, events, path), originals, strict=False):
                    sheet.original = (
                        original if (sheet.low, sheet.high) == (original.low, original.high) else None
                    )
        onsets = [picked(image, k) for image in images for k, event in enumerate(events) if event == ONSET]
        # All are noted first, so that a branch from one stops at another.
        for onset in [onset for onset in onsets if not _turns(onset) and self._note(onset)]:
            self._leave(onset)
        for onset in filter(_turns, onsets):
            self._cross(onset)
        for image in images:
            for side, outcome in enumerate(path.outcomes):
                if outcome not in (None, AT_END_OF_RANGE, AT_A_STOP):
                    self._follow_edge(_last(image, side))

    def _keep(self, nodes: Nodes, events: list[str], path: Path) -> list[Sheet]:
        """Each stretch that solves the equations becomes a branch. Returns their sheets."""
        are_valid = self._are_valid(nodes)
        count = len(self.sheets)
        for first, last in _valid_stretches(are_valid, are_marginal(events)):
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
        kept = self.sheets[count:]
        self._drop_fragments_of(kept)
        return kept

    def _drop_fragments_of(self, sheets: list[Sheet]) -> None:
        """A march that was cut short leaves a part of a branch, which a later one may follow further."""
        for branch in dict.fromkeys(branch for branch, _, _ in self._open_ends):
            places = branch.nodes["place"][[0, len(branch.nodes) // 2, -1]]
            if branch.sheets[0] not in sheets and self._lie_on(sheets, places).all():
                self.branches.remove(branch)
                self.sheets = [sheet for sheet in self.sheets if sheet not in branch.sheets]
                self._open_ends = [end for end in self._open_ends if end[0] is not branch]

    def _are_valid(self, nodes: Nodes) -> np.ndarray:
        """An unknown that is only tiny seems to be 0 on part of an edge. Its own branch replaces that part."""
        follower, are_valid = self.follower, self.stability.are_valid(nodes)
        if are_valid.all() or not are_valid.any():
            return are_valid
        is_rounded = (nodes["imbalance"][are_valid] == 0).all(axis=0) & np.isnan(nodes["place"][0])
        if not nodes["imbalance"][:, is_rounded].any():
            return are_valid
        self._search(seeds.released(follower, picked(nodes, ~are_valid))[::4])
        for sheet in self.sheets:
            rows = np.flatnonzero(are_valid & sheet.covers(nodes["place"][:, 0]))
            own, other = nodes["place"][rows], sheet.guesses(follower, nodes["place"][rows, 0])["place"]
            gaps = abs(follower.values(own) - follower.values(other)) / follower.typical
            are_valid[rows] = ~(gaps < np.where(np.isnan(own), 1e-9, ON_A_SHEET)).all(axis=1)
        return are_valid

    def _note(self, onset: Nodes) -> bool:
        """False if it is known."""
        is_new = all(self.follower.distances(onset, other["place"])[0] >= NEAR / 10 for other in self._onsets)
        self._onsets += [onset] * is_new
        return is_new

    def _leave(self, onset: Nodes) -> None:
        follower = self.follower
        for first in departures(follower, self.stability, onset):
            starts = np.array([branch.nodes["place"][0] for branch in self.branches]).reshape(
                -1, len(follower.names)
            )
            if self.is_complete and (follower.distances(first, starts) > seeds.SAME).all():
                self._add(paths.away_from(follower, onset, first, self._onsets))

    def _cross(self, turn: Nodes) -> None:
        """Where a branch turns at an onset, it is the side of a pitchfork. Follow the branch that it crosses there."""
        if not any(self.follower.distances(turn, other["place"])[0] < NEAR for other in self._onsets):
            self._follow_beside(turn["place"], turn["weights"][0, 0])

    def _sharpen_onsets(self) -> None:
        """A pitchfork is located far better on the branch that goes straight through it than on its side."""
        for branch in self.branches:
            for k in (k for k, event in enumerate(branch.events) if event in (ONSET, FOLD)):
                node = branch.nodes[k : k + 1]
                for onset in self._onsets if _turns(node) else ():
                    reach = NEAR if branch.events[k] == ONSET else NEAR / 100
                    if self.follower.distances(node, onset["place"])[0] < reach:
                        branch.events[k] = ONSET
                        for field in ("values", "energy", "residual", "error"):
                            node[field] = onset[field]

    def _follow_edge(self, last: Nodes) -> None:
        """If a branch ends as some unknowns vanish, follow the edge where they are 0, whose own equations say where."""
        follower = self.follower
        if not (vanishing := ends.vanishing(follower, last)).any():
            return
        place = np.where(vanishing, np.nan, last["place"])
        if any(np.allclose(place, tried, rtol=0, atol=1e-2, equal_nan=True) for tried in self._edges_tried):
            return
        self._edges_tried.append(place)
        self._follow_beside(place, last["weights"][0, 0])

    def _follow_beside(self, place: np.ndarray, weight: float) -> None:
        """Follow what lies a little to each side of an onset, which itself is singular. `weight` is the parameter's."""
        follower = self.follower
        for shift in (0.01, -0.01):
            beside = place.copy()
            beside[0, 0] = np.clip(place[0, 0] + shift / weight, min(follower.ends), max(follower.ends))
            seed = (
                None
                if self._are_known(beside)[0]
                else seeds.confirmed(follower, self.stability, follower.at(beside))
            )
            if seed is not None and self.is_complete and not self._are_known(seed["place"])[0]:
                self._add(paths.through(follower, seed, self._onsets))


def _turns(node: Nodes) -> bool:
    return bool(abs(node["tangent"][0, 0] * node["weights"][0, 0]) < NEAR / 10)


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
