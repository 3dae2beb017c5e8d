"""A path: the nodes of one march to each side of a solution, or the mirror image of such a path."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from symrep.numeric.continuation import AT_A_STOP, LONGEST_STEP, NEAR
from symrep.numeric.state import SMALL, SOLVED
from symrep.study.branches.follower import Follower, Nodes, Precision, joined, picked, reversed_


class Path(NamedTuple):
    nodes: Nodes
    outcomes: tuple[int | None, int | None]  # why each end is one, or None in a closed loop


def through(follower: Follower, seed: Nodes, onsets: list[Nodes]) -> Path:
    """It stops at any of the onsets, and where it comes back to the seed."""
    stops = np.concatenate([node["place"] for node in (seed, *onsets)])
    ahead, outcome = follower.march(seed, LONGEST_STEP / 2, stops)
    if (
        outcome == AT_A_STOP
        and len(ahead) > 8
        and follower.distances(ahead[-1:], seed["place"])[0] < 2 * NEAR
    ):
        return Path(joined([ahead, seed]), (None, None))
    behind, first_outcome = follower.march(reversed_(seed), LONGEST_STEP / 2, stops)
    nodes = joined([reversed_(behind[1:]), ahead])
    # A real unknown may have been 0 at the seed only by chance, as m is at h = 0.
    is_by_chance = np.isnan(seed["place"]) & (follower.signs == 0)
    if is_by_chance.any() and (is_by_chance := is_by_chance & nodes["imbalance"].any(axis=0)).any():
        freed = follower.verify(follower.at(np.where(is_by_chance, 0.0, seed["place"])))
        if freed["status"][0] == SOLVED:
            return through(follower, freed, onsets)
    return Path(nodes, (first_outcome, outcome))


def away_from(follower: Follower, onset: Nodes, first: Nodes, onsets: list[Nodes]) -> Path:
    """From the first node of a branch that leaves the onset."""
    gap = first["place"][0, 0] - onset["place"][0, 0]
    # There is a fold between the two, or the branch leaves so steeply that a part of it has been skipped.
    if gap * first["tangent"][0, 0] < -1e-10 or abs(gap) * first["weights"][0, 0] > 50 * NEAR:
        return through(follower, first, onsets)
    nodes, outcome = follower.march(first, 4 * NEAR, np.concatenate([node["place"] for node in onsets]))
    return Path(nodes, (AT_A_STOP, outcome))


def mirrors(follower: Follower, nodes: Nodes) -> Iterator[np.ndarray]:
    """The changes of sign that may be symmetries: of each real unknown that is not held at 0, and of all."""
    real = [
        i
        for i, place in enumerate(nodes["place"][0].tolist())
        if i and not follower.signs[i] and place == place
    ]
    for flipped in [real] * (len(real) > 1) + [[i] for i in real]:
        signs = np.ones(len(follower.names))
        signs[flipped] = -1
        yield signs


def mirror_image(follower: Follower, nodes: Nodes, signs: np.ndarray) -> Nodes | None:
    """The nodes reflected, if the kernel gives the same there but for signs. That takes one run for each, not six."""
    seen = follower.inspect(follower.at(nodes["place"] * signs))
    if (differ := ~_are_alike(follower, seen, nodes)).any():  # these may have needed a finer quadrature
        seen[differ] = follower.inspect(picked(seen, differ), Precision(level=4))
        if not _are_alike(follower, seen, nodes).all():
            return None
    image = picked(nodes, slice(None))
    image["place"] *= signs
    image["tangent"] *= signs
    image["values"] = np.copysign(nodes["values"], seen["values"])
    for field in ("imbalance", "factors", "jacobian"):
        image[field] = seen[field]
    return image


def _are_alike(follower: Follower, seen: Nodes, nodes: Nodes) -> np.ndarray:
    own, other = abs(nodes["values"]), abs(seen["values"])
    is_same = abs(other - own) <= (nodes["error"][:, None] + 1e-12) * (own + SMALL)
    is_balanced = abs(abs(seen["imbalance"]) - abs(nodes["imbalance"])) <= 1e-9 * follower.typical
    is_level = (seen["energy"] == nodes["energy"]) | (
        abs(seen["energy"] - nodes["energy"]) <= 1e-9 * (abs(nodes["energy"]) + SMALL)
    )
    is_same |= np.isnan(other) & np.isnan(own)
    return is_same.all(axis=1) & is_balanced.all(axis=1) & is_level & (seen["status"] == SOLVED)
