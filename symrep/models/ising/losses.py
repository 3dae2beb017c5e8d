"""Margin losses: functions of y = s0 J.s, the agreement between a spin and its neighbours' prediction."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.export.screening import Screen, shape_arguments
from symrep.numeric.rows import Rows, apply
from symrep.numeric.shape import JET_SLOPE, LEAST_CURVATURE, describe, jet_at
from symrep.numeric.solver import solve_points
from symrep.numeric.state import State
from symrep.theory import Theory

LOSSES = {"quadratic": "(y - 1)**2/2", "logistic": "log(1 + exp(-2*y))", "screening": "exp(-y)"}
CORNER = (
    "no solution found that can be trusted: fits can collapse here onto the corner of this loss, where its slope "
    "jumps. Lower lam or M, or round the corner, as Max(0, 1 - y)**2 rounds the hinge's"
)
NOT_CONVEX, NOT_FALLING = range(1, 3)
_REFUSALS = {
    NOT_CONVEX: "the loss is not convex in y",
    NOT_FALLING: "the loss must fall as the margin y rises from 0",
}


def margin_loss(loss: Any) -> Formula:
    """A loss from its name, its formula in y, or a SymPy expression."""
    formula = Formula(LOSSES.get(loss.strip().lower(), loss) if isinstance(loss, str) else loss, variable="y")
    if not formula.depends_on("y"):
        raise InputError(
            f"the loss {formula.text} does not depend on y: give a formula in the margin y, "
            f"or one of {', '.join(LOSSES)}"
        )
    return formula


def check_loss(loss: Formula, values: Mapping[str, float]) -> None:
    """Refuse a loss that is not convex at these values of its parameters."""
    if not loss.least_curvature(values, [0.0]) >= 0:
        at = "".join(f", {name}={values[name]:g}" for name in loss.parameters).replace(",", " at", 1)
        raise InputError(f"the loss {loss.text} is not convex in y{at}")


def corners(loss: Formula, values: Mapping[str, float]) -> np.ndarray:
    """The margins at which the loss's slope jumps."""
    kinks = loss.kinks(values)
    below, above = apply(loss.jet(values), kinks + np.array([[-1e-12], [1e-12]]))[1]
    return kinks[above - below > 1e-3]


def screen(theory: Theory, loss: Formula) -> Screen:
    """The checks of a loss, for an exported solver."""
    return Screen(theory, [solve_screened], shape_arguments("loss", loss), _REFUSALS, bad_input=_REFUSALS)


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
    if loss[LEAST_CURVATURE] < 0.0:
        return NOT_CONVEX
    if not jet_at(loss_jet, JET_SLOPE, 1e-12, 0.0) < 0.0:
        return NOT_FALLING
    solve_points(s, points, tolerance, answers)
    return 0
