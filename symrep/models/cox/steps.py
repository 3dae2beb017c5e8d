"""From the replicated action to the free energy that is solved.

Equation numbers are those of Sheikh and Coolen, "Analysis of overfitting in the regularized Cox model".
"""

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.cox import energy
from symrep.models.cox.energy import SLOPE, Delta, L, Outcome, S_tilde, f, g, m, u2, v, w, x, xi, y0, z, zeta
from symrep.models.regression import coefficients
from symrep.models.regression.coefficients import CoefficientSide, b
from symrep.models.regression.covariances import SPECTRUM, a
from symrep.models.regression.population import Population
from symrep.presentation.derivation import Step, named
from symrep.symbolic.nodes import Average, substitute
from symrep.symbolic.replica import BorderedMatrix, ReplicaMatrix
from symrep.symbolic.replica_limits import (
    replica_limit,
    replicated_average,
    replicated_integral,
    zero_temperature,
)

n, gamma, eta, S = sp.symbols("n gamma eta S", positive=True)
# Without assumptions, these differ from any parameter of the same name in a penalty.
C, c, c0, D, d, d0, D00 = sp.symbols("C c c0 D d d0 D00")
b2 = sp.Function("b2", positive=True)(a)  # the mean square of the true coefficients along an eigenvector
trace, log_det, log_Zb, log_Zy = sp.symbols("T logdet_C logZ_b logZ_y")

OVERLAPS = BorderedMatrix(S_tilde**2, c0, ReplicaMatrix(n, C, c))
CONJUGATES = BorderedMatrix(D00, d0, ReplicaMatrix(n, D, d))
SCALINGS = [
    sp.Eq(c0, w * S_tilde),
    sp.Eq(c, v**2 + w**2),
    sp.Eq(C - c, u2 / gamma),
    sp.Eq(D - d, gamma * g),
    sp.Eq(d, gamma**2 * f),
    sp.Eq(d0, -gamma * m),
]
_LOG_2PI = sp.log(2 * sp.pi)

# (2.18), with its two integrals named and the true coefficients' penalty taken into the first.
ACTION = (
    -zeta * (trace - D00 * S_tilde**2) / 2 + (n + 1) * _LOG_2PI / 2 + log_det / 2 - zeta * log_Zb - log_Zy
)


def ridge_integral() -> sp.Expr:
    """logZ_b for the ridge penalty, where the integral is Gaussian: (2.16)."""
    precision = 2 * eta * gamma / a + CONJUGATES.block
    body = a * b2 * d0**2 * precision.inverse().total() - precision.log_det()
    return n * _LOG_2PI / 2 + n * eta * gamma * S**2 + Average(body, a, SPECTRUM) / 2


def penalty_integral(side: CoefficientSide) -> sp.Expr:
    """logZ_b for any penalty, one coefficient at a time."""
    log_weight = -gamma * side.penalty(b) - d0 * side.eigenvalue * side.truth * b
    replicated = replicated_integral(log_weight, b, side.eigenvalue * CONJUGATES.block, coefficients.z)
    return side.mean(sp.log(replicated)) + n * gamma * side.true_penalty


def data_integral(outcome: Outcome) -> sp.Expr:
    """logZ_y. The variable xi is a replica's predictor plus L, the log of the fitted cumulative hazard."""
    fitted = energy.fitted_log_likelihood(xi) + Delta * sp.log(SLOPE)
    log_weight = gamma * (fitted - outcome.log_likelihood(S_tilde * y0))
    replicated = replicated_average(log_weight, xi, OVERLAPS.conditional(), z, mean=c0 * y0 / S_tilde + L)
    normalisation = (n + 1) * _LOG_2PI / 2 + OVERLAPS.log_det() / 2
    return normalisation + sp.log(outcome.mean(replicated, S_tilde))


def symmetric_action(coefficient_integral: sp.Expr, outcome: Outcome) -> sp.Expr:
    """Psi_RS, the limit of the action over n."""
    pieces = {
        trace: CONJUGATES.dot(OVERLAPS),
        log_det: OVERLAPS.log_det(),
        log_Zb: coefficient_integral,
        log_Zy: data_integral(outcome),
    }
    return replica_limit(ACTION.xreplace(pieces), n)


