"""The finite-size theories at one point: the paper's procedure, and the same with its corrections."""

import math
from collections.abc import Iterator

import numpy as np

from symrep.models.ising import star_fits
from symrep.models.ising.consistency import Solution, State, settle
from symrep.models.ising.corrections import correction
from symrep.models.ising.draws import CountedDraws, Draws, GaussianDraws, Problem
from symrep.models.ising.equations import Equations
from symrep.models.ising.population import MOST_ENUMERATED
from symrep.models.ising.sites import Sites
from symrep.models.ising.surroundings import Surroundings

SAMPLED = ("precision", "recall", "rss", "exact", "J", "R")
_REHEARSAL = 8  # this fraction of the draws finds the solution, and the rest polish it
_EVENTS = 30  # fewer false positives than this in all the draws say less than their Gaussian tail does
Table = dict[str, np.ndarray]


def batch(
    problem: Problem, around: Surroundings, equations: Equations, draws: int, rng: np.random.Generator
) -> Table:
    """Each result, with a row for each node (one, if they are alike), from about this many draws.

    The `SAMPLED` results have a column for each independent repetition, and the others have one column.
    """
    nodes = sum(len(sites.nodes) for sites in around.classes) // around.replicas
    replicas = min(around.replicas, max(draws // (2 * nodes), 8))
    pairs = max(math.ceil(draws / (2 * nodes * replicas)), 8 if replicas == 1 else 1)
    tables = []
    for sites in around.classes:
        if replicas < around.replicas:
            sites = sites.take(sites.replicas < replicas)
        _, group = np.unique(sites.nodes * (not around.are_alike), return_inverse=True)
        sizes = np.bincount(group)
        typical = np.sqrt(np.bincount(group, (sites.couplings**2).sum(axis=1)) / sizes / max(sites.degree, 1))
        limit = equations.asymptotic(sites.degree, typical)
        fitted, solution = _solve(problem, sites, group, pairs, typical, limit, equations, rng)
        repetition = sites.replicas[fitted.site] if replicas > 1 else np.arange(len(fitted.site)) // 2 % pairs
        table = dict(_results(fitted, solution, around.partners, repetition))
        is_even = np.bincount(group, ~sites.are_even) == 0  # as the asymptotic equations assume
        table |= {name: np.where(is_even, limit[name], np.nan)[:, None] for name in ("c0", "free_energy")}
        tables.append(table | {"d": np.full((len(sizes), 1), sites.degree)})
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def _solve(
    problem: Problem,
    sites: Sites,
    group: np.ndarray,
    pairs: int,
    typical: np.ndarray,
    limit: Table,
    equations: Equations,
    rng: np.random.Generator,
) -> tuple[Draws, Solution]:
    d, count = sites.degree, len(sites.nodes)
    J, alpha = limit["J"], problem.M / problem.N
    guess = np.maximum(sites.couplings - (typical - J)[group, None], 0) * (J > 0)[group, None]
    state = State.first(limit["F"] / alpha, limit["E"] / alpha)
    kind = CountedDraws if d <= MOST_ENUMERATED else GaussianDraws
    site = np.repeat(np.arange(count), 2 * pairs)
    if kind is CountedDraws and len(J) == 1 and len(site) >= 256 * _REHEARSAL:
        few = site.reshape(-1, 2)[::_REHEARSAL].ravel()
        state = settle(kind(problem, sites, few, group[few], guess, rng), equations, state).state
    draws = kind(problem, sites, site, group[site], guess, rng)
    return draws, settle(draws, equations, state)


def _results(
    draws: Draws, solution: Solution, partners: np.ndarray, repetition: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    problem, sites, group, fits, order = (
        draws.problem,
        draws.sites,
        draws.group,
        solution.fits,
        solution.order,
    )
    d, groups, repetitions = sites.degree, len(solution.Delta), repetition.max() + 1
    far, chance = _far_selected(draws, solution, partners)
    none_far, precision = star_fits.count_far(fits.found, fits.false, far, chance)
    R = order["R"][group] + fits.false_squares
    undefined = np.nan if d == 0 else 1.0
    sampled = {
        "precision": precision,
        "recall": fits.found / max(d, 1) * undefined,
        "rss": ((fits.J - sites.couplings[draws.site]) ** 2).sum(axis=1) + R,
        "exact": (fits.found == d) * (fits.false == 0) * none_far,
        "J": fits.J.sum(axis=1) / max(d, 1) * undefined,
        "R": R,
    }
    cell = group * repetitions + repetition
    sizes = np.bincount(cell)
    for name, column in sampled.items():
        yield name, (np.bincount(cell, column) / sizes).reshape(groups, repetitions)
    log_fpr = _log_fpr(draws, solution, far) if problem.is_corrected else order["log_fpr"]
    fixed = order | {"log_fpr": log_fpr, "error": np.maximum(order["error"], solution.mismatch)}
    yield from ((name, column[:, None]) for name, column in fixed.items() if name not in sampled)


def _threshold(problem: Problem, solution: Solution) -> np.ndarray:
    """lam, in standard deviations of an unrelated spin's gradient."""
    return problem.lam * problem.M / np.sqrt(problem.N * solution.order["H"])


def _far_selected(draws: Draws, solution: Solution, partners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the chance of success of the binomial number of far spins that each draw selects."""
    problem, sites, group, fits, order = (
        draws.problem,
        draws.sites,
        draws.group,
        solution.fits,
        solution.order,
    )
    if not problem.is_corrected:
        return draws.far_count * order["fpr"][group], order["fpr"][group]
    threshold, curvature = _threshold(problem, solution), order["E"] * problem.N / problem.M
    used, noise = order["chi"] * curvature, order["Q"] * curvature**2 / solution.Delta
    gain, relief = correction("feedback", threshold, draws.far_count / problem.M, used, noise)[:, group]
    # A selected spin's gradient is at lam, which biases the spins correlated with it: they come in clumps.
    counts, correlations = partners
    beside = np.exp(correction("rate", threshold[:, None], correlations, 1 - correlations**2, 0.0))
    clumping = ((beside - order["fpr"][:, None]) @ counts)[group]
    sizes = np.bincount(group)
    surplus = fits.false - (np.bincount(group, fits.false) / sizes)[group]
    departure = np.log(fits.Delta / solution.Delta[group] + 1e-300) - relief * surplus / problem.M
    threshold = threshold[group] * np.exp(-departure / (2 * (1 + gain)))
    rows = draws.site if len(sites.shell_counts) > 1 else slice(None)
    shifts, variances = sites.shell_biases[rows] * fits.pull[:, None], sites.shell_variances[rows]
    rates = np.exp(
        correction("rate", threshold[:, None], shifts, variances, fits.kurtosis[:, None] / problem.M)
    )
    mean = np.clip((rates * sites.shell_counts[rows]).sum(axis=1), 0, draws.far_count)
    gain = gain * mean / (np.bincount(group, mean) / sizes + 1e-300)[group]
    dispersion = (1 - mean / max(draws.far_count, 1) + clumping) / (1 + gain) ** 2
    return mean, 1 - np.maximum(dispersion, 1e-9)


def _log_fpr(draws: Draws, solution: Solution, far: np.ndarray) -> np.ndarray:
    """The draws' own count of false positives, which gives way to the Gaussian tail where they are too rare."""
    problem, sites, group, fits = draws.problem, draws.sites, draws.group, solution.fits
    sizes = np.bincount(group)
    pull = np.bincount(group, fits.pull) / sizes
    owner = draws.site_group[: len(sites.shell_counts)]
    counts, biases, variances = sites.all_shells
    threshold = _threshold(problem, solution)[owner]
    rates = correction("rate", threshold[:, None], biases * pull[owner, None], variances, 0.0)
    rates[counts == 0] = -np.inf
    largest = rates.max(axis=1, initial=-np.inf)
    by_site = largest + np.log((counts * np.exp(rates - largest[:, None])).sum(axis=1))
    tail = np.full(len(sizes), -np.inf)
    np.logaddexp.at(tail, owner, by_site - np.log(np.bincount(owner))[owner])
    seen = np.bincount(group, fits.false + far)
    candidates = problem.N - 1 - sites.degree or np.nan
    return tail + np.log((seen + _EVENTS) / (sizes * np.exp(tail) + _EVENTS) / candidates)
