"""Solutions found from spread-out starts. This is a search, and no proof that there are no others."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from symrep.numeric.state import SOLVED, UNRESOLVED, UNSETTLED
from symrep.study.branches.follower import Follower, Nodes, Precision, joined, picked, solved
from symrep.study.branches.stability import Stability

SAME = 1e-6  # the length within which two solutions are one
MOST_ROUNDS = 10
_STARTS, _CHEAP_STARTS = 8, 192  # in one round, if there are averages to compute and if there are none
_HALVINGS, _SMALL = 6, 0.1
_GOLDEN = (3 - 5**0.5) / 2  # a share of a range at which nothing special is likely to happen


def rounds(follower: Follower) -> Iterator[np.ndarray]:
    """The places to start from, in rounds. A search goes on for as long as they find something new."""
    follower.prepare_search()
    yield _near_the_start(follower)
    count = _STARTS if follower.has_averages else _CHEAP_STARTS
    for first in range(0, MOST_ROUNDS * count, count):
        shares = _evenly_spread(first, count, len(follower.names))
        places = _spread(follower, shares, widening=1 + first // count / 3)
        yield np.concatenate([places, _on_edges(follower, places, first // count)])


class Patience:
    """A search ends when rounds in a row find nothing new. The constants were set by trial.

    With averages to compute, a round counts for more if many of its starts led to known solutions, or went far.
    """

    def __init__(self, follower: Follower, rounds: float) -> None:
        self._follower, self._rounds, self._left, self._spent = follower, rounds, rounds, follower.spent

    def runs_out(self, number: int, *, is_fruitful: bool, successes: int) -> bool:
        effort, self._spent = self._follower.spent - self._spent, self._follower.spent
        worth = max(0.2, successes / 9, effort / 400) if self._follower.has_averages else 1 / 3
        self._left = self._rounds if is_fruitful or not number else self._left - worth
        return self._left < 1e-9


def rough_solutions(follower: Follower, stability: Stability, places: np.ndarray) -> Nodes:
    """Those that are reached from these starts. The most symmetric, which hold most unknowns at 0, come first."""
    searched = follower.search(follower.at(places))
    if len(inside := _just_inside(follower, places, searched["status"] == SOLVED)):
        places = np.concatenate([places, inside])
        searched = joined([searched, follower.search(follower.at(inside))])
    # Newton's method may take every start to an unstable solution, which the flow does not. A search that failed has
    # tried the flow already.
    relaxed = follower.relax(follower.at(places[searched["status"] == SOLVED][::-6]))
    found = solved(joined([searched, relaxed]))
    held = np.isnan(found["place"]).sum(axis=1)
    is_valid = held == 0
    beside = found[:0]
    if held.any():
        inspected = follower.inspect(picked(found, held > 0))
        is_valid[held > 0] = (inspected["status"] == SOLVED) & stability.are_valid(inspected)
        if len(starts := released(follower, solved(picked(inspected, ~is_valid[held > 0])))):
            beside = rough_solutions(follower, stability, starts)
        # An edge that has an infinite conjugate, or that an unknown was not declared to reach, is kept if it is stable.
        # It is also followed if a branch ends on it.
        is_outside = (np.isnan(inspected["place"]) & (follower.signs != 0) & ~follower.can_rest).any(axis=1)
        is_outside |= abs(follower.values(inspected["place"])).max(axis=1) > follower.infinite
        if is_outside.any():
            # A logarithm in an eigenvalue shows only very near the edge, where averages would be lost to rounding.
            inspected = (
                inspected if follower.has_averages else follower.inspect(inspected, Precision(depth=1e-80))
            )
            is_valid[held > 0] &= ~is_outside | stability.are_stable(inspected)
    order = np.argsort(-held, kind="stable")
    return joined([picked(found, order[is_valid[order]]), beside])


def released(follower: Follower, nodes: Nodes) -> np.ndarray:
    """Starts beside these nodes on an edge, for an unknown whose equation makes it small there, but not 0."""
    sides = np.where(np.isnan(nodes["place"]) & follower.is_explicit, -nodes["imbalance"], 0.0)
    is_small = (sides * follower.signs > 0) & (abs(sides) < _SMALL * follower.typical)
    return np.where(is_small, follower.places(sides), nodes["place"])[is_small.any(axis=1)]


def _just_inside(follower: Follower, places: np.ndarray, are_fruitful: np.ndarray) -> np.ndarray:
    """For each start at which the equations are undefined, one near where they cease to be. Solutions crowd there."""
    is_whole = ~np.isnan(places).any(axis=1)
    is_defined = are_fruitful | ~is_whole
    if is_defined.all():
        return places[:0]
    is_defined[~is_defined] = follower.inspect(follower.at(places[~is_defined]))["status"] == SOLVED
    inside, outside = places[is_defined & is_whole], places[~is_defined]
    if not (len(inside) and len(outside)):
        return places[:0]
    inside = inside[np.argmin(abs(outside[:, :1] - inside[:, 0]), axis=1)]
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        is_defined = follower.inspect(follower.at(middle))["status"][:, None] == SOLVED
        inside, outside = np.where(is_defined, middle, inside), np.where(is_defined, outside, middle)
    return inside


def confirmed(follower: Follower, stability: Stability, rough: Nodes) -> Nodes | None:
    """One solution to the tolerance. An unknown that a symmetry keeps at 0 is held there, and so is exactly 0."""
    node = follower.verify(follower.at(follower.reflected(rough["place"])))
    place = node["place"][0]
    if follower.are_on_a_bound(node)[0] or node["status"][0] in (UNRESOLVED, UNSETTLED):
        follower.unresolved.append(place)
        return None
    is_zero = (follower.signs == 0) & (abs(place) < SAME / 10 * follower.typical)
    if is_zero[1:].any():
        is_zero[0] = False
        symmetric = follower.verify(follower.at(np.where(is_zero, np.nan, place)[None]))
        if symmetric["status"][0] == SOLVED and stability.are_valid(symmetric)[0]:
            return symmetric
    return node if node["status"][0] == SOLVED else None


def unresolved_rivals(follower: Follower, stability: Stability) -> tuple[Nodes, np.ndarray]:
    """The stable solutions that could be found only roughly, and which rest on an edge, where rounding may be vast."""
    rough = follower.at(np.array(follower.unresolved).reshape(-1, len(follower.names)))
    if len(rough):
        rough = solved(follower.inspect(rough))
        rough = picked(rough, stability.are_stable(rough))
    return rough, (np.isnan(rough["place"]) & follower.can_rest).any(axis=1)


def with_solutions_from(follower: Follower, stability: Stability, found: Nodes, places: np.ndarray) -> Nodes:
    """Those that were found at a follower's one point, and then any new ones that these starts lead to."""
    return _with_confirmed(follower, stability, found, rough_solutions(follower, stability, places))


