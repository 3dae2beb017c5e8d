"""The finite-size theories, against simulations, closed forms and SciPy's laws."""

import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from symrep import Ising
from symrep.models.ising.finite import draw_loops
from symrep.models.ising.finite.kernels import correction
from symrep.study.campaigns.verdict import missed

REGULAR = {"N": 200, "d": 3, "K0": 0.4}
GRID = {"N": 225, "K0": 0.2}
FINITE = Ising()


# Precision, recall and RSS from a separate Monte Carlo of the paper's procedure, with 150,000 draws.
@pytest.mark.parametrize(
    ("loss", "M", "lam", "expected"),
    [
        ("quadratic", 40, 0.3, (0.32666, 0.54843, 0.37169)),
        ("quadratic", 80, 0.3, (0.82473, 0.688, 0.3403)),
        ("logistic", 400, 0.1, (0.57072, 0.99999, 0.07627)),
    ],
)
def test_the_papers_procedure(loss, M, lam, expected):
    record = Ising(loss, "paper").solve(**REGULAR, M=M, lam=lam, draws=64_000)
    assert (record["precision"], record["recall"], record["rss"]) == pytest.approx(expected, abs=0.003)


# From a separate sampler and fitter, on 200 or 250 data sets.
@pytest.mark.parametrize(
    ("options", "point", "expected"),
    [
        ({}, REGULAR | {"M": 80, "lam": 0.1}, (0.10841, 0.93803, 0.27366)),
        ({}, REGULAR | {"M": 400, "lam": 0.3}, (0.99996, 0.89334, 0.34701)),
        ({"loss": "logistic"}, REGULAR | {"M": 80, "lam": 0.3}, (0.7922, 0.67576, 0.33996)),
        ({"loss": "logistic"}, REGULAR | {"N": 800, "M": 160, "lam": 0.1}, (0.0815, 0.99194, 0.1844)),
        ({"graph": "grid", "signs": "uniform"}, GRID | {"M": 450, "lam": 0.15}, (0.94004, 0.87018, 0.0917)),
    ],
)
def test_the_finite_theory_matches_simulations(options, point, expected):
    record = Ising(**options).solve(**point, draws=32_000)
    assert (record["precision"], record["recall"]) == pytest.approx(expected[:2], abs=0.008)
    assert record["rss"] == pytest.approx(expected[2], rel=0.02)


def irregular(nodes, edges, low, high):
    graph, rng = nx.barabasi_albert_graph(nodes, edges, seed=1), np.random.default_rng(0)
    nx.set_edge_attributes(
        graph, {edge: rng.choice([-1, 1]) * rng.uniform(low, high) for edge in graph.edges}, "weight"
    )
    return graph


def test_validation_passes_on_an_irregular_graph_with_hubs():
    model = Ising(graph=irregular(200, 2, 0.1, 0.3))
    assert model.validate(M=[100, 400], lam=0.12, trials=40, jobs=1)["agrees"].all()


def test_validation_fails_the_papers_theory_at_the_finite_theorys_allowance():
    class Overconfident(Ising):
        def allowance(self, record):
            return FINITE.allowance(record)

    point = REGULAR | {"M": 80, "lam": 0.3, "trials": 40, "jobs": 1}
    assert FINITE.validate(**point)["agrees"].all()
    assert Ising(theory="paper").validate(**point)["agrees"].all()
    assert not Overconfident(theory="paper").validate(**point)["agrees"].any()


@pytest.mark.parametrize(
    ("options", "point"),
    [
        ({"graph": irregular(40, 1, 0.3, 0.45)}, {"M": 700, "lam": 0.15}),
        ({}, {"N": 100, "d": 3, "K0": 0.4, "M": 500, "lam": 0.2}),
    ],
)
def test_exact_recovery_of_a_node_and_of_the_graph(options, point):
    [row] = Ising(**options).validate(**point, trials=250, jobs=1).itertuples()
    assert 0.2 < row.graph_exact_sim < 0.8
    assert row.graph_exact == pytest.approx(row.graph_exact_sim, abs=0.1)
    assert row.exact == pytest.approx(row.exact_sim, abs=0.005)


