"""Decoupling replicas, and the limits n -> 0 and of zero temperature.

Limits are exchanged with averages and integrals, as the replica method assumes. What does not have one of the
forms described here is refused.
"""

import functools
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import sympy as sp
from sympy.core.function import AppliedUndef

from symrep.errors import InputError
from symrep.symbolic.functions import larger, rebuilt
from symrep.symbolic.nodes import Average, Binder, Minimum, substitute
from symrep.symbolic.replica import ReplicaMatrix

Fields: TypeAlias = sp.Symbol | Sequence[sp.Symbol]
_NOT_FINITE = (sp.oo, -sp.oo, sp.zoo, sp.nan, sp.Limit, sp.AccumBounds)


def replicated_average(
    log_weight: sp.Expr, y: sp.Symbol, covariance: ReplicaMatrix, z: Fields, mean: sp.Expr = sp.S.Zero
) -> sp.Expr:
    """The mean of prod_a exp(log_weight(y_a)) over n jointly Gaussian y_a.

    They are independent given the parts that they share, which are multiples of standard normal variables. `z` is a
    symbol for each level of the matrix, or one symbol to be numbered.
    """
    centre, variance = mean + _shared_field(covariance, z), covariance.transverse
    one = sp.Integral(sp.exp(log_weight - (y - centre) ** 2 / (2 * variance)), (y, -sp.oo, sp.oo))
    return _over_blocks(one / sp.sqrt(2 * sp.pi * variance), covariance, z)


def replicated_integral(log_weight: sp.Expr, w: sp.Symbol, coupling: ReplicaMatrix, z: Fields) -> sp.Expr:
    """The integral of exp(sum_a log_weight(w_a) - w.coupling.w/2) over n variables w_a.

    Standard normal fields `z` take the place of the attraction between them (Hubbard-Stratonovich).
    """
    exponent = log_weight - coupling.transverse * w**2 / 2 + _shared_field(-coupling, z) * w
    return _over_blocks(sp.Integral(sp.exp(exponent), (w, -sp.oo, sp.oo)), coupling, z)


def replicated_sum(
    log_weight: sp.Expr, s: sp.Symbol, coupling: ReplicaMatrix, z: Fields, values: Sequence[Any] = (-1, 1)
) -> sp.Expr:
    """`replicated_integral` for spins, each of which takes one of the `values`."""
    exponent = log_weight - coupling.transverse * s**2 / 2 + _shared_field(-coupling, z) * s
    one = sp.Add(*(sp.exp(substitute(exponent, {s: sp.sympify(x, strict=True)})) for x in values))
    return _over_blocks(one, coupling, z)


def _fields(matrix: ReplicaMatrix, z: Fields) -> list[sp.Symbol]:
    count = len(matrix.levels)
    if isinstance(z, sp.Symbol):
        return [z] if count == 1 else [sp.Symbol(f"{z.name}{level}", real=True) for level in range(count)]
    if len(z) != count:
        raise InputError(f"this matrix has {count} levels, and each needs a Gaussian variable of its own")
    return list(z)


def _shared_field(covariance: ReplicaMatrix, z: Fields) -> sp.Expr:
    return sp.Add(
        *(sp.sqrt(gap) * x for gap, x in zip(covariance.gaps, _fields(covariance, z), strict=False))
    )


def _over_blocks(one: sp.Expr, matrix: ReplicaMatrix, z: Fields) -> sp.Expr:
    """From the weight of one replica outwards: a block is so many of the next smaller, which share its field."""
    for (outer, inner), x in reversed(list(zip(pairwise(matrix.sizes), _fields(matrix, z), strict=True))):
        one = Average(one ** (outer / inner), x)
    return one


def replica_limit(expression: sp.Expr, n: sp.Symbol) -> sp.Expr:
    """The limit of expression/n as n -> 0, for an expression that is smooth in n and vanishes with it."""
    at_zero = sp.expand(_at_zero(expression, n), deep=False)
    if at_zero != 0 and sp.simplify(at_zero) != 0:
        raise InputError(f"the expression over {n} has no limit: at {n} = 0 it is {at_zero}, not 0")
    slope = _at_zero(_slope(expression, n), n)
    if slope.has(sp.zoo, sp.nan):
        raise InputError(f"the expression is not smooth at {n} = 0")
    return slope


