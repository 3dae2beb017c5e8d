"""The p-dimensional minimum of each draw, and the means over the draws that the theory needs:

    min_b  stiffness b.A.b/2 - (gain A b0 + sqrt(noise) A**(1/2) z).b + sum_j penalty(b_j)

By the envelope theorem, its derivatives in the three conjugates are means at the minimiser. They are the overlaps.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.compiler.formula import Formula
from symrep.fitting.many_quadratics import Fits, ManyQuadratics
from symrep.models.regression.sampled.draws import Draws, dots
from symrep.models.regression.sampled.local_model import Conjugates, overlaps_place

LEAST_FREEDOM = 1e-12  # stands for a sample in which no coefficient responds, so that its logarithm is finite
_STEP = 0.04  # of the central differences: wide, so that many coefficients cross a corner of the penalty
_NUDGE = 1e-3  # of the field, in units of its noise, for the response: narrow, so that few do
# The means over one draw's coefficients. `cross`, `square` and `response` are weighted by A, and `square` is that of
# b less a multiple of b0 that is near it, so that its mean loses no digits. Those that a user observes follow.
_MEANS = (
    "cross",
    "square",
    "response",
    "m",
    "q",
    "mse",
    "mean penalty",
    "true penalty",
    "hits",
    "false hits",
)


class Measurement(NamedTuple):
    """At `conjugates`, the `values` of the overlaps' three coordinates and then of each result in `names`."""

    conjugates: Conjugates
    names: list[str]
    values: np.ndarray
    errors: np.ndarray  # independent moves of the values, one in each row, that make up their sampling error

    @property
    def standard_errors(self) -> np.ndarray:
        return np.linalg.norm(self.errors, axis=0)


