"""The variance of a score, measured from its terms, for rows that are weighted or come in clusters.

A column's score is x' e, where x is the part of the column that the population's other columns do not
explain, and e is the residual without it. A table only shows a direction z from which the other columns have
also taken their chance share, so the squares of z' e over clusters sum to too little. The shortfall is worked
out exactly for a column of independent entries, and for one that is constant within clusters. Each column
gets a mixture of the two, by its own correlation within clusters.
"""

from typing import NamedTuple

import numpy as np

from symrep.fitting.grouping import correlation_within
from symrep.inference.debiasing.design import Design


class Sandwich(NamedTuple):
    """Each field has an entry or a column for each score."""

    terms: np.ndarray  # a row for each cluster. Their products sum to the scores' covariance
    df: np.ndarray  # one less than the number of clusters that it rests on, in effect
    typical: np.ndarray  # the mean square of e that such a column meets, were it unrelated to e's size

    @property
    def variance(self) -> np.ndarray:
        return np.einsum("cj,cj->j", self.terms, self.terms)


class Levels(NamedTuple):
    """What the fit of the strata's levels, or of their hazards, takes from each row's scores."""

    terms: np.ndarray
    leverage: np.ndarray | float  # the share of their variance that goes with those


def sandwich(
    design: Design, Z: np.ndarray, e: np.ndarray, levels: Levels, taken: np.ndarray, curvature: np.ndarray
) -> Sandwich:
    """Row i adds Z_i e_i - levels_i to the scores. A new column x would have the direction x - X taken' x."""
    grouping, n = design.grouping, len(e)
    ones, weights = np.ones(n), 1 if grouping.weights is None else grouping.weights
    terms = grouping.cluster_sums(Z * e[:, None] - levels.terms, ones)
    # The fit of a column itself shrinks each cluster's term, by the cluster's share of its information.
    squares = grouping.centred(Z, curvature) ** 2
    leverages, spreads = (_shares(grouping.cluster_sums(squares, curvature * w)) for w in (ones, weights))

    moments = grouping.cluster_sums(design.X, e)
    products = moments.T @ moments
    wanted = e @ e
    found = (
        wanted - 2 * np.vdot(moments, grouping.cluster_sums(taken, e)) + np.vdot(products, taken.T @ taken)
    )
    if grouping.clusters is None:
        found *= 1 - np.sum(levels.leverage * e**2) / wanted
    else:
        cells = grouping.cells()
        hidden = levels.leverage * np.bincount(cells, e)[cells] ** 2
        found *= 1 - min(np.sum(hidden / np.bincount(cells)[cells]) / wanted, 0.5)
        sums, taken_sums = np.bincount(grouping.clusters, e), grouping.cluster_sums(taken, ones)
        wanted_between = sums @ sums
        found_between = wanted_between - 2 * np.vdot(moments, taken_sums * sums[:, None])
        found_between += np.vdot(products, taken_sums.T @ taken_sums)
        found_between *= 1 - min(hidden.sum() / max(wanted_between, wanted * 1e-9), 0.5)
        alike = correlation_within(design.X, grouping.clusters)
        wanted, found = wanted + alike * (wanted_between - wanted), found + alike * (found_between - found)
    terms *= np.sqrt(wanted / found / np.maximum(1 - leverages, 1e-3))
    df = 1 / np.maximum(np.einsum("cj,cj->j", spreads, spreads), 1 / n) - 1
    return Sandwich(terms, df, np.broadcast_to(wanted / design.spare_rows, df.shape))


def _shares(parts: np.ndarray) -> np.ndarray:
    return parts / np.maximum(parts.sum(axis=0), np.finfo(float).tiny)
