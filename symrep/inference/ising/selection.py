"""The rule that takes a table to its edges. Resamples go through the same one."""

from typing import NamedTuple

import numpy as np

from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.fitting.refits import Refit, refit
from symrep.inference.ising.evidence import Evidence, pair_evidence
from symrep.inference.ising.mixture import Laws

ROUGH = 0.03  # in standard errors: the accuracy of a refit that is not itself reported
_LASSO_TOLERANCE = 1e-5  # enough to tell which couplings are zero
# These raise the deviance that a pair needs, so that independent items get about as few edges as from IsingFit.
_CAUTION, _LEAST_INFORMATION = 1.0, 4.5


class Pruning(NamedTuple):
    """Keeps the edges whose unshrunken evidence stands out by itself, or gives a chance above `cut`.

    A shrunken coupling leaves part of a true edge unexplained, and the lasso hands that part to pairs on a short
    loop around it. No penalty cures this, but a refit shows those pairs to be idle.
    """

    laws: Laws
    keys: np.ndarray  # the laws are for the spins times these signs
    closures: np.ndarray  # (N, N), as the whole table shows them
    cut: float

    def apply(
        self, regressions: Neighbourhoods, a: np.ndarray, b: np.ndarray, start: Refit | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        N, balances = regressions.size, spin_balances(regressions)
        fit = refit(regressions.spins, regressions.has_fields, adjacency(N, a, b), ROUGH, start)
        evidence = pair_evidence(fit, a, b).flipped(self.keys[a] * self.keys[b])
        chances = self.laws.shares @ self.laws.chances(
            evidence, np.column_stack([balances[a] + balances[b], self.closures[a, b]])
        )
        is_kept = stands_out(evidence, N * (N - 1) // 2) | (chances > self.cut)
        return a[is_kept], b[is_kept]


class Selector(NamedTuple):
    """A lasso proposes edges, which may then be pruned."""

    penalties: float | np.ndarray
    rule: str
    pruning: Pruning | None = None

    def edges(self, regressions: Neighbourhoods, start: Refit | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The ends a < b of each edge. A refit to a similar table makes a good `start`."""
        proposed = selected_pairs(regressions.fit(self.penalties, _LASSO_TOLERANCE).couplings, self.rule)
        return self.pruning.apply(regressions, *proposed, start) if self.pruning else proposed


def stands_out(evidence: Evidence, pairs: int) -> np.ndarray:
    """Whether each pair's deviance pays its price in the extended BIC, whatever the law of the couplings.

    The BIC's log M stands for the logarithm of the information, which for two rare items is far less than M. The
    choice of one among all the pairs adds the logarithm of their number.
    """
    price = np.log(np.maximum(evidence.information, _LEAST_INFORMATION) * pairs) + _CAUTION
    return evidence.z_scores() ** 2 > price


def too_rare(regressions: Neighbourhoods) -> np.ndarray:
    """Whether a spin's rarer value has so few rows that one of N balanced spins would agree in them all by chance."""
    counts = np.round(regressions.samples * (1 - np.abs(regressions.means)) / 2)
    return counts < np.log2(regressions.size)


def selected_pairs(couplings: np.ndarray, rule: str) -> tuple[np.ndarray, np.ndarray]:
    """The ends a < b of each edge."""
    chosen = couplings != 0
    a, b = np.divmod(np.flatnonzero(chosen & chosen.T if rule == "and" else chosen | chosen.T), len(chosen))
    return a[a < b], b[a < b]


def spin_balances(regressions: Neighbourhoods) -> np.ndarray:
    """Each spin's half of a pair's balance. A spin that is constant in a resample counts as changing once."""
    variances = np.maximum(1 - (regressions.means * regressions.has_fields) ** 2, 4 / regressions.samples)
    return (np.log(variances) - np.log(variances).mean()) / 2


def adjacency(size: int, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    joined = np.zeros((size, size), bool)
    joined[a, b] = joined[b, a] = True
    return joined
