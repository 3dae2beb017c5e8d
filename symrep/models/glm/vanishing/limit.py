"""The results at lam=0+, each from the theory of its regime."""

import bisect
import collections
import functools
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError, UnsolvedError
from symrep.models.glm.checks import refusals
from symrep.models.glm.limits import Limits
from symrep.models.glm.vanishing.regimes import SLACK, Constraint, Parts, RegimeFinder
from symrep.models.glm.vanishing.shapes import NotCoveredError
from symrep.models.regression.minimisers import Minimisers
from symrep.parameters import FROM_ABOVE, Columns, Record, distinct_points, size
from symrep.tables import records
from symrep.theory import Theory

Point = Mapping[str, float]
Table = dict[str, Any]
Solver = Callable[[Columns], Table]

_FOLDER = "symrep.models.glm.vanishing"
_ONLY_IF_EXACT = {"mse": 0, "scatter": 0, "slope": 1, "tpr": 1, "fpr": 0, "fdp": 0}
_TIED = refusals.REFUSALS[refusals.MANY_MINIMISERS]
# Past this alpha, a ridge's fit to labels without noise is so near a multiple of b0 that its unknowns may cancel.
_MANY_ROWS = 20.0
# So may any fit's past this share of the alpha at which it becomes exact.
_NEARLY_EXACT = 0.99


def is_vanishing(points: Mapping[str, Any]) -> Any:
    """For one point, or for each of a table's."""
    return points.get("lam", 0.0) == FROM_ABOVE


