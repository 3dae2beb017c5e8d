"""A trace's results against its parameter: a line for each branch, dashed where it is unstable, and its events."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from symrep.parameters import Column, Record
from symrep.plots.panels import (
    Plottable,
    add_legend,
    is_wide,
    label,
    numbers,
    panels,
    series_colours,
    set_scales,
    settings,
)
from symrep.plots.results import shown_results
from symrep.tables.records import standing

_LINES: dict[str, dict[str, Any]] = {
    "dominant": {"linewidth": 1.9},
    "stable": {"linewidth": 1.5},
    "metastable": {"linewidth": 1.1, "alpha": 0.65},
    "unstable": {"linewidth": 1.0, "alpha": 0.8, "linestyle": (0, (3, 2))},
    "solved": {},
}
_MARKERS = {"fold": "o", "onset": "s", "crossing": "D", "instability": "^"}
_MARKER_STYLE: dict[str, Any] = {
    "linestyle": "",
    "color": "black",
    "mfc": "white",
    "mew": 0.9,
    "markersize": 4.5,
}
_BETWEEN = 6  # points that are drawn for each step of a branch


def plot(
    model: Plottable,
    records: Sequence[Record],
    along: str,
    varied: list[str],
    fixed: Record,
    results: Sequence[str],
) -> Figure:
    """`varied` names the other parameters that tell several traces apart."""
    shown = shown_results(model, records, results, [])
    traces = {
        key: list(rows) for key, rows in itertools.groupby(records, lambda r: tuple(r[x] for x in varied))
    }
    colours = dict(zip(traces, series_colours(len(traces)), strict=True))
    with panels(model, fixed, len(shown)) as (figure, each):
        for axes, name in zip(each, shown, strict=True):
            low, high = np.sort(numbers(records, along))[[0, -1]]
            spread = np.geomspace(low, high, 3) if is_wide(low, high) else np.array([low, high])
            set_scales(axes, spread, _of_stable(records, name))
            for key, rows in traces.items():
                for _, branch in itertools.groupby(rows, lambda row: row["branch"]):
                    _draw_branch(axes, list(branch), along, name, colours[key])
            for kind, marker in _MARKERS.items():
                events = [row for row in records if row["event"] == kind]
                axes.plot(
                    numbers(events, along), numbers(events, name), marker=marker, zorder=3, **_MARKER_STYLE
                )
            for value in {row[along] for row in records if row["event"] == "crossing" and not varied}:
                axes.axvline(value, color="0.6", linewidth=0.6, linestyle=":", zorder=1)
            axes.set(xlabel=label(along), ylabel=label(name))
        add_legend(figure, _keys(records, varied, colours))
    return figure


def _of_stable(records: Sequence[Record], name: str) -> Column:
    return numbers([record for record in records if record["stable"]] or records, name)


def _draw_branch(axes: Axes, rows: list[Record], along: str, name: str, colour: Any) -> None:
    points = np.column_stack([numbers(rows, along), numbers(rows, name)])
    curve, first = _smoothed(points, [scale == "log" for scale in (axes.get_xscale(), axes.get_yscale())]), 0
    for kind, steps in itertools.groupby(itertools.starmap(standing, itertools.pairwise(rows))):
        last = first + len(list(steps))
        axes.plot(*curve[_BETWEEN * first : _BETWEEN * last + 1].T, color=colour, **_LINES[kind])
        first = last


def _smoothed(points: np.ndarray, are_logarithmic: list[bool]) -> np.ndarray:
    """Akima's curve through the points, which does not overshoot a corner. It is straight beside a gap."""
    from scipy.interpolate import Akima1DInterpolator

    with np.errstate(all="ignore"):
        scaled = np.where(are_logarithmic, np.log(points), points)
    steps = np.arange(_BETWEEN * (len(points) - 1) + 1) / _BETWEEN
    if len(points) < 4 or not np.isfinite(scaled).all():
        return np.column_stack([np.interp(steps, np.arange(len(points)), column) for column in points.T])
    sides = np.diff(scaled, axis=0) / np.maximum(np.ptp(scaled, axis=0), 1e-300)
    lengths = np.concatenate([[0.0], np.cumsum(np.hypot(*sides.T) + 1e-9)])
    curve = Akima1DInterpolator(lengths, scaled)(np.interp(steps, np.arange(len(points)), lengths))
    return np.where(are_logarithmic, np.exp(curve * are_logarithmic), curve)


def _keys(records: Sequence[Record], varied: list[str], colours: dict[tuple[Any, ...], Any]) -> list[Line2D]:
    kinds = {standing(a, b) for a, b in itertools.pairwise(records) if a["branch"] == b["branch"]}
    colour = "0.3" if varied else colours[()]
    keys = [
        Line2D([], [], color=x, label=settings(dict(zip(varied, key, strict=True))))
        for key, x in colours.items()
        if varied
    ]
    keys += [
        Line2D([], [], color=colour, label=kind, **style)
        for kind, style in _LINES.items()
        if kind in kinds and len(kinds) > 1
    ]
    events = {record["event"] for record in records}
    return keys + [
        Line2D([], [], marker=x, label=kind, **_MARKER_STYLE)
        for kind, x in _MARKERS.items()
        if kind in events
    ]
