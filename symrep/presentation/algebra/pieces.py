"""A function of one variable as a row of smooth pieces, whose order may rest on assumed signs."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp

from symrep.errors import InputError
from symrep.presentation.algebra.elementary import Soft
from symrep.presentation.algebra.signs import Signs
from symrep.presentation.algebra.tidying import shortest, tidied
from symrep.symbolic.closed import point_between
from symrep.symbolic.functions import Where, larger, rebuilt
from symrep.symbolic.kinks import is_zero, kinks
from symrep.symbolic.nodes import Binder, substitute

_MOST_KINKS = 6


class Piece(NamedTuple):
    lower: sp.Expr
    upper: sp.Expr
    value: sp.Expr


def pieces(expression: sp.Expr, x: sp.Symbol, signs: Signs) -> list[Piece] | None:
    """From left to right, or None if the order of the kinks cannot be told."""
    try:
        places = {place: signs.typical(place) for place in kinks(expression, x)}
    except InputError:  # the solver may never have needed these kinks
        return None
    if None in places.values() or len(places) > _MOST_KINKS:
        return None
    ordered = sorted(places, key=lambda place: places[place] or 0)
    if not all(signs.chosen(b - a) == 1 for a, b in itertools.pairwise(ordered)):
        return None
    found: list[Piece] = []
    for lower, upper in itertools.pairwise([-sp.oo, *ordered, sp.oo]):
        value = _branch(expression, x, point_between(lower, upper), signs)
        if any(x in switch.args[0].free_symbols for switch in value.atoms(Where)):
            return None
        if found:  # a value of its own at one point, as in the l0 penalty, belongs to no piece
            there = _branch(expression, x, lower, signs)
            if not any(_agree(there, side, x, lower) for side in (found[-1].value, value)):
                return None
        if found and is_zero(found[-1].value - value):
            lower = found.pop().lower
        found.append(Piece(lower, upper, value))
    return found


def _agree(one: sp.Expr, other: sp.Expr, x: sp.Symbol, at: sp.Expr) -> bool:
    return one == other or tidied(substitute(one - other, {x: at})) == 0


def _branch(expression: sp.Basic, x: sp.Symbol, within: sp.Expr, signs: Signs) -> sp.Basic:
    if x not in expression.free_symbols or isinstance(expression, Binder):
        return expression
    if isinstance(expression, Where) and x in expression.args[0].free_symbols:
        gap = substitute(_branch(expression.args[0], x, within, signs), {x: within})
        if sign := -1 if is_zero(gap) else signs.chosen(sp.expand_mul(gap)):
            return _branch(expression.args[1 if sign > 0 else 2], x, within, signs)
    return rebuilt(expression, [_branch(argument, x, within, signs) for argument in expression.args])


def joined(row: Sequence[Piece], x: sp.Symbol) -> sp.Expr:
    """One expression for the row: by cases, or as a line plus a soft threshold or a ramp where that is shorter."""
    cases = tidied(row[-1].value)
    for piece in reversed(row[:-1]):
        cases = Where(piece.upper - x, tidied(piece.value), cases)
    slopes = [piece.value.diff(x) for piece in row]
    gaps = [(a.value - b.value).xreplace({x: a.upper}) for a, b in itertools.pairwise(row)]
    if any(slope.has(x) for slope in slopes) or any(tidied(gap) != 0 for gap in gaps):
        return cases
    if len(row) == 2:
        ramp = larger(sp.S.Zero, x - row[0].upper)
        return shortest(cases, tidied(row[0].value + (slopes[1] - slopes[0]) * ramp))
    if len(row) == 3 and tidied(slopes[0] - slopes[2]) == 0 and is_zero(row[1].lower + row[1].upper):
        return tidied(row[1].value + (slopes[0] - slopes[1]) * Soft(x, row[1].upper))
    return cases
