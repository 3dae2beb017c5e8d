"""Expressions as mpmath functions, at mpmath's working precision.

This evaluates the nodes as they are written, with mpmath's quadrature and a plain bracketed search, and none of
the compiled path's rules. It is slow, and serves to check that path and equations typed from elsewhere.
"""

import functools
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import mpmath as mp
import sympy as sp

from symrep.errors import InputError, UnsolvedError
from symrep.symbolic import rules
from symrep.symbolic.averages import without_deltas
from symrep.symbolic.features import Least, features, landmarks
from symrep.symbolic.functions import Abbreviation, Evaluable, IsNegative, UpperTail, Where, branched
from symrep.symbolic.joint import Joint, Problem
from symrep.symbolic.kinks import breakpoints, kinks, polynomial_degree
from symrep.symbolic.laws import (
    Binomial,
    Coordinate,
    Counting,
    Density,
    Finite,
    Gaussian,
    Normaliser,
    Poisson,
    Table,
)
from symrep.symbolic.named import Applied, inlined
from symrep.symbolic.nodes import (
    Argmin,
    Average,
    Binder,
    Minimum,
    Pinned,
    Root,
    tiltings_as_averages,
    unshadowed,
)
from symrep.symbolic.precise_integrals import integral, normal_range, sign_changes
from symrep.symbolic.reduction import reduced
from symrep.symbolic.stable import normal_tail
from symrep.symbolic.uniqueness import other_solutions
from symrep.symbolic.validity import invalid_laws

Values = dict[Any, Any]
Evaluator = Callable[[Values], Any]

_MOST_COUNTS = 10**6
_MPMATH_NAMES = {sp.LambertW: "lambertw", sp.Pow: "power", sp.Add: "fsum", sp.Mul: "fprod"}


def to_mpmath(
    expression: sp.Expr,
    symbols: Sequence[sp.Symbol],
    tables: Mapping[str, Any] | None = None,
    reduce: bool = False,
) -> Callable[..., Any]:
    """A function of the values of `symbols`.

    Each nested average costs some hundred times more. `reduce` first removes those that algebra can, as the
    compiled path does.
    """
    plain = without_deltas(branched(unshadowed(tiltings_as_averages(sp.sympify(expression)))))
    evaluate = _evaluator(reduced(plain) if reduce else inlined(plain))
    if missing := {table.name for table in plain.atoms(Table)} - set(tables or ()):
        raise InputError(f"the table {missing.pop()} is missing")
    # A named formula is checked by the model that names it.
    other_solutions_at = _evaluator(
        sp.S.Zero if plain.has(Applied) else other_solutions(plain, is_thorough=False)
    )
    faults_at = _evaluator(sp.S.Zero if plain.has(Applied) else invalid_laws(plain))

    def function(*arguments: Any) -> Any:
        values = {**(tables or {}), **dict(zip(symbols, map(mp.mpmathify, arguments), strict=True))}
        with mp.workdps(15):
            if other_solutions_at(values):
                raise UnsolvedError("a Minimum has several local minima, or a Root several zeros")
            if abs(faults_at(values)) > mp.eps:
                raise UnsolvedError(
                    "a law is invalid: it has a negative weight, an empty range or a fractional count"
                )
        return evaluate(values)

    return function


rules.mpmath_function.register(Evaluable, functools.partial(to_mpmath, reduce=True))


@functools.cache
def _evaluator(expression: sp.Basic) -> Evaluator:
    match expression:
        case sp.Symbol():
            return lambda values: values[expression]
        case sp.Rational(p=p, q=q):
            return lambda values: mp.mpf(p) / q
        case sp.Atom():
            return lambda values: mp.inf if expression is sp.zoo else expression._to_mpmath(mp.mp.prec)
        case Where():
            gap, above, below = map(_evaluator, expression.args)
            return lambda values: above(values) if gap(values) > 0 else below(values)
        case Pinned(args=(minimiser, corners, *branches)):
            at, places = _evaluator(minimiser), [_evaluator(corner) for corner in corners]
            resting, free = map(_evaluator, branches)
            return lambda values: (
                resting(values) if at(values) in [place(values) for place in places] else free(values)
            )
        case UpperTail(args=(x,)):  # SymPy would write erfc(-x) as 2 - erfc(x), which cancels
            at = _evaluator(x)
            return lambda values: mp.ncdf(-at(values))
        case sp.Add() if (tail := normal_tail(expression)) is not None:
            return _evaluator(tail)
        case Abbreviation():
            return _evaluator(branched(expression.spelled_out()))
        case Minimum(args=(body, variable, *_)):
            at, height = _evaluator(expression.minimiser), _evaluator(body)
            return lambda values: height({**values, variable: at(values)})
        case Normaliser(args=(law,)):
            return functools.partial(_integral, sp.S.One, law.variable, law)
        case Average():
            return _remembered(expression, functools.partial(_average, expression))
        case Argmin() | Root():
            return _remembered(expression, functools.partial(_solution, expression))
        case Joint():
            return _joint(expression)
    function = getattr(mp, _MPMATH_NAMES.get(expression.func, expression.func.__name__), None)
    if function is None:
        raise InputError(f"{expression.func.__name__} cannot be evaluated, in {expression}")
    parts = [_evaluator(argument) for argument in expression.args]
    if expression.is_Add or expression.is_Mul:
        return lambda values: function([part(values) for part in parts])
    return lambda values: _real(function, *(part(values) for part in parts))


