"""The chance that every neighbourhood of a graph is exact at once.

It is not small only where each node errs about once in N data sets, which is too rare to draw. But there the
fit is close to its limit of many samples, so each missed edge and each false positive is a Gaussian tail.
These are nearly independent, except that the two ends of a pair see much the same noise, and that the nodes
of a short loop fail together.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.models.ising.finite import regular
from symrep.models.ising.finite.corrections import correction
from symrep.models.ising.finite.draws import Problem
from symrep.models.ising.finite.population import population
from symrep.models.ising.finite.sites import Sites
from symrep.models.ising.finite.surroundings import Surroundings

_LOOP_LENGTHS = range(3, 10)
_MOST_STEPS = 30


class _Risks(NamedTuple):
    """For each site. A score is a distance from failure, in standard deviations."""

    edge_scores: np.ndarray
    threshold: np.ndarray  # the score of an unrelated spin
    kurtosis: np.ndarray
    likeness: np.ndarray  # the correlation of the node's spin with its fit's residual


def on_graphs(problem: Problem, around: Surroundings) -> np.ndarray:
    """The chance for each replica. Unless the nodes are alike, all of them are among the sites."""
    size = 1 + max(sites.nodes.max() for sites in around.classes)
    hazard, ends = np.zeros(around.replicas), []
    for sites in around.classes:
        risks = _risks(problem, sites)
        hazard += np.bincount(sites.replicas, _false_hazard(risks, *sites.all_shells), around.replicas)
        nodes = sites.nodes[:, None]
        pair = np.minimum(nodes, sites.neighbours) * size + np.maximum(nodes, sites.neighbours)
        columns = (sites.replicas[:, None], pair, risks.edge_scores, risks.likeness[:, None])
        ends.append(np.reshape(np.broadcast_arrays(*columns), (4, -1)))
    replica, pair, score, likeness = np.hstack(ends)
    other = np.arange(len(pair))
    if not around.are_alike:
        twins = np.lexsort((pair, replica)).reshape(-1, 2)
        other[twins] = twins[:, ::-1]
    missed = correction("either_end", score, score[other], likeness * likeness[other])[0]
    hazard += np.bincount(replica.astype(int), _hazard(missed) / 2, around.replicas)
    return np.exp(-hazard * problem.N / size)


def on_random_regular(problem: Problem, d: int, K0: float, signs: str) -> np.ndarray:
    """A tree, and a Poisson number of loops of each length and sign: (d - 1)^length / (2 length) in all."""
    t, choices = math.tanh(K0), (1, -1) if signs == "random" else (1,)
    kinds = [(length, sign) for length in _LOOP_LENGTHS for sign in choices if d > 1]
    # A site on each kind of loop, and last one on none.
    loops, rings = np.zeros((len(kinds) + 1, d, d)), np.zeros((len(kinds) + 1, 3 * max(_LOOP_LENGTHS), 3))
    rings[:, :, 2] = 1.0
    for row, (length, sign) in enumerate(kinds):
        loops[row, 0, 1] = loops[row, 1, 0] = sign * t ** (length - 2)
        shells = regular.ring_shells(length, sign, t)
        rings[row, : len(shells)] = shells
    sites = regular.regular_sites(problem.N, d, K0, loops, regular.tree_shells(problem.N, d, t))
    risks = _risks(problem, sites)

    def missed(scores: np.ndarray) -> np.ndarray:
        return correction("either_end", scores, scores, risks.likeness[-1] ** 2)[0]

    hazards = _hazard(missed(risks.edge_scores)).sum(axis=1) / 2
    hazards += _false_hazard(risks, *sites.all_shells) + _false_hazard(risks, *rings.transpose(2, 0, 1))
    lengths = np.array([length for length, _ in kinds], dtype=float)
    expected = (d - 1.0) ** lengths / (2 * lengths * len(choices))

    # An edge may lie on a second loop too, and then both shift its score. The shorter loop takes the blame.
    on_loop, on_tree = risks.edge_scores[:-1, :1], risks.edge_scores[-1:, :1]
    together = missed(on_loop + on_loop.T - on_tree) - missed(on_loop) - missed(on_loop.T) + missed(on_tree)
    crossings = np.heaviside(lengths - lengths[:, None], 0.5) * 2 * lengths * expected / (problem.N * d)
    added = np.maximum(hazards[:-1] - hazards[-1] + (crossings * together).sum(axis=1), -hazards[-1])
    return np.exp([min(expected @ np.expm1(-lengths * added) - problem.N * hazards[-1], 0.0)])


def _hazard(chance: np.ndarray) -> np.ndarray:
    return -np.log1p(-np.minimum(chance, 1 - 1e-15))


def _false_hazard(risks: _Risks, counts: np.ndarray, biases: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """A node's half of the pairs that either end selects falsely."""
    threshold = risks.threshold[:, None]
    rates = np.exp(correction("rate", threshold, biases, variances, risks.kurtosis[:, None]))
    score = np.minimum(threshold * (1 - np.abs(biases)) / np.sqrt(variances), 30)
    ends = correction("either_end", score, score, risks.likeness[:, None] ** 2)[1]
    return (counts * _hazard(rates * ends)).sum(axis=1) / 2


def _risks(problem: Problem, sites: Sites) -> _Risks:
    """From the fit with endless samples and every neighbour held in, even at a negative coupling."""
    J, zero = sites.couplings / 2, np.zeros(len(sites.nodes))
    for _ in range(_MOST_STEPS):
        limit = population(sites, problem.prox, J, zero, zero)
        inverse = np.linalg.inv(limit.hessian + 1e-12 * np.eye(sites.degree))
        step = np.einsum("sjk,sk->sj", inverse, limit.gradient + problem.lam)
        longest = np.abs(step).sum(axis=1, keepdims=True)
        J = J - step / np.maximum(longest, 1)
        if longest.max() < 1e-4:
            break
    spread = np.sqrt(
        np.maximum(np.einsum("sjk,sjk->sj", inverse @ limit.scatter, inverse), 1e-300) / problem.M
    )
    Delta, fourth = limit.moments.T[:2]
    return _Risks(
        correction(
            "miss_score",
            np.where(longest < 1e-4, J / spread, -10.0),  # a fit that runs off has lost its edges
            sites.mean,
            problem.M,
        ),
        problem.lam * np.sqrt(problem.M / Delta),
        (fourth / Delta**2 - 3) / problem.M,
        np.abs(limit.slope) / np.sqrt(Delta),
    )
