"""The theory's choice of lam and its forecast, for a table that is like the theory's graphs.

The theory describes one neighbourhood of a regular graph of balanced spins with equal couplings. It is solved at the
table's degree and coupling for a range of lam. Both ends of a pair see much the same sampling noise, so the rule for
an edge is taken to join two correlated normal scores. A *level* is lam / |loss'(0)|, in units of correlation.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.compiler.formula import Formula
from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.inference.ising.posterior import Posterior

_DRAWS = 1000  # for each point of the theory
_PLATEAU = 0.002  # how far below its best an F1 counts as equally good
# A table is like the theory's graphs within these bounds.
_MOST_BRANCHING = (
    0.7  # the growth of order from one shell of neighbours to the next: 1 where the paramagnetic phase ends
)
_MOST_SPREAD = 0.3  # of the couplings' sizes, relative to their mean
_MOST_MAGNETISATION = 0.2  # the root mean square of the spins' means


class Advice(NamedTuple):
    lam: float
    precision: float
    recall: float


def consult_theory(
    regressions: Neighbourhoods, posterior: Posterior, loss: Formula, values: Mapping[str, float], rule: str
) -> Advice | None:
    """At the middle of the range of lam with the highest F1. None if the theory does not apply, or has no answer."""
    N, M = regressions.size, regressions.samples
    degree, K0 = 2 * posterior.edges / N, posterior.K0
    d, t = int(np.clip(round(degree), 1, N - 1)), float(np.tanh(K0))
    is_lopsided = np.mean(regressions.means**2) > _MOST_MAGNETISATION**2
    bias = abs(float(np.sign(posterior.law.couplings) @ posterior.law.weights))  # 1 if all signs are alike
    is_strong = max(d - 1, 1) * t * max(t, bias) > _MOST_BRANCHING
    if is_lopsided or is_strong or posterior.law.spread() > _MOST_SPREAD or d * d > N:
        return None
    from symrep.models.ising.model import Ising

    noise, steepness = M**-0.5, abs(regressions.loss.slope)
    grid = np.concatenate([np.geomspace(1.4, 7, 6) * noise, t + np.array([-4, -2.5, -1, 0.5]) * noise])
    grid = np.unique(grid[grid >= 1.4 * noise])
    size = max(N, d + 2)  # a false-positive rate needs a spin that is no neighbour
    curves = Ising(loss=loss.text).sweep(
        N=size, M=M, d=d, K0=K0, lam=steepness * grid, draws=_DRAWS, **values
    )
    if (curves["status"] == "ok").sum() < 2:
        return None
    recall, fpr = curves["recall"].to_numpy(float), curves["fpr"].to_numpy(float)
    edge_score = _interpolated(grid, special.ndtri(np.clip(recall, 1e-4, 1 - 1e-4)), noise)
    null_score = _interpolated(grid, special.ndtri(np.maximum(fpr / 2, 1e-300)), noise)
    levels = np.geomspace(1.4 * noise, max(1.5 * t, 6 * noise), 400)

    def kept(scores: np.ndarray) -> np.ndarray:
        """The chance that the rule keeps a pair, if each end selects it with the chance Phi(score)."""
        one_end_only = 2 * special.owens_t(scores, _owens_parameter(levels, d, t))
        return special.ndtr(scores) + (-one_end_only if rule == "and" else one_end_only)

    recalls = kept(edge_score(levels))
    selected = degree * recalls + (N - 1 - degree) * 2 * kept(null_score(levels))
    f1 = 2 * degree * recalls / (selected + degree)
    plateau = np.flatnonzero(f1 >= f1.max() - _PLATEAU)
    k = plateau[len(plateau) // 2]
    return Advice(float(steepness * levels[k]), float(degree * recalls[k] / selected[k]), float(recalls[k]))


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
