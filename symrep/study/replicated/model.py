"""A family of models that is stated as a replicated action, and solved at any of several steps of symmetry breaking."""

from __future__ import annotations

import copy
import functools
import inspect
import math
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from symrep.errors import InputError, SymrepError, UnsolvedError
from symrep.numeric.state import SMALL
from symrep.parameters import Columns, Parameter, Record, signed, size, whole_number
from symrep.study.family import Family
from symrep.study.options import Option
from symrep.study.progress import progress
from symrep.study.replicated import symmetric
from symrep.study.replicated.ansatz import Ansatz, Solution
from symrep.study.replicated.breaking import MARGIN, Search, instability
from symrep.study.solutions import Phase
from symrep.study.solve import Settings
from symrep.tables import records
from symrep.theory import Theory

if TYPE_CHECKING:
    from symrep.export.screening import Screen
    from symrep.presentation.derivation import Step
    from symrep.study.outline import Outline
    from symrep.symbolic.system import System

MOST_STEPS = 4
BETA = Parameter("beta", "the inverse temperature", above=0, takes_infinity=True, typical=1)
_SYSTEM = "symrep.symbolic.actions.system:system"


def _steps(given: Any) -> int:
    if (steps := whole_number("rsb", given, 0)) > MOST_STEPS:
        raise InputError(f"rsb must be at most {MOST_STEPS}, not {given}: each step nests one more integral")
    return steps