def _real(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        value = function(*arguments)
    except ZeroDivisionError:
        return mp.inf
    return value.real if value.imag == 0 else mp.nan


def _remembered(node: sp.Expr, evaluate: Evaluator) -> Evaluator:
    """A node appears many times in a derivative, and is costly: keep its last value at each precision."""
    needs = [*node.free_symbols, *(table.name for table in node.atoms(Table))]
    last: dict[int, tuple[list[Any], Any]] = {}

    def remembered(values: Values) -> Any:
        arguments, precision = [values[name] for name in needs], mp.mp.prec
        if precision not in last or not all(map(operator.is_, arguments, last[precision][0])):
            last[precision] = (arguments, evaluate(values))
        return last[precision][1]

    return remembered


def _average(average: Average, values: Values) -> Any:
    body, variable, law = average.args
    law = Gaussian() if isinstance(law, Coordinate) else law
    if law.is_continuous:
        total = _integral(body, variable, law, values)
        return total / _integral(sp.S.One, variable, law, values) if isinstance(law, Density) else total
    match law:
        case Finite():
            points, weights = (
                [_evaluator(x)(values) for x in part] for part in (law.points, law.probabilities)
            )
        case Table(name=name):
            table = values[name]
            points, weights = table if isinstance(table, tuple) else (table, [1] * len(table))
        case Counting(args=(count,)):
            points, weights = list(range(count)), [1] * int(count)
        case Binomial() | Poisson():
            return _over_counts(body, variable, law, values)
    terms = [_evaluator(body)({**values, variable: mp.mpf(point)}) for point in points]
    return mp.fdot(terms, map(mp.mpf, weights)) / mp.fsum(weights)


def _over_counts(body: sp.Expr, variable: sp.Symbol, law: Binomial | Poisson, values: Values) -> Any:
    if _evaluator(law.variance)(values) == 0:  # where the density's formula holds 0 log 0
        return _evaluator(body)({**values, variable: _evaluator(law.mean)(values)})
    size, term = _evaluator(law.args[0])(values), _evaluator(body * law.density(variable))
    if isinstance(law, Binomial):
        return mp.fsum(term({**values, variable: mp.mpf(k)}) for k in range(int(size) + 1))
    cuts = [_evaluator(kink)(values) for kink in kinks(body, variable)]
    fewest = max([size + mp.sqrt(size * mp.mp.prec * 2), *(cut for cut in cuts if cut < _MOST_COUNTS)])
    terms: list[Any] = []
    while len(terms) < _MOST_COUNTS:
        terms += [term({**values, variable: mp.mpf(len(terms) + k)}) for k in range(32 + len(terms) // 8)]
        if len(terms) > fewest + 1 and not max(map(abs, terms[-4:])) > mp.eps * max(map(abs, terms)) / 1000:
            return mp.fsum(terms)
    raise UnsolvedError(f"an average over {variable} does not converge within {_MOST_COUNTS:,} counts")


def _integral(body: sp.Expr, variable: sp.Symbol, law: Density | Gaussian, values: Values) -> Any:
    density = branched(law.density(variable))
    lower, upper = _evaluator(law.lower)(values), _evaluator(law.upper)(values)

    def along(expression: sp.Expr) -> Callable[[Any], Any]:
        evaluate = _evaluator(expression)
        return lambda x: evaluate({**values, variable: x})

    integrand, weight = along(body), along(density)
    places, sums = _sharp_places(body if isinstance(law, Gaussian) else sp.Tuple(body, density), variable)
    cuts = [_evaluator(place)(values) for place in places]
    cuts += [zero for total in sums for zero in sign_changes(along(total), lower, upper)]

    def term(x: Any) -> Any:
        return integrand(x) * weight(x)

    if isinstance(law, Gaussian):
        return integral(term, normal_range(term, cuts))
    if (lower, upper) == (-mp.inf, mp.inf):
        cuts.append(0)
    return integral(term, [lower, upper, *(cut for cut in cuts if lower < cut < upper)])


@functools.cache
def _sharp_places(integrand: sp.Basic, variable: sp.Symbol) -> tuple[list[sp.Expr], list[sp.Expr]]:
    """The kinks and landmarks, and the other sums within functions, at whose zeros a peak may hide."""
    known = integrand.free_symbols
    arguments = [f.argument for f in features(integrand, variable) if f.argument.free_symbols <= known]
    sums = {total for argument in arguments if not argument.has(Binder) for total in argument.atoms(sp.Add)}
    marks = (
        mark for mark in landmarks(integrand, variable) if mark.free_symbols <= known and not mark.has(Least)
    )
    curved = [total for total in sums if polynomial_degree(total, variable) > 1]
    tests = (test.args[0] for test in integrand.atoms(IsNegative))
    curved += [test for test in tests if test.free_symbols <= known and not test.has(Binder)]
    return [*kinks(integrand, variable), *marks], sorted(curved, key=sp.default_sort_key)


def _solution(problem: Argmin | Root, values: Values) -> Any:
    condition, variable = _evaluator(problem.condition), problem.variable
    lower, upper = _evaluator(problem.lower)(values), _evaluator(problem.upper)(values)
    for corner in breakpoints(problem) if isinstance(problem, Argmin) else ():
        position, left, right = (_evaluator(x)(values) for x in (corner.position, corner.left, corner.right))
        if lower <= position <= upper and mp.isfinite(position):
            lower, upper = (
                (max(lower, position) if left <= 0 else lower),
                (min(upper, position) if right >= 0 else upper),
            )
    if lower == upper:
        return lower
    return _zero(
        lambda x: condition({**values, variable: x}), _evaluator(problem.guess)(values), lower, upper
    )


def _joint(node: Joint) -> Evaluator:
    problem, solved = node.problem, _joint_solution(node.part())
    match node.indices:
        case ():
            return lambda values: _evaluator(problem.bodies[0])(solved(values))
        case (i,):
            return lambda values: solved(values)[problem.variables[i]]
    return lambda values: (_jacobian(problem, solved(values)) ** -1)[node.indices]


def _jacobian(problem: Problem, values: Values) -> Any:
    return mp.matrix([[_evaluator(entry)(values) for entry in row] for row in problem.jacobian])


@functools.cache
def _joint_solution(node: Joint) -> Evaluator:
    """The values of the problem's inputs and variables, by mpmath's damped Newton method."""
    problem = node.problem

    def solve(values: Values) -> Values:
        known = values | {
            x: _evaluator(a)(values) for x, a in zip(problem.inputs, node.arguments, strict=True)
        }

        def at(point: Sequence[Any]) -> Values:
            return known | dict(zip(problem.variables, point, strict=True))

        try:
            return at(
                mp.findroot(
                    lambda *point: [_evaluator(condition)(at(point)) for condition in problem.conditions],
                    [_evaluator(start)(values) for start in node.starts],
                    J=lambda *point: _jacobian(problem, at(point)),
                    maxsteps=200,
                )
            )
        except (ValueError, ZeroDivisionError):
            return at([mp.nan] * len(node.starts))

    return _remembered(node, solve)


def _zero(function: Callable[[Any], Any], guess: Any, lower: Any, upper: Any) -> Any:
    """Step out from `guess` until the sign changes, then close in by the Illinois method."""
    if not lower < guess < upper:
        reach = min(1, (upper - lower) / 2)
        guess = lower + reach if guess <= lower else upper - reach
    a, at_a = guess, function(guess)
    for k in range(2 * mp.mp.prec):
        share = mp.ldexp(1, -(k // 2) - 1)
        end = (upper, lower)[k % 2]
        reach = min(1 / share, abs(end - a) * (1 - share))
        b = a + reach * mp.sign(end - a)
        if (at_b := function(b)) * at_a <= 0:
            break
    else:
        if mp.isfinite(lower) != mp.isfinite(upper) and abs(
            function(b := min(lower, upper, key=abs))
        ) < mp.sqrt(mp.eps):
            return b
        raise UnsolvedError("a Root or Minimum has no solution in its interval")
    for k in range(20 * mp.mp.prec):
        if at_b == 0 or abs(b - a) <= 4 * mp.eps * abs(b):
            break
        c = (a + b) / 2 if k % 6 == 5 else (a * at_b - b * at_a) / (at_b - at_a)
        if abs(c - b) <= 4 * mp.eps * abs(b) and abs(at_b) < mp.sqrt(mp.eps):
            return c
        at_c = function(c)
        a, at_a = (b, at_b) if at_c * at_b < 0 else (a, at_a / 2)
        b, at_b = c, at_c
    return b