def _slope(expression: sp.Expr, n: sp.Symbol) -> sp.Expr:
    """d/dn, straight under the averages: integrating by parts would obscure the result."""
    outermost = {node: sp.Dummy() for node in outermost_averages(expression) if n in node.free_symbols}
    if any(n in node.law.free_symbols for node in outermost):
        raise InputError(f"the law of an average depends on {n}")
    plain = expression.xreplace(outermost)
    slope = plain.diff(n) + sum(
        plain.diff(name) * Average(_slope(node.body, n), *node.args[1:]) for node, name in outermost.items()
    )
    return slope.xreplace({name: node for node, name in outermost.items()})


def outermost_averages(expression: sp.Basic) -> list[Average]:
    if isinstance(expression, Average):
        return [expression]
    return [node for argument in expression.args for node in outermost_averages(argument)]


def _at_zero(expression: sp.Expr, n: sp.Symbol) -> sp.Expr:
    return substitute(expression, {n: sp.S.Zero})


def zero_temperature(
    expression: sp.Expr,
    beta: sp.Symbol,
    scalings: Iterable[sp.Equality] = (),
    eliminate: Sequence[sp.Symbol] = (),
) -> sp.Expr:
    """The limit of expression/beta as beta -> oo, where the log of an integral becomes a `Minimum`.

    `scalings` are equations, such as Eq(beta*(Q - q), chi), that are linear in the symbols to `eliminate`.
    All other symbols stay fixed.
    """
    temperature = sp.Dummy("T", positive=True)
    values = {beta: beta} | _solved(list(scalings), eliminate)
    cooled = {old: new.xreplace({beta: 1 / temperature}) for old, new in values.items()}
    return _cold_limit(substitute(expression, cooled) * temperature, temperature)


def _solved(scalings: list[sp.Equality], eliminate: Sequence[sp.Symbol]) -> dict[sp.Symbol, sp.Expr]:
    if not scalings and not eliminate:
        return {}
    try:
        [values] = sp.linsolve(scalings, list(eliminate))
    except ValueError:
        values = eliminate
    if not eliminate or sp.Tuple(*values).has(*eliminate):
        raise InputError(f"the scalings must be linear equations that fix each of {list(eliminate)}")
    return {symbol: sp.expand(value) for symbol, value in zip(eliminate, values, strict=True)}


def _cold_limit(expression: sp.Expr, T: sp.Symbol) -> sp.Expr:
    """The limit as T -> 0. Terms are gathered under each kind of average first, where they may cancel."""
    plain, averaged = [], dict[tuple[sp.Basic, ...], sp.Expr]()
    for term in _terms(_laplace(expression, T), T):
        averages = [factor for factor in sp.Mul.make_args(term) if isinstance(factor, Average)]
        averages = [average for average in averages if average.has(T)] or averages
        if term.has(T) and len(averages) == 1 and not averages[0].law.has(T):
            [average] = averages
            kind = average.args[1:]
            averaged[kind] = averaged.get(kind, sp.S.Zero) + term / average * average.body
        else:
            plain.append(term)
    limit = _scalar_limit(sp.Add(*plain), T)
    for kind, body in averaged.items():
        constant, varying = sp.factor_terms(_cold_limit(body, T), clear=False).as_independent(
            kind[0], as_Add=False
        )
        limit += constant * Average(varying, *kind)
    return limit


def _terms(expression: sp.Expr, T: sp.Symbol) -> list[sp.Expr]:
    """The terms, with products multiplied out as far as they hold T."""
    if expression.is_Add:
        return [term for part in expression.args for term in _terms(part, T)]
    for factor in sp.Mul.make_args(expression):
        if factor.is_Add and factor.has(T):
            return [term for part in factor.args for term in _terms(expression / factor * part, T)]
    return [expression]


