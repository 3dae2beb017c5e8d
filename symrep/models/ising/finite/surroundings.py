"""The sites that stand for a graph: a random regular one, the grid, or a user's own."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from symrep.errors import InputError
from symrep.models.ising.equations import Spectrum
from symrep.models.ising.finite import regular
from symrep.models.ising.finite.population import MOST_ENUMERATED
from symrep.models.ising.finite.sites import Sites, bare_stars, graph_sites, joined
from symrep.models.ising.graphs.correlations import forest_correlations, is_forest, sampled_correlations
from symrep.models.ising.graphs.families import Graph, grid_graph, regular_graph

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
    spectrum: Spectrum | None = None  # of the correlations, where it is not the tree's
    # Two rows: how many other spins a typical one has, at each correlation.
    partners: np.ndarray = field(default_factory=lambda: np.zeros((2, 0)))

    def of_node(self, node: int) -> "Surroundings":
        [sites] = (sites for sites in self.classes if node in sites.nodes)
        return replace(self, classes=[sites.take(sites.nodes == node)])


def bare_tree(N: float, d: int, K0: float) -> Surroundings:
    """The paper's picture of any d-regular graph."""
    _check_degree(d)
    couplings, zero = np.full((1, d), K0), np.zeros(1, int)
    return Surroundings([Sites(zero, zero, np.zeros((1, d), int), couplings, *bare_stars(couplings, N))])


@dataclass(frozen=True)
class Survey:
    """Draws graphs, signs and spins. `effort` multiplies the samples that correlations are taken from."""

    K0: float
    signs: str
    effort: int
    rng: np.random.Generator

    def random_regular(self, N: float, d: int) -> Surroundings:
        _check_degree(d)
        t, count = math.tanh(self.K0), 4000 if d <= MOST_ENUMERATED else max(2**17 // d**2, 16)
        if d > 1 and N <= 1000 and _loops_overlap(N, d, t, self.signs):
            size, replicas = int(N - N * d % 2), _replicas(N, 4 * N * d * d)
            graphs = [self._signed(regular_graph(size, d, self.rng)) for _ in range(replicas)]
            # Sampling a graph's correlations is the main cost, so many of its nodes are used.
            return self._of_graphs(graphs, N, max(min(3 * count, 4000) // replicas, 4))
        loops = regular.loop_couplings(N, d, t, self.signs, count, self.rng)
        shells = np.concatenate([regular.tree_shells(N, d, t), regular.square_shells(N, d, t, self.signs)])
        sites = regular.regular_sites(N, d, self.K0, loops, shells)
        return Surroundings([sites], count, is_tree_like=True, partners=regular.partners(N, d, t))

    def grid(self, N: float) -> Surroundings:
        torus = grid_graph(int(min(N, _LARGEST_TORUS)))
        return self._of_graphs(self._sign_choices(torus), N, torus.size)

    def given(self, graph: Graph) -> Surroundings:
        _check_size(graph)
        return replace(self._of_graphs(self._sign_choices(graph), graph.size, graph.size), are_alike=False)

    def bare_stars(self, graph: Graph) -> Surroundings:
        """The paper's picture of a given graph: independent neighbours, and the graph's spectrum."""
        _check_size(graph)
        signed = self._signed(graph)
        stars = joined(graph_sites(signed, None, 0, graph.size, graph.size))
        return Surroundings(stars, are_alike=False, spectrum=_spectrum(self._correlations(signed, 1)))

    def _signed(self, graph: Graph) -> Graph:
        return graph.with_couplings(self.K0, self.signs, self.rng)

    def _sign_choices(self, graph: Graph) -> list[Graph]:
        """On a forest all signs are alike, up to flipping spins."""
        do_matter = self.signs == "random" and graph.needs_K0 and not is_forest(graph)
        count = _replicas(graph.size, graph.degrees @ graph.degrees) if do_matter else 1
        return [self._signed(graph) for _ in range(count)]

    def _of_graphs(self, graphs: list[Graph], N: float, nodes: int) -> Surroundings:
        parts = []
        for replica, graph in enumerate(graphs):
            correlations = self._correlations(graph, len(graphs))
            parts += graph_sites(graph, correlations, replica, N, nodes)
        spectrum, partners = _spectrum(correlations), _partners(correlations)
        return Surroundings(joined(parts), len(graphs), spectrum=spectrum, partners=partners)

    def _correlations(self, graph: Graph, replicas: int) -> np.ndarray:
        if is_forest(graph):
            return forest_correlations(graph)
        samples = max(_SAMPLED_SPINS // (max(graph.size, 64) * replicas), 4096)
        return sampled_correlations(graph, samples * self.effort, self.rng)


def _loops_overlap(N: float, d: int, t: float, signs: str) -> bool:
    """Whether loops are no small correction to a tree: in a small or dense graph, or near the transition."""
    growth = (d - 1) * (t * t if signs == "random" else t)
    return N < 40 or (d - 1) ** 4 > 10 * N or growth**4 > 1e-3 * N * (1 - growth)


def _replicas(nodes: float, pairs: float) -> int:
    return int(max(min(_SITES // nodes, MOST_PAIRS // pairs, 256), 4))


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


def _partners(correlations: np.ndarray) -> np.ndarray:
    sizes = np.abs(correlations[(np.abs(correlations) > 0.02) & ~np.eye(len(correlations), dtype=bool)])
    bins = (10 * sizes).astype(int)
    counts, squares = np.bincount(bins), np.bincount(bins, sizes**2)
    return np.array([counts / len(correlations), np.sqrt(squares / np.maximum(counts, 1))])


def _spectrum(correlations: np.ndarray) -> Spectrum:
    """The eigenvalues, gathered in bins: only their broad shape enters the equations."""
    eigenvalues = np.maximum(np.linalg.eigvalsh(correlations).astype(float), 1e-3)
    counts, edges = np.histogram(np.log(eigenvalues), 24)
    totals, _ = np.histogram(np.log(eigenvalues), edges, weights=eigenvalues)
    return totals[counts > 0] / counts[counts > 0], counts[counts > 0]
