"""The compiled continuation, for one theory along one parameter. `numeric/nodes.py` says what a node holds."""

from __future__ import annotations

import functools
import math
import threading
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from symrep.compiler.kernels import Tables
from symrep.native.jit import callback
from symrep.numeric import bordered, continuation, layout, stretching
from symrep.numeric import nodes as node_layout
from symrep.numeric.calling import SIGNATURE
from symrep.numeric.newton import NODES_PER_RUN
from symrep.numeric.state import LEAST_SIZE, SCRATCH_ROWS, SOLVED, State
from symrep.theory import TOLERANCE, Theory

Nodes = np.ndarray  # with the named fields of `numeric.nodes.layout`

_SIGNS = {"real": 0.0, "positive": 1.0, "nonnegative": 1.0, "negative": -1.0}
ON_A_BOUND = 1e-5  # in typical sizes
_NODE_EFFORT = 2e4  # runs of the kernel
_MOST_NODES = 4000  # on one march
# What may stand for 0. A conjugate of 1e100 can make a step in an integrand too narrow for any quadrature.
_EDGES = (1e-100, 1e-28)
_local = threading.local()


class Span(NamedTuple):
    """The parameter that varies, and its range."""

    name: str
    low: float
    high: float


class Precision(NamedTuple):
    """The least level of quadrature, and how far inside an edge its Jacobian is taken: see `nodes.linearise`."""

    level: float = 0.0
    depth: float = 1e-11


USUAL = Precision()


