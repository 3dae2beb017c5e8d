"""How the rows of a table belong together, where they are not independent and alike."""

from typing import NamedTuple

import numpy as np

from symrep.native.jit import FAST, jit


class Grouping(NamedTuple):
    """Each field is None, or has an entry for each row. Groups are numbered from 0."""

    strata: np.ndarray | None = None  # each stratum has its own level of the predictor
    clusters: np.ndarray | None = None  # the rows of a cluster may depend on each other
    weights: np.ndarray | None = None  # of sampling, with a mean of 1
    subjects: np.ndarray | None = None  # within clusters: rows that follow one subject, and are much alike
    shares: np.ndarray | None = None  # of its subject's time at risk
    firsts: np.ndarray | None = None  # the position of its subject's first row

    @property
    def levels(self) -> int:
        return 1 if self.strata is None else int(self.strata.max()) + 1

    @property
    def is_robust(self) -> bool:
        """Whether errors must be measured from the rows, because the likelihood does not give them."""
        return self.clusters is not None or self.weights is not None

    def count(self, rows: int) -> int:
        """Of subjects, in a table of so many rows."""
        return rows if self.subjects is None else int(self.subjects.max()) + 1

    def subject_sums(self, values: np.ndarray) -> np.ndarray:
        """For each row, the sum over its subject's rows."""
        return values if self.subjects is None else np.bincount(self.subjects, values)[self.subjects]

    @property
    def crosses_strata(self) -> bool:
        """Whether some subjects move on to another stratum, as when strata number their events."""
        return (
            self.strata is not None
            and self.firsts is not None
            and (self.strata[self.firsts] != self.strata).any()
        )

    def at_entry(self) -> "Grouping":
        """With each subject kept in its first stratum, since later ones may depend on the outcome."""
        if self.strata is None or not self.crosses_strata:
            return self
        return self._replace(strata=np.unique(self.strata[self.firsts], return_inverse=True)[1])

    def parts(self, rows: int) -> np.ndarray:
        """How much of its subject each row stands for."""
        return np.ones(rows) if self.shares is None else self.shares

    @property
    def clusters_hold_strata(self) -> bool:
        """Whether each stratum lies within one cluster, so that its level takes up what the cluster's rows share."""
        return self.strata is not None and self.clusters is not None and self.cells().max() < self.levels

    def cells(self) -> np.ndarray:
        """Numbers the groups of rows that share both their stratum and their cluster."""
        assert self.clusters is not None
        if self.strata is None:
            return self.clusters
        return np.unique(self.clusters * self.levels + self.strata, return_inverse=True)[1]

    def means(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The weighted mean of `values` in each row's stratum."""
        return values - self.centred(values, weights)

    def centred(self, X: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """X less its weighted mean in each stratum."""
        weights = np.ones(len(X)) if weights is None else weights
        if self.strata is None:
            return X - weights @ X / weights.sum()
        totals = np.maximum(np.bincount(self.strata, weights), np.finfo(float).tiny)
        means = group_sums(self.strata, weights, X.reshape(len(X), -1)) / totals[:, None]
        return X - means[self.strata].reshape(X.shape)

    def cluster_sums(self, X: np.ndarray, factors: np.ndarray) -> np.ndarray:
        """The sum of `factors` times the rows of X in each cluster. Without clusters, each row is one."""
        return X * factors[:, None] if self.clusters is None else group_sums(self.clusters, factors, X)


INDEPENDENT = Grouping()


def group_sums(groups: np.ndarray, factors: np.ndarray, X: np.ndarray) -> np.ndarray:
    sums = np.zeros((groups.max() + 1, X.shape[1]))
    _add_rows(groups, factors, np.ascontiguousarray(X, float), sums)
    return sums


def correlation_within(X: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each centred column, that between two rows of one group."""
    sums = group_sums(groups, np.ones(len(X)), X)
    between = np.einsum("cj,cj->j", sums, sums) - np.einsum("ij,ij->j", X, X)
    most = np.einsum("i,ij,ij->j", np.bincount(groups)[groups] - 1.0, X, X)
    return np.clip(between / np.maximum(most, np.finfo(float).tiny), 0, 1)


@jit(fastmath=FAST)
def _add_rows(groups: np.ndarray, factors: np.ndarray, X: np.ndarray, sums: np.ndarray) -> None:
    for i in range(len(X)):
        row, factor = sums[groups[i]], factors[i]
        for j in range(X.shape[1]):
            row[j] += factor * X[i, j]
