"""A table as one matrix of numbers, and the choice of its rows and columns."""

import difflib
import functools
import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from symrep.errors import InputError
from symrep.tables.cells import interpret
from symrep.tables.files import read_file
from symrep.tables.gaps import Gaps, Words, gaps_for
from symrep.tables.sheet import Sheet, check_size, marks_in_text
from symrep.tables.spelling import tidy
from symrep.tables.unfit import IDENTIFIER, UNNAMED, unfit_columns

_MOST_LISTED_GAPS = 30

Names = str | int | Iterable[str | int]


@dataclass(frozen=True)
class Dataset:
    """`values` has a column for each name: numbers, or for text its positions in `labels`; NaN where empty.

    `rows` are the numbers of the rows in the file, or a DataFrame's index. `faults` says why a column cannot
    be used, and `notes` what was left out. `identifiers` names the columns that `choose` left out as such.
    """

    names: tuple[str, ...]
    values: np.ndarray
    rows: np.ndarray
    labels: dict[str, tuple[str, ...]]
    faults: dict[str, str]
    notes: tuple[str, ...] = ()
    has_header: bool = True
    identifiers: tuple[str, ...] = ()

    @functools.cached_property
    def _positions(self) -> dict[str, int]:
        return {name: k for k, name in enumerate(self.names)}

    @functools.cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for name in self.names:
            spellings.setdefault(tidy(name).casefold(), []).append(name)
        return spellings

    def has(self, name: str) -> bool:
        return name in self._positions or tidy(name).casefold() in self._spellings

    def find(self, name: str) -> str:
        """The table's own spelling of a column's name."""
        if name in self._positions:
            return name
        key = tidy(name).casefold()
        found = self._spellings.get(key, [])
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{name!r} could be any of the columns {listed(found)}")
        close = difflib.get_close_matches(key, self._spellings, n=1)
        hint = f"did you mean {self._spellings[close[0]][0]!r}?" if close else f"it has {listed(self.names)}"
        raise InputError(f"the table has no column {name!r}; {hint}")

    def find_all(self, names: Names) -> list[str]:
        """`find` for several names or positions. A text that names no column is split at its commas."""
        found = []
        for name in [names] if isinstance(names, str) or not isinstance(names, Iterable) else names:
            if isinstance(name, str) and not self.has(name):
                found += [self.find(part) for part in name.split(",") if part.strip()]
                continue
            is_position = isinstance(name, int | np.integer) and not self.has(str(name))
            found.append(
                self.names[int(name)]
                if is_position and 0 <= int(name) < len(self.names)
                else self.find(str(name))
            )
        return list(dict.fromkeys(found))

    def column(self, name: str) -> np.ndarray:
        return self.values[:, self._positions[self.find(name)]]

    def numbers(self, name: str) -> np.ndarray:
        """A column that must not be text."""
        name, values = self.find(name), self.column(name)
        if name in self.labels:
            labels = [self.labels[name][int(code)] for code in values]
            words = np.isnan(values := np.array([_plain_number(label) for label in labels]))
            if words.any():
                row = np.argmax(words)
                raise InputError(f"row {self.rows[row]}, column {name!r}: {labels[row]!r} is not a number")
        return values

    def spell(self, name: str, value: float) -> str:
        """One of a column's values, as the user would write it."""
        return self.labels[name][int(value)] if name in self.labels else f"{value:.15g}"

    def select(
        self, columns: Names | None = None, exclude: Names = (), drop_missing: bool = False
    ) -> "Dataset":
        """The columns to fit, with no empty cell."""
        return self.choose(columns, exclude).complete(drop_missing, "--drop-missing")

    def choose(
        self, columns: Names | None = None, exclude: Names = (), also: Sequence[str] = ()
    ) -> "Dataset":
        """`columns`, less those to `exclude`. By default, all but identifiers, dates and empty ones that are not
        `also` wanted."""
        excluded, notes = set(self.find_all(exclude)), list(self.notes)
        unfit = {}
        if columns is None and self.has_header:
            unfit = unfit_columns(self.names, self.values, self.labels, self.faults, {*excluded, *also})
        for reason, left_out in unfit.items():
            notes.append(f"Left out {listed(left_out)}: {reason}.")
            excluded.update(left_out)
        names = self.names if columns is None else self.find_all(columns)
        advice = "; fix it, --exclude the column, or name a word for a gap in --missing"
        chosen = self.take([name for name in names if name not in excluded], advice)
        return replace(chosen, notes=tuple(notes), identifiers=tuple(unfit.get(IDENTIFIER, ())))

    def take(self, names: Sequence[str], advice: str = "") -> "Dataset":
        """These columns, by their exact names. A faulty one is refused, with `advice` after its fault."""
        for name in filter(self.faults.__contains__, names):
            raise InputError(self.faults[name] + advice)
        positions = [self._positions[name] for name in names]
        first = positions[0] if positions else 0
        # Adjacent columns are taken as a view, which saves a copy of a large table.
        is_run = positions == list(range(first, first + len(positions)))
        values = self.values[:, first : first + len(positions)] if is_run else self.values[:, positions]
        labels = {name: self.labels[name] for name in names if name in self.labels}
        return replace(self, names=tuple(names), values=values, labels=labels, faults={})

    def spins(self) -> np.ndarray:
        """Two-valued columns as -1 and +1 (int8). The greater number or the later label is +1."""
        low, high = self.values.min(axis=0), self.values.max(axis=0)
        is_high = self.values == high
        is_either = is_high | (self.values == low)
        if not is_either.all():
            name = self.names[np.argmin(is_either.all(axis=0))]
            raise InputError(f"{self.count_values(name)}, but must have two; fix it, or --exclude the column")
        return 2 * is_high.astype(np.int8) - 1

    def count_values(self, name: str) -> str:
        """Says which values a column has and where the rarest is, for a message."""
        values, first, counts = np.unique(self.column(name), return_index=True, return_counts=True)
        spelt, rarest = [self.spell(name, value) for value in values], np.argmin(counts)
        where = f"{spelt[rarest]!r} is in row {self.rows[first[rarest]]}"
        return f"column {name!r} has {len(values)} values ({listed(spelt)}; {where})"

    def complete(self, drop_missing: bool = False, option: str = "") -> "Dataset":
        """The table with no empty cell. A refusal names `option`, if the user has one that drops such rows."""
        is_finite = np.isfinite(self.values)
        if is_finite.all():
            return self

        def first(cells: np.ndarray) -> str:
            row, column = np.unravel_index(np.argmax(cells), cells.shape)
            return f"row {self.rows[row]}, column {self.names[column]!r}"

        if (is_infinite := np.isinf(self.values)).any():
            raise InputError(f"{first(is_infinite)} is infinite")
        complete = is_finite.all(axis=1)
        counted = f"{np.count_nonzero(~complete)} of {len(complete)} rows"
        gaps = np.count_nonzero(~is_finite, axis=0)
        worst = np.argsort(-gaps, kind="stable")[: np.count_nonzero(gaps)]
        counts = list(dict.fromkeys(f"{gaps[k]} in {self.names[k]!r}" for k in worst))
        by_column = ", ".join(counts[:_MOST_LISTED_GAPS])
        by_column += f" and fewer in {len(counts) - _MOST_LISTED_GAPS} more columns" * (
            len(counts) > _MOST_LISTED_GAPS
        )
        if not complete.any():
            raise InputError(
                f"every row has an empty cell, the first at {first(~is_finite)}. Gaps: {by_column}"
            )
        if not drop_missing:
            remedy = f"; {option} leaves out such rows ({counted}). Gaps: {by_column}" if option else ""
            if option and self.names[np.argmin(is_finite) % len(self.names)] in self.labels:
                remedy += '. If NA or the like is a label here, pass --missing ""'
            raise InputError(f"{first(~is_finite)} is empty{remedy}")
        notes = (*self.notes, f"Left out {counted} for their empty cells. Gaps: {by_column}.")
        return replace(self, values=self.values[complete], rows=self.rows[complete], notes=notes)


