"""Functions on panels, against closed forms."""

import numpy as np
import pytest

from symrep.numeric.elements import Elements

EDGES = np.array([0.0, 0.3, 1.0, 1.4, 2.0])


def test_a_function_is_recovered_from_its_slopes():
    elements = Elements(EDGES, 9)
    slopes = np.exp(elements.nodes)
    values, x = elements.integral(slopes), np.linspace(0, 2, 41)
    assert values == pytest.approx(np.expm1(elements.points), abs=1e-12)
    assert elements.interpolate(values, slopes, x) == pytest.approx(np.expm1(x), abs=1e-12)
    assert elements.rise(slopes, 2) == pytest.approx(np.e - 1, abs=1e-14)
    assert elements.resample(slopes, 5) == pytest.approx(np.exp(Elements(EDGES, 5).nodes), abs=1e-10)


def test_descent_solves_a_boundary_value_problem():
    """Minimising the integral of (u^2 + u'^2)/2, less u at one end, gives u'' = u with a unit slope there."""
    elements = Elements(EDGES, 8)
    x, nodes, weights = elements.points, elements.nodes, elements.weights
    curvature, forces = np.pad(weights, 1), np.zeros((3, len(x)))
    forces[1, -1] = forces[2, 0] = -1
    # A tension of -1 is the same as forces of -1 and 1 at the two ends.
    values, slopes = elements.descend(curvature, weights, forces, -weights)
    right, left = np.cosh(x) / np.sinh(2), np.cosh(2 - x) / np.sinh(2)
    assert values == pytest.approx(np.array([right - left, right, left]), abs=1e-10)
    assert slopes[1] == pytest.approx(np.sinh(nodes) / np.sinh(2), abs=1e-10)
