"""The joint law of the spins that one node is regressed on, where spins have means.

An unpenalised field lets every regressor be centred: x_j = sign(J_j) s_0 (s_j - m_j). The field is then the coupling
of one more regressor, s_0 itself, which comes last. Otherwise all is as in `node_statistics`.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np

from symrep.models.ising.finite.node_statistics import NEAR, NodeStatistics, alike_nodes, patterns
from symrep.models.ising.graphs.families import Graph

_MOST_LISTED = 10  # neighbours, all of whose patterns are listed. More get as many quasi-random ones
_STRATA = 24  # of the bulk, each of which one spin stands for


@dataclass(frozen=True, eq=False)
class NodesInFields(NodeStatistics):
    """`regression` and `bulk_loading` have a last column of zeros, for the field."""

    own_mean: np.ndarray  # (nodes,) m_0
    own_field: np.ndarray  # (nodes,) the true one
    neighbour_means: np.ndarray  # (nodes, d) sign(J_j) m_j
    other_means: (
        np.ndarray
    )  # (nodes, near + strata) m_k of the near spins, then of those that stand for the bulk
    other_regression: np.ndarray  # (nodes, near + strata, d) their B

    @property
    def pattern_count(self) -> int:
        return pattern_count(self.degree)

    @functools.cached_property
    def regressors(self) -> np.ndarray:
        """(nodes, patterns, d + 1): x for each pattern of the neighbours with s_0 = 1, and then with s_0 = -1."""
        centred = self._neighbour_law[0] - self.neighbour_means[:, None]
        up = np.concatenate([centred, np.ones((*centred.shape[:2], 1))], axis=2)
        return np.concatenate([up, -up], axis=1)

    @functools.cached_property
    def pattern_chances(self) -> np.ndarray:
        """Given its neighbours, the node's own spin follows its exact law."""
        spins, chances = self._neighbour_law
        own = np.tanh(self.own_field[:, None] + (spins * self.couplings[:, None]).sum(axis=2))
        chances = chances / chances.sum(axis=1, keepdims=True)
        return np.hstack([chances * (1 + own), chances * (1 - own)]) / 2

    @functools.cached_property
    def _neighbour_law(self) -> tuple[np.ndarray, np.ndarray]:
        """Patterns of the neighbours' spins, and their weights. The law is exact on a tree.

        The node's own spin comes first, and each neighbour's mean is linear in the spins before it.
        """
        count, d = self.mean.shape
        means, covariance = (
            np.column_stack([self.own_mean, self.neighbour_means]),
            np.empty((count, d + 1, d + 1)),
        )
        covariance[:, 0, 0], covariance[:, 1:, 1:] = 1 - self.own_mean**2, self.products
        covariance[:, 0, 1:] = covariance[:, 1:, 0] = self.mean
        factor = np.linalg.cholesky(covariance)
        slopes = np.eye(d + 1) - np.linalg.inv(factor / np.einsum("sjj->sj", factor)[:, None])
        if d <= _MOST_LISTED:
            spins = patterns(d + 1)
            expected = means[:, None] + (spins - means[:, None]) @ slopes.swapaxes(1, 2)
            joint = np.clip((1 + spins * expected) / 2, 1e-12, 1).prod(axis=2)
            return spins[None, ::2, 1:], joint[:, ::2] + joint[:, 1::2]
        from scipy.stats import qmc

        points = qmc.Sobol(d + 1, seed=0).random_base2(_MOST_LISTED)
        shifts = np.random.default_rng(self.ids).random((count, d + 1))
        centred = np.zeros((count, len(points), d + 1))
        for j in range(d + 1):
            expected = means[:, j, None] + np.einsum("spk,sk->sp", centred[:, :, :j], slopes[:, j, :j])
            is_up = (points[:, j] + shifts[:, j, None]) % 1 < (1 + expected) / 2
            centred[:, :, j] = np.where(is_up, 1, -1) - means[:, j, None]
        return (centred + means[:, None])[:, :, 1:], np.ones(centred.shape[:2])


def pattern_count(degree: int) -> int:
    return 2 << min(degree, _MOST_LISTED)


