"""What the theory needs of a random regular graph, the grid or a user's graph, over its quenched disorder."""

import math
from dataclasses import dataclass, replace

import numpy as np

from symrep.errors import InputError
from symrep.models.ising.finite import bethe_lattice
from symrep.models.ising.finite.expected_loss import MOST_ENUMERATED
from symrep.models.ising.finite.node_statistics import NodeStatistics, merged_by_degree, on_graph
from symrep.models.ising.graphs.correlations import forest_correlations, is_forest, sampled_correlations
from symrep.models.ising.graphs.families import Graph, branching, grid_graph, regular_graph

MOST_NODES = 5000
MOST_DEGREE = 1000
MOST_PAIRS = 2**22  # of neighbours, over all nodes: the sum of the squared degrees
_LARGEST_TORUS = 16 * 16  # correlations die out well within it, so it stands for any larger one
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

    def random_regular(self, N: float, d: int) -> GraphStatistics:
        _check_degree(d)
        t, count = math.tanh(self.K0), 4000 if d <= MOST_ENUMERATED else max(2**17 // d**2, 16)
        if d > 1 and N <= 1000 and _loops_overlap(N, d, t, self.signs):
            size, realisations = int(N - N * d % 2), _realisations(N, 4 * N * d * d)
            graphs = [self._signed(regular_graph(size, d, self.rng)) for _ in range(realisations)]
            # Sampling a graph's correlations is the main cost, so many of its nodes are used.
            return self._of_graphs(graphs, N, most=max(min(3 * count, 4000) // realisations, 4))
        cavity = bethe_lattice.cavity_correlations(N, d, t, self.signs, count, self.rng)
        bulk = bethe_lattice.tree_shells(N, d, t) | bethe_lattice.four_loop_shells(N, d, t, self.signs)
        nodes = bethe_lattice.nodes_with_loops(N, d, self.K0, cavity, bulk)
        histogram = bethe_lattice.correlation_histogram(N, d, t)
        return GraphStatistics([nodes], count, is_bethe_lattice=True, correlation_histogram=histogram)

    def grid(self, N: float) -> GraphStatistics:
        return self._of_graphs(self._sign_choices(grid_graph(int(min(N, _LARGEST_TORUS)))), N)

    def given(self, graph: Graph) -> GraphStatistics:
        _check_size(graph)
        return replace(self._of_graphs(self._sign_choices(graph), graph.size), is_homogeneous=False)

    def papers_given(self, graph: Graph) -> GraphStatistics:
        """The paper's picture of a given graph: independent neighbours, and the graph's spectrum."""
        _check_size(graph)
        signed = self._signed(graph)
        nodes = merged_by_degree(on_graph(signed, None, N=graph.size))
        return GraphStatistics(nodes, is_homogeneous=False, spectrum=_spectrum(self._correlations(signed, 1)))

    def _signed(self, graph: Graph) -> Graph:
        return graph.with_couplings(self.K0, self.signs, self.rng)

    def _sign_choices(self, graph: Graph) -> list[Graph]:
        """On a forest one is enough, since any signs can be gauged away."""
        do_matter = self.signs == "random" and graph.needs_K0 and not is_forest(graph)
        count = _realisations(graph.size, graph.degrees @ graph.degrees) if do_matter else 1
        return [self._signed(graph) for _ in range(count)]

    def _of_graphs(self, graphs: list[Graph], N: float, most: int | None = None) -> GraphStatistics:
        parts = []
        for realisation, graph in enumerate(graphs):
            correlations = self._correlations(graph, len(graphs))
            parts += on_graph(graph, correlations, N=N, realisation=realisation, most=most)
        statistics = GraphStatistics(merged_by_degree(parts), len(graphs), spectrum=_spectrum(correlations))
        return replace(statistics, correlation_histogram=_correlation_histogram(correlations))

    def _correlations(self, graph: Graph, realisations: int) -> np.ndarray:
        if is_forest(graph):
            return forest_correlations(graph)
        samples = max(_SAMPLED_SPINS // (max(graph.size, 64) * realisations), 4096)
        return sampled_correlations(graph, samples * self.effort, self.rng)


def _loops_overlap(N: float, d: int, t: float, signs: str) -> bool:
    """Whether a graph is too small, too dense or too near its transition for `bethe_lattice`. Set by trial."""
    growth = branching(d, t, signs)
    return N < 40 or (d - 1) ** 4 > 10 * N or growth**4 > 1e-3 * N * (1 - growth)


def _realisations(nodes: float, pairs: float) -> int:
    return int(max(min(_AVERAGED_NODES // nodes, MOST_PAIRS // pairs, 256), 4))


def _check_degree(degree: int) -> None:
    if degree > MOST_DEGREE:
        raise InputError(f"this theory takes degrees up to {MOST_DEGREE:,}, not {degree:,}")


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
    eigenvalues = np.maximum(np.linalg.eigvalsh(correlations).astype(float), 1e-3)
    counts, edges = np.histogram(np.log(eigenvalues), 24)
    totals, _ = np.histogram(np.log(eigenvalues), edges, weights=eigenvalues)
    return totals[counts > 0] / counts[counts > 0], counts[counts > 0]
