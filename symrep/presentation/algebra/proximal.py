"""Minima as Moreau envelopes and proximal maps, whose derivatives are again such functions.

The envelope of f is M(x, t) = min_u (u - x)**2/(2 t) + f(u), and the proximal map is where that is attained.
"""

import functools
from collections.abc import Callable, Collection
from typing import Any

import sympy as sp

from symrep.symbolic.functions import Where, rebuilt
from symrep.symbolic.kinks import is_zero, polynomial_degree
from symrep.symbolic.named import Applied, Definition
from symrep.symbolic.nodes import Argmin, Average, Minimum, Solution, proximal_form, substitute, unused_symbol

ANONYMOUS = ""  # the name of an f that the free energy writes out
CENTRE, STEP = sp.Dummy("x", real=True), sp.Dummy("t", positive=True)  # the variables of a definition
IsOpen = Callable[[Definition], bool]  # whether a formula may be looked into, or must stand for any other


class Cost(sp.Atom):
    """The f of a proximal problem: a formula in its first variable, between two bounds."""

    formula: Definition
    lower: sp.Expr
    upper: sp.Expr

    def __new__(cls, formula: Definition, lower: sp.Expr, upper: sp.Expr) -> "Cost":
        self = super().__new__(cls)
        self.formula, self.lower, self.upper = formula, lower, upper
        return self

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.formula, self.lower, self.upper

    def _sympystr(self, printer: Any) -> str:
        return self.formula.name

    @property
    def is_bounded(self) -> bool:
        return (self.lower, self.upper) != (-sp.oo, sp.oo)


class Proximal(sp.Expr):
    """A function of a proximal problem, differentiated `order` times in its centre."""

    is_commutative = True
    is_extended_real = True
    is_number = False
    written_size = 3

    cost = property(lambda self: self.args[0])
    order = property(lambda self: self.args[1])
    centre = property(lambda self: self.args[2])
    step = property(lambda self: self.args[3])
    given = property(lambda self: self.args[4:])  # the other variables of f, such as a response

    def __new__(cls, *arguments: Any) -> "Proximal":
        return super().__new__(cls, *sp.sympify(arguments))

    def sibling(self, kind: type["Proximal"], order: int) -> "Proximal":
        return kind(self.cost, order, *self.args[2:])

    @property
    def is_continuous(self) -> bool:
        return self.order < (2 if isinstance(self, Envelope) else 1)

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        rate = self.sibling(self.func, self.order + 1) * self.centre.diff(symbol)
        if symbol in self.step.free_symbols:  # only an envelope itself is differentiated in its step
            rate -= self.sibling(Envelope, 1) ** 2 / 2 * self.step.diff(symbol)
        return rate


class Envelope(Proximal):
    pass


class Prox(Proximal):
    pass


class Tilted(sp.Expr):
    """min_u stiffness u**2/2 - field u + f(u). Its arguments are those of its minimiser, a `Prox`."""

    is_commutative = True
    is_extended_real = True
    is_number = False

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        minimiser = Prox(*self.args)
        stiffness, field = 1 / minimiser.step, minimiser.centre / minimiser.step
        return stiffness.diff(symbol) * minimiser**2 / 2 - field.diff(symbol) * minimiser


def formulas_in(expression: sp.Basic) -> set[Definition]:
    return expression.atoms(Definition) | {cost.formula for cost in expression.atoms(Cost)}


def with_envelopes(expression: sp.Basic, unknowns: Collection[sp.Symbol]) -> sp.Basic:
    """`expression` with each minimum whose f is free of the `unknowns` as an `Envelope` or `Tilted`."""
    return _recognised(expression, frozenset(unknowns), frozenset(), Minimum)


def with_proximal_maps(expression: sp.Basic, unknowns: Collection[sp.Symbol]) -> sp.Basic:
    """Likewise for the minimisers too. The result may be differentiated in a centre, but not in a step."""
    recognised = _recognised(expression, frozenset(unknowns), frozenset(), Minimum | Argmin)
    return recognised.replace(Tilted, lambda *parts: Envelope(*parts) - parts[2] ** 2 / (2 * parts[3]))


