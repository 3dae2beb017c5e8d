"""One batch of draws: solve its self-consistency for each degree, and score the fits."""

import math

import numpy as np

from symrep.models.ising.finite import draw_loops, false_positives, field_positives
from symrep.models.ising.finite.draws import CountedDraws, Draws, GaussianDraws, Problem
from symrep.models.ising.finite.expected_loss import MOST_ENUMERATED
from symrep.models.ising.finite.field_draws import FieldDraws, without_couplings
from symrep.models.ising.finite.field_statistics import NodesInFields
from symrep.models.ising.finite.graph_statistics import FEWEST_REPETITIONS, GraphStatistics
from symrep.models.ising.finite.kernels import EquationsOfState
from symrep.models.ising.finite.node_statistics import NodeStatistics
from symrep.models.ising.finite.self_consistency import BroydenGuess, FixedPoint, fixed_point
from symrep.parameters import Columns

SAMPLED = ("precision", "recall", "rss", "exact", "J")
_PILOT = 8  # one draw in this many finds the fixed point, and then all of them polish it


def draw_batch(
    problem: Problem,
    graph: GraphStatistics,
    equations: EquationsOfState,
    count: int,
    guesses: dict[int, BroydenGuess],
    rng: np.random.Generator,
) -> Columns:
    """Each result from about `count` draws, with a row for each node (one, if the graph is homogeneous).

    The `SAMPLED` results have a column for each independent repetition, and the others have one column.
    `guesses` keeps the fixed point for each of `graph.by_degree`, from which the point's next batch starts.
    """
    size = sum(len(nodes.ids) for nodes in graph.by_degree) // graph.realisations
    realisations = min(graph.realisations, max(count // (2 * size), FEWEST_REPETITIONS))
    pairs = max(math.ceil(count / (2 * size * realisations)), FEWEST_REPETITIONS if realisations == 1 else 1)
    parts = []
    for part, nodes in enumerate(graph.by_degree):
        if realisations < graph.realisations:
            nodes = nodes.take(nodes.realisations < realisations)
        _, group = np.unique(nodes.ids * (not graph.is_homogeneous), return_inverse=True)
        node, d = np.repeat(np.arange(len(group)), 2 * pairs), nodes.degree
        kind: type[Draws]
        if isinstance(nodes, NodesInFields):
            kind, (limit, J) = FieldDraws, _field_alone(problem, nodes, group)
        else:
            limit, J = _asymptotic(nodes, group, equations)
            kind = CountedDraws if d <= MOST_ENUMERATED or problem.corner else GaussianDraws
        if part not in guesses:
            guesses[part] = BroydenGuess.first(*(limit[name] * problem.N / problem.M for name in "FE"))
            if kind is not GaussianDraws and not group.any() and len(node) >= 256 * _PILOT:
                few = node.reshape(-1, 2)[::_PILOT].ravel()
                pilot = kind(problem, nodes, group, few, J, rng)
                guesses[part] = fixed_point(pilot, equations, guesses[part]).next_guess
        draws = kind(problem, nodes, group, node, J, rng)
        solved = fixed_point(draws, equations, guesses[part])
        guesses[part] = solved.next_guess
        by_draw, results = _scores(draws, solved, graph)
        repetition = nodes.realisations[node] if realisations > 1 else np.arange(len(node)) // 2 % pairs
        cell = draws.group * (repetition.max() + 1) + repetition
        results |= {name: np.bincount(cell, column) / np.bincount(cell) for name, column in by_draw.items()}
        results |= {name: limit[name] for name in ("d", "c0", "free_energy")}
        parts.append({name: rows.reshape(len(draws.group_sizes), -1) for name, rows in results.items()})
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _asymptotic(
    nodes: NodeStatistics, group: np.ndarray, equations: EquationsOfState
) -> tuple[Columns, np.ndarray]:
    """The asymptotic solution at each group's root-mean-square coupling, and from it a guess at each node's fit."""
    squares = np.bincount(group, (nodes.couplings**2).sum(axis=1)) / np.bincount(group)
    K0 = np.sqrt(squares / max(nodes.degree, 1))
    limit = equations.asymptotic(nodes.degree, K0)
    shrinkage = np.where(limit["J"] > 0, K0 - limit["J"], np.inf)
    are_equal = np.bincount(group, ~nodes.have_equal_couplings) == 0  # as the asymptotic equations assume
    limit |= {name: np.where(are_equal, limit[name], np.nan) for name in ("c0", "free_energy")}
    limit["d"] = np.full(len(K0), nodes.degree)
    return limit, np.maximum(nodes.couplings - shrinkage[group, None], 0)


def _field_alone(problem: Problem, nodes: NodesInFields, group: np.ndarray) -> tuple[Columns, np.ndarray]:
    """Likewise in fields, where the neighbours differ, and the asymptotic equations do not hold."""
    J, *moments = without_couplings(problem, nodes)
    F, E = (np.bincount(group, x) / np.bincount(group) * problem.M / problem.N for x in moments)
    return {"F": F, "E": E, "d": 0 * E + nodes.degree, "c0": E * np.nan, "free_energy": E * np.nan}, J


def _scores(draws: Draws, solved: FixedPoint, graph: GraphStatistics) -> tuple[Columns, Columns]:
    """The results of each draw, and those of each group."""
    chosen, order, d = solved.fits.selection, solved.order, draws.nodes.degree
    if isinstance(draws, FieldDraws):
        bulk, log_fpr = field_positives.positives(draws, solved, graph.correlation_histogram)
        variance = graph.mean_variance  # the bulk's equations are those of standardised spins
        order = order | {
            "K": order["K"] * variance,
            "H": order["H"] * variance,
            "eta": order["eta"] / variance,
        }
    elif draws.problem.is_corrected:
        bulk = false_positives.bulk_positives(draws, solved, graph.correlation_histogram)
        log_fpr = false_positives.log_fpr(draws, solved, bulk)
    else:
        fpr, log_fpr = order["fpr"][draws.group], order["log_fpr"]
        bulk = false_positives.BulkPositives(draws.bulk_size * fpr, fpr, order["R"][draws.group])
    true, false, R = chosen.true_positives, chosen.near_positives, bulk.squares + chosen.near_squares
    none_in_bulk, precision = draw_loops.sum_over_bulk_positives(true, false, bulk.mean, bulk.chance)
    by_draw = {
        "precision": precision,
        "recall": true / (d or np.nan),
        "rss": ((chosen.J[:, :d] - draws.nodes.couplings[draws.node]) ** 2).sum(axis=1) + R,
        "exact": (true == d) * (false == 0) * none_in_bulk,
        "J": chosen.J[:, :d].sum(axis=1) / (d or np.nan),
    }
    error = np.maximum(order["error"], solved.mismatch)
    return by_draw, order | {"R": draws.mean(R), "log_fpr": log_fpr, "error": error}
