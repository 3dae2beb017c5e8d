"""Lowering for a free energy whose integrands are not known: each average is adaptive, and carried in logarithms."""

from typing import NamedTuple

import sympy as sp

from symrep.compiler import graph
from symrep.compiler.graph import (
    INFINITY,
    ONE,
    ZERO,
    Monitor,
    Node,
    call,
    constant,
    greater,
    node,
    where,
    with_derivative,
)
from symrep.compiler.lowering import Scope, clipped, moving_with, poisson_score
from symrep.numeric.layout import ANCHOR, OFFSET, POINT, WEIGHT
from symrep.symbolic.anchoring import anchored
from symrep.symbolic.exponents import (
    LOG_OF_ZERO,
    Exponent,
    LogAbs,
    Mantissa,
    exponent_slope_bound,
    in_logarithms,
    is_exponential,
    split,
)
from symrep.symbolic.features import Least, features, landmarks
from symrep.symbolic.functions import Expm1, Log1p, OnFixedRules, branched
from symrep.symbolic.kinks import is_zero, polynomial_degree
from symrep.symbolic.laws import Binomial, Coordinate, Density, Gaussian, Law, Normaliser, Poisson
from symrep.symbolic.nodes import Average, Binder, substitute
from symrep.symbolic.system import prepared

# How many of a law's widths its tails are searched for mass, if the integrand is_exponential, and for any density.
_FARTHEST_DRIFT, _DENSITY_DRIFT = constant(10**5), constant(10**13)
# A cut further than this from a normal law's centre is irrelevant, and its derivative may overflow.
_FARTHEST_CUT = 10**8
_HIGHEST_DEGREE = 4
_ANALYTIC = (sp.sin, sp.cos, sp.log, Expm1)

Scaled = tuple[Node, Node]  # a mantissa and an exponent


class _Extent(NamedTuple):
    """Where a law lies, and how many widths from there an integrand's mass may be."""

    centre: Node
    width: Node
    drift: Node


