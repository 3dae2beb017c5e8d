"""The asymptotic theory, against the paper's printed equations and an independent solver."""

import math

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats

from symrep import Ising
from symrep.models.ising import complexity, energy
from symrep.models.ising.energy import E, F, H, J, K, M, N, Q, R, alpha, chi, d, eta, lam, t
from symrep.symbolic.closed import closed_form
from symrep.symbolic.named import inlined
from symrep.symbolic.nodes import Argmin, Root

QUADRATIC, LOGISTIC = Ising("quadratic", "asymptotic"), Ising("logistic", "asymptotic")
GRAPH = {"d": 3, "K0": 0.4}


# From a separate solver of the hand-reduced equations, by nested one-dimensional roots.
@pytest.mark.parametrize(
    ("model", "point", "expected"),
    [
        (
            QUADRATIC,
            {"N": 200, "M": 80, "lam": 0.1},
            {"J": 0.182128783368, "chi": 0.452355143746, "Q": 0.0910255743036, "H": 0.135667446105},
        ),
        (
            LOGISTIC,
            {"N": 200, "M": 80, "lam": 0.1},
            {"J": 0.232010397142, "R": 0.139213520925, "fpr": 0.11338458144, "c0": 136.836961171},
        ),
        (
            LOGISTIC,
            {"N": 1e12, "M": 1382, "lam": 0.2},
            {"J": 0.147213932842, "Q": 2.02530092884e-10, "fpr": 1.23319612449e-17, "c0": 37.8118399462},
        ),
        (QUADRATIC, {"N": 200, "M": 13300, "lam": 0.3}, {"Q": 1.07334943505e-304, "fpr": 5.61987303924e-300}),
        (
            QUADRATIC,
            {"N": 200, "M": 40, "lam": 0.35},
            {"J": 0.0, "chi": 0.0873291309323, "K": 0.182157800345},
        ),
    ],
)
def test_reference_values(model, point, expected):
    record = model.solve(**point, **GRAPH)
    assert {name: record[name] for name in expected} == pytest.approx(expected, rel=1e-7, abs=0)


def test_the_rate_is_known_beyond_underflow():
    record = QUADRATIC.solve(N=200, M=10**6, lam=0.3, **GRAPH)
    threshold = math.sqrt(2 * 10**6 / record["c0"])
    assert record["fpr"] == 0
    assert record["log_fpr"] == pytest.approx(math.log(2) + special.log_ndtr(-threshold), rel=1e-9)


def for_the_quadratic_loss(expression):
    """With the proximal map, which is linear, and the averages done."""

    def solved(node):
        return sp.solve(inlined(node.condition), node.variable)[0]

    explicit = expression.replace(lambda node: isinstance(node, Argmin) and node.variable == energy.y, solved)
    return closed_form(inlined(explicit))


def test_the_quadratic_loss_gives_the_papers_equations():
    """Equation (19), with the spectrum's integrals as the symbols Lambda and I2."""
    gradient = Ising(theory="asymptotic").theory.system.gradient
    Lambda, I2 = sp.symbols("Lambda I2")
    [root] = energy.entropy(tabulated=False).atoms(Root)
    x = sp.Symbol("x")
    # 2 G'(x) = Lambda - 1/x by (18), where dLambda/dx = -1/I2, at x = -E eta.
    spectral = sp.Function("r")
    free = (energy.energy(QUADRATIC.loss) - energy.entropy(tabulated=False)).xreplace(
        {root: spectral(-E * eta)}
    )

    def slope(unknown):
        found = free.diff(unknown).replace(sp.Subs, lambda _, __, at: (-1 / I2 + 1 / x**2).subs(x, at[0]))
        return for_the_quadratic_loss(found.replace(spectral, lambda at: Lambda - 1 / at))

    T, tau = t**2, lam * M / sp.sqrt(2 * H * N)
    squares = (H + lam**2 * M**2 / N) * sp.erfc(tau) - 2 * lam * M * sp.sqrt(H / N / (2 * sp.pi)) * sp.exp(
        -(tau**2)
    )
    printed = {
        Q: (E, alpha / (1 + chi)),
        chi: (F, alpha / (1 + chi) ** 2 * (1 - 2 * d * J * t + d * J**2 * (1 + (d - 1) * T) + Q)),
        K: (R, squares / K**2),
        E: (Q, F / E**2 + R * Lambda - (-E * R + F * eta) * eta / I2),
        R: (K, E * Lambda + 1 / eta),
        F: (chi, 1 / E + eta * Lambda),
        eta: (H, R / eta**2 + F * Lambda + (-E * R + F * eta) * E / I2),
        H: (eta, sp.erfc(tau) / K),
        J: (J, (t - lam * (1 + chi)) / (1 + (d - 1) * T)),
    }
    assert set(printed) == set(gradient)
    for varied, (unknown, value) in printed.items():
        # Where the spectrum does not enter, take the very equation that is compiled.
        equation = slope(varied) if varied in (E, F, R, eta) else for_the_quadratic_loss(gradient[varied])
        assert equation.has(unknown)
        assert sp.cancel(sp.expand(equation.subs(unknown, value))) == 0, varied


