"""A term of the Hamiltonian, from its text."""

import functools
import math
import re
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.formulas import define
from symrep.symbolic.functions import Where, absolute, branched
from symrep.symbolic.kinks import is_continuous, polynomial_degree
from symrep.symbolic.named import differentiate
from symrep.symbolic.parse import parse

_ORDERS = 8  # of the Taylor series of couplings that are no polynomial, whose signs are checked


@functools.cache
def _parsed(role: str, variable: str, text: str) -> tuple[sp.Symbol, sp.Expr]:
    x = sp.Symbol(variable, real=True)
    expression = parse(text, {variable: x, "oo": sp.oo, "inf": sp.oo})
    if expression.has(sp.oo, -sp.oo) and role != "patterns":
        raise InputError(f"only the patterns may hold a hard constraint, and the {role} {text} holds oo")
    if expression.has(-sp.oo):
        raise InputError(
            f"the patterns' energy {text} is -oo somewhere, so their weight has no finite average"
        )
    if expression.free_symbols and x not in expression.free_symbols:
        raise InputError(f"the {role} {text} must be a formula in {variable}")
    define(re.sub(r"\b(oo|inf)\b", "1", text), variable, None)  # which refuses what is too intricate
    return x, expression


def at(role: str, variable: str, text: str, value: sp.Expr) -> sp.Expr:
    x, expression = _parsed(role, variable, text)
    return branched(expression).xreplace({x: value})


def values(role: str, variable: str, text: str) -> tuple[list[sp.Symbol], list[sp.Expr], dict[str, Any]]:
    """A row kernel of its value. For couplings, their Taylor coefficients follow."""
    x, expression = _parsed(role, variable, text)
    outputs = [plain := branched(expression)]
    degree = polynomial_degree(plain, x)
    if role == "couplings":
        if plain.has(sp.Function) and plain != expression:
            raise InputError(
                f"the couplings {text} are no covariance: they must be a sum of whole powers of q"
            )
        for order in range(1 + int(min(degree, _ORDERS) if degree == math.inf else degree)):
            outputs.append(_at_zero(plain, x) / sp.factorial(order))
            plain = differentiate(plain, x)
    is_hard = expression.has(sp.oo)
    facts = {
        "degree": None if degree == math.inf else int(degree),
        "is_hard": is_hard,
        "jumps": role == "patterns" and not is_hard and not is_continuous(outputs[0], x),
        "is_only_hard": is_hard and outputs[0].xreplace({sp.oo: sp.S.Zero}) == 0,
    }
    return [x], outputs, facts


def _at_zero(derivative: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """Past the degree of a power such as q**p, its factor is 0 and the power itself infinite."""
    terms = (term.as_independent(x, as_Add=False) for term in sp.Add.make_args(derivative))
    return sp.Add(*(Where(absolute(factor), factor * rest, 0) for factor, rest in terms))
