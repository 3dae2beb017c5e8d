"""Intervals and tests for the coefficients of a ridge Cox fit, wherever they are valid."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.errors import UnsolvedError
from symrep.fitting.cox import fit_ridge
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.inference.cox.profiles import non_normal_columns, profiles
from symrep.inference.cox.refits import debias_best_fit
from symrep.inference.design import describe
from symrep.tables.table import listed

LEVEL = 0.95
MOST_COLUMNS = 6000
# These three are empirical: scripts/cox_coverage.py measures the coverage that they give.
_LARGEST_GAIN_ERROR = 0.25
_LEAST_DF = 25
_FEWEST_EVENTS = 5
_MOST_SEPARATED = 8  # columns for which a refusal gives tests and bounds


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
        estimate = debias_best_fit(design, likelihood, ridge, b)
    except UnsolvedError as cause:
        missing = f"No de-biased coefficients, intervals or p-values: {cause}. The fit itself is valid."
        return Intervals(blank, blank, blank, blank, blank, (missing,))

    theta, se, gain, gain_se = estimate.theta, estimate.se, estimate.gain.value, estimate.gain.se
    se[_constant_at_risk(X, likelihood)] = np.nan
    theta = np.where(np.isnan(se), np.nan, theta)
    # Student's degrees of freedom. They are N - p - 1, raised by (N - 1)/p because the gain's correction has
    # already cancelled all but a share p/N of the noise in se.
    df = (n - design.rank - 1) * (n - 1) / design.rank if covariance is None else np.inf
    quantile = special.stdtrit(df, (1 + LEVEL) / 2)
    lower, upper, statistic = theta - quantile * se, theta + quantile * se, np.abs(theta) / se
    if len(skewed := np.flatnonzero(non_normal_columns(design, estimate))):
        found = profiles(design, estimate, skewed, quantile)
        theta[skewed], lower[skewed], upper[skewed], statistic[skewed] = found
    p_value = 2 * special.stdtr(df, -statistic)
    causes = {
        "collinear, so their effects cannot be told apart": design.collinear,
        "too few events among the rows that set them apart": np.isnan(se) & ~design.collinear,
        "they need refits, which fail or would take too long": np.isnan(p_value) & ~np.isnan(se),
    }
    notes = [
        f"No interval or p-value for {listed(itertools.compress(names, columns))}: {cause}."
        for cause, columns in causes.items()
        if columns.any()
    ]
    if reason := _why_gain_is_unusable(likelihood, df, gain, gain_se):
        notes.append(f"No de-biased coefficients or intervals: {reason}. The p-values are valid.")
        return Intervals(blank, blank, blank, blank, p_value, tuple(notes))

    if (is_separated := np.isinf(theta)).any():
        notes.append(
            f"No finite estimate for {listed(itertools.compress(names, is_separated))}: the likelihood keeps "
            "rising with the size of the effect, as when a group has no events, or all the early ones. The "
            "p-value and the one-sided 95% bound are valid; the size of coef is set by the penalty."
        )
    if (is_open := np.isinf(upper - lower) & ~is_separated).any():
        notes.append(
            f"The interval of {listed(itertools.compress(names, is_open))} is unbounded: too few rows tell "
            "how large the effect is."
        )
    total_se = np.hypot((upper - lower) / (2 * quantile), np.where(is_separated, 0, theta) * gain_se / gain)
    lower, upper = (
        side * _fieller(side * theta, side * end, gain, quantile * gain_se)
        for side, end in ((-1, lower), (1, upper))
    )
    # A table cannot tell whether its times of censoring are rounded too, so the interval allows for both.
    # The alternative gain is exact for a normal column; a skewed one gets an empirical margin.
    stretch = (gain / estimate.gain.alternative) ** (1 + np.minimum(np.abs(design.skewness) / 3, 1))
    lower, upper = np.minimum(lower, stretch * lower), np.maximum(upper, stretch * upper)
    return Intervals(theta / gain, total_se / gain, lower, upper, p_value, tuple(notes))


def separated_results(
    X: np.ndarray,
    names: Sequence[str],
    likelihood: PartialLikelihood,
    deviations: np.ndarray,
    columns: np.ndarray,
) -> str:
    """For a fit that does not exist, the tests and bounds of the `columns` at fault, which need no fit."""
    if not 0 < len(columns) <= _MOST_SEPARATED:
        return ""
    ridge = np.ones(len(names))
    found = intervals(X, names, likelihood, ridge, fit_ridge(X, likelihood, ridge))
    results = []
    for k in columns[np.isfinite(found.p[columns])]:
        side, end = ("below", found.upper[k]) if found.debiased[k] < 0 else ("above", found.lower[k])
        with np.errstate(over="ignore"):
            bound = f" and a hazard ratio {side} {np.exp(end / deviations[k]):.4g} (one-sided, 95%)"
        results.append(f"{names[k]!r} has p = {found.p[k]:.4g}{bound if np.isfinite(end) else ''}")
    return f". Even so, {'; '.join(results)}" if results else ""


def _constant_at_risk(X: np.ndarray, likelihood: PartialLikelihood) -> np.ndarray:
    """Those that vary only in rows censored before the first event."""
    at_risk = likelihood.sets.order[likelihood.sets.starts[0] :]
    suspects = np.flatnonzero(X[at_risk[0]] == X[at_risk[-1]])
    return suspects[np.ptp(X[np.ix_(at_risk, suspects)], axis=0) == 0]


def _fieller(theta: np.ndarray, upper: np.ndarray, gain: float, gain_margin: float) -> np.ndarray:
    """The upper end of Fieller's interval for theta/gain, from that for theta. The two have the same sign."""
    is_open = np.isinf(upper)
    upper = np.where(is_open, 0.0, upper)
    theta = np.where(np.isinf(theta), upper - np.abs(upper), theta)
    # The greater root x of (theta - gain x)^2 = (upper - theta)^2 + (gain_margin x)^2.
    leading = gain**2 - gain_margin**2
    end = (theta * gain + np.sqrt((upper - theta) ** 2 * leading + (theta * gain_margin) ** 2)) / leading
    return np.where(is_open, np.inf, end)


def _why_gain_is_unusable(likelihood: PartialLikelihood, df: float, gain: float, gain_se: float) -> str:
    if likelihood.sets.deaths.max() > max(likelihood.event.sum() * 2 / 3, _FEWEST_EVENTS):
        return "over two thirds of the events share one time, which is too coarse to scale the coefficients"
    if df < _LEAST_DF:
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
