"""The law of a network's couplings, learnt from the evidence on all its pairs, and so each pair's chance of an edge.

Counting the edges of a fit would miss the weak ones and overrate the rest. Instead a pair has no edge, or else a
coupling whose size has a generalised gamma law. Eight numbers make a law, and `_laws_at` states their prior:

    density     the chance of an edge for a pair of average traits
    two tilts   the slopes of an edge's log odds in the pair's traits
    scale       the likeliest size of an edge's coupling, on a logarithmic axis
    spread      of the sizes on that axis
    skew        1 for Weibull's laws, which have many weak edges: a spread of 1 is the exponential law.
                0 is the lognormal law, and -1 Frechet's, which has a few strong edges and no weak ones
    relative    whether the sizes are absolute, or in units of each pair's noise, so that rare items couple strongly
    positive    the share of the edges whose coupling is positive

A pair has two *traits*, each less its mean over the pairs. Its balance is the logarithm of its two spins' deviations:
rare items may have more edges, or none. Its closure is log(1 + the expected number of their common neighbours): the
edges of a questionnaire come in clusters, and those of a lattice never close a triangle.

A table with few edges says little about the law, and its likeliest law would take noise for many weak edges. So every
chance is averaged over the posterior of the laws, by adaptive importance sampling.
"""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from symrep.inference.ising.evidence import Evidence

_TYPICAL_SIZE = 0.5  # of a lone edge, give or take a factor e
_SPREADS = (
    0.05,
    1.25,
)  # from the least that the ladder of sizes resolves, to somewhat past the exponential law
_STRONGEST = 4.0  # a coupling at which two spins disagree once in 3,000 samples
_NUMBERS = 8  # that make a law
_LAWS = 512  # in the sample
_EFFECTIVE = 64  # the least effective size of the weighted sample
_MOST_ADAPTATIONS = 30
_TAILS = 5  # the degrees of freedom of the Student law that proposes the sample


class Belief(NamedTuple):
    """The posterior of some pairs: the chance of an edge, and the mean and variance of the coupling."""

    chances: np.ndarray
    means: np.ndarray
    variances: np.ndarray
    sizes: np.ndarray  # the mean of |J|


class Laws(NamedTuple):
    """Under law k a pair has an edge with the log odds `log_odds[k] + tilts[k] @ traits`.

    Its coupling is then one of the `couplings`, with the chances `weights[k]`. Their second half are relative ones.
    """

    couplings: np.ndarray
    shares: np.ndarray  # each law's posterior chance
    log_odds: np.ndarray
    tilts: np.ndarray
    weights: np.ndarray

    def odds(self, traits: np.ndarray) -> np.ndarray:
        """Before a pair's own evidence: a row for each law, and a column for each pair."""
        return np.exp(self.log_odds[:, None] + self.tilts @ traits.T)

    def chances(self, evidence: Evidence, traits: np.ndarray) -> np.ndarray:
        """Of an edge: a row for each law, and a column for each pair."""
        absent, present = _likelihoods(evidence, _for_pairs(self.couplings, traits))
        edge = self.odds(traits) * (self.weights @ present.T)
        return edge / (edge + absent)

    def belief(self, evidence: Evidence, traits: np.ndarray) -> Belief:
        """Averaged over the laws."""
        J = _for_pairs(self.couplings, traits)
        absent, present = _likelihoods(evidence, J)
        odds = self.odds(traits)
        factors = self.shares[:, None] * odds / (odds * (self.weights @ present.T) + absent)
        masses = factors.T @ self.weights * present
        means, squares, sizes = (np.einsum("ij,ij->i", masses, f) for f in (J, J**2, np.abs(J)))
        return Belief(masses.sum(axis=1), means, squares - means**2, sizes)

    def thinned(self, count: int) -> "Laws":
        """That many laws of equal share, taken evenly from the sparsest to the densest."""
        order = np.argsort(self.log_odds)
        taken = order[np.searchsorted(self.shares[order].cumsum(), (np.arange(count) + 0.5) / count)]
        shares = np.full(count, 1 / count)
        return Laws(self.couplings, shares, self.log_odds[taken], self.tilts[taken], self.weights[taken])

    def bias(self) -> float:
        """The size of the mean of an edge's sign: 1 if all signs are alike."""
        return abs(float(self.shares @ self.weights @ np.sign(self.couplings)))

    def spread(self) -> float:
        """The mean absolute deviation of an edge's |J|, relative to its mean."""
        sizes, weights = np.abs(self.couplings), self.shares @ self.weights
        return float(np.abs(sizes / (sizes @ weights) - 1) @ weights)


