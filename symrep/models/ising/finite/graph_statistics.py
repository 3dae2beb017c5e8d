"""What the theory needs of a random regular graph, the grid or a user's graph, over its quenched disorder."""

import math
from dataclasses import dataclass, replace

import numpy as np

from symrep.errors import InputError
from symrep.models.ising.finite import bethe_lattice
from symrep.models.ising.finite.expected_loss import MOST_ENUMERATED
from symrep.models.ising.finite.field_statistics import in_fields, in_portions, pattern_count
from symrep.models.ising.finite.node_statistics import NodeStatistics, merged_by_degree, on_graph
from symrep.models.ising.graphs.correlations import (
    consistent_correlations,
    forest_correlations,
    is_forest,
    moments_in_fields,
    sampled_correlations,
)
from symrep.models.ising.graphs.families import Graph, branching, grid_graph, regular_graph
from symrep.models.ising.graphs.prevalence import with_prevalence

FEWEST_REPETITIONS = 8  # from which a standard error is taken
MOST_NODES = 5000
MOST_DEGREE = 1000
MOST_DEGREE_IN_FIELDS = 40
MOST_PAIRS = 2**22  # of neighbours, over all nodes: the sum of the squared degrees
_LARGEST_TORUS = 16 * 16  # correlations die out well within it, so it stands for any larger one
_LARGEST_IN_FIELDS = 600  # likewise, of a random regular graph
_AVERAGED_NODES = 3200  # over all realisations of a random graph and its signs
_SAMPLED_SPINS = 2**23  # from which correlations are estimated

Histogram = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class GraphStatistics:
    by_degree: list[NodeStatistics]
    realisations: int = 1  # quenched samples of the graph and its signs
    is_homogeneous: bool = True  # whether all nodes are alike on average, and so share their order parameters
    is_bethe_lattice: bool = False
    spectrum: Histogram | None = None  # the correlations' eigenvalues and weights, unless the Bethe lattice's
    # How many spins have each size of correlation with a typical spin, and those sizes.
    correlation_histogram: Histogram = (np.zeros(0), np.zeros(0))
    deviations: Histogram | None = (
        None  # the spins' standard deviations and their weights, if there are fields
    )

    @property
    def mean_variance(self) -> float:
        return (
            float(np.average(self.deviations[0] ** 2, weights=self.deviations[1])) if self.deviations else 1.0
        )

    @property
    def typical_rarity(self) -> float:
        """In fields, the mean chance of a spin's rarer value."""
        assert self.deviations is not None
        deviations, weights = self.deviations
        return float(np.average(1 - np.sqrt(np.maximum(1 - deviations**2, 0)), weights=weights)) / 2

    @property
    def mean_patterns(self) -> float:
        """In fields, the number of patterns that a draw counts."""
        rows = [len(nodes.ids) for nodes in self.by_degree]
        return float(np.average([pattern_count(nodes.degree) for nodes in self.by_degree], weights=rows))

    def of_node(self, node: int) -> "GraphStatistics":
        [nodes] = (nodes for nodes in self.by_degree if node in nodes.ids)
        return replace(self, by_degree=[nodes.take(nodes.ids == node)])


def papers_regular(N: float, d: int, K0: float) -> GraphStatistics:
    """The paper's picture of any d-regular graph: one node, with independent neighbours."""
    _check_degree(d)
    star = Graph(tuple(range(d + 1)), np.outer(np.arange(1, d + 1), [0, 1]), np.full(d, K0))
    return GraphStatistics(on_graph(star, None, N=N, most=1))


