"""Parallel tempering of Ising spins: heat-bath sweeps at each temperature of a ladder, and swaps between neighbours."""

import math
from typing import NamedTuple

import numpy as np

from symrep.native.jit import jit
from symrep.numeric.rows import Rows, evaluate

ENERGY, MAGNETISATION, OVERLAP = range(3)  # the columns of a series of measurements


class Sample(NamedTuple):
    """One draw of the Hamiltonian. With k spins up, and u = s @ patterns, its energy is

        fields.s + s.pairs.s/2 + triples(s, s, s)/6 + sum of pattern_energy(u) + by_count[k]

    `pairs` and `triples` are symmetric, and 0 where two indices are equal. An absent term has an empty array.
    """

    fields: np.ndarray
    pairs: np.ndarray
    triples: np.ndarray
    patterns: np.ndarray
    pattern_energy: Rows
    by_count: np.ndarray


class Walkers(NamedTuple):
    """Two independent ladders. Each array has a row for each walker; `on_rung[ladder, rung]` says which is where."""

    spins: np.ndarray
    local_fields: np.ndarray  # the couplings' energy is linear in each spin, with this slope
    pattern_fields: np.ndarray
    pattern_energies: np.ndarray
    energies: np.ndarray
    on_rung: np.ndarray
    has_been_cold: np.ndarray  # since it was last on the hottest rung


@jit
def run(
    sample: Sample, walkers: Walkers, betas: np.ndarray, rng: np.random.Generator, series: np.ndarray
) -> int:
    """A sweep for each row of `series`, which gets each ladder's measurements on the last rung.

    Returns the round trips.
    """
    count, trips = len(sample.fields), 0
    trial, values = np.empty((1, sample.patterns.shape[1])), np.empty((1, sample.patterns.shape[1]))
    for sweep in range(len(series)):
        for ladder in range(2):
            rungs = walkers.on_rung[ladder]
            for rung in range(len(betas)):
                _sweep(
                    sample, walkers, rungs[rung], betas[rung], rng.logistic(0.0, 1.0, count), trial, values
                )
            for rung in range(sweep % 2, len(betas) - 1, 2):
                gain = (betas[rung + 1] - betas[rung]) * (
                    walkers.energies[rungs[rung + 1]] - walkers.energies[rungs[rung]]
                )
                if rng.random() < math.exp(min(gain, 0.0)):
                    rungs[rung], rungs[rung + 1] = rungs[rung + 1], rungs[rung]
            trips += walkers.has_been_cold[rungs[0]]
            walkers.has_been_cold[rungs[0]], walkers.has_been_cold[rungs[-1]] = 0, 1
        for ladder in range(2):
            own, other = walkers.on_rung[ladder, -1], walkers.on_rung[1 - ladder, -1]
            series[sweep, ladder, ENERGY] = walkers.energies[own] / count
            series[sweep, ladder, MAGNETISATION] = walkers.spins[own].mean()
            series[sweep, ladder, OVERLAP] = (walkers.spins[own] * walkers.spins[other]).mean()
    return trips


@jit(fastmath={"reassoc", "contract"})
def _sweep(
    sample: Sample,
    walkers: Walkers,
    k: int,
    beta: float,
    thresholds: np.ndarray,
    trial: np.ndarray,
    values: np.ndarray,
) -> None:
    """A spin flips if beta times the cost is below its logistic threshold, which is the heat bath's rule."""
    spins, local, fields = walkers.spins[k], walkers.local_fields[k], walkers.pattern_fields[k]
    up = int(spins.sum() + len(spins)) // 2
    for i in range(len(spins)):
        change, pattern_energy = -2.0 * spins[i], 0.0
        if len(fields):
            for mu in range(len(fields)):
                trial[0, mu] = fields[mu] + change * sample.patterns[i, mu]
            evaluate(sample.pattern_energy, trial, values, len(fields))
            for mu in range(len(fields)):
                pattern_energy += values[0, mu]
        new_up = up - int(spins[i])
        cost = (
            change * local[i]
            + pattern_energy
            - walkers.pattern_energies[k]
            + sample.by_count[new_up]
            - sample.by_count[up]
        )
        if beta * cost < thresholds[i]:
            spins[i], up, walkers.pattern_energies[k] = -spins[i], new_up, pattern_energy
            walkers.energies[k] += cost
            for mu in range(len(fields)):
                fields[mu] = trial[0, mu]
            for j in range(len(sample.pairs)):
                local[j] += change * sample.pairs[i, j]
            for j in range(len(sample.triples)):
                through_third = 0.0
                for third in range(len(spins)):
                    through_third += sample.triples[i, j, third] * spins[third]
                local[j] += change * through_third
