"""Derived gradients and Jacobians against numerical differentiation, and the energies against SciPy."""

import functools

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, optimize

from symrep import Average, Density, Minimum, Root
from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel
from symrep.numeric.rows import apply

h, u, z, w = sp.symbols("h u z w", real=True)
V, Q = sp.symbols("V Q", positive=True)
FIELD = h + sp.sqrt(Q) * z
HUBER = "Piecewise((y**2/2, Abs(y) <= 1), (Abs(y) - 1/2, True))"
LOSSES = {
    "logistic": "log(1 + exp(-2*y))",
    "exponential": "exp(-y)",
    "huber": HUBER,
    "hinge": "Max(0, 1 - y)",
    "squared hinge": "Max(0, 1 - y)**2/2",
    "tube": "Max(0, Abs(y) - 1/2)",
    "curved corner": "Max(y**2, 2 - y)",
}


def envelope(loss):
    return Average(Minimum((u - FIELD) ** 2 / (2 * V) + Formula(loss, "y")(u), u), z)


ENERGIES = {
    **{name: functools.partial(envelope, loss) for name, loss in LOSSES.items()},
    "moving hinge": lambda: Average(Minimum(u**2 / 2 + sp.Max(0, 1 - FIELD - sp.sqrt(V) * u), u), z),
    "moving huber": lambda: Average(Minimum(u**2 / 2 + Formula(HUBER, "y")(FIELD + sp.sqrt(V) * u), u), z),
    "box": lambda: Average(Minimum((u - FIELD) ** 2 + u**4, u, -V, 1), z),
    "jumps": lambda: Average(sp.Piecewise((sp.tanh(FIELD), sp.Abs(FIELD) > V), (h, True)), z),
    "two fields": lambda: Average(Average(sp.Heaviside(w - h) * sp.Abs(V * w + sp.sqrt(Q) * z), z), w),
    "moving law": lambda: Average(sp.Max(z, h) + sp.sign(z - Q), z, Density(sp.exp(-sp.Abs(z) / V), z)),
    "root": lambda: Average(Root(u + V * sp.Max(u, 0) + sp.tanh(u) - FIELD, u) ** 2, z),
}


@functools.cache
def kernel(name):
    """The energy, its gradient by SymPy, and the Jacobian of that by the chain rule on the graph."""
    energy = ENERGIES[name]()
    gradient = [energy.diff(x) for x in (h, V, Q)]
    outputs = [energy, *gradient, *(sp.Derivative(slope, x) for slope in gradient for x in (h, V, Q))]
    return RowKernel(None, lambda: ([h, V, Q], outputs)).bind({}, level=7)


@pytest.mark.parametrize("name", ENERGIES)
@settings(max_examples=12)
@given(st.floats(-2, 2), st.floats(0.3, 3), st.floats(0.1, 3))
def test_gradient_and_jacobian(name, centre, step, variance):
    point, rows = np.array([centre, step, variance + 1e-2]), kernel(name)
    if name == "moving law" and min(abs(centre), abs(centre - point[2])) < 5e-3:
        point[0] += 0.02  # two kinks cross there, and the Jacobian jumps
    derived = apply(rows, *point)
    for axis, shift in enumerate(3e-4 * np.eye(3)):
        samples = apply(rows, *(point + np.outer([-2, -1, 1, 2], shift)).T)[:4]
        numerical = samples @ [1, -8, 8, -1] / (12 * 3e-4)
        np.testing.assert_allclose([derived[1 + axis], *derived[4 + axis :: 3]], numerical, 1e-6, 1e-8)


@pytest.mark.parametrize("name", ["huber", "hinge", "moving hinge", "jumps"])
def test_the_symbolic_hessian_keeps_the_boundary_terms(name):
    energy = ENERGIES[name]()
    hessian = RowKernel(None, lambda: ([h, V, Q], [energy.diff(V).diff(h), energy.diff(Q).diff(V)]))
    expected = apply(kernel(name), 0.3, 0.7, 1.2)[[7, 11]]
    # The graph reads a jump from nodes 1e-9 to either side of it.
    np.testing.assert_allclose(apply(hessian.bind({}, level=7), 0.3, 0.7, 1.2), expected, 1e-7)


@pytest.mark.parametrize("name", LOSSES)
def test_the_envelope_against_scipy(name):
    formula = Formula(LOSSES[name], "y")
    loss = sp.lambdify(formula.definition.variables, formula.expression, "math")

    def weighted(z):
        centre = 0.3 + np.sqrt(1.2) * z
        least = optimize.minimize_scalar(lambda u: (u - centre) ** 2 / 1.4 + loss(u), tol=1e-12)
        return least.fun * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)

    assert apply(kernel(name), 0.3, 0.7, 1.2)[0] == pytest.approx(
        integrate.quad(weighted, -8, 8, epsabs=1e-7)[0], 1e-6
    )


@pytest.mark.parametrize("loss", ["hinge", "huber"])
def test_a_moving_kink_gives_the_same_envelope(loss):
    np.testing.assert_allclose(
        *(apply(kernel(name), 0.3, 0.7, 1.2) for name in (loss, f"moving {loss}")), 1e-7
    )
