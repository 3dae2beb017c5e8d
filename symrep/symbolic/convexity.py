"""Seeing from its form that a smooth function of several variables is convex."""

from collections.abc import Callable, Sequence

import sympy as sp

from symrep.symbolic.matrix_unknowns import pivots

IsConvex = Callable[[sp.Expr, sp.Symbol], bool]  # for a function of one variable


def conditions_of_convexity(
    body: sp.Expr, variables: Sequence[sp.Symbol], is_convex: IsConvex
) -> list[sp.Expr] | None:
    """Formulas in the other symbols: where none is negative, the body is convex. None if its form does not tell.

    It must be a quadratic, plus multiples of log-sum-exps, lengths, and convex functions of one line.
    """
    quadratic, others = sp.sift(sp.Add.make_args(body), lambda x: _has_degree(x, variables, 2), binary=True)
    needed = []
    for term in others:
        weight, function = term.as_independent(*variables, as_Add=False)
        if not _has_convex_form(function, variables, is_convex):
            return None
        needed.append(weight)
    curvature = sp.hessian(sp.Add(*quadratic), list(variables))
    return needed + ([*curvature.diagonal()] if curvature.is_diagonal() else pivots(curvature))


def _has_degree(term: sp.Expr, variables: Sequence[sp.Symbol], most: int) -> bool:
    return bool(term.is_polynomial(*variables)) and _degree(term, variables) <= most


def _degree(term: sp.Expr, variables: Sequence[sp.Symbol]) -> int:
    """Of a polynomial, without multiplying it out."""
    if not term.has(*variables) or term.is_Symbol:
        return int(term in variables)
    if term.is_Pow:
        return int(term.exp) * _degree(term.base, variables)
    degrees = [_degree(part, variables) for part in term.args]
    return max(degrees) if term.is_Add else sum(degrees)


def _has_convex_form(function: sp.Expr, variables: Sequence[sp.Symbol], is_convex: IsConvex) -> bool:
    def is_sum_of(total: sp.Expr, has_form: Callable[[sp.Expr], bool]) -> bool:
        parts = (term.as_coeff_Mul() for term in sp.Add.make_args(total))
        return all(number.is_positive and (rest == 1 or has_form(rest)) for number, rest in parts)

    def is_line(x: sp.Expr) -> bool:
        return _has_degree(x, variables, 1)

    if isinstance(function, sp.log) and is_sum_of(
        function.args[0], lambda x: x.func is sp.exp and is_line(x.exp)
    ):
        return True
    if function.is_Pow and function.exp == sp.S.Half:
        return is_sum_of(function.base, lambda x: x.is_Pow and x.exp == 2 and is_line(x.base))
    line = next(x for x in sp.preorder_traversal(function) if x.has(*variables) and is_line(x))
    of_the_line = function.xreplace({line: (t := sp.Dummy(real=True))})
    return not of_the_line.has(*variables) and is_convex(of_the_line, t)
