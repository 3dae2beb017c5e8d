"""Quadrature rules. Each level has about 1.4 times the nodes of the last, and reaches further into the tails.

A rule fills rows of `work`, from the entry `at`, with its nodes and then their weights, and returns their number.
An integrand with kinks gives their positions in the row CUTS, and is integrated piece by piece. Each kink then gets a
boundary node of no weight on either side, with +-density in the row FLUX and the kink's index in the row KINK. These
give the boundary term of Leibniz's rule when the kink moves.

The numbers of nodes were set by trial. Accuracy does not rest on them, since the solver compares two levels.
"""

import math

import numpy as np

from symrep.native.jit import inline, jit
from symrep.numeric.elementary import exp, log, log1p, where
from symrep.numeric.layout import CUTS, FLUX, KINK, ROW, WEIGHT

# The standard normal density is negligible beyond REACH.
REACH = 7.0
# How far an integrand may draw a normal law's mass before the density underflows.
MOST_DRIFT = 25.0
# The double-exponential substitution is negligible beyond this.
DEPTH = 2.95
# How far from a kink its two boundary nodes are.
KINK_OFFSET = 1e-9


@jit
def gaussian_rule(work: np.ndarray, at: int, level: float) -> int:
    """The trapezoid rule, which converges geometrically for a smooth integrand."""
    count = 8 * int(4.0 * _fineness(level) + 0.5)
    if count > ROW:
        return _overflow(work, at)
    focus = min(1.5 * (level - 3.0), 15.0)
    spacing = 2.0 * (_reach(level) + max(focus, 0.0) / 2.0) / count
    # Alternate levels are offset, so that two of them cannot both step over a narrow peak at 0.
    first = -spacing * (count // 2 - 0.5 * ((int(level) + 1) % 2))
    for i in range(count):
        z, weight = first + spacing * i, spacing
        if focus > 0.0:
            # z = asinh(exp(-focus) sinh(2 t))/2 crowds nodes towards 0, where a wide field meets a sharp loss.
            rising, falling = exp(2.0 * abs(z) - focus) / 2.0, exp(-2.0 * abs(z) - focus) / 2.0
            root = math.sqrt(1.0 + (rising - falling) ** 2)
            z = where(z > 0.0, 0.5, -0.5) * log(rising - falling + root)
            weight *= (rising + falling) / root
        work[np.uint64(at + i)] = z
        work[np.uint64(at + WEIGHT * ROW + i)] = weight * _normal_density(z)
    return count


@jit
def ball_rule(work: np.ndarray, at: int, level: float, used: float) -> int:
    """The trapezoid rule for one coordinate of a Gaussian vector, within what is left of a ball once the earlier ones
    have `used` a squared length. The nodes multiply, so a level adds only a fifth to each coordinate's."""
    spacing = 0.75 * 7.0 / REACH / _fineness(level / 2.0)
    reach = math.sqrt(max((1.2 + 0.06 * level) * REACH * REACH - used, 0.0))
    is_offset = int(level) % 2
    half = int(reach / spacing + 0.5 * is_offset)
    count = 2 * half + 1 - is_offset
    for i in range(count):
        z = spacing * (i - half + 0.5 * is_offset)
        work[np.uint64(at + i)] = z
        work[np.uint64(at + WEIGHT * ROW + i)] = spacing * _normal_density(z)
    return count


@jit(fastmath={"contract"})
def focused_rule(
    work: np.ndarray, at: int, level: float, place: float, sharpness: float, low: float, high: float
) -> int:
    """For a `FocusedGaussian`: the trapezoid rule in t, where z = place + asinh(focus sinh(t)).

    Nodes crowd at `place` enough to keep a pole at a distance 1/sharpness as far from the t axis as any other.
    So their number grows only as the logarithm of the sharpness.
    """
    if sharpness == 0.0:  # the integrand is constant
        work[at], work[at + WEIGHT * ROW] = 0.0, 1.0
        return 1
    lower, upper = max(low, -MOST_DRIFT) - _reach(level), min(high, MOST_DRIFT) + _reach(level)
    focus = 1.0 / math.sqrt(1.0 + 2.0 * min(sharpness * sharpness, 1e20))
    if not lower - 2.0 < place < upper + 2.0:
        place, focus = 0.0, 1.0
    first, last = _asinh(_sinh(lower - place) / focus), _asinh(_sinh(upper - place) / focus)
    # A derivative under the average is as tall as the change is sharp, and cancels, so it needs more digits.
    size = (last - first) * (_fineness(level) - 0.1 * log(focus)) / 0.75
    if not 0.0 < size < ROW - 8:
        return _overflow(work, at)
    count = 8 * int(size / 8.0 + 0.75)
    spacing = (last - first) / count
    for i in range(count):
        t = first + spacing * (i + 0.5)
        growth = exp(abs(t))
        rising, falling = focus * growth / 2.0, focus / growth / 2.0
        root = math.sqrt(1.0 + (rising - falling) ** 2)
        z = place + where(t > 0.0, 1.0, -1.0) * log(rising - falling + root)
        work[np.uint64(at + i)] = z
        work[np.uint64(at + WEIGHT * ROW + i)] = spacing * (rising + falling) / root * _normal_density(z)
    return count


@inline
def _sinh(x: float) -> float:
    return (exp(x) - exp(-x)) / 2.0


@inline
def _asinh(x: float) -> float:
    return where(x > 0.0, 1.0, -1.0) * log(abs(x) + math.sqrt(1.0 + x * x))


@jit
def split_gaussian_rule(work: np.ndarray, at: int, level: float, kinks: int, origin: float) -> int:
    """The tanh-sinh rule on each piece, cut off relative to the piece's own peak, so that tails keep their digits.

    Kinks and nodes are measured from `origin`.
    """
    count, start, start_kink = 0, -math.inf, -1
    while start < math.inf and count >= 0:
        end_kink = next_kink(work, at, kinks, start, math.inf)
        end = work[at + CUTS * ROW + end_kink] if end_kink >= 0 else math.inf
        peak = max(origin + start, -origin - end, 0.0)
        reach = math.sqrt(peak * peak + _reach(level) ** 2)
        lower, upper = max(start, -reach - origin), min(end, reach - origin)
        span = (upper - lower) * (1.0 + min(peak, 8.0) / 2.0)
        size = 8 * int((2.6 + 0.55 * span) * _fineness(level) + 0.5)
        count = _piece(work, at, count, size, level, lower, upper)
        count = _boundary_nodes(work, at, count, start, end, start_kink, end_kink)
        start, start_kink = end, end_kink
    for i in range(count):
        density = _normal_density(origin + work[np.uint64(at + i)])
        work[np.uint64(at + WEIGHT * ROW + i)] *= density
        work[np.uint64(at + FLUX * ROW + i)] *= density
    return count if count >= 0 else _overflow(work, at)


@jit
def interval_rule(work: np.ndarray, at: int, level: float, kinks: int, lower: float, upper: float) -> int:
    """Double-exponential rules for the plain integral over an interval, which may be endless."""
    count, start, start_kink = 0, lower, -1
    size = 8 * int(6.0 * _fineness(level) + 0.5)
    while start < upper and count >= 0:
        end_kink = next_kink(work, at, kinks, start, upper)
        end = work[at + CUTS * ROW + end_kink] if end_kink >= 0 else upper
        if start == -math.inf and end == math.inf:
            end = 0.0
        count = _piece(work, at, count, size, level, start, end)
        count = _boundary_nodes(work, at, count, start, end, start_kink, end_kink)
        start, start_kink = end, end_kink
    return count if count > 0 else _overflow(work, at)


@jit
def counting_rule(work: np.ndarray, at: int, count: float) -> int:
    """The whole numbers below `count`."""
    if not 0.0 < count <= ROW or count != np.floor(count):
        return _overflow(work, at)
    for i in range(int(count)):
        work[at + i] = i
        work[at + WEIGHT * ROW + i] = 1.0
    return int(count)


@jit
def poisson_rule(work: np.ndarray, at: int, level: float, mean: float, is_smooth: float) -> int:
    """The counts that matter. For a large mean and a smooth term, every so many of them: the trapezoid rule again."""
    spread, reach = math.sqrt(mean), _reach(level)
    lowest = max(0.0, np.floor(mean - reach * spread))
    stride = max(1.0, np.floor(0.6 * spread / _fineness(level))) if lowest * is_smooth > 0.0 else 1.0
    if stride == 2.0:  # as it may be at the next level too, which must not take the same counts
        lowest -= float(int(lowest + level) % 2)
    size = (mean + reach * spread + reach * reach / 4.0 - lowest) / stride + 1.0
    if not size <= ROW:
        return _overflow(work, at)
    for i in range(int(size)):
        y = lowest + stride * i
        work[at + i] = y
        work[at + WEIGHT * ROW + i] = stride * exp(log_poisson(y, mean))
    return int(size)


@jit
def log_poisson(y: float, mean: float) -> float:
    if y < 30.0:
        return y * log(mean) - mean - math.lgamma(y + 1.0) if y > 0.0 else -mean
    # Stirling's series, with the large terms cancelled beforehand.
    s = 1.0 / (y * y)
    remainder = (1.0 / 12.0 - s * (1.0 / 360.0 - s * (1.0 / 1260.0 - s / 1680.0))) / y
    ratio = log1p((y - mean) / mean) if y > mean / 2.0 else log(y / mean)
    return y - mean - y * ratio - log(2.0 * math.pi * y) / 2.0 - remainder


@inline
def _fineness(level: float) -> float:
    return 2.0 ** (level / 2.0)


@inline
def _reach(level: float) -> float:
    return REACH + 0.5 * level


@inline
def _normal_density(z: float) -> float:
    return exp(-z * z / 2.0) * (1.0 / math.sqrt(2.0 * math.pi))


@jit
def next_kink(work: np.ndarray, at: int, kinks: int, after: float, before: float) -> int:
    """The index of the first kink strictly between two points, or -1."""
    found = -1
    for k in range(kinks):
        if after < work[at + CUTS * ROW + k] < before:
            found, before = k, work[at + CUTS * ROW + k]
    return found


@jit(fastmath={"contract"})
def _piece(work: np.ndarray, at: int, count: int, size: int, level: float, lower: float, upper: float) -> int:
    """Append `size` nodes, and return the new count, or -1 if they do not fit."""
    if count + size + 2 > ROW:
        return -1
    width = upper - lower
    is_endless = width == math.inf
    depth = DEPTH + where(is_endless, 0.6 + min(0.2 * level, 1.8 + 0.02 * level), min(0.1 * level, 1.0))
    spacing = 2.0 * depth / size
    for i in range(size):
        growth = exp(spacing * (i + 0.5) - depth)
        sinh, cosh = (growth - 1.0 / growth) / 2.0, (growth + 1.0 / growth) / 2.0
        decay = exp(where(is_endless, math.pi / 2.0 * sinh, -math.pi * abs(sinh)))
        share = 1.0 / (1.0 + decay)
        distance = where(is_endless, decay, width * decay * share)
        is_from_lower = (lower > -math.inf) & (is_endless | (sinh < 0.0))
        x = where(is_from_lower, lower + distance, upper - distance)
        weight = spacing * math.pi * cosh * distance * where(is_endless, 0.5, share)
        # A node that has been rounded onto an end would be evaluated on the wrong branch, or at a singularity.
        is_usable = (x > lower) & (x < upper)
        middle = where(is_endless, where(is_from_lower, lower + 1.0, upper - 1.0), lower + width / 2.0)
        work[np.uint64(at + count + i)] = where(is_usable, x, middle)
        work[np.uint64(at + WEIGHT * ROW + count + i)] = where(is_usable, weight, 0.0)
        work[np.uint64(at + FLUX * ROW + count + i)] = 0.0
        work[np.uint64(at + KINK * ROW + count + i)] = -1.0
    return count + size


@jit
def _boundary_nodes(
    work: np.ndarray, at: int, count: int, start: float, end: float, start_kink: int, end_kink: int
) -> int:
    inset = min(KINK_OFFSET, (end - start) / 4.0)
    for side in range(2):
        kink = end_kink if side else start_kink
        if kink >= 0 and count >= 0:
            work[at + count] = end - inset if side else start + inset
            work[at + WEIGHT * ROW + count] = 0.0
            work[at + FLUX * ROW + count] = 1.0 if side else -1.0
            work[at + KINK * ROW + count] = kink
            count += 1
    return count


@jit
def _overflow(work: np.ndarray, at: int) -> int:
    """A rule that cannot be built makes its average NaN."""
    for row in range(CUTS):
        work[at + row * ROW] = math.nan
    return 1
