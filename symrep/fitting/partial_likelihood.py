"""Cox's partial likelihood as a function of the linear predictor y, with its derivatives in O(N).

    -logPL(y) = sum over event times, and l = 0 .. d-1, of log(S - f_l T)  -  sum over events of y_i

S sums exp(y) over the rows at risk and T over the d events at that time. Efron's rule has f_l = l/d, and
Breslow's f_l = 0. Each risk set is scaled by its own largest exp(y), so that no spread of y overflows.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from symrep.errors import InputError
from symrep.fitting.matrices import mirrored
from symrep.native.jit import FAST, jit

TIES = ("efron", "breslow")
_BLOCK_CELLS = 15_000


class RiskSets(NamedTuple):
    """Rows in order of time. Group g is order[starts[g]:starts[g + 1]]: the `deaths[g]` events at one time,
    then the rows censored before the next. Rows censored before the first event belong to no group."""

    order: np.ndarray
    starts: np.ndarray
    deaths: np.ndarray
    is_efron: bool


class CoxTerms(NamedTuple):
    """-logPL at one y. The fields after `curvature` serve the Hessian, and are on each group's own scale."""

    value: float
    residual: np.ndarray  # expected minus observed events: minus the martingale residual
    curvature: np.ndarray  # the expected events: each row's cumulative hazard at its own time
    weights: np.ndarray  # exp(y)
    log_scale: np.ndarray  # this and the rest have an entry for each group
    rescale: np.ndarray  # the next group's scale over this one's
    hazard: np.ndarray  # cumulative
    withheld: np.ndarray  # the sum of f/(S - f T): the hazard that Efron's rule spares the group's events
    squares: np.ndarray  # three columns: the sums of f^k/(S - f T)^2 for k = 0, 1, 2


