"""What the finite theory knows of a graph, against sums over all states."""

import itertools
import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symrep.models.ising.finite import bethe_lattice
from symrep.models.ising.finite.expected_loss import expected_loss
from symrep.models.ising.finite.graph_statistics import papers_regular
from symrep.models.ising.finite.node_statistics import on_graph, patterns
from symrep.models.ising.graphs.correlations import forest_correlations, is_forest, sampled_correlations
from symrep.models.ising.graphs.files import read_graph
from symrep.models.ising.losses import margin_loss


def coupled(graph, K0, signs="random"):
    return read_graph(graph).with_couplings(K0, signs, np.random.default_rng(0))


def enumerated(graph):
    """All states and their chances."""
    spins = np.array(list(itertools.product([1.0, -1.0], repeat=graph.size)))
    weights = np.exp(((spins @ graph.matrix()) * spins).sum(axis=1) / 2)
    return spins, weights / weights.sum()


def exact_correlations(graph):
    spins, chances = enumerated(graph)
    return spins.T * chances @ spins


@settings(max_examples=40)
@given(nodes=st.integers(2, 12), edges=st.integers(1, 12), seed=st.integers(0, 1000))
def test_forests_are_recognised(nodes, edges, seed):
    graph = nx.gnm_random_graph(nodes, edges, seed=seed)
    assert is_forest(read_graph(graph)) == nx.is_forest(graph)


def test_correlations_on_a_forest_are_exact():
    graph = coupled(nx.disjoint_union(nx.balanced_tree(2, 2), nx.star_graph(4)), 0.7)
    assert forest_correlations(graph) == pytest.approx(exact_correlations(graph), abs=1e-12)


@pytest.mark.parametrize("signs", ["random", "uniform"])
def test_correlations_among_triangles(signs):
    graph = coupled(nx.watts_strogatz_graph(14, 4, 0.1, seed=1), 0.25, signs)
    sampled = sampled_correlations(graph, 2**16, np.random.default_rng(0))
    assert sampled == pytest.approx(exact_correlations(graph), abs=0.005)


def test_the_neighbours_law_among_triangles():
    graph = coupled(nx.wheel_graph(10), 0.25)
    nodes = on_graph(graph, exact_correlations(graph), N=graph.size)[0]
    spins, chances = enumerated(graph)
    for node, neighbours, law in zip(nodes.ids, nodes.neighbours, nodes.pattern_chances, strict=True):
        x = spins[:, neighbours] * spins[:, [node]] * np.sign(graph.matrix()[node, neighbours])
        assert law == pytest.approx([chances[(x == row).all(axis=1)].sum() for row in patterns(3)], abs=0.002)


def test_the_tree_in_closed_form_is_the_tree_as_a_graph():
    tree = nx.Graph([(0, (k, 0)) for k in range(3)])
    for k in range(3):
        tree.add_edges_from(((k, a), (k, b)) for a, b in nx.balanced_tree(2, 4).edges)
    graph, t = coupled(tree, 0.5), math.tanh(0.5)
    [drawn] = on_graph(graph, forest_correlations(graph), N=graph.size, most=1)
    closed = bethe_lattice.nodes_with_loops(
        graph.size, 3, 0.5, np.zeros((1, 3, 3)), bethe_lattice.tree_shells(graph.size, 3, t)
    )
    assert closed.bulk_counts.sum() == drawn.bulk_counts.sum() == graph.size - 22
    assert np.linalg.eigvalsh(closed.residual) == pytest.approx(np.linalg.eigvalsh(drawn.residual))
    for name in ("products", "bulk_loading", "bulk_inflation"):
        assert getattr(closed, name) == pytest.approx(getattr(drawn, name)), name


@pytest.mark.parametrize(("length", "sign"), [(3, -1), (4, 1), (4, -1), (7, -1)])
def test_one_loop_is_exact(length, sign):
    ring, t = nx.cycle_graph(length), math.tanh(0.5)
    nx.set_edge_attributes(ring, 0.5, "weight")
    ring[1][2]["weight"] *= sign
    graph = read_graph(ring)
    [exact] = on_graph(graph, exact_correlations(graph), N=length, most=1)
    loop = sign * t ** (length - 2) * (1 - np.eye(2))
    closed = bethe_lattice.nodes_with_loops(100, 2, 0.5, loop[None], bethe_lattice.tree_shells(100, 2, t))
    assert closed.products == pytest.approx(exact.products)
    assert closed.mean == pytest.approx(exact.mean)
    biases = bethe_lattice.loop_shells(length, sign, t).biases[: length - 3]
    assert np.sort(biases) == pytest.approx(np.sort(np.abs(exact.regression[0].sum(axis=1))))


def test_the_expansion_for_high_degree_matches_the_sum_over_patterns():
    [nodes], x = papers_regular(100, 10, 0.25).by_degree, patterns(10)
    J, law = np.linspace(0.0, 0.25, 10), ((1 + math.tanh(0.25) * x) / 2).prod(axis=1)
    slope, curvature = np.tanh(x @ J) - 1, np.cosh(x @ J) ** -2
    limit, *_ = expected_loss(nodes, margin_loss("logistic").prox({}), J[None], np.zeros(1), np.zeros(1))
    assert limit.gradient[0] == pytest.approx(law * slope @ x, abs=5e-4)
    hessian = x.T * law * curvature @ x
    assert limit.hessian[0].diagonal() == pytest.approx(hessian.diagonal(), abs=3e-3)
    # Off the diagonal the margin is taken as Gaussian, which must far outdo taking m'' as constant.
    assert (
        np.abs(limit.hessian[0] - hessian).max()
        < np.abs(law @ curvature * nodes.products[0] - hessian).max() / 4
    )
    assert limit.Delta[0] == pytest.approx(law @ slope**2, rel=2e-3)
