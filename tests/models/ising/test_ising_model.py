"""The Ising model's options, and what it refuses."""

import pickle

import networkx as nx
import pytest

from symrep import InputError, Ising, UnsolvedError

POINT = {"N": 200, "M": 100, "d": 3, "K0": 0.4, "lam": 0.2}


@pytest.mark.parametrize(
    ("options", "changes", "cause"),
    [
        ({"loss": "1 - tanh(y)"}, {}, "not convex"),
        ({"loss": "3"}, {}, "does not depend on y"),
        ({"loss": "(y + 1)**2"}, {}, "must fall as the margin y rises"),
        ({"theory": "exact"}, {}, "theory must be one of finite, paper, asymptotic"),
        ({}, {"K0": 0.9}, "order sets in at K0=0.8814"),
        ({"signs": "uniform"}, {"K0": 0.6}, "order sets in at K0=0.5493"),
        ({}, {"N": 3}, "d=3 must be less than N=3"),
        ({}, {"lam": None}, "missing parameter: lam"),
        ({}, {"N": 10**7, "d": 2000, "K0": 0.01}, "degrees up to 1,000"),
        ({"graph": "grid"}, {"d": 4, "K0": 0.2}, "N must be a square"),
        ({"graph": "grid"}, {"N": 225}, "this graph has d=4"),
        ({"by_node": True}, {}, "a graph of your own"),
        ({"graph": nx.petersen_graph()}, {}, "this graph has N=10"),
        ({"graph": nx.complete_graph(10), "signs": "uniform"}, {"N": 10, "d": 9}, "paramagnetic"),
        ({"graph": nx.cycle_graph(6000)}, {"N": 6000, "d": 2}, "up to 5,000 nodes"),
    ],
)
def test_bad_input_is_named(options, changes, cause):
    with pytest.raises(InputError, match=cause):
        Ising(**options).solve(**POINT | changes)


def test_the_finite_theory_refuses_what_it_cannot_follow():
    with pytest.raises(UnsolvedError, match="collapse here onto the corner"):
        Ising("Max(0, 1 - y)").solve(**POINT | {"M": 140, "lam": 0.1})
    with pytest.raises(UnsolvedError, match="M >= 20"):
        Ising().solve(**POINT | {"M": 15})
    with pytest.raises(UnsolvedError, match="neighbours disagree in fewer than 8"):
        Ising().solve(**POINT | {"d": 2, "K0": 3})


@pytest.mark.parametrize(
    ("point", "precision", "recall"),
    [  # simulated on 9 and 25 data sets. One fit in 16 collapses at the first point, and all do at the second
        ({"N": 100, "d": 4, "K0": 0.2, "M": 200, "lam": 0.055}, 0.162, 0.897),
        ({"N": 100, "d": 3, "K0": 0.4, "M": 400, "lam": 0.2}, 1.0, 0.347),
    ],
)
def test_the_hinge_is_predicted_where_fits_collapse(point, precision, recall):
    record = Ising("Max(0, 1 - y)").solve(**point, draws=2000)
    assert (record["precision"], record["recall"]) == pytest.approx((precision, recall), abs=0.015)


def test_the_hinge_is_predicted_where_noise_blurs_its_corner():
    record = Ising("Max(0, 1 - y)").solve(**POINT | {"M": 80, "lam": 0.05})
    simulated = {"precision": 0.051, "recall": 0.922, "rss": 1.008, "fpr": 0.266}  # 4 data sets of 200 nodes
    assert {name: record[name] for name in simulated} == pytest.approx(simulated, rel=0.05)


def test_every_option_changes_the_answer():
    point = {"N": 225, "M": 400, "d": 4, "K0": 0.25, "lam": 0.15, "draws": 2000}
    choices = [
        {},
        {"loss": "logistic"},
        {"theory": "paper"},
        {"theory": "asymptotic"},
        {"graph": "grid"},
        {"signs": "uniform"},
    ]
    assert len({Ising(**options).solve(**point)["J"] for options in choices}) == len(choices)


def test_an_edge_list_sets_N_and_the_couplings(command, tmp_path):
    (path := tmp_path / "edges.csv").write_text("source,target,weight\na,b,0.5\nb,c,-0.3\n")
    outcome = command("solve", "ising", "--graph", path, "--by-node", "M=1e6", "lam=0.1", "--json")
    rows = [(row["node"], row["N"], row["d"], row["J"]) for row in outcome.json]
    # An end of the chain fits its one neighbour, by the soft threshold of their correlation.
    assert rows[0] == ("a", 3, 1, pytest.approx(0.462117 - 0.1, abs=1e-4))
    assert rows[2] == ("c", 3, 1, pytest.approx(0.291313 - 0.1, abs=1e-4))
    assert (
        "of one size"
        in command("solve", "ising", "--graph", path, "--theory", "asymptotic", "M=99", "lam=0.1").err
    )


def test_a_given_regular_graph_has_the_trees_asymptotic_solution():
    given = Ising(theory="asymptotic", graph=nx.random_regular_graph(3, 200, seed=0)).solve(**POINT)
    tree = Ising(theory="asymptotic").solve(**POINT)
    for name in ("J", "Q", "fpr", "c0"):
        assert given[name] == pytest.approx(tree[name], rel=0.01)


def test_a_model_travels_with_its_graph():
    model, point = (
        Ising(graph=nx.path_graph(5), signs="uniform"),
        {"M": 50, "K0": 0.3, "lam": 0.2, "draws": 500},
    )
    assert pickle.loads(pickle.dumps(model)).solve(**point) == model.solve(**point)
