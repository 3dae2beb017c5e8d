"""What message passing computes for one coefficient and for one row, each as the inputs and outputs of a row kernel."""

import sympy as sp

from symrep.compiler.typed_law import TypedLaw
from symrep.models.bayes.coefficient import Coefficient, r
from symrep.models.bayes.rows.kinds import row_of
from symrep.models.bayes.rows.row import omega
from symrep.models.regression.rows import y

Statement = tuple[list[sp.Symbol], dict[str, sp.Expr]]


def of_coefficients(prior: TypedLaw) -> Statement:
    """The posterior of a coefficient that is seen as r, with the precision qh."""
    posterior = Coefficient(prior.law).posterior
    return [r], {"mean": posterior.mean, "variance": posterior.variance}


def of_rows(teacher: TypedLaw) -> Statement:
    """log Z and its derivatives in omega, for a field that is known to within the variance v."""
    row = row_of(teacher)
    log_evidence, slope = row.log_evidence, row.slope
    return [omega, y], {
        "log_evidence": log_evidence,
        "slope": slope,
        "curvature": sp.Derivative(slope, omega),
    }
