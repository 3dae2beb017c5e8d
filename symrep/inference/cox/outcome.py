"""Times to an event, as the shared fit and de-biasing see them."""

import copy
from typing import Any, Self

import numpy as np

from symrep.fitting.cox import CoxLikelihood, fit_ridge
from symrep.fitting.dense import TOLERANCE
from symrep.fitting.grouping import Grouping
from symrep.fitting.leave_out import LocalFit, left_out_predictor
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.fitting.risk_sets import (
    TINY,
    column_sums_at_risk,
    crude_hazards,
    events_lead,
    hazard_leverage,
    mean_leverage,
    relative_risk,
    set_mean_terms,
    sum_at_risk,
    sum_over_sets,
)
from symrep.fitting.rounded_likelihood import RoundedLikelihood
from symrep.fitting.separable import FormulaSum
from symrep.inference.cox.gain import cox_gain, events_recur, expected_alone, recurrent_gain
from symrep.inference.debiasing.intervals import FEWEST_EVENTS
from symrep.inference.debiasing.outcome import Cavity, Gain, Outcome


class Survival(Outcome):
    likelihood: CoxLikelihood

    def __init__(self, likelihood: PartialLikelihood, grouping: Grouping) -> None:
        self.likelihood, self.sets, self.grouping = likelihood, likelihood.sets, grouping
        self.events = int(likelihood.event.sum())

    def fit_ridge(
        self,
        X: np.ndarray,
        ridge: float | np.ndarray,
        start: np.ndarray | None = None,
        *,
        offset: np.ndarray | float = 0.0,
        tolerance: float = TOLERANCE,
    ) -> np.ndarray:
        return fit_ridge(X, self.likelihood, ridge, start, offset=offset, tolerance=tolerance)

    def fit_formula(
        self, X: np.ndarray, penalty: FormulaSum, free: int, start: np.ndarray | None, tolerance: float
    ) -> np.ndarray:
        if free and start is None:  # whether a fit exists rests on these columns alone
            self.fit_ridge(X[:, -free:], 0.0)
        return super().fit_formula(X, penalty, free, start, tolerance)

    def left_out_loss(self, fit: LocalFit) -> float:
        return self.likelihood.at(left_out_predictor(fit, self.row_terms(fit.y), self.grouping)).value

    def row_curvature(self, y: np.ndarray, terms: Any) -> np.ndarray:
        """In a small stratum the hazard has more freedom than one level. So this follows the Hessian's diagonal,
        scaled to give the same trace, which is exact for a pair."""
        if (strata := self.grouping.strata) is None:
            return terms.curvature
        diagonal = np.maximum(terms.curvature, 0) * (
            1 - hazard_leverage(self.sets, relative_risk(self.sets, y))
        )
        trace, squares = np.bincount(strata, diagonal), np.bincount(strata, diagonal**2)
        return diagonal / np.maximum(1 - squares / np.maximum(trace**2, TINY), 0.5)[strata]

    def level_leverage(self, y: np.ndarray) -> np.ndarray | float:
        """The mean over each stratum's risk sets, by their information."""
        sets, strata, levels = self.sets, self.grouping.strata, self.grouping.levels
        leverage = mean_leverage(sets, relative_risk(sets, y))
        information = sets.death_weights * (1 - leverage)
        hidden, total = (np.bincount(sets.strata, information * part, levels) for part in (leverage, 1))
        return np.minimum(hidden / np.maximum(total, TINY), 0.5)[0 if strata is None else strata]

    def gain(self, cavity: Cavity) -> Gain:
        gain = recurrent_gain if events_recur(self.sets, self.grouping) else cox_gain
        return gain(self.sets, self.grouping, cavity)

    def separation(self, X: np.ndarray) -> np.ndarray:
        columns = np.ascontiguousarray(X.T)
        return np.array([float(events_lead(self.sets, x)) - events_lead(self.sets, -x) for x in columns])

    def uninformative(self, X: np.ndarray) -> np.ndarray:
        """Those that are constant within each risk set. Two rows of one set rule most out."""
        sets = self.sets
        busiest = np.argmax(np.bincount(sets.last + 1)[1:])
        rows = np.flatnonzero(sets.last == busiest)
        suspects = np.flatnonzero(X[rows[0]] == X[rows[-1]])
        columns = np.ascontiguousarray(X[:, suspects].T)
        return suspects[[events_lead(sets, x) and events_lead(sets, -x) for x in columns]]

    def for_inference(self) -> Self:
        """By the likelihood of rounded times, if Efron's or Breslow's rule has a bias as large as the noise. That
        bias grows with the share of a risk set that ties, and the gain undoes it only for normal columns."""
        deaths, ones = self.sets.deaths, np.ones(len(self.sets.last))
        if deaths.max() == 1 or deaths @ ((deaths - 1) / sum_at_risk(self.sets, ones, ones)) <= 0.5 * np.sqrt(
            self.events
        ):
            return self
        rounded = copy.copy(self)
        rounded.likelihood = RoundedLikelihood(self.sets)
        return rounded

    def drift(self, X: np.ndarray) -> np.ndarray | None:
        """The mean change since entry of those at risk, as when ever more of them have had a transplant."""
        sets, firsts = self.sets, self.grouping.firsts
        if firsts is None or not len(changing := np.flatnonzero((X[firsts] != X).any(axis=0))):
            return None
        changes, hazards = np.ascontiguousarray((X - X[firsts])[:, changing]), crude_hazards(sets)
        steps = column_sums_at_risk(sets, sets.weights, changes).T * (hazards**2 / sets.death_weights)
        drift, exposure = np.zeros_like(X), np.maximum(sum_over_sets(sets, hazards), TINY)
        drift[:, changing] = np.transpose([sum_over_sets(sets, column) / exposure for column in steps])
        return drift

    def why_no_gain(self, is_classical: bool) -> str:
        if not is_classical and self.grouping.crosses_strata and events_recur(self.sets, self.grouping):
            return "recurrent events that move through strata need ten events to a column to scale the coefficients"
        if self.sets.deaths.max() > max(self.events * 2 / 3, FEWEST_EVENTS):
            return (
                "over two thirds of the events share one time, which is too coarse to scale the coefficients"
            )
        return ""

    def level_terms(self, y: np.ndarray, residual: np.ndarray, Z: np.ndarray) -> np.ndarray:
        sets, risk = self.sets, relative_risk(self.sets, y)
        return set_mean_terms(sets, risk, sets.death_weights / sum_at_risk(sets, risk, risk), residual, Z)

    def alone(self, terms: Any, shift: np.ndarray, u2: float) -> tuple[np.ndarray, np.ndarray]:
        observed = terms.curvature - terms.residual
        expected = expected_alone(terms.curvature, observed, shift, u2)
        return expected - observed, expected
