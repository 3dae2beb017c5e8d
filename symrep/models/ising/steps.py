"""From the replicated partition function to the free energy that is solved.

Equation numbers are those of Meng, Obuchi and Kabashima, "Ising model selection using l1-regularized linear
regression: a statistical mechanics analysis".
"""

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.ising import energy
from symrep.models.ising.energy import E, F, H, J, K, Q, R, chi, d, eta, lam, w, y, z
from symrep.presentation.derivation import Step, named
from symrep.symbolic.replica import ReplicaMatrix
from symrep.symbolic.replica_limits import (
    replica_limit,
    replicated_average,
    replicated_integral,
    zero_temperature,
)

n, beta = sp.symbols("n beta", positive=True)
# Without assumptions, these differ from any parameter of the same name in a loss.
q, r, Qhat, qhat, Rhat, rhat = sp.symbols("q r Qhat qhat Rhat rhat")

OVERLAPS, PLAIN_OVERLAPS = ReplicaMatrix(n, Q, q), ReplicaMatrix(n, R, r)
CONJUGATES, PLAIN_CONJUGATES = ReplicaMatrix(n, Qhat, -qhat), ReplicaMatrix(n, Rhat, -rhat)
SCALINGS = [
    sp.Eq(Qhat + qhat, beta * E),
    sp.Eq(qhat, beta**2 * F),
    sp.Eq(Rhat + rhat, beta * K),
    sp.Eq(rhat, beta**2 * H),
    sp.Eq(beta * (Q - q), chi),
    sp.Eq(beta * (R - r), eta),
]
G_prime = sp.Function("G'")


class G(sp.Function):
    """The function (52) of the spins' covariance spectrum."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return G_prime(*self.args)


def rotation_average() -> sp.Expr:
    """(53): the average over the covariance's eigenvectors."""
    return (-CONJUGATES @ PLAIN_OVERLAPS).trace(G)


def log_volume() -> sp.Expr:
    """The log of (54), over N: the couplings of the spins that are not neighbours."""
    constraints = (CONJUGATES.dot(OVERLAPS) + PLAIN_CONJUGATES.dot(PLAIN_OVERLAPS)) / 2
    couplings = replicated_integral(-beta * energy.threshold * sp.Abs(w), w, PLAIN_CONJUGATES, z)
    return constraints + rotation_average() + sp.log(couplings)


def log_sample(loss: Formula, has_fields: bool = False) -> sp.Expr:
    """The log of (37): one sample, with the penalty on the true neighbours."""
    margins = replicated_average(-beta * loss(y), y, OVERLAPS, z, mean=energy.margin(has_fields))
    return sp.log(energy.over_neighbours(margins, has_fields)) - n * beta * lam * d * J


def ground_state(action: sp.Expr) -> sp.Expr:
    return zero_temperature(action, beta, SCALINGS, eliminate=[q, r, Qhat, qhat, Rhat, rhat])


def steps(loss: Formula, has_fields: bool = False) -> list[Step]:
    volume, sample = replica_limit(log_volume(), n), replica_limit(log_sample(loss, has_fields), n)
    return [
        Step(
            "The replicated partition function (given)",
            "Equations (37) and (54) of Meng, Obuchi and Kabashima, at inverse temperature `beta`: the mean of "
            "`Z**n` is `I**N*L**M`. `Q` and `q` are the replicas' overlaps weighted by the spins' covariance, "
            "`R` and `r` the plain ones, and hats mark their conjugates. "
            "Taken as given: a paramagnet, a Gaussian field "
            "from the spins that are not neighbours, uniformly random eigenvectors of the covariance "
            "(which bring in `G`), steepest descent, and a saddle point that is symmetric in the replicas.",
            [],
        ),
        Step(
            "Replica-symmetric matrices",
            "The average over eigenvectors is the trace of `G` of a product of two such matrices, (53). A "
            "Gaussian `z` decouples the replicas in each integral. Of the `d` neighbours, `k` agree with the spin.",
            [
                sp.Eq(sp.log(sp.Symbol("I")), log_volume(), evaluate=False),
                sp.Eq(sp.log(sp.Symbol("L")), log_sample(loss, has_fields), evaluate=False),
            ],
        ),
        Step(
            "The limit n -> 0",
            "Each logarithm is divided by `n`. The limit is taken under the averages.",
            [named("Psi_I", volume), named("Psi_L", sample)],
        ),
        Step(
            "Zero temperature",
            "With the scalings (55), which are taken as given, `Psi_I/beta` tends to the entropy term (56) and "
            "`-M*Psi_L/(N*beta)` to the energy term (45). By Laplace's method the log of each integral becomes "
            "a minimum. The free energy is `xi - S`.",
            [
                *SCALINGS,
                named("S", ground_state(volume)),
                named("xi", ground_state(-energy.alpha * sample)),
            ],
        ),
        Step(
            "The spectrum (given)",
            "By (52), twice the slope of `G` at `x` is the `r` at which `(gamma - r)/(1 + x*(r - gamma))` averages "
            "to 0 over the covariance's eigenvalues `gamma`. That root takes its place in the free energy.",
            [],
        ),
    ]
