"""One batch of draws of a finite-size theory: the paper's procedure, or the same with its corrections."""

import math

import numpy as np

from symrep.models.ising import false_positives, star_fits
from symrep.models.ising.consistency import Solution, State, settle
from symrep.models.ising.draws import CountedDraws, Draws, GaussianDraws, Problem
from symrep.models.ising.equations import Equations
from symrep.models.ising.population import MOST_ENUMERATED
from symrep.models.ising.sites import Sites
from symrep.models.ising.surroundings import Surroundings

SAMPLED = ("precision", "recall", "rss", "exact", "J")
_REHEARSAL = 8  # one draw in this many finds the solution, and all of them polish it
FEWEST_REPETITIONS = 8  # from which a standard error is taken

Table = dict[str, np.ndarray]


def batch(
    problem: Problem, around: Surroundings, equations: Equations, draws: int, rng: np.random.Generator
) -> Table:
    """Each result, with a row for each node (one, if they are alike), from about this many draws.

    The `SAMPLED` results have a column for each independent repetition, and the others have one column.
    """
    nodes = sum(len(sites.nodes) for sites in around.classes) // around.replicas
    replicas = min(around.replicas, max(draws // (2 * nodes), FEWEST_REPETITIONS))
    pairs = max(math.ceil(draws / (2 * nodes * replicas)), FEWEST_REPETITIONS if replicas == 1 else 1)
    tables = []
    for sites in around.classes:
        if replicas < around.replicas:
            sites = sites.take(sites.replicas < replicas)
        _, group = np.unique(sites.nodes * (not around.are_alike), return_inverse=True)
        fitted, solution, known = _solve(problem, sites, group, pairs, equations, rng)
        repetition = sites.replicas[fitted.site] if replicas > 1 else np.arange(len(fitted.site)) // 2 % pairs
        sampled, fixed = _results(fitted, solution, around.partners)
        cell = fitted.group * (repetition.max() + 1) + repetition
        table = {name: np.bincount(cell, column) / np.bincount(cell) for name, column in sampled.items()}
        tables.append(
            {name: rows.reshape(len(fitted.sizes), -1) for name, rows in (known | fixed | table).items()}
        )
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def _solve(
    problem: Problem,
    sites: Sites,
    group: np.ndarray,
    pairs: int,
    equations: Equations,
    rng: np.random.Generator,
) -> tuple[Draws, Solution, Table]:
    """Start from the asymptotic solution at each group's typical coupling, and return what only it knows."""
    d, alpha = sites.degree, problem.M / problem.N
    typical = np.sqrt(np.bincount(group, (sites.couplings**2).sum(axis=1)) / np.bincount(group) / max(d, 1))
    limit = equations.asymptotic(d, typical)
    guess = (
        np.maximum(sites.couplings - (typical - limit["J"])[group, None], 0) * (limit["J"] > 0)[group, None]
    )
    state = State.first(limit["F"] / alpha, limit["E"] / alpha)
    kind = CountedDraws if d <= MOST_ENUMERATED else GaussianDraws
    site = np.repeat(np.arange(len(group)), 2 * pairs)
    if kind is CountedDraws and len(typical) == 1 and len(site) >= 256 * _REHEARSAL:
        few = site.reshape(-1, 2)[::_REHEARSAL].ravel()
        state = settle(kind(problem, sites, group, few, guess, rng), equations, state).state
    draws = kind(problem, sites, group, site, guess, rng)
    is_even = np.bincount(group, ~sites.are_even) == 0  # as the asymptotic equations assume
    known = {name: np.where(is_even, limit[name], np.nan) for name in ("c0", "free_energy")}
    return draws, settle(draws, equations, state), known | {"d": np.full(len(typical), d)}


def _results(draws: Draws, solution: Solution, partners: np.ndarray) -> tuple[Table, Table]:
    """Those of each draw, and those of each group."""
    chosen, order, d = solution.fits.selection, solution.order, draws.sites.degree
    if draws.problem.is_corrected:
        far, chance = false_positives.far_count(draws, solution, partners)
        log_fpr = false_positives.log_rate(draws, solution, far)
    else:
        chance, log_fpr = order["fpr"][draws.group], order["log_fpr"]
        far = draws.far_count * chance
    none_far, precision = star_fits.count_far(chosen.found, chosen.false, far, chance)
    R = order["R"][draws.group] + chosen.false_squares
    sampled = {
        "precision": precision,
        "recall": chosen.found / (d or np.nan),
        "rss": ((chosen.J - draws.sites.couplings[draws.site]) ** 2).sum(axis=1) + R,
        "exact": (chosen.found == d) * (chosen.false == 0) * none_far,
        "J": chosen.J.sum(axis=1) / (d or np.nan),
    }
    error = np.maximum(order["error"], solution.mismatch)
    return sampled, order | {"R": draws.mean(R), "log_fpr": log_fpr, "error": error}
