"""Finds the table in a text file or a workbook: its separator, its header and its rows."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from python_calamine import CalamineError

from symrep.errors import InputError
from symrep.tables.cells import UNKNOWN_MARK, decimal_mark, readings, tidy
from symrep.tables.gaps import USUAL_GAPS

MAX_TEXT_BYTES = 500_000_000
MAX_WORKBOOK_BYTES = 50_000_000
MAX_CELLS = 50_000_000
MAX_COLUMNS = 100_000

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SEPARATORS = "\t;|,"
_HEAD_ROWS = 60
_HEAD_COLUMNS = 100
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)

Head = list[list[str]]


class Sheet(NamedTuple):
    """The rows under the header, indexed by their numbers in the file. A column may have the name ""."""

    names: list[str] | None
    cells: pd.DataFrame
    decimal_mark: str
    notes: tuple[str, ...] = ()


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(f"the table is past the limit of {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells")


def read_file(path: Path, expected: Sequence[str], sheet: str | None, gaps: frozenset[str]) -> Sheet:
    is_workbook = path.suffix.lower() in _WORKBOOKS
    if sheet is not None and not is_workbook:
        raise InputError(f"{path} is not a workbook, so it has no sheet {sheet!r}")
    limit = MAX_WORKBOOK_BYTES if is_workbook else MAX_TEXT_BYTES
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path} is past the limit of {limit // 10**6} MB")
        found = (
            _read_workbook(path, expected, sheet, gaps) if is_workbook else _read_text(path, expected, gaps)
        )
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8 or as a workbook") from None
    except (csv.Error, pd.errors.ParserError, CalamineError) as error:
        raise InputError(f"cannot read {path}: {str(error).rpartition('C error: ')[2].strip()}") from None
    return _without_summary(found)


def _read_text(path: Path, expected: Sequence[str], gaps: frozenset[str]) -> Sheet:
    with path.open(encoding="utf-8-sig") as file:
        lines = list(itertools.islice(file, _HEAD_ROWS))
        separator = _separator(lines)
        head = _split(lines, separator)
        width = max(map(len, head), default=0)
        check_size(1, width)
        names, first = _header(head, expected, path)
        if names and _has_bare_row_names(names, head[first:], separator):
            names = ["", *names]
        if names and names[0] == "#" and all(len(row) < len(names) for row in head[first:]):
            names = names[1:]  # NumPy's savetxt writes its header as a comment
        mark = _mark(head[first:]) or UNKNOWN_MARK * (separator == ";")
        file.seek(0)
        cells = pd.read_csv(
            file,
            sep=r"\s+" if separator == " " else separator,
            names=range(width),
            skiprows=first,
            nrows=MAX_CELLS // width + 1,
            decimal=mark if mark not in ("", separator) else ".",
            na_values=list(gaps),
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    check_size(*cells.shape)
    cells.index = pd.RangeIndex(first + 1, first + 1 + len(cells))
    width = len(names) if names else width
    overflowing = cells.iloc[:, width:].notna().any(axis=1)
    if overflowing.any():
        raise InputError(f"row {overflowing.idxmax()} of {path} has more cells than the header has names")
    return Sheet(names, cells.iloc[:, :width], mark)


def _has_bare_row_names(names: list[str], rows: Head, separator: str) -> bool:
    """R's write.table leaves them without a cell in the header. With commas, decimal commas look the same."""
    rows = [row for row in rows if row]
    is_one_longer = all(len(row) == len(names) + 1 and row[-1] for row in rows)
    return separator != "," and is_one_longer and len({row[0] for row in rows}) == len(rows)


