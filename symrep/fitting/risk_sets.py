"""Who is at risk at each event time, and sums over them in O(N).

The risk sets are numbered by stratum, then by time. A row is at risk on (entry, time], so it is in a run of
consecutive sets. With delayed entry a running sum must also subtract, and then resolves a smaller range.
"""

from typing import NamedTuple

import numpy as np

from symrep.native.jit import FAST, jit

TINY = np.finfo(float).tiny


class RiskSets(NamedTuple):
    event: np.ndarray  # this and the next four have an entry for each row
    weights: np.ndarray  # of the cases
    last: np.ndarray  # the last set that it is in, or -1 if it is never at risk
    missed: np.ndarray  # the last set of its stratum that it enters too late for, or -1
    leaves_at_event: np.ndarray  # whether it is censored at the very time of its last set
    times: np.ndarray  # this and the next four have an entry for each set
    strata: np.ndarray
    opens: np.ndarray  # whether it is the first of its stratum
    deaths: np.ndarray  # the number of events
    death_weights: np.ndarray  # their total weight
    is_nested: bool  # whether no row enters late, so that each set holds all the later ones of its stratum
    is_stratified: bool


def risk_sets(
    time: np.ndarray,
    event: np.ndarray,
    entry: np.ndarray | None = None,
    strata: np.ndarray | None = None,
    weights: np.ndarray | None = None,
) -> RiskSets:
    """`strata` numbers each row's stratum from 0."""
    weights = np.ones(len(time)) if weights is None else weights
    distinct = np.unique(time[event])
    # A place on one axis that runs through the strata in turn.
    origins = np.zeros(len(time), int) if strata is None else strata * (len(distinct) + 1)
    exits = origins + np.searchsorted(distinct, time, "right")
    places = np.flatnonzero(np.bincount(exits[event])) if strata is None else np.unique(exits[event])
    last, before = (np.searchsorted(places, place, "right") - 1 for place in (exits, origins))
    missed = before
    if entry is not None:
        missed = np.searchsorted(places, origins + np.searchsorted(distinct, entry, "right"), "right") - 1
    last = np.where(last > missed, last, -1)
    missed = np.where((last >= 0) & (missed > before), missed, -1)
    set_strata, ranks = np.divmod(places, len(distinct) + 1)
    times = distinct[ranks - 1]
    return RiskSets(
        event,
        weights,
        last,
        missed,
        ~event & (last >= 0) & (times[last] == time),
        times,
        set_strata,
        np.diff(set_strata, prepend=-1) > 0,
        np.bincount(last[event]),
        np.bincount(last[event], weights[event]),
        bool(missed.max() < 0),
        bool(set_strata[0] < set_strata[-1]),
    )


def widest_predictor(sets: RiskSets) -> float:
    """How far from the middle a predictor y may lie, for sums of exp(y) to be resolved on one scale."""
    return 300.0 if sets.is_nested else 12.0


@jit
def sum_at_risk(sets: RiskSets, values: np.ndarray, last_values: np.ndarray) -> np.ndarray:
    """For each set, the sum of its rows' `values`, or of `last_values` for those that are in no later set."""
    count, last, missed, opens = len(sets.times), sets.last, sets.missed, sets.opens
    # The entry after the last set takes what is added at -1.
    sums, changes = np.zeros(count + 1), np.zeros(count + 1)
    for i in range(len(values)):
        sums[last[i]] += last_values[i]
        changes[last[i]] += values[i]
    if not sets.is_nested:
        for i in range(len(values)):
            if missed[i] >= 0:
                changes[missed[i] + 1] -= values[i]
    staying = 0.0
    for g in range(count - 1, -1, -1):
        sums[g] += staying
        staying = 0.0 if opens[g] else staying + changes[g]
    return sums[:count]


@jit
def sum_before_last(sets: RiskSets, values: np.ndarray) -> np.ndarray:
    """For each row, the sum of `values` over the sets that it is in, but for its last."""
    last, missed, opens = sets.last, sets.missed, sets.opens
    earlier, sums = np.zeros(len(values) + 1), np.empty(len(last))
    for g in range(len(values)):
        earlier[g] = 0.0 if opens[g] else earlier[g - 1] + values[g - 1]
    for i in range(len(last)):
        sums[i] = earlier[last[i]] - (earlier[missed[i] + 1] if missed[i] >= 0 else 0.0)
    return sums


