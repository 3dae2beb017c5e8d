"""The intermediate form: a graph of scalar operations in which equal subexpressions are one node.

A node lists the loops and iterations that it varies with, which is all that placing it in the code needs.
"""

import itertools
import math
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

Operand = Any  # a Node or a number
ADAPTIVE_RULES = ("panels", "counts")


class Node:
    """An operation on other nodes. Build one with the functions below: they never make the same node twice.

    | op | meaning |
    |---|---|
    | constant, load | a number; an entry of the kernel's arrays |
    | + - * > == or and, neg, where, call | arithmetic; `detail` names a called function |
    | rule, entry | a loop over the nodes of a quadrature rule; an entry of the current node |
    | sum | the total of a term over a rule's nodes, or with the `detail` "largest" its greatest value |
    | integral, exponent | the mantissa of a sum or an adaptive integral that is carried in logarithms; its exponent |
    | trial, newton | the variable of an iteration; the root that it converges to |
    | iterate, joint, part | one of a trial's several variables; the search for them; a number that it leaves |
    | stated | a value with a stated derivative: by the `equation` it solves, or by its other arguments |
    """

    __slots__ = ("__weakref__", "args", "detail", "equation", "loops", "op", "serial", "solved")
    op: str
    args: tuple["Node", ...]
    detail: Any
    loops: frozenset["Node"]
    serial: int
    equation: "Node | None"
    solved: "Solved"  # of a joint search

    @property
    def operands(self) -> tuple["Node", ...]:
        """What its value needs. The other arguments of `with_derivative` serve only its derivative."""
        return self.args[:1] if self.op == "stated" else self.args

    @property
    def rule_kind(self) -> str:
        """A rule's `detail` is its kind, its number of cuts or its table's name, and the two parts of `loop_name`."""
        return self.detail[0]

    @property
    def loop_name(self) -> tuple[str, int]:
        """A rule's or trial's variable, and a number that tells nested loops over that variable apart."""
        return self.detail[-2:]

    def __add__(self, other: Operand) -> "Node":
        return _add(self, constant(other))

    def __sub__(self, other: Operand) -> "Node":
        return _add(self, -constant(other))

    def __mul__(self, other: Operand) -> "Node":
        return _multiply(self, constant(other))

    def __truediv__(self, other: Operand) -> "Node":
        return self * reciprocal(constant(other))

    def __neg__(self) -> "Node":
        if self.op == "constant":
            return constant(-self.detail)
        return self.args[0] if self.op == "neg" else node("neg", self)


class Solved(NamedTuple):
    """What a joint search has found, and the conditions that its derivatives follow from."""

    point: list[Node]
    inverse: list[list[Node]]  # of the Jacobian
    conditions: list[Node]
    jacobian: Callable[[], list[list[Node]]]


_known: weakref.WeakValueDictionary[Hashable, Node] = weakref.WeakValueDictionary()
_serials = itertools.count()


def node(op: str, *args: Node, detail: Hashable = None) -> Node:
    key = (op, detail, *(argument.serial for argument in args))
    if (found := _known.get(key)) is None:
        found = _known[key] = Node()
        found.op, found.args, found.detail = op, args, detail
        found.serial, found.equation = next(_serials), None
        found.loops = frozenset().union(*(argument.loops for argument in args))
        if op in ("rule", "trial"):
            found.loops |= {found}
        elif op in ("sum", "integral", "newton", "joint"):
            found.loops -= {args[0]}
    return found


def constant(value: Operand) -> Node:
    if isinstance(value, Node):
        return value
    return node("constant", detail=value if isinstance(value, float) else Fraction(value))


ZERO, ONE, INFINITY = constant(0), constant(1), constant(math.inf)


def call(name: str, *arguments: Node) -> Node:
    return node("call", *arguments, detail=name)


def reciprocal(x: Node) -> Node:
    if _is_exact(x) and x.detail:
        return constant(1 / x.detail)
    return -reciprocal(-x) if x.op == "neg" else call("reciprocal", x)


def size(x: Node) -> Node:
    return constant(abs(x.detail)) if x.op == "constant" else call("abs", x)


