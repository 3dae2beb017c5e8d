"""The fitted coefficient, as a quantity of either regression model."""

import functools

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel
from symrep.models.regression.population import Population
from symrep.models.regression.sampled.theory import SampledTheory
from symrep.parameters import Record
from symrep.study.distributions.quantity import Quantity

COEFFICIENT = "a fitted coefficient"


def coefficient(
    function: str, penalty: Formula, population: Population, record: Record, sampled: SampledTheory | None
) -> Quantity:
    """`function` states its kernel, for the penalty and the population, unless the theory is `sampled`."""
    breaks = [*penalty.traits(record).kinks, *penalty.bounds]
    if sampled:
        return Quantity(functools.partial(sampled.coefficients, record), COEFFICIENT, breaks)
    kernel = RowKernel.of(function, penalty, population, is_adaptive=True)
    return Quantity(kernel, COEFFICIENT + ", along an eigenvector" * population.is_correlated, breaks)
