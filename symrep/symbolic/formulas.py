"""What fitters and checks need from a loss or penalty, each as (inputs, outputs) of a row kernel."""

from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.functions import Where, absolute, larger
from symrep.symbolic.kinks import beside, jump, kinks, polynomial_degree
from symrep.symbolic.named import Definition, inlined
from symrep.symbolic.nodes import Minimum
from symrep.symbolic.parse import parse

# Differentiating and compiling take time in proportion to the size of the derivatives, written out.
MAX_SIZE = 4000
Mapped = tuple[list[sp.Symbol], list[sp.Expr]]


def define(text: str, variable: str, given: str | None) -> Definition:
    symbols = {name: sp.Symbol(name, real=True) for name in (variable, given) if name}
    definition = Definition("penalty" if variable == "b" else "l", list(symbols.values()), parse(text, symbols))
    value = definition(*definition.variables)
    for _ in range(3):
        if _size(inlined(value), {}) > MAX_SIZE:
            raise InputError(f"the formula {text!r} is too intricate: a derivative has over {MAX_SIZE} operations")
        value = value.diff(definition.variables[0])
    return definition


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
    }
    return list(definition.variables), [value, *slopes(definition)[1]], facts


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
    is_stretched = larger(absolute(centre - minimiser) - absolute(centre) / 1000, step * curvature - sp.S.Half)
    slope = Where(is_stretched, (centre - minimiser) / step, slope)
    value = definition(minimiser, *given) + step * slope**2 / 2
    outputs = [minimiser, value, slope, curvature, minimiser.diff(centre)]
    return [centre, step, *given], outputs


def corners(definition: Definition) -> Mapped:
    """The positions of the kinks, then the jumps in value at each, then in slope, then the size of both."""
    x, *given = definition.variables
    value = definition(x, *given)
    positions, parts = kinks(value, x), (value, value.diff(x))
    jumps = [jump(part, x, position) for part in parts for position in positions]
    sizes = [sp.sqrt(1 + beside(value, x, position, 1) ** 2) for position in positions]
    return given or [sp.Dummy("y")], [*positions, *jumps, *sizes]
