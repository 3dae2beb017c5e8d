"""Finds a table's header among the first rows of a file."""

from collections.abc import Sequence
from pathlib import Path

from symrep.errors import InputError
from symrep.tables.gaps import USUAL_GAPS, Gaps
from symrep.tables.spelling import readings, tidy

HEAD_ROWS = 60
HEAD_COLUMNS = 100

Head = list[list[str]]


def row_naming(head: Head, expected: Sequence[str]) -> int | None:
    """The first row that holds all the expected names."""
    wanted = {tidy(name).casefold() for name in expected}
    found = (k for k, row in enumerate(head) if wanted <= {tidy(cell).casefold() for cell in row})
    return next(found, None) if wanted else None


def find_header(head: Head, expected: Sequence[str], gaps: Gaps, path: Path) -> tuple[list[str] | None, int]:
    """The columns' names, and how many rows stand above the data. Titles are the sparse rows at the top."""
    top = row_naming(head, expected)
    if top is not None:
        return head[top], top + 1
    filled = [sum(bool(cell.strip()) for cell in row) for row in head]
    if not any(filled):
        raise InputError(f"{path} is empty")
    # The first row with about the median number of filled cells. Four fifths is a rule of thumb.
    usual = sorted(filter(None, filled))[sum(map(bool, filled)) // 2]
    # A header leaves its first cell blank above row names.
    counts = (count + (count > 0 and not row[0].strip()) for row, count in zip(head, filled, strict=True))
    top = next(k for k, count in enumerate(counts) if count >= 0.8 * usual)
    # Above a single column no row is sparse, and only # tells a remark from the header.
    while usual == 1 and head[top][0].startswith("#") and any(filled[top + 1 : top + 2]):
        if _is_data(head[top + 1], [], gaps):
            break
        top += 1
    if not _is_data(head[top], head[top + 1 :], gaps):
        return head[top], top + 1
    # The row above may still be a header: pandas leaves its first cells blank, one for each level of an index.
    ends_filled = top > 0 and len(head[top - 1]) == len(head[top]) > 2 and head[top - 1][-1].strip()
    has_sparse_header = ends_filled or (top > 0 and filled[top - 1] > max(1, usual / 2))
    return head[top - 1] if has_sparse_header else None, top


def _is_data(row: list[str], below: Head, gaps: Gaps) -> bool:
    """Whether each cell is a number, a gap, or a label that recurs below. Rising whole numbers are names."""
    cells = [tidy(cell) for cell in row[:HEAD_COLUMNS]]
    numbered = [int(cell) for cell in cells if cell.isascii() and cell.isdigit() and len(cell) < 19]
    is_counting = len(numbered) == len(list(filter(None, cells))) and numbered == sorted(set(numbered))
    if below and is_counting and (len(numbered) > 2 or not cells[0]):
        return False
    if not any(map(readings, cells)) and any(readings(tidy(cell)) for other in below[:1] for cell in other):
        below = [other for other in below if other != row]  # the header of another file, joined to this one
    return all(
        cell in gaps
        or cell in USUAL_GAPS
        or readings(cell)
        or any(other[k : k + 1] == [row[k]] for other in below)
        for k, cell in enumerate(cells)
    )
