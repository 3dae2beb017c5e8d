"""The exact hazard, solved from nothing: a start, a coarse grid, then finer ones until the answer stops moving."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.models.cox.newton import Data, Grid, Iterate, State, coefficients_at, relative_change
from symrep.models.cox.timeline import FollowUp, Timeline
from symrep.numeric.rows import Rows

TOLERANCE = 1e-9
# Nodes in a panel of time, and minus the log of the error in the Gaussian averages.
LEVELS = ((4, 9.0), (7, 27.0), (9, 33.0), (12, 39.0), (16, 46.0), (22, 54.0))
_ROUNDING = 1e-12  # what the grids' ends and rounding may add, unseen by a finer grid
_UNDERFLOW = 1e-140  # a result whose square underflows has no relative accuracy
_BOUNDARY_WIDTH = 2e-5


class Solution(NamedTuple):
    results: dict[str, float]
    grid: Grid
    state: State

    def log_hazard(self, x: np.ndarray) -> np.ndarray:
        """NaN where too few events fall for the hazard to be resolved, and after the end of follow-up."""
        first, last = self.grid.timeline.reported
        inside = self.grid.elements.interpolate(self.state.values, self.state.slopes, np.clip(x, first, last))
        return np.where((first <= x) & (x <= last), inside, np.nan)


class Solver:
    """The theory for one penalty, signal and follow-up, at any zeta.

    Args:
        coefficients: the coefficient kernel, at a level of its own quadrature.
        names: that kernel's results.
        data: the data kernel, for a zeta and an S_tilde.
        resolve_hazard: whether the hazard itself must meet the tolerance, and not only the scalars.
    """

    def __init__(
        self,
        coefficients: Callable[[int], Rows],
        names: Sequence[str],
        data: Callable[[float, float], Rows],
        follow_up: FollowUp,
        resolve_hazard: bool,
    ) -> None:
        signal = coefficients_at(coefficients(0), names, np.zeros(3)).results["S_tilde"]
        self.timeline = timeline = Timeline(signal, follow_up, resolve_hazard)
        self._data = lambda zeta: Data(zeta, data(zeta, signal))
        self._grid = functools.cache(lambda level: Grid(timeline, *LEVELS[level], coefficients(level), names))
        self._boundary = math.inf

    def solve(self, zeta: float, start: Mapping[str, float]) -> Solution:
        with np.errstate(all="ignore"):
            data = self._data(zeta)
            iterate = None if zeta > self._boundary else self._from_start(data, self._start(zeta, start))
            return self._refined(data, iterate or self._continued(zeta))

    def _start(self, zeta: float, given: Mapping[str, float]) -> State:
        """Roughly the classical limit, with a hazard as steep as the penalty leaves the predictor."""
        grid, timeline = self._grid(0), self.timeline
        information = timeline.events / zeta
        logs = np.log([information / math.hypot(1, timeline.signal / 2), information, information])
        guess = grid.coefficients(logs)
        slope = 0.3 + min(abs(guess.overlaps[0]) / timeline.signal, 3)
        values = slope * (grid.elements.points - timeline.centre) + math.log(timeline.events)
        state = State(logs, values, np.full(len(values) - 2, slope))
        if given.keys() & {"w", "v", "u2"}:
            w, v, u2 = map(given.get, ("w", "v", "u2"), guess.overlaps)
            logs = np.log(np.abs(grid.conjugates(self._data(zeta), state, (w, v, u2))))
        chosen = [
            math.log(abs(given[name])) if name in given else log
            for name, log in zip("mgf", logs, strict=True)
        ]
        return state._replace(logs=np.array(chosen))

    def _from_start(self, data: Data, state: State, tolerance: float = TOLERANCE / 4) -> Iterate | None:
        """A solution on grid 1."""
        coarse, fine = self._grid(0), self._grid(1)
        if rough := coarse.converge(data, state, tolerance=0.1, steps=40):
            state = coarse.advance(rough)
        return fine.converge(data, fine.adopt(state, coarse), tolerance, steps=40)

    def _continued(self, target: float) -> Iterate:
        """A solution on grid 1, followed up from a small zeta."""
        if target <= self._boundary:
            grid, zeta, stride = self._grid(1), min(target, self.timeline.events) / 10, 1.0
            reached = self._from_start(self._data(zeta), self._start(zeta, {}), 1e-4)
            while reached and zeta < target and stride > _BOUNDARY_WIDTH:
                trial = min(target, zeta * math.exp(stride))
                if found := grid.converge(self._data(trial), reached.state, tolerance=1e-4, steps=8):
                    reached, zeta, stride = found, trial, stride * 1.2
                else:
                    stride = math.log(trial / zeta) / 3
            if reached and zeta == target:
                reached = grid.converge(self._data(zeta), reached.state, TOLERANCE / 4, steps=8)
                if reached:
                    return reached
            if not (reached and reached.results["v"] > 50):
                raise UnsolvedError("no solution could be resolved: the penalty may be too weak at this zeta")
            self._boundary = zeta
        if target < self._boundary * (1 + 10 * _BOUNDARY_WIDTH):
            raise UnsolvedError(
                f"too close to zeta = {self._boundary:.4g}, where the estimate ceases to exist"
            )
        raise UnsolvedError(no_estimate(self._boundary))

    def _refined(self, data: Data, iterate: Iterate) -> Solution:
        for level in range(2, len(LEVELS)):
            solution, finer = (
                Solution(iterate.results, self._grid(level - 1), iterate.state),
                self._grid(level),
            )
            check = finer.iterate(data, finer.adopt(solution.state, solution.grid))
            if check is None:
                break
            state = finer.advance(check)
            error = 2 * self._change(solution, check, finer, state) + _ROUNDING
            if error <= TOLERANCE:
                solution.results.update(residual=iterate.residual, error=error)
                return solution
            if not (converged := finer.converge(data, state, TOLERANCE / 4, steps=12)):
                break
            iterate = converged
        raise UnsolvedError(
            f"the solution, with v near {iterate.results['v']:.2g}, could not be resolved to {TOLERANCE:g}"
        )

    def _change(self, solution: Solution, check: Iterate, finer: Grid, state: State) -> float:
        """The largest relative change in a result, after one step on the finer grid."""
        old, new = solution.results, check.results | finer.coefficients(state.logs).results
        floors = {"free_energy": self.timeline.events, "censored": 1.0}
        changes = [abs(old[name] - x) / max(abs(x), floors.get(name, _UNDERFLOW)) for name, x in new.items()]
        if finer.reported.any():
            x, values = finer.elements.points[finer.reported], state.values[finer.reported]
            changes.append(relative_change(solution.log_hazard(x) - values, values))
        return float(np.max(changes))


def no_estimate(boundary: float) -> str:
    return f"no estimate exists at zeta >= {boundary:.4g}, where the coefficients diverge: add a penalty"
