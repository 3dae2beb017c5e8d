"""Gaussian variables that enter through one field, merged into one, and averages over it in closed form."""

import functools
from collections.abc import Sequence

import sympy as sp

from symrep.presentation.algebra.closed_proximal import closed_pieces
from symrep.presentation.algebra.elementary import Erfc, Width, elementary, is_nonzero
from symrep.presentation.algebra.pieces import Piece, pieces
from symrep.presentation.algebra.proximal import CENTRE, Proximal
from symrep.presentation.algebra.signs import Signs
from symrep.presentation.algebra.tidying import factors, monomials, shortest, tidied
from symrep.symbolic.functions import UpperTail, Where, rebuilt
from symrep.symbolic.kinks import polynomial_degree
from symrep.symbolic.laws import Binding
from symrep.symbolic.nodes import Binder, renamed, substitute
from symrep.symbolic.reduction import MAX_DEGREE, polynomial_mean


class _SeveralFields(Exception):
    pass


def merged(body: sp.Expr, variables: Sequence[sp.Symbol]) -> sp.Expr | None:
    """A body with the same mean in the last of these standard normal variables alone.

    None unless they enter through one linear combination, apart from polynomial factors.
    """
    field = sp.Dummy("field", real=True)
    direction: list[sp.Expr] = []  # of the first field that is met
    outer = body.free_symbols - set(variables)

    def is_line(term: sp.Expr) -> bool:
        if polynomial_degree(substitute(term, dict.fromkeys(variables, field)), field) != 1:
            return False
        return term.free_symbols - set(variables) <= outer

    @functools.cache
    def within_function(node: sp.Basic) -> sp.Basic:
        if node.free_symbols.isdisjoint(variables):
            return node
        if isinstance(node, Binder | Binding) and node.args[1] in variables:  # it only shares their name
            node = renamed(node, set(variables))
        lines, others = sp.sift(sp.Add.make_args(node), is_line, binary=True) if _is_sum(node) else ([], [])
        if not lines:
            return rebuilt(node, [within_function(argument) for argument in node.args])
        line = sp.Add(*lines)
        slopes = [line.diff(z) for z in variables]
        direction[:] = direction or slopes
        ratio = next(tidied(new / old) for new, old in zip(slopes, direction, strict=True) if old != 0)
        if any(tidied(new - ratio * old) != 0 for new, old in zip(slopes, direction, strict=True)):
            raise _SeveralFields
        rest = substitute(line, dict.fromkeys(variables, sp.S.Zero))
        return sp.Add(ratio * field, rest, *map(within_function, others))

    def within_polynomial(node: sp.Expr) -> sp.Expr:
        if node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer and node.exp > 0):
            return rebuilt(node, [within_polynomial(argument) for argument in node.args])
        return node if node.is_Symbol else within_function(node)

    try:
        body = within_polynomial(body)
    except _SeveralFields:
        return None
    if not direction or sum(polynomial_degree(body, z) for z in variables) > MAX_DEGREE:
        return None
    width = _width(direction)
    given_field = _conditional_mean(body, dict(zip(variables, direction, strict=True)), field, width)
    return substitute(given_field, {field: width * variables[-1]})


def _is_sum(node: sp.Basic) -> bool:
    return bool(node.is_Add or node.is_Symbol)


def _width(direction: Sequence[sp.Expr]) -> sp.Expr:
    if len(direction) == 1 and direction[0].is_nonnegative:
        return direction[0]
    variance = sp.Add(*(slope**2 for slope in direction))
    variance = tidied(shortest(variance, sp.expand(variance)))
    return (
        root if (root := sp.sqrt(variance)).is_nonnegative and not variance.has(sp.Add) else Width(variance)
    )


def _conditional_mean(
    polynomial: sp.Expr, direction: dict[sp.Symbol, sp.Expr], field: sp.Symbol, width: sp.Expr
) -> sp.Expr:
    """Given the field, by Wick's theorem: the variables then vary only across its direction."""
    total, term, pairs = sp.S.Zero, polynomial, 0
    while term != 0:
        total, pairs = total + term, pairs + 1
        along = sum(a * b * term.diff(x, y) for x, a in direction.items() for y, b in direction.items())
        term = (sum(term.diff(z, 2) for z in direction) - along / width**2) / (2 * pairs)
    return substitute(total, {z: slope * field / width**2 for z, slope in direction.items()})


