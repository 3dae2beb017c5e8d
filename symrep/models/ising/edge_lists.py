"""A user's own graph, from networkx or from a file."""

import csv
import math
import os
import re
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from string import digits
from typing import Any, NamedTuple

import numpy as np

from symrep.errors import InputError
from symrep.models.ising.graphs import Graph

_NETWORKX_READERS = {".graphml": "read_graphml", ".gml": "read_gml", ".gexf": "read_gexf"}
_END_HEADINGS = re.compile(r"source|target|from|to|src|dst|(node|vertex|spin|id|var|end)[ _]?[12abij]")
_WEIGHT_HEADINGS = {"weight", "weights", "w", "j", "k", "coupling", "strength", "value"}
_ATTRIBUTES = re.compile(r"\{.*\}")  # as networkx.write_edgelist appends them
_WEIGHT_ATTRIBUTE = re.compile(r"""['"]weight['"]: *(?:np\.\w+\()?([^,})]+)""")
_COMMENT = re.compile(r"^\s*(#|%|//|```).*|\s#\s.*")


class _Line(NamedTuple):
    number: int
    cells: list[str]


def read_graph(source: Any) -> Graph:
    """A networkx graph, a GraphML, GML or GEXF file, or an edge list. An edge's `weight` is its coupling.

    An edge list has two nodes and an optional weight on each line, parted by blanks, commas, semicolons or
    tabs. It may have comments and a header, and a name alone on a line is a node without edges.
    """
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        try:
            if path.suffix.lower() not in _NETWORKX_READERS:
                return _from_text(path.read_text(encoding="utf-8-sig"))
            import networkx as nx

            try:
                return read_graph(getattr(nx, _NETWORKX_READERS[path.suffix.lower()])(path))
            except (nx.NetworkXError, SyntaxError) as error:
                raise InputError(str(error)) from None
        except (OSError, ValueError, csv.Error) as error:
            raise InputError(f"cannot read the graph {path}: {getattr(error, 'strerror', error)}") from None
    if not hasattr(source, "edges") or not hasattr(source, "adj"):
        raise InputError(f"a graph is a networkx graph or an edge-list file, not a {type(source).__name__}")
    return _assemble(source.nodes, ((a, b, w, f"edge {a} - {b}") for a, b, w in source.edges(data="weight")))


def _assemble(nodes: Iterable[Hashable], edges: Iterable[tuple[Hashable, Hashable, Any, str]]) -> Graph:
    """Each edge is (node, node, weight or None, where it was found). Repeats and reversals are one edge."""
    index = {node: position for position, node in enumerate(nodes)}
    weights: dict[tuple[int, int], float | None] = {}
    for a, b, written, place in edges:
        weight = None if written is None else _number(written)
        if weight is not None and not math.isfinite(weight):
            raise InputError(f"{place}: the weight {written!r} is not a finite number")
        if a == b:
            raise InputError(f"{place}: {a} is joined to itself")
        i, j = sorted([index[a], index[b]])
        if weights.setdefault((i, j), weight) != weight:
            raise InputError(f"{place}: {a} - {b} is listed twice, with different weights")
    kept = {ends: math.nan if weight is None else weight for ends, weight in weights.items() if weight != 0}
    if not kept:
        raise InputError("the graph has no edges")
    return Graph(tuple(index), np.array(list(kept), dtype=np.int64), np.array(list(kept.values())))


def _from_text(text: str) -> Graph:
    lines = list(_split(text))
    header = _header(lines)
    if header is not None:
        columns = _columns(lines[header])
        lines = [_line(n, [c[k] for k in columns if k < len(c)]) for n, c in lines[header + 1 :]]
    elif len(lines) > 1 and _may_be_a_caption(lines[0].cells, lines[1:]):
        raise InputError(
            f"line {lines[0].number} may be a title or a count: if so, start it with #; if not, move it down"
        )
    for number, cells in lines:
        if len(cells) > 3 or "" in cells:
            raise InputError(f"line {number} should hold two nodes and at most a weight, not {cells}")
    nodes = dict.fromkeys(name for _, cells in lines for name in cells[:2])
    edges = [(c[0], c[1], c[2] if c[2:] else None, f"line {n}") for n, c in lines if len(c) > 1]
    return _assemble(sorted(nodes, key=int) if all(map(str.isdecimal, nodes)) else nodes, edges)


