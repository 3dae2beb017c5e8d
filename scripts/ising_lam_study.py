"""Compare the default of `fit ising` with other fits on simulated tables; prints the tables in docs/fit-ising.md.

Give the numbers of some rows of the first table, from 0, to print only those. Also writes
examples/data/symptoms.csv, the example table of that page.
"""

import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from ising_baseline import ising_fit
from ising_networks import INDEPENDENT, SETTINGS

from symrep import fit_ising
from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.inference.ising.selection import selected_pairs
from symrep.models.ising.graphs.files import read_graph
from symrep.models.ising.graphs.sampler import sample_in_fields
from symrep.models.ising.losses import margin_loss

COLUMNS = [
    "Default",
    "IsingFit",
    "Hindsight",
    "Precision",
    "expected",
    "Recall",
    "expected",
    "Miss",
    "In range",
    "Theory",
    "Given lam",
]


def scores(truth: np.ndarray, couplings: np.ndarray) -> tuple[float, float, float]:
    """F1, precision and recall of the edges that both ends select."""
    hits, edges = truth[selected_pairs(couplings, "and")] != 0, np.count_nonzero(truth) / 2
    return 2 * hits.sum() / (len(hits) + edges), hits.mean() if len(hits) else 1, hits.sum() / edges


def compare(truth: np.ndarray, spins: np.ndarray) -> list[float]:
    """The `COLUMNS` for one table, but with both errors of the forecast for a given lam."""
    fit = fit_ising(spins.T)
    f1, precision, recall = scores(truth, fit.couplings)
    regressions = Neighbourhoods(spins, margin_loss("logistic"), {}, fields=True)
    lams = np.geomspace(0.6 / len(spins.T) ** 0.5, 0.6, 40)
    hindsight = max(scores(truth, regressions.fit(lam, 1e-5).couplings)[0] for lam in lams)
    expected = fit.expected
    miss = max(abs(expected.precision - precision), abs(expected.recall - recall))
    in_range = [
        expected.precision_low <= precision <= expected.precision_high,
        expected.recall_low <= recall <= expected.recall_high,
    ]
    forecast = [precision, expected.precision, recall, expected.recall, miss, np.mean(in_range)]
    given = fit_ising(spins.T, lam=2 * np.median(regressions.gradient_noise()) / len(spins.T) ** 0.5)
    errors = np.subtract(given.expected[:2], scores(truth, given.couplings)[1:])
    baseline = scores(truth, ising_fit(spins))[0]
    return [f1, baseline, hindsight, *forecast, expected.forecast == "theory", *errors]


def print_false_edges() -> None:
    print("\n| N | M | Prevalence | Default | with any | IsingFit | with any |\n" + "|--:" * 7 + "|")
    for row, (N, M, prevalence) in enumerate(INDEPENDENT):
        tables = np.where(
            np.random.default_rng([row, 1]).random((40 if N > 30 else 300, N, M)) < prevalence, 1, -1
        )
        cells = [str(N), f"{M:,}", f"{prevalence:.0%}"]
        for method in (lambda spins: fit_ising(spins.T).couplings, ising_fit):
            counts = np.array([len(selected_pairs(method(spins), "and")[0]) for spins in tables])
            cells += [f"{counts.mean():.2f}", f"{np.mean(counts > 0):.0%}"]
        print("|", " | ".join(cells), "|", flush=True)


def write_example() -> None:
    couplings = {
        ("insomnia", "fatigue"): 0.5,
        ("fatigue", "low_mood"): 0.35,
        ("fatigue", "poor_focus"): 0.4,
        ("low_mood", "guilt"): 0.45,
        ("low_mood", "worry"): 0.35,
        ("worry", "insomnia"): 0.4,
        ("worry", "restless"): 0.45,
        ("restless", "irritable"): 0.35,
        ("exercise", "low_mood"): -0.35,
        ("coffee", "insomnia"): 0.3,
        ("headache", "poor_focus"): 0.3,
    }
    shape = nx.Graph([(a, b, {"weight": J}) for (a, b), J in couplings.items()])
    shape.add_node("hay_fever")
    own = np.random.default_rng(1)
    spins = sample_in_fields(read_graph(shape), own.uniform(-0.35, 0.1, len(shape)), 500, own)
    table = pd.DataFrame((spins.T + 1) // 2, pd.RangeIndex(1, 501, name="id"), list(shape))
    table.to_csv(Path(__file__).parents[1] / "examples" / "data" / "symptoms.csv")


def main() -> None:
    write_example()
    print("| Network | M |", " | ".join(COLUMNS), "|\n|---" + "|--:" * (len(COLUMNS) + 1) + "|")
    for row in map(int, sys.argv[1:] or range(len(SETTINGS))):
        setting, rng = SETTINGS[row], np.random.default_rng([row, 2])
        graph = setting.shape(rng)
        tables = 8 if graph.size > 30 else 30 if len(graph.edges) > 6 else 150
        means = np.mean([compare(*setting.draw(rng)) for _ in range(tables)], axis=0)
        cells = [f"{mean:.3f}" for mean in means[:-4]] + [f"{share:.0%}" for share in means[-4:-2]]
        cells.append(f"{max(means[-2:], key=abs):+.2f}")
        print("|", " | ".join([setting.name, f"{setting.M:,}", *cells]), "|", flush=True)
    if not sys.argv[1:]:
        print_false_edges()


if __name__ == "__main__":
    main()