class Replicated(Family):
    """A subclass states `action`, a static method that returns log E Z**n / N, and any options.

    Its first argument is a `Replicas`, in whose terms it is written. The others name options, as those of `system` do.
    """

    action: ClassVar[Callable[..., Any]]
    rsb = Option(
        "steps of replica symmetry breaking, such as 1 or 2. By default 0, and solve refuses an unstable solution",
        read=_steps,
    )
    _is_cold = False  # whether `derive` and the like show the limit of zero temperature

    @property
    def recipe(self) -> tuple[str | Callable[..., Any], tuple[Any, ...]]:
        """The action and its arguments. A built-in model gives its action's name, and so need not import SymPy."""
        if not callable(function := getattr(type(self), "action", None)):
            raise InputError(f"{type(self).__name__} needs a static method `action(replicas)`")
        names = list(inspect.signature(function).parameters)[1:]
        for name in (name for name in names if not hasattr(self, name)):
            raise InputError(
                f"{function.__qualname__} takes {name}, which is neither an option nor an attribute"
            )
        return function, tuple(getattr(self, name) for name in names)

    def has_one_state(self, points: Columns) -> bool:
        """Whether the symmetric equations are known to have one stable solution, which spares the search for others."""
        return False

    def edge_solution(self, point: Mapping[str, float]) -> Record | None:
        """A broken solution that lies on the edge of the overlaps' range, where the equations have no root."""
        return None

    # Its theories.

    @functools.cached_property
    def _theory_at(self) -> Callable[[int, bool, str], Theory]:
        function, arguments = self.recipe

        @functools.cache
        def theory(steps: int, is_cold: bool, rules: str) -> Theory:
            if isinstance(function, str):
                return Theory.of(_SYSTEM, function, arguments, steps, is_cold, rules)
            return Theory(None, functools.partial(_users_system, function, arguments, steps, is_cold, rules))

        return theory

    @functools.cached_property
    def _ansatz(self) -> Callable[[bool, int], Ansatz]:
        @functools.cache
        def ansatz(is_cold: bool, steps: int) -> Ansatz:
            return Ansatz(functools.partial(self._theory_at, steps, is_cold), steps, is_cold=is_cold)

        return ansatz

    @functools.cached_property
    def theory(self) -> Theory:
        return self._theory_at(self.rsb or 0, self._is_cold, "plain")

    def _gather_names(self, outline: Outline | None) -> None:
        if isinstance(self.recipe[0], str):
            return super()._gather_names(None)
        theory, stated = self._ansatz(False, self.rsb or 0).theory, {x.name for x in self.takes}
        super()._gather_names(None)
        for name, domain in theory.parameters.items():
            if name not in stated | self.parameters.keys():
                self.parameters[name] = BETA if name == "beta" else signed(name, "", domain)
        return None

    @functools.cached_property
    def reports(self) -> dict[str, str]:
        ansatz = self._ansatz(False, self.rsb or 0)
        theory, hidden = ansatz.theory, {"free_energy", *ansatz.facts["rises"]}
        return {name: "" for name in theory.results if name not in hidden} | (
            self.cold_reports if "beta" in theory.parameters else {}
        )

    @property
    def cold_reports(self) -> dict[str, str]:
        """The results that stand in for the last overlap and the block sizes."""
        last = f"q{self.rsb}" if self.rsb else "q"
        blocks = {f"y{k}": f"at beta=inf, the limit of beta x{k}" for k in range(1, 1 + (self.rsb or 0))}
        return {"chi": f"at beta=inf, the limit of beta (1 - {last})"} | blocks

    # Solving.

    def is_cold(self, points: Mapping[str, Any]) -> Any:
        """For each point, whether the equations of zero temperature hold there."""
        return np.isinf(points.get("beta", 0.0))

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        is_cold = np.broadcast_to(self.is_cold(points), size(points))
        if is_cold.all() or not is_cold.any():
            return self._predict_alike(points, settings.start, is_cold=bool(is_cold[0]))
        rows: list[Any] = [None] * len(is_cold)
        for kind in (False, True):
            own = {name: column[is_cold == kind] for name, column in points.items()}
            table = self._predict_alike(own, settings.start, is_cold=kind)
            for row, record in zip(np.flatnonzero(is_cold == kind), records.rows(table), strict=True):
                rows[row] = record
        blank = dict.fromkeys(name for row in rows for name in row)
        return records.table([blank | row for row in rows]) | {
            name: [row[name] for row in rows] for name in ("stable", "dominant")
        }

    @np.errstate(all="ignore")
    def _predict_alike(self, points: Columns, start: Mapping[str, float], *, is_cold: bool) -> dict[str, Any]:
        table = (self._broken if self.rsb else self._symmetric)(points, start, is_cold)
        for name in self._ansatz(is_cold, 0).facts[
            "may_vanish"
        ]:  # what a symmetry keeps at 0 is left with an error
            for own in (name, f"{name}0") if self.rsb else (name,):
                if own in table:
                    table[own][abs(table[own]) <= 2 * SMALL * table["error"]] = 0.0
        table["stable"], table["dominant"] = ([x == "ok" or None for x in table["status"]] for _ in range(2))
        if start:
            best = self._predict_alike(points, {}, is_cold=is_cold)["free_energy"]
            excess = (table["free_energy"] - best) / (abs(best) + SMALL)
            table["dominant"] = [None if math.isnan(x) else abs(x) < MARGIN for x in excess.tolist()]
        return table

    def _symmetric(self, points: Columns, start: Mapping[str, float], is_cold: bool) -> dict[str, Any]:
        ansatz = self._ansatz(is_cold, 0)
        answers, statuses = symmetric.dominant(ansatz, points, self._roots(ansatz, points, start))
        columns = answers.T.copy()
        return {name: columns[index] for name, index in ansatz.theory.columns.items()} | {"status": statuses}

    def _roots(self, ansatz: Ansatz, points: Columns, start: Mapping[str, float]) -> np.ndarray:
        if start:
            ansatz.theory.state({}, start)  # which checks it
        return symmetric.roots(ansatz, points, start, is_unique=self.has_one_state(points))

    def _broken(self, points: Columns, start: Mapping[str, float], is_cold: bool) -> dict[str, Any]:
        steps, ansatz_at = self.rsb or 0, functools.partial(self._ansatz, is_cold)
        # A start in the order parameters alone chooses a symmetric solution to begin from.
        is_full_start, count = not start.keys() <= ansatz_at(0).facts["order"].keys(), size(points)
        roots = None if is_full_start else self._roots(ansatz_at(0), points, start)
        table: dict[str, Any] = {name: np.full(count, np.nan) for name in ansatz_at(steps).theory.columns}
        table["status"] = ["ok"] * count
        with progress(count, "point") as advance:
            for row in range(count):
                point = {name: float(column[row]) for name, column in points.items()}
                search, record = Search(ansatz_at, steps, point), None if start else self.edge_solution(point)
                floor = record["free_energy"] if record else -np.inf
                try:
                    if roots is None:
                        found = search.from_start(start)
                    elif start:
                        found = search.beside(roots[:, row], start)
                    else:
                        found = search.physical(roots[:, row], floor=floor)
                    record = _with_steps(found, steps) if found.energy > floor else record
                except UnsolvedError as cause:
                    table["status"][row] = "ok" if record else str(cause)
                for name, value in (record or {}).items():
                    table[name][row] = value
                advance(1)
        return table

    def tabulate(self, /, **arguments: Any) -> records.ResultColumns:
        table = super().tabulate(**arguments)
        if self.rsb is None and not (arguments.get("find") or arguments.get("all")):
            self._refuse_unstable(table)
        return table

    def _refuse_unstable(self, table: records.ResultColumns) -> None:
        is_sound = (table["stability"] <= 1) & ~np.less(table.get("entropy", 0.0), 0)
        for row in np.flatnonzero(~is_sound & np.isfinite(table["error"])).tolist():
            ansatz = self._ansatz(
                bool(self.is_cold({x: float(table[x][row]) for x in self.parameters if x in table})), 0
            )
            values = np.array([table[name][row] if name in table else np.nan for name in ansatz.values])
            if cause := instability(Solution(ansatz, values)):
                for name in table.keys() & {*self.results, "free_energy", "residual", "error"}:
                    table[name][row] = np.nan
                table["stable"][row] = table["dominant"][row] = None
                table["status"][row] = (
                    f"refused: the replica-symmetric solution {cause}. "
                    "--rsb 1 or --rsb 2 breaks the symmetry, and --rsb 0 gives this solution as it is"
                )

    def phase(self, record: Record) -> Phase | None:
        if not self.rsb:
            return None
        order = self._ansatz(bool(np.all(self.is_cold({"beta": float(record.get("beta", 0))}))), 0).facts[
            "order"
        ]
        steps = sum(record[f"x{level + 1}"] < 1 for level in range(self.rsb))
        return Phase((steps, *(record[name] == 0 for name in order)), [record[x] / order[x] for x in order])

    def branching(self, points: Columns) -> Theory | None:
        """With steps of breaking, a trace samples the physical solution."""
        return None if self.rsb else self._ansatz(bool(np.all(self.is_cold(points))), 0).exact

    # Printing.

    def stated_at(self, values: Mapping[str, Any]) -> Self:
        if "beta" not in values or not np.all(
            self.is_cold({"beta": self.parameters["beta"].read(values["beta"])})
        ):
            return self
        cold = copy.copy(self)
        cold._is_cold = True
        return cold

    def steps(self) -> Sequence[Step]:
        from symrep.presentation.action_steps import steps
        from symrep.symbolic.actions.system import bound_action

        return steps(bound_action(*self.recipe), self.rsb or 0, is_cold=self._is_cold)

    def screen(self) -> Screen:
        from symrep.export.screening import Screen  # which imports numba

        if self.rsb:
            raise InputError(
                "a solver with steps of symmetry breaking is not exported: its equations have many roots, and the "
                "search for the physical one stays in the library"
            )
        return Screen(self.theory)


def _users_system(function: Callable[..., Any], *arguments: Any) -> System:
    try:
        return pkgutil.resolve_name(_SYSTEM)(function, *arguments)
    except (SymrepError, MemoryError):
        raise
    except (AttributeError, NameError, TypeError) as error:  # this runs the user's code
        raise InputError(f"{function.__qualname__}: {type(error).__name__}: {error}") from error


def _with_steps(solution: Solution, steps: int) -> Record:
    """Its values by name. If it has fewer steps, its last overlap is repeated, in blocks of one replica."""
    ansatz = solution.ansatz
    record = {name: float(solution.values[index]) for name, index in ansatz.theory.columns.items()}
    for name in ansatz.facts["matrices"]:
        last = record.pop(f"{name}{ansatz.steps or ''}")
        record |= {f"{name}{level}": last for level in range(ansatz.steps, steps + 1)}
    return record | {f"x{level}": 1.0 for level in range(ansatz.steps + 1, steps + 1)}
