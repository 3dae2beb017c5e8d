"""The figure of one solved point: the fitted cumulative hazard against the true one."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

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
        figure.suptitle(", ".join(f"{name} = {value:g}" for name, value in shown.items()), parse_math=False)
    return figure
