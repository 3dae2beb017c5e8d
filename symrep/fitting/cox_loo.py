"""Approximate leave-one-out for the ridge Cox fit, and the penalty that it prefers."""

import math

import numpy as np
from scipy.linalg import blas

from symrep.errors import UnsolvedError
from symrep.fitting.cox import fit_ridge
from symrep.fitting.matrices import factorize
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.native.jit import jit

_RATIO = 3.0  # between the penalties that are tried
_MOST_PAIRS = 8_000_000
_SMALLEST_BLOCK = 100
_TINY = 1e-12  # keeps 1 - leverage from vanishing


def left_out_predictor(
    X: np.ndarray, likelihood: PartialLikelihood, ridge: np.ndarray, b: np.ndarray
) -> np.ndarray:
    """Each row's predictor under the fit that leaves it out."""
    y = X @ b
    terms = likelihood.at(y)
    whitened = _whiten(X, terms.curvature, ridge)
    own_response = np.einsum("ij,ij->i", whitened, whitened)
    leverage = terms.curvature * (own_response + 1 / terms.curvature.sum())
    left_out_residual = terms.residual / np.maximum(1 - leverage, _TINY)
    return y + (own_response - whitened @ whitened.mean(axis=0)) * left_out_residual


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
    """Rows whose products are x_i' H^-1 x_k: how row k's predictor responds to row i's residual.

    Rows are left out by one Newton step with the Hessian H, in which the baseline hazard keeps its shape. Its
    level is free, and adds 1/sum(expected) to every product.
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
    own, diagonal, residual = np.empty(len(y)), np.empty(len(y)), np.empty(len(y))
    for i in range(len(y)):
        own[i], residual[i] = products[i, i], expected[i] - event[i]
        diagonal[i] = 1 - expected[i] * (own[i] + level)  # 1 - leverage
    for i in range(len(y)):
        for k in range(i + 1, len(y) if event[i] else 0):
            if time[k] > time[i] or not event[k]:
                # The two left-out residuals solve (I - hat matrix) x = residual, in these two rows.
                shared = products[i, k]
                hat_i, hat_k = expected[i] * (shared + level), expected[k] * (shared + level)
                out_i = diagonal[k] * residual[i] + hat_i * residual[k]
                out_k = diagonal[i] * residual[k] + hat_k * residual[i]
                determinant = max(diagonal[i] * diagonal[k] - hat_i * hat_k, _TINY**2)
                change = ((own[i] - shared) * out_i - (own[k] - shared) * out_k) / determinant
                difference = y[i] - y[k] + change
                right += 0.5 * (difference > tie) + 0.5 * (difference >= -tie)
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

    def loss(power: int) -> float:
        nonlocal b
        if power not in losses:
            penalty = ridge * start * _RATIO**power
            try:
                b = fit_ridge(X, likelihood, penalty, b, tolerance=1e-7)
                losses[power] = likelihood.at(left_out_predictor(X, likelihood, penalty, b)).value
            except UnsolvedError:
                if power >= 0:
                    raise
                losses[power] = math.inf
        return losses[power]

    power, direction = 0, 1 if loss(0) > loss(1) else -1
    while loss(power + direction) < loss(power):
        power += direction
        if not lowest < start * _RATIO**power < highest:
            return highest if direction > 0 else lowest
    curvature = loss(power - 1) - 2 * loss(power) + loss(power + 1)
    offset = (loss(power - 1) - loss(power + 1)) / (2 * curvature) if 0 < curvature < math.inf else 0.0
    return start * _RATIO ** (power + offset)
