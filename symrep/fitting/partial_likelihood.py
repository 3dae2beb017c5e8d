"""Cox's partial likelihood as a function of the linear predictor y, with its derivatives in O(N).

    -logPL(y) = sum over event times, and l = 0 .. d-1, of log(S - f_l T)  -  sum over events of y_i

S sums exp(y) over the rows at risk and T over the d events at that time. Efron's rule has f_l = l/d, and
Breslow's f_l = 0. Each risk set is scaled by its own largest exp(y), so that no spread of y overflows.
"""

from typing import NamedTuple

import numpy as np

from symrep.errors import InputError
from symrep.jit import FAST, jit

TIES = ("efron", "breslow")


class RiskSets(NamedTuple):
    """Rows in order of time. Group g is order[starts[g]:starts[g + 1]]: the `deaths[g]` events at one time,
    then the rows censored before the next. Rows censored before the first event belong to no group."""

    order: np.ndarray
    starts: np.ndarray
    deaths: np.ndarray
    is_efron: bool


class Terms(NamedTuple):
    """-logPL at one y. Its gradient is `expected` minus the event indicator; the rest serves `curve`."""

    value: float
    expected: np.ndarray  # each row's cumulative hazard at its own time
    weights: np.ndarray  # exp(y), on the scale of the row's group
    groups: np.ndarray  # the next group's scale over this one's, then the sums of f^k/(S - f T)^2, k = 0, 1, 2
    log_hazard: np.ndarray  # the baseline's cumulative hazard is the second column times exp(-first)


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
        return terms_at(self.sets, y)

    def curve(self, terms: Terms, directions: np.ndarray) -> np.ndarray:
        """The Hessian in y times a vector, or times the columns of a matrix."""
        columns = np.ascontiguousarray(directions).reshape(len(directions), -1)
        return curve(self.sets, terms, columns).reshape(directions.shape)

    def log_hazard(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The event times, and at each the log of the cumulative hazard of a row with y = 0."""
        shift, hazard = self.at(y).log_hazard.T
        return self.event_times, np.log(hazard) - shift

    def concordance(self, risk: np.ndarray) -> float:
        """Harrell's C: of the pairs whose order of failure is known, the share that `risk` orders rightly."""
        return float(_concordance(self.sets, np.unique(risk, return_inverse=True)[1]))


@jit
def terms_at(sets: RiskSets, y: np.ndarray) -> Terms:
    order, starts, deaths, is_efron = sets
    count = len(deaths)
    expected, weights = np.zeros(len(y)), np.zeros(len(y))
    groups, hazard, withheld = np.zeros((count, 4)), np.zeros((count, 2)), np.zeros(count)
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
            withheld[g] += f * inverse
            groups[g, 1] += inverse * inverse
            groups[g, 2] += f * inverse * inverse
            groups[g, 3] += f * f * inverse * inverse
    for g in range(count):
        if g:
            hazard[g, 1] += groups[g - 1, 0] * hazard[g - 1, 1]
        for k in range(starts[g], starts[g + 1]):
            exposure = hazard[g, 1] - (withheld[g] if k < starts[g] + deaths[g] else 0.0)
            expected[order[k]] = weights[order[k]] * exposure
    return Terms(value, expected, weights, groups, hazard)


@jit(fastmath=FAST)
def curve(sets: RiskSets, terms: Terms, columns: np.ndarray) -> np.ndarray:
    order, starts, deaths, _ = sets
    count, width = len(deaths), columns.shape[1]
    weights, groups = terms.weights, terms.groups
    curved, at_risk = np.zeros(columns.shape), np.zeros((count + 1, width))
    for g in range(count - 1, -1, -1):
        carry = groups[g, 0]
        for j in range(width):
            at_risk[g, j] = carry * at_risk[g + 1, j]
        for k in range(starts[g], starts[g + 1]):
            i, weight = order[k], weights[order[k]]
            for j in range(width):
                at_risk[g, j] += weight * columns[i, j]
    means, dying = np.zeros(width), np.zeros(width)
    for g in range(count):
        carry, q0, q1, q2 = groups[g - 1, 0], groups[g, 1], groups[g, 2], groups[g, 3]
        for j in range(width):
            means[j] = carry * means[j] + q0 * at_risk[g, j]
        tied = starts[g] + deaths[g] if q1 else starts[g]
        if q1:
            for j in range(width):
                dying[j] = 0.0
            for k in range(starts[g], tied):
                i, weight = order[k], weights[order[k]]
                for j in range(width):
                    dying[j] += weight * columns[i, j]
            for j in range(width):
                means[j] -= q1 * dying[j]
                dying[j] = q1 * at_risk[g, j] - q2 * dying[j]
        for k in range(starts[g], starts[g + 1]):
            i, weight, expected = order[k], weights[order[k]], terms.expected[order[k]]
            spared = weight if k < tied else 0.0
            for j in range(width):
                curved[i, j] = expected * columns[i, j] - weight * means[j] + spared * dying[j]
    return curved


@jit
def _concordance(sets: RiskSets, ranks: np.ndarray) -> float:
    """Walks back in time, with the ranks of those who outlive the present in a Fenwick tree."""
    order, starts, deaths, _ = sets
    tree = np.zeros(len(ranks) + 1, np.int64)
    doubled, pairs, entered = 0, 0, len(order)
    for g in range(len(deaths) - 1, -1, -1):
        while entered > starts[g] + deaths[g]:
            entered -= 1
            node = ranks[order[entered]] + 1
            while node < len(tree):
                tree[node] += 1
                node += node & -node
        for k in range(starts[g], entered):
            pairs += len(order) - entered
            for node in (ranks[order[k]], ranks[order[k]] + 1):  # below, then not above: a tie counts half
                while node:
                    doubled += tree[node]
                    node -= node & -node
    return doubled / (2 * pairs) if pairs else np.nan
