"""From a user's table to times, events and a matrix of covariates."""

import functools
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from symrep.errors import InputError
from symrep.tables.cells import NEGATIVE, label_key, readings, tidy
from symrep.tables.files import check_size
from symrep.tables.gaps import Words
from symrep.tables.table import Table, listed, read_column, read_table

ROUNDING = 1e-8  # times that differ by a smaller share of themselves are one time
_SINGLE_ROUNDING = 1e-5  # what a difference of two ages in single precision may be off, against the last time

_EVENT_WORDS = frozenset(
    {
        "1",
        "yes",
        "y",
        "true",
        "t",
        "event",
        "dead",
        "death",
        "died",
        "deceased",
        "expired",
        "failed",
        "failure",
    }
    | {"fail", "observed", "uncensored", "relapse", "relapsed", "recurrence", "progressed", "progression"}
    | {"1:deceased", "churn", "churned"}
)
CENSORED_WORDS = NEGATIVE | {
    "0",
    "alive",
    "living",
    "0:living",
    "censored",
    "censor",
    "survived",
    "no event",
}
# Under such a name, 1 may mean either.
_NAMES_OF_NO_EVENT = re.compile(r"(is[\W_]?)?(censor(ed|ing)?|cnsr|alive|survived)", re.IGNORECASE)


def split_outcome(
    table: Table, time: Any, event: Any, missing: Words | None
) -> tuple[list[Table], list[str]]:
    """The time and the event, given by name or as values, and the table's columns that hold them."""
    outcome, own = [], []
    for role, given in (("time", time), ("event", event)):
        if isinstance(given, str):
            own.append(table.find(given))
            outcome.append(table.take(own[-1:]))
            continue
        label = getattr(given, "name", None)
        name = str(label or role)
        outcome.append(read_column(given, name, table.rows, missing))
        if not table.has_header:
            continue
        if isinstance(given, pd.Series) and _is_shuffled(given.index, pd.Index(table.rows)):
            raise InputError(
                f"{role} has the index of X in another order: pass {role}.loc[X.index] to pair the rows by "
                f"label, or {role}.to_numpy() to pair them by position"
            )
        values = outcome[-1].values[:, 0]
        if table.has(name) and (label or np.array_equal(table.column(name), values, equal_nan=True)):
            own.append(table.find(name))
    if len(set(own)) < len(own):
        raise InputError(f"column {own[0]!r} cannot be both the time and the event")
    return outcome, own


def _is_shuffled(ours: pd.Index, theirs: pd.Index) -> bool:
    return not np.array_equal(ours, theirs) and set(ours) == set(theirs)


def read_times(table: Table) -> tuple[np.ndarray, list[str]]:
    """The times, with those that differ only by rounding made equal, and a note if any were."""
    (name,) = table.names
    times = table.numbers(name)
    if times.min() <= 0:
        times = np.where(np.abs(times) < 1e-12 * times.max(), 0.0, times)
    if times.min() < 0:
        row = np.argmax(times < 0)
        raise InputError(f"row {table.rows[row]}, column {name!r}: the time {times[row]:g} is negative")
    distinct = np.unique(times)
    if not (is_same := _is_rounding(distinct)).any():
        return times, []
    tied = distinct[np.append(True, ~is_same)]
    note = f"Times that differ only by rounding are tied: {len(distinct)} values became {len(tied)}."
    return tied[np.searchsorted(tied, times, "right") - 1], [note]


def _is_rounding(distinct: np.ndarray) -> np.ndarray:
    """For each step between sorted times, whether arithmetic made it, as in 61.4 - 60 against 31.4 - 30."""
    steps = np.diff(distinct)
    if (distinct == np.floor(distinct)).all():
        return np.zeros(len(steps), bool)
    # Single precision's errors may be true differences too, unless several stand far below all the others.
    is_small = (steps < _SINGLE_ROUNDING * distinct[-1]) & (steps < 0.01 * distinct[1:])
    if 3 <= is_small.sum() < len(steps) and 50 * steps[is_small].max() < steps[~is_small].min():
        return is_small
    return steps < ROUNDING * distinct[1:]


