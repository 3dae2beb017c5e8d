"""From traces to their figure. Along a second parameter, their events join into lines, between phases."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from symrep.errors import InputError
from symrep.parameters import Record, grid
from symrep.plots import branches, heat, phases
from symrep.plots.panels import Plottable, is_logarithmic, is_wide, numbers
from symrep.plots.phases import Diagram, Line, Phase
from symrep.plots.results import shown_results
from symrep.study.branches.follower import Span
from symrep.study.solutions import Branching
from symrep.study.solve import Settings
from symrep.study.trace import traces
from symrep.tables import records

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FEWEST_SLICES = 4  # fewer values of a second parameter are drawn as curves
# Between two slices that differ, more are traced: this many halvings deep, and this many in all.
_MOST_HALVINGS, _MOST_ADDED = 6, 150
_LONGEST_MOVE, _LONGEST_LINK = 0.03, 0.2  # of an event from one slice to the next, as shares of the range


class Traceable(Branching, Plottable, Protocol): ...


class _Slice(NamedTuple):
    """One trace. Its places are shares of the traced axis."""

    value: float
    edges: list[float]  # of the phases
    phases: list[Phase]
    events: dict[tuple[str, bool], list[float]]  # by kind, and by whether they lie on a stable branch


class _StableStep(NamedTuple):
    low: float
    high: float
    is_dominant: bool
    zeros: frozenset[str]
    is_broken: bool


def figure(
    model: Traceable, rows: list[Record], span: Span, settings: Settings, results: Sequence[str]
) -> Figure:
    others = [name for name in model.parameters if name in rows[0] and name != span.name]
    varied = [name for name in others if len({row[name] for row in rows}) > 1]
    fixed = {name: rows[0][name] for name in others if name not in varied}
    if not (found := [row for row in rows if row["branch"] is not None]):
        raise InputError("there is nothing to plot: no branch was found")
    values = np.unique(numbers(rows, varied[0])) if len(varied) == 1 else np.empty(0)
    if np.isfinite(values).sum() >= _FEWEST_SLICES and not results and any(row["event"] for row in found):
        return phases.plot(model, _diagram(model, rows, span, varied[0], fixed, settings), fixed)
    if len(values) > 7 and np.isfinite(values).all():
        shown = shown_results(model, found, results, [])
        return heat.plot(
            model, list(_on_a_grid(rows, span, varied[0], shown)), (span.name, varied[0]), fixed, shown
        )
    return branches.plot(model, found, span.name, varied, fixed, results)


def _axis(span: Span) -> np.ndarray:
    """Evenly spaced values of the traced parameter, on the scale that its range suggests."""
    return (np.geomspace if is_wide(span.low, span.high) else np.linspace)(span.low, span.high, 201)


def _on_a_grid(rows: list[Record], span: Span, second: str, results: list[str]) -> Iterator[Record]:
    """The dominant solution's results, interpolated."""
    axis = _axis(span)
    for value, trace in itertools.groupby(rows, lambda row: row[second]):
        heights = np.full((len(results), len(axis)), np.nan)
        for pair in _steps(list(trace)):
            if records.standing(*pair) in ("dominant", "solved"):
                ends = sorted(pair, key=lambda row: row[span.name])
                x = numbers(ends, span.name)
                within = (x[0] <= axis) & (axis <= x[1])
                heights[:, within] = [np.interp(axis[within], x, numbers(ends, name)) for name in results]
        for x, column in zip(axis.tolist(), heights.T.tolist(), strict=True):
            yield {span.name: x, second: value, **dict(zip(results, column, strict=True))}


def _steps(trace: list[Record]) -> Iterator[tuple[Record, Record]]:
    return (pair for pair in itertools.pairwise(trace) if pair[0]["branch"] == pair[1]["branch"])


def _diagram(
    model: Traceable, rows: list[Record], span: Span, second: str, fixed: Record, settings: Settings
) -> Diagram:
    axis, values = _axis(span), np.unique(numbers(rows, second))
    shares, corners = np.linspace(0, 1, len(axis)), {span.name: axis[[0, -1]], second: values[[0, -1]]}
    theory = model.branching(grid(model.parameters, fixed | corners))
    unknowns = [name for name in (theory.iterated if theory else ()) if name in rows[0]]

    def sliced(trace: list[Record]) -> _Slice:
        places = np.interp(numbers(trace, span.name), axis, shares).tolist()
        placed = [row | {span.name: place} for row, place in zip(trace, places, strict=True)]
        return _Slice(trace[0][second], *_phases(placed, span.name, unknowns), _events(placed, span.name))

    def between(low: float, high: float) -> _Slice | None:
        value = (low * high) ** 0.5 if is_logarithmic(values) else (low + high) / 2
        try:
            return sliced(records.rows(traces(model, span, fixed | {second: value}, settings)))
        except InputError:  # as for a whole number
            return None

    slices = sorted(
        (sliced(list(trace)) for _, trace in itertools.groupby(rows, lambda row: row[second])),
        key=lambda x: x.value,
    )
    slices = _refined(slices, between)

    def in_values(points: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(points[:, 0], shares, axis), points[:, 1]])

    regions = [(phase, in_values(polygon)) for phase, polygon in _regions(slices)]
    lines = [line._replace(points=in_values(line.points)) for line in _lines(slices)]
    return Diagram((span.name, second), (axis, values), regions, lines, unknowns)


