"""Functions on panels, against closed forms."""

import numpy as np
import pytest

from symrep.native.jit import jit
from symrep.numeric.elements import elements_on, legendre_series, newton_steps, sum_series


@jit
def stretched_string(edges, forces, x):
    elements = elements_on(edges, 8)
    values, slopes = newton_steps(elements, elements.weights, elements.weights, forces, -elements.weights)
    return elements.points, values, sum_series(edges, legendre_series(elements, slopes[1]), x)


def test_a_step_solves_a_boundary_value_problem():
    """Minimising the integral of (u^2 + u'^2)/2, less u at one end, gives u'' = u with a unit slope there."""
    forces = np.zeros((3, 34))
    forces[1, -1] = forces[2, 0] = -1
    x, values, (slope, rise, _) = stretched_string(np.array([0.0, 0.3, 1.0, 1.4, 2.0]), forces, 1.1)
    right, left = np.cosh(x) / np.sinh(2), np.cosh(2 - x) / np.sinh(2)
    # A tension of -1 is the same as forces of -1 and 1 at the two ends.
    assert values == pytest.approx(np.array([right - left, right, left]), abs=1e-10)
    assert [slope, rise] == pytest.approx(np.array([np.sinh(1.1), np.cosh(1.1) - 1]) / np.sinh(2), abs=1e-10)
    with pytest.raises(TypeError, match="only from compiled code"):
        elements_on(np.array([0.0, 1.0]), 8)
