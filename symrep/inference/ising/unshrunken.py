"""The edges' couplings without shrinkage, and how the edges vary over resamples of the table."""

from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.fitting.refits import Refit, refit
from symrep.inference.ising.selection import ROUGH, Selector, adjacency

MOST_RESAMPLES = 100_000
_TAIL = 0.025  # beyond each end of an interval
_TOLERANCE = 1e-7  # in standard errors


class Bootstrap(NamedTuple):
    resamples: int
    selected: np.ndarray  # (N, N): the share of the resamples that select each pair
    low: np.ndarray  # for each edge
    high: np.ndarray


def unshrunken_couplings(spins: np.ndarray, has_fields: bool, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Of the edges (a, b), refitted together. NaN where the table determines neither end's."""
    support = adjacency(len(spins), a, b)
    return _mean_of_ends(refit(spins, has_fields, support, _TOLERANCE), support, a, b)


def resample(
    regressions: Neighbourhoods, selector: Selector, a: np.ndarray, b: np.ndarray, resamples: int
) -> Bootstrap:
    """Select edges in each resample of the rows, and refit them together with the table's own edges (a, b)."""
    spins, has_fields, N, M = regressions.spins, regressions.has_fields, regressions.size, regressions.samples
    rng, own = np.random.default_rng(0), adjacency(N, a, b)
    whole = refit(spins, has_fields, own, _TOLERANCE)
    counts, couplings = np.zeros((N, N)), np.empty((resamples, len(a)))
    for k in range(resamples):
        drawn = regressions.on(spins.take(rng.integers(M, size=M), axis=1))
        selected = adjacency(N, *selector.edges(drawn, whole))
        counts += selected
        fit = refit(drawn.spins, has_fields, own | selected, ROUGH, whole)
        couplings[k] = _mean_of_ends(fit, own | selected, a, b)
    # No resample fills an empty cell of a pair's table, so an interval is at least as wide as the refit's own.
    centre = _mean_of_ends(whole, own, a, b)
    information = np.maximum((whole.information[a, b] + whole.information[b, a]) / 2, 1e-300)
    reach = -special.ndtri(_TAIL) / np.sqrt(information)
    low, high = np.nanquantile(
        np.vstack([couplings, np.nan_to_num(centre)]), [_TAIL, 1 - _TAIL], axis=0
    ).reshape(2, -1)
    return Bootstrap(
        resamples, counts / resamples, np.minimum(low, centre - reach), np.maximum(high, centre + reach)
    )


def _mean_of_ends(fit: Refit, support: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """An end counts if its regression has one maximum, and found it."""
    counts = fit.converged & ~(support & (fit.information == 0)).any(axis=1)
    total = fit.couplings[a, b] * counts[a] + fit.couplings[b, a] * counts[b]
    return total / np.where(counts[a] | counts[b], 1.0 * counts[a] + counts[b], np.nan)
