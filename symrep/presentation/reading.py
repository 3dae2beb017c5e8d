"""Equations in text, as a user types them or as `writing/text.py` prints them, back to SymPy."""

import contextlib
import graphlib
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, NoReturn

import sympy as sp

from symrep.errors import InputError
from symrep.parameters import unknown
from symrep.presentation.algebra.nests import Draw, free_gaussians, packed, unpacked
from symrep.symbolic.joint import Joint
from symrep.symbolic.laws import Density, Law, Normaliser
from symrep.symbolic.named import Applied, Definition
from symrep.symbolic.nodes import Argmin, Average, Binder, Minimum, Root, substitute
from symrep.symbolic.parse import parse
from symrep.symbolic.typed_laws import LAWS

FREE_ENERGY = "Free energy"  # the heading at which the equations of a derivation start
_SIGN = re.compile(r":=|(?<![<>=!])=(?!=)|(?<=\w)(?<!\band)(?<!\bor)\s*~")
_PRIMES = re.compile(r"(?<=\w)('+)(?=\s*\()")
_NAME = re.compile(r"[^\W\d]\w*")
_NAMES = re.compile(rf"{_NAME.pattern}(?:\s*,\s*{_NAME.pattern})*")
_HEAD = re.compile(rf"({_NAME.pattern})(?:\(\s*({_NAMES.pattern})\s*\))?")
_BRACKET = re.compile(r"[()]|<(?!=)|>(?:_(?:\{([^{}]*)\}|(\w+)))?")
_MOST_PRIMES = 2
_LONGEST_CHAIN = 40  # of definitions that rest on each other
_LARGEST = 100_000  # nodes in a definition, once those that it uses are written out
# What a line may call besides the usual functions, each with its least and greatest number of arguments.


def _of_vectors(*arguments: Any) -> NoReturn:
    raise InputError(
        "a mean over vectors is sampled, and cannot be checked: leave out the lines that need one"
    )


def _solution(kind: type[Argmin | Root]) -> Callable[..., sp.Expr]:
    """After a list of variables comes the one whose value is meant."""

    def solution(body: Any, variable: Any, *others: Any) -> sp.Expr:
        if isinstance(variable, sp.Expr):
            return kind(body, variable, *others)
        if len(others) != 1 or others[0] not in variable:
            raise InputError(f"name the variable that is meant, as in {kind.__name__}(..., [u, v], u)")
        return kind(body, variable)[list(variable).index(others[0])]

    return solution


_NODES: dict[str, tuple[Callable[..., Any], int, int]] = {
    "Average": (Average, 2, 3),
    "Minimum": (Minimum, 2, 4),
    "Argmin": (_solution(Argmin), 2, 4),
    "Root": (_solution(Root), 2, 4),
    "Integral": (lambda *arguments: Normaliser(Density(*arguments)), 2, 4),
    **dict.fromkeys(["dot", "trace"], (_of_vectors, 1, 4)),
    **LAWS,
}


class Statement(NamedTuple):
    """An equation (=), a definition (:=) or a law (~)."""

    number: int
    text: str
    left: str
    sign: str
    right: str


class Equation(NamedTuple):
    number: int
    text: str
    sides: sp.Tuple
    variable: sp.Symbol | None  # that of a function's closed form, which holds at any value


def equations(text: str, symbols: Mapping[str, Any], formulas: Mapping[str, Definition]) -> list[Equation]:
    """Each equation, in the `symbols` alone. The text may define further names, before or after their use."""
    statements = list(_statements(text))
    scope = _Scope(statements, symbols, formulas)
    found = [scope.equation(statement) for statement in statements if statement.sign == "="]
    if not found:
        raise InputError("there is no equation to check: write one `left = right` a line")
    return found


