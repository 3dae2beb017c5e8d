"""One batch of draws of a finite-size theory: the paper's procedure, or the same with its corrections."""

import functools
import math

import numpy as np

from symrep.models.ising.equations import Equations
from symrep.models.ising.finite import false_positives, star_fits
from symrep.models.ising.finite.consistency import Solution, State, settle
from symrep.models.ising.finite.draws import CountedDraws, Draws, GaussianDraws, Problem
from symrep.models.ising.finite.population import MOST_ENUMERATED
from symrep.models.ising.finite.sites import Sites
from symrep.models.ising.finite.surroundings import Surroundings

SAMPLED = ("precision", "recall", "rss", "exact", "J")
_REHEARSAL = 8  # one draw in this many finds the solution, and all of them polish it
FEWEST_REPETITIONS = 8  # from which a standard error is taken

Table = dict[str, np.ndarray]


def draw_batch(
    problem: Problem,
    around: Surroundings,
    equations: Equations,
    draws: int,
    states: dict[int, State],
    rng: np.random.Generator,
) -> Table:
    """Each result, with a row for each node (one, if they are alike), from about this many draws.

    The `SAMPLED` results have a column for each independent repetition, and the others have one column.
    `states` keeps the solution for each degree, from which the point's next batch starts.
    """
    nodes = sum(len(sites.nodes) for sites in around.classes) // around.replicas
    replicas = min(around.replicas, max(draws // (2 * nodes), FEWEST_REPETITIONS))
    pairs = max(math.ceil(draws / (2 * nodes * replicas)), FEWEST_REPETITIONS if replicas == 1 else 1)
    tables = []
    for sites in around.classes:
        if replicas < around.replicas:
            sites = sites.take(sites.replicas < replicas)
        _, group = np.unique(sites.nodes * (not around.are_alike), return_inverse=True)
        site, d = np.repeat(np.arange(len(group)), 2 * pairs), sites.degree
        limit, guess = _asymptotic(sites, group, equations)
        make = functools.partial(
            CountedDraws if d <= MOST_ENUMERATED else GaussianDraws, problem, sites, group
        )
        if d not in states:
            states[d] = State.first(*(limit[name] * problem.N / problem.M for name in "FE"))
            if d <= MOST_ENUMERATED and not group.any() and len(site) >= 256 * _REHEARSAL:
                few = site.reshape(-1, 2)[::_REHEARSAL].ravel()
                states[d] = settle(make(few, guess, rng), equations, states[d]).state
        fitted = make(site, guess, rng)
        solution = settle(fitted, equations, states[d])
        states[d] = solution.state
        sampled, table = _results(fitted, solution, around.partners)
        repetition = sites.replicas[site] if replicas > 1 else np.arange(len(site)) // 2 % pairs
        cell = fitted.group * (repetition.max() + 1) + repetition
        table |= {name: np.bincount(cell, column) / np.bincount(cell) for name, column in sampled.items()}
        table |= {name: limit[name] for name in ("d", "c0", "free_energy")}
        tables.append({name: rows.reshape(len(fitted.sizes), -1) for name, rows in table.items()})
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def _asymptotic(sites: Sites, group: np.ndarray, equations: Equations) -> tuple[Table, np.ndarray]:
    """The asymptotic solution at each group's typical coupling, and from it a guess at each site's fit."""
    squares = np.bincount(group, (sites.couplings**2).sum(axis=1)) / np.bincount(group)
    typical = np.sqrt(squares / max(sites.degree, 1))
    limit = equations.asymptotic(sites.degree, typical)
    shrinkage = np.where(limit["J"] > 0, typical - limit["J"], np.inf)
    is_even = np.bincount(group, ~sites.are_even) == 0  # as the asymptotic equations assume
    limit |= {name: np.where(is_even, limit[name], np.nan) for name in ("c0", "free_energy")}
    limit["d"] = np.full(len(typical), sites.degree)
    return limit, np.maximum(sites.couplings - shrinkage[group, None], 0)


def _results(draws: Draws, solution: Solution, partners: np.ndarray) -> tuple[Table, Table]:
    """Those of each draw, and those of each group."""
    chosen, order, d = solution.fits.selection, solution.order, draws.sites.degree
    if draws.problem.is_corrected:
        far, chance, far_squares = false_positives.far_selected(draws, solution, partners)
        log_fpr = false_positives.log_rate(draws, solution, far)
    else:
        chance, log_fpr = order["fpr"][draws.group], order["log_fpr"]
        far, far_squares = draws.far_count * chance, order["R"][draws.group]
    none_far, precision = star_fits.count_far(chosen.found, chosen.false, far, chance)
    R = far_squares + chosen.false_squares
    sampled = {
        "precision": precision,
        "recall": chosen.found / (d or np.nan),
        "rss": ((chosen.J - draws.sites.couplings[draws.site]) ** 2).sum(axis=1) + R,
        "exact": (chosen.found == d) * (chosen.false == 0) * none_far,
        "J": chosen.J.sum(axis=1) / (d or np.nan),
    }
    error = np.maximum(order["error"], solution.mismatch)
    return sampled, order | {"R": draws.mean(R), "log_fpr": log_fpr, "error": error}
