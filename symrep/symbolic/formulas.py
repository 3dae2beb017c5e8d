"""A typed loss or penalty as a `Definition`, and the inputs and outputs of its three row kernels."""

import functools
import math
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.features import landmarks
from symrep.symbolic.functions import Where, absolute, branched, larger
from symrep.symbolic.kinks import NUDGE, beside, is_zero, kinks, on_branch, polynomial_degree
from symrep.symbolic.named import Definition, inlined, merged
from symrep.symbolic.nodes import Minimum
from symrep.symbolic.parse import MAX_ARGUMENT, parse
from symrep.symbolic.reduction import linear_zero

# Differentiating and compiling take time in proportion to the size of the derivatives, written out.
MAX_SIZE = 4000
MAX_CALLS = 32
MAX_POWER = 1000
Outputs = dict[str, sp.Expr]
# A sum is 0 to within rounding if it is this small beside its terms: some hundreds of a float's last digit.
_ROUNDING = sp.Rational(1, 10**13)
# The distance from a kink. It is 0 when the kernel runs, where 1/0 and log(0) keep their signs, unlike in SymPy.
_DISTANCE = sp.Dummy("distance", positive=True)


@functools.lru_cache(maxsize=64)
def define(text: str, variable: str, given: str | None, name: str = "") -> Definition:
    symbols = {letter: sp.Symbol(letter, real=True) for letter in (variable, given) if letter}
    name = name or ("penalty" if variable == "b" else "l")
    definition = Definition(name, list(symbols.values()), parse(text, symbols))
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


def is_unchanged(definition: Definition, *moved: sp.Expr) -> bool:
    """Whether moving its variables so is a symmetry of the formula."""
    return is_zero(inlined(definition(*moved) - definition(*definition.variables)))


def jet(text: str, variable: str, given: str | None) -> tuple[list[sp.Symbol], Outputs, dict[str, Any]]:
    """The value and two derivatives, with the facts that hold at all values of the parameters."""
    definition = define(text, variable, given)
    x, value = definition.variables[0], definition(*definition.variables)
    t = sp.Dummy("t", real=True)
    scaled = {name: t * name for name in definition.expression.free_symbols - set(definition.variables)}
    facts = {
        "names": sorted(map(str, definition.expression.free_symbols)),
        "is_quadratic": polynomial_degree(inlined(value), x) <= 2,
        "is_linear_in_parameters": polynomial_degree(inlined(value).xreplace(scaled), t) <= 1,
        "is_kinked": bool(kinks(value, x)),
        "is_of_residual": is_unchanged(definition, *(each + t for each in definition.variables)),
    }
    outputs = {"value": value, "slope": value.diff(x), "curvature": value.diff(x).diff(x)}
    return list(definition.variables), outputs, facts


def exact_bounds(bounds: tuple[float, ...]) -> list[sp.Expr]:
    """Each as the decimal that it prints as, like any number in a formula."""
    return [sp.Rational(repr(x)) if math.isfinite(x) else sp.S(x) for x in bounds]


def prox(
    text: str, variable: str, given: str | None, bounds: tuple[float, ...] = ()
) -> tuple[list[sp.Symbol], Outputs]:
    """The fields of `numeric.traits.Proximal`."""
    definition = define(text, variable, given)
    x, *y = definition.variables
    centre, step = sp.Dummy("centre", real=True), sp.Dummy("step", positive=True)
    envelope = Minimum((x - centre) ** 2 / (2 * step) + definition(x, *y), x, *exact_bounds(bounds))
    slope = envelope.diff(centre)
    minimiser, curvature = envelope.minimiser, slope.diff(centre)
    # The envelope's slope is both f'(minimiser) and (centre - minimiser)/step. A large f'' magnifies the
    # minimiser's rounding in the first, so the second is taken unless its difference loses digits.
    keeps_digits = larger(
        absolute(centre - minimiser) - absolute(centre) / 1000, step * curvature - sp.S.Half
    )
    slope = Where(keeps_digits, (centre - minimiser) / step, slope)
    return [centre, step, *y], {
        "minimiser": minimiser,
        "envelope": definition(minimiser, *y) + step * slope**2 / 2,
        "slope": slope,
        "curvature": curvature,
        "minimiser_slope": minimiser.diff(centre),
    }


def features(text: str, variable: str, given: str | None) -> tuple[list[sp.Symbol], Outputs]:
    """The places where the formula's shape may change, and how it changes there, in `numeric.shape`'s order.

    The kinks come first. The others are where a smooth step or well of any width could hide from a scan.
    """
    definition = define(text, variable, given)
    x, *y = definition.variables
    value, found = definition(x, *y), kinks(definition(x, *y), x)
    sums = definition.expression.atoms(sp.Add)
    lines = [part for part in sums if part.is_polynomial(x) and polynomial_degree(part, x) == 1]
    others = {*landmarks(inlined(value), x), *(linear_zero(branched(line), x) for line in lines), sp.S.Zero}
    smooth = sorted((place for place in others - {*found} if not place.has(sp.zoo, sp.nan)), key=str)
    outputs = {"slope_right_of_zero": _limit(value.diff(x), x, sp.S.Zero, 1)}
    for index, place in enumerate([*found, *smooth]):
        changes = _changes(value, x, place) if place in found else {}
        outputs[f"place_{index}"] = place
        for name in ("is_kink", "value_jump", "slope_jump", "singular_curvature"):
            outputs[f"{name}_{index}"] = changes.get(name, sp.S.Zero)
    return [_DISTANCE, *y], outputs


def _changes(value: sp.Expr, x: sp.Symbol, kink: sp.Expr) -> Outputs:
    # The value at the kink itself counts too: a penalty on the number of non-zeros jumps only there.
    left, at, right = (beside(value, x, kink, side) for side in (-1, 0, 1))
    slope_jump = _limit(value.diff(x), x, kink, 1) - _limit(value.diff(x), x, kink, -1)
    curvatures = [_limit(value.diff(x).diff(x), x, kink, side) for side in (-1, 1)]
    return {
        "is_kink": sp.S.One,
        "value_jump": absolute(at - left) + absolute(right - at),
        "slope_jump": Where(_ROUNDING * _size_of_terms(slope_jump) - absolute(slope_jump), 0, slope_jump),
        "singular_curvature": sp.Add(*(absolute(side) for side in curvatures if _may_be_infinite(side))),
    }


def _limit(expression: sp.Expr, x: sp.Symbol, place: sp.Expr, side: int) -> sp.Expr:
    """From the left (-1) or the right (1). It holds _DISTANCE if it is infinite or has the form 0/0."""
    limit = beside(expression, x, place, side)
    if not limit.has(sp.zoo, sp.nan):
        return limit
    return merged(on_branch(expression, x, place + side * _DISTANCE, place + side * NUDGE))


def _may_be_infinite(limit: sp.Expr) -> bool:
    return limit.has(_DISTANCE) or any(power.base == 0 for power in limit.atoms(sp.Pow))


def _size_of_terms(expression: sp.Expr) -> sp.Expr:
    """What `expression` would be if no terms cancelled: the scale of its rounding error."""
    match expression:
        case sp.Add() | sp.Mul():
            return expression.func(*map(_size_of_terms, expression.args))
        case Where(args=(gap, above, below)):
            return Where(gap, _size_of_terms(above), _size_of_terms(below))
    return absolute(expression)
