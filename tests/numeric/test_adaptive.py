"""A user's averages: mass far out, narrow peaks, singular ends, every count, and means that do not exist.

Each is the solution of x = average, so that its reported error is held to the truth as well.
"""

import functools

import mpmath as mp
import numpy as np
import pytest
import sympy as sp

from symrep import (
    Average,
    Binomial,
    Density,
    Finite,
    InputError,
    Model,
    Poisson,
    Root,
    Table,
    UnsolvedError,
)
from symrep.symbolic.exact import to_mpmath

x, z, w, k, a = sp.symbols("x z w k a", real=True)


def chance(condition):
    return sp.Piecewise((1, condition), (0, True))


def normal_mean(function, centre, width):
    """By mpmath, for a function that is negligible beyond 40 widths from its centre."""
    places = [centre + width * step for step in (-40, -10, -3, 0, 3, 10, 40)]
    return mp.quad(lambda z: mp.npdf(z) * function(z), places)


def hidden_peak(a):
    centre = mp.findroot(lambda z: z**3 + z - a, 1)
    return normal_mean(lambda z: 1e4 * mp.log1p(1e5 * mp.exp(-(10**10) * (z**3 + z - a) ** 2)), centre, 3e-6)


def singular_mean(a):
    """With the distance from the singularity as a power of the variable, which removes it."""
    return mp.quad(lambda y: sum(mp.npdf(1 + s * y ** (1 / (1 - a))) for s in (-1, 1)), [0, 1, 1.5, 4]) / (
        1 - a
    )


STUDENT = Density((1 + z**2 / a) ** (-(a + 1) / 2), z)
# The average, its value, and the values of a. None is for a mean that does not exist.
CASES = {
    "far mass": (
        Average(1 + sp.exp(a * z - a**2 / 2) * sp.tanh(z), z),
        lambda a: 1 + normal_mean(lambda z: mp.tanh(z + a), 0, 1),
        [0.5, 8, 20, 300],
    ),
    "two far peaks": (sp.log(Average(sp.cosh(a * z), z)), lambda a: a**2 / 2, [1, 9, 50, 1000]),
    "growth that a sigmoid checks": (
        sp.log(Average(sp.exp(5 * a * z) / (1 + sp.exp(2 * a * z)), z)),
        lambda a: 9 * a**2 / 2,
        [20],
    ),
    "a far step": (sp.log(Average(chance(z > a) * sp.tanh(z), z)), lambda a: mp.log(mp.ncdf(-a)), [20, 60]),
    "a slow tail": (
        Average(sp.exp(a * z**2), z),
        lambda a: (1 - 2 * a) ** -0.5 if a < 0.5 else None,
        [0.2, 0.4999, 0.5, 0.6],
    ),
    "a peak at a curve's zero": (
        Average(10**4 * sp.log(1 + 10**5 * sp.exp(-(10**10) * (z**3 + z - a) ** 2)), z),
        hidden_peak,
        [0.37, 2.2],
    ),
    "a peak of any width": (
        Average(a / sp.cosh(a * (z - 1)) ** 2, z),
        lambda a: mp.quad(lambda y: mp.npdf(1 + y / a) * mp.sech(y) ** 2, [-40, -4, 0, 4, 40]),
        [1, 1e3, 1e12, 1e30],
    ),
    "a peak for each point of an inner law": (
        Average(sp.log(1 + Average(a * sp.exp(-((a * (z - k)) ** 2)), k, Table("t"))), z) * a,
        lambda a: (
            a
            * sum(
                normal_mean(lambda z, t=t: mp.log1p(a / 2 * mp.exp(-((a * (z - t)) ** 2))), t, 1 / a)
                for t in (1, 2)
            )
        ),
        [1e5],
    ),
    "a distant narrow mode": (
        Average(z, z, Density(sp.exp(-(z**2)) + a * sp.exp(-((a * (z - 300)) ** 2)), z)),
        lambda a: 150,
        [1, 1e4],
    ),
    "one count": (
        Average(chance(sp.Eq(k, a)), k, Poisson(a)),
        lambda a: mp.exp(a * mp.log(a) - a - mp.loggamma(a + 1)),
        [3, 100, 1e6],
    ),
    "the counts below": (
        Average(chance(k <= a), k, Poisson(a)),
        lambda a: mp.gammainc(a + 1, a, regularized=True),
        [3, 5000, 1e5],
    ),
    "tilted counts": (
        sp.log(Average(sp.exp(2 * k), k, Poisson(a))),
        lambda a: a * mp.expm1(2) if a >= 0 else None,
        [0, 0.1, 100, 1e6, -1],
    ),
    "alternating counts": (
        1 + Average((-1) ** k, k, Poisson(a)),
        lambda a: 1 + mp.exp(-2 * a),
        [0.3, 100, 1e4],
    ),
    "many trials": (
        sp.log(Average(2**k, k, Binomial(10**6, a))),
        lambda a: 10**6 * mp.log1p(a) if a <= 1 else None,
        [0, 1e-6, 0.3, 1, 1.5],
    ),
    "listed points": (
        sp.log(Average(sp.exp(sp.sqrt(a) * k), k, Finite([0, 1, 9], [1, 1, 0]))),
        lambda a: mp.log((1 + mp.exp(mp.sqrt(a))) / 2) if a >= 0 else None,
        [1, 4e6, -1],
    ),
    "a singular end": (
        Average(z, z, Density((1 - z) ** (a - 1), z, 0, 1)),
        lambda a: 1 / (1 + a) if a > 0 else None,
        [2, 0.25, 0.001, 0],
    ),
    "a logarithm at a singular end": (
        Average(sp.log(1 - z), z, Density((1 - z**2) ** (a - 1), z, -1, 1)),
        lambda a: mp.log(2) + mp.psi(0, a) - mp.psi(0, 2 * a),
        [2, 0.5, 0.05],
    ),
    "a singular end that is no polynomial's": (
        Average(sp.cos(z) ** 2, z, Density(sp.sin(z) ** a, z, 0, sp.pi)),
        lambda a: 1 / (a + 2),
        [1, -0.5, -0.9],
    ),
    "a log-normal law": (
        Average(z**2, z, Density(sp.exp(-((sp.log(z) / a) ** 2) / 2) / z, z, 0)),
        lambda a: mp.exp(2 * a**2),
        [1, 8],
    ),
    "a tail that diverges with a logarithm": (
        Average(z**5 * sp.log(z), z, Density(1 / (a + z**6), z, 0)),
        lambda a: None,
        [1],
    ),
    "a root that is flat at its start": (
        Average(Root(w**3 + a * w - z, w) ** 2, z),
        lambda a: mp.cbrt(2) * mp.gamma(mp.mpf(5) / 6) / mp.sqrt(mp.pi),
        [0],
    ),
    "the entropy of a frozen spin": (
        Average(-sum(p * sp.log(p) for p in ((1 + sp.tanh(a * z)) / 2, (1 - sp.tanh(a * z)) / 2)), z),
        lambda a: normal_mean(lambda z: mp.log(2 * mp.cosh(a * z)) - a * z * mp.tanh(a * z), 0, 1 / a),
        [10, 1000],
    ),
    "an inner singularity": (
        Average(sp.Abs(z - 1) ** -a, z),
        lambda a: singular_mean(a) if a < 1 else None,
        [0.5, 0.9, 1],
    ),
    "a pole": (Average(1 / (z**3 + z - a), z), lambda a: None, [1]),
    "heavy tails": (Average(z**2, z, STUDENT), lambda a: a / (a - 2) if a > 2 else None, [5, 2.01, 2, 1]),
    "tails that would cancel": (Average(z, z, Density(1 / (1 + (z - a) ** 2), z)), lambda a: None, [0, 1]),
    "a gamma law": (Average(z, z, Density(z ** (a - 1) * sp.exp(-z), z, 0)), lambda a: a, [0.01, 1, 500]),
}


