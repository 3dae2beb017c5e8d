"""A nest of averages as one mean over several variables."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import sympy as sp

from symrep.presentation.algebra.tidying import monomials
from symrep.symbolic.functions import rebuilt
from symrep.symbolic.laws import Gaussian, Law
from symrep.symbolic.nodes import Average


class Stated(Law):
    """A law that an `Average` keeps by name, where it would write a derived law as a nest of elementary ones."""

    law = property(lambda self: self.args[0])


class Draw(NamedTuple):
    variable: sp.Symbol
    law: Law

    @property
    def stated_law(self) -> Law:
        return self.law.law if isinstance(self.law, Stated) else self.law


def unpacked(average: sp.Expr) -> tuple[sp.Expr, list[Draw]]:
    """The body, and the variables from the outermost in."""
    draws = []
    while isinstance(average, Average):
        draws.append(Draw(average.variable, average.law))
        average = average.body
    return average, draws


def packed(body: sp.Expr, draws: Sequence[Draw]) -> sp.Expr:
    for variable, law in reversed(draws):
        body = Average(body, variable, law)
    return body


def mean(body: sp.Expr, draws: Sequence[Draw]) -> sp.Expr:
    """`packed`, with the factors that are not random outside."""
    random, constant = sp.sift(sp.Mul.make_args(body), depends_on(draws), binary=True)
    return sp.Mul(*constant) * packed(sp.Mul(*random), draws)


def depends_on(draws: Sequence[Draw]) -> Callable[[sp.Basic], bool]:
    variables = {draw.variable for draw in draws}
    return lambda part: not variables.isdisjoint(part.free_symbols)


def is_leaf(draw: Draw, draws: Sequence[Draw]) -> bool:
    """Whether no other variable's law depends on it."""
    return not any(draw.variable in other.law.free_symbols for other in draws)


def free_gaussians(draws: Sequence[Draw]) -> list[sp.Symbol]:
    return [draw.variable for draw in draws if isinstance(draw.law, Gaussian) and is_leaf(draw, draws)]


def over_means(expression: sp.Basic, rewrite: Callable[[sp.Expr, list[Draw]], sp.Expr]) -> sp.Basic:
    """`expression` with `rewrite(body, draws)` for each nest, from the innermost out."""

    @functools.cache
    def visit(node: sp.Basic) -> sp.Basic:
        if not isinstance(node, Average):
            return rebuilt(node, [visit(argument) for argument in node.args])
        body, draws = unpacked(node)
        return rewrite(visit(body), [Draw(variable, visit(law)) for variable, law in draws])

    return visit(expression)


def flattened(expression: sp.Basic) -> sp.Basic:
    """`expression` with <f(x) <g(x, z)>> as <f(x) g(x, z)>."""
    return over_means(expression, _flattened)


def _flattened(body: sp.Expr, draws: list[Draw]) -> sp.Expr:
    is_random = depends_on(draws)
    terms = monomials(body, lambda part: any(map(is_random, part.atoms(Average))))
    if not any(isinstance(product, Average) for product in terms):
        return mean(body, draws)
    total = sp.S.Zero
    for product, coefficient in terms.items():
        inner_body, inner = unpacked(product)
        if depends_on(inner)(sp.Tuple(coefficient, *(part for draw in draws for part in draw))):
            inner_body, inner = product, []
        total += mean(coefficient * inner_body, draws + inner)
    return total
