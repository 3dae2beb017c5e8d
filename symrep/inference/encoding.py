"""From a table's columns to a matrix of covariates, for the fit and for new rows."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from symrep.errors import InputError
from symrep.tables.cells import label_key
from symrep.tables.files import check_size
from symrep.tables.gaps import Words
from symrep.tables.table import Dataset, listed, read_table


@dataclass(frozen=True)
class Encoding:
    """How a table's `columns` become covariates: as they are, or as an indicator of each level but the first.

    New rows without names are expected to have the columns of `unnamed_order`, or else just `columns`.
    """

    columns: tuple[str, ...]
    levels: dict[str, tuple[str, ...]]
    unnamed_order: tuple[str, ...]
    missing: Words | None

    def names_of(self, column: str) -> list[str]:
        return (
            [f"{column}={level}" for level in self.levels[column][1:]] if column in self.levels else [column]
        )

    @functools.cached_property
    def names(self) -> list[str]:
        return [name for column in self.columns for name in self.names_of(column)]

    def matrix(self, table: Dataset) -> np.ndarray:
        """The covariates, from a table of just `columns`. It may be a view of the table."""
        if not self.levels and not table.labels:
            return table.values
        check_size(len(table.rows), len(self.names))
        blocks = [self._encode(table, *pair) for pair in zip(self.columns, table.names, strict=True)]
        return np.column_stack(blocks).astype(float, copy=False)

    def read(self, source: Any) -> tuple[np.ndarray, np.ndarray]:
        """The covariates of new rows, and the rows' labels."""
        if isinstance(source, np.ndarray | list) and np.ndim(source) == 1 and len(self.unnamed_order) > 1:
            source = [list(source)] if np.isscalar(source[0]) else source
        elif isinstance(source, pd.Series) and self.columns[0] in source.index:
            source = source.to_frame().T
        elif isinstance(source, dict) and all(map(np.isscalar, source.values())):
            source = [source]
        table = read_table(source, self.columns[:20], missing=self.missing)
        names = list(self.columns)
        if not (table.has_header and any(map(table.has, names))):
            order = self.unnamed_order if len(table.names) == len(self.unnamed_order) else self.columns
            if len(table.names) != len(order) or (table.has_header and order[0] != "x1"):
                raise InputError(f"the new rows need the {len(names)} columns of the fit: {listed(names)}")
            renamed = dict(zip(order, table.names, strict=True))
            names = [renamed[name] for name in names]
        table = table.take(table.find_all(names)).complete()
        return self.matrix(table), table.rows

    def _encode(self, table: Dataset, column: str, source_column: str) -> np.ndarray:
        if column not in self.levels:
            return table.numbers(source_column)
        levels = self.levels[column]
        position = {label_key(level): k for k, level in enumerate(levels)}
        position |= {level: k for k, level in enumerate(levels)}  # an exact spelling comes first
        values, first, codes = np.unique(table.column(source_column), return_index=True, return_inverse=True)
        found = []
        for value, row in zip(values, table.rows[first], strict=True):
            label = table.spell(source_column, value)
            if (k := position.get(label, position.get(label_key(label)))) is None:
                raise InputError(
                    f"row {row}, column {source_column!r}: the fit knows {listed(levels)}, not {label!r}"
                )
            found.append(k)
        return np.array(found)[codes, None] == np.arange(1.0, len(levels))


def encode(
    table: Dataset, unnamed_order: tuple[str, ...], missing: Words | None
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
    encoding = Encoding(table.names, levels, unnamed_order, missing)
    return encoding, encoding.matrix(table), notes
