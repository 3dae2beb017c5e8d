"""What the declarations of the regression models share."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from symrep.compiler.kernels import Tables
from symrep.compiler.typed_law import TypedLaw
from symrep.errors import InputError
from symrep.models.regression.population import SIZE_MEANING, SPIKE_AND_SLAB, Population
from symrep.models.regression.spectrum import read_spectrum
from symrep.parameters import Columns, Parameter, distinct_points, refuse_collisions
from symrep.study.family import Family
from symrep.study.options import LawOption, Option

SPECTRUM = Option(
    "equally weighted eigenvalues of the covariance, such as 0.2,1.8, or a file of them or of the matrix",
    read=read_spectrum,
    name="spectrum",
)
PRIOR = LawOption(
    "the law of a true coefficient, such as Laplace(0, 1) (default: 0, or Gaussian with the chance `sparsity`)",
    None,
    name="prior",
)
_VARIABLES = ("h", "y", "u", "b", "b0")  # of the formulas and the laws
_LETTERS = {  # in order of preference
    "sparsity": {"rho": r"\rho", "varrho": r"\varrho"},
    "penalty": {"R": "R", "P": "P"},
    "intercept": {"mu": r"\mu"},
}


class Regression(Family):
    """A penalised fit to Gaussian rows. A subclass has the options `penalty`, `given_spectrum = SPECTRUM` and
    `given_prior = PRIOR`."""

    penalty: Any
    given_spectrum: Any
    given_prior: Any
    plotted = ("slope", "scatter", "mse")

    @functools.cached_property
    def notation(self) -> dict[str, str]:
        """A letter for each word in the equations, unless a parameter or a result has that letter."""
        taken = {*self.parameters, *self.results}
        return {
            word: form
            for word, letters in _LETTERS.items()
            for letter, form in reversed(letters.items())
            if letter not in taken and word in {*taken, *self.formulas}
        }

    @functools.cached_property
    def spectrum(self) -> np.ndarray:
        """The eigenvalues of the rows' covariance."""
        return np.ones(1) if self.given_spectrum is None else self.given_spectrum

    @functools.cached_property
    def tables(self) -> Tables:
        return {"spectrum": self.spectrum}

    @property
    def has_spectrum(self) -> bool:
        return bool((self.spectrum != 1).any())

    @functools.cached_property
    def population(self) -> Population:
        return Population(self.given_prior or SPIKE_AND_SLAB, self.has_spectrum)

    @property
    def size_result(self) -> dict[str, str]:
        return {"S": SIZE_MEANING} if self.given_prior else {}

    @property
    def typical_penalty(self) -> Mapping[str, float]:
        """Values of its parameters that are unequal and unremarkable, at which to judge whether it selects."""
        return {name: 0.5 + 0.1 * index**0.5 for index, name in enumerate(self.penalty.parameters)}

    def with_laws(
        self, own: Iterable[Parameter], laws: Mapping[TypedLaw, Iterable[Parameter]]
    ) -> list[Parameter]:
        """A model's own parameters, with those of its laws after the first. No two of these may share a name."""
        first, *others = own
        found = [first]
        for law, parameters in laws.items():
            taken = {*_VARIABLES, *self.reserved, *(x.name for x in [*found, *others] if not x.in_formula)}
            refuse_collisions((x.name for x in parameters), taken, f"the {law.role}")
            found += parameters
        return found + others

    def check_points(self, points: Columns) -> None:
        if self.given_prior:
            for values in distinct_points(points, [x.name for x in self.given_prior.parameters]):
                self.given_prior.check(values)

    def check_options(self) -> None:
        if np.ptp(self.spectrum) and not self.penalty.is_quadratic:
            raise self.needs_ridge()

    def needs_ridge(self) -> InputError:
        ridge = self.declared_options["penalty"].default
        return InputError(
            f"unequal eigenvalues are covered only for a ridge penalty like {ridge}, not {self.penalty.text}"
        )
