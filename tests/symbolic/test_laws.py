"""Each law's draws, distribution function, density and averages against scipy.stats."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from scipy import stats

from symrep import (
    Average,
    Binomial,
    Density,
    Finite,
    Gaussian,
    InputError,
    Label,
    Laplace,
    Minimum,
    Mixture,
    Model,
    Normal,
    Poisson,
    Student,
    Table,
    Transformed,
    Uniform,
)

x, z, h = sp.symbols("x z h", real=True)
a = sp.Symbol("a", positive=True)
A = 1.5  # the value of a
EXPONENTIAL = Density(sp.exp(-x), x, 0)


class Blend:
    """A mixture of SciPy's laws, with as much of their interface as is used here."""

    def __init__(self, *parts):
        self.parts = parts

    def __getattr__(self, name):
        def method(law):
            return getattr(law, name, lambda at: 0.0)

        return lambda *arguments: sum(share * method(law)(*arguments) for share, law in self.parts)


def points(*values):
    return stats.rv_discrete(values=values)()


LAWS = {
    "gaussian": (Gaussian(), stats.norm()),
    "normal": (Normal(1, a), stats.norm(1, A)),
    "laplace": (Laplace(-1, a), stats.laplace(-1, A)),
    "student": (Student(3 * a, 1, 2), stats.t(3 * A, 1, 2)),
    "uniform": (Uniform(-a, 2), stats.uniform(-A, 2 + A)),
    "exponential": (Density(3 * sp.exp(-a * x), x, -1), stats.expon(-1, 1 / A)),
    "gamma": (Density(x**a * sp.exp(-x), x, 0), stats.gamma(A + 1)),
    "poisson": (Poisson(a), stats.poisson(A)),
    "binomial": (Binomial(5, a / 4), stats.binom(5, A / 4)),
    "finite": (Finite([-2, 1, 3], [1, a, 2.5]), points([-2, 1, 3], [0.2, 0.3, 0.5])),
    "label": (Label(1 / (1 + sp.exp(-a))), points([-1, 1], stats.logistic.cdf([-A, A]))),
    "outliers": (Mixture([Normal(), Normal(0, a)]), Blend((0.5, stats.norm()), (0.5, stats.norm(0, A)))),
    "spike and slab": (
        Mixture([Normal(1, a), 1], [1, 3]),
        Blend((0.25, stats.norm(1, A)), (0.75, points([1], [1]))),
    ),
    "mixture": (
        Mixture([Laplace(), Poisson(2)], [a, 1]),
        Blend((0.6, stats.laplace()), (0.4, stats.poisson(2))),
    ),
    "gumbel": (Transformed(a * sp.log(x) - 1, x, EXPONENTIAL), stats.gumbel_l(-1, A)),
    "censored": (
        Transformed(sp.Min(x, 1), x, Uniform(0, a)),
        Blend((2 / 3, stats.uniform()), (1 / 3, points([1], [1]))),
    ),
    "folded": (Transformed(a * abs(x), x), stats.halfnorm(0, A)),
    "compound": (Transformed(Normal(x, 2), x, Normal(0, a)), stats.norm(0, 2.5)),
}


def assert_drawn_from(draws, cdf):
    """By the Dvoretzky-Kiefer-Wolfowitz bound, which holds with atoms too, right draws fail with chance 3e-8."""
    places = np.quantile(draws, np.linspace(0, 1, 41), method="lower")
    assert np.abs((draws[:, None] <= places).mean(axis=0) - cdf(places)).max() < 3 / np.sqrt(len(draws))


