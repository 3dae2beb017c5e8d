"""The sample complexity, as a limit of the equations of state.

False positives can vanish as N grows only if chi and Q do. Then H = F = alpha Delta, and their expected
number, N erfc(lam sqrt(M / (2 Delta))), falls with N exactly when M > c log(N) / lam^2, with c = 2 Delta.
"""

import dataclasses

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.ising import energy
from symrep.models.ising.energy import J, Q, alpha, chi, lam
from symrep.symbolic.functions import Where
from symrep.symbolic.nodes import Argmin, Minimum, Pinned, substitute
from symrep.symbolic.system import System, prepared

_FLAT = sp.Rational(1, 10**6)  # a slope below this share of lam counts as zero


def without_false_positives(expression: sp.Expr) -> sp.Expr:
    """The limit chi, Q -> 0, in which a proximal map returns its centre."""
    free = expression.replace(Pinned, lambda *arguments: arguments[3])
    centred = free.replace(lambda node: isinstance(node, Argmin), lambda node: node.guess)
    return substitute(centred, {Q: sp.S.Zero, chi: sp.S.Zero})


def _sample_energy(loss: Formula) -> sp.Expr:
    return (energy.energy(loss) / alpha).expand(deep=False)


def limit_equations(loss: Formula) -> tuple[sp.Expr, sp.Expr]:
    """The expression whose zero is J, and c as a function of J: the equations for J and F, in that limit."""
    term = prepared(_sample_energy(loss))
    return without_false_positives(term.diff(J)), without_false_positives(-4 * term.diff(chi))


def constant(loss: Formula) -> sp.Expr:
    """c, at the J that minimises the limit of the energy.

    It is infinite unless that minimum is smooth. Otherwise either J = 0, and no number of samples finds the
    neighbours, or the margins rest on a corner of the loss, and the equations have no such limit.
    """
    slope, c = limit_equations(loss)
    attained = _sample_energy(loss).replace(lambda node: isinstance(node, Minimum), Minimum.attained)
    coupling = sp.Symbol("J0", real=True)
    best = {J: Argmin(substitute(without_false_positives(attained), {J: coupling}), coupling, 0, sp.oo)}
    flatness = _FLAT * lam - sp.Abs(substitute(slope, best))
    return Where(
        flatness if loss.is_kinked else -substitute(slope, {J: sp.S.Zero}), substitute(c, best), sp.oo
    )


def with_complexity(loss: Formula, tabulated: bool) -> System:
    system = energy.system(loss, tabulated)
    return dataclasses.replace(system, observables={**system.observables, "c0": constant(loss) / lam**2})
