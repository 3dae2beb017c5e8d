"""The rule that takes a table to its edges. Resamples and simulated tables go through the same one."""

from typing import NamedTuple

import numpy as np

from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.fitting.refits import Refit, refit
from symrep.inference.ising.evidence import pair_evidence
from symrep.inference.ising.mixture import CouplingLaw

ROUGH = 0.03  # in standard errors: the accuracy of a refit that is not itself reported
_LASSO_TOLERANCE = 1e-5  # enough to tell which couplings are zero


class Selector(NamedTuple):
    """A lasso proposes edges. With a `law`, only those stay whose unshrunken evidence gives a chance above `cut`.

    A shrunken coupling leaves part of a true edge unexplained, and the lasso hands that part to pairs on a short
    loop around it. No penalty cures this, but a refit shows those pairs to be idle.
    """

    penalties: float | np.ndarray
    rule: str
    law: CouplingLaw | None = None
    cut: float = 0.5

    def edges(self, regressions: Neighbourhoods, start: Refit | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The ends a < b of each edge. A refit to a similar table makes a good `start`."""
        proposed = selected_pairs(regressions.fit(self.penalties, _LASSO_TOLERANCE).couplings, self.rule)
        return self.prune(regressions, *proposed, start)

    def prune(
        self, regressions: Neighbourhoods, a: np.ndarray, b: np.ndarray, start: Refit | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        if self.law is None:
            return a, b
        fit = refit(
            regressions.spins, regressions.has_fields, adjacency(regressions.size, a, b), ROUGH, start
        )
        balances = spin_balances(regressions)
        is_kept = self.law.belief(pair_evidence(fit, a, b), balances[a] + balances[b]).chances > self.cut
        return a[is_kept], b[is_kept]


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
