"""Doing by algebra what need not be done by quadrature or iteration."""

import functools

import sympy as sp

from symrep.symbolic.averages import mean, split_factors
from symrep.symbolic.functions import Either, UpperTail, Where, WrightOmega, rebuilt
from symrep.symbolic.kinks import breakpoints, kinks, may_jump, polynomial_degree
from symrep.symbolic.laws import Gaussian
from symrep.symbolic.named import Applied, inlined
from symrep.symbolic.nodes import Argmin, Average, Minimum, Root, substitute
from symrep.symbolic.rotation import rotated

MAX_DEGREE = 8


def reduced(expression: sp.Expr) -> sp.Expr:
    """An equal expression with the fewest nested averages and solves, and no `Minimum` or named formula."""
    return _with_fewer_averages(with_linear_solutions(inlined(_attained(expression))))


@functools.cache
def _attained(expression: sp.Basic) -> sp.Basic:
    expression = rebuilt(expression, [_attained(argument) for argument in expression.args])
    if isinstance(expression, Minimum):
        return expression.attained()
    return _slope_without_cancelling(expression) if isinstance(expression, Applied) else expression


def _slope_without_cancelling(slope: Applied) -> sp.Expr:
    """A loss's slope l'(u) = exp(u) - y at a proximal point, which cancels when the step V is long.

    It is then taken from the condition for a minimum, as (h - u)/V: where V l'' is above about 1000.
    """
    definition, orders, problem, *others = slope.args
    if not (
        isinstance(problem, Argmin)
        and sum(orders) == orders[0] == 1
        and inlined(slope).is_Add
        and inlined(slope).has(sp.exp)
    ):
        return slope
    u, marker = problem.variable, sp.Dummy()
    stationarity = problem.condition.xreplace({Applied(definition, orders, u, *others): marker})
    if breakpoints(problem) or polynomial_degree(stationarity, marker) != 1 or stationarity.has(Applied):
        return slope
    is_steep = problem.condition.diff(u) - 1000 * stationarity.diff(u)
    return Either(
        *(substitute(part, {u: problem}) for part in (is_steep, linear_zero(stationarity, marker))), slope
    )


@functools.cache
def with_linear_solutions(expression: sp.Basic) -> sp.Basic:
    """`expression` with the minimiser of each quadratic written out."""
    if isinstance(expression, Argmin) and not breakpoints(expression):
        condition = inlined(expression.condition)
        if polynomial_degree(condition, expression.variable) == 1:
            return with_linear_solutions(linear_zero(condition, expression.variable))
    return rebuilt(expression, [with_linear_solutions(argument) for argument in expression.args])


