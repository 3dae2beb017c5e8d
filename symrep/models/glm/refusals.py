"""Whether a point has an answer, and if not, what is known of why. Exported solvers carry this code.

Each check returns 0 or one of the codes below. `loss` and `penalty` are the formulas' shapes.
"""

import math

import numpy as np

from symrep.models.glm.existence import (
    choose_responses,
    find_boundary,
    free_sides,
    has_room,
    may_tie,
    pull_growth,
)
from symrep.models.glm.setting import (
    ALPHA,
    BOUNDARY,
    ENERGY_COLUMN,
    HAS_INTERCEPT,
    IS_KINKED_LOSS,
    IS_SHARP,
    LEAST_EIGENVALUE,
    NOISE_SIZE,
    PULL_GROWTH,
    RESPONSE_COUNT,
    STABILITY_COLUMN,
    TAIL_INDEX,
    TRUE_INTERCEPT,
    TRUE_SIZE,
    V_COLUMN,
    VH_COLUMN,
)
from symrep.models.glm.wells import find_lows, is_solved, least_bound, solve_deepest
from symrep.numeric.rows import Rows
from symrep.numeric.shape import (
    GREATEST_VALUE,
    JET_VALUE,
    LEAST_CURVATURE,
    LEFT_SLOPES,
    RIGHT_SLOPES,
    confines,
    describe,
    get_output,
    holds_nothing,
    jet_at,
    put_input,
    run_rows,
)
from symrep.numeric.solver import solve_points
from symrep.numeric.state import State

BROKEN_LOSS, BROKEN_PENALTY, HEAVY_TAILS, SINGULAR_COVARIANCE = range(1, 5)
ALWAYS_SEPARABLE, NO_MINIMISER, TOO_FEW_ROWS, MANY_MINIMISERS, LOOSE_INTERCEPT = range(5, 10)
UNSOLVED_ESTIMATE, UNSOLVED_EQUATIONS, UNSOLVED_LOSS, UNSOLVED_PENALTY = range(10, 14)
MANY_VALUED_LOSS, MANY_VALUED_PENALTY, UNSTABLE_SYMMETRY, NOT_DEEPEST, EQUAL_WELLS = range(14, 19)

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
}
# Past this V, the forces on the coefficients are as small as the kernel's guards against underflow.
LONGEST_PROX_STEP = 1e130


def are_convex(loss: np.ndarray, penalty: np.ndarray) -> bool:
    return loss[LEAST_CURVATURE] >= 0.0 and penalty[LEAST_CURVATURE] >= 0.0


def needs_boundary(penalty: np.ndarray) -> bool:
    return holds_nothing(penalty) or penalty[LEAST_CURVATURE] < 0.0


def has_heavy_tails(setting: np.ndarray) -> bool:
    return setting[TAIL_INDEX] <= 2.0 and setting[NOISE_SIZE] > 0.0


def obstacle(setting: np.ndarray, loss: np.ndarray, penalty: np.ndarray) -> int:
    """What is known without solving."""
    if loss[LEAST_CURVATURE] == -math.inf:
        return BROKEN_LOSS
    if penalty[LEAST_CURVATURE] == -math.inf:
        return BROKEN_PENALTY
    if has_heavy_tails(setting) and setting[TAIL_INDEX] <= 2.0 * setting[PULL_GROWTH]:
        return HEAVY_TAILS
    if not holds_nothing(penalty):
        return 0
    if setting[LEAST_EIGENVALUE] == 0.0:
        return SINGULAR_COVARIANCE
    if setting[BOUNDARY] == math.inf:
        return ALWAYS_SEPARABLE
    if setting[ALPHA] > setting[BOUNDARY]:
        return 0
    # A smooth loss that never rises on one side keeps falling there. Others reach their minimum, in many ways.
    return NO_MINIMISER if setting[BOUNDARY] > 1.0 and setting[IS_KINKED_LOSS] == 0.0 else TOO_FEW_ROWS


def convex_verdict(
    is_found: bool, V: float, Vh: float, setting: np.ndarray, loss: np.ndarray, penalty: np.ndarray
) -> int:
    """A solution with V finite and Vh positive holds every direction in place, so its minimiser is the only one."""
    if is_found and V < LONGEST_PROX_STEP:
        return LOOSE_INTERCEPT if setting[HAS_INTERCEPT] and Vh == 0.0 else 0
    return UNSOLVED_ESTIMATE if _must_exist(setting, loss, penalty) else UNSOLVED_EQUATIONS


def _must_exist(setting: np.ndarray, loss: np.ndarray, penalty: np.ndarray) -> bool:
    """Whether no row's loss falls at a steady rate for ever, and each direction meets something that rises."""
    is_bounded, rises_left, rises_right = True, False, False
    for k in range(int(setting[RESPONSE_COUNT])):
        left, right = loss[LEFT_SLOPES + k], loss[RIGHT_SLOPES + k]
        is_bounded = is_bounded and left <= 0.0 <= right
        rises_left, rises_right = rises_left or left < 0.0, rises_right or right > 0.0
    if holds_nothing(penalty):
        return is_bounded and penalty[LEFT_SLOPES] == 0.0 and setting[IS_SHARP] > 0.0
    return (
        is_bounded and confines(penalty) and (setting[HAS_INTERCEPT] == 0.0 or (rises_left and rises_right))
    )