def sum_over_sets(sets: RiskSets, values: np.ndarray) -> np.ndarray:
    """For each row, the sum of `values` over the sets that it is in."""
    return sum_before_last(sets, values) + values[sets.last] * (sets.last >= 0)


def crude_hazards(sets: RiskSets) -> np.ndarray:
    """Nelson and Aalen's, for each set."""
    return sets.death_weights / sum_at_risk(sets, sets.weights, sets.weights)


def relative_risk(sets: RiskSets, y: np.ndarray) -> np.ndarray:
    """w exp(y), on a scale and within a range at which its sums are resolved."""
    farthest = widest_predictor(sets)
    return sets.weights * np.exp(np.clip(y - np.median(y), -farthest, farthest))


def hazard_leverage(sets: RiskSets, risk: np.ndarray) -> np.ndarray:
    """For each row, the share of a change in its risk that the fitted hazard undoes: near 0 in large risk sets,
    and 1/2 in a pair of equal risks."""
    at_risk = sum_at_risk(sets, risk, risk)
    hazards = sets.death_weights / at_risk
    undone = risk * sum_over_sets(sets, hazards / at_risk)
    return np.clip(undone / np.maximum(sum_over_sets(sets, hazards), TINY), 0, 1)


def mean_leverage(sets: RiskSets, risk: np.ndarray) -> np.ndarray:
    """For each set, the sum of its rows' squared shares of the risk: one over its size, in effect."""
    return np.clip(sum_at_risk(sets, risk**2, risk**2) / sum_at_risk(sets, risk, risk) ** 2, 0, 1)


@jit(fastmath=FAST)
def column_sums_at_risk(sets: RiskSets, factors: np.ndarray, X: np.ndarray) -> np.ndarray:
    """`sum_at_risk` of `factors` times each column of X."""
    count, p = len(sets.times), X.shape[1]
    sums = np.zeros((count, p))
    for i in range(len(X)):
        if sets.last[i] >= 0 and factors[i] != 0:
            _add(sums[sets.last[i]], factors[i], X[i])
            if sets.missed[i] >= 0:
                _add(sums[sets.missed[i]], -factors[i], X[i])
    for g in range(count - 1, 0, -1):
        if not sets.opens[g]:
            _add(sums[g - 1], 1.0, sums[g])
    return sums


@jit(fastmath=FAST, inline="always")
def _add(total: np.ndarray, factor: float, row: np.ndarray) -> None:
    for j in range(len(total)):
        total[j] += factor * row[j]


@jit
def events_lead(sets: RiskSets, x: np.ndarray) -> bool:
    """Whether every event has the greatest x of its risk set."""
    least = np.full(len(sets.times), np.inf)
    for i in range(len(x)):
        if sets.event[i]:
            least[sets.last[i]] = min(least[sets.last[i]], x[i])
    lowest = least.min()
    for i in range(len(x)):
        for g in range(sets.last[i] if x[i] > lowest else -1, sets.missed[i], -1):
            if x[i] > least[g]:
                return False
            if sets.opens[g]:
                break
    return True


def set_mean_terms(
    sets: RiskSets, risk: np.ndarray, hazards: np.ndarray, residual: np.ndarray, Z: np.ndarray
) -> np.ndarray:
    """For each row, the sum over its sets of its residual there times the set's mean of each column of Z.

    A row's residual is `risk` times the hazard in each set but its last, which has the rest of `residual`.
    """
    means = column_sums_at_risk(sets, risk, np.ascontiguousarray(Z)) / sum_at_risk(sets, risk, risk)[:, None]
    earlier = np.array([sum_before_last(sets, hazards * column) for column in means.T]).T
    rest = (residual - risk * sum_before_last(sets, hazards)) * (sets.last >= 0)
    return risk[:, None] * earlier + rest[:, None] * means[sets.last]