def linear_zero(line: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    origin = {variable: sp.S.Zero}
    return -substitute(line, origin) / substitute(line.diff(variable), origin)


@functools.cache
def exponential_zero(problem: Argmin | Root) -> sp.Expr | None:
    """The minimiser through Wright's omega, if its condition is a u + b + c exp(k u + d) with no kinks."""
    u, condition = problem.variable, problem.condition
    growths = [growth for growth in condition.atoms(sp.exp) if u in growth.free_symbols]
    if isinstance(problem, Root) or breakpoints(problem) or len(growths) != 1:
        return None
    marker, exponent = sp.Dummy(), growths[0].args[0]
    line = condition.xreplace({growths[0]: marker})
    if max(polynomial_degree(line, u), polynomial_degree(line, marker), polynomial_degree(exponent, u)) > 1:
        return None
    a, c, k = line.diff(u), line.diff(marker), exponent.diff(u)
    if a == 0 or a.has(marker):
        return None
    centre = linear_zero(line.xreplace({marker: sp.S.Zero}), u)
    shift = sp.log(c * k / a)
    omega = WrightOmega(shift + substitute(exponent, {u: centre}))
    # Either form cancels where the other does not.
    return Where(omega - 1, linear_zero(exponent + shift - sp.log(omega), u), centre - omega / k)


@functools.cache
def _with_fewer_averages(expression: sp.Basic) -> sp.Basic:
    if not (isinstance(expression, Average) and isinstance(expression.law, Gaussian)):
        expression = rebuilt(expression, [_with_fewer_averages(argument) for argument in expression.args])
        return mean(*expression.args) if isinstance(expression, Average) else expression
    body, variables = expression.body, [expression.variable]
    while inner := _inner_gaussian(body, variables):
        body = body / inner * inner.body
        variables.append(inner.variable)
    if len(variables) > 1:
        body, variables = rotated(body, variables)
    body = _with_fewer_averages(body)
    for variable in reversed(variables):
        body = sp.Add(*(_gaussian_mean(term, variable) for term in sp.Add.make_args(body)))
    return body


def _inner_gaussian(body: sp.Expr, variables: list[sp.Symbol]) -> Average | None:
    """A factor of `body` that is a Gaussian average over a new variable."""
    for factor in sp.Mul.make_args(body):
        if isinstance(factor, Average) and isinstance(factor.law, Gaussian):
            # A rotation would put any other average here under one more loop.
            is_alone = all(
                other.free_symbols.isdisjoint(variables) for other in (body / factor).atoms(Average)
            )
            return factor if is_alone and factor.variable not in {*variables, *body.free_symbols} else None
    return None


def _gaussian_mean(term: sp.Expr, z: sp.Symbol) -> sp.Expr:
    constant, body = split_factors(term, z)
    if polynomial_degree(body, z) <= MAX_DEGREE:
        return constant * polynomial_mean(body, z, -sp.oo, sp.oo)
    if isinstance(body, sp.exp) and polynomial_degree(exponent := body.args[0], z) == 1:
        return constant * sp.exp(substitute(exponent, {z: sp.S.Zero}) + exponent.diff(z) ** 2 / 2)
    if isinstance(body, sp.exp) and polynomial_degree(exponent := body.args[0], z) == 2:
        level, slope, bend = (substitute(exponent.diff(z, order), {z: sp.S.Zero}) for order in range(3))
        if bend.is_nonpositive and level == 0:  # a level of its own could cancel the peak's
            return constant * sp.exp(slope**2 / (2 * (1 - bend))) / sp.sqrt(1 - bend)
    # Beyond the first degree, the closed form cancels in the tails.
    gaps = [where.args[0] for where in body.atoms(Where) if z in where.args[0].free_symbols]
    is_straight = all(polynomial_degree(gap, z) == 1 for gap in gaps)
    if is_straight and any(_may_vanish(gap, z) for gap in gaps) and may_jump(body, z):
        return mean(term, z, Gaussian())
    if is_straight and polynomial_degree(body, z, across_branches=True) <= 1 and len(kinks(body, z)) == 1:
        left, right = (_far_branch(body, z, side) for side in (-1, 1))
        [kink] = kinks(body, z)
        return constant * (polynomial_mean(left, z, -sp.oo, kink) + polynomial_mean(right, z, kink, sp.oo))
    return mean(term, z, Gaussian())


def _may_vanish(gap: sp.Expr, z: sp.Symbol) -> bool:
    """True of a gap such as c z, which is 0 at every z if c is, so that there is no kink."""
    factors = (factor.as_base_exp()[0] for factor in sp.Mul.make_args(gap.diff(z)))
    return any(factor.is_zero is None and gap.xreplace({factor: sp.S.Zero}) == 0 for factor in factors)


def _far_branch(expression: sp.Basic, z: sp.Symbol, side: int) -> sp.Basic:
    """`expression` on the branch that holds as z goes to side * infinity."""
    if z not in expression.free_symbols:
        return expression
    arguments = [_far_branch(argument, z, side) for argument in expression.args]
    if isinstance(expression, Where) and z in arguments[0].free_symbols:
        # The reciprocal of a slope that has underflowed still has its sign.
        arguments[0] = side / arguments[0].diff(z)
    return rebuilt(expression, arguments)


def polynomial_mean(polynomial: sp.Expr, z: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> sp.Expr:
    """The integral of a polynomial in z against the standard normal density, from `lower` to `upper`."""

    def edges(power: int) -> sp.Expr:
        ends = ((1, lower), (-1, upper))
        return sp.Add(
            *(sign * x**power * Gaussian().density(x) for sign, x in ends if x not in (sp.oo, -sp.oo))
        )

    moments = [UpperTail(-upper) if lower == -sp.oo else UpperTail(lower) - UpperTail(upper), edges(0)]
    total, derivative = sp.S.Zero, polynomial
    for power in range(int(polynomial_degree(polynomial, z)) + 1):
        if power >= 2:
            moments.append((power - 1) * moments[power - 2] + edges(power - 1))
        if moments[power] != 0:
            total += substitute(derivative, {z: sp.S.Zero}) * moments[power] / sp.factorial(power)
        derivative = derivative.diff(z)
    return total
