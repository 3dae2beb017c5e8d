"""The joint law of the spins that one node is regressed on.

Spins are taken in the node's gauge, x_j = sign(J_j) s_0 s_j. Given the neighbours, a non-neighbour is independent
of s_0. So it is x_k = sum_j B_kj x_j + e_k, a regression on them plus a residual that carries no signal. Where the
neighbours' gradients are at lam, its own has the mean b_k lam, with the *bias* b_k = sum_j B_kj.
"""

import functools
import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from symrep.models.ising.graphs.families import Graph

# Both were chosen by trial.
NEAR = 18  # non-neighbours that are fitted one by one: at d = 3, all those at distances 2 and 3
_SHELL_STARTS = (0, 4, 16, 48, 144)  # ranks within the bulk, from the spin that the neighbours explain best
_NODES_AT_ONCE = 128


class Shells(NamedTuple):
    """Groups of alike non-neighbours, along the last axis: how many, their bias b, and the variance of e."""

    counts: np.ndarray
    biases: np.ndarray
    variances: np.ndarray

    def __or__(self, other: "Shells") -> "Shells":
        return Shells(*(np.concatenate(both, axis=-1) for both in zip(self, other, strict=True)))


@dataclass(frozen=True, eq=False)
class NodeStatistics:
    """Nodes of one degree d, a row for each. From `regression` on, equal rows may be stored as one."""

    ids: np.ndarray  # each node's index in its graph
    realisations: np.ndarray  # the quenched sample of the graph and its signs that it belongs to
    neighbours: np.ndarray  # (nodes, d) indices
    couplings: np.ndarray  # (nodes, d) |J|
    mean: np.ndarray  # (nodes, d) <x_j>
    products: np.ndarray  # (nodes, d, d) <x_i x_j>
    regression: np.ndarray  # (nodes, near, d) B
    residual: np.ndarray  # (nodes, near, near) the covariance of e
    bulk_counts: np.ndarray  # (nodes, shells), as in `Shells`
    bulk_biases: np.ndarray
    bulk_variances: np.ndarray
    bulk_loading: np.ndarray  # (nodes, d) the sum over the bulk of B_kj^2 / var e_k
    bulk_inflation: np.ndarray  # (nodes,) var(sum of b_k e_k) over what it would be for independent e_k

    @property
    def degree(self) -> int:
        return self.mean.shape[1]

    @property
    def near_count(self) -> int:
        return self.regression.shape[1]

    @property
    def have_equal_couplings(self) -> np.ndarray:
        return (self.couplings == self.couplings[:, :1]).all(axis=1)

    def take(self, rows: np.ndarray) -> Self:
        columns = (getattr(self, field.name) for field in fields(self))
        return type(self)(*(column[rows] if len(column) > 1 else column for column in columns))

    @functools.cached_property
    def non_neighbours(self) -> Shells:
        """Each near non-neighbour as a shell of its own, and then the bulk's shells."""
        biases, variances = self.regression.sum(axis=2), np.einsum("skk->sk", self.residual)
        bulk = Shells(self.bulk_counts, self.bulk_biases, self.bulk_variances)
        return Shells(np.ones_like(biases), biases, variances) | bulk

    @functools.cached_property
    def residual_factor(self) -> np.ndarray:
        return np.linalg.cholesky(self.residual)

    @functools.cached_property
    def covariance(self) -> np.ndarray:
        return self.products - self.mean[:, :, None] * self.mean[:, None]

    @functools.cached_property
    def pattern_chances(self) -> np.ndarray:
        """The law of x over `patterns`, which is exact on a tree.

        The neighbours get their correlations from a law in which each one's mean is linear in those before
        it. The node's own spin, which tells x from -x, then follows its exact conditional law.
        """
        factor = np.linalg.cholesky(self.covariance)
        scales = np.einsum("sjj->sj", factor)
        x = patterns(self.degree)
        innovations = (x - self.mean[:, None]) @ np.linalg.inv(factor / scales[:, None]).swapaxes(1, 2)
        linear = np.clip(1 - x * innovations / 2, 1e-12, 1).prod(axis=2)
        chances = (linear + linear[:, ::-1]) / (1 + np.exp(-2 * self.couplings @ x.T))
        return chances / chances.sum(axis=1, keepdims=True)


def patterns(degree: int) -> np.ndarray:
    """All 2^d values of x, a row for each. In reverse order they are -x."""
    return 1.0 - 2 * ((np.arange(2**degree)[:, None] >> np.arange(degree)) & 1)


