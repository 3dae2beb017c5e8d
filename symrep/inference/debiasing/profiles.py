"""Likelihood-ratio tests and intervals, for the columns whose likelihood is far from a parabola.

De-biasing is one Newton step along z, the residual of a column on the others. For a rare or a skewed column
that step misses, and its normal tails are wrong. A value of the coefficient is then tested by fixing it,
refitting the others, and asking how far adding z to the predictor lowers the objective. Twice that, over the
theory's dispersion, is the square of a normal `statistic`. Without a penalty this is the profile likelihood.

Refits are slow, so each such column first gets the closed form of `scores`, and keeps it where that is close
enough. The thresholds are empirical: scripts/cox_coverage.py measures the coverage that they give.
"""

import contextlib
import functools
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, special

from symrep.errors import UnsolvedError
from symrep.fitting.descent import NoEstimateError
from symrep.inference.debiasing.design import Design
from symrep.inference.debiasing.outcome import Outcome
from symrep.inference.debiasing.scores import residual_directions, scores
from symrep.inference.debiasing.theta import Debiased

_SIDES = (0, -1, 1)  # the estimate, and the lower and upper ends
_TAIL_ERROR = 0.1  # in log p, beyond which the linear step does not do
_SKEW = 0.35  # of an estimate's distribution: that of a count of 8 events
REFITTED_CELLS = 5e7  # the table's cells times the columns that are refitted
_NO_PENALTY = 1e-8  # keeps a fit finite, and changes nothing else
_FAR_OUT = 150.0  # a column whose range is this many times its interquartile range has far outliers
_FARTHEST = 30.0  # a log hazard ratio across the interquartile range that stands for infinity


class Profiles(NamedTuple):
    """On the scale of theta. `statistic` tests 0. NaN where a refit was needed and could not be had."""

    theta: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    statistic: np.ndarray


def non_normal_columns(design: Design, estimate: Debiased) -> np.ndarray:
    """Those whose theta may not be normal, judged from each column's moments.

    `skew` is that of theta. The error that it makes in log p grows as the cube of the Wald statistic z.
    """
    deviation = np.sqrt(design.variance)
    se, size = estimate.se * deviation, np.abs(estimate.theta) * deviation
    z, step = size / se, np.abs(estimate.theta - estimate.b) / estimate.se
    skewness, excess = np.abs(design.skewness), np.abs(design.kurtosis - 3)
    is_normal = len(design.X) * (skewness**2 / 6 + excess**2 / 24) < 8  # Jarque and Bera's test
    skew = se * (skewness + (size + se) * excess / 3) * ~is_normal
    is_large = se * size > 0.3
    if estimate.outcome.gain_saturates and not is_classical(design, estimate.outcome):
        is_large &= ~is_normal
    return (skew > _SKEW) | (skew * z**2 * (z / 6 + step) > _TAIL_ERROR) | is_large


def profiles(design: Design, estimate: Debiased, columns: np.ndarray, quantile: np.ndarray) -> Profiles:
    """The interval's ends are where the statistic reaches each column's `quantile`."""
    X, outcome = design.X, estimate.outcome
    closed_form, separation = scores(design, estimate, columns), outcome.separation(X[:, columns])
    # Bartlett's correction, for a Poisson count.
    bartlett = np.sqrt(1 + np.minimum(closed_form.skew**2, 1) / 6)
    levels = np.where(separation, _separated_quantile(quantile), quantile * bartlett)
    found, statistic = closed_form.crossings(np.outer(_SIDES, levels)), closed_form.at_zero()

    has_few_columns = is_classical(design, outcome)
    is_skewed = (closed_form.skew > _SKEW) | ~np.isfinite(found).all(axis=0)
    # With many columns, only a clear effect is worth refits, and only if it may be infinite.
    wants_refit = (separation != 0) | (is_skewed & (has_few_columns | closed_form.is_strongly_correlated))
    wants_refit &= has_few_columns | (np.abs(statistic) > levels)
    _, lower, upper = found
    rejects_all = (lower == np.inf) | (upper == -np.inf)
    needs_refit = rejects_all | ~closed_form.is_count | _has_far_outliers(design, columns)
    priority = np.where(needs_refit, np.inf, wants_refit * (1 + np.abs(statistic)))
    statistic[needs_refit] = np.nan
    for k in np.argsort(-priority)[: min(np.count_nonzero(priority), int(REFITTED_CELLS / X.size))]:
        residual, is_correlated = residual_directions(design, columns[k : k + 1])
        free = is_correlated[:, 0] | has_few_columns
        profile = _Profile(design, estimate, columns[k], residual[:, 0], free)
        with contextlib.suppress(UnsolvedError):  # the closed form stands, if it has one
            sign = separation[k] or profile.separation()
            level = _separated_quantile(quantile[k]) if sign else levels[k]
            ends = [
                sign * np.inf if sign and side != -sign else profile.crossing(side * level, guess)
                for side, guess in zip(_SIDES, found[:, k], strict=True)
            ]
            statistic[k], found[:, k], separation[k] = profile.statistic(0.0), ends, sign

    theta, lower, upper = found
    theta = np.where(np.isfinite(theta), theta, np.clip(estimate.theta[columns], lower, upper))
    theta[separation < 0] = lower[separation < 0] = -np.inf
    theta[separation > 0] = upper[separation > 0] = np.inf
    log_chance = -(np.minimum(separation * statistic, 0) ** 2) / 2
    statistic = np.where(separation, special.ndtri_exp(log_chance - np.log(2)), statistic / bartlett)
    return Profiles(*np.where(np.isnan(statistic), np.nan, [theta, lower, upper, np.abs(statistic)]))


