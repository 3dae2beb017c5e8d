"""From the replicated partition function to the free energy of `stated.py`."""

import sympy as sp

from symrep.models.glm.energy import V, Vh, alpha, qh
from symrep.models.glm.stated import StatedModel, mh
from symrep.models.regression import coefficients
from symrep.models.regression.coefficients import b
from symrep.models.regression.rows import u, y, z
from symrep.presentation.derivation import Step, named
from symrep.symbolic.replica import BorderedMatrix, ReplicaMatrix
from symrep.symbolic.replica_limits import (
    replica_limit,
    replicated_average,
    replicated_integral,
    zero_temperature,
)

n, beta, p = sp.symbols("n beta p", positive=True)
# Without assumptions, these differ from any parameter of the same name in a formula.
Q, Qtilde, qtilde, mtilde, i, j = sp.symbols("Q Qtilde qtilde mtilde i j")
C, Ctilde, Psi, trace, log_Zb, log_Zy = sp.symbols("C Ctilde Psi T Psi_b Psi_y")

CONJUGATES = BorderedMatrix(0, -mtilde, ReplicaMatrix(n, Qtilde, -qtilde))
ACTION = trace / 2 + log_Zb + alpha * log_Zy


def overlaps(model: StatedModel) -> BorderedMatrix:
    """Of the truth and n replicas. They are also the covariance of one row's true and fitted fields."""
    return BorderedMatrix(model.side.signal**2, model.m, ReplicaMatrix(n, Q, model.q))


def coefficient_integral(model: StatedModel) -> sp.Expr:
    """Psi_b: the log of the integral over one coefficient's replicas."""
    side = model.side
    log_weight = -beta * side.cost - CONJUGATES.edge * side.covariance.coupling * side.truth * b
    return side.mean(
        sp.log(replicated_integral(log_weight, b, side.eigenvalue * CONJUGATES.block, coefficients.z))
    )


def row_integral(model: StatedModel) -> sp.Expr:
    """Psi_y: the log of the mean weight of one row."""
    covariance = overlaps(model).block if model.teacher.is_clustered else overlaps(model).conditional()
    replicated = replicated_average(-beta * model.loss(u, y), u, covariance, z, mean=model.mean_field)
    return sp.log(model.over_responses(replicated))


def scalings(model: StatedModel) -> list[sp.Equality]:
    return [
        sp.Eq(Q - model.q, V / beta),
        sp.Eq(Qtilde + qtilde, beta * Vh),
        sp.Eq(qtilde, beta**2 * qh),
        sp.Eq(mtilde, beta * mh),
    ]


_BLOCKS = Step(
    "Blocks of coefficients",
    "The replica calculation is the one that is printed without groups, but for `Psi_b`, which is now the integral "
    "over a whole block. At zero temperature it becomes a minimum over that block, whose field is a Gaussian vector "
    "with the variance `qh + mh**2*s2` in each entry, where `s2` is that of the true entries. The penalty sees only "
    "the length `b`, so the block lies along its field, whose standardised length `chi` has the chi law.",
    [],
)


def steps(model: StatedModel) -> list[Step]:
    if model.side.population.group > 1:
        return [_BLOCKS]
    pieces = {
        trace: CONJUGATES.dot(overlaps(model)),
        log_Zb: coefficient_integral(model),
        log_Zy: row_integral(model),
    }
    symmetric = replica_limit(ACTION.xreplace(pieces), n)
    ground_state = zero_temperature(-symmetric, beta, scalings(model), eliminate=[Q, Qtilde, qtilde, mtilde])
    u_i, y_i, b_j = sp.symbols("u_i y_i b_j", real=True)
    objective = sp.Sum(model.loss(u_i, y_i), (i, 1, alpha * p)) + sp.Sum(
        model.side.cost.xreplace({b: b_j}), (j, 1, p)
    )
    weighted = ", weighted by the covariance, whose eigenvalues are `a`" * model.side.correlated
    if model.side.population.activation:
        weighted = (
            ", weighted by the features' covariance. Taken as given: they act as Gaussian rows, whose eigenvalues are "
            "linear in those of the mixing matrix, `s`"
        )
    fields = (
        "Given its label `y`, a row is Gaussian, so its `n` fitted fields are too. Their mean and covariance come from"
        if model.teacher.is_clustered
        else "The rows are Gaussian, so one row's true field and its `n` fitted fields are too. Their covariance is"
    )
    return [
        Step(
            "The partition function",
            "The estimate `b` has `p` coefficients, and gives row `i` the fitted field `u_i`. It is the ground "
            "state of `Z` as the inverse temperature `beta` grows. The mean of `log(Z)` over the data is the limit "
            "of `log(Z_n)/n` as `n` -> 0, where `Z_n` is the mean of `Z**n`.",
            [named("Z", sp.Integral(sp.exp(-beta * objective), b))],
        ),
        Step(
            "The replicated partition function",
            f"{fields} the matrix of overlaps between the truth and the replicas of `b`{weighted}. Fixing it with "
            "a conjugate matrix makes `Z_n` an integral over both, `C` and `Ctilde`. `T` is the trace of their "
            "product, `Psi_b` comes from one coefficient and `Psi_y` from one row. Taken as given: "
            "steepest descent before `n` -> 0.",
            [named("Z_n", sp.Integral(sp.exp(p * Psi), C, Ctilde)), sp.Eq(Psi, ACTION)],
        ),
        Step(
            "Replica-symmetric matrices",
            f"Taken as given: each replica has the overlap `{model.m}` with the truth, `Q` with itself and "
            f"`{model.q}` with any other, whose conjugates are `-mtilde`, `Qtilde` and `-qtilde`"
            + ", and all share one intercept" * model.teacher.has_intercept
            + ". A Gaussian `z` then decouples the replicas in each integral."
            + " `xi` is the standardised true field." * (not model.teacher.is_clustered),
            [sp.Eq(name, piece, evaluate=False) for name, piece in pieces.items()],
        ),
        Step(
            "The limit n -> 0",
            "`Psi/n` tends to `Psi_RS`. The limit is taken under the averages.",
            [named("Psi_RS", symmetric)],
        ),
        Step(
            "Zero temperature",
            "With these scalings, which are taken as given, `-Psi_RS/beta` tends to the free energy as `beta` "
            "grows. By Laplace's method the log of each integral becomes a minimum.",
            [*scalings(model), named("free_energy", ground_state)],
        ),
    ]
