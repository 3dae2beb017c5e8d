"""The networks with known edges on which `fit ising` is studied, and tables drawn from them."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import networkx as nx
import numpy as np
from ising_baseline import ising_fit

from symrep.fitting.refits import refit
from symrep.models.ising.graphs.families import Graph, grid_graph, regular_graph
from symrep.models.ising.graphs.files import read_graph
from symrep.models.ising.graphs.sampler import sample_in_fields

Rng = np.random.Generator
Shape = Callable[[Rng], Graph]
Law = Callable[[Rng, int], np.ndarray]


def cubic(N: int) -> Shape:
    return lambda rng: regular_graph(N, 3, rng)


def grid(N: int) -> Shape:
    return lambda rng: grid_graph(N)


def random_edges(N: int, edges: int) -> Shape:
    return lambda rng: read_graph(nx.gnm_random_graph(N, edges, rng))


def tree(rng: Rng) -> Graph:
    return read_graph(nx.barabasi_albert_graph(100, 1, 0))


def chain_and_pair(rng: Rng) -> Graph:
    """Five nodes in a row, two that are joined, and nine alone."""
    return read_graph(nx.disjoint_union_all([nx.path_graph(5), nx.path_graph(2), nx.empty_graph(9)]))


def clusters(count: int, size: int, within: float, between: float) -> Shape:
    return lambda rng: read_graph(
        nx.planted_partition_graph(count, size, within, between, int(rng.integers(2**31)))
    )


def uniform(low: float, high: float) -> Law:
    return lambda rng, count: rng.uniform(low, high, count)


def equal(size: float) -> Law:
    return uniform(size, size)


def exponential(mean: float) -> Law:
    return lambda rng, count: rng.exponential(mean, count)


def half_normal(scale: float) -> Law:
    return lambda rng, count: np.abs(rng.normal(0, scale, count))


class Setting(NamedTuple):
    name: str
    M: int
    shape: Shape
    sizes: Law  # of the couplings
    positive: float = 0.5  # their share of positive signs
    field: float = 0.0  # the bound on uniformly drawn fields
    # Or each node's share of +1, or a range that the shares fill evenly in the logarithm.
    prevalences: tuple[float, ...] = ()
    fitted_rows: int = (
        0  # if given, the network is the one that IsingFit's method finds in a table of so many rows
    )

    def draw(self, rng: Rng) -> tuple[np.ndarray, np.ndarray]:
        """The matrix of true couplings, and the spins with a row for each node."""
        graph = self.shape(rng)
        signs = np.where(rng.random(len(graph.edges)) < self.positive, 1, -1)
        graph = replace(graph, weights=signs * self.sizes(rng, len(signs)))
        fields = rng.uniform(-self.field, self.field, graph.size)
        if self.prevalences:
            shares = np.array(self.prevalences)
            if len(shares) == 2:
                shares = rng.permutation(np.geomspace(*shares, graph.size))
            fields = fields_for(graph, 2 * shares - 1, rng)
        if self.fitted_rows:
            graph, fields = fitted_network(sample_in_fields(graph, fields, self.fitted_rows, rng))
        return graph.matrix(), sample_in_fields(graph, fields, self.M, rng)


def fitted_network(spins: np.ndarray) -> tuple[Graph, np.ndarray]:
    """With its couplings and fields refitted without a penalty. Unlike a real one, it has no very weak edges."""
    selected = ising_fit(spins) != 0
    fit = refit(spins, True, selected & selected.T, 1e-3)
    return read_graph(nx.from_numpy_array((fit.couplings + fit.couplings.T) / 2)), fit.fields


def fields_for(graph: Graph, means: np.ndarray, rng: Rng) -> np.ndarray:
    """Fields that give about these means, by damped Newton steps from those of mean-field theory."""
    fields = np.arctanh(means) - graph.matrix() @ means
    for _ in range(12):
        spins = sample_in_fields(graph, fields, 2000, rng)
        step = np.linalg.solve(np.cov(spins) + 0.02 * np.eye(graph.size), means - spins.mean(axis=1))
        fields += 0.7 * step / max(1, 2 * np.abs(step).max())
    return fields


def few_edges(edges: int, K0: float, N: int, prevalence: float, M: int) -> Setting:
    name = f"{edges} edge{'s' * (edges > 1)}, N = {N}, K0 = {K0}, {prevalence:.0%}"
    return Setting(name, M, random_edges(N, edges), equal(K0), 1, prevalences=(prevalence,) * N)


MIXED = (0.02, 0.5)
SYMPTOMS = clusters(3, 6, 0.8, 0.15), exponential(0.17), 0.95
SETTINGS = [
    Setting("3-regular, N = 200, K0 = 0.4", 80, cubic(200), equal(0.4)),
    Setting("3-regular, N = 200, K0 = 0.4", 200, cubic(200), equal(0.4)),
    Setting("3-regular, N = 200, K0 = 0.4", 1000, cubic(200), equal(0.4)),
    Setting("3-regular, N = 30, K0 = 0.4", 150, cubic(30), equal(0.4)),
    Setting("10 x 10 grid, K0 = 0.2", 400, grid(100), equal(0.2), 1),
    Setting("150 random edges, N = 100, K0 = 0.3", 300, random_edges(100, 150), equal(0.3)),
    Setting("scale-free tree, N = 100, K0 = 0.4", 300, tree, equal(0.4)),
    Setting("3-regular, N = 100, couplings 0.1 to 0.6", 500, cubic(100), uniform(0.1, 0.6)),
    Setting("3-regular, N = 100, K0 = 0.4, fields to ±1", 500, cubic(100), equal(0.4), field=1),
    Setting("5 x 5 grid, K0 = 0.3", 500, grid(25), equal(0.3), 1),
    Setting("8 x 8 grid, K0 = 0.4, nearly ordered", 300, grid(64), equal(0.4), 1),
    Setting("3-regular, N = 60, K0 = 0.8, ordered", 500, cubic(60), equal(0.8), 1),
    Setting("3-regular, N = 30, K0 = 0.3, 2% to 50%", 1000, cubic(30), equal(0.3), 1, prevalences=MIXED),
    Setting("3-regular, N = 30, K0 = 0.3, 2% to 50%", 5000, cubic(30), equal(0.3), 0.8, prevalences=MIXED),
    Setting(
        "3-regular, N = 30, K0 = 0.4, 3% to 10%", 1000, cubic(30), equal(0.4), 1, prevalences=(0.03, 0.1)
    ),
    Setting("dense: 95 edges, N = 20, K0 = 0.15", 1000, random_edges(20, 95), equal(0.15)),
    Setting("dense: 130 edges, N = 30, 0.05 to 0.2", 500, random_edges(30, 130), uniform(0.05, 0.2), 1),
    Setting("symptoms", 1000, *SYMPTOMS, prevalences=(0.05, 0.4)),
    Setting("symptoms", 5000, *SYMPTOMS, prevalences=(0.05, 0.4)),
    Setting("votes", 400, random_edges(16, 45), half_normal(0.35), 0.9, field=0.2),
    Setting("test items", 1500, random_edges(24, 140), half_normal(0.1), 1, prevalences=(0.3, 0.9)),
    Setting(
        "5 edges, and 9 rare items that have none",
        2000,
        chain_and_pair,
        lambda *_: np.array([0.3] * 4 + [0.8]),
        1,
        prevalences=(0.5,) * 5 + (0.02,) * 11,
    ),
    few_edges(1, 0.6, 20, 0.03, 1000),
    few_edges(3, 0.5, 30, 0.04, 600),
    few_edges(6, 0.5, 30, 0.04, 600),
    few_edges(3, 0.5, 30, 0.04, 2000),
    few_edges(3, 0.2, 30, 0.4, 400),
    Setting("complete, N = 15, K0 = 0.06", 300, random_edges(15, 105), equal(0.06), 1),
    Setting("complete, N = 15, mixed signs", 500, random_edges(15, 105), half_normal(0.1)),
    Setting("five cliques of 5", 800, clusters(5, 5, 1, 0), uniform(0.15, 0.35), 1, prevalences=(0.1, 0.4)),
    Setting("fitted to symptoms", 1000, *SYMPTOMS, prevalences=(0.05, 0.4), fitted_rows=5000),
    Setting("fitted to symptoms", 5000, *SYMPTOMS, prevalences=(0.05, 0.4), fitted_rows=5000),
]
# Tables of independent items: N, M and the prevalence.
INDEPENDENT = [
    (5, 2000, 0.3),
    (12, 200, 0.5),
    (20, 1000, 0.03),
    (30, 600, 0.04),
    (30, 400, 0.4),
    (100, 200, 0.1),
]
