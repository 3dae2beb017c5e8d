"""The spin models' theory, against published values and the hand-derived functional in parisi.py."""

import functools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parisi import Functional, parabola, smoothed, step
from scipy import stats

from symrep import InputError, Spins, UnsolvedError

SK = {"couplings": "q**2/2", "site": "-h*s"}
MIXED = {"couplings": "a*q**3 + (1 - a)*q**16", "site": "-h*s", "spins": "spherical"}
HOPFIELD = {"patterns": "-u**2/2", "signal": "-m**2/2"}
PERCEPTRON = {"patterns": "Piecewise((0, u > kappa), (oo, True))"}
spins = functools.cache(Spins)


def assert_is_stationary(functional, record):
    assert functional(record) == pytest.approx(record["free_energy"], rel=1e-9)
    slopes = functional.slopes(record)
    assert slopes == pytest.approx(dict.fromkeys(slopes, 0), abs=1e-7)
    if "q" in record:
        assert functional.replicon(record) == pytest.approx(record["stability"], rel=1e-4, abs=1e-9)


@settings(max_examples=6)
@given(st.floats(0.2, 3), st.floats(-0.6, 0.6))
def test_a_symmetric_glass_and_its_thermodynamics(beta, h):
    record = spins(**SK, rsb=0).solve(beta=beta, h=h)
    assert_is_stationary(Functional(beta, lambda q: q**2 / 2, h=h), record)
    assert record["energy"] == pytest.approx(-beta * (1 - record["q"] ** 2) / 2 - h * record["m"], abs=1e-9)
    assert record["entropy"] == pytest.approx(beta * (record["energy"] - record["free_energy"]), abs=1e-9)


@pytest.mark.parametrize("steps", [1, 2])
def test_a_broken_glass_has_the_greatest_free_energy(steps):
    record, functional = spins(**SK, rsb=steps).solve(beta=3, h=0.3), Functional(3, lambda q: q**2 / 2, h=0.3)
    assert_is_stationary(functional._replace(nodes=61), record)
    assert record["free_energy"] > spins(**SK, rsb=steps - 1).solve(beta=3, h=0.3)["free_energy"]
    if steps == 1:
        assert functional._replace(nodes=61).greatest(1, 2) == pytest.approx(record["free_energy"], abs=1e-8)


@pytest.mark.parametrize(
    ("steps", "energy", "entropy"),
    [(0, -np.sqrt(2 / np.pi), -1 / (2 * np.pi)), (1, -0.765259, -0.014), (2, -0.763608, -0.004)],
)
def test_parisis_ground_states_are_the_limits_of_low_temperatures(steps, energy, entropy):
    cool, cold = spins(**SK, rsb=steps).sweep(beta=[1000, np.inf], h=0).to_dict("records")
    assert cold["energy"] == pytest.approx(energy, abs=1e-6)
    assert cold["entropy"] == pytest.approx(entropy, abs=5e-4)
    assert cool["energy"] == pytest.approx(cold["energy"], abs=1e-6)
    assert cool["entropy"] == pytest.approx(cold["entropy"], abs=1e-3)
    if steps:
        assert 1000 * cool["x1"] == pytest.approx(cold["y1"], rel=3e-3)


def test_a_solution_that_needs_no_breaking_is_the_symmetric_one():
    broken, plain = spins(**SK, rsb=2).solve(beta=1.2, h=0.3), spins(**SK).solve(beta=1.2, h=0.3)
    assert [broken[x] for x in ("q0", "q1", "q2", "x1", "x2")] == pytest.approx([plain["q"]] * 3 + [1, 1])


@pytest.mark.parametrize(("a", "beta", "h"), [(1, 3, 0.3), (0.83, 3, 0), (0.5, 2, 0.4), (0.9, 0.8, 0.2)])
@pytest.mark.parametrize("steps", [1, 2])
def test_mixed_spherical_models_reach_the_maximum_of_a_direct_search(steps, a, beta, h):
    record = spins(**MIXED, rsb=steps).solve(a=a, beta=beta, h=h)
    functional = Functional(beta, lambda q: a * q**3 + (1 - a) * q**16, h=h, is_spherical=True)
    assert functional(record) == pytest.approx(record["free_energy"], rel=1e-9)
    assert functional.greatest(steps) == pytest.approx(record["free_energy"], abs=1e-6)


def test_a_second_step_is_found_where_the_first_is_stable():
    point, functional = (
        {"a": 0.65, "beta": 3, "h": 0},
        Functional(3, lambda q: 0.65 * q**3 + 0.35 * q**16, is_spherical=True),
    )
    one, two = (spins(**MIXED, rsb=steps).solve(**point) for steps in (1, 2))
    trial = {"q0": 0, "q1": 0.74723, "q2": 0.95552, "x1": 0.43374, "x2": 0.51031}
    assert one["stability"] < 1 and two["free_energy"] > one["free_energy"] + 5e-4
    assert two["free_energy"] == pytest.approx(functional(two | trial), abs=1e-8)


def test_the_power_of_the_couplings_may_be_a_parameter():
    model = spins(couplings="q**p/2")
    assert model.solve(p=3, beta=1)["free_energy"] == pytest.approx(-1 / 4 - np.log(2))
    with pytest.raises(InputError, match="whole powers"):
        model.solve(p=2.5, beta=1)


def test_three_spherical_spins_freeze_at_the_temperature_of_crisanti_and_sommers():
    frame = spins(**MIXED, rsb=1).trace(beta="1:1.5", a=1, h=0)
    [onset] = frame.query("event == 'onset'")["beta"]
    assert 1 / (onset * np.sqrt(2)) == pytest.approx(0.586054, abs=1e-6)  # their covariance is q**3/2
    assert frame["dominant"].all()


