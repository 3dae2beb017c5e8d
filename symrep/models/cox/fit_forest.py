"""The forest plot of a Cox fit."""

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.figure import Figure

from symrep import figures

_LONGEST_NAME = 32
_LARGEST_RATIO = 1e5


def forest(table: pd.DataFrame, units: np.ndarray, columns: int, eta: float) -> Figure:
    """`table` holds the rows to draw, out of `columns`."""
    logs = table[["coef", "debiased", "lower", "upper"]].to_numpy().T * units
    with np.errstate(over="ignore"):
        ratios = np.exp(logs)
    ridge, debiased, lower, upper = np.clip(ratios, 1 / _LARGEST_RATIO, _LARGEST_RATIO)
    rows, has_intervals = np.arange(len(table)), np.isfinite(lower).any()
    names = [figures.printable(name, _LONGEST_NAME) for name in table["name"]]
    with figures.styled(6.4, 1.5 + 0.19 * len(table)) as figure:
        axes = figure.subplots()
        axes.axvline(1, color="0.6", linewidth=0.8)
        axes.plot(ridge, rows, "x", color=figures.COLOURS[1], label=f"ridge fit, $\\eta$ = {eta:g}", zorder=3)
        if has_intervals:
            errors = (debiased - lower, upper - debiased)
            label = "de-biased, with 95% interval"
            axes.errorbar(debiased, rows, xerr=errors, fmt="s", color=figures.COLOURS[0], label=label)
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
