"""The law of a row's response y, given its true field h. The theory, its checks and the simulator all use it."""

import itertools
from typing import Any

import sympy as sp

from symrep.models.regression.teacher import TAIL_CHANCE, Teacher
from symrep.symbolic.derived_laws import Label, Laplace, LocationScale, Mixture, Normal, Student, Transformed
from symrep.symbolic.functions import Sigmoid, Where
from symrep.symbolic.laws import Law, Poisson

sigma_out, nu = sp.symbols("sigma_out nu", positive=True)
sigma, eps = sp.symbols("sigma eps", nonnegative=True)
h, x = sp.symbols("h x", real=True)

# By a linear teacher's noise, or by the kind of any other teacher.
LAWS: dict[str, Law] = {
    "gaussian": Normal(h, sigma),
    "mixture": Mixture([Normal(h, sigma), Normal(h, sigma_out)], [1 - eps, eps]),
    "laplace": Laplace(h, sigma),
    "student": Student(nu, h, sigma),
    "logistic": Label(Sigmoid(h)),
    "probit": Transformed(Label(Where(x, 1, 0)), x, Normal(h, sigma)),
    "poisson": Poisson(sp.exp(h)),
}


def response_law(teacher: Teacher) -> Law:
    return LAWS[teacher.law_name]


def with_tails(law_name: str) -> tuple[Law, dict[str, Any]]:
    """A law, and the fields of its `teacher.Tails`."""
    law = LAWS[law_name]
    noises = [part for part in sp.preorder_traversal(law) if isinstance(part, LocationScale)]
    heavy, light = sp.sift(noises, lambda noise: noise.tail_index != sp.oo, binary=True)
    return law, {
        "tails": {
            "scales": [str(noise.scale) for noise in noises],
            "reach": max(map(_reach, [Normal(), *light])),
            "power": str(heavy[0].tail_index) if heavy else None,
        }
    }


def _reach(noise: LocationScale) -> float:
    return float(next(k for k in itertools.count() if noise.standard_sf(sp.S(k)).evalf() < TAIL_CHANCE))
