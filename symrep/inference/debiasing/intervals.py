"""Intervals and tests for the coefficients of a penalised fit, wherever they are valid."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from symrep.errors import UnsolvedError
from symrep.inference.debiasing.design import Design, describe
from symrep.inference.debiasing.joint import joint_p_values
from symrep.inference.debiasing.outcome import Outcome
from symrep.inference.debiasing.profiles import is_classical, non_normal_columns, profiles
from symrep.inference.debiasing.refits import debias_best_fit
from symrep.inference.debiasing.theta import Debiased, theory_df
from symrep.tables.table import listed

LEVEL = 0.95
MOST_COLUMNS = 6000
# These three are empirical: scripts/cox_coverage.py measures the coverage that they give.
_LARGEST_GAIN_ERROR = 0.25
_LEAST_DF = 25
FEWEST_EVENTS = 5
_MOST_SEPARATED = 8  # columns for which a refusal gives tests and bounds


class Intervals(NamedTuple):
    """NaN stands where the method has nothing valid, and `missing` says why."""

    debiased: np.ndarray
    se: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    p: np.ndarray
    joint_p: list[float]  # for each factor
    missing: tuple[str, ...]
    source: tuple[Design, Debiased] | None = None


def intervals(
    X: np.ndarray,
    names: Sequence[str],
    outcome: Outcome,
    ridge: np.ndarray,
    b: np.ndarray,
    covariance: np.ndarray | None = None,
    factors: Sequence[np.ndarray] = (),
    is_ridge: bool = True,
    debias_fit: Callable[[Design, Outcome, np.ndarray, np.ndarray, bool], Debiased] = debias_best_fit,
) -> Intervals:
    """From the fit `b` of the centred columns X, where the penalty has the curvature `ridge`.

    Each of `factors` holds some columns to test together.
    """
    blank = np.full(len(b), np.nan)
    try:
        _check_size(len(X), len(b), outcome, covariance)
        design = describe(X, outcome.grouping, covariance, outcome.drift(X))
        estimate = debias_fit(design, outcome, ridge, b, is_ridge)
    except UnsolvedError as cause:
        return no_intervals(len(b), len(factors), str(cause))

    se, gain, gain_se = estimate.se, estimate.gain.value, estimate.gain.se
    se[outcome.uninformative(X)] = np.nan
    theta, quantile = np.where(np.isnan(se), np.nan, estimate.theta), _quantile(estimate.df)
    lower, upper, statistic = theta - quantile * se, theta + quantile * se, np.abs(theta) / se
    is_skewed = non_normal_columns(design, estimate) & (not outcome.is_location)
    if len(skewed := np.flatnonzero(is_skewed)):
        found = profiles(design, estimate, skewed, quantile[skewed])
        theta[skewed], lower[skewed], upper[skewed], statistic[skewed] = found
    p_value = 2 * special.stdtr(estimate.df, -statistic)
    joint_p, source = joint_p_values(design, estimate, list(factors), p_value, is_skewed), (design, estimate)
    is_alone = ~design.collinear & (estimate.df < 1)
    causes = {
        "collinear, so their effects cannot be told apart": design.collinear,
        "they rest on one cluster or row": is_alone,
        "too few events among the rows that set them apart": np.isnan(se) & ~design.collinear & ~is_alone,
        "they need refits, which fail or would take too long": np.isnan(p_value) & ~np.isnan(se),
    }
    notes = [
        f"No interval or p-value for {listed(itertools.compress(names, columns))}: {cause}."
        for cause, columns in causes.items()
        if columns.any()
    ]
    if reason := outcome.why_no_gain(is_classical(design, outcome)) or _why_gain_is_unusable(
        theory_df(design), gain, gain_se
    ):
        notes.append(f"No de-biased coefficients or intervals: {reason}. The p-values are valid.")
        return Intervals(blank, blank, blank, blank, p_value, joint_p, tuple(notes), source)

    if (is_separated := np.isinf(theta)).any():
        notes.append(
            f"No finite estimate for {listed(itertools.compress(names, is_separated))}: the likelihood keeps "
            f"rising with the size of the effect, as when a group has no events, or {outcome.all_events}. The "
            "p-value and the one-sided 95% bound are valid; the size of coef is set by the penalty."
        )
    if (is_open := np.isinf(upper - lower) & ~is_separated).any():
        notes.append(
            f"The interval of {listed(itertools.compress(names, is_open))} is unbounded: too few rows tell "
            "how large the effect is."
        )
    total_se = np.hypot((upper - lower) / (2 * quantile), np.where(is_separated, 0, theta) * gain_se / gain)
    lower, upper = (
        side * _fieller(side * theta, side * end, gain, _quantile(theory_df(design)) * gain_se)
        for side, end in ((-1, lower), (1, upper))
    )
    # A table cannot tell whether its times of censoring are rounded too, so the interval allows for both.
    # The alternative gain is exact for a normal column; a skewed one gets an empirical margin.
    stretch = (gain / estimate.gain.alternative) ** (1 + np.minimum(np.abs(design.skewness) / 3, 1))
    lower, upper = np.minimum(lower, stretch * lower), np.maximum(upper, stretch * upper)
    return Intervals(theta / gain, total_se / gain, lower, upper, p_value, joint_p, tuple(notes), source)


def no_intervals(columns: int, factors: int, cause: str) -> Intervals:
    blank = np.full(columns, np.nan)
    missing = f"No de-biased coefficients, intervals or p-values: {cause}. The fit itself is valid."
    return Intervals(blank, blank, blank, blank, blank, [np.nan] * factors, (missing,))


def separated_results(
    X: np.ndarray,
    names: Sequence[str],
    outcome: Outcome,
    deviations: np.ndarray,
    columns: np.ndarray,
    ratio: str | None,
    infer: Callable[..., Intervals],
) -> str:
    """For a fit that does not exist, the tests and bounds of the `columns` at fault, which need no fit.

    `ratio` names the exponential of a coefficient, as in "a hazard ratio", if that has a name.
    """
    if not 0 < len(columns) <= _MOST_SEPARATED:
        return ""
    ridge = np.full(len(names), outcome.typical_ridge)
    found = infer(X, names, outcome, ridge, outcome.fit_ridge(X, ridge))
    results = []
    for k in columns[np.isfinite(found.p[columns])]:
        side, end = ("below", found.upper[k]) if found.debiased[k] < 0 else ("above", found.lower[k])
        with np.errstate(over="ignore"):
            value = np.exp(end / deviations[k]) if ratio else end / deviations[k]
        bound = f" and {ratio or 'a coefficient'} {side} {value:.4g} (one-sided, 95%)"
        results.append(f"{names[k]!r} has p = {found.p[k]:.4g}{bound if np.isfinite(end) else ''}")
    return f". Even so, {'; '.join(results)}" if results else ""


def _quantile(df: Any) -> Any:
    """Student's, found once for each distinct value, since it is slow."""
    distinct, where = np.unique(df, return_inverse=True)
    return special.stdtrit(distinct, (1 + LEVEL) / 2)[where].reshape(np.shape(df))


