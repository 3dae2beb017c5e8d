"""A formula under a name, so that equations are derived with a loss l and read like a paper's."""

import functools
from collections.abc import Sequence
from typing import Any

import sympy as sp

from symrep.symbolic.functions import Evaluable, branched, rebuilt
from symrep.symbolic.stable import rescaled, stabilised


class Definition(sp.Atom):
    """`name(variables) = expression`. Calling it gives an `Applied`; other symbols in it are parameters."""

    name: str
    variables: tuple[sp.Symbol, ...]
    expression: sp.Expr

    def __new__(cls, name: str, variables: Sequence[sp.Symbol], expression: sp.Expr) -> "Definition":
        self = super().__new__(cls)
        self.name, self.variables, self.expression = name, tuple(variables), expression
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self._hashable_content()

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, sp.Tuple(*self.variables), self.expression

    def _sympystr(self, printer: Any) -> str:
        return self.name

    @property
    def parameters(self) -> list[sp.Symbol]:
        return sorted(self.expression.free_symbols - set(self.variables), key=str)

    def __call__(self, *arguments: sp.Expr) -> "Applied":
        everything = (*arguments, *self.parameters)
        return Applied(self, sp.Tuple(*[0] * len(everything)), *map(sp.sympify, everything))


class Applied(Evaluable, sp.Expr):
    """A partial derivative of a `Definition` at some arguments. `orders` counts it for each of them."""

    is_commutative = True
    is_extended_real = True
    is_number = False

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        definition, orders, *arguments = self.args
        terms = []
        for index, argument in enumerate(arguments):
            raised = sp.Tuple(*(order + int(index == other) for other, order in enumerate(orders)))
            terms.append(self.func(definition, raised, *arguments) * argument.diff(symbol))
        return sp.Add(*terms)

    def spelled_out(self) -> sp.Expr:
        definition, orders, *arguments = self.args
        symbols = (*definition.variables, *definition.parameters)
        return _derivative(definition, orders).xreplace(dict(zip(symbols, arguments, strict=True)))

    def doit(self, **hints: Any) -> sp.Expr:
        return self.spelled_out().doit(**hints)

    def _sympystr(self, printer: Any) -> str:
        definition, orders, *arguments = self.args
        marks = "'" * orders[0] + "".join(f"_{name}" for name in self._other_derivatives())
        return f"{definition.name}{marks}({printer.stringify(arguments[: len(definition.variables)], ', ')})"

    def _latex(self, printer: Any) -> str:
        definition, orders, *arguments = self.args
        name = r"\ell" if definition.name == "l" else printer._print(sp.Function(definition.name))
        partials = "".join(rf"\partial_{{{printer._print(other)}}}" for other in self._other_derivatives())
        shown = ", ".join(map(printer._print, arguments[: len(definition.variables)]))
        return rf"{partials}{name}{chr(39) * orders[0]}\left({shown}\right)"

    def _other_derivatives(self) -> list[sp.Symbol]:
        definition, orders = self.args[:2]
        symbols = (*definition.variables, *definition.parameters)
        return [symbol for symbol, order in zip(symbols[1:], orders[1:], strict=True) for _ in range(order)]


class Smooth(Applied):
    """An `Applied` that is never written out, so that it is differentiated as if it had no kinks. For printing."""


@functools.cache
def _derivative(definition: Definition, orders: sp.Tuple) -> sp.Expr:
    symbols = (*definition.variables, *definition.parameters)
    for index, order in enumerate(orders):
        if order:
            lowered = sp.Tuple(*orders[:index], order - 1, *orders[index + 1 :])
            return differentiate(_derivative(definition, lowered), symbols[index])
    return rescaled(stabilised(branched(definition.expression)))


def differentiate(expression: sp.Expr, symbol: sp.Symbol) -> sp.Expr:
    """The derivative, with x**r/x merged so that it has a value at 0."""
    derivative = expression.diff(symbol)
    return (
        derivative if all(power.exp.is_Number for power in derivative.atoms(sp.Pow)) else merged(derivative)
    )


@functools.cache
def merged(expression: sp.Basic) -> sp.Basic:
    """`expression` with the powers of each base in a product made one. `sympy.powsimp` takes seconds on a nest."""
    expression = rebuilt(expression, [merged(argument) for argument in expression.args])
    if not expression.is_Mul:
        return expression
    powers: dict[sp.Expr, sp.Expr] = {}
    for base, power in (factor.as_base_exp() for factor in expression.args):
        powers[base] = powers.get(base, 0) + power
    return (
        sp.Mul(*(base**power for base, power in powers.items()))
        if len(powers) < len(expression.args)
        else expression
    )


@functools.cache
def inlined(expression: sp.Basic) -> sp.Basic:
    """`expression` with each named formula written out."""
    expression = rebuilt(expression, [inlined(argument) for argument in expression.args])
    # An argument may turn sqrt(u**2 + y**2) into Abs(u).
    return branched(expression.spelled_out()) if type(expression) is Applied else expression
