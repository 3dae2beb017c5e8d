"""Interaction graphs as plain arrays: the built-in families, their couplings and their phase."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from symrep.errors import InputError

MOST_FITTED_SPINS = 10_000  # in a graph that `fit ising` fits, and so in a file that it wrote


@dataclass(frozen=True, eq=False)
class Graph:
    """`edges` has one row of two indices into `nodes` for each edge. A weight is NaN where K0 applies.

    `fields` has one for each node, or is None where the spins are balanced and no field is fitted.
    """

    nodes: tuple[Hashable, ...]
    edges: np.ndarray
    weights: np.ndarray
    fields: np.ndarray | None = None

    @property
    def size(self) -> int:
        return len(self.nodes)

    @property
    def degrees(self) -> np.ndarray:
        return np.bincount(self.edges.ravel(), minlength=self.size)

    @property
    def needs_K0(self) -> bool:
        return bool(np.isnan(self.weights).any())

    def with_couplings(self, K0: float, signs: str, rng: np.random.Generator) -> "Graph":
        """Edges without a weight get K0, with a random sign if `signs` is "random"."""
        drawn = rng.choice([-K0, K0], len(self.edges)) if signs == "random" else K0
        return replace(self, weights=np.where(np.isnan(self.weights), drawn, self.weights))

    def with_ghost(self) -> "Graph":
        """A graph without fields, whose last node stands for them: a field is a coupling to that ghost spin."""
        assert self.fields is not None
        spokes = np.column_stack([np.arange(self.size), np.full(self.size, self.size)])
        edges = np.vstack([self.edges, spokes]).astype(np.int64)
        return Graph((*self.nodes, None), edges, np.append(self.weights, self.fields))

    def adjacency(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(starts, neighbours, weights), in which node i owns the entries starts[i]:starts[i + 1]."""
        order = np.argsort(self.edges.ravel(), kind="stable")
        starts = np.concatenate([[0], np.cumsum(self.degrees)])
        return starts, self.edges[:, ::-1].ravel()[order], self.weights[order // 2]

    def matrix(self) -> np.ndarray:
        dense = np.zeros((self.size, self.size))
        first, second = self.edges.T
        dense[first, second] = dense[second, first] = self.weights
        return dense


def regular_graph(N: int, d: int, rng: np.random.Generator) -> Graph:
    import networkx as nx

    check_regular(N, d)
    # Pairing stubs at random stalls on a dense graph, whose complement is sparse.
    drawn = nx.random_regular_graph(min(d, N - 1 - d), N, seed=int(rng.integers(2**63)))
    return _unweighted(N, np.array((drawn if 2 * d < N else nx.complement(drawn)).edges))


def check_degree(N: int, d: int) -> None:
    if d >= N:
        raise InputError(f"d={d} must be less than N={N}: a spin has at most N - 1 neighbours")


def check_regular(N: int, d: int) -> None:
    check_degree(N, d)
    if N * d % 2:
        raise InputError(f"no graph has N={N} nodes of degree d={d}: N*d must be even")


def grid_side(N: int) -> int:
    side = math.isqrt(N)
    if side * side != N or side < 3:
        raise InputError(f"on a grid N must be a square of at least 9, such as {max(side, 3) ** 2}, not {N}")
    return side


def grid_graph(N: int) -> Graph:
    """The square lattice with periodic boundaries."""
    nodes = np.arange(N).reshape(grid_side(N), -1)
    return _unweighted(N, np.array([np.stack([nodes, np.roll(nodes, -1, axis)], -1) for axis in (0, 1)]))


def _unweighted(N: int, pairs: np.ndarray) -> Graph:
    edges = pairs.astype(np.int64).reshape(-1, 2)
    return Graph(tuple(range(N)), edges, np.full(len(edges), np.nan))


def branching(d: int, t: float, signs: str) -> float:
    """The factor by which order grows from one shell of a Bethe lattice to the next, with t = tanh K0."""
    return (d - 1) * (t * t if signs == "random" else t)


def check_paramagnetic(graph: Graph | int, K0: float, signs: str) -> None:
    """Refuse couplings at which the Bethe paramagnet is unstable. A number d stands for a d-regular graph.

    A magnetisation spreads along an edge by the factor tanh J. Under random signs that averages to zero, and
    only spin-glass order can spread, by tanh(J)^2.
    """
    if not isinstance(graph, Graph):
        if graph > 2 and branching(graph, math.tanh(abs(K0)), signs) >= 1:
            critical = math.atanh((graph - 1) ** (-0.5 if signs == "random" else -1))
            raise InputError(
                f"K0={K0:g} is beyond the paramagnetic phase: with d={graph:g} and {signs} signs, "
                f"order sets in at K0={critical:.4f}"
            )
        return
    given = ~np.isnan(graph.weights)
    t = np.tanh(np.where(given, graph.weights, K0 if graph.needs_K0 else 0.0))
    if not (is_stable(graph, t * t) and is_stable(graph, t * (given | (signs != "random")))):
        couplings = "its weights" if given.any() else f"K0={K0:g} and {signs} signs"
        raise InputError(
            f"with {couplings} the graph is beyond the paramagnetic phase (by the Bethe criterion): "
            "the theory needs weaker couplings" + (", and takes each weight as one" if given.any() else "")
        )


def is_stable(graph: Graph, factors: np.ndarray) -> bool:
    """Whether the Bethe Hessian with these factors on the edges is positive definite."""
    if np.abs(factors).max(initial=0.0) >= 1:
        return False
    totals = np.bincount(graph.edges.ravel(), np.repeat(np.abs(factors), 2), graph.size)
    if (totals[graph.edges] - np.abs(factors)[:, None]).max(initial=0.0) < 1:
        return True  # every step of a non-backtracking walk loses weight
    from scipy import sparse
    from scipy.sparse.linalg import eigsh

    off_diagonal = factors / (1 - factors**2)
    diagonal = 1 + np.bincount(graph.edges.ravel(), np.repeat(off_diagonal * factors, 2), graph.size)
    # Scaled to a unit diagonal, the Hessian is the identity less this matrix.
    scaled = off_diagonal / np.sqrt(diagonal[graph.edges].prod(axis=1))
    half = sparse.csr_array((scaled, graph.edges.T), shape=(graph.size, graph.size))
    start = np.random.default_rng(0).uniform(0.5, 1.5, graph.size)
    return bool(eigsh(half + half.T, k=1, which="LA", v0=start, tol=1e-8, return_eigenvectors=False)[0] < 1)