class SampledFits:
    """Each fit starts from the last one of its draw. `observed` are further formulas in b and b0 to average."""

    def __init__(
        self,
        fitter: ManyQuadratics,
        draws: Draws,
        penalty: Formula,
        observed: Mapping[str, Formula],
        point: Mapping[str, float],
    ) -> None:
        self._fitter, self.draws, self._penalty, self._point = fitter, draws, penalty, point
        self._observed, self._prox, self._selects = (
            observed,
            penalty.prox(point),
            penalty.traits(point).selects,
        )
        self._fits = Fits(*np.zeros((2, *draws.truth.shape)))
        self._true_penalty = penalty.evaluate(point, draws.truth).value.mean(axis=1)
        self.signal = math.sqrt(draws.power)
        self._spread = math.inf  # the last v

    def measure(self, conjugates: Conjugates, count: int, accuracy: float) -> Measurement:
        """Over the first `count` draws, with fits whose errors are about this share of their noise."""
        fits, regression = self._fits.part(slice(count)), self.draws.regression(count)
        self._improve(fits, conjugates, accuracy)
        means, slope = self._means(fits, conjugates)
        mean = regression.mean(means)
        results = self._results(mean, slope, conjugates)
        values = np.array(list(results.values()))
        # The delta method, along each of a few directions that have the covariance of the means.
        directions = np.linalg.qr(np.nan_to_num(regression.errors(means)), mode="r")
        moved = [list(self._results(mean + 0.01 * x, slope, conjugates).values()) for x in directions]
        self._spread = max(math.exp(values[1]), 1e-3 * _noise_size(conjugates))
        return Measurement(conjugates, list(results), values, (moved - values) / 0.01)

    def coefficients(self, conjugates: Conjugates, accuracy: float) -> np.ndarray:
        self._improve(self._fits, conjugates, accuracy)
        return self._fits.coefficients

    def slopes(self, conjugates: Conjugates, count: int) -> np.ndarray:
        """Of each value of the last measurement, which was made here, in the conjugates' three coordinates."""
        gain, stiffness, noise = conjugates
        regression, places, values = self.draws.regression(count), [], []
        for step in (_STEP, -_STEP):
            growth = math.exp(step)
            # The last two keep gain/stiffness, to which a fit with little noise is very sensitive.
            for moved in (
                Conjugates(gain + step * math.hypot(gain, math.sqrt(noise) / self.signal), stiffness, noise),
                Conjugates(gain, stiffness, noise * growth**2),
                Conjugates(gain * growth, stiffness * growth, noise * growth**2),
            ):
                fits = self._fits.part(slice(count)).copy()
                self._improve(fits, moved, _STEP / 50)
                means, slope = self._means(fits, moved)
                values.append(list(self._results(regression.mean(means), slope, moved).values()))
                places.append(moved.place(self.signal))
        runs, rises = np.subtract(places[:3], places[3:]), np.subtract(values[:3], values[3:])
        return rises.T @ np.linalg.inv(runs).T

    def response_ratio(self, conjugates: Conjugates, count: int) -> tuple[float, float]:
        """tr (A D)**2 / tr A D for D = stiffness db/dfield, and its standard error. It is 1 for a lasso.

        Both traces are Hutchinson's estimates.
        """
        fits, probes = self._fits.part(slice(count)).copy(), np.roll(self.draws.noise[:count], 1, axis=0)
        self._improve(fits, conjugates, _NUDGE**2)
        before, nudge = fits.coefficients.copy(), _NUDGE * math.sqrt(conjugates.noise)
        self._improve(fits, conjugates, _NUDGE**2, nudge * probes)
        moves = (fits.coefficients - before) / nudge
        squares, traces = dots(moves @ self.draws.matrix.entries, moves), dots(moves, probes)
        if not traces.sum() > 0:
            return math.nan, math.nan
        squares *= conjugates.stiffness
        ratio = squares.sum() / traces.sum()
        # Those that cross a corner within the nudge bias it by about the nudge.
        return ratio, math.hypot(np.linalg.norm(squares - ratio * traces) / traces.sum(), _NUDGE * ratio)

    def _improve(
        self, fits: Fits, conjugates: Conjugates, accuracy: float, push: np.ndarray | float = 0.0
    ) -> None:
        (gain, stiffness, noise), count = conjugates, len(fits.coefficients)
        fields = gain / stiffness * self.draws.signal[:count]
        fields += math.sqrt(noise) / stiffness * self.draws.noise[:count]
        fields += push / stiffness
        tolerance = accuracy * min(_noise_size(conjugates), self._spread)
        self._fitter.improve(fits, fields, self._prox, 1 / stiffness, tolerance)

    def _means(self, fits: Fits, conjugates: Conjugates) -> tuple[np.ndarray, float]:
        """A row of `_MEANS` for each draw, and the multiple of b0 that `square` is about."""
        b, point = fits.coefficients, self._point
        truth, signal, noise = (x[: len(b)] for x in (self.draws.truth, self.draws.signal, self.draws.noise))
        cross = dots(b, signal)
        slope = cross.sum() / (dots(truth, signal).sum() or 1.0)
        departure, error = b - slope * truth, b - truth
        chosen = (b != 0) if self._selects else np.ones(b.shape, dtype=bool)
        hits = np.count_nonzero(chosen & (truth != 0), axis=1)
        sums = [
            cross,
            dots(departure @ self.draws.matrix.entries, departure),
            dots(departure, noise) / math.sqrt(conjugates.noise),  # z is independent of b0
            dots(b, truth),
            dots(b, b),
            dots(error, error),
            self._penalty.evaluate(point, b).value.sum(axis=1),
            self._true_penalty[: len(b)] * b.shape[1],
            hits,
            np.count_nonzero(chosen, axis=1) - hits,
            *(formula.evaluate(point, b, truth).value.sum(axis=1) for formula in self._observed.values()),
        ]
        return np.transpose(sums) / b.shape[1], slope

    def _results(self, row: np.ndarray, slope: float, conjugates: Conjugates) -> dict[str, float]:
        """From the mean over the draws of `_means`."""
        mean, S, sparsity = (
            dict(zip(_MEANS, row.tolist(), strict=False)),
            self.draws.size,
            self.draws.sparsity,
        )
        w, freedom = mean["cross"] / self.signal, max(conjugates.stiffness * mean["response"], LEAST_FREEDOM)
        variance = max(
            mean["square"] - (w - slope * self.signal) ** 2, LEAST_FREEDOM * _noise_size(conjugates) ** 2
        )
        place = overlaps_place(w, math.sqrt(variance), freedom)
        nonzero = mean["hits"] + mean["false hits"]
        return {
            **dict(zip(("first", "second", "third"), place.tolist(), strict=True)),
            **{name: mean[name] for name in ("m", "q", "mse", "mean penalty", "true penalty")},
            "S": S,
            "slope": mean["m"] / S**2,
            "scatter": math.sqrt(max(mean["q"] - (mean["m"] / S) ** 2, 0.0)),
            "nonzero": nonzero,
            "tpr": mean["hits"] / sparsity,
            "fpr": mean["false hits"] / (1 - sparsity) if sparsity < 1 else math.nan,
            "fdp": mean["false hits"] / nonzero if nonzero > 0 else 0.0,
            **{f"observed {name}": x for name, x in zip(self._observed, row[len(_MEANS) :], strict=True)},
        }


def _noise_size(conjugates: Conjugates) -> float:
    """The v of a fit with no penalty."""
    return math.sqrt(conjugates.noise) / conjugates.stiffness
