"""Results against the parameter that varies: theory as lines, simulation as points with error bars."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from symrep.errors import InputError
from symrep.parameters import Record, as_number, unknown
from symrep.plots import heat
from symrep.plots.panels import (
    Plottable,
    add_legend,
    label,
    numbers,
    panels,
    plain,
    series_colours,
    set_scales,
    settings,
)
from symrep.tables import output
from symrep.tables.records import misses

_LIMITED = ("mse", "test_error")  # the results that no estimator can have below the Bayes limit


def plot(
    model: Plottable,
    records: Sequence[Record],
    results: Sequence[str] = (),
    curve: Sequence[Record] = (),
    found: Sequence[str] = (),
    against: str | None = None,
) -> Figure:
    """`curve` is the theory at more points, to draw it smoothly. `found` names any parameters searched for.

    With a result to plot `against`, each curve is the path that the varied parameter traces.
    """
    names = output.names(records)
    validated, simulated = "agrees" in names, "residual" not in names
    across, others, fixed = layout(model, records, found)
    records = [record | {across: as_number(record[across])} for record in records]
    shown = shown_results(model, records, results, list(found))
    if against:
        shown_results(model, records, [against], list(found))  # for its refusal
        if not (shown := [name for name in shown if name != against]):
            raise InputError(f"choose another result to plot against {against}")
    series = list(dict.fromkeys(tuple(record[name] for name in others) for record in records))
    limits = [name for name in shown if name in _LIMITED and f"{name}_bayes" in names]
    if "mse_bayes" in names and (against or not limits):
        raise InputError(f"the Bayes limit is drawn for {' or '.join(_LIMITED)}, against a parameter")
    is_single = not (found or against or validated or simulated or limits) and len(records) == len(
        {(r[across], *(r[n] for n in others)) for r in records}
    )
    if (
        is_single
        and len(others) == 1
        and all(heat.is_a_range(numbers(records, x)) for x in (across, *others))
    ):
        return heat.plot(model, records, (across, others[0]), fixed, shown)
    colours = series_colours(len(series))
    limits_differ = len({(r[across], str(r.get("mse_bayes"))) for r in records}) > len(
        {r[across] for r in records}
    )
    with panels(model, fixed, len(shown)) as (figure, each):
        for axes, name in zip(each, shown, strict=True):
            for key, colour in zip(series, colours, strict=False):
                points, line = (
                    [r for r in some if tuple(r[n] for n in others) == key] for some in (records, curve)
                )
                if not simulated:
                    _draw_theory(axes, line or points, across, name, colour, against)
                if simulated or validated:
                    _draw_simulation(axes, points, across, name, "_sim" * validated, colour, against)
                if name in limits:
                    _draw_limit(axes, line or points, across, name, colour if limits_differ else "0.2")
            along = f"{label(against)}, as {label(across)} varies" if against else label(across)
            axes.set(xlabel=along, ylabel=label(name))
            heights = np.append(
                numbers(records, name), numbers(records, f"{name}_bayes") if name in limits else []
            )
            set_scales(axes, numbers(records, against or across), heights, is_result=bool(against))
        keys = [
            Line2D([], [], color=colour, label=settings(dict(zip(others, key, strict=True))))
            for key, colour in zip(series, colours, strict=False)
            if others
        ]
        if validated:
            keys += _validation_keys(colours[0] if len(series) == 1 else "0.3", records, shown)
        if limits:
            keys += _limit_keys(records, limits)
        add_legend(figure, keys)
    return figure


def layout(
    model: Plottable, records: Sequence[Record], found: Sequence[str] = ()
) -> tuple[str, list[str], Record]:
    """The parameter to plot against, those that tell the curves apart, and the values of the rest."""
    given = [name for name in model.parameters if name in records[0] and name not in found]
    if not given:
        raise InputError("there is no parameter to plot against")
    counts = {name: len({record[name] for record in records}) for name in given}
    across = max(given, key=counts.__getitem__)
    fixed = {name: records[0][name] for name in given if counts[name] == 1 and name != across}
    return across, [name for name in given if name != across and name not in fixed], fixed


def shown_results(
    model: Plottable, records: Sequence[Record], chosen: Sequence[str], found: list[str]
) -> list[str]:
    names = output.names(records)
    suffix = "_sim" if "agrees" in names else "" if "residual" in names else "_se"
    known = [*model.results, "free_energy", *(name[:-3] for name in names if name.endswith("_se"))]
    known = [name for name in dict.fromkeys(known) if name in names and not name.endswith("_theory")]
    for name in chosen:
        if name not in known + found:
            raise InputError(unknown("result", name, known))
    drawn = [name for name in known if np.isfinite(numbers(records, name + suffix)).any()]
    drawn = [name for name in drawn if name != "free_energy"] or drawn
    usual = [name for name in model.plotted or model.headline if name in drawn] or drawn
    if found and len(records) > 1:  # what the search has fixed would be a flat line
        usual = [name for name in usual if _varies(numbers(records, name))]
    failed = [name for name in drawn if name not in usual and any(misses(r, name) for r in records)]
    if not (shown := list(dict.fromkeys(found + (list(chosen) or usual + failed)))):
        raise InputError("there is nothing to plot: no point has a result")
    return shown


def _varies(values: np.ndarray) -> bool:
    values = values[np.isfinite(values)]
    return len(values) < 2 or not np.allclose(values, values[0], rtol=1e-7, atol=0)


def _draw_theory(
    axes: Axes, records: Sequence[Record], across: str, name: str, colour: Any, against: str | None
) -> None:
    is_numeric = not isinstance(records[0][across], str)
    records = sorted(records, key=lambda record: record[across]) if is_numeric else records
    x, y = _positions(records, across), numbers(records, name)
    has_several = len(set(x)) < len(x) and "stable" in records[0]
    x = numbers(records, against).tolist() if against else x
    if has_several:  # solutions at a point, of which the unstable ones are open
        faces = [colour if record["stable"] else "white" for record in records]
        axes.scatter(x, y, s=12, facecolors=faces, edgecolors=colour, linewidths=0.8)
    elif is_numeric and np.isfinite(y).sum() > 1:
        axes.plot(x, y, color=colour)
        spread = numbers(records, name + "_theory_se")
        axes.fill_between(x, y - spread, y + spread, color=colour, alpha=0.2, linewidth=0)
    else:
        axes.plot(x, y, "_", color=colour, markersize=14, markeredgewidth=1.4)
        # With no curve to set the scale, the tolerance does.
        axes.errorbar(
            x, y, numbers(records, name + "_tolerance"), fmt="none", color=colour, alpha=0.15, lw=14
        )


def _draw_limit(axes: Axes, records: Sequence[Record], across: str, name: str, colour: Any) -> None:
    records = sorted(records, key=lambda record: record[across])
    x, style = _positions(records, across), dict[str, Any](marker="_" * (len(records) == 1), markersize=14)
    axes.plot(x, numbers(records, f"{name}_bayes"), color=colour, ls="--", lw=1, **style)
    if name == "mse" and _is_ever_hard(records):
        axes.plot(x, numbers(records, "mse_amp_bayes"), color=colour, ls=":", lw=1, **style)


def _is_ever_hard(records: Sequence[Record]) -> bool:
    return bool((numbers(records, "mse_amp_bayes") > numbers(records, "mse_bayes")).any())


def _limit_keys(records: Sequence[Record], limits: list[str]) -> list[Line2D]:
    lines = {"Bayes-optimal": "--"} | (
        {"message passing": ":"} if "mse" in limits and _is_ever_hard(records) else {}
    )
    return [Line2D([], [], color="0.2", ls=style, lw=1, label=text) for text, style in lines.items()]


def _draw_simulation(
    axes: Axes, records: list[Record], across: str, name: str, suffix: str, colour: Any, against: str | None
) -> None:
    x, y = _positions(records, across), numbers(records, name + suffix)
    x = numbers(records, against + suffix).tolist() if against else x
    across_error = numbers(records, against + "_se") if against else None
    axes.errorbar(
        x, y, numbers(records, name + "_se"), across_error, fmt="o", color=colour, mfc="white", elinewidth=1
    )
    missed = [index for index, record in enumerate(records) if misses(record, name)]
    axes.plot([x[index] for index in missed], y[missed], "x", color="red", markersize=8)


def _validation_keys(colour: Any, records: Sequence[Record], shown: list[str]) -> list[Line2D]:
    is_extrapolated = any(record.get("sizes") for record in records)
    simulation = "simulation, extrapolated to infinite size," if is_extrapolated else "simulation"
    keys = [
        Line2D([], [], color=colour, label="theory"),
        Line2D([], [], color=colour, ls="", marker="o", mfc="white", label=f"{simulation} ± s.e."),
    ]
    if any(misses(record, name) for record in records for name in shown):
        keys.append(Line2D([], [], color="red", ls="", marker="x", label="outside the tolerance"))
    return keys


def _positions(records: Sequence[Record], across: str) -> list[Any]:
    """Numbers, or the names of a graph's nodes."""
    return [plain(x) if isinstance(x := record[across], str) else x for record in records]
