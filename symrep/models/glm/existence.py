"""Where an unpenalised estimate exists.

A row's loss may never rise as its u goes to one side, as for a classifier's correct side. No single minimiser
exists if some direction moves every row only in such ways. With Gaussian rows that happens for

    1/alpha > min over (t0, t1) of E dist(z + t0 + t1 xi, the row's free side)^2,

which for the logistic loss is Candes and Sur's boundary. The true field is S xi + h0, and t0 is 0 without
an intercept.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from symrep.numeric.rows import apply
from symrep.theory import RowKernel

# Panels that halve towards a point resolve a feature of any width there.
_EDGES = np.concatenate([[0], 0.5 ** np.arange(24, 0, -1), np.arange(1, 20)])
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(10)
_OFFSETS = (_EDGES[:-1, None] + np.diff(_EDGES)[:, None] * (_NODES + 1) / 2).ravel()
_WIDTHS = (np.diff(_EDGES)[:, None] * _WEIGHTS / 2).ravel()


def _overshoot() -> tuple[list[Any], list[Any]]:
    """E max(0, z + shift)^2 and its first two derivatives."""
    import sympy as sp

    from symrep.symbolic.reduction import polynomial_mean

    z, shift = sp.symbols("z shift", real=True)
    integrands = [
        ((z + shift) ** 2).diff(shift, order) for order in range(3)
    ]  # the first two vanish at the limit
    return [shift], [polynomial_mean(integrand, z, -shift, sp.oo) for integrand in integrands]


OVERSHOOT = RowKernel("glm overshoot", _overshoot)


def least_alpha(
    chance_of_rising: Callable[[np.ndarray, int], np.ndarray], S: float, h0: float | None
) -> float:
    """The boundary. `chance_of_rising(h, side)`: that a row's loss rises as u goes to side * infinity."""
    centre = np.clip(-(h0 or 0) / S, -9, 9)  # where h = 0, and a noiseless teacher jumps
    xi = np.concatenate([centre - _OFFSETS, centre + _OFFSETS])
    weights = np.tile(_WIDTHS, 2) * np.exp(-(xi**2) / 2) / math.sqrt(2 * math.pi)
    basis = np.array([xi] if h0 is None else [xi - centre, np.ones_like(xi)])
    sides = [weights * chance_of_rising(S * xi + (h0 or 0), side) for side in (-1, 1)]
    distance = _least_distance(np.hstack([-basis, basis]), np.concatenate(sides))
    return 1 / distance if distance > 1e-12 else math.inf


def _least_distance(basis: np.ndarray, weights: np.ndarray) -> float:
    """min over t of sum(weights * E max(0, z + t.basis)^2), by Newton's method."""
    t, distance, overshoot = np.zeros(len(basis)), math.inf, OVERSHOOT.bind({})
    for _ in range(200):
        value, slope, curvature = weights * apply(overshoot, t @ basis)
        previous, distance = distance, float(value.sum())
        if abs(previous - distance) <= 1e-12 * distance or distance < 1e-12:
            break
        t -= np.linalg.solve(basis * curvature @ basis.T, basis @ slope)
    return distance
