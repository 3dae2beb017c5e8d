"""From the user's fit to intervals: which fit is de-biased, and where the errors come from."""

import contextlib
import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.inference.debiasing.intervals import Intervals, intervals, no_intervals
from symrep.inference.debiasing.outcome import Outcome
from symrep.inference.glm.errors import debias_loss
from symrep.inference.glm.implied import is_likelihood
from symrep.inference.glm.noise import has_likelihood_variance, is_heteroscedastic
from symrep.inference.glm.outcome import LossOutcome
from symrep.inference.glm.scaling import Pilot, Scaled

_ROWS_FOR_EACH_COLUMN = 30  # from which on a loss with corners gives its classical estimate
_EVENTS_FOR_EACH_COLUMN = 10  # from which on a fit with next to no penalty is the one to de-bias
_LIGHT = 1e-3  # a ridge that only keeps such a fit finite
_RESCALINGS = 3
_FROM_LOSS = "from the loss, as minus a log-likelihood"
_ROBUST = "measured from the rows"
_SEPARATED = "The fit separates the two responses completely, so the size of coef is set by the penalty."


class _Fit(NamedTuple):
    """In an outcome's own units."""

    ridge: np.ndarray  # the penalty's curvature
    b: np.ndarray
    is_ridge: bool


class _Table(NamedTuple):
    X: np.ndarray
    names: Sequence[str]
    covariance: np.ndarray | None
    factors: Sequence[np.ndarray]

    def measured(self, outcome: LossOutcome) -> LossOutcome:
        """With a given covariance the errors are measured from all rows together, and otherwise column by column."""
        has_spare_rows = self.X.shape[1] <= len(self.X) - 3  # if not, the refusal asks for the covariance
        return outcome.with_sandwich() if self.covariance is None and has_spare_rows else outcome

    def intervals(self, outcome: LossOutcome, fit: _Fit) -> Intervals:
        X, names, covariance, factors = self
        return intervals(X, names, outcome, fit.ridge, fit.b, covariance, factors, fit.is_ridge, debias_loss)


