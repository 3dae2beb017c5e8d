"""Where an expression is not smooth, found symbolically.

A gap is the first argument of a `Where`: the branch switches where it changes sign, so its zeros are the kinks.
The lists may hold places that turn out smooth, or not real, at the parameters given later. That is harmless.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.functions import (
    CommonScale,
    Cut,
    Expm1,
    IsNegative,
    Log1p,
    LogCosh,
    Sigmoid,
    Softplus,
    Where,
    rebuilt,
)
from symrep.symbolic.laws import Binomial, Density, Finite, Law
from symrep.symbolic.named import differentiate, inlined
from symrep.symbolic.nodes import (
    Argmin,
    Average,
    Binder,
    Minimum,
    Pinned,
    PinnedContinuously,
    Root,
    Solution,
    renamed,
    substitute,
)

MAX_KINKS = 32
_MOST_LISTED_TRIALS = 4  # a binomial law with no more trials than this is treated as a list of points
# The step to one side of a kink that tells which branch holds there. Its size does not enter any value.
NUDGE = sp.Rational(1, 10**12)

_INVERSES = {
    sp.exp: lambda value: [sp.log(value)],
    sp.log: lambda value: [sp.exp(value)],
    sp.tanh: lambda value: [sp.atanh(value)],
    sp.atanh: lambda value: [sp.tanh(value)],
    sp.sinh: lambda value: [sp.asinh(value)],
    sp.asinh: lambda value: [sp.sinh(value)],
    sp.atan: lambda value: [sp.tan(value)],
    sp.cosh: lambda value: [sp.acosh(value), -sp.acosh(value)],
    LogCosh: lambda value: [sp.acosh(sp.exp(value)), -sp.acosh(sp.exp(value))],
    Expm1: lambda value: [sp.log(1 + value)],
    Log1p: lambda value: [sp.exp(value) - 1],
    Softplus: lambda value: [sp.log(sp.exp(value) - 1)],
    Sigmoid: lambda value: [sp.log(value) - sp.log(1 - value)],
}


class Breakpoint(NamedTuple):
    """A kink or end of a `Root` or `Argmin`'s interval, with its condition just left and right of it.

    A minimiser can rest there, while the problem changes, at those parameters for which `slope_jump` is positive.
    That is `right - left` at a kink. It is 1 at an end, and where the curvature is infinite.
    """

    position: sp.Expr
    left: sp.Expr
    right: sp.Expr
    slope_jump: sp.Expr = sp.S.One


@functools.cache
def breakpoints(node: Argmin | Root) -> tuple[Breakpoint, ...]:
    condition, variable = inlined(node.condition), node.variable
    found = []
    for position in kinks(inlined(node.body) + condition, variable):
        left, right = (beside(condition, variable, position, side) for side in (-1, 1))
        rise = _expand_small(right - left)
        # Where the curvature is infinite, as for Abs(u)**1.1 at 0, a minimiser rests to within rounding.
        curvatures = sp.Tuple(
            *(beside(differentiate(condition, variable), variable, position, s) for s in (-1, 1))
        )
        is_sharp = curvatures.has(sp.zoo, sp.nan) or any(
            power.base == 0 for power in curvatures.atoms(sp.Pow)
        )
        found.append(Breakpoint(position, left, left if rise == 0 else right, sp.S.One if is_sharp else rise))
    if isinstance(node, Argmin) and node.lower != -sp.oo:
        found.append(Breakpoint(node.lower, -sp.oo, beside(condition, variable, node.lower, 1)))
    if isinstance(node, Argmin) and node.upper != sp.oo:
        found.append(Breakpoint(node.upper, beside(condition, variable, node.upper, -1), sp.oo))
    return tuple(found)


@functools.cache
def kinks(expression: sp.Expr, variable: sp.Symbol) -> tuple[sp.Expr, ...]:
    """The values of `variable` at which `expression` may have a kink or a jump."""
    found: dict[sp.Expr, None] = {}
    for gap in _gaps(inlined(expression), variable):
        for position in _zeros(gap, variable):
            is_real = not position.has(sp.I, sp.zoo, sp.nan) and not position.is_infinite
            if is_real and position not in found and not _is_unused_crossing(expression, variable, position):
                found[position] = None
        if len(found) > MAX_KINKS:
            raise InputError(f"a formula may have at most {MAX_KINKS} kinks in {variable}")
    return tuple(found)


def _is_unused_crossing(expression: sp.Expr, variable: sp.Symbol, position: sp.Expr) -> bool:
    """True at a crossing of two branches that are not in use there, like two lines below a third in a Max."""
    if not position.is_Rational or abs(position) > 1 / NUDGE or expression.has(Binder):
        return False
    return (
        len({on_branch(expression, variable, variable, position + side * NUDGE) for side in (-1, 0, 1)}) == 1
    )


def beside(expression: sp.Expr, variable: sp.Symbol, position: sp.Expr, side: int) -> sp.Expr:
    """The limit of `expression` as `variable` comes to `position` from the left (-1) or the right (1); 0 is at it."""
    return on_branch(expression, variable, position, position + side * NUDGE)


def on_branch(expression: sp.Expr, variable: sp.Symbol, value: sp.Expr, selector: sp.Expr) -> sp.Expr:
    """`expression` at `value`, on the branch that holds at `selector`."""

    incoming = value.free_symbols | selector.free_symbols

    def selected(test: sp.Basic) -> sp.Basic:
        is_line = isinstance(test, sp.Expr) and polynomial_degree(test, variable) == 1
        if is_line and _quadratic_zeros(test, variable) == [value]:
            # At its own zero, whose terms might not cancel to within NUDGE.
            return _cancelled(test.diff(variable) * (selector - value))
        return _cancelled(substitute(test, {variable: selector}))

    @functools.cache
    def visit(node: sp.Basic, solved: frozenset[sp.Symbol]) -> sp.Basic:
        """The `solved` variables are those of the Solutions around, whose own branches stay open."""
        if node.is_Symbol or variable not in node.free_symbols:
            return value if node == variable else node
        if isinstance(node, Where | Pinned) and solved.isdisjoint(node.args[0].free_symbols):
            *tests, first, second = node.args
            tests = list(map(selected, tests))
            return node.func(*tests, visit(first, solved), visit(second, solved))
        if _has_moving_points(node, variable):
            return visit(node.written_out(), solved)
        if isinstance(node, Solution | Density) and is_continuous(node, variable):
            return substitute(node, {variable: value})
        if isinstance(node, Binder | Density) and node.args[1] in incoming:
            node = renamed(node, incoming)
        inner = solved | {node.variable} if isinstance(node, Solution) else solved
        return rebuilt(node, [visit(argument, inner) for argument in node.args])

    return visit(inlined(expression), frozenset())


def _has_moving_points(node: sp.Basic, variable: sp.Symbol) -> bool:
    """True of an average whose points hold `variable`, and so may carry it across the body's kinks."""
    is_finite = isinstance(node, Average) and isinstance(node.law, Finite)
    return is_finite and variable in sp.Tuple(*node.law.points).free_symbols