def _phases(trace: list[Record], along: str, unknowns: list[str]) -> tuple[list[float], list[Phase]]:
    """The edges of the stretches over which the same stable solutions stand, and their phases."""
    steps = []
    for pair in _steps(trace):
        if (kind := records.standing(*pair)) != "unstable":
            low, high = sorted(row[along] for row in pair)
            zeros = frozenset(name for name in unknowns if pair[0][name] == pair[1][name] == 0)
            is_broken = sum((row.get("stability") or 0.0) - 1 for row in pair) > 1e-8
            steps.append(_StableStep(low, high, kind in ("dominant", "solved"), zeros, is_broken))
    edges, found = [0.0], list[Phase]()
    for low, high in itertools.pairwise(
        sorted({0.0, 1.0, *(x.low for x in steps), *(x.high for x in steps)})
    ):
        here = [step for step in steps if step.low <= low and high <= step.high]
        dominant = next((step for step in here if step.is_dominant), None)
        metastable = frozenset(step.zeros for step in here if not step.is_dominant)
        copies = sum(step.is_dominant for step in here)
        phase = Phase(dominant.zeros, metastable, copies, dominant.is_broken) if dominant else Phase(None)
        if found and (phase == found[-1] or high - low < 1e-6):
            edges[-1] = high
        elif high - low >= 1e-6:
            edges.append(high)
            found.append(phase)
    return edges, found


def _events(trace: list[Record], along: str) -> dict[tuple[str, bool], list[float]]:
    """Each once, although every branch that has it lists it."""
    events: dict[tuple[str, bool], list[float]] = {}
    for row in sorted(
        (row for row in trace if isinstance(row["event"], str)), key=lambda row: not row["stable"]
    ):
        known = [place for (kind, _), places in events.items() if kind == row["event"] for place in places]
        if all(abs(row[along] - place) > 1e-8 for place in known):
            events.setdefault((row["event"], row["stable"] is not False), []).append(row[along])
    return {key: sorted(places) for key, places in events.items()}


def _refined(slices: list[_Slice], between: Callable[[float, float], _Slice | None]) -> list[_Slice]:
    """With more slices where a line begins, ends or runs nearly along them."""
    most = len(slices) + _MOST_ADDED
    for _ in range(_MOST_HALVINGS):
        coarse = [pair for pair in itertools.pairwise(slices) if _differ(*pair)][: most - len(slices)]
        added = [new for low, high in coarse if (new := between(low.value, high.value))]
        slices = sorted(slices + added, key=lambda x: x.value)
    return slices


def _differ(first: _Slice, second: _Slice) -> bool:
    if first.phases != second.phases or first.events.keys() != second.events.keys():
        return True
    pairs = [
        (first.edges, second.edges),
        *((places, second.events[key]) for key, places in first.events.items()),
    ]
    return any(len(a) != len(b) or abs(np.subtract(a, b)).max() > _LONGEST_MOVE for a, b in pairs)


def _regions(slices: list[_Slice]) -> Iterator[tuple[Phase, np.ndarray]]:
    """A polygon for each phase of each run of slices with the same phases. Runs meet halfway."""
    runs = [list(run) for _, run in itertools.groupby(slices, lambda x: x.phases)]
    borders = [
        slices[0].value,
        *((a[-1].value + b[0].value) / 2 for a, b in itertools.pairwise(runs)),
        slices[-1].value,
    ]
    for run, (low, high) in zip(runs, itertools.pairwise(borders), strict=True):
        heights, edges = (
            [low, *(x.value for x in run), high],
            np.array([x.edges for x in (run[0], *run, run[-1])]),
        )
        for k, phase in enumerate(run[0].phases):
            yield phase, np.column_stack([[*edges[:, k], *edges[::-1, k + 1]], [*heights, *heights[::-1]]])


def _lines(slices: list[_Slice]) -> Iterator[Line]:
    """Each event joins the nearest of its kind in the slice before."""
    for key in dict.fromkeys(key for x in slices for key in x.events):
        lines: list[list[tuple[float, float]]] = []
        alive: list[list[tuple[float, float]]] = []
        for x in slices:
            places, joined = x.events.get(key, []), dict[int, int]()
            moves = sorted(
                (abs(line[-1][0] - place), i, j)
                for i, line in enumerate(alive)
                for j, place in enumerate(places)
            )
            for move, i, j in moves:
                if move < _LONGEST_LINK and j not in joined and i not in joined.values():
                    joined[j] = i
            alive = [alive[joined[j]] if j in joined else [] for j in range(len(places))]
            lines += [line for line in alive if not line]
            for line, place in zip(alive, places, strict=True):
                line.append((place, x.value))
        yield from (Line(*key, np.array(line)) for line in lines if len(line) > 1)
