"""A `LogIntegral` and its moments as the compiler takes them: in closed form where the law allows, else as averages.

The tilted law is cut into parts, each with a weight, a mean and a variance. An atom is a part. So is each stretch over
which the tilted density is a Gaussian one, which covers normal, Laplace, uniform and exponential laws under any
piecewise quadratic body. What is left is a part whose three numbers are averages.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import sympy as sp

from symrep.symbolic import rules
from symrep.symbolic.closed import in_order, point_between, smooth_piece
from symrep.symbolic.derived_laws import Laplace, Normal, Student, Transformed, Uniform, components
from symrep.symbolic.functions import (
    ErfcDecay,
    ErfcExcess,
    Expm1,
    LogAddExp,
    LogErfc,
    Regimes,
    Sigmoid,
    branched,
    log_of_chance,
    rebuilt,
)
from symrep.symbolic.kinks import kinks, polynomial_degree
from symrep.symbolic.laws import Density, Gaussian, Law, Normaliser
from symrep.symbolic.named import differentiate, inlined
from symrep.symbolic.nodes import Average, Binder, LogIntegral, TiltedMean, Tilting, renamed, substitute


class Part(NamedTuple):
    log_weight: sp.Expr
    mean: sp.Expr
    variance: sp.Expr

    def times(self, factor: sp.Expr) -> "Part":
        return self._replace(log_weight=self.log_weight + log_of_chance(factor))


@functools.cache
def without_log_integrals(expression: sp.Basic) -> sp.Basic:
    expression = rebuilt(expression, [without_log_integrals(argument) for argument in expression.args])
    if not isinstance(expression, Tilting):
        return expression
    whole = _whole(*expression.args)
    return {LogIntegral: whole.log_weight, TiltedMean: whole.mean}.get(type(expression), whole.variance)


@rules.derivative.register(Tilting)
def _derivative(node: Tilting, symbol: sp.Symbol) -> sp.Expr:
    return differentiate(without_log_integrals(node), symbol)


def _whole(body: sp.Expr, x: sp.Symbol, law: Law) -> Part:
    return _merged([part.times(chance) for chance, own in components(law) for part in _parts(body, x, own)])


def _merged(parts: list[Part]) -> Part:
    """By halves. The variance is a sum of positive terms, so it keeps its digits when one half has all the weight."""
    if len(parts) == 1:
        return parts[0]
    a, b = _merged(parts[: len(parts) // 2]), _merged(parts[len(parts) // 2 :])
    lead = a.log_weight - b.log_weight
    first, second = Sigmoid(lead), Sigmoid(-lead)
    return Part(
        LogAddExp(a.log_weight, b.log_weight),
        first * a.mean + second * b.mean,
        first * a.variance + second * b.variance + first * second * (a.mean - b.mean) ** 2,
    )


def _parts(body: sp.Expr, x: sp.Symbol, law: Law) -> list[Part]:
    if isinstance(law, Normal) and law.scale == 0:
        return [Part(substitute(body, {x: law.centre}), law.centre, sp.S.Zero)]
    if isinstance(law, Student) and polynomial_degree(body, x) <= 2:
        law = law.scale_mixture(sp.Dummy("tau", positive=True))
    value, draw, drawn_from = x, x, law
    if isinstance(law, Transformed):
        value, draw, drawn_from = renamed(law, body.free_symbols | {x}).args
    if isinstance(value, Law):  # which may be closed, given the first draw
        return [_averaged(_whole(body, x, value), draw, drawn_from)]
    weight = branched(inlined(sp.exp(substitute(body, {x: value}))))
    if closed := _gaussian_stretches(weight, branched(value), draw, drawn_from):
        return closed
    return [_averaged(Part(body, x, sp.S.Zero), x, law)]


def _is_bell(exponent: sp.Expr, x: sp.Symbol) -> bool:
    return polynomial_degree(exponent, x) == 2 and bool(exponent.diff(x, 2).is_negative)


def _averaged(part: Part, x: sp.Symbol, law: Law) -> Part:
    weight = sp.exp(part.log_weight)
    total = Average(weight, x, law)
    mean = Average(weight * part.mean, x, law) / total
    return Part(
        sp.log(total), mean, Average(weight * (part.variance + (part.mean - mean) ** 2), x, law) / total
    )


def _gaussian_stretches(weight: sp.Expr, value: sp.Expr, x: sp.Symbol, law: Law) -> list[Part] | None:
    """The parts of the law of `value`, a broken line in x."""
    if (form := _density(law, x)) is None or polynomial_degree(value, x, across_branches=True) > 1:
        return None
    density, lower, upper = form
    integrand = weight * density
    if any(x in node.free_symbols for node in integrand.atoms(Binder)):
        return None
    inside = [at for at in kinks(integrand + value, x) if not (_is_below(at, lower) or _is_below(upper, at))]
    places = in_order(inside)
    if places is None or (places and not (_is_below(lower, places[0]) and _is_below(places[-1], upper))):
        return None
    parts = []
    for low, high in itertools.pairwise([lower, *places, upper]):
        line = smooth_piece(value, x, point_between(low, high))
        for height, exponent in _terms(smooth_piece(integrand, x, point_between(low, high)), x):
            if not _is_bell(exponent, x) or x in height.free_symbols or height.could_extract_minus_sign():
                return None
            log_weight, mean, variance = _bell(height, exponent, x, low, high)
            parts.append(Part(log_weight, substitute(line, {x: mean}), line.diff(x) ** 2 * variance))
    return parts


def _is_below(a: sp.Expr, b: sp.Expr) -> bool:
    """Whether a is known to be at most b."""
    return a == -sp.oo or b == sp.oo or bool((b - a).is_nonnegative)


def _density(law: Law, x: sp.Symbol) -> tuple[sp.Expr, sp.Expr, sp.Expr] | None:
    """With the ends of its range."""
    match law:
        case Gaussian():
            return law.density(x), -sp.oo, sp.oo
        case Normal() | Laplace():
            return law.widened_pdf(x), -sp.oo, sp.oo
        case Uniform(args=(low, high)):
            return 1 / (high - low), low, high
        case Density():
            return branched(law.density(x)) / Normaliser(law), law.lower, law.upper
    return None


def _terms(piece: sp.Expr, x: sp.Symbol) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """A sum as its terms, each a height times the exponential of an exponent."""
    if piece.is_Add and x in piece.free_symbols:
        for term in piece.args:
            yield from _terms(term, x)
    elif piece.is_Mul:
        for choice in itertools.product(*(_terms(factor, x) for factor in piece.args)):
            heights, exponents = zip(*choice, strict=True)
            yield sp.Mul(*heights), sp.Add(*exponents)
    elif piece != 0:
        yield (sp.S.One, piece.args[0]) if isinstance(piece, sp.exp) else (piece, sp.S.Zero)


def _bell(height: sp.Expr, exponent: sp.Expr, x: sp.Symbol, low: sp.Expr, high: sp.Expr) -> Part:
    """A Gaussian between two places. Completing its square in factors leaves no large terms to cancel."""
    constant, varying = exponent.as_independent(x, as_Add=True)
    hidden = _Constants(x)
    quadratic = hidden(varying)
    level, slope, precision = (
        part.subs(x, 0) for part in (quadratic, quadratic.diff(x), -quadratic.diff(x, 2))
    )
    peak, centre, variance = (
        hidden.revealed(sp.factor(part))
        for part in (level + slope**2 / (2 * precision), slope / precision, 1 / precision)
    )
    whole = Part(constant + peak + sp.log(2 * sp.pi) / 2, centre, variance)

    def beyond(place: sp.Expr, side: int) -> Part:
        return _tail(whole, place, substitute(exponent, {x: place}), side)

    if low == -sp.oo:
        part = whole if high == sp.oo else beyond(high, -1)
    elif high == sp.oo:
        part = beyond(low, 1)
    else:
        ways = _without(beyond(low, 1), beyond(high, 1)), _without(beyond(high, -1), beyond(low, -1))
        part = Part(*(Regimes(low + high - 2 * centre, *pair) for pair in zip(*ways, strict=True)))
    return part.times(hidden.revealed(sp.factor(hidden(height) ** 2 / precision)) ** sp.S.Half)


def _tail(whole: Part, place: sp.Expr, exponent_there: sp.Expr, side: int) -> Part:
    """What lies on one side of a place. If that is a far tail, it is measured from the place and not from the peak."""
    width = sp.sqrt(2 * whole.variance)
    distance = side * (place - whole.mean) / width
    decay, excess = ErfcDecay(distance), ErfcExcess(distance)
    t = 1 / (2 * Regimes(distance - 1, distance**2, 1))
    series = t * (1 - t * (6 - t * (50 - 518 * t)))  # of the variance, whose closed form cancels far out
    return Part(
        Regimes(
            distance - 1,
            exponent_there - sp.log(sp.sqrt(2) * decay),
            whole.log_weight + LogErfc(distance) - sp.log(2),
        ),
        Regimes(distance - 1, place + side * width * excess, whole.mean + side * width * decay),
        whole.variance * Regimes(distance - 70, series, 1 - 2 * decay * excess),
    )


def _without(whole: Part, removed: Part) -> Part:
    gap = removed.log_weight - whole.log_weight
    odds = 1 / Expm1(-gap)  # of what is removed against what is left
    shift = whole.mean - removed.mean
    return Part(
        whole.log_weight + sp.log(-Expm1(gap)),
        whole.mean + odds * shift,
        whole.variance + odds * (whole.variance - removed.variance - (1 + odds) * shift**2),
    )


class _Constants:
    """Puts a symbol for each part that is free of x, so that factoring is quick and multiplies nothing out."""

    def __init__(self, x: sp.Symbol) -> None:
        self._x, self._symbols = x, dict[sp.Expr, sp.Dummy]()

    def __call__(self, node: sp.Expr) -> sp.Expr:
        if node.is_Rational or node == self._x:
            return node
        if node.is_Mul:
            return sp.Mul(*map(self, node.args))
        if node.is_Pow and node.exp.is_Integer:
            return self(node.base) ** node.exp
        if node.is_Pow and node.exp.is_Rational:
            return self._symbol(node.base ** sp.Rational(1, node.exp.q)) ** node.exp.p
        if self._x not in node.free_symbols:
            return self._symbol(node)
        constant, varying = node.as_independent(self._x, as_Add=True)
        return self(constant) + sp.Add(*map(self, sp.Add.make_args(varying)))

    def _symbol(self, node: sp.Expr) -> sp.Dummy:
        return self._symbols.setdefault(node, sp.Dummy(f"constant{len(self._symbols)}"))

    def revealed(self, expression: sp.Expr) -> sp.Expr:
        return expression.xreplace({symbol: node for node, symbol in self._symbols.items()})
