"""A system of equations, compiled and solved by the driver. One that is shipped or cached needs no SymPy."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from symrep.compiler.kernels import Kernel, Tables, recipe
from symrep.errors import InputError
from symrep.native.jit import lean
from symrep.numeric import layout, newton, solver
from symrep.numeric.calling import call
from symrep.numeric.state import (
    AMBIGUOUS,
    EASY,
    EFFORT,
    EXHAUSTED,
    GIVEN,
    HISTORY,
    INVALID,
    ITERATE,
    LEAST_SIZE,
    NOT_FOUND,
    NOT_STATIONARY,
    OUTCOME_COLUMNS,
    PAST_A_POLE,
    RUNS_AWAY,
    SCRATCH_ROWS,
    SOLVED,
    UNDEFINED,
    UNRESOLVED,
    UNSETTLED,
    State,
)

if TYPE_CHECKING:
    from symrep.symbolic.system import System

TOLERANCE = 1e-9
_RESIDUAL, _STATUS = -OUTCOME_COLUMNS, -1  # in a row of answers
_DOMAINS = {
    "real": layout.REAL,
    "positive": layout.POSITIVE,
    "negative": layout.POSITIVE,
    "nonnegative": layout.NONNEGATIVE,
}
_CAUSES = {
    SOLVED: "ok",
    UNDEFINED: "no solution found: the equations are undefined at their starting values, "
    "or an average in them does not converge",
    INVALID: "refused: a law is invalid here: it has a negative weight, density, mean or variance, an empty range, "
    "or a number of trials that is not whole",
    EXHAUSTED: "no solution found within the limit on the effort for one point",
    NOT_FOUND: "no solution found: the iteration does not converge",
    AMBIGUOUS: "refused: a Minimum has several local minima or none, or a Root several zeros; "
    "in one variable, bound it with lower and upper, and write any corner with Abs, Max or Piecewise",
    RUNS_AWAY: "no solution found: {} grows by orders of magnitude, and the equations are not solved",
    PAST_A_POLE: "no solution found: {} grows by orders of magnitude on the way here from an easier point",
    UNSETTLED: "not resolved: the equations are solved, but {} cannot be computed to the tolerance",
    NOT_STATIONARY: "refused: the derived equations are solved, but the free energy is not flat there, as when an "
    "average holds a moving jump that is not written with Piecewise, sign or Heaviside",
    UNRESOLVED: "not resolved: finer quadrature or rounding changes the solution by more than the tolerance",
}


@lean
def _evaluate(state: State) -> None:
    newton.evaluate(state)


@lean
def _start(state: State) -> None:
    call(state.address, state.settings, state.work, layout.START)


class Evaluation(NamedTuple):
    """What a kernel computes at one point, in the order of the system's `conditions`."""

    unknowns: dict[str, float]
    sides: np.ndarray
    partials: np.ndarray
    results: dict[str, float]


