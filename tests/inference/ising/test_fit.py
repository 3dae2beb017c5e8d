from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from symrep import InputError, UnsolvedError, fit_ising
from symrep.fitting.refits import refit
from symrep.inference.ising.evidence import pair_evidence
from symrep.models.ising.graphs.families import grid_graph, regular_graph
from symrep.models.ising.graphs.files import read_graph
from symrep.models.ising.graphs.sampler import sample_in_fields

EXAMPLE = Path(__file__).parents[3] / "examples" / "data" / "symptoms.csv"
# Two spins that agree in six rows of eight, so that tanh J = 1/2.
PAIR = np.array([(1, 1)] * 3 + [(0, 0)] * 3 + [(1, 0), (0, 1)])


def pair_file(tmp_path, down="0", up="1", header="p,q", extra=""):
    rows = [",".join(up if spin else down for spin in row) + extra for row in PAIR]
    (tmp_path / "pair.csv").write_text("\n".join([header, *rows]))
    return tmp_path / "pair.csv"


def simulated(graph, M, field, rng):
    return sample_in_fields(graph, rng.uniform(-field, field, graph.size), M, rng).T


def quality(graph, fit):
    """Precision, recall and F1."""
    truth = {frozenset(fit.names[i] for i in edge) for edge in graph.edges}
    chosen = set(map(frozenset, fit.graph.edges))
    found = len(truth & chosen)
    return found / max(len(chosen), 1), found / len(truth), 2 * found / (len(chosen) + len(truth))


@pytest.mark.parametrize("flags", [[], ["--no-fields"]])
@pytest.mark.parametrize(("down", "up"), [("0", "1"), ("-1", "+1"), ("1", "2"), ("n", "y")])
def test_every_coding_gives_the_same_coupling(command, tmp_path, down, up, flags):
    result = command("fit", "ising", pair_file(tmp_path, down, up), "lam=0", "--json", *flags).json
    assert result["lam"] == 0
    J, refit = (
        pytest.approx(np.arctanh(0.5), abs=1e-9),
        pytest.approx(np.log(3.5 / 1.5) / 2 if not flags else np.log(6.5 / 2.5) / 2),
    )
    assert result["edges"] == [{"a": "p", "b": "q", "J": J, "J_refit": refit}]


@pytest.mark.parametrize(
    ("loss", "J"), [("logistic", np.arctanh(0.4)), ("quadratic", 0.4), ("screening", 0.434092)]
)
def test_the_loss_and_lam_decide_the_coupling(loss, J):
    """For screening, 3 exp(-J) - exp(J) = 0.4."""
    assert fit_ising(PAIR, loss, 0.1).edges["J"].item() == pytest.approx(J, abs=1e-6)


def test_a_constant_column_is_named_and_left_isolated(tmp_path):
    fit = fit_ising(pair_file(tmp_path, header="p,q,still", extra=",1"), lam=0)
    assert list(nx.isolates(fit.graph)) == ["still"]
    assert "'still'" in fit.notes[0]
    assert fit.edges["J"].item() == pytest.approx(np.arctanh(0.5))


def test_an_empty_cell_is_named_and_dropped_only_on_request(command, tmp_path):
    path = pair_file(tmp_path)
    path.write_text(path.read_text() + "\n1,\n")
    refused = command("fit", "ising", path, "lam=0")
    assert refused.status == 2
    assert "row 10, column 'q'" in refused.err
    result = command("fit", "ising", path, "lam=0", "--drop-missing", "--json").json
    assert result["edges"][0]["J"] == pytest.approx(np.arctanh(0.5))
    assert "1 of 9 rows" in result["notes"][0]


def test_couplings_and_fields_tend_to_the_true_ones():
    rng = np.random.default_rng(0)
    graph, fields = regular_graph(8, 3, rng).with_couplings(0.4, "random", rng), rng.uniform(-0.5, 0.5, 8)
    fit = fit_ising(sample_in_fields(graph, fields, 100_000, rng).T, lam=0)
    assert fit.couplings == pytest.approx(graph.matrix(), abs=0.02)
    assert fit.fields == pytest.approx(fields, abs=0.03)


