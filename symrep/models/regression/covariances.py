"""The rows' covariance as the coefficient side sees it: one direction at a time, and a mean over the directions."""

from typing import NamedTuple

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.symbolic.derived_laws import Mixture
from symrep.symbolic.functions import smaller
from symrep.symbolic.laws import Density, Law, Table
from symrep.symbolic.nodes import Average

a, s, width, kappa2 = sp.symbols("a s width kappa2", positive=True)
x, kappa1 = sp.symbols("x kappa1", real=True)

SPECTRUM = Table("spectrum")


class Covariance(NamedTuple):
    eigenvalue: sp.Expr
    coupling: sp.Expr  # the covariance of the rows along this direction with the true field, for a unit b0
    power: sp.Expr  # the variance of the true field, over S**2
    variable: sp.Symbol = a
    law: Law = SPECTRUM

    def mean(self, body: sp.Expr) -> sp.Expr:
        return Average(body, self.variable, self.law)


IDENTITY = Covariance(sp.S.One, sp.S.One, sp.S.One)
GIVEN = Covariance(a, a, Average(a, a, SPECTRUM))


def moments(activation: Formula) -> dict[sp.Symbol, sp.Expr]:
    """The slope of the activation's linear part, and the variance of the rest."""
    linear = Average(x * activation(x), x)
    return {
        kappa1: linear,
        kappa2: Average(activation(x) ** 2, x) - Average(activation(x), x) ** 2 - linear**2,
    }


def of_features(linear: sp.Expr, rest: sp.Expr) -> Covariance:
    """Random features act as Gaussian rows: a linear part, and noise for the rest of the activation's variance.

    That is Goldt and others' "The Gaussian equivalence of generative models for learning with shallow neural networks".
    s is an eigenvalue of F F'/D, for the p x D matrix F that mixes the inputs.
    """
    return Covariance(linear**2 * s + rest, sp.sqrt(width * s) * linear, sp.S.One, s, _marchenko_pastur())


def _marchenko_pastur() -> Law:
    low, high = (1 - sp.sqrt(width)) ** 2, (1 + sp.sqrt(width)) ** 2
    rank = smaller(width, sp.S.One)  # over D
    bulk = Density(sp.sqrt((high - s) * (s - low)) / (2 * sp.pi * rank * s), s, low, high)
    return Mixture([0, bulk], [1 - rank / width, rank / width])
