"""How responses arise from the true field h, in numbers. `energy.py` states the same laws as formulas."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.errors import InputError
from symrep.parameters import Parameter

TEACHERS = ("linear", "logistic", "probit", "poisson")
NOISES = ("gaussian", "mixture", "laplace", "student")
_LARGEST_LOG_COUNT = 40

Point = Mapping[str, float]


class Teacher(NamedTuple):
    kind: str
    noise: str
    has_intercept: bool = False

    @property
    def is_binary(self) -> bool:
        return self.kind in ("logistic", "probit")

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
        if self.kind == "poisson":
            if h.max() > _LARGEST_LOG_COUNT:
                raise InputError(f"counts near exp({h.max():.0f}) are too large to simulate: lower S or h0")
            return rng.poisson(np.exp(h)).astype(float)
        noisy = h + self._draw_noise(len(h), point, rng)
        return np.where(noisy > 0, 1.0, -1.0) if self.is_binary else noisy

    def _draw_noise(self, n: int, point: Point, rng: np.random.Generator) -> np.ndarray:
        match self.kind, self.noise:
            case "logistic", _:
                return rng.logistic(size=n)
            case _, "mixture":
                is_outlier = rng.random(n) < point["eps"]
                return np.where(is_outlier, point["sigma_out"], point["sigma"]) * rng.standard_normal(n)
            case _, "laplace":
                return point["sigma"] * rng.laplace(size=n)
            case _, "student":
                return point["sigma"] * rng.standard_t(point["nu"], n)
        return point["sigma"] * rng.standard_normal(n)
