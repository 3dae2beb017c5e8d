import networkx as nx
import numpy as np
import pytest

from symrep.errors import InputError
from symrep.models.ising.graphs.correlations import (
    consistent_correlations,
    forest_correlations,
    sampled_correlations,
)
from symrep.models.ising.graphs.families import check_paramagnetic, grid_graph, regular_graph
from symrep.models.ising.graphs.files import read_graph
from symrep.models.ising.graphs.repairs import loops_from_repairs

rng = np.random.default_rng(0)


@pytest.mark.parametrize(("N", "d"), [(200, 3), (10, 1), (40, 37), (6, 5)])
def test_regular_graphs_are_simple_and_regular(N, d):
    graph = regular_graph(N, d, rng).with_couplings(1.0, "uniform", rng)
    assert (graph.matrix().sum(axis=0) == d).all()
    assert (graph.degrees == d).all()


def test_the_grid_is_the_periodic_lattice():
    graph = grid_graph(25).with_couplings(1.0, "uniform", rng)
    assert (graph.matrix() == nx.to_numpy_array(nx.grid_2d_graph(5, 5, periodic=True))).all()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: regular_graph(5, 5, rng), "less than N"),
        (lambda: regular_graph(5, 3, rng), "even"),
        (lambda: grid_graph(200), "square"),
        (lambda: grid_graph(4), "at least 9"),
    ],
)
def test_impossible_graphs_are_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_own_weights_are_kept_and_the_others_get_K0():
    given = nx.path_graph(400)
    given.edges[0, 1]["weight"] = 0.7
    uniform, random = (read_graph(given).with_couplings(0.2, s, rng).weights for s in ("uniform", "random"))
    assert uniform[0] == random[0] == 0.7
    assert set(uniform[1:]) == {0.2}
    assert set(random[1:]) == {-0.2, 0.2}


@pytest.mark.parametrize("graph", [3, regular_graph(50, 3, rng)])
@pytest.mark.parametrize(
    ("signs", "limit"), [("uniform", np.arctanh(1 / 2)), ("random", np.arctanh(2**-0.5))]
)
def test_the_phase_ends_where_the_bethe_lattice_orders(graph, signs, limit):
    check_paramagnetic(graph, 0.999 * limit, signs)
    with pytest.raises(InputError, match="paramagnetic"):
        check_paramagnetic(graph, 1.001 * limit, signs)


def test_an_irregular_graph_orders_at_its_non_backtracking_radius():
    given = nx.karate_club_graph()
    arcs = list(given.to_directed().edges)
    walks = np.array([[b == c and a != d for c, d in arcs] for a, b in arcs], float)
    limit = np.arctanh(1 / np.linalg.eigvals(walks).real.max())
    graph = read_graph(nx.Graph(list(given.edges)))
    check_paramagnetic(graph, 0.999 * limit, "uniform")
    with pytest.raises(InputError, match="paramagnetic"):
        check_paramagnetic(graph, 1.001 * limit, "uniform")
    with pytest.raises(InputError, match="its weights"):
        check_paramagnetic(read_graph(given), np.nan, "random")


def test_a_tree_never_orders():
    check_paramagnetic(read_graph(nx.balanced_tree(3, 4)), 2.0, "uniform")
    with pytest.raises(InputError):
        check_paramagnetic(4, 2.0, "uniform")


def edges_of(graph):
    ends = [frozenset(graph.nodes[i] for i in edge) for edge in graph.edges]
    return {pair: None if np.isnan(w) else w for pair, w in zip(ends, graph.weights, strict=True)}


def read_text(tmp_path, text):
    (tmp_path / "graph.txt").write_bytes(text.encode())
    return read_graph(tmp_path / "graph.txt")


