"""The rows' energy, minimised over the log hazard L at given overlaps (w, v, u2).

This is a `Minimum` over a function. The energy is convex in L, and Newton's step is one banded solve. The same solve
gives L's response to the overlaps, and so the derivatives of the equations of state with L eliminated. It also corrects
those equations to second order in the step, so that one pass over the quadrature is enough from a good start.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.models.cox.quadrature import CURVATURE, FORCE, STIFFNESS, TENSION, Grid, integrate
from symrep.native.jit import inner
from symrep.numeric.elements import Elements, legendre_series, newton_steps, straight_steps, sum_series
from symrep.numeric.rows import Rows

_MOST_STEPS = 60
# What is remembered of a minimum: the number of panels, their order, a point in the bulk of the events, the overlaps,
# L at that point and its three responses, and the edges. The four series of log slopes follow.
PANELS, _ORDER, _ANCHOR, _OVERLAPS, _LEVELS, _EDGES = 0, 1, 2, 3, 6, 10


class Hazard(NamedTuple):
    """L and its slope at each point of a grid."""

    values: np.ndarray
    slopes: np.ndarray


class LastPass(NamedTuple):
    """The last pass of a minimisation. Row 0 of the steps is Newton's, and the others are responses to w, v and u2."""

    sums: np.ndarray
    value_steps: np.ndarray
    slope_steps: np.ndarray
    error: float  # the square of the step's relative size, or inf if the minimum was not found
    nodes: float


@inner(allocates=True)
def minimise(
    hazard: Hazard,
    rows: Rows,
    failure: Rows,
    grid: Grid,
    overlaps: np.ndarray,
    precision: float,
    tolerance: float,
    is_straight: bool,
) -> LastPass:
    """Move the hazard to the minimum. With `is_straight` it stays a line, which is the variational ansatz."""
    values, slopes, elements = hazard.values, hazard.slopes, grid.elements
    steps, spent = 0, 0.0
    while True:
        sums, nodes = integrate(rows, failure, grid, values, slopes, overlaps, precision)
        curvature, stiffness, tension = sums[CURVATURE], sums[STIFFNESS], sums[TENSION]
        if is_straight:
            value_steps, slope_steps = straight_steps(
                elements, curvature, stiffness, sums[FORCE:CURVATURE], tension
            )
        else:
            value_steps, slope_steps = newton_steps(
                elements, curvature, stiffness, sums[FORCE:CURVATURE], tension
            )

        by_values = by_slopes = events = largest = 0.0
        for point in range(1, len(values) - 1):
            by_values += curvature[point] * value_steps[0, point] ** 2
            by_slopes += stiffness[point] * slope_steps[0, point] ** 2
            events -= tension[point] * slopes[point]
            panel = (point - 1) // elements.order
            if max(grid.depths[panel], -grid.depths[panel + 1]) < grid.resolved_depth > 0.0:
                largest = max(largest, (value_steps[0, point] / (1 + abs(values[point]))) ** 2)
        error = (abs(by_values) + by_slopes) / events + 10 * largest
        steps, spent = steps + 1, spent + nodes
        if not error < math.inf or steps == _MOST_STEPS:
            return LastPass(sums, value_steps, slope_steps, math.inf, spent)

        # The slopes move in their logs. Each is limited on its own, so that light tails hold nothing back.
        length = 1 / math.sqrt(max(1.0, by_slopes / events, largest))
        for point in range(len(values)):
            slopes[point] *= math.exp(min(max(length * slope_steps[0, point] / slopes[point], -1.5), 1.5))
        risen, shift, total = _rises(elements, slopes), 0.0, 0.0
        for point in range(len(values)):
            shift += curvature[point] * (values[point] + length * value_steps[0, point] - risen[point])
            total += curvature[point]
        for point in range(len(values)):
            values[point] = risen[point] + shift / total
        if error < tolerance:
            return LastPass(sums, value_steps, slope_steps, error, spent)


@inner(allocates=True)
def _rises(elements: Elements, slopes: np.ndarray) -> np.ndarray:
    """The function with these slopes that starts from 0. Each end takes the slope of the node next to it."""
    slopes[0], slopes[-1] = slopes[1], slopes[-2]
    series, risen = legendre_series(elements, slopes), np.empty(len(slopes))
    for point in range(len(slopes)):
        _, risen[point], _ = sum_series(elements.edges, series, elements.points[point])
    return risen


@inner(allocates=True)
def guessed(grid: Grid, overlaps: np.ndarray, centre: float) -> Hazard:
    """A line that is about as steep as the penalty leaves the predictor. The constants were set by trial."""
    points, slope = grid.elements.points, 0.3 + min(abs(overlaps[0]) / grid.signal, 3.0)
    hazard = Hazard(np.empty(len(points)), np.empty(len(points)))
    for point in range(len(points)):
        hazard.values[point] = slope * (points[point] - centre) + math.log(grid.events)
        hazard.slopes[point] = slope
    return hazard


@inner(allocates=True)
def remember(
    memory: np.ndarray, hazard: Hazard, last_pass: LastPass, grid: Grid, overlaps: np.ndarray
) -> None:
    """Store a minimum and its linear response in a form that does not depend on the grid."""
    elements, anchor = grid.elements, 0
    for point in range(len(hazard.values)):
        if last_pass.sums[CURVATURE, point] > last_pass.sums[CURVATURE, anchor]:
            anchor = point
    memory[PANELS], memory[_ORDER] = len(elements.edges) - 1, elements.order
    memory[_ANCHOR], at = elements.points[anchor], _EDGES
    for k in range(3):
        memory[_OVERLAPS + k] = overlaps[k]
    for i in range(len(elements.edges)):
        memory[at], at = elements.edges[i], at + 1
    log_slopes = np.empty(len(hazard.slopes))
    for k in range(4):
        memory[_LEVELS + k] = last_pass.value_steps[k, anchor] if k else hazard.values[anchor]
        for point in range(len(log_slopes)):
            slope = hazard.slopes[point]
            log_slopes[point] = last_pass.slope_steps[k, point] / slope if k else math.log(slope)
        series = legendre_series(elements, log_slopes)
        for panel in range(len(series)):
            for j in range(elements.order):
                memory[at], at = series[panel, j], at + 1


@inner(allocates=True)
def recalled(memory: np.ndarray, elements: Elements, overlaps: np.ndarray) -> Hazard:
    """The stored minimum, moved to these overlaps by its linear response, on these elements."""
    panels, order = int(memory[PANELS]), int(memory[_ORDER])
    series, level, at = np.zeros((panels, order)), 0.0, _EDGES + panels + 1
    for k in range(4):
        share = shift = 1.0
        if k:  # L grows in proportion to wide overlaps, so its log slope is linear in their logs
            former = memory[_OVERLAPS + k - 1]
            ratio = min(max(overlaps[k - 1] / former, 0.1), 10.0)
            share, shift = former * math.log(ratio), former * (ratio - 1)
        level += shift * memory[_LEVELS + k]
        for panel in range(panels):
            for j in range(order):
                series[panel, j], at = series[panel, j] + share * memory[at], at + 1

    slopes = np.empty(len(elements.points))
    for point in range(len(slopes)):
        log_slope, _, _ = sum_series(memory[_EDGES:], series, elements.points[point])
        slopes[point] = math.exp(log_slope)
    values = _rises(elements, slopes)
    _, risen, _ = sum_series(elements.edges, legendre_series(elements, slopes), memory[_ANCHOR])
    for point in range(len(values)):
        values[point] += level - risen
    return Hazard(values, slopes)