def _cancelled(test: sp.Basic) -> sp.Basic:
    """`test` with like terms collected, inside a branch too. Else |a + NUDGE| - a rounds to 0 for a large a."""
    if isinstance(test, sp.Expr) and len(inner := test.atoms(Where)) == 1 and not test.has(Binder):
        [branch] = inner
        gap, *values = branch.args
        return Where(gap, *(_expand_small(test.xreplace({branch: value})) for value in values))
    return _expand_small(test)


@functools.cache
def is_continuous(expression: sp.Basic, variable: sp.Symbol) -> bool:
    """True if `expression` is seen to have no jump in `variable`."""
    expression = inlined(expression)
    if variable not in expression.free_symbols:
        return True
    if _has_moving_points(expression, variable):
        return is_continuous(expression.written_out(), variable)
    match expression:
        case CommonScale():
            return True
        case PinnedContinuously():
            return is_continuous(expression.minimiser, variable)
        case Solution():
            # It moves continuously with its own kinks, but not if its whole problem jumps.
            switches = (part for part in expression.atoms(Where) if variable in part.args[0].free_symbols)
            outer = (part for part in switches if expression.variable not in part.args[0].free_symbols)
            return all(is_continuous(part, variable) for part in outer)
        case Pinned():
            return False
        case Where(args=(gap, *_)) if variable in gap.free_symbols:
            # A minimiser moves continuously, so the branches need only meet as functions of it.
            inner = [node for node in gap.atoms(Argmin, Root) if variable in node.free_symbols]
            if len(inner) == 1 and is_continuous(inner[0], variable):
                dummy = sp.Dummy(real=True)
                expression = expression.xreplace({inner[0]: dummy})
                # It may also rest on a kink, so the value there counts too.
                return not may_jump(expression, dummy) and is_continuous(expression, variable)
            return all(is_zero(jump(expression, variable, at)) for at in kinks(expression, variable))
    return all(is_continuous(argument, variable) for argument in expression.args)


