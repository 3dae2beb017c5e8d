"""Margin losses: functions of y = s0 J.s, the agreement between a spin and its neighbours' prediction."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from symrep.errors import InputError
from symrep.formula import Formula
from symrep.numeric.rows import apply

LOSSES = {"quadratic": "(y - 1)**2/2", "logistic": "log(1 + exp(-2*y))", "screening": "exp(-y)"}
CORNER = (
    "the fits collapse here onto the corner of this loss, where its slope jumps, and the theory has no stable "
    "solution: lower lam or M, or round the corner, as Max(0, 1 - y)**2 rounds the hinge's"
)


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
