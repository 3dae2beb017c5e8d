"""Cuts the text of an edge list into lines and cells, and tells comments from names that hold # or %."""

import csv
import math
import re
from typing import Any, NamedTuple

from symrep.errors import InputError

COMMENT_MARK = re.compile(r"(#|%|//|```)+\s*")
_TRAILING_COMMENT = re.compile(r'((?:[^"]|"[^"]*")*?)\s#\s.*')
_ATTRIBUTES = re.compile(r"""\{(['"].*)?\}(?=\s*$|\s#\s)""")  # as networkx.write_edgelist appends them
_ATTRIBUTE = re.compile(r"""['"](\w+)['"]: *(?:np\.\w+\()?([^,})]+)""")
WEIGHT_NAMES = frozenset({"weight", "weights", "w", "j", "k", "coupling", "strength", "value"})


class EdgeLine(NamedTuple):
    """`quoted` says how many cells at the start of the line are in quotes: 0, 1, or 2 for more."""

    number: int
    cells: list[str]
    quoted: int = 0


def number(written: Any) -> float:
    """The number that a cell or an attribute spells, with either decimal mark, or else NaN."""
    if isinstance(written, str):
        written = written.replace(",", ".").replace("\N{MINUS SIGN}", "-")
    try:
        return float(written)
    except (TypeError, ValueError):
        return math.nan


def is_number(written: Any) -> bool:
    return not math.isnan(number(written))


def trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def split_lines(text: str) -> list[EdgeLine]:
    """The lines that hold something, without their comments."""
    lines = re.split(r"\r\n|\r|\n", text)
    uncommented = [_without_comment(line) for line in lines]
    delimiter = _delimiter(uncommented if any(map(str.strip, uncommented)) else lines)
    found = [_split(n, line, delimiter) for n, line in enumerate(uncommented, 1)]
    plain = [line for line, a, b in zip(found, lines, uncommented, strict=True) if a == b and line.cells]
    known = {cell for line in plain for cell in line.cells}
    shapes = {_numeric_cells(line.cells) for line in plain if len(line.cells) > 1}
    for k, (line, rest) in enumerate(zip(lines, uncommented, strict=True)):
        if line != rest and not _is_comment(whole := _split(k + 1, line, delimiter), known, shapes):
            found[k] = whole
        elif rest.count('"') % 2 and re.search(r'(^|[,;|\s])"[^"]*$', rest):
            raise InputError(f"line {k + 1} opens a quote and does not close it")
    return [line for line in found if line.cells]


def _without_comment(line: str) -> str:
    if COMMENT_MARK.match(line.lstrip()):
        return ""
    return found[1] if "#" in line and (found := _TRAILING_COMMENT.fullmatch(line)) else line


def _numeric_cells(cells: list[str]) -> tuple[bool, ...]:
    """Which of the cells after the two ends are numbers."""
    return tuple(map(is_number, cells[2:]))


def _is_comment(line: EdgeLine, known: set[str], shapes: set[tuple[bool, ...]]) -> bool:
    """Whether the mark in a line starts a comment, or is part of a name, as in `% fat,age,0.3`.

    `known` are the cells of the lines that have no mark, and `shapes` are those lines' `_numeric_cells`.
    """
    cells = line.cells
    marked = [cell for cell in cells if COMMENT_MARK.match(cell) or _without_comment(cell) != cell]
    bare = [
        COMMENT_MARK.sub("", cell, 1) if COMMENT_MARK.match(cell) else _without_comment(cell)
        for cell in marked
    ]
    if len(cells) < 2 or not marked or "" in bare or (shapes and _numeric_cells(cells) not in shapes):
        return True
    if known.issuperset(marked):
        return False
    if any(name.strip() in known or is_number(name) for name in bare):
        return True  # an edge that is switched off, or a remark after an edge
    if len(marked) > 1 or (marked[0] != cells[-1] and not COMMENT_MARK.match(cells[0])):
        return False  # no comment has two marks, or leaves an edge unfinished
    if any(_numeric_cells(cells)) or known.intersection(cells):
        raise InputError(
            f"line {line.number} may hold a comment or the node {marked[0]!r}: "
            "delete the comment, or put the node in double quotes"
        )
    return True


def _delimiter(lines: list[str]) -> str:
    """The mark that most lines hold outside quotes, or else a blank."""
    bare = [re.sub(r'"[^"]*"', "_", _ATTRIBUTES.sub("", line)).strip() for line in lines if line.strip()]
    # In "1 2 0,4" the comma is a decimal one.
    bare = [re.sub(r"^([^\s,]+ +[^\s,]+ +[-+]?\d*),(\d+)$", r"\1.\2", line) for line in bare]
    delimiter = next((mark for mark in ";,\t|" if 2 * sum(mark in line for line in bare) > len(bare)), " ")
    is_tabbed = 2 * sum("\t" in line.replace(",\t", ",") for line in bare) > len(bare)
    # Lines that name one node have no delimiter, and may be the most.
    sparse = [mark for mark in ";,\t|" if all(mark in line for line in bare if " " in line)]
    if delimiter == " " and not any("\t" in line for line in bare):
        return next((mark for mark in sparse if any(mark in line for line in bare)), " ")
    return "\t" if delimiter == "," and is_tabbed else delimiter


def _split(position: int, line: str, delimiter: str) -> EdgeLine:
    line = _ATTRIBUTES.sub(lambda found: _weight_among(found[0]), line)
    if delimiter == " " or (delimiter == "\t" and "\t" not in line):
        line, delimiter = " ".join(line.split()), " "
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    quoted = 2 if re.match(r'"[^"]*".\s*"', line) else int(line.startswith('"'))
    return EdgeLine(position, trimmed(cells), quoted)


def _weight_among(attributes: str) -> str:
    weights = {name: value for name, value in _ATTRIBUTE.findall(attributes) if name.lower() in WEIGHT_NAMES}
    if "weight" not in weights and len(set(weights.values())) > 1:
        raise InputError(f"which of the attributes {list(weights)} is the coupling? Name that one 'weight'")
    return weights.get("weight", next(iter(weights.values()), ""))