@pytest.mark.parametrize("loss", ["logistic", "quadratic", "screening"])
@pytest.mark.parametrize(
    ("N", "M", "share", "most"),
    [(30, 500, 0.85, 2), (100, 200, 0.03, 10), (5, 2000, 0.7, 0), (60, 2000, 0.003, 5)],
)
def test_independent_lopsided_columns_seldom_give_an_edge(N, M, share, most, loss):
    """`most` is for ten tables together. IsingFit's method gives the same tables 2, 23, 0 and 8 edges."""
    fits = [fit_ising(np.random.default_rng(seed).random((M, N)) < share, loss) for seed in range(10)]
    assert sum(len(fit.edges) for fit in fits) <= most
    for fit in fits:
        assert fit.expected[:2] == (1, 0) if fit.edges.empty else fit.expected.precision < 0.7


def test_without_fields_lopsided_columns_give_edges_and_a_warning():
    samples = np.random.default_rng(0).random((1000, 10)) < 0.85
    assert fit_ising(samples, lam=0.1).edges.empty
    fit = fit_ising(samples, lam=0.1, fields=False)
    assert len(fit.edges) > 20
    assert "lopsided" in fit.notes[0]


def test_the_rules_keep_what_both_or_either_end_selects():
    rng = np.random.default_rng(0)
    samples = simulated(regular_graph(30, 3, rng).with_couplings(0.4, "random", rng), 100, 0, rng)
    both, either = (fit_ising(samples, lam=0.15, rule=rule) for rule in ("and", "or"))
    ends = (both.couplings != 0) * 1 + (both.couplings.T != 0)
    assert (nx.to_numpy_array(both.graph, weight=None) == (ends == 2)).all()
    assert (nx.to_numpy_array(either.graph, weight=None) == (ends > 0)).all()
    assert len(either.edges) > len(both.edges)


@pytest.mark.parametrize(
    ("shape", "K0", "M", "field", "options"),
    [
        ("cubic", 0.4, 120, 0, {}),
        ("cubic", 0.4, 120, 0, {"rule": "or", "loss": "quadratic", "fields": False}),
        ("cubic", 0.4, 2000, 0, {}),
        ("cubic", 0.4, 600, 0.7, {}),
        ("grid", 0.2, 500, 0, {"loss": "screening"}),
    ],
)
def test_the_default_is_nearly_as_good_as_hindsight(shape, K0, M, field, options):
    rng = np.random.default_rng(0)
    bare, signs = (grid_graph(144), "uniform") if shape == "grid" else (regular_graph(150, 3, rng), "random")
    graph = bare.with_couplings(K0, signs, rng)
    samples = simulated(graph, M, field, rng)
    fit = fit_ising(samples, **options)
    precision, recall, f1 = quality(graph, fit)
    best = max(
        quality(graph, fit_ising(samples, lam=lam, **options))[2] for lam in np.geomspace(0.05, 0.4, 25)
    )
    assert f1 > best - 0.03
    assert fit.expected.precision == pytest.approx(precision, abs=0.07)
    assert fit.expected.recall == pytest.approx(recall, abs=0.07)
    assert fit.expected.degree == pytest.approx(graph.degrees.mean(), rel=0.15)


def test_the_false_edges_of_short_loops_are_pruned():
    rng = np.random.default_rng(0)
    graph = grid_graph(25).with_couplings(0.3, "uniform", rng)
    assert np.mean([quality(graph, fit_ising(simulated(graph, 500, 0, rng)))[2] for _ in range(4)]) > 0.96


def test_lam_is_chosen_where_every_pair_is_an_edge():
    fit = fit_ising(np.tile(PAIR, (50, 1)))
    assert fit.edges["J"].item() == pytest.approx(np.arctanh(0.5 - fit.lam))
    assert np.tanh(fit.expected.K0) == pytest.approx(0.5, abs=0.04)


