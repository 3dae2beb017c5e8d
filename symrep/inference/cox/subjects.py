"""Finds the (start, stop] rows that follow one subject.

Such rows have no common noise, so the classical errors hold. But they share their covariates, so with many
columns a fit that has seen one of them has overfitted the others too, and they must be left out together.
"""

import numpy as np
from scipy import sparse, spatial

from symrep.fitting.grouping import correlation_within
from symrep.fitting.risk_sets import crude_hazards, risk_sets, sum_over_sets
from symrep.inference.cox.study import Study

_COMPARED = 24  # columns by which a row's predecessor is sought
_ALIKE = 0.4  # the mean squared gap between standardised rows of one subject; for two subjects it is 2
_OVER_CHANCE = 2  # how many times as many links as chance would give are taken to be real
_SHARED = 0.5  # the correlation of a subject's rows above which they count as one row in the gain


def follow_each_other(study: Study, subjects: np.ndarray) -> bool:
    """Whether no subject is at risk twice at once."""
    if study.entry is None:
        return False
    order = np.lexsort((study.time, subjects))
    return not ((np.diff(subjects[order]) == 0) & (study.entry[order][1:] < study.time[order][:-1])).any()


def with_subjects(study: Study, named: np.ndarray | None, X: np.ndarray) -> Study:
    """With its subjects, if some have several rows. They are its clusters too, unless it has others."""
    grouping, summary = study.grouping, study.summary
    if grouping.clusters is not None and follow_each_other(study, grouping.clusters):
        named = grouping.clusters
    subjects = _chained_subjects(study, X) if named is None else named
    if subjects is None or subjects.max() + 1 == len(X):
        return study
    if grouping.clusters is None:
        words = f"{subjects.max() + 1} subjects, whose rows follow each other, with robust errors"
        grouping, summary = grouping._replace(clusters=subjects), summary | {"clusters": words}
    if follow_each_other(study, subjects) and correlation_within(X, subjects).mean() > _SHARED:
        grouping = grouping._replace(
            subjects=subjects, shares=_shares(study, subjects), firsts=_firsts(study, subjects)
        )
    return study._replace(grouping=grouping, summary=summary)


def _shares(study: Study, subjects: np.ndarray) -> np.ndarray:
    """Of each subject's cumulative hazard. A subject who is never at risk is split evenly."""
    sets = risk_sets(study.time, study.event, study.entry, study.grouping.strata, None)
    exposure = sum_over_sets(sets, crude_hazards(sets)) + 1e-9
    return exposure / np.bincount(subjects, exposure)[subjects]


def _firsts(study: Study, subjects: np.ndarray) -> np.ndarray:
    order = np.argsort(study.time)
    return order[np.unique(subjects[order], return_index=True)[1]][subjects]


def _chained_subjects(study: Study, X: np.ndarray) -> np.ndarray | None:
    """A number for each row's subject, where a row that enters just as a very similar one leaves continues it."""
    assert study.entry is not None
    clusters = np.zeros(len(X), int) if study.grouping.clusters is None else study.grouping.clusters
    # A moment is a time within a cluster.
    times = np.unique(np.append(study.time, study.entry), return_inverse=True)[1].reshape(2, -1)
    exits, entries = np.unique(times + 2 * len(X) * clusters, return_inverse=True)[1].reshape(2, -1)
    entrants, leavers = np.flatnonzero(np.isin(entries, exits)), np.flatnonzero(np.isin(exits, entries))
    if not len(entrants):
        return None
    compared = X[:, np.unique(np.linspace(0, X.shape[1] - 1, _COMPARED).astype(int))]
    # Rows at different moments are so far apart that they are never neighbours.
    tree = spatial.KDTree(np.column_stack([1e6 * exits[leavers], compared[leavers]]))

    def links(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Were these `rows` the entrants: the leavers that they continue, and which of them do."""
        nearest = leavers[tree.query(np.column_stack([1e6 * entries[entrants], compared[rows]]))[1]]
        gaps = np.mean((X[nearest] - X[rows]) ** 2, axis=1)
        order = np.argsort(gaps, kind="stable")[: np.count_nonzero(gaps < _ALIKE)]
        chosen = order[np.unique(nearest[order], return_index=True)[1]]  # a row has one successor
        return nearest[chosen], rows[chosen]

    found = links(entrants)
    # With few columns, strangers are alike by chance. Rows drawn at random show how often.
    by_chance = links(np.random.default_rng(0).integers(len(X), size=len(entrants)))
    is_stranger = by_chance[0] != by_chance[1]
    if len(found[0]) <= _OVER_CHANCE * (np.count_nonzero(is_stranger) + 1):
        return None
    graph = sparse.coo_array((np.ones(len(found[0])), found), shape=(len(X), len(X)))
    return sparse.csgraph.connected_components(graph, directed=False)[1].astype(int)
