"""The exact hazard's functional, differentiated into the two kernels that its solver runs.

Both return their inputs and outputs, for a `RowKernel`.
"""

from collections.abc import Sequence

import sympy as sp

from symrep.models.cox import energy
from symrep.models.cox.energy import Delta, S_tilde, f, g, m, u2, v, w, x, y0, z, zeta
from symrep.models.regression.coefficients import CoefficientSide
from symrep.symbolic.functions import rebuilt
from symrep.symbolic.nodes import Average, Solution, substitute

Kernel = tuple[Sequence[sp.Symbol], Sequence[sp.Expr]]


def coefficient_kernel(side: CoefficientSide, results: Sequence[str]) -> Kernel:
    """From (m, g, f): w, v**2 and u2, their derivatives, this side's energy over zeta, and the results."""
    given = {condition.unknown: condition.value for condition in energy.exact(side).conditions}
    overlaps = {x: substitute(given[x], {w: given[w]}) for x in (w, v, u2)}
    values = [overlaps[w], overlaps[v] ** 2, overlaps[u2]]
    derivatives = [sp.Derivative(value, conjugate) for value in values for conjugate in (m, g, f)]
    observables = energy.observables(side)
    others = [energy.coefficient_energy(side) / zeta, *(observables[name] for name in results)]
    return (m, g, f), values + derivatives + [substitute(other, overlaps) for other in others]


def data_kernel() -> Kernel:
    """At one node of the quadrature over rows, already weighted:

    - the integrands of m, g, -f and dF/dL, each followed by its derivatives in w, v, u2 and L;
    - the first two derivatives of F in the slope of L;
    - the energy, and whether the row is censored.
    """
    value, slope = sp.symbols("value slope", real=True)
    # Only its mean matters, and a row's true cumulative hazard has the mean of Delta.
    row = energy.lagrangian(S_tilde, value, slope).xreplace({sp.exp(x + S_tilde * y0): Delta})
    conjugates: dict[sp.Symbol, sp.Expr] = {}
    for overlap, conjugate in ((v, g), (u2, f), (w, m)):
        equation = _integrand((zeta * energy.coupling(S_tilde) + row).diff(overlap))
        conjugates[conjugate] = (-equation.subs(conjugate, 0) / equation.diff(conjugate)).xreplace(conjugates)

    outputs = []
    for integrand in (conjugates[m], conjugates[g], -conjugates[f], _integrand(row.diff(value))):
        outputs += [integrand, *(integrand.diff(unknown) for unknown in (w, v, u2, value))]
    outputs += [_integrand(row.diff(slope, order)) for order in (1, 2, 0)] + [1 - Delta]

    # Turn (y0, z) so that the fitted predictor lies `along` one axis. The other enters through three moments.
    field, along, across, cosine, sine = sp.symbols("field along across cosine sine", real=True)
    moments = sp.symbols("moment:3", real=True)
    at_field = {
        node: substitute(node, {value: field - w * y0 - v * z}) for node in sp.Tuple(*outputs).atoms(Solution)
    }
    turned = {y0: cosine * along + sine * across, z: sine * along - cosine * across}

    def weighted(output: sp.Expr) -> sp.Expr:
        quadratic = output.xreplace(at_field).xreplace(turned)
        series = (quadratic.diff(across, k).xreplace({across: sp.S.Zero}) / sp.factorial(k) for k in range(3))
        return sp.Add(*(term * moment for term, moment in zip(series, moments, strict=True)))

    return (along, *moments, field, Delta, slope, x, w, u2, cosine, sine), [weighted(out) for out in outputs]


def _integrand(expression: sp.Expr) -> sp.Expr:
    """What an expression that is linear in its averages is the mean of."""
    if isinstance(expression, Average):
        return _integrand(expression.body)
    return rebuilt(expression, [_integrand(argument) for argument in expression.args])
