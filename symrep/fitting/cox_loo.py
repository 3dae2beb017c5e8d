"""Approximate leave-one-out for the ridge Cox fit, and the penalty that it prefers."""

import math

import numpy as np
from scipy.linalg import blas

from symrep.errors import UnsolvedError
from symrep.fitting.cox import fit_ridge
from symrep.fitting.matrices import factorize
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.native.jit import jit

_RATIO = 3.0
_MOST_PAIRS = 8_000_000
_SMALLEST_BLOCK = 100
_LEAST_SLACK = 1e-12  # one minus a row's leverage


def left_out_predictor(
    X: np.ndarray, likelihood: PartialLikelihood, ridge: np.ndarray, b: np.ndarray
) -> np.ndarray:
    """Each row's predictor under the fit that leaves it out."""
    y = X @ b
    expected = likelihood.at(y).curvature
    whitened = _whiten(X, expected, ridge)
    reach = np.einsum("ij,ij->i", whitened, whitened)
    pushes = (expected - likelihood.event) / np.maximum(
        1 - expected * (reach + 1 / expected.sum()), _LEAST_SLACK
    )
    return y + (reach - whitened @ whitened.mean(axis=0)) * pushes


def concordance(X: np.ndarray, likelihood: PartialLikelihood, ridge: np.ndarray, b: np.ndarray) -> float:
    """Harrell's C, with each pair of rows ranked by the fit that leaves both out.

    Ranking rows by their own left-out predictors would be biased: leaving out an early event lowers its
    predictor, so that rows with equal covariates would always be ranked wrongly. A long table is dealt into
    blocks in order of time, and pairs are formed within them.
    """
    y, order = X @ b, likelihood.sets.order
    expected = likelihood.at(y).curvature
    whitened, level = _whiten(X, expected, ridge), 1 / expected.sum()
    blocks = math.ceil(len(y) / max(_MOST_PAIRS // len(y), _SMALLEST_BLOCK))
    tie, counts = 1e-9 * np.ptp(y), np.zeros(2)
    for rows in (order[start::blocks] for start in range(blocks)):
        block, outcome = whitened[rows], (likelihood.time[rows], likelihood.event[rows])
        counts += _count_pairs(block @ block.T, level, y[rows], expected[rows], *outcome, tie)
    return float(counts[0] / counts[1]) if counts[1] else math.nan


def _whiten(X: np.ndarray, expected: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    """Rows whose products say how far a push on one row's predictor moves another's.

    Rows are left out by one Newton step, in which the baseline hazard keeps its shape. Its level is free,
    and adds 1/sum(expected) to every product.
    """
    centred = X - expected @ X / expected.sum()
    weighted = centred * np.sqrt(expected)[:, None]
    factor = factorize(weighted.T @ weighted, ridge)
    return blas.dtrsm(1.0, factor, centred.T, lower=True, overwrite_b=True).T


@jit
def _count_pairs(
    products: np.ndarray,
    level: float,
    y: np.ndarray,
    expected: np.ndarray,
    time: np.ndarray,
    event: np.ndarray,
    tie: float,
) -> tuple[float, float]:
    """Of rows in order of time: the pairs ranked rightly, a tie counting half, and all comparable pairs."""
    right, pairs = 0.0, 0.0
    reach, slack, residual = np.empty(len(y)), np.empty(len(y)), np.empty(len(y))
    for i in range(len(y)):
        reach[i], residual[i] = products[i, i], expected[i] - event[i]
        slack[i] = 1 - expected[i] * (reach[i] + level)
    for i in range(len(y)):
        for k in range(i + 1, len(y) if event[i] else 0):
            if time[k] > time[i] or not event[k]:
                shared = products[i, k]
                on_i, on_k = expected[i] * (shared + level), expected[k] * (shared + level)
                push_i = slack[k] * residual[i] + on_i * residual[k]
                push_k = slack[i] * residual[k] + on_k * residual[i]
                determinant = max(slack[i] * slack[k] - on_i * on_k, _LEAST_SLACK**2)
                lead = (
                    y[i] - y[k] + ((reach[i] - shared) * push_i - (reach[k] - shared) * push_k) / determinant
                )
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
