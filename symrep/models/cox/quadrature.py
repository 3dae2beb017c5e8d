"""The average over a row's two Gaussians, for each outcome.

The pair (y0, z) is turned so that the fitted predictor w y0 + v z varies only `along` one axis. The kernel
runs on that axis alone. The sum `across` it gives three moments, so a small v costs neither nodes nor digits.
Both sums are trapezoid rules, spaced for an error of about exp(-precision).
"""

import math

import numpy as np

from symrep.models.cox.timeline import Outcomes
from symrep.native.jit import FAST, jit
from symrep.numeric.rows import Rows, evaluate
from symrep.numeric.special import exp

OUTPUTS = 24
_BLOCK = 512  # nodes at a time, to stay in the cache


@jit(fastmath=FAST)
def integrate(
    kernel: Rows,
    outcomes: Outcomes,
    values: np.ndarray,
    slopes: np.ndarray,
    overlaps: tuple[float, float, float],
    signal: float,
    precision: float,
    radius: float,
) -> np.ndarray:
    """Each output of the data kernel, summed at each point where the log hazard has a value."""
    w, v, u2 = overlaps
    spread = math.hypot(w, v)
    cosine, sine = w / spread, v / spread
    offsets, widths, count = _graded_rule(spread, cosine, sine, signal, precision, radius)
    spacing = 2 * math.pi / math.sqrt(2 * precision + (2 * precision * signal * sine / math.pi) ** 2)

    rows = max(1, _BLOCK // count)
    inputs, outputs = np.empty((12, rows * count)), np.empty((OUTPUTS, rows * count))
    weights, sums = np.empty(rows * count), np.zeros((OUTPUTS, len(values)))
    for node in range(rows * count):
        inputs[8, node], inputs[9, node], inputs[10, node], inputs[11, node] = w, u2, cosine, sine
    for first in range(0, len(outcomes.x), rows):
        last = min(first + rows, len(outcomes.x))
        for row in range(first, last):
            place, event, x = outcomes.place[row], outcomes.event[row], outcomes.x[row]
            value, slope = values[place], slopes[min(max(place - 1, 0), len(slopes) - 1)]
            # The row's energy turns from flat to quadratic here, within about 1 of the predictor.
            bend = min(max(-(1 + value + math.log(u2) + u2 * event) / spread, -radius), radius)
            start = 0
            while start < len(offsets) - count and bend + offsets[start] < -radius:
                start += 1
            for j in range(count):
                node, along = (row - first) * count + j, bend + offsets[start + j]
                inputs[0, node], inputs[4, node] = along, value + spread * along
                inputs[5, node], inputs[6, node], inputs[7, node] = event, slope, x
                weights[node] = outcomes.weight[row] * widths[start + j]
        size = (last - first) * count
        _sum_across(inputs, weights, size, signal * cosine, signal * sine, spacing, int(radius / spacing))
        evaluate(kernel, inputs, outputs, size)
        for output in range(OUTPUTS):
            for row in range(first, last):
                terms, total = outputs[output, (row - first) * count :], 0.0
                for j in range(count):
                    total += terms[j]
                sums[output, outcomes.place[row]] += total
    return sums


@jit
def _graded_rule(
    spread: float, cosine: float, sine: float, signal: float, precision: float, radius: float
) -> tuple[np.ndarray, np.ndarray, int]:
    """Nodes that crowd around 0, their widths, and how many in a row are sure to span two radii.

    The spacing grows geometrically from what the bend needs to what the weight needs, so the count grows only
    with the log of the spread.
    """
    # The outcome's density has a spectrum like exp(-smoothing k^2 - strip k), in units of the cosine.
    smoothing, strip = sine**2 / 2, math.pi / (2 * signal)
    frequency = 2 * precision * cosine / (strip + math.sqrt(strip**2 + 4 * smoothing * precision))
    far = 2 * math.pi / math.sqrt(2 * precision + frequency**2)
    near = 2 * math.pi / math.sqrt(2 * precision + frequency**2 + (precision * spread / math.pi) ** 2)
    step = 0.75 * math.pi**2 / precision
    half = int(2 * radius / far + math.log(far / near) / step) + 2
    offsets, widths, count = np.zeros(2 * half + 1), np.zeros(2 * half + 1), 1
    for j in range(half + 1):
        t = min(j * step, 100.0)  # by then the spacing is even
        stretched = near / far * math.sinh(t)
        offset = far / step * (math.asinh(stretched) + j * step - t)
        offsets[half + j], offsets[half - j] = offset, -offset
        widths[half + j] = widths[half - j] = near * math.cosh(t) / math.hypot(1, stretched)
        if offset < radius:
            count = 2 * j + 2
    return offsets, widths, count


@jit(fastmath=FAST)
def _sum_across(
    inputs: np.ndarray,
    weights: np.ndarray,
    size: int,
    tilt: float,
    frailty: float,
    spacing: float,
    reach: int,
) -> None:
    """Fill in the moments of `across`, weighted by both Gaussians and by the density of the row's outcome."""
    along, mass, first, second, event, x = inputs[0], inputs[1], inputs[2], inputs[3], inputs[5], inputs[7]
    hazards = np.empty(size)
    for node in range(size):
        hazards[node] = exp(x[node] + tilt * along[node])
        weights[node] *= exp(-(along[node] ** 2) / 2) * spacing / (2 * math.pi)
    for node in range(size):
        mass[node] = first[node] = second[node] = 0.0
    for k in range(-reach, reach + 1):
        across = k * spacing
        factor, square = math.exp(frailty * across), across * across
        for node in range(size):
            hazard = min(hazards[node] * factor, 1e4)
            term = weights[node] * exp(-hazard - square / 2) * (hazard if event[node] else 1.0)
            mass[node] += term
            first[node] += term * across
            second[node] += term * square
