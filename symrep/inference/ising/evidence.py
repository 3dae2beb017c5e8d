"""What a table says about one pair's coupling J, given both spins' other neighbours.

Against J = 0, the pair's log likelihood is taken as

    U J - V (exp(k J) - 1 - k J) / k^2,

with the score U, the information V and the skew k, which match three derivatives of the two ends' regressions. For
balanced spins k is near 0, and that is a parabola. For two rare ones k is near 4, and it is the likelihood of a Poisson
count of the samples that have both, so that a coincidence or two are not mistaken for evidence.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.fitting.refits import Refit
from symrep.native.jit import FAST, jit

_LEAST_SKEW = 1e-4  # keeps the formulas from 0/0
_MOST_SKEW = 4.0


class Evidence(NamedTuple):
    """U, V and k of some pairs."""

    scores: np.ndarray
    information: np.ndarray
    skews: np.ndarray

    def take(self, pairs: np.ndarray) -> "Evidence":
        return Evidence(*(column[pairs] for column in self))

    def flipped(self, signs: np.ndarray) -> "Evidence":
        """The evidence on each pair's coupling times its sign."""
        return Evidence(signs * self.scores, self.information, signs * self.skews)

    def log_likelihood(self, couplings: np.ndarray) -> np.ndarray:
        """A row for each pair, and a column for each coupling. Each pair may have its own row of them."""
        U, V, k = (column[:, None] for column in self)
        return U * couplings - V * (np.expm1(k * couplings) - k * couplings) / k**2

    def z_scores(self) -> np.ndarray:
        """The signed root of the deviance, which is nearly standard normal for a pair without an edge."""
        U, V, k = self
        half_deviance = V / k**2 * special.kl_div(np.maximum(1 + k * U / V, 0), 1)
        return np.sign(U) * np.sqrt(2 * np.maximum(half_deviance, 0))


def pair_evidence(fit: Refit, a: np.ndarray, b: np.ndarray) -> Evidence:
    """The evidence on the pairs (a, b), from the regressions of both ends."""
    ends = (np.stack([a, b]), np.stack([b, a]))
    J, information = fit.couplings[ends], np.maximum(fit.information[ends], 1e-9)
    k = np.clip(fit.thirds[ends].sum(axis=0) / information.sum(axis=0), -_MOST_SKEW, _MOST_SKEW)
    k[np.abs(k) < _LEAST_SKEW] = _LEAST_SKEW
    # Carry each end's slope and curvature from its fitted coupling back to 0.
    U = np.mean(fit.scores[ends] - information * np.expm1(-k * J) / k, axis=0)
    V = np.mean(information * np.exp(-k * J), axis=0)
    # The variance of the mean score, relative to the information. The two ends share much of their noise.
    own, shared = 1.0, _shared_information(fit, a, b)
    if not fit.is_firths:
        # A fit to few samples leaves smaller misses than it expects. Firth's does so at any size, if a spin is rare.
        misses, squares = float(fit.misses.sum()), float(np.vdot(fit.misses, fit.misses))
        own = min(squares / max(fit.unfitted.sum(), 1e-9), 1)
        shared *= (misses / (2 * misses - squares)) ** 2
    worth = 2 / (own + np.minimum(shared / information.mean(axis=0), own))
    U, V = worth * U, worth * V
    # The count is never negative. Where the skew would make it so, the likelihood must level off sooner.
    return Evidence(U, V, np.where(k * U < -V, -V / np.where(U == 0, 1, U), k))


def _shared_information(fit: Refit, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The information on J in the 2 x 2 law of each pair given all other spins, summed over the samples.

    For a lone pair it is all the information of either end. At J = 0 it is the product of the two spins' variances.
    """
    J = (fit.couplings[a, b] + fit.couplings[b, a]) / 2
    shared, is_coupled = np.empty(len(a)), J != 0
    if not is_coupled.all():
        variances = fit.misses * (2 - fit.misses)
        shared[:] = (variances @ variances.T)[a, b]
    flips = fit.misses / np.maximum(2 - fit.misses, 1e-7)
    shared[is_coupled] = _coupled_information(fit.spins, flips, a[is_coupled], b[is_coupled], J[is_coupled])
    return shared


@jit(fastmath=FAST)
def _coupled_information(
    spins: np.ndarray, flips: np.ndarray, a: np.ndarray, b: np.ndarray, couplings: np.ndarray
) -> np.ndarray:
    """Woolf's 16 / sum(1 / p) over the four cells. `flips` are the odds of each spin's other value."""
    totals = np.empty(len(a))
    for pair in range(len(a)):
        s, t, first, second = spins[a[pair]], spins[b[pair]], flips[a[pair]], flips[b[pair]]
        alike, unlike, total = np.exp(4 * couplings[pair]), np.exp(-4 * couplings[pair]), 0.0
        for m in range(len(s)):
            p, q = np.float64(first[m]), np.float64(second[m])
            factor = alike if s[m] == t[m] else unlike
            both = p * q * factor
            total += both / ((1 + p + q + both) * (1 + (p + q) * factor + both))
        totals[pair] = 16 * total
    return totals
