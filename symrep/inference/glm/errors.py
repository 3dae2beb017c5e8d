"""Refines the standard errors of a de-biased fit, for independent rows and the two kinds of noise.

The corrections to measured errors are empirical: scripts/glm_coverage.py measures the coverage that they give.
"""

import numpy as np

from symrep.errors import UnsolvedError
from symrep.inference.debiasing.design import Design
from symrep.inference.debiasing.outcome import Outcome
from symrep.inference.debiasing.refits import debias_best_fit
from symrep.inference.debiasing.theta import Debiased, debias
from symrep.inference.glm.outcome import LossOutcome

_ROWS_FOR_EACH_COLUMN = 10  # with more, a row's leverage is its own, and is not due to the number of columns
_MOST_LEVERAGE = 0.5


def debias_loss(
    design: Design, outcome: Outcome, ridge: np.ndarray, b: np.ndarray, is_ridge: bool
) -> Debiased:
    """Stands in for `debias_best_fit`. A loss of location comes with its pilot, and needs no other fit."""
    if outcome.is_location:
        with np.errstate(divide="ignore", invalid="ignore"):
            fit = debias(design, outcome, ridge, b)
        # A rare column may have no row where the loss curves.
        is_finite = np.isfinite(fit.theta)
        fit = fit._replace(se=np.where(is_finite, fit.se, np.nan), df=np.where(is_finite, fit.df, 0.0))
    else:
        fit = debias_best_fit(design, outcome, ridge, b, is_ridge)
    if np.isnan(fit.gain.value):
        raise UnsolvedError("the fit all but interpolates, so its residuals say too little")
    if fit.sandwich is not None:
        fit = _measured(design, fit)
    elif outcome.is_location and design.covariance is None:
        fit = _alike(design, fit)
    if not isinstance(outcome, LossOutcome) or outcome.classical is None:
        return fit
    widening = outcome.widening(design.X @ b)
    return fit._replace(
        theta=outcome.classical, se=fit.se * widening, dispersion=fit.dispersion * widening**2
    )


def _alike(design: Design, fit: Debiased) -> Debiased:
    """Where the noise is alike in all rows, their mean curvature serves every column. Its own is noisier."""
    noise = fit.dispersion * (1 / fit.gain.true_model.response - fit.u2)
    se = np.where(design.collinear, np.nan, np.sqrt(noise * np.diag(design.precision)))
    # se is in proportion to the root mean square slope over the mean curvature, and as noisy as that is.
    terms, df = fit.outcome.likelihood.at(design.X @ fit.b), float(design.spare_rows)
    squares, curvature = terms.residual**2, terms.curvature
    if np.ptp(curvature):
        df *= 2 / max(2, float(np.var(squares / squares.mean() - 2 * curvature / curvature.mean())))
    return fit._replace(se=se, df=np.full(len(se), max(df, 1.0)))


def _measured(design: Design, fit: Debiased) -> Debiased:
    """A few rows may carry most of a score's variance, as large counts do. The fit hides much of their noise, and
    what it leaves is a rough measure."""
    assert fit.sandwich
    X, squares, n = design.X, fit.sandwich.terms**2, len(design.X)
    curvature, variance = fit.outcome.likelihood.at(X @ fit.b).curvature, squares.sum(axis=0)
    if _ROWS_FOR_EACH_COLUMN * design.rank <= n:
        rows = design.grouping.centred(X, curvature) @ fit.whitener.T
        leverage = curvature * (np.einsum("ij,ij->i", rows, rows) + 1 / curvature.sum())
        squares *= (((1 - leverage.mean()) / (1 - np.minimum(leverage, _MOST_LEVERAGE))) ** 2)[:, None]
    elif not fit.outcome.is_location:
        # The sandwich is right for a typical column. One with a strong effect meets the rows that the fit hides most.
        squares *= (1 + fit.u2 * curvature)[:, None]
        is_known = variance > 0
        squares /= np.median(squares.sum(axis=0)[is_known] / variance[is_known])
    total = squares.sum(axis=0)
    with np.errstate(all="ignore"):
        inflation = np.maximum(total / variance, 1)
        # Satterthwaite's degrees of freedom, from the relative variance of se^2.
        scatter = np.einsum("ij,ij->j", squares, squares) / total**2 - 1 / n
        if fit.outcome.is_location:
            scatter += 4 * design.kurtosis * np.var(curvature / curvature.mean()) / n
            inflation *= _unhidden(design, fit.se**2 / np.diag(design.precision))
        df = np.fmin(fit.df, np.maximum(2 / scatter, 2))
    inflation = np.nan_to_num(inflation, nan=1.0, posinf=1.0)
    return fit._replace(se=fit.se * np.sqrt(inflation), dispersion=fit.dispersion * inflation, df=df)


def _unhidden(design: Design, noises: np.ndarray) -> np.ndarray:
    """The other columns spread a share p/N of each row's noise over all rows. So of the excess of the noise that one
    column meets over the usual, only the rest is seen. This is the factor that restores it."""
    if np.isnan(noises).all():
        return np.ones(len(noises))
    excess = np.maximum(1 - np.nanmedian(noises) / noises, 0)
    return 1 + excess * design.rank / design.spare_rows
