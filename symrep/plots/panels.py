"""What all figures of results share: their panels, the scales of their axes, and their words."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import matplotlib
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symrep.errors import InputError
from symrep.parameters import Column, Parameter, Record
from symrep.plots import figures
from symrep.tables import output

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


@contextlib.contextmanager
def panels(
    model: Plottable, fixed: Record, count: int, width: float = 2.9
) -> Iterator[tuple[Figure, list[Axes]]]:
    """A titled figure with this many panels, each so wide in inches, to be drawn on inside the `with` block."""
    rows = math.ceil(count / (4 if count > 6 else 3))
    columns = math.ceil(count / rows)
    with figures.styled(max(width * columns, 4.6), 2.35 * rows + 0.7 + 0.5 * (count == 1)) as figure:
        figure.suptitle(title(model, fixed, columns))
        yield figure, [figure.add_subplot(rows, columns, number + 1) for number in range(count)]


def add_legend(figure: Figure, keys: Sequence[Any], columns: int | None = None) -> None:
    if keys:
        columns = columns or round(figure.get_figwidth() / 2.9) + 2
        figure.legend(handles=keys, loc="outside lower center", ncols=min(len(keys), columns))


def series_colours(count: int) -> Any:
    if count > _MOST_SERIES:
        raise InputError(f"a figure holds up to {_MOST_SERIES} curves, and this grid has {count}")
    if count > len(figures.COLOURS):
        return matplotlib.colormaps["viridis"](np.linspace(0, 0.9, count))
    return figures.COLOURS[:count]


def is_logarithmic(values: Column) -> bool:
    """Whether the values are spread more evenly on a logarithmic axis."""
    values = np.unique(values[np.isfinite(values)])
    if len(values) < 3 or values[0] <= 0 or values[-1] < 5 * values[0]:
        return False
    linear, logarithmic = (np.diff(scaled).max() / np.ptp(scaled) for scaled in (values, np.log(values)))
    return bool(logarithmic < linear)


def is_wide(low: float, high: float) -> bool:
    """Whether a range that is traced wants a logarithmic axis."""
    return high > 300 * low > 0


def make_logarithmic(axes: Axes, which: str, values: Column) -> None:
    """Axis "x" or "y", with plain numbers unless it spans many decades."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    if (span := np.nanmax(values) / np.nanmin(values)) < 3000:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if span < 50 else (1,)))
        axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(ticker.NullFormatter())


def set_scales(axes: Axes, x: Column, y: Column) -> None:
    if is_logarithmic(x):
        make_logarithmic(axes, "x", x)
    elif len(np.unique(x)) == 1 and np.isfinite(x[0]):
        axes.set_xticks(x[:1])
    # A fraction that saturates at 1 reads best as it is; what diverges or vanishes needs logarithms.
    y = y[np.isfinite(y)]
    if len(y) > 2 and y.min() > 0 and y.max() > 30 * y.min() and not 0.5 < y.max() <= 1:
        axes.set_yscale("log")


def title(model: Plottable, fixed: Record, columns: int) -> str:
    formulas = [f"{role}: {plain(model.options[role])}" for role in model.formulas]
    fixed = {name: value for name, value in fixed.items() if value != model.parameters[name].default}
    return ("\n" if columns < 3 else ";  ").join(filter(None, [", ".join(formulas), settings(fixed)]))


def settings(values: Record) -> str:
    return ",  ".join(f"{label(name)} = {plain(output.shown(value))}" for name, value in values.items())


def label(name: str) -> str:
    if name in _GREEK or (len(name) == 1 and name.isascii()):
        return f"$\\{name}$" if name in _GREEK else f"${name}$"
    return _SYMBOLS.get(name) or (name.upper() if name in _ACRONYMS else plain(name.replace("_", " ")))


def plain(text: object) -> str:
    return figures.printable(text).replace("$", r"\$")


def numbers(records: Sequence[Record], name: str) -> Column:
    values = (record.get(name) for record in records)
    return np.array([value if isinstance(value, int | float) else math.nan for value in values], dtype=float)