def test_hopfields_retrieval_ends_where_amit_gutfreund_and_sompolinsky_found():
    cold = (
        spins(**HOPFIELD)
        .trace(alpha="0.01:0.2", beta=np.inf)
        .query("m > 0")
        .groupby("event")["alpha"]
        .first()
    )
    assert cold["fold"] == pytest.approx(0.137906, abs=1e-6)
    assert cold["crossing"] == pytest.approx(0.051, abs=1e-3)
    # The entropy of the glass passes through 0 on the way, which must not cut its branch.
    assert spins(**HOPFIELD).trace(alpha="0.005:0.15", beta=20)["end"].isna().all()


@pytest.mark.parametrize(
    ("alpha", "start", "recalls"), [(0.03, None, True), (0.08, None, False), (0.08, {"m": 1}, True)]
)
def test_a_memory_dominates_at_a_low_load_and_can_be_started_in_at_a_higher_one(alpha, start, recalls):
    record = spins(**HOPFIELD, rsb=0).solve(alpha=alpha, beta=4, start=start)
    assert_is_stationary(
        Functional(4, alpha=alpha, pattern=parabola(-4), signal=lambda m: -(m**2) / 2, nodes=401), record
    )
    assert (record["m"] > 0.9, record["dominant"]) == (recalls, start is None)


def test_the_ising_perceptron_is_full_at_the_load_of_krauth_and_mezard():
    record = spins(**PERCEPTRON).find("alpha", where={"entropy": 0}, beta=1, kappa=0)
    assert record["alpha"] == pytest.approx(0.833078599, abs=1e-8)
    assert_is_stationary(Functional(1, alpha=record["alpha"], pattern=step(0)), record)


@pytest.mark.parametrize("kappa", [0, 1])
def test_the_spherical_perceptron_is_full_at_gardners_capacity(kappa):
    model = spins(**PERCEPTRON, spins="spherical")
    capacity = 1 / ((1 + kappa**2) * stats.norm.cdf(kappa) + kappa * stats.norm.pdf(kappa))
    assert 0.999 < model.solve(alpha=0.9995 * capacity, kappa=kappa, beta=np.inf)["q"] < 1
    with pytest.raises(UnsolvedError, match="capacity"):
        model.solve(alpha=1.001 * capacity, kappa=kappa, beta=1)


def test_all_terms_at_once_with_an_energy_that_has_no_closed_form():
    model = Spins(couplings="q**3/4", patterns="log(1 + exp(-u))", signal="-m**3/5", site="-h*s", rsb=0)
    pattern = smoothed(lambda u: np.logaddexp(0, -u), 1.5)
    functional = Functional(1.5, lambda q: q**3 / 4, 0.7, pattern, lambda m: -(m**3) / 5, 0.2)
    assert_is_stationary(functional, model.solve(beta=1.5, alpha=0.7, h=0.2))


@pytest.mark.parametrize(
    ("options", "values", "cause"),
    [
        (SK, ["beta=2", "h=0.1"], "is unstable"),
        (PERCEPTRON, ["beta=1", "alpha=0.9", "kappa=0"], "negative entropy"),
    ],
)
def test_a_plain_solve_refuses_what_rsb_0_gives(command, options, values, cause):
    words = ["solve", "spins", *(x for name, text in options.items() for x in (f"--{name}", text)), *values]
    refused, [record] = command(*words), command(*words, "--rsb", 0, "--json").json
    assert refused.status == 1 and cause in refused.err and "--rsb 1" in refused.err
    assert record["stability"] > 1 or record["entropy"] < 0


def test_find_gives_an_unstable_solution_as_it_is():
    assert spins(**SK).find("beta", where={"stability": 1.5}, h=0.5)["stability"] == pytest.approx(1.5)


def test_a_solution_that_rounding_blurs_is_refused_with_its_rough_values():
    with pytest.raises(UnsolvedError, match=r"rounding keeps.*q1=0\.029"):
        spins(**SK, rsb=1).solve(beta=1.03, h=0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "needs a Hamiltonian"),
        ({"couplings": "q**2 - q**3"}, "no covariance"),
        ({"couplings": "Abs(q)"}, "no covariance"),
        ({"couplings": "s**2"}, "formula in q"),
        ({"patterns": "-u**4"}, "no finite average"),
        ({"patterns": "log(u)"}, "no finite value"),
        ({"site": "Piecewise((0, s > 0), (oo, True))"}, "only the patterns"),
        ({"site": "s**4", "spins": "spherical"}, "linear or quadratic"),
        ({"site": "beta*s"}, "beta"),
        ({"couplings": "q**2/2", "rsb": 4}, "nests 5 integrals"),
    ],
)
def test_what_is_not_covered_is_refused_by_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        Spins(**options).solve(beta=1, **{"alpha": 0.5} if "patterns" in options else {})


@pytest.mark.parametrize(("steps", "beta"), [(0, 3), (1, np.inf)])
def test_the_printed_calculation_ends_in_equations_that_the_solution_meets(steps, beta):
    model = spins(**SK, rsb=steps)
    assert "Decoupling the replicas" in model.derive(steps=True, beta=beta)
    checked = model.check(model.derive(beta=beta), beta=beta, h=0.3)
    assert len(checked) > 6 and (checked["mismatch"] < 1e-6).all()


def test_a_cached_solve_imports_no_sympy():
    spins(**SK, rsb=1).solve(beta=3, h=0.3)
    code = f"import sys, symrep; symrep.Spins(**{SK}, rsb=1).solve(beta=3, h=0.3); sys.exit('sympy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
