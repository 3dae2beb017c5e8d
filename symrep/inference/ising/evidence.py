"""What a table says about its graph before any lam is chosen: whether it has edges, how many and how strong.

Counting the edges of a first fit would miss the weak ones and overrate the rest. Instead each pair's partial
correlation becomes a z-score, and the scores are taken as a mixture: standard normal for pairs without an
edge, and shifted by a normally spread strength for the others.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.fitting.neighbourhoods import lasso_on_gram

FALSE_ALARM = 0.002  # of each of the two tests for any dependence
# The next three were set by trial, on simulated tables.
_WEAKEST = 2.0  # a typical z-score below which edges cannot be counted
_SPREADS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7)  # of the strengths, relative to their centre
_PRIOR_SPREAD = 0.1  # the theory's couplings are equal, so the data must speak for a wider spread
_QUANTILES = special.ndtri((np.arange(48) + 0.5) / 48)  # of the standard normal law


class SpinMoments(NamedTuple):
    means: np.ndarray
    correlations: np.ndarray
    samples: int

    def z_score(self, i: np.ndarray | int, j: np.ndarray | slice, correlation: np.ndarray) -> np.ndarray:
        """The z-score of a correlation between two spins, without its sign.

        It is the root of the deviance of their 2 x 2 table, which stays nearly normal when they are lopsided.
        """
        a, b = self.means[i], self.means[j]
        covariance = correlation * np.sqrt((1 - a * a) * (1 - b * b))
        divergence = np.zeros_like(covariance)
        for s, t in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
            independent = (1 + s * a) * (1 + t * b) / 4
            divergence += special.kl_div(np.maximum(independent + s * t * covariance / 4, 0), independent)
        return np.sqrt(2 * self.samples * np.maximum(divergence, 0))


class EdgeEstimate(NamedTuple):
    """`ends`, `signs` and `strengths` describe one edge at each of `_QUANTILES` of strength."""

    degree: float  # the mean over the nodes
    conditioned: float  # the share of a node's other neighbours that a partial correlation conditions on
    ends: tuple[np.ndarray, np.ndarray]
    signs: np.ndarray
    strengths: np.ndarray  # partial correlations
    likeliest: np.ndarray  # (N, N), true for the highest-scoring pairs, as many as there seem to be edges


def shows_dependence(moments: SpinMoments) -> bool:
    """Whether the strongest pair passes a Bonferroni test, or the sum of all squared correlations a chi-squared one."""
    means, correlations, M = moments
    i, j = np.triu_indices(len(means), 1)
    found, variances = correlations[i, j], 1 - means**2
    yates = 2 / (M * np.sqrt(variances[i] * variances[j]))
    corrected = np.sign(found) * np.maximum(np.abs(found) - yates, 0)
    if 2 * len(found) * special.ndtr(-moments.z_score(i, j, corrected).max()) < FALSE_ALARM:
        return True
    excess_kurtosis = 4 / variances - 6
    scale = 2 + max(np.mean(excess_kurtosis[i] * excess_kurtosis[j]) / M, 0)
    return bool(special.gammaincc(len(found) / scale, (M - 1) * (found @ found) / scale) < FALSE_ALARM)


def estimate_edges(moments: SpinMoments) -> EdgeEstimate:
    """A first lasso, at the universal threshold, tells which spins each partial correlation is to condition on."""
    N, M = len(moments.means), moments.samples
    first_fit = lasso_on_gram(moments.correlations, np.sqrt(2 * np.log(N) / M)) != 0
    scores = _partial_scores(moments, first_fit)
    degree, shifts = _mixture(np.abs(scores[~np.eye(N, dtype=bool)]), N, M, first_fit.sum() / N)
    # The pairs that score highest stand for the edges: take one at each quantile.
    count = max(round(degree * N), 1)
    top = np.argpartition(-np.abs(scores), count - 1, axis=None)[:count]
    top = top[np.argsort(np.abs(scores.flat[top]))][(special.ndtr(_QUANTILES) * count).astype(int)]
    conditioned = min(np.count_nonzero(first_fit) / count, 1.0)
    both = np.abs(scores + scores.T)
    likeliest = both >= np.partition(both, -count, axis=None)[-count]
    ends, signs = np.divmod(top, N), np.sign(scores.flat[top])
    return EdgeEstimate(degree, conditioned, ends, signs, shifts / np.sqrt(M), likeliest)


def _partial_scores(moments: SpinMoments, first_fit: np.ndarray) -> np.ndarray:
    """Entry (i, j) scores spin j as one more regressor for spin i, given the others that the first fit selected."""
    _, correlations, M = moments
    N = len(correlations)
    scores = np.empty((N, N))
    for i in range(N):
        given = np.flatnonzero(first_fit[i])
        rows = correlations[given]
        inverse = np.linalg.inv(rows[:, given] + 1e-9 * np.eye(len(given)))
        slopes = inverse @ rows
        unexplained = np.maximum(1 - np.einsum("aj,aj->j", rows, slopes), 1e-9)
        partial = (correlations[i] - slopes[:, i] @ rows) / np.sqrt(unexplained[i] * unexplained)
        partial[given] = slopes[:, i] / np.sqrt(slopes[:, i] ** 2 + unexplained[i] * np.diag(inverse))
        partial[i] = 0.0
        freedom = max(M - 1.5 - len(given), 1) / M
        scores[i] = np.sign(partial) * moments.z_score(i, slice(None), partial) * np.sqrt(freedom)
    return scores


def _mixture(scores: np.ndarray, N: int, M: int, selected: float) -> tuple[float, np.ndarray]:
    """The mean degree and the quantiles of the edges' mean z-scores, as posterior means over a grid of their laws.

    The scores condition on `selected` of a node's edges. Through each of the others it is still correlated with
    its second neighbours, and faintly with those beyond, which must not be mistaken for weak edges.
    """
    # Bins widen beyond the null's reach, so that their number does not grow with the number of samples.
    counts, bounds = np.histogram(np.arcsinh(scores / 4), 120)
    z = 4 * np.sinh((bounds[1:] + bounds[:-1]) / 2)[counts > 0]
    counts = counts[counts > 0] / 2  # both ends of a pair tell nearly the same

    def folded(centre: np.ndarray | float, width: np.ndarray) -> np.ndarray:
        """The density of |z| for a normal z, up to a constant."""
        return (
            np.exp(-(((z - centre) / width) ** 2) / 2) + np.exp(-(((z + centre) / width) ** 2) / 2)
        ) / width

    centres = np.geomspace(_WEAKEST, max(z[-1], _WEAKEST), 80)[:, None, None]
    spreads = np.array(_SPREADS)[:, None]
    edge = folded(centres, np.hypot(1, centres * spreads)) + 1e-12
    # A missed edge is a weak one: no stronger than the first fit's threshold.
    missed, t = np.minimum(centres, np.sqrt(2 * np.log(N))), np.minimum(centres / np.sqrt(M), 1)
    second = folded(missed * t, np.ones(1))
    degree = np.full((*edge.shape[:2], 1), max(selected, 1 / N))
    for _ in range(40):  # damped EM steps for the degree, under each law
        onward = np.maximum(degree - 1, 0)
        second_count = np.minimum(np.maximum(degree - selected, 0) * onward, N - 1 - degree)
        branching = np.minimum(onward * t * t, 0.8)
        extra_variance = second_count * (missed * t) ** 2 * branching / (1 - branching) / N
        null = np.maximum(N - 1 - degree - second_count, 0) * folded(0.0, np.sqrt(1 + extra_variance))
        density = degree * edge + second_count * second + null
        degree = np.sqrt(degree * (N - 1) * (degree * edge / density @ counts[:, None]) / counts.sum())
    weights = special.softmax(np.log(density) @ counts - spreads[:, 0] / _PRIOR_SPREAD) * degree[..., 0]
    shifts = centres * np.abs(1 + spreads * _QUANTILES)
    order = np.argsort(shifts, axis=None)
    below = np.cumsum(np.repeat(weights, len(_QUANTILES))[order])
    quantiles = order[np.searchsorted(below, special.ndtr(_QUANTILES) * below[-1])]
    return float(weights.sum()), shifts.flat[quantiles]
