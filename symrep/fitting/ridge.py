"""The ridge fit of a table: the dense fitter, with the checks that real columns need when they are not penalised."""

from collections.abc import Callable

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.dense import fit
from symrep.fitting.descent import SETTLED_STEP, NoEstimateError, running_columns
from symrep.fitting.likelihood import Likelihood
from symrep.fitting.matrices import compress, independent_columns
from symrep.fitting.separable import Ridge

_WIDE_SPREAD = 20.0  # of the predictor: exp(-20) is about the fitter's tolerance


def checked_ridge_fit(
    X: np.ndarray,
    likelihood: Likelihood,
    ridge: float | np.ndarray,
    start: np.ndarray | None,
    offset: np.ndarray | float,
    tolerance: float,
    check_identified: Callable[[np.ndarray], None],
    unbounded: str,
) -> np.ndarray:
    """The b that minimises likelihood(X b + offset) + sum_j ridge_j b_j^2 / 2.

    `check_identified` is given the unpenalised columns, among which a NoEstimateError counts those at fault.
    `unbounded` is its message where they grow without bound, and is empty for a likelihood that never lets them.
    """
    ridge = np.full(X.shape[1], ridge, float)
    if start is None and np.count_nonzero(ridge) > 2 * len(X):
        narrow, checks = compress(X, ridge), (check_identified, unbounded)
        return narrow.expand(
            checked_ridge_fit(narrow.X, likelihood, narrow.ridge, None, offset, tolerance, *checks)
        )
    free = ridge == 0
    if free.any():
        check_identified(X if free.all() else X[:, free])
    try:
        b = fit(X, likelihood, Ridge(ridge), start, offset=offset, tolerance=tolerance).coefficients
    except NoEstimateError as error:
        if unbounded and len(running := np.flatnonzero(np.isin(np.flatnonzero(free), error.columns))):
            raise NoEstimateError(unbounded, running) from None
        if free.all():
            raise
        raise UnsolvedError("the penalty is too weak for the estimate to be resolved") from None
    may_run_on = unbounded and free.any() and np.ptp(y := X @ b + offset) > _WIDE_SPREAD
    if may_run_on and len(running := _unsettled_columns(X[:, free], likelihood, y)):
        raise NoEstimateError(unbounded, running)
    return b


def _unsettled_columns(X: np.ndarray, likelihood: Likelihood, y: np.ndarray) -> np.ndarray:
    """Far along a path to infinity the slope is too slight for inexact steps to follow. There either no
    curvature is left, or an exact step is still long."""
    terms = likelihood.at(y)
    information = likelihood.information(terms, X)
    _, running = independent_columns(information)
    if not len(running):
        step = np.linalg.solve(information, terms.residual @ X)
        if not np.ptp(X @ step) < 10 * SETTLED_STEP:
            return running_columns(step * np.ptp(X, axis=0))
    return running
