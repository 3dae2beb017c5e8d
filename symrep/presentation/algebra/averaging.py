"""Averages done by algebra, made over fewer variables, or related to each other by Stein's lemma."""

import math

import sympy as sp

from symrep.presentation.algebra.gaussians import gaussian_mean, merged
from symrep.presentation.algebra.nests import (
    Draw,
    Stated,
    depends_on,
    flattened,
    free_gaussians,
    is_leaf,
    mean,
    over_means,
    packed,
    unpacked,
)
from symrep.presentation.algebra.proximal import IsOpen, Proximal, Tilted, formulas_in
from symrep.presentation.algebra.signs import Signs
from symrep.presentation.algebra.tidying import MOST_NODES, monomials, nodes, shortest, size, tidied
from symrep.symbolic.derived_laws import Label, LocationScale, Mixture, Uniform
from symrep.symbolic.functions import Where
from symrep.symbolic.kinks import polynomial_degree
from symrep.symbolic.laws import Binomial, Finite, Gaussian, Poisson
from symrep.symbolic.named import Applied
from symrep.symbolic.nodes import Average, Binder, Solution, substitute

_LONGEST_CLOSED_FORM = 90  # past this, the average says more than its value


def averaged(
    expression: sp.Expr, signs: Signs, is_open: IsOpen = lambda formula: False, *, keeps_kinks: bool = False
) -> sp.Expr:
    """`expression` with each average done as far as it can be, by looking inside the formulas that are open.

    With `keeps_kinks` none becomes an erfc: it is shorter to differentiate first.
    """

    def rewrite(body: sp.Expr, draws: list[Draw]) -> sp.Expr:
        body = _with_reduced_powers(body, draws)
        for draw in reversed(draws):
            if is_leaf(draw, draws) and (done := _by_moments(body, draw, signs)) is not None:
                return rewrite(done, [other for other in draws if other != draw])
        is_general = not all(map(is_open, formulas_in(body)))
        is_stated = any(isinstance(draw.law, Stated) for draw in draws)
        if (is_general and is_stated) or (in_one_field := _in_one_field(body, draws)) is None:
            return mean(body, draws)
        merged_body, others, gaussians = in_one_field
        before = len(signs.assumed)
        # Doing the inner of two Gaussian averages would only lengthen the outer one.
        if not (
            is_general
            or (keeps_kinks and body.has(Proximal, Tilted))
            or any(isinstance(d.law, Gaussian) for d in others)
        ):
            closed = gaussian_mean(merged_body, gaussians[-1], signs)
            if closed is not None and size(closed) <= _LONGEST_CLOSED_FORM:
                return rewrite(closed, others)
        del signs.assumed[before:]
        is_gain = len(gaussians) > 1 and size(merged_body) <= size(body)
        return mean(merged_body, [*others, Draw(gaussians[-1], Gaussian())]) if is_gain else mean(body, draws)

    return over_means(flattened(expression), rewrite)


def _with_reduced_powers(body: sp.Expr, draws: list[Draw]) -> sp.Expr:
    """s**2 is s for a variable that is 0 or 1, and 1 for one that is +-1."""
    for draw in draws:
        law = draw.stated_law
        points = {1, -1} if isinstance(law, Label) else set(law.points) if isinstance(law, Finite) else None
        if points in ({0, 1}, {1, -1}) and all(node.variable != draw.variable for node in body.atoms(Binder)):
            powers = (
                p for p in body.atoms(sp.Pow) if p.base == draw.variable and p.exp.is_Integer and p.exp > 0
            )
            body = body.xreplace({p: p.base ** (1 if 0 in points else p.exp % 2) for p in powers})
    return body


