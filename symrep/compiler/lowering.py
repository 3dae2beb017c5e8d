"""Lowering: SymPy expressions become graphs. An expression that has no case here is refused."""

import functools
import itertools
import math
from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import Self

import sympy as sp

from symrep.compiler import graph
from symrep.compiler.graph import (
    INFINITY,
    ONE,
    ZERO,
    Node,
    call,
    constant,
    greater,
    node,
    where,
    with_derivative,
)
from symrep.errors import InputError
from symrep.numeric.layout import FLUX, KINK, MOST_QUADRATURE_DIMENSIONS, POINT, SAMPLE, WEIGHT
from symrep.symbolic import functions
from symrep.symbolic.anchoring import anchored
from symrep.symbolic.functions import Sigmoid, Where, branched
from symrep.symbolic.joint import Joint
from symrep.symbolic.kinks import breakpoints, kinks, on_branch, polynomial_degree
from symrep.symbolic.laws import (
    Binomial,
    Coordinate,
    Counting,
    Density,
    Finite,
    FocusedGaussian,
    Gaussian,
    Law,
    Normaliser,
    Poisson,
    Table,
)
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Argmin, Average, Pinned, Root
from symrep.symbolic.reduction import exponential_zero, reduced

FUNCTIONS: dict[type[sp.Function], str] = {
    **{
        getattr(sp, name): name
        for name in "exp log sin cos tan atan sinh cosh tanh asinh acosh atanh erf erfc".split()  # noqa: SIM905
    },
    sp.loggamma: "lgamma",
    functions.Lambert: "lambert_w",
    functions.ErfcDecay: "erfc_decay",
    functions.ErfcExcess: "erfc_excess",
    functions.Expm1: "expm1",
    functions.Log1p: "log1p",
    functions.LogCosh: "log_cosh",
    functions.LogErfc: "log_erfc",
    functions.Sigmoid: "sigmoid",
    functions.Softplus: "softplus",
    functions.UpperTail: "upper_tail",
    functions.WrightOmega: "wright_omega",
}


