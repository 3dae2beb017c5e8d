"""The bias that `validate` tolerates in each theory.

None of these numbers is derived. All were set to cover the errors seen in simulations, such as docs/ising.md lists.
"""

import math

from symrep.parameters import Record


def allowance(level: str, record: Record, *, has_corner: bool, has_fields: bool) -> dict[str, float]:
    """What the theories leave out falls with M and N, so the allowance grows below N = 200."""
    N, M = record["N"], record["M"]
    fpr, R, J = (record[name] or 0.0 for name in ("fpr", "R", "J"))
    if level == "finite":
        share, rss = 0.005 + 0.4 / M, record["rss"]
        biases = {"precision": share, "recall": share, "exact": 2 * share, "graph_exact": 0.04}
        biases |= {"rss": (0.015 + 1 / M) * rss, "J": 0.01 * J + 0.03 / math.sqrt(M)}
        biases |= {"fpr": 0.1 * fpr + 0.005 / N, "R": 0.1 * R + 0.01 * rss}
        if has_fields:  # a rare spin's coupling rests on a few samples
            biases |= {"precision": share + 0.01, "recall": share + 0.005, "exact": 2 * share + 0.01}
            biases |= {"rss": (0.04 + 1 / M) * rss + 0.1 * R, "J": 0.03 * J + 0.03 / math.sqrt(M)}
            biases |= {"R": 0.45 * R + 0.01 * rss}
            return biases  # whole graphs are drawn, so a small one is no worse
    else:
        # The paper's two theories leave out loops, and the non-neighbours' correlations with the neighbours.
        biases = {"J": 0.05 * J + 0.5 / math.sqrt(M), "fpr": 0.15 * fpr + 0.3 / N, "R": 0.15 * R + 0.3 / M}
        if level == "paper":
            biases |= {"precision": 0.05, "recall": 0.06, "exact": 0.16, "rss": 0.16 * record["rss"]}
    if has_corner and level == "finite":
        biases |= {
            "precision": 0.02,
            "recall": 0.02,
            "rss": 0.15 * record["rss"],
            "R": 0.2 * R + 0.01 * record["rss"],
        }
    elif has_corner:  # a few fits collapse onto it, and select one neighbour alone
        biases |= {"precision": 0.1, "recall": 0.07, "exact": 0.05, "rss": 0.15 * (record.get("rss") or 0.0)}
        biases |= {"J": 0.05 * J + 0.5 / math.sqrt(M), "fpr": 0.2 * fpr, "R": 0.25 * R}
    return {name: bias * math.sqrt(max(1.0, 200 / N)) for name, bias in biases.items()}


def scales(record: Record) -> dict[str, float]:
    """The least scales of the headline results, all of which can vanish.

    An isolated node's RSS is held against 1/M, the variance of one unpenalised coupling. The estimate J is held
    against the true coupling, or against lam on a graph with weights of its own.
    """
    return {"precision": 0.25, "recall": 0.25, "rss": 1 / record["M"], "J": record.get("K0", record["lam"])}