class Follower:
    """`point` gives the other parameters. Without a `span`, it gives them all, and coordinate 0 means nothing.

    After `effort` runs of the kernel, or 20 times as many if it has no averages, nothing more is solved.
    Each array here has an entry for each coordinate.
    """

    def __init__(
        self,
        theory: Theory,
        tables: Tables,
        point: Mapping[str, float],
        start: Mapping[str, float],
        span: Span | None,
        effort: float,
    ) -> None:
        self.theory, self.span = theory, span or Span("", 0.0, 0.0)
        name, low, high = self.span
        spec, point = theory.kernel.spec, {**point, name: (low + high) / 2}
        self.names = [name, *theory.iterated]
        domains = [spec["unknowns"][unknown] for unknown in theory.iterated]
        self.signs = np.array([math.copysign(low * high > 0, low) + 0.0, *(_SIGNS[x] for x in domains)])
        self.ends = [math.log(abs(end)) if self.signs[0] else end for end in (low, high)]  # as coordinates
        self.can_rest = np.array([False, *(domain == "nonnegative" for domain in domains)])
        self._has_floor = self.signs != 0
        self._floors = np.where(self._has_floor, continuation.LEAST_COORDINATE, 0.0)
        self.is_explicit = np.array([False, *spec["explicit"]])
        self.start = np.array([point[name], *theory.starting_values(point, tables, start)])
        self.layout = _layout(len(self.names), 1 + len(theory.values))

        own = theory.state(tables, {})
        own.settings[: own.parameters] = [point[parameter] for parameter in theory.parameters]
        blank = _blank_state(theory, own)
        kinds = [layout.POSITIVE if sign else layout.REAL for sign in self.signs]
        self._state = blank._replace(settings=own.settings, domains=np.array([*kinds, *own.domains[own.m :]]))
        self._levels = own.settings[own.parameters :][: own.axes]

        # Several followers take turns with one array of work, so each keeps its own plan. Its indices are the work's.
        self._plan = plan = np.zeros(bordered.SCRATCH)
        index = list(theory.parameters).index(name) if name in theory.parameters else -1
        extras = spec.get("factors_at", 0), spec.get("slopes_at", 0)
        plan[bordered.ADDRESS : bordered.PARAMETER] = (own.address, own.n, own.m, own.results, *extras)
        plan[bordered.PARAMETER : bordered.RUNS_LEFT + 1] = (
            index,
            low,
            high,
            0,
            effort * (1 if own.axes else 20),
        )
        plan[bordered.SIGN :][: blank.m], plan[bordered.IS_EXPLICIT :][: blank.m] = (
            self.signs,
            self.is_explicit,
        )
        self._effort = plan[bordered.RUNS_LEFT]
        self.typical = plan[bordered.TYPICAL :][: blank.m]
        sizes = abs(self.start)
        if start:
            sizes[1:] = np.fmax(sizes[1:], abs(theory.starting_values(point, tables, {})))
        self.typical[:] = np.where((sizes > 0) & (sizes < np.inf), sizes, 1.0)
        self._set_edge(_EDGES[0])
        self.unresolved: list[np.ndarray] = []  # the places of solutions that could be found only roughly
        self._safe_depth, self._search_effort = 0.0, _NODE_EFFORT

        # The lower bounds and their zones, then the upper ones.
        self._bounds = plan[bordered.LOWER :].reshape(2, 2, -1)[:, :, : blank.m]
        self.plain_bounds: list[
            tuple[int, float]
        ] = []  # those at which a branch ends, each with its coordinate
        for i, unknown in enumerate(self.names):
            for side, bound in enumerate(theory.bounds.get(unknown, ())):
                if math.isfinite(bound) and (bound or not self.signs[i]):
                    self._bounds[side, :, i] = bound, self._zone(i, bound)
                    self.plain_bounds += [(i, bound)] * (not self.is_stretched(i, side))
        self.start = self.stretched(self.start)

    def _zone(self, i: int, bound: float) -> float:
        """The width of the zone that `numeric.stretching` describes, or 0 if the equations have no logarithm there."""
        low, high = self.theory.bounds[self.names[i]]
        zone = math.copysign(
            min((high - low) / 10, max(abs(bound), self.typical[i]) / 5), bound - self.start[i]
        )
        values = np.array([self.start] * 2)
        values[:, i] = bound - zone * np.array([1e-7, 1e-10])
        far, near = abs(self.inspect(self.at(self.places(values)))["jacobian"][:, :, i]).max(axis=1)
        return zone if 900 * far < near < 1100 * far else 0.0

    def is_stretched(self, i: int, side: int) -> bool:
        """At the lower (0) or the upper (1) bound."""
        return bool(self._bounds[side, 1, i])

    def are_on_a_bound(self, nodes: Nodes) -> np.ndarray:
        """An interval is open. On its end, as at a block size of 1, the equations may hold for no reason."""
        found = np.zeros(len(nodes), dtype=bool)
        for i, bound in self.plain_bounds:
            found |= abs(self.values(nodes["place"])[:, i] - bound) < ON_A_BOUND * self.typical[i]
        return found

    def reflected(self, places: np.ndarray) -> np.ndarray:
        """Back within the bounds, which the last step of a rough search may have overshot."""
        for i, bound in self.plain_bounds:
            values = self.values(places)
            is_outside = (values[:, i] - bound) * (self.start[i] - bound) < 0
            values[:, i] = 2 * bound - values[:, i]
            places = np.where(
                np.outer(is_outside, np.arange(len(self.names)) == i), self.places(values), places
            )
        return places

    def are_past_a_bound(self, nodes: Nodes) -> np.ndarray:
        """Which are so deep in a zone that Newton's steps in the unknown itself are too small to judge by."""
        gaps = (self.values(nodes["place"])[:, None] - self._bounds[:, 0]) * np.sign(self._bounds[:, 1])
        return np.asarray((gaps > 12 * abs(self._bounds[:, 1])).any(axis=(1, 2)))

    def stretched(self, values: np.ndarray) -> np.ndarray:
        """The unknowns' values as the continuation has them, which differ only beside some bounds."""
        for bounds, zones in self._bounds if self._bounds[:, 1].any() else ():
            values = np.vectorize(stretching.stretched, otypes=[float])(values, bounds, zones)
        return values

    def _set_edge(self, edge: float) -> None:
        self.infinite = edge**-0.4
        self._plan[bordered.EDGE : bordered.NOTHING + 1] = (edge, self.infinite, edge**0.8)

    @functools.cached_property
    def cost(self) -> float:
        """The effort of one run of the kernel, at the starting values."""
        self.inspect(self.at(self.places(self.start[None])))
        return 1 + self._state.work[layout.SPENT] / NODES_PER_RUN

    def prepare_search(self) -> None:
        """Find what can stand for 0, and the effort after which a start has strayed to far dearer averages."""
        if self.has_averages:
            self._search_effort = min(200 * self.cost + 1000, _NODE_EFFORT)
            if self.signs[1:].any():
                self._choose_edge()

    def _choose_edge(self) -> None:
        """Let 0 be the smallest value at which the averages can still be computed, and find how near to it their slopes
        can be."""
        corner = self.places(np.array([[self.start[0], *self.start[1:] * (self.signs[1:] == 0)]]))
        for edge in _EDGES:
            self._set_edge(edge)
            if (node := self.inspect(self.at(corner)))["status"][0] == SOLVED:
                break
        else:
            self._set_edge(_EDGES[0])
            return
        for depth in (USUAL.depth, 1e-9, 1e-7):
            further = self.inspect(self.at(corner), Precision(depth=100 * depth))
            if np.allclose(node["jacobian"], further["jacobian"], rtol=1e-3, atol=1e-3):
                self._safe_depth = depth * (depth > USUAL.depth)
                return
            node = further

    @property
    def spent(self) -> float:
        return float(self._effort - self._plan[bordered.RUNS_LEFT])

    @property
    def is_exhausted(self) -> bool:
        return bool(self._plan[bordered.RUNS_LEFT] <= 0)

    @property
    def has_averages(self) -> bool:
        return self._state.axes > 0

    def adopt_sizes(self, places: np.ndarray) -> None:
        """Let these solutions say what is typical of each unknown, which its starting value may not."""
        for _ in range(2):
            sizes = abs(self._within_bounds(self.values(places)))
            sizes = np.where(sizes < self.infinite, sizes, 0.0).max(axis=0, initial=0.0)
            are_known = sizes > 1e-6 * self.typical
            if not (are_known & (self.signs == 0) & (sizes < 1e-2 * self.typical))[1:].any():
                break
            places = solved(self.search(self.at(places)))[
                "place"
            ]  # that may be a 0 that is only roughly solved
        np.copyto(self.typical, sizes, where=are_known)

    def _within_bounds(self, values: np.ndarray) -> np.ndarray:
        """A stretched value may lie far past its bound, and says nothing of the unknown's size."""
        (low, low_zone), (high, high_zone) = self._bounds
        return np.clip(values, np.where(low_zone, low, -np.inf), np.where(high_zone, high, np.inf))

    def outgrow_sizes(self, places: np.ndarray) -> None:
        """Let a branch correct the typical size of a real unknown, if the first solutions were far too small."""
        sizes = np.sort(abs(self._within_bounds(places)), axis=0)[len(places) // 2]
        np.copyto(self.typical, sizes, where=(self.signs == 0) & (sizes > 100 * self.typical))

    def places(self, values: np.ndarray) -> np.ndarray:
        """The coordinates of these values. One that keeps its sign is held if it is 0, and any is if it is NaN."""
        sizes = abs(values)
        logarithms = np.log(sizes, out=np.full(sizes.shape, np.nan), where=sizes > 0)
        return np.where(self.signs != 0, logarithms, values)

    def values(self, places: np.ndarray) -> np.ndarray:
        values = np.where(self.signs != 0, self.signs * np.exp(places * abs(self.signs)), places)
        return np.where(np.isnan(places), 0.0, values)

    def distances(self, nodes: Nodes, places: np.ndarray) -> np.ndarray:
        """From each node to a place, or to its own among several."""
        gaps = (self._filled(nodes["place"]) - self._filled(places)) * nodes["weights"]
        return np.sqrt((gaps * gaps).sum(axis=-1))

    def _filled(self, places: np.ndarray) -> np.ndarray:
        """With a number for each held unknown: 0, or the logarithm of a value that has all but underflowed."""
        return np.fmax(places, self._floors, where=self._has_floor | np.isnan(places), out=places.copy())

    def at(self, places: np.ndarray) -> Nodes:
        """Unsolved nodes, each on the plane that holds its parameter fixed."""
        nodes = np.zeros(len(places), self.layout)
        nodes["place"], nodes["tangent"][:, 0] = places, 1.0
        return nodes

    def along(self, nodes: Nodes, positions: Sequence[float] | np.ndarray) -> Nodes:
        """Unsolved nodes on the curve through these. The position 2.5 is halfway from node 2 to node 3."""
        guesses = np.zeros(len(positions), self.layout)
        node_layout.interpolate(
            rows(nodes), len(self.names), np.asarray(positions, dtype=float), rows(guesses)
        )
        return guesses

    def inspect(self, nodes: Nodes, precision: Precision = USUAL) -> Nodes:
        return self._follow(continuation.INSPECT, nodes, precision)

    def search(self, nodes: Nodes) -> Nodes:
        return self._follow(continuation.SEARCH, nodes)

    def relax(self, nodes: Nodes) -> Nodes:
        return self._follow(continuation.RELAX, nodes)

    def correct(self, nodes: Nodes, precision: Precision = USUAL) -> Nodes:
        return self._follow(continuation.CORRECT, nodes, precision)

    def verify(self, nodes: Nodes) -> Nodes:
        return self._follow(continuation.VERIFY, nodes)

    def march(self, first: Nodes, step: float, stops: np.ndarray) -> tuple[Nodes, int]:
        """The nodes from this one on along its tangent, and why there are no more."""
        parts, outcome, size = [first], continuation.OUT_OF_NODES, 64
        while outcome == continuation.OUT_OF_NODES and size < _MOST_NODES:
            nodes = np.zeros(size, self.layout)
            rows(nodes)[0] = rows(parts[-1])[-1]
            count = self._call(continuation.MARCH, nodes, USUAL, stops, step)
            parts.append(nodes[1:count])
            outcome, size, step = int(nodes["status"][count]), 2 * size, continuation.LONGEST_STEP / 4
        nodes = joined(parts)
        for i, bound in self.plain_bounds:  # on which another branch may lie, and draw the march along it
            gaps = abs(self.values(nodes["place"])[:, i] - bound)
            if len(
                near := np.flatnonzero((gaps[1:] < ON_A_BOUND * self.typical[i]) & (gaps[1:] < gaps[:-1]))
            ):
                nodes, outcome = nodes[: near[0] + 1], continuation.AT_A_BOUND
        return nodes, outcome

    def _follow(self, task: int, nodes: Nodes, precision: Precision = USUAL) -> Nodes:
        self._call(task, nodes, precision, _NO_STOPS, 0.0)
        return nodes

    def _call(self, task: int, nodes: Nodes, precision: Precision, stops: np.ndarray, step: float) -> int:
        work, plan = self._state.work, slice(bordered.PLAN, bordered.SCRATCH)
        work[plan], self._levels[:] = self._plan[plan], precision.level
        is_search = task in (continuation.SEARCH, continuation.RELAX)
        work[bordered.EFFORT_EACH] = self._search_effort if is_search else _NODE_EFFORT
        if is_free := task == continuation.INSPECT:  # what has been found can always be looked at
            work[bordered.RUNS_LEFT] = math.inf
        # Where the depth is limited, any other one shows the error that this leaves.
        depth = self._safe_depth * (1 if precision == USUAL else 10) or precision.depth
        count = continuation.follow(self._state, task, rows(nodes), stops, step, TOLERANCE, depth)
        if not is_free:
            self._plan[bordered.RUNS_LEFT] = work[bordered.RUNS_LEFT]
        return int(count)


_NO_STOPS = np.empty((0, 1))
_layout = functools.cache(node_layout.layout)


def rows(nodes: Nodes) -> np.ndarray:
    """The same memory, as rows of floats."""
    return nodes.view(float).reshape(len(nodes), nodes.itemsize // 8)


def joined(parts: Sequence[Nodes]) -> Nodes:
    """`np.concatenate`, which is slow to compare named fields."""
    return np.concatenate([rows(part) for part in parts]).view(parts[0].dtype)[:, 0]


def picked(nodes: Nodes, which: Any) -> Nodes:
    """A copy of `nodes[which]`, many times sooner."""
    return np.array(rows(nodes)[which], ndmin=2).view(nodes.dtype)[:, 0]


def solved(nodes: Nodes) -> Nodes:
    return picked(nodes, nodes["status"] == SOLVED)


def reversed_(nodes: Nodes) -> Nodes:
    nodes = picked(nodes, slice(None, None, -1))
    nodes["tangent"] *= -1
    return nodes


@functools.cache
def _kernel() -> Any:
    return callback(bordered.kernel, SIGNATURE)


def _blank_state(theory: Theory, own: State) -> State:
    """The driver's state for the bordered kernel. Its work is large, so each thread keeps one for each theory."""
    states = vars(_local).setdefault("states", weakref.WeakKeyDictionary())
    if theory not in states:
        n, m = own.n + 1, own.m + 1
        states[theory] = own._replace(
            address=int(_kernel().address),
            n=n,
            m=m,
            work=np.zeros(bordered.OWN_WORK + len(own.work)),
            explicit=np.zeros(m, dtype=np.int64),
            scratch=np.zeros((SCRATCH_ROWS, own.scratch.shape[1] + 1)),
            matrix=np.empty((m, m)),
            chain=np.empty((n + 1, m)),
        )
        results = slice(own.n, own.n + own.results)
        states[theory].scratch[LEAST_SIZE, 1:][results] = own.scratch[LEAST_SIZE, results]
    return states[theory]
