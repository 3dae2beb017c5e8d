"""The limits of the theory, applied to a table of points in the library and to one point in an exported solver."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel
from symrep.export.screening import Probe, Screen, Vector, shape_arguments
from symrep.models.glm import existence, refusals, wells
from symrep.models.glm import setting as entry
from symrep.models.regression.teacher import Point, Teacher
from symrep.numeric.rows import Rows, apply
from symrep.numeric.shape import HAS_FLAT, LEAST_CURVATURE, MOST_RESPONSES, holds_nothing
from symrep.numeric.state import OUTCOME_COLUMNS
from symrep.parameters import Columns
from symrep.theory import TOLERANCE, Theory


def _probe(key: str, name: str, *arguments: Any) -> RowKernel:
    def build() -> Any:
        from symrep.models.glm import probes

        return getattr(probes, name)(*arguments)

    return RowKernel(f"glm {name} {key}".strip(), build)


OVERSHOOT = _probe("", "overshoot")


class Limits:
    """`theory` is the one for non-convex points and for export. A named loss is convex at all its parameters."""

    def __init__(
        self,
        loss: Formula,
        penalty: Formula,
        teacher: Teacher,
        spectrum: np.ndarray,
        theory: Theory,
        is_named_loss: bool,
    ) -> None:
        self._loss, self._penalty, self._teacher, self._spectrum = loss, penalty, teacher, spectrum
        self._theory, self._is_named_loss = theory, is_named_loss
        self._boundary = functools.lru_cache(maxsize=1024)(self._find_boundary)
        model = (loss, penalty, teacher, bool((spectrum != 1).any()))
        landscape = _probe(str(theory.key), "landscape", *model)
        self.probes = {
            "signs": Probe(_probe(f"{teacher.kind} {teacher.noise}", "signs", teacher), level=6),
            "overshoot": Probe(OVERSHOOT),
            "projection": Probe(_probe(str(theory.key), "projection", *model), level=4),
            "landscape": Probe(landscape, level=2),
            "fine_landscape": Probe(landscape, level=5),
        }

    def are_out_of_reach(self, points: Columns) -> bool:
        """True if it is quick to see that every point is convex, and meets no `obstacle`."""
        if self._teacher.noise == "student" and points["nu"].min() <= 2:
            return False
        if not self._penalty.is_linear_in_parameters:
            return False
        for corner in _corners(points, self._penalty.parameters):
            if not self._is_firm(corner):
                return False
        if self._is_named_loss:
            return True
        if self._loss.is_of_residual and self._teacher.kind == "linear":
            ys = (0.0, 1.0)
        else:
            widest = {name: float(np.abs(column).max()) for name, column in points.items()}
            widest |= {"nu": float(points["nu"].min())} if "nu" in points else {}
            ys = tuple(self._responses(self._setting(widest)))
        return self._loss.is_linear_in_parameters and all(
            self._loss.least_curvature(corner, ys) >= 0 for corner in _corners(points, self._loss.parameters)
        )

    def _is_firm(self, values: Point) -> bool:
        """Whether the penalty is convex, with no flat stretch."""
        if self._penalty.is_quadratic:
            return self._penalty.least_curvature(values) > 0
        shape = self._penalty.shape(values)
        return bool(shape[LEAST_CURVATURE] >= 0 and not shape[HAS_FLAT] and not holds_nothing(shape))

    def is_convex(self, point: Point) -> bool:
        return refusals.are_convex(*self.shapes(point))

    def shapes(self, point: Point) -> tuple[np.ndarray, np.ndarray]:
        """Of the loss and of the penalty."""
        return self._loss.shape(point, self._responses(self._setting(point))), self._penalty.shape(point)

    def trial_intercepts(self, point: Point) -> list[float]:
        """The true intercept, and those that put the rows in each of the loss's wells."""
        setting, loss = self._setting(point), self.shapes(point)[0]
        shifts = (
            wells.trial_intercept(setting, loss, k) for k in range(wells.intercept_count(setting, loss))
        )
        return [shift for shift in shifts if not math.isnan(shift)]

    def slope_growth(self, point: Point) -> float:
        """The power of a far outlier's size with which its pull grows."""
        return float(existence.pull_growth(self._loss.jet(point)))

    def obstacle(self, point: Point) -> str | None:
        """Why a point has no answer, if that is known without solving it."""
        setting, loss, penalty = self._examined(point)
        code = refusals.obstacle(setting, loss, penalty)
        if code in (refusals.NO_MINIMISER, refusals.TOO_FEW_ROWS):
            return f"{refusals.REFUSALS[code]} for alpha <= {setting[entry.BOUNDARY]:.6g}"
        return refusals.REFUSALS.get(code)

    def convex_verdict(self, point: Point, solution: Mapping[str, float]) -> str:
        """The status of a convex problem, given the solver's answer, which is NaN if it has none."""
        setting, loss, penalty = self._examined(point)
        is_solved, step, curvature = not math.isnan(solution["error"]), solution["V"], solution["Vh"]
        code = refusals.convex_verdict(is_solved, step, curvature, setting, loss, penalty)
        is_suspect = refusals.is_suspect(code, step, setting, loss, penalty)
        if is_suspect and existence.has_room(setting, self._bound("projection", point)):
            code = refusals.MANY_MINIMISERS
        return refusals.REFUSALS.get(code, "ok")

    def solve_non_convex(self, point: Point, start: Mapping[str, float]) -> tuple[dict[str, float], str]:
        """The deepest solution and its status."""
        theory, (setting, loss, penalty) = self._theory, self._examined(point)
        setting[entry.M_COLUMN : entry.ENERGY_COLUMN + 1] = self._columns
        bound = math.inf
        if refusals.can_interpolate(setting, penalty):
            projection = self._bound("projection", point)
            bound = refusals.interpolation_bound(setting, penalty, self._penalty.jet(point), projection)
        state = theory.state({"spectrum": self._spectrum}, start)
        points = np.array([[point[name] for name in theory.parameters]], dtype=float)
        answers, deepest = np.zeros((2, 1, state.n + state.results + OUTCOME_COLUMNS))
        coarse, fine = self._bound("landscape", point), self._bound("fine_landscape", point)
        lows = np.zeros(wells.LOWS_SIZE)
        code = refusals.solve_non_convex(
            state, points, TOLERANCE, answers, setting, loss, penalty, coarse, fine, bound, lows, deepest[0]
        )
        solution = {name: answers[0, column] for name, column in theory.columns.items()}
        if code == refusals.UNSTABLE_SYMMETRY:
            return solution, f"{refusals.REFUSALS[code]}: stability = {solution['stability']:.4g} > 1"
        if code in (refusals.MANY_VALUED_LOSS, refusals.MANY_VALUED_PENALTY):
            is_loss = code == refusals.MANY_VALUED_LOSS
            step = solution["V"] if is_loss else 1 / (solution["Vh"] * self._spectrum[0])
            limit = -1 / (loss if is_loss else penalty)[LEAST_CURVATURE]
            return (
                solution,
                f"{refusals.REFUSALS[code]}: its step is {step:.3g} and must be below {limit:.3g}",
            )
        return solution, refusals.REFUSALS.get(code, "ok")

    def screen(self, is_usual: bool) -> Screen:
        """The same checks for an exported solver. `is_usual` if no parameters make the formulas flat or non-convex."""
        setting = list(self._entries)
        setting[entry.M_COLUMN : entry.ENERGY_COLUMN + 1] = self._columns
        arguments: dict[str, Probe | Vector] = {
            **self.probes,
            **shape_arguments("loss", self._loss),
            **shape_arguments("penalty", self._penalty),
            "setting": setting,
            "responses": [0.0] * MOST_RESPONSES,
            "lows": [0.0] * wells.LOWS_SIZE,
            "deepest": [0.0] * (len(self._theory.columns) + OUTCOME_COLUMNS),
        }
        steps = (refusals.solve_usual, refusals.solve_unusual)
        # The library turns to adaptive averages where a loss's mean is slow to settle. A file has only one kernel.
        is_exponential = self.is_exponential(dict.fromkeys(self._loss.parameters, 1.0))
        has_far_mass = not self._loss.is_quadratic and (
            self._teacher.noise == "student" or (is_exponential and self._teacher.kind != "poisson")
        )
        theory = self._theory.adaptive if has_far_mass else self._theory
        return Screen(theory, steps[:1] if is_usual else steps, arguments, refusals.REFUSALS)

    def is_exponential(self, point: Point) -> bool:
        """Whether the loss grows exponentially."""
        return not (apply(self._loss.jet(point), np.array([-200.0, 200.0]), 1.0)[0] < 1e30).all()

    @functools.cached_property
    def _entries(self) -> Vector:
        teacher = self._teacher
        entries: dict[int, float | str] = {
            entry.ALPHA: "alpha",
            entry.TRUE_SIZE: "S",
            entry.NOISE_SIZE: 1.0,
            entry.NOISE_REACH: 21.0 if teacher.noise == "laplace" else 6.0,
            entry.TAIL_INDEX: math.inf,
            entry.LEAST_EIGENVALUE: float(self._spectrum[0]),
            entry.MEAN_EIGENVALUE: float(self._spectrum.mean()),
            entry.HAS_INTERCEPT: float(teacher.has_intercept),
            entry.IS_BINARY: float(teacher.is_binary),
            entry.IS_COUNT: float(teacher.kind == "poisson"),
            entry.IS_OF_RESIDUAL: float(teacher.kind == "linear" and self._loss.is_of_residual),
            entry.IS_KINKED_LOSS: float(self._loss.is_kinked),
        }
        places = {
            "sigma": entry.NOISE_SIZE,
            "sigma_out": entry.OUTLIER_SIZE,
            "nu": entry.TAIL_INDEX,
            "h0": entry.TRUE_INTERCEPT,
        }
        entries |= {places[p.name]: p.name for p in teacher.parameters if p.name in places}
        return [entries.get(index, 0.0) for index in range(entry.SETTING_SIZE)]

    @property
    def _columns(self) -> list[float]:
        columns = self._theory.columns
        return [float(columns[name]) for name in ("m", "q", "V", "stability", "free_energy")]

    def _setting(self, point: Point) -> np.ndarray:
        return np.array([point[x] if isinstance(x, str) else x for x in self._entries], dtype=float)

    @staticmethod
    def _responses(setting: np.ndarray) -> np.ndarray:
        existence.choose_responses(setting, responses := np.zeros(MOST_RESPONSES))
        return responses[: int(setting[entry.RESPONSE_COUNT])]

    def _examined(self, point: Point) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The setting and both shapes."""
        setting = self._setting(point)
        responses = self._responses(setting)
        loss, penalty = self._loss.shape(point, responses), self._penalty.shape(point)
        if refusals.has_heavy_tails(setting):
            setting[entry.PULL_GROWTH] = self.slope_growth(point)
        if refusals.needs_boundary(penalty):
            deciding = self._teacher.own(point) | {"S": point["S"]}
            free = existence.free_sides(setting, responses, loss)
            setting[[entry.BOUNDARY, entry.IS_SHARP]] = self._boundary(free, tuple(deciding.items()))
        return setting, loss, penalty

    def _find_boundary(self, free: int, values: tuple[tuple[str, float], ...]) -> tuple[float, float]:
        if not free:  # which spares deriving the probes
            return 1.0, 1.0
        point = dict(values, alpha=math.nan)
        setting = self._setting(point)
        existence.find_boundary(setting, free, self._bound("signs", point), self._bound("overshoot", point))
        return setting[entry.BOUNDARY], setting[entry.IS_SHARP]

    def _bound(self, name: str, point: Point) -> Rows:
        kernel, level = self.probes[name]
        return kernel.bind(point, {"spectrum": self._spectrum}, level)


def _corners(points: Columns, names: tuple[str, ...]) -> Iterator[dict[str, float]]:
    ends = [{float(points[name].min()), float(points[name].max())} for name in names]
    return (dict(zip(names, corner, strict=True)) for corner in itertools.product(*ends))
