"""Why the Cox theory has no answer at a point. Exported solvers carry this code."""

from symrep.models.cox.kernel import FEWEST_EVENTS, MOST_SIGNAL
from symrep.numeric.state import PAST_A_POLE, UNSETTLED

BOUNDARY_WIDTH = 1e-3  # relative to the zeta at which the estimate ceases to exist

NOT_CONVEX, NOT_RIDGE, SINGULAR_COVARIANCE, TOO_FEW_ROWS, INVALID_PRIOR = range(1, 6)
BEFORE_SOLVING = {
    NOT_CONVEX: "the penalty is not convex in b",
    NOT_RIDGE: "unequal eigenvalues are covered only for a ridge penalty",
    SINGULAR_COVARIANCE: "no single estimate exists: the covariance is singular and there is no penalty",
    TOO_FEW_ROWS: "no estimate exists: zeta >= 1 needs a penalty",
    INVALID_PRIOR: "the prior is invalid at these values",
}
NEAR_BOUNDARY, PAST_BOUNDARY, NO_FINE_GRID, STRONG_SIGNAL = range(6, 10)
FEW_EVENTS, UNSOLVED_ESTIMATE, NO_SOLUTION = range(10, 13)
AFTER_SOLVING = {
    NEAR_BOUNDARY: "not resolved: an estimate ceases to exist near {boundary}",
    PAST_BOUNDARY: "no estimate exists: past {boundary} it needs a stronger penalty",
    NO_FINE_GRID: "not resolved: {noise}no grid gives the solution to {tolerance}",
    STRONG_SIGNAL: f"S_tilde{{signal}} is past the limit of {MOST_SIGNAL:g}",
    FEW_EVENTS: f"follow-up is so short that under {FEWEST_EVENTS:g} of the rows are events",
    UNSOLVED_ESTIMATE: "not resolved: an estimate exists, but its equations could not be solved to {tolerance}{advice}",
    NO_SOLUTION: "no solution found: the equations could not be solved to {tolerance}{advice}",
}


def why_unsolved(
    status: int, zeta: float, last_zeta: float, signal: float, events: float, must_exist: bool
) -> int:
    """A key of AFTER_SOLVING, or 0 if the driver's `status` says it best. `last_zeta` was solved on the way."""
    if status == PAST_A_POLE and not must_exist:
        return NEAR_BOUNDARY if zeta < last_zeta * (1 + BOUNDARY_WIDTH) else PAST_BOUNDARY
    if status == UNSETTLED:
        return 0
    if abs(last_zeta - zeta) <= 1e-9 * zeta:
        return NO_FINE_GRID
    if signal > MOST_SIGNAL:
        return STRONG_SIGNAL
    if events <= FEWEST_EVENTS:
        return FEW_EVENTS
    return UNSOLVED_ESTIMATE if must_exist else NO_SOLUTION
