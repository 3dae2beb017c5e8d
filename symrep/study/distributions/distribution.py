"""The predicted law of one quantity, and how a simulation's values compare with it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from symrep.errors import InputError
from symrep.study.distributions.grid import nudges, resolved
from symrep.study.distributions.quantity import LARGEST_ERROR, DistributionFunction, Quantity
from symrep.theory import TOLERANCE

_HALVINGS = 36  # of an interval of the grid, for a quantile
# How far from an atom a fit may leave a value that rests there, and the chance of another value that near.
_FIT_ROUNDINGS, _MISTAKEN = 10.0 ** np.arange(-15, -6, 2), 1e-5


class Simulated(NamedTuple):
    """The values of all the data sets, pooled."""

    values: np.ndarray  # sorted
    atoms: dict[float, float]  # the share of them at each predicted atom
    atoms_se: dict[float, float]  # its standard error, from the scatter between data sets
    gap: float  # the greatest between the two distribution functions
    trials: int

    def cdf(self, x: ArrayLike) -> Any:
        return np.searchsorted(self.values, x, "right") / len(self.values)


class Distribution:
    """A law with a density and atoms. `cdf`, `pdf` and `quantile` take a number or an array.

    Attributes:
        atoms: place -> mass.
        grid: arrays `x`, `density` and `cdf`, between whose entries a straight line will do.
        error: a bound on the error of a chance, or on its standard error if the theory is sampled.
        simulated: what a simulation found, or None.
    """

    simulated: Simulated | None = None

    def __init__(self, quantity: Quantity, function: DistributionFunction) -> None:
        self.name, self.meaning, self._function = function.name, quantity.meaning, function
        self.grid = x, _, cdf = resolved(function, quantity)
        self._least_level = max(LARGEST_ERROR, 2 * quantity.tail)
        jumps = np.flatnonzero((np.diff(x) == 0) & (np.diff(cdf) > TOLERANCE))
        self.atoms = {float(x[i]): float(cdf[i + 1] - cdf[i]) for i in jumps}
        self.error = quantity.error + function.error(((x[1:] + x[:-1]) / 2)[np.diff(x) > 0][::8])

    def __repr__(self) -> str:
        atoms = ", ".join(f"{place:g}: {mass:.4g}" for place, mass in self.atoms.items())
        return f"<Distribution of {self.name}: median {self.quantile(0.5):.4g}, atoms {{{atoms}}}>"

    def cdf(self, x: ArrayLike) -> Any:
        """The chance of at most x."""
        return self._values(x)[0]

    def pdf(self, x: ArrayLike) -> Any:
        """The density, which leaves out the atoms. Where it jumps, its limit from the right."""
        return self._values(x)[1]

    def quantile(self, level: ArrayLike) -> Any:
        """The least x whose `cdf` reaches this level."""
        levels, (x, _, cdf) = np.asarray(level, dtype=float).ravel(), self.grid
        if not ((levels >= (least := self._least_level)) & (levels <= 1 - least)).all():
            raise InputError(f"a quantile's level must be from {least:g} to 1 - {least:g}")
        above = np.searchsorted(cdf, levels)
        low, high = x[above - 1], x[above]
        for _ in range(_HALVINGS):
            is_reached = self.cdf(middle := (low + high) / 2) >= levels
            low, high = np.where(is_reached, low, middle), np.where(is_reached, middle, high)
        return high.reshape(np.shape(level))[()]

    def compare(self, data_sets: Sequence[np.ndarray]) -> None:
        """Set `simulated`, from the values in each data set."""
        data_sets = [self._on_atoms(values) for values in data_sets]
        pooled, count = np.sort(np.concatenate(data_sets)), len(data_sets)
        atoms, errors = {}, {}
        for place in self.atoms:
            atoms[place] = float(np.mean(pooled == place))
            shares = [np.mean(values == place) for values in data_sets]
            errors[place] = float(np.std(shares, ddof=1) / np.sqrt(count)) if count > 1 else np.nan
        self.simulated = Simulated(pooled, atoms, errors, self._greatest_gap(pooled), count)

    def _values(self, x: ArrayLike) -> np.ndarray:
        places, grid = np.asarray(x, dtype=float).ravel(), self.grid
        found = np.where(np.isnan(places), np.nan, [places > 0, np.zeros(len(places))])
        node = np.searchsorted(grid.x, places, "right") - 1
        is_node = grid.x[node] == places
        found[:, is_node] = grid.cdf[node[is_node]], grid.density[node[is_node]]
        rest = np.isfinite(places) & ~is_node
        found[:, rest] = self._function(places[rest], nudges(places[rest]))
        return found.reshape(2, *np.shape(x))

    def _on_atoms(self, values: np.ndarray) -> np.ndarray:
        distances = _FIT_ROUNDINGS * max(1.0, abs(values).max())
        for place, mass in self.atoms.items():
            others = self.cdf(place + distances) - self.cdf(place - distances) - mass
            rounding = distances[others < _MISTAKEN].max(initial=0.0)
            values = np.where(abs(values - place) <= rounding, place, values)
        return values

    def _greatest_gap(self, pooled: np.ndarray) -> float:
        """Kolmogorov's distance, which is reached just at or just below one of the values."""
        x, density, cdf = self.grid
        at, below = np.interp(pooled, x, cdf), np.interp(-pooled, -x[::-1], cdf[::-1])
        is_by_a_pole = (np.interp(pooled, x, np.isinf(density)) > 0) & ~np.isin(pooled, x)
        at[is_by_a_pole] = below[is_by_a_pole] = self.cdf(pooled[is_by_a_pole])
        counts = np.searchsorted(pooled, pooled, "right"), np.searchsorted(pooled, pooled, "left")
        return float(abs(np.divide(counts, len(pooled)) - [at, below]).max())
