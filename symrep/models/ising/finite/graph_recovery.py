"""`graph_exact`: the chance that every neighbourhood of a graph is exact at once.

It is not small only where each node errs about once in N data sets, which is too rare to draw. But there the
fit is close to its limit of many samples, so each missed edge and each false positive is a Gaussian tail.
The chance is exp(-hazard), to which an error of chance p adds -log(1 - p). The errors are taken as independent,
except that the two ends of a pair see much the same noise, and that the nodes of a short loop fail together.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.models.ising.finite import bethe_lattice
from symrep.models.ising.finite.draws import Problem
from symrep.models.ising.finite.expected_loss import expected_loss
from symrep.models.ising.finite.graph_statistics import GraphStatistics
from symrep.models.ising.finite.kernels import correction, log_selection_rate
from symrep.models.ising.finite.node_statistics import NodeStatistics, Shells
from symrep.models.ising.graphs.repairs import loops_from_repairs

_LOOP_LENGTHS = range(3, 10)
_MOST_STEPS = 30


class _Tails(NamedTuple):
    """For each node."""

    edge_scores: np.ndarray  # each coupling's distance from 0, in standard deviations
    threshold: np.ndarray  # lam, in standard deviations of an unrelated spin's gradient
    kurtosis: np.ndarray  # of that gradient
    # The noises at a pair's two ends correlate by the product of their correlations with the pair's own s s'.
    shared_noise: np.ndarray  # for a non-neighbour, that is |<m'>| / sqrt(Delta)
    edge_noise: np.ndarray  # and this is for each coupling


def on_graphs(problem: Problem, graph: GraphStatistics) -> np.ndarray:
    """The chance for each realisation. Unless the graph is homogeneous, all of its nodes are there."""
    size = 1 + max(nodes.ids.max() for nodes in graph.by_degree)
    hazard, ends = np.zeros(graph.realisations), []
    for nodes in graph.by_degree:
        tails, ids = _tails(problem, nodes), nodes.ids[:, None]
        by_node = _false_hazard(tails, nodes.non_neighbours)
        hazard += np.bincount(nodes.realisations, by_node, graph.realisations)
        edge = np.minimum(ids, nodes.neighbours) * size + np.maximum(ids, nodes.neighbours)
        columns = (nodes.realisations[:, None], edge, tails.edge_scores, tails.edge_noise)
        ends.append(np.reshape(np.broadcast_arrays(*columns), (4, -1)))
    realisation, edge, score, shared = np.hstack(ends)
    other_end = np.arange(len(edge))
    if not graph.is_homogeneous:
        twins = np.lexsort((edge, realisation)).reshape(-1, 2)
        other_end[twins] = twins[:, ::-1]
    missed = correction("either_end", score, score[other_end], shared * shared[other_end])["chance"]
    hazard += np.bincount(realisation.astype(int), _hazard(missed) / 2, graph.realisations)
    return np.exp(-hazard * problem.N / size)


def on_random_regular(problem: Problem, d: int, K0: float, signs: str) -> np.ndarray:
    """A tree, and a Poisson number of loops of each length and sign: (d - 1)^length / (2 length) in all.

    The simulation's way of drawing a graph adds a few.
    """
    t, loop_signs = math.tanh(K0), bethe_lattice.LOOP_SIGNS[signs]
    kinds = [(length, sign) for length in _LOOP_LENGTHS for sign in loop_signs if d > 1]
    # A node on each kind of loop, which runs through its first two neighbours, and last one on the tree.
    cavity, shape = np.zeros((len(kinds) + 1, d, d)), (len(kinds) + 1, 3 * max(_LOOP_LENGTHS))
    on_loop, on_tree = slice(-1), -1
    loop_shells = Shells(np.zeros(shape), np.zeros(shape), np.ones(shape))
    for row, (length, sign) in enumerate(kinds):
        cavity[row, 0, 1] = cavity[row, 1, 0] = sign * t ** (length - 2)
        for column, values in zip(loop_shells, bethe_lattice.loop_shells(length, sign, t), strict=True):
            column[row, : len(values)] = values
    bulk = bethe_lattice.tree_shells(problem.N, d, t)
    nodes = bethe_lattice.nodes_with_loops(problem.N, d, K0, cavity, bulk)
    tails = _tails(problem, nodes)

    def missed(scores: np.ndarray, noise: np.ndarray) -> np.ndarray:
        return correction("either_end", scores, scores, noise**2)["chance"]

    hazards = _hazard(missed(tails.edge_scores, tails.edge_noise)).sum(axis=1) / 2
    hazards += _false_hazard(tails, nodes.non_neighbours) + _false_hazard(tails, loop_shells)
    lengths = np.array([length for length, _ in kinds], dtype=float)
    expected = (d - 1.0) ** lengths / (2 * lengths) + loops_from_repairs(d)[lengths.astype(int)]
    expected /= len(loop_signs)

    # An edge may lie on a second loop too, and then both shift its score. That counts towards the shorter loop.
    loop, tree = tails.edge_scores[on_loop, :1], tails.edge_scores[on_tree, :1]
    loop_noise, tree_noise = tails.edge_noise[on_loop, :1], tails.edge_noise[on_tree, :1]
    both = missed(loop + loop.T - tree, np.minimum(loop_noise + loop_noise.T - tree_noise, 1))
    joint_effect = both - missed(loop, loop_noise) - missed(loop, loop_noise).T + missed(tree, tree_noise)
    crossings = np.heaviside(lengths - lengths[:, None], 0.5) * 2 * lengths * expected / (problem.N * d)
    added = hazards[on_loop] - hazards[on_tree] + (crossings * joint_effect).sum(axis=1)
    added = np.maximum(added, -hazards[on_tree])
    return np.exp([min(expected @ np.expm1(-lengths * added) - problem.N * hazards[on_tree], 0.0)])


def _hazard(chance: np.ndarray) -> np.ndarray:
    return -np.log1p(-np.minimum(chance, 1 - 1e-15))


def _false_hazard(tails: _Tails, shells: Shells) -> np.ndarray:
    """A node's half of the hazard that either end of one of its pairs selects the other falsely."""
    threshold, (counts, biases, variances) = tails.threshold[:, None], shells
    log_rates = log_selection_rate(threshold, biases, variances, tails.kurtosis[:, None])
    score = np.minimum(threshold * (1 - np.abs(biases)) / np.sqrt(variances), 30)
    either = correction("either_end", score, score, tails.shared_noise[:, None] ** 2)["ratio"]
    return (counts * _hazard(np.exp(log_rates) * either)).sum(axis=1) / 2


