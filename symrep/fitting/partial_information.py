"""The Hessian of -logPL in the coefficients: the sum over events of the columns' covariance in the risk set."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symrep.fitting.grouping import group_sums
from symrep.fitting.matrices import add_squares, mirrored
from symrep.fitting.risk_sets import RiskSets, column_sums_at_risk, sum_before_last
from symrep.native.jit import FAST, jit

_BLOCK_CELLS = 30_000


class Layer(NamedTuple):
    """Some of the risk sets, on one scale. The last three have an entry for each set, which is 0 for the others.

    S, T, c and f are those of `partial_likelihood`, and each sum runs over a set's tied events.
    """

    risk: np.ndarray  # w exp(y - log_scale), for each row
    log_scale: float
    hazards: np.ndarray  # the sum of c/(S - f T)
    withheld: np.ndarray  # the sum of c f/(S - f T): the hazard that Efron's rule spares the set's events
    squares: np.ndarray  # three columns: the sums of c f^k/(S - f T)^2 for k = 0, 1, 2


def nested_information(sets: RiskSets, layers: Sequence[Layer], X: np.ndarray) -> np.ndarray:
    """One square for each row, which takes half the work of the general formula and cancels nothing."""
    p, count = X.shape[1], len(sets.times)
    order = np.argsort(2 * sets.last + ~sets.event, kind="stable")
    starts = np.searchsorted(sets.last[order], np.arange(count + 1))
    hessian = np.zeros((p, p), X.dtype)
    for layer in layers:
        hazards = np.empty(count)  # cumulative
        hazards[sets.last[sets.event]] = sum_before_last(sets, layer.hazards)[sets.event]
        hazards += layer.hazards
        mean, total, end = np.zeros(p), 0.0, count
        while end:  # a block of rows at a time, so that no second copy of X is made
            begin = min(np.searchsorted(starts, starts[end] - max(_BLOCK_CELLS // p, p // 2)), end - 1)
            root = np.empty((starts[end] - starts[begin], p), X.dtype)
            total = _fill_root(sets, layer, hazards, order, starts, X, begin, end, mean, total, root)
            hessian, end = add_squares(hessian, root), begin
    return mirrored(hessian)


def staggered_information(
    sets: RiskSets, layers: Sequence[Layer], expected: np.ndarray, X: np.ndarray
) -> np.ndarray:
    """The mean square in each set, less the square of the mean."""
    rows = X * np.sqrt(np.maximum(expected, 0)).astype(X.dtype)[:, None]
    hessian = add_squares(np.zeros((X.shape[1],) * 2, X.dtype), rows)
    for layer in layers:
        own, (plain, once, twice) = np.flatnonzero(layer.hazards), layer.squares.T
        means = column_sums_at_risk(sets, layer.risk, X)
        if len(tied := np.flatnonzero(twice)):
            died = sets.event & (twice[sets.last] > 0)
            dying = group_sums(np.searchsorted(tied, sets.last[died]), layer.risk[died], X[died])
            share = once[tied] / plain[tied]
            means[tied] -= share[:, None] * dying
            dying *= np.sqrt(np.maximum(twice[tied] - share * once[tied], 0))[:, None]
            hessian = add_squares(hessian, dying.astype(X.dtype, copy=False), -1.0)
        means = means if len(own) == len(means) else means[own]
        means = np.multiply(means, np.sqrt(plain[own])[:, None], out=rows[: len(own)], casting="same_kind")
        hessian = add_squares(hessian, means, -1.0)
    return mirrored(hessian)


@jit(fastmath=FAST)
def _fill_root(
    sets: RiskSets,
    layer: Layer,
    hazards: np.ndarray,
    order: np.ndarray,
    starts: np.ndarray,
    X: np.ndarray,
    begin: int,
    end: int,
    mean: np.ndarray,
    total: float,
    root: np.ndarray,
) -> float:
    """Rows whose squares are the part of the Hessian that enters at the sets from `begin` to `end`.

    order[starts[g]:starts[g + 1]] are the rows whose last set is g, with its events first. Going back in time,
    each row adds one term to the sum of squares of every earlier set (Welford's update). `mean` and `total` are
    the weighted mean and the weight of the later rows; the first is updated, and the second returned.
    The events of one time are pooled among themselves first, since Efron's rule weighs them less.
    """
    top, risk, deaths, tied_mean = starts[begin], layer.risk, sets.deaths, np.zeros(X.shape[1])
    for g in range(end - 1, begin - 1, -1):
        first, hazard = order[starts[g]], hazards[g]
        for k in range(starts[g] + deaths[g], starts[g + 1]):
            total = _pool(mean, total, X[order[k]], risk[order[k]], hazard, root[k - top])
        dying = risk[first]
        if deaths[g] == 1:
            total = _pool(mean, total, X[first], dying, hazard, root[starts[g] - top])
        else:
            for j in range(len(mean)):
                tied_mean[j] = X[first, j]
            for k in range(starts[g] + 1, starts[g] + deaths[g]):
                i = order[k]
                dying = _pool(tied_mean, dying, X[i], risk[i], hazard - layer.withheld[g], root[k - top])
            hazard -= total * layer.squares[g, 1]
            total = _pool(mean, total, tied_mean, dying, hazard, root[starts[g] - top])
        if sets.opens[g]:
            total = 0.0
    return total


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
