"""The sites that stand for a graph: a random regular one, the grid, or a user's own."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from symrep.errors import InputError
from symrep.models.ising import regular
from symrep.models.ising.correlations import forest_correlations, is_forest, sampled_correlations
from symrep.models.ising.graphs import Graph, grid_graph, regular_graph
from symrep.models.ising.population import MOST_ENUMERATED
from symrep.models.ising.sites import Sites, bare_stars, graph_sites, joined

MOST_NODES = 5000
MOST_DEGREE = 1000
MOST_PAIRS = 2**22  # of neighbours, over all nodes: the sum of the squared degrees
_LARGEST_TORUS = 16 * 16  # correlations die out well within it, so it stands for any larger one
_SITES = 3200  # over which random graphs and signs are averaged
_SAMPLED_SPINS = 2**23  # from which correlations are estimated


@dataclass(frozen=True, eq=False)
class Surroundings:
    classes: list[Sites]  # by degree
    replicas: int = 1  # draws of the graph and its signs
    are_alike: bool = True  # whether all nodes are, on average, the same
    is_tree_like: bool = False
    spectrum: np.ndarray | None = None  # of the correlations, where it is not the tree's
    # Two rows: how many other spins a typical one has, at each correlation.
    partners: np.ndarray = field(default_factory=lambda: np.zeros((2, 0)))

    def of_node(self, node: int) -> "Surroundings":
        return replace(
            self, classes=[sites.take(sites.nodes == node) for sites in self.classes if node in sites.nodes]
        )


def bare_tree(N: float, d: int, K0: float) -> Surroundings:
    """The paper's picture of any d-regular graph."""
    _check_degree(d)
    couplings, zero = np.full((1, d), K0), np.zeros(1, int)
    site = Sites(zero, zero, np.zeros((1, d), int), couplings, *bare_stars(couplings, N))
    return Surroundings([site])


def random_regular(N: float, d: int, K0: float, signs: str, rng: np.random.Generator) -> Surroundings:
    _check_degree(d)
    count = 4000 if d <= MOST_ENUMERATED else max(2**17 // d**2, 16)
    # Where each node has several loops of four, they overlap, and are no small correction to a tree.
    if d > 1 and N <= 1000 and (N < 40 or (d - 1) ** 4 > 10 * N):
        size, replicas = int(N - N * d % 2), min(_replicas(N), max(2**20 // int(N * d * d), 4))
        graphs = [regular_graph(size, d, rng).with_couplings(K0, signs, rng) for _ in range(replicas)]
        return _of_graphs(graphs, N, max(count // replicas, 4), rng)
    t, distance = math.tanh(K0), np.arange(1, 6)
    shells = np.concatenate([regular.tree_shells(N, d, t), regular.square_shells(N, d, t, signs)])
    sites = regular.regular_sites(N, d, K0, regular.loop_couplings(N, d, t, signs, count, rng), shells)
    reached = np.minimum(np.cumsum(d * (d - 1.0) ** (distance - 1)), N - 1)
    partners = np.array([np.diff(reached, prepend=0), t**distance])
    return Surroundings([sites], count, is_tree_like=True, partners=partners)


def grid(N: float, K0: float, signs: str, rng: np.random.Generator) -> Surroundings:
    torus = grid_graph(int(min(N, _LARGEST_TORUS)))
    return _of_graphs(_signed(torus, K0, signs, rng), N, torus.size, rng)


def given(graph: Graph, K0: float, signs: str, is_corrected: bool, rng: np.random.Generator) -> Surroundings:
    _check_degree(graph.degrees.max())
    if graph.size > MOST_NODES or graph.degrees @ graph.degrees > MOST_PAIRS:
        raise InputError(
            f"the theory of a given graph takes up to {MOST_NODES:,} nodes whose squared degrees sum to at most "
            f"{MOST_PAIRS:,}, and this one has {graph.size:,} and {graph.degrees @ graph.degrees:,}: "
            "use the regular graph at its N and typical degree"
        )
    graphs = _signed(graph, K0, signs, rng)
    if is_corrected:
        return replace(_of_graphs(graphs, graph.size, graph.size, rng), are_alike=False)
    stars = joined(graph_sites(graphs[0], None, 0, graph.size, graph.size))
    return Surroundings(
        stars, are_alike=False, spectrum=_spectrum(_correlations(graphs[0], len(graphs), rng))
    )


def _check_degree(degree: int) -> None:
    if degree > MOST_DEGREE:
        raise InputError(f"this theory takes degrees up to {MOST_DEGREE:,}, not {degree:,}")


def _replicas(size: float) -> int:
    return int(min(max(_SITES // size, 4), 64))


def _signed(graph: Graph, K0: float, signs: str, rng: np.random.Generator) -> list[Graph]:
    """On a forest all signs are alike, up to flipping spins."""
    do_matter = signs == "random" and graph.needs_K0 and not is_forest(graph)
    count = (
        min(_replicas(graph.size), max(MOST_PAIRS // (graph.degrees @ graph.degrees), 4)) if do_matter else 1
    )
    return [graph.with_couplings(K0, signs, rng) for _ in range(count)]


def _of_graphs(graphs: list[Graph], N: float, nodes: int, rng: np.random.Generator) -> Surroundings:
    parts = []
    for replica, graph in enumerate(graphs):
        correlations = _correlations(graph, len(graphs), rng)
        parts += graph_sites(graph, correlations, replica, N, nodes)
    return Surroundings(
        joined(parts), len(graphs), spectrum=_spectrum(correlations), partners=_partners(correlations)
    )


def _correlations(graph: Graph, replicas: int, rng: np.random.Generator) -> np.ndarray:
    if is_forest(graph):
        return forest_correlations(graph)
    return sampled_correlations(graph, max(_SAMPLED_SPINS // (graph.size * replicas), 4096), rng)


def _partners(correlations: np.ndarray) -> np.ndarray:
    sizes = np.abs(correlations[(np.abs(correlations) > 0.02) & ~np.eye(len(correlations), dtype=bool)])
    bins = (10 * sizes).astype(int)
    counts, squares = np.bincount(bins), np.bincount(bins, sizes**2)
    return np.array([counts / len(correlations), np.sqrt(squares / np.maximum(counts, 1))])


def _spectrum(correlations: np.ndarray) -> np.ndarray:
    """Means of neighbouring eigenvalues. Only their broad shape enters the equations."""
    eigenvalues = np.maximum(np.linalg.eigvalsh(correlations), 1e-3)
    return np.interp(np.arange(0.5, 64) / 64, np.linspace(0, 1, len(eigenvalues)), eigenvalues)