@pytest.mark.parametrize("name", LAWS)
def test_a_law_is_one_law_however_it_is_used(name):
    law, reference = LAWS[name]
    reference = Blend((1, reference))
    assert_drawn_from(law.sample(np.random.default_rng(0), 100_000, a=A), reference.cdf)
    mean, square = reference.moment(1), reference.moment(2)
    pairs = [
        *((law.cdf(at), reference.cdf(at)) for at in (-3, 0.4, 1)),
        (law.sf(x).subs(x, 0.4), reference.sf(0.4)),
        (law.pdf(0.4), reference.pdf(0.4)),
        (law.pmf(1), reference.pmf(1)),
        (law.mean, mean),
        (law.variance, square - mean**2),
        (Average(x**2, x, law), square),
        (Average(Average((x + z) ** 2, z), x, law), square + 1),  # as a scale mixture, if it is one
    ]
    found, expected = zip(*pairs, strict=True)
    assert [float(value.subs(a, A)) for value in found] == pytest.approx(expected, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize(
    ("law", "cdf"),
    [
        (Density(1 / sp.sqrt(x * (1 - x)), x, 0, 1), stats.arcsine.cdf),
        (Density(x**-0.9 * sp.exp(-x), x, 0), stats.gamma(0.1).cdf),
        (Density(1 / (1 + x**2), x), stats.cauchy.cdf),
        (Density(sp.exp(1000 * x - x**2 / 2), x), stats.norm(1000).cdf),
        (Density(1 / sp.cosh(x), x), stats.hypsecant.cdf),
        (
            Density(sp.exp(-(x**2) / 2) + 1e6 * sp.exp(-1e12 * (x - 77) ** 2 / 2), x),
            Blend((0.5, stats.norm()), (0.5, stats.norm(77, 1e-6))).cdf,
        ),
        (
            Density(sp.Piecewise((1, abs(x - 40) < 0.001), (0.002, abs(x) < 0.5), (0, True)), x),
            Blend((0.5, stats.uniform(-0.5)), (0.5, stats.uniform(39.999, 0.002))).cdf,
        ),
    ],
    ids=["two poles", "steep pole", "heavy tails", "far off", "cosh", "hidden peak", "two boxes"],
)
def test_a_density_of_any_shape_is_inverted_to_the_stated_tolerance(law, cdf):
    levels = np.random.default_rng(0).random(20_000)
    assert np.abs(cdf(law.sample(np.random.default_rng(0), 20_000)) - levels).max() < 1e-7


def test_values_may_differ_between_draws():
    rng, shifts = np.random.default_rng(0), np.repeat([0.0, 5.0, -40.0], 10_000)
    for law in (Normal(h, 1), Density(sp.exp(-((x - h) ** 2) / 2), x)):
        assert_drawn_from(law.sample(rng, len(shifts), h=shifts) - shifts, stats.norm.cdf)
    widths = np.tile([1.0, 50.0], 5000)
    assert_drawn_from(
        Density(1 / sp.cosh(x / a), x).sample(rng, 10_000, a=widths) / widths, stats.hypsecant.cdf
    )
    table = ([1, 4], [3, 1])
    assert_drawn_from(Table("t").sample(rng, 10_000, t=table), points([1, 4], [0.75, 0.25]).cdf)


@pytest.mark.parametrize(
    ("law", "cause"),
    [
        (Normal(z), "without a value for z"),
        (Poisson(h), "at these values"),
        (Normal(sp.log(h)), "undefined"),
        (Binomial(-h / 2, 0.5), "whole number"),
        (Label(h), "cannot be negative"),
        (Density(1, x, 0, h), "is empty"),
        (Density(x, x, h, 2), "cannot be negative"),
        (Density(1 / (1 + abs(x)), x), "cannot be resolved"),
        (Density(1 / x, x, 0, 1), "cannot be resolved"),
        (Density(sp.exp(x**2), x), "cannot be resolved"),
        (Density(0, x), "cannot be resolved"),
        (Normal(Minimum(x**4 + x, x)), "cannot be sampled"),
    ],
)
def test_what_cannot_be_sampled_is_refused(law, cause):
    with pytest.raises(InputError, match=cause):
        law.sample(np.random.default_rng(0), 5, h=-1)


def test_a_law_may_hold_an_unknown_or_a_namesake():
    tau = sp.Symbol("tau", positive=True)
    energy = Average(x**2, x, Uniform(h, h + 2)) + Average(Average((x + z) ** 2 * tau, z), x, Laplace(0, tau))
    solved = Model(energy, {h: 1}, {"spread": Average(x**2, x, Normal(x, 2)).subs(x, h)}).solve(tau=2)
    assert [solved["h"], solved["free_energy"], solved["spread"]] == pytest.approx([-1, 1 / 3 + 18, 5])


def test_a_spike_is_not_the_limit_of_a_narrow_slab():
    positive = sp.Piecewise((1, x > 0), (0, True))
    results = {
        "one slab": Average(positive, x, Mixture([0, Normal()], [3, 1])),
        "two slabs": Average(positive, x, Mixture([0, Normal(), Normal(0, 2)], [2, 1, 1])),
        "merged": Average(Average(positive * sp.tanh(x + z) ** 2, z), x, Mixture([0, Normal(0, 1e-9)])),
    }
    solved = Model((h - 1) ** 2, {h: 0}, results).solve()
    expected = [1 / 8, 1 / 4, stats.norm.expect(lambda z: np.tanh(z) ** 2) / 4]
    assert [solved[name] for name in results] == pytest.approx(expected)
    assert float(Binomial(5, 1).pmf(5)) == float(Poisson(0).pmf(0)) == 1


def test_an_unpickled_node_has_its_calculus():
    script = "import pickle, sys; n, a = pickle.load(sys.stdin.buffer); print(n.diff(a).doit(), float(n.subs(a, 2)))"
    pickled = pickle.dumps((Average(x**2, x, Normal(0, a)), a))
    assert subprocess.check_output([sys.executable, "-c", script], input=pickled).split() == [b"2*a", b"4.0"]


@pytest.mark.parametrize("kink", [1, 3, sp.Rational(-1, 2)])
def test_a_closed_form_holds_with_a_kink_at_a_number(kink):
    z, at = sp.Symbol("z", real=True), float(kink)
    excess = stats.norm.pdf(at) - at * stats.norm.sf(at)
    assert float(Transformed(sp.Max(z - kink, 0), z).mean) == pytest.approx(excess, rel=1e-12)


def test_a_law_has_no_density_outside_its_range_and_no_moments_beyond_its_tails():
    z, nu = sp.Symbol("z", real=True), sp.Symbol("nu", positive=True)
    density = [float(Transformed(sp.exp(z), z).pdf(at)) for at in (-1, 0, 2)]
    assert density == pytest.approx(stats.lognorm(1).pdf([-1, 0, 2]))
    assert [Student(nu).variance.subs(nu, value) for value in (1, 3)] == [sp.oo, 3]
