"""A distribution function as the inputs and outputs of a row kernel, and the step whose mean it is."""

import sympy as sp

from symrep.symbolic.functions import Either, Where
from symrep.symbolic.kinks import on_branch
from symrep.symbolic.laws import Law
from symrep.symbolic.nodes import Argmin

PLACE, _NUDGE = sp.Dummy("place", real=True), sp.Dummy("nudge", real=True)
# It chooses the branch of a formula that is evaluated at PLACE, so that both limits at an atom are exact.
BESIDE = PLACE + _NUDGE
_STEEPEST = sp.Integer(10) ** 100

Statement = tuple[list[sp.Symbol], dict[str, sp.Expr]]


def statement(chance: sp.Expr) -> Statement:
    """From the chance of at most PLACE. Its derivative is taken branch by branch, and so leaves out the atoms."""
    return [PLACE, _NUDGE], {"chance": chance, "density": sp.Derivative(chance, PLACE)}


def of_law(law: Law) -> Statement:
    return statement(law.cdf(BESIDE))


def excess(minimiser: Argmin, place: sp.Expr, beside: sp.Expr) -> sp.Expr:
    """Positive if the minimiser lies below a place within its interval, and negative if above.

    This is the slope there of what is minimised, which rises through 0 at the minimiser. So nothing is solved for, and
    a step in it is one in the Gaussian field, whose mean has a closed form.
    """
    slope = on_branch(minimiser.condition, minimiser.variable, place, beside)
    return sp.Add(*(_capped(term) if term.has(sp.exp) else term for term in sp.Add.make_args(slope)))


def _capped(term: sp.Expr) -> sp.Expr:
    """So large a term decides the step alone. If it overflowed, the density would be 0 times infinity."""
    return Either(term - _STEEPEST, _STEEPEST, Either(-term - _STEEPEST, -_STEEPEST, term))


def within(chance: sp.Expr, lower: sp.Expr, upper: sp.Expr) -> sp.Expr:
    """The chance of at most PLACE, if values that would pass these bounds rest on them."""
    chance = chance if lower == -sp.oo else Where(BESIDE - lower, chance, 0)
    return chance if upper == sp.oo else Where(BESIDE - upper, 1, chance)
