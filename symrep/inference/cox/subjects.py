"""Finds the (start, stop] rows that follow one subject.

Such rows have no common noise, so the classical errors hold. But they share their covariates, so with many
columns a fit that has seen one of them has overfitted the others too, and they must be left out together.
"""

import numpy as np
from scipy import sparse, spatial

from symrep.inference.cox.study import Study

_COMPARED = 24  # columns by which a row's predecessor is sought
_ALIKE = 0.4  # the mean squared gap between standardised rows of one subject; for two subjects it is 2


def follow_each_other(study: Study, subjects: np.ndarray) -> bool:
    """Whether no subject is at risk twice at once, or has more than one event."""
    if study.entry is None or np.bincount(subjects, study.event).max() > 1:
        return False
    order = np.lexsort((study.time, subjects))
    return not ((np.diff(subjects[order]) == 0) & (study.entry[order][1:] < study.time[order][:-1])).any()


def chained_subjects(study: Study, X: np.ndarray) -> np.ndarray | None:
    """A number for each row's subject, where a row that enters just as a very similar one leaves continues it."""
    if study.entry is None or not len(entrants := np.flatnonzero(np.isin(study.entry, study.time))):
        return None
    leavers, times = np.flatnonzero(np.isin(study.time, study.entry)), np.unique(study.time)
    columns = np.unique(np.linspace(0, X.shape[1] - 1, _COMPARED).astype(int))

    def places(rows: np.ndarray, when: np.ndarray) -> np.ndarray:
        """Rows at different times are so far apart that they are never neighbours."""
        return np.column_stack([1e6 * np.searchsorted(times, when[rows]), X[np.ix_(rows, columns)]])

    nearest = leavers[spatial.KDTree(places(leavers, study.time)).query(places(entrants, study.entry))[1]]
    gaps = np.mean((X[nearest] - X[entrants]) ** 2, axis=1)
    order = np.argsort(gaps, kind="stable")[: np.count_nonzero(gaps < _ALIKE)]
    links = order[np.unique(nearest[order], return_index=True)[1]]  # a row has one successor
    if not len(links):
        return None
    graph = sparse.coo_array((np.ones(len(links)), (nearest[links], entrants[links])), shape=(len(X), len(X)))
    return sparse.csgraph.connected_components(graph, directed=False)[1].astype(int)
