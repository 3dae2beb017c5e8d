"""The same physics is found however its free energy is typed, and however poor the starting values."""

import numpy as np
import pytest
import sympy as sp
from scipy import optimize, stats

from symrep import GLM, Average, Model, UnsolvedError

Z = np.linspace(-10, 10, 4001)
WEIGHTS = stats.norm.pdf(Z) / stats.norm.pdf(Z).sum()
T, alpha = sp.symbols("T alpha", positive=True)
m, z = sp.symbols("m z", real=True)


def hopfields_energy(q, r):
    response = 1 - (1 - q) / T
    patterns = alpha / 2 * (1 + T * sp.log(response) - q / response + r * (1 - q) / T)
    return m**2 / 2 + patterns - T * Average(sp.log(2 * sp.cosh((m + sp.sqrt(alpha * r) * z) / T)), z)


def test_starting_values_at_which_the_equations_are_undefined(hopfield, events):
    q, r = sp.symbols("q r", real=True)
    model = Model(hopfields_energy(q, r), {m: 0.5, q: 0.5, r: 0.5})
    for cold in (0.08, 0.16, 0.25):
        expected = hopfield.trace(alpha="0.001:0.16", T=cold).dropna(subset="event").groupby("event")["alpha"]
        found = events(model.trace(alpha="0.001:0.16", T=cold), "alpha")
        assert found == {kind: [places.max()] for kind, places in expected}


def test_in_terms_of_the_susceptibility(events):
    C, r = sp.symbols("C r", positive=True)
    model = Model(hopfields_energy(1 - C * T, r), {m: 1, C: 0.1, r: 1})
    assert events(model.trace(alpha=0.16, T="1.1:2"), "T") == {"onset": [1.4]}
    # Retrieval is dominant here, but its C is lost to rounding.
    glass = model.trace(alpha="0.01:0.16", T=0.05).query("m == 0 and alpha < 0.02")
    assert len(glass) and not (glass["dominant"] == True).any()  # noqa: E712


def test_a_branch_beside_the_edge_of_the_domain():
    """Tanaka's multiuser detector, whose good solution has m near 1."""
    noise, E = sp.symbols("noise E", positive=True)
    energy = E * (1 + m) / 2 - Average(sp.log(sp.cosh(E + sp.sqrt(E) * z)), z)
    model = Model(energy + sp.log(1 + 3 * (1 - m) / noise) / 6, {m: 0.5, E: None})

    def noise_at(E):
        return 1 / E - 3 * (1 - WEIGHTS @ np.tanh(E + np.sqrt(E) * Z))

    fold = -optimize.minimize_scalar(lambda E: -noise_at(E), bounds=(4, 20), options={"xatol": 1e-9}).fun
    frame = model.trace(noise="0.01:1")
    assert frame.query("event == 'fold'")["noise"].item() == pytest.approx(fold, rel=1e-9)
    assert not model.sweep(noise=0.02)["dominant"].item()


def test_an_edge_with_several_branches_on_which_an_unknown_is_tiny():
    """Ghatak and Sherrington's paramagnet has p = 2 exp(-D/T) at low T."""
    D, p, q = *sp.symbols("D p", positive=True), sp.Symbol("q", nonnegative=True)
    weight = 2 * sp.exp((p - q) / (2 * T**2) - D / T) * sp.cosh(sp.sqrt(q) * z / T)
    model = Model((p**2 - q**2) / (4 * T) - T * Average(sp.log(1 + weight), z), {q: 0.5, p: 0.7})
    cold = model.trace(T="0.02:1.2", D=1.1).query("dominant == True and T < 0.05")
    assert cold["T"].min() == 0.02 and not cold["q"].any()
    np.testing.assert_allclose(cold["p"], 2 * np.exp(-1.1 / cold["T"]), rtol=1e-6)


def test_a_branch_that_the_coarsest_quadrature_misplaces(events):
    model, point = GLM("log(1 + (y - u)**2)"), {"S": 1, "sigma": 2, "lam": 0.01}
    frame = model.trace(alpha="3:5", **point)
    assert set(frame["branch"]) == {0} and (frame["alpha"].min(), frame["alpha"].max()) == (3, 5)
    edge = frame.query("event == 'instability'")["alpha"].item()
    assert model.solve(alpha=edge * (1 + 1e-7), **point)["stability"] == pytest.approx(1, abs=1e-6)


def test_a_penalty_that_falls_for_ever_is_no_optimum():
    model, point = GLM(penalty="lam*Abs(b) + mu*b**2/2"), {"S": 1, "sparsity": 0.1, "sigma": 0.2, "lam": 0.2}
    for rows in (0.6, 1.1):  # the least eigenvalue of X'X is 0, and then (sqrt(1.1) - 1)**2 = 0.002
        with pytest.raises(UnsolvedError, match="falls without limit"):
            model.solve(alpha=rows, mu=-0.04, **point)
    assert model.solve(alpha=3, mu=-0.04, **point)["slope"] > model.solve(alpha=3, mu=0, **point)["slope"]


def test_a_solution_pressed_against_a_bound_does_not_lengthen_the_steps(events):
    h, entropy = sp.Symbol("h", real=True), -sum(x * sp.log(x) for x in ((1 + m) / 2, (1 - m) / 2))
    model = Model(-(m**3) / 3 - h * m - T * entropy, {m: 0.9}, bounds={m: (-1, 1)})
    for field in np.linspace(0.16, 0.173, 8):
        turns = [
            optimize.brentq(
                lambda x, h=field: 2 * x * (1 - x * x) * np.arctanh(x) - x * x - h, *ends, xtol=1e-15
            )
            for ends in ((0.1, 3**-0.5), (3**-0.5, 0.99))
        ]
        assert events(model.trace(T="0.02:1", h=field), "T")["fold"] == sorted(
            2 * x * (1 - x * x) for x in turns
        )


def test_a_deeper_solution_all_but_on_a_bound_is_not_overlooked():
    q, r = sp.symbols("q r", positive=True)
    chance = sp.erfc(z * sp.sqrt(q / (2 * (1 - q + 0.05**2)))) / 2
    weights = r * (1 + q) / 2 - Average(sp.log(2 * sp.cosh(r + sp.sqrt(r) * z)), z)
    energy = weights - 2 * alpha * Average(chance * sp.log(chance), z)
    found = Model(energy, {q: 0.5, r: None}, bounds={q: (0, 1)}).solve(alpha=1.45)
    chances = np.maximum(stats.norm.sf(Z / 0.05), 1e-300)
    assert -2 * 1.45 * WEIGHTS @ (chances * np.log(chances)) < found["free_energy"]  # that of q = 1
    assert found["dominant"] is not True


def test_nothing_is_called_dominant_beside_an_edge_that_rounding_hides():
    """Gyorgyi's binary perceptron generalises perfectly from alpha = 1.245, before its other solution ends."""
    e, r = sp.Symbol("e", nonnegative=True), sp.Symbol("r", positive=True)
    chance = sp.erfc(z * sp.sqrt((1 - e) / (2 * e))) / 2
    weights = r * (2 - e) / 2 - Average(sp.log(2 * sp.cosh(r + sp.sqrt(r) * z)), z)
    model = Model(weights - 2 * alpha * Average(chance * sp.log(chance), z), {e: 0.5, r: None})
    frame = model.trace(alpha="1.3:2")
    assert frame.query("event == 'fold'")["alpha"].item() == pytest.approx(1.493, abs=5e-4)
    assert True not in list(frame.query("e > 0")["dominant"])
    assert model.solve(alpha=1.4)["dominant"] is not True
