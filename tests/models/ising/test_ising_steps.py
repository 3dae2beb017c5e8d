"""Each stage of the Ising derivation against the forms printed by Meng, Obuchi and Kabashima."""

import mpmath
import sympy as sp

from symrep import Average, Minimum, Root, replica_limit
from symrep.models.ising import energy, steps
from symrep.models.ising.energy import E, F, H, K, M, N, Q, R, chi, eta, lam, w, z
from symrep.models.ising.losses import margin_loss
from symrep.models.ising.steps import G, G_prime, Qhat, Rhat, beta, n, q, qhat, r, rhat

THRESHOLD = lam * M / sp.sqrt(N)


def same(first, second):
    return sp.expand(first - second) == 0


def test_the_rotation_average_is_53():
    printed = G(-(Qhat + qhat - n * qhat) * (R - r + n * r)) + (n - 1) * G(-(Qhat + qhat) * (R - r))
    assert same(steps.rotation_average(), printed)


def test_the_limit_of_54():
    x = -(Qhat + qhat) * (R - r)
    exponent = -(Rhat + rhat) * w**2 / 2 + sp.sqrt(rhat) * z * w - beta * THRESHOLD * sp.Abs(w)
    printed = (
        (qhat * (R - r) - (Qhat + qhat) * r) * G_prime(x)
        + G(x)
        + (Rhat * R + rhat * r + Qhat * Q + qhat * q) / 2
        + Average(sp.log(sp.Integral(sp.exp(exponent), (w, -sp.oo, sp.oo))), z)
    )
    assert same(replica_limit(steps.log_volume(), n), printed)


def test_the_entropy_is_56():
    least = Minimum(K * w**2 / 2 - sp.sqrt(H) * z * w + THRESHOLD * sp.Abs(w), w)
    printed = (
        (F * eta - E * R) * G_prime(-E * eta) + (E * Q - F * chi + K * R - H * eta) / 2 - Average(least, z)
    )
    assert same(steps.ground_state(replica_limit(steps.log_volume(), n)), printed)


def test_the_chain_ends_at_the_free_energy_that_is_solved():
    loss = margin_loss("logistic")
    entropy, xi = (equation.rhs for equation in steps.steps(loss)[3].expressions[-2:])
    solved = energy.system(loss).free_energy
    [root] = solved.atoms(Root)
    assert same((xi - entropy).xreplace({G_prime(-E * eta): root / 2}), solved)


def test_the_root_is_twice_the_slope_of_52():
    eigenvalues, x = [0.4, 0.9, 1.7], -0.3

    def printed(x):
        level = mpmath.findroot(lambda L: sum(1 / (L - gamma) for gamma in eigenvalues) / 3 - x, 1 / x + 1)
        return -sum(mpmath.log((level - gamma) * x) for gamma in eigenvalues) / 6 + level * x / 2 - 0.5

    [root] = energy.entropy(tabulated=True).atoms(Root)
    mean = root.body
    at = {E: 1, eta: -x, root.variable: 2 * mpmath.diff(printed, x, h=1e-5)}
    assert abs(sum(mean.body.subs(at | {mean.variable: gamma}) for gamma in eigenvalues)) < 1e-8