def test_nearly_ordered_data_get_a_good_fit_and_a_simulated_forecast():
    rng = np.random.default_rng(0)
    graph = grid_graph(64).with_couplings(0.4, "uniform", rng)
    fits = [fit_ising(simulated(graph, 300, 0, rng)) for _ in range(3)]
    precision, recall, f1 = np.mean([quality(graph, fit) for fit in fits], axis=0)
    assert f1 > 0.92
    assert np.mean([fit.expected[:2] for fit in fits], axis=0) == pytest.approx([precision, recall], abs=0.08)
    assert "simulated" in repr(fits[0])


def test_the_theory_forecasts_for_a_table_like_its_own():
    rng = np.random.default_rng(0)
    graph = regular_graph(100, 3, rng).with_couplings(0.4, "random", rng)
    assert fit_ising(simulated(graph, 1000, 0, rng)).expected.forecast == "theory"


@pytest.mark.parametrize(
    ("samples", "cause"),
    [(PAIR[:7], "no estimate exists"), (np.c_[PAIR, PAIR[:, 0]], "linearly dependent")],
)
def test_an_unpenalised_fit_is_refused_where_it_has_no_answer(samples, cause):
    with pytest.raises(UnsolvedError, match=cause):
        fit_ising(samples, lam=0)


@pytest.mark.parametrize(
    ("samples", "options", "cause"),
    [
        (PAIR, {"lam": -1}, "lam must be"),
        (PAIR, {"lam": [0.1, 0.2]}, "one value"),
        (PAIR, {"lambda": 0.1}, "unknown parameter lambda"),
        (PAIR, {"rule": "xor"}, "rule must be"),
        (PAIR, {"loss": "logistc"}, "does not depend on y"),
        (PAIR, {"loss": "-y**2"}, "not convex"),
        (PAIR, {"loss": "(y - c)**2"}, "missing parameter: c"),
        (PAIR, {"loss": "(y - c)**2", "c": -1}, "must fall"),
        (PAIR[:, :1], {}, "not 1"),
        (PAIR[:3], {}, "never change"),
        (np.c_[PAIR, np.arange(8) % 3], {}, "'x3' has 3 values"),
    ],
)
def test_bad_input_names_its_cause(samples, options, cause):
    with pytest.raises(InputError, match=cause):
        fit_ising(samples, **options)


def test_the_example_is_saved_in_every_format(command, tmp_path):
    result = command("fit", "ising", EXAMPLE, "--json", "--plot", tmp_path / "graph.svg").json
    edges = {frozenset((edge["a"], edge["b"])): edge["J"] for edge in result["edges"]}
    assert len(edges) == 11
    assert edges[frozenset(("exercise", "low_mood"))] < 0 < edges[frozenset(("worry", "insomnia"))]
    assert "hay_fever" in (tmp_path / "graph.svg").read_text()
    for name in ("edges.csv", "graph.graphml"):
        assert command("fit", "ising", EXAMPLE, "--bootstrap", "5", "--output", tmp_path / name).status == 0
        saved = read_graph(tmp_path / name)
        ends = [frozenset(saved.nodes[i] for i in edge) for edge in saved.edges]
        assert dict(zip(ends, saved.weights, strict=True)) == edges


def test_names_stay_text_and_files_survive_a_failure(command, tmp_path):
    table, saved = pair_file(tmp_path, header="=1+1,$\\bad{$"), tmp_path / "edges.csv"
    assert (
        command("fit", "ising", table, "lam=0", "--output", saved, "--plot", tmp_path / "g.png").status == 0
    )
    assert pd.read_csv(saved)["a"].item() == "'=1+1"
    before = saved.read_text(), table.read_text()
    assert command("fit", "ising", table, "lam=-1", "--output", saved).status == 2
    assert command("fit", "ising", table, "lam=0", "--output", table).status == 2
    assert (saved.read_text(), table.read_text()) == before


