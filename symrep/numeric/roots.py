"""Safeguarded Newton iteration on a monotone function, one step at a time and without branches.

A kernel runs it on all the nodes of an average side by side. A root's state is the entry `at` of four successive
rows of `work`: the iterate, the two ends of its bracket, and its last step, which is 0 once it has converged.
"""

import math

import numpy as np

from symrep.native.jit import inline
from symrep.numeric.elementary import where
from symrep.numeric.layout import ROW

_LOWER, _UPPER, _STEP = ROW, 2 * ROW, 3 * ROW
MAX_STEPS = 400
# Newton's method squares the error, so a step this small leaves only rounding.
LAST_STEP = 1e-9
ROUNDING = 1e-15


@inline
def inside(guess: float, lower: float, upper: float) -> float:
    """`guess` if it lies between the ends, else a point that does."""
    reach = where(upper - lower > 2.0, 1.0, (upper - lower) / 2.0)
    fallback = where(guess < upper, lower + reach, upper - reach)
    return where((guess > lower) & (guess < upper), guess, fallback)


@inline
def confined(x: float, lower: float, upper: float) -> float:
    """`x`, moved back between the ends if rounding has taken it onto or past one, where another branch holds."""
    least, most = lower + (2e-16 * abs(lower) + 1e-300), upper - (2e-16 * abs(upper) + 1e-300)
    return where(x < least, least, where(x > most, most, x))


@inline
def begin_root(work: np.ndarray, at: int, guess: float, lower: float, upper: float) -> None:
    work[at] = inside(guess, lower, upper)
    work[at + _LOWER] = lower
    work[at + _UPPER] = upper
    work[at + _STEP] = where(lower == upper, 0.0, math.inf)


@inline
def advance_root(work: np.ndarray, at: int, value: float, slope: float, is_rising: bool) -> int:
    """One step from the function's `value` and `slope` at the iterate. Returns 1 while more are needed.

    A function that is known to rise may jump across zero. For any other, a bracket that closes is a failure.
    """
    x, last = work[at], work[at + _STEP]
    rising_value = where(is_rising | (slope >= 0.0), value, -value)
    if not is_rising:  # a start where it is flat, as r**3 is at 0, does not say which way the function runs
        rising_value = where((slope == 0.0) & (last == math.inf), 0.0, rising_value)
    lower = where(rising_value < 0.0, x, work[at + _LOWER])
    upper = where(rising_value > 0.0, x, work[at + _UPPER])
    newton = where(value == 0.0, 0.0, -value / slope)
    size, scale = abs(newton), abs(x) + ROUNDING * ROUNDING
    is_within = (x + newton > lower) & (x + newton < upper)
    is_final = (size <= LAST_STEP * scale) & (size <= 1e-3 * abs(last)) & is_within
    has_arrived = (is_final | (size <= ROUNDING * scale)) & ((abs(slope) < math.inf) | (value == 0.0))
    takes_newton = is_within & (size <= 0.7 * abs(last))
    is_bracket_closed = upper - lower <= ROUNDING * scale + where(takes_newton, 0.0, ROUNDING * LAST_STEP)
    # Otherwise bisect, but in steps that at most double, since the bracket may be endless.
    stride = 2.0 * where(abs(last) < math.inf, abs(last) + where(size < math.inf, size, 1.0), 1.0)
    stride += ROUNDING  # enough to leave a stretch on which rounding holds the value still
    stride = where(upper - lower < 2.0 * stride, (upper - lower) / 2.0, stride)
    step = where(takes_newton | (has_arrived & is_within), newton, where(rising_value > 0.0, -stride, stride))
    has_failed = (value != value) | (is_bracket_closed & (size > 1e-12 + LAST_STEP * scale) & (not is_rising))
    is_done = (last == 0.0) | has_arrived | is_bracket_closed | has_failed
    # A bracket that closes this near 0 is taken to be 0, since even at 1e-20 the slope of Abs(x)**1.1 is 0.01.
    step = where(is_bracket_closed & (not has_arrived) & (abs(x) < 1e-20), -x, step)
    work[at] = where(
        (last == 0.0) | (has_arrived & (not is_within)), x, where(has_failed, math.nan, x + step)
    )
    work[at + _LOWER] = lower
    work[at + _UPPER] = upper
    work[at + _STEP] = where(is_done, 0.0, step)
    return int(not is_done)


@inline
def found_root(work: np.ndarray, at: int) -> float:
    return where(work[at + _STEP] == 0.0, work[at], math.nan)
