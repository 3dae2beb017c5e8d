"""A table saved as text: its separator, its decimal mark and its rows."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from symrep.errors import InputError
from symrep.tables.gaps import Gaps
from symrep.tables.header import HEAD_COLUMNS, HEAD_ROWS, Head, find_header
from symrep.tables.sheet import Sheet, check_size, marks_in_text, rows_to_read
from symrep.tables.spelling import EITHER_MARK, decimal_marks

_SEPARATORS = "\t;|,"


def read_text(content: bytes, expected: Sequence[str], gaps: Gaps, path: Path) -> Sheet:
    # pandas would end a cell at a NUL without a word.
    content = content.replace(b"\0", "\N{SYMBOL FOR NULL}".encode())
    file = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig")
    lines = list(itertools.islice(file, HEAD_ROWS))
    separator = _separator(lines)
    head = _split(lines, separator)
    width = max(map(len, head), default=0)
    most_rows = rows_to_read(width)
    names, first = find_header(head, expected, gaps, path)
    if names and _has_bare_row_names(names, head[first:], separator, lines[-1]):
        names = ["", *names]
    if names and names[0] == "#" and all(len(row) < len(names) for row in head[first:]):
        names = names[1:]  # NumPy's savetxt writes its header as a comment
    marks = decimal_marks(cell for row in head[first:] for cell in row[:HEAD_COLUMNS])
    decimal = "," if marks == {","} and separator != "," else "."
    # pandas' fast parser crashes on an exponent past 2**31, which the start of a hexadecimal identifier may spell.
    has_long_exponent = any(re.search(letter + rb"[-+]?\d{9}", content) for letter in (b"e", b"E"))

    def parse(**options: Any) -> pd.DataFrame:
        file.seek(0)
        return pd.read_csv(
            file,
            sep=r"\s+" if separator == " " else separator,
            names=range(width),
            skiprows=first,
            nrows=most_rows,
            decimal=decimal,
            float_precision="round_trip" if has_long_exponent else None,
            na_values=gaps.words,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            **options,
        )

    cells = parse()
    check_size(*cells.shape)
    marks |= marks_in_text(cells)
    ambiguous: list[int] = []
    among_hundreds: list[int] = []
    if marks != {decimal} and decimal.encode() in content:
        is_mark_shown, ambiguous, among_hundreds = _ambiguous_columns(cells)
        marks |= {decimal} if is_mark_shown else set()
    if not marks and separator == ";":
        marks = EITHER_MARK
    # The mark was a guess. Columns that might read otherwise under the other one are read again, as text.
    columns = ambiguous if marks else among_hundreds
    if marks != {decimal} and columns and re.search(rf"[{decimal}]\d\d\d".encode(), content):
        cells = parse(dtype=dict.fromkeys(columns, object))

    cells.index = pd.RangeIndex(first + 1, first + 1 + len(cells))
    width = len(names) if names else width
    overflowing = cells.iloc[:, width:].notna().any(axis=1)
    if overflowing.any():
        raise InputError(f"row {overflowing.idxmax()} of {path} has more cells than the header has names")
    return Sheet(names, cells.iloc[:, :width], marks)


def _ambiguous_columns(cells: pd.DataFrame) -> tuple[bool, list[int], list[int]]:
    """The columns in which 1.538 may have stood for 1538.

    Returns whether any number in the table proves the decimal mark, as 0.5 does; the columns in which no number
    does; and those of them that also hold a whole number of 100 or more, which makes thousands likely.
    """
    fractions = cells.select_dtypes(float)
    sizes = np.abs(fractions.to_numpy(float))
    is_whole, capped = sizes == np.floor(sizes), sizes.clip(max=1000)
    may_be_thousands = (sizes >= 1) & (sizes < 1000) & (np.abs(capped.round(3) - capped) < 1e-12)
    is_certain = (~is_whole & ~may_be_thousands & ~np.isnan(sizes)).any(axis=0)
    is_ambiguous = ~is_certain & may_be_thousands.any(axis=0)
    has_hundreds = is_ambiguous & (is_whole & (sizes >= 100)).any(axis=0)
    return (
        bool(is_certain.any()),
        list(fractions.columns[is_ambiguous]),
        list(fractions.columns[has_hundreds]),
    )


def _has_bare_row_names(names: list[str], rows: Head, separator: str, line: str) -> bool:
    """Whether each row starts with a name that has no cell in the header, as R's write.table writes them.

    In a comma-separated file a decimal comma adds a cell too, so there `line` must start with R's quoted number.
    """
    rows = [row for row in rows if row]
    is_one_longer = all(len(row) == len(names) + 1 and row[-1] for row in rows)
    is_clear = separator != "," or bool(re.match(r'"\d+",', line))
    return is_clear and is_one_longer and len({row[0] for row in rows}) == len(rows) > 0


def _split(lines: list[str], separator: str) -> Head:
    lines = [line.strip() for line in lines] if separator == " " else lines
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _separator(lines: list[str]) -> str:
    """The one that cuts the most lines into equally many cells."""
    filled = [re.sub(r'"[^"]*"', '""', line) for line in lines if line.strip()]

    body = "".join(filled[1:])
    has_one_name = not re.search("[, ]", "".join(filled[:1]))
    is_one_column = has_one_name and re.fullmatch(r"(-?\d++(,\d++)?(\n|$))++", body)
    if is_one_column and re.search(r",\d{4}", body) and not filled[0].strip().isdigit():
        return ";"  # a name over numbers with decimal commas

    def lines_alike(separator: str) -> int:
        counts = Counter(line.count(separator) for line in filled if separator in line)
        return max(counts.values(), default=0)

    best = max(_SEPARATORS, key=lines_alike)
    is_spaced = sum(" " in line.strip() for line in filled) > len(filled) / 2
    return " " if is_spaced and lines_alike(best) <= len(filled) / 4 else best
