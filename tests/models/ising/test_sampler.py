import itertools
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy import stats

from symrep.errors import UnsolvedError
from symrep.models.ising.graphs.correlations import moments_in_fields
from symrep.models.ising.graphs.families import grid_graph, regular_graph
from symrep.models.ising.graphs.files import read_graph
from symrep.models.ising.graphs.prevalence import with_prevalence
from symrep.models.ising.graphs.sampler import CHAINS, sample, sample_in_fields


def misfit(spins, couplings, fields):
    """The p-value of the counts of all 2^N states against the Boltzmann law."""
    N, M = spins.shape
    states = np.array(list(itertools.product([-1, 1], repeat=N)))
    weights = np.exp(np.einsum("si,ij,sj->s", states, couplings, states) / 2 + states @ fields)
    expected = M * weights / weights.sum()
    counts = np.bincount(2 ** np.arange(N)[::-1] @ (spins > 0), minlength=2**N)
    pooled = np.where(expected < 10, expected.argmax(), np.arange(2**N))
    counts, expected = np.bincount(pooled, counts), np.bincount(pooled, expected)
    return stats.chisquare(counts[expected > 0], expected[expected > 0]).pvalue


@pytest.mark.parametrize(
    ("shape", "K0", "signs"),
    [
        (grid_graph(9), 0.2, "uniform"),
        (read_graph(nx.petersen_graph()), 0.6, "random"),
        (read_graph(nx.complete_graph(7)), 0.3, "random"),
        (read_graph(nx.star_graph(7)), 1.0, "uniform"),
    ],
)
def test_states_follow_exact_enumeration(shape, K0, signs):
    rng = np.random.default_rng(0)
    graph = shape.with_couplings(K0, signs, rng)
    spins = sample(graph, 200_000, rng)
    assert misfit(spins, graph.matrix(), np.zeros(graph.size)) > 1e-3
    assert misfit(spins, 1.05 * graph.matrix(), np.zeros(graph.size)) < 1e-6


def test_unequal_couplings_and_fields_follow_exact_enumeration():
    rng = np.random.default_rng(1)
    graph = replace(regular_graph(8, 3, rng), weights=rng.normal(0, 0.6, 12))
    fields = rng.normal(0, 0.5, 8)
    assert misfit(sample_in_fields(graph, fields, 200_000, rng), graph.matrix(), fields) > 1e-3


def enumerated_moments(graph):
    states = np.array(list(itertools.product([-1, 1], repeat=graph.size)))
    weights = np.exp(np.einsum("si,ij,sj->s", states, graph.matrix(), states) / 2 + states @ graph.fields)
    covariance = np.cov(states.T, aweights=weights, ddof=0)
    deviations = np.sqrt(covariance.diagonal())
    return np.average(states, 0, weights), covariance / np.outer(deviations, deviations)


@pytest.mark.parametrize(
    ("shape", "signs", "tolerance"),
    [
        (nx.balanced_tree(2, 2), "random", 1e-8),
        (nx.wheel_graph(8), "random", 0.01),
        (nx.complete_graph(5), "uniform", 0.01),
    ],
)
def test_prevalences_and_moments_follow_exact_enumeration(shape, signs, tolerance):
    rng = np.random.default_rng(7)
    prevalences = np.geomspace(0.05, 0.6, len(shape))
    graph = with_prevalence(read_graph(shape).with_couplings(0.35, signs, rng), prevalences, rng, 2**16)
    means, correlations = enumerated_moments(graph)
    assert (1 + means) / 2 == pytest.approx(prevalences, rel=3 * tolerance)
    found = moments_in_fields(graph, 2**16, rng)
    assert found[0] == pytest.approx(means, abs=tolerance)
    assert found[1] == pytest.approx(correlations, abs=tolerance)


def test_two_hubs_are_mixed():
    """Single flips could never turn a hub against its 60 leaves."""
    hubs = nx.disjoint_union(nx.star_graph(60), nx.star_graph(60))
    hubs.add_edge(0, 61)
    rng = np.random.default_rng(2)
    spins = sample(read_graph(hubs).with_couplings(0.5, "uniform", rng), 40_000, rng)
    product = 1.0 * spins[0] * spins[61]
    assert product.mean() == pytest.approx(np.tanh(0.5), abs=0.015)
    assert abs(np.corrcoef(product[:-CHAINS], product[CHAINS:])[0, 1]) < 0.03


@pytest.mark.parametrize(("K0", "signs"), [(0.4, "random"), (0.5, "uniform"), (0.8, "random")])
def test_averages_scatter_as_those_of_independent_samples(K0, signs):
    rng = np.random.default_rng(3)
    graph = regular_graph(100, 3, rng).with_couplings(K0, signs, rng)
    runs = np.array([sample(graph, 512, rng) for _ in range(60)], float)
    products = runs[:, graph.edges[:, 0]] * runs[:, graph.edges[:, 1]]
    scatter = products.mean(axis=2).var(axis=0, ddof=1)
    assert np.mean(512 * scatter / products.var(axis=(0, 2))) == pytest.approx(1, abs=0.07)


def test_a_glass_is_refused():
    rng = np.random.default_rng(4)
    with pytest.raises(UnsolvedError, match="independent samples"):
        sample(regular_graph(60, 6, rng).with_couplings(3.0, "random", rng), 10, rng)


def test_the_seed_decides_the_samples():
    graph = grid_graph(16).with_couplings(0.2, "uniform", np.random.default_rng(0))
    first, again, other = (sample(graph, 70, np.random.default_rng(seed)) for seed in (5, 5, 6))
    assert first.shape == (16, 70)
    assert (first == again).all()
    assert (first != other).any()
