"""Measuring a Gaussian variable from a corner of the loss, so that the interval resting on it keeps its digits.

That interval is as wide as the proximal step, which may be 1e-100, and the curvature on it is the step's
reciprocal. Its two ends can be told apart only if they are measured from the corner itself.
"""

import functools

import sympy as sp

from symrep.symbolic.functions import Where, absolute, rebuilt
from symrep.symbolic.kinks import breakpoints, polynomial_degree
from symrep.symbolic.nodes import Argmin, Pinned, substitute

# The standard normal density underflows before this.
_FARTHEST = 40


@functools.cache
def anchored(body: sp.Expr, z: sp.Symbol) -> tuple[sp.Expr, sp.Expr]:
    """(origin, `body` at origin + z). The origin is 0 unless the body has one corner that matters."""
    problems = [problem for problem in body.atoms(Argmin) if z in problem.free_symbols]
    if len(problems) != 1 or len(breakpoints(problem := problems[0])) != 1:
        return sp.S.Zero, body
    [corner], centre = breakpoints(problem), problem.guess
    if corner.slope_jump == 0 or z in corner.position.free_symbols or polynomial_degree(centre, z) != 1:
        return sp.S.Zero, body
    width, distance = centre.diff(z), corner.position - substitute(centre, {z: sp.S.Zero})
    if distance == 0 or not distance.free_symbols | width.free_symbols <= body.free_symbols:
        return sp.S.Zero, body
    # A corner that is too far out to have weight leaves the origin at 0, and the whole distance as a shortfall.
    is_near = _FARTHEST - absolute(distance / width)
    origin, shortfall = Where(is_near, distance / width, 0), Where(is_near, 0, distance)

    @functools.cache
    def shift(node: sp.Basic, *, is_about_corner: bool) -> sp.Basic:
        """Within the minimiser's problem, a line in z is expanded, so that its value at the corner cancels."""
        if z not in node.free_symbols:
            return node
        if is_about_corner and polynomial_degree(node, z) == 1:
            slope = node.diff(z)
            at_corner = sp.expand_mul(substitute(node, {z: sp.S.Zero}) + slope / width * distance)
            return at_corner - slope / width * shortfall + slope * z
        if isinstance(node, Pinned) and node.minimiser == problem:
            _, corners, resting, free = node.args
            resting = shift(resting.xreplace({problem: corner.position}), is_about_corner=True)
            return node.func(
                shift(problem, is_about_corner=True), corners, resting, shift(free, is_about_corner=False)
            )
        if node == z:
            return origin + z
        return rebuilt(
            node,
            [shift(argument, is_about_corner=is_about_corner or node == problem) for argument in node.args],
        )

    return origin, shift(body, is_about_corner=False)
