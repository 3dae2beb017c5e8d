"""The account of when a point is refused. It has three stages, each of which gives 0 or a key of REFUSALS.

1. `refusal_before_solving`: what the formulas' shapes, the noise's tails and the existence boundary already show.
2. The equations of state are solved. `convex_refusal` judges a convex problem's solution, and `solve_non_convex`
   looks for the deepest of several and judges that.
3. `perfect_fit_refusal`: whether fits that minimise every row's loss tie with that solution, or beat it.

`loss` and `penalty` are the formulas' shapes. The last two functions take an exported solver's point through the
stages, and `limits.py` the library's points. The `needs_` functions spare it kernels that are slow to derive.
"""

import math

import numpy as np

from symrep.models.glm.checks.existence import (
    find_boundary,
    free_sides,
    has_further_free_sides,
    has_infinite_error,
    may_fall_for_ever,
    must_exist,
)
from symrep.models.glm.checks.perfect_fits import finds_ties, levels_off, may_tie, perfect_fit_cost
from symrep.models.glm.checks.problem import (
    ALPHA,
    BOUNDARY,
    ENERGY_COLUMN,
    HAS_FEATURES,
    HAS_INTERCEPT,
    IS_KINKED_LOSS,
    IS_SHARP,
    LEAST_EIGENVALUE,
    LOWER_BOUND,
    RESPONSE_COUNT,
    STABILITY_COLUMN,
    UPPER_BOUND,
    V_COLUMN,
    VH_COLUMN,
    choose_responses,
    survey_laws,
)
from symrep.models.glm.checks.wells import is_solved, least_trial_cost, scan_fits, solve_deepest
from symrep.numeric.rows import Rows
from symrep.numeric.shape import LEAST_CURVATURE, confine, describe, is_convex, is_linear
from symrep.numeric.solver import solve_points
from symrep.numeric.state import State

NOT_CONVEX = -1  # no refusal: it sends a point from the first stage to `solve_non_convex`
BROKEN_LOSS, BROKEN_PENALTY, HEAVY_TAILS, SINGULAR_COVARIANCE = range(1, 5)
ALWAYS_SEPARABLE, NO_MINIMISER, TOO_FEW_ROWS, UNKNOWN_BOUNDARY = range(5, 9)
LOOSE_INTERCEPT, UNSOLVED_ESTIMATE, UNSOLVED_EQUATIONS, MANY_MINIMISERS = range(9, 13)
UNSOLVED_LOSS, UNSOLVED_PENALTY, MANY_VALUED_LOSS, MANY_VALUED_PENALTY = range(13, 17)
UNSTABLE_SYMMETRY, NOT_DEEPEST, EQUAL_WELLS, BOUNDED_NOT_CONVEX, INVALID_LAW, FALLING_PENALTY = range(17, 23)

_BROKEN = "has a jump, a concave corner, a cusp or kinks under 1e-12 apart, or is not defined everywhere"
_NONE_FOUND = "is not convex, and no solution was found at which the proximal maps are single-valued"
_NOT_CONVEX = "outside the theory: the problem is not convex, and"
REFUSALS = {
    BROKEN_LOSS: f"outside the theory: the loss {_BROKEN}",
    BROKEN_PENALTY: f"outside the theory: the penalty {_BROKEN}",
    HEAVY_TAILS: "no finite solution: this loss lets noise with such heavy tails drive the error to infinity",
    SINGULAR_COVARIANCE: "no single estimate exists: the covariance is singular and there is no penalty",
    ALWAYS_SEPARABLE: "no single estimate exists without a penalty: the data are separable at every alpha",
    NO_MINIMISER: "no estimate exists without a penalty",
    TOO_FEW_ROWS: "no single estimate with a finite error exists without a penalty",
    UNKNOWN_BOUNDARY: "not resolved: the penalty is not convex, and the alpha up to which the data are separable "
    "could not be located",
    MANY_MINIMISERS: "no single estimate exists: many fits minimise every row's loss and the penalty at once",
    LOOSE_INTERCEPT: "not resolved: the loss does not curve at the fitted rows, so no equation fixes the intercept",
    UNSOLVED_ESTIMATE: "not resolved: a minimiser exists, but its equations could not be solved",
    UNSOLVED_EQUATIONS: "no solution found: the equations could not be solved",
    UNSOLVED_LOSS: f"outside the theory: the loss {_NONE_FOUND}",
    UNSOLVED_PENALTY: f"outside the theory: the penalty {_NONE_FOUND}",
    MANY_VALUED_LOSS: "outside the theory: the loss is not convex, and its proximal map is not single-valued",
    MANY_VALUED_PENALTY: "outside the theory: the penalty is not convex, and its proximal map is not single-valued",
    UNSTABLE_SYMMETRY: f"{_NOT_CONVEX} the replica-symmetric solution is unstable",
    NOT_DEEPEST: f"{_NOT_CONVEX} some fit has a lower objective than any solution that was found",
    EQUAL_WELLS: f"{_NOT_CONVEX} the free energy does not choose between two solutions: pick one with --start",
    BOUNDED_NOT_CONVEX: "outside the theory: bounds and features are covered only for a convex loss and penalty",
    FALLING_PENALTY: "outside the theory: the penalty falls without limit, and the objective may have no minimum",
    INVALID_LAW: "the teacher or the prior is invalid at these values",
}
# Past this V, the gradient on a coefficient is as small as the kernel's guards against underflow.
LONGEST_PROX_STEP = 1e130