def _with_confirmed(follower: Follower, stability: Stability, found: Nodes, rough: Nodes) -> Nodes:
    for node in found:
        rough = picked(rough, follower.distances(rough, node["place"]) > 10 * SAME)
    while len(rough):
        node = confirmed(follower, stability, rough[:1])
        is_valid = node is not None and stability.are_valid(node)[0]
        if node is not None and is_valid and (follower.distances(found, node["place"]) > SAME).all():
            found = joined([found, node])
        rough = picked(rough, follower.distances(rough, rough["place"][0]) > 10 * SAME)
    return found


def all_solutions(
    follower: Follower, stability: Stability, known: np.ndarray, *, is_thorough: bool, enough: float
) -> Nodes:
    """The solutions at a follower's one point. `known` holds places that are solutions, or near them.

    A thorough search also looks between and beside those that it has, where the unstable ones lie.
    The search ends early on finding a stable solution whose free energy is below `enough`.
    """
    found, patience = follower.at(known[:0]), Patience(follower, 3 if is_thorough else 1)
    for number, places in enumerate(rounds(follower)):
        count = len(found)
        if number == 1:
            follower.adopt_sizes(found["place"])
        rough = rough_solutions(follower, stability, places if number else np.concatenate([known, places]))
        found = _with_confirmed(follower, stability, found, rough)
        if (is_fruitful := len(found) > count) and is_thorough:
            found = with_solutions_from(follower, stability, found, _between_and_beside(follower, found))
        if (is_lower := found["energy"] < enough).any() and stability.are_stable(
            picked(found, is_lower)
        ).any():
            break
        if patience.runs_out(number, is_fruitful=is_fruitful, successes=len(rough)):
            break
    return found


