"""Events and labels, against closed forms and against equations that are written out here."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import optimize

import symrep
from symrep import Average, Finite, InputError, Model

EXAMPLES = Path(__file__).parents[3] / "examples"
Z = np.linspace(-10, 10, 4001)
WEIGHTS = np.exp(-(Z**2) / 2) / np.exp(-(Z**2) / 2).sum()


def root(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-15, rtol=1e-14)


def peak(function, low, high):
    return -optimize.minimize_scalar(lambda x: -function(x), bounds=(low, high), options={"xatol": 1e-10}).fun


@settings(max_examples=25)
@given(st.floats(-5, 1).map(lambda x: 1 + 10**x))
@example(1.0000115478198468)  # the free energies differ by less than the error in m
def test_a_magnets_spinodals_however_close(magnet, events, beta):
    m = np.sqrt(1 - 1 / beta)
    field = m - np.arctanh(m) / beta
    frame = magnet.trace(h="-1:1.3", beta=beta)
    assert events(frame, "h") == {"crossing": [0], "fold": [-field, field]}
    plain = frame[frame["event"].isna()]
    assert list(plain["stable"]) == list(abs(plain["m"]) > m)
    assert list(plain["dominant"]) == list(plain["stable"] & (plain["m"] * plain["h"] >= 0))
    np.testing.assert_allclose(frame["m"], np.tanh(beta * (frame["m"] + frame["h"])), atol=1e-9)


@settings(max_examples=25)
@given(st.floats(-1.5, 0.3).map(lambda x: -(10**x)))
def test_a_first_order_transition_near_its_tricritical_point(landau, events, b):
    frame = landau.trace(a="-1:1.5", b=b, h=0)
    assert events(frame, "a") == {"onset": [0], "crossing": [3 * b**2 / 16], "fold": [b**2 / 4]}
    plain = frame[frame["event"].isna()]
    assert list(plain["stable"]) == list(plain["a"] + 3 * b * plain["m"] ** 2 + 5 * plain["m"] ** 4 > 0)


@settings(max_examples=25)
@given(st.floats(-7, -1).map(lambda x: 10**x))
def test_a_small_field_opens_a_pitchfork_into_two_branches(landau, events, h):
    frame = landau.trace(a="-1:1", b=1, h=h)
    m = root(lambda m: 2 * m**3 + 4 * m**5 + h, -1, 0)
    assert events(frame, "a") == {"fold": [-3 * m**2 - 5 * m**4]}
    assert frame["branch"].nunique() == 2
    assert list(frame["dominant"]) == list(frame["m"] > 0)


def test_three_states_leave_the_onset_in_six_directions(events):
    beta, (x, y) = sp.Symbol("beta", positive=True), sp.symbols("x y", real=True)
    fields = [x, (sp.sqrt(3) * y - x) / 2, (-sp.sqrt(3) * y - x) / 2]
    potts = Model((x**2 + y**2) / 2 - sp.log(sum(sp.exp(beta * u) for u in fields)) / beta, {x: 0.5, y: 0.1})
    frame = potts.trace(beta="1:3")
    spinodal = -peak(lambda s: -2 * np.log((1 + 2 * s) / (1 - s)) / (3 * s), 0.1, 0.9)
    assert events(frame, "beta") == {"fold": [spinodal], "crossing": [8 * np.log(2) / 3], "onset": [2]}
    last = frame[frame["beta"] == 3]
    assert (len(last), last["dominant"].sum()) == (7, 3)


def hopfield_at(ratio, T):
    """alpha, m and the free energy of the solution whose signal is `ratio` times its noise, sqrt(alpha r)."""
    noise = root(lambda x: WEIGHTS @ np.tanh(x * (ratio + Z) / T) - ratio * x, 1e-3, 1 / ratio)
    return hopfield_with(ratio * noise, noise, T)


def hopfield_with(m, noise, T):
    field = (m + noise * Z) / T
    q = WEIGHTS @ np.tanh(field) ** 2
    response = 1 - (1 - q) / T
    alpha = noise**2 * response**2 / q
    energy = (
        m**2 / 2 + alpha / 2 * (1 + T * np.log(abs(response)) - q / response) + noise**2 * (1 - q) / (2 * T)
    )
    return alpha, m, energy - T * WEIGHTS @ np.logaddexp(field, -field)


@pytest.mark.parametrize("T", [0.1, 0.45])
def test_hopfields_capacity_and_first_order_line(hopfield, events, T):
    def advantage(ratio):
        alpha, _, energy = hopfield_at(ratio, T)
        return (
            energy - hopfield_with(0, root(lambda x: hopfield_with(0, x, T)[0] - alpha, 0.8 - T / 2, 2), T)[2]
        )

    capacity = peak(lambda ratio: hopfield_at(ratio, T)[0], 1, 4)
    crossing = hopfield_at(root(advantage, 2.5, 6), T)[0]
    assert events(hopfield.trace(alpha="0.002:0.2", T=T), "alpha") == {
        "fold": [capacity],
        "crossing": [crossing],
    }


def test_the_glass_leaves_the_edge_of_its_domain(hopfield, events):
    frame = hopfield.trace(T="1.05:2", alpha=0.09)
    assert events(frame, "T") == {"onset": [1.3]}
    plain = frame[frame["event"].isna()]
    assert list(plain["dominant"]) == list((plain["q"] == 0) == (plain["T"] > 1.3))


def test_the_de_almeida_thouless_line(events):
    def stability(beta):
        q = root(lambda q: WEIGHTS @ np.tanh(beta * (np.sqrt(q) * Z + 0.3)) ** 2 - q, 1e-3, 1)
        return beta**2 * WEIGHTS @ np.cosh(beta * (np.sqrt(q) * Z + 0.3)) ** -4

    model = runpy.run_path(str(EXAMPLES / "sherrington_kirkpatrick.py"))["model"]
    frame = model.trace(beta=(0.5, 4), h=0.3)
    assert events(frame, "beta") == {"instability": [root(lambda beta: stability(beta) - 1, 1, 3)]}
    assert frame["stable"].all()


def test_exact_recovery_is_followed_along_its_edge(events):
    mse, active = sp.symbols("mse active", nonnegative=True)
    snr, alpha, z, rho = *sp.symbols("snr alpha", positive=True), sp.Symbol("z", real=True), sp.Rational(1, 5)
    seen = (1 + snr * active) * z**2
    density = (1 - rho) * sp.exp(-seen / 2) + rho * sp.exp(-seen / (2 + 2 * snr)) / sp.sqrt(1 + snr)
    information = -Average(Average(sp.log(density), z), active, Finite([0, 1], [1 - rho, rho]))
    model = Model(information - snr * mse / 2 + alpha * sp.log(mse) / 2, {mse: 0.2, snr: None})

    def rows(snr):
        y = 4 * Z
        null, signal = 0.8 * np.exp(-(y**2) / 2), 0.2 * np.exp(-(y**2) / (2 + 2 * snr)) / np.sqrt(1 + snr)
        confusion = (null * signal / (null + signal) * y**2).sum() * 0.02 / np.sqrt(2 * np.pi)
        return snr * (0.2 / (1 + snr) + confusion * snr / (1 + snr) ** 2)

    frame = model.trace(alpha="0.1:0.6")
    assert events(frame, "alpha") == {"onset": [0.2], "crossing": [0.2], "fold": [peak(rows, 3, 100)]}
    assert set(frame[frame["dominant"] & (frame["alpha"] > 0.21)]["mse"]) == {0}
    assert frame["end"].isna().all()
    easy = model.solve(alpha=0.5)
    assert (easy["mse"], easy["snr"], easy["dominant"]) == (0, None, True)


def test_a_branch_ends_on_a_bound(events):
    x, a = sp.symbols("x a", real=True)
    frame = Model((x - a) ** 2 / 2, {x: 0.5}, bounds={x: (0.25, 1)}).trace(a="0:2")
    assert events(frame, "a") == {"onset": [0.25, 1]}
    assert frame["x"].between(0.25, 1).all()


def test_a_branch_that_runs_away_says_so_and_is_kept(command):
    outcome = command("trace", EXAMPLES / "gardner_perceptron.py", "alpha=0.5:3", "kappa=0", "--json")
    [last] = [row for row in outcome.json if row["end"]]
    assert outcome.status == 0 and len(outcome.json) > 10
    assert last["alpha"] == pytest.approx(2, abs=1e-3)
    assert "r grows by orders of magnitude" in last["end"] and last["end"] in outcome.err


def test_a_convex_curve_resolves_its_peak():
    frame = symrep.GLM().trace(alpha="0.2:3", S=1, sigma=0.1, lam=1e-5)
    assert frame["dominant"].all() and frame["mse"].max() == pytest.approx(1.5777, rel=0.02)


def test_the_estimate_of_a_coupling_leaves_zero(events):
    model, point = symrep.Ising("quadratic", theory="asymptotic"), {"N": 200, "M": 400, "d": 3, "K0": 0.4}
    # At this lam false couplings are so rare that chi is below 1e-12.
    assert events(model.trace(lam="0.1:0.6", **point), "lam") == {"onset": [np.tanh(0.4)]}


def test_the_command_prints_and_saves(command, tmp_path):
    words = ["trace", EXAMPLES / "hopfield.py", "T=1.2", "alpha=0.01:0.1", "--output", tmp_path / "glass.csv"]
    assert command(*words).out.splitlines()[-1].split()[:2] == ["onset", "0.04"]
    saved = pd.read_csv(tmp_path / "glass.csv")
    assert list(saved[saved["event"] == "onset"]["alpha"]) == pytest.approx([0.04, 0.04])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"beta": 2, "h": "0:1:5"}, "needs one parameter written LOW:HIGH"),
        ({"beta": "1:2", "h": "0:1"}, "beta and h are both"),
        ({"beta": "2:2", "h": 0}, "is empty"),
        ({"beta": "-1:2", "h": 0}, "beta must be"),
        ({"bta": "1:2", "h": 0}, "did you mean beta"),
        ({"beta": "1:2", "h": "0:1:20000"}, "the limit is 10,000"),
    ],
)
def test_bad_ranges(magnet, values, message):
    with pytest.raises(InputError, match=message):
        magnet.trace(**values)


def test_an_entropy_is_followed_to_within_rounding_of_its_bound(events):
    T, m = sp.Symbol("T", positive=True), sp.Symbol("m", real=True)
    entropy = -sum(x * sp.log(x) for x in ((1 + m) / 2, (1 - m) / 2))
    model = Model(-(m**3) / 3 - T * entropy, {m: 0.9}, bounds={m: (-1, 1)})
    frame = model.trace(T="0.01:1")

    def advantage(m):
        return m**3 / 3 - m**2 / np.arctanh(m) * ((1 + m) * np.log1p(m) + (1 - m) * np.log1p(-m)) / 2

    jump = root(advantage, 0.8, 0.99)
    assert events(frame, "T") == {
        "fold": [peak(lambda m: m**2 / np.arctanh(m), 0.1, 0.99)],
        "crossing": [jump**2 / np.arctanh(jump)],
    }
    np.testing.assert_allclose(frame["m"], np.tanh(frame["m"] ** 2 / frame["T"]), atol=1e-9)
    assert list(frame[frame["T"] == 0.01].sort_values("m")["dominant"]) == [False, False, True]
    cold = model.solve(T=0.05)
    assert cold["stable"] and cold["dominant"] == (cold["m"] > 0.99)


def test_a_block_size_reaches_one_where_the_equations_are_singular(events):
    """The spherical three-spin model, whose one-step solution has the closed form of Crisanti and Sommers."""
    T, q, x = sp.symbols("T q x", positive=True)
    entropy = (x - 1) / x * sp.log(1 - q) + sp.log(1 - (1 - x) * q) / x
    energy = -((1 - (1 - x) * q**3) / (2 * T) + T * entropy) / 2
    frame = Model(energy, {q: 0.7, x: 0.5}, bounds={x: (0, 1), q: (0, 1)}).trace(T="0.1:1")
    overlap = root(lambda q: q**2 / (3 * (1 - q)) + q + np.log1p(-q), 0.3, 0.9)
    assert events(frame, "T") == {"onset": [np.sqrt(1.5 * overlap * (1 - overlap))]}


def test_two_order_parameters_meet_in_secondary_pitchforks(events):
    x, y, g = sp.symbols("x y g", real=True)
    energy = ((-1 - g) * x**2 + (g - 1) * y**2) / 2 + (x**4 + y**4 + x**2 * y**2) / 4
    frame = Model(energy, {x: 1, y: 1}).trace(g="-2:2")
    assert events(frame, "g") == {"onset": [-1, -1 / 3, 1 / 3, 1]}
    plain = frame[frame["event"].isna()]
    is_mixed = plain["x"] * plain["y"] != 0
    is_larger = (plain["x"] != 0) & (plain["g"] > 1 / 3) | (plain["y"] != 0) & (plain["g"] < -1 / 3)
    assert list(plain["dominant"]) == list(is_mixed | is_larger)


def test_an_island_is_found_at_any_scale(events):
    x, a, s = sp.symbols("x a s", real=True)
    energy = sp.integrate(sp.expand(x * ((x - 2) ** 2 + (a - 1) ** 2 - sp.Rational(1, 25))), x)
    model = Model(energy.subs(x, x / s), {x: s})
    for size in (1, 1e6):
        frame = model.trace(a="-5:5", s=size)
        assert events(frame, "a") == {"fold": [0.8, 1.2]}
        plain = frame[frame["event"].isna()]
        assert list(plain["stable"]) == list((plain["x"] == 0) | (plain["x"] > 2 * size))


@settings(max_examples=40)
@given(st.floats(0.97, 0.9999))
def test_a_narrow_loop_is_not_stepped_over(van_der_waals, events, T):
    volumes = np.sort(np.roots([4 * T, -9, 6, -1]).real)[1:]
    found = events(van_der_waals.trace(P="0.01:1.5", T=T), "P")
    assert found["fold"] == list(8 * T / (3 * volumes - 1) - 3 / volumes**2)


@pytest.fixture(scope="module")
def van_der_waals():
    T, P, v = sp.symbols("T P v", positive=True)
    return Model(-8 * T / 3 * sp.log(3 * v - 1) - 3 / v + P * v, {v: 1})
