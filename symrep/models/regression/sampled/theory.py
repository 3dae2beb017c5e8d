"""A regression's theory under a covariance matrix.

The sample gives the overlaps and their slopes at some conjugates. The driver solves the rows' equations with that local
model, which gives better conjugates: Newton's method, with the rows' side exact. The draws never change, so it
converges to the solution for the sample, and the delta method carries the sampling error through the last solve.
"""

import functools
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from symrep.compiler.formula import Formula
from symrep.errors import InputError, UnsolvedError
from symrep.fitting.many_quadratics import ManyQuadratics
from symrep.models.regression.matrix import CovarianceMatrix
from symrep.models.regression.population import RATES, Population
from symrep.models.regression.sampled import local_model
from symrep.models.regression.sampled.draws import Draws, Gaussians
from symrep.models.regression.sampled.fits import LEAST_FREEDOM, Measurement, SampledFits
from symrep.models.regression.sampled.local_model import Conjugates
from symrep.parameters import Columns, size
from symrep.study.solve import Settings
from symrep.tables import records
from symrep.theory import Theory

Point = Mapping[str, float]

# A sample's size counts in coefficients: the draws times the matrix's size.
DEFAULT_COEFFICIENTS, MOST_COEFFICIENTS = 400_000, 20_000_000
FEWEST_DRAWS, _FEWEST_BY_DEFAULT = 32, 256
_PILOT_COEFFICIENTS = 8000  # which bring the conjugates near, and give the slopes
# All set by trial. A step is measured in the conjugates' coordinates, and so is a relative one.
_PILOT_STEP, _LONGEST_STEP, _MOST_STEPS = 0.1, 1.0, 40
_SHARES = (1.0, 0.8, 0.0)  # of the slopes, to try in turn
_NOISIEST_SLOPES, _NOISIEST = 0.04, 0.25  # relative standard errors of the response
_DRIVER_TOLERANCE = 1e-6
_USUAL_SHARE = 0.1  # of its last step, by which the iteration is still off
_ERROR_STEP = 0.1  # in standard errors, for the delta method
_OF_THE_DATA = ("S", "S_tilde", "censored", "Lambda0")  # results that do not depend on the fit
_UNSAMPLED = ("p", "t")  # parameters on which the sample does not depend
_TOO_RARE = (
    "not resolved: too few sampled coefficients respond to the data; raise draws, or weaken the penalty"
)


class Rows(NamedTuple):
    """What a model supplies.

    `theory` has its rows' equations, with the local model for the coefficients'. `conjugates` are the names there of
    the gain, the stiffness and the noise, of which the last has the sign `noise_sign`. `results` joins the driver's
    columns and the sample's.
    """

    theory: Theory
    conjugates: tuple[str, str, str]
    noise_sign: int
    results: Callable[[Columns, dict[str, Any], Columns], Columns]
    needs_response_ratio: bool = False


class _Converged(NamedTuple):
    measured: Measurement
    slopes: np.ndarray
    signal: float
    start: dict[str, float]
    accuracy: float  # of the fits
    response_ratio: tuple[float, float]
    counts: dict[str, float]  # of the coefficients among which each rate was found


