"""Each pair's chance of an edge, given the whole table.

A pair's evidence depends on what is believed of its spins' other couplings, so the two are found in turns, by
expectation propagation. Each regression gives every other coupling a Gaussian prior, chosen so that the coupling gets
the mean and variance of its posterior. A refit with free couplings would waste the samples on doubtful neighbours.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.fitting.refits import Priors, Refit, refit
from symrep.inference.ising.evidence import Evidence, pair_evidence
from symrep.inference.ising.keying import find_keys
from symrep.inference.ising.mixture import PRIOR, Belief, Groups, Laws, group_pairs, infer_laws
from symrep.inference.ising.selection import spin_balances

_NULL_PAIRS = 1000  # the weight of the belief that a score's variance is its information: to within 4.5%
_NEIGHBOUR = 0.8  # a less likely edge closes no triangle, or doubtful ones would vouch for each other
_BLOCK = 10_000  # pairs at a time, each with a number for every law
# These steer the iteration, and were chosen by trial.
_MOST_ROUNDS = 20
_SETTLED = 0.01  # the change of all chances in one round, as a share of the edges
_FIRST_PRECISION = 4.0
_TOLERANCE = 0.1  # in standard errors: of each refit, and the mean coupling from which a pair enters it


class Posterior(NamedTuple):
    """The `evidence` and the `chances` are those of the pairs above the diagonal, by rows.

    The `laws` and the `evidence` are for the spins times their `keys`.
    """

    size: int
    keys: np.ndarray
    closures: np.ndarray  # (N, N)
    laws: Laws
    evidence: Evidence
    groups: Groups
    chances: np.ndarray
    K0: float  # the mean size of an edge's coupling

    @property
    def edges(self) -> float:
        """Their expected number."""
        return float(self.chances.sum())

    @property
    def degree(self) -> float:
        return 2 * self.edges / self.size

    def places(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Of the pairs a < b, in `chances`."""
        return a * (2 * self.size - a - 1) // 2 + b - a - 1


def find_posterior(regressions: Neighbourhoods) -> Posterior:
    N, M = regressions.size, regressions.samples
    a, b = np.triu_indices(N, 1)
    keys = find_keys(regressions)
    if keys.min() < 0:
        regressions = regressions.on(regressions.spins * keys[:, None])
    # Start from a lasso that lets in about one false neighbour for each node.
    lam = -special.ndtri(0.5 / (N + 2)) * abs(regressions.loss.slope) / np.sqrt(M)
    support = regressions.fit(lam * regressions.gradient_noise(), 1e-5).couplings != 0
    priors = Priors(np.zeros((N, N)), np.full((N, N), _FIRST_PRECISION))
    fit, chances, proposal = None, np.zeros(len(a)), PRIOR
    halves = spin_balances(regressions)
    for turn in range(_MOST_ROUNDS):
        fit = refit(regressions.spins, regressions.has_fields, support, _TOLERANCE, fit, priors)
        absences = 1 - chances if turn else 1.0 * ~(support | support.T)[a, b]
        evidence = pair_evidence(_without_overshoot(fit, absences), a, b)
        if turn:
            evidence = _calibrated(evidence, absences)
        closures = _closures(N, 1 - absences)
        traits = np.column_stack([halves[a] + halves[b], closures[a, b]])
        groups = group_pairs(evidence, traits)
        laws, proposal = infer_laws(groups, N, M, proposal)
        belief = _belief(laws, groups, evidence, traits)
        change, chances = np.abs(belief.chances - chances).sum(), belief.chances
        if change < _SETTLED * chances.sum():
            break
        priors, support = _matching_priors(fit, priors, support, belief)
    return Posterior(
        N, keys, closures, laws, evidence, groups, chances, float(belief.sizes.sum() / chances.sum())
    )


def _closures(N: int, chances: np.ndarray) -> np.ndarray:
    (a, b), is_likely = np.triu_indices(N, 1), chances > _NEIGHBOUR
    upper = sparse.csr_array((chances[is_likely], (a[is_likely], b[is_likely])), (N, N), np.float32)
    closures = np.log1p(((upper + upper.T) @ (upper + upper.T)).toarray())
    return closures - closures[a, b].mean()


def _belief(laws: Laws, groups: Groups, evidence: Evidence, traits: np.ndarray) -> Belief:
    """Each pair's. Its group stands in for it, unless its coupling is felt."""
    belief = Belief(*(column[groups.of_pairs] for column in laws.belief(groups.evidence, groups.traits)))
    felt = np.flatnonzero(np.abs(belief.means) * np.sqrt(evidence.information) > _TOLERANCE)
    for part in np.array_split(felt, 1 + len(felt) // _BLOCK):
        for column, exact in zip(belief, laws.belief(evidence.take(part), traits[part]), strict=True):
            column[part] = exact
    return belief


def _without_overshoot(fit: Refit, absences: np.ndarray) -> Refit:
    """With the shift that is common to all scores counted once, in the pairs with these chances of no edge.

    A pair's score holds the other couplings fixed. Where the spins rise and fall together, every pair would make up for
    the same error, which would pass for a weak edge in each. The true step is shorter, by the ratio of the pairs' own
    information to that on a common shift, whose regressor is the sum of the other spins.
    """
    variances = fit.misses * (2 - fit.misses)
    others = (fit.spins.sum(axis=0, dtype=np.int32) - fit.spins).astype(np.float32)
    others -= (np.einsum("im,im->i", variances, others) / np.maximum(variances.sum(axis=1), 1e-9))[:, None]
    apart = max(fit.information.sum() - fit.information.trace(), 1e-9)
    joint = max(float(np.vdot(variances, others**2)), apart)
    overshoot = (fit.scores.sum() - fit.scores.trace()) * (1 / apart - 1 / joint)
    shifts, (a, b) = np.zeros_like(fit.scores), np.triu_indices(len(others), 1)
    shifts[a, b] = shifts[b, a] = overshoot * absences
    return fit._replace(scores=fit.scores - shifts * fit.information)


def _calibrated(evidence: Evidence, absences: np.ndarray) -> Evidence:
    """Scaled so that a score's variance is its information, in the pairs that have these chances of no edge.

    Among thousands of pairs, a variance that is off by 2% would pass for many weak edges.
    """
    squares = evidence.scores**2 / evidence.information
    variance = (absences @ squares + _NULL_PAIRS) / (absences.sum() + _NULL_PAIRS)
    variance = max(variance, 1)  # very rare items fall short of it, which must not strengthen their evidence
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
    return Priors(slopes, precisions), np.abs(means) * np.sqrt(information) > _TOLERANCE / 2
