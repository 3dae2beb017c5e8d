"""Reading a user's graph, from networkx or from a file, and writing a fitted one."""

import csv
import math
import os
from collections.abc import Hashable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from symrep.errors import InputError
from symrep.models.ising.graphs import fitted_csv
from symrep.models.ising.graphs.edge_list_columns import edge_rows
from symrep.models.ising.graphs.edge_list_lines import WEIGHT_NAMES, EdgeLine, number, split_lines
from symrep.models.ising.graphs.families import Graph
from symrep.tables import output

MAX_GRAPH_BYTES = 100_000_000
_NETWORKX_FORMATS = (".graphml", ".gml", ".gexf", ".json")
_UNREAD_FORMATS = (".adjlist", ".lgl", ".dot", ".gv", ".xlsx", ".xls", ".ods", ".npy", ".npz")


def read_graph(source: Any) -> Graph:
    """A networkx graph, a GraphML, GML or GEXF file, an edge list, or any file that `fit ising` wrote.

    An edge list has two nodes and an optional weight on each line, parted by blanks, commas, semicolons or
    tabs. It may have comments and a header, and a name alone on a line is a node without edges.
    An edge's weight is its coupling. In the other formats, a node may have a `field`.
    """
    if isinstance(source, str | os.PathLike):
        from symrep.tables import compressed

        path = Path(source)
        content, extension = compressed.read_bytes(path, MAX_GRAPH_BYTES), compressed.extension(path)
        try:
            if extension in _NETWORKX_FORMATS:
                from symrep.models.ising.graphs import networkx_formats

                return _from_networkx(networkx_formats.read(content, extension))
            if extension in _UNREAD_FORMATS:
                raise InputError(f"symrep reads no {extension} graph; save it as GraphML or as an edge list")
            text = content.decode("utf-8-sig")
            return _from_rows(fitted_csv.read(text) or edge_rows(split_lines(text)))
        except UnicodeDecodeError:
            raise InputError(f"the graph {path} is not UTF-8 text; save it as CSV UTF-8") from None
        except (ValueError, csv.Error) as error:
            raise InputError(f"cannot read the graph {path}: {error}") from None
    if not hasattr(source, "edges") or not hasattr(source, "adj"):
        raise InputError(f"a graph is a networkx graph or an edge-list file, not a {type(source).__name__}")
    return _from_networkx(source)


def write_graph(path: Path, graph: Any) -> None:
    """A networkx graph with the couplings as `J`, to a .csv or a .graphml file that `read_graph` reads back whole."""
    from symrep.models.ising.graphs.networkx_formats import write_graphml

    output.write(path, fitted_csv.write(graph) if path.suffix.lower() == ".csv" else write_graphml(graph))


def _from_networkx(graph: Any) -> Graph:
    defaults = graph.graph.get("edge_default") or {}  # where networkx leaves those of GraphML and GEXF
    edges = [(a, b, defaults | attributes) for a, b, attributes in graph.edges(data=True)]
    name = _weight_attribute([attributes for _, _, attributes in edges])
    read = _assemble(graph.nodes, ((a, b, given.get(name), f"edge {a} - {b}") for a, b, given in edges))
    return replace(read, fields=_fields(graph))


def _fields(graph: Any) -> np.ndarray | None:
    """Each node's `field`, which is 0 where only others have one."""
    default = (graph.graph.get("node_default") or {}).get("field")
    written = dict(graph.nodes(data="field", default=default))
    if all(field is None for field in written.values()):
        return None
    fields = np.array([0.0 if field is None else number(field) for field in written.values()])
    for (node, field), value in zip(written.items(), fields, strict=True):
        if not math.isfinite(value):
            raise InputError(f"node {node}: the field {field!r} is not a finite number")
    return fields


def _weight_attribute(edges: list[dict[Any, Any]]) -> Any:
    """`weight`, or else the attribute that has another usual name for it."""
    names = list(dict.fromkeys(name for edge in edges for name in edge if str(name).lower() in WEIGHT_NAMES))
    if "weight" in names:
        return "weight"
    names = [name for name in names if any(math.isfinite(number(edge.get(name))) for edge in edges)]
    if any(edge.get(name) != edge.get(names[0]) for name in names[1:] for edge in edges):
        raise InputError(f"which of the edges' attributes {names} is the coupling? Name that one 'weight'")
    return names[0] if names else "weight"


def _from_rows(rows: list[EdgeLine]) -> Graph:
    nodes = dict.fromkeys(name for row in rows for name in row.cells[:2])
    padded = [(row.number, *row.cells, None) for row in rows if len(row.cells) > 1]  # None for no weight
    edges = [(a, b, weight, f"line {n}") for n, a, b, weight, *_ in padded]
    return _assemble(sorted(nodes, key=int) if all(map(str.isdecimal, nodes)) else nodes, edges)


def _assemble(nodes: Iterable[Hashable], edges: Iterable[tuple[Hashable, Hashable, Any, str]]) -> Graph:
    """Each edge is (node, node, weight or None, where it was found). Repeats and reversals are one edge."""
    index = {node: position for position, node in enumerate(nodes)}
    weights: dict[tuple[int, int], float | None] = {}
    for a, b, written, place in edges:
        weight = None if written is None else number(written)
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
