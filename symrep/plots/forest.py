"""The forest plot of a regression."""

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symrep.plots import figures

_LONGEST_NAME = 32
_LARGEST_RATIO = 1e5


def forest(table: pd.DataFrame, units: np.ndarray, columns: int, fit_label: str, ratio: str | None) -> Figure:
    """`table` holds the rows to draw, out of `columns`. They are drawn as exponentials if those are a `ratio`."""
    effects = table[["coef", "debiased", "lower", "upper"]].to_numpy().T * units
    limit = np.log(_LARGEST_RATIO) if ratio else np.inf
    # An infinite end is drawn as an arrowhead, just past everything finite.
    finite = np.append(np.clip(effects[np.isfinite(effects)], -limit, limit), 0.0)
    margin = np.log(2) if ratio else 0.2 * np.ptp(finite)
    drawn = np.clip(effects, max(finite.min() - margin, -limit), min(finite.max() + margin, limit))
    with np.errstate(over="ignore"):
        printed, (fitted, debiased, lower, upper) = np.exp([effects, drawn]) if ratio else (effects, drawn)
    rows, has_intervals = np.arange(len(table)), np.isfinite(lower).any()
    names = [figures.printable(name, _LONGEST_NAME) for name in table["name"]]
    with figures.styled(6.4, 1.5 + 0.19 * len(table)) as figure:
        axes = figure.subplots()
        axes.axvline(1 if ratio else 0, color="0.6", linewidth=0.8)
        axes.plot(fitted, rows, "x", color=figures.COLOURS[1], label=fit_label, zorder=3)
        if has_intervals:
            label, colour = "de-biased, with 95% interval", figures.COLOURS[0]
            axes.hlines(rows, lower, upper, color=colour)
            axes.plot(np.where(np.isinf(effects[1]), np.nan, debiased), rows, "s", color=colour, label=label)
            for ends, is_open, head in (lower, np.isinf(effects[2]), "<"), (upper, np.isinf(effects[3]), ">"):
                axes.plot(ends[is_open], rows[is_open], head, color=colour)
            texts = [
                "-" if np.isnan(low) else f"{middle:.3g}  ({low:.3g} to {high:.3g})"
                for middle, low, high in printed[1:].T
            ]
            side = axes.secondary_yaxis("right")
            side.set_yticks(rows, texts, fontsize=8)
            side.tick_params(length=0)
            side.spines["right"].set_visible(False)
        if ratio:
            _use_log_scale(axes)
        axes.set_xlabel(f"{ratio or 'effect'}, per standard deviation or between two values")
        axes.set_yticks(rows, names, parse_math=False)
        axes.set_ylim(len(table) - 0.4, -0.6)
        if len(table) < columns:
            axes.set_title(f"The {len(table)} clearest of {columns} columns")
        figure.legend(loc="outside upper center", ncols=2)
    return figure


def _use_log_scale(axes: Axes) -> None:
    axes.set_xscale("log")
    decades = np.ptp(np.log10(axes.get_xlim()))
    steps = (1, 1.5, 2, 3, 5, 7) if decades < 1.5 else (1, 2, 5) if decades < 3 else (1,)
    axes.xaxis.set_major_locator(ticker.MaxNLocator(6) if decades < 0.6 else ticker.LogLocator(subs=steps))
    axes.xaxis.set_major_formatter("{x:.12g}")
    axes.xaxis.set_minor_locator(ticker.NullLocator())
