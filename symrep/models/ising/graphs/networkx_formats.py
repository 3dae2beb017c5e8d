"""The graph files that go through networkx: GraphML, GML, GEXF, and the JSON of `fit ising`."""

import io
import json
import warnings
from typing import Any
from xml.etree import ElementTree

import networkx as nx

from symrep.errors import InputError
from symrep.models.ising.graphs.families import MOST_FITTED_SPINS

# XML cannot hold most control characters, even as escapes. Unicode has a picture of each, such as U+2407 for BEL.
_TO_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
_FROM_PICTURES = {picture: code for code, picture in _TO_PICTURES.items()}
_NO_CHARACTERS = dict.fromkeys((0xFFFE, 0xFFFF), "\N{REPLACEMENT CHARACTER}")


def write_graphml(graph: nx.Graph) -> bytes:
    shown = {name: name.translate(_TO_PICTURES | _NO_CHARACTERS) for name in graph}
    if len(set(shown.values())) < len(shown):
        raise InputError("two names differ only in characters that GraphML cannot hold; save CSV or JSON")
    content = io.BytesIO()
    nx.write_graphml_xml(nx.relabel_nodes(graph, shown), content)
    return content.getvalue()


def _read_graphml(content: bytes) -> nx.Graph:
    if content.startswith(b"<?xml version='1.0' encoding='utf-8'?>"):
        # Version 0.1.0 wrote control characters as they were.
        content = content.decode().translate(_TO_PICTURES | _NO_CHARACTERS).encode()
    root = ElementTree.fromstring(content)
    if len(root.findall("{*}graph")) > 1:
        raise InputError("it holds several graphs")
    graph = nx.read_graphml(io.BytesIO(content))
    # networkx drops the default of a key that is for all elements, or that does not say what it is for.
    for element in ("edge", "node"):
        graph.graph[f"{element}_default"] = {
            key.get("attr.name"): default
            for key in root.iterfind("{*}key")
            if key.get("for", "all") in (element, "all") and (default := key.findtext("{*}default"))
        }
    return _renamed(graph, {name: name.translate(_FROM_PICTURES) for name in graph})


def _read_gml(content: bytes) -> nx.Graph:
    # Unlike networkx, igraph and Gephi need not label their nodes, and write more than ASCII.
    graph = nx.parse_gml(content.decode("utf-8-sig"), label=None)
    return _renamed(
        graph, {node: data.get("label", data.get("name", node)) for node, data in graph.nodes.items()}
    )


def _read_fit(content: bytes) -> nx.Graph:
    """The JSON of a fit. Version 0.1.0 had no `nodes`, and named them only if they had a field or an edge."""
    fit = json.loads(content)
    if not isinstance(fit, dict) or not {"N", "edges", "fields"} <= fit.keys():
        raise InputError("the only JSON that holds a graph is that of `symrep fit ising`")
    graph = nx.empty_graph(list(fit.get("nodes") or fit["fields"]), nx.MultiGraph)
    graph.add_weighted_edges_from((edge["a"], edge["b"], edge["J"]) for edge in fit["edges"])
    nx.set_node_attributes(graph, dict(fit["fields"]), "field")
    if fit["N"] > MOST_FITTED_SPINS:
        raise InputError(f"no fit has N={fit['N']} spins")
    graph.add_nodes_from([f"unnamed node {k + 1}" for k in range(len(graph), fit["N"])])
    return graph


def _renamed(graph: nx.Graph, names: dict[Any, Any]) -> nx.Graph:
    """With these names, unless they would merge nodes."""
    return nx.relabel_nodes(graph, names) if len(set(names.values())) == len(names) else graph


def read(content: bytes, extension: str) -> nx.Graph:
    readers = {".graphml": _read_graphml, ".gml": _read_gml, ".json": _read_fit}
    try:
        with warnings.catch_warnings(action="ignore"):  # networkx warns of attributes that have no type
            return nx.read_gexf(io.BytesIO(content)) if extension == ".gexf" else readers[extension](content)
    except (nx.NetworkXError, SyntaxError) as error:
        raise InputError(str(error)) from None
    except (LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"it is not laid out as a {extension} file should be") from None