class AdaptiveScope(Scope):
    def __init__(self, values: dict[sp.Symbol, Node]) -> None:
        super().__init__(values)
        self._averages: dict[sp.Expr, Scaled] = {}

    def value(self, expression: sp.Expr) -> Node:
        return self(in_logarithms(expression))

    def _lower(self, expression: sp.Basic) -> Node:
        match expression:
            case Average() | Normaliser():
                mantissa, exponent = self._scaled_average(expression)
                return mantissa * _exp(exponent)
            case Mantissa(args=(average,)) | Exponent(args=(average,)):
                mantissa, exponent = self._scaled_average(average)
                return mantissa if isinstance(expression, Mantissa) else exponent
            case OnFixedRules(args=(smooth,)):
                return Scope(self.values)(smooth)
            case LogAbs():
                return self(expression.spelled_out())
            case Least(args=(body, variable, law)):
                rule, point, _ = self._listed(body, variable, law)
                return -graph.largest(rule, -self.binding(variable, point).value(body))
        return super()._lower(expression)

    def _scaled_average(self, average: Average | Normaliser) -> Scaled:
        if average not in self._averages:
            if isinstance(average, Normaliser):
                [law] = average.args
                _, self._averages[average] = self._over_density(sp.S.One, law.variable, law)
            else:
                self._averages[average] = self._mean(*average.args)
        return self._averages[average]

    def _mean(self, body: sp.Expr, variable: sp.Symbol, law: Law) -> Scaled:
        match law:
            case Gaussian():
                return self._over_normal(body, variable)
            case Density():
                (mantissa, exponent), (mass, scale) = self._over_density(body, variable, law)
                return mantissa / mass, exponent - scale
            case Binomial() | Poisson():
                return self._over_counts(body, variable, law)
            case Coordinate():
                return self._over_coordinate(body, variable, law), ZERO
        rule, point, weight = self._listed(body, variable, law)
        inside = self.binding(variable, point)
        if not is_exponential(body):
            # The body need not be defined at a point of no weight.
            term = inside.value(body)
            term = where(
                greater(INFINITY, graph.size(term)), term, where(node("==", weight, ZERO), ZERO, term)
            )
            return graph.total(rule, weight * term), ZERO
        mantissa, scale = map(inside, split(body))
        # A point of no weight must not set the exponent.
        scale = where(node("==", weight, ZERO), inside(LOG_OF_ZERO), scale)
        return graph.integral(rule, weight * mantissa, scale, Monitor(ZERO, ZERO))

    def _over_normal(self, body: sp.Expr, variable: sp.Symbol) -> Scaled:
        anchor, body = anchored(body, variable)
        origin = self.value(anchor)
        bound = exponent_slope_bound(body, variable) if is_exponential(body) else sp.S.Zero
        drift = _FARTHEST_DRIFT if bound == sp.oo else self.value(bound)
        loop = _Loop(self, [body], variable, Gaussian(), _Extent(-origin, ONE, drift))
        log_density = Scope({variable: origin + loop.point})(Gaussian().log_density(variable))
        return loop.integral(*loop.scaled(body), log_density)

    def _over_density(self, body: sp.Expr, variable: sp.Symbol, law: Density) -> tuple[Scaled, Scaled]:
        """The integral of `body` against the density, and that of the density alone."""
        density = prepared(law.density(variable))
        centre = call("inside", ZERO, self.value(law.lower), self.value(law.upper))
        loop = _Loop(self, [body, density], variable, law, _Extent(centre, ONE, _DENSITY_DRIFT))
        (height, log_height), (mantissa, scale) = loop.scaled(density), loop.scaled(body)
        # The body need not be defined where the density is 0.
        term = where(node("==", height, ZERO), ZERO, height * mantissa)
        return loop.integral(term, scale, log_height), loop.integral(height, ZERO, log_height)

    def _over_counts(self, body: sp.Expr, variable: sp.Symbol, law: Binomial | Poisson) -> Scaled:
        mean = self.value(law.mean)
        extent = _Extent(mean, call("sqrt", mean) + 1, _FARTHEST_DRIFT if is_exponential(body) else ZERO)
        loop = _Loop(self, [body], variable, law, extent)
        log_chance = _log_poisson(loop.point, mean)
        if isinstance(law, Binomial):
            # Unlike factorials, the chances of Poisson counts keep their digits for a large n.
            n, failures = self.value(law.upper), self.value(law.failures.mean)
            log_chance += _log_poisson(n - loop.point, failures) - _log_poisson(n, n)
        return loop.integral(*loop.scaled(body), log_chance)