class PartialLikelihood:
    scale, is_rowwise = 1.0, False

    def __init__(self, time: np.ndarray, event: np.ndarray, ties: str = "efron") -> None:
        if ties not in TIES:
            raise InputError(f"ties must be efron or breslow, not {ties!r}")
        self.time, self.event = np.asarray(time, float), np.array(event, bool)
        order = np.lexsort((~self.event, self.time))
        self.event_times, deaths = np.unique(self.time[self.event], return_counts=True)
        starts = np.append(np.searchsorted(self.time[order], self.event_times), len(order))
        self.sets = RiskSets(order, starts, deaths, ties == "efron")

    def at(self, y: np.ndarray) -> CoxTerms:
        return _terms(self.sets, y)

    def hessian_times(self, terms: CoxTerms, direction: np.ndarray) -> np.ndarray:
        return _hessian_times(self.sets, terms, direction)

    def information(self, terms: CoxTerms, X: np.ndarray) -> np.ndarray:
        X, p, starts = np.ascontiguousarray(X), X.shape[1], self.sets.starts
        hessian, mean, total, last = np.zeros((p, p), order="F"), np.zeros(p), 0.0, len(starts) - 1
        while last:  # a block of rows at a time, so that no second copy of X is made
            first = min(np.searchsorted(starts, starts[last] - max(_BLOCK_CELLS // p, p // 2)), last - 1)
            root, total = _root(self.sets, terms, X, first, last, mean, total)
            hessian, last = blas.dsyrk(1.0, root.T, 1.0, hessian, lower=True, overwrite_c=True), first
        return mirrored(hessian.T)

    def log_hazard(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The event times, and at each the log of Breslow's cumulative hazard for a row with y = 0."""
        terms = _terms(self.sets._replace(is_efron=False), y)
        return self.event_times, np.log(terms.hazard) - terms.log_scale


@jit
def _terms(sets: RiskSets, y: np.ndarray) -> CoxTerms:
    order, starts, deaths, is_efron = sets
    count = len(deaths)
    residual, expected, weights = np.zeros(len(y)), np.zeros(len(y)), np.zeros(len(y))
    log_scale, rescale, hazard, withheld = np.zeros(count), np.zeros(count), np.zeros(count), np.zeros(count)
    squares = np.zeros((count, 3))
    value, at_risk, shift = 0.0, 0.0, -np.inf
    for g in range(count - 1, -1, -1):
        later_shift = shift
        for k in range(starts[g], starts[g + 1]):
            shift = max(shift, y[order[k]])
        rescale[g] = 1.0 if shift == later_shift else np.exp(later_shift - shift)
        at_risk *= rescale[g]
        dying = 0.0
        for k in range(starts[g], starts[g + 1]):
            i = order[k]
            weights[i] = np.exp(y[i] - shift)
            at_risk += weights[i]
            if k < starts[g] + deaths[g]:
                dying += weights[i]
                value += shift - y[i]
        log_scale[g] = shift
        for tie in range(deaths[g]):
            f = tie / deaths[g] if is_efron else 0.0
            inverse = 1 / (at_risk - f * dying)
            value -= np.log(inverse)
            hazard[g] += inverse
            withheld[g] += f * inverse
            squares[g, 0] += inverse * inverse
            squares[g, 1] += f * inverse * inverse
            squares[g, 2] += f * f * inverse * inverse
    for g in range(count):
        if g:
            hazard[g] += rescale[g - 1] * hazard[g - 1]
        for k in range(starts[g], starts[g + 1]):
            i, has_died = order[k], k < starts[g] + deaths[g]
            expected[i] = weights[i] * (hazard[g] - withheld[g] if has_died else hazard[g])
            residual[i] = expected[i] - has_died
    return CoxTerms(value, residual, expected, weights, log_scale, rescale, hazard, withheld, squares)


@jit
def _hessian_times(sets: RiskSets, terms: CoxTerms, direction: np.ndarray) -> np.ndarray:
    order, starts, deaths, _ = sets
    count, weights, rescale, squares = len(deaths), terms.weights, terms.rescale, terms.squares
    curved, at_risk, dying = np.zeros_like(direction), np.zeros(count + 1), np.zeros(count)
    for g in range(count - 1, -1, -1):
        total = 0.0
        for k in range(starts[g], starts[g + 1]):
            total += weights[order[k]] * direction[order[k]]
            if k < starts[g] + deaths[g]:
                dying[g] = total
        at_risk[g] = total + rescale[g] * at_risk[g + 1]
    mean = 0.0
    for g in range(count):
        mean = rescale[g - 1] * mean + squares[g, 0] * at_risk[g] - squares[g, 1] * dying[g]
        spared = squares[g, 1] * at_risk[g] - squares[g, 2] * dying[g]
        for k in range(starts[g], starts[g + 1]):
            i, own = order[k], mean - spared if k < starts[g] + deaths[g] else mean
            curved[i] = terms.curvature[i] * direction[i] - weights[i] * own
    return curved


@jit(fastmath=FAST)
def _root(
    sets: RiskSets, terms: CoxTerms, X: np.ndarray, begin: int, end: int, mean: np.ndarray, total: float
) -> tuple[np.ndarray, float]:
    """Rows whose squares are some groups' part of the Hessian in b, a sum of covariances over nested risk
    sets. `mean` and `total` are the weighted mean and the weight of the later rows; both are updated.

    Going back in time, each row adds one term to the sum of squares of every earlier set (Welford's update).
    The events of one time are pooled among themselves first, since Efron's rule weighs them less.
    """
    order, starts, deaths, _ = sets
    top = starts[begin]
    root, tied_mean = np.empty((starts[end] - top, X.shape[1])), np.zeros(X.shape[1])
    for g in range(end - 1, begin - 1, -1):
        first, hazard = order[starts[g]], terms.hazard[g]
        total *= terms.rescale[g]
        for k in range(starts[g] + deaths[g], starts[g + 1]):
            total = _pool(mean, total, X[order[k]], terms.weights[order[k]], hazard, root[k - top])
        dying = terms.weights[first]
        if deaths[g] == 1:
            total = _pool(mean, total, X[first], dying, hazard, root[starts[g] - top])
            continue
        for j in range(len(mean)):
            tied_mean[j] = X[first, j]
        withheld = terms.withheld[g]
        for k in range(starts[g] + 1, starts[g] + deaths[g]):
            i = order[k]
            dying = _pool(tied_mean, dying, X[i], terms.weights[i], hazard - withheld, root[k - top])
        total = _pool(
            mean, total, tied_mean, dying, hazard - total * terms.squares[g, 1], root[starts[g] - top]
        )
    return root, total


@jit(fastmath=FAST)
def _pool(
    mean: np.ndarray, total: float, x: np.ndarray, weight: float, times: float, row: np.ndarray
) -> float:
    """Take x into a weighted mean. `row` squared is `times` what that adds to the sum of squares."""
    share = weight / (total + weight) if weight else 0.0
    scale = np.sqrt(max(times, 0.0) * total * share)
    for j in range(len(mean)):
        gap = x[j] - mean[j]
        row[j] = scale * gap
        mean[j] += share * gap
    return total + weight
