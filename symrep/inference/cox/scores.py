"""The test of a skewed score, in closed form, from three derivatives of the likelihood at one fit.

A column is tested by its score S along z, the part of it that the other columns do not explain. For a rare
binary column S is an expected count less an observed one, with a normal part from the others' noise. So when
the coefficient is moved from the fit by s, and the other coefficients adjust,

    S = score + slope (exp(growth s) - 1)/growth,        Var S = variance + spread (S - score).

The statistic is the signed root of Poisson's deviance for a count with S's variance and third cumulant.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.inference.cox.debiasing import Design, Fit

_CLEAR_CORRELATION = 4.0  # standard errors
_CLOSE = 0.35  # a column's weight in another's z, in standard deviations
_BISECTIONS = 24


class Scores(NamedTuple):
    """Each field has an entry for each of some columns."""

    b: np.ndarray
    score: np.ndarray
    slope: np.ndarray
    growth: np.ndarray
    variance: np.ndarray
    spread: np.ndarray
    third_cumulant: np.ndarray
    is_count: np.ndarray  # not so if the column reshapes the baseline hazard, as an arm that fails early does
    has_close_relatives: np.ndarray  # as the levels of one factor have

    @property
    def skew(self) -> np.ndarray:
        """That of the estimate's distribution. For a count of d events it is 1/sqrt(d)."""
        return np.abs(self.growth) * np.sqrt(self.variance) / self.slope

    def at_zero(self) -> np.ndarray:
        """The statistic for a coefficient of 0. It is positive where the estimate is negative."""
        bend = special.exprel(np.minimum(-self.growth * self.b, 100))
        return self._statistic(self.score - self.slope * self.b * bend)

    def crossings(self, levels: np.ndarray) -> np.ndarray:
        """The coefficients at which the statistic is at `levels`: infinite where it never gets there."""
        width = (
            np.sqrt(self.variance) + np.sqrt(np.abs(self.spread * self.score)) + np.abs(levels * self.spread)
        )
        score, step = levels * width, levels * width / 2
        for _ in range(_BISECTIONS):
            score += np.where(np.abs(self._statistic(score)) < np.abs(levels), step, -step)
            step /= 2
        linear = (score - self.score) / self.slope
        with np.errstate(divide="ignore", invalid="ignore"):
            bent = np.log1p(np.maximum(self.growth * linear, -1)) / self.growth
        return self.b + np.where(self.growth == 0, linear, bent)

    def _statistic(self, score: np.ndarray) -> np.ndarray:
        change = self.spread * (score - self.score)
        variance = np.maximum(self.variance + change, 1e-9 * self.variance)
        # The share by which the count falls short of its mean.
        lack = np.minimum((self.third_cumulant + self.spread * change) * score / variance**2, 1)
        lack[np.abs(lack) < 1e-5] = 1e-5
        return score * np.sqrt(2 * (lack + special.xlog1py(1 - lack, -lack)) / variance) / np.abs(lack)


def residual_directions(design: Design, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of `columns`, the coefficients that make its z, and which of them are more than chance."""
    precision, diagonal = design.precision[:, columns], np.diag(design.precision)
    spare = len(design.X) - (design.rank if design.covariance is None else 0)
    chance = np.sqrt(np.outer(diagonal, diagonal[columns]) / spare)
    is_related = np.abs(precision) > _CLEAR_CORRELATION * chance
    is_related[columns, np.arange(len(columns))] = True
    return precision / diagonal[columns], is_related


def scores(design: Design, fit: Fit, columns: np.ndarray) -> Scores:
    likelihood, ridge, b, whitener, dispersion = fit
    residual, is_related = residual_directions(design, columns)
    weights, own = likelihood.at(design.X @ b).curvature, (columns, np.arange(len(columns)))
    inverse = whitener.T @ whitener[:, columns]

    def response(push: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How the predictors and the score follow a push, while the other coefficients adjust."""
        moved = whitener.T @ (whitener @ (ridge[:, None] * push))
        force = (1 - moved[own]) / inverse[own]
        moved += force * inverse
        shift = design.X @ moved
        shift -= weights @ shift / weights.sum()
        return shift, force + ridge @ (residual * (push - moved))

    def cumulant(*shifts: np.ndarray) -> np.ndarray:
        return np.einsum("i,ij,ij,ij->j", weights, *shifts)

    # A change of the coefficient takes along only those columns that are truly related to this one.
    (tested, information), (changed, slope) = response(residual), response(residual * is_related)
    slope = np.maximum(slope, 1e-3 * information)
    return Scores(
        b=b[columns],
        score=-(ridge * b) @ residual,
        slope=slope,
        growth=cumulant(tested, changed, changed) / slope,
        variance=dispersion * information,
        spread=dispersion * cumulant(tested, tested, changed) / slope,
        third_cumulant=dispersion**2 * cumulant(tested, tested, tested),
        is_count=weights @ tested**2 < 1.5 * information,
        has_close_relatives=(np.abs(residual * is_related) > _CLOSE).sum(axis=0) > 1,
    )