def read_events(table: Table, event_value: Any) -> tuple[np.ndarray, str]:
    """Which rows are events, and the coding in words."""
    (name,) = table.names
    values, codes, counts = np.unique(table.column(name), return_inverse=True, return_counts=True)
    spelt = [table.spell(name, value) for value in values]
    keys = [label_key(text).casefold() for text in spelt]
    if event_value is not None:
        wanted = label_key(tidy(event_value)).casefold()
        number = {"true": 1.0, "false": 0.0}.get(wanted, readings(wanted).get("."))
        is_event = np.array([key == wanted for key in keys]) | (
            (values == number) & (name not in table.labels)
        )
        if not is_event.any():
            raise InputError(
                f"no row has the event value {event_value!r}: column {name!r} has {listed(spelt)}"
            )
    elif keys in (["1", "2"], ["-1", "1"]) and not _NAMES_OF_NO_EVENT.fullmatch(name):
        is_event = np.array([False, True])
    else:
        is_event = np.array([key in _EVENT_WORDS for key in keys])
        is_censored = np.array([key in CENSORED_WORDS for key in keys])
        is_yes_or_no = all(len(key) <= 3 or key in ("true", "false") for key in keys)
        if not (is_event | is_censored).all() or (is_yes_or_no and _NAMES_OF_NO_EVENT.fullmatch(name)):
            found = table.count_values(name) if len(keys) > 2 else f"column {name!r} has {listed(spelt)}"
            raise InputError(f"{found}: say which value is the event with --event-value")
        if not is_event.any():
            raise InputError(f"there are no events: column {name!r} is {listed(spelt)} in every row")

    def tally(chosen: np.ndarray, what: str) -> str:
        which = ", ".join(text for text, is_chosen in zip(spelt, chosen, strict=True) if is_chosen)
        return f"{counts[chosen].sum()} {what} ({name} = {which})" if which else f"none {what}"

    return is_event[codes], f"{tally(is_event, 'events')}, {tally(~is_event, 'censored')}"


@dataclass(frozen=True)
class Encoding:
    """How a table's `columns` become covariates: as they are, or as an indicator of each level but the first.

    `offered` are all the columns that a matrix without names is expected to have, in order.
    """

    columns: tuple[str, ...]
    levels: dict[str, tuple[str, ...]]
    offered: tuple[str, ...]
    missing: Words | None

    def names_of(self, column: str) -> list[str]:
        return (
            [f"{column}={level}" for level in self.levels[column][1:]] if column in self.levels else [column]
        )

    @functools.cached_property
    def names(self) -> list[str]:
        return [name for column in self.columns for name in self.names_of(column)]

    def matrix(self, table: Table) -> np.ndarray:
        """The covariates, from a table of just `columns`. It may be a view of the table."""
        if not self.levels and not table.labels:
            return table.values
        check_size(len(table.rows), len(self.names))
        pairs = zip(self.columns, table.names, strict=True)
        return np.column_stack([self._encode(table, ours, theirs) for ours, theirs in pairs]).astype(
            float, copy=False
        )

    def read(self, source: Any) -> tuple[np.ndarray, np.ndarray]:
        """The covariates of new rows, and the rows' labels."""
        if isinstance(source, np.ndarray | list) and np.ndim(source) == 1 and len(self.offered) > 1:
            source = [list(source)] if np.isscalar(source[0]) else source
        elif isinstance(source, pd.Series) and self.columns[0] in source.index:
            source = source.to_frame().T
        elif isinstance(source, dict) and all(map(np.isscalar, source.values())):
            source = [source]
        table = read_table(source, self.columns[:20], missing=self.missing)
        names = list(self.columns)
        if not (table.has_header and any(map(table.has, names))):
            order = self.offered if len(table.names) == len(self.offered) else self.columns
            if len(table.names) != len(order) or (table.has_header and order[0] != "x1"):
                raise InputError(f"the new rows need the {len(names)} columns of the fit: {listed(names)}")
            theirs = dict(zip(order, table.names, strict=True))
            names = [theirs[name] for name in names]
        table = table.take(table.find_all(names)).complete()
        return self.matrix(table), table.rows

    def _encode(self, table: Table, ours: str, theirs: str) -> np.ndarray:
        if ours not in self.levels:
            return table.numbers(theirs)
        levels = self.levels[ours]
        position = {label_key(level): k for k, level in enumerate(levels)} | {
            x: k for k, x in enumerate(levels)
        }
        values, first, codes = np.unique(table.column(theirs), return_index=True, return_inverse=True)
        found = []
        for value, row in zip(values, table.rows[first], strict=True):
            label = table.spell(theirs, value)
            if (k := position.get(label, position.get(label_key(label)))) is None:
                raise InputError(
                    f"row {row}, column {theirs!r}: the fit knows {listed(levels)}, not {label!r}"
                )
            found.append(k)
        return np.array(found)[codes, None] == np.arange(1.0, len(levels))


def encode(
    table: Table, offered: tuple[str, ...], missing: Words | None
) -> tuple[Encoding, np.ndarray, list[str]]:
    """The covariates of a complete table, and notes on what became of its columns."""
    varies = (table.values != table.values[0]).any(axis=0)
    notes = []
    if not varies.all():
        constant = listed(np.array(table.names)[~varies].tolist())
        if not varies.any():
            raise InputError(f"there is nothing to fit: {constant} never changes")
        notes.append(f"Left out {constant}: the same in every row.")
        table = table.take([name for name, kept in zip(table.names, varies, strict=True) if kept])
    levels = {
        name: tuple(table.spell(name, k) for k in np.unique(table.column(name))) for name in table.labels
    }
    if levels:
        baselines = listed(f"{name}={labels[0]}" for name, labels in levels.items())
        notes.append(f"Text became indicator columns, against the baseline {baselines}.")
    encoding = Encoding(table.names, levels, offered, missing)
    return encoding, encoding.matrix(table), notes
