"""The overlaps (w, v, u2) and the results, from the conjugates (m, g, f): the coefficient kernel, refined."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from symrep.numeric.rows import Rows, evaluate

_SIGNS = np.array([1.0, 1.0, -1.0])
_TINY = 1e-150  # a penalty that selects almost nothing sends the overlaps to 0
_FINEST = 20


class Overlaps(NamedTuple):
    values: tuple[float, float, float]
    rates: np.ndarray  # their derivatives in the logs of m, g and -f
    energy: float  # of the coefficients, over zeta
    results: dict[str, float]
    error: float


class OverlapMap:
    """`kernel` gives the coefficient kernel at a level of its quadrature, and `names` are its results."""

    def __init__(self, kernel: Callable[[int], Rows], names: Sequence[str], is_closed_form: bool) -> None:
        self._kernel, self._names, self._is_closed_form = functools.cache(kernel), names, is_closed_form
        self._level = 0

    def __call__(self, logs: np.ndarray, tolerance: float) -> Overlaps:
        conjugates = _SIGNS * np.exp(logs)
        outputs, error = self._refined(conjugates, tolerance)
        w, variance, u2 = outputs[:3].tolist()
        v = 0.0 if variance <= 0 else math.sqrt(variance)
        rates = outputs[3:12].reshape(3, 3) * conjugates
        rates[1] /= 2 * max(v, _TINY)
        values = (w, v, u2, *conjugates.tolist(), *outputs[13:].tolist())
        results = dict(zip(("w", "v", "u2", "m", "g", "f", *self._names), values, strict=True))
        return Overlaps((w, max(v, _TINY), max(u2, _TINY)), rates, float(outputs[12]), results, error)

    def _refined(self, conjugates: np.ndarray, tolerance: float) -> tuple[np.ndarray, float]:
        """The kernel's outputs, and the relative error of the overlaps."""
        outputs, change = self._evaluate(conjugates, self._level), 0.0
        while not self._is_closed_form:
            coarse, outputs = outputs, self._evaluate(conjugates, self._level + 2)
            if change and math.isnan(outputs[0]):  # too many nodes: the last two levels are the finest
                outputs, self._level = coarse, self._level - 2
                break
            w, variance, u2 = outputs[:3]
            change = float(
                np.max(abs(outputs[:3] - coarse[:3]) / (np.abs([w, variance + w**2, u2]) + _TINY**2))
            )
            if not change > max(tolerance / _cancellation(outputs), 1e-14) or self._level + 2 >= _FINEST:
                break
            self._level += 2
        return outputs, (change + 5e-16) * _cancellation(outputs)

    def _evaluate(self, conjugates: np.ndarray, level: int) -> np.ndarray:
        outputs = np.empty((13 + len(self._names), 1))
        evaluate(self._kernel(level), conjugates.reshape(3, 1), outputs, 1)
        return outputs[:, 0]


def _cancellation(outputs: np.ndarray) -> float:
    """v**2 is a mean square less w**2, so its error is magnified by this much."""
    w, variance = outputs[:2].tolist()
    return 1 + w * w / max(variance, _TINY**2)
