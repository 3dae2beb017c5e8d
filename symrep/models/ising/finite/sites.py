"""What one node's regression sees of the graph around it.

Spins are taken in the node's gauge, x_j = sign(J_j) s_0 s_j. Given the neighbours, any other spin is
independent of s_0, so it is its regression on them plus a residual that carries no signal. The few spins that
the neighbours explain best are *near*, and kept one by one. The rest are *far*, and grouped in shells.
"""

import functools
import itertools
import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from symrep.models.ising.graphs.families import Graph

NEAR = 18  # two full shells at d = 3
_SHELL_EDGES = (0, 4, 16, 48, 144)  # ranks among the far spins
_NODES_AT_ONCE = 128


@dataclass(frozen=True, eq=False)
class Sites:
    """Nodes of one degree d, a row for each. Where all rows would be equal, a field may have just one."""

    nodes: np.ndarray
    replicas: np.ndarray  # which draw of the graph and its signs the row belongs to
    neighbours: np.ndarray  # (sites, d) nodes
    couplings: np.ndarray  # (sites, d) magnitudes
    mean: np.ndarray  # (sites, d) of x
    second: np.ndarray  # (sites, d, d) moments of x
    regression: np.ndarray  # (sites, near, d)
    residual: np.ndarray  # (sites, near, near) covariance
    shell_counts: np.ndarray  # (sites, shells)
    shell_biases: np.ndarray  # the sum of a spin's regression coefficients
    shell_variances: np.ndarray  # of its residual
    exposure: np.ndarray  # (sites, d) sum over the far spins of regression^2 / variance
    crowding: (
        np.ndarray
    )  # (sites,) variance of the far residuals' sum, weighted by bias, over that if independent

    @property
    def degree(self) -> int:
        return self.mean.shape[1]

    @property
    def are_even(self) -> np.ndarray:
        """For each site, whether its couplings are all of one size."""
        return (self.couplings == self.couplings[:, :1]).all(axis=1)

    def take(self, rows: np.ndarray) -> "Sites":
        columns = (getattr(self, field.name) for field in fields(self))
        return Sites(*(column[rows] if len(column) > 1 else column for column in columns))

    @functools.cached_property
    def all_shells(self) -> tuple[np.ndarray, ...]:
        """The shells' counts, biases and variances, with each near spin as one more shell."""
        biases, variances = self.regression.sum(axis=2), np.einsum("skk->sk", self.residual)
        near = (np.ones_like(biases), biases, variances)
        far = (self.shell_counts, self.shell_biases, self.shell_variances)
        return tuple(np.hstack(both) for both in zip(near, far, strict=True))

    @functools.cached_property
    def residual_factor(self) -> np.ndarray:
        return np.linalg.cholesky(self.residual)

    @functools.cached_property
    def covariance(self) -> np.ndarray:
        return self.second - self.mean[:, :, None] * self.mean[:, None]

    @functools.cached_property
    def pattern_chances(self) -> np.ndarray:
        """The law of x over `patterns`, which is exact on a tree.

        The neighbours get their correlations from a law in which each one's mean is linear in those before
        it. The node's own spin, which tells x from -x, then follows its exact conditional law.
        """
        factor = np.linalg.cholesky(self.covariance)
        scales = np.einsum("sjj->sj", factor)
        x = patterns(self.degree)
        surprises = (x - self.mean[:, None]) @ np.linalg.inv(factor / scales[:, None]).swapaxes(1, 2)
        linear = np.clip(1 - x * surprises / 2, 1e-12, 1).prod(axis=2)
        chances = (linear + linear[:, ::-1]) / (1 + np.exp(-2 * self.couplings @ x.T))
        return chances / chances.sum(axis=1, keepdims=True)


def patterns(degree: int) -> np.ndarray:
    return 1.0 - 2 * ((np.arange(2**degree)[:, None] >> np.arange(degree)) & 1)


def joined(parts: Sequence[Sites]) -> list[Sites]:
    """One `Sites` for each degree."""
    degree = operator.attrgetter("degree")
    classes = [list(alike) for _, alike in itertools.groupby(sorted(parts, key=degree), degree)]
    return [
        Sites(*(np.concatenate([getattr(p, f.name) for p in alike]) for f in fields(Sites)))
        for alike in classes
    ]


