"""The kernels of the Cox model's distributions."""

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.cox.energy import coefficient_side, row_energy, v, z
from symrep.models.regression import chances
from symrep.models.regression.population import Population
from symrep.symbolic.distribution_functions import BESIDE, PLACE, Statement, excess, statement
from symrep.symbolic.functions import Where
from symrep.symbolic.laws import Table
from symrep.symbolic.nodes import Average, Minimum


def of_coefficient(penalty: Formula, population: Population) -> Statement:
    return chances.of_coefficient(coefficient_side(penalty, population))


def of_residual() -> Statement:
    """Of the event less the row's fitted cumulative hazard. `residuals.py` makes the two tables."""
    field, censored = sp.Symbol("field", real=True), sp.Symbol("censored", nonnegative=True)

    def given(event: int, table: str) -> sp.Expr:
        [fit] = row_energy(field + v * z, sp.S.One, event).atoms(Minimum)
        log_hazard = sp.log(event - PLACE)
        step = Where(excess(fit.minimiser, log_hazard, log_hazard), 0, 1)
        return Where(event - BESIDE, Average(Average(step, z), field, Table(table)), 1)

    return statement((1 - censored) * given(1, "events") + censored * given(0, "censorings"))