def needs_boundary(penalty: np.ndarray) -> bool:
    return is_linear(penalty) or levels_off(penalty)


def refusal_before_solving(problem: np.ndarray, loss: np.ndarray, penalty: np.ndarray, loss_jet: Rows) -> int:
    """Or NOT_CONVEX. If the penalty `needs_boundary`, that must have been found."""
    if loss[LEAST_CURVATURE] == -math.inf:
        return BROKEN_LOSS
    if penalty[LEAST_CURVATURE] == -math.inf:
        return BROKEN_PENALTY
    if has_infinite_error(problem, loss_jet):
        return HEAVY_TAILS
    if is_linear(penalty) and problem[LEAST_EIGENVALUE] == 0.0:
        return SINGULAR_COVARIANCE
    if is_linear(penalty) and problem[ALPHA] <= problem[BOUNDARY]:
        if problem[BOUNDARY] == math.inf:
            return ALWAYS_SEPARABLE
        # A smooth loss keeps falling towards a free side. Others reach their minimum, in many ways.
        return NO_MINIMISER if problem[BOUNDARY] > 1.0 and problem[IS_KINKED_LOSS] == 0.0 else TOO_FEW_ROWS
    # The third stage must know whether a perfect fit exists. Without a penalty, a solution itself shows that none does.
    if levels_off(penalty) and problem[ALPHA] > problem[BOUNDARY] and problem[IS_SHARP] == 0.0:
        return UNKNOWN_BOUNDARY
    if is_convex(loss) and is_convex(penalty):
        return 0
    is_bounded = problem[LOWER_BOUND] > -math.inf or problem[UPPER_BOUND] < math.inf
    if is_bounded or problem[HAS_FEATURES]:
        return BOUNDED_NOT_CONVEX
    return FALLING_PENALTY if may_fall_for_ever(problem, loss, penalty) else NOT_CONVEX


def convex_refusal(problem: np.ndarray, loss: np.ndarray, penalty: np.ndarray, V: float, Vh: float) -> int:
    """V is NaN if no solution was found. One with V finite and Vh positive is the only minimiser."""
    if V < LONGEST_PROX_STEP:
        return LOOSE_INTERCEPT if problem[HAS_INTERCEPT] and Vh == 0.0 else 0
    return UNSOLVED_ESTIMATE if must_exist(problem, loss, penalty) else UNSOLVED_EQUATIONS


def solve_non_convex(
    s: State,
    points: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    problem: np.ndarray,
    loss: np.ndarray,
    penalty: np.ndarray,
    landscape: Rows,
    fine_landscape: Rows,
    fits: np.ndarray,
    deepest: np.ndarray,
) -> int:
    """The theory holds if both proximal maps are single-valued, and the solution is stable and the lowest known."""
    scan_fits(problem, loss, landscape, fits)
    is_single = solve_deepest(s, points, tolerance, answers, problem, landscape, fits, deepest)
    if not is_solved(s, deepest):
        return UNSOLVED_PENALTY if is_convex(loss) else UNSOLVED_LOSS
    code = many_valued_refusal(problem, loss, penalty, deepest[int(problem[V_COLUMN])], deepest[VH_COLUMN])
    if code != 0:
        return code
    if not deepest[int(problem[STABILITY_COLUMN])] <= 1.0:
        return UNSTABLE_SYMMETRY
    if deepest[int(problem[ENERGY_COLUMN])] > least_trial_cost(fits, fine_landscape):
        return NOT_DEEPEST
    return 0 if is_single else EQUAL_WELLS


