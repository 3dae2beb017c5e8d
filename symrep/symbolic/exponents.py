"""Carrying averages in logarithms, so that log<cosh(100 z)> and a ratio of two such averages never overflow.

This is for compiling alone. It comes after all differentiation, and its forms are never shown.
"""

import functools

import sympy as sp

from symrep.symbolic.averages import split_factors
from symrep.symbolic.functions import (
    Abbreviation,
    CommonScale,
    Expm1,
    LogCosh,
    OnFixedRules,
    Sigmoid,
    Softplus,
    Where,
    absolute,
    rebuilt,
)
from symrep.symbolic.laws import Normaliser
from symrep.symbolic.nodes import Average, Binder
from symrep.symbolic.stable import Scaled, scaled

# The exponent of 0. It is finite, so that it can be subtracted from itself.
LOG_OF_ZERO = -(sp.Integer(10) ** 100)
_LARGEST_PLAIN_POWER = 8


class Exponent(sp.Function):
    """The logarithm of an average's size. Like a `CommonScale` it cancels exactly, and counts as a constant."""

    is_extended_real = True


class Mantissa(sp.Function):
    """An average over the exponential of its `Exponent`."""

    is_extended_real = True


class LogAbs(Abbreviation):
    def spelled_out(self) -> sp.Expr:
        [x] = self.args
        return Where(x, sp.log(x), Where(-x, sp.log(-x), LOG_OF_ZERO))


def split(expression: sp.Expr) -> Scaled:
    """`expression` as a mantissa of moderate size and an exponent, which may hold those of its averages."""
    return scaled(in_logarithms(expression), _special_case)


def is_exponential(expression: sp.Expr) -> bool:
    """True if `expression` may change exponentially, and so have its mass anywhere."""
    scale = split(expression).exponent
    averages = {node: node.args[0] for node in scale.atoms(Exponent)}
    bounded = {
        node: sp.S.Zero
        for node, inner in averages.items()
        if isinstance(inner, Normaliser) or not is_exponential(inner.body)
    }
    return not scale.xreplace(bounded).is_zero


def exponent_slope_bound(expression: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    """A bound on the slope of the exponent of `expression`, or oo. A normal law's mass moves no further than that."""
    return _slope_bound(split(expression).exponent, variable)


@functools.cache
def _slope_bound(scale: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    if variable not in scale.free_symbols:
        return sp.S.Zero
    match scale:
        case sp.Symbol():
            return sp.S.One
        case sp.Add() | CommonScale() | LogCosh() | Softplus():
            bounds = [_slope_bound(part, variable) for part in scale.args]
            return sp.oo if sp.oo in bounds else sp.Add(*bounds)
        case sp.Mul():
            constant, varying = split_factors(scale, variable)
            bound = sp.oo if varying.is_Mul else _slope_bound(varying, variable)
            return bound if bound == sp.oo else absolute(constant) * bound
        case LogAbs(args=(Mantissa(),)):
            return sp.S.Zero
        case Exponent(args=(Average(args=(body, inner, law)),)) if variable not in law.free_symbols:
            bound = exponent_slope_bound(body, variable)
            return sp.oo if inner in bound.free_symbols else bound
    return sp.oo


@functools.cache
def in_logarithms(expression: sp.Basic) -> sp.Basic:
    """`expression` with the exponents taken out of its logarithms, products and powers. Nodes are not entered."""
    if isinstance(expression, Binder | Normaliser | Exponent | Mantissa | OnFixedRules):
        return expression
    expression = rebuilt(expression, [in_logarithms(argument) for argument in expression.args])
    if isinstance(expression, sp.log):
        mantissa, scale = scaled(expression.args[0], _special_case)
        return expression if scale == 0 else scale + sp.log(mantissa)
    if expression.is_Mul or expression.is_Pow:
        scales = [scale for part in expression.args if (scale := scaled(part, _special_case).exponent) != 0]
        if len(scales) > 1 or (expression.is_Pow and scaled(expression.base, _special_case).exponent != 0):
            mantissa, scale = scaled(expression, _special_case)
            return mantissa * sp.exp(scale)
    return expression


def _special_case(expression: sp.Expr) -> tuple[sp.Expr, sp.Expr] | None:
    match expression:
        case Average() | Normaliser():
            return Mantissa(expression), Exponent(expression)
        case sp.exp(args=(exponent,)) if _is_scaled_down(exponent):
            return expression, sp.S.Zero
        case sp.Pow(args=(base, power)) if not (power.is_Number and abs(power) <= _LARGEST_PLAIN_POWER):
            mantissa, scale = scaled(base, _special_case)
            sign = 1 if mantissa.is_nonnegative else Where(-mantissa, sp.Pow(-1, power, evaluate=False), 1)
            size = sp.log(mantissa) if mantissa.is_number and mantissa.is_positive else LogAbs(mantissa)
            return sp.sympify(sign), power * (scale + size)
        case sp.gamma(args=(x,)):
            return Where(x, 1, Where(sp.sin(sp.pi * x), 1, -1)), sp.loggamma(x)
        case Expm1(args=(x,)):
            return Where(x, -Expm1(-x), expression), Where(x, x, 0)
        case Where(args=(gap, *values)):
            mantissas, scales = zip(*(scaled(value, _special_case) for value in values), strict=True)
            if any(scale != 0 for scale in scales):
                sizes = (
                    LOG_OF_ZERO if value == 0 else scale for value, scale in zip(values, scales, strict=True)
                )
                return Where(gap, *mantissas), Where(gap, *sizes)
        case sp.Mul() if any(isinstance(factor.as_base_exp()[0], Sigmoid) for factor in expression.args):
            # A sigmoid's tail may be all that holds another factor's growth in check.
            tails, others = sp.sift(
                expression.args, lambda f: isinstance(f.as_base_exp()[0], Sigmoid), binary=True
            )
            mantissa, scale = scaled(sp.Mul(*others), _special_case)
            if scale != 0 and not scale.has(Exponent):
                decays = (power * Softplus(-base.args[0]) for base, power in (f.as_base_exp() for f in tails))
                return mantissa, scale - sp.Add(*decays)
    return None


def _is_scaled_down(exponent: sp.Expr) -> bool:
    """True of a - max(a, b, ...), whose exponential is at most 1 already."""
    tops = (-term for term in sp.Add.make_args(exponent) if isinstance(-term, CommonScale))
    return any(exponent + top in top.args for top in tops)
