"""How much of a value rounding may have destroyed, as a graph beside the value's own.

Each operation is good to its last digit, so only a difference loses more: its error is the last digit of its
operands, however small the result. The bound follows that loss through all that is computed outside the loops.
Inside them, rounding varies with the nodes, and so shows when two quadratures are compared.
"""

from collections.abc import Collection

from symrep.compiler import graph
from symrep.compiler.graph import INFINITY, ONE, ZERO, Node
from symrep.compiler.tangents import Tangents, slope_of_call

_POSITIVE_CALLS = ("exp", "sqrt", "sigmoid", "softplus", "upper_tail", "cosh", "erfc", "abs", "pi", "TINY")
# These keep the relative error of their argument, or lessen it.
_WELL_CONDITIONED_CALLS = ("reciprocal", "sqrt")


class Rounding:
    """Gives a value's running error bound, over the machine epsilon. The nodes in `positive` are never negative.

    The errors of those in `exact` are not followed.
    """

    def __init__(self, positive: Collection[Node], exact: Collection[Node] = ()) -> None:
        self._signs = dict.fromkeys(positive, True)
        self._sizes: dict[Node, Node | None] = dict.fromkeys(exact)

    def __call__(self, value: Node) -> Node:
        return self._loss(value) or self._size(value)

    def of_result(self, value: Node) -> Node:
        """The same bound, or -1 if an adaptive average in it is NaN and yet was not seen to diverge."""
        size = self(value)
        for part in graph.walk([value]):
            if part.op == "integral" and not part.loops and part.args[0].rule_kind in graph.ADAPTIVE_RULES:
                if_undefined = graph.where(graph.greater(INFINITY, graph.node("exponent", part)), -ONE, size)
                size = graph.where(graph.node("==", part, part), size, if_undefined)
        return size

    def _size(self, value: Node) -> Node:
        value = -value if value.op == "neg" else value
        return value if self._is_positive(value) else graph.size(value)

    def _loss(self, value: Node) -> Node | None:
        """The bound, or None if nothing has cancelled, and it is the value's own size."""
        if value not in self._sizes:
            self._sizes[value] = self._find_loss(value)
        return self._sizes[value]

    def _find_loss(self, value: Node) -> Node | None:
        args = value.args
        match value.op:
            case "+" if self._is_positive(value) and not any(map(self._loss, args)):
                return None
            case "+" | "-":
                return self(args[0]) + self(args[1])
            case "*":
                losses = [loss * self._size(b) for a, b in (args, args[::-1]) if (loss := self._loss(a))]
                return sum(losses, ZERO) if losses else None
            case "where" if any(map(self._loss, args[1:])):
                return graph.where(args[0], self(args[1]), self(args[2]))
            case "call" if value.detail in ("abs", "lgamma"):  # slopes of about 1, which the runtime lacks
                return (loss := self._loss(args[0])) and loss + self._size(value)
            case "call" if args and (value.detail not in _WELL_CONDITIONED_CALLS or self._loss(args[0])):
                errors = (self._size(slope_of_call(value, i)) * self(x) for i, x in enumerate(args))
                return sum(errors, ZERO if value.detail in _WELL_CONDITIONED_CALLS else self._size(value))
            case "stated" if value.equation is not None:
                self._sizes[value] = None  # within its own equation, the solution counts as exact
                slope = Tangents(value, frozenset({value}))(value.equation)
                # So that where the equation is flat, the bound is vast but not undefined.
                tiny = graph.call("TINY")
                return (self(value.equation) + tiny) / (self._size(slope) + tiny * tiny)
            case "part" if len(value.detail) == 1:
                solved = args[0].solved
                within = Rounding([node for node, sign in self._signs.items() if sign], exact=solved.point)
                pairs = zip(solved.inverse[value.detail[0]], solved.conditions, strict=True)
                return sum(
                    (graph.size(entry) * within(condition) for entry, condition in pairs), graph.size(value)
                )
            case "integral" if args[0].rule_kind in graph.ADAPTIVE_RULES:
                # Its mantissa is relative to the integral of the integrand's size.
                return graph.where(graph.node("==", value, ZERO), ZERO, ONE)
            case "exponent":  # it is exact, since the mantissa is relative to it
                return ZERO
            case "neg" | "stated":
                return self._loss(args[0])
        return None

    def _is_positive(self, value: Node) -> bool:
        if value not in self._signs:
            match value.op:
                case "constant":
                    self._signs[value] = value.detail >= 0
                case "*" if value.args[0] is value.args[1]:
                    self._signs[value] = True
                case "call" if value.detail != "reciprocal":
                    self._signs[value] = value.detail in _POSITIVE_CALLS
                case _:
                    is_closed = value.op in ("+", "*", "call")
                    self._signs[value] = is_closed and all(map(self._is_positive, value.args))
        return self._signs[value]
