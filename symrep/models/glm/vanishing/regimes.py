"""Which limit holds at each point, and its results.

As lam -> 0+ the estimate has the least penalty among the minimisers of the loss. As alpha rises:

1. Every row's loss can be minimised at once, and `energy.constrained` gives the least penalty that does so. If a loss
   has no minimiser the coefficients diverge, and that theory is of their direction.
2. The loss has one minimiser, and the limit is the estimate at lam = 0.
3. With no noise, or little and a loss that has a corner, that minimiser is the truth.

Each theory has a solution only in its own regime, since the problem is convex. Known boundaries only spare attempts.
"""

import collections
import functools
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError, UnsolvedError
from symrep.models.glm.checks import problem as entry
from symrep.models.glm.checks import refusals
from symrep.models.glm.limits import Limits, responses_of
from symrep.models.glm.observed import Observed
from symrep.models.glm.vanishing import shapes
from symrep.models.glm.vanishing.shapes import NotCoveredError
from symrep.models.glm.vanishing.thresholds import Recovery
from symrep.models.regression.minimisers import Minimisers
from symrep.models.regression.population import Population
from symrep.models.regression.teacher import Teacher
from symrep.parameters import FROM_ABOVE, Columns, Record, distinct_points, size
from symrep.theory import Theory

Point = Mapping[str, float]
Table = dict[str, Any]
Solver = Callable[[Columns], Table]

_FOLDER = "symrep.models.glm.vanishing"
# Those that grow with the coefficients, where the loss has no minimiser.
DIVERGING = ("m", "q", "slope", "scatter", "mse", "test_loss", "intercept", "m_A", "q_A")
_ONLY_IF_EXACT = {"mse": 0, "scatter": 0, "slope": 1, "tpr": 1, "fpr": 0, "fdp": 0}
_TIED = refusals.REFUSALS[refusals.MANY_MINIMISERS]
_SLACK = 1e-12  # the relative rounding of a boundary
_HEAVY_TAILS = "no finite solution at lam=0+: with such heavy tails, a fit to every row has an infinite error"


class Constraint(NamedTuple):
    """The limit's loss and penalty, the further parameters that they take, and the results that diverge."""

    loss: Minimisers
    penalty: Formula
    values: tuple[tuple[str, float], ...]
    diverging: tuple[str, ...] = ()


class Regimes(NamedTuple):
    """At all values of alpha. The first regime is known to hold below `surely_below`, and not to above `only_below`."""

    constraint: Constraint | None = None
    objection: str = ""  # why the first regime has no theory
    surely_below: float = 0.0
    only_below: float = 0.0
    exact_from: float = math.inf

    def refusal(self, alpha: float) -> str:
        """For a point that is unsolved; or "" if it is in the second regime, whose theory has its own."""
        if self.surely_below == self.only_below and math.isclose(alpha, self.only_below, rel_tol=2 * _SLACK):
            return f"no finite solution at lam=0+ on the interpolation threshold, alpha={self.only_below:.6g}"
        if alpha >= self.only_below:
            return ""
        if self.objection:
            return self.objection
        cause = "not resolved: at lam=0+ the equations could not be solved"
        if alpha > self.surely_below:
            cause += ", for a fit that minimises every row's loss or for one that does not"
        return cause + f"; exact recovery sets in at alpha={self.exact_from:.9g}" * (
            self.exact_from < math.inf
        )


class Parts(NamedTuple):
    loss: Formula
    penalty: Formula
    teacher: Teacher
    population: Population
    observed: tuple[Observed, ...]


def is_vanishing(points: Mapping[str, Any]) -> Any:
    """For one point, or for each of a table's."""
    return points.get("lam", 0.0) == FROM_ABOVE


