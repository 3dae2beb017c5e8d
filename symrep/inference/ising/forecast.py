"""The precision and recall to expect of a table's edges at each lam, and so the lam to use.

The theory describes one neighbourhood of a regular graph of balanced spins. It is solved at the estimated
degree and coupling for a range of lam, and these three steps carry its two curves over to the table:

- A pair of lopsided spins has a smaller gradient, so it acts like a balanced pair under a larger lam.
- A weaker edge acts like the typical edge under a lam that is larger by the difference.
- Both ends of a pair see much the same sampling noise, so the rule joins two correlated normal scores.

They are heuristics, checked on simulated tables. A *level* is lam / |loss'(0)|, which is in units of correlation.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.inference.ising.evidence import EdgeEstimate, SpinMoments

# (d, K0, lams) -> the theory's recall and false-positive rate at each lam, NaN where it has none.
TheoryCurves = Callable[[int, float, np.ndarray], tuple[np.ndarray, np.ndarray]]

# Both were set by trial.
_PLATEAU = 0.002  # how far below its best an F1 counts as equally good
_MOST_BRANCHING = 0.7  # of (d - 1) tanh(K0)^2, which is 1 where the phase ends. Beyond, lam hardly moves.


class Forecast(NamedTuple):
    """At each of `lams`, in rising order, the recall and the number of edges selected."""

    lams: np.ndarray
    recalls: np.ndarray
    counts: np.ndarray
    true_edges: float
    K0: float
    squared_correlations: float  # the sum of a spin's squared correlations with the others
    is_paramagnetic: bool

    def best(self) -> int:
        """The middle of the range with the highest F1."""
        f1 = 2 * self.true_edges * self.recalls / (self.counts + self.true_edges)
        plateau = np.flatnonzero(f1 >= f1.max() - _PLATEAU)
        return int(plateau[len(plateau) // 2])


def make_forecast(
    moments: SpinMoments,
    edges: EdgeEstimate,
    steepness: float,
    gains: np.ndarray,
    rule: str,
    curves: TheoryCurves,
) -> Forecast:
    """`steepness` is |loss'(0)|, and `gains` are as in `Neighbourhoods.gains`."""
    N, noise = len(moments.means), moments.samples**-0.5
    d = int(np.clip(round(edges.degree), 1, N - 1))
    typical = float(np.median(edges.strengths))
    # On a tree, an edge's partial correlation given k more neighbours is t / sqrt(1 + k t^2), t = tanh K0.
    squared = typical**2 / max(1 - (d - 1) * edges.conditioned * typical**2, 1e-9)
    t = float(np.sqrt(min(squared, _MOST_BRANCHING / max(d - 1, 1))))

    grid = np.concatenate([np.geomspace(1.4, 7, 6) * noise, t + np.array([-4, -2.5, -1, 0.5]) * noise])
    grid = np.unique(grid[grid >= 1.4 * noise])
    recall, fpr = curves(d, float(np.arctanh(t)), steepness * grid)
    edge_score = _interpolated(grid, special.ndtri(np.clip(recall, 1e-4, 1 - 1e-4)), noise)
    null_score = _interpolated(grid, special.ndtri(np.maximum(fpr / 2, 1e-300)), noise)

    deviations = np.sqrt(1 - moments.means**2)
    levels = np.geomspace(1.4 * noise * np.min(gains * deviations**2), max(1.5 * t, 6 * noise), 400)[:, None]

    def balanced(i: np.ndarray, j: np.ndarray, signs: np.ndarray | float) -> np.ndarray:
        """The level at which a balanced pair is as hard to select as spins i and j are at each level."""
        gain = (np.minimum if rule == "and" else np.maximum)(gains[i], gains[j])
        return noise * moments.z_score(i, j, signs * levels / (gain * deviations[i] * deviations[j]))

    def kept(scores: np.ndarray, level: np.ndarray) -> np.ndarray:
        """The mean chance that the rule keeps a pair, if each end selects it with the chance Phi(score)."""
        one_end_only = 2 * special.owens_t(scores, _owens_parameter(level, d, t))
        return np.mean(special.ndtr(scores) + (-one_end_only if rule == "and" else one_end_only), axis=1)

    level = balanced(*edges.ends, edges.signs)
    shortfall = (typical - edges.strengths) / np.sqrt(1 + (d - 1) * t * t)
    recalls = kept(edge_score(level + shortfall), level)
    # Up to 16 spins, from the most lopsided one way to the most the other, stand for the pairs without an edge.
    ranked = np.argsort(moments.means)[np.linspace(0, N - 1, min(N, 16)).round().astype(int)]
    i, j = ranked[np.array(np.triu_indices(len(ranked), 1))]
    above, below = balanced(i, j, 1.0), balanced(i, j, -1.0)
    rates = kept(null_score(above), above) + kept(null_score(below), below)

    return Forecast(
        lams=steepness * levels[:, 0],
        recalls=recalls,
        counts=N / 2 * (edges.degree * recalls + (N - 1 - edges.degree) * rates),
        true_edges=N / 2 * edges.degree,
        K0=float(np.arctanh(np.sqrt(min(squared, 0.999)))),
        squared_correlations=edges.degree * t * t / (1 - (d - 1) * t * t),
        is_paramagnetic=(d - 1) * squared < 1,
    )


def _interpolated(grid: np.ndarray, scores: np.ndarray, noise: float) -> Callable[[np.ndarray], np.ndarray]:
    """A normal score as a function of the level. Beyond the grid, it falls by 1 for each `noise` of level."""
    grid, scores = grid[~np.isnan(scores)], scores[~np.isnan(scores)]
    return lambda level: np.interp(level, grid, scores) - (level - np.clip(level, grid[0], grid[-1])) / noise


def _owens_parameter(level: np.ndarray, d: int, t: float) -> np.ndarray:
    """sqrt((1 - c) / (1 + c)) for Owen's T, where c is the correlation of the noise at a pair's two ends.

    Each end multiplies its own residual with the other's spin. So c is the squared correlation of a spin with
    its residual, taken here from the linear fit.
    """
    inflation = 1 + (d - 1) * t * t
    J = np.maximum(t - level, 0) / inflation
    c = (1 - d * J * t) ** 2 / (1 - 2 * d * J * t + d * J * J * inflation)
    return np.sqrt(np.maximum(1 - c, 0) / (1 + c))
