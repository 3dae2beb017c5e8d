"""The solution for one sample.

The sample gives the overlaps and their slopes at some conjugates. The driver solves the rows' equations with that local
model, which gives better conjugates: this is Newton's method, with the rows' side exact. A pilot of a few draws brings
it near, and gives the slopes. The whole sample is then usually fitted twice.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.models.regression.sampled import local_model
from symrep.models.regression.sampled.fits import LEAST_FREEDOM, Measurement, SampledFits
from symrep.models.regression.sampled.local_model import Conjugates
from symrep.models.regression.sampled.rows import RowEquations

FEWEST_DRAWS = 32
# All set by trial. A step is measured in the conjugates' coordinates, and so is a relative one.
_PILOT_COEFFICIENTS = 8000
_NEAR, _LONGEST_STEP, _MOST_STEPS = 0.1, 1.0, 40
_FITS_PER_STEP = 50  # how much more exact the fits are than the step that ends the iteration
_SHARES: tuple[float, ...] = (1.0, 0.8, 0.0)  # of the slopes, to try in turn
_NOISIEST_PILOT, _NOISIEST = 0.04, 0.25  # relative standard errors of the response


class Converged(NamedTuple):
    """The last measurement with its `slopes`, and the driver's solution for them."""

    measured: Measurement
    slopes: np.ndarray
    solved: dict[str, Any]
    signal: float
    accuracy: float  # of the fits
    response_ratio: tuple[float, float]  # and its standard error
    coefficients: int  # in the sample
    sparsity: float


class Iteration:
    """`guess` is a solution of the model's usual theory, to start from."""

    def __init__(
        self, rows: RowEquations, fits: SampledFits, point: Mapping[str, float], guess: dict[str, Any]
    ) -> None:
        self._rows, self._fits, self._point, self._solved = rows, fits, point, guess
        self._total, p = fits.draws.truth.shape
        self._pilot = min(self._total, max(FEWEST_DRAWS, _PILOT_COEFFICIENTS // p))
        # A step this short is about a standard error, and the local model leaves a small share of it.
        self._tolerance = min(2 / math.sqrt(self._total * p), _NEAR / 10)
        self._place, self._steps_left = self._solved_place(), _MOST_STEPS

    def run(self) -> Converged:
        self._approach()
        measured, slopes = self._settle()
        fits, ratio = self._fits, (1.0, 0.0)
        if self._rows.needs_response_ratio:
            ratio = fits.response_ratio(measured.conjugates, min(self._total, 4 * self._pilot))
        accuracy, draws = self._tolerance / _FITS_PER_STEP, fits.draws
        return Converged(
            measured, slopes, self._solved, fits.signal, accuracy, ratio, draws.truth.size, draws.sparsity
        )

    def _approach(self) -> None:
        """On the pilot, which grows until it has enough coefficients that respond."""
        # The guess can be so far off that the whole slopes have no solution, which is slow to find out.
        shares = _SHARES[1:]
        while self._pilot < self._total:
            measured, noise = self._measure(self._pilot, _NEAR)
            if noise > _NOISIEST:
                self._pilot = min(self._total, 4 * self._pilot)
                continue
            length, _ = self._step(measured, self._fits.slopes(measured.conjugates, self._pilot), shares)
            if length < _NEAR:
                return
            shares = _SHARES

    def _settle(self) -> tuple[Measurement, np.ndarray]:
        """On the whole sample."""
        near: Measurement | None = None  # the last one, if the step from it was short
        while True:
            measured, noise = self._measure(self._total, self._tolerance)
            if noise > _NOISIEST:  # the slopes would be noise, and without them this is a plain iteration
                near, (length, _) = None, self._step(measured, np.zeros((3, 3)), _SHARES[-1:])
                if length < _NEAR:
                    raise UnsolvedError(
                        "not resolved: too few sampled coefficients respond to the data; "
                        "raise draws, or weaken the penalty"
                    )
                continue
            if near is None:
                needed = math.ceil(self._total * (noise / _NOISIEST_PILOT) ** 2)
                self._pilot = max(self._pilot, min(needed, self._total))
                slopes = self._fits.slopes(measured.conjugates, self._pilot)
            else:  # Broyden's change, which makes them right along the step that was taken
                run = measured.conjugates.place(self._fits.signal) - near.conjugates.place(self._fits.signal)
                slopes = slopes + np.outer(measured.values - near.values - slopes @ run, run) / (run @ run)
            length, is_newton = self._step(measured, slopes, _SHARES)
            if is_newton and length <= self._tolerance:
                return measured, slopes
            near = measured if is_newton and length < _NEAR else None

    def _measure(self, count: int, step: float) -> tuple[Measurement, float]:
        """Finely enough for a step of this length. Also gives the relative standard error of the response."""
        if not self._steps_left:
            raise UnsolvedError(
                f"no solution found: the sampled equations do not settle in {_MOST_STEPS} steps"
            )
        self._steps_left -= 1
        measured = self._fits.measure(
            Conjugates.at(self._place, self._fits.signal), count, step / _FITS_PER_STEP
        )
        responds = measured.values[2] > math.log(2 * LEAST_FREEDOM)
        return measured, measured.standard_errors[2] if responds else math.inf

    def _step(
        self, measured: Measurement, slopes: np.ndarray, shares: tuple[float, ...]
    ) -> tuple[float, bool]:
        """Moves towards the driver's solution. Returns how far that is, and whether it is for the whole slopes.

        A flatter model has a solution more often.
        """
        for share in shares:
            model = local_model.parameters(
                self._fits.signal, self._place, measured.values[None, :3], share * slopes[:3]
            )
            solved = self._rows.solve({**self._point, **model}, self._solved, measured.conjugates)
            if solved["status"] == ["ok"] and min(self._rows.conjugates(solved)[1:]) > 0:
                self._solved = solved
                step = self._solved_place() - self._place
                length = float(np.abs(step).max())
                self._place = self._place + step * (_LONGEST_STEP / max(length, _LONGEST_STEP))
                return length, share == 1
        raise UnsolvedError(
            "no solution found: the rows' equations could not be solved with the sampled coefficients"
        )

    def _solved_place(self) -> np.ndarray:
        return self._rows.conjugates(self._solved).place(self._fits.signal)[0]
