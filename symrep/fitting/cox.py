"""The ridge Cox fit: the dense fitter, with the checks that real columns need when they are not penalised."""

from typing import Any

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.dense import TOLERANCE, fit
from symrep.fitting.descent import SETTLED_STEP, NoEstimateError, running_columns
from symrep.fitting.likelihood import Likelihood
from symrep.fitting.matrices import compress, independent_columns
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.fitting.rounded_likelihood import RoundedLikelihood
from symrep.fitting.separable import Ridge

CoxLikelihood = PartialLikelihood | RoundedLikelihood

_WIDE_SPREAD = 20.0  # of the predictor: exp(-20) is about the fitter's tolerance
_UNBOUNDED = (
    "the estimate does not exist: the partial likelihood keeps rising as coefficients grow without bound"
)


def fit_ridge(
    X: np.ndarray,
    likelihood: CoxLikelihood,
    ridge: float | np.ndarray,
    start: np.ndarray | None = None,
    *,
    offset: np.ndarray | float = 0.0,
    tolerance: float = TOLERANCE,
) -> np.ndarray:
    """The b that minimises -logPL(X b + offset) + sum_j ridge_j b_j^2 / 2.

    A NoEstimateError counts the columns at fault among the unpenalised ones.
    """
    ridge = np.full(X.shape[1], ridge, float)
    if start is None and np.count_nonzero(ridge) > 2 * len(X):
        narrow = compress(X, ridge)
        return narrow.expand(
            fit_ridge(narrow.X, likelihood, narrow.ridge, offset=offset, tolerance=tolerance)
        )
    free = ridge == 0
    if free.any():
        _check_identified(X if free.all() else X[:, free], likelihood)
    try:
        b = fit(X, likelihood, Ridge(ridge), start, offset=offset, tolerance=tolerance).coefficients
    except NoEstimateError as error:
        if len(running := np.flatnonzero(np.isin(np.flatnonzero(free), error.columns))):
            raise NoEstimateError(_UNBOUNDED, running) from None
        raise UnsolvedError("the penalty is too weak for the estimate to be resolved") from None
    if free.any() and np.ptp(y := X @ b + offset) > _WIDE_SPREAD:
        _check_settled(X[:, free], likelihood, y)
    return b


def _check_identified(X: np.ndarray, likelihood: CoxLikelihood) -> None:
    """Refuses unpenalised columns X that the risk sets cannot tell apart."""
    at_risk, p = np.count_nonzero(likelihood.sets.last >= 0), X.shape[1]
    if p >= at_risk:
        raise NoEstimateError(
            f"the estimate does not exist: there are {p} unpenalised columns and {at_risk} rows at risk"
        )
    terms: Any = likelihood.at(np.zeros(len(X)))
    information = likelihood.information(terms, X)
    # Of a column that is constant in every risk set, only rounding is left.
    varies = np.diag(information) > 1e-13 * np.einsum("i,ij,ij->j", terms.curvature, X, X)
    _, dependent = independent_columns(information * varies * varies[:, None])
    if len(dependent):
        raise NoEstimateError(
            "the estimate is not unique: unpenalised columns are collinear or constant over the rows at risk",
            dependent,
        )


def _check_settled(X: np.ndarray, likelihood: Likelihood, y: np.ndarray) -> None:
    """Far along a path to infinity the slope is too slight for inexact steps to follow. There either no
    curvature is left, or an exact step is still long."""
    terms = likelihood.at(y)
    information = likelihood.information(terms, X)
    _, running = independent_columns(information)
    if not len(running):
        step = np.linalg.solve(information, terms.residual @ X)
        if np.ptp(X @ step) < 10 * SETTLED_STEP:
            return
        running = running_columns(step * np.ptp(X, axis=0))
    raise NoEstimateError(_UNBOUNDED, running)
