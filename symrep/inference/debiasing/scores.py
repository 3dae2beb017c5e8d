"""The test of a skewed score, in closed form, from three derivatives of the likelihood at one fit.

A column is tested by its score S along z, its residual on the other columns. For a rare
binary column S is an expected count less an observed one, with a normal part from the others' noise. So when
the coefficient is moved from the fit by s, and the other coefficients adjust,

    S = score + slope (exp(growth s) - 1)/growth,        Var S = variance + variance_slope (S - score).

The statistic is the signed root of Poisson's deviance for a count with S's variance and third cumulant.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.inference.debiasing.design import Design
from symrep.inference.debiasing.theta import Debiased
from symrep.native.jit import jit

# The first two are empirical: scripts/cox_coverage.py measures the coverage that they give.
_CLEAR_CORRELATION = 4.0  # in standard errors: a partial correlation beyond it is not chance
_STRONG_CORRELATION = 0.35  # a standardised coefficient in the regression of one column on the others
_BISECTIONS = 24


class Scores(NamedTuple):
    """Each field has an entry for each of some columns."""

    b: np.ndarray
    score: np.ndarray
    slope: np.ndarray
    growth: np.ndarray
    variance: np.ndarray
    variance_slope: np.ndarray
    third_cumulant: np.ndarray
    is_count: np.ndarray  # whether S is like a count: not if the column reshapes the baseline hazard
    is_strongly_correlated: np.ndarray  # with another column, as the levels of one factor are

    @property
    def skew(self) -> np.ndarray:
        """That of the estimate's distribution. For a count of d events it is 1/sqrt(d)."""
        return np.abs(self.growth) * np.sqrt(self.variance) / self.slope

    def at_zero(self) -> np.ndarray:
        """The statistic for a coefficient of 0. It is positive where the estimate is negative."""
        change = -self.slope * self.b * special.exprel(np.minimum(-self.growth * self.b, 100))
        rows = np.column_stack([self.score + change, self._laws])
        return np.array([_statistic(*row) for row in rows.tolist()])

    def crossings(self, levels: np.ndarray) -> np.ndarray:
        """The coefficients at which the statistic is at each row of `levels`: infinite if it never is."""
        linear = (_scores_at(levels, self._laws) - self.score) / self.slope
        with np.errstate(divide="ignore", invalid="ignore"):
            exponential = np.log1p(np.maximum(self.growth * linear, -1)) / self.growth
        return self.b + np.where(self.growth == 0, linear, exponential)

    @property
    def _laws(self) -> np.ndarray:
        return np.column_stack([self.score, self.variance, self.variance_slope, self.third_cumulant])


@jit
def _statistic(
    score: float, at_fit: float, variance: float, variance_slope: float, third_cumulant: float
) -> float:
    change = variance_slope * (score - at_fit)
    variance = max(variance + change, 1e-9 * variance)
    # The share by which the count falls short of its mean.
    short = min((third_cumulant + variance_slope * change) * score / variance**2, 1.0)
    short = 1e-5 if abs(short) < 1e-5 else short
    deviance = 2.0 if short == 1 else 2 * (short + (1 - short) * math.log1p(-short))
    return score * np.sqrt(deviance / variance) / abs(short)


@jit
def _scores_at(levels: np.ndarray, laws: np.ndarray) -> np.ndarray:
    """Inverts `_statistic`, by bisection."""
    found = np.empty(levels.shape)
    for k, j in np.ndindex(levels.shape):
        level, (at_fit, variance, variance_slope, third_cumulant) = levels[k, j], laws[j]
        width = np.sqrt(variance) + np.sqrt(abs(variance_slope * at_fit)) + abs(level * variance_slope)
        score = step = level * width
        for _ in range(_BISECTIONS):
            step /= 2
            statistic = _statistic(score, at_fit, variance, variance_slope, third_cumulant)
            score += step if abs(statistic) < abs(level) else -step
        found[k, j] = score
    return found


def residual_directions(design: Design, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of `columns`, the coefficients that make its z, and which of them are more than chance."""
    precision, diagonal = design.precision[:, columns], np.diag(design.precision)
    residual_df = len(design.X) - (design.rank if design.covariance is None else 0)
    chance = np.sqrt(np.outer(diagonal, diagonal[columns]) / residual_df)
    is_correlated = np.abs(precision) > _CLEAR_CORRELATION * chance
    is_correlated[columns, np.arange(len(columns))] = True
    return precision / diagonal[columns], is_correlated


def scores(design: Design, fit: Debiased, columns: np.ndarray) -> Scores:
    ridge, b, whitener, dispersion = fit.ridge, fit.b, fit.whitener, fit.dispersion[columns]
    residual, is_correlated = residual_directions(design, columns)
    weights, own = fit.outcome.row_terms(design.X @ b).curvature, (columns, np.arange(len(columns)))
    inverse = whitener.T @ whitener[:, columns]

    def response(direction: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How the centred predictors and the score change when X `direction` is added to the predictor, and
        all coefficients but the tested one are refitted. A Lagrange multiplier holds that one."""
        change = whitener.T @ (whitener @ (ridge[:, None] * direction))
        multiplier = (1 - change[own]) / inverse[own]
        change += multiplier * inverse
        shift = design.grouping.centred(design.X @ change, weights)
        return shift, multiplier + ridge @ (residual * (direction - change))

    third_derivative = fit.outcome.third_derivative(design.X @ b)

    def cumulant(*shifts: np.ndarray) -> np.ndarray:
        return np.einsum("i,ij,ij,ij->j", third_derivative, *shifts)

    # A change of the coefficient takes along only those columns that are clearly correlated with this one.
    (tested, information), (changed, slope) = response(residual), response(residual * is_correlated)
    slope = np.maximum(slope, 1e-3 * information)
    return Scores(
        b=b[columns],
        score=-fit.penalty_slope @ residual,
        slope=slope,
        growth=cumulant(tested, changed, changed) / slope,
        variance=dispersion * information,
        variance_slope=dispersion * cumulant(tested, tested, changed) / slope,
        third_cumulant=dispersion**2 * cumulant(tested, tested, tested),
        is_count=weights @ tested**2 < 1.5 * information,
        is_strongly_correlated=(np.abs(residual * is_correlated) > _STRONG_CORRELATION).sum(axis=0) > 1,
    )
