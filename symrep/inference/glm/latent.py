"""The true model, as far as one fit shows it: the mean of y is link(a0 + a h + sigma z).

h is the cavity predictor, and z the standard normal part of the true predictor that h misses.
"""

import functools
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.inference.glm.implied import GRID, SPACING, Link
from symrep.native.jit import jit

_REACH = 7  # standard deviations of z to average over
_MOST_STEPS = 100
_TOLERANCE = 1e-5


class Latent(NamedTuple):
    intercept: float
    slope: float
    mean: np.ndarray  # each row's, over z, as a share of the link's range
    derivative: np.ndarray  # of that mean, in the predictor


def fit_latent(link: Link, y: np.ndarray, h: np.ndarray, weights: np.ndarray, sigma: float) -> Latent:
    """a0 and a >= 0, at which the weighted errors of the mean sum to 0 and are orthogonal to h.

    With the loss's own weights these are the equations of the fit itself, once sigma is 0 and h is its predictor.
    """
    kernel = _normal_weights(sigma)
    means = np.convolve(np.pad(link.share, len(kernel) // 2, "edge"), kernel, "valid")
    found = Latent(*_solve(means, np.gradient(means, SPACING), link.shares(y), h, weights))
    if np.isnan(found.slope):
        raise UnsolvedError("the fit predicts the response almost perfectly, so its scale cannot be resolved")
    return found


@functools.lru_cache(maxsize=32)
def _normal_weights(sigma: float) -> np.ndarray:
    reach = int(_REACH * sigma / SPACING)
    weights = np.exp(-((np.arange(-reach, reach + 1) * SPACING / (sigma or 1.0)) ** 2) / 2)
    return weights / weights.sum()


@jit
def _solve(
    means: np.ndarray, derivatives: np.ndarray, y: np.ndarray, h: np.ndarray, weights: np.ndarray
) -> tuple[float, float, np.ndarray, np.ndarray]:
    """Newton's method, on tables over the GRID. The slope is NaN if it does not settle."""
    intercept, slope, mean, derivative = 0.0, 0.0, np.empty(len(y)), np.empty(len(y))
    for _ in range(_MOST_STEPS):
        error, error_h, total, total_h, total_hh = 0.0, 0.0, 0.0, 0.0, 0.0
        for i in range(len(y)):
            place = min(max((intercept + slope * h[i] - GRID[0]) / SPACING, 0.0), len(GRID) - 1.001)
            k = int(place)
            mean[i] = means[k] + (place - k) * (means[k + 1] - means[k])
            derivative[i] = derivatives[k] + (place - k) * (derivatives[k + 1] - derivatives[k])
            miss, weight = weights[i] * (y[i] - mean[i]), weights[i] * derivative[i]
            error, error_h = error + miss, error_h + miss * h[i]
            total, total_h, total_hh = total + weight, total_h + weight * h[i], total_hh + weight * h[i] ** 2
        if not total > 0:
            break
        centre = total_h / total
        spread = total_hh - total_h * centre
        slope_step = max((error_h - centre * error) / spread, -slope) if spread > 0 else 0.0
        intercept_step = error / total - centre * slope_step
        size = abs(slope_step) + abs(intercept_step)
        if size < _TOLERANCE:
            return intercept, slope, mean, derivative
        intercept, slope = intercept + intercept_step / max(size, 1.0), slope + slope_step / max(size, 1.0)
    return intercept, np.nan, mean, derivative
