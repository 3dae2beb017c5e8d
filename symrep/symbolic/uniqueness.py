"""A `Minimum` or `Root` is found by a local search, so there must be no other.

That is proved from convexity or monotonicity where it can be. Otherwise a scan for others is compiled, which the solver
runs at each solution. The scan is evidence and not proof.
"""

import functools
from collections.abc import Callable
from typing import Any

import sympy as sp

from symrep.symbolic.convexity import conditions_of_convexity
from symrep.symbolic.functions import TINY, IsNegative, Sigmoid, Softplus, Where, branched
from symrep.symbolic.joint import Joint
from symrep.symbolic.kinks import beside, breakpoints, is_zero, kinks, may_jump
from symrep.symbolic.laws import Counting, Density
from symrep.symbolic.named import differentiate, inlined
from symrep.symbolic.nodes import Argmin, Average, Binder, Minimum, Root, Solution, substitute
from symrep.symbolic.stable import stabilised

# The scan goes each way from the solution x, in steps of 2%, from (1 + |x|)/1e5 to (1 + |x|) 1e6.
SCAN_POINTS = 1000
_NEAREST, _SPAN = sp.Rational(1, 2000), 22
_SCATTERED_POINTS, _RESTARTS = 320, 8  # the square roots of their numbers, in several variables
_ROUNDING = sp.Rational(1, 10**9)