def many_valued_refusal(
    problem: np.ndarray, loss: np.ndarray, penalty: np.ndarray, V: float, Vh: float
) -> int:
    if V * -loss[LEAST_CURVATURE] >= 1.0:
        return MANY_VALUED_LOSS
    if not is_convex(penalty) and Vh * problem[LEAST_EIGENVALUE] <= -penalty[LEAST_CURVATURE]:
        return MANY_VALUED_PENALTY
    return 0


def needs_projection(code: int, problem: np.ndarray, loss: np.ndarray, penalty: np.ndarray, V: float) -> bool:
    """Whether the third stage could change the `code` of the first two."""
    if is_convex(loss) and is_convex(penalty):
        # Where many fits tie, V is infinite, so any that the solver reports is large. 1e4 was set by trial.
        is_doubtful = LOOSE_INTERCEPT <= code <= UNSOLVED_EQUATIONS or (code == 0 and V > 1e4)
        return is_doubtful and may_tie(problem, loss, penalty)
    is_lowest = code == 0 or code == EQUAL_WELLS
    return is_lowest and levels_off(penalty) and problem[ALPHA] <= problem[BOUNDARY]


def perfect_fit_refusal(
    code: int, problem: np.ndarray, penalty: np.ndarray, energy: float, penalty_jet: Rows, projection: Rows
) -> int:
    """For a point that `needs_projection`, whose solution has this free energy."""
    if is_convex(penalty):
        return MANY_MINIMISERS if finds_ties(problem, projection) else code
    return NOT_DEEPEST if energy > perfect_fit_cost(problem, penalty, penalty_jet, projection) else code


def solve_if_convex(
    s: State,
    points: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    problem: np.ndarray,
    responses: np.ndarray,
    loss: np.ndarray,
    penalty: np.ndarray,
    loss_jet: Rows,
    loss_features: Rows,
    penalty_jet: Rows,
    penalty_features: Rows,
    signs: Rows,
    overshoot: Rows,
    distance: np.ndarray,
    prior: Rows,
    teacher: Rows,
    survey: np.ndarray,
) -> int:
    """An exported solver's first step."""
    if not survey_laws(problem, prior, teacher, survey):
        return INVALID_LAW
    choose_responses(problem, responses)
    describe(loss_jet, loss_features, responses, int(problem[RESPONSE_COUNT]), loss)
    describe(penalty_jet, penalty_features, responses, 1, penalty)
    confine(penalty, problem[LOWER_BOUND], problem[UPPER_BOUND])
    problem[BOUNDARY] = problem[IS_SHARP] = 0.0  # not those of the point before
    if needs_boundary(penalty):
        free = free_sides(problem, responses, loss)
        find_boundary(problem, free, signs, overshoot, distance)
        problem[IS_SHARP] *= 1.0 - has_further_free_sides(problem, responses, loss, free)
    code = refusal_before_solving(problem, loss, penalty, loss_jet)
    if code != 0:
        return code
    solve_points(s, points, tolerance, answers)
    V = answers[0, int(problem[V_COLUMN])] if is_solved(s, answers[0]) else math.nan
    return convex_refusal(problem, loss, penalty, V, answers[0, VH_COLUMN])


def solve_the_rest(
    code: int,
    s: State,
    points: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    problem: np.ndarray,
    loss: np.ndarray,
    penalty: np.ndarray,
    penalty_jet: Rows,
    projection: Rows,
    landscape: Rows,
    fine_landscape: Rows,
    fits: np.ndarray,
    deepest: np.ndarray,
) -> int:
    """Its second step, which is left out of the file if the formulas are never flat or non-convex."""
    if code == NOT_CONVEX:
        alone = points[len(points) - 1 :]  # the deepest well need not be that of the point before
        code = solve_non_convex(
            s, alone, tolerance, answers, problem, loss, penalty, landscape, fine_landscape, fits, deepest
        )
    V, energy = answers[0, int(problem[V_COLUMN])], answers[0, int(problem[ENERGY_COLUMN])]
    if needs_projection(code, problem, loss, penalty, V):
        return perfect_fit_refusal(code, problem, penalty, energy, penalty_jet, projection)
    return code
