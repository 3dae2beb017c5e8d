"""A node's false positives where spins have means. Between two rare spins, a gradient is far from Gaussian."""

import itertools

import numpy as np
from scipy import special

from symrep.models.ising.finite import false_positives
from symrep.models.ising.finite.expected_loss import envelope
from symrep.models.ising.finite.false_positives import BulkPositives
from symrep.models.ising.finite.field_draws import SIDES, FieldDraws, squared_excess, without_couplings
from symrep.models.ising.finite.graph_statistics import Histogram
from symrep.models.ising.finite.kernels import correction
from symrep.models.ising.finite.self_consistency import FixedPoint


def positives(
    draws: FieldDraws, solved: FixedPoint, histogram: Histogram
) -> tuple[BulkPositives, np.ndarray]:
    """What each draw selects of the bulk, and the logarithm of each group's false-positive rate."""
    problem, nodes, fits, group = draws.problem, draws.nodes, solved.fits, draws.group
    # The one threshold at which alike spins would be selected as often as those of the bulk are.
    typical = -special.ndtri(np.clip(solved.order["fpr"], 1e-300, 1 - 1e-9) / 2)
    gain, stretch = false_positives.feedback(draws, solved, typical)
    spread = problem.lam / (false_positives.threshold(problem, solved)[group] * stretch)

    terms = draws.gradient_terms(fits.Delta, -fits.kurtosis * fits.Delta**2 / 2)
    spreads = spread[:, None] * np.sqrt(terms.variances)
    centres = draws.through_neighbours(nodes.other_regression, fits.selection.gradient[:, :-1])
    sides = SIDES[:, None, None]
    scores = (problem.lam - sides * centres) / spreads
    residual = (terms.skewness[:, None], terms.kurtosis[:, None])
    tails = correction("lopsided_tail", scores, *residual, sides * terms.means, problem.M)

    rarer = (column[:, None] for column in draws.rarer_class(fits.Delta))
    steps = correction(
        "whole_counts", scores, tails["tilt"], tails["hazard"], *rarer, sides * terms.means, problem.M
    )
    log_rates = np.minimum(tails["log_rate"] + steps["log_factor"], 0)

    counts, near = nodes.non_neighbours.counts[draws.node], nodes.near_count
    expected = counts * np.exp(log_rates)
    mean = np.minimum(expected[:, :, near:].sum(axis=(0, 2)), draws.bulk_size)
    # A coupling is its gradient's excess over lam, over its curvature. The tilt is the rate at which that tail falls.
    excess = squared_excess(np.clip(tails["tilt"], 0.02, 30)) * spreads**2
    curvature = (solved.order["K"] * problem.N / problem.M)[group] * draws.relative(fits.curvature)
    linear = expected * excess / (nodes.non_neighbours.variances[draws.node] * curvature[:, None]) ** 2
    bent = linear * _bending(draws, linear, expected)[:, group] ** 2
    # The near spins were fitted on a quadratic expansion too.
    near_bent, near_linear = (draws.mean(x[:, :, :near].sum(axis=(0, 2))) + 1e-300 for x in (bent, linear))
    squares = (
        bent[:, :, near:].sum(axis=(0, 2))
        + fits.selection.near_squares * (near_bent / near_linear - 1)[group]
    )
    chance = false_positives.binomial_chance(draws, solved, typical, gain, mean, histogram)
    bulk = BulkPositives(mean, chance, squares)

    log_tail = np.full(len(draws.group_sizes), -np.inf)
    if counts.size:
        np.logaddexp.at(log_tail, group, special.logsumexp(log_rates + np.log(counts), axis=(0, 2)))
    return bulk, false_positives.blended_log_fpr(draws, solved, bulk, log_tail - np.log(draws.group_sizes))


def _bending(draws: FieldDraws, squares: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each side, group and non-neighbour: a false coupling of typical size, over its value for a quadratic loss.

    A rare spin moves the margins of its few samples so far that the loss's curvature changes on the way. That is
    followed here on the loss of a node that has fitted its field alone.
    """
    nodes, totals = draws.typical, np.zeros((2, 2, len(draws.group_sizes), counts.shape[2]))
    np.add.at(np.moveaxis(totals, 2, 0), draws.group, np.moveaxis(np.array([squares, counts]), 2, 0))
    linear = -SIDES[:, None, None] * np.clip(np.sqrt(totals[0] / (totals[1] + 1e-300)), 1e-3, 5)
    field = without_couplings(draws.problem, nodes)[0][:, -1:]
    means = nodes.other_means

    def gradient(J: np.ndarray) -> np.ndarray:
        total = np.zeros_like(J)
        for own, spin in itertools.product(SIDES, repeat=2):
            chance, x = (1 + own * nodes.own_mean[:, None]) * (1 + spin * means) / 4, own * (spin - means)
            total += chance * x * envelope(draws.problem.prox, own * field + J * x, np.zeros(1)).slope
        return total

    wanted, log_ratio = (gradient(linear / 100) - gradient(-linear / 100)) * 50, np.zeros_like(linear)
    for step in 0.7 * 0.5 ** np.arange(9):
        log_ratio -= step * np.sign(np.abs(gradient(linear * np.exp(log_ratio))) - np.abs(wanted))
    return np.exp(log_ratio)
