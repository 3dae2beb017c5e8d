"""The points that the Cox theory refuses without solving, for an exported solver."""

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import Tables
from symrep.export.screening import Screen, shape_arguments
from symrep.numeric.rows import Rows
from symrep.numeric.shape import describe, is_convex, is_linear, is_ridge
from symrep.numeric.solver import solve_points
from symrep.numeric.state import State
from symrep.theory import Theory

NOT_CONVEX, NOT_RIDGE, SINGULAR_COVARIANCE, TOO_FEW_ROWS = range(1, 5)
REFUSALS = {
    NOT_CONVEX: "the penalty is not convex in b",
    NOT_RIDGE: "unequal eigenvalues are covered only for a ridge penalty",
    SINGULAR_COVARIANCE: "no single estimate exists: the covariance is singular and there is no penalty",
    TOO_FEW_ROWS: "no estimate exists: zeta >= 1 needs a penalty",
}


def screen(theory: Theory, penalty: Formula, tables: Tables) -> Screen:
    spectrum = tables["spectrum"]
    arguments = shape_arguments("penalty", penalty)
    arguments["setting"] = ["zeta", float(spectrum.min()), float(spectrum.max())]
    return Screen(theory, [solve_screened], arguments, REFUSALS, bad_input=(NOT_CONVEX, NOT_RIDGE))


def solve_screened(
    s: State,
    points: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    setting: np.ndarray,
    penalty: np.ndarray,
    penalty_jet: Rows,
    penalty_features: Rows,
) -> int:
    zeta, least_eigenvalue, greatest_eigenvalue = setting[0], setting[1], setting[2]
    describe(penalty_jet, penalty_features, setting, 1, penalty)  # a penalty ignores its one response
    if not is_convex(penalty):
        return NOT_CONVEX
    if least_eigenvalue < greatest_eigenvalue and not is_ridge(penalty):
        return NOT_RIDGE
    if is_linear(penalty) and (least_eigenvalue == 0.0 or zeta >= 1.0):
        return SINGULAR_COVARIANCE if least_eigenvalue == 0.0 else TOO_FEW_ROWS
    solve_points(s, points, tolerance, answers)
    return 0
