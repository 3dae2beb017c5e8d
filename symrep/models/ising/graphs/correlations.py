"""Spin correlations on a given graph: exact on a forest, and sampled where there are loops."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from symrep.models.ising.graphs import bethe
from symrep.models.ising.graphs.families import Graph
from symrep.models.ising.graphs.sampler import CHAINS, Chains
from symrep.native.jit import FAST, jit

_ROUNDS_AT_ONCE = 16
_PROPAGATIONS = 2


def is_forest(graph: Graph) -> bool:
    """Whether joining the edges one by one never closes a loop."""
    roots = list(range(graph.size))
    for ends in graph.edges.tolist():
        for side in (0, 1):
            while roots[ends[side]] != ends[side]:
                roots[ends[side]] = ends[side] = roots[roots[ends[side]]]
        if ends[0] == ends[1]:
            return False
        roots[ends[0]] = ends[1]
    return True


def forest_correlations(graph: Graph) -> np.ndarray:
    """The product of tanh J along the path between two nodes, as the inverse of the Bethe Hessian."""
    return np.linalg.inv(_bethe_hessian(graph))


def _bethe_hessian(graph: Graph) -> np.ndarray:
    hessian = replace(graph, weights=-np.sinh(2 * graph.weights) / 2).matrix()
    squares = np.bincount(graph.edges.ravel(), np.repeat(np.sinh(graph.weights) ** 2, 2), graph.size)
    return hessian + np.diag(1 + squares)


def consistent_correlations(graph: Graph) -> np.ndarray:
    """For weak loops, by expectation propagation: a Gaussian law whose edges' moments are those of Ising pairs.

    It starts as the Bethe Hessian's. Each edge's spins feel a cavity coupling through the rest of the graph, which adds
    to their own, and the Gaussian's terms for that edge and for each spin are moved to match.
    """
    precision, (first, second) = _bethe_hessian(graph).astype(np.float32), graph.edges.T
    for _ in range(_PROPAGATIONS):
        covariance = np.linalg.inv(precision)
        variances = covariance.diagonal()
        c = covariance[first, second] / np.sqrt(variances[first] * variances[second])
        direct = c / (1 - c * c) / np.sqrt(variances[first] * variances[second])
        wanted = np.tanh(graph.weights + direct + precision[first, second])
        precision[first, second] = precision[second, first] = (
            precision[first, second] + direct - wanted / (1 - wanted**2)
        )
        by_edge = wanted**2 / (1 - wanted**2) - (c * c / (1 - c * c)) / variances[graph.edges.T]
        precision[np.diag_indices(graph.size)] += (
            1 - 1 / variances + np.bincount(graph.edges.T.ravel(), by_edge.ravel(), graph.size)
        )
    covariance = np.linalg.inv(precision)
    return covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))


def moments_in_fields(graph: Graph, samples: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The spins' means, and their Pearson correlations."""
    assert graph.fields is not None
    if not is_forest(graph):
        return _sampled_moments(graph, samples, rng)
    means = bethe.means_in(graph, graph.fields)
    # Along a path Pearson's correlations multiply, as tanh J does without fields.
    return means, forest_correlations(
        replace(graph, weights=np.arctanh(bethe.edge_correlations(graph, means)))
    )


