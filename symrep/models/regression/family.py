"""What the declarations of the regression models share."""

import functools
from typing import Any

import numpy as np

from symrep.compiler.kernels import Tables
from symrep.errors import InputError
from symrep.models.regression.spectrum import read_spectrum
from symrep.study.family import Family
from symrep.study.options import Option

SPECTRUM = Option(
    "equally weighted eigenvalues of the covariance, such as 0.2,1.8, or a file of them or of the matrix",
    read=read_spectrum,
    name="spectrum",
)
_LETTERS = {  # in order of preference
    "sparsity": {"rho": r"\rho", "varrho": r"\varrho"},
    "penalty": {"R": "R", "P": "P"},
    "intercept": {"mu": r"\mu"},
}


class Regression(Family):
    """A penalised fit to Gaussian rows. A subclass has the options `penalty` and `given_spectrum = SPECTRUM`."""

    penalty: Any
    given_spectrum: Any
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

    def check_options(self) -> None:
        if np.ptp(self.spectrum) and not self.penalty.is_quadratic:
            raise self.needs_ridge()

    def needs_ridge(self) -> InputError:
        ridge = self.declared_options["penalty"].default
        return InputError(
            f"unequal eigenvalues are covered only for a ridge penalty like {ridge}, not {self.penalty.text}"
        )
