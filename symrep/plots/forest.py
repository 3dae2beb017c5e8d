"""The forest plot of a Cox fit."""

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.figure import Figure

from symrep.plots import figures

_LONGEST_NAME = 32
_LARGEST_RATIO = 1e5


def forest(table: pd.DataFrame, units: np.ndarray, columns: int, eta: float) -> Figure:
    """`table` holds the rows to draw, out of `columns`."""
    logs = table[["coef", "debiased", "lower", "upper"]].to_numpy().T * units
    with np.errstate(over="ignore"):
        ratios = np.exp(logs)
    clipped = np.clip(ratios, 1 / _LARGEST_RATIO, _LARGEST_RATIO)
    # An infinite end is drawn as an arrowhead, just past everything finite.
    finite = np.append(clipped[np.isfinite(logs)], 1.0)
    ridge, debiased, lower, upper = np.clip(clipped, finite.min() / 2, finite.max() * 2)
    rows, has_intervals = np.arange(len(table)), np.isfinite(lower).any()
    names = [figures.printable(name, _LONGEST_NAME) for name in table["name"]]
    with figures.styled(6.4, 1.5 + 0.19 * len(table)) as figure:
        axes = figure.subplots()
        axes.axvline(1, color="0.6", linewidth=0.8)
        axes.plot(ridge, rows, "x", color=figures.COLOURS[1], label=f"ridge fit, $\\eta$ = {eta:g}", zorder=3)
        if has_intervals:
            label, colour = "de-biased, with 95% interval", figures.COLOURS[0]
            axes.hlines(rows, lower, upper, color=colour)
            axes.plot(np.where(np.isinf(logs[1]), np.nan, debiased), rows, "s", color=colour, label=label)
            for ends, is_open, head in (lower, np.isinf(logs[2]), "<"), (upper, np.isinf(logs[3]), ">"):
                axes.plot(ends[is_open], rows[is_open], head, color=colour)
            texts = [
                f"{ratio:.3g}  ({low:.3g} to {high:.3g})" if np.isfinite(low) else "-"
                for ratio, low, high in ratios[1:].T
            ]
            side = axes.secondary_yaxis("right")
            side.set_yticks(rows, texts, fontsize=8)
            side.tick_params(length=0)
            side.spines["right"].set_visible(False)
        axes.set_xscale("log")
        decades = np.ptp(np.log10(axes.get_xlim()))
        steps = (1, 1.5, 2, 3, 5, 7) if decades < 1.5 else (1, 2, 5) if decades < 3 else (1,)
        axes.xaxis.set_major_locator(
            ticker.MaxNLocator(6) if decades < 0.6 else ticker.LogLocator(subs=steps)
        )
        axes.xaxis.set_major_formatter("{x:.12g}")
        axes.xaxis.set_minor_locator(ticker.NullLocator())
        axes.set_xlabel("hazard ratio, per standard deviation or between two values")
        axes.set_yticks(rows, names, parse_math=False)
        axes.set_ylim(len(table) - 0.4, -0.6)
        if len(table) < columns:
            axes.set_title(f"The {len(table)} clearest of {columns} columns")
        figure.legend(loc="outside upper center", ncols=2)
    return figure
