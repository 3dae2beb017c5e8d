"""The library's points, taken through the stages of `checks/refusals.py`, and what an exported solver needs for them.

Here the convex points of a table are solved together, and kernels are derived only when a point needs them.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel
from symrep.export.screening import Probe, Screen, Vector, shape_arguments
from symrep.models.glm.checks import existence, refusals, wells
from symrep.models.glm.checks import problem as entry
from symrep.models.regression.population import Population
from symrep.models.regression.teacher import Point, Teacher
from symrep.numeric.rows import Rows
from symrep.numeric.shape import LEAST_CURVATURE, MOST_RESPONSES
from symrep.numeric.state import OUTCOME_COLUMNS
from symrep.numeric.surveys import SURVEY_SIZE
from symrep.parameters import Columns, distinct_points, size
from symrep.theory import TOLERANCE, Theory

_PROBES = "symrep.models.glm.probes"
OVERSHOOT = RowKernel.of(f"{_PROBES}:overshoot")


class _Case(NamedTuple):
    """One point, also as the vector of `checks/problem.py`, and the two formulas' shapes there."""

    point: Point
    problem: np.ndarray
    loss: np.ndarray
    penalty: np.ndarray


class Limits:
    """`general` is the theory for export, and for the points that are not convex or that the usual one cannot solve."""

    def __init__(
        self,
        loss: Formula,
        penalty: Formula,
        teacher: Teacher,
        population: Population,
        spectrum: np.ndarray,
        general: Theory,
        *,
        is_always_convex_loss: bool,
    ) -> None:
        self._loss, self._penalty, self._teacher, self._spectrum = loss, penalty, teacher, spectrum
        self._general, self._is_always_convex_loss = general, is_always_convex_loss
        self._tables, self._population = {"spectrum": spectrum}, population
        self._spread = "q" if population.activation else "scatter"
        self._of_laws = [x.name for x in (*population.parameters, *teacher.parameters)]
        self._boundary = functools.lru_cache(maxsize=1024)(self._find_boundary)
        model = (loss, penalty, teacher, population)
        landscape = RowKernel.of(f"{_PROBES}:landscape", *model)
        signs = RowKernel.of(f"{_PROBES}:signs", teacher.law)
        if teacher.is_clustered:
            signs = RowKernel.of(f"{_PROBES}:cluster_signs", teacher.law, population)
        self.probes = {
            "signs": Probe(signs, level=6),
            "overshoot": Probe(OVERSHOOT),
            "prior": Probe(population.prior.survey_kernel),
            "teacher": Probe(teacher.law.survey_kernel),
            "projection": Probe(RowKernel.of(f"{_PROBES}:projection", *model), level=4),
            "landscape": Probe(landscape, level=2),
            "fine_landscape": Probe(landscape, level=5),
        }

    def predict(
        self, points: Columns, solve: Callable[[Columns], dict[str, Any]], names: list[str], start: Point
    ) -> dict[str, Any]:
        """A column for each of `names`, and the status. `solve` gives the usual theory's, with no checks."""
        if self._are_all_regular(points):
            table = solve(points)
            is_plain = (
                (table["V"] < refusals.LONGEST_PROX_STEP) & (table["Vh"] > 0) & (table[self._spread] >= 0)
            )
            cases = {row: self._case(points, row) for row in np.flatnonzero(~is_plain).tolist()}
            codes = dict.fromkeys(cases, 0)
        else:
            cases = {row: self._case(points, row) for row in range(size(points))}
            codes = {row: self._first_stage(case) for row, case in cases.items()}
            table = {name: np.full(len(cases), np.nan) for name in names} | {"status": [""] * len(cases)}
            if convex := [row for row, code in codes.items() if code == 0]:
                solved = solve({name: column[convex] for name, column in points.items()})
                for name in names:
                    table[name][convex] = solved[name]
        for row, case in cases.items():
            code, solution = self._later_stages(codes[row], case, {x: table[x][row] for x in names}, start)
            table["status"][row] = self._status(code, case, solution)
            for name in names:
                table[name][row] = np.nan if code else solution[name]
        return table

    def is_convex(self, point: Point) -> bool:
        loss = self._loss.traits(point, responses_of(self.problem(point)))
        return loss.is_convex and self._penalty.traits(point).is_convex

    def objection(self, solution: Point) -> str:
        """Why a solution of the general theory, given with its parameters, means nothing; or "". It need not be the
        deepest, nor stable."""
        case = self._case({name: np.array([solution[name]]) for name in self._general.parameters}, 0)
        code = self._first_stage(case)
        if code <= 0:
            code = refusals.many_valued_refusal(
                case.problem, case.loss, case.penalty, solution["V"], solution["Vh"]
            )
        return refusals.REFUSALS.get(code, "")

    def trial_intercepts(self, point: Point) -> list[float]:
        """The true intercept, and those that put the rows in each of the loss's wells."""
        problem = self.problem(point)
        loss = self._loss.traits(point, responses_of(problem)).shape
        tried = (wells.trial_intercept(problem, loss, k) for k in range(wells.intercept_count(problem, loss)))
        return [intercept for intercept in tried if not math.isnan(intercept)]

    def screen(self, *, may_be_irregular: bool) -> Screen:
        """The checks for an exported solver. It is shorter if no parameters make the formulas flat or non-convex."""
        arguments: dict[str, Probe | Vector] = {
            **self.probes,
            **shape_arguments("loss", self._loss),
            **shape_arguments("penalty", self._penalty),
            "problem": [self._columns.get(index, given) for index, given in enumerate(self._entries)],
            "survey": [0.0] * SURVEY_SIZE,
            "responses": [0.0] * MOST_RESPONSES,
            "distance": [0.0] * existence.DISTANCE_SIZE,
            "fits": [0.0] * (wells.FIT_SIZE * wells.MOST_FITS),
            "deepest": [0.0] * (len(self._general.columns) + OUTCOME_COLUMNS),
        }
        steps = (refusals.solve_if_convex, refusals.solve_the_rest)
        # The library turns to adaptive averages where a loss's mean is slow to settle. A file has only one kernel.
        is_steep = grows_exponentially(self._loss, dict.fromkeys(self._loss.parameters, 1.0))
        has_far_mass = self._teacher.law.is_heavy or (is_steep and not self._teacher.law.is_count)
        theory = self._general.adaptive if has_far_mass and not self._loss.is_quadratic else self._general
        return Screen(
            theory,
            steps if may_be_irregular else steps[:1],
            arguments,
            refusals.REFUSALS,
            [refusals.INVALID_LAW],
        )

    def _are_all_regular(self, points: Columns) -> bool:
        """True if it is quick to see that every point passes the first stage as convex, and that no fits can tie."""
        is_heavy = self._teacher.law.is_heavy and any(
            x[entry.TAIL_INDEX] <= 2 for x in self._problems(points)
        )
        if is_heavy or not self._penalty.is_linear_in_parameters:
            return False
        for values in _extremes(points, self._penalty.parameters):
            penalty = self._penalty.traits(values)
            if not penalty.is_convex or penalty.is_linear or penalty.has_flat:
                return False
        if self._is_always_convex_loss:
            return True
        return self._loss.is_linear_in_parameters and all(
            self._loss.traits(values, responses).is_convex
            for responses in {tuple(responses_of(problem)) for problem in self._problems(points)}
            for values in _extremes(points, self._loss.parameters)
        )

    @np.errstate(all="ignore")
    def _first_stage(self, case: _Case) -> int:
        point, problem, loss, penalty = case
        return refusals.refusal_before_solving(problem, loss, penalty, self._loss.jet(point))

    @np.errstate(all="ignore")
    def _later_stages(self, code: int, case: _Case, solution: Point, start: Point) -> tuple[int, Point]:
        """Given the first stage's `code` and the usual theory's `solution`."""
        point, problem, loss, penalty = case
        if code == refusals.NOT_CONVEX:
            code, solution = self._solve_non_convex(case, start)
        elif code == 0:
            if math.isnan(solution[self._spread]):  # unsolved, or lost to rounding
                again = self._general.solve(point, self._tables, start)
                if again["status"] == ["ok"]:
                    solution = {name: again[name][0] for name in solution}
            code = refusals.convex_refusal(problem, loss, penalty, solution["V"], solution["Vh"])
        if refusals.needs_projection(code, problem, loss, penalty, solution["V"]):
            kernels = self._penalty.jet(point), self._bind("projection", point)
            code = refusals.perfect_fit_refusal(code, problem, penalty, solution["free_energy"], *kernels)
        return code, solution

    def _solve_non_convex(self, case: _Case, start: Point) -> tuple[int, Point]:
        point, problem, loss, penalty = case
        problem[list(self._columns)] = list(self._columns.values())
        state = self._general.state(self._tables, start)
        points = np.array([[point[name] for name in self._general.parameters]], dtype=float)
        answers, deepest = np.zeros((2, 1, state.n + state.results + OUTCOME_COLUMNS))
        landscapes = self._bind("landscape", point), self._bind("fine_landscape", point)
        fits = np.zeros(wells.FIT_SIZE * wells.MOST_FITS)
        code = refusals.solve_non_convex(
            state, points, TOLERANCE, answers, problem, loss, penalty, *landscapes, fits, deepest[0]
        )
        return code, {name: answers[0, column] for name, column in self._general.columns.items()}

    def _status(self, code: int, case: _Case, solution: Point) -> str:
        """An exported solver's message, with the numbers behind it."""
        message = refusals.REFUSALS.get(code, "ok")
        match code:
            case refusals.NO_MINIMISER | refusals.TOO_FEW_ROWS:
                beyond = "" if case.problem[entry.IS_SHARP] else ", and perhaps beyond"
                return f"{message} for alpha <= {case.problem[entry.BOUNDARY]:.6g}{beyond}"
            case refusals.UNSOLVED_ESTIMATE | refusals.UNSOLVED_EQUATIONS if (
                not self._teacher.law.is_short_form
            ):
                flaw = self._teacher.law.flaw(case.point, *_true_field(case.problem))
                return f"not resolved: {flaw}" if flaw else message
            case refusals.UNSTABLE_SYMMETRY:
                return f"{message}: stability = {solution['stability']:.4g} > 1"
            case refusals.MANY_VALUED_LOSS:
                step, shape = solution["V"], case.loss
            case refusals.MANY_VALUED_PENALTY:
                curvature = solution["Vh"] * self._spectrum[0]
                step, shape = 1 / curvature if curvature else math.inf, case.penalty
            case _:
                return message
        return f"{message}: its step is {step:.3g} and must be below {-1 / shape[LEAST_CURVATURE]:.3g}"

    def _case(self, points: Columns, row: int) -> _Case:
        point = {name: float(column[row]) for name, column in points.items()}
        problem = self.problem(point)
        responses = responses_of(problem)
        loss, penalty = self._loss.traits(point, responses).shape, self._penalty.traits(point).shape
        if refusals.needs_boundary(penalty):
            problem[[entry.BOUNDARY, entry.IS_SHARP]] = self.separability(point)
        return _Case(point, problem, loss, penalty)

    def separability(self, point: Point) -> tuple[float, bool]:
        """An alpha up to which free coefficients can put every row on a free side, and whether none can beyond it."""
        problem = self.problem(point)
        responses = responses_of(problem)
        loss = self._loss.traits(point, responses).shape
        free = existence.free_sides(problem, responses, loss)
        boundary, is_sharp = self._boundary(free, tuple(point[x] for x in self._of_laws))
        return boundary, bool(is_sharp) and not existence.has_further_free_sides(
            problem, responses, loss, free
        )

    @np.errstate(all="ignore")
    def _find_boundary(self, free: int, values: tuple[float, ...]) -> tuple[float, float]:
        if not free:  # which spares deriving the probes
            return 1.0, 1.0
        point = dict(zip(self._of_laws, values, strict=True), alpha=math.nan)
        problem, probes = self.problem(point), (self._bind("signs", point), self._bind("overshoot", point))
        existence.find_boundary(problem, free, *probes, np.zeros(existence.DISTANCE_SIZE))
        return problem[entry.BOUNDARY], problem[entry.IS_SHARP]

    def problem(self, point: Point) -> np.ndarray:
        """The vector of `checks/problem.py`."""
        problem = np.array([point[x] if isinstance(x, str) else x for x in self._entries], dtype=float)
        problem[entry.TRUE_SIZE] = self._population.size(point)
        entry.note_teacher(problem, self._teacher.law.survey(point, *_true_field(problem)))
        return problem

    def _problems(self, points: Columns) -> Iterator[np.ndarray]:
        """One for each distinct value of the laws' parameters."""
        return (
            self.problem(values | {"alpha": math.nan}) for values in distinct_points(points, self._of_laws)
        )

    def check_teacher(self, points: Columns) -> None:
        for values in distinct_points(points, self._of_laws):
            self._teacher.law.check(values, *_true_field(self.problem(values | {"alpha": math.nan})))

    @functools.cached_property
    def _entries(self) -> Vector:
        teacher, law = self._teacher, self._teacher.law
        entries: dict[int, float | str] = {
            entry.ALPHA: "alpha",
            entry.TRUE_INTERCEPT: "h0" if teacher.has_true_intercept else 0.0,
            entry.LEAST_EIGENVALUE: float(self._spectrum[0]),
            entry.MEAN_EIGENVALUE: float(self._spectrum.mean()),
            entry.LOWER_BOUND: self._penalty.bounds[0],
            entry.UPPER_BOUND: self._penalty.bounds[1],
            entry.HAS_INTERCEPT: float(teacher.has_intercept),
            entry.IS_BINARY: float(law.is_binary),
            entry.IS_COUNT: float(law.is_count),
            entry.IS_OF_RESIDUAL: float(law.is_additive and self._loss.is_of_residual),
            entry.HAS_FEATURES: float(bool(self._population.activation)),
            entry.IS_KINKED_LOSS: float(self._loss.is_kinked),
        }
        return [entries.get(index, 0.0) for index in range(entry.PROBLEM_SIZE)]

    @functools.cached_property
    def _columns(self) -> dict[int, float]:
        """The entries that are known only once the general theory is derived."""
        names = {
            entry.M_COLUMN: "m_A" if self._population.activation else "m",
            entry.Q_COLUMN: "q",
            entry.V_COLUMN: "V",
            entry.STABILITY_COLUMN: "stability",
            entry.ENERGY_COLUMN: "free_energy",
        }
        return {index: float(self._general.columns[name]) for index, name in names.items()}

    def _bind(self, name: str, point: Point) -> Rows:
        kernel, level = self.probes[name]
        return kernel.bind(point, self._tables, level)


def grows_exponentially(loss: Formula, point: Point) -> bool:
    return not (loss.evaluate(point, [-200.0, 200.0], 1.0).value < 1e30).all()


def _true_field(problem: np.ndarray) -> tuple[float, float]:
    """Its mean and standard deviation."""
    return problem[entry.TRUE_INTERCEPT], entry.field_deviation(problem)


def responses_of(problem: np.ndarray) -> np.ndarray:
    entry.choose_responses(problem, responses := np.zeros(MOST_RESPONSES))
    return responses[: int(problem[entry.RESPONSE_COUNT])]


def _extremes(points: Columns, names: tuple[str, ...]) -> Iterator[dict[str, float]]:
    """The vertices of the least box that holds these parameters' values."""
    ends = [{float(points[name].min()), float(points[name].max())} for name in names]
    return (dict(zip(names, vertex, strict=True)) for vertex in itertools.product(*ends))
