"""Harrell's C of a Cox fit, by approximate leave-out."""

import math

import numpy as np

from symrep.fitting.grouping import INDEPENDENT, Grouping
from symrep.fitting.leave_out import TINY, LocalFit, cluster_moves, responses
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.native.jit import jit

_MOST_PAIRS = 8_000_000
_SMALLEST_BLOCK = 100


def concordance(fit: LocalFit, likelihood: PartialLikelihood, grouping: Grouping = INDEPENDENT) -> float:
    """Each event is paired with the others of its risk set, and the pair is ranked by the fit that leaves out
    both rows, or both their clusters.

    Ranking rows by their own left-out predictors would be biased: leaving out an early event lowers its
    predictor, so that rows with equal covariates would always be ranked wrongly. A long stratum is dealt into
    blocks in order of time, and pairs are formed within them.
    """
    sets, terms, clusters = likelihood.sets, likelihood.at(fit.y), grouping.clusters
    whitened, level = responses(fit, terms.curvature, grouping)
    moves = None if clusters is None else cluster_moves(whitened, terms, clusters)
    order = np.lexsort((~sets.event, sets.last))[np.count_nonzero(sets.last < 0) :]
    size, tie, counts = max(_MOST_PAIRS // len(fit.y), _SMALLEST_BLOCK), 1e-9 * np.ptp(fit.y), np.zeros(2)
    for stratum in np.split(order, np.flatnonzero(np.diff(sets.strata[sets.last[order]])) + 1):
        blocks = math.ceil(len(stratum) / size)
        for rows in (stratum[start::blocks] for start in range(blocks)):
            block = whitened[rows]
            if clusters is None or moves is None:
                changes = _without_pairs(
                    block @ block.T, level[rows[0]], terms.curvature[rows], terms.residual[rows]
                )
            else:
                changes = _without_clusters(block @ moves[clusters[rows]].T, clusters[rows])
            outcome = sets.event[rows], sets.last[rows], sets.missed[rows], sets.weights[rows]
            counts += blocks * np.array(_count_pairs(fit.y[rows], changes, *outcome, tie))
    return float(counts[0] / counts[1]) if counts[1] else math.nan


@jit
def _without_pairs(
    products: np.ndarray, level: float, expected: np.ndarray, residual: np.ndarray
) -> np.ndarray:
    """How y_i - y_k changes when both rows are left out, for i < k. It takes the place of `products`."""
    own = np.diag(products).copy()
    diagonal = 1 - expected * (own + level)  # 1 - leverage
    for i in range(len(own)):
        for k in range(i + 1, len(own)):
            # The two left-out residuals solve (I - hat matrix) x = residual, in these two rows.
            shared = products[i, k]
            hat_i, hat_k = expected[i] * (shared + level), expected[k] * (shared + level)
            out_i = diagonal[k] * residual[i] + hat_i * residual[k]
            out_k = diagonal[i] * residual[k] + hat_k * residual[i]
            determinant = max(diagonal[i] * diagonal[k] - hat_i * hat_k, TINY**2)
            products[i, k] = ((own[i] - shared) * out_i - (own[k] - shared) * out_k) / determinant
    return products


def _without_clusters(shifts: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """The same, from how y_i moves when the cluster of row k is left out. The two clusters' moves are added."""
    own = np.diag(shifts)
    return own[:, None] - shifts.T + (clusters[:, None] != clusters) * (shifts - own)


@jit
def _count_pairs(
    y: np.ndarray,
    changes: np.ndarray,
    event: np.ndarray,
    last: np.ndarray,
    missed: np.ndarray,
    weights: np.ndarray,
    tie: float,
) -> tuple[float, float]:
    """Of rows in order of time: the pairs ranked rightly, a tie counting half, and all comparable pairs."""
    right, pairs = 0.0, 0.0
    for i in range(len(y)):
        for k in range(i + 1, len(y) if event[i] else 0):
            if missed[k] < last[i] and (last[k] > last[i] or not event[k]):
                difference, weight = y[i] - y[k] + changes[i, k], weights[i] * weights[k]
                right += weight * (0.5 * (difference > tie) + 0.5 * (difference >= -tie))
                pairs += weight
    return right, pairs