def test_the_default_finds_an_edge_between_rare_items():
    rng = np.random.default_rng(0)
    samples = rng.random((2000, 7)) < np.repeat([0.5, 0.015], [5, 2])
    for k in range(1, 5):
        samples[:, k] = samples[:, k - 1] ^ (rng.random(2000) < 0.35)
    samples[:12, 5:7] = True
    edges = fit_ising(samples).edges
    assert set(edges["a"] + edges["b"]) >= {"x1x2", "x2x3", "x3x4", "x4x5", "x6x7"}
    assert len(edges) <= 6


@pytest.mark.parametrize("loss", ["logistic", "screening"])
def test_the_default_is_optimal_under_penalties_that_follow_the_noise(loss):
    rng = np.random.default_rng(0)
    spins = simulated(regular_graph(12, 3, rng).with_couplings(0.4, "random", rng), 2000, 1, rng).astype(
        float
    )
    fit = fit_ising(spins, loss)
    slope = {"logistic": lambda y: np.tanh(y) - 1, "screening": lambda y: -np.exp(-y)}[loss]
    gradients = (slope(spins * (spins @ fit.couplings.T + fit.fields)) * spins).T @ spins / 2000
    on = fit.couplings != 0
    assert gradients[on] == pytest.approx(-fit.penalties[on] * np.sign(fit.couplings[on]), abs=1e-8)
    # Both losses have their best field at atanh(mean) when there are no couplings.
    noise = np.outer((slope(spins * np.arctanh(spins.mean(axis=0))) * spins).std(axis=0), spins.std(axis=0))
    assert fit.penalties[on] == pytest.approx(fit.lam * noise[on])


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_a_repeated_column_does_not_hide_the_edges_of_its_original(is_mirrored):
    rng = np.random.default_rng(0)
    chain = np.logical_xor.accumulate(rng.random((1000, 5)) < [0.5, 0.3, 0.3, 0.3, 0.3], axis=1)
    fit = fit_ising(np.column_stack([chain, chain[:, 2] ^ is_mirrored]))
    assert set(fit.edges["a"] + fit.edges["b"]) == {"x1x2", "x2x3", "x3x4", "x4x5"}
    assert f"x6 = {'-' * is_mirrored}x3" in fit.notes[0]


def test_a_lone_edge_between_rare_items_is_found_from_a_few_coincidences():
    """Six rows with both, where 1.1 are expected, have a p-value of 0.001 among 190 pairs."""
    found = 0
    for seed in range(10):
        samples = np.random.default_rng(seed).random((1000, 20)) < 0.03
        samples[:, :2] = False
        samples[:33, 0] = samples[27:60, 1] = True
        found += fit_ising(samples).graph.has_edge("x1", "x2")
    assert found >= 8


def test_a_weak_common_cause_is_forecast_as_a_complete_graph():
    rng = np.random.default_rng(0)
    fit = fit_ising(rng.logistic(size=(200, 12)) < rng.normal(size=(200, 1)) - np.linspace(-1, 1, 12))
    assert fit.expected[:2] == pytest.approx((1, len(fit.edges) / 66), abs=0.08)


@pytest.mark.parametrize(("loss", "lam"), [("logistic", 0.04), ("quadratic", 0.25), ("Max(1 - y, 0)", 0.2)])
def test_a_given_lam_has_a_forecast(loss, lam):
    rng = np.random.default_rng(0)
    graph = regular_graph(80, 3, rng).with_couplings(0.3, "random", rng)
    fit = fit_ising(simulated(graph, 400, 0.5, rng), loss, lam)
    precision, recall, f1 = quality(graph, fit)
    assert f1 < 0.9
    assert fit.expected[:2] == pytest.approx((precision, recall), abs=0.08)
    assert "Nine in ten" in repr(fit)


def test_the_ranges_cover_single_tables_and_are_not_idle():
    rng, covered, widths = np.random.default_rng(0), [], []
    for _ in range(20):
        graph = regular_graph(30, 3, rng).with_couplings(0.3, "random", rng)
        fit = fit_ising(simulated(graph, 250, 0.7, rng))
        low, high = np.reshape(fit.expected[5:], (2, 2)).T
        covered.append((low <= quality(graph, fit)[:2]) & (quality(graph, fit)[:2] <= high))
        widths.append(high - low)
    assert (np.mean(covered, axis=0) >= 0.8).all()
    assert (np.mean(widths, axis=0) < [0.2, 0.45]).all()


