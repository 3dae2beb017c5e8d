"""What the checks of a point need to average, each as the (inputs, outputs) of a row kernel."""

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.glm.energy import NOISES, RowSide, alpha, intercept, moreau_envelope, tau, u
from symrep.models.regression import coefficients
from symrep.models.regression.coefficients import CoefficientSide
from symrep.models.regression.teacher import Teacher
from symrep.symbolic.formulas import Mapped
from symrep.symbolic.functions import TINY, Sigmoid
from symrep.symbolic.nodes import Average
from symrep.symbolic.reduction import polynomial_mean

slope, scatter = sp.Dummy("slope", real=True), sp.Dummy("scatter", positive=True)
# A spring so slack that a proximal map is the projection onto its function's minimisers.
_SLACK = sp.Rational(1, 10**100)


def overshoot() -> Mapped:
    """E max(0, z + shift)^2 and its first two derivatives."""
    z, shift = sp.symbols("z shift", real=True)
    # The first two integrands vanish at the limit, so moving it adds nothing.
    integrands = [((z + shift) ** 2).diff(shift, order) for order in range(3)]
    return [shift], [polynomial_mean(integrand, z, -shift, sp.oo) for integrand in integrands]


def signs(teacher: Teacher) -> Mapped:
    """The chance that y is not positive, and that it is, given the true field."""
    h = sp.Dummy("h", real=True)
    if teacher.kind == "poisson":
        return [h], [sp.exp(-sp.exp(h)), 1 - sp.exp(-sp.exp(h))]
    if teacher.kind == "logistic":
        return [h], [Sigmoid(-h), Sigmoid(h)]
    scale, law = NOISES[teacher.noise]
    return [h], [Average(sp.erfc(side * h / (sp.sqrt(2) * scale + TINY)) / 2, tau, law) for side in (1, -1)]


def landscape(loss: Formula, penalty: Formula, teacher: Teacher, has_spectrum: bool) -> Mapped:
    """For b = slope b0 + scatter z, which ignores the data: its objective over p, which bounds the minimum.

    Then the parts of one step of the equations of state from there: the slopes of the rows' share of the
    objective in `slope` and in `scatter`, and the variance of the force on a coefficient.
    """
    side = CoefficientSide(penalty, sp.S.One, sp.S.One, sp.S.One, correlated=has_spectrum)
    variance = side.signal**2
    q = slope**2 * variance + scatter**2 * variance / coefficients.S**2
    rows = RowSide(loss, teacher, side.signal, slope * variance, q)
    data = alpha * rows.mean(loss)
    return [slope, scatter, intercept], [
        data + side.mean(penalty(slope * side.truth + scatter * coefficients.z)),
        sp.Derivative(data, slope),
        sp.Derivative(data, scatter),
        alpha * rows.mean(lambda centre, y: loss(u, y).diff(u).xreplace({u: centre}) ** 2),
    ]


def projection(loss: Formula, penalty: Formula, teacher: Teacher, has_spectrum: bool) -> Mapped:
    """For the minimiser b of the penalty that is nearest to slope b0 + scatter z: Gordon's ratio, and the least loss.

    The ratio is the squared distance of the rows from the minimisers of their losses, over (z.b/p)^2. Where it
    is below 1, some b near this one minimises every term of the objective at once, with room to spare.
    """
    side = CoefficientSide(penalty, slope * _SLACK, _SLACK, (scatter * _SLACK) ** 2, correlated=has_spectrum)
    b, a = side.estimate, side.eigenvalue
    rows = RowSide(loss, teacher, side.signal, side.mean(a * b * side.truth), side.mean(a * b**2))

    def nearest(centre: sp.Expr, y: sp.Expr) -> sp.Expr:
        return moreau_envelope(loss, 1 / _SLACK, centre, y).minimiser

    distance = alpha * rows.mean(lambda centre, y: (nearest(centre, y) - centre) ** 2)
    return [slope, scatter, intercept], [
        distance / side.mean(sp.sqrt(a) * coefficients.z * b) ** 2,
        alpha * rows.mean(lambda centre, y: loss(nearest(centre, y), y)),
    ]