def _laplace(expression: sp.Expr, T: sp.Symbol) -> sp.Expr:
    """Laplace's method, outside the averages: the log of the integral of exp(-E/T) tends to -min E/T."""
    if isinstance(expression, sp.log) and expression.has(T):
        if isinstance(block := expression.args[0], Average):
            return _cold_block(block, T)
        if _is_sum_over_states(expression.args[0]):
            return _heaviest_state(expression.args[0], T)
    if isinstance(expression, Average) or not (expression.has(sp.Integral, sp.exp) and expression.has(T)):
        return expression
    if isinstance(expression, sp.Integral):
        raise InputError(f"only the log of an integral has a zero-temperature limit, not {expression}")
    if not (isinstance(expression, sp.log) and expression.has(sp.Integral)):
        return rebuilt(expression, [_laplace(argument, T) for argument in expression.args])
    integrals, others = sp.sift(
        sp.Mul.make_args(expression.args[0]), lambda f: f.has(sp.Integral), binary=True
    )
    [integral, *more] = integrals
    if more or not isinstance(integral, sp.Integral) or [len(limit) for limit in integral.limits] != [3]:
        raise InputError(f"Laplace's method needs the log of one definite integral, not {expression}")
    [(variable, lower, upper)] = integral.limits
    if sp.Tuple(lower, upper).has(T):
        raise InputError(f"the ends of the integral over {variable} move with the temperature: rescale it")
    powers = [factor.as_base_exp() for factor in sp.Mul.make_args(integral.function)]
    energy = _cold_limit(-T * sp.Add(*(exponent * sp.log(base) for base, exponent in powers)), T)
    if not energy.has(variable):
        raise InputError(f"the integrand over {variable} does not sharpen as the temperature falls")
    constant, varying = energy.as_independent(variable, as_Add=True)
    return sp.log(sp.Mul(*others)) - (constant + Minimum(varying, variable, lower, upper)) / T


def _cold_block(block: Average, T: sp.Symbol) -> sp.Expr:
    """The log of a block's mean weight.

    Its size shrinks with T, so the weight has a limit, but for a constant factor.
    """
    base, size = block.body.as_base_exp()
    terms = _terms(size * _laplace(sp.log(base), T), T)
    varying, constant = sp.sift(terms, lambda term: block.variable in term.free_symbols, binary=True)
    return sp.Add(*constant) + sp.log(Average(sp.exp(_cold_limit(sp.Add(*varying), T)), *block.args[1:]))


def _is_sum_over_states(total: sp.Expr) -> bool:
    return total.is_Add and all(isinstance(term, sp.exp) for term in total.args) and not total.has(Binder)


def _heaviest_state(total: sp.Expr, T: sp.Symbol) -> sp.Expr:
    """The log of a sum of exponentials tends to the largest exponent. What they share may grow faster than 1/T."""
    exponents = [sp.expand_mul(term.args[0]) for term in total.args]
    shared = sp.Add(*set.intersection(*({*sp.Add.make_args(x)} for x in exponents)))
    return shared + functools.reduce(larger, [_cold_limit(T * (x - shared), T) for x in exponents]) / T


def _scalar_limit(expression: sp.Expr, T: sp.Symbol) -> sp.Expr:
    """Term by term, which keeps their form. Only those that diverge are expanded and taken together."""
    limits = {term: _limit(term, T, expand=False) for term in sp.Add.make_args(expression)}
    divergent = [term for term, limit in limits.items() if limit is None]
    together = _limit(sp.Add(*divergent), T, expand=True)
    if together is None:
        raise InputError("these scalings leave no finite limit: a term outgrows the inverse temperature")
    return sp.Add(together, *(limit for limit in limits.values() if limit is not None))


def _limit(term: sp.Expr, T: sp.Symbol, expand: bool) -> sp.Expr | None:
    hidden: dict[sp.Basic, sp.Dummy] = {}

    def hide(node: sp.Basic) -> sp.Basic:
        """SymPy's limit sees only the dependence on T."""
        if node.is_Atom:
            return node
        if not node.has(T) and not (expand and (node.is_Add or node.is_Mul or node.is_Pow)):
            return hidden.setdefault(node, sp.Dummy(positive=getattr(node, "is_positive", None)))
        if isinstance(node, Binder | AppliedUndef | sp.Subs | sp.Derivative):
            raise InputError(
                f"the limit of {node} is not known: the scalings must free it of the temperature"
            )
        return rebuilt(node, [hide(argument) for argument in node.args])

    visible = hide(_cancelled(term, T))
    limit = sp.limit(sp.expand(visible) if expand else visible, T, 0)
    return None if limit.has(*_NOT_FINITE) else limit.xreplace({name: node for node, name in hidden.items()})


def _cancelled(node: sp.Basic, T: sp.Symbol) -> sp.Basic:
    """T removed from the parts in which it only seems to appear, as in G(T*(x/T + y/T))."""
    if not node.has(T) or node.is_Atom:
        return node
    node = rebuilt(node, [_cancelled(argument, T) for argument in node.args])
    if node.is_Add or node.is_Mul:
        gathered = sp.factor_terms(node)
        return node if gathered.has(T) else gathered
    return node
