#!/usr/bin/env python3
"""The results of Meng, Obuchi and Kabashima, and each theory's error: the figures and table of docs/ising.md.

Usage: scripts/ising_results.py [regular] [grid] [irregular] [dense] [rare5] [rare10] [rare25] [rare50] [mixed] [hinge]
                                [threshold] [whole]   (default: all)
"""

import math
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from symrep import Ising
from symrep.models.ising.graphs.files import read_graph
from symrep.models.ising.graphs.prevalence import with_prevalence
from symrep.plots import figures

FOLDER = Path(__file__).parents[1] / "docs" / "figures"
LOSSES = {"quadratic": "linear", "logistic": "logistic"}
SHOWN = {"precision": "precision", "recall": "recall", "rss": "RSS"}
TRIALS = 200
DRAWS = 32_000


class Study(NamedTuple):
    title: str
    options: dict[str, Any]
    values: dict[str, Any]  # the first lam is the paper's, and is drawn
    samples: list[int]
    has_figure: bool = False
    theories: tuple[str, ...] = ("paper", "finite")
    losses: tuple[str, ...] = tuple(LOSSES)
    trials: int = TRIALS


def irregular_graph() -> nx.Graph:
    """Preferential attachment, with couplings of either sign between 0.1 and 0.3."""
    graph, rng = nx.barabasi_albert_graph(200, 2, seed=1), np.random.default_rng(1)
    nx.set_edge_attributes(
        graph, {edge: rng.choice([-1, 1]) * rng.uniform(0.1, 0.3) for edge in graph.edges}, "weight"
    )
    return graph


def lopsided_graph() -> nx.Graph:
    """Preferential attachment, with mostly positive couplings, and fields that make the prevalences 5% to 50%."""
    graph, rng = nx.barabasi_albert_graph(60, 2, seed=1), np.random.default_rng(1)
    weights = {edge: rng.choice([-1, 1, 1]) * rng.uniform(0.15, 0.35) for edge in graph.edges}
    nx.set_edge_attributes(graph, weights, "weight")
    fields = with_prevalence(
        read_graph(graph), rng.permutation(np.geomspace(0.05, 0.5, 60)), rng, 2**16
    ).fields
    nx.set_node_attributes(graph, dict(zip(graph, np.ravel(fields).tolist(), strict=True)), "field")
    return graph


def rare(prevalence: float) -> Study:
    """A gradient's noise is in proportion to a spin's variance, and so are the two values of lam."""
    lam = [round(share * 4 * prevalence * (1 - prevalence), 3) for share in (0.08, 0.16)]
    values = {"N": 200, "d": 3, "K0": 0.4, "prevalence": prevalence, "lam": lam}
    return Study("random regular graph", {}, values, [200, 800, 3200], theories=("finite",), trials=25)


STUDIES = {
    "regular": Study(
        "random regular graph",
        {},
        {"N": 200, "d": 3, "K0": 0.4, "lam": [0.3, 0.1]},
        [80, 120, 200, 400, 700, 1000],
        True,
    ),
    "grid": Study(
        "15 x 15 grid",
        {"graph": "grid", "signs": "uniform"},
        {"N": 225, "K0": 0.2, "lam": [0.15]},
        [90, 150, 225, 340, 450, 750, 1125],
        True,
    ),
    "irregular": Study(
        "irregular graph", {"graph": irregular_graph()}, {"lam": [0.12]}, [100, 200, 400, 1000]
    ),
    "dense": Study(
        "random regular graph", {}, {"N": 200, "d": 10, "K0": 0.15, "lam": [0.1]}, [100, 400, 1000]
    ),
    **{f"rare{percent}": rare(percent / 100) for percent in (5, 10, 25, 50)},
    "mixed": Study(
        "graph with fields",
        {"graph": lopsided_graph()},
        {"lam": [0.03, 0.08]},
        [200, 800, 3200],
        theories=("finite",),
    ),
    "hinge": Study(
        "random regular graph",
        {},
        {"N": 100, "d": 3, "K0": 0.4, "lam": [0.03, 0.06, 0.2]},
        [50, 100, 200],
        theories=("finite",),
        losses=("Max(0, 1 - y)",),
        trials=30,
    ),
}


def compare(name: str, study: Study) -> None:
    """Print each theory's largest errors, and draw the figure."""
    values = study.values | {"M": study.samples}
    simulated = {
        loss: Ising(loss, **study.options).simulate(**values, trials=study.trials) for loss in study.losses
    }
    measured = pd.concat(simulated.values())
    for theory in study.theories:
        predicted = pd.concat(
            Ising(loss, theory, **study.options).sweep(**values, draws=DRAWS) for loss in study.losses
        )
        if refused := (predicted["status"] != "ok").sum():
            print(f"{name}: {theory} refuses {refused} of {len(predicted)} points", file=sys.stderr)
        errors = [
            (predicted[result] - measured[result]).to_numpy() for result in ("precision", "recall", "exact")
        ]
        relative = (predicted["rss"] / measured["rss"] - 1).to_numpy()
        cells = [f"{error[np.nanargmax(np.abs(error))]:+.3f}" for error in errors]
        print(
            f"| {name} | `{theory}` |",
            " | ".join(cells),
            f"| {relative[np.nanargmax(np.abs(relative))]:+.1%} |",
        )
    noise = (f"{result} {measured[result + '_se'].max():.4f}" for result in ("precision", "recall", "exact"))
    print(f"{name}: the simulation's largest standard errors are", ", ".join(noise), file=sys.stderr)
    if study.has_figure:
        draw(name, study, simulated)


