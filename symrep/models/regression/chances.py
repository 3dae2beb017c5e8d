"""The distribution functions of a fitted coefficient and of a fitted row, from the two sides of the free energy."""

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.regression.blocks import BlockSide
from symrep.models.regression.coefficients import CoefficientSide, z
from symrep.models.regression.projections import Projection
from symrep.models.regression.rows import RowSide, moreau_envelope, u
from symrep.symbolic.distribution_functions import BESIDE, PLACE, Statement, excess, statement, within
from symrep.symbolic.functions import Where
from symrep.symbolic.nodes import Average


def of_coefficient(side: CoefficientSide) -> Statement:
    estimate = side.estimate
    step = Where(excess(estimate, PLACE, BESIDE), 1, 0)
    chance = Average(Average(step, z), side.truth, side.prior)
    if side.correlated:  # along a direction in which the rows do not vary, the ridge alone sets it to 0
        chance = side.covariance.mean(Where(side.eigenvalue, chance, Where(BESIDE, 1, 0)))
    return statement(within(chance, estimate.lower, estimate.upper))


def of_length(side: BlockSide) -> Statement:
    return statement(within(side.mean(Where(excess(side.length, PLACE, BESIDE), 1, 0)), sp.S.Zero, sp.oo))


def of_row(rows: RowSide, loss: Formula, step: sp.Expr, line: Formula) -> Statement:
    """`line` is the quantity: a formula in y and u that is straight in u."""

    def is_at_most(centre: sp.Expr, response: sp.Expr) -> sp.Expr:
        if isinstance(loss, Projection):
            return Where(BESIDE - line.at(loss.nearest(centre, response), response), 1, 0)
        value, fitted = line.at(u, response), moreau_envelope(loss, step, centre, response).minimiser
        # Its slope is +-1, and so its own inverse.
        slope, at_zero = value.diff(u), value.xreplace({u: sp.S.Zero})
        return Where(slope * excess(fitted, *(slope * (x - at_zero) for x in (PLACE, BESIDE))), 1, 0)

    return statement(rows.mean_with(line, is_at_most))
