"""What all figures of results share: their panels, the scales of their axes, and their words."""

from __future__ import annotations

import contextlib
import math
import re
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
_ACRONYMS = {"amp", "fdp", "fpr", "mse", "rss", "tpr"}
_MOST_SERIES = 20
_LETTERS_PER_INCH, _LONGEST_OPTION = 12.5, 48  # in a title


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
    lines = title(model, fixed, width := max(width * columns, 5.4))
    with figures.styled(width, 2.35 * rows + 0.55 + 0.16 * len(lines) + 0.5 * (count == 1)) as figure:
        figure.suptitle("\n".join(lines))
        yield figure, [figure.add_subplot(rows, columns, number + 1) for number in range(count)]


def add_legend(figure: Figure, keys: Sequence[Any], columns: int | None = None) -> None:
    if keys:
        # A key's line and the gap after it take about as much room as eight letters.
        fits = (
            sum(_length(key.get_label()) + 8 for key in keys)
            <= 1.2 * _LETTERS_PER_INCH * figure.get_figwidth()
        )
        columns = columns or (len(keys) if fits else round(figure.get_figwidth() / 2.9) + 2)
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
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if span < 80 else (1,)))
        axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(ticker.NullFormatter())


def set_scales(axes: Axes, x: Column, y: Column, *, is_result: bool = False) -> None:
    """x holds a parameter's values, unless it too `is_result`."""
    if (_spans_decades if is_result else is_logarithmic)(x):
        make_logarithmic(axes, "x", x)
    elif len(np.unique(x)) == 1 and np.isfinite(x[0]):
        axes.set_xticks(x[:1])
    if _spans_decades(y):
        make_logarithmic(axes, "y", y[np.isfinite(y)])


def _spans_decades(result: Column) -> bool:
    """What diverges or vanishes needs logarithms. A fraction that saturates at 1 does not, nor a Gaussian tail."""
    y = result[np.isfinite(result)]
    return bool(len(y) > 2 and 1e20 * y.min() > y.max() > 30 * y.min() > 0 and not 0.5 < y.max() <= 1)


def title(model: Plottable, fixed: Record, width: float) -> list[str]:
    """Its lines, for a figure so wide in inches: the formulas and the options that were chosen, then the values."""
    defaults = {name: option.default for name, option in getattr(model, "declared_options", {}).items()}
    options = [
        name if value is True else f"{name}: {plain(figures.printable(value, _LONGEST_OPTION))}"
        for name, value in model.options.items()
        if isinstance(value, str | bool) and (name in model.formulas or value != defaults.get(name))
    ]
    values = [settings({name: x}) for name, x in fixed.items() if x != model.parameters[name].default]
    room = width * _LETTERS_PER_INCH
    return _filled(_filled(options, room) + _filled(values, room), room, ";  ")


def _filled(parts: list[str], room: float, between: str = ",  ") -> list[str]:
    lines: list[str] = []
    for part in parts:
        if lines and _length(joined := lines[-1] + between + part) <= room:
            lines[-1] = joined
        else:
            lines.append(part)
    return lines


def _length(text: str) -> int:
    """In letters, of which a symbol is one."""
    return len(re.sub(r"\$.*?\$", "x", text))


def settings(values: Record) -> str:
    return ",  ".join(f"{label(name)} = {plain(output.shown(value))}" for name, value in values.items())


def label(name: str) -> str:
    if name in _GREEK or (len(name) == 1 and name.isascii()):
        return f"$\\{name}$" if name in _GREEK else f"${name}$"
    return _SYMBOLS.get(name) or plain(" ".join(x.upper() if x in _ACRONYMS else x for x in name.split("_")))


def plain(text: object) -> str:
    return figures.printable(text).replace("$", r"\$")


def numbers(records: Sequence[Record], name: str) -> Column:
    values = (record.get(name) for record in records)
    return np.array([value if isinstance(value, int | float) else math.nan for value in values], dtype=float)
