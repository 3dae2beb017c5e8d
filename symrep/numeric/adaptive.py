"""Adaptive quadrature in logarithms: judging the panels of `numeric.panels`, and adding them up.

An integrand is a term times exp(scale), and the law's log density is part of the scale. So is an integral, whose
exponent is the logarithm of the integral of its size. Nothing then overflows, wherever the mass lies.

A kernel fills a row with a scale, and the next rows with the terms that share it. The first terms are monitored:
panels are split until those are resolved. The others, which are their derivatives, use the same panels. Comparing nodes
cannot show what falls between them, so two more things are watched:

- the scale, which between two nodes may rise far above both;
- the features, which are the logarithms of the squares of functions' arguments. Where an argument passes through zero,
  or nearly does, its feature has a dip that shows from any distance.

An integral that cannot be resolved is NaN. So is one that is seen to diverge, and its exponent is then inf.

The error estimates are heuristics, whose thresholds were set by trial. The solver does not rely on them alone: it
compares two levels, which share no node.
"""

import math

import numpy as np

from symrep.native.jit import FAST, inline, lean
from symrep.numeric.elementary import exp, log, where
from symrep.numeric.layout import EXPONENT, MANTISSA, ROW
from symrep.numeric.panels import (
    CLOSED,
    COUNT,
    EXACT,
    FAR,
    FIRST,
    FRONTIER,
    HAS_FAILED,
    HAS_GROWTH,
    INWARD,
    IS_FRESH,
    KIND,
    LEVEL,
    LOG_JACOBIAN,
    LOGARITHMIC,
    MATTERS,
    MUST_EXTEND,
    MUST_SPLIT,
    NEAR,
    NODE_ROOM,
    NODE_WEIGHT,
    NODES,
    ROUGHNESS,
    RULE,
    SHARES,
    SIZE,
    STEEPNESS,
    SUMMED,
    UNIFORM,
    can_split,
    field,
    is_last,
    is_remote,
)

# A panel's summary in a term's row: the logarithm of its size; relative to that its value, its error, the integrand at
# its frontier and the integral beyond; and its share of the whole.
LOG_SIZE, VALUE, ERROR, EDGE, BEYOND, SHARE = range(6)
# And in a scale's row: its greatest value at a node, a bound on that between the nodes, and its value at the frontier.
PEAK, HIGHEST, AT_EDGE = range(3)
SUMMARY_FIELDS = 6
# A feature is resolved if no node is further than this from the line between its neighbours.
ROUGHEST = 0.5


@inline
def _summary(row: int, panel: int, name: int) -> int:
    return row + NODE_ROOM + panel * SUMMARY_FIELDS + name


@lean
def judge_terms(work: np.ndarray, at: int, scale: int, monitored: int, terms: int) -> None:
    """Summarise the fresh panels of the row `scale` and of its terms, and mark what the `monitored` ones need."""
    count, top = int(work[at + RULE * ROW + COUNT]), -math.inf
    if work[at + RULE * ROW + HAS_FAILED] != 0.0:
        return
    for panel in range(count):
        if work[field(at, panel, IS_FRESH)] != 0.0:
            _summarise_scale(work, at, scale, panel)
        top = max(top, work[_summary(scale, panel, PEAK)])
    for term in range(terms):
        row = scale + (1 + term) * ROW
        for panel in range(count):
            if work[field(at, panel, IS_FRESH)] != 0.0:
                _summarise_term(work, at, scale, row, panel, top, term < monitored)
        if term < monitored:
            _mark_panels(work, at, scale, row, top)


