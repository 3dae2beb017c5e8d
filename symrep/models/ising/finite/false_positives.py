"""The corrected law of a node's false positives, which the paper takes to be binomial."""

from typing import NamedTuple

import numpy as np

from symrep.models.ising.finite.draws import Draws, Problem
from symrep.models.ising.finite.graph_statistics import Histogram
from symrep.models.ising.finite.kernels import correction, log_selection_rate
from symrep.models.ising.finite.self_consistency import FixedPoint

_PSEUDO_COUNT = 30  # set by trial: fewer false positives than this say less than their Gaussian tail


class BulkPositives(NamedTuple):
    """The spins of the bulk that each draw selects."""

    mean: np.ndarray  # of their number
    chance: np.ndarray  # 1 - variance / mean, which for a binomial number is the chance of each
    squares: np.ndarray  # the sum of their couplings' squares


def bulk_positives(draws: Draws, solved: FixedPoint, correlation_histogram: Histogram) -> BulkPositives:
    problem, nodes, group, fits, order = draws.problem, draws.nodes, draws.group, solved.fits, solved.order
    chosen, typical = fits.selection, threshold(problem, solved)
    gain, stretch = feedback(draws, solved, typical)
    own_threshold = typical[group] * stretch
    is_empty = chosen.true_positives + chosen.near_positives == 0
    own_threshold[is_empty] *= _continuity_correction(problem)
    rows = draws.node if len(nodes.bulk_counts) > 1 else slice(None)
    shells = (nodes.bulk_biases[rows] * chosen.gradient_rms[:, None], nodes.bulk_variances[rows])
    log_rates = log_selection_rate(own_threshold[:, None], *shells, fits.kurtosis[:, None] / problem.M)
    mean = np.einsum("...k,...k", np.exp(log_rates), nodes.bulk_counts[rows])
    mean = np.clip(mean * np.where(is_empty, 1.0, draws.lattice_factor(fits.Delta)), 0, draws.bulk_size)

    # The bulk's mean square of a selected coupling, scaled to each draw's threshold and curvature.
    usual, own = (correction("false_coupling", z)["mean_square"] for z in (typical, own_threshold))
    square = (np.nan_to_num(order["R"] / (draws.bulk_size * order["fpr"]), posinf=0.0) / usual)[group] * own
    squares = mean * square / draws.relative(fits.curvature) ** 2
    return BulkPositives(
        mean, binomial_chance(draws, solved, typical, gain, mean, correlation_histogram), squares
    )


def feedback(draws: Draws, solved: FixedPoint, typical: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each draw: the feedback's gain at its group's `typical` threshold, and its own threshold over that."""
    problem, group, fits, order = draws.problem, draws.group, solved.fits, solved.order
    curvature = order["E"] * problem.N / problem.M
    used, noise = order["chi"] * curvature, order["Q"] * curvature**2 / solved.Delta
    loop = correction("feedback", typical, draws.bulk_size / problem.M, used, noise)
    gain, fall = loop["gain"][group], loop["fall"][group]
    # A draw's own Delta moves its threshold, and the feedback takes some of that back.
    surplus = fits.selection.near_positives - draws.mean(fits.selection.near_positives)[group]
    log_excess = np.log(fits.Delta / solved.Delta[group] + 1e-300) - fall * surplus / problem.M
    return gain, np.exp(-log_excess / (2 * (1 + gain)))


def binomial_chance(
    draws: Draws,
    solved: FixedPoint,
    typical: np.ndarray,
    gain: np.ndarray,
    mean: np.ndarray,
    histogram: Histogram,
) -> np.ndarray:
    """1 - variance / mean of the number of spins that each draw selects from the bulk."""
    # A selected spin's gradient is at lam, which biases the spins correlated with it: they come in clusters.
    counts, correlations = histogram
    beside = np.exp(log_selection_rate(typical[:, None], correlations, 1 - correlations**2, 0.0))
    clustering = ((beside - solved.order["fpr"][:, None]) @ counts)[draws.group]
    own_gain = gain * mean / (draws.mean(mean) + 1e-300)[draws.group]
    return 1 - np.maximum((1 - mean / max(draws.bulk_size, 1) + clustering) / (1 + own_gain) ** 2, 1e-9)


def log_fpr(draws: Draws, solved: FixedPoint, bulk: BulkPositives) -> np.ndarray:
    """For each group: the draws' own rate, which gives way to the Gaussian tail where false positives are rare."""
    chosen, (counts, biases, variances) = solved.fits.selection, draws.nodes.non_neighbours
    group = draws.node_group[: len(counts)]
    typical, gradient_rms = threshold(draws.problem, solved), draws.mean(chosen.gradient_rms)
    biases = biases * gradient_rms[group, None]
    log_rates = log_selection_rate(typical[group, None], biases, variances, 0.0)
    log_rates[counts == 0] = -np.inf
    largest = log_rates.max(axis=1, initial=-np.inf)
    by_node = largest + np.log((counts * np.exp(log_rates - largest[:, None])).sum(axis=1))
    log_tail = np.full(len(draws.group_sizes), -np.inf)  # of the false positives that the tails give a node
    np.logaddexp.at(log_tail, group, by_node - np.log(np.bincount(group))[group])
    return blended_log_fpr(draws, solved, bulk, log_tail)


def blended_log_fpr(
    draws: Draws, solved: FixedPoint, bulk: BulkPositives, log_tail: np.ndarray
) -> np.ndarray:
    """`log_tail` is for the number of false positives that the tails alone give a node of each group."""
    drawn = draws.mean(solved.fits.selection.near_positives + bulk.mean)
    seen, expected = draws.group_sizes * [drawn, np.exp(log_tail)]
    non_neighbours = draws.problem.N - 1 - draws.nodes.degree
    return log_tail + np.log((seen + _PSEUDO_COUNT) / (expected + _PSEUDO_COUNT) / (non_neighbours or np.nan))


def _continuity_correction(problem: Problem) -> float:
    """While nothing is selected, a gradient is a multiple of a sum of M signs, which moves in steps of 2.

    So lam acts as if it lay midway between the two steps around it. This is that place, over lam.
    """
    level = problem.entry_level
    return (2 * np.floor((level - problem.M) / 2 + 1e-6) + problem.M + 1) / level if 2 < level < 1e6 else 1.0


def threshold(problem: Problem, solved: FixedPoint) -> np.ndarray:
    """lam, in standard deviations of an unrelated spin's gradient."""
    return problem.lam * problem.M / np.sqrt(problem.N * solved.order["H"])
