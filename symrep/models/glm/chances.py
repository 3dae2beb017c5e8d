"""The kernels of glm's distributions, in the names of its results."""

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.compiler.typed_law import TypedLaw
from symrep.models.glm.energy import V, Vh, qh
from symrep.models.regression import chances
from symrep.models.regression.blocks import BlockSide
from symrep.models.regression.coefficients import CoefficientSide
from symrep.models.regression.population import Population
from symrep.models.regression.projections import in_sympy
from symrep.models.regression.rows import h, row_side
from symrep.models.regression.sampled.local_model import SIGNAL
from symrep.models.regression.teacher import Teacher
from symrep.symbolic.derived_laws import Normal
from symrep.symbolic.distribution_functions import Statement, of_law
from symrep.symbolic.functions import TINY
from symrep.symbolic.nodes import substitute

mh = sp.Symbol("mh", real=True)


def of_coefficient(penalty: Formula, population: Population) -> Statement:
    if population.activation:
        # The features' eigenvectors are uniformly random, so each coefficient is a sum over all of them.
        return of_law(Normal(0, sp.sqrt(sp.Symbol("q", positive=True))))
    if population.group > 1:
        return chances.of_length(BlockSide(penalty, mh, Vh, qh, population))
    return chances.of_coefficient(CoefficientSide(penalty, mh, Vh, qh, population))


def of_truth(law: TypedLaw) -> Statement:
    """In exact recovery: the prior itself, or the noise that a teacher adds."""
    return of_law(substitute(law.law, {h: sp.S.Zero}))


def of_row(
    loss: Formula, penalty: Formula, teacher: Teacher, population: Population, line: Formula, is_sampled: bool
) -> Statement:
    side = CoefficientSide(penalty, mh, Vh, qh, population)
    loss = in_sympy(loss)
    signal = sp.Symbol(SIGNAL, positive=True) if is_sampled else side.signal
    if side.correlated:
        m, q = sp.Symbol("m_A", real=True), sp.Symbol("q_A", positive=True)
    else:  # from `scatter`, since q - m**2/S**2 cancels as the error vanishes
        m = sp.Symbol("m", real=True)
        q = sp.Symbol("scatter", positive=True) ** 2 + m**2 / side.signal**2
    # A fit that is all 0 leaves no spread to divide by.
    return chances.of_row(row_side(loss, teacher, signal, m, q + TINY**2), loss, V, line)