def test_each_node_has_its_own_prediction():
    graph = nx.Graph([("hub", f"leaf{k}") for k in range(12)] + [("leaf0", "tail")])
    graph.add_node("alone")
    table = Ising(graph=graph).validate(
        node=["hub", "tail", "alone"], M=200, K0=0.2, lam=0.12, trials=300, jobs=1
    )
    # One node's trials scatter widely, so only the hub's are enough for a verdict.
    assert table["agrees"][0] and not any(missed(row) for row in table.to_dict("records"))
    assert table["d"].tolist() == [12, 1, 0]
    assert table["recall"][0] < table["recall"][1]
    assert np.isnan(table["recall"][2])


def test_the_average_is_that_of_the_nodes():
    graph, point = nx.lollipop_graph(4, 5), {"M": 150, "K0": 0.25, "lam": 0.15}
    nodes = Ising(graph=graph, signs="uniform", by_node=True).sweep(**point)
    average = Ising(graph=graph, signs="uniform").solve(**point)
    assert nodes["node"].tolist() == [str(node) for node in graph]
    for name in ("precision", "recall", "rss", "exact"):
        assert nodes[name].mean() == pytest.approx(average[name], abs=0.01)


@pytest.mark.parametrize("M", [21, 60, 10**9])
def test_two_spins_follow_the_binomial_law(M):
    lam = math.tanh(0.4) - 0.6 / math.sqrt(M)
    agreements = stats.binom(M, (1 + math.tanh(0.4)) / 2)
    expected = agreements.sf(M * (1 + lam) / 2) + agreements.cdf(M * (1 - lam) / 2)
    record = FINITE.solve(N=2, d=1, K0=0.4, M=M, lam=lam, draws=40_000)
    assert record["recall"] == pytest.approx(expected, abs=0.006)
    assert record["precision"] == pytest.approx(1)


def test_a_neighbour_exactly_at_lam_is_not_selected():
    """With M lam a whole number, some draws are ties, which the faintest noise would split."""
    point = {"N": 10**4, "d": 1, "K0": math.atanh(0.6), "M": 200, "lam": 0.6, "draws": 40_000}
    assert FINITE.solve(**point)["recall"] == pytest.approx(stats.binom.sf(160, 200, 0.8), abs=0.005)
    tied = REGULAR | {"M": 80, "lam": 0.4}
    [row] = FINITE.validate(**tied, trials=100, draws=32_000, jobs=1).itertuples()
    assert row.recall == pytest.approx(row.recall_sim, abs=0.007)


def test_the_two_kinds_of_draws_agree_at_their_border(monkeypatch):
    point = {"N": 10**5, "d": 6, "K0": 0.25, "M": 800, "lam": 0.16}
    counted = Ising("logistic").solve(**point)
    monkeypatch.setattr("symrep.models.ising.finite.batch.MOST_ENUMERATED", 5)
    gaussian = Ising("logistic").solve(**point)
    assert gaussian["recall"] != counted["recall"]
    for name in ("precision", "recall", "rss", "exact"):
        assert gaussian[name] == pytest.approx(counted[name], abs=0.01)


def test_high_degree_and_huge_sizes_approach_the_asymptotic_theory():
    point = {"N": 10**12, "d": 60, "K0": 0.1, "M": 10**8, "lam": 0.05}
    record, limit = FINITE.solve(**point), Ising(theory="asymptotic").solve(**point)
    assert record["rss"] == pytest.approx(60 * (limit["J"] - 0.1) ** 2, rel=1e-3)
    assert record["exact"] == 1


def test_standard_errors_are_small_and_true():
    point = REGULAR | {"M": 200, "lam": 0.3}
    assert all(
        FINITE.solve(**point)[f"{name}_theory_se"] <= 0.003
        for name in ("precision", "recall", "rss", "exact")
    )
    records = [FINITE.solve(**point, draws=1000, seed=seed) for seed in range(40)]
    for name in ("recall", "exact"):
        scatter = np.std([record[name] for record in records], ddof=1)
        assert scatter == pytest.approx(np.mean([record[name + "_theory_se"] for record in records]), rel=0.3)