def ground_state(action: sp.Expr) -> sp.Expr:
    return zero_temperature(action, gamma, SCALINGS, eliminate=[c0, c, C, D, d, d0])


def free_energy(side: CoefficientSide, outcome: Outcome) -> sp.Expr:
    """The end of the chain."""
    return substitute(ground_state(symmetric_action(penalty_integral(side), outcome)), {S_tilde: side.signal})


def steps(hazard: str, penalty: Formula, population: Population, outcome: Outcome | None) -> list[Step]:
    side, outcome = energy.coefficient_side(penalty, population), outcome or Outcome()
    inverse, ridge = OVERLAPS.inverse(), symmetric_action(ridge_integral(), outcome)
    # The ridge that the first steps assume may be this model's own penalty.
    strength = penalty.expression / b**2
    own = {eta: strength} if strength.is_Symbol else {}
    chain = [
        Step(
            "The replicated action (given)",
            "Equation (2.18) of Sheikh and Coolen, at inverse temperature `gamma`. `C` holds the overlaps of `n` "
            "replicas and the truth, `D` their conjugates, and `T` is the trace of the product. `Z_b` integrates "
            "over one coefficient's replicas, and `Z_y` over those of one row's predictor. Taken as given: "
            "Gaussian predictors, steepest descent before `n` -> 0, and a saddle point that is symmetric in the "
            "replicas.",
            [named("Psi", ACTION)],
        ),
        Step(
            "Replica-symmetric matrices",
            "Each matrix has one value on its diagonal (`C`, `D`), one off it (`c`, `d`) and one on its border "
            "(`c0`, `d0`). `B00`, `b0`, `B` and `b` are those of the inverse of `C`: (3.6) to (3.8). The ridge penalty "
            "makes `Z_b` Gaussian. There `a` is an eigenvalue of the covariance, and `b2` the squared signal "
            "along it.",
            [
                sp.Eq(trace, CONJUGATES.dot(OVERLAPS)),
                sp.Eq(log_det, OVERLAPS.log_det()),
                named("B00", inverse.corner),
                named("b0", inverse.edge),
                named("b", sp.factor(inverse.block.off_diagonal)),
                sp.Eq(sp.Symbol("B") - sp.Symbol("b"), inverse.block.transverse),
                sp.Eq(log_Zb, ridge_integral().xreplace(own)),
            ],
        ),
        Step(
            "Decoupling the replicas",
            "Given the true predictor `S_tilde*y0` and a common Gaussian `z`, the replicas are independent. Time "
            "enters as `x`, which is `shape*log(t)`. `L` is the log of the fitted cumulative hazard, and `xi` a "
            "replica's predictor plus `L`. The paper has `Delta` = 1. Taken as given: censoring is independent of the "
            "covariates, so it only changes the law of `x` and `Delta`.",
            [sp.Eq(log_Zy, data_integral(outcome), evaluate=False)],
        ),
        Step(
            "The limit n -> 0",
            "`Psi/n` tends to the paper's `Psi_RS`. The limit is taken under the averages.",
            [named("Psi_RS", ridge.xreplace(own))],
        ),
        Step(
            "Zero temperature",
            "With these scalings, which are taken as given, `Psi_RS/gamma` has a limit as `gamma` grows. By "
            "Laplace's method the log of the integral becomes a minimum.",
            [*SCALINGS, named("F", ground_state(ridge).xreplace(own))],
        ),
        Step(
            "This model's penalty",
            "For any penalty, a Gaussian field `z` decouples the replicas in `Z_b`, and the same two limits give "
            "the free energy. Taken as given: the true coefficients are independent of the covariance's "
            "eigenvectors, and are drawn from the prior.",
            [sp.Eq(log_Zb, penalty_integral(side), evaluate=False), named("F", free_energy(side, outcome))],
        ),
    ]
    if hazard == "variational":
        ansatz = Step(
            "The variational hazard (given)",
            "Without censoring, `x` is a function of `s`, which is independent of `y0`, less a multiple of `y0`. "
            "With `L` linear in `x`, `y0` and `z` enter through one sum, which is a single Gaussian.",
            [sp.Eq(L, sp.log(sp.Symbol("k")) + energy.rho * x), sp.Eq(Delta, 1)],
        )
        chain.append(ansatz)
    return chain
