"""What the declarations share whose data come from true coefficients: the options and parameters of their laws."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

from symrep.compiler.typed_law import TypedLaw
from symrep.errors import InputError
from symrep.models.regression.population import SIZE_MEANING, SPIKE_AND_SLAB, Population
from symrep.models.regression.teacher import NOISES, TEACHERS, short_form
from symrep.parameters import Columns, Parameter, distinct_points, refuse_collisions
from symrep.study.family import Family
from symrep.study.options import LawOption, Option

PRIOR = LawOption(
    "the law of a true coefficient, such as Laplace(0, 1) (default: 0, or Gaussian with the chance `sparsity`)",
    None,
    name="prior",
)
TEACHER = LawOption(
    f"{', '.join(TEACHERS)}, or the law of y as a formula in h (default: linear)",
    "linear",
    given="h",
    words=TEACHERS,
    name="teacher",
)
NOISE = Option(
    "the linear teacher's noise (default: gaussian)", "gaussian", choices=list(NOISES), name="noise"
)
ALPHA = Parameter("alpha", "rows per coefficient, n/p", above=0, typical=4)
SIZE = Parameter("p", "the number of coefficients", at_least=2, whole=True, simulation=True)
_VARIABLES = ("h", "y", "u", "b", "b0")  # of the formulas and the laws
_LETTERS = {  # in order of preference
    "sparsity": {"rho": r"\rho", "varrho": r"\varrho"},
    "penalty": {"R": "R", "P": "P"},
    "intercept": {"mu": r"\mu"},
}


def chosen_law(teacher: TypedLaw | str, noise: str) -> TypedLaw:
    """The law of y, from the values of TEACHER and NOISE."""
    if teacher != "linear" and noise != "gaussian":
        raise InputError(
            f"{noise} noise is for the linear teacher, not for {getattr(teacher, 'text', teacher)}"
        )
    return teacher if isinstance(teacher, TypedLaw) else short_form(noise if teacher == "linear" else teacher)


class Planted(Family):
    """A subclass has the option `given_prior = PRIOR`."""

    given_prior: Any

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
    def population(self) -> Population:
        return Population(self.given_prior or SPIKE_AND_SLAB)

    @property
    def size_result(self) -> dict[str, str]:
        return {"S": SIZE_MEANING} if self.given_prior else {}

    def with_laws(
        self, own: Iterable[Parameter], laws: Mapping[TypedLaw, Iterable[Parameter]]
    ) -> list[Parameter]:
        """A model's own parameters, with those of its laws after the first. No two of these may share a name."""
        first, *others = own
        found = [first]
        for law, parameters in laws.items():
            taken = {*_VARIABLES, *self.reserved, *(x.name for x in [*found, *others] if not x.in_formula)}
            refuse_collisions((x.name for x in parameters), taken, f"the {law.role}")
            for name in (x.name for x in parameters if x.name in self.reports):
                raise InputError(
                    f"the {law.role} uses the name {name}, which is a result here ({self.reports[name]}): rename it"
                )
            found += parameters
        return found + others

    def check_points(self, points: Columns) -> None:
        if self.given_prior:
            for values in distinct_points(points, [x.name for x in self.given_prior.parameters]):
                self.given_prior.check(values)
