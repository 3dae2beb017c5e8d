"""The walk over an expression that text and LaTeX share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanAtom

from symrep.presentation.writing import layout
from symrep.presentation.writing.layout import Product
from symrep.presentation.writing.nodes import (
    Call,
    Cases,
    Chain,
    Defined,
    Drawn,
    Equal,
    Inverted,
    Mean,
    Solved,
    Transposed,
)
from symrep.symbolic.functions import Where


class Writer(ABC):
    """A subclass says how each kind of node looks."""

    def __call__(self, node: sp.Basic) -> str:
        match node:
            case sp.Symbol():
                return self.name(node.name)
            case sp.Add() if layout.without_content(node)[0] == 1:
                return self._sum(node)
            case sp.Pow() if not layout.is_negative(node.exp):
                return self.power(node.base, node.exp)
            case sp.Add() | sp.Mul() | sp.Pow():
                return self._signed(layout.product(node))
            case sp.Rational() if node.q != 1:
                return self._signed(layout.product(node))
            case sp.Float():
                return self.number(repr(float(node)))
            case sp.Atom() | BooleanAtom():
                return self.number(str(node))
            case Mean():
                return self.mean(node)
            case Solved():
                return self.solved(node)
            case Equal():
                return " ".join(self.sides(node))
            case sp.Tuple():
                return self.matrix([list(node)])
            case sp.MatrixBase():
                return self.matrix(node.tolist())
            case Chain():
                return self.quotient(list(node.args), [])
            case Transposed():
                return self.transposed(self.factor(node.args[0]))
            case Inverted():
                return self.power(node.args[0], sp.S.NegativeOne)
            case Call():
                return self.call(node.function.name, node.arguments, node.primes)
            case Where() | Cases():
                return self._branches(layout.cases(node))
            case sp.Derivative(expr=AppliedUndef() as function) if function.args == node.variables:
                return self.call(function.name, function.args, 1)
            case sp.Derivative() | sp.Integral() | sp.Sum():
                return self.calculus(node)
            case sp.Rel():
                return f"{self(node.lhs)} {self.relation(node.rel_op)} {self(node.rhs)}"
            case sp.And() | sp.Or():
                word = self.relation(type(node).__name__.lower())
                return f" {word} ".join(
                    self.bracketed(self(x)) if x.is_Boolean else self(x) for x in node.args
                )
        return self.call(node.func.__name__, node.args, 0)

    def sides(self, line: sp.Basic) -> tuple[str, str, str]:
        """The left side, the sign between, and the right side."""
        if isinstance(line, Drawn):
            return self.drawn(line)
        if isinstance(line, Equal | Defined):
            return self(line.args[0]), "=" if isinstance(line, Equal) else ":=", self(line.args[1])
        return "", "", self(line)

    def listed(self, nodes: Iterable[sp.Basic]) -> str:
        return ", ".join(map(self, nodes))

    def factor(self, node: sp.Expr) -> str:
        return self.bracketed(self(node)) if node.is_Add else self(node)

    def _sum(self, total: sp.Expr) -> str:
        first, *others = map(self, layout.terms(total))
        return first + "".join(f" - {term[1:]}" if term.startswith("-") else f" + {term}" for term in others)

    def _signed(self, product: Product) -> str:
        return "-" * product.is_negative + self.quotient(product.numerator, product.denominator)

    def _branches(self, cases: list[tuple[sp.Expr, sp.Basic]]) -> str:
        values = [value for value, _ in cases]
        if values == [0, 1] and isinstance(cases[0][1], sp.Gt | sp.Lt):
            return self.indicator(cases[0][1].negated)
        return self.indicator(cases[0][1]) if values == [1, 0] else self.cases(cases)

    @abstractmethod
    def name(self, name: str) -> str: ...

    @abstractmethod
    def number(self, digits: str) -> str: ...

    @abstractmethod
    def relation(self, sign: str) -> str: ...

    @abstractmethod
    def bracketed(self, text: str) -> str: ...

    @abstractmethod
    def quotient(self, numerator: list[sp.Expr], denominator: list[sp.Expr]) -> str: ...

    @abstractmethod
    def power(self, base: sp.Expr, exponent: sp.Expr) -> str: ...

    @abstractmethod
    def call(self, name: str, arguments: tuple[sp.Basic, ...], primes: int) -> str: ...

    @abstractmethod
    def mean(self, mean: Mean) -> str: ...

    @abstractmethod
    def solved(self, node: Solved) -> str: ...

    @abstractmethod
    def matrix(self, rows: list[list[sp.Expr]]) -> str: ...

    @abstractmethod
    def transposed(self, text: str) -> str: ...

    @abstractmethod
    def indicator(self, condition: sp.Basic) -> str: ...

    @abstractmethod
    def cases(self, cases: list[tuple[sp.Expr, sp.Basic]]) -> str: ...

    @abstractmethod
    def calculus(self, node: sp.Derivative | sp.Integral | sp.Sum) -> str: ...

    @abstractmethod
    def drawn(self, line: Drawn) -> tuple[str, str, str]: ...


def is_compound(node: sp.Expr) -> bool:
    """Whether it needs brackets as the base of a power."""
    is_signed_or_ratio = node.is_Number and (node.is_negative or (node.is_Rational and node.q > 1))
    return bool(node.is_Add or node.is_Mul or node.is_Pow or is_signed_or_ratio)