def _fieller(theta: np.ndarray, upper: np.ndarray, gain: float, gain_margin: float) -> np.ndarray:
    """The upper end of Fieller's interval for theta/gain, from that for theta. The two have the same sign."""
    is_open = np.isinf(upper)
    upper = np.where(is_open, 0.0, upper)
    theta = np.where(np.isinf(theta), upper - np.abs(upper), theta)
    # The greater root x of (theta - gain x)^2 = (upper - theta)^2 + (gain_margin x)^2.
    leading = gain**2 - gain_margin**2
    end = (theta * gain + np.sqrt((upper - theta) ** 2 * leading + (theta * gain_margin) ** 2)) / leading
    return np.where(is_open, np.inf, end)


def _why_gain_is_unusable(df: float, gain: float, gain_se: float) -> str:
    if df < _LEAST_DF and gain_se:
        return "too few rows are left over by the columns to scale the coefficients"
    if not gain_se < _LARGEST_GAIN_ERROR * gain:
        return "the fit recovers too little of the signal to scale the coefficients"
    return ""


def _check_size(n: int, p: int, outcome: Outcome, covariance: np.ndarray | None) -> None:
    levels, unit = outcome.grouping.levels, "rows" if outcome.grouping.subjects is None else "subjects"
    n = outcome.grouping.count(n)
    if covariance is None and p > n - levels - 2:
        size = f"{p} columns and {n} {unit}" + f" in {levels} strata" * (levels > 1)
        if outcome.grouping.is_robust:
            raise UnsolvedError(f"weights and clusters need more {unit} than columns, and there are {size}")
        raise UnsolvedError(f"with {size} they need the columns' covariance (--covariance)")
    if p > MOST_COLUMNS:
        raise UnsolvedError(f"they are limited to {MOST_COLUMNS} columns")
    if outcome.events < FEWEST_EVENTS:
        raise UnsolvedError(f"they need at least {FEWEST_EVENTS} events")
