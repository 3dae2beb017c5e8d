"""One simulated data set: draw samples, fit every neighbourhood, and score the fits against the truth."""

from collections.abc import Mapping

import numpy as np

from symrep.compiler.formula import Formula
from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.models.ising.graphs.families import Graph
from symrep.models.ising.graphs.sampler import sample


def trial(
    graph: Graph, M: int, loss: Formula, values: Mapping[str, float], lam: float, rng: np.random.Generator
) -> dict[str, float]:
    """The results of the `node` in `values`. Without one, their means over the nodes at which each is defined."""
    regressions = Neighbourhoods(sample(graph, M, rng), loss, values, fields=graph.fields is not None)
    scores = score(graph, regressions.fit(lam).couplings)
    if "node" in values:
        return {name: column[int(values["node"])] for name, column in scores.items()}
    defined = {name: column[~np.isnan(column)] for name, column in scores.items()}
    means = {name: float(column.mean()) if len(column) else np.nan for name, column in defined.items()}
    return means | {"graph_exact": float(scores["exact"].all())}


def score(graph: Graph, couplings: np.ndarray) -> dict[str, np.ndarray]:
    """Each node's results, where row i of `couplings` is node i's fit. An empty selection has precision 1.

    J is the mean fitted coupling on true edges, signed by the truth, and R the sum of squares on the others.
    Recall and J are NaN at a node with no neighbours, and fpr at one that has them all.
    """
    degrees = graph.degrees
    owners = np.repeat(np.arange(graph.size), degrees)
    _, neighbours, truth = graph.adjacency()
    fitted = couplings[owners, neighbours]

    def total(terms: np.ndarray) -> np.ndarray:
        return np.bincount(owners, terms, graph.size)

    selected, found = np.count_nonzero(couplings, axis=1), total(fitted != 0)
    false_squares = np.maximum(np.einsum("ij,ij->i", couplings, couplings) - total(fitted**2), 0)
    with np.errstate(invalid="ignore"):
        return {
            "precision": np.where(selected > 0, found / selected, 1.0),
            "recall": found / degrees,
            "rss": total((fitted - truth) ** 2) + false_squares,
            "exact": 1.0 * ((found == degrees) & (selected == degrees)),
            "fpr": (selected - found) / (graph.size - 1 - degrees),
            "J": total(fitted * np.sign(truth)) / degrees,
            "R": false_squares * (selected > found),
        }


def memory(N: int, M: int) -> float:
    """About the bytes that one trial needs: the Gram matrix, the couplings, the samples and residuals."""
    return 24.0 * N * N + 3.0 * N * M + 200.0 * M + 8.0 * min(N * max(N, M), 2**24)
