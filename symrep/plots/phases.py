"""A phase diagram: shaded phases, and a named line for each event."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colors, patheffects
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon

from symrep.parameters import Column, Record
from symrep.plots import figures
from symrep.plots.panels import Plottable, add_legend, is_logarithmic, label, make_logarithmic, title

Zeros = frozenset[str]  # the unknowns that are 0 in a solution


class Phase(NamedTuple):
    dominant: Zeros | None  # None where no dominant solution was found
    metastable: frozenset[Zeros] = frozenset()
    copies: int = 1  # how many solutions tie as the dominant one, as mirror images do
    is_broken: bool = False  # whether the dominant solution's `stability` is above 1


class Line(NamedTuple):
    kind: str
    is_on_stable: bool
    points: np.ndarray


class Diagram(NamedTuple):
    names: tuple[str, str]
    limits: tuple[Column, Column]  # each parameter's values, or just its ends
    regions: list[tuple[Phase, np.ndarray]]
    lines: list[Line]
    unknowns: Sequence[str]


# For each kind of line: its style, and how far along it its name stands.
_LINES = {"crossing": ("-", 0.35), "onset": ("-.", 0.5), "fold": ("--", 0.55), "instability": (":", 0.75)}
_HATCH, _HATCH_COLOUR = "///", (0.0, 0.0, 0.0, 0.22)


def plot(model: Plottable, diagram: Diagram, fixed: Record) -> Figure:
    phases = list(dict.fromkeys(phase._replace(is_broken=False) for phase, _ in diagram.regions))
    shades = _shades([phase for phase in phases if phase.dominant is not None])
    with figures.styled(4.9, 4.0 + 0.2 * len(phases)) as figure:
        figure.suptitle("\n".join(title(model, fixed, figure.get_figwidth())))
        axes = figure.add_subplot()
        axes.spines[:].set_visible(True)
        for which, name, values in zip("xy", diagram.names, diagram.limits, strict=True):
            if is_logarithmic(values):
                make_logarithmic(axes, which, values)
            axes.set(**{f"{which}label": label(name), f"{which}lim": (values.min(), values.max())})
        for phase, corners in diagram.regions:
            shade = shades.get(phase._replace(is_broken=False), "white")
            axes.add_patch(Polygon(corners, facecolor=shade, edgecolor=shade, linewidth=0.4))
            if phase.is_broken:
                axes.add_patch(
                    Polygon(
                        corners, fill=False, hatch=_HATCH, edgecolor=_HATCH_COLOUR, linewidth=0, zorder=1.5
                    )
                )
        keys: list[Any] = [
            Patch(facecolor=shades.get(phase, "white"), edgecolor="0.5", linewidth=0.4, label=words)
            for phase, words in _named(phases, diagram.unknowns).items()
        ]
        if any(phase.is_broken for phase, _ in diagram.regions):
            keys.append(
                Patch(fill=False, hatch=_HATCH, edgecolor="0.5", linewidth=0.4, label="stability > 1")
            )
        unnamed = _draw_lines(axes, diagram.lines)
        add_legend(figure, keys + unnamed, 1 if max(len(key.get_label()) for key in keys) > 45 else 2)
    return figure


def _shades(phases: list[Phase]) -> dict[Phase, Any]:
    """A hue for each kind of dominant solution, which deepens with the metastable ones beside it."""
    hues, shades = list(dict.fromkeys((phase.dominant, phase.copies) for phase in phases)), {}
    for phase in phases:
        kind = (phase.dominant, phase.copies)
        alike = sorted(
            (other for other in phases if (other.dominant, other.copies) == kind),
            key=lambda x: len(x.metastable),
        )
        depth = min(0.16 + 0.2 * max(alike.index(phase), len(phase.metastable)), 0.8)
        hue = np.array(colors.to_rgb(figures.COLOURS[hues.index(kind) % len(figures.COLOURS)]))
        shades[phase] = tuple(1 - depth * (1 - hue))
    return shades


def _named(phases: list[Phase], unknowns: Sequence[str]) -> dict[Phase, str]:
    """By the unknowns that are 0 in some solutions and not in others."""
    kinds = {
        zeros
        for phase in phases
        if phase.dominant is not None
        for zeros in (phase.dominant, *phase.metastable)
    }
    telling = [name for name in unknowns if len({name in zeros for zeros in kinds}) > 1]

    def words(zeros: Zeros) -> str:
        return ", ".join(f"{label(name)} {'=' if name in zeros else '≠'} 0" for name in telling)

    names = {}
    for phase in phases:
        if phase.dominant is None:
            names[phase] = "no dominant solution found"
        elif not telling:
            names[phase] = "a metastable solution too" if phase.metastable else "no metastable solution"
        else:
            others = " and ".join(sorted(map(words, phase.metastable)))
            names[phase] = words(phase.dominant) + f"  (metastable: {others})" * bool(others)
        if any(other.dominant == phase.dominant and other.copies < phase.copies for other in phases):
            names[phase] = f"{phase.copies} equal solutions; {names[phase]}"
    return dict(sorted(names.items(), key=lambda entry: entry[1]))


def _draw_lines(axes: Axes, lines: list[Line]) -> list[Line2D]:
    """Each long line is named where it lies. Returns keys for the kinds that have none so long."""
    named, keys = set(), {}
    for kind, is_on_stable, points in lines:
        style, share = _LINES[kind]
        colour, width = ("black", 1.2) if is_on_stable else ("0.55", 0.6)
        words = kind if is_on_stable else f"{kind}, on an unstable branch"
        [keys[words]] = axes.plot(*points.T, linestyle=style, color=colour, linewidth=width, label=words)
        others = np.concatenate(
            [points[:0], *(x.points for x in lines if x.is_on_stable and x.points is not points)]
        )
        if is_on_stable and _name_along(axes, points, others, kind, share):
            named.add(words)
    return [key for words, key in keys.items() if words not in named]


def _name_along(axes: Axes, points: np.ndarray, others: np.ndarray, words: str, share: float) -> bool:
    """Near this share of the way along the points, and clear of the `others`. False if the line is too short."""
    to_frame = axes.transScale + axes.transLimits
    placed = to_frame.transform(points)
    lengths = np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(placed, axis=0).T))])
    if lengths[-1] < 0.25:
        return False

    def around(share: float) -> np.ndarray:
        along = share * lengths[-1] + np.array([-0.06, 0.0, 0.06])
        return np.column_stack([np.interp(along, lengths, column) for column in placed.T])

    def room(share: float) -> float:
        """How clear the place is of the other lines, the frame and any bend of its own."""
        before, middle, after = around(share)
        gaps = [np.hypot(*(others - middle).T).min(initial=1), *middle, *(1 - middle), 0.08]
        return float(min(gaps) - 4 * np.hypot(*(middle - (before + after) / 2)))

    others = to_frame.transform(others).reshape(-1, 2)
    before, middle, after = around(
        max(np.linspace(0.15, 0.85, 15), key=lambda x: room(x) - 0.02 * abs(x - share))
    )
    across, up = (after - before) * (1 if after[0] >= before[0] else -1)
    beside = np.array([-up, across]) / np.hypot(across, up) * 0.025
    place = max((middle + beside, middle - beside), key=lambda x: min(x.min(), 1 - x.max(), 0.03))
    axes.text(
        place[0],
        place[1],
        words,
        transform=axes.transAxes,
        rotation=np.degrees(np.arctan2(up, across)),
        rotation_mode="anchor",
        transform_rotates_text=True,
        ha="center",
        va="center",
        fontsize=8,
        path_effects=[patheffects.withStroke(linewidth=1.5, foreground="white", alpha=0.6)],
    )
    return True
