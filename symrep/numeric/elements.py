"""Increasing functions on Gauss-Legendre panels, and Newton's method for functionals of them.

A function is a continuous piecewise polynomial, fixed by its level and its slope at every node. Making the
quadrature of a functional stationary over these is Gauss collocation, so the stationary value converges at
twice the panels' order. Every equation involves neighbouring panels only, which keeps its relative accuracy
in tails that weigh 1e-13.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from symrep.native.jit import FAST, jit


class _Panel(NamedTuple):
    """The panel [-1, 1]. Its shape functions are the left hat, the bubbles and the right hat."""

    nodes: np.ndarray
    weights: np.ndarray
    shapes: np.ndarray  # (node, shape)
    shape_slopes: np.ndarray
    to_series: np.ndarray  # values at the nodes -> Legendre coefficients
    to_integrals: np.ndarray  # values at the nodes -> integrals from -1 to each node


@functools.cache
def _panel(order: int) -> _Panel:
    nodes, weights = legendre.leggauss(order)
    values = legendre.legvander(nodes, order - 1)
    integrals = legendre.legval(nodes, legendre.legint(np.eye(order), lbnd=-1)).T
    shapes = np.column_stack([(1 - nodes) / 2, integrals[:, 1:], (1 + nodes) / 2])
    slopes = np.column_stack([-values[:, 0] / 2, values[:, 1:], values[:, 0] / 2])
    to_series = np.linalg.inv(values)
    return _Panel(nodes, weights, shapes, slopes, to_series, integrals @ to_series)


@functools.cache
def _resampling(order: int, new_order: int) -> np.ndarray:
    return (legendre.legvander(_panel(new_order).nodes, order - 1) @ _panel(order).to_series).T


class Elements:
    """Panels between `edges`, with `order` nodes each. A function has values at both ends as well."""

    def __init__(self, edges: np.ndarray, order: int) -> None:
        self.edges, self.order = edges, order
        self._panel = _panel(order)
        self._half = (edges[1:, None] - edges[:-1, None]) / 2
        self.nodes = (edges[:-1, None] + self._half * (self._panel.nodes + 1)).ravel()
        self.points = np.concatenate((edges[:1], self.nodes, edges[-1:]))  # where a function has values
        self.weights = (self._half * self._panel.weights).ravel()

    def integral(self, slopes: np.ndarray) -> np.ndarray:
        """The values of the function with these slopes that starts from 0."""
        scaled = slopes.reshape(-1, self.order) * self._half
        rises = scaled @ self._panel.weights
        ends = rises.cumsum()
        inner = scaled @ self._panel.to_integrals.T + (ends - rises)[:, None]
        return np.concatenate(([0.0], inner.ravel(), ends[-1:]))

    def rise(self, slopes: np.ndarray, panels: int) -> float:
        """How much a function grows over the first `panels` panels."""
        return float(slopes[: panels * self.order] @ self.weights[: panels * self.order])

    def resample(self, at_nodes: np.ndarray, order: int) -> np.ndarray:
        """A quantity known at the nodes, at those of another order."""
        return (at_nodes.reshape(-1, self.order) @ _resampling(self.order, order)).ravel()

    def interpolate(self, values: np.ndarray, slopes: np.ndarray, x: np.ndarray) -> np.ndarray:
        """The function at points between the first edge and the last."""
        panels = np.clip(np.searchsorted(self.edges, x) - 1, 0, len(self._half) - 1)
        series = self._panel.to_series @ (slopes.reshape(-1, self.order) * self._half).T
        series = legendre.legint(series, lbnd=self._panel.nodes[0])[:, panels]
        local = (x - self.edges[panels]) / self._half[panels, 0] - 1
        return values[1 + panels * self.order] + legendre.legval(local, series, tensor=False)

    def descend(
        self, curvature: np.ndarray, stiffness: np.ndarray, forces: np.ndarray, tension: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each row of `forces`, the values u and slopes u' of the function that minimises

            sum(curvature u^2/2 + force u) + sum(stiffness u'^2/2 + tension u'),

        where only the first row feels the tension. The sums run over the values and over the nodes.
        """
        panel = self._panel
        return _descend(panel.shapes, panel.shape_slopes, self._half, curvature, stiffness, forces, tension)


class Lines(Elements):
    """The same quadrature, with steps confined to straight lines."""

    def descend(
        self, curvature: np.ndarray, stiffness: np.ndarray, forces: np.ndarray, tension: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        x = self.points - curvature @ self.points / curvature.sum()  # so that level and slope decouple
        pulls = forces @ x
        pulls[0] += tension.sum()
        levels, slopes = -forces.sum(axis=1) / curvature.sum(), -pulls / (curvature @ x**2 + stiffness.sum())
        return levels[:, None] + np.outer(slopes, x), np.outer(slopes, np.ones(len(self.nodes)))


@jit(fastmath=FAST)
def _descend(
    shapes: np.ndarray,
    shape_slopes: np.ndarray,
    half: np.ndarray,
    curvature: np.ndarray,
    stiffness: np.ndarray,
    forces: np.ndarray,
    tension: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    order, width = shapes.shape
    count, nodes = len(forces), len(stiffness)
    band = np.zeros((nodes + 1, width))  # band[i, j] is the matrix's entry (i, i + j)
    sides = np.zeros((count, nodes + 1))
    band[0, 0], band[nodes, 0] = curvature[0], curvature[nodes + 1]
    for side in range(count):
        sides[side, 0], sides[side, nodes] = -forces[side, 0], -forces[side, nodes + 1]
    for node in range(nodes):
        panel, k = divmod(node, order)
        first, scale = panel * order, 1 / half[panel, 0]
        for i in range(width):
            pull = curvature[node + 1] * shapes[k, i]
            strain = stiffness[node] * scale * scale * shape_slopes[k, i]
            for j in range(i, width):
                band[first + i, j - i] += pull * shapes[k, j] + strain * shape_slopes[k, j]
            for side in range(count):
                sides[side, first + i] -= forces[side, node + 1] * shapes[k, i]
            sides[0, first + i] -= tension[node] * scale * shape_slopes[k, i]

    _solve_banded(band, sides)

    values, slopes = np.zeros((count, nodes + 2)), np.zeros((count, nodes))
    for side in range(count):
        values[side, 0], values[side, nodes + 1] = sides[side, 0], sides[side, nodes]
        for node in range(nodes):
            panel, k = divmod(node, order)
            for i in range(width):
                values[side, node + 1] += shapes[k, i] * sides[side, panel * order + i]
                slopes[side, node] += shape_slopes[k, i] * sides[side, panel * order + i] / half[panel, 0]
    return values, slopes


@jit(fastmath=FAST)
def _solve_banded(band: np.ndarray, sides: np.ndarray) -> None:
    """Gaussian elimination in place. The matrix is symmetric and positive definite, so it needs no pivots."""
    size, width = band.shape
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