@functools.cache
def model(average):
    return Model(x**2 / 2 - x * average, {x: 1}, tables={"t": np.array([1.0, 2.0])})


@pytest.mark.parametrize("name", CASES)
def test_right_to_its_error_or_refused(name):
    average, exact, values = CASES[name]
    for value in values:
        with mp.workdps(30):
            expected = exact(mp.mpf(value))
        if expected is None:
            with pytest.raises(UnsolvedError):
                model(average).solve(a=value)
        else:
            solved = model(average).solve(a=value)
            assert abs(solved["x"] - expected) <= solved["error"] * (abs(expected) + 1e-3), value
            assert solved["error"] <= 1e-9


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("far mass", 20),
        ("two far peaks", 50),
        ("a slow tail", 0.49),
        ("a slow tail", 0.6),
        ("a peak at a curve's zero", 0.37),
        ("a distant narrow mode", 1),
        ("tilted counts", 100),
        ("a singular end", 0.25),
        ("tails that would cancel", 1),
    ],
)
def test_the_mpmath_evaluator_finds_the_mass_too(name, value):
    average, exact, _ = CASES[name]
    if (expected := exact(mp.mpf(value))) is None:
        with pytest.raises(UnsolvedError, match="does not converge"):
            to_mpmath(average, [a])(value)
    else:
        assert to_mpmath(average, [a])(value) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("law", "mean"),
    [
        (Finite([0, 1], [1 - a, a]), 1 / 2),
        (Density(1 - a * z, z, 0, 1), 4 / 9),
        (Density(1, z, a, 1), 3 / 4),
        (Binomial(1 + 1 / a, sp.S.Half), 3 / 2),
    ],
    ids=["weight", "density", "range", "trials"],
)
def test_a_law_that_is_invalid_at_a_point_is_refused_there(law, mean):
    average = Average(z, z, law)
    assert model(average).solve(a=0.5)["x"] == pytest.approx(mean, rel=1e-9)
    for evaluate in (lambda: model(average).solve(a=1.5), lambda: to_mpmath(average, [a])(1.5)):
        with pytest.raises(UnsolvedError, match="law is invalid"):
            evaluate()


def test_a_table_cannot_have_a_negative_weight():
    tables = {"t": (np.array([1.0, 2.0]), np.array([2.0, -1.0]))}
    with pytest.raises(InputError, match="negative"):
        Model(x**2 / 2 - x * Average(z, z, Table("t")), {x: 1}, tables=tables).solve()


def test_an_infinite_result_is_null_and_a_finite_one_is_not():
    moments = {"mean": Average(sp.Abs(z), z, STUDENT), "variance": Average(z**2, z, STUDENT)}
    solved = Model((x - a) ** 2, {x: 0}, moments).solve(a=2)
    assert (solved["mean"], solved["variance"]) == (pytest.approx(2**0.5, rel=1e-9), None)


def test_a_finite_result_that_cannot_be_computed_refuses_its_point():
    """It is finite, but the sum of thousands of narrow peaks."""
    peaks = Model((x - a) ** 2, {x: 0}, {"comb": Average(sp.exp(a * (sp.cos(500 * z) - 1)), z)})
    with pytest.raises(UnsolvedError, match="comb cannot be computed"):
        peaks.solve(a=1e7)
