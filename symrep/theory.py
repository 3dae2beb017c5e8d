"""Compiled systems and row kernels. One that is shipped or cached is used without importing SymPy."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from symrep.compiler.kernels import Kernel, Tables, recipe
from symrep.errors import InputError
from symrep.numeric import layout, newton, solver
from symrep.numeric.state import (
    AMBIGUOUS,
    EASY,
    EFFORT,
    EXHAUSTED,
    GIVEN,
    HISTORY,
    INVALID,
    NOT_FOUND,
    OUTCOME_COLUMNS,
    RUNS_AWAY,
    SLOPED,
    SOLVED,
    UNDEFINED,
    UNRESOLVED,
    UNSETTLED,
    VECTORS,
    State,
    X,
)

if TYPE_CHECKING:
    from symrep.symbolic.system import System

TOLERANCE = 1e-9
# Compiled code cannot be interrupted, so it is given this many points at a time.
_BATCH = 256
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
    INVALID: "refused: a law is invalid here: it has a negative weight, density or mean, an empty range, "
    "or a number of trials that is not whole",
    EXHAUSTED: "no solution found within the limit on the effort for one point",
    NOT_FOUND: "no solution found: the iteration does not converge",
    AMBIGUOUS: "refused: a Minimum has several local minima or none, or a Root several zeros; "
    "bound it with lower and upper, and write any corner with Abs, Max or Piecewise",
    RUNS_AWAY: "no solution found: {} grows by orders of magnitude, and the equations are not solved",
    UNSETTLED: "not resolved: the equations are solved, but {} cannot be computed to the tolerance",
    SLOPED: "refused: the derived equations are solved, but the free energy is not flat there, as when an average "
    "holds a moving jump that is not written with Piecewise, sign or Heaviside",
    UNRESOLVED: "not resolved: finer quadrature or rounding changes the solution by more than the tolerance",
}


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

    def __init__(self, key: str | None, build: Callable[[], System], is_adaptive: bool | None = None) -> None:
        self.key, self._build, self._is_adaptive = key, build, is_adaptive
        self.kernel = Kernel(key, self._source)
        self._local = threading.local()

    @classmethod
    def of(cls, function: str | Callable[..., System], *arguments: Any) -> Theory:
        """The theory of the system that a function states for these arguments. See `kernels.recipe`."""
        return cls(*recipe(function, *arguments))

    def __reduce__(self) -> tuple[Any, ...]:
        return Theory, (self.key, self._build, self._is_adaptive)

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
        """Columns of results, `residual`, `error` and `status`, for columns of parameters. NaN is for no value."""
        state = self.state(tables or {}, start or {})
        columns = [points[name] for name in self.parameters]
        rows = np.empty(
            (
                max((getattr(column, "size", 0) or np.size(column) for column in columns), default=1),
                len(columns),
            )
        )
        for index, column in enumerate(columns):
            rows[:, index] = column
        answers = np.empty((len(rows), state.n + state.results + OUTCOME_COLUMNS))
        for first in range(0, len(rows), _BATCH):
            solver.solve_points(
                state, rows[first : first + _BATCH], tolerance, answers[first : first + _BATCH]
            )
        if state.axes and not state.is_adaptive and np.isnan(answers[:, state.n : -OUTCOME_COLUMNS].sum()):
            self._fill_blanks(rows, answers, tables or {}, tolerance)
        status = ["ok"] * len(rows)
        for index in answers[:, -1].nonzero()[0].tolist():
            status[index] = self.cause(int(answers[index, -1]), answers[index, -3])
            answers[index] = np.nan
        values = answers.T.copy()
        return {name: values[index] for name, index in self.columns.items()} | {"status": status}

    def _fill_blanks(self, rows: np.ndarray, answers: np.ndarray, tables: Tables, tolerance: float) -> None:
        """Fixed rules cannot tell a mean that does not exist from one whose mass they miss. Adaptive ones can."""
        is_blank = np.isnan(answers[:, :-OUTCOME_COLUMNS]).any(axis=1) & (answers[:, -1] == SOLVED)
        for index in np.flatnonzero(is_blank).tolist():
            values = dict(zip(self.parameters, rows[index], strict=True))
            values |= {name: answers[index, column] for name, column in self.columns.items()}
            results = self.adaptive.evaluate(values, tables, level=0).results
            if any(np.isfinite(value) and np.isnan(values[name]) for name, value in results.items()):
                state = self.adaptive.state(tables, {})
                state.scratch[GIVEN, : state.m] = answers[index, : state.m]
                solver.solve_points(state, rows[index : index + 1], tolerance, answers[index : index + 1])

    @functools.cached_property
    def adaptive(self) -> Theory:
        """The same theory with adaptive averages."""
        return Theory(self.key and f"{self.key}; adaptive", self._build, is_adaptive=True)

    def evaluate(
        self, values: Mapping[str, float], tables: Tables | None = None, level: int = 6
    ) -> Evaluation:
        """The kernel's output at the given parameters and iterated unknowns, whether or not they solve anything.

        `sides[i]` is the value of condition i, and `partials[i, j]` its derivative in unknown j, the others fixed.
        """
        state, spec = self.state(tables or {}, {}, level), self.kernel.spec
        n, names = state.n, list(spec["unknowns"])
        state.settings[: state.parameters] = [values[name] for name in self.parameters]
        state.scratch[X, : state.m] = [values[name] for name in names[: state.m]]
        state.scratch[EFFORT] = -np.inf
        newton.evaluate(state, True)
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
        from symrep.compiler.modules import system_source

        is_adaptive = not self.system.is_trusted if self._is_adaptive is None else self._is_adaptive
        return system_source(self.system, is_adaptive)

    @functools.cached_property
    def columns(self) -> dict[str, int]:
        names = [*self.kernel.spec["unknowns"], *self.kernel.spec["results"], "residual", "error"]
        return {name: names.index(name) for name in (*self.results, "residual", "error")}

    def cause(self, status: int, culprit: float) -> str:
        names = [*self.kernel.spec["unknowns"], *self.kernel.spec["results"]]
        return _CAUSES[status].format(names[int(culprit)] if status in (RUNS_AWAY, UNSETTLED) else "")

    def state(self, tables: Tables, start: Mapping[str, float], level: int = 0) -> State:
        if not hasattr(self._local, "state"):
            self._local.state = self._new_state()
        state: State = self._local.state
        state.scratch[GIVEN] = np.nan
        for name, value in start.items():
            state.scratch[GIVEN, self._start_index(name, value)] = value
        return state._replace(settings=self.kernel.settings([0.0] * state.parameters, tables, level))

    def _start_index(self, name: str, value: float) -> int:
        domains = self.kernel.spec["unknowns"]
        iterated = list(domains)[: len(self.kernel.spec["explicit"])]
        if name not in iterated:
            raise InputError(f"{name} takes no starting value; those that do are {', '.join(iterated)}")
        is_allowed = {"real": True, "positive": value > 0, "negative": value < 0, "nonnegative": value >= 0}[
            domains[name]
        ]
        if not (is_allowed and np.isfinite(value)):
            raise InputError(f"the starting value of {name} must be {domains[name]}, not {value}")
        return iterated.index(name)

    def _new_state(self) -> State:
        spec = self.kernel.spec
        n, m, results, parameters, axes = (
            len(spec[part]) for part in ("unknowns", "explicit", "results", "parameters", "axes")
        )
        work, scratch = (
            self.kernel.work(),
            np.zeros((VECTORS, max(n + results, parameters, axes, HISTORY))),
        )
        work[: n * (n + 2)] = 0.0
        scratch[EASY, :parameters] = [spec["easy"].get(name, np.nan) for name in self.parameters]
        return State(
            self.kernel.address,
            *(n, m, results, parameters, axes),
            is_trusted=int(spec["is_trusted"]),
            is_adaptive=int(spec["is_adaptive"]),
            settings=np.empty(0),
            work=work,
            domains=np.array([_DOMAINS[domain] for domain in spec["unknowns"].values()], dtype=np.int64),
            explicit=np.array(spec["explicit"], dtype=np.int64),
            scratch=scratch,
            matrix=np.empty((m, m)),
            chain=np.empty((n + 1, m)),
        )