def _statements(text: str) -> Iterator[Statement]:
    joined: list[tuple[int, int, str]] = []
    for number, line in _mathematics(text):
        indent = len(line) - len(line.lstrip())
        if joined and indent > joined[-1][1] and not (_SIGN.search(line) and _SIGN.search(joined[-1][2])):
            joined[-1] = (*joined[-1][:2], f"{joined[-1][2]} {line.strip()}")
        else:
            joined.append((number, indent, line.strip()))
    for number, _, line in joined:
        sides = [side.strip() for side in _SIGN.split(line)]
        if len(sides) != 2 or not all(sides):
            raise InputError(f"line {number}: expected `left = right`, not {line!r}")
        yield Statement(number, line, sides[0], _SIGN.findall(line)[0].strip(), sides[1])


def _mathematics(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines without their comments. Of a derivation, only those indented below its free energy."""
    lines = text.splitlines()
    start = lines.index(FREE_ENERGY) if FREE_ENERGY in lines else None
    for number, whole in enumerate(lines, start=1):
        line = whole.partition("#")[0].rstrip()
        if line and (start is None or (number > start and line[0].isspace())):
            yield number, line


class _Scope:
    """The names of a text. Each definition is read when it is first needed."""

    def __init__(
        self, statements: list[Statement], symbols: Mapping[str, Any], formulas: Mapping[str, Definition]
    ) -> None:
        self._known = dict(symbols)
        self._symbols = {"oo": sp.oo, **symbols}
        self._functions = {**_NODES, "Mean": (self._mean, 1, 12)}
        self._laws: dict[sp.Symbol, Law] = {}
        self._unread: dict[str, Statement] = {}
        self._reading: list[str] = []
        for name, formula in formulas.items():
            own = {x: symbols[x.name] for x in formula.parameters}
            self._add_function(name, formula.variables, substitute(formula(*formula.variables), own))
        for statement in statements:
            with _at(statement):
                for name in _declared(statement):
                    if self._unread.setdefault(name, statement) is not statement:
                        raise InputError(f"{name} is already defined on line {self._unread[name].number}")

    def equation(self, statement: Statement) -> Equation:
        with _at(statement):
            sides = sp.Tuple(self._formula(statement.left), self._formula(statement.right))
            first = re.fullmatch(rf"({_NAME.pattern})'*\(\s*({_NAME.pattern})\s*[,)].*", statement.left)
            free = {x.name: x for x in sides.free_symbols if self._known.get(x.name) != x}
            variable = free.pop(first[2], None) if first and f"{first[1]}_prime" in self._functions else None
            if variable is not None:  # 1 is a label, a count and an eigenvalue
                sides = substitute(sides, {free.pop(x.name): sp.S.One for x in self._laws if x.name in free})
            for name in sorted(free):
                if free[name] in self._laws:
                    raise InputError(f"{name} is random, so it belongs within the brackets <...> of a mean")
                raise InputError(unknown("name", name, self._known))
        return Equation(statement.number, statement.text, sides, variable)

    def _formula(self, text: str, own: Mapping[str, sp.Symbol] | None = None) -> sp.Expr:
        if not isinstance(formula := self._read(text, own or {}), sp.Expr):
            raise InputError("a law can only be the third argument of an Average, or follow a ~")
        return formula

    def _read(self, text: str, own: Mapping[str, sp.Symbol]) -> sp.Basic | None:
        source = _with_means(text)
        for name in _NAME.findall(source):
            if name in self._unread and name not in own:
                self._define(name)
        source = _PRIMES.sub(lambda primes: "_prime" * len(primes[0]), source)
        with contextlib.suppress(
            TypeError, AttributeError
        ):  # SymPy's own complaints about arithmetic with a law
            return parse(source, self._symbols | dict(own), self._functions)
        return None

    def _define(self, name: str) -> None:
        statement = self._unread[name]
        if name in self._reading and statement.sign == "~":  # a density holds its own variable
            return
        if name in self._reading:
            raise InputError(f"{name} is defined in terms of itself")
        if len(self._reading) > _LONGEST_CHAIN:
            raise InputError(f"definitions may rest on each other at most {_LONGEST_CHAIN} deep")
        self._reading.append(name)
        with _at(statement):
            if statement.sign == "~":
                x = self._symbols[name] = sp.Symbol(name, real=True)
                if not isinstance(law := self._read(statement.right, {name: x}), Law):
                    raise InputError(f"{statement.right} is not a law, such as Normal(0, 1)")
                self._laws[x] = law
            else:
                own = {x: sp.Symbol(x, real=True) for x in _NAME.findall(statement.left)[1:]}
                value = self._formula(statement.right, own)
                if (
                    sum(1 for _ in zip(sp.preorder_traversal(value), range(_LARGEST), strict=False))
                    == _LARGEST
                ):
                    raise InputError(f"written out, {name} has more than {_LARGEST:,} parts")
                if not own:
                    self._symbols[name] = value
                elif value.has(Binder, Applied, Joint):
                    self._add_function(name, tuple(own.values()), value)
                else:
                    self._add_function(
                        name, tuple(own.values()), Definition(name, [*own.values()], value)(*own.values())
                    )
        del self._unread[self._reading.pop()]

    def _add_function(self, name: str, variables: tuple[sp.Symbol, ...], value: sp.Expr) -> None:
        def derivative(order: int) -> Callable[..., sp.Expr]:
            def applied(*arguments: sp.Expr) -> sp.Expr:
                slope = value
                for _ in range(order):
                    slope = slope.diff(variables[0])
                return substitute(slope, dict(zip(variables, arguments, strict=True)))

            return applied

        for order in range(_MOST_PRIMES + 1):
            self._functions[name + "_prime" * order] = (derivative(order), len(variables), len(variables))

    def _mean(self, body: sp.Expr, *listed: sp.Symbol) -> sp.Expr:
        """Over the listed variables, or else over all that are random and those that their laws depend on."""
        for x in listed:
            if x not in self._laws:
                raise InputError(f"{x} has no law: add a line such as {x} ~ Normal(0, 1)")
        needs, waiting = {}, sorted(listed or body.free_symbols & self._laws.keys(), key=str)
        while waiting:
            x = waiting.pop()
            needs[x] = sorted(self._laws[x].free_symbols & set(listed or self._laws), key=str)
            waiting += [parent for parent in needs[x] if parent not in needs]
        outermost_first = graphlib.TopologicalSorter(needs).static_order()
        body, draws = unpacked(packed(body, [Draw(x, self._laws[x]) for x in outermost_first]))
        if len({draw.variable for draw in draws}) < len(draws):  # one hides another, so their order matters
            return packed(body, draws)
        # Gaussian variables go innermost, where they can merge.
        gaussians = free_gaussians(draws)
        return packed(body, sorted(draws, key=lambda draw: draw.variable in gaussians))


def _declared(statement: Statement) -> list[str]:
    if statement.sign == "=":
        return []
    if not (_NAMES if statement.sign == "~" else _HEAD).fullmatch(statement.left):
        example = "z ~ Normal(0, 1)" if statement.sign == "~" else "t := tanh(K0) or f(x) := x**2"
        raise InputError(f"expected a name on the left, as in {example}")
    return _NAME.findall(statement.left)[: None if statement.sign == "~" else 1]


def _with_means(text: str) -> str:
    """<body>_z as Mean(body, z). A < that follows a value is a comparison."""
    stack: list[str] = []

    def replaced(found: re.Match[str]) -> str:
        mark, before = found[0][0], text[: found.start()].rstrip()
        if mark == "(" or (mark == "<" and (not before or before[-1] in "(,+-*/^<=[")):
            stack.append(mark)
            return "(" if mark == "(" else "Mean("
        if stack and stack[-1] + mark in ("()", "<>"):
            stack.pop()
            return f", {variables})" if (variables := found[1] or found[2]) else ")"
        return found[0]

    return _BRACKET.sub(replaced, text)


@contextlib.contextmanager
def _at(statement: Statement) -> Iterator[None]:
    try:
        yield
    except InputError as cause:
        is_placed = re.match(r"line \d+: ", str(cause))
        raise InputError(str(cause) if is_placed else f"line {statement.number}: {cause}") from None