def other_solutions(expression: sp.Basic, is_thorough: bool = True) -> sp.Expr:
    """Zero, unless some solution in `expression` is seen not to be the only one, or to rest on a hidden corner.

    A search that is not thorough is a coarser scan alone, which does not need adaptive averages.
    """

    def scans(node: Binder | Joint) -> list[sp.Expr]:
        if isinstance(node, Joint):
            # Under averages, each of their nodes scatters points about a solution of its own.
            averaged = node.free_symbols & {average.variable for average in expression.atoms(Average)}
            return _rivals(node.part(), 3 ** min(len(averaged) + (not is_thorough), 2))
        problem = node.minimiser if isinstance(node, Minimum) else node
        if isinstance(node, Average) or is_unique(problem):
            return []
        if not is_thorough:
            return [_scan(problem, SCAN_POINTS // 10)]
        return [_scan(problem, SCAN_POINTS), *_narrow_wells(problem), *_hidden_corner(problem)]

    return summed_over_nodes(expression, scans)


def summed_over_nodes(expression: sp.Basic, tests: Callable[[Any], list[sp.Expr]]) -> sp.Expr:
    """The sum of each node's `tests`, averaged over the variables of the nodes around it."""

    @functools.cache
    def visit(node: sp.Basic) -> frozenset[sp.Expr]:
        if not isinstance(node, Binder):
            return frozenset(tests(node) if isinstance(node, Joint) else ()).union(*map(visit, node.args))
        inner, outer = visit(node.body), visit(sp.Tuple(*node.args[2:])).union(tests(node))
        if isinstance(node, Average):
            return outer | {Average(term, node.variable, node.law) for term in inner}
        problem = node.minimiser if isinstance(node, Minimum) else node
        return outer | {substitute(term, {node.variable: problem}) for term in inner}

    return sp.Add(*visit(expression))


@functools.cache
def is_unique(problem: Argmin | Root) -> bool:
    """True if a minimum's body is seen to be convex, or a root's to be monotone."""
    x = sp.Dummy(positive=True) if problem.lower.is_nonnegative else sp.Dummy(real=True)
    body = branched(substitute(inlined(branched(problem.body)), {problem.variable: x}))
    slope = differentiate(body, x)
    if body.has(Solution) or _may_have_pole(body, x) or may_jump(body, x):
        return False
    if isinstance(problem, Root):
        return is_nonnegative(slope) or is_nonnegative(-slope)
    turns = (beside(slope, x, kink, 1) - beside(slope, x, kink, -1) for kink in kinks(body, x))
    has_hidden_kinks = any(x in where.free_symbols for a in body.atoms(Average) for where in a.atoms(Where))
    is_bent_up = all(is_zero(turn) or is_nonnegative(turn) for turn in turns)
    return is_bent_up and not has_hidden_kinks and is_nonnegative(differentiate(slope, x))


def _scan(problem: Argmin | Root, count: int) -> sp.Expr:
    """The condition must have one sign on each side of the solution, and no jump may lead below a minimum."""
    x, k, condition = problem.variable, sp.Dummy("k", real=True), problem.condition
    distance = _NEAREST * sp.sqrt(1 + problem**2) * (sp.exp(_SPAN * (k + 1) / count) - 1)
    rising = substitute(differentiate(condition, x), {x: problem}) if isinstance(problem, Root) else 1
    signs = []
    for side, end in ((-1, problem.lower), (1, problem.upper)):
        room = (1 - _ROUNDING) * side * (end - problem)
        step = distance if end.is_infinite else distance * room / (distance + room)
        signs.append(IsNegative(side * step * rising * substitute(condition, {x: problem + side * step})))
    found = Average(sp.Add(*signs), k, Counting(count))
    body = inlined(branched(problem.body))
    least = substitute(body, {x: problem})
    for kink in kinks(body, x) if isinstance(problem, Argmin) and may_jump(body, x) else ():
        is_inside = (1 - IsNegative(kink - problem.lower)) * (1 - IsNegative(problem.upper - kink))
        for value in (beside(body, x, kink, side) for side in (-1, 0, 1)):
            found += is_inside * IsNegative(value - least + _ROUNDING * sp.sqrt(TINY + least**2))
    return found


def _rivals(node: Joint, thinning: int) -> list[sp.Expr]:
    """The search must succeed. Unless the body is convex, searches from scattered starts must come back to the solution
    or fail, and no scattered point may lie below a minimum."""
    solution, problem = node.minimiser, node.problem
    digits = sp.symbols("low high", real=True, cls=sp.Dummy)  # of an index, since one loop is too short
    squared_size = 1 + solution.dot(solution)
    has_failed = IsNegative(IsNegative(-squared_size) - sp.S.Half)  # NaN is not negative
    needed = (
        conditions_of_convexity(problem.bodies[0], problem.variables, _is_convex)
        if problem.is_minimum
        else None
    )
    doubts = [IsNegative(node.at_solution(x)) for x in needed or () if not is_nonnegative(x)]
    if needed is not None and not doubts:
        return [has_failed]
    is_doubtful = sp.S.One if needed is None else IsNegative(-sp.Add(*doubts))

    def scattered(base: int) -> list[sp.Expr]:
        """From 0.1 to 2,000 times the solution's size away from it, in directions that never repeat."""
        k = digits[0] + base * digits[1]
        reach = sp.exp(10 * k / base**2) / 10
        shares = (sp.sin(k * sp.sqrt(sp.prime(i + 1)) + i) for i in range(len(solution)))
        return [
            x * (1 + reach) ** share if sign else x + share * reach * sp.sqrt(squared_size)
            for x, sign, share in zip(solution, node.starts, shares, strict=True)
        ]

    def over(base: int, test: sp.Expr) -> sp.Expr:
        law = Counting(1 + is_doubtful * (base - 1))
        return is_doubtful * Average(Average(test, digits[0], law), digits[1], law)

    base = max(_RESTARTS // thinning, 2)
    gap = Joint(problem, sp.Tuple(), sp.Tuple(*scattered(base)), *node.arguments).minimiser - solution
    found = [has_failed, over(base, IsNegative(_ROUNDING * squared_size - gap.dot(gap)))]
    if problem.is_minimum:
        base = _SCATTERED_POINTS // thinning
        there = zip((*problem.variables, *problem.inputs), (*scattered(base), *node.arguments), strict=True)
        height = substitute(problem.bodies[0], dict(there))
        found.append(over(base, IsNegative(height - node + _ROUNDING * sp.sqrt(1 + node**2))))
    return found


def _is_convex(body: sp.Expr, x: sp.Symbol) -> bool:
    return not body.has(Binder, Joint) and is_unique(Argmin(stabilised(body), x))


def _narrow_wells(problem: Argmin | Root) -> list[sp.Expr]:
    """A well or a pair of zeros may fall between the scan's points or beyond them. An adaptive average finds it."""
    x, body = problem.variable, inlined(branched(problem.body))
    t = sp.Dummy("t", real=True)
    if isinstance(problem, Root):
        rising = substitute(differentiate(body, x), {x: problem})
        gap = rising * (t - problem) * substitute(body, {x: t}) + (_ROUNDING * rising) ** 2 * (1 + problem**2)
    else:
        least = substitute(body, {x: problem})
        gap = substitute(body, {x: t}) - least + _ROUNDING * sp.sqrt(_ROUNDING + least**2)
    return [Average(IsNegative(gap), t, Density(1 / (1 + t**2), t, problem.lower, problem.upper))]


def _hidden_corner(problem: Argmin | Root) -> list[sp.Expr]:
    """A corner such as that of sqrt(u**2 - 2 u + 1).

    Away from any known kink, the slope changes as much in a short step as in a long one.
    """
    x, condition = problem.variable, problem.condition
    if isinstance(problem, Root) or all(power.exp.is_Integer for power in condition.atoms(sp.Pow)):
        return []
    step = sp.sqrt(1 + problem**2) / 10**4
    short, long = (
        substitute(condition, {x: problem + length}) - substitute(condition, {x: problem - length})
        for length in (step / 100, step)
    )
    is_clear = sp.Mul(
        *(1 - IsNegative((problem - corner.position) ** 2 - step**2) for corner in breakpoints(problem))
    )
    return [is_clear * IsNegative(long * sp.Rational(9, 10) - short)]


def _may_have_pole(expression: sp.Expr, x: sp.Symbol) -> bool:
    divisors = [
        p.base for p in expression.atoms(sp.Pow) if not p.exp.is_positive and x in p.base.free_symbols
    ]
    return expression.has(sp.tan, sp.gamma, sp.loggamma) or not all(base.is_positive for base in divisors)


def is_nonnegative(expression: sp.Expr) -> bool:
    """True if that is seen from its form."""
    match expression:
        case Sigmoid() | Softplus() | sp.exp() | sp.cosh():
            return True
        case Where(args=(gap, above, below)):
            return (above == gap or is_nonnegative(above)) and (below == -gap or is_nonnegative(below))
        case Average():
            return is_nonnegative(expression.body)
        case sp.Pow(args=(base, power)) if power.is_even or is_nonnegative(base):
            return True
        case sp.Add() | sp.Mul() if all(map(is_nonnegative, expression.args)):
            return True
    # 1 - tanh**2 is seen to be positive once it is written as 1/cosh**2.
    secant = expression.replace(
        lambda p: p.is_Pow and p.exp == 2 and isinstance(p.base, sp.tanh), _through_cosh
    )
    return bool(expression.is_nonnegative) or (secant != expression and is_nonnegative(sp.expand_mul(secant)))


def _through_cosh(square: sp.Pow) -> sp.Expr:
    return 1 - 1 / sp.cosh(square.base.args[0]) ** 2
