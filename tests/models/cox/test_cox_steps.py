"""Each stage of the Cox derivation against the forms printed by Sheikh and Coolen."""

import pytest
import sympy as sp

from symrep import Average, Cox, Minimum, replica_limit
from symrep.models.cox import steps
from symrep.models.cox.energy import (
    SLOPE,
    Delta,
    L,
    Outcome,
    S_tilde,
    coefficient_side,
    f,
    g,
    m,
    u2,
    v,
    w,
    x,
    xi,
    y0,
    z,
    zeta,
)
from symrep.models.cox.steps import C, D, S, b2, c, c0, d, d0, eta, gamma, n
from symrep.models.regression.covariances import SPECTRUM, a
from symrep.models.regression.population import Population

C00 = S_tilde**2
DENOMINATOR = 2 * eta * gamma + (D - d) * a


def integrand(expression):
    """For an expression that is linear in its averages over the same laws, what it is the mean of."""
    return expression.replace(
        lambda node: isinstance(node, Average) and node.body != a, lambda node: node.body
    ).replace(Minimum, lambda body, variable, *ends: sp.Function("least")(sp.expand(body), variable, *ends))


def same(first, second):
    return sp.simplify(sp.expand_log(integrand(first) - integrand(second), force=True)) == 0


def test_the_determinant_is_3_6():
    log_det = steps.OVERLAPS.log_det()
    printed = ((C + (n - 1) * c) * C00 - n * c0**2) * (C - c) ** (n - 1)
    assert same(sp.exp(log_det).subs(n, 3), printed.subs(n, 3))
    assert same(steps.OVERLAPS.det(), printed)
    assert same(replica_limit(log_det - sp.log(C00), n), sp.log(C - c) + (c - c0**2 / C00) / (C - c))


def test_the_inverse_is_3_7_and_3_8():
    inverse, minor = steps.OVERLAPS.inverse(), C00 * (C + (n - 1) * c) - n * c0**2
    b = (c0**2 - c * C00) / (minor * (C - c))
    assert same(inverse.corner, (C + (n - 1) * c) / minor)
    assert same(inverse.edge, -c0 / minor)
    assert same(inverse.block.off_diagonal, b)
    assert same(inverse.block.diagonal, b + 1 / (C - c))


def spectral_terms():
    """(3.11) less (3.10)."""
    return d0**2 * a**2 * b2 / DENOMINATOR - sp.log(2 * eta * gamma / a + D - d) - d * a / DENOMINATOR


def test_the_gaussian_integral_is_3_10_and_3_11():
    expected = (sp.log(2 * sp.pi) + spectral_terms()) / 2 + eta * gamma * S**2
    assert same(replica_limit(steps.ridge_integral(), n), expected)


def test_the_limit_is_the_papers_psi_rs():
    psi = steps.symmetric_action(steps.ridge_integral(), Outcome())
    [logarithm] = [node for node in psi.atoms(sp.log) if node.has(sp.Integral)]
    braces = 2 * d0 * c0 + D * C - d * c + sp.log(2 * sp.pi) + 2 * eta * gamma * S**2 + spectral_terms()
    assert same(psi, -zeta * braces / 2 - logarithm)

    def log_p(predictor):  # (2.8), as a density in x, with Lambda = exp(L)
        return sp.log(SLOPE) + L + predictor - sp.exp(L + predictor)

    y = sp.Symbol("y", real=True)
    predictor = y * sp.sqrt(C - c) + z * sp.sqrt(c - c0**2 / C00) + y0 * c0 / S_tilde
    ratio = log_p(predictor) - (x + S_tilde * y0 - sp.exp(x + S_tilde * y0))
    printed = sp.exp(gamma * ratio - y**2 / 2) / sp.sqrt(2 * sp.pi)
    [integral] = logarithm.atoms(sp.Integral)
    ours = logarithm.args[0].xreplace({integral: integral.function}).xreplace({xi: L + predictor, Delta: 1})
    assert sp.simplify(ours * sp.sqrt(C - c) / printed) == 1


def test_the_zero_temperature_limit_of_psi_rs():
    h = w * y0 + v * z + L
    row = Minimum((xi - h) ** 2 / (2 * u2) + sp.exp(xi) - Delta * xi, xi) - Delta * sp.log(SLOPE)
    truth = Delta * (x + S_tilde * y0) - sp.exp(x + S_tilde * y0)
    ridge = -Average((m**2 * a**2 * b2 - f * a) / (2 * (2 * eta + g * a)), a, SPECTRUM) - eta * S**2
    expected = zeta * (m * w * S_tilde - g * (v**2 + w**2) / 2 - f * u2 / 2 + ridge) + row + truth
    assert same(steps.ground_state(steps.symmetric_action(steps.ridge_integral(), Outcome())), expected)


def laws(expression):
    return {
        (node.variable, sp.expand(node.law.density(x)) if node.variable == x else node.law)
        for node in expression.atoms(Average)
    }


@pytest.mark.parametrize("options", [{}, {"spectrum": "0.2,1.8"}, {"penalty": "c*Abs(b) + a*b**2"}])
def test_the_chain_ends_at_the_free_energy_that_is_solved(options):
    model = Cox(**options)
    end = model.steps()[-1].expressions[-1].rhs
    assert same(end, model.free_energy)
    assert laws(end) == laws(model.free_energy)


def test_the_general_penalty_agrees_with_the_papers_ridge():
    side = coefficient_side(Cox().penalty, Population(is_correlated=True))
    closed = integrand((side.free_energy - side.true_penalty).doit())
    closed = closed.xreplace({symbol: eta for symbol in closed.free_symbols if symbol.name == "eta"})
    assert same(closed, -(m**2 * a**2 * S**2 - f * a) / (2 * (2 * eta + g * a)) - eta * S**2)
