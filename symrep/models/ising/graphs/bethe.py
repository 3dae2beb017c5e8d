"""Spins with means in the Bethe approximation, which is exact on a forest."""

import numpy as np

from symrep.errors import InputError
from symrep.models.ising.graphs.families import Graph, is_stable

_MOST_SWEEPS = 2000


def pair_chances(first: np.ndarray, second: np.ndarray, J: np.ndarray) -> np.ndarray:
    """The chances of ++, +-, -+ and -- for two spins with these means, whose odds ratio is exp(4 J)."""

    def both_up(a: np.ndarray, b: np.ndarray, odds: np.ndarray) -> np.ndarray:
        linear = 1 + (a + b) * (odds - 1)
        return 2 * odds * a * b / (linear + np.sqrt(np.maximum(linear**2 - 4 * odds * (odds - 1) * a * b, 0)))

    J = np.clip(J, -8, 8)  # beyond, the root cancels
    signs = ((1, 1), (1, -1), (-1, 1), (-1, -1))
    return np.array(
        [both_up((1 + s * first) / 2, (1 + t * second) / 2, np.exp(4 * s * t * J)) for s, t in signs]
    )


def pair_correlation(first: np.ndarray, second: np.ndarray, J: np.ndarray) -> np.ndarray:
    """Pearson's, of the same two spins. It is tanh J if they are balanced, and smaller otherwise."""
    up_up, up_down, down_up, down_down = pair_chances(first, second, J)
    return 4 * (up_up * down_down - up_down * down_up) / np.sqrt((1 - first**2) * (1 - second**2))


def edge_correlations(graph: Graph, means: np.ndarray) -> np.ndarray:
    return pair_correlation(means[graph.edges[:, 0]], means[graph.edges[:, 1]], graph.weights)


def fields_for(graph: Graph, means: np.ndarray) -> np.ndarray:
    """The fields that give the spins these means."""
    up_up, up_down, down_up, down_down = np.log(
        pair_chances(means[graph.edges[:, 0]], means[graph.edges[:, 1]], graph.weights)
    )
    # The field that each end of an edge feels from all else, as its pair's law shows it.
    cavity = np.column_stack([up_down - down_up, down_up - up_down]) + (up_up - down_down)[:, None]
    return (1 - graph.degrees) * np.arctanh(means) + np.bincount(
        graph.edges.ravel(), cavity.ravel() / 4, graph.size
    )


def means_in(graph: Graph, fields: np.ndarray) -> np.ndarray:
    """The spins' means in these fields, by damped belief propagation. NaN if that does not settle."""
    t, messages = np.tanh(graph.weights)[:, None], np.zeros(graph.edges.shape)  # to each end, from the other
    for _ in range(_MOST_SWEEPS):
        totals = fields + np.bincount(graph.edges.ravel(), messages.ravel(), graph.size)
        sent = np.clip(t * np.tanh(totals[graph.edges] - messages)[:, ::-1], -1 + 1e-15, 1 - 1e-15)
        change = np.arctanh(sent) - messages
        if np.abs(change).max(initial=0.0) < 1e-10:
            return np.clip(np.tanh(totals), -1 + 1e-12, 1 - 1e-12)
        messages += 0.7 * change
    return np.full(graph.size, np.nan)


def check_stable(graph: Graph | int, K0: float, signs: str, prevalence: float | None) -> None:
    """As `check_paramagnetic`, in fields. A change in a mean spreads along an edge by its Pearson correlation."""
    couplings = np.array([[K0], [-K0 if signs == "random" else K0]])
    if isinstance(graph, Graph):
        couplings = np.where(np.isnan(graph.weights), couplings, graph.weights)
    if prevalence is not None:
        ends = np.full((2, 1), 2 * prevalence - 1)
    else:
        assert isinstance(graph, Graph)
        assert graph.fields is not None
        ends = means_in(graph.with_couplings(K0, signs, np.random.default_rng(0)), graph.fields)[
            graph.edges.T
        ]
    r = pair_correlation(ends[0], ends[1], couplings)
    for factors in (r.mean(axis=0), (r * r).mean(axis=0)):
        if np.isnan(factors).any() or not (
            is_stable(graph, factors) if isinstance(graph, Graph) else (graph - 1) * factors[0] < 1
        ):
            where = "in its fields" if prevalence is None else f"at prevalence={prevalence:g}"
            raise InputError(
                f"{where} the graph is beyond the paramagnetic phase (by the Bethe criterion): "
                "the theory needs weaker couplings"
            )


def field_change(graph: Graph, means: np.ndarray, change: np.ndarray) -> np.ndarray:
    """What moves the means by a small `change`: the inverse of the spins' covariance, times that."""
    deviations, r = np.sqrt(1 - means**2), edge_correlations(graph, means)[:, None]
    scaled = change / deviations
    at_ends = scaled[graph.edges]
    by_edge = r * (r * at_ends - at_ends[:, ::-1]) / (1 - r * r)
    return (scaled + np.bincount(graph.edges.ravel(), by_edge.ravel(), graph.size)) / deviations
