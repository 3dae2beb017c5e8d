"""The figure of one solved point: the fitted cumulative hazard against the true one."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from symrep.models.cox.timeline import FollowUp, Timeline
from symrep.parameters import Record
from symrep.plots import figures

if TYPE_CHECKING:
    from symrep.models.cox.model import Cox

_SHOWN_TAIL = 0.02  # the share of the events left out at either end


def portrait(model: Cox, point: Record) -> Figure:
    given = {name: value for name, value in point.items() if name not in ("t", "p")}
    follow_up = FollowUp.at(given)
    timeline = Timeline(model.solve(**given)["S_tilde"], follow_up, resolve_hazard=False)
    first, last = timeline.span(_SHOWN_TAIL)
    times = np.exp(np.linspace(first, last, 120, endpoint=False) / follow_up.shape)
    table = model.tabulate(**given, t=times)
    true, fitted = table["Lambda0"], table["Lambda"]

    with figures.styled(6.6, 2.9) as figure:
        in_time, against = figure.subplots(1, 2)
        for axes, x in ((in_time, times), (against, true)):
            axes.plot(x, fitted, label="fitted")
            axes.plot(x, true, "--", color="0.4", label="true")
        in_time.set(xlabel="time $t$", ylabel="cumulative baseline hazard", xlim=(0, None), ylim=(0, None))
        in_time.legend()
        against.set(xscale="log", yscale="log", xlabel=r"true $\Lambda_0(t)$", ylabel=r"fitted $\Lambda(t)$")
        shown = [name for name, value in given.items() if value != model.parameters[name].default]
        figure.suptitle(", ".join(f"{name} = {given[name]:g}" for name in shown), parse_math=False)
    return figure