def _near_the_start(follower: Follower) -> np.ndarray:
    """The starting values, their mirror image, a larger one, and each with some unknowns at 0, across the range."""
    start = follower.places(follower.start)
    signed = [i for i in range(1, len(start)) if follower.signs[i]]
    real = [i for i in range(1, len(start)) if not follower.signs[i]]

    def changed(place: np.ndarray, which: Sequence[int], to: Any = np.nan) -> np.ndarray:
        place = place.copy()
        place[[*which]] = to
        return place

    symmetric = [start, changed(start, real)] if real else [start]
    everywhere = symmetric + [changed(start, real, -start[real])] * bool(real)
    everywhere += [changed(start, [i], start[i] + 3 * follower.typical[i]) for i in real[:3]]
    if follower.span.low == follower.span.high:  # at one point, no branch leads up to a limit such as q = 1
        everywhere += [changed(start, [i], start[i] + np.log(4)) for i in signed[:3]]
    within = []
    if signed:
        everywhere += [changed(place, signed) for place in symmetric]
        within = [changed(place, edge) for edge in _edges(signed) for place in symmetric]
        within.append(changed(start, signed, start[signed] - 9))
    ends = [0.0, 1.0] if follower.span.low < follower.span.high else []
    places = np.array(everywhere * (len(ends) + 1) + within)
    shares = [end for end in ends for _ in everywhere] + [_GOLDEN] * (len(everywhere) + len(within))
    places[:, 0] = _parameters(follower, np.array(shares))
    return places


def _edges(signed: list[int]) -> list[tuple[int, ...]]:
    """Sets of these unknowns that may be 0 while the rest are not."""
    sizes = range(1, len(signed)) if len(signed) <= 4 else (1, len(signed) - 1)
    return [edge for size in sizes for edge in itertools.combinations(signed, size)]


def _on_edges(follower: Follower, places: np.ndarray, turn: int) -> np.ndarray:
    """The same starts, each on one edge, since an edge may have several branches of its own."""
    edges = _edges((np.flatnonzero(follower.signs[1:]) + 1).tolist())
    places = places[: len(places) * bool(edges)].copy()
    for k, place in enumerate(places):
        place[[*edges[(k + turn) % len(edges)]]] = np.nan
    return places


def _spread(follower: Follower, shares: np.ndarray, widening: float) -> np.ndarray:
    """A positive unknown from 1e-4 to 100 times its typical size, another to 3 times it, and more as they widen."""
    t = 2 * shares - 1
    factors = np.exp(widening * np.where(t < 0, 3, 1.5) * t * (1 + 2 * abs(t)))
    # A starting value far from 1 may be no guide to the unknown's size, so then half of them ignore it.
    sizes = np.tile(follower.typical, (len(shares), 1))
    sizes[::2, abs(np.log10(follower.typical)) > 1.5] = 1.0
    values = sizes * np.where(follower.signs != 0, follower.signs * factors, widening * t * (1 + 2 * t * t))
    for i, name in enumerate(follower.names):
        low, high = follower.theory.bounds.get(name, (-np.inf, np.inf))
        if high - low < np.inf:  # more of them near the ends, where solutions crowd
            values[:, i] = low + (high - low) / (1 + np.exp(-3 * t[:, i] * (1 + abs(t[:, i]))))
        elif low > -np.inf or high < np.inf:
            values[:, i] = low + abs(values[:, i]) if low > -np.inf else high - abs(values[:, i])
    places = follower.places(follower.stretched(values))
    # A third of them lie at the ends of the range.
    places[:, 0] = _parameters(follower, np.clip(1.5 * shares[:, 0] - 0.25, 0, 1))
    return places


def _parameters(follower: Follower, shares: np.ndarray) -> np.ndarray:
    """The coordinates at these shares of the range."""
    low, high = follower.ends
    return low * (1 - shares) + high * shares


@functools.lru_cache(256)
def _evenly_spread(first: int, count: int, dimensions: int) -> np.ndarray:
    """Points in the unit cube, by Roberts's additive recurrence. They are the same on every run."""
    ratio = 2.0
    for _ in range(40):
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    return (
        0.5 + np.arange(first + 1, first + count + 1)[:, None] / ratio ** np.arange(dimensions, 0, -1)
    ) % 1


def _between_and_beside(follower: Follower, found: Nodes) -> np.ndarray:
    """Halfway between two solutions, and a little to each side of one, where its twin lies near a fold."""
    found = found[:30]
    values = follower.values(found["place"])
    pairs = list(itertools.combinations(range(len(found)), 2))
    starts = [follower.places((values[[a]] + values[[b]]) / 2) for a, b in pairs]
    starts += [(found["place"][[a]] + found["place"][[b]]) / 2 for a, b in pairs]
    for node, own in zip(found, values, strict=True):
        if np.isfinite(node["jacobian"]).all():
            rates, ways = np.linalg.eig(node["jacobian"][1:, 1:])
            way = np.array([0.0, *ways[:, np.argmin(abs(rates))].real])
            way /= abs(way / np.where(own != 0, abs(own), follower.typical)).max()
            moved = own + np.outer([-0.3, -0.03, -0.003, 0.003, 0.03, 0.3], way)
            starts.append(follower.places(moved))
    return np.concatenate(starts) if starts else found["place"]
