"""What fitters and checks need from a loss or penalty, each as (inputs, outputs) of a row kernel."""

from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.features import landmarks
from symrep.symbolic.functions import Where, absolute, branched, larger
from symrep.symbolic.kinks import beside, is_zero, jump, kinks, polynomial_degree
from symrep.symbolic.named import Definition, inlined
from symrep.symbolic.nodes import Minimum
from symrep.symbolic.parse import MAX_ARGUMENT, parse
from symrep.symbolic.reduction import linear_zero

# Differentiating and compiling take time in proportion to the size of the derivatives, written out.
MAX_SIZE = 4000
MAX_CALLS = 32
MAX_POWER = 1000
Mapped = tuple[list[sp.Symbol], list[sp.Expr]]


def define(text: str, variable: str, given: str | None) -> Definition:
    symbols = {name: sp.Symbol(name, real=True) for name in (variable, given) if name}
    definition = Definition(
        "penalty" if variable == "b" else "l", list(symbols.values()), parse(text, symbols)
    )
    plain, value, x = branched(definition.expression), definition(*definition.variables), symbols[variable]
    _check_size(text, plain)
    if len(definition.expression.atoms(sp.Function, sp.Max, sp.Min)) > MAX_CALLS:
        raise InputError(f"the formula {text!r} is too intricate: it calls more than {MAX_CALLS} functions")
    _check_growth(text, definition, sp.S.Zero)
    for derivative in (value, value.diff(x), value.diff(x).diff(x)):
        _check_size(text, inlined(derivative))
    for position in kinks(value, x):
        _check_growth(text, definition, position)
    return definition


def _check_size(text: str, expression: sp.Expr) -> None:
    if _size(expression, {}) > MAX_SIZE:
        raise InputError(
            f"the formula {text!r} is too intricate: it or a derivative has over {MAX_SIZE} operations"
        )


def _check_growth(text: str, definition: Definition, position: sp.Expr) -> None:
    """The derivation puts exact numbers into the formula, and SymPy would try to write out 2**(10**12)."""
    zeros = dict.fromkeys(definition.expression.free_symbols, sp.S.Zero)
    values = zeros | {definition.variables[0]: (position := position.xreplace(zeros).evalf())}
    for node in sp.postorder_traversal(definition.expression):
        if isinstance(node, sp.Pow | sp.exp | sp.sinh | sp.cosh | sp.erf | sp.erfc):
            exponent = branched(node.args[-1]).xreplace(values).evalf()
            limit = MAX_POWER if node.is_Pow or node.args[-1].has(sp.log) else MAX_ARGUMENT
            if exponent.is_Number and exponent.is_finite and abs(exponent) > limit:
                raise InputError(
                    f"the formula {text!r} overflows at {definition.variables[0]} = {position.evalf(3)}"
                )


def _size(expression: sp.Basic, known: dict[sp.Basic, int]) -> int:
    if expression not in known:
        known[expression] = 1 + sum(_size(argument, known) for argument in expression.args)
    return known[expression]


def jet(definition: Definition) -> tuple[list[sp.Symbol], list[sp.Expr], dict[str, Any]]:
    x, value = definition.variables[0], definition(*definition.variables)
    t = sp.Dummy("t", real=True)
    scaled = {name: t * name for name in definition.expression.free_symbols - set(definition.variables)}
    facts = {
        "names": sorted(map(str, definition.expression.free_symbols)),
        "is_quadratic": polynomial_degree(inlined(value), x) <= 2,
        "is_linear_in_parameters": polynomial_degree(inlined(value).xreplace(scaled), t) <= 1,
        "is_kinked": bool(kinks(value, x)),
        "is_of_residual": is_unchanged(definition, *(variable + t for variable in definition.variables)),
    }
    return list(definition.variables), [value, *slopes(definition)[1]], facts


def is_unchanged(definition: Definition, *moved: sp.Expr) -> bool:
    """Whether moving its variables so is a symmetry of the formula."""
    return is_zero(inlined(definition(*moved) - definition(*definition.variables)))


def slopes(definition: Definition) -> Mapped:
    x, value = definition.variables[0], definition(*definition.variables)
    return list(definition.variables), [value.diff(x), value.diff(x).diff(x)]


def prox(definition: Definition) -> Mapped:
    x, *given = definition.variables
    centre, step = sp.Dummy("centre", real=True), sp.Dummy("step", positive=True)
    envelope = Minimum((x - centre) ** 2 / (2 * step) + definition(x, *given), x)
    slope = envelope.diff(centre)
    minimiser, curvature = envelope.minimiser, slope.diff(centre)
    # The formula's slope magnifies the minimiser's rounding, so the spring's is taken unless it cancels.
    is_stretched = larger(
        absolute(centre - minimiser) - absolute(centre) / 1000, step * curvature - sp.S.Half
    )
    slope = Where(is_stretched, (centre - minimiser) / step, slope)
    value = definition(minimiser, *given) + step * slope**2 / 2
    outputs = [minimiser, value, slope, curvature, minimiser.diff(centre)]
    return [centre, step, *given], outputs


def features(definition: Definition) -> Mapped:
    """The places where its shape may change, then at each: the jump in value, that in slope, and 1 for a kink.

    The kinks come first. The others are where a smooth step or well of any width could hide from a scan.
    """
    x, *given = definition.variables
    value, plain = definition(x, *given), definition.expression
    corners = kinks(value, x)
    # The value at the kink itself counts too: a penalty on the number of non-zeros jumps only there.
    heights = [[beside(value, x, position, side) for side in (-1, 0, 1)] for position in corners]
    rises = [absolute(at - left) + absolute(right - at) for left, at, right in heights]
    turns = [jump(value.diff(x), x, position) for position in corners]
    lines = [
        part for part in plain.atoms(sp.Add) if part.is_polynomial(x) and polynomial_degree(part, x) == 1
    ]
    others = {*landmarks(inlined(value), x), *(linear_zero(branched(line), x) for line in lines), sp.S.Zero}
    smooth = sorted((place for place in others - {*corners} if not place.has(sp.zoo, sp.nan)), key=str)
    none = [sp.S.Zero] * len(smooth)
    outputs = [*corners, *smooth, *rises, *none, *turns, *none, *[sp.S.One] * len(corners), *none]
    return given or [sp.Dummy("y")], outputs
