"""A table in a workbook: its sheet and its rows."""

import io
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from symrep.errors import InputError
from symrep.tables.gaps import Gaps
from symrep.tables.header import HEAD_ROWS, find_header, row_naming
from symrep.tables.sheet import Sheet, marks_in_text


def read_workbook(
    content: bytes, expected: Sequence[str], wanted: str | None, gaps: Gaps, path: Path
) -> Sheet:
    sheets = pd.read_excel(
        io.BytesIO(content),
        None,
        engine="calamine",
        header=None,
        dtype=object,
        na_values=[""],
        keep_default_na=False,
    )
    heads = {
        name: cells.head(HEAD_ROWS).fillna("").astype(str).to_numpy().tolist()
        for name, cells in sheets.items()
    }
    if wanted is None:
        names = [name for name in sheets if row_naming(heads[name], expected) is not None] or list(sheets)
        # A sheet with under a quarter of the largest one's cells is taken for notes.
        sizes = {name: sheets[name].count().sum() for name in names}
        names = [name for name in names if 4 * sizes[name] >= max(sizes.values()) > 0] or names[:1]
    else:
        names = [name for name in sheets if name.casefold() == wanted.casefold()]
    if len(names) != 1:
        problem = "several tables" if names else f"no sheet {wanted!r}"
        raise InputError(f"{path} has {problem}; choose with --sheet from {', '.join(map(repr, sheets))}")
    (name,) = names
    header, first = find_header(heads[name], expected, gaps, path)
    cells = sheets[name].iloc[first:]
    cells = cells.set_axis(cells.index + 1).infer_objects()
    notes = (f"Read sheet {name!r}.",) if len(sheets) > 1 and wanted is None else ()
    return Sheet(header, cells, marks_in_text(cells), notes)
