import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from symrep import InputError, fit_ising
from symrep.models.ising.graphs.files import read_graph


def pair(both, first, second, neither):
    return np.repeat([(1, 1), (1, 0), (0, 1), (0, 0)], [both, first, second, neither], axis=0)


def exact_samples(couplings, fields, M, rng):
    states = np.array(list(itertools.product([-1, 1], repeat=len(fields))), np.int8)
    weights = np.exp(np.sum(states @ couplings * states, axis=1) / 2 + states @ fields)
    return rng.choice(states, M, p=weights / weights.sum())


@pytest.mark.parametrize("cells", [(12, 24, 22, 1942), (9, 0, 30, 200)])
def test_a_pairs_refit_is_haldanes_log_odds_ratio_even_with_an_empty_cell(cells):
    fit = fit_ising(pair(*cells), lam=0.005, bootstrap=50)
    edge = fit.edges.iloc[0]
    assert edge["J_refit"] == pytest.approx(np.log(np.add(cells, 0.5)) @ [1, -1, -1, 1] / 4)
    assert edge["high"] - edge["low"] > 0.9 * 2 * 1.96 * np.sqrt(np.sum(1 / np.add(cells, 0.5))) / 4
    assert any("never occurs" in note for note in fit.notes) == (0 in cells)


def test_a_pairs_chance_of_selection_is_binomial():
    """Without fields, the edge is selected if agreements outnumber disagreements by more than lam M."""
    fit = fit_ising(pair(30, 20, 20, 30), "quadratic", 0.15, fields=False, bootstrap=2000)
    assert fit.edges["selected"].item() == pytest.approx(stats.binom.sf(57, 100, 0.6), abs=0.03)


def test_intervals_cover_the_true_couplings_and_are_no_wider_than_that_needs():
    rng = np.random.default_rng(0)
    couplings = np.roll(np.eye(8), 1, axis=0) * 0.4
    errors = []
    for _ in range(10):
        samples = exact_samples(couplings + couplings.T, np.linspace(-1, 0, 8), 1500, rng)
        edges = fit_ising(samples, lam=0.04, bootstrap=60).edges
        edges = edges[edges["J_refit"] > 0.2]
        errors += list((edges["J_refit"] - 0.4) / (edges["high"] - edges["low"]) * 2 * 1.96)
    assert abs(np.mean(errors)) < 0.3
    assert 0.7 < np.std(errors) < 1.2


def test_results_are_saved_drawn_and_read_back_beside_constant_and_repeated_columns(command, tmp_path):
    p, q = pair(30, 10, 10, 30).T
    pd.DataFrame({"still": 1, "#p": p, "q": q, "r": q, "s": q}).to_csv(tmp_path / "t.csv", index=False)
    words = ("fit", "ising", tmp_path / "t.csv", "lam=0.05", "--rule", "or", "--bootstrap", "20")
    edges = pd.DataFrame(command(*words, "--json", "--plot", tmp_path / "g.svg").json["edges"])
    assert list(edges) == ["a", "b", "J", "J_refit", "low", "high", "selected"]
    assert "95% interval" in (tmp_path / "g.svg").read_text()
    for name in ("g.csv", "g.graphml", "g.json"):
        assert command(*words, "--output", tmp_path / name).status == 0
        saved = read_graph(tmp_path / name)
        assert set(saved.nodes) == {"still", "#p", "q", "r", "s"}
        assert sorted(saved.weights) == sorted(edges["J"])
    assert pd.read_csv(tmp_path / "g.csv")["selected"].dropna().tolist() == edges["selected"].tolist()


@pytest.mark.parametrize("resamples", [0, -5, 2.5, True, 10**9])
def test_a_bad_number_of_resamples_is_refused(resamples):
    with pytest.raises(InputError, match="bootstrap is a number of resamples"):
        fit_ising(pair(3, 1, 1, 3), bootstrap=resamples)
