from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

import symrep
from symrep import InputError

POINT = {"S": 1, "sigma": 0.5}


def test_a_curve_for_each_value_of_the_shorter_list():
    model = symrep.GLM()
    frame = model.sweep(lam=[0.1, 1], alpha="0.5:50:9:log", **POINT)
    figure = model.plot(frame, ["mse"])
    [axes] = figure.axes
    assert (axes.get_xlabel(), axes.get_xscale(), axes.get_ylabel()) == (r"$\alpha$", "log", "MSE")
    np.testing.assert_array_equal(
        [line.get_ydata() for line in axes.lines], frame["mse"].to_numpy().reshape(2, 9)
    )
    assert [text.get_text() for text in figure.legends[0].texts] == [r"$\lambda$ = 0.1", r"$\lambda$ = 1"]
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_a_failed_comparison_is_marked():
    model = symrep.GLM()
    frame = model.validate(alpha=[1, 2, 3], lam=0.3, p=60, trials=20, **POINT)
    frame.loc[1, "mse"] += 1
    [axes] = model.plot(frame, ["mse"]).axes
    [crosses] = [line for line in axes.lines if line.get_marker() == "x"]
    assert crosses.get_xydata().tolist() == [[2, frame["mse_sim"][1]]]


def test_one_result_against_another_follows_the_parameter():
    model = symrep.GLM(penalty="lam*Abs(b)")
    frame = model.validate(lam=[1, 0.1, 0.3], alpha=1, sparsity=0.2, p=40, trials=5, **POINT)
    [axes] = model.plot(frame, ["fdp", "tpr"], against="tpr").axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == (r"TPR, as $\lambda$ varies", "FDP")
    np.testing.assert_array_equal(axes.lines[0].get_xydata(), frame.sort_values("lam")[["tpr", "fdp"]])
    np.testing.assert_array_equal(axes.lines[1].get_xydata(), frame[["tpr_sim", "fdp_sim"]])
    with pytest.raises(InputError, match="choose another result"):
        model.plot(frame, ["tpr"], against="tpr")


def test_what_a_search_has_fixed_gets_no_panel():
    model = symrep.GLM()
    figure = model.plot(model.sweep(alpha=[2, 3, 4], find="lam", where={"slope": 0.5}, **POINT))
    assert [axes.get_ylabel() for axes in figure.axes] == [r"$\lambda$", "scatter", "MSE"]


def test_the_title_names_the_chosen_options_and_fits():
    model = symrep.GLM(prior="Finite([0, 1, 2, 3], [0.25, 0.25, 0.25, 0.25])", intercept=True)
    figure = model.plot(model.sweep(alpha=[1, 2], lam=1, sigma=1), ["mse"])
    assert all(word in figure.get_suptitle() for word in ("prior: Finite", "intercept"))
    assert "teacher" not in figure.get_suptitle()
    figure.draw_without_rendering()
    assert figure.texts[0].get_window_extent().width < figure.bbox.width


def test_refusals():
    model = symrep.GLM()
    frame = model.sweep(alpha="1:2:30", lam="1:2:5", sigma="1:2:5", S=1)
    with pytest.raises(InputError, match="did you mean mse"):
        model.plot(frame, ["MSE"])
    with pytest.raises(InputError, match="up to 20 curves"):
        model.plot(frame)


def test_the_names_of_nodes_stay_text(tmp_path):
    model = symrep.Ising("quadratic", graph=nx.path_graph(["bell\a", "$\\bad{$", "x"]), by_node=True)
    model.plot(model.sweep(M=200, K0=0.3, lam=0.2), ["recall"]).savefig(tmp_path / "nodes.svg")
    assert ElementTree.parse(tmp_path / "nodes.svg").getroot().tag.endswith("svg")