def gaussian_mean(body: sp.Expr, z: sp.Symbol, signs: Signs) -> sp.Expr | None:
    """In closed form, if the body is a polynomial times the exponential of a line, or is piecewise polynomial."""
    total = sp.S.Zero
    for product, coefficient in monomials(body, lambda part: z in part.free_symbols).items():
        exponent = sp.Add(*(factor.exp for factor in sp.Mul.make_args(product) if isinstance(factor, sp.exp)))
        polynomial, shift = product * sp.exp(-exponent), exponent.diff(z)
        if polynomial_degree(polynomial, z) > MAX_DEGREE or shift.has(z):
            return _piecewise_mean(body, z, signs)
        gain = sp.exp(substitute(exponent, {z: sp.S.Zero}) + shift**2 / 2)
        total += (
            coefficient * gain * polynomial_mean(substitute(polynomial, {z: z + shift}), z, -sp.oo, sp.oo)
        )
    return total


def _piecewise_mean(body: sp.Expr, z: sp.Symbol, signs: Signs) -> sp.Expr | None:
    nodes = [node for node in sp.ordered(body.atoms(Proximal)) if z in node.free_symbols]
    plain = body.xreplace(dict.fromkeys([*nodes, *map(is_nonzero, nodes)], z))
    if plain.has(Binder) or polynomial_degree(plain, z, across_branches=not nodes) > MAX_DEGREE:
        return None
    row = (
        _between_corners(body, nodes, z, signs)
        if nodes
        else pieces(body, z, signs)
        if body.has(Where)
        else None
    )
    if row is None or any(polynomial_degree(piece.value, z) > MAX_DEGREE for piece in row):
        return None
    total = sp.Add(*(polynomial_mean(p.value, z, _as_product(p.lower), _as_product(p.upper)) for p in row))
    # A tail and its mirror image are one function.
    tails = {
        tail: 1 - UpperTail(-tail.args[0])
        for tail in total.atoms(UpperTail)
        if (signs.known(tail.args[0]) or -tail.args[0].could_extract_minus_sign()) == -1
    }
    total = elementary(total.xreplace(tails))
    forms: tuple[dict[sp.Expr, sp.Expr], ...] = (
        {},
        {tail: 1 - sp.erf(tail.args[0]) for tail in total.atoms(Erfc)},
        {tail: 2 - Erfc(-tail.args[0]) for tail in total.atoms(Erfc)},
    )
    return shortest(*(tidied(total.xreplace(form)) for form in forms))


def _as_product(end: sp.Expr) -> sp.Expr:
    """In one form for an end and its mirror image, so that their densities are seen to be equal."""
    return end if end.is_infinite else sp.Mul(*(base**power for base, power in factors(end).items()))


def _between_corners(body: sp.Expr, nodes: list[Proximal], z: sp.Symbol, signs: Signs) -> list[Piece] | None:
    """The pieces of a polynomial in the functions of one proximal problem, whose centre is a line in z."""
    centre = nodes[0].centre
    is_one_problem = len({(node.cost, *node.args[2:]) for node in nodes}) == 1
    if not is_one_problem or polynomial_degree(centre, z) != 1 or sp.Tuple(*nodes[0].args[3:]).has(z):
        return None
    slope, origin = centre.diff(z), substitute(centre, {z: sp.S.Zero})
    rows = [closed_pieces(node, signs) for node in nodes]
    if not (sign := signs.known(slope)) or not all(rows):
        return None
    found = []
    for alike in zip(*rows, strict=True):
        values = {
            node: piece.value.xreplace({CENTRE: centre}) for node, piece in zip(nodes, alike, strict=True)
        }
        values |= {is_nonzero(node): sp.S.One for node in nodes if values[node].has(z)}
        lower, upper = [sign * x if x.is_infinite else (x - origin) / slope for x in alike[0][:2]][::sign]
        found.append(Piece(lower, upper, body.xreplace(values)))
    return found