def _split(lines: list[str], separator: str) -> Head:
    lines = [line.strip() for line in lines] if separator == " " else lines
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _separator(lines: list[str]) -> str:
    """The one that cuts the most lines into equally many cells."""
    filled = [re.sub(r'"[^"]*"', '""', line) for line in lines if line.strip()]

    def support(separator: str) -> int:
        counts = Counter(line.count(separator) for line in filled if separator in line)
        return max(counts.values(), default=0)

    best = max(_SEPARATORS, key=support)
    is_spaced = sum(" " in line.strip() for line in filled) > len(filled) / 2
    return " " if is_spaced and support(best) <= len(filled) / 4 else best


def _read_workbook(path: Path, expected: Sequence[str], wanted: str | None, gaps: frozenset[str]) -> Sheet:
    sheets = pd.read_excel(
        path, None, engine="calamine", header=None, dtype=object, na_values=list(gaps), keep_default_na=False
    )
    heads = {
        name: cells.head(_HEAD_ROWS).fillna("").astype(str).to_numpy().tolist()
        for name, cells in sheets.items()
    }
    if wanted is None:
        names = [name for name in sheets if _row_naming(heads[name], expected) is not None] or list(sheets)
        sizes = {name: sheets[name].count().sum() for name in names}
        names = [name for name in names if 4 * sizes[name] >= max(sizes.values()) > 0] or names[:1]
    else:
        names = [name for name in sheets if name.casefold() == wanted.casefold()]
    if len(names) != 1:
        problem = "several tables" if names else f"no sheet {wanted!r}"
        raise InputError(f"{path} has {problem}; choose with --sheet from {', '.join(map(repr, sheets))}")
    (name,) = names
    check_size(*sheets[name].shape)
    header, first = _header(heads[name], expected, path)
    cells = sheets[name].iloc[first:]
    texts = [[cell for cell in row if isinstance(cell, str)] for row in cells.head(_HEAD_ROWS).to_numpy()]
    notes = (f"Read sheet {name!r}.",) if len(sheets) > 1 and wanted is None else ()
    return Sheet(header, cells.set_axis(cells.index + 1).infer_objects(), _mark(texts), notes)


def _mark(rows: Head) -> str:
    return decimal_mark({cell for row in rows for cell in row[:_HEAD_COLUMNS]})


def _row_naming(head: Head, expected: Sequence[str]) -> int | None:
    wanted = {tidy(name).casefold() for name in expected}
    found = (k for k, row in enumerate(head) if wanted <= {tidy(cell).casefold() for cell in row})
    return next(found, None) if wanted else None


def _header(head: Head, expected: Sequence[str], path: Path) -> tuple[list[str] | None, int]:
    """The columns' names, and how many rows stand above the data. Titles are the sparse rows at the top."""
    top = _row_naming(head, expected)
    if top is not None:
        return head[top], top + 1
    filled = [sum(bool(cell.strip()) for cell in row) for row in head]
    if not any(filled):
        raise InputError(f"{path} is empty")
    usual = sorted(filter(None, filled))[sum(map(bool, filled)) // 2]
    # A header leaves its first cell blank above row names.
    counts = (count + (count > 0 and not row[0].strip()) for row, count in zip(head, filled, strict=True))
    top = next(k for k, count in enumerate(counts) if count >= 0.8 * usual)
    if not _is_data(head[top], head[top + 1 :]):
        return head[top], top + 1
    has_gappy_header = top > 0 and filled[top - 1] > max(1, usual / 2)
    return head[top - 1] if has_gappy_header else None, top


def _is_data(row: list[str], below: Head) -> bool:
    cells = [tidy(cell) for cell in row[:_HEAD_COLUMNS]]
    numbered = [int(cell) for cell in cells if cell.isascii() and cell.isdigit() and len(cell) < 19]
    is_counting = len(numbered) == len(list(filter(None, cells))) and numbered == sorted(set(numbered))
    if below and is_counting and (len(numbered) > 2 or not cells[0]):
        return False
    return all(
        cell in USUAL_GAPS or readings(cell) or any(other[k : k + 1] == [row[k]] for other in below)
        for k, cell in enumerate(cells)
    )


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
