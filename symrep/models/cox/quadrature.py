"""The average over a row's two Gaussians and its outcome, at a given log hazard.

The pair (y0, z) is rotated so that the fitted predictor w y0 + v z varies only `along` one axis. The costly kernel
runs on that axis alone. The sum `across` it gives a few moments, so a small v costs neither nodes nor digits.

Both sums are trapezoid rules. Their spacing aims at an error of exp(-precision) if the failure law is as smooth in
the true predictor as exp(-exp(predictor)). For a rougher law the driver finds that it needs a higher precision.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.models.cox.timeline import IS_EVENT, LOG_LIKELIHOOD, PREDICTOR, TIME
from symrep.native.jit import FAST, inner
from symrep.numeric.calling import call
from symrep.numeric.elementary import exp, log, where
from symrep.numeric.elements import Elements
from symrep.numeric.layout import ROW
from symrep.numeric.rows import Rows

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
_BLOCK = 320  # nodes at a time, to stay in the cache


class Grid(NamedTuple):
    """The discretised law of a row."""

    elements: Elements
    weights: np.ndarray  # of a censored row and of an event, at each point
    depths: np.ndarray  # at each edge, the log odds of failure less those in the bulk of the events
    resolved_depth: float  # out to which the hazard itself is wanted, and not only its share in the averages
    events: float  # roughly, their share of the rows
    signal: float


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
    cosine, sine, log_u2 = w / spread, v / spread, math.log(u2)
    work, shared = rows.work, (w, u2, cosine, sine, signal)
    sums, nodes, filled = np.zeros((_OUTPUT_COUNT, points)), 0.0, 0
    owners, weights = np.empty(_BLOCK, np.int64), np.empty(_BLOCK)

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
        if count > ROW:
            return sums, math.inf
        if count > len(weights):
            weights = np.empty(count)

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
                start = 0
                while start < len(offsets) - count and bend + offsets[start] < -radius:
                    start += 1
                for j in range(count):
                    node, along = size + j, bend + offsets[start + j]
                    work[ALONG + node], work[FIELD + node] = along, values[point] + spread * along
                    work[DELTA + node] = failure.work[IS_EVENT + node] = event
                    work[SLOPE + node], failure.work[TIME + node] = slopes[point], grid.elements.points[point]
                    weights[node] = grid.weights[event, point] * widths[start + j]
                owners[size // count], size = point, size + count

            for k in range(len(shared)):
                for node in range(filled, size):
                    work[SHARED + k * ROW + node] = shared[k]
            filled, reach = max(filled, size), int(radius / spacing)
            _sum_across(work, failure, weights, size, signal * cosine, signal * sine, spacing, reach)
            call(rows.address, rows.settings, work, size)
            nodes += size * (2 * reach + 20)  # the row kernel costs as much as 20 nodes across
            for output in range(_OUTPUT_COUNT):
                for k in range(size // count):
                    first, total = _FIRST_OUTPUT + output * ROW + k * count, 0.0
                    for j in range(count):
                        total += work[np.uint64(first + j)]
                    sums[output, owners[k]] += total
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


@inner(allocates=True, fastmath=FAST)
def _sum_across(
    work: np.ndarray,
    failure: Rows,
    weights: np.ndarray,
    size: int,
    signal_along: float,
    signal_across: float,
    spacing: float,
    reach: int,
) -> None:
    """Fill in the moments of `across`, weighted by both Gaussians and by the likelihood of the row's outcome."""
    along, mass, first, second, truth = work[ALONG:], work[MASS:], work[FIRST:], work[SECOND:], work[TRUTH:]
    predictor, log_likelihood = failure.work[PREDICTOR:], failure.work[LOG_LIKELIHOOD:]
    for node in range(size):
        weights[node] *= exp(-(along[node] ** 2) / 2) * spacing / (2 * math.pi)
    for node in range(size):
        mass[node] = first[node] = second[node] = truth[node] = 0.0
    for k in range(-reach, reach + 1):
        across = k * spacing
        for node in range(size):
            predictor[node] = signal_along * along[node] + signal_across * across
        call(failure.address, failure.settings, failure.work, size)
        for node in range(size):
            # The floor keeps the terms from becoming subnormal numbers, which are slow.
            exponent = where(log_likelihood[node] < -300.0, -300.0, log_likelihood[node])
            term = weights[node] * exp(exponent - across * across / 2)
            mass[node] += term
            first[node] += term * across
            second[node] += term * (across * across)
            truth[node] += term * exponent