@pytest.mark.parametrize(
    "text",
    [
        "1 2 0.4\n2 3 -0.25\n",
        "# a comment\n\n  1   2\t0.4  # another\r\n2 3 -0.25\r\n2 1 0.4",
        "\ufeffsource,target,weight\n1,2,0.4\n2, 3, -0.25\n,,\n",
        "My network;;\n\nFrom;To;Weight\n1;2;0,4\n2;3;-0,25\n",
        "1\t2\t0,4\n2\t3\t-0,25\n",
        "1 2 0,4\n2 3 -0,25\n",
        "a,b,J\n1,2,0.4\n2,3,-0.25\n1,3,0\n",
        ",source,target,weight\n0,1,2,0.4\n1,2,3,-0.25\n",
        "Source,Target,Type,Weight\n1,2,Undirected,0.4\n2,3,Undirected,-0.25\n",
        "1 2 {'weight': 0.4, 'colour': 'red'}\n2 3 {'weight': np.float64(-0.25)}\n",
        '"1","2",0.4\n"2","3",-0.25\n',
        "1 2 {'J': 0.4}\n2 3 {'J': -0.25}  # the last\n",
        "source,target,J,weight\n1,2,0.4,0.4\n2,3,-0.25,-0.25\n",
        "source,target,weight\n1,2,0.4 # strong\n# 1,3,0.5\n#3,4,0.5\n2,3,-0.25\n",
        "a,b,J\n# fitted on Monday\n1,2,0.4\n2,3,-0.25\n",
        "source,target,weight\n1,2.0,0.4\n2,3.0,-0.25\n",
        "id,u,v,weight\n7,1,2,0.4\n8,2,3,-0.25\n",
        "Unnamed: 0,source,target,weight\n0,1,2,0.4\n1,2,3,-0.25\n",
        ",0,1,2\n0,1,2,0.4\n1,2,3,-0.25\n",
        "J,b,a\n0.4,2,1\n-0.25,3,2\n",
        "1.000e+00 2 0.4\n2.000e+00 3 -0.25\n",
        "from to\n1 2 0.4\n2 3 -0.25\n",
        '"from" "to" "weight"\n"1" 1 2 0.4\n"2" 2 3 -0.25\n',
        "from\tto\tweight\n4\t1\t2\t0.4\n9\t2\t3\t-0.25\n",
        '"","V1","V2","V3"\n"1",1,2,0.4\n"2",2,3,-0.25\n',
        '"1" 1 2 0.4\n"2" 2 3 -0.25\n',
    ],
)
def test_edge_lists_as_people_write_them(tmp_path, text):
    assert edges_of(read_text(tmp_path, text)) == {frozenset("12"): 0.4, frozenset("23"): -0.25}


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("a b\nc d\n", ("a", "b", "c", "d")),
        ("node1 node2\nnode2 node3\n", ("node1", "node2", "node3")),
        ("node1 node2\nnode3 node4\n", ("node1", "node2", "node3", "node4")),
        ("node1 node2\nx y\nz w\n", ("x", "y", "z", "w")),
        ("u v\n0 1\n2 3\n", ("0", "1", "2", "3")),
        ("0 1 {}\n1 2 {}\n7\n", ("0", "1", "2", "7")),
        ("New York,Los Angeles\nNew York,Reno\n", ("New York", "Los Angeles", "Reno")),
        ('"St Paul, MN" Reno\nReno Elko\n', ("St Paul, MN", "Reno", "Elko")),
        ('"from" "to"\n"1" 5 6\n"2" 6 7\n', ("5", "6", "7")),
        ("from to\n1 5 6\n2 6 7\n", ("5", "6", "7")),
        ('"V1" "V2"\n"1" "x" "y"\n"2" "y" "z"\n', ("x", "y", "z")),
        ('"cause" "effect"\n"1" "x" "y"\n"2" "y" "z"\n', ("x", "y", "z")),
        ('"","cause","effect"\n"1","x","y"\n"2","y","z"\n', ("x", "y", "z")),
        ('"Sod1","SOD1"\n"SOD1","x"\n', ("Sod1", "SOD1", "x")),
        ("x,caf\xe9\ncafe\u0301,y\n", ("x", "caf\xe9", "y")),
        ('"1" "x" "y"\n"2" "y" "z"\n', ("x", "y", "z")),
        ("V1,V2\nx,y\ny,z\n", ("x", "y", "z")),
        ("Source,Target,Type,Id\nx,y,Undirected,0\ny,z,Undirected,1\n", ("x", "y", "z")),
        ("# FromNodeId\tToNodeId\n#two edges\n0\t1\n1\t2\n", ("0", "1", "2")),
        ("x,% fat\n% fat,y\n", ("x", "% fat", "y")),
        ("#up,#down\n#down,#left\n", ("#up", "#down", "#left")),
        ('item # 1,item # 2\n"item # 2","item # 3"\n', ("item # 1", "item # 2", "item # 3")),
        ("f{x},y\ny,a\x0cb\n", ("f{x}", "y", "a\x0cb")),
        ("x,y\ny,z\nu\nv\nw\n", ("x", "y", "z", "u", "v", "w")),
    ],
)
def test_headers_are_told_from_edges(tmp_path, text, nodes):
    graph = read_text(tmp_path, text)
    assert graph.nodes == nodes
    assert list(edges_of(graph).values()) == [None, None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2\n2 2\n", "line 2: 2 is joined to itself"),
        ("1 2 0.1\n2 1 0.2\n", "line 2: .* different weights"),
        ("1 2 0.1\n2 3 strong\n", "line 2: the weight 'strong'"),
        ("0 1 1 0\n1 0 0 1\n", "line 1 should hold two nodes"),
        ("from,to,p,q\n1,2,0.1,0.2\n", "which of"),
        ("from,to,weight\n1,2,0.1\n,3,0.2\n", "line 3"),
        ("target,weight\n2,0.1\n", "two columns of nodes"),
        ("4 3\n0 1\n1 2\n2 3\n", "line 1 may be a title, a header or a count"),
        ("town1,town2\nBath,York\nYork,Hull\n", "line 1 may be a title, a header or a count"),
        ("level_0,level_1,0\nBath,York,0.2\nYork,Hull,0.1\n", "is the coupling"),
        ("My network\na,b\nb,c\n", "line 1 may be a title"),
        ("from,to,weight\n% fat,x,0.1\nx,y,0.2\n", "line 2 may hold a comment or the node '% fat'"),
        ("a,b,J\nx,y,0.1\n#y,z,0.2\n", "line 3 may be a comment"),
        ("from to\n3 1 2\n7 2 3\n", "the first may be row names"),
        ("0,1,2\n1,2,0.4\n2,3,0.1\n", "line 1 may be a title"),
        ("from,to,J,weight\n1,2,-0.1,0.1\n", "which of"),
        ("anna,bert\nBert,carl\n", "'Bert' one node|'bert' one node"),
        ("1,2\n2,NA\n", "line 2 has a gap"),
        ('x,y,0.1\ny,"two\nlines",0.2\n', "line 2 opens a quote"),
        ("*Vertices 3\n*Edges\n1 2\n2 3\n", "Pajek"),
        (",x,y,z\nx,0,1,0\ny,1,0,1\nz,0,1,0\n", "adjacency matrix"),
        ("# nothing\n", "no edges"),
    ],
)
def test_bad_edge_lists_name_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path, text)


