"""The quadratic loss gives (19) of Meng, Obuchi and Kabashima, line by line and symbolically."""

import pytest
import sympy as sp

from symrep import Average, Root
from symrep.models.ising import energy
from symrep.models.ising.energy import K0, E, F, H, J, K, M, N, Q, R, chi, d, eta, gamma, lam
from symrep.models.ising.losses import margin_loss
from symrep.symbolic.named import inlined

# The paper's Lambda, and its means of 1/(Lambda - gamma) and of the square of that.
Lambda, first, second = sp.symbols("Lambda first second", real=True)
alpha, t = M / N, sp.tanh(K0)
# The mean of (s0 - sum_j s_j J)**2, over d neighbours that agree with s0 independently with mean t.
misfit = 1 - 2 * d * J * t + J**2 * (d + d * (d - 1) * t**2)
tail = sp.erfc(lam * M / sp.sqrt(2 * H * N))
density = sp.exp(-(lam**2) * M**2 / (2 * H * N)) / sp.sqrt(2 * sp.pi)
PAPER = {
    E: alpha / (1 + chi),
    F: alpha / (1 + chi) ** 2 * (misfit + Q),
    R: ((H + lam**2 * M**2 / N) * tail - 2 * lam * M * sp.sqrt(H / N) * density) / K**2,
    Q: F / E**2 + R * Lambda - (-E * R + F * eta) * eta / second,
    K: E * Lambda + 1 / eta,
    chi: 1 / E + eta * Lambda,
    H: R / eta**2 + F * Lambda + (-E * R + F * eta) * E / second,
    eta: tail / K,
}


@pytest.fixture(scope="module")
def derived():
    system = energy.system(margin_loss("quadratic"), tabulated=True)
    return {condition.unknown: condition.value for condition in system.conditions}


def in_the_papers_terms(expression):
    def mean(body, variable, law):
        inverse = sp.Dummy()
        powers = sp.Poly(sp.cancel(body.subs(gamma, Lambda - 1 / inverse)), inverse).all_coeffs()[::-1]
        assert len(powers) <= 3
        return sum(c * moment for c, moment in zip(powers, (1, first, second), strict=False))

    plain = inlined(expression).replace(Root, lambda *_: Lambda + 1 / (E * eta)).doit()
    return plain.replace(Average, mean)


@pytest.mark.parametrize("unknown", PAPER, ids=str)
def test_each_explicit_line(derived, unknown):
    assert sp.simplify(in_the_papers_terms(derived[unknown]).subs(first, -E * eta) - PAPER[unknown]) == 0


def test_the_line_that_defines_lambda(derived):
    [root] = derived[K].atoms(Root)
    condition = in_the_papers_terms(root.body.subs(root.variable, Lambda + 1 / (E * eta)))
    assert sp.solve(condition, first) == [-E * eta]


def test_the_soft_threshold(derived):
    """The energy rises with J's square, so where this zero is negative the least is at J = 0."""
    slope = sp.expand(in_the_papers_terms(derived[J]))
    zero = -slope.subs(J, 0) / slope.coeff(J)
    assert J.is_nonnegative
    assert sp.simplify(zero - (t - lam * (1 + chi)) / (1 + (d - 1) * t**2)) == 0
    assert sp.simplify(slope.coeff(J) - alpha * d * (1 + (d - 1) * t**2) / (1 + chi)) == 0
