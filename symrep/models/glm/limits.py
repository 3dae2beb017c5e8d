"""The limits of the theory: where no estimate exists, and where a non-convex problem is beyond it."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping

import numpy as np

from symrep.formula import Formula
from symrep.models.glm.existence import least_alpha
from symrep.models.glm.teacher import Point, Teacher
from symrep.numeric.rows import apply
from symrep.parameters import Columns

_FAR = np.array([-1e8, 1e8])


class Limits:
    """`is_convex_loss` spares checking a loss that is known to be convex at all its parameters."""

    def __init__(
        self, loss: Formula, penalty: Formula, teacher: Teacher, spectrum: np.ndarray, is_convex_loss: bool
    ) -> None:
        self._loss, self._penalty, self._teacher = loss, penalty, teacher
        self._least_eigenvalue, self._mean_eigenvalue = float(spectrum[0]), float(spectrum.mean())
        self._is_convex_loss = is_convex_loss
        self._least_alpha = functools.lru_cache(maxsize=1024)(self._boundary)

    def are_out_of_reach(self, points: Columns) -> bool:
        """True if it is quick to see that no point meets any limit."""
        if self._teacher.noise == "student" and points["nu"].min() <= 2:
            return False
        if not self._penalty.is_linear_in_parameters:
            return False
        if not (self._is_convex_loss or self._loss.is_linear_in_parameters):
            return False
        return all(
            self._penalty.least_curvature(corner) >= 0 and not self._is_unpenalised(corner)
            for corner in _corners(points, self._penalty)
        ) and all(self._loss_curvature(corner) >= 0 for corner in _corners(points, self._loss))

    def is_convex(self, point: Point) -> bool:
        return self._loss_curvature(point) >= 0 and self._penalty.least_curvature(point) >= 0

    def obstacle(self, point: Point) -> str | None:
        """Why a point has no answer, if that is known without solving it."""
        for role, curvature in self._curvatures(point).items():
            if curvature == -math.inf:
                return (
                    f"outside the theory: the {role} has a jump or a concave corner, or is not defined "
                    "everywhere, so its proximal map is never single-valued"
                )
        if (
            self._teacher.noise == "student"
            and point["sigma"] > 0
            and point["nu"] <= 2 * self.slope_growth(point)
        ):
            return "no solution: this loss lets noise with such heavy tails drive the error to infinity"
        if not self._is_unpenalised(point):
            return None
        if self._least_eigenvalue == 0:
            return "no single estimate exists: the covariance is singular and there is no penalty"
        relevant = self._teacher.own(point) | {"S": point["S"]}
        boundary = self._least_alpha(self._free_sides(point), tuple(relevant.items()))
        if boundary == math.inf:
            return "no estimate exists without a penalty: the data are separable at every alpha"
        if point["alpha"] <= boundary:
            return f"no estimate exists without a penalty for alpha <= {boundary:.6g}"
        return None

    def verdict(self, point: Point, solution: Mapping[str, float], status: str) -> str:
        """The status of a solver's answer, once the conditions on a non-convex problem are applied."""
        curvatures = self._curvatures(point)
        concave = [role for role, curvature in curvatures.items() if curvature < 0]
        if not concave and status != "ok" and self._must_exist(point):
            status = "not resolved: an estimate exists, but its equations could not be solved"
        if not concave:
            return status if status == "ok" else status + self._likely_cause(point)
        start = (
            f"outside the theory: the {' and the '.join(concave)} {'are' if concave[1:] else 'is'} not convex"
        )
        if status != "ok":
            return f"{start}, and no solution was found at which the proximal maps are single-valued"
        stiffness = {"loss": 1 / solution["V"], "penalty": solution["Vh"] * self._least_eigenvalue}
        for role in concave:
            if stiffness[role] <= -curvatures[role]:
                return (
                    f"{start}, and the {role}'s proximal map is not single-valued: "
                    f"its step is {1 / stiffness[role]:.3g} and must be below {-1 / curvatures[role]:.3g}"
                )
        if not solution["stability"] <= 1:
            stability = solution["stability"]
            return f"{start}, and the replica-symmetric solution is unstable: stability = {stability:.4g} > 1"
        return status

    def premises(self) -> dict[str, str]:
        """The conditions of `verdict` as text, as far as they are known without the formulas' parameters."""
        found = {"outside the theory: the replica-symmetric solution is unstable": "not stability > 1.000001"}
        for role, formula, step in (("loss", self._loss, "V"), ("penalty", self._penalty, "1 / Vh")):
            if not formula.parameters and (least := formula.least_curvature({}, self._teacher.examples)) < 0:
                message = f"outside the theory: the {role}'s proximal map is not single-valued"
                found[message] = f"{step} < {-1 / least}"
        return found

    def _must_exist(self, point: Point) -> bool:
        """Whether a convex penalty rises on both sides, and the loss does not keep falling on either."""
        low, high = apply(self._penalty.jet(point), _FAR)[1]
        left, right = apply(self._loss.jet(point), _FAR[:, None], np.array(self._teacher.examples))[1]
        return bool(low < 0 < high and left.max() <= 0 <= right.min())

    def _likely_cause(self, point: Point) -> str:
        """A convex problem can have an estimate and yet leave its equations without a finite solution."""
        if self._teacher.kind == "linear" and point["sigma"] < 1e-3 * point["S"]:
            return (
                "; with so little noise, the estimate is probably the truth itself, or too close to resolve"
            )
        if self._loss.is_kinked and self._teacher.is_binary:
            return "; the coefficients are probably all 0, or too nearly so to resolve"
        return ""

    def _curvatures(self, point: Point) -> dict[str, float]:
        return {"loss": self._loss_curvature(point), "penalty": self._penalty.least_curvature(point)}

    def _loss_curvature(self, point: Point) -> float:
        return 0.0 if self._is_convex_loss else self._loss.least_curvature(point, self._teacher.examples)

    def _is_unpenalised(self, point: Point) -> bool:
        """A convex penalty with one slope at both ends is linear, and holds nothing in place."""
        low, high = apply(self._penalty.jet(point), _FAR)[1]
        return low == high and self._penalty.least_curvature(point) >= 0

    def slope_growth(self, point: Point) -> float:
        """The power of a far outlier's size with which its pull grows. A proximal map caps it at 1."""
        slopes = np.abs(apply(self._loss.jet(point), 0.0, np.outer([1e-2, 1], _FAR))[1]).max(axis=1)
        return min(1.0, round(math.log(slopes[1] / slopes[0], 100), 3)) if slopes.all() else 0.0

    def _free_sides(self, point: Point) -> frozenset[tuple[bool, int]]:
        """(y > 0, side) where the loss never rises as u goes to side * infinity."""
        if self._loss_curvature(point) < 0:
            return frozenset()
        ys = np.array(self._teacher.examples)
        slopes = apply(self._loss.jet(point), _FAR[:, None], ys)[1]
        return frozenset(
            (is_positive, side)
            for is_positive in (False, True)
            for side, slope in zip((-1, 1), slopes, strict=True)
            if (side * slope[(ys > 0) == is_positive] <= 0).all()
        )

    def _boundary(self, free: frozenset[tuple[bool, int]], values: tuple[tuple[str, float], ...]) -> float:
        if not free:
            return 1.0
        point = dict(values)

        def chance_of_rising(h: np.ndarray, side: int) -> np.ndarray:
            rising = [is_positive for is_positive in (False, True) if (is_positive, side) not in free]
            return sum((self._teacher.chance(is_positive, h, point) for is_positive in rising), 0 * h)

        return least_alpha(chance_of_rising, point["S"] * math.sqrt(self._mean_eigenvalue), point.get("h0"))


def _corners(points: Columns, formula: Formula) -> Iterator[dict[str, float]]:
    ends = [{float(points[name].min()), float(points[name].max())} for name in formula.parameters]
    return (dict(zip(formula.parameters, corner, strict=True)) for corner in itertools.product(*ends))
