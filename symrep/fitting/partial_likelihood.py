"""Cox's partial likelihood as a function of the linear predictor y, with its derivatives in O(N).

    -logPL(y) = sum over event times, and l = 0 .. d-1, of log(S - f_l T)  -  sum over events of y_i

S sums exp(y) over the rows at risk and T over the d events at that time. Efron's rule has f_l = l/d, and
Breslow's f_l = 0. Each risk set is scaled by its own largest exp(y), so that no spread of y overflows.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from symrep.errors import InputError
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


class Terms(NamedTuple):
    """-logPL at one y. Its gradient is `expected` minus the event indicator; the rest serves the Hessian."""

    value: float
    expected: np.ndarray  # each row's cumulative hazard at its own time
    weights: np.ndarray  # exp(y), on the scale of the row's group
    groups: (
        np.ndarray
    )  # the next group's scale over this one's, then the sums of f^k/(S - f T)^2, k = 0, 1, 2
    hazard: (
        np.ndarray
    )  # the log of the group's scale; on it, the cumulative hazard and the sum of f/(S - f T)


class PartialLikelihood:
    def __init__(self, time: np.ndarray, event: np.ndarray, ties: str = "efron") -> None:
        if ties not in TIES:
            raise InputError(f"ties must be efron or breslow, not {ties!r}")
        self.time, self.event = np.asarray(time, float), np.array(event, bool)
        order = np.lexsort((~self.event, self.time))
        self.event_times, deaths = np.unique(self.time[self.event], return_counts=True)
        starts = np.append(np.searchsorted(self.time[order], self.event_times), len(order))
        self.sets = RiskSets(order, starts, deaths, ties == "efron")

    def at(self, y: np.ndarray) -> Terms:
        return _terms(self.sets, y)

    def diagonal(self, terms: Terms) -> np.ndarray:
        """The Hessian in y with the baseline hazard held fixed, which is diagonal."""
        return terms.expected

    def curve(self, terms: Terms, direction: np.ndarray) -> np.ndarray:
        """The Hessian in y times a vector."""
        return _curve(self.sets, terms, direction)

    def information(self, terms: Terms, X: np.ndarray) -> np.ndarray:
        """The Hessian in b, where y = X b."""
        X, p, starts = np.ascontiguousarray(X), X.shape[1], self.sets.starts
        hessian, mean, total, last = np.zeros((p, p), order="F"), np.zeros(p), 0.0, len(starts) - 1
        while last:  # a block of rows at a time, so that no second copy of X is made
            first = min(np.searchsorted(starts, starts[last] - max(_BLOCK_CELLS // p, p // 2)), last - 1)
            root, total = _root(self.sets, terms, X, first, last, mean, total)
            hessian, last = blas.dsyrk(1.0, root.T, 1.0, hessian, lower=True, overwrite_c=True), first
        return mirrored(hessian.T)

    def log_hazard(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The event times, and at each the log of Breslow's cumulative hazard for a row with y = 0."""
        shift, hazard, _ = _terms(self.sets._replace(is_efron=False), y).hazard.T
        return self.event_times, np.log(hazard) - shift


