"""Compare ways of choosing lam for `fit ising` on simulated tables; prints the table in docs/fit-ising.md.

Also writes examples/data/symptoms.csv, the example table of that page.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from symrep import fit_ising
from symrep.fitting.neighbourhoods import Estimate, Neighbourhoods
from symrep.inference.ising.selection import selected_pairs
from symrep.models.ising.graphs.families import Graph, grid_graph, regular_graph
from symrep.models.ising.graphs.files import read_graph
from symrep.models.ising.graphs.sampler import sample_in_fields
from symrep.models.ising.losses import margin_loss

TABLES = 10
FOLDS = 5
EBIC_GAMMA = 0.25
LOGISTIC = margin_loss("logistic")
rng = np.random.default_rng(0)


def cubic(N: int) -> Graph:
    return regular_graph(N, 3, rng).with_couplings(0.4, "random", rng)


def unequal() -> Graph:
    graph = cubic(100)
    return replace(graph, weights=np.sign(graph.weights) * rng.uniform(0.1, 0.6, len(graph.edges)))


def coupled(shape: nx.Graph, K0: float) -> Graph:
    return read_graph(shape).with_couplings(K0, "random", rng)


# Name, graph, samples, and the bound on the uniformly drawn fields.
SETTINGS: list[tuple[str, Callable[[], Graph], int, float]] = [
    ("3-regular, N = 200, K0 = 0.4", lambda: cubic(200), 80, 0),
    ("3-regular, N = 200, K0 = 0.4", lambda: cubic(200), 200, 0),
    ("3-regular, N = 200, K0 = 0.4", lambda: cubic(200), 1000, 0),
    ("3-regular, N = 30, K0 = 0.4", lambda: cubic(30), 150, 0),
    ("10 x 10 grid, K0 = 0.2", lambda: grid_graph(100).with_couplings(0.2, "uniform", rng), 400, 0),
    ("150 random edges, N = 100, K0 = 0.3", lambda: coupled(nx.gnm_random_graph(100, 150, rng), 0.3), 300, 0),
    ("scale-free tree, N = 100, K0 = 0.4", lambda: coupled(nx.barabasi_albert_graph(100, 1, 0), 0.4), 300, 0),
    ("3-regular, N = 100, couplings 0.1 to 0.6", unequal, 500, 0),
    ("3-regular, N = 100, K0 = 0.4, fields to ±1", lambda: cubic(100), 500, 1),
    ("5 x 5 grid, K0 = 0.3", lambda: grid_graph(25).with_couplings(0.3, "uniform", rng), 500, 0),
    ("8 x 8 grid, K0 = 0.4, ordered", lambda: grid_graph(64).with_couplings(0.4, "uniform", rng), 300, 0),
]


def scores(graph: Graph, couplings: np.ndarray) -> tuple[float, float, float]:
    """F1, precision and recall of the edges that both ends select."""
    a, b = selected_pairs(couplings, "and")
    found = np.count_nonzero(graph.matrix()[a, b])
    return 2 * found / (len(a) + len(graph.edges)), found / len(a) if len(a) else 1, found / len(graph.edges)


def path(spins: np.ndarray, lams: np.ndarray) -> list[Estimate]:
    regressions = Neighbourhoods(spins, LOGISTIC, {}, fields=True)
    return [regressions.fit(lam) for lam in lams]


def deviances(spins: np.ndarray, fits: list[Estimate]) -> np.ndarray:
    """Of each fit and node."""
    margins = np.array([spins * (couplings @ spins + fields[:, None]) for couplings, fields in fits])
    return 2 * np.logaddexp(0, -2 * margins).sum(axis=2)


def compare(graph: Graph, spins: np.ndarray) -> dict[str, float]:
    N, M = spins.shape
    lams = np.geomspace(0.6 / M**0.5, 0.6, 60)
    fits = path(spins, lams)
    couplings = np.array([fit.couplings for fit in fits])
    price = np.log(M) + 2 * EBIC_GAMMA * np.log(N - 1)
    ebic = deviances(spins, fits) + price * np.count_nonzero(couplings, axis=2)
    held_out = [np.arange(M) % FOLDS == fold for fold in range(FOLDS)]
    validation = sum(deviances(spins[:, out], path(spins[:, ~out], lams[::3])) for out in held_out)
    fit = fit_ising(spins.T)
    f1, precision, recall = scores(graph, fit.couplings)
    expected = fit.expected[:2] if fit.expected else (np.nan, np.nan)
    return {
        "Hindsight": max(f1, *(scores(graph, each)[0] for each in couplings)),
        "Theory": f1,
        "EBIC": scores(graph, couplings[ebic.argmin(axis=0), range(N)])[0],
        "Cross-validation": scores(graph, couplings[3 * np.argmin(validation, axis=0), range(N)])[0],
        "Precision": precision,
        "expected": expected[0],
        "Recall": recall,
        "expected ": expected[1],
    }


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
    for row, (name, make, M, field) in enumerate(SETTINGS):
        graphs = [make() for _ in range(TABLES)]
        tables = [sample_in_fields(graph, rng.uniform(-field, field, graph.size), M, rng) for graph in graphs]
        means = pd.DataFrame(map(compare, graphs, tables)).mean()
        if row == 0:
            print("| Graph | M |", " | ".join(means.index.str.strip()), "|\n|---" + "|--:" * 9 + "|")
        print(
            f"| {name} | {M} |",
            " | ".join(f"{mean:.3f}".replace("nan", "none") for mean in means),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    main()