@lean(fastmath={"contract"})
def _summarise_scale(work: np.ndarray, at: int, scale: int, panel: int) -> None:
    """The row then holds exp(scale - PEAK), times the Jacobian."""
    first, size = int(work[field(at, panel, FIRST)]), int(work[field(at, panel, SIZE)])
    nodes, peak = scale + first, -math.inf
    for i in range(size):
        height = work[np.uint64(nodes + i)] + work[np.uint64(at + LOG_JACOBIAN * ROW + first + i)]
        work[np.uint64(nodes + i)] = where(height == height, height, -math.inf)
    for i in range(size):
        peak = max(peak, work[np.uint64(nodes + i)])
    upper_bound = peak = _on_grid(peak)
    if work[at + RULE * ROW + HAS_GROWTH] != 0.0 and work[field(at, panel, KIND)] != EXACT:
        upper_bound = _upper_bound(work, at + RULE * ROW + NODES, nodes, size, peak)
    work[_summary(scale, panel, PEAK)], work[_summary(scale, panel, HIGHEST)] = peak, upper_bound
    other_end = work[nodes] if work[field(at, panel, KIND)] == UNIFORM else -math.inf
    work[_summary(scale, panel, AT_EDGE)] = max(work[nodes + _edge(work, at, panel)], other_end)
    shift = where(peak > -math.inf, peak, 0.0)
    for i in range(size):
        work[np.uint64(nodes + i)] = exp(work[np.uint64(nodes + i)] - shift)


@inline
def _on_grid(exponent: float) -> float:
    """Rounded, so that differences of exponents are exact, and cost an integral none of its digits."""
    return np.floor(1024.0 * exponent) / 1024.0


@inline
def _edge(work: np.ndarray, at: int, panel: int) -> int:
    return 0 if work[field(at, panel, FRONTIER)] == INWARD else int(work[field(at, panel, SIZE)]) - 1


@lean
def _upper_bound(work: np.ndarray, x: int, y: int, size: int, peak: float) -> float:
    """The most that a function can be between its nodes, if it is concave near each of its maxima."""
    upper_bound = peak
    for i in range(size - 1):
        gap, from_left, from_right = work[x + i + 1] - work[x + i], math.inf, math.inf
        if (i > 0 and work[y + i] <= work[y + i - 1]) or (
            i < size - 2 and work[y + i + 1] <= work[y + i + 2]
        ):
            continue
        if i > 0:
            from_left = work[y + i] + (work[y + i] - work[y + i - 1]) * gap / (work[x + i] - work[x + i - 1])
        if i < size - 2:
            rise = (work[y + i + 1] - work[y + i + 2]) * gap / (work[x + i + 2] - work[x + i + 1])
            from_right = work[y + i + 1] + rise
        if upper_bound < min(from_left, from_right) < math.inf:
            upper_bound = min(from_left, from_right)
    return upper_bound


@lean(fastmath=FAST)
def _summarise_term(
    work: np.ndarray, at: int, scale: int, row: int, panel: int, top: float, is_monitored: bool
) -> None:
    first, size = int(work[field(at, panel, FIRST)]), int(work[field(at, panel, SIZE)])
    peak, kind = work[_summary(scale, panel, PEAK)], work[field(at, panel, KIND)]
    value, total, unknown_mass = 0.0, 0.0, 0.0
    for attempt in range(2):
        value, total = 0.0, 0.0
        for i in range(size):
            weight = work[np.uint64(at + NODE_WEIGHT * ROW + first + i)] * work[np.uint64(scale + first + i)]
            value += weight * work[np.uint64(row + first + i)]
            total += abs(weight * work[np.uint64(row + first + i)])
        if total < math.inf or attempt == 1:
            break
        unknown_mass = _drop_undefined(work, scale + first, row + first, size, exp(peak - top))
    error, length = unknown_mass, work[field(at, panel, FAR)] - work[field(at, panel, NEAR)]
    if is_monitored and kind == UNIFORM and total > 0.0:
        error += total * _aliasing(work, scale + first, row + first, size, length / size / total)
    elif is_monitored and kind < EXACT:
        error += length * _last_coefficients(work, at + RULE * ROW + NODES, scale + first, row + first, size)
    if error < 1e-15 * abs(peak) * total:  # no more than the scale's own rounding
        error = 0.0
    at_edge = work[row + first + _edge(work, at, panel)] * work[scale + first + _edge(work, at, panel)]
    beyond = _power_tail(work, at, scale + first, row + first, panel) if at_edge != 0.0 else 0.0
    # A term that is about to underflow under a large scale may have mass where it has.
    if 0.0 < total < 1e-290 and abs(peak) > 40.0:
        error = total
    if not (unknown_mass < math.inf and peak < math.inf):
        value, total, error = math.nan, 1.0, math.inf if kind == SUMMED else math.nan
    unit = exp(_on_grid(log(total))) if total > 0.0 else 1.0
    work[_summary(row, panel, LOG_SIZE)] = peak + _on_grid(log(total))
    work[_summary(row, panel, VALUE)], work[_summary(row, panel, ERROR)] = value / unit, error / unit
    work[_summary(row, panel, EDGE)], work[_summary(row, panel, BEYOND)] = abs(at_edge) / unit, beyond / unit


