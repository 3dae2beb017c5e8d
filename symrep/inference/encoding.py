"""From a table's columns to a matrix of covariates, for the fit and for new rows."""

import functools
import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from symrep.errors import InputError
from symrep.tables.cells import label_key
from symrep.tables.files import check_size
from symrep.tables.gaps import Words
from symrep.tables.table import Dataset, listed, read_table

Term = tuple[str, ...]  # one column, or several that interact


@dataclass(frozen=True)
class Encoding:
    """How a table's columns become covariates. A column that has `levels` becomes an indicator of each level
    but the first, and an interaction becomes the products of its columns' covariates.

    Those that are `left_out` are not made. New rows without names are expected to have the columns of
    `unnamed_order`, or else just `columns`.
    """

    terms: tuple[Term, ...]
    levels: dict[str, tuple[str, ...]]
    unnamed_order: tuple[str, ...]
    missing: Words | None
    left_out: frozenset[str] = frozenset()

    @functools.cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(itertools.chain(*self.terms)))

    @functools.cached_property
    def names(self) -> list[str]:
        return (
            list(self.columns)
            if self._is_plain
            else [name for term in self.terms for name in self.names_of(term)]
        )

    def names_of(self, term: Term) -> list[str]:
        return [name for name in self._all_names_of(term) if name not in self.left_out]

    @property
    def factors(self) -> dict[str, np.ndarray]:
        """For each term that has levels, the positions of its covariates."""
        position = {name: k for k, name in enumerate(self.names)} if self.levels else {}
        terms = (
            [term for term in self.terms if not self.levels.keys().isdisjoint(term)] if self.levels else []
        )
        return {":".join(term): np.array([position[name] for name in self.names_of(term)]) for term in terms}

    def matrix(self, table: Dataset) -> np.ndarray:
        """The covariates, from a table of just `columns`. It may be a view of the table."""
        if self._is_plain and not table.labels:
            return table.values
        counts = (
            np.prod([len(self.levels.get(column, "ab")) - 1.0 for column in term]) for term in self.terms
        )
        check_size(len(table.rows), int(sum(counts)))
        own = {pair[0]: self._encode(table, *pair) for pair in zip(self.columns, table.names, strict=True)}
        blocks = []
        for term in self.terms:
            block = functools.reduce(_products, (own[column] for column in term))
            blocks.append(block[:, [name not in self.left_out for name in self._all_names_of(term)]])
        return np.hstack(blocks, dtype=float)

    def read(self, source: Any) -> tuple[np.ndarray, Dataset]:
        """The covariates of new rows, and their whole table."""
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
        return self.matrix(table.take(table.find_all(names)).complete()), table

    @property
    def _is_plain(self) -> bool:
        return not self.levels and not self.left_out and max(map(len, self.terms)) == 1

    def _all_names_of(self, term: Term) -> list[str]:
        parts = (
            [f"{column}={level}" for level in self.levels[column][1:]] if column in self.levels else [column]
            for column in term
        )
        return [":".join(names) for names in itertools.product(*parts)]

    def _encode(self, table: Dataset, column: str, source_column: str) -> np.ndarray:
        if column not in self.levels:
            return table.numbers(source_column)[:, None]
        levels = self.levels[column]
        return level_numbers(table, source_column, levels)[:, None] == np.arange(1, len(levels))


def levels_of(table: Dataset, column: str) -> tuple[str, ...]:
    return tuple(table.spell(column, value) for value in np.unique(table.column(column)))


def find_level(label: str, levels: tuple[str, ...]) -> int | None:
    """The position of a level, however it is spelt."""
    return _positions(levels).get(label, _positions(levels).get(label_key(label)))


def level_numbers(table: Dataset, column: str, levels: tuple[str, ...]) -> np.ndarray:
    """The position of each row's value among the `levels` that a fit knows."""
    values, first, codes = np.unique(table.column(column), return_index=True, return_inverse=True)
    found = []
    for value, row in zip(values, table.rows[first], strict=True):
        if (k := find_level(label := table.spell(column, value), levels)) is None:
            raise InputError(f"row {row}, column {column!r}: the fit knows {listed(levels)}, not {label!r}")
        found.append(k)
    return np.array(found)[codes]


@functools.lru_cache(maxsize=1)
def _positions(levels: tuple[str, ...]) -> dict[str, int]:
    loose = {label_key(level): k for k, level in enumerate(levels)}
    return loose | {level: k for k, level in enumerate(levels)}  # an exact spelling comes first


def _products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)
