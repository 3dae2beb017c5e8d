"""Results over two ranges of parameters, as heat maps with contours."""

from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib import colors
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from symrep.parameters import Column, Record
from symrep.plots.panels import (
    Plottable,
    add_legend,
    is_logarithmic,
    label,
    make_logarithmic,
    numbers,
    panels,
)

_FEWEST_EVEN, _FEWEST_UNEVEN = 5, 8  # values of a parameter. Fewer read better as curves


def is_a_range(values: Column) -> bool:
    values = np.unique(values[np.isfinite(values)])
    if len(values) < _FEWEST_EVEN:
        return False
    steps = np.diff(np.log(values) if is_logarithmic(values) else values)
    return len(values) >= _FEWEST_UNEVEN or bool(np.ptp(steps) < 0.2 * steps.mean())


def plot(
    model: Plottable,
    records: Sequence[Record],
    varied: tuple[str, str],
    fixed: Record,
    results: Sequence[str],
) -> Figure:
    """A point without a result is grey, and one whose solution is not the dominant one is dotted."""
    (x, columns), (y, rows) = (np.unique(numbers(records, name), return_inverse=True) for name in varied)
    with panels(model, fixed, len(results), width=3.4) as (figure, each):
        for axes, name in zip(each, results, strict=True):
            heights = np.full((len(y), len(x)), np.nan)
            heights[rows, columns] = numbers(records, name)
            colour_map, norm = _colouring(heights[np.isfinite(heights)])
            shading = matplotlib.colormaps[colour_map].with_extremes(bad="0.85")
            mesh = axes.pcolormesh(_edges(x), _edges(y), heights, cmap=shading, norm=norm, rasterized=True)
            bar = figure.colorbar(mesh, ax=axes, label=label(name))
            if levels := [level for level in bar.get_ticks() if 1e-6 < norm(level) < 1 - 1e-6]:
                # A phase where a result is 0 but for rounding has no contour.
                axes.contour(
                    x,
                    y,
                    np.where(abs(heights) < 1e-10 * np.nanmax(abs(heights)), np.nan, heights),
                    levels,
                    colors="white",
                    linewidths=0.5,
                    alpha=0.6,
                    linestyles="solid",
                )
            beaten = [record for record in records if record.get("dominant") is False]
            axes.plot(*(numbers(beaten, along) for along in varied), ".", color="black", markersize=1.2)
            for which, values in (("x", x), ("y", y)):
                if is_logarithmic(values):
                    make_logarithmic(axes, which, values)
            axes.set(xlabel=label(varied[0]), ylabel=label(varied[1]), xlim=x[[0, -1]], ylim=y[[0, -1]])
        if beaten:
            add_legend(
                figure, [Line2D([], [], ls="", marker=".", color="black", label="not the dominant solution")]
            )
    return figure


def _colouring(heights: Column) -> tuple[str, colors.Normalize]:
    low, high = (heights.min(), heights.max()) if len(heights) else (0.0, 1.0)
    if low < 0 < high and 0.1 < -low / high < 10:
        return "RdBu_r", colors.Normalize(-max(high, -low), max(high, -low))
    if low > 0 and high > 30 * low and not 0.5 < high <= 1:
        return "viridis", colors.LogNorm(max(low, 1e-12 * high), high)
    return "viridis", colors.Normalize(low, high)


def _edges(values: Column) -> Column:
    between = np.sqrt(values[1:] * values[:-1]) if is_logarithmic(values) else (values[1:] + values[:-1]) / 2
    return np.concatenate([values[:1], between, values[-1:]])