class SampledTheory:
    """`uncorrelated` is the model's answer at a point if the covariates are independent and have a given variance."""

    def __init__(
        self,
        matrix: CovarianceMatrix,
        penalty: Formula,
        population: Population,
        observed: Mapping[str, Formula],
        rows: Rows,
        uncorrelated: Callable[[Point, float, Settings], dict[str, Any]],
    ) -> None:
        self._matrix, self._penalty, self._population = matrix, penalty, population
        self._observed, self._rows, self._uncorrelated = observed, rows, uncorrelated
        self._gaussians = functools.lru_cache(maxsize=1)(functools.partial(Gaussians, matrix))
        self._draws = functools.lru_cache(maxsize=1)(self._new_draws)
        self._converged = functools.lru_cache(maxsize=16)(self._converge)

    @functools.cached_property
    def _fitter(self) -> ManyQuadratics:
        return ManyQuadratics(self._matrix.entries)

    def predict(
        self,
        points: Columns,
        settings: Settings,
        results: Collection[str],
        complete: Callable[[dict[str, Any], Columns], None] = lambda table, points: None,
    ) -> dict[str, Any]:
        """As `Declaration.predict`, with standard errors. `complete` may add results that follow from the others."""
        settings = settings._replace(draws=self._count(settings.draws))
        groups: dict[tuple[tuple[str, float], ...], list[int]] = {}
        for row, point in enumerate(records.rows(dict(points))):
            groups.setdefault(tuple(x for x in point.items() if x[0] not in _UNSAMPLED), []).append(row)
        names = [*results, "free_energy"]
        names += [*(name + "_theory_se" for name in names), "residual", "error"]
        table: dict[str, Any] = {name: np.full(size(points), np.nan) for name in names}
        status = np.full(size(points), "ok", dtype=object)
        # BLAS rounds differently with each number of threads.
        with threadpool_limits(1), np.errstate(all="ignore"):
            for key, rows in groups.items():
                try:
                    converged = self._converged(key, tuple(settings.start.items()), *settings[1:])
                    found = self._answer(converged, {name: x[rows] for name, x in points.items()}, complete)
                except UnsolvedError as cause:
                    status[rows] = str(cause)
                    continue
                for name in found.keys() & names:
                    table[name][rows] = found[name]
        return table | {"status": status.tolist()}

    def signal(self, point: Point) -> float:
        """The standard deviation of the true field."""
        return math.sqrt(self._matrix.power(self._population.size(point) ** 2, self._population.mean(point)))

    def coefficients(self, record: Point, settings: Settings) -> np.ndarray:
        """The fit to each draw, one in a row, at a solved point."""
        count = self._count(settings.draws)
        of_prior = tuple((x.name, record[x.name]) for x in self._population.parameters)
        fits = SampledFits(
            self._fitter, self._draws(of_prior, count, settings.seed), self._penalty, {}, record
        )
        gain, stiffness, noise = (record[name] for name in self._rows.conjugates)
        with threadpool_limits(1), np.errstate(all="ignore"):
            return fits.coefficients(
                Conjugates(gain, stiffness, self._rows.noise_sign * noise), count**-0.5 / 100
            )

    def _count(self, draws: int | None) -> int:
        p = self._matrix.size
        if draws is None:
            return max(_FEWEST_BY_DEFAULT, DEFAULT_COEFFICIENTS // p)
        if not FEWEST_DRAWS <= draws <= MOST_COEFFICIENTS // p:
            raise InputError(
                f"with a covariance of {p} rows, draws must be from {FEWEST_DRAWS} to {MOST_COEFFICIENTS // p:,}"
            )
        return draws

    def _new_draws(self, of_prior: tuple[tuple[str, float], ...], count: int, seed: int) -> Draws:
        return Draws(self._gaussians(count, seed), self._population, dict(of_prior))

    def _converge(
        self,
        values: tuple[tuple[str, float], ...],
        start: tuple[tuple[str, float], ...],
        total: int,
        seed: int,
    ) -> _Converged:
        point, p = dict(values), self._matrix.size
        draws = self._draws(tuple((x.name, point[x.name]) for x in self._population.parameters), total, seed)
        solved = self._first_guess(point, draws, Settings(dict(start), None, seed))
        fits = SampledFits(self._fitter, draws, self._penalty, self._observed, point)
        # A step this short is about a standard error, and the local model leaves a small share of it.
        tolerance = min(2 / math.sqrt(total * p), _PILOT_STEP / 10)
        pilot = min(total, max(FEWEST_DRAWS, _PILOT_COEFFICIENTS // p))
        count, place, last = pilot, self._place(solved, fits.signal)[0], None
        for index in range(_MOST_STEPS):
            accuracy = (tolerance if count == total else _PILOT_STEP) / 50
            measured = fits.measure(Conjugates.at(place, fits.signal), count, accuracy)
            noise = (
                measured.standard_errors[2] if measured.values[2] > math.log(2 * LEAST_FREEDOM) else math.inf
            )
            if count < total and noise > _NOISIEST:
                count = pilot = min(total, 4 * count)
                continue
            if noise > _NOISIEST:  # the slopes would be noise, and without them this is a plain iteration
                slopes = np.zeros((len(measured.values), 3))
            elif last is None or last.is_slow:
                needed = math.ceil(count * (noise / _NOISIEST_SLOPES) ** 2)
                pilot = max(pilot, min(needed, total)) if count == total else pilot
                slopes = fits.slopes(measured.conjugates, pilot)
            else:
                slopes = last.updated(place, measured.values)
            # The first guess can be so far off that the whole slopes have no solution, which is slow to find out.
            solved, is_newton = self._step(
                point, fits.signal, measured, slopes, solved, _SHARES[index == 0 :]
            )
            step = self._place(solved, fits.signal)[0] - place
            length = np.abs(step).max()
            if count == total and length <= (tolerance if noise <= _NOISIEST else _PILOT_STEP):
                if noise > _NOISIEST:
                    raise UnsolvedError(_TOO_RARE)
                if is_newton:
                    ratio = (1.0, 0.0)
                    if self._rows.needs_response_ratio:
                        ratio = fits.response_ratio(measured.conjugates, min(total, 4 * pilot))
                    counts = _counts(total * p, draws.sparsity)
                    return _Converged(
                        measured, slopes, fits.signal, self._start(solved), accuracy, ratio, counts
                    )
            if count == total:
                is_slow = length > _PILOT_STEP or not slopes.any()
                last = _Last(place, measured.values, slopes, is_slow)
            elif length < _PILOT_STEP:
                count = total
            place = place + step * min(1, _LONGEST_STEP / length)
        raise UnsolvedError(
            f"no solution found: the sampled equations do not converge in {_MOST_STEPS} steps"
        )

    def _first_guess(self, point: Point, draws: Draws, settings: Settings) -> dict[str, Any]:
        """The solution for independent covariates with the same signal, whose checks this theory shares."""
        solved = self._uncorrelated(point, float(f"{draws.power / draws.size**2:.12g}"), settings)
        if (status := solved["status"][0]) == "ok":
            return solved
        if self._penalty.traits(point).is_linear and status.startswith("no "):
            raise UnsolvedError(status)  # without a penalty, any covariance is a change of coordinates
        raise UnsolvedError(
            f"not resolved: the search starts from uncorrelated covariates, and for those: {status}"
        )

    def _step(
        self,
        point: Point,
        signal: float,
        measured: Measurement,
        slopes: np.ndarray,
        last: dict[str, Any],
        shares: tuple[float, ...],
    ) -> tuple[dict[str, Any], bool]:
        """The driver's solution, and whether it is that for the whole slopes. Flatter models have one more often."""
        place = measured.conjugates.place(signal)
        start = self._start(last) | self._named(measured.conjugates)
        for share in shares:
            model = local_model.parameters(signal, place, measured.values[None, :3], share * slopes[:3])
            solved = self._rows.theory.solve({**point, **model}, start=start, tolerance=_DRIVER_TOLERANCE)
            if solved["status"] == ["ok"] and np.isfinite(self._place(solved, signal)).all():
                return solved, share == 1
        raise UnsolvedError(
            "no solution found: the rows' equations could not be solved with the sampled coefficients"
        )

    def _answer(
        self, converged: _Converged, points: Columns, complete: Callable[[dict[str, Any], Columns], None]
    ) -> Columns:
        """The solution, and beside it those for a sample that is moved along each direction of its error."""
        measured, signal, count = converged.measured, converged.signal, size(points)
        # Only the first three directions move the overlaps, and so the driver's solution.
        of_the_fits = converged.accuracy * np.eye(3, len(measured.values))
        errors = np.linalg.qr(np.vstack([np.nan_to_num(measured.errors), of_the_fits]), mode="r")
        values = measured.values + _ERROR_STEP * np.vstack([0 * errors[0], errors, 0 * errors[0]])
        ratios = np.full(len(values), converged.response_ratio[0])
        ratios[-1] += _ERROR_STEP * converged.response_ratio[1]
        place = measured.conjugates.place(signal)
        model = local_model.parameters(signal, place, values[:4, :3], converged.slopes[:3])
        columns = {name: np.tile(x, 4) for name, x in points.items()}
        columns |= {name: np.repeat(x, count) for name, x in model.items()}
        solved = self._rows.theory.solve(columns, start=converged.start, tolerance=_DRIVER_TOLERANCE)
        if failures := [status for status in solved.pop("status") if status != "ok"]:
            raise UnsolvedError(failures[0])
        solution_of = np.where(np.arange(len(values)) < 4, np.arange(len(values)), 0)
        order = (solution_of[:, None] * count + np.arange(count)).ravel()
        solved, columns = ({name: x[order] for name, x in part.items()} for part in (solved, columns))
        places = self._place(solved, signal)[::count]
        corrections = (self._place(solved, signal) - place) @ converged.slopes.T
        sampled = dict(zip(measured.names, (np.repeat(values, count, axis=0) + corrections).T, strict=True))
        sampled["response ratio"] = np.repeat(ratios, count)

        residual = max(np.abs(corrections[0, :3]).max(), solved["residual"][0])
        last_step = max(np.abs(places[0] - place).max(), residual)
        # Near a transition, the equations magnify what the fits have left.
        magnification = np.linalg.solve(_ERROR_STEP * errors[:3, :3], places[1:4] - places[0])
        bound = last_step + converged.accuracy * (1 + np.abs(magnification).sum(axis=0).max())
        found, results = {}, self._rows.results(columns, solved, sampled)
        complete(results, columns)
        for name, column in results.items():
            value, *moved = column.reshape(-1, count)
            found[name], error = value, np.linalg.norm(moved - value, axis=0) / _ERROR_STEP
            # The controls can leave next to no sampling error, as for a ridge, and then the iteration's matters.
            error = np.hypot(error, (_USUAL_SHARE * last_step + converged.accuracy) * value) * (
                name not in _OF_THE_DATA
            )
            if name in RATES:  # one that was never seen, or always, is known only to about one case
                found[name], error = value.clip(0, 1), np.maximum(error, 1 / converged.counts[name])
            found[name + "_theory_se"] = np.where(np.isnan(value), np.nan, error)
        return found | {"residual": residual, "error": bound}

    def _place(self, solved: dict[str, Any], signal: float) -> np.ndarray:
        gain, stiffness, noise = (solved[name] for name in self._rows.conjugates)
        return Conjugates(gain, stiffness, self._rows.noise_sign * noise).place(signal)

    def _named(self, conjugates: Conjugates) -> dict[str, float]:
        signed = conjugates._replace(noise=self._rows.noise_sign * conjugates.noise)
        return dict(zip(self._rows.conjugates, signed, strict=True))

    def _start(self, solved: dict[str, Any]) -> dict[str, float]:
        return {name: float(solved[name][0]) for name in self._rows.theory.iterated}


class _Last(NamedTuple):
    """The last step on the whole sample."""

    place: np.ndarray
    values: np.ndarray
    slopes: np.ndarray
    is_slow: bool

    def updated(self, place: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Broyden's change of the slopes, which makes them right along the step that was taken."""
        run = place - self.place
        return self.slopes + np.outer(values - self.values - self.slopes @ run, run) / (run @ run)


def _counts(coefficients: int, sparsity: float) -> dict[str, float]:
    shares = {"nonzero": 1, "tpr": sparsity, "fpr": 1 - sparsity, "fdp": 1}
    return {name: max(1, coefficients * share) for name, share in shares.items()}
