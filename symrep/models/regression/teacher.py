"""A teacher: the name of the law by which responses arise from the true field h, and that law's parameters.

The laws are in `responses.py`, which needs SymPy. This file reaches them through a generated sampler.
"""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.compiler.sampler import Sampler
from symrep.errors import InputError
from symrep.parameters import Parameter

TEACHERS = ("linear", "logistic", "probit", "poisson")
NOISES = ("gaussian", "mixture", "laplace", "student")
TAIL_CHANCE = 1e-9
_LARGEST_LOG_COUNT = 40  # NumPy's counts are 64-bit integers

Point = Mapping[str, float]


class Tails(NamedTuple):
    """How far a teacher's noise extends."""

    scales: list[str]  # the parameters that give the width of each of its components
    reach: float  # the number of widths that a light tail passes with less than TAIL_CHANCE
    power: str | None  # the parameter nu, if the chance of passing x falls only as x**-nu


class Teacher(NamedTuple):
    kind: str
    noise: str
    has_intercept: bool = False

    @property
    def is_binary(self) -> bool:
        return self.kind in ("logistic", "probit")

    @property
    def law_name(self) -> str:
        return self.noise if self.kind == "linear" else self.kind

    @property
    def sampler(self) -> Sampler:
        return _sampler(self.law_name)

    @property
    def tails(self) -> Tails:
        return Tails(**self.sampler.kernel.spec["tails"])

    @property
    def parameters(self) -> list[Parameter]:
        intercept = [Parameter("h0", "the true intercept", default=0.0, typical=0)] * self.has_intercept
        if self.kind not in ("linear", "probit"):
            return intercept
        own = {
            "mixture": [
                Parameter("eps", "the share of outliers", at_least=0, at_most=1, typical=0.1),
                Parameter("sigma_out", "the outliers' standard deviation", above=0, typical=5),
            ],
            "student": [Parameter("nu", "the noise's degrees of freedom", above=0, typical=4)],
        }
        scale = Parameter("sigma", f"the scale of the {self.kind} teacher's noise", at_least=0)
        return [scale, *own.get(self.noise, []), *intercept]

    def own(self, point: Point) -> dict[str, float]:
        """Its share of a point. A formula may use a name, such as nu, that only another teacher has."""
        return {parameter.name: point[parameter.name] for parameter in self.parameters}

    def draw(self, h: np.ndarray, point: Point, rng: np.random.Generator) -> np.ndarray:
        """A response for each true field."""
        if self.kind == "poisson" and h.max() > _LARGEST_LOG_COUNT:
            raise InputError(f"counts near exp({h.max():.0f}) are too large to simulate: lower S or h0")
        return self.sampler.sample(rng, len(h), h=h, **self.own(point))


@functools.cache
def _sampler(law_name: str) -> Sampler:
    return Sampler.of("symrep.models.regression.responses:with_tails", law_name)