class Theory:
    """A system that can be solved. `key` is text that identifies it, and `build` makes it if SymPy is needed.

    Its averages are adaptive, unless the system is trusted to suit the faster fixed rules or `is_adaptive` decides.
    """

    batch = 256  # compiled code cannot be interrupted, so it is given this many points at a time

    def __init__(
        self,
        key: str | None,
        build: Callable[[], System],
        is_adaptive: bool | None = None,
        slopes: tuple[tuple[str, ...], str] | None = None,
    ) -> None:
        self.key, self._build, self._is_adaptive, self._slopes = key, build, is_adaptive, slopes
        self._with_slopes: dict[tuple[tuple[str, ...], str], Theory] = {}
        self.kernel = Kernel(key, self._source)
        self._local = threading.local()

    @classmethod
    def of(cls, function: str | Callable[..., System], *arguments: Any) -> Theory:
        """The theory of the system that a function states for these arguments. See `kernels.recipe`."""
        return cls(*recipe(function, *arguments))

    def __reduce__(self) -> tuple[Any, ...]:
        return Theory, (self.key, self._build, self._is_adaptive, self._slopes)

    @functools.cached_property
    def system(self) -> System:
        return self._build()

    @property
    def kernels(self) -> dict[str, Kernel]:
        return {"": self.kernel}

    @property
    def parameters(self) -> dict[str, str]:
        """Each parameter's domain: real, positive or nonnegative."""
        return self.kernel.spec["parameters"]

    @property
    def results(self) -> list[str]:
        """The unknowns, the observables and `free_energy`."""
        return self.kernel.spec["order"]

    def solve(
        self,
        points: Mapping[str, Any],
        tables: Tables | None = None,
        start: Mapping[str, float] | None = None,
        tolerance: float = TOLERANCE,
    ) -> dict[str, Any]:
        """Columns of results, `residual`, `error` and `status`, for columns of parameters. NaN is for no value.

        The driver solves the points in order. Where fixed rules leave a result blank, it runs again on adaptive ones.
        """
        tables, columns = tables or {}, [points[name] for name in self.parameters]
        count = max((getattr(column, "size", 0) or np.size(column) for column in columns), default=1)
        rows = np.empty((count, len(columns)))
        for index, column in enumerate(columns):
            rows[:, index] = column

        state = self.state(tables, start or {})
        answers = self._drive(state, rows, tolerance)
        if state.has_fallback and np.isnan(answers[:, state.n : _RESIDUAL].sum()):
            has_blank = np.isnan(answers[:, :_RESIDUAL]).any(axis=1) & (answers[:, _STATUS] == SOLVED)
            for index in np.flatnonzero(has_blank).tolist():
                answers[index] = self.adaptive._completed(rows[index], answers[index], tables, tolerance)

        status = ["ok"] * count
        for index in answers[:, _STATUS].nonzero()[0].tolist():
            status[index] = self._refusal(rows[index], answers[index], tables)
            answers[index] = np.nan
        values = answers.T.copy()
        return {name: values[index] for name, index in self.columns.items()} | {"status": status}

    def _drive(self, state: State, rows: np.ndarray, tolerance: float) -> np.ndarray:
        """A row of the driver's answers for each row of parameters."""
        answers = np.full((len(rows), state.n + state.results + OUTCOME_COLUMNS), np.nan)
        step = self.batch - self.batch % HISTORY  # so that the driver's ring of past solutions stays in order
        for first in range(0, len(rows), step):
            past = HISTORY if first and not answers[first - HISTORY : first, _STATUS].any() else 0
            solver.solve_points(
                state, rows[first - past : first + step], tolerance, answers[first : first + step]
            )
        return answers

    def _completed(self, row: np.ndarray, answer: np.ndarray, tables: Tables, tolerance: float) -> np.ndarray:
        """An answer from fixed rules, solved again from there if these adaptive ones find a result that it lacks.

        Fixed rules cannot tell a mean that does not exist from one whose mass they miss.
        """
        known = dict(zip(self.parameters, row, strict=True)) | dict(zip(self.values, answer, strict=False))
        results = self.evaluate(known, tables, level=0).results
        if not any(np.isfinite(value) and np.isnan(known[name]) for name, value in results.items()):
            return answer
        state = self.state(tables, {})
        state.scratch[GIVEN, : state.m] = answer[: state.m]
        return self._drive(state, row[None], tolerance)[0]

    def _refusal(self, row: np.ndarray, answer: np.ndarray, tables: Tables) -> str:
        """Why the point with this row of parameters has no solution. A subclass may know more."""
        return self.cause(int(answer[_STATUS]), answer[_RESIDUAL])

    @functools.cached_property
    def adaptive(self) -> Theory:
        """The same theory with adaptive averages."""
        return Theory(self.key and f"{self.key}; adaptive", self._build, is_adaptive=True)

    def with_slopes(self, parameters: tuple[str, ...], result: str = "") -> Theory:
        """The same theory, whose kernel also gives derivatives in these parameters. See `compiler.modules.Slopes`."""
        if (asked := (parameters, result)) not in self._with_slopes:
            key = self.key and f"{self.key}; slopes {asked}"
            self._with_slopes[asked] = Theory(key, lambda: self.system, self._is_adaptive, asked)
        return self._with_slopes[asked]

    def gradient(self, solution: Mapping[str, float], tables: Tables) -> np.ndarray:
        """For a theory `with_slopes`: how its result changes with each parameter, as the solution moves with it."""
        there, spec = self.evaluate(solution, tables), self.kernel.spec
        assert self._slopes is not None
        n, count = len(there.sides), len(self._slopes[0])
        slopes = self.state(tables, {}).work[spec["slopes_at"] :]
        by_parameter, by_unknown = (
            slopes[: count * (n + 1)].reshape(count, n + 1),
            slopes[count * (n + 1) :][:n],
        )
        is_explicit = np.array([*spec["explicit"], *[True] * (n - len(spec["explicit"]))])
        jacobian, forcing = np.diag(is_explicit * 1.0) - there.partials, by_parameter[:, :n].T.copy()
        for i, name in enumerate(self.iterated):
            if there.unknowns[name] == 0 and spec["unknowns"][name] != "real":  # it rests at the edge
                jacobian[i], jacobian[:, i], forcing[i], jacobian[i, i] = 0, 0, 0, 1
        return by_parameter[:, n] + by_unknown @ np.linalg.solve(jacobian, forcing)

    def starting_values(
        self, point: Mapping[str, float], tables: Tables, start: Mapping[str, float]
    ) -> np.ndarray:
        """Those of the iterated unknowns: the system's own, unless `start` gives others."""
        state = self.state(tables, start)
        state.settings[: state.parameters] = [point[name] for name in self.parameters]
        _start(state)
        return np.array([start.get(name, x) for name, x in zip(self.iterated, state.work, strict=False)])

    def evaluate(
        self, values: Mapping[str, float], tables: Tables | None = None, level: int = 6
    ) -> Evaluation:
        """The kernel's output at the given parameters and iterated unknowns, whether or not they solve anything.

        `sides[i]` is the value of condition i, and `partials[i, j]` its derivative in unknown j, the others fixed.
        """
        state, spec = self.state(tables or {}, {}, level), self.kernel.spec
        n, names = state.n, list(spec["unknowns"])
        state.settings[: state.parameters] = [values[name] for name in self.parameters]
        state.scratch[ITERATE, : state.m] = [values[name] for name in names[: state.m]]
        state.scratch[EFFORT] = -np.inf
        _evaluate(state)
        unknowns, sides, partials, results = np.split(
            state.work[: n * (n + 2) + state.results].copy(), [n, 2 * n, n * (n + 2)]
        )
        return Evaluation(
            dict(zip(names, unknowns.tolist(), strict=True)),
            sides,
            partials.reshape(n, n),
            dict(zip(spec["results"], results.tolist(), strict=True)),
        )

    def _source(self) -> str:
        from symrep.compiler.modules import Slopes, system_source

        is_adaptive = self._is_adaptive
        if is_adaptive is None:
            is_adaptive = not self.system.is_trusted or self.system.may_peak
        return system_source(self.system, is_adaptive, self._slopes and Slopes(*self._slopes))

    @property
    def values(self) -> list[str]:
        """The names of the unknowns and results, as they stand in a row of the driver's answers."""
        return [*self.kernel.spec["unknowns"], *self.kernel.spec["results"]]

    @functools.cached_property
    def columns(self) -> dict[str, int]:
        names = [*self.values, "residual", "error"]
        return {name: names.index(name) for name in (*self.results, "residual", "error")}

    def cause(self, status: int, culprit: float) -> str:
        return _CAUSES[status].format(
            self.values[int(culprit)] if status in (RUNS_AWAY, PAST_A_POLE, UNSETTLED) else ""
        )

    def state(self, tables: Tables, start: Mapping[str, float], level: int = 0) -> State:
        if not hasattr(self._local, "state"):
            self._local.state = self._new_state()
        state: State = self._local.state
        state.scratch[GIVEN], state.work[layout.SLACK] = np.nan, 0.0
        for name, value in start.items():
            self._check_start(name, value, self.iterated)
            state.scratch[GIVEN, self.iterated.index(name)] = value
        return state._replace(settings=self.kernel.settings([0.0] * state.parameters, tables, level))

    @property
    def iterated(self) -> list[str]:
        return self.values[: len(self.kernel.spec["explicit"])]

    def _check_start(self, name: str, value: float, allowed: list[str]) -> None:
        if name not in allowed:
            raise InputError(f"{name} takes no starting value; those that do are {', '.join(allowed)}")
        domain = self.kernel.spec["unknowns"][name]
        is_in = {"real": True, "positive": value > 0, "negative": value < 0, "nonnegative": value >= 0}
        if not (is_in[domain] and np.isfinite(value)):
            raise InputError(f"the starting value of {name} must be {domain}, not {value}")
        low, high = self.bounds.get(name, (-np.inf, np.inf))
        if not low < value < high:
            raise InputError(
                f"the starting value of {name} must be between {low:g} and {high:g}, not {value}"
            )

    @functools.cached_property
    def bounds(self) -> dict[str, tuple[float, float]]:
        return {
            name: (float(low), float(high))
            for name, (low, high) in self.kernel.spec.get("bounds", {}).items()
        }

    def _new_state(self) -> State:
        spec = self.kernel.spec
        n, m, results, parameters, axes = (
            len(spec[part]) for part in ("unknowns", "explicit", "results", "parameters", "axes")
        )
        work, scratch = (
            self.kernel.work(),
            np.zeros((SCRATCH_ROWS, max(n + results, parameters, axes, HISTORY))),
        )
        work[: n * (n + 2)] = 0.0
        scratch[LEAST_SIZE, : n + results] = [
            spec.get("least_sizes", {}).get(name, 0.0) for name in self.values
        ]
        scratch[EASY, :parameters] = [spec["easy"].get(name, np.nan) for name in self.parameters]
        return State(
            self.kernel.address,
            *(n, m, results, parameters, axes),
            is_trusted=int(spec["is_trusted"]),
            is_adaptive=int(spec["is_adaptive"]),
            has_fallback=int(spec.get("has_fallback", axes > 0 and not spec["is_adaptive"])),
            settings=np.empty(0),
            work=work,
            domains=np.array([_DOMAINS[domain] for domain in spec["unknowns"].values()], dtype=np.int64),
            explicit=np.array(spec["explicit"], dtype=np.int64),
            scratch=scratch,
            matrix=np.empty((m, m)),
            chain=np.empty((n + 1, m)),
        )
