"""The dense fitter, for any `Likelihood` under a ridge or a separable penalty formula:

    minimise  likelihood(X b + intercept + offset) + sum_j penalty(b_j).

If the objective is not convex, the result is a local minimum.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.fitting.descent import Descent, NoEstimateError
from symrep.fitting.likelihood import Likelihood
from symrep.fitting.multipliers import Envelope
from symrep.fitting.separable import FormulaSum, Ridge

TOLERANCE = 1e-9


class DenseFit(NamedTuple):
    coefficients: np.ndarray  # exactly on the penalty's corners, where they rest there
    intercept: float
    loss: float  # the likelihood's value
    objective: float
    fields_on_corners: np.ndarray | None = None  # of the rows, for a likelihood with corners: exactly on them


def fit(
    X: np.ndarray,
    likelihood: Likelihood,
    penalty: FormulaSum | Ridge,
    start: np.ndarray | None = None,
    start_intercept: float = 0.0,
    *,
    intercept: bool = False,
    free: int = 0,
    offset: np.ndarray | float = 0.0,
    tolerance: float = TOLERANCE,
) -> DenseFit:
    """The minimum, from the coefficients `start` or from zero. NoEstimateError if there is no single one.

    The last `free` columns are not penalised. At the minimum, each entry of the gradient is below `tolerance`
    times the slopes that cancel in it. Collinear columns are not looked for: the rows of X are taken to be in
    general position.
    """
    (n, width), p = X.shape, X.shape[1] - free
    columns = np.column_stack([X, np.ones(n)]) if intercept else X
    x = np.zeros(columns.shape[1])
    x[:width], x[width:] = 0 if start is None else start, start_intercept
    if isinstance(penalty, FormulaSum):  # a start outside the bounds may be lower than every fit within them
        x[:p] = x[:p].clip(*penalty.formula.bounds)

    def descend(x: np.ndarray) -> Descent:
        with np.errstate(all="ignore"):  # the line searches back away from an overflow
            return Descent(columns, offset, likelihood, penalty, p).run(x, tolerance)

    found = descend(x)
    is_flat = _count_held_directions(found) < p
    if not is_flat and _may_be_on_an_edge(found):
        size = found.size / math.sqrt(n)
        nudge = np.random.default_rng(0).standard_normal(len(x)) * size / (100 * math.sqrt(len(x)))
        # One of two opposite nudges may lead back to the same point of the edge, but not both.
        ends = (descend(found.x + side * nudge / found.rms).x for side in (1, -1))
        is_flat = any(np.linalg.norm((end - found.x) * found.rms) > 1e-5 * size for end in ends)
    if is_flat:
        raise NoEstimateError("no single estimate exists: the objective is flat along some direction")
    b, level = found.x[:width].copy(), float(found.x[width]) if intercept else 0.0
    if not found.has_corners:
        return DenseFit(b, level, found.loss.value, found.value)
    if isinstance(found.penalty, Envelope):
        b[:p] = found.penalty.minimiser
    loss = likelihood.at(X @ b + level + offset).value
    fields = found.likelihood.minimiser.copy() if isinstance(found.likelihood, Envelope) else None
    return DenseFit(b, level, loss, loss + penalty.at(b[:p]).value, fields)


def _count_held_directions(found: Descent) -> int:
    """At most one for each row, and one for each coefficient, in which the objective curves."""
    rows = np.abs(found.loss.curvature)
    least = 100 * TOLERANCE * rows.max() if found.likelihood.is_rowwise else 0.0
    return int(np.count_nonzero(rows > least) + np.count_nonzero(found.cost.curvature))


def _may_be_on_an_edge(found: Descent) -> bool:
    """On the edge of a flat region the objective curves on one side only, and no row pulls on the fit."""
    rounding = 1e3 * TOLERANCE * found.size
    return found.has_corners and bool(
        np.linalg.norm(found.loss.residual) <= rounding * found.loss.curvature.max()
    )
