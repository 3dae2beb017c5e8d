"""Newton's method on the conjugates (m, g, f) and the whole log hazard together, on one grid.

The coefficient kernel gives the overlaps from the conjugates, and the data kernel gives the conjugates back.
The functional is convex in the log hazard, whose step is eliminated by one banded solve.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.models.cox.overlaps import OverlapMap, Overlaps
from symrep.models.cox.quadrature import integrate
from symrep.models.cox.timeline import Timeline
from symrep.numeric.elements import Elements, Lines
from symrep.numeric.rows import Rows

_IDENTITY = np.eye(3)
_WIDEST = 1e7  # beyond this spread of the predictor, rounding swamps the equations


class State(NamedTuple):
    logs: np.ndarray  # of m, g and -f
    values: np.ndarray  # of the log hazard
    slopes: np.ndarray


class Data(NamedTuple):
    zeta: float
    kernel: Rows


class Iterate(NamedTuple):
    """The equations at a state, and Newton's step from it. The step of the slopes is in their logs."""

    state: State
    results: dict[str, float]
    residual: float
    step: State
    size: float
    curvature: np.ndarray


class Grid:
    """The equations on some elements in time, with Gaussian averages that are good to exp(-precision)."""

    def __init__(
        self, timeline: Timeline, elements: Elements, overlaps: OverlapMap, precision: float
    ) -> None:
        self.timeline, self.elements = timeline, elements
        self._outcomes = timeline.outcomes(self.elements)
        self._rule = (timeline.signal, precision, timeline.radius(precision))
        self._overlaps, self._tolerance = overlaps, max(math.exp(-precision), 1e-11)
        self._bulk = int(np.searchsorted(timeline.edges[:-1], timeline.centre))
        points, (first, last) = self.elements.points, timeline.reported
        self.reported = (first <= points) & (points <= last) & timeline.resolve_hazard

    def overlaps(self, logs: np.ndarray) -> Overlaps:
        return self._overlaps(logs, self._tolerance)

    def ansatz(self, state: State) -> dict[str, float]:
        """The variational hazard's two numbers, if the log hazard is confined to a line."""
        if not isinstance(self.elements, Lines):
            return {}
        rho = float(state.slopes[0])
        return {"rho": rho, "log_k": float(state.values[0] - rho * self.elements.points[0])}

    def conjugates(self, data: Data, state: State, overlaps: tuple[float, float, float]) -> np.ndarray:
        """m, g and -f as the data side has them."""
        return self._sums(data, state, overlaps)[:15:5].sum(axis=1)

    def _sums(self, data: Data, state: State, overlaps: tuple[float, float, float]) -> np.ndarray:
        return integrate(data.kernel, self._outcomes, state.values, state.slopes, overlaps, *self._rule)

    def iterate(self, data: Data, state: State) -> Iterate | None:
        """None where the equations cannot be evaluated."""
        overlaps, rates, energy, results, _ = self.overlaps(state.logs)
        if not (abs(overlaps[0]) + overlaps[1] < _WIDEST and overlaps[2] < _WIDEST**2):
            return None
        sums = self._sums(data, state, overlaps)
        totals, jets = sums.sum(axis=1), sums[:15].reshape(3, 5, -1)
        curvature, tension, stiffness = sums[19], sums[20, 1:-1], sums[21, 1:-1]

        # The hazard's own step, then its response to each of the three logs.
        forces = np.concatenate((sums[15:16], rates.T @ sums[16:19]))
        values, slopes = self.elements.descend(curvature, stiffness, forces, tension)
        slopes /= state.slopes
        response, implied = jets[:, 4] @ values.T, totals[:15].reshape(3, 5)

        # The equations are nearly linear in logs. Far from the solution the implied m may be negative.
        present = np.exp(state.logs)
        scale = implied[:, 0].copy()
        scale[0] = max(scale[0], present[0] / 5)
        gap = np.log(scale / present) + (implied[:, 0] + response[:, 0]) / scale - 1
        jacobian = (implied[:, 1:4] @ rates + response[:, 1:]) / scale[:, None]
        # A large gap turns the step towards plain iteration, which is slow but heads the right way.
        matrix = _IDENTITY * (1 + min(1, 0.3 * (gap @ gap))) - jacobian
        try:
            shares = np.concatenate(([1.0], np.linalg.solve(matrix, gap)))
        except np.linalg.LinAlgError:
            return None
        step = State(shares[1:], shares @ values, shares @ slopes)

        events = -tension * state.slopes
        total = events.sum()
        imbalance = math.sqrt((events @ slopes[0] ** 2 + abs(curvature @ values[0] ** 2)) / abs(total))
        residual = max(imbalance, *np.abs(implied[:, 0] / present - 1).tolist())
        size = max(math.sqrt(events @ step.slopes**2 / total), *np.abs(step.logs).tolist())
        if self.reported.any():
            size = max(size, relative_change(step.values[self.reported], state.values[self.reported]))
        results.update(
            self.ansatz(state), free_energy=data.zeta * energy + float(totals[22]), censored=float(totals[23])
        )
        is_finite = math.isfinite(residual + size + step.slopes.sum())
        return Iterate(state, results, residual, step, size, curvature) if is_finite else None

    def advance(self, iterate: Iterate) -> State:
        """The step, shortened if long. Each slope is limited on its own, so light tails hold nothing back."""
        state, step, length = iterate.state, iterate.step, 1 / max(1.0, iterate.size)
        slopes = state.slopes * np.exp(np.minimum(np.maximum(length * step.slopes, -1.5), 1.5))
        values = self.elements.integral(slopes)
        values += iterate.curvature @ (state.values + length * step.values - values) / iterate.curvature.sum()
        return State(state.logs + length * step.logs, values, slopes)

    def converge(self, data: Data, state: State, tolerance: float, steps: int) -> Iterate | None:
        for _ in range(steps):
            iterate = self.iterate(data, state)
            if iterate is None or max(iterate.residual, iterate.size) < tolerance:
                return iterate
            state = self.advance(iterate)
        return None

    def adopt(self, state: State, coarser: "Grid") -> State:
        """A state of another grid, on this one."""
        slopes = np.exp(coarser.elements.resample(np.log(state.slopes), self.elements.order))
        values = self.elements.integral(slopes)
        # Both integrals start from the first edge. Match them in the bulk, where the level matters.
        drift = coarser.elements.rise(state.slopes, self._bulk) - self.elements.rise(slopes, self._bulk)
        return State(state.logs, values + (state.values[0] + drift), slopes)


def relative_change(change: np.ndarray, log_hazard: np.ndarray) -> float:
    """That of the hazard, or of its log where that is large."""
    return float(np.max(np.abs(change) / np.maximum(1, np.abs(log_hazard))))
