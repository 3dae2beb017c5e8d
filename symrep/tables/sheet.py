"""What every reader of a file hands on, and how large it may be."""

import contextlib
from typing import NamedTuple

import pandas as pd

from symrep.errors import InputError
from symrep.tables.spelling import decimal_marks

MAX_CELLS = 50_000_000
MAX_COLUMNS = 100_000
_CELLS_SEARCHED = 1000  # distinct ones in each column


class Sheet(NamedTuple):
    """The rows under the header, indexed by their numbers in the file. A column may have the name "".

    `decimal_marks` are those that the table may be using. Unless there is just one, 1,250 is ambiguous.
    """

    names: list[str] | None
    cells: pd.DataFrame
    decimal_marks: frozenset[str]
    notes: tuple[str, ...] = ()


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(f"the table is past the limit of {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells")


def rows_to_read(columns: int) -> int:
    """Just enough to tell whether a table is past the limit."""
    check_size(1, columns)
    return MAX_CELLS // max(columns, 1) + 1


def marks_in_text(cells: pd.DataFrame) -> frozenset[str]:
    """The decimal marks that the columns of text show."""
    objects = cells.iloc[:, [dtype.kind == "O" for dtype in cells.dtypes.to_numpy()]]
    texts: list[object] = []
    for column in objects.to_numpy(object).T:
        # Cells that hold lists are refused later, with the column's name.
        with contextlib.suppress(TypeError):
            texts.extend(pd.unique(column)[:_CELLS_SEARCHED])
    return decimal_marks(texts)
