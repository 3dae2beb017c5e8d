"""Results against the parameter that varies: theory as lines, simulation as points with error bars."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Protocol

import matplotlib
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from symrep.errors import InputError
from symrep.parameters import Column, Parameter, Record, unknown
from symrep.plots import figures
from symrep.tables import output
from symrep.tables.records import misses

_GREEK = {
    "alpha",
    "beta",
    "chi",
    "delta",
    "eta",
    "gamma",
    "kappa",
    "lambda",
    "mu",
    "nu",
    "rho",
    "sigma",
    "zeta",
}
_SYMBOLS = {"lam": r"$\lambda$", "eps": r"$\epsilon$", "K0": "$K_0$", "c0": "$c_0$", "h0": "$h_0$"}
_ACRONYMS = {"fpr", "mse", "rss", "tpr"}
_MOST_SERIES = 20


class Plottable(Protocol):
    """What a figure needs of a model. `study.declaration` says what each member means."""

    parameters: dict[str, Parameter]
    results: dict[str, str]
    options: dict[str, Any]
    formulas: dict[str, Any]
    plotted: Sequence[str]
    headline: Sequence[str]


def plot(
    model: Plottable,
    records: Sequence[Record],
    results: Sequence[str] = (),
    curve: Sequence[Record] = (),
    found: str | None = None,
) -> Figure:
    """`curve` is the theory at more points, to draw it smoothly. `found` names a parameter searched for."""
    names = output.names(records)
    validated, simulated = "agrees" in names, "residual" not in names
    across, others, fixed = layout(model, records, found)
    panels = _panels(model, records, results, [found] if found else [])
    series = list(dict.fromkeys(tuple(record[name] for name in others) for record in records))
    if len(series) > _MOST_SERIES:
        raise InputError(f"a figure holds up to {_MOST_SERIES} curves, and this grid has {len(series)}")
    colours: Any = figures.COLOURS
    if len(series) > len(colours):
        colours = matplotlib.colormaps["viridis"](np.linspace(0, 0.9, len(series)))

    rows = math.ceil(len(panels) / (4 if len(panels) > 6 else 3))
    columns = math.ceil(len(panels) / rows)
    with figures.styled(max(2.9 * columns, 4.6), 2.35 * rows + 0.7) as figure:
        for number, name in enumerate(panels, start=1):
            axes = figure.add_subplot(rows, columns, number)
            for key, colour in zip(series, colours, strict=False):
                points, line = (
                    [r for r in some if tuple(r[n] for n in others) == key] for some in (records, curve)
                )
                if not simulated:
                    _draw_theory(axes, line or points, across, name, colour)
                if simulated or validated:
                    _draw_simulation(axes, points, across, name, "_sim" * validated, colour)
            axes.set(xlabel=_label(across), ylabel=_label(name))
            _scale(axes, _numbers(records, across), _numbers(records, name))
        keys = [
            Line2D([], [], color=colour, label=_settings(dict(zip(others, key, strict=True))))
            for key, colour in zip(series, colours, strict=False)
            if others
        ]
        if validated:
            keys += _validation_keys(colours[0] if len(series) == 1 else "0.3", records, panels)
        if keys:
            figure.legend(handles=keys, loc="outside lower center", ncols=min(len(keys), columns + 2))
        figure.suptitle(_title(model, fixed, columns))
    return figure


def layout(
    model: Plottable, records: Sequence[Record], found: str | None = None
) -> tuple[str, list[str], Record]:
    """The parameter to plot against, those that tell the curves apart, and the values of the rest."""
    given = [name for name in model.parameters if name in records[0] and name != found]
    if not given:
        raise InputError("there is no parameter to plot against")
    counts = {name: len({record[name] for record in records}) for name in given}
    across = max(given, key=counts.__getitem__)
    fixed = {name: records[0][name] for name in given if counts[name] == 1 and name != across}
    return across, [name for name in given if name != across and name not in fixed], fixed


def is_logarithmic(values: Column) -> bool:
    """Whether the values are spread more evenly on a logarithmic axis."""
    values = np.unique(values[np.isfinite(values)])
    if len(values) < 3 or values[0] <= 0 or values[-1] < 5 * values[0]:
        return False
    linear, logarithmic = (np.diff(scaled).max() / np.ptp(scaled) for scaled in (values, np.log(values)))
    return bool(logarithmic < linear)


def _panels(
    model: Plottable, records: Sequence[Record], chosen: Sequence[str], found: list[str]
) -> list[str]:
    names = output.names(records)
    suffix = "_sim" if "agrees" in names else "" if "residual" in names else "_se"
    known = [*model.results, "free_energy", *(name[:-3] for name in names if name.endswith("_se"))]
    known = [name for name in dict.fromkeys(known) if name in names and not name.endswith("_theory")]
    for name in chosen:
        if name not in known + found:
            raise InputError(unknown("result", name, known))
    drawn = [name for name in known if np.isfinite(_numbers(records, name + suffix)).any()]
    drawn = [name for name in drawn if name != "free_energy"] or drawn
    usual = [name for name in model.plotted or model.headline if name in drawn] or drawn
    failed = [name for name in drawn if name not in usual and any(misses(r, name) for r in records)]
    if not (panels := list(dict.fromkeys(found + (list(chosen) or usual + failed)))):
        raise InputError("there is nothing to plot: no point has a result")
    return panels


def _draw_theory(axes: Axes, records: Sequence[Record], across: str, name: str, colour: Any) -> None:
    is_numeric = not isinstance(records[0][across], str)
    records = sorted(records, key=lambda record: record[across]) if is_numeric else records
    x, y = _positions(records, across), _numbers(records, name)
    if is_numeric and np.isfinite(y).sum() > 1:
        axes.plot(x, y, color=colour)
        spread = _numbers(records, name + "_theory_se")
        axes.fill_between(x, y - spread, y + spread, color=colour, alpha=0.2, linewidth=0)
    else:
        axes.plot(x, y, "_", color=colour, markersize=14, markeredgewidth=1.4)
        # With no curve to set the scale, the tolerance does.
        axes.errorbar(
            x, y, _numbers(records, name + "_tolerance"), fmt="none", color=colour, alpha=0.15, lw=14
        )


def _draw_simulation(
    axes: Axes, records: list[Record], across: str, name: str, suffix: str, colour: Any
) -> None:
    x, y = _positions(records, across), _numbers(records, name + suffix)
    axes.errorbar(x, y, _numbers(records, name + "_se"), fmt="o", color=colour, mfc="white", elinewidth=1)
    missed = [index for index, record in enumerate(records) if misses(record, name)]
    axes.plot([x[index] for index in missed], y[missed], "x", color="red", markersize=8)


def _scale(axes: Axes, x: Column, y: Column) -> None:
    if is_logarithmic(x):
        axes.set_xscale("log")
        if (span := np.nanmax(x) / np.nanmin(x)) < 3000:
            axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if span < 50 else (1,)))
            axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(ticker.NullFormatter())
    elif len(np.unique(x)) == 1 and np.isfinite(x[0]):
        axes.set_xticks(x[:1])
    # A fraction that saturates at 1 reads best as it is; what diverges or vanishes needs logarithms.
    y = y[np.isfinite(y)]
    if len(y) > 2 and y.min() > 0 and y.max() > 30 * y.min() and not 0.5 < y.max() <= 1:
        axes.set_yscale("log")


def _validation_keys(colour: Any, records: Sequence[Record], panels: list[str]) -> list[Line2D]:
    keys = [
        Line2D([], [], color=colour, label="theory"),
        Line2D([], [], color=colour, ls="", marker="o", mfc="white", label="simulation ± s.e."),
    ]
    if any(misses(record, name) for record in records for name in panels):
        keys.append(Line2D([], [], color="red", ls="", marker="x", label="outside the tolerance"))
    return keys


def _title(model: Plottable, fixed: Record, columns: int) -> str:
    formulas = [f"{role}: {_text(model.options[role])}" for role in model.formulas]
    fixed = {name: value for name, value in fixed.items() if value != model.parameters[name].default}
    return ("\n" if columns < 3 else ";  ").join(filter(None, [", ".join(formulas), _settings(fixed)]))


def _settings(values: Record) -> str:
    return ",  ".join(f"{_label(name)} = {_text(output.shown(value))}" for name, value in values.items())


def _label(name: str) -> str:
    if name in _GREEK or (len(name) == 1 and name.isascii()):
        return f"$\\{name}$" if name in _GREEK else f"${name}$"
    return _SYMBOLS.get(name) or (name.upper() if name in _ACRONYMS else _text(name.replace("_", " ")))


def _text(text: object) -> str:
    return figures.printable(text).replace("$", r"\$")


def _positions(records: Sequence[Record], across: str) -> list[Any]:
    """Numbers, or the names of a graph's nodes."""
    return [_text(x) if isinstance(x := record[across], str) else x for record in records]


def _numbers(records: Sequence[Record], name: str) -> Column:
    values = (record.get(name) for record in records)
    return np.array([value if isinstance(value, int | float) else math.nan for value in values], dtype=float)
