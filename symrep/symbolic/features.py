"""Where an integrand can be too sharp for nodes to find, although it is smooth.

A function such as exp or tanh changes where its argument is within about 1 of zero. A logarithm or a root changes
where its argument is smallest. So it is enough to resolve log(floor + argument**2), with a floor of 1 or of 0.
"""

import functools
from typing import NamedTuple

import sympy as sp

from symrep.symbolic.functions import (
    TINY,
    CommonScale,
    Cut,
    Either,
    IsNegative,
    Log1p,
    LogAddExp,
    SharpOnlyAt,
    Where,
    Whole,
    absolute,
)
from symrep.symbolic.kinks import MAX_KINKS, polynomial_degree
from symrep.symbolic.laws import Binomial, Counting, Density, Finite, Law, Normaliser, Poisson, Table
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Argmin, Average, Binder, Root, substitute
from symrep.symbolic.reduction import linear_zero

_NEVER_SHARP = (sp.sin, sp.cos, sp.tan, Where, Either, CommonScale, IsNegative, Whole, Cut)


class Least(Binder):
    """The least value of the body among the points of a `Finite` or a `Table`."""


class Feature(NamedTuple):
    """A function's argument, near whose zeros the integrand may change quickly.

    It `is_sharp` if the function is like exp or tanh, with a floor of 1, and not singular like a logarithm.
    `spread` is the width over which inner averages smooth the change.
    """

    argument: sp.Expr
    is_sharp: bool
    spread: sp.Expr = sp.S.Zero

    @property
    def size(self) -> sp.Expr:
        return self.argument**2 + self.spread**2 + (1 if self.is_sharp else TINY**2)


def features(body: sp.Expr, variable: sp.Symbol) -> list[Feature]:
    """Those that vary with `variable`, the sharp ones first."""
    found = [feature for feature in _features(body) if variable in feature.argument.free_symbols]
    return sorted(found, key=lambda feature: not feature.is_sharp)


def landmarks(body: sp.Expr, variable: sp.Symbol) -> list[sp.Expr]:
    """Places to cut an average at, if a formula gives them: a linear argument's zero, a quadratic one's vertex."""
    found = set()
    for argument, _, spread in features(body, variable):
        degree = polynomial_degree(argument, variable)
        line = argument.diff(variable) if degree == 2 else argument
        if degree <= 2 and spread == 0 and line.diff(variable) != 0:
            found.add(linear_zero(line, variable))
    return sorted(found, key=sp.default_sort_key)[:MAX_KINKS]


@functools.cache
def _features(expression: sp.Basic) -> tuple[Feature, ...]:
    match expression:
        case Normaliser() | Average(law=Counting()):
            return ()
        case SharpOnlyAt(args=(_, argument)):
            return (_normalised(argument, is_sharp=True),)
        case Average(args=(body, variable, law)):
            inner = _features(body) + (_features(law.density(variable)) if isinstance(law, Density) else ())
            return tuple(_averaged(feature, variable, law) for feature in inner)
        case Argmin() | Root():
            there, condition = {expression.variable: expression}, expression.condition
            # Where the condition's slope all but vanishes, the solution moves fast or is about to jump.
            is_curved = polynomial_degree(condition, expression.variable, across_branches=True) > 1
            slope = _small_factors(differentiate(condition, expression.variable)) if is_curved else []
            return tuple(
                Feature(substitute(argument, there), is_sharp, substitute(spread, there))
                for argument, is_sharp, spread in (*_features(condition), *slope)
            )
    found = [feature for argument in expression.args for feature in _features(argument)]
    match expression:
        case sp.Pow(args=(base, power)) if not (power.is_Integer and power > 0):
            found += _small_factors(base) + [_normalised(power, is_sharp=True)] * (not power.is_number)
        case sp.log(args=(argument,)):
            found += _small_factors(argument)
        case LogAddExp(args=(a, b)):
            found.append(_normalised(a - b, is_sharp=True))
        case Log1p(args=(argument,)):
            found.append(_normalised(1 + argument, is_sharp=False))
        case sp.Function(args=(argument,)) if not isinstance(expression, _NEVER_SHARP):
            found.append(_normalised(argument, is_sharp=True))
    return tuple(dict.fromkeys(found))


def _small_factors(product: sp.Expr) -> list[Feature]:
    """A function that is small has a feature of its own. What else can be small is a sum or a variable."""
    if product.is_Mul or product.is_Pow or isinstance(product, Where):
        parts = product.args if product.is_Mul else product.args[:1] if product.is_Pow else product.args[1:]
        return [feature for part in parts for feature in _small_factors(part)]
    return [_normalised(product, is_sharp=False)] if product.is_Add or product.is_Symbol else []


def _normalised(argument: sp.Expr, *, is_sharp: bool) -> Feature:
    """Without its sign or a modest factor, so that a function and its derivatives share one."""
    factor, rest = argument.as_content_primitive()
    argument = rest if sp.Rational(1, 4) <= factor <= 4 else argument
    return Feature(-argument if argument.could_extract_minus_sign() else argument, is_sharp)


def _averaged(feature: Feature, variable: sp.Symbol, law: Law) -> Feature:
    """What is left of a feature outside an average."""
    argument, is_sharp, spread = feature
    if variable not in argument.free_symbols | spread.free_symbols:
        return feature
    if isinstance(
        law, Finite
    ):  # a point at which the argument is constant, as a spike's is, would hide the others
        moving = [x for x in law.points if not substitute(argument, {variable: x}).is_number]
        law = Finite(moving) if 0 < len(moving) < len(law.points) else law
    if isinstance(law, Finite | Table):
        return Feature(Least(absolute(argument) + spread, variable, law), is_sharp)
    first, second = ({variable: point} for point in _typical(law))
    width = absolute(substitute(argument, first) - substitute(argument, second))
    return Feature(substitute(argument, first), is_sharp, substitute(spread, first) + width)


def _typical(law: Law) -> tuple[sp.Expr, sp.Expr]:
    """Two points about one width apart. They are sevenths, so that no symmetry of a formula makes them alike."""
    if isinstance(law, Binomial | Poisson):
        return law.mean, law.mean + 1
    if law.lower.is_infinite and law.upper.is_infinite:
        return -sp.Rational(3, 7), sp.Rational(4, 7)
    if law.lower.is_infinite or law.upper.is_infinite:
        end, side = (law.upper, -1) if law.lower.is_infinite else (law.lower, 1)
        return end + side * sp.Rational(4, 7), end + side * sp.Rational(11, 7)
    return (5 * law.lower + 2 * law.upper) / 7, (2 * law.lower + 5 * law.upper) / 7
