"""A regression's theory under a covariance matrix, at each point of a table."""

import functools
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from symrep.compiler.formula import Formula
from symrep.errors import InputError, UnsolvedError
from symrep.fitting.many_quadratics import ManyQuadratics
from symrep.models.regression.matrix import CovarianceMatrix
from symrep.models.regression.population import Population
from symrep.models.regression.sampled.answer import Completion, answer
from symrep.models.regression.sampled.draws import Draws, Gaussians
from symrep.models.regression.sampled.fits import SampledFits
from symrep.models.regression.sampled.iteration import FEWEST_DRAWS, Converged, Iteration
from symrep.models.regression.sampled.rows import RowEquations
from symrep.parameters import Columns, size
from symrep.study.solve import Settings
from symrep.tables import records

Point = Mapping[str, float]
Pairs = tuple[tuple[str, float], ...]  # a point as a key

# A sample's size counts in coefficients: the draws times the matrix's size.
DEFAULT_COEFFICIENTS, MOST_COEFFICIENTS = 400_000, 20_000_000
_FEWEST_BY_DEFAULT = 256
_UNSAMPLED = ("p", "t")  # parameters on which the sample does not depend


class SampledTheory:
    """`uncorrelated` is the model's answer at a point if the covariates are independent and have a given variance."""

    def __init__(
        self,
        matrix: CovarianceMatrix,
        penalty: Formula,
        population: Population,
        observed: Mapping[str, Formula],
        rows: RowEquations,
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
        complete: Completion = lambda table, points: None,
    ) -> dict[str, Any]:
        """As `Declaration.predict`, with standard errors. `complete` may add results that follow from the others."""
        settings = settings._replace(draws=self._count(settings.draws))
        groups: dict[Pairs, list[int]] = {}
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
                    found = answer(
                        self._rows, converged, {name: x[rows] for name, x in points.items()}, complete
                    )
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
        with threadpool_limits(1), np.errstate(all="ignore"):
            fits = self._fits(record, count, settings.seed, {})
            return fits.coefficients(self._rows.conjugates(record), count**-0.5 / 100)

    def _count(self, draws: int | None) -> int:
        p = self._matrix.size
        if draws is None:
            return max(_FEWEST_BY_DEFAULT, DEFAULT_COEFFICIENTS // p)
        if not FEWEST_DRAWS <= draws <= MOST_COEFFICIENTS // p:
            raise InputError(
                f"with a covariance of {p} rows, draws must be from {FEWEST_DRAWS} to {MOST_COEFFICIENTS // p:,}"
            )
        return draws

    def _new_draws(self, of_prior: Pairs, count: int, seed: int) -> Draws:
        return Draws(self._gaussians(count, seed), self._population, dict(of_prior))

    def _fits(self, point: Point, count: int, seed: int, observed: Mapping[str, Formula]) -> SampledFits:
        draws = self._draws(tuple((x.name, point[x.name]) for x in self._population.parameters), count, seed)
        return SampledFits(self._fitter, draws, self._penalty, observed, point)

    def _converge(self, values: Pairs, start: Pairs, count: int, seed: int) -> Converged:
        point = dict(values)
        guess = self._first_guess(point, Settings(dict(start), None, seed))
        return Iteration(self._rows, self._fits(point, count, seed, self._observed), point, guess).run()

    def _first_guess(self, point: Point, settings: Settings) -> dict[str, Any]:
        """The solution for independent covariates with the same signal, whose checks this theory shares."""
        variance = (self.signal(point) / self._population.size(point)) ** 2
        solved = self._uncorrelated(point, float(f"{variance:.12g}"), settings)
        if (status := solved["status"][0]) == "ok":
            return solved
        if self._penalty.traits(point).is_linear and status.startswith("no "):
            raise UnsolvedError(status)  # without a penalty, any covariance is a change of coordinates
        raise UnsolvedError(
            f"not resolved: the search starts from uncorrelated covariates, and for those: {status}"
        )
