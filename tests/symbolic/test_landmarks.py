"""Smooth features far narrower than the spacing of any rule, in a user's own averages."""

import mpmath as mp
import pytest
import sympy as sp

from symrep import Average, Density, Model


def test_a_sharp_step_a_narrow_peak_and_a_distant_mode_are_found():
    q, beta = sp.symbols("q beta", positive=True)
    z, x = sp.symbols("z x", real=True)
    field = beta * (sp.sqrt(q) * z + sp.Rational(1, 10))
    model = Model(
        -beta * (1 - q) ** 2 / 4 - Average(sp.log(2 * sp.cosh(field)), z) / beta,
        {q: 0.5},
        {
            "peak": Average(beta * sp.exp(-((beta * (z - 1)) ** 2)), z),
            "centre": Average(x, x, Density(sp.exp(-(x**2)) + sp.exp(-((x - 300) ** 2)), x)),
        },
    )
    solved = model.solve(beta=1000)

    def unfrozen(z):
        return mp.npdf(z) * mp.sech(1000 * (solved["q"] ** 0.5 * z + 0.1)) ** 2

    assert 1 - solved["q"] == pytest.approx(float(mp.quad(unfrozen, mp.linspace(-0.13, -0.07, 13))), rel=1e-6)
    assert solved["peak"] == pytest.approx(
        float(mp.sqrt(mp.pi) * mp.npdf(1, 0, (1 + 0.5e-6) ** 0.5)), rel=1e-9
    )
    assert solved["centre"] == pytest.approx(150, rel=1e-9)
