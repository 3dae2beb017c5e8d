"""The hazard's functional as a `Theory`: the kernel of `kernel.py` with its parts, and its refusals in Cox's terms."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.joined import JoinedKernel
from symrep.compiler.kernels import Kernel, RowKernel, Tables, recipe
from symrep.models.cox import kernel, refusals
from symrep.models.cox.laws import NO_CENSORING, compiled_laws
from symrep.models.cox.quadrature import CONJUGATES, OVERLAPS
from symrep.models.cox.timeline import SCAN_SIZE, Timeline
from symrep.models.regression.population import Population
from symrep.numeric.layout import ROW
from symrep.numeric.refinement import ROUGH
from symrep.numeric.state import PAST_A_POLE, State
from symrep.theory import TOLERANCE, Theory

ROW_KERNEL = RowKernel.of("symrep.models.cox.integrands:row_kernel")
_UNDERFLOW = 1e-140  # a value whose square underflows has no relative accuracy
_MOST_TIMES = 1024  # in one run of the driver
_NEEDS_OF_LAWS = (
    ". The solver needs laws with no kink, atom or very steep fall before the end of follow-up, a predictor that "
    "raises the hazard, and an end of follow-up if some rows never fail"
)


class Functional(Theory):
    """The functional for one penalty and one law of the outcome.

    With `is_straight` the log hazard is confined to a line. The log hazard at each entry of the table "times" is a
    result, and `times` is how many there are. With no `population`, the coefficients are a sample's local model.
    """

    batch = 32

    def __init__(
        self, penalty: Formula, population: Population | None, outcome: Any, is_straight: bool, times: int = 0
    ) -> None:
        super().__init__(*recipe("symrep.models.cox.energy:system", "exact", penalty, population, outcome))
        self._penalty, self._is_straight = penalty, is_straight
        self.advice = "" if outcome is None else _NEEDS_OF_LAWS
        self._arguments = (penalty, population, outcome, is_straight, times)
        self.with_times = functools.lru_cache(4)(functools.partial(Functional, *self._arguments[:-1]))
        self._coefficients = (
            Theory.of("symrep.models.cox.integrands:coefficient_system", penalty, population)
            if population
            else Theory.of("symrep.models.cox.integrands:sampled_system", penalty)
        )
        laws = compiled_laws(outcome)
        parts = [part.kernel for part in (self._coefficients, ROW_KERNEL, laws.failure, laws.censoring)]
        self.kernel = _HazardKernel(parts, is_straight, times)

    def __reduce__(self) -> tuple[Any, ...]:
        return Functional, self._arguments

    @property
    def kernels(self) -> dict[str, Kernel]:
        """The one part that depends on the penalty."""
        return {"coefficients": self._coefficients.kernel}

    def solve(
        self,
        points: Mapping[str, Any],
        tables: Tables | None = None,
        start: Mapping[str, float] | None = None,
        tolerance: float = TOLERANCE,
    ) -> dict[str, Any]:
        """With a column `t`, the exact hazard adds `log_Lambda`. Points that differ only in t are solved as one.

        There is only one solution, so a start that does not lead to it is dropped.
        """
        solved = self._solve(points, tables, start, tolerance)
        return (
            self._solve(points, tables, {}, tolerance) if start and {*solved["status"]} - {"ok"} else solved
        )

    def _solve(
        self,
        points: Mapping[str, Any],
        tables: Tables | None,
        start: Mapping[str, float] | None,
        tolerance: float,
    ) -> dict[str, Any]:
        points = {**NO_CENSORING, **points}
        if "t" not in points or self._is_straight:
            return super().solve(points, tables, start, tolerance)
        t, *columns = np.broadcast_arrays(
            np.atleast_1d(points["t"]), *(points[name] for name in self.parameters)
        )
        distinct, point_of = np.unique(np.transpose(columns), axis=0, return_inverse=True)
        x = reported_time(np.log(t), points["shape"])
        times, time_of = np.unique(x, return_inverse=True)

        # The times take a longer and finer grid, so that a point without an estimate is better found without them.
        solved = super().solve(dict(zip(self.parameters, distinct.T, strict=True)), tables, start, ROUGH)
        status = np.array(solved["status"], dtype=object)[point_of]
        table: dict[str, Any] = {name: np.full(len(x), np.nan) for name in (*self.columns, "log_Lambda")}
        for first in range(0, len(times), _MOST_TIMES):
            own = times[first : first + _MOST_TIMES]
            rows = (first <= time_of) & (time_of < first + len(own)) & (status == "ok")
            wanted, place = np.unique(point_of[rows], return_inverse=True)
            others = dict(zip(self.parameters, distinct[wanted].T, strict=True))
            solved = self.with_times(len(own))._solve(
                others, {**(tables or {}), "times": own}, start, tolerance
            )
            for name in self.columns:
                table[name][rows] = solved[name][place]
            hazards = np.array([solved[name] for name in hazard_names(len(own))])
            table["log_Lambda"][rows] = hazards[time_of[rows] - first, place]
            status[rows] = np.array(solved["status"], dtype=object)[place]
        return table | {"status": status.tolist()}

    def state(self, tables: Tables, start: Mapping[str, float], level: int = 0) -> State:
        """The overlaps may be given starting values too, which the kernel turns into their conjugates'."""
        for name, value in start.items():
            self._check_start(name, value, [*OVERLAPS, *CONJUGATES])
        state = super().state(tables, {name: start[name] for name in CONJUGATES if name in start}, level)
        overlaps = [start.get(name, math.nan) for name in OVERLAPS]
        state.settings[state.parameters + state.axes :][: len(overlaps)] = overlaps
        state.work[kernel.HAZARD * ROW] = 0  # no answer may depend on what was solved before
        return state

    def survey(self, point: Mapping[str, float], tables: Tables) -> tuple[float, Timeline]:
        """S_tilde, and the timeline that the kernel lays out for a point."""
        values = {**NO_CENSORING, **point, "m": 1.0, "g": 1.0, "f": -1.0}
        signal = self.evaluate(values, tables, level=0).results["S_tilde"]
        table = self.state(tables, {}).work[kernel.TIMELINE * ROW :][: len(Timeline._fields) * SCAN_SIZE]
        return signal, Timeline(*table.reshape(-1, SCAN_SIZE).copy())

    def _drive(self, state: State, rows: np.ndarray, tolerance: float) -> np.ndarray:
        """An estimate that ceases to exist at some zeta does so for good. So the largest zeta of a sweep is tried
        first, and if that finds the boundary, the points beyond it need not find it again.
        """
        place = list(self.parameters).index("zeta")
        zetas, sweeps = rows[:, place], dict[tuple[float, ...], list[int]]()
        for index, others in enumerate(
            np.delete(rows, place, axis=1).tolist() if len(set(zetas)) > 1 else ()
        ):
            sweeps.setdefault(tuple(others), []).append(index)
        beyond: dict[int, np.ndarray] = {}
        for sweep in sweeps.values():
            last = sweep[np.argmax(zetas[sweep])]
            if len(sweep) > 1 and not self._must_exist(rows[last]):
                [answer] = super()._drive(state, rows[last : last + 1], tolerance)
                if answer[-1] == PAST_A_POLE:
                    boundary = answer[self.values.index("zeta solved")] * (1 + refusals.BOUNDARY_WIDTH)
                    beyond |= {index: answer for index in sweep if zetas[index] > boundary}
        if not beyond:
            return super()._drive(state, rows, tolerance)
        solved = iter(super()._drive(state, np.delete(rows, list(beyond), axis=0), tolerance))
        return np.array([beyond[index] if index in beyond else next(solved) for index in range(len(rows))])

    def _must_exist(self, row: np.ndarray) -> bool:
        return self._penalty.traits(dict(zip(self.parameters, row, strict=True))).is_confining

    def _refusal(self, row: np.ndarray, answer: np.ndarray, tables: Tables) -> str:
        point, reached = (
            dict(zip(self.parameters, row, strict=True)),
            dict(zip(self.values, answer, strict=False)),
        )
        zeta, last_zeta = point["zeta"], reached["zeta solved"]
        signal, timeline = self.survey(point, tables)
        cause = refusals.why_unsolved(
            int(answer[-1]), zeta, last_zeta, signal, timeline.events[-1], must_exist=self._must_exist(row)
        )
        if not cause:
            return super()._refusal(row, answer, tables)
        return refusals.AFTER_SOLVING[cause].format(
            boundary=f"zeta = {last_zeta:.3g}",
            noise=f"with v near {reached['v']:.2g}, ",
            signal=f" = {signal:.3g}",
            tolerance=f"{TOLERANCE:g}",
            advice=self.advice,
        )


