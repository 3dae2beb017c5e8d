"""Finds the two ends and the weight among the columns of an edge list."""

import re
import unicodedata
from string import digits

from symrep.errors import InputError
from symrep.models.ising.graphs.edge_list_lines import WEIGHT_NAMES, EdgeLine, is_number, number, trimmed

_END_HEADINGS = re.compile(
    r"(source|target|from|to|src|dst)([ _.]?(node|id))*|(node|vertex|spin|id|var(iable)?|end|gene|protein|item"
    r"|row|col|name|person|user|actor|symptom|feature|species|region|site)[ _.]?[12abij]|level_[01]"
)
_LETTER_HEADINGS = (["u", "v"], ["i", "j"], ["a", "b"], ["x", "y"])
# What R and pandas call columns that have no names, and a column of row numbers.
_DEFAULT_HEADINGS = [["v1", "v2", "v3"], ["x1", "x2", "x3"]]
_FITTED_HEADINGS = ["J", "a", "b"]
_INDEX_HEADING = re.compile(r"|x|id|edge([ _]?id)?|index|row|no\.?|nr\.?|#|unnamed: \d+|\.\.\.1")
# pandas writes 2 as 2.0 in a column that has a gap, and NumPy as 2.000e+00.
_WHOLE_NUMBER = re.compile(r"\d+(\.0+)?|\d(\.\d+)?[eE]\+0\d", re.ASCII)


def edge_rows(lines: list[EdgeLine]) -> list[EdgeLine]:
    """Each line of data as (node), (node, node) or (node, node, weight)."""
    if any(line.cells[0].lower() == "*vertices" for line in lines[:5]):
        raise InputError("it is in Pajek's format; save it as GraphML or as an edge list")
    if len(lines) > 3 and [line.cells[0] for line in lines[1:]] == lines[0].cells[1:]:
        raise InputError("it is an adjacency matrix; save it as GraphML or as an edge list")
    position = _header(lines)
    if position is not None:
        header, lines = lines[position], lines[position + 1 :]
        if _has_bare_row_names(header, lines):
            header = header._replace(cells=["", *header.cells])
        columns = _columns(header, lines)
        lines = [EdgeLine(n, trimmed([cells[k] for k in columns if k < len(cells)])) for n, cells, _ in lines]
    elif all(map(_may_start_with_row_name, lines)) and _counts_lines(lines):
        lines = [EdgeLine(n, cells[1:]) for n, cells, _ in lines]  # R's write.table(col.names=FALSE)
    elif len(lines) > 1 and _may_be_a_caption(lines[0].cells, lines[1:]):
        raise InputError(
            f"line {lines[0].number} may be a title, a header or a count: if so, start it with #; if not, move it down"
        )
    for n, cells, _ in lines:
        if len(cells) > 3 or "" in cells:
            raise InputError(f"line {n} should hold two nodes and at most a weight, not {cells}")
    names = _one_spelling_each(lines)
    return [EdgeLine(n, [names[cell] for cell in cells[:2]] + cells[2:]) for n, cells, _ in lines]


def _one_spelling_each(lines: list[EdgeLine]) -> dict[str, str]:
    """The node that each cell names. A second spelling would otherwise split a node in two."""
    places = {cell: line for line in reversed(lines) for cell in line.cells[:2]}
    names = {cell: unicodedata.normalize("NFC", cell) for cell in places}
    words = [cell for cell, name in names.items() if not _WHOLE_NUMBER.fullmatch(name)]
    if len(words) < len(names) and all(word.lower() in ("na", "nan", "n/a") for word in words):
        for word in words:
            raise InputError(f"line {places[word].number} has a gap, {word}, in place of a node")
        return {cell: name if name.isdigit() else f"{float(name):.0f}" for cell, name in names.items()}
    spellings: dict[str, str] = {}
    for cell in words:
        name, key = names[cell], unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
        if len(key) > 2 and not places[cell].quoted and spellings.setdefault(key, name) != name:
            raise InputError(
                f"line {places[cell].number}: are {name!r} and {spellings[key]!r} one node? "
                "Spell them alike, or put the file's names in double quotes to keep them apart"
            )
    first_cells = {name: cell for cell, name in names.items()}
    return {cell: first_cells[name] for cell, name in names.items()}


