"""Rotation of nested Gaussian averages, so that the costly part of an integrand depends on few of the variables."""

from collections.abc import Sequence

import sympy as sp

from symrep.symbolic.functions import TINY, Where, rebuilt
from symrep.symbolic.kinks import polynomial_degree
from symrep.symbolic.laws import Density
from symrep.symbolic.nodes import Binder, Solution, renamed, substitute

Direction = tuple[sp.Expr, ...]

# A field is a linear combination of the variables. These rank it by where it occurs, the costliest first: within
# a function in a minimised body, such as a loss's response; as the centre of a proximal map; within a function that
# places a kink; in a curved kink; in any other function; in a step or corner between straight lines, which has a closed
# form; in a polynomial. The first four are in this order so that kinks are linear in the variable that comes later.
_IN_LOSS, _CENTRE, _IN_GAP, _KINKED, _NONLINEAR, _STEPPED, _POLYNOMIAL = range(7)


def rotated(body: sp.Expr, variables: Sequence[sp.Symbol]) -> tuple[sp.Expr, list[sp.Symbol]]:
    """An integrand with the same mean, and its variables from the outermost in.

    Its costliest field, such as the centre of a proximal map, depends on the first variable alone, the next
    costliest on the first two, and so on.
    """
    finder = _Fields(variables)
    body = finder.replace(body, _POLYNOMIAL, frozenset(variables))
    ranked = sorted(finder.directions, key=lambda f: (finder.ranks[f], finder.directions[f].count(0)))
    rows = [dict(zip(variables, finder.directions[field], strict=True)) for field in ranked]
    order: list[sp.Symbol] = []
    for index, row in enumerate(rows):
        involved = [z for z in variables if z not in order and row[z] != 0]
        for other in involved[1:]:
            _givens(row, rows[index + 1 :], involved[0], other)
        order += involved[:1]
    values = {
        field: sp.Add(*(c * z for z, c in row.items())) for field, row in zip(ranked, rows, strict=True)
    }
    return substitute(body, values), order


def _givens(row: dict, later: list[dict], kept: sp.Symbol, removed: sp.Symbol) -> None:
    """A Givens rotation of two variables that takes `removed` out of `row`, applied to the `later` rows too."""
    first, second = row[kept] + TINY, row[removed]
    length = sp.sqrt(first**2 + second**2)
    row[kept], row[removed] = length, sp.S.Zero
    cos, sin = first / length, second / length
    for other in later:
        a, b = other[kept], other[removed]
        other[kept], other[removed] = cos * a + sin * b, cos * b - sin * a


class _Fields:
    """Finds the linear combinations of the variables in an integrand, and puts a symbol for each."""

    def __init__(self, variables: Sequence[sp.Symbol]) -> None:
        self.variables = variables
        self.directions: dict[sp.Dummy, Direction] = {}
        self.ranks: dict[sp.Dummy, int] = {}

    def replace(self, node: sp.Basic, rank: int, bound: frozenset[sp.Symbol]) -> sp.Basic:
        if node.free_symbols.isdisjoint(self.variables):
            return node
        if node.is_Add or self._coefficients(node, bound):
            linear, others = sp.sift(
                sp.Add.make_args(node), lambda t: bool(self._coefficients(t, bound)), binary=True
            )
            field = self._field(self._coefficients(sp.Add(*linear), bound), rank) if linear else 0
            return sp.Add(field, *(self.replace(term, rank, bound) for term in others))
        if isinstance(node, Binder | Density):
            if node.args[1] in bound:  # it only shares a name with an outer variable
                node = renamed(node, set(bound))
            bound |= {node.args[1]}
        if isinstance(node, Solution):
            rank = _CENTRE
        elif not (node.is_Mul or (node.is_Pow and node.exp.is_Integer and node.exp > 0)):
            rank = _IN_LOSS if rank <= _CENTRE else min(rank, self._rank(node))
        if isinstance(node, Where) and not any(x.has(*self.variables) for x in node.args[0].atoms(Binder)):
            curves = [x for x in node.args[0].atoms(sp.Function, sp.Pow) if x.has(*self.variables)]
            for curve in sp.ordered(x for x in curves if not any(x != y and x.has(y) for y in curves)):
                self.replace(curve, min(rank, _IN_GAP), bound)  # which only ranks its fields
        return rebuilt(node, [self.replace(argument, rank, bound) for argument in node.args])

    def _rank(self, node: sp.Basic) -> int:
        if not isinstance(node, Where):
            return _NONLINEAR
        is_straight = all(polynomial_degree(part, z) <= 1 for part in node.args for z in self.variables)
        return _STEPPED if is_straight else _KINKED

    def _coefficients(self, node: sp.Basic, bound: frozenset[sp.Symbol]) -> Direction:
        """The coefficients of `node` if it is a linear combination of the variables, else nothing."""
        if node in self.variables:
            return tuple(sp.Integer(node == z) for z in self.variables)
        if node.is_Add:
            terms = [self._coefficients(term, bound) for term in node.args]
            return tuple(sp.Add(*column) for column in zip(*terms, strict=True)) if all(terms) else ()
        varying = [factor for factor in node.args if factor.free_symbols & bound] if node.is_Mul else []
        if len(varying) != 1:
            return ()
        return tuple(node / varying[0] * c for c in self._coefficients(varying[0], bound))

    def _field(self, coefficients: Direction, rank: int) -> sp.Expr:
        for field, direction in self.directions.items():
            if (ratio := _ratio(coefficients, direction)) is not None:
                self.ranks[field] = min(self.ranks[field], rank)
                return ratio * field
        # One form for a direction wherever it is met, so that averages share their work.
        *others, last = (c for c in coefficients if c != 0)
        factor = last if not others else -1 if last.could_extract_minus_sign() else 1
        field = sp.Dummy("field", real=True)
        self.directions[field], self.ranks[field] = tuple(c / factor for c in coefficients), rank
        return factor * field


def _ratio(first: Direction, second: Direction) -> sp.Expr | None:
    """c with first = c second, if there is one."""
    if any((a == 0) != (b == 0) for a, b in zip(first, second, strict=True)):
        return None
    ratio = min((a / b for a, b in zip(first, second, strict=True) if b != 0), key=lambda c: len(c.atoms()))
    if any(sp.expand_mul(a - ratio * b) != 0 for a, b in zip(first, second, strict=True)):
        return None
    # With common factors cancelled, or a coefficient that is 0 at some parameters would make it 0/0.
    return sp.factor_terms(ratio)