def test_a_point_does_not_depend_on_its_sweep():
    swept = Ising().sweep(**REGULAR, M=[100, 300], lam=0.2, draws=2000)
    assert swept["exact"][1] == Ising().solve(**REGULAR, M=300, lam=0.2, draws=2000)["exact"]


def test_planning_finds_the_smallest_whole_M_and_the_best_lam():
    M = FINITE.find("M", where={"recall": 0.9}, **REGULAR, lam=0.3, draws=4000)["M"]
    fewer, enough = FINITE.sweep(**REGULAR, M=[M - 1, M], lam=0.3, draws=4000)["recall"]
    assert fewer < 0.9 <= enough
    best = FINITE.find("lam", maximize="exact", **REGULAR, M=200, draws=4000)
    assert best["exact"] > FINITE.sweep(**REGULAR, M=200, lam=[0.2, 0.26], draws=4000)["exact"].max()


@settings(max_examples=30)
@given(M=st.integers(1, 10**6), chance=st.floats(0.001, 0.999))
def test_counts_are_binomial(M, chance):
    normals = np.tile(stats.norm.ppf((np.arange(4000) + 0.5) / 4000)[:, None], 4)
    chances = np.array([[chance, 1 - chance]])
    shares = draw_loops.draw_counts(chances, np.zeros(4000, int), float(M), normals).share
    counts = np.rint(M * shares[:, 0])
    assert shares.sum(axis=1) == pytest.approx(1)
    drawn = np.searchsorted(counts, counts, side="right") / 4000
    assert drawn == pytest.approx(stats.binom.cdf(counts, M, chance), abs=0.002)


@settings(max_examples=50)
@given(found=st.integers(0, 5), false=st.integers(0, 3), n=st.integers(1, 5000), p=st.floats(1e-9, 0.5))
def test_precision_is_summed_over_the_false_positives(found, false, n, p):
    X = np.arange(n + 1)
    law, selected = stats.binom.pmf(X, n, p), found + false + X
    expected = [law[0], law @ np.where(selected > 0, found / np.maximum(selected, 1), 1)]
    summed = draw_loops.sum_over_bulk_positives(*np.array([[found], [false], [n * p], [p]], dtype=float))
    assert np.ravel(summed) == pytest.approx(expected, abs=3e-4)


@settings(max_examples=30)
@given(first=st.floats(-2, 4), second=st.floats(-2, 4), correlation=st.floats(0.3, 0.99))
def test_either_end_is_the_bivariate_normal_tail(first, second, correlation):
    neither = stats.multivariate_normal(cov=[[1, correlation], [correlation, 1]], abseps=1e-9, seed=0).cdf(
        [first, second]
    )
    assert correction("either_end", first, second, correlation)["chance"] == pytest.approx(
        1 - neither, rel=0.005
    )


def test_the_kurtosis_term_recovers_the_binomial_tail():
    M, steps = 100, 37  # a sum of 100 signs passes 37 by reaching 38
    exact = 2 * stats.binom.sf((M + steps) / 2, M, 0.5)
    rates = correction("selection_rate", steps / math.sqrt(M), 0.0, 1.0, np.array([0, -2 / M]))
    gaussian, corrected = np.exp(rates["log_rate"])
    assert abs(corrected / exact - 1) < 0.06 < abs(gaussian / exact - 1)


def test_whole_graphs_are_recovered_as_often_as_in_simulations():
    """Their frequencies in 2,500 data sets, with standard errors of 0.01."""
    table = FINITE.sweep(**REGULAR, M=[500, 600, 1000], lam=0.2, draws=2000)
    assert table["graph_exact"].tolist() == pytest.approx([0.393, 0.580, 0.786], abs=0.025)


def test_a_search_on_a_dense_graph_waits_for_its_own_result_alone():
    record = FINITE.find("M", where="recall=0.8", N=200, d=10, K0=0.2, lam=0.15, M=[800, 1100])
    assert record["recall"] == pytest.approx(0.8, abs=0.001)
    assert record["recall_theory_se"] <= 0.003
