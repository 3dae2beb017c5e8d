"""The exact likelihood of rounded times, in which tied events fell somewhere within one interval.

A row with weight w = exp(y) outlives an interval of hazard a with the chance exp(-a w). Each a takes its best
value, so that without ties this is the partial likelihood. Efron's rule only approximates it.
"""

from typing import Any, NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.partial_likelihood import PartialLikelihood

_STEPS = 200
_FARTHEST = (
    300.0  # from the median of y. Beyond it a weight is 0 or infinite in effect, and the value is linear
)


class RoundedTerms(NamedTuple):
    """The last three are in order of time, and leave out the rows that belong to no group."""

    value: float
    residual: np.ndarray
    curvature: np.ndarray
    weights: np.ndarray
    last_weights: np.ndarray  # with which a row enters the Hessian of its own interval
    couplings: np.ndarray  # each interval's hazard over the sum of such weights


class RoundedLikelihood(PartialLikelihood):
    def __init__(self, time: np.ndarray, event: np.ndarray) -> None:
        super().__init__(time, event)
        order, starts, deaths, _ = self.sets
        self._rows, self._starts = order[starts[0] :], starts[:-1] - starts[0]
        self._group = np.repeat(np.arange(len(deaths)), np.diff(starts))
        self._died = self.event[self._rows]
        self._tied = self._died & (deaths > 1)[self._group]

    def at(self, y: np.ndarray) -> Any:
        group, tied, died = self._group, self._tied, self._died
        ordered = y[self._rows]
        centred = ordered - np.sort(ordered)[len(ordered) // 2]
        clipped = np.clip(centred, -_FARTHEST, _FARTHEST)
        weights = np.exp(clipped)
        # If a last tie leaves nobody, its hazard is infinite; a survivor of tiny weight keeps it finite.
        others = self._at_risk(weights, weights * ~tied) + 1e-12 * weights.min()
        # A tied event with exposure x in its interval has the score x/(exp(x) - 1) in log x.
        tied_group, tied_weights, hazards = group[tied], weights[tied], np.zeros(len(others))
        is_lone = self.sets.deaths == 1
        for _ in range(_STEPS):  # the score is convex in the hazard, so Newton's method climbs to its root
            x = np.clip(hazards[tied_group] * tied_weights, 1e-300, 500.0)
            scores = x / np.expm1(x)
            slopes = tied_weights * np.where(x < 1e-6, 0.5, scores * (scores + x - 1) / x)
            totals = others + np.bincount(tied_group, slopes, len(others))
            step = (is_lone + np.bincount(tied_group, scores, len(others)) - hazards * others) / totals
            hazards += step
            if (step <= 1e-13 * hazards).all():
                break
        else:
            raise UnsolvedError("the hazards of the intervals with tied events could not be resolved")
        last_weights, shares = weights.copy(), died.astype(float)
        last_weights[tied], shares[tied] = slopes, scores
        own, earlier = hazards[group] * weights, np.cumsum(np.append(0.0, hazards))[group] * weights
        exposure = earlier + own * ~tied
        value = exposure.sum() - np.log(np.where(tied, -np.expm1(-own), own)[died]).sum()
        value += (exposure - shares) @ (centred - clipped)
        residual, curvature = np.zeros((2, len(y)))
        residual[self._rows] = exposure - shares
        curvature[self._rows] = earlier + hazards[group] * last_weights
        return RoundedTerms(value, residual, curvature, weights, last_weights, hazards / totals)

    def hessian_times(self, terms: Any, direction: np.ndarray) -> np.ndarray:
        ordered, curved = direction[self._rows], terms.curvature * direction
        hazard_changes = terms.couplings * self._at_risk(
            terms.weights * ordered, terms.last_weights * ordered
        )
        earlier = np.cumsum(np.append(0.0, hazard_changes))[self._group]
        curved[self._rows] -= terms.weights * earlier + terms.last_weights * hazard_changes[self._group]
        return curved

    def information(self, terms: Any, X: np.ndarray) -> np.ndarray:
        return np.array([self.hessian_times(terms, column) for column in X.T]) @ X

    def _at_risk(self, values: np.ndarray, last_values: np.ndarray) -> np.ndarray:
        """For each group, the sum of its own rows' `last_values` and of later rows' `values`."""
        onward = np.cumsum(np.add.reduceat(values, self._starts)[::-1])[::-1]
        return np.append(onward[1:], 0.0) + np.add.reduceat(last_values, self._starts)
