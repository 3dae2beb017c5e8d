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
    Sigmoid,
    Softplus,
    Where,
    absolute,
    rebuilt,
)
from symrep.symbolic.laws import Normaliser
from symrep.symbolic.nodes import Average, Binder
from symrep.symbolic.stable import scaled

# The exponent of 0. It is finite, so that it can be subtracted from itself.
NO_SIZE = -(sp.Integer(10) ** 100)
_LARGEST_PLAIN_POWER = 8


class Exponent(sp.Function):
    """The logarithm of an average's size. Like a `CommonScale` it cancels exactly, and counts as a constant."""

    is_extended_real = True


class Mantissa(sp.Function):
    """An average over the exponential of its `Exponent`."""

    is_extended_real = True


class LogSize(Abbreviation):
    def spelled_out(self) -> sp.Expr:
        [x] = self.args
        return Where(x, sp.log(x), Where(-x, sp.log(-x), NO_SIZE))


def split(expression: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """(m, s) with `expression` = m exp(s), and m of moderate size."""
    return scaled(carried(expression), _special)


def grows(expression: sp.Expr) -> bool:
    """True if `expression` may change exponentially, and so have its mass anywhere."""
    scale = split(expression)[1]
    averages = {node: node.args[0] for node in scale.atoms(Exponent)}
    tame = {
        node: sp.S.Zero
        for node, inner in averages.items()
        if isinstance(inner, Normaliser) or not grows(inner.body)
    }
    return not scale.xreplace(tame).is_zero


def steepness(expression: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    """A bound on the slope of the exponent of `expression`, or oo. A normal law's mass moves no further than that."""
    return _slope_bound(split(expression)[1], variable)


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
        case LogSize(args=(Mantissa(),)):
            return sp.S.Zero
        case Exponent(args=(Average(args=(body, inner, law)),)) if variable not in law.free_symbols:
            bound = steepness(body, variable)
            return sp.oo if inner in bound.free_symbols else bound
    return sp.oo


@functools.cache
def carried(expression: sp.Basic) -> sp.Basic:
    """`expression` with the exponents taken out of its logarithms, products and powers. Nodes are not entered."""
    if isinstance(expression, Binder | Normaliser | Exponent | Mantissa):
        return expression
    expression = rebuilt(expression, [carried(argument) for argument in expression.args])
    if isinstance(expression, sp.log):
        mantissa, scale = scaled(expression.args[0], _special)
        return expression if scale == 0 else scale + sp.log(mantissa)
    if expression.is_Mul or expression.is_Pow:
        scales = [scale for part in expression.args if (scale := scaled(part, _special)[1]) != 0]
        if len(scales) > 1 or (expression.is_Pow and scaled(expression.base, _special)[1] != 0):
            mantissa, scale = scaled(expression, _special)
            return mantissa * sp.exp(scale)
    return expression


def _special(expression: sp.Expr) -> tuple[sp.Expr, sp.Expr] | None:
    match expression:
        case Average() | Normaliser():
            return Mantissa(expression), Exponent(expression)
        case sp.exp(args=(exponent,)) if _is_scaled_down(exponent):
            return expression, sp.S.Zero
        case sp.Pow(args=(base, power)) if not (power.is_Number and abs(power) <= _LARGEST_PLAIN_POWER):
            mantissa, scale = scaled(base, _special)
            sign = 1 if mantissa.is_nonnegative else Where(-mantissa, sp.Pow(-1, power, evaluate=False), 1)
            size = sp.log(mantissa) if mantissa.is_number and mantissa.is_positive else LogSize(mantissa)
            return sp.sympify(sign), power * (scale + size)
        case sp.gamma(args=(x,)):
            return Where(x, 1, Where(sp.sin(sp.pi * x), 1, -1)), sp.loggamma(x)
        case Expm1(args=(x,)):
            return Where(x, -Expm1(-x), expression), Where(x, x, 0)
        case Where(args=(gap, *values)):
            mantissas, scales = zip(*(scaled(value, _special) for value in values), strict=True)
            if any(scale != 0 for scale in scales):
                sizes = (
                    NO_SIZE if value == 0 else scale for value, scale in zip(values, scales, strict=True)
                )
                return Where(gap, *mantissas), Where(gap, *sizes)
        case sp.Mul() if any(isinstance(factor.as_base_exp()[0], Sigmoid) for factor in expression.args):
            # A sigmoid's tail may be all that holds another factor's growth in check.
            tails, others = sp.sift(expression.args, lambda f: isinstance(f.as_base_exp()[0], Sigmoid), True)
            mantissa, scale = scaled(sp.Mul(*others), _special)
            if scale != 0 and not scale.has(Exponent):
                decays = (power * Softplus(-base.args[0]) for base, power in (f.as_base_exp() for f in tails))
                return mantissa, scale - sp.Add(*decays)
    return None


def _is_scaled_down(exponent: sp.Expr) -> bool:
    """True of one of some exponents, less the largest of them."""
    tops = (-term for term in sp.Add.make_args(exponent) if isinstance(-term, CommonScale))
    return any(exponent + top in top.args for top in tops)
