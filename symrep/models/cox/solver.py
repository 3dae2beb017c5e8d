"""The hazard's functional, solved from nothing: a coarse grid, then finer ones until the answer stays put."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.models.cox.newton import Data, Grid, Iterate, State, relative_change
from symrep.models.cox.overlaps import OverlapMap
from symrep.models.cox.timeline import FollowUp, Timeline
from symrep.numeric.elements import Elements, Lines
from symrep.numeric.rows import Rows

TOLERANCE = 1e-9
# Nodes in a panel of time, and minus the log of the error in the Gaussian averages.
LEVELS = ((5, 10.0), (7, 27.0), (9, 33.0), (12, 39.0), (16, 46.0), (22, 54.0), (32, 60.0), (48, 66.0))
_UNDERFLOW = 1e-140  # a result whose square underflows has no relative accuracy
_UNSEEN = 3e-11  # what the grids' ends and rounding may add, which no finer grid reveals
_SHORTEST_STRIDE = 2e-5  # in log zeta
_BOUNDARY_WIDTH = 1e-3
_UNSOLVED = f"could not be solved to {TOLERANCE:g}"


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
        overlaps: the coefficient side.
        data: the data kernel, for a zeta and an S_tilde.
        resolve_hazard: whether the hazard itself must meet the tolerance, and not only the scalars.
        is_variational: whether to confine the log hazard to a line.
        must_exist: whether the penalty is known to give an estimate at every zeta.
    """

    def __init__(
        self,
        overlaps: OverlapMap,
        data: Callable[[float, float], Rows],
        follow_up: FollowUp,
        *,
        resolve_hazard: bool,
        is_variational: bool,
        must_exist: bool,
    ) -> None:
        signal = overlaps(np.zeros(3), math.inf).results["S_tilde"]
        self.timeline = timeline = Timeline(signal, follow_up, resolve_hazard)
        self.data = lambda zeta: Data(zeta, data(zeta, signal))
        self._must_exist, self._boundary = must_exist, math.inf

        @functools.cache
        def grid(level: int) -> Grid:
            order, precision = LEVELS[level]
            elements = (Lines if is_variational else Elements)(timeline.edges, order)
            return Grid(timeline, elements, overlaps, precision)

        self._grid = grid

    def solve(self, zeta: float, start: Mapping[str, float]) -> Solution:
        with np.errstate(all="ignore"):
            data = self.data(zeta)
            iterate = None if zeta > self._boundary else self._from_start(data, self._start(zeta, start))
            return self._refined(data, iterate or self._continued(zeta))

    def _start(self, zeta: float, given: Mapping[str, float]) -> State:
        """Roughly the classical limit, with a hazard as steep as the penalty leaves the predictor."""
        grid, timeline = self._grid(0), self.timeline
        information = timeline.events / zeta
        logs = np.log([information / math.hypot(1, timeline.signal / 2), information, information])
        guess = grid.overlaps(logs)
        slope = 0.3 + min(abs(guess.values[0]) / timeline.signal, 3)
        values = slope * (grid.elements.points - timeline.centre) + math.log(timeline.events)
        state = State(logs, values, np.full(len(values) - 2, slope))
        if given.keys() & {"w", "v", "u2"}:
            w, v, u2 = map(given.get, ("w", "v", "u2"), guess.values)
            logs = np.log(np.abs(grid.conjugates(self.data(zeta), state, (w, v, u2))))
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
            reached = self._from_start(self.data(zeta), self._start(zeta, {}), 1e-4)
            path = []
            while reached and zeta < target and stride > _SHORTEST_STRIDE:
                path.append((zeta, reached.results["v"]))
                trial = min(target, zeta * math.exp(stride))
                if found := grid.converge(self.data(trial), reached.state, tolerance=1e-4, steps=8):
                    reached, zeta, stride = found, trial, stride * 1.2
                else:
                    stride = math.log(trial / zeta) / 3
            if reached and zeta == target:
                reached = grid.converge(self.data(zeta), reached.state, TOLERANCE / 4, steps=8)
                if reached:
                    return reached
            if self._must_exist:
                raise UnsolvedError(f"not resolved: an estimate exists, but its equations {_UNSOLVED}")
            if zeta == target or not _diverges(path):
                raise UnsolvedError(f"no solution found: the equations {_UNSOLVED}")
            self._boundary = zeta
        if target < self._boundary * (1 + _BOUNDARY_WIDTH):
            raise UnsolvedError(f"not resolved: an estimate ceases to exist near zeta = {self._boundary:.3g}")
        raise UnsolvedError(
            f"no estimate exists: past zeta = {self._boundary:.3g} it needs a stronger penalty"
        )

    def _refined(self, data: Data, iterate: Iterate) -> Solution:
        for level in range(2, len(LEVELS)):
            solution = Solution(iterate.results, self._grid(level - 1), iterate.state)
            finer = self._grid(level)
            check = finer.iterate(data, finer.adopt(solution.state, solution.grid))
            if check is None:
                break
            state = finer.advance(check)
            error = self._error(solution, check, finer, state)
            if error <= TOLERANCE:
                solution.results.update(residual=iterate.residual, error=error)
                return solution
            if not (converged := finer.converge(data, state, TOLERANCE / 4, steps=12)):
                break
            iterate = converged
        v = iterate.results["v"]
        raise UnsolvedError(f"not resolved: with v near {v:.2g}, no grid gives the solution to {TOLERANCE:g}")

    def _error(self, solution: Solution, check: Iterate, finer: Grid, state: State) -> float:
        """From the largest relative change in a result, after one step on the finer grid."""
        overlaps = finer.overlaps(state.logs)
        old, new = solution.results, check.results | overlaps.results | finer.ansatz(state)
        floors = {"free_energy": self.timeline.events, "censored": 1.0, "log_k": 1.0}
        changes = [abs(old[name] - x) / max(abs(x), floors.get(name, _UNDERFLOW)) for name, x in new.items()]
        if finer.reported.any():
            x, values = finer.elements.points[finer.reported], state.values[finer.reported]
            changes.append(relative_change(solution.log_hazard(x) - values, values))
        # One step leaves the square of the residual.
        return 2 * (float(np.max(changes)) + check.residual**2) + overlaps.error + _UNSEEN


def _diverges(path: list[tuple[float, float]]) -> bool:
    """Whether a path of (zeta, v) that stalled did so at a pole of v, within the boundary's width of its end.

    The pole is where the secant of 1/v reaches 0.
    """
    if not path:
        return False
    last_zeta, last_v = path[-1]
    earlier = [(zeta, v) for zeta, v in path if v < last_v / 2]
    if last_v < 50 or not earlier:
        return False
    zeta, v = earlier[-1]
    return (last_zeta - zeta) * v / (last_v - v) < _BOUNDARY_WIDTH * last_zeta
