import networkx as nx
import numpy as np
import pytest

from symrep.models.ising.graphs.families import regular_graph
from symrep.models.ising.graphs.files import read_graph
from symrep.models.ising.losses import margin_loss
from symrep.models.ising.simulation import score, trial


def test_scores_of_a_worked_case():
    given = nx.Graph([(0, 1, {"weight": 0.5}), (1, 2, {"weight": -0.3})])
    given.add_node(3)
    couplings = np.array([[0, 0.4, 0, 0], [0, 0, -0.1, 0.2], [0, 0, 0, 0], [0, 0, 0, 0]])
    expected = {
        "precision": [1, 0.5, 1, 1],
        "recall": [1, 0.5, 0, np.nan],
        "rss": [0.01, 0.25 + 0.04 + 0.04, 0.09, 0],
        "exact": [1, 0, 0, 1],
        "fpr": [0, 1, 0, 0],
        "J": [0.4, 0.05, 0, np.nan],
        "R": [0, 0.04, 0, 0],
    }
    scores = score(read_graph(given), couplings)
    assert scores == {name: pytest.approx(values, nan_ok=True) for name, values in expected.items()}


@pytest.mark.parametrize(
    ("loss", "M", "lam", "expected"),
    [  # from an independent simulation of 250 data sets, by heat-bath sampling
        ("quadratic", 80, 0.1, {"precision": 0.10841, "recall": 0.93803, "rss": 0.27366}),
        ("logistic", 80, 0.3, {"precision": 0.7922, "recall": 0.67576, "rss": 0.33996}),
        ("screening", 400, 0.1, {"precision": 0.41794, "recall": 1.0, "rss": 0.05822}),
    ],
)
def test_trials_match_an_independent_simulation(loss, M, lam, expected):
    rng, formula = np.random.default_rng(0), margin_loss(loss)
    graphs = [regular_graph(200, 3, rng).with_couplings(0.4, "random", rng) for _ in range(40)]
    trials = [trial(graph, M, formula, {}, lam, rng) for graph in graphs]
    for name, value in expected.items():
        measured = [result[name] for result in trials]
        assert abs(np.mean(measured) - value) <= 4 * np.std(measured) / 40**0.5 + 1e-4, name


@pytest.mark.parametrize(("M", "recovered"), [(50, 0), (3000, 1)])
def test_enough_samples_recover_the_whole_graph(M, recovered):
    rng = np.random.default_rng(1)
    graph = regular_graph(50, 3, rng).with_couplings(0.4, "random", rng)
    assert trial(graph, M, margin_loss("quadratic"), {}, 0.2, rng)["graph_exact"] == recovered
