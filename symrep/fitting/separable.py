"""Sums with one term for each entry of a vector: a loss over the rows, or a penalty over the coefficients."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.numeric.rows import evaluate
from symrep.numeric.traits import NumericFormula, Traits


class SumTerms(NamedTuple):
    value: float
    residual: np.ndarray
    curvature: np.ndarray


class Ridge(NamedTuple):
    """The penalty sum_j weights_j b_j^2 / 2."""

    weights: np.ndarray

    def at(self, b: np.ndarray) -> SumTerms:
        slope = self.weights * b
        return SumTerms(slope @ b / 2, slope, self.weights)


class RowwiseHessian:
    """The Hessian of a `Likelihood` that is a sum over rows."""

    is_rowwise = True

    def hessian_times(self, terms: SumTerms, direction: np.ndarray) -> np.ndarray:
        return terms.curvature * direction

    def information(self, terms: SumTerms, X: np.ndarray) -> np.ndarray:
        weighted = X * np.sqrt(np.abs(terms.curvature))[:, None]
        hessian = weighted.T @ weighted
        if len(concave := weighted[terms.curvature < 0]):
            hessian -= 2 * (concave.T @ concave)
        return hessian


class FormulaSum(RowwiseHessian):
    """The `Likelihood` sum_i formula(u_i, y_i), or without `y` the penalty sum_j formula(b_j).

    `values` holds the formula's parameters.
    """

    def __init__(
        self, formula: NumericFormula, values: Mapping[str, float], y: np.ndarray | None = None
    ) -> None:
        self.formula, self.values, self.given = formula, values, () if y is None else (y,)
        self.scale = 1.0 if y is None else math.sqrt(y @ y / len(y)) or 1.0
        self.softness = 1.0  # the order of x^2 over the formula, which is that of a proximal step
        self._jet = formula.jet(values)

    def at(self, x: np.ndarray) -> SumTerms:
        outputs = np.empty((self._jet.outputs, len(x)))
        evaluate(self._jet, np.array([x, *self.given]), outputs, len(x))
        value, slope, curvature = outputs
        return SumTerms(value.sum(), slope, curvature)

    def traits(self) -> Traits:
        """A loss is judged at the extremes and the quartiles of y."""
        if not self.given:
            return self.formula.traits(self.values)
        y = np.sort(*self.given)
        return self.formula.traits(self.values, sorted({y[(len(y) - 1) * k // 4] for k in range(5)}))
