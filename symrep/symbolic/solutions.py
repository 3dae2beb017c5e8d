"""The derivatives of a Root, an Argmin and a Minimum: the implicit function theorem and the envelope theorem.

A minimiser that rests on a corner of the body, or on an end of its interval, moves with that corner instead.
"""

from collections.abc import Mapping

import sympy as sp

from symrep.symbolic import rules
from symrep.symbolic.functions import branched
from symrep.symbolic.kinks import breakpoints
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Argmin, Minimum, Pinned, PinnedContinuously, Root, proximal_form, substitute


@rules.derivative.register(Root)
def _implicit_derivative(node: Root | Argmin, symbol: sp.Symbol) -> sp.Expr:
    condition = node.condition
    rate = -differentiate(condition, symbol) / differentiate(condition, node.variable)
    return substitute(rate, {node.variable: node})


@rules.derivative.register
def _minimiser_derivative(node: Argmin, symbol: sp.Symbol) -> sp.Expr:
    result = _implicit_derivative(node, symbol)
    for velocity, corners in _corners_by_velocity(node, symbol).items():
        result = Pinned(node, corners, velocity, result)
    return result


@rules.derivative.register
def _envelope_derivative(node: Minimum, symbol: sp.Symbol) -> sp.Expr:
    weight, offset, rest = proximal_form(node)
    smooth = differentiate(rest, symbol)
    if weight != 0:
        displacement = _displacement(node)
        smooth += weight.diff(symbol) * displacement**2 + 2 * weight * displacement * offset.diff(symbol)
    body = branched(node.body)
    pinned = {
        corners: differentiate(body, symbol) + velocity * differentiate(body, node.variable)
        for velocity, corners in _corners_by_velocity(node, symbol).items()
    }
    return _at_minimiser(node, smooth, pinned)


@rules.attained.register
def _attained(node: Minimum) -> sp.Expr:
    weight, _, rest = proximal_form(node)
    if weight == 0:
        return substitute(rest, {node.variable: node.minimiser})
    pinned = dict.fromkeys(_corners_by_velocity(node, sp.Dummy()).values(), branched(node.body))
    return _at_minimiser(node, rest + weight * _displacement(node) ** 2, pinned)


def _displacement(node: Minimum) -> sp.Expr:
    """u - h at a smooth proximal point, as -V l'(u). Subtracting h from u would lose its digits as V vanishes."""
    weight, offset, rest = proximal_form(node)
    return -differentiate(rest, node.variable) / (2 * weight * offset.diff(node.variable))


def _at_minimiser(node: Minimum, smooth: sp.Expr, pinned: Mapping[sp.Tuple, sp.Expr]) -> sp.Expr:
    """`smooth` at the minimiser, or the value that `pinned` gives for the corner on which it rests."""
    there = {node.variable: node.minimiser}
    result = substitute(smooth, there)
    for corners, value in pinned.items():
        result = PinnedContinuously(node.minimiser, corners, substitute(value, there), result)
    return result


def _corners_by_velocity(node: Argmin | Minimum, symbol: sp.Symbol) -> dict[sp.Expr, sp.Tuple]:
    """The places where the minimiser can rest, grouped by how fast they move with `symbol`."""
    groups: dict[sp.Expr, sp.Tuple] = {}
    for corner in breakpoints(Argmin(*node.args)):
        if corner.slope_jump != 0:
            velocity = corner.position.diff(symbol)
            groups[velocity] = groups.get(velocity, sp.Tuple()) + sp.Tuple(corner.position)
    return groups
