"""Fits that collapse onto a corner of the loss, such as the hinge's, and select no non-neighbour at all.

Samples whose margins rest on the corner may each take any slope u between the two beside it. The fit of the neighbours
alone is optimal if some choice of these keeps all n other gradients within lam. By Gordon's comparison, one does where

    F = min over u of  |u| sqrt(n h2(M lam / |u|)) - z.u

is negative. There is a normal z for each sample, and h2 is the mean square of a soft-thresholded normal variable.
The best u are the slopes of a fit in a faint cavity field sqrt(Q) z, and then z.u = M sqrt(Q) <m''>.
"""

import math
from collections.abc import Collection

import numpy as np
from scipy import special

from symrep.models.ising.finite.draws import CountedDraws, Problem
from symrep.models.ising.finite.expected_loss import envelope
from symrep.models.ising.finite.graph_statistics import FEWEST_REPETITIONS, GraphStatistics
from symrep.models.ising.finite.kernels import correction, log_selection_rate
from symrep.models.ising.finite.node_statistics import NodeStatistics
from symrep.parameters import Columns

MOST_DEGREE = 8  # above it, a node's patterns are too many to count
# In units of the corner's margin: sqrt(Q), the values of chi to take the least F over, and chi for the collapsed fit.
_FAINT, _CHIS, _SHARP = 0.1, (0.2, 0.1, 0.05), 0.02
_DRAWS = 8000


def is_two_lines(problem: Problem, corners: Collection[float]) -> bool:
    """Whether the loss is straight on both sides of one corner. Only then is a fit without noise at a vertex."""
    margins = problem.corner * np.linspace(-10, 10, 400)
    return (
        len(corners) == 1
        and min(corners) > 0
        and envelope(problem.prox, margins, np.zeros(1)).curvature.max() < 1e-9
    )


def collapsed(problem: Problem, graph: GraphStatistics, rng: np.random.Generator) -> Columns:
    """The `chance` of a collapse, and the scores of the collapsed fits times that. Rows are as in `draw_batch`.

    There is a column for each of a few independent repetitions.
    """
    rows = sum(len(nodes.ids) for nodes in graph.by_degree)
    parts = [
        _of_degree(problem, nodes, graph.is_homogeneous, len(nodes.ids) / rows, rng)
        for nodes in graph.by_degree
    ]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _of_degree(
    problem: Problem, nodes: NodeStatistics, is_homogeneous: bool, share: float, rng: np.random.Generator
) -> Columns:
    d, (_, group) = nodes.degree, np.unique(nodes.ids * (not is_homogeneous), return_inverse=True)
    cells = (group.max() + 1) * FEWEST_REPETITIONS
    pairs = math.ceil(_DRAWS * share * min(1, 16 / 2**d) / (2 * cells))
    members = np.argsort(group, kind="stable").reshape(group.max() + 1, -1)
    node = np.repeat(members[:, rng.integers(members.shape[1], size=FEWEST_REPETITIONS * pairs)].ravel(), 2)
    draws = CountedDraws(
        problem, nodes, 0 * group, node, 0 * nodes.couplings + problem.corner / max(d, 1), rng
    )

    chance, n = np.zeros(len(node)), max(problem.N - 1 - d, 1e-9)
    counts, *shells = (column[node % len(column)] for column in nodes.non_neighbours)
    for chi in _CHIS:
        _, loss = draws.fit_neighbours(
            np.array([chi * problem.corner]), np.array([(_FAINT * problem.corner) ** 2])
        )
        norm = np.sqrt(problem.M * loss.Delta) + 1e-100
        threshold = np.clip(problem.M * problem.lam / norm, 1e-3, 20)
        excess = correction("soft_moments", threshold)
        F = norm * np.sqrt(n * excess["second"]) - problem.M * _FAINT * problem.corner * loss.curvature
        # Given the draw, F scatters with the n gradients' sum of squared excesses.
        spread = norm * np.sqrt(excess["fourth"] / excess["second"] - excess["second"]) / 2
        # Where few samples rest on the corner, F says little, but the gradients may be within lam as they are.
        expected = (counts * np.exp(log_selection_rate(threshold[:, None], *shells, 0.0))).sum(axis=1)
        chance = np.max([chance, special.ndtr(-F / spread) * (loss.curvature > 0), np.exp(-expected)], axis=0)

    J = _sharp_fits(draws) if chance.mean() > 1e-4 else np.zeros((len(node), d))
    selected = np.count_nonzero(J, axis=1)
    scores = {
        "chance": 1.0,
        "d": d,
        "precision": 1.0,
        "recall": selected / (d or np.nan),
        "rss": ((J - nodes.couplings[node]) ** 2).sum(axis=1),
        "exact": selected == d,
        "J": J.sum(axis=1) / (d or np.nan),
    }
    return {
        name: (chance * x).reshape(-1, FEWEST_REPETITIONS, 2 * pairs).mean(axis=2)
        for name, x in scores.items()
    }


def _sharp_fits(draws: CountedDraws) -> np.ndarray:
    """The fits without a cavity field. As chi vanishes they are linear in it."""
    chi = _SHARP * draws.problem.corner
    blunt, sharp = (draws.fit_neighbours(np.array([x]), np.zeros(1))[0].copy() for x in (2 * chi, chi))
    J = 2 * sharp - blunt
    return np.where(np.abs(J) > 4 * chi, J, 0.0)


def alone(collapses: Columns) -> Columns:
    """The results where nearly all fits collapse. The share of the others is their `error`."""
    chance = collapses["chance"].mean(axis=1, keepdims=True) + 1e-300
    scores = {name: rows / chance for name, rows in collapses.items() if name != "chance"}
    return scores | dict.fromkeys(("chi", "Q", "R", "residual"), 0 * chance) | {"error": 1 - chance}


def mixed(batch: Columns, collapses: Columns) -> Columns:
    """A batch's results, with a share of them replaced by those of the collapsed fits."""
    means = {name: rows.mean(axis=1, keepdims=True) for name, rows in collapses.items()}
    rest = 1 - means.pop("chance")
    scores = {name: rest * batch[name] + weighted for name, weighted in means.items()}
    return batch | scores | {"R": rest * batch["R"], "log_fpr": np.log(rest + 1e-300) + batch["log_fpr"]}
