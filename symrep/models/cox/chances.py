"""The kernel of a fitted coefficient's distribution."""

from symrep.compiler.formula import Formula
from symrep.models.cox.energy import coefficient_side
from symrep.models.regression import chances
from symrep.models.regression.population import Population
from symrep.symbolic.distribution_functions import Statement


def of_coefficient(penalty: Formula, population: Population) -> Statement:
    return chances.of_coefficient(coefficient_side(penalty, population))
