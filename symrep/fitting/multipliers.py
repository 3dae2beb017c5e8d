"""The method of multipliers, by which both fitters minimise a formula f that has corners.

Newton's method is given the Moreau envelope of f, which is smooth, at a shifted argument:

    min over z of  f(z) + (z - x - smoothing * multiplier)^2 / (2 smoothing).

Between its runs each multiplier takes the envelope's slope. Once the gap between x and the minimiser z has
closed, the multiplier is a subgradient of f at x, and the smoothing has left no bias.
"""

import math

import numpy as np

from symrep.errors import InputError
from symrep.fitting.separable import FormulaSum, RowwiseHessian, SumTerms
from symrep.native.jit import jit
from symrep.numeric.rows import evaluate
from symrep.numeric.traits import Proximal

# The rows of a proximal kernel's inputs and outputs.
CENTRE, SMOOTHING = 0, 1
MINIMISER, ENVELOPE, SLOPE, CURVATURE = map(
    Proximal._fields.index, ("minimiser", "envelope", "slope", "curvature")
)

# Empirical, chosen for speed.
_FAST_CLOSING = 0.03  # a gap that shrinks by this factor in one update needs no sharper corners
_FIRST_SMOOTHING = 30.0  # wide, since Newton's method crosses sharp corners only a few at a time


@jit
def update_multipliers(
    inputs: np.ndarray,
    outputs: np.ndarray,
    shift: np.ndarray,
    last_gap: float,
    size: float,
    sharpening: float,
) -> float:
    """Update `shift`, the smoothing times the multipliers, and the kernel's inputs. Returns the gap.

    `size` is the norm of a typical x. While the gap closes slowly the smoothing is divided by `sharpening`,
    down to where rounding would blur the slopes.
    """
    squared_gap = squared_slope = 0.0
    for i in range(len(shift)):
        inputs[CENTRE, i] -= shift[i]
        squared_gap += (inputs[CENTRE, i] - outputs[MINIMISER, i]) ** 2
        squared_slope += outputs[SLOPE, i] ** 2
    gap, smoothing = math.sqrt(squared_gap), inputs[SMOOTHING, 0]
    is_slow = gap > max(1e-9 * size, _FAST_CLOSING * last_gap)
    if is_slow and smoothing * math.sqrt(squared_slope) > 1e-6 * size:
        smoothing /= sharpening
    for i in range(len(shift)):
        shift[i] = smoothing * outputs[SLOPE, i]
        inputs[CENTRE, i] += shift[i]
        inputs[SMOOTHING, i] = smoothing
    return gap


class Envelope(RowwiseHessian):
    """The dense fitter's smooth stand-in for an `exact` sum. Each call of `at` overwrites the last one's terms."""

    def __init__(self, exact: FormulaSum, length: int) -> None:
        self.exact, self.scale = exact, exact.scale
        least = exact.traits().least_curvature
        if least == -math.inf:
            raise InputError(f"{exact.formula.text} cannot be fitted: it has a jump or a concave corner")
        self.is_convex = least >= 0
        self._prox = exact.formula.prox(exact.values)
        self._inputs = np.array([*np.zeros((2, length)), *exact.given])
        self._outputs = np.zeros((self._prox.outputs, length))
        self.minimiser = self._outputs[MINIMISER]
        # With a smoothing of 1/-least, the minimiser z would cease to be unique.
        first = _FIRST_SMOOTHING * exact.softness
        self.restart(np.zeros(length), min(first, 0.5 / -least if least < 0 else math.inf))

    @property
    def smoothing(self) -> float:
        return self._inputs[SMOOTHING, 0]

    def restart(self, multipliers: np.ndarray, smoothing: float) -> None:
        self._inputs[SMOOTHING], self._shift, self._gap = smoothing, smoothing * multipliers, 0.0

    def at(self, x: np.ndarray) -> SumTerms:
        outputs = self._outputs
        np.add(x, self._shift, out=self._inputs[CENTRE])
        evaluate(self._prox, self._inputs, outputs, len(x))
        return SumTerms(outputs[ENVELOPE].sum(), outputs[SLOPE], outputs[CURVATURE])

    def update_multipliers(self, size: float) -> None:
        self._gap = update_multipliers(self._inputs, self._outputs, self._shift, self._gap, size, 2.0)

    def proximal(self, centre: np.ndarray, steps: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
        """The minimiser z with no shift and `steps` for smoothings, then the exact sum and a subgradient there."""
        self._inputs[CENTRE], self._inputs[SMOOTHING] = centre, steps
        evaluate(self._prox, self._inputs, self._outputs, len(centre))
        slope = self._outputs[SLOPE].copy()
        return self.minimiser, self._outputs[ENVELOPE].sum() - steps @ slope**2 / 2, slope
