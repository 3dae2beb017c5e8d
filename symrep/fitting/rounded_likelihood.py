"""The exact likelihood of rounded times, in which tied events fell somewhere within one interval.

A row with the risk exp(y) outlives an interval of hazard a with the chance exp(-a exp(y)). Each a takes its best
value, so that without ties this is the partial likelihood. Efron's rule only approximates it.
"""

from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.risk_sets import RiskSets, sum_at_risk, sum_before_last, widest_predictor

_STEPS = 200


class RoundedTerms(NamedTuple):
    value: float
    residual: np.ndarray
    curvature: np.ndarray
    risk: np.ndarray  # exp(y) times the case weight
    last_risk: np.ndarray  # with which a row enters the Hessian of its own interval
    couplings: np.ndarray  # each interval's hazard over the sum of such risks


class RoundedLikelihood:
    scale, is_rowwise = 1.0, False

    def __init__(self, sets: RiskSets) -> None:
        self.sets, self._weights = sets, sets.weights * (sets.last >= 0)
        self._tied = sets.event & (sets.deaths > 1)[sets.last]

    def at(self, y: np.ndarray) -> RoundedTerms:
        sets, weights, tied = self.sets, self._weights, self._tied
        centred, farthest = y - np.median(y[sets.last >= 0]), widest_predictor(sets)
        # Beyond that a risk is 0 or infinite in effect, and the value is linear.
        clipped = np.clip(centred, -farthest, farthest)
        relative = np.exp(clipped)
        risk = weights * relative
        # If a last tie leaves nobody, its hazard is infinite; a survivor of tiny risk keeps it finite.
        others = np.maximum(sum_at_risk(sets, risk, risk * ~tied), 0) + 1e-12 * relative.min()
        # A tied event with exposure x in its interval has the score x/(exp(x) - 1) in log x.
        tied_set, hazards = sets.last[tied], np.zeros(len(others))
        lone = sets.death_weights * (sets.deaths == 1)
        for _ in range(_STEPS):  # the score is convex in the hazard, so Newton's method climbs to its root
            x = np.clip(hazards[tied_set] * relative[tied], 1e-300, 500.0)
            scores = x / np.expm1(x)
            slopes = risk[tied] * np.where(x < 1e-6, 0.5, scores * (scores + x - 1) / x)
            totals = others + np.bincount(tied_set, slopes, len(others))
            observed = lone + np.bincount(tied_set, weights[tied] * scores, len(others))
            step = (observed - hazards * others) / totals
            hazards += step
            if (step <= 1e-13 * hazards).all():
                break
        else:
            raise UnsolvedError("the hazards of the intervals with tied events could not be resolved")
        last_risk, shares = risk.copy(), weights * sets.event
        last_risk[tied], shares[tied] = slopes, weights[tied] * scores
        own, earlier = hazards[sets.last] * relative, sum_before_last(sets, hazards) * risk
        exposure = earlier + weights * own * ~tied
        value = exposure.sum() - weights[sets.event] @ np.log(
            np.where(tied, -np.expm1(-own), own)[sets.event]
        )
        value += (exposure - shares) @ (centred - clipped)
        curvature = earlier + hazards[sets.last] * last_risk
        return RoundedTerms(value, exposure - shares, curvature, risk, last_risk, hazards / totals)

    def hessian_times(self, terms: RoundedTerms, direction: np.ndarray) -> np.ndarray:
        sets, risk, last_risk = self.sets, terms.risk, terms.last_risk
        hazard_changes = terms.couplings * sum_at_risk(sets, risk * direction, last_risk * direction)
        shared = risk * sum_before_last(sets, hazard_changes) + last_risk * hazard_changes[sets.last]
        return terms.curvature * direction - shared

    def information(self, terms: RoundedTerms, X: np.ndarray) -> np.ndarray:
        return np.array([self.hessian_times(terms, column) for column in X.T], X.dtype) @ X
