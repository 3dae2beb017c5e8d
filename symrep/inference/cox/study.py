"""The design of a study, from its table: who is at risk when, in which stratum, and with whom."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from symrep.errors import InputError
from symrep.fitting.grouping import Grouping
from symrep.inference.cox.reading import read_events, read_times
from symrep.inference.encoding import level_numbers, levels_of
from symrep.tables.table import Dataset, listed

FEWEST_CLUSTERS = 10
_FEW_STRATA = 20
_MOST_WEIGHT_RATIO = 1e12


class Strata(NamedTuple):
    """Each stratum is one of the `combinations` of the columns' `levels`, given by their positions."""

    columns: tuple[str, ...]
    levels: tuple[tuple[str, ...], ...]
    combinations: dict[tuple[int, ...], int]

    def name(self, positions: tuple[int, ...]) -> str:
        parts = zip(self.columns, self.levels, positions, strict=True)
        return ", ".join(f"{column}={levels[k]}" for column, levels, k in parts)

    def of(self, table: Dataset) -> np.ndarray:
        """The stratum of each new row, from a table of just `columns`."""
        positions = [
            level_numbers(table, *pair).tolist() for pair in zip(table.names, self.levels, strict=True)
        ]
        rows = list(zip(*positions, strict=True))
        for label, row in zip(table.rows, rows, strict=True):
            if row not in self.combinations:
                raise InputError(f"row {label}: the fit has no stratum {self.name(row)}")
        return np.array([self.combinations[row] for row in rows])


class Study(NamedTuple):
    time: np.ndarray
    event: np.ndarray
    entry: np.ndarray | None
    grouping: Grouping
    strata: Strata | None
    mean_weight: float
    coding: str
    summary: dict[str, str]  # each part of the design, in words
    notes: tuple[str, ...]


def read_study(roles: Mapping[str, Dataset], strata: list[Dataset], event_value: Any) -> Study:
    """From complete tables of one column each."""
    (times, notes), (event, coding) = (
        read_times(roles["time"], roles.get("entry")),
        read_events(roles["event"], event_value),
    )
    time, summary = times[: len(event)], {}
    entry = times[len(event) :] if "entry" in roles else None
    if entry is not None:
        _check_entry(roles["entry"], entry, time)
        summary["entry"] = f"{roles['entry'].names[0]}: a row is at risk after it, up to its time"
    numbers = known = clusters = weights = None
    if strata:
        known, numbers = _read_strata(strata, event)
        notes += _check_events(known, np.bincount(numbers, event))
        summary["strata"] = f"{len(known.combinations)}, by {' and '.join(known.columns)}"
    if "cluster" in roles:
        clusters = _read_clusters(roles["cluster"])
        summary["clusters"] = f"{clusters.max() + 1}, by {roles['cluster'].names[0]}, with robust errors"
    if "weights" in roles:
        (name,), weights = roles["weights"].names, roles["weights"].numbers(*roles["weights"].names)
        if weights.max() > _MOST_WEIGHT_RATIO * weights.min():
            raise InputError(
                f"the weights in column {name!r} differ by more than a factor of {_MOST_WEIGHT_RATIO:g}"
            )
        summary["weights"] = f"{name}, scaled to a mean of 1, with robust errors"
        if weights.max() > 1 and (weights == np.floor(weights)).all():
            notes.append(
                f"If {name!r} counts subjects that have the same row, pass it as --counts, not as --weights."
            )
    mean = 1.0 if weights is None else float((weights / weights.max()).mean() * weights.max())
    grouping = Grouping(numbers, clusters, None if weights is None or not np.ptp(weights) else weights / mean)
    return Study(time, event, entry, grouping, known, mean, coding, summary, tuple(notes))


def copies_of_rows(roles: Mapping[str, Dataset]) -> np.ndarray | None:
    """How often each row counts, unless that is once for all: its count, or never if its weight is 0."""
    copies = np.ones(len(roles["time"].rows))
    for role, word in ("weights", "weight"), ("counts", "count"):
        if role not in roles:
            continue
        (name,), rows = roles[role].names, roles[role].rows
        values = roles[role].numbers(name)
        is_bad = (values < 0) | ((values != np.floor(values)) & (role == "counts"))
        if is_bad.any():
            row = np.argmax(is_bad)
            fault = "is negative" if values[row] < 0 else "is not a whole number"
            raise InputError(f"row {rows[row]}, column {name!r}: the {word} {values[row]:g} {fault}")
        copies *= values if role == "counts" else values > 0
        if not copies.any():
            raise InputError(f"no row is left to fit: every {word} in column {name!r} is 0")
    return None if (copies == 1).all() else copies


def _check_entry(table: Dataset, entry: np.ndarray, time: np.ndarray) -> None:
    if (is_late := entry >= time).any():
        row, count = np.argmax(is_late), int(is_late.sum())
        raise InputError(
            f"row {table.rows[row]}, column {table.names[0]!r}: the entry {entry[row]:g} is not before the time "
            f"{time[row]:g}, so the row is never at risk" + f" ({count} rows are like this)" * (count > 1)
        )


def _read_strata(tables: list[Dataset], event: np.ndarray) -> tuple[Strata, np.ndarray]:
    columns = tuple(table.names[0] for table in tables)
    positions = np.column_stack([np.unique(table.values[:, 0], return_inverse=True)[1] for table in tables])
    numbers = np.zeros(len(event), int)
    for column in positions.T:
        _, first, numbers = np.unique(numbers * len(event) + column, return_index=True, return_inverse=True)
    combinations = list(map(tuple, positions[first].tolist()))
    levels = tuple(levels_of(table, *table.names) for table in tables)
    strata = Strata(columns, levels, {combination: k for k, combination in enumerate(combinations)})
    if 2 * len(first) > len(event) + 1:
        raise InputError(
            f"{listed(columns)} makes {len(first)} strata of {len(event)} rows, but rows are compared only within "
            "a stratum. Group its values first"
        )
    return strata, numbers


def _check_events(strata: Strata, events: np.ndarray) -> list[str]:
    """A stratum without events has no baseline hazard. Among many, such as matched sets, some are bound to."""
    empty = [strata.name(combination) for combination, k in strata.combinations.items() if not events[k]]
    if not empty:
        return []
    where = f"the {'strata' if len(empty) > 1 else 'stratum'} {listed(empty)}"
    if len(events) <= _FEW_STRATA:
        raise InputError(
            f"there are no events in {where}, so no baseline hazard can be fitted there. Merge such a stratum "
            "with another, or remove its rows"
        )
    return [f"No events in {where}: such rows add nothing to the fit."]


def _read_clusters(table: Dataset) -> np.ndarray:
    clusters = np.unique(table.values[:, 0], return_inverse=True)[1]
    count = clusters.max() + 1
    if count < FEWEST_CLUSTERS:
        raise InputError(
            f"column {table.names[0]!r} makes too few clusters, {count}: robust errors need at least "
            f"{FEWEST_CLUSTERS}. A few centres can be --strata instead"
        )
    return clusters
