"""A teacher: the law of a row's response y, given its true field h. The theory and the simulator share it."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.compiler.typed_law import TypedLaw
from symrep.parameters import Parameter

# The short forms: the linear teacher by its noise, and the other teachers.
NOISES = {
    "gaussian": "Normal(h, sigma)",
    "mixture": "Mixture([Normal(h, sigma), Normal(h, sigma_out)], [1 - eps, eps])",
    "laplace": "Laplace(h, sigma)",
    "student": "Student(nu, h, sigma)",
}
TEACHERS = {
    "linear": NOISES["gaussian"],
    "logistic": "Label(sigmoid(h))",
    "probit": "sign(h + Normal(0, sigma))",
    "poisson": "Poisson(exp(h))",
}
CLUSTERS = "Label(share)"
CLASSES = {"test_error_plus": 1, "test_error_minus": -1}  # the label of the cluster that each result is over
_SIGNS = dict.fromkeys(["sigma", "eps"], "nonnegative") | dict.fromkeys(
    ["sigma_out", "nu", "share"], "positive"
)
_PARAMETERS = (
    Parameter("sigma", "the scale of the teacher's noise", at_least=0),
    Parameter("eps", "the share of outliers", at_least=0, at_most=1, typical=0.1),
    Parameter("sigma_out", "the outliers' standard deviation", above=0, typical=5),
    Parameter("nu", "the noise's degrees of freedom", above=0, typical=4),
    Parameter("share", "the share of rows with y = 1", above=0, below=1, default=0.5, typical=0.5),
)
_INTERCEPT = Parameter("h0", "the true intercept", default=0.0, typical=0)

Point = Mapping[str, float]


@functools.cache
def short_form(name: str) -> TypedLaw:
    return TypedLaw((NOISES | TEACHERS | {"clusters": CLUSTERS})[name], "teacher", "h", _SIGNS)


class Teacher(NamedTuple):
    """With `is_clustered` it is y that comes first, and the row is then centred on y b0/sqrt(p)."""

    law: TypedLaw
    has_intercept: bool = False
    is_clustered: bool = False

    @property
    def has_true_intercept(self) -> bool:
        return self.has_intercept and not self.is_clustered

    @property
    def parameters(self) -> list[Parameter]:
        described = [x for x in _PARAMETERS if self.law.depends_on(x.name)]
        return [
            *(described if self.law.is_short_form else self.law.parameters),
            *[_INTERCEPT] * self.has_true_intercept,
        ]

    def true_intercept(self, point: Point) -> float:
        """Without an intercept, a formula may have its own use for the name."""
        return point["h0"] if self.has_true_intercept else 0.0

    def draw(self, h: np.ndarray, point: Point, rng: np.random.Generator) -> np.ndarray:
        """A response for each true field."""
        return self.law.sample(rng, len(h), {**point, "h": h})
