import numpy as np
import pytest
from scipy import optimize

from symrep.fitting.refits import Priors, refit

N = 5


def table(M):
    rng = np.random.default_rng(0)
    return np.where(
        rng.normal(size=M) + rng.normal(size=(N, M)) > np.linspace(0, 2, N)[:, None], 1, -1
    ).astype(np.int8)


def log_likelihood(spins, x):
    """Of node 0, with its field in place of the coupling to itself."""
    return -np.logaddexp(0, -2 * spins[0] * (x[0] + x[1:] @ spins[1:])).sum()


def maximum(objective, start):
    return optimize.minimize(lambda x: -objective(x), start, method="BFGS", jac="3-point", tol=1e-9)


@pytest.mark.parametrize("is_separated", [False, True])
def test_firths_objective_is_maximised(is_separated):
    spins = table(150)
    if is_separated:
        spins[0] = np.maximum(spins[0], spins[3])
    design = np.vstack([np.ones(150), spins[1:]])

    def objective(x):
        return (
            log_likelihood(spins, x) + np.linalg.slogdet(design / np.cosh(x @ design) ** 2 @ design.T)[1] / 2
        )

    fit = refit(spins, True, ~np.eye(N, dtype=bool), 1e-8)
    assert fit.converged.all()
    assert np.r_[fit.fields[0], fit.couplings[0, 1:]] == pytest.approx(
        maximum(objective, np.zeros(N)).x, abs=1e-5
    )


@pytest.mark.parametrize("j", [2, 4])
def test_the_derivatives_are_those_of_the_profile_inside_and_outside_the_support(j):
    spins, support = table(400), np.zeros((N, N), bool)
    support[0, 1:4] = True
    fit = refit(spins, True, support, 1e-9, priors=Priors(np.full((N, N), 3.0), np.full((N, N), 20.0)))
    others = [k for k in (1, 2, 3) if k != j]

    def profile(coupling):
        def objective(free):
            x = np.zeros(N)
            x[[0, *others]], x[j] = free, coupling
            return log_likelihood(spins, x) + np.sum(3 * free[1:] - 10 * free[1:] ** 2)

        return -maximum(objective, np.zeros(1 + len(others))).fun

    steps = np.linspace(-0.06, 0.06, 7)
    _, first, second, third, *_ = np.polynomial.polynomial.polyfit(
        steps, [profile(fit.couplings[0, j] + step) for step in steps], 6
    )
    found = fit.scores[0, j], fit.information[0, j], fit.thirds[0, j]
    assert found == pytest.approx((first, -2 * second, -6 * third), rel=1e-3)
