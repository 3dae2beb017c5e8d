"""Proximal maps in closed form: of a piecewise quadratic, and by Wright's omega of a line plus an exponential."""

import itertools

import sympy as sp

from symrep.presentation.algebra.elementary import written_out
from symrep.presentation.algebra.pieces import Piece, pieces
from symrep.presentation.algebra.proximal import CENTRE, Envelope, Prox, Proximal, Tilted
from symrep.presentation.algebra.signs import Signs
from symrep.presentation.algebra.tidying import tidied
from symrep.symbolic.functions import Where, WrightOmega
from symrep.symbolic.kinks import is_zero, polynomial_degree
from symrep.symbolic.nodes import substitute
from symrep.symbolic.reduction import linear_zero

_U = sp.Dummy("u", real=True)


def cost_at(node: Proximal | Tilted, u: sp.Expr) -> sp.Expr:
    """f(u), written out."""
    cost, _, _, _, *given = node.args
    return written_out(cost.formula(u, *given))


def closed_pieces(node: Proximal | Tilted, signs: Signs) -> list[Piece] | None:
    """The node as a function of CENTRE, if its f is piecewise quadratic and continuous."""
    cost, order, _, step, *_ = node.args
    f, before = cost_at(node, _U), len(signs.assumed)
    row = pieces(f, _U, signs) if polynomial_degree(f, _U, across_branches=True) <= 2 else None
    minimisers = row and _minimisers(row, cost.lower, cost.upper, step, signs)
    if not minimisers:
        del signs.assumed[before:]
        return None

    def value(minimiser: sp.Expr, f: sp.Expr) -> sp.Expr:
        if isinstance(node, Prox):
            return minimiser.diff(CENTRE, order)
        if order:
            return ((CENTRE - minimiser) / step).diff(CENTRE, order - 1)
        tilt = CENTRE**2 / (2 * step) if isinstance(node, Tilted) else 0
        return (minimiser - CENTRE) ** 2 / (2 * step) + f.xreplace({_U: minimiser}) - tilt

    return [piece._replace(value=tidied(value(piece.value, f))) for piece, f in minimisers]


def _minimisers(
    row: list[Piece], lower: sp.Expr, upper: sp.Expr, step: sp.Expr, signs: Signs
) -> list[tuple[Piece, sp.Expr]] | None:
    """Each piece of the proximal map, with the f that holds there. It rests on a kink as long as the slope jumps."""
    if (lower, upper) != (-sp.oo, sp.oo):
        if len(row) > 1:
            return None
        row = [Piece(lower, upper, row[0].value)]
    for left, right in itertools.pairwise(row):
        gap = right.value - left.value
        rise = sp.expand_mul(gap.diff(_U).xreplace({_U: left.upper}))
        if tidied(gap.xreplace({_U: left.upper})) != 0 or not (tidied(rise) == 0 or signs.require(rise)):
            return None
    found, reached = [], -sp.oo
    for piece in row:
        if not signs.require(1 / step + piece.value.diff(_U, 2)):
            return None
        centre = _U + step * piece.value.diff(_U)  # that for which _U is the minimiser
        start, end = (x if x.is_infinite else tidied(centre.xreplace({_U: x})) for x in piece[:2])
        if start != reached and (reached.is_infinite or not is_zero(tidied(start - reached))):
            found.append((Piece(reached, start, piece.lower), piece.value))
        found.append((Piece(start, end, linear_zero(centre - CENTRE, _U)), piece.value))
        reached = end
    return found + [(Piece(reached, sp.oo, upper), row[-1].value)] * (reached != sp.oo)


def by_wright_omega(node: Proximal, signs: Signs) -> dict[sp.Expr, sp.Expr]:
    """Closed forms for the node's siblings, if f'(u) = a u + b + c exp(k u + d) with c k > 0. Otherwise nothing."""
    slope, marker = cost_at(node, _U).diff(_U), sp.Dummy()
    growths = [growth for growth in slope.atoms(sp.exp) if growth.has(_U)]
    if len(growths) != 1 or node.cost.is_bounded:
        return {}
    [growth], t = growths, node.step
    line = _U - node.centre + t * slope.xreplace({growth: marker})
    a, c, k = line.diff(_U), line.diff(marker), growth.exp.diff(_U)
    if sp.Tuple(a, c, k).has(_U, marker) or signs.chosen(c * k) != 1 or signs.chosen(a) != 1:
        return {}
    free = linear_zero(line.xreplace({marker: sp.S.Zero}), _U)
    omega = WrightOmega(substitute(growth.exp, {_U: free}) + sp.log(c * k / a))
    minimiser, response = free - omega / k, 1 / (a * (1 + omega))
    return {
        substitute(growth, {_U: node.sibling(Prox, 0)}): a * omega / (c * k),
        node.sibling(Prox, 0): minimiser,
        node.sibling(Prox, 1): response,
        node.sibling(Envelope, 1): tidied((node.centre - minimiser) / t),
        node.sibling(Envelope, 2): tidied((1 - response) / t),
    }


def by_derivatives(node: Proximal) -> dict[sp.Expr, sp.Expr]:
    """The node's siblings in terms of the minimiser, if f is smooth. Otherwise nothing."""
    if cost_at(node, _U).has(Where) or node.cost.is_bounded:
        return {}
    slope = node.cost.formula(_U, *node.given).diff(_U)
    slope, curvature = (tidied(written_out(part)) for part in (slope, slope.diff(_U)))
    bottom, top = sp.fraction(tidied(1 / curvature))
    t, there = node.step, {_U: node.sibling(Prox, 0)}
    forms = {
        node.sibling(Prox, 1): 1 / (1 + t * curvature),
        node.sibling(Envelope, 1): slope,
        node.sibling(Envelope, 2): top / (bottom + t * top) if top.has(_U) else 1 / (t + bottom / top),
    }
    return {sibling: form.xreplace(there) for sibling, form in forms.items()}
