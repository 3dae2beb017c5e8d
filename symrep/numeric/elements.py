"""Functions on Gauss-Legendre panels, and Newton's step for a functional of such a function and its slope.

A function is a continuous piecewise polynomial, fixed by its level and its slope at every node. Making the
quadrature of a functional stationary over these is Gauss collocation, so the stationary value converges at
twice the panels' order. Every equation involves neighbouring panels only, which keeps its relative accuracy
in tails that weigh 1e-15.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.native.jit import FAST, inner
from symrep.numeric.precision import EXTRA_PRECISION


class Elements(NamedTuple):
    """Panels between `edges`, with `order` nodes each. The `points` are the first edge, the nodes and the last edge.

    On the panel [-1, 1], the shape functions are the left hat, the integrals of the Legendre polynomials P_1, P_2
    and so on, and the right hat. `shapes[k, j]` is shape j at node k.
    """

    edges: np.ndarray
    order: int
    points: np.ndarray
    weights: np.ndarray
    shapes: np.ndarray
    shape_slopes: np.ndarray


@inner(allocates=True)
def elements_on(edges: np.ndarray, order: int) -> Elements:
    panels = len(edges) - 1
    points, weights = np.zeros(panels * order + 2), np.zeros(panels * order + 2)
    points[0], points[-1] = edges[0], edges[-1]
    shapes, slopes = np.zeros((order, order + 1)), np.zeros((order, order + 1))
    for k in range(order):
        node, derivative = -math.cos(math.pi * (k + 0.75) / (order + 0.5)), 0.0
        # Newton's method for a zero of P_order, from its asymptotic place.
        for _ in range(5 + int(EXTRA_PRECISION / 20)):
            previous, legendre = 1.0, node
            for j in range(1, order):
                following = ((2 * j + 1) * node * legendre - j * previous) / (j + 1)
                shapes[k, j], slopes[k, j] = (following - previous) / (2 * j + 1), legendre
                previous, legendre = legendre, following
            derivative = order * (previous - node * legendre) / (1 - node * node)
            node -= legendre / derivative
        shapes[k, 0], shapes[k, order] = (1 - node) / 2, (1 + node) / 2
        slopes[k, 0], slopes[k, order] = -0.5, 0.5
        for panel in range(panels):
            point, half = 1 + panel * order + k, (edges[panel + 1] - edges[panel]) / 2
            points[point] = edges[panel] + half * (1 + node)
            weights[point] = 2 * half / ((1 - node * node) * derivative * derivative)
    return Elements(edges, order, points, weights, shapes, slopes)


@inner(allocates=True)
def legendre_series(elements: Elements, at_points: np.ndarray) -> np.ndarray:
    """A row for each panel: the Legendre coefficients of the polynomial through a quantity at its nodes."""
    edges, order = elements.edges, elements.order
    series = np.zeros((len(edges) - 1, order))
    for panel in range(len(series)):
        for k in range(order):
            point = 1 + panel * order + k
            term = at_points[point] * elements.weights[point] / (edges[panel + 1] - edges[panel])
            series[panel, 0] += term
            for j in range(1, order):
                series[panel, j] += (2 * j + 1) * term * elements.shape_slopes[k, j]
    return series


@inner(allocates=True)
def sum_series(edges: np.ndarray, series: np.ndarray, x: float) -> tuple[float, float, float]:
    """The piecewise polynomial at x, its integral from the first edge to x, and the size of that integral's last term.

    An x beyond the edges is moved to the nearest.
    """
    panel, integral = 0, 0.0
    while panel < len(series) - 1 and x > edges[panel + 1]:
        integral += series[panel, 0] * (edges[panel + 1] - edges[panel])
        panel += 1
    half, order = (edges[panel + 1] - edges[panel]) / 2, series.shape[1]
    local = min(max((x - edges[panel]) / half - 1, -1.0), 1.0)
    value, within = series[panel, 0], series[panel, 0] * (local + 1)
    previous, legendre = 1.0, local
    for j in range(1, order):
        following = ((2 * j + 1) * local * legendre - j * previous) * (1 / (j + 1))
        value += series[panel, j] * legendre
        within += series[panel, j] * (following - previous) / (2 * j + 1)
        previous, legendre = legendre, following
    return value, integral + half * within, half * abs(series[panel, order - 1]) / (2 * order - 1)


@inner(allocates=True, fastmath=FAST)
def newton_steps(
    elements: Elements, curvature: np.ndarray, stiffness: np.ndarray, forces: np.ndarray, tension: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each row of `forces`, the values u and slopes u' of the function that minimises

        sum(curvature u^2/2 + force u) + sum(stiffness u'^2/2 + tension u'),

    where only the first row feels the tension. The first sum runs over all points, and the second over the nodes.
    """
    edges, order, shapes, shape_slopes = (
        elements.edges,
        elements.order,
        elements.shapes,
        elements.shape_slopes,
    )
    count, nodes = len(forces), len(elements.points) - 2
    band = np.zeros((nodes + 1, order + 1))  # band[i, j] is the matrix's entry (i, i + j)
    sides = np.zeros((count, nodes + 1))
    band[0, 0], band[nodes, 0] = curvature[0], curvature[nodes + 1]
    for side in range(count):
        sides[side, 0], sides[side, nodes] = -forces[side, 0], -forces[side, nodes + 1]
    for point in range(1, nodes + 1):
        panel, k = divmod(point - 1, order)
        first, scale = panel * order, 2 / (edges[panel + 1] - edges[panel])
        for i in range(order + 1):
            by_value = curvature[point] * shapes[k, i]
            by_slope = stiffness[point] * scale * scale * shape_slopes[k, i]
            for j in range(i, order + 1):
                band[first + i, j - i] += by_value * shapes[k, j] + by_slope * shape_slopes[k, j]
            for side in range(count):
                sides[side, first + i] -= forces[side, point] * shapes[k, i]
            sides[0, first + i] -= tension[point] * scale * shape_slopes[k, i]

    _solve_banded(band, sides)

    values, slopes = np.zeros((count, nodes + 2)), np.zeros((count, nodes + 2))
    for side in range(count):
        values[side, 0], values[side, nodes + 1] = sides[side, 0], sides[side, nodes]
        for point in range(1, nodes + 1):
            panel, k = divmod(point - 1, order)
            scale = 2 / (edges[panel + 1] - edges[panel])
            for i in range(order + 1):
                values[side, point] += shapes[k, i] * sides[side, panel * order + i]
                slopes[side, point] += scale * shape_slopes[k, i] * sides[side, panel * order + i]
    return values, slopes


