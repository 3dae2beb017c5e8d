"""From the equations for any loss and penalty to those for the formulas at hand."""

import functools
from collections.abc import Callable

import sympy as sp

from symrep.presentation.algebra.closed_proximal import (
    by_derivatives,
    by_wright_omega,
    closed_pieces,
    cost_at,
)
from symrep.presentation.algebra.elementary import written_out
from symrep.presentation.algebra.nests import Draw, over_means, packed
from symrep.presentation.algebra.pieces import joined
from symrep.presentation.algebra.proximal import CENTRE, Envelope, IsOpen, Prox, Proximal, Tilted
from symrep.presentation.algebra.signs import Signs
from symrep.presentation.algebra.tidying import factors, size, tidied
from symrep.symbolic.derived_laws import Label
from symrep.symbolic.formulas import is_unchanged
from symrep.symbolic.functions import Where, rebuilt
from symrep.symbolic.kinks import polynomial_degree
from symrep.symbolic.laws import Finite
from symrep.symbolic.named import Applied, Definition
from symrep.symbolic.nodes import Average

_LONGEST_INLINED = 45


def with_symmetries(expression: sp.Expr) -> sp.Expr:
    """`expression` with a loss of the residual taken at y = 0, and a loss of the margin at y = 1."""

    def rewrite(body: sp.Expr, draws: list[Draw]) -> sp.Expr:
        labels = [draw.variable for draw in draws if _is_label(draw)]

        def moved(node: sp.Basic) -> sp.Basic:
            if not isinstance(node, Envelope | Prox) or len(node.given) != 1 or node.cost.is_bounded:
                return node
            [y], formula = node.given, node.cost.formula
            if _is_of_residual(formula):
                shift = y if isinstance(node, Prox) and node.order == 0 else 0
                return shift + node.func(node.cost, node.order, node.centre - y, node.step, 0)
            if y in labels and _is_of_margin(formula):
                parity = (node.order + isinstance(node, Prox)) % 2
                return y**parity * node.func(node.cost, node.order, y * node.centre, node.step, 1)
            return node

        def moved_value(node: sp.Basic) -> sp.Basic:
            if not isinstance(node, Applied) or len(node.args[0].variables) != 2 or any(node.args[1]):
                return node
            formula, _, u, y, *parameters = node.args
            if _is_of_residual(formula):
                return node.func(*node.args[:2], u - y, sp.S.Zero, *parameters)
            is_margin = y in labels and _is_of_margin(formula)
            return node.func(*node.args[:2], y * u, sp.S.One, *parameters) if is_margin else node

        return packed(_bottom_up(body, lambda node: moved_value(moved(node))), draws)

    return over_means(expression, rewrite)


def _is_label(draw: Draw) -> bool:
    law = draw.stated_law
    return isinstance(law, Label) or (isinstance(law, Finite) and set(law.points) == {1, -1})


@functools.cache
def _is_of_residual(formula: Definition) -> bool:
    shift = sp.Dummy(real=True)
    return is_unchanged(formula, *(x + shift for x in formula.variables))


@functools.cache
def _is_of_margin(formula: Definition) -> bool:
    return is_unchanged(formula, *(-x for x in formula.variables))


def _bottom_up(expression: sp.Basic, rewrite: Callable[[sp.Basic], sp.Basic]) -> sp.Basic:
    @functools.cache
    def visit(node: sp.Basic) -> sp.Basic:
        return rewrite(rebuilt(node, [visit(argument) for argument in node.args]))

    return visit(expression)


def without_quadratics(expression: sp.Expr, signs: Signs, is_open: IsOpen) -> sp.Expr:
    """`expression` with each quadratic formula that `is_open` written out, and its proximal problem solved."""

    def rewrite(node: sp.Basic) -> sp.Basic:
        if isinstance(node, Applied) and is_open(node.args[0]) and _degree(node.args[0]) <= 2:
            return written_out(node)
        cost = node.args[0] if isinstance(node, Proximal | Tilted) else None
        is_quadratic = cost and is_open(cost.formula) and _degree(cost.formula) <= 2 and not cost.is_bounded
        row = closed_pieces(node, signs) if is_quadratic else None
        return row[0].value.xreplace({CENTRE: node.args[2]}) if row else node

    return _bottom_up(expression, rewrite)


@functools.cache
def _degree(formula: Definition) -> float:
    return polynomial_degree(written_out(formula(*formula.variables)), formula.variables[0])


def with_closed_maps(expression: sp.Expr, signs: Signs, is_open: IsOpen) -> sp.Expr:
    """`expression` with the proximal functions that its averages have left in terms of f, where that is short."""
    forms: dict[sp.Expr, sp.Expr] = {}
    random = {average.variable for average in expression.atoms(Average)}
    for node in sp.ordered(expression.atoms(Proximal)):
        if node in forms or not is_open(node.cost.formula):
            continue
        if node.free_symbols.isdisjoint(random) and (row := closed_pieces(node, signs)):
            forms[node] = joined(row, CENTRE).xreplace({CENTRE: node.centre})
        elif not cost_at(node, CENTRE).has(Where):
            smooth = {old: new for old, new in by_derivatives(node).items() if size(new) <= _LONGEST_INLINED}
            forms |= by_wright_omega(node, signs) or smooth
    for node in expression.atoms(Applied):
        if any(node.args[1]) and is_open(node.args[0]) and not (plain := written_out(node)).has(Where):
            forms |= {node: plain.xreplace(forms)} if size(plain) <= _LONGEST_INLINED else {}
    return expression.xreplace(forms)


def closed_identity(node: Proximal, signs: Signs) -> sp.Equality | None:
    """The node's closed form at any centre, if it has one."""
    node = node.func(node.cost, node.order, CENTRE, *node.args[3:])
    row = closed_pieces(node, signs)
    value = joined(row, CENTRE) if row else by_wright_omega(node, signs).get(node)
    return None if value is None else sp.Eq(node, value, evaluate=False)


def with_known_branches(expression: sp.Basic, signs: Signs, given: tuple[sp.Expr, ...] = ()) -> sp.Basic:
    """`expression` without the branches that cannot be reached. Each of `given` is positive."""
    if not expression.has(Where, sp.Abs):
        return expression
    if isinstance(expression, sp.Abs) and (sign := signs.known(expression.args[0])):
        return sign * expression.args[0]
    if not isinstance(expression, Where):
        return rebuilt(expression, [with_known_branches(part, signs, given) for part in expression.args])
    gap, above, below = expression.args
    gap = with_known_branches(gap, signs, given)
    if gap.free_symbols and (scale := sp.Mul(*(b**p for b, p in factors(gap).items() if b.is_positive))) != 1:
        gap = plain if size(plain := tidied(gap / scale)) <= size(gap) - 1 and above != gap else gap
    decided = (signs.known(gap / positive) for positive in given)
    if sign := next(filter(None, decided), None) or (_is_strict(gap) and signs.known(gap)):
        return with_known_branches(above if sign > 0 else below, signs, given)
    return Where(
        gap, with_known_branches(above, signs, (*given, gap)), with_known_branches(below, signs, given)
    )


def _is_strict(gap: sp.Expr) -> bool:
    """Whether it cannot vanish, not even at the end of a range."""
    return bool(gap.is_nonzero)