def reported_time(log_t: Any, shape: Any) -> Any:
    """x = shape log t, a hair early so that rounding cannot put the end of follow-up after itself."""
    return shape * (log_t - 4e-15 * (1 + abs(log_t)))


def hazard_names(times: int) -> list[str]:
    return [f"log Lambda at time number {k + 1}" for k in range(times)]


class _HazardKernel(JoinedKernel):
    """`kernel.kernel`, with the `settings` and `work` that tell it where its parts are."""

    def __init__(self, parts: list[Kernel], is_straight: bool, times: int) -> None:
        super().__init__(kernel.kernel, parts)
        self._is_straight, self._times = is_straight, times

    @functools.cached_property
    def spec(self) -> dict[str, Any]:
        coefficients, hazards = self.parts[0].spec, hazard_names(self._times)
        *observables, _ = coefficients["results"]
        added = ["censored", *["rho", "log_k"] * self._is_straight, *hazards]
        return coefficients | {
            "parameters": {name: x for part in self.parts for name, x in part.spec["parameters"].items()},
            "axes": [*coefficients["axes"], "x", "y0 and z"],
            "results": [*observables, "free_energy", *kernel.RESULTS, *hazards],
            "order": [*CONJUGATES, *OVERLAPS, *observables, *added, "free_energy"],
            "least_sizes": dict.fromkeys([*OVERLAPS, *observables], _UNDERFLOW)
            | dict.fromkeys(["censored", "log_k", "free_energy", *hazards], 1.0),
            "has_fallback": False,
        }

    def settings(self, parameters: list[float], tables: Tables, level: int = 0) -> np.ndarray:
        """After the levels come the overlaps' starts, the times, and the parts' own settings with the tables last."""
        head = [*parameters, *[level] * len(self.spec["axes"]), *[math.nan] * len(OVERLAPS)]
        own = [
            part.settings([math.nan] * len(part.spec["parameters"]), tables) for part in reversed(self.parts)
        ]
        return np.concatenate([head, tables.get("times", [math.nan] * self._times), *own], dtype=float)

    def work_for(self, addresses: Sequence[int]) -> np.ndarray:
        spec, coefficients = self.spec, self.parts[0].spec
        parameters, unknowns = list(spec["parameters"]), list(spec["unknowns"])
        work = np.zeros((kernel.OWN_ROWS + sum(part.spec["rows"] for part in self.parts), ROW))
        plan, starts = work[kernel.PLAN], len(parameters) + len(spec["axes"])
        plan[kernel.ZETA], plan[kernel.LEVELS] = parameters.index("zeta"), starts - 2
        plan[kernel.STARTS], plan[kernel.TIMES] = starts, starts + len(OVERLAPS)
        plan[kernel.TIME_COUNT], plan[kernel.IS_STRAIGHT] = self._times, self._is_straight
        plan[kernel.INHERITED] = len(coefficients["results"])
        plan[kernel.SIGNAL] = coefficients["results"].index("S_tilde")
        plan[kernel.OVERLAP_PLACES :][:3] = [unknowns.index(name) for name in OVERLAPS]
        own_settings, own_work = starts + len(OVERLAPS) + self._times, kernel.OWN_ROWS * ROW
        for row, part in reversed(list(enumerate(self.parts, kernel.COEFFICIENTS))):
            sources = [parameters.index(name) for name in part.spec["parameters"]]
            sources += [len(parameters) + axis for axis in range(len(part.spec["axes"]))]
            work[row, : kernel.SOURCES + len(sources)] = (
                addresses[row - kernel.COEFFICIENTS],
                own_settings,
                own_work,
                len(sources),
                *sources,
            )
            own_settings, own_work = own_settings + len(sources), own_work + part.spec["rows"] * ROW
        return work.ravel()
