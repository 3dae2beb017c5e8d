"""Results as columns, and their conversion to what users get: records or a DataFrame."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.parameters import Record

if TYPE_CHECKING:
    from pandas import DataFrame

Table = dict[str, Any]  # name -> an array of numbers, or a list of texts, with an entry for each point


def rows(table: Table) -> list[Record]:
    """Plain Python values, with None for what is unsolved, undefined or infinite."""
    columns = [column.tolist() if isinstance(column, np.ndarray) else column for column in table.values()]
    return [
        {
            name: None if type(x) is float and not math.isfinite(x) else x
            for name, x in zip(table, row, strict=True)
        }
        for row in zip(*columns, strict=True)
    ]


def frame(table: Table) -> DataFrame:
    import pandas as pd

    return pd.DataFrame(table)
