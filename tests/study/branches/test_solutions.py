"""What `solve` and `--find` know of several solutions."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import symrep
from symrep import InputError, Model, UnsolvedError


@settings(max_examples=40)
@given(st.floats(-1, 2), st.floats(-3, 1), st.floats(-0.5, 0.5).map(lambda x: round(x, 3)))
def test_all_are_the_real_roots_of_a_polynomial(landau, a, b, h):
    slope = np.polynomial.Polynomial([-h, a, 0, b, 0, 1])
    roots = slope.roots()
    assume(abs(slope.deriv()(roots)).min() > 1e-3)
    roots = np.sort(roots[roots.imag == 0].real)
    frame = landau.sweep(a=a, b=b, h=h, all=True).sort_values("m")
    assert list(frame["m"]) == pytest.approx(list(roots), abs=1e-8)
    assert list(frame["stable"]) == list(slope.deriv()(roots) > 0)
    energies = slope.integ()(roots)
    assert list(frame["dominant"]) == list(energies < energies.min() + 1e-11)

    one = landau.solve(a=a, b=b, h=h)
    [same] = frame[np.isclose(frame["m"], one["m"], atol=1e-8)].itertuples()
    assert one["stable"] and same.stable and one["dominant"] == same.dominant


def test_an_unstable_twin_is_found_past_a_fold(hopfield):
    frame = hopfield.sweep(alpha=0.06, T=0.3, all=True)
    assert list(frame["stable"]) == [True, True, True, False, False]
    assert frame["m"].sum() == pytest.approx(0, abs=1e-8)


def test_a_start_on_an_unstable_solution_leads_to_a_stable_one(magnet):
    found = magnet.solve(beta=2, h=0, start={"m": 0})
    assert abs(found["m"]) == pytest.approx(0.957504024077, rel=1e-9)
    assert found["stable"] and found["dominant"]


def test_a_long_sweep_keeps_to_its_branch_until_that_ends(magnet):
    frame = magnet.sweep(beta=2, h=np.linspace(-0.5, 0.5, 900))
    spinodal = np.sqrt(0.5) - np.arctanh(np.sqrt(0.5)) / 2
    assert list(frame["m"] > 0) == list(frame["h"] > spinodal)
    assert list(frame["dominant"]) == list(frame["m"] * frame["h"] > 0)


def test_bounds_choose_among_solutions_and_refuse_a_start():
    x, a = sp.symbols("x a", real=True)
    model = Model(-sp.cos(a * x), {x: 5}, bounds={x: (4, 11)})
    frame = model.sweep(a=1, all=True)
    assert list(frame["x"]) == pytest.approx([2 * np.pi, 3 * np.pi])
    with pytest.raises(InputError, match="between 4 and 11"):
        model.solve(a=1, start={"x": 0})


def test_find_says_where_a_result_jumps(magnet):
    with pytest.raises(UnsolvedError, match=r"m jumps past 0\.2, .* -0\.26641998"):
        magnet.find("h", where={"m": 0.2}, beta=2)


def test_find_sees_the_peak_of_double_descent_and_the_smallest_root():
    def risk(alpha, lam, noise):
        V = (1 - alpha - lam + np.sqrt((alpha + lam - 1) ** 2 + 4 * lam)) / (2 * lam)
        gain = alpha / (1 + V)
        return (lam**2 + gain * noise / (1 + V)) / ((gain + lam) ** 2 - gain / (1 + V))

    model, alphas = symrep.GLM(), np.linspace(0.9999, 1.0001, 200_001)
    top = model.find("alpha", maximize="mse", S=1, sigma=0.01, lam=1e-10)
    assert top["mse"] == pytest.approx(risk(alphas, 1e-10, 1e-4).max(), rel=1e-7)
    first = model.find("alpha", where={"mse": 0.8}, S=1, sigma=0.5, lam=1e-3)
    assert risk(first["alpha"], 1e-3, 0.25) == pytest.approx(0.8)
    assert (risk(np.linspace(1e-3, 0.999 * first["alpha"], 500), 1e-3, 0.25) > 0.8).all()


@pytest.fixture(scope="module")
def valley():
    """Rosenbrock's, through an unknown. Searches of one parameter at a time would crawl along it."""
    x, (a, b) = sp.Symbol("x", real=True), sp.symbols("a b", positive=True)
    return Model((x - a**2) ** 2 / 2, {x: 1}, {"risk": 1 + (2 - a) ** 2 + 100 * (b - x) ** 2})


def test_several_parameters_are_optimised_together(valley):
    best = valley.find(["a", "b"], minimize="risk")
    assert (best["a"], best["b"], best["risk"]) == pytest.approx((2, 4, 1), rel=1e-6)


def test_the_derived_gradient_follows_the_solution(valley):
    gradient = valley.theory.with_slopes(("a", "b"), "risk").gradient(valley.solve(a=1.5, b=2), {})
    assert list(gradient) == pytest.approx([-1 + 200 * 0.25 * 3, -200 * 0.25])


def test_one_target_fixes_one_parameter(valley):
    with pytest.raises(InputError, match="only with minimize or maximize"):
        valley.find("a,b", where={"risk": 2})


def test_unknowns_that_hold_each_other_linearly_are_solved_for_together():
    """Two sublattices, in a free energy whose stable solutions are saddles."""
    (a, b, K), beta = sp.symbols("a b K", real=True), sp.Symbol("beta", positive=True)
    fields = [beta * (K * a - b), beta * (K * b - a)]
    model = Model(
        K * (a**2 + b**2) / 2 - a * b - sum(sp.log(sp.cosh(x)) for x in fields) / beta, {a: 1, b: -1}
    )
    assert [equation.rhs for equation in model.equations] == [sp.tanh(field) for field in fields]
    frame = model.sweep(beta=1.5, K=0.5, all=True)
    assert list(frame["stable"]) == [True, True, False] and frame["a"][2] == 0


def test_find_locates_a_critical_point(landau):
    assert landau.find("a", where={"m": 0}, b=1, h=0, a=[-0.7, 1.1])["a"] == pytest.approx(0, abs=1e-12)
