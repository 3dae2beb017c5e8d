"""The CSV file that `fit ising` writes, and its reader. Unlike a typed edge list, it keeps any name to the letter."""

import csv
import io
import math
import re
from typing import Any

from symrep.errors import InputError
from symrep.models.ising.graphs.edge_list_lines import COMMENT_MARK, EdgeLine, is_number, trimmed
from symrep.tables import output

_CARRIAGE_RETURN = "\N{SYMBOL FOR CARRIAGE RETURN}"
_FURTHER = ("J_refit", "low", "high", "selected")  # the reader passes over these columns


def write(graph: Any) -> str:
    """A networkx graph as columns a, b, J and any of `_FURTHER`. Then each node without edges is alone in a row."""
    numbers = ["J", *(name for name in _FURTHER if any(name in edge for *_, edge in graph.edges(data=True)))]
    rows = [
        (_escaped(a), _escaped(b), *(edge[name] if math.isfinite(edge[name]) else "" for name in numbers))
        for a, b, edge in graph.edges(data=True)
    ]
    rows += [(_escaped(name), "", *[""] * len(numbers)) for name, degree in graph.degree if not degree]
    text = io.StringIO()
    for row in [("a", "b", *numbers), *rows]:
        # In quotes, a name cannot be taken for a comment or cut at a carriage return.
        needs_quotes = COMMENT_MARK.match(row[0]) or re.search(r"\r|\s#\s", row[0] + row[1])
        quoting: Any = csv.QUOTE_NONNUMERIC if needs_quotes else csv.QUOTE_MINIMAL
        csv.writer(text, lineterminator="\n", quoting=quoting).writerow(row)
    return text.getvalue()


def _escaped(name: str) -> str:
    """A name such as =1+1 gets the apostrophe that keeps a spreadsheet from running it, and '=1+1 a second one."""
    return "'" + name if _looks_like_formula(name) else name


def _looks_like_formula(name: str) -> bool:
    return output.csv_cell(bare := name.lstrip("'")) != bare


def read(text: str) -> list[EdgeLine] | None:
    """The rows that `write` wrote, or None for any other text."""
    header = re.match(rf"a([,;\t])b\1J((?:\1(?:{'|'.join(_FURTHER)}))*)(\r?\n)", text)
    if not header:
        return None
    # Version 0.1.0 left a carriage return in a name outside quotes.
    text = text.replace(header[3], "\n").replace("\r", _CARRIAGE_RETURN)
    reader = csv.reader(io.StringIO(text), delimiter=header[1], skipinitialspace=True)
    width = 3 + header[2].count(header[1])
    rows = [
        EdgeLine(reader.line_num, trimmed(cells[:3] + cells[width:]))
        for cells in reader
        if len(cells) == width or (cells and not COMMENT_MARK.match(cells[0]))
    ]
    rows = [row for row in rows[1:] if row.cells]
    if not all(
        len(cells) == 1 or (len(cells) == 3 and all(cells) and is_number(cells[2])) for _, cells, _ in rows
    ):
        return None
    firsts, seconds = ({name for row in rows for name in row.cells[k : k + 1]} for k in (0, 1))
    for n, cells, _ in rows:
        is_doubtful = cells[0].startswith("#") and cells[0] not in seconds and f'"{cells[0]}"' not in text
        if is_doubtful and cells[0].lstrip("# ") in firsts | seconds:
            raise InputError(
                f"line {n} may be a comment or an edge of the node {cells[0]!r}: "
                "delete the comment, or put the node in double quotes"
            )
        for k, name in enumerate(cells[:2]):
            cells[k] = name.removeprefix("'" * _looks_like_formula(name)).replace(_CARRIAGE_RETURN, "\r")
    return rows