class Scope:
    """Lowers expressions whose symbols stand for the given nodes. Its averages use rules that are fixed beforehand."""

    def __init__(self, values: dict[sp.Symbol, Node]) -> None:
        self.values = values
        self._lowered: dict[sp.Basic, Node] = {}
        self._searches: dict[sp.Basic, Node] = {}

    def __call__(self, expression: sp.Basic) -> Node:
        if expression not in self._lowered:
            self._lowered[expression] = self._lower(expression)
        return self._lowered[expression]

    def value(self, expression: sp.Expr) -> Node:
        """A whole formula, which a scope may rearrange before it lowers the parts."""
        return self(expression)

    def define(self, expression: sp.Expr, value: Node) -> None:
        self._lowered[expression] = value

    def binding(self, symbol: sp.Symbol, value: Node) -> Self:
        return type(self)({**self.values, symbol: value})

    def _lower(self, expression: sp.Basic) -> Node:
        match expression:
            case sp.Symbol():
                return self.values[expression]
            case sp.Add():
                return self._sum(expression)
            case sp.Mul():
                return functools.reduce(Node.__mul__, self._by_depth(expression))
            case sp.Pow(args=(base, exponent)):
                return _power(self(base), self(exponent))
            case Where(args=(gap, above, below)) | functions.Either(args=(gap, above, below)):
                return where(greater(self(gap), ZERO), self(above), self(below))
            case Pinned(args=(minimiser, corners, resting, free)):
                # Rounding can put a minimiser on a kink that is no corner at these parameters, such as Huber's.
                slope_jumps = {corner.position: corner.slope_jump for corner in breakpoints(minimiser)}
                corners = [_as_written_among(place, slope_jumps) for place in corners]
                places = [self(Where(slope_jumps.get(place, 1), place, sp.oo)) for place in corners]
                at = self(minimiser)
                if (
                    1 not in slope_jumps.values()
                ):  # it rests on a kink only if it is in neither piece beside it
                    lower, upper = self._piece(minimiser)
                    at = where(node("==", lower, upper), lower, call("nan"))
                return where(graph.is_among(at, places), self(resting), self(free))
            case functions.IsNegative() | functions.Whole() | functions.Cut() | functions.Chance():
                return self(expression.spelled_out())
            case functions.LogAddExp(args=(a, b)):
                lead = self(a - b)
                is_first = greater(lead, ZERO)
                return where(is_first, self(a), self(b)) + call("softplus", where(is_first, -lead, lead))
            case functions.CommonScale():
                largest = functools.reduce(
                    lambda a, b: where(greater(a, b), a, b), map(self, expression.args)
                )
                return with_derivative(largest)
            case Average(args=(body, variable, law)):
                return self._average(body, variable, law)
            case Normaliser(args=(law,)):
                return self._average(sp.S.One, law.variable, law, normalise=False)
            case Argmin() | Root():
                return self._solution(expression)
            case Joint(indices=()):
                return self._within(expression, self._joint(expression).point).value(
                    reduced(expression.problem.bodies[0])
                )
            case Joint(indices=(i, *j)):
                solved = self._joint(expression)
                return solved.inverse[i][j[0]] if j else solved.point[i]
            case sp.Abs(args=(x,)):  # SymPy makes one of the root of a square
                return self(functions.absolute(x))
            case sp.gamma(args=(x,)):
                sign = self(Where(x, 1, Where(sp.sin(sp.pi * x), 1, -1)))
                return sign * call("exp", call("lgamma", self(x)))
            case sp.Function(args=(x,)) if expression.func in FUNCTIONS:
                return call(FUNCTIONS[expression.func], self(x))
            case sp.Atom():
                return _number(expression)
        raise InputError(f"{type(expression).__name__} cannot be compiled, in {expression}")

    def _by_depth(self, expression: sp.Expr) -> list[Node]:
        """The operands, those that vary least first, so that their part is done outside the loops."""
        return sorted(map(self, expression.args), key=lambda operand: len(operand.loops))

    def _sum(self, total: sp.Expr) -> Node:
        first, *others = total.args
        base, power = (others[0] / -first).as_base_exp() if first.is_Number else (None, 0)
        if len(others) == 1 and power == 2 and isinstance(base, sp.tanh):  # 1 - tanh**2 would cancel
            return self(4 * first * Sigmoid(2 * base.args[0]) * Sigmoid(-2 * base.args[0]))
        if total.could_extract_minus_sign():
            return -self(-total)
        terms = self._by_depth(total)
        # In blocks, or a sum of hundreds of terms would be too deep a graph to walk.
        return sum((sum(terms[first : first + 24], ZERO) for first in range(0, len(terms), 24)), ZERO)

    def identity(self, binder: sp.Basic, variable: sp.Symbol, stem: str = "") -> tuple[str, int]:
        """A name for a loop, the same for all averages that can share it but not that of a loop around it."""
        around = {
            loop.loop_name for symbol in binder.free_symbols - {variable} for loop in self(symbol).loops
        }
        return next(
            name for copy in itertools.count() if (name := (stem or variable.name, copy)) not in around
        )

    def corners(self, variable: sp.Symbol, *factors: sp.Expr) -> list[sp.Expr]:
        return sorted(
            {kink for factor in factors for kink in kinks(factor, variable)}, key=sp.default_sort_key
        )

    def _average(self, body: sp.Expr, variable: sp.Symbol, law: Law, normalise: bool = True) -> Node:
        identity = self.identity(sp.Tuple(body, law), variable)
        match law:
            case Gaussian():
                anchor, body = anchored(body, variable)
                origin = self(anchor)
                cuts = [
                    clipped(self(kink), call("FARTHEST_KINK"), origin)
                    for kink in self.corners(variable, body)
                ]
                rule, point, weight = (
                    _loop("split_gaussian", identity, *cuts, origin, extra=len(cuts))
                    if cuts
                    else _loop("gaussian", identity)
                )
                weight = moving_with(weight, rule, cuts, (origin, -(origin + point) * weight))
            case Coordinate():
                return self._over_coordinate(body, variable, law)
            case FocusedGaussian():
                rule, point, weight = _loop("focused", identity, *map(self, law.args))
            case Density():
                density = branched(law.density(variable))
                cuts = [clipped(self(kink), INFINITY) for kink in self.corners(variable, body, density)]
                ends = self(law.lower), self(law.upper)
                rule, point, weight = _loop("interval", identity, *cuts, *ends, extra=len(cuts))
                height = self.binding(variable, point)(density)
                weight = moving_with(weight, rule, cuts) * height
                term = where(greater(height, ZERO), weight * self.binding(variable, point)(body), ZERO)
                mass = graph.total(rule, where(greater(height, ZERO), weight, ZERO)) if normalise else ONE
                return graph.total(rule, term) / mass
            case Binomial(args=(n, _)):
                rule, point, _ = _loop("counting", identity, self(n + 1))
                weight = self.binding(variable, point)(law.density(variable))
            case Poisson(args=(mean,)):
                is_smooth = constant(not kinks(body, variable))
                rule, point, weight = _loop("poisson", identity, self(mean), is_smooth)
                weight = with_derivative(weight, (self(mean), weight * poisson_score(point, self(mean))))
            case _:
                rule, point, weight = self._listed(body, variable, law)
        return graph.total(rule, weight * self.binding(variable, point)(body))

    def _over_coordinate(self, body: sp.Expr, variable: sp.Symbol, law: Coordinate) -> Node:
        """The coordinates have one level of refinement. If they are sampled, the first one's loop serves them all."""
        identity, earlier = (
            self.identity(sp.Tuple(body, law), variable, "vectors"),
            list(map(self, law.earlier)),
        )
        if law.size <= MOST_QUADRATURE_DIMENSIONS:
            rule, point, weight = _loop("ball", identity, sum((x * x for x in earlier), ZERO))
        elif earlier:
            point = node("entry", earlier[0].args[0], detail=WEIGHT + len(earlier))
            return self.binding(variable, point).value(body)
        else:
            rule, point, weight = _loop("table", identity, extra=f"{SAMPLE}{law.size}")
        return graph.total(rule, weight * self.binding(variable, point).value(body))

    def _listed(self, body: sp.Expr, variable: sp.Symbol, law: Law) -> tuple[Node, Node, Node]:
        """The loop over a law that lists its points, with its point and weight."""
        identity = self.identity(sp.Tuple(body, law), variable)
        if isinstance(law, Table):
            return _loop("table", identity, extra=law.name)
        if isinstance(law, Counting):
            rule, point, _ = _loop("counting", identity, self(law.args[0]))
            return rule, point, self(law.density(variable))
        assert isinstance(law, Finite)
        rule, index, _ = _loop("counting", identity, constant(len(law.points)))
        point, weight = (
            _chosen(index, list(map(self.value, part))) for part in (law.points, law.probabilities)
        )
        return rule, point, weight

    def _solution(self, problem: Argmin | Root) -> Node:
        variable, condition = problem.variable, problem.condition
        lower, upper = self(problem.lower), self(problem.upper)
        if isinstance(problem, Argmin):
            lower, upper = self._piece(problem)
        guess = self(problem.guess)
        if (closed := exponential_zero(problem)) is not None:
            value = self(closed)
        elif (
            isinstance(problem, Argmin) and polynomial_degree(condition, variable, across_branches=True) <= 1
        ):
            selector = sp.Dummy(real=True)
            there = self.binding(selector, call("inside", ZERO, lower, upper))
            intercept, slope = (
                there(on_branch(part, variable, sp.S.Zero, selector))
                for part in (condition, condition.diff(variable))
            )
            value = call("confined", -intercept / slope, lower, upper)
        else:
            trial = node("trial", detail=self.identity(problem, variable))
            there = self.binding(variable, trial)
            slope = there.value(differentiate(condition, variable))
            value = node(
                "newton",
                trial,
                there.value(condition),
                slope,
                guess,
                lower,
                upper,
                detail=isinstance(problem, Argmin),
            )
        solution = node("stated", value, detail="solution")
        solution.equation = self.binding(variable, solution).value(condition)
        if isinstance(problem, Root) or not breakpoints(problem):
            return solution
        return where(node("==", lower, upper), lower, solution)

    def _within(self, joint: Joint, point: list[Node]) -> Self:
        """The scope of a joint problem's own formulas."""
        symbols, values = (
            (*joint.problem.variables, *joint.problem.inputs),
            (*point, *map(self.value, joint.arguments)),
        )
        return type(self)(dict(zip(symbols, values, strict=True)))

    def _joint(self, joint: Joint) -> graph.Solved:
        if (whole := joint.part()) in self._searches:
            return self._searches[whole].solved
        problem, span = joint.problem, range(len(joint.starts))
        trial = node("trial", detail=self.identity(whole, sp.Dummy(), "several"))
        iterate = [node("iterate", trial, detail=i) for i in span]

        def lowered(scope: Scope, formulas: Iterable[sp.Expr]) -> list[Node]:
            return [scope.value(reduced(formula)) for formula in formulas]

        there = self._within(joint, iterate)
        conditions, jacobian = (
            lowered(there, problem.conditions),
            lowered(there, itertools.chain(*problem.jacobian)),
        )
        merit = (
            lowered(there, problem.bodies)[0]
            if problem.is_minimum
            else sum((x * x for x in conditions), ZERO)
        )
        for symbol, x in zip(problem.variables, iterate, strict=True):
            if symbol.is_nonnegative or symbol.is_nonpositive:
                merit = where(greater(x if symbol.is_nonnegative else -x, ZERO), merit, call("nan"))
        operands = trial, merit, *map(self.value, joint.starts), *conditions, *jacobian
        search = self._searches[whole] = node("joint", *operands, detail=(len(span), problem.is_minimum))
        point = [node("part", search, detail=(i,)) for i in span]
        inverse = [[node("part", search, detail=(i, j)) for j in span] for i in span]
        found = self._within(joint, point)
        search.solved = graph.Solved(
            point,
            inverse,
            lowered(found, problem.conditions),
            lambda: [lowered(found, row) for row in problem.jacobian],
        )
        return search.solved

    def _piece(self, problem: Argmin) -> tuple[Node, Node]:
        """The ends of the smooth piece that holds the minimiser. They are equal if it rests on a corner."""
        lower, upper = -INFINITY, INFINITY
        for corner in breakpoints(problem):
            position = self(corner.position)
            # Each test fails on NaN, which marks a kink that is not real at these parameters.
            below = where(greater(self(corner.left), ZERO), -INFINITY, position)
            above = where(greater(ZERO, self(corner.right)), INFINITY, position)
            is_finite = greater(INFINITY, graph.size(position))
            lower = where(is_finite, where(greater(below, lower), below, lower), lower)
            upper = where(is_finite, where(greater(upper, above), above, upper), upper)
        # A kink may lie outside the interval.
        least, most = self(problem.lower), self(problem.upper)
        lower = lower if most is INFINITY else where(greater(lower, most), most, lower)
        upper = upper if least is -INFINITY else where(greater(least, upper), least, upper)
        return lower, upper


