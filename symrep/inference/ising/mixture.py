"""The law of a network's couplings, learnt from the evidence on all its pairs, and so each pair's chance of an edge.

Counting the edges of a fit would miss the weak ones and overrate the rest. Instead a pair has no edge, or else a
coupling whose size has a gamma law: from an exponential one, with many weak edges, to one of nearly equal sizes.
The laws are averaged by their likelihood, each at its likeliest density of edges.

Rare items may have more edges than common ones, or none. So the log odds of an edge have a slope in a pair's
*balance*: the logarithm of its two spins' deviations, less its mean over the pairs.
"""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from symrep.inference.ising.evidence import Evidence

_SHAPES = np.array([1, 1.5, 2.5, 5, 12, 40, 400.0])
_ODDS = np.array([1, 1, 1, 1, 1, 1, 6])  # beforehand, equal sizes are as likely as all the others together
_TILT_DEVIATION = 1.0  # beforehand: halving a pair's deviations may well halve or double its odds
_STRONGEST = 4.0  # a coupling at which two spins disagree once in 3,000 samples
_WEAKEST = 1.5  # in standard errors: edges of a lower mean size cannot be counted


class Belief(NamedTuple):
    """The posterior of some pairs: the chance of an edge, and the mean and variance of the coupling."""

    chances: np.ndarray
    means: np.ndarray
    variances: np.ndarray
    sizes: np.ndarray  # the mean of |J|


class CouplingLaw(NamedTuple):
    """A pair has an edge with the log odds `log_odds + tilt * balance`, and then one of the `couplings`."""

    log_odds: float
    tilt: float
    couplings: np.ndarray
    weights: np.ndarray  # the chances of the couplings

    def belief(self, evidence: Evidence, balances: np.ndarray) -> Belief:
        absent, present = _likelihoods(evidence, self.couplings)
        powers = np.array([self.couplings**0, self.couplings, self.couplings**2, np.abs(self.couplings)])
        moments = self.weights * powers @ present.T * np.exp(self.log_odds + self.tilt * balances)
        chances, means, squares, sizes = moments / (moments[0] + absent)
        return Belief(chances, means, squares - means**2, sizes)

    def draw(self, evidence: Evidence, rng: np.random.Generator) -> np.ndarray:
        """A coupling for each pair from its posterior, given that it has an edge."""
        logs = evidence.log_likelihood(self.couplings) + np.log(self.weights + 1e-300)
        return self.couplings[np.argmax(logs + rng.gumbel(size=logs.shape), axis=1)]

    def spread(self) -> float:
        """The deviation of an edge's |J|, relative to its mean."""
        sizes = np.abs(self.couplings)
        return float(np.sqrt((sizes / (sizes @ self.weights) - 1) ** 2 @ self.weights))


def fit_law(
    evidence: Evidence, balances: np.ndarray, tilt: float, samples: int
) -> tuple[CouplingLaw, Belief]:
    """The law, and each pair's posterior under it. The tilt is improved from the given one."""
    z = evidence.z_scores()
    members, groups, counts = _alike(evidence, z, balances)
    alike = evidence.take(members)
    sizes = _ladder(0.2 / np.sqrt(samples), _STRONGEST, 1.08)
    couplings = np.concatenate([sizes, -sizes])
    absent, present = _likelihoods(alike, couplings)

    weakest = min(_WEAKEST / np.sqrt(np.median(evidence.information)), 0.5)
    centres = _ladder(weakest, _STRONGEST, 1.05)[:, None, None]
    bounds = np.concatenate([[0], np.sqrt(sizes[1:] * sizes[:-1]), [np.inf]])
    shapes = _SHAPES[:, None]
    laws = np.diff(special.gammainc(shapes, shapes * bounds / centres)).reshape(-1, len(sizes))
    clear = z[np.abs(z) > -special.ndtri(0.25 / len(z))]  # beyond what chance gives to any pair
    positive = (np.count_nonzero(clear > 0) + 1) / (len(clear) + 2)
    laws = np.hstack([positive * laws, (1 - positive) * laws])

    log_odds, likelihoods = _likeliest_odds(
        absent, laws @ present.T + 1e-300, tilt * balances[members], counts
    )
    shares = special.softmax(likelihoods + np.tile(np.log(_ODDS), len(centres)))
    weights = shares @ laws
    # A recall divides by the number of edges, so it is the odds against an edge that are averaged.
    start = (-np.log(shares @ np.exp(-log_odds)), tilt)
    law = CouplingLaw(
        *_tilted(absent, present @ weights, balances[members], counts, *start), couplings, weights
    )
    belief = Belief(*(column[groups] for column in law.belief(alike, balances[members])))
    # A group's member stands in only for pairs that are all but surely absent.
    matter = np.flatnonzero(belief.chances > 0.01)
    for column, exact in zip(belief, law.belief(evidence.take(matter), balances[matter]), strict=True):
        column[matter] = exact
    return law, belief