class Groups(NamedTuple):
    """Pairs with nearly the same evidence are computed once."""

    evidence: Evidence  # the mean of each group's
    traits: np.ndarray
    counts: np.ndarray
    of_pairs: np.ndarray  # each pair's group


class Proposal(NamedTuple):
    """A Student law of the eight numbers, in coordinates where their prior is standard normal."""

    centre: np.ndarray
    root: np.ndarray  # of its scale matrix


PRIOR = Proposal(np.zeros(_NUMBERS), np.eye(_NUMBERS))


def group_pairs(evidence: Evidence, traits: np.ndarray) -> Groups:
    key = np.zeros(len(traits), np.int64)
    for feature in (
        np.arcsinh(evidence.z_scores() / 4) * 50,
        np.log(evidence.information) * 5,
        evidence.skews * 2 + np.sign(evidence.skews),  # the signs apart, so that no mean is 0
        *traits.T * 3,
    ):
        key = key * 2048 + np.round(feature).astype(np.int64)
    _, of_pairs, counts = np.unique(key, return_inverse=True, return_counts=True)
    means = np.array([np.bincount(of_pairs, column) / counts for column in (*evidence, *traits.T)])
    return Groups(Evidence(*means[:3]), means[3:].T, counts, of_pairs)


def infer_laws(groups: Groups, N: int, M: int, proposal: Proposal) -> tuple[Laws, Proposal]:
    """A weighted sample of the laws' posterior, and the proposal that gave it, which suits similar evidence too."""
    lowest = 0.2 / np.sqrt(M)  # no table can tell a smaller coupling from this one
    sizes = np.geomspace(lowest, _STRONGEST, int(np.log(_STRONGEST / lowest) / np.log(1.08)) + 2)
    absent, present = _likelihoods(groups.evidence, _for_pairs(_couplings(sizes), groups.traits))
    rng = np.random.default_rng(0)
    steps = rng.normal(size=(_LAWS, _NUMBERS)) / np.sqrt(rng.chisquare(_TAILS, (_LAWS, 1)) / _TAILS)
    log_proposal = -(_TAILS + _NUMBERS) / 2 * np.log1p((steps**2).sum(axis=1) / _TAILS)
    for _ in range(_MOST_ADAPTATIONS):
        points = proposal.centre + steps @ proposal.root.T
        laws = _laws_at(points, sizes, N)
        odds = laws.odds(groups.traits)
        log_likelihoods = np.log((odds * (laws.weights @ present.T) + absent) / (1 + odds)) @ groups.counts
        log_shares = log_likelihoods - (points**2).sum(axis=1) / 2 - log_proposal
        if _effective_size(log_shares) >= _EFFECTIVE:
            break
        proposal = _adapted(points, log_shares)
    shares = special.softmax(log_shares)
    kept = shares > 0.01 / _LAWS
    shares = shares[kept] / shares[kept].sum()
    return Laws(laws.couplings, shares, laws.log_odds[kept], laws.tilts[kept], laws.weights[kept]), proposal