def _as_written_among(place: sp.Expr, others: Collection[sp.Expr]) -> sp.Expr:
    """A rewrite may leave one corner in two forms, which round differently and so would compare as unequal."""
    if place in others:
        return place
    return next((other for other in others if sp.expand_mul(other - place) == 0), place)


def _loop(
    kind: str, identity: tuple[str, int], *arguments: Node, extra: object = 0
) -> tuple[Node, Node, Node]:
    """A loop over a rule, and its current point and weight. `extra` is a number of cuts, or a table's name."""
    rule = node("rule", *arguments, detail=(kind, extra, *identity))
    return rule, node("entry", rule, detail=POINT), node("entry", rule, detail=WEIGHT)


def clipped(position: Node, reach: Node, origin: Node = ZERO) -> Node:
    """A cut, or inf if it is not real or lies beyond `reach`, where its derivative may be NaN or overflow."""
    return where(greater(reach, graph.size(origin + position)), position, INFINITY)


def moving_with(weight: Node, rule: Node, cuts: list[Node], *others: tuple[Node, Node]) -> Node:
    """Leibniz's rule: the weights of the two nodes beside a kink, which are 0, get a derivative as it moves."""
    flux, kink = node("entry", rule, detail=FLUX), node("entry", rule, detail=KINK)
    slopes = [(cut, where(node("==", kink, constant(index)), flux, ZERO)) for index, cut in enumerate(cuts)]
    return with_derivative(weight, *slopes, *others) if cuts else weight


