"""The samples in saved_by_0.1.0 were written by that release's `IsingFit.save`, and must never be regenerated."""

import gzip
import json
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symrep
from symrep.errors import InputError
from symrep.inference.ising.result import IsingFit
from symrep.models.ising.graphs.files import read_graph
from symrep.plots import figures

SAVED = Path(__file__).parent / "saved_by_0.1.0"
EXTENSIONS = [".csv", ".json", ".graphml"]


def couplings(graph):
    return {
        frozenset(graph.nodes[i] for i in ends): J for ends, J in zip(graph.edges, graph.weights, strict=True)
    }


def chain(names, isolated):
    """A fit whose graph is a path, and then nodes without edges."""
    J = np.diag([0.1 + k / 7 if k < len(names) - isolated - 1 else 0 for k in range(len(names) - 1)], 1)
    return IsingFit(tuple(names), 100, "exp(-y)", "and", 0.1, J + J.T, None, None, [])


@pytest.mark.parametrize("sample", ["plain", "marks", "controls"])
@pytest.mark.parametrize("extension", EXTENSIONS)
def test_files_of_the_first_release_open_whole(sample, extension):
    fit, graph = json.loads((SAVED / f"{sample}.json").read_bytes()), read_graph(SAVED / (sample + extension))
    assert couplings(graph) == {frozenset((edge["a"], edge["b"])): edge["J"] for edge in fit["edges"]}
    # Its CSV did not record the last node, which has no edge.
    assert list(graph.nodes) == list(fit["fields"])[: -1 if extension == ".csv" else None]


def test_the_first_releases_json_keeps_its_size_without_fields(tmp_path):
    fit = json.loads((SAVED / "plain.json").read_bytes()) | {"fields": {}}
    (tmp_path / "fit.json").write_text(json.dumps(fit))
    assert read_graph(tmp_path / "fit.json").size == 5


NAMES = st.text(st.sampled_from([*"ab1.0J #%/,;|\"'=+-@{}<&\\é\t\n\r\0\a\f\x1b\x85\u2028"]), max_size=5)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(NAMES.map(str.strip).filter(bool), min_size=4, max_size=7, unique=True), st.integers(0, 2))
def test_any_fitted_graph_reads_back_whole(tmp_path_factory, names, isolated):
    fit = chain(names, isolated)
    for extension in EXTENSIONS:
        fit.save(path := tmp_path_factory.getbasetemp() / f"graph{extension}")
        graph = read_graph(path)
        assert sorted(graph.nodes) == sorted(names)
        assert couplings(graph) == {frozenset((a, b)): J for a, b, J in fit.edges.itertuples(index=False)}
    assert len(nx.read_graphml(path)) == len(names)


def test_isolated_nodes_follow_the_edges(tmp_path):
    chain(["x", "y", "z"], 1).save(tmp_path / "edges.csv")
    assert (tmp_path / "edges.csv").read_text() == "a,b,J\nx,y,0.1\nz,,\n"


@pytest.mark.filterwarnings("error")
def test_control_characters_break_no_figure(tmp_path):
    names, rng = ["bell\a", "esc\x1b[0m", "two\nlines", "nul\0--", "$\\bad{$\uffff"], np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(60, 5)), columns=names)
    for fit in chain(names, 1), symrep.fit_cox(frame, rng.exponential(size=60), np.ones(60), eta=0):
        for extension in ("svg", "pdf"):
            figures.save(fit.plot(), tmp_path / f"figure.{extension}")
        assert ElementTree.parse(tmp_path / "figure.svg").getroot().tag.endswith("svg")
        assert "bell\\x07" in (tmp_path / "figure.svg").read_text()


@pytest.mark.parametrize("name", ["weight", "Weight", "J", "value"])
@pytest.mark.parametrize("extension", ["graphml", "gml", "gexf", "edgelist", "graphml.gz", "edgelist.bz2"])
def test_weights_under_their_usual_names(tmp_path, name, extension):
    given = nx.Graph([("x", "y", {name: 0.4}), ("y", "z", {name: -0.25})])
    getattr(nx, "write_" + extension.partition(".")[0])(given, path := tmp_path / f"graph.{extension}")
    for source in given, path:
        assert couplings(read_graph(source)) == {frozenset("xy"): 0.4, frozenset("yz"): -0.25}


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("u,v\nBath,York\nYork,Hull\n", "Bath York Hull"),
        ("person1,person2\nann,bob\nbob,cy\n", "ann bob cy"),
        ("u,v\nw,x\n", "u v w x"),
        ("A1,A2\nB1,B2\n", "A1 A2 B1 B2"),
        ("age,weight,0.3\nbmi,sex,0.2\n", "age weight bmi sex"),
    ],
)
def test_a_header_is_told_from_a_first_edge(tmp_path, text, nodes):
    (tmp_path / "edges.csv").write_text(text)
    assert list(read_graph(tmp_path / "edges.csv").nodes) == nodes.split()


def test_weights_that_disagree_are_refused():
    with pytest.raises(InputError, match=r"which of the edges' attributes \['J', 'value'\]"):
        read_graph(nx.Graph([(0, 1, {"J": 0.4, "value": 3})]))


@pytest.mark.parametrize("scope", ['for="edge"', 'for="all"', ""])
@pytest.mark.parametrize("name", ["weight", "Weight"])
def test_graphmls_default_weight(tmp_path, scope, name):
    (tmp_path / "graph.graphml").write_text(f"""<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
        <key id="w" {scope} attr.name="{name}" attr.type="double"><default>0.3</default></key>
        <graph edgedefault="undirected"><node id="x"/><node id="y"/><node id="z"/>
        <edge source="x" target="y"/><edge source="y" target="z"><data key="w">-0.1</data></edge>
        </graph></graphml>""")
    assert couplings(read_graph(tmp_path / "graph.graphml")) == {frozenset("xy"): 0.3, frozenset("yz"): -0.1}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("g.json", b'{"nodes": [], "links": []}', "only JSON"),
        ("g.json", b'{"N": 2, "edges": [1], "fields": {}}', "not laid out"),
        ("g.graphml", b"<graphml><graph/><graph/></graphml>", "several graphs"),
        ("g.adjlist", b"0 1 2\n1 3\n", "reads no .adjlist"),
        ("g.gml", b"graph [ node [", "cannot read"),
        ("g.csv.gz", gzip.compress(b"x,y\n", mtime=0)[:-4], "cannot read"),
        ("g.csv", b"caf\xe9,y\n", "not UTF-8"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_graph(tmp_path / name)