def is_suspect(code: int, V: float, setting: np.ndarray, loss: np.ndarray, penalty: np.ndarray) -> bool:
    """Whether to ask `has_room`. Where many fits tie, V is infinite, so any that the solver reports is large."""
    return (code != 0 or V > 1e4) and may_tie(setting, loss, penalty)


def can_interpolate(setting: np.ndarray, penalty: np.ndarray) -> bool:
    """Whether every row can be fitted perfectly, against a penalty that levels off."""
    return (
        penalty[LEAST_CURVATURE] < 0.0
        and penalty[GREATEST_VALUE] < 1e30
        and setting[ALPHA] <= setting[BOUNDARY]
    )


def interpolation_bound(
    setting: np.ndarray, penalty: np.ndarray, penalty_jet: Rows, projection: Rows
) -> float:
    """A bound on the minimised objective over p, from fitting every row perfectly whatever the penalty."""
    put_input(projection, 0, 0, 1.0)
    put_input(projection, 1, 0, setting[TRUE_SIZE])
    put_input(projection, 2, 0, setting[TRUE_INTERCEPT])
    run_rows(projection, 1)
    used = min(setting[ALPHA], 1.0)  # one coefficient for each row is enough
    least_loss, unused = get_output(projection, 1, 0), jet_at(penalty_jet, JET_VALUE, 0.0, 0.0)
    return least_loss + abs(least_loss) / 1e6 + used * penalty[GREATEST_VALUE] + (1.0 - used) * unused


def solve_non_convex(
    s: State,
    points: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    setting: np.ndarray,
    loss: np.ndarray,
    penalty: np.ndarray,
    landscape: Rows,
    fine_landscape: Rows,
    bound: float,
    lows: np.ndarray,
    deepest: np.ndarray,
) -> int:
    """Solve for the deepest well, and judge it. `bound` is any known upper bound on its free energy."""
    find_lows(setting, loss, landscape, lows)
    is_single = solve_deepest(s, points, tolerance, answers, setting, landscape, lows, deepest)
    if not is_solved(s, deepest):
        return UNSOLVED_LOSS if loss[LEAST_CURVATURE] < 0.0 else UNSOLVED_PENALTY
    if deepest[int(setting[V_COLUMN])] * -loss[LEAST_CURVATURE] >= 1.0:
        return MANY_VALUED_LOSS
    if (
        penalty[LEAST_CURVATURE] < 0.0
        and deepest[VH_COLUMN] * setting[LEAST_EIGENVALUE] <= -penalty[LEAST_CURVATURE]
    ):
        return MANY_VALUED_PENALTY
    if not deepest[int(setting[STABILITY_COLUMN])] <= 1.0:
        return UNSTABLE_SYMMETRY
    if deepest[int(setting[ENERGY_COLUMN])] > min(least_bound(lows, fine_landscape), bound):
        return NOT_DEEPEST
    return 0 if is_single else EQUAL_WELLS


def solve_usual(
    s: State,
    points: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    setting: np.ndarray,
    responses: np.ndarray,
    loss: np.ndarray,
    penalty: np.ndarray,
    loss_jet: Rows,
    loss_features: Rows,
    penalty_jet: Rows,
    penalty_features: Rows,
    signs: Rows,
    overshoot: Rows,
) -> int:
    """An exported solver's one point, if it is convex. `Limits` takes the same steps for many points at once."""
    choose_responses(setting, responses)
    describe(loss_jet, loss_features, responses, int(setting[RESPONSE_COUNT]), loss)
    describe(penalty_jet, penalty_features, responses, 1, penalty)
    if has_heavy_tails(setting):
        setting[PULL_GROWTH] = pull_growth(loss_jet)
    if needs_boundary(penalty):
        find_boundary(setting, free_sides(setting, responses, loss), signs, overshoot)
    code = obstacle(setting, loss, penalty)
    if code != 0 or not are_convex(loss, penalty):
        return code
    solve_points(s, points, tolerance, answers)
    V, Vh = answers[0, int(setting[V_COLUMN])], answers[0, VH_COLUMN]
    return convex_verdict(is_solved(s, answers[0]), V, Vh, setting, loss, penalty)


def solve_unusual(
    code: int,
    s: State,
    points: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    setting: np.ndarray,
    loss: np.ndarray,
    penalty: np.ndarray,
    penalty_jet: Rows,
    projection: Rows,
    landscape: Rows,
    fine_landscape: Rows,
    lows: np.ndarray,
    deepest: np.ndarray,
) -> int:
    """What follows `solve_usual` and its `code`, for formulas that can be flat or non-convex."""
    if obstacle(setting, loss, penalty) != 0:
        return code
    if are_convex(loss, penalty):
        V = answers[0, int(setting[V_COLUMN])]
        is_tied = is_suspect(code, V, setting, loss, penalty) and has_room(setting, projection)
        return MANY_MINIMISERS if is_tied else code
    bound = math.inf
    if can_interpolate(setting, penalty):
        bound = interpolation_bound(setting, penalty, penalty_jet, projection)
    return solve_non_convex(
        s, points, tolerance, answers, setting, loss, penalty, landscape, fine_landscape, bound, lows, deepest
    )
