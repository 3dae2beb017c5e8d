"""Special functions that neither overflow nor cancel. Those built on `exp` and `log` vectorise."""

import math

from symrep.native.jit import inline, jit
from symrep.numeric.elementary import erfc, exp, expm1, log, log1p, where


@inline
def sigmoid(x: float) -> float:
    decay = exp(-abs(x))
    return where(x > 0.0, 1.0, decay) * (1.0 / (1.0 + decay))


@inline
def softplus(x: float) -> float:
    return where(x > 0.0, x, 0.0) + log1p(exp(-abs(x)))


@inline
def tanh(x: float) -> float:
    drop = expm1(-2.0 * abs(x))
    return where(x > 0.0, -drop, drop) / (2.0 + drop)


@inline
def log_cosh(x: float) -> float:
    size = abs(x)
    drop = expm1(-size)
    is_small = size < 1.0
    # cosh x - 1 = drop**2/(2 (1 + drop)), and exp(-|x|) cosh x - 1 = drop (2 + drop)/2.
    excess = where(is_small, drop * drop / (1.0 + drop), drop * (2.0 + drop)) / 2.0
    return where(is_small, 0.0, size) + log1p(excess)


@inline
def _refine_omega(x: float, w: float) -> float:
    """A step of fourth order (Fritsch, Shafer and Crowley)."""
    residual = x - w - log(w)
    step = residual / (1.0 + w)
    reach = 1.0 + w + residual * (2 / 3)
    return w + w * step * (reach - step / 2.0) / (reach - step)


@inline
def wright_omega(x: float) -> float:
    """The w with w + log w = x, which is LambertW(exp(x))."""
    growth = exp(where(x > 2.0, 2.0, x))
    rational = growth * (1.0 + 0.2455 * growth) / (1.0 + growth * (1.1832 + 0.0671 * growth))
    estimate = where(x > 2.0, x - log(x) * x / (1.0 + x), rational)
    return where(x < -37.0, growth, _refine_omega(x, _refine_omega(x, estimate)))


@jit
def lambert_w(x: float) -> float:
    if x > 0.0:
        return wright_omega(log(x))
    w = 0.0
    for _ in range(60):
        w -= (w - x * exp(-w)) / (1.0 + w)
    return w if abs(w * exp(w) - x) <= 1e-14 * abs(x) else math.nan


@jit
def erfc_excess(x: float) -> float:
    """erfc_decay(x) - x, by a continued fraction where those two would cancel."""
    if not x > 3.0:
        return exp(-x * x) / (math.sqrt(math.pi) * math.erfc(x)) - x
    excess = 0.0
    for k in range(int(12.0 + 250.0 / (x * x)), 0, -1):
        excess = k / 2.0 / (x + excess)
    return excess


@jit
def erfc_decay(x: float) -> float:
    return x + erfc_excess(x) if x > 3.0 else exp(-x * x) / (math.sqrt(math.pi) * math.erfc(x))


@jit
def log_erfc(x: float) -> float:
    if x < 0.5:
        return log1p(-math.erf(x))
    if x < 20.0:
        return log(math.erfc(x))
    return -x * x - log(erfc_decay(x) * math.sqrt(math.pi))


@inline
def upper_tail(x: float) -> float:
    return erfc(x * math.sqrt(0.5)) / 2.0
