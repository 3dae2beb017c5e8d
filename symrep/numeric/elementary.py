"""Elementary functions that inline and vectorise, which the C library's do not. They are good to a few ulp."""

import math
from typing import Any

import numpy as np
from numba import types

from symrep.native.jit import inline, intrinsic

_LN2_HIGH = 6.93147180369123816490e-01
_LN2_LOW = 1.90821492927058770002e-10
# Adding this rounds a float to an integer, which is then in its low bits.
_ROUNDER = 6755399441055744.0
_SQRT_HALF_BITS = 0x3FE6A09E667F3BCD
_SMALLEST_NORMAL = 2.2250738585072014e-308


@intrinsic(in_python=lambda condition, then, otherwise: np.float64(then if condition else otherwise))
def where(typing: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise` without a branch, so that it is quick to compile too."""
    signature = types.float64(types.boolean, types.float64, types.float64)
    return signature, lambda context, builder, _, arguments: builder.select(*arguments)


def _reinterpretation(source: Any, target: Any) -> Any:
    def reinterpret(typing: Any, value: Any) -> Any:
        return target(source), lambda context, builder, _, arguments: builder.bitcast(
            arguments[0], context.get_value_type(target)
        )

    return intrinsic(in_python=lambda value: np.array(value, source.name).view(target.name)[()])(reinterpret)


_bits = _reinterpretation(types.float64, types.int64)
_from_bits = _reinterpretation(types.int64, types.float64)


@inline
def _expm1_near_zero(r: float) -> float:
    """Taylor's series for |r| <= log(2)/2, in two interleaved halves."""
    s = r * r
    even = 1 / 2 + s * (1 / 24 + s * (1 / 720 + s * (1 / 40320 + s * (1 / 3628800 + s * (1 / 479001600)))))
    odd = 1 / 6 + s * (
        1 / 120 + s * (1 / 5040 + s * (1 / 362880 + s * (1 / 39916800 + s * (1 / 6227020800))))
    )
    return r + s * (even + r * odd)


@inline
def exp(x: float) -> float:
    x = where(x < -750.0, -750.0, where(x > 710.0, 710.0, x))
    rounded = x * 1.4426950408889634 + _ROUNDER
    k = rounded - _ROUNDER
    power = _bits(rounded) - _bits(_ROUNDER)
    half = power >> 1  # 2**power in two factors, either of which is a normal number
    mantissa = 1.0 + _expm1_near_zero(x - k * _LN2_HIGH - k * _LN2_LOW)
    return mantissa * _from_bits((half + 1023) << 52) * _from_bits((power - half + 1023) << 52)


@inline
def expm1(x: float) -> float:
    return where(abs(x) < 0.34, _expm1_near_zero(x), exp(x) - 1.0)


@inline
def _log_plus(x: float, lost: float) -> float:
    """log(x + lost), for a rounding error `lost`."""
    is_subnormal = x < _SMALLEST_NORMAL
    bits = _bits(where(is_subnormal, x * 2.0**54, x))
    power = (bits - _SQRT_HALF_BITS) >> 52
    mantissa = _from_bits(bits - (power << 52))
    k = _from_bits(power + _bits(_ROUNDER)) - where(is_subnormal, _ROUNDER + 54.0, _ROUNDER)
    t = (mantissa - 1.0 + where(power == 0, lost, 0.0)) / (mantissa + 1.0)
    s = t * t
    q = s * s
    first = 1 / 3 + q * (1 / 7 + q * (1 / 11 + q * (1 / 15 + q * (1 / 19))))
    second = 1 / 5 + q * (1 / 9 + q * (1 / 13 + q * (1 / 17 + q * (1 / 21))))
    value = k * _LN2_HIGH + (2.0 * t + (2.0 * t * s * (first + s * second) + k * _LN2_LOW))
    return where(x > 0.0, where(x < math.inf, value, x), where(x == 0.0, -math.inf, math.nan))


@inline
def log(x: float) -> float:
    return _log_plus(x, 0.0)


@inline
def log1p(x: float) -> float:
    total = 1.0 + x
    return _log_plus(total, x - (total - 1.0))


@inline
def _scaled_erfc(t: float) -> float:
    """(x + 4) exp(x**2) erfc(x) at t = (x - 4)/(x + 4), from mpmath's chebyfit on -1 <= t <= 0.76."""
    p = (9.55169678527511e-10 * t - 4.937891287120601e-10) * t - 1.5197532149486526e-08
    p = (p * t + 3.0395987889838003e-09) * t + 1.2372668096837773e-07
    p = (p * t - 7.866434687430145e-08) * t - 8.459314970890069e-07
    p = (p * t + 1.426692919613502e-06) * t + 4.694363703311566e-06
    p = (p * t - 1.8862102508697372e-05) * t - 3.6351910993137655e-06
    p = (p * t + 0.0001768131924690835) * t - 0.0004550526720131383
    p = (p * t - 0.0002809589379673302) * t + 0.006112055653289815
    p = (p * t - 0.026370053331827216) * t + 0.07638151490952771
    p = (p * t - 0.1740109372404857) * t + 0.33085158787800373
    p = (p * t - 0.5408538313132186) * t + 0.7732087022652372
    p = (p * t - 0.9765487290808822) * t + 1.095995661000491
    return p


@inline
def erfc(x: float) -> float:
    """Good to about x**2 ulp, which is what rounding x costs."""
    size = where(abs(x) > 28.0, 28.0, abs(x))
    share = 1.0 / (size + 4.0)
    tail = _scaled_erfc((size - 4.0) * share) * share * exp(-size * size)
    return where(x < 0.0, 2.0 - tail, tail)
