"""Onto the branches that leave at an onset, in the directions in which the Jacobian is singular."""

import itertools
from collections.abc import Iterator

import numpy as np

from symrep.numeric.continuation import NEAR
from symrep.numeric.state import SOLVED
from symrep.study.branches.follower import Follower, Nodes
from symrep.study.branches.stability import Stability

# How far from the onset to begin, in typical sizes: as near as rounding allows, so that no close fold is passed over.
_OFF_A_BRANCH, _OFF_AN_EDGE = (NEAR, 10 * NEAR, 100 * NEAR), (1e-5, 1e-4, 1e-3, 1e-2)


def departures(follower: Follower, stability: Stability, onset: Nodes) -> Iterator[Nodes]:
    """The first node of each branch that leaves, with its tangent pointing away."""
    is_edge = np.isnan(onset["place"][0]) & (follower.signs != 0)
    for way in _null_directions(follower, onset):
        if (way * follower.signs)[is_edge].min(initial=0) < 0:
            continue
        for offset in _OFF_AN_EDGE if way[is_edge].any() else _OFF_A_BRANCH:
            if (node := _first_node(follower, stability, onset, way, offset)) is not None:
                yield node
                break


def _null_directions(follower: Follower, onset: Nodes) -> Iterator[np.ndarray]:
    """As changes of the values, with none above its typical size. Where there are several, their sums are tried too."""
    jacobian, is_held = np.nan_to_num(onset["jacobian"][0, 1:, 1:]), np.isnan(onset["place"][0])
    rates, vectors = np.linalg.eig(jacobian)
    basis = list(vectors.T[abs(rates) < 1e-6 * max(1, abs(rates).max())].real)
    if not basis:  # an unknown that has rested at 0 is no longer pushed there
        slack = np.where(is_held & follower.can_rest, abs(onset["imbalance"][0]) / follower.typical, np.inf)
        basis = (
            [np.eye(len(jacobian))[np.argmin(slack[1:])]] if slack.min() < np.inf else list(vectors.T.real)
        )
    sums = [a + sign * b for a, b in itertools.combinations(basis, 2) for sign in (1, -1)]
    for vector in basis + sums + [sum(basis)] * (len(basis) > 2):
        relative = np.array([0.0, *vector]) / follower.typical
        relative /= abs(relative).max()
        way = np.where(is_held & (abs(relative) < 1e-5), 0.0, relative) * follower.typical
        yield from (way, -way)


def _first_node(
    follower: Follower, stability: Stability, onset: Nodes, way: np.ndarray, offset: float
) -> Nodes | None:
    place, tangent, weights = (onset[field][0] for field in ("place", "tangent", "weights"))
    is_held, values = np.isnan(place), follower.values(place)
    values = np.where(is_held & (way == 0), np.nan, values + offset * way)
    for _ in range(2):
        # An unknown that is of second order in those that leave, as q is in m, takes what its equation gives it.
        node = follower.inspect(follower.at(follower.places(values[None])))
        if node["status"][0] != SOLVED or stability.are_valid(node)[0]:
            break
        imbalance, slopes = node["imbalance"][0], np.diag(node["jacobian"][0])
        wanted = -imbalance / np.where(follower.is_explicit | (slopes == 0), 1.0, slopes)
        values = np.where(
            np.isnan(values) & (imbalance != 0) & (wanted * follower.signs >= 0), wanted, values
        )

    node = follower.at(follower.places(values[None]))
    if way[is_held].any():  # the largest of those that leave 0 is fixed, and the parameter is solved for
        leading = np.argmax(abs(way / follower.typical) * is_held)
        across = np.eye(len(way))[leading] * (1 if follower.signs[leading] else np.sign(way[leading]))
    else:  # the plane lies along the old branch, and so does not meet it
        across = np.nan_to_num(node["place"][0] - place)
        across -= tangent * (across * tangent * weights**2).sum()
    node["tangent"] = across
    follower.verify(node)
    is_near = abs(node["place"][0, 0] - place[0]) * weights[0] < 0.5
    return node if node["status"][0] == SOLVED and is_near and stability.are_valid(node)[0] else None
