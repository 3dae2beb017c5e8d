"""Predicted densities over a simulation's histograms. Atoms are stems, on a scale of their own."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from symrep.parameters import Record
from symrep.plots.figures import COLOURS
from symrep.plots.panels import Plottable, add_legend, panels, plain

_DENSITY, _ATOM, _HISTOGRAM = COLOURS[0], COLOURS[1], "#C4DDEE"
_TAIL = 0.002  # of the density, left out on each side
_FENCE = 5  # in interquartile ranges: how far a heavy tail is shown
_LEAST_ATOM = 0.002  # that the view is widened for
_HEADROOM = 1.12
_DOT: dict[str, Any] = {"color": _ATOM, "ls": "", "marker": "o", "markersize": 4.5}
_RING: dict[str, Any] = _DOT | {"mfc": "none", "markersize": 9, "markeredgewidth": 0.9}


class Drawn(Protocol):
    """What a figure needs of a `study.distributions.distribution.Distribution`."""

    name: str
    meaning: str
    atoms: dict[float, float]
    grid: Any
    simulated: Any


def plot(model: Plottable, point: Record, laws: Sequence[Drawn]) -> Figure:
    with panels(model, point, len(laws), width=3.9) as (figure, each):
        figure.set_figheight(figure.get_figheight() + 0.4)
        for axes, law in zip(each, laws, strict=True):
            view = _view(law)
            _draw_density(axes, law, view)
            if law.atoms:
                _draw_atoms(axes.twinx(), law)
            axes.set(xlim=view, xlabel=plain(law.meaning or law.name), ylabel="density")
        add_legend(figure, _keys(laws), columns=2 * len(laws))
    return figure


def _spread_part(law: Drawn) -> np.ndarray:
    """The distribution function on the grid, without the atoms."""
    return np.cumsum([0.0, *(np.diff(law.grid.cdf) * (np.diff(law.grid.x) > 0))])


def _view(law: Drawn) -> tuple[float, float]:
    places, chances = [x for x, mass in law.atoms.items() if mass > _LEAST_ATOM], _spread_part(law)
    if chances[-1] > 1e-5:
        low, lower, upper, high = np.interp([_TAIL, 0.25, 0.75, 1 - _TAIL], chances / chances[-1], law.grid.x)
        places += [max(low, lower - _FENCE * (upper - lower)), min(high, upper + _FENCE * (upper - lower))]
    low, high = min(places), max(places)
    margin = 0.05 * (high - low) or 1.0
    return low - margin, high + margin


def _draw_density(axes: Axes, law: Drawn, view: tuple[float, float]) -> None:
    x, density, _ = law.grid
    edges = _edges(law, view)
    # A pole would flatten the rest, so the view reaches little above the tallest bin that is expected.
    tallest = (np.diff(np.interp(edges, x, _spread_part(law))) / np.diff(edges)).max()
    top = min(density[(view[0] <= x) & (x <= view[1])].max(), 2 * tallest)
    if law.simulated:
        values = law.simulated.values
        counts, _ = np.histogram(values[~np.isin(values, list(law.atoms))], edges)
        heights = counts / len(values) / np.diff(edges)
        axes.bar(edges[:-1], heights, np.diff(edges), align="edge", color=_HISTOGRAM, ec="white", lw=0.4)
        top = max(top, heights.max())
    else:
        axes.fill_between(x, np.minimum(density, 2 * top), color=_HISTOGRAM, alpha=0.5, linewidth=0)
    axes.plot(np.pad(x, 1, "edge"), np.pad(np.minimum(density, 2 * top), 1), color=_DENSITY)
    # The tallest atom rises above the density, so that it is not read on the density's scale.
    axes.set_ylim(0, _HEADROOM * top * (1.25 if law.atoms else 1) or 1)


def _edges(law: Drawn, view: tuple[float, float]) -> np.ndarray:
    """Of bins that are about equally wide, and that do not straddle a jump."""
    x = law.grid.x
    count = len(law.simulated.values) * _spread_part(law)[-1] if law.simulated else np.inf
    width = (view[1] - view[0]) / np.clip(2.5 * count ** (1 / 3), 15, 70)
    cuts = [view[0]]
    for place in x[1:][np.diff(x) == 0]:
        cuts += [place] * bool(cuts[-1] + width / 2 < place < view[1] - width / 2)
    pieces = zip(cuts, [*cuts[1:], view[1]], strict=True)
    return np.unique(
        np.concatenate([np.linspace(a, b, 1 + max(1, round((b - a) / width))) for a, b in pieces])
    )


def _draw_atoms(axes: Axes, law: Drawn) -> None:
    places, masses = list(law.atoms), list(law.atoms.values())
    axes.vlines(places, 0, masses, color=_ATOM)
    axes.plot(places, masses, **_DOT)
    if law.simulated:
        masses = masses + (simulated := list(law.simulated.atoms.values()))
        axes.plot(places, simulated, **_RING)
    axes.set_ylim(0, _HEADROOM * max(masses))
    axes.set_ylabel("mass of an atom", color=_ATOM)
    axes.tick_params(axis="y", colors=_ATOM)
    axes.spines["right"].set(visible=True, color=_ATOM)


def _keys(laws: Sequence[Drawn]) -> list[Any]:
    is_simulated, has_atoms = bool(laws[0].simulated), any(law.atoms for law in laws)
    keys = [
        (is_simulated or has_atoms, Line2D([], [], color=_DENSITY, label="predicted density")),
        (is_simulated, Patch(color=_HISTOGRAM, label="simulation")),
        (has_atoms, Line2D([], [], label="predicted atom", **_DOT)),
        (is_simulated and has_atoms, Line2D([], [], label="simulated atom", **_RING)),
    ]
    return [key for is_shown, key in keys if is_shown]