def where(condition: Node, then: Node, otherwise: Node) -> Node:
    if condition.op == "constant":
        return then if condition.detail else otherwise
    return then if then is otherwise else node("where", condition, then, otherwise)


def greater(a: Node, b: Node) -> Node:
    return constant(a.detail > b.detail) if a.op == b.op == "constant" else node(">", a, b)


def is_among(x: Node, candidates: Iterable[Node]) -> Node:
    first, *others = (node("==", x, candidate) for candidate in candidates)
    for other in others:
        first = node("or", first, other)
    return first


def total(rule: Node, term: Node) -> Node:
    """The sum of `term` over the nodes of `rule`, with constant factors outside."""
    if term is ZERO:
        return ZERO
    if term.op == "neg":
        return -total(rule, -term)
    if term.op == "*":
        for factor, rest in (term.args, term.args[::-1]):
            if rule not in factor.loops:
                return factor * total(rule, rest)
    return node("sum", rule, term)


def largest(rule: Node, term: Node) -> Node:
    return with_derivative(node("sum", rule, term, detail="largest"))


class Monitor(NamedTuple):
    """What decides where an adaptive integral's panels are split. Integrals that share a loop obey all of theirs."""

    term: Node  # the term to resolve, which for a derivative is the term that it came from
    drift: Node  # how many of the law's widths its mass may lie from the centre
    # See `symbolic/features.py`: places to cut at, and the log sizes of the two kinds of feature.
    landmarks: tuple[Node, ...] = ()
    sharp: tuple[Node, ...] = ()
    singular: tuple[Node, ...] = ()

    @classmethod
    def of(cls, integral: Node) -> "Monitor":
        term, drift, *rest = integral.args[3:]
        landmarks, sharp = integral.detail
        return cls(
            term,
            drift,
            tuple(rest[:landmarks]),
            tuple(rest[landmarks:][:sharp]),
            tuple(rest[landmarks + sharp :]),
        )


def integral(rule: Node, term: Node, scale: Node, monitor: Monitor) -> tuple[Node, Node]:
    """The mantissa and exponent of the sum or integral of term * exp(scale)."""
    if term is ZERO:
        return ZERO, ZERO
    lists, counts = (
        (*monitor.landmarks, *monitor.sharp, *monitor.singular),
        (len(monitor.landmarks), len(monitor.sharp)),
    )
    mantissa = node("integral", rule, term, scale, monitor.term, monitor.drift, *lists, detail=counts)
    return mantissa, node("exponent", mantissa)


def with_derivative(value: Node, *slopes: tuple[Node, Node]) -> Node:
    """`value`, with the derivative sum(slope * d source) over the given (source, slope)."""
    return node("stated", value, *itertools.chain(*slopes))


def walk(roots: Iterable[Node]) -> Iterator[Node]:
    """Every node that `roots` need, each once, operands first."""
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        current, is_ready = stack.pop()
        if is_ready:
            yield current
        elif current not in seen:
            seen.add(current)
            stack += [(current, True), *((operand, False) for operand in reversed(current.operands))]


def _is_exact(x: Node) -> bool:
    return x.op == "constant" and isinstance(x.detail, Fraction)


def _is_negative(x: Node) -> bool:
    return x.op == "neg" or (x.op == "constant" and x.detail < 0)


def _add(a: Node, b: Node) -> Node:
    if a is ZERO or b is ZERO:
        return b if a is ZERO else a
    if _is_exact(a) and _is_exact(b):
        return constant(a.detail + b.detail)
    if _is_negative(a):
        return -_add(-a, -b)
    if _is_negative(b):
        return ZERO if a is -b else node("-", a, -b)
    return node("+", a, b)


def _multiply(a: Node, b: Node) -> Node:
    if a is ZERO or b is ZERO:
        return ZERO
    if _is_exact(a) and _is_exact(b):
        return constant(a.detail * b.detail)
    if _is_negative(a) or _is_negative(b):
        return -_multiply(-a, b) if _is_negative(a) else -_multiply(a, -b)
    if a is ONE or b is ONE:
        return b if a is ONE else a
    if _is_exact(b):
        a, b = b, a
    if _is_exact(a) and b.op == "*" and _is_exact(b.args[0]):
        return _multiply(a * b.args[0], b.args[1])
    return node("*", a, b)