@dataclass(frozen=True)
class Disorder:
    """Draws graphs and their signs. `effort` multiplies the samples that correlations are estimated from."""

    K0: float
    signs: str
    effort: int
    rng: np.random.Generator
    prevalence: float | None = None

    def random_regular(self, N: float, d: int) -> GraphStatistics:
        _check_degree(d)
        if self.prevalence is not None:
            size = int(min(N, _LARGEST_IN_FIELDS))
            _check_degree_in_fields(d)
            shapes = [regular_graph(size - size * d % 2, d, self.rng) for _ in range(FEWEST_REPETITIONS)]
            graphs = [self._signed(shape) for shape in shapes]
            return self._of_graphs(graphs, N, most=min(2**17 // pattern_count(d), 250))
        t, count = math.tanh(self.K0), 4000 if d <= MOST_ENUMERATED else max(2**17 // d**2, 16)
        if d > 1 and N <= 1000 and _loops_overlap(N, d, t, self.signs):
            size, realisations = int(N - N * d % 2), _realisations(N, 4 * N * d * d)
            graphs = [self._signed(regular_graph(size, d, self.rng)) for _ in range(realisations)]
            # Making a graph and its correlations is the main cost, so many of its nodes are used.
            most = max(min(3 * count, 4000) // realisations, 4)
            return self._of_graphs(graphs, N, most, is_propagated=has_weak_loops(N, d, self.K0, self.signs))
        cavity = bethe_lattice.cavity_correlations(N, d, t, self.signs, count, self.rng)
        bulk = bethe_lattice.tree_shells(N, d, t) | bethe_lattice.four_loop_shells(N, d, t, self.signs)
        nodes = bethe_lattice.nodes_with_loops(N, d, self.K0, cavity, bulk)
        histogram = bethe_lattice.correlation_histogram(N, d, t)
        return GraphStatistics([nodes], count, is_bethe_lattice=True, correlation_histogram=histogram)

    def grid(self, N: float) -> GraphStatistics:
        return self._of_graphs(self._sign_choices(grid_graph(int(min(N, _LARGEST_TORUS)))), N)

    def given(self, graph: Graph) -> GraphStatistics:
        _check_size(graph)
        statistics = replace(self._of_graphs(self._sign_choices(graph), graph.size), is_homogeneous=False)
        if statistics.deviations is None:
            return statistics
        return replace(
            statistics, by_degree=[x for nodes in statistics.by_degree for x in in_portions(nodes)]
        )

    def papers_given(self, graph: Graph) -> GraphStatistics:
        """The paper's picture of a given graph: independent neighbours, and the graph's spectrum."""
        _check_size(graph)
        signed = self._signed(graph)
        nodes = merged_by_degree(on_graph(signed, None, N=graph.size))
        return GraphStatistics(nodes, is_homogeneous=False, spectrum=_spectrum(self._correlations(signed, 1)))

    def _signed(self, graph: Graph) -> Graph:
        signed = graph.with_couplings(self.K0, self.signs, self.rng)
        if (
            self.signs == "random"
            and self._has_fields(graph)
            and (free := np.isnan(graph.weights)).sum() >= 50
        ):
            # Between rare spins a positive coupling is far easier to find, so a chance surplus of them is noise.
            signs = (-1) ** (self.rng.permutation(free.sum()) + self.rng.integers(2))
            signed.weights[free] = self.K0 * signs
        return signed

    def _sign_choices(self, graph: Graph) -> list[Graph]:
        """On a forest without fields one is enough, since any signs can be gauged away."""
        do_matter = (
            self.signs == "random" and graph.needs_K0 and (self._has_fields(graph) or not is_forest(graph))
        )
        count = _realisations(graph.size, graph.degrees @ graph.degrees) if do_matter else 1
        return [self._signed(graph) for _ in range(count)]

    def _has_fields(self, graph: Graph) -> bool:
        return self.prevalence is not None or graph.fields is not None

    def _of_graphs(
        self, graphs: list[Graph], N: float, most: int | None = None, is_propagated: bool = False
    ) -> GraphStatistics:
        parts, deviations = [], []
        for realisation, graph in enumerate(graphs):
            if self._has_fields(graph):
                graph, means, correlations = self._moments_in_fields(graph, len(graphs))
                parts += in_fields(graph, means, correlations, N=N, realisation=realisation, most=most)
                deviations.append(np.sqrt(1 - means**2))
            else:
                correlations = (
                    consistent_correlations(graph)
                    if is_propagated
                    else self._correlations(graph, len(graphs))
                )
                parts += on_graph(graph, correlations, N=N, realisation=realisation, most=most)
        statistics = GraphStatistics(merged_by_degree(parts), len(graphs), spectrum=_spectrum(correlations))
        statistics = replace(
            statistics, deviations=_binned(np.concatenate(deviations)) if deviations else None
        )
        return replace(statistics, correlation_histogram=_correlation_histogram(correlations))

    def _moments_in_fields(self, graph: Graph, realisations: int) -> tuple[Graph, np.ndarray, np.ndarray]:
        """The graph with its fields, and its spins' means and correlations."""
        _check_degree_in_fields(graph.degrees.max())
        samples = self._samples(graph, realisations)
        if self.prevalence is None:
            return graph, *moments_in_fields(graph, samples, self.rng)
        graph = with_prevalence(graph, self.prevalence, self.rng, samples)
        means = np.full(graph.size, 2 * self.prevalence - 1)
        return graph, means, moments_in_fields(graph, samples, self.rng)[1]

    def _correlations(self, graph: Graph, realisations: int) -> np.ndarray:
        if is_forest(graph):
            return forest_correlations(graph)
        return sampled_correlations(graph, self._samples(graph, realisations), self.rng)

    def _samples(self, graph: Graph, realisations: int) -> int:
        return self.effort * max(_SAMPLED_SPINS // (max(graph.size, 64) * realisations), 4096)


def _loops_overlap(N: float, d: int, t: float, signs: str) -> bool:
    """Whether a graph is too small, too dense or too near its transition for `bethe_lattice`. Set by trial."""
    growth = branching(d, t, signs)
    return N < 40 or (d - 1) ** 4 > 10 * N or growth**4 > 1e-3 * N * (1 - growth)


def has_weak_loops(N: float, d: int, K0: float, signs: str) -> bool:
    """Whether expectation propagation gets a regular graph's correlations better than samples do. Set by trial."""
    return d > MOST_ENUMERATED and N >= 100 and branching(d, math.tanh(K0), signs) < 0.45


def _realisations(nodes: float, pairs: float) -> int:
    return int(max(min(_AVERAGED_NODES // nodes, MOST_PAIRS // pairs, 256), 4))


def _check_degree(degree: int) -> None:
    if degree > MOST_DEGREE:
        raise InputError(f"this theory takes degrees up to {MOST_DEGREE:,}, not {degree:,}")


def _check_degree_in_fields(degree: int) -> None:
    if degree > MOST_DEGREE_IN_FIELDS:
        raise InputError(
            f"with fields, the theory takes degrees up to {MOST_DEGREE_IN_FIELDS}, not {degree:,}"
        )


def _check_size(graph: Graph) -> None:
    _check_degree(graph.degrees.max())
    if graph.size > MOST_NODES or graph.degrees @ graph.degrees > MOST_PAIRS:
        raise InputError(
            f"the theory of a given graph takes up to {MOST_NODES:,} nodes whose squared degrees sum to at "
            f"most {MOST_PAIRS:,}, and this one has {graph.size:,} and {graph.degrees @ graph.degrees:,}: "
            "use the regular graph at its N and typical degree"
        )


def _correlation_histogram(correlations: np.ndarray) -> Histogram:
    """In bins of 0.1, without the many that are too small to matter."""
    sizes = np.abs(correlations[(np.abs(correlations) > 0.02) & ~np.eye(len(correlations), dtype=bool)])
    bins = (10 * sizes).astype(int)
    counts, squares = np.bincount(bins), np.bincount(bins, sizes**2)
    return counts / len(correlations), np.sqrt(squares / np.maximum(counts, 1))


def _spectrum(correlations: np.ndarray) -> Histogram:
    """The eigenvalues, gathered in bins: only their broad shape enters the equations."""
    return _binned(np.maximum(np.linalg.eigvalsh(correlations).astype(float), 1e-3))


def _binned(values: np.ndarray) -> Histogram:
    logs = np.log(values)
    counts, edges = np.histogram(logs, 24, None if np.ptp(logs) > 1e-9 else (logs[0] - 1, logs[0] + 1))
    totals, _ = np.histogram(logs, edges, weights=values)
    return totals[counts > 0] / counts[counts > 0], counts[counts > 0]
