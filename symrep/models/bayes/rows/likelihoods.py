"""A teacher's law turned round: the likelihood of the true field h, given a response y."""

import itertools
from collections.abc import Iterator

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.closed import in_order, point_between, smooth_piece
from symrep.symbolic.derived_laws import (
    LocationScale,
    Mixture,
    Normal,
    Transformed,
    Uniform,
    as_law,
    components,
)
from symrep.symbolic.functions import Sigmoid, Where, absolute, branched
from symrep.symbolic.kinks import kinks, polynomial_degree
from symrep.symbolic.laws import Binomial, Density, Law, Poisson
from symrep.symbolic.nodes import Average, substitute

_INVERTIBLE = (sp.exp, sp.log, sp.tanh, sp.atan, sp.sinh, sp.asinh, sp.erf, Sigmoid)


def relabelled(law: Law, h: sp.Symbol) -> Law:
    """A law whose draws tell as much about h. A function of y that has an inverse is undone, and an even one becomes
    a random sign."""
    if isinstance(law, Normal) and law.scale == 0:
        return _undone(law.centre, h)
    if not isinstance(law, Transformed) or isinstance(law.value, Law):
        return law
    x, undone = law.variable, _undone(law.value, law.variable, h)
    if isinstance(undone, Mixture):
        return Mixture([Transformed(side.centre, x, law.law) for side in undone.laws])
    is_rescaled = (
        not undone.has(h) and polynomial_degree(undone.mean, x) == 1 and undone.mean.diff(x).is_nonzero
    )
    return law.law if is_rescaled else Transformed(undone.mean, x, law.law)


def _undone(value: sp.Expr, *variables: sp.Symbol) -> Law:
    varying = [part for part in value.args if part.has(*variables)]
    if all(polynomial_degree(value, x) <= 1 for x in variables):
        return as_law(value)
    if len(variables) == 1 and value.diff(*variables).is_positive:
        return as_law(*variables)
    if len(varying) != 1:
        return as_law(value)
    [inner] = varying
    is_power = value.is_Pow and value.base == inner and value.exp.is_Rational
    if isinstance(value, sp.Abs | sp.cosh) or (is_power and value.exp.is_even):
        return Mixture([inner, -inner])
    if (
        value.is_Add
        or is_power
        or isinstance(value, _INVERTIBLE)
        or (value.is_Mul and (value / inner).is_nonzero)
    ):
        return _undone(inner, *variables)
    return as_law(value)


def listed_chances(law: Law, h: sp.Symbol) -> dict[sp.Expr, sp.Expr] | None:
    """The chance of each response, if there are only a few."""
    chances: dict[sp.Expr, sp.Expr] = {}
    for weight, own in components(law):
        if (found := _listed_chances(own, h)) is None:
            return None
        for value, chance in found:
            chances[value] = chances.get(value, sp.S.Zero) + weight * chance
    if not all(value.is_number for value in chances):
        raise InputError("bayes needs numbers for the few values of y: which numbers makes no difference")
    return chances


def _listed_chances(law: Law, h: sp.Symbol) -> list[tuple[sp.Expr, sp.Expr]] | None:
    match law:
        case Normal(scale=0):
            return _steps(branched(law.centre), h)
        case Transformed(args=(value, x, inner)):
            given = listed_chances(as_law(value), h if value.has(h) else x)
            return [(y, Average(chance, x, inner)) for y, chance in given.items()] if given else None
    return None


def _steps(formula: sp.Expr, h: sp.Symbol) -> list[tuple[sp.Expr, sp.Expr]] | None:
    """The values of a staircase, each with 1 on its own stair and 0 elsewhere."""
    if (
        polynomial_degree(formula, h, across_branches=True) > 0
        or (places := in_order(kinks(formula, h))) is None
    ):
        return None
    stairs = []
    for low, high in itertools.pairwise([-sp.oo, *places, sp.oo]):
        on_it = sp.S.One if high == sp.oo else Where(high - h, 1, 0)
        stairs.append(
            (
                smooth_piece(formula, h, point_between(low, high)),
                on_it if low == -sp.oo else Where(h - low, on_it, 0),
            )
        )
    return stairs


def is_count(law: Law) -> bool:
    return all(_is_count(own) for _, own in components(law))


def _is_count(law: Law) -> bool:
    if isinstance(law, Transformed):
        return isinstance(law.value, Law) and is_count(law.value)
    return isinstance(law, Poisson | Binomial) or (
        _is_point(law) and law.centre.is_Integer and law.centre >= 0
    )


def _is_point(law: Law) -> bool:
    return isinstance(law, Normal) and law.scale == 0


def chance_of_count(law: Law, y: sp.Symbol) -> sp.Expr:
    def own_chance(own: Law) -> sp.Expr:
        if isinstance(own, Transformed):
            return Average(chance_of_count(own.value, y), own.variable, own.law)
        if isinstance(own, Binomial):
            return Where(own.upper - y + sp.S.Half, own.density(y), 0)
        return own.density(y) if isinstance(own, Poisson) else Where(absolute(y - own.centre), 0, 1)

    return sp.Add(*(weight * own_chance(own) for weight, own in components(law)))


def continuous_parts(law: Law, h: sp.Symbol) -> Iterator[tuple[sp.Expr, Law]]:
    """Its components, with any line in a draw taken into that draw's location and scale."""
    for weight, own in components(law):
        if isinstance(own, Transformed) and isinstance(own.law, LocationScale) and (line := _line(own)):
            shift, slope = line
            own = own.law.func(*own.law.args[:-2], shift + slope * own.law.centre, abs(slope) * own.law.scale)
        if _is_point(own) and polynomial_degree(own.centre, h) > (not weight.has(h)):
            raise _not_covered()
        yield weight, own


def _line(law: Transformed) -> tuple[sp.Expr, sp.Expr] | None:
    """The value at 0 and the slope, if the law is that of a line in the draw."""
    value, x = as_law(law.value), law.variable
    if not (_is_point(value) and polynomial_degree(value.centre, x) == 1):
        return None
    return substitute(value.centre, {x: sp.S.Zero}), value.centre.diff(x)


def density(law: Law, y: sp.Expr, h: sp.Symbol) -> sp.Expr:
    def own_density(own: Law) -> sp.Expr:
        match own:
            case LocationScale():
                return own.widened_pdf(y)
            case Uniform(args=(low, high)):
                return Where(y - low, Where(high - y, 1 / (high - low), 0), 0)
            case Density():
                return own.normalised(branched(own.density(y)), y)
            case Transformed() if (line := _line(own)) and not _is_count(own.law):
                return density(own.law, (y - line[0]) / line[1], h) / abs(line[1])
            case Transformed(value=Law() as given) if not _is_point(given):
                return Average(density(given, y, h), own.variable, own.law)
        raise _not_covered()

    return sp.Add(*(weight * own_density(own) for weight, own in continuous_parts(law, h)))


def _not_covered() -> InputError:
    return InputError(
        "bayes does not cover this teacher: y must have a few values, between steps whose order is plain; or be a "
        "count; or have a density given h; or be a chain of invertible functions of such a y, of h, or of their size"
    )
