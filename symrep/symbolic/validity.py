"""A law whose arguments are formulas may be no law at all, at some values of those."""

import sympy as sp

from symrep.symbolic.functions import IsNegative, branched
from symrep.symbolic.laws import Binomial, Density, Finite, Poisson
from symrep.symbolic.nodes import Average, Binder
from symrep.symbolic.uniqueness import is_nonnegative, summed_over_nodes
from symrep.symbolic.vectors import STANDARDISED

# A weight such as 1 - a - b may be this far below 0 by rounding alone.
_ROUNDING = sp.Rational(1, 10**14)


def invalid_laws(expression: sp.Basic) -> sp.Expr:
    """Zero, unless some law in `expression` has a negative weight or variance, an empty range or a fractional count."""
    return summed_over_nodes(expression, _faults)


def _faults(node: Binder) -> list[sp.Expr]:
    """An indicator for each thing that could be wrong with the node's own law."""
    match node:
        case Average(law=Finite(args=(_, weights))):
            signs = [
                weight + _ROUNDING * sp.Add(*weights) for weight in weights if not is_nonnegative(weight)
            ]
        case Average(law=Poisson(args=(mean,))):
            signs = [mean]
        case Average(law=Binomial(args=(n, p))):
            signs = [n, p, 1 - p, (_ROUNDING * (1 + n)) ** 2 - sp.sin(sp.pi * n) ** 2]
        case Average(law=Density(args=(pdf, x, lower, upper)) as law):
            signs = [upper - lower]
            if not is_nonnegative(branched(pdf)):
                signs.append(_ROUNDING**2 - Average(IsNegative(pdf), x, law) ** 2)
        case Average(body=body, variable=x) if x.assumptions0.get(STANDARDISED):
            scaled = sp.Tuple(*(term for term in sp.Tuple(body).atoms(sp.Mul) if x in term.args))
            signs = [root.base + _ROUNDING for root in _outer_roots(scaled, node.free_symbols)]
        case _:
            signs = []
    return [IsNegative(sign) for sign in signs if sign != sp.oo and not is_nonnegative(sign)]


def _outer_roots(products: sp.Tuple, known: set[sp.Symbol]) -> set[sp.Pow]:
    factors = (factor for product in products for factor in product.args)
    return {x for x in factors if x.is_Pow and x.exp == sp.S.Half and x.free_symbols <= known}
