"""What the declarations of the regression models share."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import Tables
from symrep.compiler.typed_law import TypedLaw
from symrep.errors import InputError
from symrep.models.regression.matrix import Axes, read_covariance
from symrep.models.regression.planted import Planted
from symrep.models.regression.population import RATES, Population
from symrep.models.regression.sampled.rows import RowEquations
from symrep.models.regression.sampled.theory import SampledTheory
from symrep.models.regression.spectrum import read_spectrum, spread
from symrep.parameters import Columns, Parameter, Record
from symrep.study.options import Option
from symrep.study.solve import Settings


class _MatrixOption(Option):
    def recorded(self, given: Any, value: Any) -> np.ndarray | None:
        return value and value.entries


SPECTRUM = Option(
    "equally weighted eigenvalues of the covariance, such as 0.2,1.8, or a file of them or of the matrix",
    read=read_spectrum,
    name="spectrum",
)
COVARIANCE = _MatrixOption(
    "a file of the covariance matrix, for any convex penalty; the theory is then sampled",
    read=read_covariance,
    name="covariance",
)
# Results that a change in the size of the true field moves little.
_STEADY = ("m", "q", "slope", "scatter", "mse", *RATES, "censored", "Lambda")


class Regression(Planted):
    """A penalised fit to Gaussian rows. A subclass has the options `penalty`, `given_spectrum = SPECTRUM`,
    `given_prior = PRIOR` and `covariance = COVARIANCE`."""

    penalty: Any
    given_spectrum: Any
    covariance: Any
    plotted = ("slope", "scatter", "mse")

    @functools.cached_property
    def spectrum(self) -> np.ndarray:
        """The eigenvalues of the rows' covariance. A matrix has a theory of its own, and here only their mean."""
        if self.covariance:
            return self.covariance.axes.variances.mean(keepdims=True)
        return np.ones(1) if self.given_spectrum is None else self.given_spectrum

    @functools.cached_property
    def tables(self) -> Tables:
        return {"spectrum": self.spectrum}

    @property
    def has_spectrum(self) -> bool:
        return bool(self.covariance or (self.spectrum != 1).any())

    def axes(self, p: int) -> Axes:
        """Of p simulated covariates. With a spectrum the fit is a ridge, which is blind to the eigenvectors."""
        return self.covariance.repeated(p) if self.covariance else Axes(spread(self.spectrum, p))

    def sampled_theory(
        self, rows: RowEquations, penalty: Formula, observed: Mapping[str, Formula]
    ) -> SampledTheory:
        """The theory under a covariance matrix."""
        uncorrelated = functools.lru_cache(maxsize=16)(self.uncorrelated)

        def solve(point: Mapping[str, float], variance: float, settings: Settings) -> dict[str, Any]:
            model = uncorrelated(variance)
            return model.predict(model.points({x: point.get(x) for x in model.parameters}), settings)

        return SampledTheory(self.covariance, penalty, self.population, observed, rows, solve)

    def uncorrelated(self, variance: float) -> Self:
        return self.with_options(covariance=None, spectrum=[variance])

    def points(self, values: Mapping[str, Any], simulating: bool = False) -> Columns:
        if self.covariance and simulating and values.get("p") is None:
            values = {**values, "p": self.parameters["p"].typical}
        return super().points(values, simulating)

    def outcomes(self, record: Record) -> Mapping[str, float]:
        if self.results.keys().isdisjoint(RATES):
            return {}
        sparsity = self.population.sparsity(record)
        shares = {"nonzero": 1, "tpr": sparsity, "fpr": 1 - sparsity, "fdp": record.get("nonzero") or 0}
        return {name: record["p"] / self.population.group * share for name, share in shares.items()}

    def with_uneven_signal(self, allowed: Mapping[str, float], record: Record) -> Mapping[str, float]:
        """An allowance, raised for a matrix whose few large eigenvalues make the signal vary between data sets.

        The two shares were set from simulations of equicorrelated covariates.
        """
        if not self.covariance:
            return allowed
        eigenvalues = self.covariance.axes.variances
        variance = 2 * eigenvalues.var() / eigenvalues.mean() ** 2 / record["p"]  # of b0.A.b0, relative
        return {
            name: bias + variance * abs(record[name] or 0) * (0.05 if name in _STEADY else 0.3)
            for name, bias in allowed.items()
        }

    def refuse_steps(self) -> None:
        if self.covariance:
            raise InputError(
                "the steps are printed for one coefficient at a time, and so not with a covariance: "
                "leave out one or the other"
            )

    def refuse_export(self) -> None:
        if self.covariance:
            raise InputError(
                "the theory with a covariance is sampled, so it stays in the library. "
                "For a ridge penalty, give the matrix as the spectrum"
            )

    @functools.cached_property
    def population(self) -> Population:
        return super().population._replace(is_correlated=self.has_spectrum)

    @property
    def typical_penalty(self) -> Mapping[str, float]:
        """Values of its parameters that are unequal and unremarkable, at which to judge whether it selects."""
        return {name: 0.5 + 0.1 * index**0.5 for index, name in enumerate(self.penalty.parameters)}

    def with_laws(
        self, own: Iterable[Parameter], laws: Mapping[TypedLaw, Iterable[Parameter]]
    ) -> list[Parameter]:
        if self.covariance:
            own = [replace(x, typical=max(2, self.covariance.size)) if x.name == "p" else x for x in own]
        return super().with_laws(own, laws)

    def check_points(self, points: Columns) -> None:
        super().check_points(points)
        if self.covariance:
            self.check_convex_penalty(points, ", and a covariance is covered only for one that is")
            for p in np.unique(points.get("p", [])).tolist():
                self.covariance.check_multiple(int(p))

    def check_convex_penalty(self, points: Columns, reason: str = "") -> None:
        for values in self.penalty_values(points):
            if not self.penalty.traits(values).is_convex:
                at = "".join(f", {name}={value:g}" for name, value in values.items()).replace(",", " at", 1)
                raise InputError(f"the penalty {self.penalty.text} is not convex in b{at}{reason}")

    def penalty_values(self, points: Columns) -> Iterator[dict[str, float]]:
        """Enough values of its parameters to tell whether it is convex, or a ridge, at all these points."""
        distinct = [sorted(set(points[name].tolist())) for name in self.penalty.parameters]
        if self.penalty.is_linear_in_parameters:
            distinct = [sorted({values[0], values[-1]}) for values in distinct]
        return (dict(zip(self.penalty.parameters, x, strict=True)) for x in itertools.product(*distinct))

    def check_options(self) -> None:
        if self.covariance and self.given_spectrum is not None:
            raise InputError("give a covariance or a spectrum, not both")
        if np.ptp(self.spectrum) and not self.penalty.is_quadratic:
            raise self.needs_ridge()

    def needs_ridge(self) -> InputError:
        ridge = self.declared_options["penalty"].default
        return InputError(
            f"unequal eigenvalues are covered only for a ridge penalty like {ridge}, not {self.penalty.text}: "
            "give the matrix itself with --covariance"
        )
