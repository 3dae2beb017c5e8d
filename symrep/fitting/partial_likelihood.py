"""Cox's partial likelihood as a function of the linear predictor y, with its derivatives in O(N).

    -logPL(y) = sum over risk sets, and l = 0 .. d-1, of c log(S - f_l T)  -  sum over events of w_i y_i

S sums w exp(y) over the rows at risk, and T over the d events of the set, whose mean case weight w is c.
Efron's rule has f_l = l/d, and Breslow's f_l = 0.

The sets are summed in layers, each on its own scale, so that no spread of y overflows or cancels. The first
layer has the sets that the greatest exp(y) resolves, which is nearly always all of them.
"""

from typing import Any, NamedTuple

import numpy as np

from symrep.errors import InputError
from symrep.fitting.partial_information import Layer, nested_information, staggered_information
from symrep.fitting.risk_sets import RiskSets, risk_sets, sum_at_risk, sum_before_last
from symrep.native.jit import jit

TIES = ("efron", "breslow")
# The share of a layer's greatest sum down to which another is resolved: by its square's range, or by rounding.
_LEAST_NESTED, _LEAST_STAGGERED = 1e-100, 1e-5


class CoxTerms(NamedTuple):
    """-logPL at one y."""

    value: float
    residual: np.ndarray  # expected minus observed events: minus the martingale residual
    curvature: np.ndarray  # the expected events: each row's cumulative hazard over its time at risk
    layers: tuple[Layer, ...]


class PartialLikelihood:
    """Rows are at risk on (entry, time], within `strata` that are numbered from 0."""

    scale, is_rowwise = 1.0, False

    def __init__(
        self,
        time: np.ndarray,
        event: np.ndarray,
        ties: str = "efron",
        *,
        entry: np.ndarray | None = None,
        strata: np.ndarray | None = None,
        weights: np.ndarray | None = None,
    ) -> None:
        if ties not in TIES:
            raise InputError(f"ties must be efron or breslow, not {ties!r}")
        self.time, self.event = np.asarray(time, float), np.array(event, bool)
        self.sets = risk_sets(self.time, self.event, entry, strata, weights)
        self._is_efron, self._observed = ties == "efron", self.sets.weights * self.event

    def at(self, y: np.ndarray) -> CoxTerms:
        return self._terms(y, self._is_efron)

    def hessian_times(self, terms: CoxTerms, direction: np.ndarray) -> np.ndarray:
        curved = terms.curvature * direction
        for layer in terms.layers:
            _subtract_means(self.sets, layer, direction.astype(float, copy=False), curved)
        return curved

    def information(self, terms: CoxTerms, X: np.ndarray) -> np.ndarray:
        """In the precision of X."""
        X = np.ascontiguousarray(X)
        if self.sets.is_nested:
            return nested_information(self.sets, terms.layers, X)
        return staggered_information(self.sets, terms.layers, terms.curvature, X)

    def log_hazard(self, y: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each stratum, the event times and the log of Breslow's cumulative hazard there, at y = 0."""
        steps = np.empty(len(self.sets.times))
        for layer in self._terms(y, is_efron=False).layers:
            own = layer.hazards > 0
            steps[own] = np.log(layer.hazards[own]) - layer.log_scale
        cuts = np.flatnonzero(self.sets.opens)[1:]
        strata = zip(np.split(self.sets.times, cuts), np.split(steps, cuts), strict=True)
        return [(times, np.logaddexp.accumulate(own_steps)) for times, own_steps in strata]

    def _terms(self, y: np.ndarray, is_efron: bool) -> Any:
        is_left, expected = np.ones(len(self.sets.times), bool), np.zeros(len(y))
        value, layers, left = 0.0, [], len(is_left)
        while left:
            layer, part, left = _next_layer(self.sets, y, is_efron, is_left, left, expected)
            layers.append(layer)
            value += part
        return CoxTerms(value, expected - self._observed, expected, tuple(layers))


@jit
def _next_layer(
    sets: RiskSets, y: np.ndarray, is_efron: bool, is_left: np.ndarray, left: int, expected: np.ndarray
) -> tuple[Layer, float, int]:
    """Takes its sets out of the `left` that are marked `is_left`, and adds to the `expected` events.

    Returns the layer, its part of -logPL, and how many sets are still left.
    """
    n, count, last, event = len(y), len(is_left), sets.last, sets.event
    takes_part = last >= 0
    if left < count:
        takes_part &= (sum_before_last(sets, is_left * 1.0) > 0) | is_left[last]
    log_scale, risk, dying = -np.inf, np.zeros(n), np.zeros(count)
    for i in range(n):
        log_scale = max(log_scale, y[i]) if takes_part[i] else log_scale
    for i in range(n):
        if takes_part[i]:
            risk[i] = sets.weights[i] * np.exp(y[i] - log_scale)
            dying[last[i]] += risk[i] * event[i]
    at_risk = sum_at_risk(sets, risk, risk)
    greatest = at_risk[is_left].max()
    least = greatest * _LEAST_NESTED if sets.is_nested else min(at_risk.max() * _LEAST_STAGGERED, greatest)

    value, hazards, withheld, squares = 0.0, np.zeros(count), np.zeros(count), np.zeros((count, 3))
    for g in range(count):
        if not is_left[g] or at_risk[g] < least:
            continue
        is_left[g], left, deaths = False, left - 1, sets.deaths[g]
        weight = sets.death_weights[g] / deaths
        for tie in range(deaths):
            f = tie / deaths if is_efron else 0.0
            inverse = 1 / (at_risk[g] - f * dying[g])
            value -= weight * np.log(inverse)
            hazards[g] += weight * inverse
            withheld[g] += weight * f * inverse
            squares[g, 0] += weight * inverse * inverse
            squares[g, 1] += weight * f * inverse * inverse
            squares[g, 2] += weight * f * f * inverse * inverse
    earlier = sum_before_last(sets, hazards)
    for i in range(n):
        if takes_part[i]:
            g = last[i]
            expected[i] += risk[i] * (earlier[i] + hazards[g] - withheld[g] * event[i])
            if event[i] and hazards[g] != 0:
                value += sets.weights[i] * (log_scale - y[i])
    return Layer(risk, log_scale, hazards, withheld, squares), value, left


@jit
def _subtract_means(sets: RiskSets, layer: Layer, direction: np.ndarray, curved: np.ndarray) -> None:
    """The part of the Hessian times `direction` that comes from its mean in each risk set."""
    last, event, squares, moved = sets.last, sets.event, layer.squares, layer.risk * direction
    at_risk, dying = sum_at_risk(sets, moved, moved), np.zeros(len(squares))
    for i in range(len(moved)):
        dying[last[i]] += moved[i] * event[i]
    means, spared = np.empty(len(squares)), np.empty(len(squares))
    for g in range(len(squares)):
        means[g] = squares[g, 0] * at_risk[g] - squares[g, 1] * dying[g]
        spared[g] = squares[g, 1] * at_risk[g] - squares[g, 2] * dying[g]
    earlier = sum_before_last(sets, means)
    for i in range(len(moved)):
        curved[i] -= layer.risk[i] * (earlier[i] + means[last[i]] - spared[last[i]] * event[i])
