"""Approximate leave-one-out, or leave-one-cluster-out, and the strength of a penalty that it prefers.

Rows are left out by one Newton step from the fit. In that step the likelihood is a sum over rows, with a free
level for each stratum: a Cox model's baseline hazard keeps its shape.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from symrep.errors import UnsolvedError
from symrep.fitting.grouping import INDEPENDENT, Grouping
from symrep.fitting.likelihood import Terms
from symrep.fitting.matrices import factorize

TINY = 1e-12  # keeps 1 - leverage from vanishing
_RATIO = 3.0  # between the strengths that are tried, where the loss is smooth in the strength
# Where the penalty selects, the loss jumps as columns come and go. Smaller steps go on past a few rises.
_ROUGH_RATIO, _RISES = 1.25, 3


class LocalFit(NamedTuple):
    """A fit with its penalty's curvature `ridge`, in as few columns as its predictor X b + offset can move in."""

    X: np.ndarray
    ridge: np.ndarray
    y: np.ndarray  # the predictor


class Responses(NamedTuple):
    """Row k's predictor responds to row i's residual by the product of their `rows`, plus their stratum's `level`."""

    rows: np.ndarray
    level: np.ndarray


def responses(fit: LocalFit, curvature: np.ndarray, grouping: Grouping = INDEPENDENT) -> Responses:
    rows = grouping.centred(fit.X, curvature)
    if rows.size:
        weighted = rows * np.sqrt(np.maximum(curvature, 0))[:, None]
        factor = factorize(weighted.T @ weighted, fit.ridge)
        rows = blas.dtrsm(1.0, factor, rows.T, lower=True, overwrite_b=True).T
    strata = np.zeros(len(rows), int) if grouping.strata is None else grouping.strata
    return Responses(rows, 1 / np.maximum(np.bincount(strata, curvature), TINY)[strata])


def left_out_residuals(found: Responses, terms: Terms) -> np.ndarray:
    """Each row's residual under the fit that leaves it out."""
    leverage = terms.curvature * (np.einsum("ij,ij->i", found.rows, found.rows) + found.level)
    return terms.residual / np.maximum(1 - leverage, TINY)


def cluster_moves(rows: np.ndarray, terms: Terms, clusters: np.ndarray) -> np.ndarray:
    """For each cluster, the vector whose product with `rows` is how each predictor moves when it is left out."""
    sizes, order, p = np.bincount(clusters), np.argsort(clusters, kind="stable"), rows.shape[1]
    moves, starts = np.zeros((len(sizes), p)), np.cumsum(sizes) - sizes
    for size in np.unique(sizes) if p else ():
        chosen = np.flatnonzero(sizes == size)
        members = order[starts[chosen, None] + np.arange(size)]
        block, residual = rows[members], terms.residual[members, None]
        across, curved = block.transpose(0, 2, 1), block * terms.curvature[members, None]
        # The same step, solved among the rows or the columns. A column of one cluster alone would make it 0/0.
        identity = (1 + 1e-6) * np.eye(min(size, p))
        if size <= p:
            moves[chosen] = (across @ np.linalg.solve(identity - curved @ across, residual))[..., 0]
        else:
            moves[chosen] = np.linalg.solve(identity - across @ curved, across @ residual)[..., 0]
    return moves


def left_out_predictor(fit: LocalFit, terms: Terms, grouping: Grouping = INDEPENDENT) -> np.ndarray:
    """Each row's predictor under the fit that leaves it or its cluster out, against its stratum's mean row."""
    found = responses(fit, terms.curvature, grouping)
    contrasts = grouping.centred(found.rows)
    if grouping.clusters is None:
        return fit.y + np.einsum("ij,ij->i", contrasts, found.rows) * left_out_residuals(found, terms)
    moves = cluster_moves(found.rows, terms, grouping.clusters)
    return fit.y + np.einsum("ij,ij->i", contrasts, moves[grouping.clusters])


def best_strength(
    loss_at: Callable[[float], float], start: float, lowest: float, highest: float, *, is_rough: bool = False
) -> float:
    """The strength of least loss, by a walk downhill at a fixed ratio. `loss_at` may raise UnsolvedError."""
    ratio, losses = _ROUGH_RATIO if is_rough else _RATIO, {0: loss_at(start)}

    def loss(power: int) -> float:
        if power not in losses:
            try:
                losses[power] = loss_at(start * ratio**power)
            except UnsolvedError:
                losses[power] = math.inf
        return losses[power]

    if is_rough:
        powers = range(math.ceil(math.log(lowest / start, ratio)), int(math.log(highest / start, ratio)) + 1)
        return start * ratio ** _least_of_rough(loss, powers)
    power, direction = 0, 1 if loss(0) > loss(1) else -1
    while loss(power + direction) < loss(power):
        power += direction
        if not lowest < start * ratio**power < highest:
            return highest if direction > 0 else lowest
    # The vertex of the parabola through the last three losses.
    curvature = loss(power - 1) - 2 * loss(power) + loss(power + 1)
    offset = (loss(power - 1) - loss(power + 1)) / (2 * curvature) if 0 < curvature < math.inf else 0.0
    return start * ratio ** (power + offset)


def _least_of_rough(loss: Callable[[int], float], powers: range) -> int:
    """Walks from 0 to weaker penalties, then to stronger ones unless the best is already well below."""
    best = 0
    for direction in (-1, 1):
        power = 0
        while power + direction in powers and (power - best) * direction < _RISES:
            power += direction
            # A penalty that selects nothing is as good as any stronger one, so the walk down crosses that flat.
            is_flat = direction < 0 and math.isclose(loss(power), loss(best), rel_tol=1e-9)
            best = power if is_flat or loss(power) < loss(best) - 1e-9 * abs(loss(best)) else best
    return best
