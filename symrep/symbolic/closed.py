"""Averages in closed form, for reading: those of piecewise polynomials, whose kinks come in a known order."""

import functools
import itertools
from collections.abc import Callable, Sequence

import sympy as sp

from symrep.symbolic import rules
from symrep.symbolic.functions import Abbreviation, UpperTail, Where, branched, rebuilt
from symrep.symbolic.kinks import breakpoints, kinks, on_branch, polynomial_degree
from symrep.symbolic.laws import Binomial, Finite, Gaussian, Poisson
from symrep.symbolic.named import inlined
from symrep.symbolic.nodes import Argmin, Average, Binder, Minimum, Pinned, substitute
from symrep.symbolic.reduction import MAX_DEGREE, linear_zero, polynomial_mean


@rules.closed_form.register(Average)
@functools.cache
def closed_form(expression: sp.Basic) -> sp.Basic:
    """`expression` with each average done that can be, and the others left as they are."""
    expression = rebuilt(expression, [closed_form(argument) for argument in expression.args])
    if not isinstance(expression, Average):
        return expression
    body, variable, law = expression.args
    found = None
    if isinstance(law, Gaussian):
        found = _gaussian(branched(body), variable)
    elif isinstance(law, Finite) and not body.has(Binder):
        found = expression.written_out()
    elif isinstance(law, Binomial | Poisson) and polynomial_degree(body, variable) <= 2:
        found = substitute(body + law.variance * body.diff(variable, 2) / 2, {variable: law.mean})
    return expression if found is None else found


def _gaussian(body: sp.Expr, z: sp.Symbol) -> sp.Expr | None:
    body = inlined(body.replace(Minimum, lambda *arguments: Minimum(*arguments).attained()))
    if (positions := in_order(kinks(body, z))) is None:
        return None
    total = sp.S.Zero
    for lower, upper in itertools.pairwise([-sp.oo, *positions, sp.oo]):
        piece = smooth_piece(body, z, point_between(lower, upper))
        if polynomial_degree(piece, z) > MAX_DEGREE or piece.has(Argmin):
            return None
        total += polynomial_mean(piece, z, lower, upper)
    tails = total.atoms(UpperTail)
    total = total.xreplace({tail: Abbreviation.doit(tail) for tail in tails})
    return _collected(sp.expand_mul(total)) if tails else total


def _collected(total: sp.Expr) -> sp.Expr:
    """One term for each exp and erfc. They are hidden meanwhile, since `collect` garbles numbers like exp(-1/2)."""
    functions = sorted(total.atoms(sp.erfc, sp.exp), key=sp.default_sort_key)
    hidden = {function: sp.Dummy(positive=True) for function in functions}
    terms = sp.collect(total.xreplace(hidden), list(hidden.values()), sp.factor)
    return terms.xreplace({symbol: function for function, symbol in hidden.items()})


def in_order(places: Sequence[sp.Expr]) -> list[sp.Expr] | None:
    """From the left, if their order is the same at all values of the symbols."""

    def is_after(a: sp.Expr, b: sp.Expr) -> bool:
        return bool((a - b).is_positive or sp.expand_mul(a - b).is_positive)

    ordered = sorted(places, key=lambda a: sum(is_after(a, b) for b in places))
    return ordered if all(is_after(b, a) for a, b in itertools.pairwise(ordered)) else None


def point_between(lower: sp.Expr, upper: sp.Expr) -> sp.Expr:
    if lower == -sp.oo:
        return sp.S.Zero if upper == sp.oo else upper - 1
    return lower + 1 if upper == sp.oo else (lower + upper) / 2


def smooth_piece(expression: sp.Basic, z: sp.Symbol, within: sp.Expr) -> sp.Basic:
    """`expression` on the smooth piece around z = `within`, where that can be told."""

    def is_positive(gap: sp.Expr) -> bool | None:
        there = sp.expand(substitute(gap, {z: within}))
        return True if there.is_extended_positive else False if there.is_extended_nonpositive else None

    @functools.cache
    def visit(node: sp.Basic) -> sp.Basic:
        if isinstance(node, Argmin):
            return _minimiser(node, is_positive)
        node = rebuilt(node, [visit(argument) for argument in node.args])
        if isinstance(node, Pinned) and not node.minimiser.has(Argmin):
            return node.resting if node.minimiser in node.corners else node.free
        if isinstance(node, Where) and not node.has(Argmin):
            gap, above, below = node.args
            return {True: above, False: below, None: node}[is_positive(gap)]
        return node

    return visit(expression)


def _minimiser(problem: Argmin, is_positive: Callable[[sp.Expr], bool | None]) -> sp.Expr:
    u, places = problem.variable, breakpoints(problem)
    if polynomial_degree(problem.condition, u, across_branches=True) > 1 or len(places) > 1:
        return problem
    selector = sp.S.Zero
    for place in places:
        is_left, is_right = is_positive(place.left), is_positive(-place.right)
        if not (is_left or is_right):
            return problem if None in (is_left, is_right) else place.position
        selector = place.position + (-1 if is_left else 1)
    return linear_zero(on_branch(problem.condition, u, u, selector), u)