def read_table(
    source: Any, expected: Sequence[str] = (), sheet: str | None = None, missing: Words | None = None
) -> Dataset:
    """A table from a file's path, a DataFrame or an array. Without a header, columns are x1, x2, ...

    `expected` names columns that the header is known to have, which helps to find it in a file.
    `missing` are the words that mark a gap, in place of the usual ones.
    """
    gaps = gaps_for(missing)
    if isinstance(source, Dataset):
        return source
    if isinstance(source, str | os.PathLike):
        return _from_sheet(read_file(Path(source), expected, sheet, gaps), gaps)
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.dtype.kind in "fiub" and source.size:
        check_size(*source.shape)
        names = tuple(f"x{k + 1}" for k in range(source.shape[1]))
        return Dataset(names, _floats(source, gaps), np.arange(len(source)), {}, {}, has_header=False)
    frame = _frame(source)
    is_numbered = isinstance(frame.columns, pd.RangeIndex) and not isinstance(source, pd.DataFrame)
    return _from_sheet(
        Sheet(None if is_numbered else [str(name) for name in frame.columns], frame, marks_in_text(frame)),
        gaps,
    )


def read_column(values: Any, name: str, rows: np.ndarray, missing: Words | None = None) -> Dataset:
    """A table of one column, from one value for each of the `rows`."""
    if np.ndim(values) == 0 or np.size(values) != len(rows):
        raise InputError(f"{name} must be a column's name or {len(rows)} values, one for each row")
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiub":
        return Dataset((name,), _floats(values, gaps_for(missing)).reshape(-1, 1), rows, {}, {})
    sheet = Sheet([name], _frame(values).set_axis(rows), frozenset())
    return _from_sheet(sheet, gaps_for(missing)).take([name])


