"""The averages that decide whether a point has one solution, each as the inputs and outputs of a row kernel."""

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.compiler.typed_law import TypedLaw
from symrep.models.glm.energy import alpha
from symrep.models.regression import coefficients
from symrep.models.regression.coefficients import CoefficientSide
from symrep.models.regression.population import Population
from symrep.models.regression.rows import h, intercept, moreau_envelope, row_side, u
from symrep.models.regression.teacher import Teacher
from symrep.symbolic.law_surveys import root_mean_square
from symrep.symbolic.reduction import polynomial_mean

slope, scatter = sp.Dummy("slope", real=True), sp.Dummy("scatter", positive=True)
# With so long a step, a proximal map is the projection onto its function's minimisers.
_LONG_STEP = sp.Integer(10) ** 100

Statement = tuple[list[sp.Symbol], dict[str, sp.Expr]]


def overshoot() -> Statement:
    """E max(0, z + shift)^2 and its first two derivatives."""
    z, shift = sp.symbols("z shift", real=True)
    # The first two integrands vanish at the limit, so moving it adds nothing.
    return [shift], {
        name: polynomial_mean(((z + shift) ** 2).diff(shift, order), z, -shift, sp.oo)
        for order, name in enumerate(["value", "slope", "curvature"])
    }


def signs(teacher: TypedLaw) -> Statement:
    """The chance that y is not positive, and that it is, given the true field."""
    law = teacher.law
    return [h], {"not_positive": law.cdf(0), "positive": law.sf(0)}


def cluster_signs(teacher: TypedLaw, population: Population) -> Statement:
    """The same chances, times the density of h in that cluster, relative to a normal one that is centred on 0."""
    variables, chances = signs(teacher)
    size = root_mean_square(population.prior.law)
    return variables, {
        name: chance * sp.exp(label * h - size**2 / 2)
        for (name, chance), label in zip(chances.items(), (-1, 1), strict=True)
    }


def landscape(loss: Formula, penalty: Formula, teacher: Teacher, population: Population) -> Statement:
    """For b = slope b0 + scatter z, which ignores the data: its objective over p, which bounds the minimum.

    The other outputs give one step of the equations of state from there: the derivatives of the rows' losses in
    `slope` and in `scatter`, and the variance of their gradient in one coefficient.
    """
    side = CoefficientSide(penalty, sp.S.One, sp.S.One, sp.S.One, population)
    variance = side.signal**2
    q = slope**2 * variance + scatter**2 * variance / side.size**2
    rows = row_side(loss, teacher, side.signal, slope * variance, q)
    data = alpha * rows.mean(loss)
    return [slope, scatter, intercept], {
        "objective": data + side.mean(penalty(slope * side.truth + scatter * coefficients.z)),
        "by_slope": sp.Derivative(data, slope),
        "by_scatter": sp.Derivative(data, scatter),
        "gradient_variance": alpha
        * rows.mean(lambda centre, y: loss(u, y).diff(u).xreplace({u: centre}) ** 2),
    }


def projection(loss: Formula, penalty: Formula, teacher: Teacher, population: Population) -> Statement:
    """For the minimiser b of the penalty that is nearest to slope b0 + scatter z: Gordon's ratio, and the least loss.

    The ratio is the squared distance of the rows from the minimisers of their losses, over (z.b/p)^2. Where it
    is below 1, some b near this one minimises every term of the objective at once, with room to spare.
    """
    weak = 1 / _LONG_STEP
    side = CoefficientSide(penalty, slope * weak, weak, (scatter * weak) ** 2, population)
    b, a = side.estimate, side.eigenvalue
    overlap = side.mean(side.covariance.coupling * b * side.truth)
    rows = row_side(loss, teacher, side.signal, overlap, side.mean(a * b**2))

    def nearest(centre: sp.Expr, y: sp.Expr) -> sp.Expr:
        return moreau_envelope(loss, _LONG_STEP, centre, y).minimiser

    distance = alpha * rows.mean(lambda centre, y: (nearest(centre, y) - centre) ** 2)
    return [slope, scatter, intercept], {
        "ratio": distance / side.mean(sp.sqrt(a) * coefficients.z * b) ** 2,
        "least_loss": alpha * rows.mean(lambda centre, y: loss(nearest(centre, y), y)),
    }