def poisson_score(count: Node, mean: Node) -> Node:
    """The derivative of the log of a count's chance, in the law's mean."""
    k, rate = sp.symbols("k rate", cls=sp.Dummy)
    return Scope({k: count, rate: mean})(Poisson(rate).log_density(k).diff(rate))


def _chosen(index: Node, values: list[Node], first: int = 0) -> Node:
    """values[index - first], by bisection."""
    if len(values) == 1:
        return values[0]
    half = len(values) // 2
    is_low = greater(constant(first + half), index)
    return where(is_low, _chosen(index, values[:half], first), _chosen(index, values[half:], first + half))


def _number(atom: sp.Atom) -> Node:
    if atom.is_Rational or atom.is_Float:
        return constant(Fraction(atom.p, atom.q) if atom.is_Rational else Fraction(repr(float(atom))))
    named = {
        sp.pi: call("pi"),
        sp.EulerGamma: call("euler_gamma"),
        functions.TINY: call("TINY"),
        sp.E: call("exp", ONE),
        sp.oo: INFINITY,
        sp.zoo: INFINITY,
        -sp.oo: -INFINITY,
        sp.nan: call("nan"),
        sp.I: call("nan"),  # a formula outside its domain, perhaps on a branch that is not in use
    }
    if atom not in named:
        raise InputError(f"{atom} cannot be compiled: only real numbers can")
    return named[atom]


def _power(base: Node, exponent: Node) -> Node:
    power = exponent.detail if exponent.op == "constant" else math.nan
    if not isinstance(power, Fraction) or power.denominator > 2:
        return call("power", base, exponent)
    if power < 0:
        return (
            _power(graph.reciprocal(base), -exponent)
            if power.denominator == 1
            else ONE / _power(base, -exponent)
        )
    if power.denominator == 2:
        return call("sqrt", base) * _power(base, constant(power - Fraction(1, 2)))
    if power <= 1:
        return base if power else ONE
    half = _power(base, constant(power // 2))
    return half * half * (base if power % 2 else ONE)
