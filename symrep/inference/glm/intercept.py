"""The true intercept: the true predictor at the columns' means, less the means times the true coefficients."""

import dataclasses
from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.errors import UnsolvedError
from symrep.fitting.row_loss import ProfiledLoss, weighted_mean
from symrep.inference.debiasing.design import Design
from symrep.inference.debiasing.intervals import LEVEL, Intervals
from symrep.inference.debiasing.theta import Debiased
from symrep.inference.glm.latent import fit_latent
from symrep.inference.glm.outcome import LossOutcome
from symrep.inference.glm.scaling import Scaled

_NORMAL_SCORES = special.ndtri((np.arange(8) + 0.5) / 8)


class Intercept(NamedTuple):
    """NaN where `missing` says why."""

    debiased: float = np.nan
    se: float = np.nan
    lower: float = np.nan
    upper: float = np.nan
    p: float = np.nan
    missing: tuple[str, ...] = ()


def true_intercept(scaled: Scaled, inferred: Intervals, means: np.ndarray) -> Intercept:
    """`means` are those of the columns, in their standard deviations."""
    if not inferred.source or np.isnan(inferred.debiased).all():
        return Intercept()
    (design, fit), rows = inferred.source, scaled.outcome.rows
    # A skewed column's reported estimate is its own likelihood's. Only the linear ones can be summed without bias.
    debiased = fit.theta / fit.gain.value
    try:
        if not np.isfinite(inferred.debiased).all():
            raise UnsolvedError("it depends on columns that have none")
        assert isinstance(fit.outcome, LossOutcome)
        if scaled.pilot:
            level, variance = _of_location(design, fit, fit.outcome, means, scaled.pilot.is_penalised)
        else:
            level, variance = _of_link(design, fit, fit.outcome, means, debiased)
    except UnsolvedError as cause:
        return Intercept(missing=(f"No interval for the intercept: {cause}.",))
    estimate = scaled.shift + rows.origin + rows.unit * (level - means @ debiased)
    se, df = rows.unit * np.sqrt(variance), np.median(fit.df)
    margin = special.stdtrit(df, (1 + LEVEL) / 2) * se
    return Intercept(
        estimate, se, estimate - margin, estimate + margin, 2 * special.stdtr(df, -abs(estimate) / se)
    )


def _of_location(
    design: Design, fit: Debiased, outcome: LossOutcome, means: np.ndarray, is_penalised: bool
) -> tuple[float, float]:
    """The true predictor at the means, and the intercept's variance."""
    rows, fitted, (n, p) = outcome.rows, design.X @ fit.b, design.X.shape
    terms = outcome.likelihood.at(fitted)
    if is_penalised and not rows.formula.is_quadratic:
        raise UnsolvedError("with so many columns, the fit's own error cannot be told from the noise")
    r, length = terms.residual, 1 / fit.gain.true_model.response - fit.u2
    if design.covariance is None:  # what the columns leave of the residuals
        unexplained = r @ r - fit.penalty_slope @ design.precision @ fit.penalty_slope
        level_variance = length**2 * unexplained / design.spare_rows / n
    else:
        level_variance = (length + fit.u2) ** 2 * (r @ r) / n**2
    level_variance *= outcome.widening(fitted) ** 2
    if fit.sandwich is None:
        variance = level_variance * (1 + n * means @ design.precision @ means)
    else:
        contrast = means + weighted_mean(design.X, terms.curvature)
        variance = _measured(fit, contrast, terms.residual, level_variance)
    if rows.formula.is_quadratic:
        return terms.intercept, variance
    level = terms.intercept
    if outcome.classical is not None:
        level = ProfiledLoss(outcome.sharp).at(design.X @ outcome.classical).intercept

    # The fit's own error acts as added normal noise, which moves a quantile, or the centre of skewed noise.
    # How far is judged by adding as much again.
    h, scatter = fitted + fit.u2 * terms.residual, np.sqrt(level_variance * n * p / (n - p))
    blurred = dataclasses.replace(rows, y=np.tile(rows.y, len(_NORMAL_SCORES)))
    shifts = scatter * _NORMAL_SCORES[:, None] / _NORMAL_SCORES.std()
    once, twice = outcome.likelihood.at(h).intercept, ProfiledLoss(blurred).at((h + shifts).ravel()).intercept
    bias = terms.intercept - (2 * once - twice)
    if bias**2 > variance:
        raise UnsolvedError(
            "with so many columns, the fit's own error moves it by more than its standard error"
        )
    return level, variance + bias**2


def _of_link(
    design: Design, fit: Debiased, outcome: LossOutcome, means: np.ndarray, debiased: np.ndarray
) -> tuple[float, float]:
    X, y, link, gain = design.X, outcome.rows.y, outcome.link, fit.gain
    assert link
    cavity, weights = gain.true_model
    latent, beyond = (
        fit_latent(link, y, cavity.h, weights, np.sqrt(variance) / value)
        for variance, value in (
            (cavity.unexplained, gain.value),
            (cavity.unexplained + cavity.unexplained_se, gain.value - gain.se * (not link.is_logarithmic)),
        )
    )
    information, errors = weights * latent.derivative, weights * (latent.mean - link.shares(y))
    # The level is known best at this row. With many columns its part across h is mostly chance.
    centre = weighted_mean(X, information)
    along_h = weighted_mean(cavity.h, information) * (cavity.h @ X) / len(X)
    contrast = (means + (centre if 10 * X.shape[1] <= outcome.events else along_h)) / gain.value
    level_variance = errors @ errors * gain.correction / information.sum() ** 2
    if fit.sandwich is None:
        variance = level_variance + _variance(design, fit, contrast)
    else:
        variance = _measured(fit, contrast, errors, level_variance)
    # One standard error more of unexplained signal moves the level, and through the gain the coefficients.
    moves = beyond.intercept - latent.intercept, means @ debiased * gain.se / gain.value
    variance += np.hypot(*moves) ** 2 if link.is_logarithmic else np.subtract(*moves) ** 2
    return latent.intercept, variance


def _variance(design: Design, fit: Debiased, contrast: np.ndarray) -> float:
    """That of `contrast` times theta: theta's own formula, in columns of which the first has that coefficient."""
    if not contrast.any():
        return 0.0
    direction = design.precision @ contrast
    own, pull = fit.whitener @ contrast, fit.whitener @ (fit.ridge * direction)
    size = contrast @ direction
    information = fit.ridge @ direction**2 - pull @ pull + (size - pull @ own) ** 2 / (own @ own)
    return float(fit.dispersion[0] * size**2 / information)


def _measured(fit: Debiased, contrast: np.ndarray, residual: np.ndarray, level_variance: float) -> float:
    """The variance of a level less `contrast` times theta, from each row's part in both."""
    assert fit.sandwich
    of_theta = fit.sandwich.terms @ (contrast * fit.se / np.sqrt(fit.sandwich.variance))
    parts = residual * np.sqrt(level_variance / (residual @ residual)) - of_theta
    return float(parts @ parts)