class _Loop:
    """The panels for integrands made of `factors`."""

    def __init__(
        self,
        scope: AdaptiveScope,
        factors: list[sp.Expr],
        variable: sp.Symbol,
        law: Law,
        extent: _Extent,
    ) -> None:
        whole, ends = sp.Tuple(*factors), [law.lower, law.upper]
        corners = scope.corners(variable, *factors)
        places = [*corners, *(place for place in landmarks(whole, variable) if place not in corners)]
        reach = constant(_FARTHEST_CUT) if isinstance(law, Gaussian) else INFINITY
        cuts = [clipped(scope.value(place), reach) for place in places]
        moving, marks = cuts[: len(corners)], cuts[len(corners) :]
        detail = (
            "panels" if law.is_continuous else "counts",
            len(moving),
            *scope.identity(sp.Tuple(whole, law), variable),
        )
        self._rule = rule = node(
            "rule", *moving, *map(scope.value, ends), extent.centre, extent.width, detail=detail
        )
        self.point, self._weight = node("entry", rule, detail=POINT), ONE
        self._inside = scope.binding(variable, self.point)
        seen = features(whole, variable)
        if law.is_continuous:
            if moving:
                self._weight = moving_with(node("entry", rule, detail=WEIGHT), rule, moving)
            parts = [
                *(part for factor in factors for part in split(factor)),
                *(in_logarithms(f.size) for f in seen),
            ]
            anchors = [
                *zip(places, cuts, strict=True),
                *((x, scope.value(x)) for x in ends if not x.is_infinite),
            ]
            for part in _outside_nodes(sp.Tuple(*parts)):
                self._keep_digits(part, variable, anchors)
        sharp, singular = (
            tuple(
                call("log", self._inside.value(feature.size)) for feature in seen if feature.is_sharp == kind
            )
            for kind in (True, False)
        )
        self._monitor = Monitor(ZERO, extent.drift, tuple(marks), sharp, singular)

    def _keep_digits(self, part: sp.Expr, variable: sp.Symbol, anchors: list[tuple[sp.Expr, Node]]) -> None:
        """Near a cut or an end at which it vanishes, a part such as 1 - z**2 is computed as its Taylor series.

        The series is in the node's offset from that place, which the rule knows to more digits than z itself has.
        """
        whole = 1 + part.args[0] if isinstance(part, Log1p) else part
        degree = polynomial_degree(whole, variable)
        is_plain = degree <= _HIGHEST_DEGREE or all(
            isinstance(f, _ANALYTIC) for f in whole.atoms(sp.Function)
        )
        if not (degree and is_plain and isinstance(whole, (sp.Add, *_ANALYTIC))) or whole.has(Binder):
            return
        anchor, offset = (node("entry", self._rule, detail=row) for row in (ANCHOR, OFFSET))
        for place, cut in anchors:
            if place == 0 or not is_zero(substitute(whole, {variable: place})):
                continue
            orders = range(1, int(min(degree, _HIGHEST_DEGREE)) + 1)
            terms = [substitute(whole.diff(variable, k), {variable: place}) / sp.factorial(k) for k in orders]
            if sp.Tuple(*terms).has(sp.zoo, sp.nan):
                continue
            series, is_near = ZERO, node("==", anchor, cut)
            for term in reversed(terms):
                series = (series + self._inside.value(branched(term))) * offset
            if degree > _HIGHEST_DEGREE:
                # A series that is cut short is used only where it is the plain value to within that one's rounding.
                slope = self._inside.value(branched(terms[0]))
                moved = self._inside(whole) - slope * (self.point - anchor - offset)
                is_same = greater(call("ROUNDING") * graph.size(slope * cut) * 2, graph.size(series - moved))
                is_near = node("and", is_near, is_same)
            plain, near = self._inside(part), call("log", series) if isinstance(part, Log1p) else series
            self._inside.define(part, with_derivative(where(is_near, near, plain), (plain, ONE)))

    def scaled(self, expression: sp.Expr) -> Scaled:
        """An undefined exponent is moved to the mantissa, so that the weight at such a node stays known."""
        mantissa, scale = map(self._inside, split(expression))
        if scale.op == "constant":
            return mantissa, scale
        is_defined = node("==", scale, scale)
        return where(is_defined, mantissa, call("nan")), where(is_defined, scale, ZERO)

    def integral(self, mantissa: Node, scale: Node, log_density: Node) -> Scaled:
        term = self._weight * mantissa
        return graph.integral(self._rule, term, scale + log_density, self._monitor._replace(term=term))


def _outside_nodes(expression: sp.Basic) -> list[sp.Expr]:
    """The parts that are inside no node, each before those that hold it."""
    found: dict[sp.Expr, None] = {}

    def visit(part: sp.Basic) -> None:
        if part not in found and not isinstance(part, Binder | Normaliser):
            for argument in part.args:
                visit(argument)
            found[part] = None

    visit(expression)
    return list(found)


def _log_poisson(count: Node, mean: Node) -> Node:
    # At a mean of 0, the score of the count 0 would be 0/0.
    slope = where(greater(count, ZERO), poisson_score(count, mean), poisson_score(ZERO, mean))
    return with_derivative(call("log_poisson", count, mean), (mean, slope))


def _exp(exponent: Node) -> Node:
    return ONE if exponent is ZERO else call("exp", exponent)