def complete_together(tables: Sequence[Dataset], drop_missing: bool) -> list[Dataset]:
    """Tables of the same rows, less those rows that have an empty cell in any of them."""
    if all(np.isfinite(table.values).all() for table in tables):
        return list(tables)
    names = tuple(name for table in tables for name in table.names)
    labels = {name: table.labels[name] for table in tables for name in table.labels}
    joined = Dataset(names, np.hstack([table.values for table in tables]), tables[0].rows, labels, {})
    joined = joined.complete(drop_missing, "--drop-missing")
    parts = np.split(joined.values, np.cumsum([len(table.names) for table in tables[:-1]]), axis=1)
    return [
        replace(table, values=values, rows=joined.rows, notes=table.notes + joined.notes)
        for table, values in zip(tables, parts, strict=True)
    ]


def read_matrix(source: Any) -> Dataset:
    """A full block of numbers, with or without a header; a first column of row names is dropped."""
    table = read_table(source, missing="")  # else a row of NaN would be dropped as an empty one
    first = table.names[0]
    has_row_names = len(table.names) > 1 and (first in table.labels or bool(UNNAMED.fullmatch(first)))
    has_row_names &= not (first in table.faults and len(table.rows) == len(table.names))
    table = table.take(table.names[has_row_names:]).complete()
    for name in table.labels:
        table.numbers(name)
    return table


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(map(repr, names[:most])) + (
        f" and {len(names) - most} more" if len(names) > most else ""
    )


def _plain_number(label: str) -> float:
    try:
        return float(label)
    except ValueError:
        return np.nan


def _floats(array: np.ndarray, gaps: Gaps) -> np.ndarray:
    return gaps.blank_codes(np.asarray(np.ma.filled(array.astype(float, copy=False), np.nan)))


def _frame(source: Any) -> pd.DataFrame:
    try:
        frame = pd.DataFrame(source, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"expected a path, a DataFrame or a matrix ({error})") from None
    check_size(*frame.shape)
    return frame


def _from_sheet(sheet: Sheet, gaps: Gaps) -> Dataset:
    cells = sheet.cells
    if cells.empty:
        raise InputError("the table has no rows of data")
    has_header = sheet.names is not None
    given = [unicodedata.normalize("NFC", name).strip() for name in sheet.names or [""] * cells.shape[1]]
    names = [name or f"{'unnamed ' if has_header else 'x'}{k + 1}" for k, name in enumerate(given)]
    if names.count("Complete?") > 1:  # REDCap ends each of its forms with this
        names = [f"{name} {k + 1}" if name == "Complete?" else name for k, name in enumerate(names)]
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise InputError(f"more than one column is named {listed(repeated)}")

    is_plain = np.array([dtype.kind in "fiub" for dtype in cells.dtypes.to_numpy()])
    labels, faults = {}, {}
    if is_plain.all():
        values = gaps.blank_codes(cells.to_numpy(float))
    else:
        values = np.empty(cells.shape, order="F")
        values[:, is_plain] = gaps.blank_codes(cells.iloc[:, is_plain].to_numpy(float))
        for k in np.flatnonzero(~is_plain):
            column = interpret(cells.iloc[:, k], names[k], sheet.decimal_marks, gaps)
            values[:, k] = column.values
            if column.labels:
                labels[names[k]] = column.labels
            if column.fault:
                faults[names[k]] = column.fault
    blank = np.isnan(values).all(axis=0)
    used = [k for k, name in enumerate(given) if name or not blank[k]]
    if not used:
        raise InputError("the table has no rows of data")
    if len(used) < len(names):
        names, values = [names[k] for k in used], values[:, used]
    return Dataset(tuple(names), values, cells.index.to_numpy(), labels, faults, sheet.notes, has_header)
