"""A grid on which a law is resolved: its atoms are found, and between nodes its density is all but straight.

An interval is halved until the trapezoid rule on the density gives the rise of the distribution function. So the two
are checked against each other, and an atom that was not foreseen shows as a rise that no halving explains.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.study.distributions.quantity import DistributionFunction, Quantity
from symrep.theory import TOLERANCE

# What the trapezoid rule may miss in an interval. On a grid that leaves out wider tails, it is a share of those.
_NEGLIGIBLE, _SHARE_OF_TAIL = 1e-7, 0.005
_LARGEST_SHARE = 0.005  # of the law, in one interval
_NARROWEST = 1e-12  # relative to the size of the values
_MOST_NODES, _MOST_EFFORT = 20_000, 1e6

# The rows of an array of nodes.
_PLACE, _CHANCE, _DENSITY = range(3)


class Grid(NamedTuple):
    """Where `cdf` or `density` jumps, the place is listed twice: with the limits from the left and from the right."""

    x: np.ndarray
    density: np.ndarray
    cdf: np.ndarray

    @property
    def are_left_limits(self) -> np.ndarray:
        return np.append(np.diff(self.x) == 0, False)


def resolved(function: DistributionFunction, quantity: Quantity) -> Grid:
    nodes, tail = _first_nodes(function, quantity.breaks, quantity.tail), quantity.tail
    while len(wide := np.flatnonzero(_are_rough(nodes, tail) & ~_are_narrow(nodes))):
        if nodes.shape[1] + len(wide) > _MOST_NODES or function.effort > _MOST_EFFORT:
            raise UnsolvedError(
                f"not resolved: the law of {function.name} has more detail than the limit on effort allows"
            )
        middles = (nodes[_PLACE, wide] + nodes[_PLACE, wide + 1]) / 2
        nodes = np.insert(nodes, wide + 1, [middles, *function(middles)], axis=1)
    if not (np.diff(nodes[_CHANCE]) > -10 * TOLERANCE).all():
        raise UnsolvedError(f"not resolved: the distribution function of {function.name} falls somewhere")
    x, cdf, density = _trimmed(_with_atoms_closed(nodes, tail), tail)
    return Grid(x, density, np.maximum.accumulate(cdf))


def nudges(x: np.ndarray) -> np.ndarray:
    """Steps to the side of these places that rounding does not undo."""
    return _NARROWEST * abs(x) / 10 + 1e-300


def _first_nodes(function: DistributionFunction, breaks: Sequence[float], tail: float) -> np.ndarray:
    """Both sides of each break and of 0, and steps outwards until no more than `tail` lies beyond."""
    places = np.unique([0.0, *(place for place in breaks if np.isfinite(place))])
    x = np.repeat(places, 2)
    nodes = np.array([x, *function(x, nudges(x) * np.tile([-1, 1], len(places)))])
    for side, end in ((-1, 0), (1, -1)):
        step = 1 / np.pi  # which lands on no atom
        while abs(nodes[_CHANCE, end] - (side > 0)) > tail:
            if (step := 2 * step) > 1e100:
                raise UnsolvedError(f"not resolved: the law of {function.name} reaches beyond 1e100")
            x = nodes[_PLACE, [end]] + side * step
            nodes = np.hstack([nodes, np.array([x, *function(x)])][::side])
    return nodes


@np.errstate(invalid="ignore", over="ignore")
def _are_rough(nodes: np.ndarray, tail: float) -> np.ndarray:
    width, rise, density = np.diff(nodes[_PLACE]), np.diff(nodes[_CHANCE]), nodes[_DENSITY]
    missed = abs(rise - width * (density[1:] + density[:-1]) / 2)
    is_missed = np.where(np.isfinite(missed), missed, rise) > max(_NEGLIGIBLE, _SHARE_OF_TAIL * tail)
    is_within = (nodes[_CHANCE, 1:] > tail) & (nodes[_CHANCE, :-1] < 1 - tail)
    return is_within & ((rise > _LARGEST_SHARE) | is_missed)


def _are_narrow(nodes: np.ndarray) -> np.ndarray:
    x = nodes[_PLACE]
    size = abs(x[np.searchsorted(nodes[_CHANCE], [0.01, 0.99]).clip(max=len(x) - 1)]).max()
    return np.diff(x) <= _NARROWEST * np.maximum(abs(x[1:]), max(size, 1e-90))


def _with_atoms_closed(nodes: np.ndarray, tail: float) -> np.ndarray:
    """With both ends of each interval that holds an atom moved to it, and with no more than two nodes at a place."""
    x, density = nodes[_PLACE], nodes[_DENSITY]
    # Beside a pole of the density, the chance within a narrow interval is not far above the density times its width.
    with np.errstate(invalid="ignore"):
        is_sudden = np.diff(nodes[_CHANCE]) > 1e4 * np.diff(x) * np.fmin(density[1:], density[:-1])
    for i in np.flatnonzero(_are_rough(nodes, tail) & is_sudden):
        x[i : i + 2] = _roundest(x[i], x[i + 1])
    is_inner = np.zeros(len(x), dtype=bool)
    is_inner[1:-1] = x[:-2] == x[2:]
    nodes = nodes[:, ~is_inner]
    are_same = np.isclose(nodes[1:, 1:], nodes[1:, :-1], rtol=0, atol=TOLERANCE).all(axis=0)
    return np.delete(nodes, np.flatnonzero(are_same & (np.diff(nodes[_PLACE]) == 0)), axis=1)


def _roundest(low: float, high: float) -> float:
    """The number between them, or within rounding of that, which has the fewest digits."""
    slack = 1e-15 * abs(high)
    tried = (0.0, *(float(f"{(low + high) / 2:.{digits}e}") for digits in range(17)))
    return next(place for place in tried if low - slack <= place <= high + slack)


def _trimmed(nodes: np.ndarray, tail: float) -> np.ndarray:
    first = np.count_nonzero(nodes[_CHANCE] <= tail) - 1
    last = np.count_nonzero(nodes[_CHANCE] < 1 - tail)
    return nodes[:, first : last + 1]