def may_jump(expression: sp.Expr, variable: sp.Symbol) -> bool:
    """False if `expression` is seen to be continuous, even at the very point of each kink."""
    places = kinks(expression, variable)
    isolated_values = (
        beside(expression, variable, at, 0) - beside(expression, variable, at, 1) for at in places
    )
    return not (is_continuous(expression, variable) and all(map(is_zero, isolated_values)))


def jump(expression: sp.Expr, variable: sp.Symbol, position: sp.Expr) -> sp.Expr:
    return beside(expression, variable, position, 1) - beside(expression, variable, position, -1)


@functools.cache
def _gaps(expression: sp.Basic, variable: sp.Symbol) -> tuple[sp.Expr, ...]:
    """Expressions in `variable` whose change of sign switches a branch."""
    if variable not in expression.free_symbols or isinstance(expression, IsNegative):
        return ()
    if _has_moving_points(expression, variable):
        return _gaps(expression.written_out(), variable)
    gaps = [gap for argument in expression.args for gap in _gaps(argument, variable)]
    match expression:
        case Where() | Cut():
            gaps.append(expression.args[0])
        case Average(law=law) if points := listed_points(law):
            gaps = [substitute(gap, {expression.variable: point}) for gap in gaps for point in points]
        case Minimum() | Argmin() | Root():
            located = expression.minimiser if isinstance(expression, Minimum) else expression
            sides = [side for corner in breakpoints(located) for side in (corner.left, corner.right)]
            # A side also jumps, where one breakpoint crosses another.
            gaps += [*sides, *(gap for side in sides for gap in _gaps(side, variable))]
    if isinstance(expression, Binder | Density):
        gaps = [gap for gap in gaps if expression.args[1] not in gap.free_symbols]
    return tuple(dict.fromkeys(gap for gap in gaps if variable in gap.free_symbols))


def listed_points(law: Law) -> tuple[sp.Expr, ...]:
    """A law's points, if they are known beforehand and few enough for each to make a kink."""
    if isinstance(law, Binomial) and law.args[0].is_Integer and law.args[0] <= _MOST_LISTED_TRIALS:
        return tuple(map(sp.Integer, range(law.args[0] + 1)))
    return law.points if isinstance(law, Finite) else ()


def unlisted_gaps(average: Average, variable: sp.Symbol) -> list[sp.Expr]:
    """The gaps that make a kink in an outer `variable` for each point of a discrete law that has no list."""
    if average.law.is_continuous or listed_points(average.law) or variable not in average.free_symbols:
        return []
    return [gap for gap in _gaps(inlined(average.body), variable) if average.variable in gap.free_symbols]


@functools.cache
def _zeros(gap: sp.Expr, variable: sp.Symbol) -> tuple[sp.Expr, ...]:
    found = tuple(dict.fromkeys(_solve(gap, variable)))
    if len(found) > MAX_KINKS:
        raise InputError(f"a formula may have at most {MAX_KINKS} kinks in {variable}")
    return found