def graph_sites(
    graph: Graph, correlations: np.ndarray | None, replica: int, N: float, most: int
) -> list[Sites]:
    """The first `most` nodes of a graph that stands for one of N. With no correlations, as bare stars."""
    starts, neighbours, weights = graph.adjacency()
    parts = []
    degrees = graph.degrees[:most]
    for degree in np.unique(degrees):
        alike = np.flatnonzero(degrees == degree)
        for nodes in np.array_split(alike, math.ceil(len(alike) / _NODES_AT_ONCE)):
            places = starts[nodes, None] + np.arange(degree)
            own = (nodes, np.full(len(nodes), replica), neighbours[places], np.abs(weights[places]))
            if correlations is None:
                parts.append(Sites(*own, *bare_stars(own[3], N)))
            else:
                around = _surroundings(correlations, nodes, own[2], np.sign(weights[places]), N)
                parts.append(Sites(*own, *around))
    return parts


def bare_stars(couplings: np.ndarray, N: float) -> tuple[np.ndarray, ...]:
    """The fields from `mean` on, for independent neighbours and no other spin that knows of them."""
    (count, d), mean = couplings.shape, np.tanh(couplings)
    second = np.where(np.eye(d, dtype=bool), 1.0, mean[:, :, None] * mean[:, None])
    ones = np.ones((count, 1))
    near, far = (np.zeros((count, 0, d)), np.zeros((count, 0, 0))), ((N - 1 - d) * ones, 0 * ones, ones)
    return mean, second, *near, *far, 0 * mean, np.ones(count)


def _surroundings(
    correlations: np.ndarray, nodes: np.ndarray, neighbours: np.ndarray, signs: np.ndarray, N: float
) -> tuple[np.ndarray, ...]:
    count, d = neighbours.shape
    rows = np.arange(count)[:, None]
    with_all = correlations[neighbours] * signs[:, :, None]  # in double precision from here on
    second = np.take_along_axis(with_all, neighbours[:, None], axis=2) * signs[:, None]
    regression = np.linalg.inv(second) @ with_all
    explained = np.einsum("sjk,sjk->sk", regression, with_all)
    bias = regression.sum(axis=1)
    closeness = bias**2 + explained / 2
    closeness[rows, neighbours] = closeness[rows, nodes[:, None]] = -1.0
    ranked = np.argsort(-closeness, axis=1)[:, : len(correlations) - 1 - d]
    near, far = ranked[:, :NEAR], ranked[:, NEAR:]
    near_regression = regression[rows, :, near]
    among_near = correlations[near[:, :, None], near[:, None]]
    residual = among_near - near_regression @ with_all[rows, :, near].swapaxes(1, 2)

    shell = np.searchsorted(_SHELL_EDGES, np.arange(far.shape[1]), side="right") - 1
    members = np.eye(len(_SHELL_EDGES))[shell]
    counts = members.sum(axis=0)
    counts[-1] += N - len(correlations)
    shares = members / np.maximum(counts, 1)
    biases = np.sqrt(bias[rows, far] ** 2 @ shares)
    variances = 1 - explained[rows, far] @ shares
    mean = signs * correlations[nodes[:, None], neighbours]
    exposure = np.einsum("skj,sk->sj", regression[rows, :, far] ** 2, 1 / (1 - explained[rows, far]))
    weights = np.zeros_like(bias, correlations.dtype)
    weights[rows, far] = bias[rows, far]
    together = np.einsum("sk,sk->s", weights @ correlations, weights)
    together -= np.einsum(
        "sj,sj->s", *(np.einsum("sjk,sk->sj", part, weights) for part in (regression, with_all))
    )
    crowding = np.maximum(together / (np.einsum("sk,sk->s", weights**2, 1 - explained) + 1e-300), 1)
    shells = (np.tile(counts, (count, 1)), biases, variances)
    return mean, second, near_regression, residual, *shells, exposure, crowding
