"""The law of a row's outcome, and the quadrature over it, in x = log Lambda0(t)."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.numeric.elements import Elements

MOST_SIGNAL = 50.0
FEWEST_EVENTS = 1e-12
# The fitted hazard is reported between the times before and after which this share of the events falls.
HAZARD_TAIL = 1e-6
_DEPTH = 30.0  # the grid leaves out exp(-30) of the events at either end
_SCAN = np.linspace(1, 0, 160) ** 2  # densest at the end of follow-up


class FollowUp(NamedTuple):
    """The baseline is Lambda0(t) = t**shape, and rows are censored at min(Uniform[0, t_max], t_end)."""

    shape: float = 1.0
    t_max: float = math.inf
    t_end: float = math.inf

    @classmethod
    def at(cls, point: Mapping[str, float]) -> "FollowUp":
        return cls(**{name: point[name] for name in cls._fields if name in point})

    @property
    def end(self) -> float:
        return self.shape * math.log(min(self.t_max, self.t_end))

    def lost(self, x: np.ndarray) -> np.ndarray:
        """The chance of being censored before x, up to the end."""
        return np.exp(np.minimum(x / self.shape - math.log(self.t_max), 0))


class Outcomes(NamedTuple):
    """Nodes in (x, Delta). A weight leaves out the factor that depends on the row's own hazard."""

    x: np.ndarray
    event: np.ndarray
    weight: np.ndarray
    place: np.ndarray  # where x stands among the values of a function on the elements


class Timeline:
    """Panels in x, short enough that even the tails are integrated to a relative accuracy."""

    def __init__(self, signal: float, follow_up: FollowUp, resolve_hazard: bool) -> None:
        if signal > MOST_SIGNAL:
            raise UnsolvedError(f"S_tilde = {signal:.3g} is past the limit of {MOST_SIGNAL:g}")
        self.signal, self.follow_up, self.resolve_hazard = signal, follow_up, resolve_hazard
        self._tail = _DEPTH - math.log(HAZARD_TAIL) * resolve_hazard
        last = min(follow_up.end, 4 + 10 * signal)
        x = last - (max(last, 0) + self._tail + 10 * signal + 1) * _SCAN
        y0 = np.linspace(-13, 13, int(40 + 26 * signal))
        chance = np.exp(-(y0**2) / 2)
        chance /= chance.sum()
        hazard = np.exp(np.minimum(x[:, None] + signal * y0, 700))
        alive = np.exp(-hazard)
        dead, density = -np.expm1(-hazard) @ chance, (hazard * alive) @ chance

        self.events = float(dead[0] + np.diff(dead) @ (1 - follow_up.lost((x[1:] + x[:-1]) / 2)))  # roughly
        if not self.events > FEWEST_EVENTS:
            raise UnsolvedError(f"follow-up is so short that under {FEWEST_EVENTS:g} of the rows are events")
        rise, fall = np.log(dead + 1e-300), -np.log(alive @ chance + 1e-300)
        log_odds = rise + fall
        bulk = min(log_odds[-1], 0)
        panels = np.arcsinh((log_odds - bulk) / 3) + 0.2 * rise + 0.22 * fall
        if follow_up.t_max < math.inf:
            panels += np.arcsinh((x / follow_up.shape - math.log(follow_up.t_max)) / 3) / 2
        first, last = np.interp([bulk - self._tail, self._tail], log_odds, panels)
        self.edges = np.interp(np.linspace(first, last, math.ceil(last - first) + 1), panels, x)
        if resolve_hazard and self.edges[-1] == follow_up.end:
            # Under a weak penalty the hazard turns up sharply just before the end.
            graded = follow_up.end - np.diff(self.edges[-2:]) * 0.25 ** np.arange(1, 5)
            self.edges = np.insert(self.edges, -1, graded)
        self.centre = float(np.interp(bulk, log_odds, x))
        self._scan, self._log_odds = x, log_odds
        self.reported = self.span(HAZARD_TAIL)
        self._head = float(np.interp(self.edges[0], x, dead / (density + 1e-300)))

    def span(self, share: float) -> np.ndarray:
        """The x before and after which about this share of the events falls, or else the end."""
        bulk = min(self._log_odds[-1], 0)
        return np.interp([bulk + math.log(share), -math.log(share)], self._log_odds, self._scan)

    def radius(self, precision: float) -> float:
        """How far out a Gaussian must be followed to reach all the rows on the grid."""
        return math.sqrt(2 * (max(self._tail, precision) - math.log(self.events) + 1))

    def outcomes(self, elements: Elements) -> Outcomes:
        """Rows that leave before the first edge are lumped there. At the last, the living are censored."""
        x, weights = elements.points, elements.weights
        lost = self.follow_up.lost(x)
        events = np.concatenate(([self._head], weights, [0])) * (1 - lost)
        censorings = np.concatenate((lost[:1], weights * lost[1:-1] / self.follow_up.shape, 1 - lost[-1:]))
        weight = np.array([censorings, events])
        event, place = np.nonzero(weight > 0)
        return Outcomes(x[place], event.astype(float), weight[event, place], place.copy())
