"""The files that a fitted graph is saved in, with their readers, and the formats that networkx reads."""

from __future__ import annotations

import csv
import io
import json
import re
import warnings
from typing import TYPE_CHECKING, Any

from symrep.errors import InputError
from symrep.models.ising.graphs.edge_lines import COMMENT_MARK, Line, is_number, trimmed
from symrep.tables import output

if TYPE_CHECKING:
    import networkx as nx

MOST_SPINS = 10_000
# XML cannot hold most control characters, even as escapes. Unicode has a picture of each, such as U+2407 for BEL.
_TO_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
_FROM_PICTURES = {picture: code for code, picture in _TO_PICTURES.items()}
_NO_CHARACTERS = dict.fromkeys((0xFFFE, 0xFFFF), "\N{REPLACEMENT CHARACTER}")
_CARRIAGE_RETURN = "\N{SYMBOL FOR CARRIAGE RETURN}"


def as_edges_csv(graph: nx.Graph) -> str:
    """Columns a, b and J. After the edges, each node that has none is alone in a row."""
    rows = [(_guarded(a), _guarded(b), J) for a, b, J in graph.edges(data="J")]
    rows += [(_guarded(name), "", "") for name, degree in graph.degree if not degree]
    text = io.StringIO()
    for row in [("a", "b", "J"), *rows]:
        # In quotes, a name cannot be taken for a comment or cut at a carriage return.
        needs_quotes = COMMENT_MARK.match(row[0]) or re.search(r"\r|\s#\s", row[0] + row[1])
        quoting: Any = csv.QUOTE_NONNUMERIC if needs_quotes else csv.QUOTE_MINIMAL
        csv.writer(text, lineterminator="\n", quoting=quoting).writerow(row)
    return text.getvalue()


def _guarded(name: str) -> str:
    """A name such as =1+1 gets the apostrophe that keeps a spreadsheet from running it, and '=1+1 a second one."""
    return "'" + name if _needs_guard(name) else name


def _needs_guard(name: str) -> bool:
    return output.csv_cell(bare := name.lstrip("'")) != bare


def read_fitted_edges(text: str) -> list[Line] | None:
    """The rows of `as_edges_csv`, in which every name is taken to the letter, or None for any other text."""
    header = re.match(r"a([,;\t])b\1J(\r?\n)", text)
    if not header:
        return None
    # Version 0.1.0 left a carriage return in a name outside quotes.
    text = text.replace(header[2], "\n").replace("\r", _CARRIAGE_RETURN)
    reader = csv.reader(io.StringIO(text), delimiter=header[1], skipinitialspace=True)
    rows = [
        Line(reader.line_num, trimmed(cells)) for cells in reader if len(cells) == 3 or not _is_remark(cells)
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
            cells[k] = name.removeprefix("'" * _needs_guard(name)).replace(_CARRIAGE_RETURN, "\r")
    return rows


def _is_remark(cells: list[str]) -> bool:
    return not cells or bool(COMMENT_MARK.match(cells[0]))


def as_graphml(graph: nx.Graph) -> bytes:
    import networkx as nx

    shown = {name: name.translate(_TO_PICTURES | _NO_CHARACTERS) for name in graph}
    if len(set(shown.values())) < len(shown):
        raise InputError("two names differ only in characters that GraphML cannot hold; save CSV or JSON")
    content = io.BytesIO()
    nx.write_graphml_xml(nx.relabel_nodes(graph, shown), content)
    return content.getvalue()


def _read_graphml(content: bytes) -> nx.Graph:
    from xml.etree import ElementTree

    import networkx as nx

    if content.startswith(b"<?xml version='1.0' encoding='utf-8'?>"):
        # Version 0.1.0 wrote control characters as they were.
        content = content.decode().translate(_TO_PICTURES | _NO_CHARACTERS).encode()
    root = ElementTree.fromstring(content)
    if len(root.findall("{*}graph")) > 1:
        raise InputError("it holds several graphs")
    graph = nx.read_graphml(io.BytesIO(content))
    # networkx drops the default of a key that is for all elements, or that does not say what it is for.
    graph.graph["edge_default"] = {
        key.get("attr.name"): default
        for key in root.iterfind("{*}key")
        if key.get("for", "all") in ("edge", "all") and (default := key.findtext("{*}default"))
    }
    return _renamed(graph, {name: name.translate(_FROM_PICTURES) for name in graph})


def _read_gml(content: bytes) -> nx.Graph:
    import networkx as nx

    # Unlike networkx, igraph and Gephi need not label their nodes, and write more than ASCII.
    graph = nx.parse_gml(content.decode("utf-8-sig"), label=None)
    return _renamed(
        graph, {node: data.get("label", data.get("name", node)) for node, data in graph.nodes.items()}
    )


def _read_gexf(content: bytes) -> nx.Graph:
    import networkx as nx

    return nx.read_gexf(io.BytesIO(content))


def _read_fit(content: bytes) -> nx.Graph:
    """The JSON of a fit. Version 0.1.0 had no `nodes`, and named them only if they had a field or an edge."""
    import networkx as nx

    fit = json.loads(content)
    if not isinstance(fit, dict) or not {"N", "edges", "fields"} <= fit.keys():
        raise InputError("the only JSON that holds a graph is that of `symrep fit ising`")
    graph = nx.empty_graph(list(fit.get("nodes") or fit["fields"]), nx.MultiGraph)
    graph.add_weighted_edges_from((edge["a"], edge["b"], edge["J"]) for edge in fit["edges"])
    if fit["N"] > MOST_SPINS:
        raise InputError(f"no fit has N={fit['N']} spins")
    graph.add_nodes_from([f"unnamed node {k + 1}" for k in range(len(graph), fit["N"])])
    return graph


def _renamed(graph: nx.Graph, names: dict[Any, Any]) -> nx.Graph:
    """With these names, unless they would merge nodes."""
    import networkx as nx

    return nx.relabel_nodes(graph, names) if len(set(names.values())) == len(names) else graph


READERS = {".graphml": _read_graphml, ".gml": _read_gml, ".gexf": _read_gexf, ".json": _read_fit}


def read(content: bytes, extension: str) -> nx.Graph:
    import networkx as nx

    try:
        with warnings.catch_warnings(action="ignore"):  # networkx warns of attributes that have no type
            return READERS[extension](content)
    except (nx.NetworkXError, SyntaxError) as error:
        raise InputError(str(error)) from None
    except (LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"it is not laid out as a {extension} file should be") from None
