"""Approximate leave-one-out for the ridge Cox fit, and the penalty that it prefers."""

import math

import numpy as np
from scipy.linalg import blas

from symrep.errors import UnsolvedError
from symrep.fitting.cox import factorize, fit_ridge
from symrep.fitting.partial_likelihood import PartialLikelihood

_RATIO = 3.0


def left_out_predictor(
    X: np.ndarray, likelihood: PartialLikelihood, ridge: np.ndarray, b: np.ndarray
) -> np.ndarray:
    """Each row's predictor after one Newton step away from that row, with the hazard's shape held fixed."""
    y = X @ b
    expected = likelihood.at(y).expected
    weighted = X - expected @ X / expected.sum()
    weighted *= np.sqrt(expected)[:, None]
    factor = factorize(weighted.T @ weighted, ridge)
    whitened = blas.dtrsm(1.0, factor, weighted.T, lower=True, overwrite_b=True)
    leverage = np.minimum(np.einsum("ji,ji->i", whitened, whitened), 1 - 1e-12)
    at_risk = expected > 0
    y[at_risk] += (leverage / (1 - leverage) * (expected - likelihood.event))[at_risk] / expected[at_risk]
    return y


def best_strength(
    X: np.ndarray,
    likelihood: PartialLikelihood,
    ridge: np.ndarray,
    start: float,
    lowest: float,
    highest: float,
) -> float:
    """The multiple of `ridge` whose left-out predictors have the greatest partial likelihood.

    It walks downhill by a fixed ratio, then takes the vertex of the parabola through the last three losses.
    """
    losses: dict[int, float] = {}
    b = None

    def loss(rung: int) -> float:
        nonlocal b
        if rung not in losses:
            penalty = ridge * start * _RATIO**rung
            try:
                b = fit_ridge(X, likelihood, penalty, b, tolerance=1e-7)
                losses[rung] = likelihood.at(left_out_predictor(X, likelihood, penalty, b)).value
            except UnsolvedError:
                if rung >= 0:
                    raise
                losses[rung] = math.inf
        return losses[rung]

    rung, way = 0, 1 if loss(0) > loss(1) else -1
    while loss(rung + way) < loss(rung):
        rung += way
        if not lowest < start * _RATIO**rung < highest:
            return highest if way > 0 else lowest
    bend = loss(rung - 1) - 2 * loss(rung) + loss(rung + 1)
    offset = (loss(rung - 1) - loss(rung + 1)) / (2 * bend) if 0 < bend < math.inf else 0.0
    return start * _RATIO ** (rung + offset)
