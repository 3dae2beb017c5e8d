"""How many spins a node selects falsely, beyond the paper's binomial law. `statements` gives the reasons."""

import numpy as np

from symrep.models.ising.finite.consistency import Solution
from symrep.models.ising.finite.corrections import correction
from symrep.models.ising.finite.draws import Draws, Problem

_EVENTS = 30  # fewer false positives than this in all the draws say less than their Gaussian tail does


def far_selected(draws: Draws, solution: Solution, partners: np.ndarray) -> tuple[np.ndarray, ...]:
    """The far spins that each draw selects: their mean number, 1 - its variance / mean, and their squares."""
    problem, sites, group, fits, order = (
        draws.problem,
        draws.sites,
        draws.group,
        solution.fits,
        solution.order,
    )
    threshold, curvature = _threshold(draws, solution), order["E"] * problem.N / problem.M
    used, noise = order["chi"] * curvature, order["Q"] * curvature**2 / solution.Delta
    gain, relief = correction("feedback", threshold, draws.far_count / problem.M, used, noise)[:, group]

    # A draw's own residual moves its threshold, and the feedback takes some of that back.
    surplus = fits.selection.false - draws.mean(fits.selection.false)[group]
    departure = np.log(fits.Delta / solution.Delta[group] + 1e-300) - relief * surplus / problem.M
    own_threshold = threshold[group] * np.exp(-departure / (2 * (1 + gain)))
    own_threshold[fits.selection.found + fits.selection.false == 0] *= _continuity(problem)
    rows = draws.site if len(sites.shell_counts) > 1 else slice(None)
    shifts, variances = sites.shell_biases[rows] * fits.selection.pull[:, None], sites.shell_variances[rows]
    rates = correction("rate", own_threshold[:, None], shifts, variances, fits.kurtosis[:, None] / problem.M)
    mean = np.clip(np.einsum("...k,...k", np.exp(rates), sites.shell_counts[rows]), 0, draws.far_count)

    # A selected spin's gradient is at lam, which biases the spins correlated with it: they come in clumps.
    counts, correlations = partners
    beside = np.exp(correction("rate", threshold[:, None], correlations, 1 - correlations**2, 0.0))
    clumping = ((beside - order["fpr"][:, None]) @ counts)[group]
    own_gain = gain * mean / (draws.mean(mean) + 1e-300)[group]
    dispersion = (1 - mean / max(draws.far_count, 1) + clumping) / (1 + own_gain) ** 2

    typical = np.nan_to_num(order["R"] / (draws.far_count * order["fpr"]), posinf=0.0)
    square = (typical / correction("overshoot", threshold))[group] * correction("overshoot", own_threshold)
    return mean, 1 - np.maximum(dispersion, 1e-9), mean * square / draws.relative(fits.curvature) ** 2


def log_rate(draws: Draws, solution: Solution, far: np.ndarray) -> np.ndarray:
    """The draws' own count of false positives, which gives way to the Gaussian tail where they are too rare."""
    chosen, (counts, biases, variances) = solution.fits.selection, draws.sites.all_shells
    owner = draws.site_group[: len(counts)]
    shifts = biases * draws.mean(chosen.pull)[owner, None]
    rates = correction("rate", _threshold(draws, solution)[owner, None], shifts, variances, 0.0)
    rates[counts == 0] = -np.inf
    largest = rates.max(axis=1, initial=-np.inf)
    by_site = largest + np.log((counts * np.exp(rates - largest[:, None])).sum(axis=1))
    tail = np.full(len(draws.sizes), -np.inf)
    np.logaddexp.at(tail, owner, by_site - np.log(np.bincount(owner))[owner])
    seen, expected = draws.sizes * draws.mean(chosen.false + far), draws.sizes * np.exp(tail)
    candidates = draws.problem.N - 1 - draws.sites.degree
    return tail + np.log((seen + _EVENTS) / (expected + _EVENTS) / (candidates or np.nan))


def _continuity(problem: Problem) -> float:
    """While nothing is selected, a gradient is a multiple of a sum of M signs, which moves in steps of 2.

    So lam acts as if it lay midway between the two steps around it. This is that place, over lam.
    """
    level = problem.entry_level
    return (2 * np.floor((level - problem.M) / 2 + 1e-6) + problem.M + 1) / level if 2 < level < 1e6 else 1.0


def _threshold(draws: Draws, solution: Solution) -> np.ndarray:
    """lam, in standard deviations of an unrelated spin's gradient."""
    return draws.problem.lam * draws.problem.M / np.sqrt(draws.problem.N * solution.order["H"])