@jit
def _terms(sets: RiskSets, y: np.ndarray) -> Terms:
    order, starts, deaths, is_efron = sets
    count = len(deaths)
    expected, weights = np.zeros(len(y)), np.zeros(len(y))
    groups, hazard = np.zeros((count, 4)), np.zeros((count, 3))
    value, at_risk, shift = 0.0, 0.0, -np.inf
    for g in range(count - 1, -1, -1):
        later_shift = shift
        for k in range(starts[g], starts[g + 1]):
            shift = max(shift, y[order[k]])
        groups[g, 0] = 1.0 if shift == later_shift else np.exp(later_shift - shift)
        at_risk *= groups[g, 0]
        dying = 0.0
        for k in range(starts[g], starts[g + 1]):
            i = order[k]
            weights[i] = np.exp(y[i] - shift)
            at_risk += weights[i]
            if k < starts[g] + deaths[g]:
                dying += weights[i]
                value += shift - y[i]
        hazard[g, 0] = shift
        for tie in range(deaths[g]):
            f = tie / deaths[g] if is_efron else 0.0
            inverse = 1 / (at_risk - f * dying)
            value -= np.log(inverse)
            hazard[g, 1] += inverse
            hazard[g, 2] += f * inverse
            groups[g, 1] += inverse * inverse
            groups[g, 2] += f * inverse * inverse
            groups[g, 3] += f * f * inverse * inverse
    for g in range(count):
        if g:
            hazard[g, 1] += groups[g - 1, 0] * hazard[g - 1, 1]
        for k in range(starts[g], starts[g + 1]):
            exposure = hazard[g, 1] - (hazard[g, 2] if k < starts[g] + deaths[g] else 0.0)
            expected[order[k]] = weights[order[k]] * exposure
    return Terms(value, expected, weights, groups, hazard)


@jit
def _curve(sets: RiskSets, terms: Terms, direction: np.ndarray) -> np.ndarray:
    order, starts, deaths, _ = sets
    count, weights, groups = len(deaths), terms.weights, terms.groups
    curved, at_risk, dying = np.zeros_like(direction), np.zeros(count + 1), np.zeros(count)
    for g in range(count - 1, -1, -1):
        total = 0.0
        for k in range(starts[g], starts[g + 1]):
            total += weights[order[k]] * direction[order[k]]
            if k < starts[g] + deaths[g]:
                dying[g] = total
        at_risk[g] = total + groups[g, 0] * at_risk[g + 1]
    mean = 0.0
    for g in range(count):
        mean = groups[g - 1, 0] * mean + groups[g, 1] * at_risk[g] - groups[g, 2] * dying[g]
        withheld = groups[g, 2] * at_risk[g] - groups[g, 3] * dying[g]
        for k in range(starts[g], starts[g + 1]):
            i, own = order[k], mean - withheld if k < starts[g] + deaths[g] else mean
            curved[i] = terms.expected[i] * direction[i] - weights[i] * own
    return curved


@jit(fastmath=FAST)
def _root(
    sets: RiskSets, terms: Terms, X: np.ndarray, begin: int, end: int, mean: np.ndarray, total: float
) -> tuple[np.ndarray, float]:
    """Rows whose squares are some groups' part of the Hessian in b, a sum of covariances over nested risk
    sets. `mean` and `total` are the weighted mean and the weight of the later rows; both are brought on.

    Going back in time, each row adds one term to the sum of squares of every earlier set (Welford's update).
    The events of one time are pooled among themselves first, since Efron's rule weighs them less.
    """
    order, starts, deaths, _ = sets
    top = starts[begin]
    root, tied_mean = np.empty((starts[end] - top, X.shape[1])), np.zeros(X.shape[1])
    for g in range(end - 1, begin - 1, -1):
        first, hazard = order[starts[g]], terms.hazard[g, 1]
        total *= terms.groups[g, 0]
        for k in range(starts[g] + deaths[g], starts[g + 1]):
            total = _pool(mean, total, X[order[k]], terms.weights[order[k]], hazard, root[k - top])
        dying = terms.weights[first]
        if deaths[g] == 1:
            total = _pool(mean, total, X[first], dying, hazard, root[starts[g] - top])
            continue
        for j in range(len(mean)):
            tied_mean[j] = X[first, j]
        withheld = terms.hazard[g, 2]
        for k in range(starts[g] + 1, starts[g] + deaths[g]):
            i = order[k]
            dying = _pool(tied_mean, dying, X[i], terms.weights[i], hazard - withheld, root[k - top])
        total = _pool(
            mean, total, tied_mean, dying, hazard - total * terms.groups[g, 2], root[starts[g] - top]
        )
    return root, total


@jit
def mirrored(upper: np.ndarray) -> np.ndarray:
    """Makes a matrix symmetric, in place."""
    for i in range(len(upper)):
        for j in range(i):
            upper[i, j] = upper[j, i]
    return upper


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
