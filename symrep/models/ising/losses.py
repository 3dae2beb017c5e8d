"""Margin losses: functions of y = s0 J.s, the agreement between a spin and its neighbours' prediction."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.export.screening import Screen, shape_arguments
from symrep.numeric.rows import Rows
from symrep.numeric.shape import SLOPE_RIGHT_OF_ZERO, describe, is_convex
from symrep.numeric.solver import solve_points
from symrep.numeric.state import State
from symrep.theory import Theory

LOSSES = {"quadratic": "(y - 1)**2/2", "logistic": "log(1 + exp(-2*y))", "screening": "exp(-y)"}
CORNER = (
    "no solution found that can be trusted: fits can collapse here onto the corner of this loss, where its slope "
    "jumps. Lower lam or M, or round the corner, as Max(0, 1 - y)**2 rounds the hinge's"
)
NOT_CONVEX, NOT_FALLING = range(1, 3)
_FAULTS = {NOT_CONVEX: "is not convex in y", NOT_FALLING: "must fall as the margin y rises from 0"}


def margin_loss(loss: Any) -> Formula:
    """A loss from its name, its formula in y, or a SymPy expression."""
    formula = Formula(LOSSES.get(loss.strip().lower(), loss) if isinstance(loss, str) else loss, variable="y")
    if not formula.depends_on("y"):
        raise InputError(
            f"the loss {formula.text} does not depend on y: give a formula in the margin y, "
            f"or one of {', '.join(LOSSES)}"
        )
    return formula


def first_fault(shape: np.ndarray) -> int:
    """What the theory and the fits ask of a loss: 0, or a key of `_FAULTS`. Exported solvers carry this code."""
    if not is_convex(shape):
        return NOT_CONVEX
    return 0 if shape[SLOPE_RIGHT_OF_ZERO] < 0.0 else NOT_FALLING


def check_loss(loss: Formula, values: Mapping[str, float]) -> None:
    if fault := first_fault(loss.traits(values).shape):
        at = "".join(f", {name}={values[name]:g}" for name in loss.parameters).replace(",", " at", 1)
        raise InputError(f"the loss {loss.text} {_FAULTS[fault]}{at}")


def screen(theory: Theory, loss: Formula) -> Screen:
    """The checks of a loss, for an exported solver."""
    refusals = {fault: f"the loss {cause}" for fault, cause in _FAULTS.items()}
    return Screen(theory, [solve_screened], shape_arguments("loss", loss), refusals, bad_input=refusals)


def solve_screened(
    s: State,
    points: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    loss: np.ndarray,
    loss_jet: Rows,
    loss_features: Rows,
) -> int:
    describe(loss_jet, loss_features, points[0], 1, loss)  # a margin loss ignores its one response
    fault = first_fault(loss)
    if fault == 0:
        solve_points(s, points, tolerance, answers)
    return fault
