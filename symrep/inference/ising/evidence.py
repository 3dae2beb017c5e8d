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
_WEAKEST = 2.0  # a typical z-score below which edges cannot be counted
_SPREADS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7)  # of the strengths, relative to their centre
_PRIOR_SPREAD = 0.1  # the theory's couplings are equal, so the data must speak for a wider spread
_QUANTILES = special.ndtri((np.arange(48) + 0.5) / 48)


class Moments(NamedTuple):
    means: np.ndarray
    correlations: np.ndarray
    samples: int

    def score(self, i: np.ndarray | int, j: np.ndarray | slice, correlation: np.ndarray) -> np.ndarray:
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


class Evidence(NamedTuple):
    """The mean degree, and equally likely edges: their ends, signs and partial correlations.

    Those are partial to the share `known` of a node's other neighbours. `likeliest` marks as many
    pairs as there seem to be edges.
    """

    degree: float
    known: float
    ends: tuple[np.ndarray, np.ndarray]
    signs: np.ndarray
    strengths: np.ndarray
    likeliest: np.ndarray


def shows_dependence(moments: Moments) -> bool:
    """Whether one pair is too correlated for chance, or all pairs together are."""
    means, correlations, M = moments
    i, j = np.triu_indices(len(means), 1)
    found, variances = correlations[i, j], 1 - means**2
    half_count = 2 / (M * np.sqrt(variances[i] * variances[j]))
    corrected = np.sign(found) * np.maximum(np.abs(found) - half_count, 0)
    if 2 * len(found) * special.ndtr(-moments.score(i, j, corrected).max()) < FALSE_ALARM:
        return True
    excess_kurtosis = 4 / variances - 6
    scale = 2 + max(np.mean(excess_kurtosis[i] * excess_kurtosis[j]) / M, 0)
    return bool(special.gammaincc(len(found) / scale, (M - 1) * (found @ found) / scale) < FALSE_ALARM)


def gather(moments: Moments) -> Evidence:
    N, M = len(moments.means), moments.samples
    evident = lasso_on_gram(moments.correlations, np.sqrt(2 * np.log(N) / M)) != 0
    scores = _partial_scores(moments, evident)
    degree, shifts = _mixture(np.abs(scores[~np.eye(N, dtype=bool)]), N, M, evident.sum() / N)
    # The edges are like the pairs that score highest, rank for rank.
    count = max(round(degree * N), 1)
    top = np.argpartition(-np.abs(scores), count - 1, axis=None)[:count]
    top = top[np.argsort(np.abs(scores.flat[top]))][(special.ndtr(_QUANTILES) * count).astype(int)]
    known = min(np.count_nonzero(evident) / count, 1.0)
    both = np.abs(scores + scores.T)
    likeliest = both >= np.partition(both, -count, axis=None)[-count]
    return Evidence(
        degree, known, np.divmod(top, N), np.sign(scores.flat[top]), shifts / np.sqrt(M), likeliest
    )


def _partial_scores(moments: Moments, evident: np.ndarray) -> np.ndarray:
    """Entry (i, j) scores spin j as one more regressor for spin i, given i's other evident neighbours."""
    _, correlations, M = moments
    N = len(correlations)
    scores = np.empty((N, N))
    for i in range(N):
        known = np.flatnonzero(evident[i])
        rows = correlations[known]
        inverse = np.linalg.inv(rows[:, known] + 1e-9 * np.eye(len(known)))
        slopes = inverse @ rows
        unexplained = np.maximum(1 - np.einsum("aj,aj->j", rows, slopes), 1e-9)
        partial = (correlations[i] - slopes[:, i] @ rows) / np.sqrt(unexplained[i] * unexplained)
        partial[known] = slopes[:, i] / np.sqrt(slopes[:, i] ** 2 + unexplained[i] * np.diag(inverse))
        partial[i] = 0.0
        freedom = max(M - 1.5 - len(known), 1) / M
        scores[i] = np.sign(partial) * moments.score(i, slice(None), partial) * np.sqrt(freedom)
    return scores


def _mixture(scores: np.ndarray, N: int, M: int, evident: float) -> tuple[float, np.ndarray]:
    """The mean degree and the quantiles of the edges' shifts, averaged over a grid of laws by likelihood.

    Of its edges, a node has `evident` accounted for. Through each of the others it is correlated with its
    second neighbours, and faintly with those beyond, which must not be mistaken for weak edges.
    """
    # Bins widen beyond the null's reach, so that their number does not grow with the number of samples.
    counts, bounds = np.histogram(np.arcsinh(scores / 4), 120)
    z = 4 * np.sinh((bounds[1:] + bounds[:-1]) / 2)[counts > 0]
    counts = counts[counts > 0] / 2  # both ends of a pair tell nearly the same

    def folded(centre: np.ndarray | float, width: np.ndarray) -> np.ndarray:
        return (
            np.exp(-(((z - centre) / width) ** 2) / 2) + np.exp(-(((z + centre) / width) ** 2) / 2)
        ) / width

    centres = np.geomspace(_WEAKEST, max(z[-1], _WEAKEST), 80)[:, None, None]
    spreads = np.array(_SPREADS)[:, None]
    edge = folded(centres, np.hypot(1, centres * spreads)) + 1e-12
    # A missed edge is a weak one: no stronger than the first fit's threshold.
    missed, t = np.minimum(centres, np.sqrt(2 * np.log(N))), np.minimum(centres / np.sqrt(M), 1)
    second = folded(missed * t, np.ones(1))
    degree = np.full((*edge.shape[:2], 1), max(evident, 1 / N))
    for _ in range(40):
        onward = np.maximum(degree - 1, 0)
        seconds = np.minimum(np.maximum(degree - evident, 0) * onward, N - 1 - degree)
        branching = np.minimum(onward * t * t, 0.8)
        faint = seconds * (missed * t) ** 2 * branching / (1 - branching) / N
        null = np.maximum(N - 1 - degree - seconds, 0) * folded(0.0, np.sqrt(1 + faint))
        density = degree * edge + seconds * second + null
        degree = np.sqrt(degree * (N - 1) * (degree * edge / density @ counts[:, None]) / counts.sum())
    weights = special.softmax(np.log(density) @ counts - spreads[:, 0] / _PRIOR_SPREAD) * degree[..., 0]
    shifts = centres * np.abs(1 + spreads * _QUANTILES)
    order = np.argsort(shifts, axis=None)
    below = np.cumsum(np.repeat(weights, len(_QUANTILES))[order])
    quantiles = order[np.searchsorted(below, special.ndtr(_QUANTILES) * below[-1])]
    return float(weights.sum()), shifts.flat[quantiles]