def _laws_at(points: np.ndarray, sizes: np.ndarray, N: int) -> Laws:
    """The laws at these points, for N spins. Standard normal points give the prior."""
    points = np.clip(points, -6, 6)
    fullness, unevenness, weakness, agreement = special.ndtr(points[:, :4].T)
    # Equal signs are as likely as all unequal ones together, and so are equal sizes, and Weibull's laws.
    positive = np.interp(agreement, [1 / 4, 3 / 4], [1e-3, 1 - 1e-3])[:, None]
    spreads = np.interp(unevenness, [1 / 2, 1], _SPREADS)
    # Half of all networks have an edge or so. Some couple every pair, as a hidden common cause does, and then their
    # signs agree. In the others every order of magnitude of the number of edges is equally likely.
    complete = np.interp(np.abs(2 * positive[:, 0] - 1), [3 / 4, 1], [0, 1 / 8])  # the chance of that
    pairs, magnitudes = N * (N - 1) / 2, np.clip((fullness - 1 / 2) / (1 / 2 - complete), 0, 1)
    densities = (1 - 0.01 / pairs) * (pairs + 1) ** (magnitudes - 1)
    # A spin's couplings share its variance, so they weaken as the root of its degree.
    scales = _TYPICAL_SIZE / np.sqrt(1 + densities * (N - 1)) * np.exp(points[:, 4])
    weights = _size_weights(sizes, scales, spreads, np.interp(weakness, [0, 1 / 2], [-1, 1]))
    signed, is_relative = np.hstack([positive * weights, (1 - positive) * weights]), points[:, 7:] > 0
    return Laws(
        _couplings(sizes),
        np.full(len(points), 1 / len(points)),
        special.logit(densities),
        2
        * points[:, 5:7],  # at a tilt of 2 in the balance, a pair's odds are in proportion to its information
        np.hstack([signed * ~is_relative, signed * is_relative]),
    )


def _size_weights(
    sizes: np.ndarray, scales: np.ndarray, spreads: np.ndarray, skews: np.ndarray
) -> np.ndarray:
    """A row for each generalised gamma law, with the chances of a geometric ladder of sizes."""
    skews = np.where(np.abs(skews) < 1e-4, 1e-4, skews)[:, None]
    scaled = np.minimum(skews * np.log(sizes / scales[:, None]) / spreads[:, None], 50)
    logs = (scaled - np.expm1(scaled)) / skews**2
    weights = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -100))
    # The lowest rung stands for all below it, as a geometric series.
    weights[:, 0] /= -np.expm1(np.minimum(logs[:, 0] - logs[:, 1], -0.04))
    return weights / weights.sum(axis=1, keepdims=True)


def _effective_size(log_shares: np.ndarray) -> float:
    shares = np.exp(log_shares - log_shares.max())
    return float(shares.sum() ** 2 / (shares @ shares))


def _adapted(points: np.ndarray, log_shares: np.ndarray) -> Proposal:
    """With the mean and covariance of the weighted points. The weights are first flattened until enough count."""
    power = optimize.brentq(lambda power: _effective_size(power * log_shares) - _EFFECTIVE, 0, 1)
    shares = special.softmax(power * log_shares)
    return Proposal(shares @ points, np.linalg.cholesky(np.cov(points.T, aweights=shares)))


def _couplings(sizes: np.ndarray) -> np.ndarray:
    return np.tile(np.append(sizes, -sizes), 2)


def _for_pairs(couplings: np.ndarray, traits: np.ndarray) -> np.ndarray:
    """A row for each pair, with the relative couplings in its own units."""
    factors = np.repeat(np.exp(traits[:, :1] * [0, -1]), len(couplings) // 2, axis=1)
    return np.clip(couplings * factors, -_STRONGEST, _STRONGEST)


def _likelihoods(evidence: Evidence, couplings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of no edge and of each coupling, scaled so that a pair's greatest is 1."""
    logs = evidence.log_likelihood(couplings)
    top = logs.max(axis=1, initial=0.0)
    # The floor keeps subnormal numbers, which are slow, out of the products.
    return np.exp(np.maximum(-top, -200)), np.exp(np.maximum(logs - top[:, None], -200))