def test_graphml_and_unreadable_sources(tmp_path):
    nx.write_graphml(nx.Graph([("a", "b", {"weight": 0.3})]), tmp_path / "graph.graphml")
    assert edges_of(read_graph(str(tmp_path / "graph.graphml"))) == {frozenset("ab"): 0.3}
    (tmp_path / "broken.graphml").write_text("<graph")
    for source in (tmp_path / "broken.graphml", tmp_path / "absent.txt", 3):
        with pytest.raises(InputError):
            read_graph(source)


def test_repairs_account_for_the_drawn_graphs_extra_triangles():
    rng = np.random.default_rng(0)
    graphs = (regular_graph(60, 3, rng).with_couplings(1.0, "uniform", rng).matrix() for _ in range(2000))
    triangles = np.mean([(A @ A * A).sum() / 6 for A in graphs])
    assert triangles == pytest.approx(4 / 3 + loops_from_repairs(3)[3], abs=0.1)
    assert triangles > 4 / 3 + 0.2


def test_propagated_correlations_follow_sampled_ones():
    rng = np.random.default_rng(0)
    graph = regular_graph(100, 8, rng).with_couplings(0.2, "random", rng)
    sampled = sampled_correlations(graph, 2**16, rng)
    assert np.std(consistent_correlations(graph) - sampled) < 0.0015
    assert np.std(forest_correlations(graph) - sampled) > 0.003  # the loops matter here
