"""Intervals and tests for the coefficients of a ridge Cox fit, wherever they are valid."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.errors import UnsolvedError
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.models.cox.fit_debiasing import describe, settled_estimate
from symrep.tables.table import listed

LEVEL = 0.95
MOST_COLUMNS = 6000
_LARGEST_GAIN_ERROR = 0.25
_FEWEST_FREEDOM = 25
_FEWEST_EVENTS = 5


class Intervals(NamedTuple):
    """NaN stands where the method has nothing valid, and `missing` says why."""

    debiased: np.ndarray
    se: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    p: np.ndarray
    missing: tuple[str, ...]


def intervals(
    X: np.ndarray,
    names: Sequence[str],
    likelihood: PartialLikelihood,
    ridge: np.ndarray,
    b: np.ndarray,
    covariance: np.ndarray | None = None,
) -> Intervals:
    """From the fit `b` of the centred columns X at the penalty `ridge`."""
    (n, p), events = X.shape, likelihood.event.sum()
    blank = np.full(p, np.nan)
    try:
        _check_size(n, p, events, covariance)
        design = describe(X, covariance)
        theta, se, gain, gain_se, rounded_gain, *_ = settled_estimate(design, likelihood, ridge, b)
    except UnsolvedError as cause:
        missing = f"No de-biased coefficients, intervals or p-values: {cause}. The fit itself is valid."
        return Intervals(blank, blank, blank, blank, blank, (missing,))

    # A column that sets apart a share s of the rows has a squared skewness of about 1/s.
    rare = (design.skewness**2 > events / 2) | (np.isnan(se) & ~design.collinear)
    causes = {
        "collinear, so their effects cannot be told apart": design.collinear,
        "too few events among the rows that set them apart": rare & ~design.collinear,
    }
    notes = [
        f"No interval or p-value for {listed(itertools.compress(names, columns))}: {cause}."
        for cause, columns in causes.items()
        if columns.any()
    ]
    theta[rare | design.collinear] = np.nan
    # Of the noise in se, only that from the rows which the columns use up is not allowed for already.
    freedom = (n - design.rank - 1) * (n - 1) / design.rank if covariance is None else np.inf
    p_value = 2 * special.stdtr(freedom, -np.abs(theta) / se)
    if cause_of_no_scale := _no_scale(likelihood, freedom, gain, gain_se):
        notes.append(f"No de-biased coefficients or intervals: {cause_of_no_scale}. The p-values are valid.")
        return Intervals(blank, blank, blank, blank, p_value, tuple(notes))

    # Fieller's interval for the ratio theta/gain: it holds 0 just when the test accepts 0.
    quantile = special.stdtrit(freedom, (1 + LEVEL) / 2)
    room = gain**2 - (quantile * gain_se) ** 2
    centre, half = theta * gain / room, quantile * np.sqrt(se**2 * room + (theta * gain_se) ** 2) / room
    # A table cannot tell whether its times of censoring are rounded too, so the interval allows for both.
    # The other gain is exact for a normal column; a skewed one gets a margin.
    stretch = (gain / rounded_gain) ** (1 + np.minimum(np.abs(design.skewness) / 3, 1))
    lower = np.minimum(centre - half, stretch * (centre - half))
    upper = np.maximum(centre + half, stretch * (centre + half))
    total_se = np.hypot(se, theta * gain_se / gain) / gain
    return Intervals(theta / gain, total_se, lower, upper, p_value, tuple(notes))


def _no_scale(likelihood: PartialLikelihood, freedom: float, gain: float, gain_se: float) -> str:
    if likelihood.sets.deaths.max() > max(likelihood.event.sum() * 2 / 3, _FEWEST_EVENTS):
        return "over two thirds of the events share one time, which is too coarse to scale the coefficients"
    if freedom < _FEWEST_FREEDOM:
        return "too few rows are left over by the columns to scale the coefficients"
    if not gain_se < _LARGEST_GAIN_ERROR * gain:
        return "the fit recovers too little of the signal to scale the coefficients"
    return ""


def _check_size(n: int, p: int, events: int, covariance: np.ndarray | None) -> None:
    if covariance is None and p > n - 3:
        raise UnsolvedError(f"with {p} columns and {n} rows they need the columns' covariance (--covariance)")
    if p > MOST_COLUMNS:
        raise UnsolvedError(f"they are limited to {MOST_COLUMNS} columns")
    if events < _FEWEST_EVENTS:
        raise UnsolvedError(f"they need at least {_FEWEST_EVENTS} events")