@lean(fastmath=FAST)
def _last_coefficients(work: np.ndarray, nodes: int, scale: int, term: int, size: int) -> float:
    """The size of the integrand's last two Chebyshev coefficients. The rule's error is about a thousandth of it."""
    last, before_last = 0.0, 0.0
    for i in range(size):
        height = work[np.uint64(term + i)] * work[np.uint64(scale + i)]
        signed = where(i % 2 == 0, height, -height) * where((i == 0) | (i == size - 1), 0.5, 1.0)
        last += signed
        before_last += signed * (2.0 * work[np.uint64(nodes + i)] - 1.0)
    return (abs(last) + 2.0 * abs(before_last)) / size


@lean(fastmath=FAST)
def _aliasing(work: np.ndarray, scale: int, term: int, size: int, weight: float) -> float:
    """A hundred times an estimate of the trapezoid rule's relative error.

    The error falls geometrically with the number of nodes. So it is about the square of the error on every other
    node, or the cube of that on every third. The second is the modulus of a Fourier coefficient, which cannot vanish by
    accident as the first can.
    """
    half, real, imaginary = 0.0, 0.0, 0.0
    for i in range(size):
        height = weight * work[np.uint64(term + i)] * work[np.uint64(scale + i)]
        half += where(i % 2 == 0, height, -height)
        real += where(i % 3 == 0, height, -0.5 * height)
        imaginary += where(i % 3 == 0, 0.0, where(i % 3 == 1, height, -height))
    third, last = real * real + 0.75 * imaginary * imaginary, size - 1
    ends = abs(work[term] * work[scale]) + abs(work[term + last] * work[scale + last])
    return 100.0 * (half * half + third * math.sqrt(third) + 10.0 * weight * ends)


