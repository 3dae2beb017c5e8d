"""Results as columns, and their conversion to what users get: records or a DataFrame."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from types import NoneType
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.parameters import Record

if TYPE_CHECKING:
    from pandas import DataFrame, Index

# name -> an array of numbers, or a list of texts, with an entry for each point
ResultColumns = dict[str, Any]


def rows(table: ResultColumns) -> list[Record]:
    """Plain Python values, with None for what is unsolved, undefined or infinite."""
    columns = [column.tolist() if isinstance(column, np.ndarray) else column for column in table.values()]
    return [
        {
            name: None if type(x) is float and not math.isfinite(x) else x
            for name, x in zip(table, row, strict=True)
        }
        for row in zip(*columns, strict=True)
    ]


def table(records: Sequence[Record]) -> ResultColumns:
    """The inverse of `rows`."""
    columns: ResultColumns = {}
    for name in max(records, key=len):
        values = [record.get(name) for record in records]
        kinds = set(map(type, values))
        is_mixed = str in kinds or {bool, NoneType} <= kinds
        columns[name] = values if is_mixed else np.array(values, dtype=float if NoneType in kinds else None)
    return columns


def frame(table: ResultColumns) -> DataFrame:
    import pandas as pd

    # One block of floats, with the few other columns swapped in, is three times as fast as DataFrame(table).
    others = [name for name, x in table.items() if not (isinstance(x, np.ndarray) and x.dtype == float)]
    block = np.array(list((table | dict.fromkeys(others, np.zeros(len(table["status"])))).values()))
    result = pd.DataFrame(block.T, columns=_header(tuple(table)).view(), copy=False)
    for name in others:
        result.isetitem(list(table).index(name), table[name])
    return result


@functools.lru_cache(maxsize=32)
def _header(names: tuple[str, ...]) -> Index:
    import pandas as pd

    return pd.Index(names)


def described(records: Sequence[Record], origin: Record) -> DataFrame:
    """A DataFrame whose `attrs` say how it was made."""
    result = frame(table(records))
    result.attrs = origin
    return result


def misses(record: Record, name: str) -> bool:
    """Whether a result's theory and simulation differ by more than the tolerance, in a record of `validate`."""
    tolerance = record.get(name + "_tolerance")
    return tolerance is not None and abs(record[name] - record[name + "_sim"]) > tolerance


def standing(first: Record, second: Record) -> str:
    """That of a branch between two records of a trace: dominant, metastable, unstable, or only stable or solved."""
    if not isinstance(first["stable"], bool):
        return "solved"
    if not (first["stable"] and second["stable"]):
        return "unstable"
    labels = first["dominant"], second["dominant"]
    return "metastable" if False in labels else "stable" if None in labels else "dominant"