def _solve(gap: sp.Expr, variable: sp.Symbol) -> Iterator[sp.Expr]:
    """Zeros by undoing one operation at a time, which always ends, unlike `sympy.solve`."""
    if variable not in gap.free_symbols or gap.has(sp.I, sp.zoo, sp.nan):
        return
    if (branch := _first(gap, variable, Where | Pinned)) is not None:
        for value in branch.args[-2:]:
            yield from _zeros(gap.xreplace({branch: value}), variable)
        return
    if polynomial_degree(gap, variable) <= 2:
        yield from _quadratic_zeros(gap, variable)
        return
    if gap.is_Add and all(term.is_Pow and term.exp == 2 for term in gap.args):
        return  # the squared length of a rotated field, which never changes sign
    if (solution := _first(gap, variable, Argmin | Root)) is not None:
        # The gap closes where the solution takes some value, which is where that value meets its condition.
        outer = gap.xreplace({solution: (dummy := sp.Dummy(real=True))})
        if _first(outer, variable, Argmin | Root) is None:
            for value, side in itertools.product(_zeros(outer, dummy), (-1, 1)):
                yield from _zeros(beside(solution.condition, solution.variable, value, side), variable)
            if outer.is_Mul:
                yield from _zeros(outer.as_independent(dummy)[0], variable)
            return
    constant, rest = gap.as_independent(variable, as_Add=True)
    factor, rest = rest.as_independent(variable, as_Add=False)
    value = -constant / factor
    match rest:
        case sp.Mul() if constant == 0:
            simpler = list(rest.args)
        case sp.Add() if factor != 1:
            simpler = [rest - value]
        case sp.Add() if len({term.as_independent(variable, as_Add=False)[1] for term in rest.args}) == 1:
            shared = rest.args[0].as_independent(variable, as_Add=False)[1]
            weight = sp.Add(*(term / shared for term in rest.args))
            simpler = [shared - value / weight]
        case sp.Pow(args=(_, sp.Rational(q=2))) if value == 0:
            simpler = []  # a square root never changes sign
        case sp.Pow(args=(base, power)) if variable not in power.free_symbols:
            if power.is_number and abs(power) < sp.Rational(1, 64):
                raise InputError(f"cannot locate the kink at {gap} = 0: its power is too small")
            size = (-value if power.is_odd and value.could_extract_minus_sign() else value) ** (1 / power)
            simpler = [base] if value == 0 else [base - size, base + size]
        case sp.Pow(args=(base, power)) if variable not in base.free_symbols:
            simpler = [power - sp.log(value) / sp.log(base)]
        case _ if rest.func in _INVERSES:
            simpler = [rest.args[0] - inverse for inverse in _INVERSES[rest.func](value)]
        case _:
            raise InputError(
                f"cannot locate the kink at {gap} = 0: "
                f"write its condition with {variable} only once, inside functions that have an inverse"
            )
    for part in simpler:
        if not part.has(sp.I, sp.zoo, sp.nan, sp.oo, -sp.oo):
            yield from _zeros(part, variable)


def _first(expression: sp.Basic, variable: sp.Symbol, kind: Any) -> sp.Expr | None:
    """The first part of that kind that holds `variable` and is inside no node."""
    if variable not in expression.free_symbols:
        return None
    if isinstance(expression, kind):
        return expression
    parts = () if isinstance(expression, Binder) else expression.args
    return next((found for part in parts if (found := _first(part, variable, kind)) is not None), None)


def _quadratic_zeros(gap: sp.Expr, variable: sp.Symbol) -> list[sp.Expr]:
    slope = gap.diff(variable)
    c, b, a = (substitute(part, {variable: sp.S.Zero}) for part in (gap, slope, slope.diff(variable) / 2))
    if a == 0:
        return [] if b == 0 else [-c / b]
    spread = sp.sqrt(_expand_small(b**2 - 4 * a * c))
    return [(-b - spread) / (2 * a), (-b + spread) / (2 * a)]


@functools.cache
def polynomial_degree(expression: sp.Expr, variable: sp.Symbol, across_branches: bool = False) -> float:
    """A bound on the degree, without expanding. Infinite if `expression` is no polynomial."""
    if variable not in expression.free_symbols:
        return 0
    match expression:
        case sp.Symbol():
            return 1
        case sp.Add():
            return max(polynomial_degree(term, variable, across_branches) for term in expression.args)
        case sp.Mul():
            return sum(polynomial_degree(factor, variable, across_branches) for factor in expression.args)
        case sp.Pow(args=(base, power)) if power.is_Integer and power > 0:
            return int(power) * polynomial_degree(base, variable, across_branches)
        case Where(args=(gap, *values)) if across_branches or variable not in gap.free_symbols:
            return max(polynomial_degree(value, variable, across_branches) for value in values)
    return float("inf")


def _expand_small(expression: sp.Basic) -> sp.Basic:
    """Products multiplied out, if that is sure to be cheap."""
    if not isinstance(expression, sp.Expr) or expression.has(Binder) or _terms(expression) > 64:
        return expression
    return sp.expand(expression, power_exp=False, power_base=False, log=False)


@functools.cache
def _terms(expression: sp.Basic) -> float:
    """A bound on the number of terms that expanding makes anywhere in `expression`."""
    counts = [_terms(argument) for argument in expression.args]
    if expression.is_Add:
        return sum(counts)
    if expression.is_Pow and expression.exp.is_Rational:
        return min(counts[0], 1e3) ** min(max(1, abs(float(expression.exp))), 20)
    return min(functools.reduce(lambda a, b: a * b, counts, 1.0), 1e9)


def is_zero(expression: sp.Expr) -> bool:
    return bool(_expand_small(expression) == 0)