def _ladder(low: float, high: float, ratio: float) -> np.ndarray:
    return np.geomspace(low, high, int(np.log(high / low) / np.log(ratio)) + 2)


def _alike(
    evidence: Evidence, z: np.ndarray, balances: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Group pairs with nearly the same evidence: a member of each group, each pair's group, and the groups' sizes."""
    key = np.zeros(len(z), np.int64)
    for feature in (
        np.arcsinh(z / 4) * 50,
        np.log(evidence.information) * 5,
        evidence.skews * 2,
        balances * 3,
    ):
        key = key * 4096 + np.round(feature).astype(np.int64)
    _, members, groups, counts = np.unique(key, return_index=True, return_inverse=True, return_counts=True)
    return members, groups, counts


def _likelihoods(evidence: Evidence, couplings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of no edge and of each coupling, scaled so that a pair's greatest is 1."""
    logs = evidence.log_likelihood(couplings)
    top = logs.max(axis=1, initial=0.0)
    # The floor keeps subnormal numbers, which are slow, out of the products.
    return np.exp(np.maximum(-top, -200)), np.exp(np.maximum(logs - top[:, None], -200))


def _likeliest_odds(
    absent: np.ndarray, present: np.ndarray, offsets: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Under each law, a row of `present`, the likeliest log odds of an edge and their log likelihood.

    Each pair adds its offset to them. Half an edge and half a gap are added to the counts, which keeps them finite.
    """
    absent, offsets, counts = (
        np.append(absent, [0, 1]),
        np.append(offsets, [0, 0]),
        np.append(counts, [0.5, 0.5]),
    )
    present, factors = np.hstack([present, np.tile([1.0, 0.0], (len(present), 1))]), np.exp(offsets)
    log_odds = np.full(len(present), special.logit(counts @ (absent < 0.02) / counts.sum()))
    for _ in range(8):  # Newton's method, in steps of at most 1
        odds = np.outer(np.exp(log_odds), factors)
        edge = odds * present
        before, after = odds / (1 + odds), edge / (edge + absent)
        slope = (after - before) @ counts
        curvature = (before * (1 - before) - after * (1 - after)) @ counts
        log_odds += slope / np.maximum(curvature, np.abs(slope) + 1e-9)
    odds = np.outer(np.exp(log_odds), factors)
    return log_odds, np.log((odds * present + absent) / (1 + odds)) @ counts


def _tilted(
    absent: np.ndarray,
    present: np.ndarray,
    balances: np.ndarray,
    counts: np.ndarray,
    log_odds: float,
    tilt: float,
) -> tuple[float, float]:
    """The likeliest tilt, and the log odds with it. They turn about the pairs that say the most about the density."""
    before = special.expit(log_odds + tilt * balances)
    after = before * present / (before * present + (1 - before) * absent)
    telling = counts * (after - before) ** 2 + 1e-12
    pivot = telling @ balances / telling.sum()

    def cost(new: float) -> float:
        odds = np.exp(log_odds + tilt * pivot + new * (balances - pivot))
        return float(
            (new / _TILT_DEVIATION) ** 2 / 2 - np.log((odds * present + absent) / (1 + odds)) @ counts
        )

    new = float(optimize.minimize_scalar(cost, bounds=(-5, 5), options={"xatol": 0.01}).x)
    return float(log_odds + (tilt - new) * pivot), new
