"""How the rows of a table belong together, where they are not independent and alike."""

from typing import NamedTuple

import numpy as np

from symrep.native.jit import FAST, jit


class Grouping(NamedTuple):
    """Each field is None, or has an entry for each row. Strata and clusters are numbered from 0."""

    strata: np.ndarray | None = None  # each stratum has its own level of the predictor
    clusters: np.ndarray | None = None  # the rows of a cluster may depend on each other
    weights: np.ndarray | None = None  # of sampling, with a mean of 1

    @property
    def levels(self) -> int:
        return 1 if self.strata is None else int(self.strata.max()) + 1

    @property
    def is_robust(self) -> bool:
        """Whether errors must be measured from the rows, because the likelihood does not give them."""
        return self.clusters is not None or self.weights is not None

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


@jit(fastmath=FAST)
def _add_rows(groups: np.ndarray, factors: np.ndarray, X: np.ndarray, sums: np.ndarray) -> None:
    for i in range(len(X)):
        row, factor = sums[groups[i]], factors[i]
        for j in range(X.shape[1]):
            row[j] += factor * X[i, j]