@inner(allocates=True)
def straight_steps(
    elements: Elements, curvature: np.ndarray, stiffness: np.ndarray, forces: np.ndarray, tension: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`newton_steps` among straight lines."""
    x, size = elements.points, len(elements.points)
    total = centre = resistance = 0.0
    for point in range(size):
        total += curvature[point]
        centre += curvature[point] * x[point]
    centre /= total  # about which the level and the slope decouple
    for point in range(size):
        resistance += curvature[point] * (x[point] - centre) ** 2 + stiffness[point]
    values, slopes = np.zeros((len(forces), size)), np.zeros((len(forces), size))
    for side in range(len(forces)):
        level = slope = 0.0
        for point in range(size):
            level -= forces[side, point] / total
            slope -= (forces[side, point] * (x[point] - centre) + (side == 0) * tension[point]) / resistance
        for point in range(size):
            values[side, point], slopes[side, point] = level + slope * (x[point] - centre), slope
    return values, slopes


@inner(allocates=True)
def _solve_banded(band: np.ndarray, sides: np.ndarray) -> None:
    """Gaussian elimination in place. The matrix is symmetric and positive definite, so it needs no pivots."""
    size, width = len(band), band.shape[1]
    for row in range(size):
        for i in range(1, min(width, size - row)):
            factor = band[row, i] / band[row, 0]
            for j in range(i, width):
                band[row + i, j - i] -= factor * band[row, j]
            for side in range(len(sides)):
                sides[side, row + i] -= factor * sides[side, row]
    for side in range(len(sides)):
        for row in range(size - 1, -1, -1):
            for i in range(1, min(width, size - row)):
                sides[side, row] -= band[row, i] * sides[side, row + i]
            sides[side, row] /= band[row, 0]