def _tails(problem: Problem, nodes: NodeStatistics) -> _Tails:
    """At the J that solves <loss' x> + lam = 0: the fit of endless samples, with every neighbour held in."""
    J, zero = nodes.couplings / 2, np.zeros(len(nodes.ids))
    for _ in range(_MOST_STEPS):
        loss, covariance, slope, with_regressors = expected_loss(nodes, problem.prox, J, chi=zero, Q=zero)
        inverse = np.linalg.inv(loss.hessian + 1e-12 * np.eye(nodes.degree))
        step = np.einsum("sjk,sk->sj", inverse, loss.gradient + problem.lam)
        length = np.abs(step).sum(axis=1, keepdims=True)
        J = J - step / np.maximum(length, 1)
        if length.max() < 1e-4:
            break
    sandwich = np.maximum(np.einsum("sjk,sjk->sj", inverse @ covariance, inverse), 1e-300)
    scores = np.where(length < 1e-4, J / np.sqrt(sandwich / problem.M), -10.0)  # -10 if it diverged
    with_own = np.einsum("sjk,skj->sj", inverse, with_regressors) / np.sqrt(sandwich * (1 - nodes.mean**2))
    return _Tails(
        edge_scores=correction("skewed_score", scores, nodes.mean, problem.M)["score"],
        threshold=problem.lam * np.sqrt(problem.M / loss.Delta),
        kurtosis=(loss.slope_fourth / loss.Delta**2 - 3) / problem.M,
        shared_noise=np.abs(slope) / np.sqrt(loss.Delta),
        edge_noise=np.minimum(np.abs(with_own), 1),
    )
