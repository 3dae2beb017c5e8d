"""Reads a file by its extension, and drops the rows that hold no sample."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError

from symrep.errors import InputError
from symrep.tables import compressed
from symrep.tables.gaps import Gaps
from symrep.tables.sheet import Sheet, check_size
from symrep.tables.spelling import tidy
from symrep.tables.stata import read_stata
from symrep.tables.text import read_text
from symrep.tables.workbooks import read_workbook

MAX_FILE_BYTES = 500_000_000
MAX_WORKBOOK_BYTES = 50_000_000

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_UNREAD_FORMATS = {
    "an SPSS file": (".sav", ".zsav", ".por"),
    "a SAS file": (".sas7bdat", ".xpt"),
    "an R file": (".rds", ".rda", ".rdata"),
    "a Parquet or Arrow file": (".parquet", ".feather", ".arrow"),
    "a file of arrays or objects": (".npy", ".npz", ".mat", ".h5", ".hdf5", ".pkl", ".pickle"),
    "a JSON file": (".json", ".jsonl"),
    "a kind of archive": (".tar", ".tgz", ".zst", ".7z", ".rar"),
}
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


def read_file(path: Path, expected: Sequence[str], sheet: str | None, gaps: Gaps) -> Sheet:
    extension = compressed.extension(path)
    for kind, extensions in _UNREAD_FORMATS.items():
        if extension in extensions:
            raise InputError(f"{path} is {kind} that symrep does not read; save the table as CSV")
    if sheet is not None and extension not in _WORKBOOKS:
        raise InputError(f"{path} is not a workbook, so it has no sheet {sheet!r}")
    content = compressed.read_bytes(path, MAX_WORKBOOK_BYTES if extension in _WORKBOOKS else MAX_FILE_BYTES)
    try:
        if extension == ".dta":
            found = read_stata(content, path)
        elif extension in _WORKBOOKS:
            found = read_workbook(content, expected, sheet, gaps, path)
        else:
            found = read_text(content, expected, gaps, path)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8 or as a workbook") from None
    except (csv.Error, pd.errors.ParserError, CalamineError) as error:
        raise InputError(f"cannot read {path}: {str(error).rpartition('C error: ')[2].strip()}") from None
    check_size(*found.cells.shape)
    return _without_summary(_without_repeated_header(found))


def _without_repeated_header(sheet: Sheet) -> Sheet:
    """Files that are joined end to end keep a header each."""
    named = [(k, name) for k, name in enumerate(sheet.names or ()) if name]
    if not named or sheet.cells.dtypes.iloc[named[-1][0]].kind != "O":
        return sheet
    is_header = pd.Series(True, sheet.cells.index)
    for k, name in named:
        if is_header.any():
            is_header &= sheet.cells.iloc[:, k].isin([name, "\N{ZERO WIDTH NO-BREAK SPACE}" + name])
    if not is_header.any():
        return sheet
    note = f"Left out the header where it is repeated, first in row {is_header.idxmax()}."
    return sheet._replace(cells=sheet.cells[~is_header], notes=(*sheet.notes, note))


def _without_summary(sheet: Sheet) -> Sheet:
    """Drop empty rows, and a last row of totals."""
    filled = sheet.cells.notna().to_numpy().any(axis=1)
    cells = sheet.cells if filled.all() else sheet.cells[filled]
    if len(cells) > 1:
        last = cells.iloc[-1].dropna()
        label = last.iloc[0]
        if _SUMMARY.fullmatch(tidy(label)) and (cells[last.index[0]] == label).sum() == 1:
            note = f"Left out row {cells.index[-1]}, which is labelled {label!r}."
            return sheet._replace(cells=cells.iloc[:-1], notes=(*sheet.notes, note))
    return sheet._replace(cells=cells)
