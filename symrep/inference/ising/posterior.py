"""Each pair's chance of an edge, given the whole table.

A pair's evidence depends on what is believed of its spins' other couplings, so the two are found in turns, by
expectation propagation. Each regression gives every other coupling a Gaussian prior, chosen so that the coupling gets
the mean and variance of its posterior. A refit with free couplings would waste the samples on doubtful neighbours.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.fitting.refits import Priors, Refit, refit
from symrep.inference.ising.evidence import Evidence, pair_evidence
from symrep.inference.ising.mixture import Belief, CouplingLaw, fit_law
from symrep.inference.ising.selection import spin_balances

_NULL_PAIRS = 1000  # the weight of the belief that a z-score has variance 1 without an edge: to within 4.5%
_LEAST_CUT = 0.4  # where most edges are hidden, the best F1 would call for edges that are mostly false
# These steer the iteration, and were chosen by trial.
_MOST_ROUNDS = 20
_SETTLED = 0.01  # the change of all chances in one round, as a share of the edges
_CANDIDATE = 0.03  # the chance from which a pair enters the regressions
_FIRST_PRECISION = 4.0
_TOLERANCE = 0.1  # of each refit, in standard errors


class Posterior(NamedTuple):
    """The `evidence` is on the pairs above the diagonal, by rows."""

    law: CouplingLaw
    evidence: Evidence
    chances: np.ndarray  # (N, N), zero but above the diagonal
    K0: float  # the mean size of an edge's coupling
    cut: float  # the chance above which a pair is worth reporting

    @property
    def edges(self) -> float:
        """Their expected number."""
        return float(self.chances.sum())

    def merit(self, a: np.ndarray, b: np.ndarray) -> float:
        """How far the chances of the edges (a, b) exceed the cut. Near its greatest it varies as the F1 does."""
        return float(self.chances[a, b].sum() - self.cut * len(a)) / self.edges


def find_posterior(regressions: Neighbourhoods, errors: np.ndarray) -> Posterior:
    """`errors` are the standard errors of the loss's gradients."""
    N = regressions.size
    a, b = np.triu_indices(N, 1)
    # Start from a lasso that lets in about one false neighbour for each node.
    support = regressions.fit(-special.ndtri(0.5 / (N + 2)) * errors, 1e-5).couplings != 0
    priors = Priors(np.zeros((N, N)), np.full((N, N), _FIRST_PRECISION))
    fit, chances, tilt = None, np.zeros((N, N)), 0.0
    balances = spin_balances(regressions)
    for turn in range(_MOST_ROUNDS):
        fit = refit(regressions.spins, regressions.has_fields, support, _TOLERANCE, fit, priors)
        evidence = _calibrated(pair_evidence(fit, a, b), (1 - chances[a, b]) * (turn > 0))
        law, belief = fit_law(evidence, balances[a] + balances[b], tilt, regressions.samples)
        tilt = law.tilt
        change = np.abs(belief.chances - chances[a, b]).sum()
        chances[a, b] = belief.chances
        if change < _SETTLED * belief.chances.sum():
            break
        priors, is_felt = _matching_priors(fit, priors, support, belief)
        support = (chances + chances.T > _CANDIDATE) | (support & is_felt)
    return Posterior(
        law, evidence, chances, float(belief.sizes.sum() / belief.chances.sum()), _cut(belief.chances)
    )


def _cut(chances: np.ndarray) -> float:
    """A pair raises the expected F1 if its chance is above half of the best F1."""
    ranked = -np.sort(-chances[chances > _LEAST_CUT])
    halves = ranked.cumsum() / (np.arange(len(ranked)) + 1 + chances.sum())
    return float(halves.max(initial=_LEAST_CUT))


def _calibrated(evidence: Evidence, absences: np.ndarray) -> Evidence:
    """Scaled so that the z-scores have variance 1, in the pairs that have these chances of no edge.

    Among thousands of pairs, a variance that is off by 2% would pass for many weak edges.
    """
    variance = (absences @ evidence.z_scores() ** 2 + _NULL_PAIRS) / (absences.sum() + _NULL_PAIRS)
    return Evidence(evidence.scores / variance, evidence.information / variance, evidence.skews)


def _matching_priors(
    fit: Refit, priors: Priors, support: np.ndarray, belief: Belief
) -> tuple[Priors, np.ndarray]:
    """Priors that take each coupling's mean and variance halfway to the `belief`, and where that mean still matters."""
    a, b = np.triu_indices(len(support), 1)
    information = np.maximum(fit.information, 1e-3)
    means, variances = fit.couplings / 2, support / (information + priors.precisions) / 2
    for ends in [(a, b), (b, a)]:
        means[ends] += belief.means / 2
        variances[ends] += belief.variances / 2
    # A doubtful pair's posterior is wider than its likelihood, which no Gaussian prior can match.
    least = np.maximum(information / 10, 1)
    precisions = np.maximum(1 / np.maximum(variances, 1e-4 / information) - information, least)
    slopes = precisions * means - fit.scores + information * (means - fit.couplings)
    return Priors(slopes, precisions), np.abs(means) * np.sqrt(information) > _TOLERANCE
