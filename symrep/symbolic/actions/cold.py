"""Expanding the algebraic part of an action about zero temperature."""

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.functions import rebuilt

T, LOG_T = sp.Dummy("T", positive=True), sp.Dummy("log_T", real=True)
_HIGHEST_ZERO = 8


def coefficient(expression: sp.Expr, power: int) -> sp.Expr:
    """That of T**power. It may hold LOG_T."""
    least, regular = _regular(expression)
    if power < least:
        return sp.S.Zero
    return regular.diff(T, power - least).xreplace({T: sp.S.Zero}) / sp.factorial(power - least)


def diverges(expression: sp.Expr) -> bool:
    singular = [coefficient(expression, power) for power in range(_regular(expression)[0], 0)]
    return not all(map(_vanishes, [*singular, coefficient(expression, 0).diff(LOG_T)]))


def limit(expression: sp.Expr, what: str) -> sp.Expr:
    if diverges(expression):
        raise InputError(f"{what} has no limit at zero temperature: a term outgrows the inverse temperature")
    return coefficient(expression, 0).xreplace({LOG_T: sp.S.Zero})


def first_order(expression: sp.Expr) -> sp.Expr:
    """The slope in T at 0, or NaN if that is infinite."""
    slope = coefficient(expression, 1)
    return slope.xreplace({LOG_T: sp.S.Zero}) if _vanishes(slope.diff(LOG_T)) else sp.nan


def leading_coefficient(expression: sp.Expr) -> sp.Expr:
    return _leading(expression)[1].xreplace({T: sp.S.Zero})


def _vanishes(expression: sp.Expr) -> bool:
    return sp.cancel(expression) == 0


def _regular(node: sp.Expr) -> tuple[int, sp.Expr]:
    """(k, r) such that the node is T**k r, and r is smooth at T = 0."""
    if not node.has(T):
        return 0, node
    if node == T:
        return 1, sp.S.One
    if isinstance(node, sp.log):
        power, rest = _leading(node.args[0])
        return 0, power * LOG_T + sp.log(rest)
    if node.is_Pow and node.exp.is_Number:
        power, rest = (_regular if node.exp.is_Integer and node.exp > 0 else _leading)(node.base)
        if (power * node.exp).is_Integer:
            return int(power * node.exp), rest**node.exp
    parts = [_regular(argument) for argument in node.args]
    least = min(power for power, _ in parts)
    if node.is_Mul:
        return sum(power for power, _ in parts), sp.Mul(*(rest for _, rest in parts))
    if node.is_Add:
        return least, sp.Add(*(T ** (power - least) * rest for power, rest in parts))
    if least < 0 or (node.is_Pow and node.exp.is_Number):
        raise InputError(
            f"the limit of {node.xreplace({T: sp.Symbol('T')})} at zero temperature is not known"
        )
    return 0, rebuilt(node, [T**power * rest for power, rest in parts])


def _leading(node: sp.Expr) -> tuple[int, sp.Expr]:
    """`_regular`, with an r that is not 0 at T = 0."""
    power, rest = _regular(node)
    for further in range(_HIGHEST_ZERO):
        if not _vanishes(rest.xreplace({T: sp.S.Zero})):
            return power + further, rest
        rest = sp.cancel(rest / T)
    raise InputError(f"the limit of {node.xreplace({T: sp.Symbol('T')})} at zero temperature is not known")
