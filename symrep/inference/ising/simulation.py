"""A forecast by simulation: draw networks that could have given the table, and fit tables drawn from them.

A network comes from the posterior, so its couplings are not shrunken, and it has weak edges that the fit missed.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.inference.ising.posterior import Posterior
from symrep.inference.ising.selection import Selector
from symrep.native.jit import FAST, jit
from symrep.numeric.elementary import exp

_EDGES = 2000  # in all the networks together, for a standard error of about 0.01
_MOST_ENTRIES = 2_000_000  # in all the tables together, unless one has more
_MOST_TABLES = 40
_SWEEPS = 12


class Recovery(NamedTuple):
    """Pooled over the simulated tables."""

    precision: float
    f1: float


def simulate_recovery(
    regressions: Neighbourhoods, posterior: Posterior, selectors: list[Selector]
) -> list[Recovery]:
    """How each selector fares on the same tables."""
    N, rng = regressions.size, np.random.default_rng(0)
    a, b = np.triu_indices(N, 1)
    chances, entries = posterior.chances[a, b], regressions.spins.size
    true, selected, found = 0, np.zeros(len(selectors)), np.zeros(len(selectors))
    for _ in range(math.ceil(min(_EDGES / posterior.edges, _MOST_ENTRIES / entries, _MOST_TABLES))):
        edges, couplings = np.flatnonzero(rng.random(len(a)) < chances), np.zeros((N, N))
        couplings[a[edges], b[edges]] = posterior.law.draw(posterior.evidence.take(edges), rng)
        table = regressions.on(
            table_like(regressions.spins, couplings + couplings.T, regressions.has_fields, rng)
        )
        true += len(edges)
        for k, selector in enumerate(selectors):
            hits = couplings[selector.edges(table)] != 0
            selected[k] += len(hits)
            found[k] += hits.sum()
    precisions = np.divide(found, selected, out=np.ones_like(found), where=selected > 0)
    return list(map(Recovery, precisions.tolist(), (2 * found / np.maximum(selected + true, 1)).tolist()))


def table_like(
    spins: np.ndarray, couplings: np.ndarray, has_fields: bool, rng: np.random.Generator
) -> np.ndarray:
    """New samples under these couplings, with fields that keep each spin's mean.

    Each sample starts a heat-bath chain. These are near equilibrium from the start, and keep the table's share of
    each mode even in an ordered phase, where chains from random starts would not.
    """
    drawn, fields = spins.copy(), np.zeros(len(spins))
    counts = (spins > 0).sum(axis=1)
    for _ in range(_SWEEPS):
        _sweep(drawn, couplings, fields, counts, has_fields, rng.random(spins.shape, np.float32))
    return drawn


@jit(fastmath=FAST)
def _sweep(
    spins: np.ndarray,
    couplings: np.ndarray,
    fields: np.ndarray,
    counts: np.ndarray,
    has_fields: bool,
    uniforms: np.ndarray,
) -> None:
    """Redraw each spin, after moving its field to where it is expected to be +1 in `counts` samples."""
    N, M = spins.shape
    odds = np.empty(M)  # against +1, but for the field
    for i in range(N):
        for m in range(M):
            odds[m] = 0.0
        for j in range(N):
            coupling = couplings[i, j]
            if coupling != 0:
                for m in range(M):
                    odds[m] -= 2 * coupling * spins[j, m]
        for m in range(M):
            odds[m] = exp(min(max(odds[m], -100.0), 100.0))
        for _ in range(100 if has_fields else 0):
            factor, expected, variance = math.exp(-2 * fields[i]), 0.0, 1e-9
            for m in range(M):
                chance = 1 / (1 + factor * odds[m])
                expected += chance
                variance += chance * (1 - chance)
            step = (counts[i] - expected) / (2 * variance)
            fields[i] += min(max(step, -0.5), 0.5)
            if abs(step) < 0.05:
                break
        factor = math.exp(-2 * fields[i])
        for m in range(M):
            spins[i, m] = 1 if uniforms[i, m] * (1 + factor * odds[m]) < 1 else -1