def test_a_nearly_empty_item_is_named_and_leaves_the_recall_alone():
    rng = np.random.default_rng(0)
    samples = simulated(regular_graph(12, 3, rng).with_couplings(0.4, "random", rng), 1000, 0, rng)
    fit = fit_ising(np.column_stack([samples, np.where(np.arange(1000) < 2, 1, -1)]))
    assert fit.expected.recall == pytest.approx(1, abs=0.02)
    assert "left out of the recall: 'x13'" in fit.notes[0]


def test_too_many_columns_need_a_lam_and_have_no_forecast(monkeypatch):
    monkeypatch.setattr("symrep.inference.ising.fit.MOST_WEIGHED_SPINS", 5)
    samples = np.random.default_rng(0).random((50, 6)) < 0.5
    with pytest.raises(InputError, match="up to 5 columns, not 6"):
        fit_ising(samples)
    assert "no forecast" in repr(fit_ising(samples, lam=0.1))


@pytest.mark.parametrize("cells", [(6, 27, 27, 940), (5, 35, 35, 1925), (40, 20, 20, 40)])
def test_a_lone_pairs_evidence_is_its_likelihood_ratio(cells):
    """Both ends see one 2 x 2 table, which must count once. The tables are near the deviance that an edge needs."""
    spins = np.repeat([(1, 1), (1, -1), (-1, 1), (-1, -1)], cells, axis=0).T
    evidence = pair_evidence(refit(spins, True, ~np.eye(2, dtype=bool), 1e-6), *np.triu_indices(2, 1))
    exact = stats.chi2_contingency(np.reshape(cells, (2, 2)), False, "log-likelihood").statistic
    assert evidence.z_scores() ** 2 == pytest.approx(exact, rel=0.12)


@pytest.mark.parametrize("lam", [None, 0.05])
def test_any_small_table_gets_a_forecast(lam):
    rng = np.random.default_rng(0)
    for _ in range(40):
        M, N = rng.integers(2, 30), rng.integers(2, 12)
        samples = rng.normal(size=(M, N)) + rng.exponential(2) * rng.normal(size=(M, 1)) > rng.normal(size=N)
        samples[:2, :2] = [(True, True), (False, False)]
        expected = fit_ising(samples, lam=lam).expected
        assert 0 <= expected.precision_low <= expected.precision <= expected.precision_high <= 1
        assert 0 <= expected.recall_low <= expected.recall <= expected.recall_high <= 1


def test_reverse_keyed_items_get_the_edges_and_the_forecast_of_the_plain_ones():
    rng = np.random.default_rng(0)
    samples = rng.logistic(size=(400, 14)) < 1.2 * rng.normal(size=(400, 1)) - np.linspace(-1, 1, 14)
    plain, keyed = fit_ising(samples), fit_ising(samples ^ (np.arange(14) % 3 == 1))
    assert keyed.graph.edges == plain.graph.edges
    assert keyed.expected[:2] == pytest.approx((1, len(keyed.edges) / 91), abs=0.08)


def test_a_half_full_graph_of_mixed_signs_is_not_taken_for_a_complete_one():
    rng, errors = np.random.default_rng(0), []
    for _ in range(4):
        shape = nx.gnm_random_graph(24, 150, rng)
        for edge in shape.edges.values():
            edge["weight"] = rng.choice([1, 1, -1]) * rng.lognormal(np.log(0.06), 0.7)
        graph = read_graph(nx.relabel_nodes(shape, lambda node: f"x{node + 1}"))
        fit = fit_ising(simulated(graph, 1500, 0.3, rng))
        assert fit.expected.precision_low < 0.9
        errors.append(fit.expected.precision - quality(graph, fit)[0])
    assert abs(np.mean(errors)) < 0.08
