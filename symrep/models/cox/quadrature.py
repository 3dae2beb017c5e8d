"""The average over a row's two Gaussians and its outcome, at a given log hazard.

The pair (y0, z) is rotated so that the fitted predictor w y0 + v z varies only `along` one axis. The costly kernel
runs on that axis alone. The sum `across` it gives a few moments, so a small v costs neither nodes nor digits.
The sums across from neighbouring nodes are shifted onto one lattice in y0, and so share their likelihoods.

Both sums are trapezoid rules. Their spacing aims at an error of exp(-precision) if the failure law is as smooth in
the true predictor as exp(-exp(predictor)). For a rougher law the driver finds that it needs a higher precision.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.models.cox.timeline import IS_EVENT, LOG_LIKELIHOOD, PREDICTOR, TIME
from symrep.native.jit import FAST, inner
from symrep.numeric.elementary import exp, log, where
from symrep.numeric.elements import Elements
from symrep.numeric.layout import ROW
from symrep.numeric.precision import EXTRA_PRECISION
from symrep.numeric.rows import Rows
from symrep.numeric.shape import run_rows

# The row kernel's inputs and outputs, in order. `integrands.row_kernel` says what they are.
INPUTS = (
    "along",
    "field",
    "Delta",
    "slope",
    "mass",
    "first",
    "second",
    "truth",
    "w",
    "u2",
    "cosine",
    "sine",
    "S_tilde",
)
ALONG, FIELD, DELTA, SLOPE, MASS, FIRST, SECOND, TRUTH, SHARED = range(0, 9 * ROW, ROW)
CONJUGATES, OVERLAPS = ("m", "g", "f"), ("w", "v", "u2")
OUTPUTS = (
    *(name + by for name in (*CONJUGATES, "force") for by in ("", " by w", " by v", " by u2", " by L")),
    *("tension", "stiffness", "energy", "events"),
)
# From one conjugate's output to the next's, and from each to its derivatives.
STRIDE, BY_OVERLAP, BY_HAZARD = OUTPUTS.index("g"), OUTPUTS.index("m by w"), OUTPUTS.index("m by L")
FORCE, CURVATURE, TENSION, STIFFNESS, ENERGY, EVENTS = map(
    OUTPUTS.index, ("force", "force by L", "tension", "stiffness", "energy", "events")
)
_FIRST_OUTPUT, _OUTPUT_COUNT = len(INPUTS) * ROW, len(OUTPUTS)
# The floor of a log likelihood, which keeps the terms from becoming subnormal numbers. Those are slow.
_LEAST_LIKELY = -300.0 - EXTRA_PRECISION
_BLOCK = 320  # nodes at a time, to stay in the cache


class Grid(NamedTuple):
    """The discretised law of a row."""

    elements: Elements
    weights: np.ndarray  # of a censored row and of an event, at each point
    depths: np.ndarray  # at each edge, the log odds of failure less those in the bulk of the events
    resolved_depth: float  # out to which the hazard itself is wanted, and not only its share in the averages
    events: float  # roughly, their share of the rows
    signal: float


class Across(NamedTuple):
    """The trapezoid rule across, and room for the lattice that it runs on."""

    signal_along: float  # how much the true predictor rises for a unit along, and for one across
    signal_across: float
    spacing: float
    weights: np.ndarray  # Gaussian, from the middle of a node's stretch of the lattice to either end
    # For each node: the middle of its stretch of the lattice, and how far across that is.
    middles: np.ndarray
    shifts: np.ndarray
    likelihoods: np.ndarray  # at each point of the lattice
    log_likelihoods: np.ndarray


@inner(allocates=True, fastmath=FAST)
def integrate(
    rows: Rows,
    failure: Rows,
    grid: Grid,
    values: np.ndarray,
    slopes: np.ndarray,
    overlaps: np.ndarray,
    precision: float,
) -> tuple[np.ndarray, float]:
    """Each output of the row kernel, summed at each point of the grid, and the number of nodes that this took."""
    w, v, u2 = overlaps[0], overlaps[1], overlaps[2]
    spread, signal, order, points = math.hypot(w, v), grid.signal, grid.elements.order, len(values)
    cosine, sine, log_u2 = max(w, 0.0) / spread, v / spread, math.log(u2)
    work = rows.work
    sums, nodes, filled = np.zeros((_OUTPUT_COUNT, points)), 0.0, 0
    owners = np.empty(_BLOCK)

    for panel in range(len(grid.depths) - 1):
        # A panel that holds exp(-depth) of the events needs fewer digits, though its rows have rarer predictors.
        # Late rows have large residuals, and so can spare less. The constants were set by trial.
        before, after = grid.depths[panel], grid.depths[panel + 1]
        bulk = grid.resolved_depth + 3
        spared = max(0.45 * (before - bulk), -after - bulk, 0.0)
        digits = max(precision - spared, precision / 4 + 2)
        radius = math.sqrt(2 * (digits + 2.5 + max(-before, after) - math.log(grid.events)))
        offsets, widths, count = _graded_rule(spread, cosine, sine, signal, digits, radius)
        spacing = 2 * math.pi / math.sqrt(2 * digits + (2 * digits * signal * sine / math.pi) ** 2)
        reach = int(radius / spacing)
        # The lattice is no longer than all the nodes' stretches of it, nor than the range that they span.
        room = 2 * reach + count + int(min(2 * reach * count, count * widths[0] / (sine * spacing)))
        if max(count, room) > ROW:
            return sums, math.inf
        across = _across(signal * cosine, signal * sine, spacing, reach, count, room)

        # Outcome 2 k is a censoring at the point k, and outcome 2 k + 1 an event there.
        outcome = 2 * (1 + panel * order) if panel else 0
        stop = 2 * (1 + (panel + 1) * order if panel < len(grid.depths) - 2 else points)
        while outcome < stop:
            size = 0
            while outcome < stop and (size == 0 or size + count <= _BLOCK):
                point, event = divmod(outcome, 2)
                outcome += 1
                if grid.weights[event, point] == 0.0:
                    continue
                # The row's energy turns from flat to quadratic here, within about 1 of the fitted predictor.
                bend = min(max(-(1 + values[point] + log_u2 + u2 * event) / spread, -radius), radius)
                if bend != bend:  # the hazard has diverged, and these nodes would have no place on a lattice
                    sums[CURVATURE, point] = math.nan
                    return sums, nodes
                start = 0
                while start < len(offsets) - count and bend + offsets[start] < -radius:
                    start += 1
                for j in range(count):
                    node, along = size + j, bend + offsets[start + j]
                    work[ALONG + node], work[FIELD + node] = along, values[point] + spread * along
                    work[DELTA + node], work[SLOPE + node] = event, slopes[point]
                    work[MASS + node] = grid.weights[event, point] * widths[start + j]
                _sum_across(work[size:], count, across, failure, grid.elements.points[point], event)
                owners[size // count], size = point, size + count

            shared = SHARED
            for value in (w, u2, cosine, sine, signal):
                for node in range(filled, size):
                    work[shared + node] = value
                shared += ROW
            filled = max(filled, size)
            run_rows(rows, size)
            nodes += size * (
                2 * reach + 20
            )  # a measure of effort, in which the row kernel is 20 nodes across
            for output in range(_OUTPUT_COUNT):
                for k in range(size // count):
                    first, total = _FIRST_OUTPUT + output * ROW + k * count, 0.0
                    for j in range(count):
                        total += work[np.uint64(first + j)]
                    sums[output, int(owners[k])] += total
    return sums, nodes


@inner(allocates=True)
def _graded_rule(
    spread: float, cosine: float, sine: float, signal: float, precision: float, radius: float
) -> tuple[np.ndarray, np.ndarray, int]:
    """Nodes that are densest at 0, their widths, and how many in a row are sure to span two radii.

    The spacing grows geometrically from what the bend in a row's energy needs to what its weight needs, so the count
    grows only with the log of the spread.
    """
    # The weight's Fourier transform falls like exp(-smoothing k^2 - strip k), with k in units of the cosine.
    smoothing, strip = sine**2 / 2, math.pi / (2 * signal)
    frequency = 2 * precision * cosine / (strip + math.sqrt(strip**2 + 4 * smoothing * precision))
    far = 2 * math.pi / math.sqrt(2 * precision + frequency**2)
    near = 2 * math.pi / math.sqrt(2 * precision + frequency**2 + (precision * spread / math.pi) ** 2)
    step = 0.75 * math.pi**2 / precision
    half = int(2 * radius / far + math.log(far / near) / step) + 2
    offsets, widths = np.empty(2 * half + 1), np.empty(2 * half + 1)
    for j in range(half + 1):
        # offset = far/step asinh(near/far sinh(t)), in functions that inline. By t = 100 the spacing is even.
        t = min(j * step, 100.0)
        growth = exp(t)
        stretched = near / far * (growth - 1 / growth) / 2
        root = math.sqrt(1 + stretched**2)
        offset = far / step * (log(stretched + root) + j * step - t)
        offsets[half + j], offsets[half - j] = offset, -offset
        widths[half + j] = widths[half - j] = near * (growth + 1 / growth) / (2 * root)
    count = 2
    while offsets[half + count // 2] < radius:
        count += 2
    return offsets, widths, count


@inner(allocates=True)
def _across(
    signal_along: float, signal_across: float, spacing: float, reach: int, count: int, room: int
) -> Across:
    weights = np.empty(reach + 1)
    for k in range(len(weights)):
        weights[k] = exp(-((k * spacing) ** 2) / 2) * spacing / (2 * math.pi)
    return Across(
        signal_along,
        signal_across,
        spacing,
        weights,
        np.empty(count),
        np.empty(count),
        np.empty(room),
        np.empty(room),
    )


@inner
def _lay_lattice(along: np.ndarray, count: int, across: Across, predictors: np.ndarray) -> int:
    """The true predictor at each point of the lattice, and their number. It starts anew where stretches do not meet."""
    reach, step = len(across.weights) - 1, across.signal_across * across.spacing
    size, origin, at_origin = 0, -math.inf, 0
    for node in range(count):
        centre = across.signal_along * along[node]
        steps = (centre - origin) / step
        if not at_origin + steps < size + reach:
            origin, at_origin, steps = centre, size + reach, 0.0
        middle = at_origin + int(steps + 0.5)
        across.middles[node], across.shifts[node] = middle, (middle - at_origin - steps) * across.spacing
        for i in range(size, middle + reach + 1):
            predictors[np.uint64(i)] = origin + (i - at_origin) * step
        size = middle + reach + 1
    return size


@inner(fastmath=FAST)
def _sum_across(work: np.ndarray, count: int, across: Across, failure: Rows, x: float, event: int) -> None:
    """Fill in the moments of `across`, weighted by both Gaussians and by the likelihood of the row's outcome.

    The first `count` nodes are those of one outcome, in rising order, and their MASS holds their other weights.
    """
    along, mass, first, second, truth = work[ALONG:], work[MASS:], work[FIRST:], work[SECOND:], work[TRUTH:]
    size = _lay_lattice(along, count, across, failure.work[PREDICTOR:])
    times, events, outputs = failure.work[TIME:], failure.work[IS_EVENT:], failure.work[LOG_LIKELIHOOD:]
    likelihoods, logs, weights, spacing = (
        across.likelihoods,
        across.log_likelihoods,
        across.weights,
        across.spacing,
    )
    for i in range(size):
        times[i], events[i] = x, event
    run_rows(failure, size)
    for i in range(size):
        logs[i] = where(outputs[i] < _LEAST_LIKELY, _LEAST_LIKELY, outputs[i])
        likelihoods[i] = exp(logs[i])

    # A shift multiplies the Gaussian weights by the powers of one ratio, which waits in `first`.
    for node in range(count):
        shift = across.shifts[node]
        mass[node] *= exp(-(shift * shift + along[node] * along[node]) / 2)
        first[node] = exp(-shift * spacing)
    for node in range(count):
        middle, shift, ratio = int(across.middles[node]), across.shifts[node], first[node]
        inverse, right_power, left_power, place = 1.0 / ratio, 1.0, 1.0, 0.0
        total = weights[0] * likelihoods[middle]
        by_log, by_place, by_square = total * logs[middle], 0.0, 0.0
        for k in range(1, len(weights)):
            right_power, left_power, place = right_power * ratio, left_power * inverse, place + spacing
            right = weights[k] * right_power * likelihoods[np.uint64(middle + k)]
            left = weights[k] * left_power * likelihoods[np.uint64(middle - k)]
            both = right + left
            total += both
            by_place += (right - left) * place
            by_square += both * place * place
            by_log += right * logs[np.uint64(middle + k)] + left * logs[np.uint64(middle - k)]
        first[node] = mass[node] * (by_place + shift * total)
        second[node] = mass[node] * (by_square + shift * (2 * by_place + shift * total))
        truth[node] = mass[node] * by_log
        mass[node] *= total