def in_fields(
    graph: Graph, means: np.ndarray, correlations: np.ndarray, *, N: float, realisation: int, most: int | None
) -> list[NodeStatistics]:
    """The first `most` nodes of a graph that stands for one of N."""
    assert graph.fields is not None
    deviations = np.sqrt(1 - means**2)
    covariance = correlations * np.outer(deviations, deviations)
    return [
        NodesInFields(
            *(ids, np.full(len(ids), realisation), neighbours, np.abs(J)),
            own_field=graph.fields[ids],
            **_law(means, covariance, ids, neighbours, np.sign(J), N),
        )
        for ids, neighbours, J in alike_nodes(graph, most)
    ]


def _law(
    means: np.ndarray,
    covariance: np.ndarray,
    ids: np.ndarray,
    neighbours: np.ndarray,
    signs: np.ndarray,
    N: float,
) -> dict[str, np.ndarray]:
    count, d = neighbours.shape
    rows, variances = np.arange(count)[:, None], covariance.diagonal()
    cross = covariance[neighbours] * signs[:, :, None]
    products = np.take_along_axis(cross, neighbours[:, None], axis=2) * signs[:, None]
    regression = np.linalg.inv(products) @ cross
    explained, bias = np.einsum("sjk,sjk->sk", regression, cross), regression.sum(axis=1)
    residual = np.maximum(variances - explained, 1e-6 * variances)
    closeness = bias**2 + explained / variances / 2
    closeness[rows, neighbours] = closeness[rows, ids[:, None]] = -1.0
    ranked = np.argsort(-closeness, axis=1)[:, : len(means) - 1 - d]
    near, bulk = ranked[:, :NEAR], ranked[:, NEAR:]
    among_near = covariance[near[:, :, None], near[:, None]]

    # Strata of the bulk grow from the spin that is most easily selected, and each one's median stands for it.
    ease = np.sqrt(residual[rows, bulk]) / np.maximum(1 - np.abs(bias[rows, bulk]), 1e-3)
    bulk = np.take_along_axis(bulk, np.argsort(-ease, axis=1), axis=1)
    bounds = np.unique(np.rint(bulk.shape[1] * np.linspace(0, 1, _STRATA + 1) ** 2).astype(int))
    medians, counts = bulk[:, (bounds[:-1] + bounds[1:] - 1) // 2], np.diff(bounds).astype(float)
    counts[-1:] += N - len(means)

    b = np.zeros_like(bias)
    b[rows, bulk] = bias[rows, bulk]
    joint = np.einsum("sk,sk->s", b @ covariance, b)
    joint -= np.einsum("sj,sj->s", *(np.einsum("sjk,sk->sj", part, b) for part in (regression, cross)))
    loading = np.einsum("skj,sk->sj", regression[rows, :, bulk] ** 2, 1 / residual[rows, bulk])
    others = np.hstack([near, medians])
    return {
        "mean": signs * covariance[ids[:, None], neighbours],
        "products": products,
        "regression": np.pad(regression[rows, :, near], ((0, 0), (0, 0), (0, 1))),
        "residual": among_near - regression[rows, :, near] @ cross[rows, :, near].swapaxes(1, 2),
        "bulk_counts": np.tile(counts, (count, 1)),
        "bulk_biases": bias[rows, medians],
        "bulk_variances": residual[rows, medians],
        "bulk_loading": np.pad(loading, ((0, 0), (0, 1))),
        "bulk_inflation": np.maximum(joint / ((b**2 * residual).sum(axis=1) + 1e-300), 1),
        "own_mean": means[ids],
        "neighbour_means": signs * means[neighbours],
        "other_means": means[others],
        "other_regression": regression[rows, :, others],
    }


def in_portions(nodes: NodeStatistics) -> list[NodeStatistics]:
    """Parts whose patterns fit in memory. A node's realisations stay together."""
    ids = np.unique(nodes.ids)
    count = min(math.ceil(len(nodes.ids) * pattern_count(nodes.degree) / 2**17), len(ids))
    return [nodes.take(np.isin(nodes.ids, part)) for part in np.array_split(ids, count)]
