"""The same limit on one data set: the unpenalised fit, or if there is no single one, that with the least penalty."""

import contextlib
from collections.abc import Mapping

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.fitting import dense
from symrep.fitting.separable import FormulaSum
from symrep.models.glm.vanishing.limit import VanishingPenalty
from symrep.models.glm.vanishing.shapes import best_fields

# In exact recovery a null coefficient is 0 with no help from the penalty, and so only to this share of the others.
_LEAST_COEFFICIENT = 100 * dense.TOLERANCE


def limiting_fit(
    limit: VanishingPenalty, design: np.ndarray, y: np.ndarray, point: Mapping[str, float]
) -> tuple[dense.DenseFit, tuple[str, ...]]:
    """Also gives the results that diverge on these data, where the fit is only the limit's direction."""
    (loss, penalty, teacher, *_), regimes = limit.parts, limit.regimes(point)
    constraint, at_zero, at_unit = regimes.constraint, {**point, "lam": 0.0}, {**point, "lam": 1.0}
    # Along a direction in which the rows do not vary, a ridge leaves 0.
    varies = np.array(design.any(axis=0) | (not regimes.only_below))
    columns = design if varies.all() else design[:, varies]

    def fitted(loss: FormulaSum, penalty: FormulaSum) -> dense.DenseFit:
        fit = dense.fit(columns, loss, penalty, intercept=teacher.has_intercept)
        b = np.zeros(len(varies))
        b[varies] = fit.coefficients
        if regimes.exact_from < np.inf:
            b[abs(b) < _LEAST_COEFFICIENT * np.sqrt(np.mean(b**2))] = 0.0
        return fit._replace(coefficients=b)

    if not regimes.only_below:
        return fitted(FormulaSum(loss, at_zero, y), FormulaSum(penalty, at_zero)), ()
    if penalty.is_bounded or len(y) > columns.shape[1] + teacher.has_intercept:
        with contextlib.suppress(UnsolvedError):
            return fitted(FormulaSum(loss, at_zero, y), FormulaSum(penalty, at_zero)), ()
    if constraint is None:
        raise InputError(regimes.objection)
    values = at_unit | dict(constraint.values)
    try:
        fit = fitted(FormulaSum(constraint.loss, values, y), FormulaSum(constraint.penalty, values))
    except UnsolvedError:
        # The fitter also takes the objective for flat where the constraint can only just be met.
        raise UnsolvedError(
            "no single fit was found, without the penalty or with every row's loss at its least"
        ) from None
    least_loss = FormulaSum(loss, values, y).at(best_fields(constraint.loss, values, y)).value
    return fit._replace(loss=least_loss), constraint.diverging