def _separated_quantile(quantile: np.ndarray) -> Any:
    """Separated data are the most extreme possible, so their chance is the likelihood ratio itself,
    exp(-statistic^2/2). This is the statistic at which it falls to that of both tails beyond `quantile`."""
    return np.sqrt(-2 * (special.log_ndtr(-quantile) + np.log(2)))


def joint_deviance(design: Design, estimate: Debiased, columns: np.ndarray) -> float:
    """The square of the `statistic` for several coefficients being 0 together."""
    X, outcome, is_tested = design.X, estimate.outcome, np.isin(np.arange(len(estimate.b)), columns)
    residuals, is_correlated = residual_directions(design, columns)
    free = np.any(is_correlated, axis=1) | is_classical(design, outcome)
    ridge = _freed(design, estimate, free)
    others, penalty = X[:, ~is_tested], ridge[~is_tested]
    b = (
        outcome.fit_ridge(others, penalty, estimate.b[~is_tested], tolerance=1e-6)
        if len(penalty)
        else penalty
    )
    fixed = outcome.likelihood.at(others @ b).value + penalty @ b**2 / 2
    others_and_z = np.column_stack([others, X @ (residuals * ~(free & ~is_tested)[:, None])])
    penalty = np.append(penalty, ridge[is_tested])
    b = outcome.fit_ridge(others_and_z, penalty, np.append(b, np.zeros(len(columns))), tolerance=1e-6)
    fall = fixed - outcome.likelihood.at(others_and_z @ b).value - penalty @ b**2 / 2
    return 2 * max(fall, 0) / estimate.dispersion[columns].mean()


def is_classical(design: Design, outcome: Outcome) -> bool:
    """With ten events to a column a penalty gains nothing, and without one the classical results return."""
    return bool(10 * design.X.shape[1] <= outcome.events)


def _freed(design: Design, estimate: Debiased, free: np.ndarray) -> np.ndarray:
    """The fit's ridge, with next to none for the columns that are `free`."""
    ridge = estimate.ridge.copy()
    ridge[free] = [_NO_PENALTY * _interquartile_range(x) ** 2 for x in design.X.T[free]]
    return ridge


class _Profile:
    """One column's statistic, by refits in which the columns that are `free` have no penalty."""

    def __init__(
        self, design: Design, estimate: Debiased, column: int, residual: np.ndarray, free: np.ndarray
    ) -> None:
        self._fit, self._column, self._free = estimate, column, free
        self._X, self._x = design.X, design.X[:, column]
        self._ridge = _freed(design, estimate, free)
        self._farthest = abs(estimate.b[column]) + _FARTHEST / _interquartile_range(self._x)
        self._others_and_z = design.X.copy()
        is_other_free = free & (np.arange(len(free)) != column)
        self._others_and_z[:, column] = design.X @ np.where(is_other_free, 0, residual)
        self._others = np.delete(design.X, column, axis=1)
        self._start = np.delete(estimate.b, column)
        self._first_step = min(estimate.se[column], 1 / np.ptp(self._x))
        self._statistics: dict[float, float] = {}

    def separation(self) -> float:
        """The sign of an estimate that is infinite together with those of other free columns, or 0."""
        try:
            self._fit.outcome.fit_ridge(self._X[:, self._free], 0.0)
        except NoEstimateError as error:
            if self._column in np.flatnonzero(self._free)[error.columns]:
                return -np.sign(self.statistic(0.0))
        return 0.0

    def statistic(self, value: float) -> float:
        if value not in self._statistics:
            likelihood, column, offset = self._fit.outcome.likelihood, self._column, value * self._x
            refit = functools.partial(self._fit.outcome.fit_ridge, offset=offset, tolerance=1e-6)
            ridge = np.delete(self._ridge, column)
            if len(ridge):
                self._start = refit(self._others, ridge, self._start)
            fixed = likelihood.at(self._others @ self._start + offset).value + ridge @ self._start**2 / 2
            b = refit(self._others_and_z, self._ridge, np.insert(self._start, column, 0.0))
            fall = fixed - likelihood.at(self._others_and_z @ b + offset).value - self._ridge @ b**2 / 2
            deviance = 2 * max(fall, 0) / self._fit.dispersion[column]
            self._statistics[value] = -np.sign(b[column]) * np.sqrt(deviance)
        return self._statistics[value]

    def crossing(self, level: float, guess: float) -> float:
        """The coefficient at which the statistic is `level`: infinite if it never gets there."""
        near = guess if abs(guess) < self._farthest else self._fit.b[self._column]
        step = np.copysign(self._first_step / 4, level - self.statistic(near))
        while (level - self.statistic(near + step)) * step > 0:
            near, step = near + step, 2 * step
            if abs(near) > self._farthest:
                # If every value so far is rejected, the last one is still a bound.
                return near if level * step < 0 else np.sign(step) * np.inf
        return optimize.brentq(
            lambda value: self.statistic(value) - level, near, near + step, xtol=1e-3 * self._first_step
        )


def _has_far_outliers(design: Design, columns: np.ndarray) -> np.ndarray:
    """Such a column's likelihood has two scales: the outliers' near 0, and the other rows' beyond."""
    found = design.kurtosis[columns] > len(design.X) / 5
    found[found] = [np.ptp(x) > _FAR_OUT * _interquartile_range(x) for x in design.X.T[columns[found]]]
    return found


def _interquartile_range(x: np.ndarray) -> float:
    """That of the distinct values, so that it is not 0 for a rare binary column."""
    values = np.unique(x)
    outer = len(values) // 4
    return float(values[-1 - outer] - values[outer])
