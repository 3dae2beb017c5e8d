"""A data set of finite size: its rows, and how far a right theory may be from the mean of many.

The bias is about one over the number of coefficients that take part. Near a transition it is larger: one data set
behaves as if alpha were off by a relative 1/sqrt(p), so the mean picks up the theory's curvature in alpha.
This form and its constants were set from simulations, not derived.
"""

import math
from collections.abc import Mapping

import numpy as np

from symrep.errors import InputError

_BIAS = 1.5  # the relative bias, times the number of coefficients that take part


def sample_size(point: Mapping[str, float]) -> int:
    n = round(min(point["alpha"] * point["p"], 1e300))
    if n < 2:
        raise InputError(f"alpha p = {point['alpha'] * point['p']:g} rows are too few to simulate: raise p")
    return n


def nearby_alphas(point: Mapping[str, float]) -> np.ndarray:
    """One on each side, as far off as one data set may seem to be."""
    return point["alpha"] * np.exp(np.array([-1, 1]) / math.sqrt(point["p"] * min(point["alpha"], 1)))


def bias(value: float, nearby: np.ndarray, share: float) -> float:
    """`nearby` holds the result at the `nearby_alphas`, and `share` is its size over the number that take part."""
    curvature = abs(float(np.sum(nearby - value)))
    # If the theory ends within reach of one data set, nothing bounds the bias.
    return _BIAS * share + curvature if math.isfinite(curvature) else math.inf
