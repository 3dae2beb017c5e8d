"""Lowering for a free energy of which nothing is known: each average is adaptive, and carried in logarithms."""

import sympy as sp

from symrep.codegen import graph
from symrep.codegen.graph import INFINITY, ONE, ZERO, Node, call, constant, greater, held, node, where
from symrep.codegen.lowering import Scope, moving_with
from symrep.numeric.layout import ANCHOR, OFFSET, POINT, WEIGHT
from symrep.symbolic.anchoring import anchored
from symrep.symbolic.exponents import NO_SIZE, Exponent, LogSize, Mantissa, carried, grows, split
from symrep.symbolic.features import Least, features, landmarks
from symrep.symbolic.functions import Log1p, branched
from symrep.symbolic.kinks import is_zero, kinks, polynomial_degree
from symrep.symbolic.laws import Binomial, Density, Gaussian, Law, Poisson
from symrep.symbolic.nodes import Average, Binder, Mass, substitute
from symrep.symbolic.system import prepared

# How far a tail is searched for mass, as the logarithm of a number of widths. A density's may be anywhere.
_GROWING_HORIZON, _DENSITY_HORIZON = 12, 30
# A cut further than this from a normal law's centre is irrelevant, and its derivative may overflow.
_FARTHEST_CUT = 10**8
_HIGHEST_DEGREE = 4

Scaled = tuple[Node, Node]  # a mantissa and an exponent


class AdaptiveScope(Scope):
    def __init__(self, values: dict[sp.Symbol, Node]) -> None:
        super().__init__(values)
        self._averages: dict[sp.Expr, Scaled] = {}

    def value(self, expression: sp.Expr) -> Node:
        return self(carried(expression))

    def _lower(self, expression: sp.Basic) -> Node:
        match expression:
            case Average() | Mass():
                mantissa, exponent = self._scaled_average(expression)
                return mantissa * _exp(exponent)
            case Mantissa(args=(average,)):
                return self._scaled_average(average)[0]
            case Exponent(args=(average,)):
                return self._scaled_average(average)[1]
            case LogSize():
                return self(expression.spelled_out())
            case Least(args=(body, variable, law)):
                rule, point, _ = self._listed(body, variable, law)
                return -graph.largest(rule, -self.binding(variable, point).value(body))
        return super()._lower(expression)

    def _scaled_average(self, average: Average | Mass) -> Scaled:
        if average not in self._averages:
            if isinstance(average, Mass):
                [law] = average.args
                self._averages[average] = self._over_density(sp.S.One, law.args[1], law)[1]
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
        rule, point, weight = self._listed(body, variable, law)
        inside = self.binding(variable, point)
        if not grows(body):
            return graph.total(rule, weight * inside.value(body)), ZERO
        mantissa, scale = map(inside, split(body))
        # A point of no weight must not set the exponent.
        scale = where(node("==", weight, ZERO), inside(NO_SIZE), scale)
        return graph.integral(rule, weight * mantissa, scale, ZERO, (), 0)

    def _over_normal(self, body: sp.Expr, variable: sp.Symbol) -> Scaled:
        anchor, body = anchored(body, variable)
        origin = self.value(anchor)
        loop = _Loop(
            self, [body], variable, (-sp.oo, sp.oo), (-origin, ONE), horizon=_GROWING_HORIZON * grows(body)
        )
        z = origin + loop.point
        return loop.integral(*loop.scaled(body), -(z * z + call("log", call("pi") * 2)) / 2)

    def _over_density(self, body: sp.Expr, variable: sp.Symbol, law: Density) -> tuple[Scaled, Scaled]:
        """The integral of `body` against the density, and that of the density alone."""
        density = prepared(law.density(variable))
        centre = call("inside", ZERO, self.value(law.lower), self.value(law.upper))
        loop = _Loop(self, [body, density], variable, (law.lower, law.upper), (centre, ONE), _DENSITY_HORIZON)
        (height, log_height), (mantissa, scale) = loop.scaled(density), loop.scaled(body)
        # The body need not be defined where the density is 0.
        term = where(node("==", height, ZERO), ZERO, height * mantissa)
        return loop.integral(term, scale, log_height), loop.integral(height, ZERO, log_height)

    def _over_counts(self, body: sp.Expr, variable: sp.Symbol, law: Binomial | Poisson) -> Scaled:
        mean, most = self.value(sp.Mul(*law.args)), law.args[0] if isinstance(law, Binomial) else sp.oo
        shape, horizon = (mean, call("sqrt", mean) + 1), _GROWING_HORIZON * grows(body)
        loop = _Loop(self, [body], variable, (sp.S.Zero, most), shape, horizon, law)
        log_chance = _log_poisson(loop.point, mean)
        if isinstance(law, Binomial):
            # Two Poisson counts, given their sum. Unlike factorials, these keep their digits for a large n.
            n, failures = self.value(most), self.value(most * (1 - law.args[1]))
            log_chance += _log_poisson(n - loop.point, failures) - _log_poisson(n, n)
        return loop.integral(*loop.scaled(body), log_chance)


