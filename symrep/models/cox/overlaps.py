"""The overlaps (w, v, u2) and the results, from the conjugates (m, g, f): the coefficient kernel, refined."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from symrep.numeric.rows import Rows, evaluate

_SIGNS = np.array([1.0, 1.0, -1.0])
_TINY = 1e-150  # a penalty that selects almost nothing sends the overlaps to 0
_FINEST = 18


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
        # The variance is a difference, which costs digits when v is small.
        error = (error + 5e-16) * (1 + (w / max(v, _TINY)) ** 2)
        return Overlaps((w, max(v, _TINY), max(u2, _TINY)), rates, float(outputs[12]), results, error)

    def _refined(self, conjugates: np.ndarray, tolerance: float) -> tuple[np.ndarray, float]:
        coarse = self._evaluate(conjugates, self._level)
        while not self._is_closed_form:
            fine = self._evaluate(conjugates, self._level + 2)
            sizes = np.abs([fine[0], fine[1] + fine[0] ** 2, fine[2]]) + _TINY**2
            error = float(np.max(np.abs(fine[:3] - coarse[:3]) / sizes))
            if not error > tolerance or self._level + 2 >= _FINEST:
                return fine, error
            coarse, self._level = fine, self._level + 2
        return coarse, 0.0

    def _evaluate(self, conjugates: np.ndarray, level: int) -> np.ndarray:
        outputs = np.empty((13 + len(self._names), 1))
        evaluate(self._kernel(level), conjugates.reshape(3, 1), outputs, 1)
        return outputs[:, 0]