def _split(text: str) -> Iterator[_Line]:
    lines = [_COMMENT.sub("", line) for line in text.splitlines()]
    bare = [re.sub(r'"[^"]*"', "_", _ATTRIBUTES.sub("", line)).strip() for line in lines if line.strip()]
    # In "1 2 0,4" the comma is a decimal one.
    bare = [re.sub(r"^([^\s,]+ +[^\s,]+ +[-+]?\d*),(\d+)$", r"\1.\2", line) for line in bare]
    delimiter = next((mark for mark in ";,\t|" if 2 * sum(mark in line for line in bare) > len(bare)), " ")
    if delimiter == "," and 2 * sum("\t" in line.replace(",\t", ",") for line in bare) > len(bare):
        delimiter = "\t"
    for number, line in enumerate(lines, 1):
        line = _ATTRIBUTES.sub(lambda found: "".join(_WEIGHT_ATTRIBUTE.findall(found[0])), line)
        if delimiter == " " or (delimiter == "\t" and "\t" not in line):
            row = next(csv.reader([" ".join(line.split())], delimiter=" "))
        else:
            row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        if any(map(str.strip, row)):
            yield _line(number, row)


def _line(number: int, cells: list[str]) -> _Line:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return _Line(number, cells)


def _header(lines: list[_Line]) -> int | None:
    """The header's position. What stands above it is a title."""
    for position, (_, cells) in enumerate(lines[:5]):
        names = [cell.lower() for cell in cells]
        below = {cell for line in lines[position + 1 :] for cell in line.cells[:2]}
        if len(cells) < 2 or below & set(cells[:2]):
            continue
        # "node1 node2" is an edge if the other nodes are named alike.
        is_like_nodes = cells[0].rstrip(digits) in {cell.rstrip(digits) for cell in below}
        if (
            (sum(bool(_END_HEADINGS.fullmatch(name)) for name in names) == 2 and not is_like_nodes)
            or _WEIGHT_HEADINGS & set(names[2:])
            or "weight" in names
            or (below and all(map(str.isdigit, below)) and not any(map(str.isdigit, cells[:2])))
        ):
            return position
    return None


def _may_be_a_caption(cells: list[str], below: list[_Line]) -> bool:
    nodes = {name for line in below for name in line.cells[:2]}
    counts = [str(len(nodes)), str(len(below))]
    return len(cells) == 1 or (cells == counts and not nodes.issuperset(counts))


def _columns(header: _Line) -> list[int]:
    """Where the two ends and the weight are."""
    names = [cell.lower() for cell in header.cells]
    ends = [k for k, name in enumerate(names) if _END_HEADINGS.fullmatch(name)]
    if len(ends) != 2:
        ends = [k for k, name in enumerate(names) if name and name != "weight"][:2]
    if len(ends) != 2:
        raise InputError(f"line {header.number}: an edge needs two columns of nodes, not {header.cells}")
    others = [k for k, name in enumerate(names) if name and k not in ends]
    weights = [k for k in others if names[k] in _WEIGHT_HEADINGS]
    if len(weights) > 1 or (others and not weights):
        raise InputError(
            f"line {header.number}: which of {[header.cells[k] for k in others]} is the coupling? "
            "Name that column 'weight', or remove the others"
        )
    return [*ends, *(weights or [len(names)])]  # a header may leave the weights unnamed


def _number(written: Any) -> float:
    try:
        return float(
            written.replace(",", ".").replace("\N{MINUS SIGN}", "-") if isinstance(written, str) else written
        )
    except (TypeError, ValueError):
        return math.nan
