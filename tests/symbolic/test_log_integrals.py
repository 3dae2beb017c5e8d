"""LogIntegral and its moments, closed or not, against SciPy's quadrature and mpmath."""

import mpmath as mp
import numpy as np
import pytest
import sympy as sp
from scipy import integrate, stats

from symrep import (
    Average,
    Density,
    Finite,
    Laplace,
    LogIntegral,
    Mixture,
    Model,
    Normal,
    Student,
    Transformed,
    Uniform,
)
from symrep.compiler.kernels import RowKernel
from symrep.symbolic.system import prepared

b, r, z = sp.symbols("b r z", real=True)
precision = sp.Symbol("precision", positive=True)
BELL = -precision * (r - b) ** 2 / 2

# Each with its atoms, its density, and whether it has a closed form.
LAWS = {
    "spike and slab": (
        Mixture([0, Normal(1, 2)], [3, 1]),
        {0: 0.75},
        lambda x: stats.norm.pdf(x, 1, 2) / 4,
        True,
    ),
    "points": (Finite([-1, 0, 3], [1, 2, 1]), {-1: 0.25, 0: 0.5, 3: 0.25}, lambda x: 0.0, True),
    "laplace": (Laplace(1, 2), {}, stats.laplace(1, 2).pdf, True),
    "uniform": (Uniform(-1, 3), {}, stats.uniform(-1, 4).pdf, True),
    "exponential": (Density(sp.exp(-2 * b), b, 0), {}, stats.expon(0, 0.5).pdf, True),
    "rectified": (Transformed(sp.Max(z, 0), z), {0: 0.5}, lambda x: stats.norm.pdf(x) * (x > 0), True),
    "student": (Student(5), {}, stats.t(5).pdf, False),
}


def compiled(node):
    outputs = {"value": node, "mean": node.mean, "variance": node.variance, "slope": node.diff(r)}
    return RowKernel(None, lambda: ([r, precision], outputs), is_adaptive=True)


@pytest.mark.parametrize("name", LAWS)
def test_against_quadrature(name):
    law, atoms, pdf, is_closed = LAWS[name]
    node = LogIntegral(BELL, b, law)
    assert prepared(node).has(Average) != is_closed
    for centre, sharpness in [(0.4, 0.3), (-2.5, 2.0), (4.0, 9.0)]:

        def moment(power, centre=centre, sharpness=sharpness):
            def weighted(x):
                return x**power * np.exp(-sharpness * (centre - x) ** 2 / 2)

            spread, _ = integrate.quad(
                lambda x: weighted(x) * pdf(x), -30, 30, points=[-1, 0, 1, 3], epsabs=0, limit=200
            )
            return spread + sum(chance * weighted(x) for x, chance in atoms.items())

        total, first, second = map(moment, range(3))
        expected = [np.log(total), first / total, second / total - (first / total) ** 2]
        expected.append(sharpness * (first / total - centre))
        found = compiled(node)({}, centre, sharpness)
        assert [*map(float, found.values())] == pytest.approx(expected, rel=1e-7, abs=1e-12)


def test_far_tails_and_sharp_bells_keep_their_digits():
    """There the plain closed form is 0/0, or a difference of equal numbers."""
    found = compiled(LogIntegral(BELL, b, Uniform(-1, 3)))(
        {}, np.array([-50.0, 1.0]), np.array([100.0, 1e20])
    )
    with mp.workdps(40):
        total, first, second = (
            mp.quad(lambda d, k=k: d**k * mp.exp(-4900 * d - 50 * d * d), [0, 1e-3, 1e-2, 1])
            for k in range(3)
        )
        far = [mp.log(total / 4) - 50 * 49**2, first / total - 1, second / total - (first / total) ** 2]
    assert [found[name][0] for name in ("value", "mean", "variance")] == pytest.approx(
        [*map(float, far)], rel=1e-11
    )
    assert found["variance"][1] == pytest.approx(1e-20, rel=1e-12, abs=0)

    found = compiled(LogIntegral(BELL, b, Finite([-1, 1])))({}, 1.0, 100.0)
    assert found["variance"] == pytest.approx(np.cosh(100.0) ** -2, rel=1e-12, abs=0)


def test_a_model_in_log_integrals():
    """The Curie-Weiss magnet, whose magnetisation solves m = tanh(beta m)."""
    m, beta = sp.symbols("m beta", positive=True)
    spin = LogIntegral(beta * m * b, b, Finite([-1, 1]))
    model = Model(m**2 / 2 - spin / beta, {m: 1}, {"fluctuation": spin.variance})
    solved = model.solve(beta=2)
    assert solved["m"] == pytest.approx(np.tanh(2 * solved["m"]), rel=1e-10)
    assert solved["fluctuation"] == pytest.approx(1 - solved["m"] ** 2, rel=1e-9)
    assert model.check(model.derive(), beta=2)["holds"].all()