def _by_moments(body: sp.Expr, draw: Draw, signs: Signs) -> sp.Expr | None:
    """The mean over one variable, if the body is a polynomial in it."""
    x, law = draw.variable, draw.stated_law
    if x not in body.free_symbols:
        return body
    if polynomial_degree(body, x) == math.inf:
        return None
    if isinstance(law, Label):
        law = Finite([1, -1], [law.args[0], 1 - law.args[0]])
    if isinstance(law, Finite):
        total = tidied(law.mean_of(lambda point: substitute(body, {x: point})))
        return (
            total
            if size(total) <= size(body) + 3 or (isinstance(draw.stated_law, Finite) and law.has(Average))
            else None
        )
    if isinstance(law, Gaussian):
        return gaussian_mean(body, x, signs)
    if (
        isinstance(law, Binomial | Poisson | LocationScale | Mixture | Uniform)
        and polynomial_degree(body, x) <= 2
    ):
        moments = sp.Tuple(law.mean, law.variance * body.diff(x, 2) / 2)
        # Student's law has its moments only if it has enough degrees of freedom.
        for switch in sorted(moments.atoms(Where), key=str):
            if switch.args[2] in (sp.oo, sp.nan) and signs.require(switch.args[0]):
                moments = moments.xreplace({switch: switch.args[1]})
        return tidied(substitute(body, {x: moments[0]}) + moments[1])
    return None


def _in_one_field(body: sp.Expr, draws: list[Draw]) -> tuple[sp.Expr, list[Draw], list[sp.Symbol]] | None:
    """A body with the Gaussian variables merged into their last, the other variables, and the Gaussian ones.

    Other laws join in as scale mixtures of Gaussians.
    """
    opened = [
        Draw(draw.variable, draw.stated_law) if isinstance(draw.stated_law, LocationScale | Mixture) else draw
        for draw in draws
    ]
    body, draws = unpacked(packed(body, opened))
    gaussians = free_gaussians(draws)
    if not gaussians or (body := merged(body, gaussians)) is None:
        return None
    others = [draw for draw in draws if draw.variable not in gaussians]
    return _with_reduced_powers(body, others), others, gaussians


def expanded(expression: sp.Expr) -> sp.Expr:
    """`expression` with each average as a sum of averages of products."""

    def split(body: sp.Expr, draws: list[Draw]) -> sp.Expr:
        terms = monomials(body, depends_on(draws)).items()
        return sp.Add(*(coefficient * packed(product, draws) for product, coefficient in terms))

    return over_means(expression, split)


def regrouped(expression: sp.Expr) -> sp.Expr:
    """`expression` with the averages in each sum joined into one, wherever that is shorter."""
    if not (expression.is_Add or expression.is_Mul or expression.is_Pow) or not expression.has(Average):
        return expression
    expression = expression.func(*map(regrouped, expression.args))
    bodies: dict[tuple[Draw, ...], list[sp.Expr]] = {}
    for product, coefficient in monomials(expression, lambda part: part.has(Average)).items():
        body, draws = unpacked(product)
        if depends_on(draws)(coefficient):
            return expression
        bodies.setdefault(tuple(draws), []).append(coefficient * body)
    if not any(draws and len(terms) > 1 for draws, terms in bodies.items()):
        return expression
    joined = sp.Add(*(mean(tidied(sp.Add(*terms)), draws) for draws, terms in bodies.items()))
    return shortest(tidied(expression), tidied(joined))


def by_parts(total: sp.Expr, signs: Signs) -> sp.Expr:
    """An `expanded` sum with <z g(z)> replaced by <g'(z)>, wherever that shortens it."""
    for average in sp.ordered(monomials(total, lambda part: part.has(Average))):
        body, draws = unpacked(average)
        for z in free_gaussians(draws):
            if nodes(total) <= MOST_NODES and z in sp.Mul.make_args(body) and _is_smooth(body / z, z):
                # The same average may come back on the other side.
                marker = sp.Dummy()
                other_side = averaged(expanded(packed((body / z).diff(z), draws)), signs).xreplace(
                    {average: marker}
                )
                value = other_side.xreplace({marker: sp.S.Zero}) / (1 - other_side.diff(marker))
                total = shortest(total, tidied(total.xreplace({average: value})))
    return total


def _is_smooth(body: sp.Expr, z: sp.Symbol) -> bool:
    for node in body.atoms(Proximal):
        if not node.is_continuous or sp.Tuple(*node.args[3:]).has(z):
            return False
    return not body.has(Where, Solution, Applied, Average, Stated)