class _Loop:
    """The panels for integrands made of `factors`, between `ends`. The law's `shape` is its centre and width."""

    def __init__(
        self,
        scope: AdaptiveScope,
        factors: list[sp.Expr],
        variable: sp.Symbol,
        ends: tuple[sp.Expr, sp.Expr],
        shape: tuple[Node, Node],
        horizon: int,
        counts: Law | None = None,
    ) -> None:
        whole = sp.Tuple(*factors)
        corners = sorted(
            {kink for factor in factors for kink in kinks(factor, variable)}, key=sp.default_sort_key
        )
        places = [*corners, *(place for place in landmarks(whole, variable) if place not in corners)]
        cuts = [scope.value(place) for place in places]
        if len(factors) == 1 and counts is None:
            cuts = [where(greater(constant(_FARTHEST_CUT), graph.size(cut)), cut, INFINITY) for cut in cuts]
        arguments = [*cuts, *map(scope.value, ends), *shape, constant(horizon)]
        identity = scope.identity(sp.Tuple(whole, *ends, counts or 0), variable)
        kind = "panels" if counts is None else "counts"
        self._rule = rule = node("rule", *arguments, detail=(kind, (len(cuts), len(corners)), *identity))
        self.point = node("entry", rule, detail=POINT)
        moving = [] if counts else cuts[: len(corners)]
        self._presence = moving_with(node("entry", rule, detail=WEIGHT), rule, moving) if moving else ONE
        self._inside = scope.binding(variable, self.point)
        seen = features(whole, variable)
        if counts is None:
            parts = [part for factor in factors for part in split(factor)]
            anchors = [(place, cut) for place, cut in zip(places, cuts, strict=True)]
            anchors += [(end, scope.value(end)) for end in ends if end.is_finite is not False]
            for part in _outside_nodes(sp.Tuple(*parts, *(carried(feature.size) for feature in seen))):
                self._keep_digits(part, variable, anchors)
        self._sharp = sum(feature.is_sharp for feature in seen)
        self._features = [call("log", self._inside.value(feature.size)) for feature in seen]

    def _keep_digits(self, part: sp.Expr, variable: sp.Symbol, anchors: list[tuple[sp.Expr, Node]]) -> None:
        """Near an anchor at which it vanishes, a polynomial is computed from the distance to that anchor."""
        polynomial = 1 + part.args[0] if isinstance(part, Log1p) else part
        if not (
            polynomial.is_Add and 1 <= (degree := polynomial_degree(polynomial, variable)) <= _HIGHEST_DEGREE
        ):
            return
        anchor, offset = (node("entry", self._rule, detail=row) for row in (ANCHOR, OFFSET))
        for place, cut in anchors:
            if is_zero(substitute(polynomial, {variable: place})):
                series = ZERO
                for k in range(int(degree), 0, -1):
                    coefficient = substitute(polynomial.diff(variable, k), {variable: place}) / sp.factorial(
                        k
                    )
                    series = (series + self._inside.value(branched(coefficient))) * offset
                plain = self._inside(part)
                near = call("log", series) if isinstance(part, Log1p) else series
                self._inside.define(part, held(where(node("==", anchor, cut), near, plain), (plain, ONE)))

    def scaled(self, expression: sp.Expr) -> Scaled:
        """An undefined exponent is moved to the mantissa, so that the weight at such a node stays known."""
        mantissa, scale = map(self._inside, split(expression))
        if scale.op == "constant":
            return mantissa, scale
        is_defined = node("==", scale, scale)
        return where(is_defined, mantissa, call("nan")), where(is_defined, scale, ZERO)

    def integral(self, mantissa: Node, scale: Node, log_density: Node) -> Scaled:
        term = self._presence * mantissa
        return graph.integral(self._rule, term, scale + log_density, term, self._features, self._sharp)


def _outside_nodes(expression: sp.Basic) -> list[sp.Expr]:
    """The parts that are inside no node, each before those that hold it."""
    found: dict[sp.Expr, None] = {}

    def visit(part: sp.Basic) -> None:
        if part not in found and not isinstance(part, Binder | Mass):
            for argument in part.args:
                visit(argument)
            found[part] = None

    visit(expression)
    return list(found)


def _log_poisson(count: Node, mean: Node) -> Node:
    slope = where(greater(count, ZERO), count / mean, ZERO) - 1
    return held(call("log_poisson", count, mean), (mean, slope))


def _exp(exponent: Node) -> Node:
    return ONE if exponent is ZERO else call("exp", exponent)
