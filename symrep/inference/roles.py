"""The columns that play a part other than a covariate's, such as the response or the weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from symrep.errors import InputError
from symrep.tables.gaps import Words
from symrep.tables.table import Dataset, read_column


def read_roles(
    table: Dataset, given: Mapping[str, Any], missing: Words | None
) -> tuple[dict[str, Dataset], dict[str, str]]:
    """For each role that is `given`, by a column's name or as values, a table of one column.

    Also returns, for each role that one of the table's own columns plays, that column's name.
    """
    columns, names = {}, {}
    for role, source in given.items():
        if isinstance(source, str):
            names[role] = table.find(source)
            columns[role] = table.take([names[role]])
        elif source is not None:
            label = getattr(source, "name", None)
            name = str(label or role)
            columns[role] = read_column(source, name, table.rows, missing)
            if not table.has_header:
                continue
            if isinstance(source, pd.Series) and _is_shuffled(source.index, pd.Index(table.rows)):
                raise InputError(
                    f"{role} has the index of X in another order: pass {role}.loc[X.index] to pair the rows by "
                    f"label, or {role}.to_numpy() to pair them by position"
                )
            values = columns[role].values[:, 0]
            if table.has(name) and (label or np.array_equal(table.column(name), values, equal_nan=True)):
                names[role] = table.find(name)
    return columns, names


def _is_shuffled(index: pd.Index, other: pd.Index) -> bool:
    return not np.array_equal(index, other) and set(index) == set(other)