class VanishingPenalty:
    """With `is_aligned`, m is known to be positive."""

    def __init__(self, parts: Parts, spectrum: np.ndarray, limits: Limits, is_aligned: bool) -> None:
        self.parts, self._is_aligned = parts, is_aligned
        self._tables, self._rank = {"spectrum": spectrum}, float(np.mean(spectrum > 0))
        self.regimes = RegimeFinder(parts, limits, self._rank)
        self._recovered = Theory.of(f"{_FOLDER}.recovery:results", *parts)
        self._singular = Theory.of(
            f"{_FOLDER}.energy:unpenalised_but_for_null_directions", *parts, is_aligned
        )
        self._theory = functools.cache(self._new_theory)

    def checked(self, points: Columns) -> Columns:
        """The points, with each 0+ as both 0 and 1, at which the formulas are then checked like any others."""
        loss, _, teacher, population, observed = self.parts
        users = [
            loss,
            teacher.law,
            population.prior,
            population.activation,
            *(own.formula for own in observed),
        ]
        for user in users:
            if user and user.depends_on("lam"):
                raise InputError(
                    f"lam=0+ is covered only if lam is in the penalty alone, and {user.text} has it"
                )
        vanishing = is_vanishing(points)
        doubled = {name: np.append(column, column[vanishing]) for name, column in points.items()}
        return doubled | {"lam": np.append(np.where(vanishing, 0.0, points["lam"]), np.ones(vanishing.sum()))}

    def nearness_to_recovery(self, point: Point, result: str, target: float) -> float | None:
        """alpha over the least one of exact recovery, if only that gives the result this value; NaN if unknown."""
        if _ONLY_IF_EXACT.get(result) != target:
            return None
        try:
            return point["alpha"] / self.regimes(point).exact_from if self._rank == 1 else 0.0
        except NotCoveredError:
            return math.nan

    def rescaled(self, point: Point, record: Record) -> tuple[Formula, dict[str, float]]:
        """For a solved point: a loss, and values of lam and the unknowns, with which the usual formulas hold."""
        if record["V"] is not None:
            return self.parts.loss, {"lam": 0.0}
        if record["stability"] is None:
            raise UnsolvedError(
                "at lam=0+ the fit is exact here but for the spectrum's null directions, and its laws are not covered"
            )
        if record["q"] is None:
            raise UnsolvedError(
                "at lam=0+ the fit diverges here, and has no law: for labels, --loss hinge gives the same "
                "direction at a finite size"
            )
        loss, solution = self._constrained_solution(point)
        return loss, {name: solution[name] for name in ("lam", "V", "mh", "qh", "Vh")}

    def as_stated(self, point: Point, record: Record) -> Record:
        """For a solved point: its values in the equations that `derive` prints, where those hold."""
        if record["V"] is not None or record["stability"] is None:
            return record
        try:
            _, solution = self._constrained_solution(point)
        except UnsolvedError:
            return record
        return record | {name: x for name, x in solution.items() if name in record and math.isfinite(x)}

    def _constrained_solution(self, point: Point) -> tuple[Formula, dict[str, float]]:
        """The constraint, and the rescaled solution. If the fit diverges, that is of its direction."""
        constraint = self.regimes(point).constraint
        assert constraint
        point = {**point, **dict(constraint.values), "lam": 1.0}
        for is_careful in (False, self.parts.teacher.law.is_additive):
            table = self._theory(*constraint[:2], is_careful).solve(point, self._tables)
            if table.pop("status") == ["ok"]:
                return constraint.loss, {"lam": 1.0} | {name: float(x[0]) for name, x in table.items()}
        raise UnsolvedError("not resolved: at lam=0+ the fit's spread is lost to rounding beside its size")

    def predict(self, points: Columns, names: list[str], plain: Solver, start: Point) -> Table:
        """A column for each of `names`, and the status. `plain` gives those at any lam but 0+."""
        vanishing, alpha = is_vanishing(points), points["alpha"].tolist()
        at_zero, at_unit = (points | {"lam": np.where(vanishing, lam, points["lam"])} for lam in (0.0, 1.0))
        answers, known = _Answers(names, size(points)), {}
        exact, unpenalised, constrained = [], [], collections.defaultdict(list)
        for row, point in zip(np.flatnonzero(vanishing).tolist(), _rows(points, vanishing), strict=True):
            try:
                own = self.regimes(point)
            except NotCoveredError as cause:
                answers.status[row] = str(cause)
                continue
            if alpha[row] >= own.exact_from * (1 - SLACK):
                exact.append(row)
                continue
            known[row] = own
            if alpha[row] > own.surely_below * (1 + SLACK):
                unpenalised.append(row)
            if own.constraint and own.is_worth_constraining(alpha[row]):
                constrained[own.constraint].append(row)

        answers.attempt(exact, self._solve_recovered, at_unit)
        untried = {}
        for constraint, rows in constrained.items():
            answers.status[self._tied(at_unit, rows, plain)] = _TIED
            solve = functools.partial(self._solve_constrained, constraint, start, False)
            in_doubt = sorted({*rows} & {*unpenalised}, key=lambda row: (alpha[row], row))
            # An attempt that fails is slow, so their boundary is bisected for.
            count = bisect.bisect(in_doubt, False, key=functools.partial(answers.fails, solve, at_unit))
            most = _MANY_ROWS if constraint.penalty.is_quadratic else math.inf
            may_cancel = [
                row for row in rows if alpha[row] > min(most, _NEARLY_EXACT * known[row].exact_from)
            ]
            untried[constraint] = sorted({*in_doubt[count:], *may_cancel})
            answers.attempt(sorted({*rows} - {*untried[constraint]}), solve, at_unit)
        singular = [row for row in unpenalised if self._rank < 1 and known[row].only_below]
        answers.attempt(singular, functools.partial(self._solve_singular, start), at_unit)
        answers.attempt(
            sorted({*unpenalised, *np.flatnonzero(~vanishing).tolist()} - {*singular}), plain, at_zero
        )
        for constraint, rows in constrained.items():
            solve = functools.partial(self._solve_constrained, constraint, start)
            if not (self.parts.teacher.is_clustered or self.parts.population.activation):
                answers.attempt(rows, functools.partial(solve, True), at_unit)
            answers.attempt(untried[constraint], functools.partial(solve, False), at_unit)
        for row in answers.unsettled(known):
            answers.status[row] = known[row].refusal(alpha[row]) or answers.status[row]
        return answers.columns | {"status": answers.status.tolist()}

    def _tied(self, points: Columns, rows: list[int], plain: Solver) -> list[int]:
        """The rows at which many fits minimise a flat penalty and every row's loss, as they then do at any lam."""
        penalty = self.parts.penalty
        some = {name: column[rows] for name, column in points.items()}
        if not any(penalty.traits(x).has_flat for x in distinct_points(some, penalty.parameters)):
            return []
        return [row for row, status in zip(rows, plain(some)["status"], strict=True) if status == _TIED]

    def _new_theory(self, loss: Minimisers, penalty: Formula, is_careful: bool = False) -> Theory:
        """A careful one is slower, and holds the fit's departure from b0, or from a multiple, as an unknown."""
        parts = self.parts._replace(loss=loss, penalty=penalty)
        if is_careful and not parts.teacher.law.is_additive:
            return Theory.of(f"{_FOLDER}.energy:constrained_about_a_line", *parts)
        if is_careful and loss.is_of_residual:
            return Theory.of(f"{_FOLDER}.energy:constrained_about_the_truth", *parts)
        return Theory.of(f"{_FOLDER}.energy:constrained", *parts, self._is_aligned, is_careful)

    def _solve_constrained(
        self, constraint: Constraint, start: Point, is_careful: bool, points: Columns
    ) -> Table:
        theory = self._theory(constraint.loss, constraint.penalty, is_careful)
        table = theory.solve(points | dict(constraint.values), self._tables, {} if is_careful else start)
        ones = np.where(table["V"] < refusals.LONGEST_PROX_STEP, 1.0, np.nan)
        status = np.where(np.isnan(ones), "unsolved", table.pop("status"))
        table = {name: column * ones for name, column in table.items()} | {"status": status}
        if self.parts.penalty.is_kinked and "nonzero" not in table:  # its leading power selects all
            sparsity = list(map(self.parts.population.sparsity, _rows(points)))
            table |= dict.fromkeys(["nonzero", "tpr", "fpr"], ones) | {"fdp": ones - sparsity}
        table |= dict.fromkeys(["mh", "qh", "Vh"], 0 * ones)
        return self._with_objective(table | dict.fromkeys(["V", *constraint.diverging], np.nan), points)

    def _solve_recovered(self, points: Columns) -> Table:
        return self._with_objective(self._recovered.solve(points, self._tables), points)

    def _solve_singular(self, start: Point, points: Columns) -> Table:
        return self._with_objective(self._singular.solve(points, self._tables, start), points)

    def _with_objective(self, table: Table, points: Columns) -> Table:
        """All that is left of the penalty is a constant."""
        penalty = self.parts.penalty
        values = zip(*(points[name].tolist() for name in penalty.parameters), strict=True)
        constant = functools.cache(
            lambda own: penalty.evaluate(
                dict(zip(penalty.parameters, own, strict=True), lam=0.0), [1.0]
            ).value[0]
        )
        return table | {"free_energy": points["alpha"] * table["train_loss"] + list(map(constant, values))}


class _Answers:
    """A table that is filled by one attempt after another."""

    def __init__(self, names: list[str], count: int) -> None:
        self.columns: Table = {name: np.full(count, np.nan) for name in names}
        self.status = np.full(count, "", dtype=object)

    def unsettled(self, rows: Iterable[int]) -> list[int]:
        return [row for row in rows if self.status[row] not in ("ok", _TIED)]

    def attempt(self, rows: list[int], solve: Solver, points: Columns) -> None:
        if rows := self.unsettled(rows):
            solved = solve({name: column[rows] for name, column in points.items()})
            self.status[rows] = solved["status"]
            for name in self.columns.keys() & solved.keys():
                self.columns[name][rows] = solved[name]

    def fails(self, solve: Solver, points: Columns, row: int) -> bool:
        self.attempt([row], solve, points)
        return bool(self.unsettled([row]))


def _rows(points: Columns, chosen: Any = slice(None)) -> list[Record]:
    return records.rows({name: column[chosen] for name, column in points.items()})