@functools.cache
def _recognised(
    node: sp.Basic, unknowns: frozenset[sp.Symbol], random: frozenset[sp.Symbol], kind: Any
) -> sp.Basic:
    if isinstance(node, Solution):
        return (_as_proximal(node, unknowns, random) if isinstance(node, kind) else None) or node
    if isinstance(node, Where) and kind is Minimum:  # the engine must still find the kinks of its gap
        return Where(node.args[0], *(_recognised(part, unknowns, random, kind) for part in node.args[1:]))
    random |= {node.variable} if isinstance(node, Average) else set()
    return rebuilt(node, [_recognised(argument, unknowns, random, kind) for argument in node.args])


def _as_proximal(
    node: Solution, unknowns: frozenset[sp.Symbol], random: frozenset[sp.Symbol]
) -> sp.Expr | None:
    u = node.variable
    weight, offset, rest = proximal_form(node)
    constant, rest = rest.as_independent(u, as_Add=True)
    is_centred = weight != 0 and not rest.free_symbols & unknowns
    quadratic = weight * offset**2
    if not is_centred:
        polynomial, others = sp.sift(
            sp.Add.make_args(rest), lambda t: polynomial_degree(t, u) <= 2, binary=True
        )
        quadratic, rest = quadratic + sp.Add(*polynomial), sp.Add(*others)
    scale, formula = rest.as_independent(u, as_Add=False)
    if not (isinstance(formula, Applied) and scale.is_positive):
        scale, formula = sp.S.One, rest
    stiffness, ends = quadratic.diff(u, 2) / scale, sp.Tuple(node.lower, node.upper)
    if stiffness == 0 or formula.has(Average, Solution) or formula.free_symbols & unknowns:
        return None
    if ends.free_symbols & (unknowns | random):
        return None
    at_origin = {u: sp.S.Zero}
    if is_centred:
        centre = -substitute(offset, at_origin) / offset.diff(u)
    else:
        centre = -substitute(quadratic.diff(u), at_origin) / scale / stiffness
        is_centred = is_zero(substitute(quadratic, {u: centre}))  # a square, with a step that is a number
    definition, given = _as_definition(formula, u, random)
    arguments = (Cost(definition, *ends), sp.S.Zero, centre, 1 / stiffness, *given)
    if isinstance(node, Argmin):
        return Prox(*arguments)
    if is_centred:
        return constant + scale * Envelope(*arguments)
    return constant + substitute(quadratic, at_origin) + scale * Tilted(*arguments)


def _as_definition(
    formula: sp.Expr, u: sp.Symbol, random: frozenset[sp.Symbol]
) -> tuple[Definition, list[sp.Expr]]:
    """f, and what it is given besides u."""
    if isinstance(formula, Applied):
        definition, _, _, *others = formula.args
        given = others[: len(definition.variables) - 1]
        if formula == definition(u, *given) and u not in sp.Tuple(*given).free_symbols:
            return definition, given
    given = sorted(formula.free_symbols & random - {u}, key=str)
    return Definition(ANONYMOUS, [u, *given], formula), given


def as_minimum(node: Proximal | Tilted, *, is_named: bool = False) -> sp.Expr:
    """What an undifferentiated node stands for. An anonymous f is written out, unless it `is_named` by now."""
    cost, _, centre, step, *given = node.args
    formula, taken = cost.formula, sp.Tuple(centre, step, *given).free_symbols - {CENTRE, STEP}
    u = unused_symbol(formula.variables[0].name, taken, real=True)
    if formula.name == ANONYMOUS and not is_named:
        value = substitute(formula.expression, dict(zip(formula.variables, (u, *given), strict=True)))
    else:
        value = formula(u, *given)
    quadratic = (
        u**2 / (2 * step) - centre / step * u if isinstance(node, Tilted) else (u - centre) ** 2 / (2 * step)
    )
    return (Argmin if isinstance(node, Prox) else Minimum)(quadratic + value, u, cost.lower, cost.upper)
