"""Exact derivatives of a graph, by the chain rule. SymPy derives the equations; this gives their Jacobian cheaply."""

import functools
from collections.abc import Iterable
from fractions import Fraction

import sympy as sp

from symrep.compiler import graph
from symrep.compiler.graph import ONE, ZERO, Node, call, constant, greater, where
from symrep.compiler.lowering import FUNCTIONS, Scope

_CLASSES = {name: function for function, name in FUNCTIONS.items()}
# The slope of a square root stays finite when its argument has underflowed, and so then has its tangent.
_UNDERFLOW = constant(Fraction(1, 10**160))
_LARGEST_EXPONENT = constant(600)


class Tangents:
    """Derivatives with respect to the node `source`, with the nodes in `fixed` held constant."""

    def __init__(self, source: Node, fixed: frozenset[Node]) -> None:
        self.source, self.fixed = source, fixed
        self._known = {**dict.fromkeys(fixed, ZERO), source: ONE}

    def __call__(self, value: Node) -> Node:
        if value not in self._known:
            self._known[value] = self._derive(value)
        return self._known[value]

    def _derive(self, value: Node) -> Node:
        args = value.args
        match value.op:
            case "+":
                return self(args[0]) + self(args[1])
            case "-":
                return self(args[0]) - self(args[1])
            case "neg":
                return -self(args[0])
            case "*" if args[0] is args[1]:
                return args[0] * 2 * self(args[0])
            case "*":
                return self(args[0]) * args[1] + args[0] * self(args[1])
            case "where":
                return where(args[0], self(args[1]), self(args[2]))
            case "sum":
                return graph.total(args[0], self(args[1]))
            case "integral":
                rule, term, scale = args[:3]
                moved = self(term) + term * self(scale)
                mantissa, exponent = graph.integral(rule, moved, scale, graph.Monitor.of(value))
                rise = exponent - graph.node("exponent", value)
                # It is vast only if the value is next to nothing, and then inf * 0 must be avoided.
                return mantissa * call(
                    "exp", where(greater(rise, _LARGEST_EXPONENT), _LARGEST_EXPONENT, rise)
                )
            case "call":
                moving = [(index, self(x)) for index, x in enumerate(args) if self(x) is not ZERO]
                return sum((slope_of_call(value, index) * tangent for index, tangent in moving), ZERO)
            case "part":
                return self._of_part(value.args[0].solved, value.detail)
            case "stated" if value.equation is not None:  # the implicit function theorem
                fixed = self.fixed | {value}
                forcing = Tangents(self.source, fixed)(value.equation)
                return ZERO if forcing is ZERO else -forcing / Tangents(value, fixed)(value.equation)
            case "stated":
                return sum(
                    (slope * self(source) for source, slope in zip(args[1::2], args[2::2], strict=True)), ZERO
                )
        return ZERO

    def _of_part(self, solved: graph.Solved, indices: tuple[int, ...]) -> Node:
        """The implicit function theorem, and for an entry of an inverse A, -A dJ A."""
        row = solved.inverse[indices[0]]
        if len(indices) == 1:
            return -_dot(row, map(Tangents(self.source, self.fixed | {*solved.point}), solved.conditions))
        moved = (_dot(row, map(self, column)) for column in zip(*solved.jacobian(), strict=True))
        return -_dot([other[indices[1]] for other in solved.inverse], moved)


def _dot(first: Iterable[Node], second: Iterable[Node]) -> Node:
    return sum((a * b for a, b in zip(first, second, strict=True)), ZERO)


def slope_of_call(value: Node, index: int) -> Node:
    """The derivative of a called function in one of its arguments."""
    x = value.args[0]
    match value.detail:
        case "reciprocal":
            return -(value * value)
        case "sqrt":
            return ONE / (value + _UNDERFLOW) / 2
        case "power" if index == 0:
            return value.args[1] * call("power", x, value.args[1] - 1)
        case "power":
            return where(greater(x, ZERO), value * call("log", x), ZERO)
    symbol, slope = _known_slope(value.detail)
    return Scope({symbol: x})(slope)


@functools.cache
def _known_slope(name: str) -> tuple[sp.Symbol, sp.Expr]:
    x = sp.Dummy(real=True)
    return x, _CLASSES[name](x).fdiff()