class VanishingPenalty:
    """With `is_aligned`, m is known to be positive."""

    def __init__(self, parts: Parts, spectrum: np.ndarray, limits: Limits, is_aligned: bool) -> None:
        self.parts, self._limits, self._is_aligned = parts, limits, is_aligned
        self._tables, self._rank = {"spectrum": spectrum}, float(np.mean(spectrum > 0))
        self.recovery = Recovery(*parts[:4])
        self.recovered = Theory.of(f"{_FOLDER}.recovery:results", *parts)
        self._singular = Theory.of(
            f"{_FOLDER}.energy:unpenalised_but_for_null_directions", *parts, is_aligned
        )
        self._regimes = functools.lru_cache(maxsize=4096)(self._new_regimes)
        self._vanishes = functools.lru_cache(maxsize=4096)(
            lambda values: shapes.vanishes_with_lam(parts.penalty, dict(values))
        )
        self._minimisers = functools.lru_cache(maxsize=4096)(
            lambda values, responses: shapes.minimisers(parts.loss, dict(values), np.array(responses))
        )
        self.theory = functools.cache(self._new_theory)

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

    def regimes(self, point: Point) -> Regimes:
        """Raises NotCoveredError if the point is refused at every alpha."""
        return self._regimes(
            tuple((name, x) for name, x in point.items() if name not in ("alpha", "lam", "p"))
        )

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
                "at lam=0+ the fit diverges here, and has no law: the hinge loss gives its direction's"
            )
        point = {**point, "lam": 1.0}
        constraint = self.regimes(point).constraint
        assert constraint
        for is_careful in (False, self.parts.teacher.law.is_additive):
            table = self.theory(*constraint[:2], is_careful).solve(point, self._tables)
            if table["status"] == ["ok"]:
                return constraint.loss, {"lam": 1.0} | {
                    name: table[name][0] for name in ("V", "mh", "qh", "Vh")
                }
        raise UnsolvedError("not resolved: at lam=0+ the fit's spread is lost to rounding beside its size")

    def predict(self, points: Columns, names: list[str], plain: Solver, start: Point) -> Table:
        """A column for each of `names`, and the status. `plain` gives those at any lam but 0+."""
        table: Table = {name: np.full(size(points), np.nan) for name in names}
        status = table["status"] = np.full(size(points), "", dtype=object)
        alpha, vanishing = points["alpha"].tolist(), is_vanishing(points)
        at_zero, at_unit = (points | {"lam": np.where(vanishing, lam, points["lam"])} for lam in (0.0, 1.0))
        known = self._regimes_by_row(points, np.flatnonzero(vanishing), status)

        def attempt(rows: list[int], solve: Solver, at: Columns) -> None:
            if rows := [row for row in rows if status[row] not in ("ok", _TIED)]:
                solved = solve({name: column[rows] for name, column in at.items()})
                for name in table.keys() & solved.keys():
                    table[name][rows] = solved[name]

        exact, unpenalised, constrained = [], [], collections.defaultdict(list)
        for row, own in known.items():
            if alpha[row] >= own.exact_from * (1 - _SLACK):
                exact.append(row)
                continue
            if alpha[row] > own.surely_below * (1 + _SLACK):
                unpenalised.append(row)
            if alpha[row] < own.only_below * (1 - _SLACK) and own.constraint and not own.objection:
                constrained[own.constraint].append(row)
        for row in self._tied(at_unit, [row for rows in constrained.values() for row in rows], plain):
            status[row] = _TIED
        attempt(exact, self._solve_recovered, at_unit)
        for constraint, rows in constrained.items():
            attempt(rows, functools.partial(self._solve_constrained, constraint, start, False), at_unit)
        if self._rank < 1:
            singular = [row for row in unpenalised if known[row].only_below]
            attempt(singular, functools.partial(self._solve_singular, start), at_unit)
            unpenalised = sorted({*unpenalised} - {*singular})
        attempt(sorted([*unpenalised, *np.flatnonzero(~vanishing).tolist()]), plain, at_zero)
        if not (self.parts.teacher.is_clustered or self.parts.population.activation):
            for constraint, rows in constrained.items():
                attempt(rows, functools.partial(self._solve_constrained, constraint, start, True), at_unit)
        for row in {row for row in known if status[row] not in ("ok", _TIED)} - {*exact}:
            status[row] = known[row].refusal(alpha[row]) or status[row]
        return table | {"status": status.tolist()}

    def _tied(self, points: Columns, rows: list[int], plain: Solver) -> list[int]:
        """The rows at which many fits minimise a flat penalty and every row's loss, as they then do at any lam."""
        penalty = self.parts.penalty
        some = {name: column[rows] for name, column in points.items()}
        if not rows or not any(penalty.traits(x).has_flat for x in distinct_points(some, penalty.parameters)):
            return []
        return [row for row, status in zip(rows, plain(some)["status"], strict=True) if status == _TIED]

    def _regimes_by_row(self, points: Columns, rows: np.ndarray, status: np.ndarray) -> dict[int, Regimes]:
        """A row that is refused at every alpha gets its status instead."""
        names, found = [name for name in points if name not in ("alpha", "lam", "p")], {}
        columns = [points[name][rows].tolist() for name in names]
        for row, *values in zip(rows.tolist(), *columns, strict=True):
            try:
                found[row] = self._regimes(tuple(zip(names, values, strict=True)))
            except NotCoveredError as cause:
                status[row] = str(cause)
        return found

    def _new_regimes(self, values: tuple[tuple[str, float], ...]) -> Regimes:
        loss, penalty = self.parts[:2]
        point = dict(values, alpha=math.nan, lam=1.0)
        problem = self._limits.problem(point)
        responses = tuple(responses_of(problem).tolist())
        if not loss.traits(point, responses).is_convex:
            raise NotCoveredError(f"needs a convex loss, which {loss.text} is not")
        if not self._vanishes(tuple((name, point[name]) for name in penalty.parameters)):
            return Regimes()
        noiseless_share = self.recovery.noiseless_share(point)
        exact_from = self._rank * self.recovery.threshold(point, noiseless_share)
        try:
            constraint, objection = self._constraint(point, responses), ""
        except NotCoveredError as cause:
            constraint, objection = None, str(cause)
        if not (constraint or objection):
            return Regimes()
        if problem[entry.TAIL_INDEX] <= 2:  # a fit that interpolates follows every outlier
            objection = objection or _HEAVY_TAILS
        if noiseless_share == 1 and exact_from < math.inf:  # the truth itself minimises every row's loss
            return Regimes(constraint, objection, math.inf, math.inf, exact_from)
        boundary, is_sharp = self._limits.separability(point)
        # Bounds leave room for fewer rows, and an interval of minimisers for more.
        has_room = constraint and any(None not in x[:2] and x.low != x.high for x in constraint.loss.ends)
        surely_below = 0.0 if penalty.is_bounded else self._rank * boundary
        only_below = self._rank * boundary if is_sharp and not has_room else math.inf
        return Regimes(constraint, objection, surely_below, only_below, exact_from)

    def _constraint(self, point: Point, responses: tuple[float, ...]) -> Constraint | None:
        """None if bounds keep the fit from following a loss that falls for ever."""
        loss, penalty = self.parts[:2]
        minimisers, values = self._minimisers(
            tuple((name, point[name]) for name in loss.parameters), responses
        )
        if minimisers.has_margin and all(map(math.isfinite, penalty.bounds)):
            return None
        if not penalty.traits(point).is_confining:
            raise NotCoveredError(f"needs a penalty that rises on both sides, unlike {penalty.text}")
        if not minimisers.has_margin:
            return Constraint(minimisers, penalty, values)
        growing = [own.name for own in self.parts.observed if shapes.grows_with_the_fit(own.formula, point)]
        return Constraint(minimisers, shapes.leading_power(penalty, point), values, (*DIVERGING, *growing))

    def _new_theory(self, loss: Minimisers, penalty: Formula, is_careful: bool = False) -> Theory:
        """A careful one is slower, and holds the fit's departure from a multiple of b0 as an unknown of its own."""
        parts = self.parts._replace(loss=loss, penalty=penalty)
        if is_careful and not parts.teacher.law.is_additive:
            return Theory.of(f"{_FOLDER}.energy:constrained_about_a_line", *parts)
        return Theory.of(f"{_FOLDER}.energy:constrained", *parts, self._is_aligned, is_careful)

    def _solve_constrained(
        self, constraint: Constraint, start: Point, is_careful: bool, points: Columns
    ) -> Table:
        theory = self.theory(constraint.loss, constraint.penalty, is_careful)
        table = theory.solve(points | dict(constraint.values), self._tables, {} if is_careful else start)
        ones = np.where(table["V"] < refusals.LONGEST_PROX_STEP, 1.0, np.nan)
        status = np.where(np.isnan(ones), "unsolved", table.pop("status"))
        table = {name: column * ones for name, column in table.items()} | {"status": status.tolist()}
        if (
            self.parts.penalty.is_kinked and "nonzero" not in table
        ):  # its leading power selects every coefficient
            table |= dict.fromkeys(["nonzero", "tpr", "fpr"], ones) | {"fdp": ones - self._sparsities(points)}
        table |= dict.fromkeys(["mh", "qh", "Vh"], 0 * ones) | dict.fromkeys(
            ["V", *constraint.diverging], np.nan
        )
        return self._with_objective(table, points)

    def _solve_recovered(self, points: Columns) -> Table:
        return self._with_objective(self.recovered.solve(points, self._tables), points)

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

    def _sparsities(self, points: Columns) -> np.ndarray:
        return np.array(
            [
                self.parts.population.sparsity({x: c[row] for x, c in points.items()})
                for row in range(size(points))
            ]
        )