@lean
def _power_tail(work: np.ndarray, at: int, scale: int, term: int, panel: int) -> float:
    """The integral beyond a remote frontier, where an integrand is a power. It is 0 if not known, and may be inf.

    Going on instead would reach distances whose own powers overflow, and the integrand would seem to end there.
    """
    if work[field(at, panel, KIND)] != LOGARITHMIC or not is_remote(work, at, panel):
        return 0.0
    edge, last = _edge(work, at, panel), int(work[field(at, panel, SIZE)]) - 1
    near, far = abs(edge - last // 4), abs(edge - last // 2)
    at_edge, length = (
        work[term + edge] * work[scale + edge],
        work[field(at, panel, FAR)] - work[field(at, panel, NEAR)],
    )
    rate = log(work[term + near] * work[scale + near] / at_edge) / (
        length * work[at + RULE * ROW + NODES + last // 4]
    )
    other = log(work[term + far] * work[scale + far] / at_edge) / (
        length * work[at + RULE * ROW + NODES + last // 2]
    )
    # Outwards, a power times a logarithm ends here too. The level moves this place, and so shows its error.
    if abs(rate - other) < (1e-12 if edge == 0 else 0.02) or (edge > 0 and rate < other < 0.0):
        return at_edge / rate if rate > 1e-4 else math.inf
    return at_edge / rate if rate > 1e-4 and is_last(work, at, panel) else 0.0


@lean
def _drop_undefined(work: np.ndarray, scale: int, term: int, size: int, share: float) -> float:
    """Put 0 for a term that has overflowed or is undefined where there is no weight.

    Returns the integrand's size beside such nodes, which must be negligible too, or inf if they have weight.
    """
    unknown_mass = 0.0
    for i in range(size):
        if not abs(work[term + i]) < math.inf:
            if work[scale + i] * share > 1e-17:
                return math.inf
            for j in range(max(i - 1, 0), min(i + 2, size)):
                unknown_mass += (
                    abs(work[term + j]) * work[scale + j] if abs(work[term + j]) < math.inf else 0.0
                )
            work[term + i] = 0.0
    return unknown_mass


@lean
def _add_up(work: np.ndarray, at: int, row: int, top: float) -> None:
    """Put a term's integral in its row, and each panel's share of its size in the summaries."""
    count, largest, total, value = int(work[at + RULE * ROW + COUNT]), -math.inf, 0.0, 0.0
    for panel in range(count):
        largest = max(largest, work[_summary(row, panel, LOG_SIZE)])
    if largest == -math.inf:
        largest, total = top if top > -math.inf else 0.0, 1.0
    for panel in range(count):
        share = work[_summary(row, panel, SHARE)] = exp(work[_summary(row, panel, LOG_SIZE)] - largest)
        total += share
        value += share * work[_summary(row, panel, VALUE)]
        if work[field(at, panel, FRONTIER)] != CLOSED and abs(work[_summary(row, panel, BEYOND)]) < math.inf:
            value += share * work[_summary(row, panel, BEYOND)]
    exponent = largest + _on_grid(log(total))
    factor = exp(largest - exponent)
    for panel in range(count):
        work[_summary(row, panel, SHARE)] *= factor
    work[row + MANTISSA], work[row + EXPONENT] = value * factor, exponent


@lean
def _mark_panels(work: np.ndarray, at: int, scale: int, row: int, top: float) -> None:
    """Mark the panels that one term needs split or extended, and those that could matter to it."""
    count, level = int(work[at + RULE * ROW + COUNT]), work[at + RULE * ROW + LEVEL]
    # A panel's true error is far below its estimate.
    tolerance = 1e-9 * 0.2**level + 1e-14
    _add_up(work, at, row, top)
    negligible = max(work[row + EXPONENT], top - 700.0) + log(1e-14)
    if work[row + MANTISSA] == 0.0 and work[row + EXPONENT] == top:
        negligible = top - 700.0
    unresolved = 0
    for panel in range(count):
        error = work[_summary(row, panel, ERROR)]
        if error != error:
            return
        unresolved += int(error * work[_summary(row, panel, SHARE)] > tolerance)
    # An error that is everywhere is the term's own rounding. It shows when two levels are compared.
    is_noise = unresolved > 24.0 * 1.3**level
    for panel in range(count):
        share, upper_bound = work[_summary(row, panel, SHARE)], work[_summary(scale, panel, HIGHEST)]
        error, matters = work[_summary(row, panel, ERROR)] * share, upper_bound > negligible
        hides_peak = matters and upper_bound > work[_summary(scale, panel, PEAK)] + 2.0
        if work[field(at, panel, KIND)] == UNIFORM and work[_summary(scale, panel, AT_EDGE)] > negligible:
            error = math.inf  # so small an integral may have its mass beyond
        if matters:
            work[field(at, panel, MATTERS)] = 1.0
        if (hides_peak or error > tolerance) and not can_split(work, at, panel):
            work[_summary(row, panel, VALUE)] = work[_summary(row, panel, ERROR)] = math.nan
        elif hides_peak or (error > tolerance and (error == math.inf or not is_noise)):
            work[field(at, panel, MUST_SPLIT)] = max(work[field(at, panel, MUST_SPLIT)], error, tolerance)
        elif work[field(at, panel, FRONTIER)] != CLOSED:
            _mark_frontier(
                work, at, row, panel, 1e-6 * tolerance, work[_summary(scale, panel, AT_EDGE)] > negligible
            )


@lean
def _mark_frontier(
    work: np.ndarray, at: int, row: int, panel: int, tolerance: float, has_weight: bool
) -> None:
    has_mass = work[_summary(row, panel, EDGE)] * work[_summary(row, panel, SHARE)] > tolerance
    beyond, is_end = work[_summary(row, panel, BEYOND)], is_last(work, at, panel)
    if has_mass and (beyond == math.inf or (is_end and beyond == 0.0)):
        work[_summary(row, panel, VALUE)] = work[_summary(row, panel, ERROR)] = math.nan
    elif (has_mass or has_weight) and beyond == 0.0 and not is_end:
        work[field(at, panel, MUST_EXTEND)] = 1.0


@lean
def judge_features(work: np.ndarray, at: int, first_row: int, sharp: int, features: int) -> None:
    """Mark the panels in which a feature is not resolved. The `sharp` ones come first, and have no singularity."""
    count, rough_but_negligible = int(work[at + RULE * ROW + COUNT]), 0
    if work[at + RULE * ROW + HAS_FAILED] != 0.0:
        return
    for panel in range(count):
        if work[field(at, panel, IS_FRESH)] != 0.0 and work[field(at, panel, KIND)] != EXACT:
            for feature in range(features):
                _summarise_feature(work, at, first_row + feature * ROW, panel, feature < sharp)
        rough_but_negligible += int(
            work[field(at, panel, ROUGHNESS)] > ROUGHEST and work[field(at, panel, MATTERS)] == 0.0
        )
    for panel in range(count):
        matters = work[field(at, panel, MATTERS)] != 0.0
        # A peak in the scale could make any panel matter, but a feature may also oscillate all along a tail.
        is_worth_it = matters or (rough_but_negligible <= 16 and work[at + RULE * ROW + HAS_GROWTH] != 0.0)
        if work[field(at, panel, ROUGHNESS)] > ROUGHEST and is_worth_it:
            if can_split(work, at, panel):
                work[field(at, panel, MUST_SPLIT)] += 1e-3 * work[field(at, panel, ROUGHNESS)]
            elif matters and work[field(at, panel, STEEPNESS)] > 6.0:
                work[at + RULE * ROW + HAS_FAILED] = 1.0


@lean
def _summarise_feature(work: np.ndarray, at: int, row: int, panel: int, is_sharp: bool) -> None:
    nodes, size = row + int(work[field(at, panel, FIRST)]), int(work[field(at, panel, SIZE)])
    roughness, highest, is_even = (
        work[field(at, panel, ROUGHNESS)],
        0.0,
        work[field(at, panel, KIND)] == UNIFORM,
    )
    for i in range(1, size - 1):
        left, here = work[np.uint64(nodes + i - 1)], work[np.uint64(nodes + i)]
        share = where(is_even, 0.5, work[np.uint64(at + RULE * ROW + SHARES + i)])
        deviation = abs(here - left - share * (work[np.uint64(nodes + i + 1)] - left))
        if ROUGHEST < deviation < math.inf:
            roughness, highest = max(roughness, deviation), max(highest, here)
    work[field(at, panel, ROUGHNESS)] = roughness
    if is_sharp:
        work[field(at, panel, STEEPNESS)] = max(work[field(at, panel, STEEPNESS)], highest)
        # An argument that is still falling at the frontier has yet to reach the scale of its function.
        is_falling = work[nodes + size // 2] > work[nodes] + 2.0
        if work[field(at, panel, FRONTIER)] == INWARD and is_falling and not is_last(work, at, panel):
            work[field(at, panel, MUST_EXTEND)] = 1.0


@lean
def finish_terms(work: np.ndarray, at: int, scale: int, terms: int) -> None:
    """Put each term's integral at MANTISSA and EXPONENT in its row."""
    count, top = int(work[at + RULE * ROW + COUNT]), -math.inf
    for panel in range(count):
        top = max(top, work[_summary(scale, panel, PEAK)])
    for term in range(terms):
        row = scale + (1 + term) * ROW
        _add_up(work, at, row, top)
        for panel in range(0 if work[row + MANTISSA] == work[row + MANTISSA] else count):
            if work[_summary(row, panel, BEYOND)] == math.inf or top == math.inf:
                work[row + EXPONENT] = math.inf
        if work[at + RULE * ROW + HAS_FAILED] != 0.0 or work[row + EXPONENT] != work[row + EXPONENT]:
            work[row + MANTISSA], work[row + EXPONENT] = math.nan, 0.0
