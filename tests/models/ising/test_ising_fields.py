"""Spins with means: the theories against simulations, enumeration and the balanced case."""

import itertools
import json

import networkx as nx
import numpy as np
import pytest
from scipy import optimize, stats

from symrep import Ising
from symrep.cli import main
from symrep.errors import InputError, UnsolvedError
from symrep.models.ising.finite.kernels import correction
from symrep.models.ising.graphs.files import read_graph

REGULAR = {"N": 200, "d": 3, "K0": 0.4}
ASYMPTOTIC = Ising(theory="asymptotic", signs="uniform")


def in_fields(graph, low, high):
    rng = np.random.default_rng(0)
    nx.set_edge_attributes(graph, {edge: rng.uniform(0.1, 0.3) for edge in graph.edges}, "weight")
    nx.set_node_attributes(graph, {node: rng.uniform(low, high) for node in graph}, "field")
    return graph


@pytest.mark.parametrize(
    ("options", "point"),
    [
        ({}, {"N": 100, "d": 3, "K0": 0.4, "M": 800, "lam": 0.016, "prevalence": 0.05}),
        ({"loss": "logistic", "graph": in_fields(nx.wheel_graph(12), -0.9, 0.2)}, {"M": 300, "lam": 0.045}),
    ],
)
def test_the_finite_theory_matches_a_simulation_in_fields(options, point):
    model = Ising(**options)
    trials = 30 if "N" in point else 300
    [record] = model.validate(**point, trials=trials, jobs=1, draws=2000).to_dict("records")
    for name in ("precision", "recall"):
        assert 0.2 < record[name] < 0.9
        assert record[name] == pytest.approx(record[name + "_sim"], abs=0.02)
    assert record["agrees"]


def test_the_asymptotic_equations_at_a_half_are_the_balanced_ones():
    point = REGULAR | {"M": 300, "lam": 0.1}
    balanced, half = ASYMPTOTIC.solve(**point), ASYMPTOTIC.solve(**point, prevalence=0.5)
    for name in ("J", "chi", "Q", "R", "K", "H", "fpr", "free_energy"):
        assert half[name] == pytest.approx(balanced[name], rel=1e-8)


def test_endless_samples_give_the_lasso_on_an_enumerated_star():
    prevalence, lam, K0 = 0.1, 0.02, 0.4
    states = np.array(list(itertools.product([-1, 1], repeat=4)))
    own, total = states[:, 0], states[:, 1:].sum(axis=1)

    def chances(fields):
        weights = np.exp(K0 * own * total + fields[0] * own + fields[1] * total)
        return weights / weights.sum()

    law = chances(optimize.fsolve(lambda h: chances(h) @ states[:, :2] - (2 * prevalence - 1), [0.0, 0.0]))
    design = np.column_stack([total, np.ones(16)])
    J, field = np.linalg.solve(design.T * law @ design, design.T @ (law * own) - [3 * lam, 0])
    record = ASYMPTOTIC.solve(**REGULAR, M=10**6, lam=lam, prevalence=prevalence)
    assert (record["J"], record["field"]) == pytest.approx((J, field), rel=1e-6)


def test_many_samples_make_the_finite_theory_asymptotic():
    point = {"N": 10**5, "d": 3, "K0": 0.4, "M": 10**5, "lam": 0.002, "prevalence": 0.2}
    finite, limit = Ising(signs="uniform").solve(**point, draws=1000), ASYMPTOTIC.solve(**point)
    for name in ("J", "chi", "Q", "R", "K", "H", "fpr"):
        assert finite[name] == pytest.approx(limit[name], rel=0.04), name


@pytest.mark.parametrize("score", [2.0, 2.4, 2.8, 3.5, 4.2])
def test_a_rare_pairs_tail_follows_the_binomial_counts(score):
    M, cases, prevalence = 400, 20, 0.05
    high, low = np.sqrt((M - cases) / cases), -np.sqrt(cases / (M - cases))
    among_cases, among_others = np.arange(cases + 1)[:, None], np.arange(M - cases + 1)
    gradients = (high * among_cases + low * among_others) / np.sqrt(M * prevalence * (1 - prevalence))
    law = stats.binom.pmf(among_cases, cases, prevalence) * stats.binom.pmf(
        among_others, M - cases, prevalence
    )
    skewness, mean = high + low, 2 * prevalence - 1
    tail = correction("lopsided_tail", np.array([score]), skewness, skewness**2 + 1, mean, M)
    steps = correction("whole_counts", score, tail["tilt"], tail["hazard"], cases / M, high, 0.0, mean, M)
    assert np.exp(tail["log_rate"] + steps["log_factor"]) == pytest.approx(
        law[gradients > score].sum(), rel=0.1
    )


def test_files_keep_their_fields(tmp_path):
    graph = in_fields(nx.path_graph("abc"), -1, 0)
    del graph.nodes["b"]["field"]
    fields = [graph.nodes["a"]["field"], 0, graph.nodes["c"]["field"]]
    nx.write_graphml(graph, tmp_path / "g.graphml")
    fit = {"N": 3, "nodes": [*"abc"], "edges": [{"a": "a", "b": "b", "J": 0.3}]}
    (tmp_path / "g.json").write_text(json.dumps(fit | {"fields": nx.get_node_attributes(graph, "field")}))
    for source in (graph, tmp_path / "g.graphml", tmp_path / "g.json"):
        assert read_graph(source).fields.tolist() == fields
    graph.nodes["b"]["field"] = "high"
    with pytest.raises(InputError, match="node b: the field 'high' is not a finite number"):
        read_graph(graph)


def test_a_campaign_does_not_resume_in_other_fields(tmp_path):
    point, saved = {"M": 200, "lam": 0.02, "trials": 2, "jobs": 1}, tmp_path / "saved.csv"
    first, second = (Ising(graph=in_fields(nx.path_graph(4), low, low + 1)) for low in (-1, 0))
    [before] = first.simulate(**point, output=saved)["rss"]
    [after] = second.simulate(**point, output=saved)["rss"]
    assert before != after == second.simulate(**point)["rss"][0]


@pytest.mark.parametrize(
    ("options", "changes", "error", "cause"),
    [
        ({"theory": "paper"}, {}, InputError, "paper's procedure has no fields"),
        ({"theory": "asymptotic"}, {}, InputError, "uniform signs"),
        ({"signs": "uniform"}, {"K0": 1.0}, InputError, "beyond the paramagnetic phase"),
        ({}, {"N": 20, "M": 40}, UnsolvedError, "needs M >= 50"),
    ],
)
def test_what_the_theory_cannot_do_in_fields_is_named(options, changes, error, cause):
    with pytest.raises(error, match=cause):
        Ising(**options).solve(**REGULAR | {"M": 400, "lam": 0.05, "prevalence": 0.1} | changes)


def test_the_report_says_when_spins_are_taken_as_balanced(capsys):
    command = "solve ising --theory asymptotic --signs uniform N=200 M=400 d=3 K0=0.4 lam=0.1"
    for more, is_said in (([], True), (["prevalence=0.2"], False)):
        assert main([*command.split(), *more]) == 0
        assert ("taken as balanced" in capsys.readouterr().out) == is_said
