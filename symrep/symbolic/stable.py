"""Rewrites of forms that overflow or cancel in floating point into equal ones that do not."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import sympy as sp

from symrep.symbolic.functions import (
    CommonScale,
    ErfcDecay,
    Expm1,
    Lambert,
    Log1p,
    LogCosh,
    LogErfc,
    OnFixedRules,
    Sigmoid,
    Softplus,
    UpperTail,
    WrightOmega,
    rebuilt,
)


class Scaled(NamedTuple):
    """mantissa * exp(exponent)."""

    mantissa: sp.Expr
    exponent: sp.Expr


@functools.cache
def stabilised(expression: sp.Basic) -> sp.Basic:
    """`expression` in named functions whose derivatives are stable too. Apply before differentiating."""
    if (tail := normal_tail(expression)) is not None:
        return tail
    if isinstance(expression, sp.log) and (rewritten := _logarithm(expression.args[0])) is not None:
        return rewritten
    expression = rebuilt(expression, [stabilised(argument) for argument in expression.args])
    match expression:
        case sp.atanh(args=(sp.Mul(args=(sp.tanh(args=(a,)), sp.tanh(args=(b,)))),)):
            return (LogCosh(a + b) - LogCosh(a - b)) / 2
        case sp.LambertW(args=(argument,)):
            factor, exponent = _split_exponential(argument)
            if exponent != 0 and factor.is_positive:
                return WrightOmega(exponent + sp.log(factor))
            return Lambert(argument)
        case sp.Pow(args=(base, power)) if power.is_negative and (pair := _two_exponentials(base)):
            a, b = pair
            return (Sigmoid(a - b) * sp.exp(-a)) ** -power
        case sp.Mul():
            expression = functools.reduce(_absorb_gaussian, expression.args, expression)
            return functools.reduce(_absorb_exponential, sp.Mul.make_args(expression), expression)
        case sp.Add(args=(constant, term)) if constant.is_Number and isinstance(term / -constant, sp.exp):
            return -constant * Expm1((term / -constant).args[0])
    return expression


def normal_tail(total: sp.Basic) -> sp.Expr | None:
    """1 + erf(x), 1 - erf(x), and 2 - erfc(x), into which SymPy turns erfc(-x)."""
    if not (total.is_Add and len(total.args) == 2 and total.args[0].is_Number):
        return None
    constant = total.args[0]
    factor, call = (total.args[1] / constant).as_coeff_Mul()
    if (call.func, factor) not in ((sp.erf, 1), (sp.erf, -1), (sp.erfc, -sp.S.Half)):
        return None
    x = sp.sqrt(2) * stabilised(call.args[0])
    return 2 * constant * UpperTail(-factor * x) if call.func is sp.erf else constant * UpperTail(-x)


def _logarithm(argument: sp.Expr) -> sp.Expr | None:
    factor, rest = argument.as_coeff_Mul()
    if argument.is_Add and len(argument.args) == 2 and (constant := argument.args[0]).is_positive:
        sign, call = (argument.args[1] / constant).as_coeff_Mul()
        if isinstance(call, sp.tanh) and abs(sign) == 1:
            return sp.log(2 * constant) - Softplus(-2 * sign * stabilised(call.args[0]))
    if isinstance(rest, sp.cosh) and factor.is_positive:
        return sp.log(factor) + LogCosh(stabilised(rest.args[0]))
    if rest.is_Pow and rest.exp.is_Number and factor.is_positive and _two_exponentials(rest.base):
        return sp.log(factor) + rest.exp * _logarithm(rest.base)
    if pair := _two_exponentials(argument):
        a, b = pair
        return stabilised(a) + Softplus(stabilised(b - a))
    if argument.is_Add and sp.S.One in argument.args and not argument.has(sp.exp, sp.erf, sp.erfc):
        return Log1p(stabilised(argument - 1))
    return None


def _absorb_exponential(product: sp.Expr, factor: sp.Expr) -> sp.Expr:
    """exp(x) sigmoid(-x) is sigmoid(x)."""
    sigmoid, power = factor.as_base_exp()
    if not (isinstance(sigmoid, Sigmoid) and power.is_Integer):
        return product
    argument = sigmoid.args[0]
    count = sp.factor_terms(_split_exponential(product).exponent) / sp.factor_terms(-argument)
    if count.is_Integer and 0 < count <= power:
        return sp.powsimp(product * (Sigmoid(-argument) * sp.exp(argument) / sigmoid) ** count, combine="exp")
    return product


def _absorb_gaussian(product: sp.Expr, factor: sp.Expr) -> sp.Expr:
    """exp(-x**2)/erfc(x) has a function of its own."""
    tail, power = factor.as_base_exp()
    rest, exponent = _split_exponential(product)
    if isinstance(tail, sp.erfc) and power.is_negative and exponent == power * tail.args[0] ** 2:
        return rest / factor * (sp.sqrt(sp.pi) * ErfcDecay(tail.args[0])) ** -power
    return product


def _two_exponentials(total: sp.Expr) -> tuple[sp.Expr, sp.Expr] | None:
    """(a, b) if `total` is exp(a) + exp(b). Since a is taken out, it is the one that is known to be nearer 0."""
    terms = [_split_exponential(term) for term in total.args] if total.is_Add else []
    if len(terms) != 2 or not all(factor.is_positive for factor, _ in terms):
        return None
    if all(exponent == 0 for _, exponent in terms):
        return None
    first, second = sorted(terms, key=lambda term: term.exponent != 0)
    if first.exponent != 0 and _is_wider(first.exponent, second.exponent):
        first, second = second, first
    return first.exponent + sp.log(first.mantissa), second.exponent + sp.log(second.mantissa)


def _is_wider(a: sp.Expr, b: sp.Expr) -> bool:
    """Whether a is b times a factor that is above 1 and may be huge, as in a mixture of two Gaussians."""
    ratio = a / b
    return (
        not ratio.is_number
        and bool(ratio.is_positive)
        and bool(sp.factor_terms(sp.together(ratio - 1)).is_nonnegative)
    )


def _split_exponential(term: sp.Expr) -> Scaled:
    factors = sp.Mul.make_args(term)
    exponents = [factor.args[0] for factor in factors if isinstance(factor, sp.exp)]
    return Scaled(
        sp.Mul(*(factor for factor in factors if not isinstance(factor, sp.exp))), sp.Add(*exponents)
    )


@functools.cache
def rescaled(expression: sp.Basic) -> sp.Basic:
    """`expression` with the exponential growth taken out of the parts of its logarithms and quotients."""
    if isinstance(expression, OnFixedRules):  # which is in its final form
        return expression
    expression = rebuilt(expression, [rescaled(argument) for argument in expression.args])
    if isinstance(expression, sp.log):
        mantissa, scale = scaled(expression.args[0])
        return expression if scale == 0 else scale + sp.log(mantissa)
    growing = (
        [factor for factor in expression.args if scaled(factor).exponent != 0] if expression.is_Mul else []
    )
    if len(growing) > 1:
        mantissa, scale = scaled(expression)
        return mantissa * sp.exp(scale)
    return expression


@functools.cache
def scaled(expression: sp.Expr, special: Callable[[sp.Expr], Any] | None = None) -> Scaled:
    """`expression` with a mantissa of moderate size. `special` may give the mantissa and exponent of any part."""
    return Scaled(*((special and special(expression)) or _scaled(expression, special)))


def _scaled(expression: sp.Expr, special: Callable[[sp.Expr], Any] | None) -> tuple[sp.Expr, sp.Expr]:
    match expression:
        case sp.exp(args=(exponent,)):
            return sp.S.One, exponent
        case sp.cosh(args=(x,)):
            return sp.S.One, LogCosh(x)
        case sp.sinh(args=(x,)):
            return sp.tanh(x), LogCosh(x)
        case sp.erfc(args=(x,)):
            return sp.S.One, LogErfc(x)
        case UpperTail(args=(x,)):
            return sp.S.Half, LogErfc(x / sp.sqrt(2))
        case sp.Pow(args=(base, power)) if power.is_Number and scaled(base, special).exponent != 0:
            mantissa, scale = scaled(base, special)
            return mantissa**power, scale * power
        case sp.Mul():
            mantissas, scales = zip(*(scaled(factor, special) for factor in expression.args), strict=True)
            return sp.Mul(*mantissas), sp.Add(*scales)
        case sp.Add():
            terms = [scaled(term, special) for term in expression.args]
            if any(scale != 0 for _, scale in terms):
                top = CommonScale(*dict.fromkeys(scale for _, scale in terms))
                return sp.Add(*(mantissa * sp.exp(scale - top) for mantissa, scale in terms)), top
    return expression, sp.S.Zero