def _header(lines: list[EdgeLine]) -> int | None:
    """The position of the first line that reads as column names, and not as an edge. Above it is a title."""
    for position, (_, cells, _) in enumerate(lines[:5]):
        names, rest = [cell.lower() for cell in cells], lines[position + 1 :]
        if len(cells) > 2 and not cells[0] and all(cells[1:]):
            return position  # over row names
        below = {cell for line in rest for cell in line.cells[:2]}
        if len(cells) < 2 or below & set(cells[:2]):
            continue
        # "node1 node2" is an edge if the other nodes are named alike.
        is_like_nodes = cells[0].rstrip(digits) in {cell.rstrip(digits) for cell in below}
        has_ends = sum(bool(_END_HEADINGS.fullmatch(name)) for name in names) == 2
        if (
            ((has_ends or _are_default_headings(names)) and not is_like_nodes)
            or WEIGHT_NAMES & set(names[2:])
            or ("weight" in names and not is_number(cells[-1]))  # a node may be called weight too
            or (names in _LETTER_HEADINGS and below and all(len(cell) > 1 for cell in below))
            or sorted(cells) == _FITTED_HEADINGS
            or (below and all(map(str.isdigit, below)) and not any(map(str.isdigit, cells[:2])))
            or (
                all(len(line.cells) == len(cells) + 1 for line in rest)
                and lines[position].quoted
                and _counts_lines(rest)
            )
        ):
            return position
    return None


def _are_default_headings(names: list[str]) -> bool:
    return any(names == headings[: len(names)] for headings in _DEFAULT_HEADINGS)


def _may_start_with_row_name(line: EdgeLine) -> bool:
    """R quotes a row's name, and would have quoted both nodes or neither."""
    is_edge = len(line.cells) == 3 and line.quoted == 2 and is_number(line.cells[2])
    return line.quoted > 0 and len(line.cells) > 2 and not is_edge


def _counts_lines(lines: list[EdgeLine]) -> bool:
    """Whether the first cells are 1, 2, 3, ... or 0, 1, 2, ..."""
    firsts = [line.cells[0] for line in lines]
    return len(lines) > 1 and any(firsts == list(map(str, range(k, k + len(lines)))) for k in (0, 1))


def _has_bare_row_names(header: EdgeLine, lines: list[EdgeLine]) -> bool:
    """R's write.table gives them no cell in the header. But the extra cell may also be a weight, at the end."""
    is_one_longer = all(len(line.cells) == len(header.cells) + 1 for line in lines)
    if not lines or not is_one_longer or len({line.cells[0] for line in lines}) < len(lines):
        return False
    lasts = [line.cells[-1] for line in lines]
    if len(header.cells) > 2 or not any(map(is_number, lasts)) or all(line.quoted == 1 for line in lines):
        return True
    if not all(last.isdigit() for last in lasts) or not all(line.cells[0].isdigit() for line in lines):
        return False
    if max(map(number, lasts)) <= 1:
        return False
    if _counts_lines(lines):
        return True
    raise InputError(
        f"line {header.number} names two of three columns: the first may be row names, or the last weights. "
        "Name all three"
    )


def _may_be_a_caption(cells: list[str], below: list[EdgeLine]) -> bool:
    """Whether a first line could as well be a title, an unknown header, or the counts of nodes and edges."""
    nodes = {name for line in below for name in line.cells[:2]}
    counts = [str(len(nodes)), str(len(below))]
    # pandas heads columns that have no names with their numbers.
    is_numbering = cells == ["0", "1", "2"] and not any(line.cells[-1].isdigit() for line in below)
    # As in "town1,town2", over nodes that are named otherwise.
    stem = cells[0].rstrip(digits)
    is_pair = bool(stem) and cells == [stem + "1", stem + "2"] and not any(n[-1:].isdigit() for n in nodes)
    return len(cells) == 1 or is_pair or is_numbering or (cells == counts and not nodes.issuperset(counts))


def _columns(header: EdgeLine, lines: list[EdgeLine]) -> list[int]:
    """Where the two ends and the weight are."""
    if sorted(header.cells) == _FITTED_HEADINGS:
        return [header.cells.index(name) for name in "abJ"]
    names = [cell.lower() for cell in header.cells]

    def column(k: int) -> list[str]:
        return [line.cells[k] for line in lines if k < len(line.cells)]

    named = [k for k, name in enumerate(names) if name]
    if sum(names[k] not in WEIGHT_NAMES for k in named) > 2 and len(set(column(named[0]))) == len(lines):
        named = named[bool(_INDEX_HEADING.fullmatch(names[named[0]])) :]
    ends = [k for k in named if _END_HEADINGS.fullmatch(names[k])]
    if len(ends) != 2:
        ends = [k for k in named if names[k] != "weight"][:2]
    if len(ends) != 2:
        raise InputError(f"line {header.number}: an edge needs two columns of nodes, not {header.cells}")
    others = [k for k in named if k not in ends and not _INDEX_HEADING.fullmatch(names[k])]
    weights = [k for k in others if names[k] in WEIGHT_NAMES]
    if not weights and (_are_default_headings([names[k] for k in named]) or names == ["", "0", "1", "2"]):
        weights = others
    candidates = weights or [k for k in others if any(re.search(r"\d", cell) for cell in column(k))]
    if (candidates and not weights) or any(column(k) != column(weights[0]) for k in weights[1:]):
        raise InputError(
            f"line {header.number}: which of {[header.cells[k] for k in candidates]} is the coupling? "
            "Name that column 'weight', or remove the others"
        )
    return [*ends, weights[0] if weights else len(names)]  # a header may leave the weights unnamed