def test_sample_complexity_of_the_quadratic_loss_is_the_papers():
    slope, c = map(for_the_quadratic_loss, complexity.limit_equations(QUADRATIC.loss))
    c = c.subs(J, sp.solve(slope, J)[0])
    assert sp.cancel(c - 2 * (1 - t**2 + d * lam**2) / (1 + (d - 1) * t**2)) == 0  # (23)
    # (24): c0 falls as lam rises, down to its value at the largest lam that leaves J above 0.
    c0, T = c / lam**2, sp.Symbol("T", positive=True)
    assert sp.cancel(c0.diff(lam) + 4 * (1 - t**2) / (lam**3 * (1 + (d - 1) * t**2))) == 0
    assert sp.solve(slope.subs(J, 0), lam) == [t]
    assert sp.cancel(c0.subs(lam, t).subs(t, sp.sqrt(T)) - 2 / T) == 0


@settings(max_examples=25)
@given(d=st.integers(1, 12), strength=st.floats(0.1, 0.9), share=st.floats(0.05, 0.95))
def test_sample_complexity_of_the_logistic_loss(d, strength, share):
    t = strength / math.sqrt(d)
    lam, total = share * t, 2 * np.arange(d + 1) - d
    law = stats.binom.pmf(np.arange(d + 1), d, (1 + t) / 2)
    J = optimize.brentq(
        lambda J: law @ (2 * special.expit(-2 * J * total) * total) - lam * d, 0, 5, xtol=1e-14
    )
    expected = 2 * law @ (2 * special.expit(-2 * J * total)) ** 2 / lam**2
    assert LOGISTIC.solve(N=500, M=10**4, d=d, K0=math.atanh(t), lam=lam)["c0"] == pytest.approx(expected)


def test_no_number_of_samples_suffices_once_lam_exceeds_the_correlation():
    assert QUADRATIC.solve(N=200, M=400, lam=0.39, **GRAPH)["c0"] is None


def test_false_positives_turn_at_c0():
    c0, sizes = LOGISTIC.solve(N=200, M=400, lam=0.2, **GRAPH)["c0"], (1e9, 1e12)
    for share, grows in ((0.9, True), (1.1, False)):
        counts = [
            N * LOGISTIC.solve(N=N, M=round(share * c0 * math.log(N)), lam=0.2, **GRAPH)["fpr"] for N in sizes
        ]
        assert (counts[1] > counts[0]) == grows


@settings(max_examples=150)
@given(
    N=st.floats(1.7, 12),
    M=st.floats(1.5, 4.5),
    d=st.integers(1, 30),
    strength=st.floats(0.05, 0.95),
    lam=st.floats(0, 1),
)
def test_any_point_is_solved_from_nothing(N, M, d, strength, lam):
    N, M, t = round(10**N), round(10**M), strength / math.sqrt(max(d - 1, 1))
    lam = M ** (-lam / 2)
    record = QUADRATIC.solve(N=N, M=M, d=d, K0=math.atanh(t), lam=lam)
    assert record["E"] == pytest.approx(M / N - record["fpr"], rel=1e-7)
    soft = max(t - lam * (1 + record["chi"]), 0)
    assert record["J"] == pytest.approx(soft / (1 + (d - 1) * t * t), rel=1e-7, abs=1e-10)
