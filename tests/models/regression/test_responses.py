"""A teacher's law is stated once: changing it there changes the derivation, the solution and the simulation."""

import functools
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp

from symrep import GLM, Label, Uniform
from symrep.compiler.kernels import Kernel
from symrep.models.regression import responses, teacher
from symrep.models.regression.responses import h, sigma


@pytest.fixture
def swap(monkeypatch):
    """Replaces a law, and sets aside the shipped and cached kernels that were derived from the old one."""

    def replace(name, law):
        monkeypatch.setitem(responses.LAWS, name, law)
        monkeypatch.setattr(Kernel, "source", property(lambda kernel: kernel.write()))
        monkeypatch.setattr(teacher, "_sampler", functools.cache(teacher._sampler.__wrapped__))

    return replace


def assert_simulation_agrees(model, point, name, expected):
    measured = model.simulate(**point, p=100, trials=20, seed=0, jobs=1)
    assert measured[name].item() == pytest.approx(expected, rel=0.06)


def test_another_noise(swap):
    """Least squares has mse = variance/(alpha - 1), which is 2/3 as large for the Laplace noise."""
    swap("laplace", Uniform(h - 3 * sigma, h + 3 * sigma))
    model, point = GLM(noise="laplace"), {"alpha": 4, "S": 1, "sigma": 0.5, "lam": 1e-9}
    assert "3*sigma**2" in model.derive()
    assert model.solve(**point)["mse"] == pytest.approx(0.25)
    assert_simulation_agrees(model, point, "mse", 0.25)


def test_labels_that_are_not_symmetric(swap):
    """Least squares has the slope E[y h]/S**2, and here E[y | h] is 0.6 above 0 and -1 below."""
    swap("logistic", Label(sp.Piecewise((0.8, h > 0), (0, True))))
    model, point = GLM(teacher="logistic"), {"alpha": 4, "S": 1, "lam": 1e-9}
    expected = 1.6 / np.sqrt(2 * np.pi)
    assert model.solve(**point)["slope"] == pytest.approx(expected)
    assert_simulation_agrees(model, point, "slope", expected)


def test_tails():
    """SciPy's isf(1e-9) is 5.998 for the normal law and 20.03 for Laplace's."""
    tails = [teacher.Teacher("linear", noise).tails for noise in ("mixture", "laplace", "student")]
    assert tails == [(["sigma", "sigma_out"], 6, None), (["sigma"], 21, None), (["sigma"], 6, "nu")]


def test_a_simulation_needs_no_sympy():
    script = (
        "import sys, symrep; symrep.GLM().simulate(alpha=2, S=1, sigma=1, lam=1, p=9, trials=2, jobs=1);"
        "print('sympy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"False"


def test_noise_of_no_size_is_the_limit_of_a_little():
    solved = GLM("quantile").sweep(alpha=2, S=1, lam=0.5, level=0.3, sigma=[0, 1e-9])
    assert solved.test_loss[0] == pytest.approx(solved.test_loss[1])