def merged_by_degree(parts: Sequence[NodeStatistics]) -> list[NodeStatistics]:
    degree = operator.attrgetter("degree")
    classes = [list(alike) for _, alike in itertools.groupby(sorted(parts, key=degree), degree)]
    return [
        type(alike[0])(*(np.concatenate([getattr(p, f.name) for p in alike]) for f in fields(alike[0])))
        for alike in classes
    ]


def on_graph(
    graph: Graph, correlations: np.ndarray | None, *, N: float, realisation: int = 0, most: int | None = None
) -> list[NodeStatistics]:
    """The first `most` nodes of a graph that stands for one of N. No `correlations` gives the paper's picture."""
    parts = []
    for ids, neighbours, J in alike_nodes(graph, most):
        if correlations is None:
            law = _independent_law(np.abs(J), N)
        else:
            law = _correlated_law(correlations, ids, neighbours, np.sign(J), N)
        parts.append(NodeStatistics(ids, np.full(len(ids), realisation), neighbours, np.abs(J), *law))
    return parts


def alike_nodes(graph: Graph, most: int | None) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The first `most` nodes, a few of one degree at a time, with their neighbours and couplings."""
    starts, all_neighbours, weights = graph.adjacency()
    degrees = graph.degrees[:most]
    for degree in np.unique(degrees):
        alike = np.flatnonzero(degrees == degree)
        for ids in np.array_split(alike, math.ceil(len(alike) / _NODES_AT_ONCE)):
            places = starts[ids, None] + np.arange(degree)
            yield ids, all_neighbours[places], weights[places]


def _independent_law(couplings: np.ndarray, N: float) -> tuple[np.ndarray, ...]:
    """The fields from `mean` on, as in the paper: independent neighbours, and a bulk that is unrelated to them."""
    (count, d), mean = couplings.shape, np.tanh(couplings)
    products = np.where(np.eye(d, dtype=bool), 1.0, mean[:, :, None] * mean[:, None])
    ones = np.ones((count, 1))
    none_near, bulk = (np.zeros((count, 0, d)), np.zeros((count, 0, 0))), ((N - 1 - d) * ones, 0 * ones, ones)
    return mean, products, *none_near, *bulk, 0 * mean, np.ones(count)


def _correlated_law(
    correlations: np.ndarray, ids: np.ndarray, neighbours: np.ndarray, signs: np.ndarray, N: float
) -> tuple[np.ndarray, ...]:
    """The fields from `mean` on, from all of a graph's correlations."""
    count, d = neighbours.shape
    rows = np.arange(count)[:, None]
    mean = signs * correlations[ids[:, None], neighbours]
    cross = correlations[neighbours] * signs[:, :, None]  # <x_j x_k> for all k, now in double precision
    products = np.take_along_axis(cross, neighbours[:, None], axis=2) * signs[:, None]
    regression = np.linalg.inv(products) @ cross
    explained, bias = np.einsum("sjk,sjk->sk", regression, cross), regression.sum(axis=1)
    closeness = bias**2 + explained / 2
    closeness[rows, neighbours] = closeness[rows, ids[:, None]] = -1.0
    ranked = np.argsort(-closeness, axis=1)[:, : len(correlations) - 1 - d]
    near, bulk = ranked[:, :NEAR], ranked[:, NEAR:]
    near_regression = regression[rows, :, near]
    among_near = correlations[near[:, :, None], near[:, None]]
    residual = among_near - near_regression @ cross[rows, :, near].swapaxes(1, 2)

    shell = np.searchsorted(_SHELL_STARTS, np.arange(bulk.shape[1]), side="right") - 1
    members = np.eye(len(_SHELL_STARTS))[shell]
    counts = members.sum(axis=0)
    counts[-1] += N - len(correlations)
    shares = members / np.maximum(counts, 1)
    biases, variances = np.sqrt(bias[rows, bulk] ** 2 @ shares), 1 - explained[rows, bulk] @ shares
    loading = np.einsum("skj,sk->sj", regression[rows, :, bulk] ** 2, 1 / (1 - explained[rows, bulk]))
    b = np.zeros_like(bias, correlations.dtype)
    b[rows, bulk] = bias[rows, bulk]
    joint = np.einsum("sk,sk->s", b @ correlations, b)  # var(sum of b_k x_k), and next of b_k e_k
    joint -= np.einsum("sj,sj->s", *(np.einsum("sjk,sk->sj", part, b) for part in (regression, cross)))
    inflation = np.maximum(joint / (np.einsum("sk,sk->s", b**2, 1 - explained) + 1e-300), 1)
    shells = (np.tile(counts, (count, 1)), biases, variances)
    return mean, products, near_regression, residual, *shells, loading, inflation
