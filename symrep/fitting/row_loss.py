"""A loss over the rows of a table, in units that suit the fitter, and that loss with its intercept fitted."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from symrep.numeric.rows import Rows, apply
from symrep.numeric.traits import Jet, NumericFormula, Proximal

Numbers = np.ndarray | float

_MOST_STEPS = 300
_LINEAR_STEP = 1e-7  # over a shorter step of the intercept, the slopes are linear to rounding
_NUDGE = 1e-3  # of u, for the difference of two curvatures


@dataclass(frozen=True, eq=False)
class RowLoss:
    """formula(y, origin + unit u)/height, as a function of u. `values` holds the formula's parameters.

    With `smoothing`, Moreau's envelope of that stands in for it: each corner becomes a piece of a parabola, whose
    curvature is 1/smoothing and which has the slope `tilt` at the place where the corner was.
    """

    formula: NumericFormula
    values: Mapping[str, float]
    y: np.ndarray
    origin: float = 0.0
    unit: float = 1.0
    height: float = 1.0
    smoothing: float = 0.0
    tilt: float = 0.0

    def jet(self, u: Numbers, y: Numbers | None = None) -> Jet:
        """For the table's responses, or for others."""
        if self.smoothing:
            return self.envelope(u, 0.0, y)
        return self._scaled(*apply(self._jet, self.origin + self.unit * u, self.y if y is None else y))

    def envelope(self, centre: Numbers, step: Numbers, y: Numbers | None = None) -> Jet:
        """The jet, in the centre, of the minimum over u of (u - centre)^2/(2 step) + loss(u)."""
        field = self.origin + self.unit * (centre + self.smoothing * self.tilt)
        steps = (step + self.smoothing) * self.unit**2 / self.height
        found = Proximal(*apply(self._prox, field, steps, self.y if y is None else y))
        return self._scaled(found.envelope, found.slope, found.curvature)

    def third_derivative(self, u: np.ndarray) -> np.ndarray:
        """0 where the curvature jumps, as that of Huber's loss does."""
        left, middle, right = (self.jet(u + side * _NUDGE).curvature for side in (-1, 0, 1))
        is_smooth = np.abs(right - left) < 0.1 * middle
        return np.where(is_smooth, right - left, 0.0) / (2 * _NUDGE)

    def _scaled(self, value: np.ndarray, slope: np.ndarray, curvature: np.ndarray) -> Jet:
        ratio = self.unit / self.height
        return Jet(value / self.height, slope * ratio, curvature * (ratio * self.unit))

    @functools.cached_property
    def _jet(self) -> Rows:
        return self.formula.jet(self.values)

    @functools.cached_property
    def _prox(self) -> Rows:
        return self.formula.prox(self.values)


class InterceptTerms(NamedTuple):
    value: float
    residual: np.ndarray
    curvature: np.ndarray
    intercept: float


class ProfiledLoss:
    """The `Likelihood` min over c of sum_i loss(u_i + c), which no shift of u changes. The loss has no corners."""

    scale = 1.0
    is_rowwise = False

    def __init__(self, rows: RowLoss) -> None:
        self.rows, self._last_intercept = rows, 0.0

    def at(self, u: np.ndarray) -> InterceptTerms:
        """By Newton's method from the last intercept, within a bracket that it doubles until it has both ends."""
        intercept, low, high, reach = self._last_intercept, -math.inf, math.inf, 1.0
        rounding = 1e-15 * (1 + np.abs(u).max())
        with np.errstate(all="ignore"):
            for _ in range(_MOST_STEPS):
                value, slope, curvature = self.rows.jet(u + intercept)
                total = slope.sum()
                if math.isnan(total):
                    break
                step = abs(total) / curvature.sum()
                if step < _LINEAR_STEP:
                    step = math.copysign(step, total)
                    self._last_intercept = intercept = intercept - step
                    least = value.sum() - total * step / 2
                    return InterceptTerms(least, slope - step * curvature, curvature, intercept)
                is_rounding = min(step, high - low) < rounding + 1e-15 * abs(intercept)
                if is_rounding or abs(total) <= 1e-13 * np.abs(slope).sum() < math.inf:
                    self._last_intercept = intercept
                    return InterceptTerms(value.sum(), slope, curvature, intercept)
                low, high = (low, intercept) if total > 0 else (intercept, high)
                if not step < 0.9 * reach or (step > 0.5 and high - low == math.inf):
                    step, reach = reach, 2 * reach
                intercept -= math.copysign(step, total)
                if not low < intercept < high:
                    intercept = (low + high) / 2
        return InterceptTerms(math.inf, slope, curvature, intercept)

    def hessian_times(self, terms: InterceptTerms, direction: np.ndarray) -> np.ndarray:
        return terms.curvature * (direction - weighted_mean(direction, terms.curvature))

    def information(self, terms: InterceptTerms, X: np.ndarray) -> np.ndarray:
        weighted = X - weighted_mean(X, terms.curvature)
        weighted *= np.sqrt(terms.curvature)[:, None]
        return weighted.T @ weighted


class UnscaledLoss(ProfiledLoss):
    """The same in the formula's own units, which are those of a penalty. The field is origin + u + intercept."""

    def __init__(self, rows: RowLoss) -> None:
        super().__init__(rows)
        self.scale = rows.unit

    def at(self, u: np.ndarray) -> InterceptTerms:
        unit, height = self.rows.unit, self.rows.height
        value, slope, curvature, intercept = super().at(u / unit)
        return InterceptTerms(
            value * height, slope * (height / unit), curvature * (height / unit**2), intercept * unit
        )


def weighted_mean(X: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of each column; 0 if no row has any weight."""
    return weights @ X / (weights.sum() or 1.0)
