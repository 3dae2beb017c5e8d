"""The least alpha at which the estimate is the truth, from the two shares of `recovery.py`."""

import functools
import math
from collections.abc import Mapping

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel
from symrep.models.regression.population import Population
from symrep.models.regression.teacher import Teacher
from symrep.theory import Theory

Point = Mapping[str, float]

_RECOVERY = "symrep.models.glm.vanishing.recovery"
_WEIGHT = "step weight"
_HEAVIEST = 1e50  # a weight that stands for an infinite one
_NEGLIGIBLE = 1e-15  # as a change in a share


class Recovery:
    """For a convex loss and penalty, and a covariance that is not singular."""

    def __init__(self, loss: Formula, penalty: Formula, teacher: Teacher, population: Population) -> None:
        self._loss = loss
        self._is_possible = teacher.law.is_additive and loss.is_of_residual and not population.activation
        self.coefficients = Theory.of(f"{_RECOVERY}:coefficient_share", penalty, population.prior)
        self.exact_responses = RowKernel.of(f"{_RECOVERY}:exact_responses", teacher.law)
        self._rows = Theory.of(f"{_RECOVERY}:row_share", loss, teacher)
        self._is_regular = penalty.is_quadratic
        self._share = functools.lru_cache(maxsize=4096)(self._new_share)

    def noiseless_share(self, point: Point) -> float:
        """Of the rows, if they lie at the loss's only minimiser and that pins them. Otherwise 0."""
        if not self._is_possible:
            return 0.0
        exact = float(self.exact_responses(point, [0.0])["chance"][0])
        if exact == 0:
            return 0.0
        if exact < 1 and self._loss.traits(point).corners.get(0.0, 0.0) <= 0:
            return 0.0
        left, right = self._loss.evaluate(point, [-1e-13, 1e-13], 0.0).slope
        return exact if left < 0 < right else 0.0

    def threshold(self, point: Point, noiseless_share: float) -> float:
        """Infinite if there is none, and NaN if it could not be found."""
        if not noiseless_share:
            return math.inf
        is_noiseless, let_through = noiseless_share == 1, 1.0
        if not self._is_regular:
            let_through = self._share(tuple(point[x] for x in self.coefficients.parameters), is_noiseless)
        return let_through if is_noiseless else let_through / float(self._rows.solve(point)["share"][0])

    @np.errstate(all="ignore")
    def _new_share(self, values: tuple[float, ...], has_weight: bool) -> float:
        """The free energy is concave in the weight, whose best value may be at either end of its range."""
        theory, point = self.coefficients, dict(zip(self.coefficients.parameters, values, strict=True))
        lightest = theory.evaluate(point | {_WEIGHT: 0.0})
        if lightest.results["outside"] > 0:
            return math.inf
        slope, curvature = lightest.sides[0], -lightest.partials[0, 0]
        if not has_weight or slope <= 0 or slope**2 < _NEGLIGIBLE * curvature < math.inf:
            return lightest.results["share"]
        solved = theory.solve(point, start={_WEIGHT: slope / curvature} if 0 < curvature < math.inf else {})
        if solved["status"] == ["ok"]:
            return float(solved["share"][0])
        heaviest = theory.evaluate(point | {_WEIGHT: _HEAVIEST})
        return heaviest.results["share"] if heaviest.sides[0] >= 0 else math.nan
