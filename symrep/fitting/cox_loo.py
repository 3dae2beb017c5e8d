"""Approximate leave-one-out for the ridge Cox fit, and the penalty that it prefers."""

import math

import numpy as np
from scipy.linalg import blas

from symrep.errors import UnsolvedError
from symrep.fitting.cox import factorize, fit_ridge
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.jit import jit

_RATIO = 3.0
_MOST_PAIRS = 8_000_000
_SMALLEST_BLOCK = 100


def left_out_predictor(
    X: np.ndarray, likelihood: PartialLikelihood, ridge: np.ndarray, b: np.ndarray
) -> np.ndarray:
    """Each row's predictor under the fit that leaves it out."""
    whitened, pushes = _influence(X, likelihood, ridge, b)
    return X @ b + np.einsum("ij,ij->i", whitened, whitened) * pushes


def concordance(X: np.ndarray, likelihood: PartialLikelihood, ridge: np.ndarray, b: np.ndarray) -> float:
    """Harrell's C, with each pair of rows ranked by the fit that leaves both out.

    Ranking rows by their own left-out predictors would be biased: leaving out an early event lowers its
    predictor, so that rows with equal covariates would always be ranked wrongly. A long table is dealt into
    blocks in order of time, and pairs are formed within them.
    """
    whitened, pushes = _influence(X, likelihood, ridge, b)
    y, order = X @ b, likelihood.sets.order
    blocks = math.ceil(len(y) / max(_MOST_PAIRS // len(y), _SMALLEST_BLOCK))
    tie, counts = 1e-9 * np.ptp(y), np.zeros(2)
    for rows in (order[start::blocks] for start in range(blocks)):
        block, outcome = whitened[rows], (likelihood.time[rows], likelihood.event[rows])
        counts += _count_pairs(block @ block.T, y[rows], pushes[rows], *outcome, tie)
    return float(counts[0] / counts[1]) if counts[1] else math.nan


def _influence(
    X: np.ndarray, likelihood: PartialLikelihood, ridge: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Leaving out row i moves the predictor of row k by (whitened_k . whitened_i) pushes_i.

    That is one Newton step, with the shape of the baseline hazard held fixed.
    """
    expected = likelihood.at(X @ b).expected
    centred = X - expected @ X / expected.sum()
    weighted = centred * np.sqrt(expected)[:, None]
    factor = factorize(weighted.T @ weighted, ridge)
    whitened = blas.dtrsm(1.0, factor, centred.T, lower=True, overwrite_b=True).T
    leverage = expected * np.einsum("ij,ij->i", whitened, whitened)
    return whitened, (expected - likelihood.event) / np.maximum(1 - leverage, 1e-12)


@jit
def _count_pairs(
    products: np.ndarray, y: np.ndarray, pushes: np.ndarray, time: np.ndarray, event: np.ndarray, tie: float
) -> tuple[float, float]:
    """Of rows in order of time: the pairs ranked rightly, a tie counting half, and all comparable pairs."""
    right, pairs = 0.0, 0.0
    left_out = np.empty(len(y))
    for i in range(len(y)):
        left_out[i] = y[i] + products[i, i] * pushes[i]
    for i in range(len(y)):
        for k in range(i + 1, len(y) if event[i] else 0):
            if time[k] > time[i] or not event[k]:
                lead = left_out[i] - left_out[k] + products[i, k] * (pushes[k] - pushes[i])
                right += 0.5 * ((lead > tie) + (lead >= -tie))
                pairs += 1
    return right, pairs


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