def draw(name: str, study: Study, simulated: dict[str, pd.DataFrame]) -> None:
    values = study.values | {"lam": study.values["lam"][0]}
    N, samples = values["N"], np.geomspace(study.samples[0], study.samples[-1], 16).round()
    with figures.styled(8, 2.7) as figure:
        panels = dict(zip(SHOWN, figure.subplots(1, 3), strict=True))
        for (loss, label), colour, marker, width in zip(
            LOSSES.items(), figures.COLOURS, "os", (2.4, 1.1), strict=False
        ):
            for theory, line in (("finite", "-"), ("paper", ":")):
                curve = Ising(loss, theory, **study.options).sweep(**values, M=samples, draws=DRAWS)
                for result, panel in panels.items():
                    panel.plot(
                        samples / N, curve[result], line, color=colour, lw=width, label=f"{label}, {theory}"
                    )
            points = simulated[loss].query(f"lam == {values['lam']}")
            for result, panel in panels.items():
                style = {"fmt": marker, "color": colour, "mfc": "none", "label": f"{label}, simulation"}
                panel.errorbar(points["M"] / N, points[result], points[result + "_se"], **style)
        for result, panel in panels.items():
            panel.set(xlabel="$M/N$", ylabel=SHOWN[result], xscale="log")
            panel.set_xticks([0.5, 1, 2, 5], ["0.5", "1", "2", "5"])
            panel.minorticks_off()
        panels["precision"].legend(fontsize=7)
        figure.suptitle(f"{study.title}: " + ", ".join(f"{key} = {value}" for key, value in values.items()))
        figures.save(figure, FOLDER / f"ising-{name}.png")


def threshold() -> None:
    """At M = c log N, false positives grow with N below c0 and die out above it."""
    model, values = Ising(), {"d": 3, "K0": 0.4, "lam": 0.3}
    c0 = model.solve(N=200, M=200, **values)["c0"]
    with figures.styled(8, 2.7) as figure:
        panels = figure.subplots(1, 3)
        for share, colour in zip((0.7, 1.0, 1.3), figures.COLOURS, strict=False):

            def point(N: float, share: float = share) -> dict[str, float]:
                return values | {"N": round(N), "M": round(share * c0 * math.log(N))}

            theory = pd.DataFrame(model.solve(**point(N), draws=DRAWS) for N in np.geomspace(100, 1e12, 21))
            trials = {200: 100, 800: 25, 3200: 6}
            measured = pd.concat(model.simulate(**point(N), trials=count) for N, count in trials.items())
            for table, style in (
                (theory, {"label": f"$M = {share:g}\\,c_0 \\log N$"}),
                (measured, {"ls": "", "marker": "o", "mfc": "none"}),
            ):
                false = table["fpr"] * (table["N"] - 1 - values["d"])
                for panel, column in zip(panels, (false, table["precision"], table["recall"]), strict=True):
                    panel.semilogx(table["N"], column, color=colour, **style)
        for panel, label in zip(panels, ("false positives of a node", "precision", "recall"), strict=True):
            panel.set(xlabel="$N$", ylabel=label)
        panels[0].set_yscale("log")
        panels[2].legend(fontsize=7)
        figure.suptitle(
            f"linear loss, d = 3, K0 = 0.4, lam = 0.3, $c_0$ = {c0:.2f}: theory (lines) and simulation (circles)"
        )
        figures.save(figure, FOLDER / "ising-threshold.png")


def whole_graph() -> None:
    """Print the chance that all neighbourhoods are exact, beside its frequency."""
    tree = nx.barabasi_albert_graph(100, 1, seed=1)
    for name, model, values in (
        ("regular", Ising(), {"N": 200, "d": 3, "K0": 0.4, "lam": 0.2, "M": [400, 600, 1000]}),
        ("tree", Ising(graph=tree), {"K0": 0.3, "lam": 0.12, "M": [1400, 2000, 3000]}),
    ):
        table = model.validate(**values, trials=6 * TRIALS)
        print(name, table[["M", "graph_exact", "graph_exact_sim", "graph_exact_se"]].round(3), sep="\n")


def main(names: list[str]) -> None:
    parts: dict[str, Callable[[], None]] = {
        name: partial(compare, name, study) for name, study in STUDIES.items()
    }
    parts |= {"threshold": threshold, "whole": whole_graph}
    if set(names) - set(parts):
        sys.exit(__doc__)
    print("| Graph | Theory | Precision | Recall | `exact` | RSS |\n|---|---|---|---|---|---|")
    for name in names or parts:
        parts[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
