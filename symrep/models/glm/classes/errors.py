"""The chance that a new row is misclassified, as the inputs and outputs of a row kernel."""

import sympy as sp

from symrep.numeric.layout import MOST_QUADRATURE_DIMENSIONS
from symrep.symbolic.derived_laws import Normal
from symrep.symbolic.functions import Where
from symrep.symbolic.laws import Density
from symrep.symbolic.matrix_unknowns import vector
from symrep.symbolic.nodes import Average
from symrep.symbolic.vectors import standard_mean

Statement = tuple[list[sp.Symbol], list[sp.Expr]]


def of_a_cluster(rivals: int) -> Statement:
    """From the means of its margins over the other classes, and by rows the triangle of their covariance's root."""
    means, z = vector("mean", rivals), vector("z", rivals)
    root = [
        [sp.Symbol(f"root{i}_{j}", positive=i == j or None, real=True) for j in range(i + 1)]
        for i in range(rivals)
    ]
    margins = [mean + sp.Add(*map(sp.Mul, row, z)) for mean, row in zip(means, root, strict=True)]
    is_sampled, chance = rivals > MOST_QUADRATURE_DIMENSIONS, sp.S.One
    for margin, x in zip(margins[::-1], z[::-1], strict=True):
        chance = Where(margin, chance, 0) if is_sampled else Average(Where(margin, chance, 0), x)
    chance = standard_mean(chance, tuple(z)) if is_sampled else chance
    return [*means, *(x for row in root for x in row)], [1 - chance]


def under_the_teacher(classes: int) -> Statement:
    """From S, and the correlation of a class's fitted field with its true one.

    The label is the class whose exponential clock, at the rate exp(true field), rings first. So the fit is right if
    one class has both the earliest time and the highest field, and the classes' pairs of those are independent.
    """
    S, rho = sp.symbols("S rho", positive=True)
    z, xi, v = sp.symbols("z xi v", real=True)
    rest, log_time = sp.sqrt(1 - rho**2), v - S * rho * z
    rings = Average(
        sp.exp((x := v + S * rest * xi) - sp.exp(x)), xi
    )  # the density of v, given the first class's z
    loses = Average(sp.exp(-sp.exp(log_time + S * xi)) * Normal(0, 1).cdf((z - rho * xi) / rest), xi)
    # The integral over v is a mean under any law whose tails are heavier than its own.
    wide = 1 / (2 * sp.pi * (1 + S) * sp.cosh(v / (2 + 2 * S)))
    right = classes * Average(rings * Average(loses ** (classes - 1), z) / wide, v, Density(wide, v))
    return [S, rho], [1 - right]