def sampled_means(graph: Graph, samples: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The spins' means, and their standard errors from the scatter of the chains."""
    by_block = [
        means.reshape(graph.size, -1, CHAINS).mean(axis=1, dtype=float)
        for _, means in _conditional_means(graph, samples, rng)
    ]
    by_chain = np.mean(by_block, axis=0)
    return by_chain.mean(axis=1), by_chain.std(axis=1) / CHAINS**0.5


def sampled_correlations(graph: Graph, samples: int, rng: np.random.Generator) -> np.ndarray:
    return _sampled_moments(graph, samples, rng)[1]


def _conditional_means(
    graph: Graph, samples: int, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Blocks of sampled spins, with each spin's mean given all the others."""
    chains, adjacency = Chains(graph, rng), graph.adjacency()
    means = np.empty((graph.size, _ROUNDS_AT_ONCE * CHAINS), np.float32)
    for _ in range(-(-samples // means.shape[1])):
        # The conditional means forget faster than the spins, so a shorter gap wastes less.
        words = chains.run(_ROUNDS_AT_ONCE, -(-chains.gap // 3))
        spins = 1 - 2 * np.unpackbits(words.view(np.uint8), axis=1).astype(np.float32)
        _local_fields(*adjacency, spins, means)
        if graph.fields is not None:
            means += graph.fields[:, None].astype(np.float32)
        yield spins, np.tanh(means, out=means)


def _sampled_moments(graph: Graph, samples: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """By Rao-Blackwell, each s s' is replaced by its mean given the other spins, which varies far less.

    The Bethe approximation would not do: it misses an edge's correlation by 0.05 among triangles.
    """
    pairs, edges = np.zeros((graph.size, graph.size)), np.zeros(len(graph.edges))
    centres, shifts, count = np.zeros(graph.size, np.float32), np.zeros(graph.size), 0
    for spins, means in _conditional_means(graph, samples, rng):
        if graph.fields is not None and not count:  # products about a rough mean vary less
            centres = means.mean(axis=1)
        _add_edge_means(graph.edges, np.tanh(graph.weights), spins, means, centres, edges)
        if graph.fields is not None:
            means -= centres[:, None]
            shifts += means.sum(axis=1, dtype=float)
        pairs += means @ means.T
        count += means.shape[1]
    first, second = graph.edges.T
    pairs[first, second] = pairs[second, first] = edges
    pairs /= count
    means = np.clip(centres + shifts / count, -1 + 1e-6, 1 - 1e-6)
    if graph.fields is not None:
        pairs = (pairs - np.outer(shifts, shifts) / count**2) / np.sqrt(np.outer(1 - means**2, 1 - means**2))
    np.fill_diagonal(pairs, 1.0)
    # Single precision is far finer than their noise, and twice as fast to multiply.
    return means, _positive_definite(pairs, 0.02 / np.cosh(graph.weights).max() ** 2).astype(np.float32)


def _positive_definite(correlations: np.ndarray, least: float) -> np.ndarray:
    """Near the transition, noise can push the smallest eigenvalues below zero. Lift them to `least`."""
    try:
        np.linalg.cholesky(correlations - least * np.eye(len(correlations)))
    except np.linalg.LinAlgError:
        values, vectors = np.linalg.eigh(correlations)
        lifted = (vectors * np.maximum(values, least)) @ vectors.T
        return lifted / np.sqrt(np.outer(lifted.diagonal(), lifted.diagonal()))
    return correlations


@jit(fastmath=FAST)
def _local_fields(
    starts: np.ndarray, neighbours: np.ndarray, weights: np.ndarray, spins: np.ndarray, fields: np.ndarray
) -> None:
    for i in range(len(spins)):
        for m in range(spins.shape[1]):
            fields[i, m] = 0.0
        for k in range(starts[i], starts[i + 1]):
            j, weight = neighbours[k], np.float32(weights[k])
            for m in range(spins.shape[1]):
                fields[i, m] += weight * spins[j, m]


@jit(fastmath=FAST)
def _add_edge_means(
    edges: np.ndarray,
    t: np.ndarray,
    spins: np.ndarray,
    means: np.ndarray,
    centres: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Add up each edge's <(s - centre)(s' - centre')> given all other spins, from each spin's conditional mean."""
    for e in range(len(edges)):
        i, j, total = edges[e, 0], edges[e, 1], 0.0
        for m in range(spins.shape[1]):
            # The cavity magnetisations, of each end without the other, by the addition rule for tanh.
            first = (means[i, m] - t[e] * spins[j, m]) / (1 - t[e] * spins[j, m] * means[i, m])
            second = (means[j, m] - t[e] * spins[i, m]) / (1 - t[e] * spins[i, m] * means[j, m])
            crossed = centres[j] * (first + t[e] * second) + centres[i] * (second + t[e] * first)
            total += (t[e] + first * second - crossed) / (1 + t[e] * first * second)
        totals[e] += total + spins.shape[1] * np.float64(centres[i]) * centres[j]
