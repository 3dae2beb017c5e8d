"""A drawing of a fitted graph."""

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from symrep.plots import figures

_MOST_LABELS = 60
_LONGEST_LABEL = 24
_MOST_INTERVALS = 50
_MOST_FOR_DISTANCES = 300  # a layout from all graph distances is the tidiest, but slow beyond this many nodes


def draw(graph: nx.Graph, title: str) -> Figure:
    """If the edges were bootstrapped, each is as faint as it is seldom selected, and a panel has their intervals."""
    resampled = [(a, b, edge) for a, b, edge in graph.edges(data=True) if "selected" in edge]
    places = _layout(graph)
    points = np.array(list(places.values()))
    extent = np.ptp(points, axis=0) + 0.5
    is_labelled = len(graph) <= _MOST_LABELS
    couplings = np.array([J for _, _, J in graph.edges(data="J")])
    positive, negative = figures.COLOURS[:2]
    height = 0.9 + 5.6 * min(extent[1] / extent[0], 1.2)
    if resampled:
        height = max(height, 1.6 + 0.15 * min(len(resampled), _MOST_INTERVALS))
    with figures.styled(11.5 if resampled else 6.5, height) as figure:
        if resampled:
            axes, beside = figure.subplots(1, 2, width_ratios=[2, 1])
            _draw_intervals(beside, resampled)
        else:
            axes = figure.subplots()
        strength = np.abs(couplings) / np.abs(couplings).max(initial=1e-300)
        lines = LineCollection(
            [(places[a], places[b]) for a, b in graph.edges],
            colors=[_colour(edge) for *_, edge in graph.edges(data=True)],
            linewidths=(0.4 + 3 * strength) * min(1, (_MOST_LABELS / len(graph)) ** 0.5),
        )
        axes.add_collection(lines)
        axes.scatter(points[:, 0], points[:, 1], s=min(12, 2000 / len(graph)), c="0.2", zorder=2)
        box = {"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": "0.6", "linewidth": 0.6}
        for name in graph if is_labelled else ():
            label = figures.printable(name, _LONGEST_LABEL)
            x, y = places[name]
            axes.text(x, y, label, ha="center", va="center", size=8, bbox=box, parse_math=False)
        keys = [Line2D([], [], color=colour, linewidth=2) for colour in (positive, negative)]
        labels = ["J > 0", "J < 0"]
        if resampled:
            keys.append(Line2D([], [], color=_colour({"J": 1, "selected": 0.5}), linewidth=2))
            labels.append("selected in half of the resamples")
        figure.legend(keys, labels, loc="outside lower center", ncols=len(keys))
        axes.set(title=title, aspect="equal")
        axes.update_datalim([points.min(axis=0) - 0.15, points.max(axis=0) + 0.15])  # room for the labels
        axes.margins(0.05)
        axes.set_axis_off()
    return figure


def _colour(edge: dict[str, float]) -> tuple[float, float, float, float]:
    return to_rgba(figures.COLOURS[0 if edge["J"] > 0 else 1], max(edge.get("selected", 1.0) ** 2, 0.08))


def _draw_intervals(axes: Axes, edges: list[tuple[str, str, dict[str, float]]]) -> None:
    """The strongest edges' unshrunken couplings, with their chances of selection on the right."""
    shown = sorted(edges, key=lambda edge: -abs(np.nan_to_num(edge[2]["J_refit"])))[:_MOST_INTERVALS]
    numbers = [edge for *_, edge in shown]
    rows, colours = np.arange(len(shown)), [_colour({"J": edge["J"]}) for edge in numbers]
    centres, lows, highs = ([edge[name] for edge in numbers] for name in ("J_refit", "low", "high"))
    axes.axvline(0, color="0.6", linewidth=0.6)
    axes.hlines(rows, lows, highs, colors=colours)
    axes.scatter(centres, rows, s=12, c=colours)
    names = [" - ".join(figures.printable(name, _LONGEST_LABEL) for name in (a, b)) for a, b, _ in shown]
    axes.set_yticks(rows, names, size=7, parse_math=False)
    chances = axes.secondary_yaxis("right")
    chances.set_yticks(rows, [f"{edge['selected']:.0%}" for edge in numbers], size=7)
    chances.set_ylabel("selected")
    title = f"the strongest {len(shown)} edges" if len(shown) < len(edges) else ""
    axes.set(xlabel="J_refit and its 95% interval", ylim=(len(shown) - 0.3, -0.7), title=title)


def _layout(graph: nx.Graph) -> dict[str, np.ndarray]:
    """The components in rows, from the largest to the smallest."""
    order = {name: position for position, name in enumerate(graph)}
    places: dict[str, np.ndarray] = {}
    width = len(graph) ** 0.5
    left = top = bottom = 0.0
    for members in sorted(nx.connected_components(graph), key=len, reverse=True):
        names = sorted(members, key=order.__getitem__)
        numbers = {name: k for k, name in enumerate(names)}
        part = nx.empty_graph(len(names))
        part.add_edges_from((numbers[a], numbers[b]) for a, b in graph.edges(names))
        points = _arrange(part)
        points -= points.min(axis=0)
        points *= min(1.3 * len(names) ** 0.5, len(names) - 1) * 0.7 / max(points.max(), 1e-9)
        if left + points[:, 0].max() > width:
            left, top = 0.0, bottom
        places |= dict(zip(names, (left, top) + points * (1, -1), strict=True))
        left, bottom = left + points[:, 0].max() + 0.7, min(bottom, top - points[:, 1].max() - 0.4)
    return places


def _arrange(part: nx.Graph) -> np.ndarray:
    """Points for the nodes 0, 1, ... of a connected graph."""
    if len(part) < 3:
        return np.array([(k, 0.0) for k in part])
    if len(part) > _MOST_FOR_DISTANCES:
        return np.array(list(nx.spring_layout(part, seed=0).values()))
    # Classical scaling of the distances gives an untangled start, with its long axis level.
    centring = np.eye(len(part)) - 1 / len(part)
    sizes, axes = np.linalg.eigh(-centring @ nx.floyd_warshall_numpy(part) ** 2 @ centring / 2)
    start = (axes * np.sqrt(np.abs(sizes)))[:, [-1, -2]] + np.random.default_rng(0).normal(
        0, 0.05, (len(part), 2)
    )
    return np.array(list(nx.kamada_kawai_layout(part, pos=dict(enumerate(start))).values()))