class Inference:
    """Stands in for `intervals`, in the formula's own units. Afterwards `errors` says where the errors came from."""

    def __init__(self, scaled: Scaled) -> None:
        self._scaled, self.errors = scaled, ""

    def __call__(
        self,
        X: np.ndarray,
        names: Sequence[str],
        unscaled: Outcome,
        ridge: np.ndarray,
        b: np.ndarray,
        covariance: np.ndarray | None = None,
        factors: Sequence[np.ndarray] = (),
        is_ridge: bool = True,
    ) -> Intervals:
        outcome, pilot, fault = self._scaled.outcome, self._scaled.pilot, self._scaled.fault
        table, unit = _Table(X, names, covariance, factors), outcome.rows.unit
        fit = _Fit(ridge * unit**2 / outcome.rows.height, b / unit, is_ridge)
        if fault:
            return no_intervals(len(b), len(factors), fault)
        if pilot:
            found = self._for_location(table, outcome, pilot, self._with_corners(X, unscaled, fit))
        elif outcome.link and not outcome.link.is_two_valued:
            found = self._for_means(table, outcome, fit)
        else:
            found = self._for_labels(table, outcome, fit)
        debiased, se, lower, upper = (unit * values for values in found[:4])
        return found._replace(debiased=debiased, se=se, lower=lower, upper=upper)

    def _with_corners(self, X: np.ndarray, unscaled: Outcome, fit: _Fit) -> np.ndarray | None:
        """With few columns the classical estimate needs no de-biasing, so its corners need not be rounded."""
        rows = self._scaled.outcome.rows
        if rows.smoothing and _ROWS_FOR_EACH_COLUMN * X.shape[1] <= len(X):
            with contextlib.suppress(UnsolvedError):
                return (
                    fit.b if fit.is_ridge and not fit.ridge.any() else unscaled.fit_ridge(X, 0.0) / rows.unit
                )
        return None

    def _for_location(
        self, table: _Table, outcome: LossOutcome, pilot: Pilot, classical: np.ndarray | None
    ) -> Intervals:
        centres, h, p = pilot.centres, pilot.fields, len(pilot.b)
        self.errors = "for noise that is alike in all rows, as it seems to be"
        is_two_valued = np.isin(centres, [centres.min(), centres.max()]).all()
        if is_two_valued or is_heteroscedastic(table.X, h - h.mean(), centres - h):
            if table.covariance is not None:
                cause = "the noise's spread seems to differ between rows, which is not covered with a given covariance"
                return no_intervals(p, len(table.factors), cause)
            self.errors = f"{_ROBUST}, since the noise's spread seems to differ"
            outcome = table.measured(outcome)
        outcome = dataclasses.replace(outcome, classical=classical)
        return table.intervals(outcome, _Fit(np.full(p, pilot.ridge), pilot.b, True))

    def _for_labels(self, table: _Table, outcome: LossOutcome, fit: _Fit) -> Intervals:
        """For two values, and for a loss that implies nothing about its response."""
        self.errors, fitted = _FROM_LOSS, table.X @ fit.b
        if not (outcome.link and is_likelihood(outcome.rows)):
            self.errors = f"{_ROBUST}, since the loss is no log-likelihood"
            outcome = table.measured(outcome)
        if outcome.rows.smoothing:
            ridge = np.maximum(fit.ridge, 1.0) if fit.is_ridge else np.full(len(fit.b), float(len(fit.b)))
            fit = _Fit(ridge, outcome.fit_ridge(table.X, ridge), True)
        elif _EVENTS_FOR_EACH_COLUMN * len(fit.b) <= outcome.events and (fit.ridge > _LIGHT).any():
            # Strong effects are tested by refits that drop the penalty, so the gain must come from such a fit.
            with contextlib.suppress(UnsolvedError):
                fit = _Fit(np.full(len(fit.b), _LIGHT), outcome.fit_ridge(table.X, _LIGHT, fit.b), True)
        found = table.intervals(outcome, fit)
        if outcome.link and np.isnan(found.debiased).all() and outcome.separation(fitted[:, None])[0]:
            return found._replace(missing=(*found.missing, _SEPARATED))
        return found

    def _for_means(self, table: _Table, outcome: LossOutcome, fit: _Fit) -> Intervals:
        """For counts and proportions, whose variance is taken from the loss only where that can be checked."""
        rows, X, (n, p) = outcome.rows, table.X, table.X.shape
        if _EVENTS_FOR_EACH_COLUMN * p <= outcome.events:
            light = np.full(p, _LIGHT * min(1.0, 1 / rows.height))
            fitted = X @ (b := outcome.fit_ridge(X, light))
            if has_likelihood_variance(rows, fitted + outcome.likelihood.at(fitted).intercept, p + 1):
                self.errors = f"{_FROM_LOSS}: there is no sign of overdispersion"
                trusted = outcome.at_height(1.0, spare_share=1 - (p + 1) / n)
                return table.intervals(trusted, _Fit(light * rows.height, b, True))
        self.errors, height = f"{_ROBUST}, which allows for overdispersion", rows.height
        # The rules for refits take the loss to be in units of its dispersion. Counts have about Poisson's, or more.
        if (rows.y == np.floor(rows.y)).all():
            none, one = rows.jet(np.zeros(2), np.array([0.0, 1.0])).slope
            height *= min(1.0, none - one)
        for _ in range(_RESCALINGS):
            rescaled = fit._replace(ridge=fit.ridge * (rows.height / height))
            found = table.intervals(table.measured(outcome.at_height(height)), rescaled)
            if not found.source or np.isnan(dispersions := found.source[1].dispersion).all():
                break
            if np.nanmedian(dispersions) > 0.25:
                break
            height *= np.nanmedian(dispersions)
        return found
