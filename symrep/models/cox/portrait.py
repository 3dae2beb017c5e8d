"""The figure of one solved point: the fitted cumulative hazard against the true one, or a study's power."""

from collections.abc import Callable, Mapping
from statistics import NormalDist
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from symrep.models.cox.planning import rows_of
from symrep.plots import figures


def portrait(table: Mapping[str, np.ndarray], shown: Mapping[str, float]) -> Figure:
    """`table` has the columns t, Lambda0 and Lambda, and `shown` are the parameters for the title."""
    times, true, fitted = table["t"], table["Lambda0"], table["Lambda"]
    with figures.styled(6.6, 2.9) as figure:
        in_time, against = figure.subplots(1, 2)
        for axes, x in ((in_time, times), (against, true)):
            axes.plot(x, fitted, label="fitted")
            axes.plot(x, true, "--", color="0.4", label="true")
        in_time.set(xlabel="time $t$", ylabel="cumulative baseline hazard", xlim=(0, None), ylim=(0, None))
        in_time.legend()
        against.set(xscale="log", yscale="log", xlabel=r"true $\Lambda_0(t)$", ylabel=r"fitted $\Lambda(t)$")
        _add_title(figure, shown)
    return figure


def power_curve(tabulate: Callable[..., Mapping[str, Any]], point: Mapping[str, float]) -> Figure:
    """The power against the number of rows, on either side of this study's, beside Schoenfeld's formula."""
    p, rows, normal = point["p"], round(rows_of(point)), NormalDist()
    shown = {name: value for name, value in point.items() if name not in ("N", "zeta", "t")}
    sizes = np.unique(np.rint([rows, *np.linspace(p, 2 * rows - p, 60)]))
    table, [own] = tabulate(**shown, N=sizes), np.flatnonzero(sizes == rows)
    z_scores = abs(point["effect"]) * np.sqrt(sizes * (1 - table["censored"][own]))
    classical = [sum(normal.cdf(normal.inv_cdf(0.025) + side) for side in (z, -z)) for z in z_scores]
    with figures.styled(4.8, 3.1) as figure:
        axes, power = figure.subplots(), table["power"][own]
        [line] = axes.plot(sizes, table["power"], label="fit cox")
        axes.plot(sizes, classical, "--", color="0.4", label="Schoenfeld's formula")
        axes.plot(rows, power, "o", color=line.get_color(), label=f"{power:.2f} at N = {rows}")
        axes.set(xlabel="rows $N$", ylabel="power", xlim=(0, None), ylim=(0, 1))
        axes.legend(loc="best")
        _add_title(figure, shown)
    return figure


def _add_title(figure: Figure, shown: Mapping[str, float]) -> None:
    figure.suptitle(", ".join(f"{name} = {value:g}" for name, value in shown.items()), parse_math=False)
