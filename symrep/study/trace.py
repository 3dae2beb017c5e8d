"""Every branch of solutions along one parameter, with its events, as a table."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from symrep.errors import InputError
from symrep.parameters import (
    FROM_ABOVE,
    LIMIT,
    Columns,
    Parameter,
    grid,
    one_number,
    refuse_collisions,
    size,
    unknown,
)
from symrep.study import search
from symrep.study.branches.atlas import Atlas
from symrep.study.branches.columns import columns_of, places_of
from symrep.study.branches.dominance import Dominance
from symrep.study.branches.events import CROSSING, INSTABILITY, ONSET, OSCILLATION, Event, inserted
from symrep.study.branches.follower import Follower, Nodes, Span, joined
from symrep.study.branches.sheets import Branch, are_marginal
from symrep.study.curve import Curve, PointSolver, Sample, axes
from symrep.study.progress import progress
from symrep.study.solutions import FULL_EFFORT, LABELS, Branching, concatenated, flags
from symrep.study.solve import Settings, tabulated
from symrep.study.transitions import located_transitions
from symrep.tables import records
from symrep.theory import TOLERANCE, Theory

FIELDS = ("branch", *LABELS, "event", "end")
MOST_TRACES = 10_000
_SAMPLES = 21  # that a curve with a single solution begins with
_NARROW_GAP = 1e-4  # relative to the parameter


def traced_span(parameters: Mapping[str, Parameter], values: Mapping[str, Any]) -> Span:
    """The parameter that is written LOW:HIGH, or else the one that is a pair of numbers."""
    for name in values.keys() - parameters.keys():
        raise InputError(unknown("parameter", name, parameters))
    ends = {name: x.split(":") for name, x in values.items() if isinstance(x, str) and x.count(":") == 1}
    ends = ends or {
        name: list(x) for name, x in values.items() if isinstance(x, tuple | list) and len(x) == 2
    }
    if len(ends) != 1:
        raise InputError(
            f"{' and '.join(ends)} are both written as ranges to trace: give one of them a count, as in LOW:HIGH:40"
            if ends
            else "trace needs one parameter written LOW:HIGH, with no count, as in alpha=0.1:2"
        )
    [(name, pair)] = ends.items()
    low, high = sorted(one_number(parameters[name], end) for end in pair)
    if parameters[name].labels:
        raise InputError(f"{name} is a name, and cannot be traced")
    if FROM_ABOVE in (low, high):
        raise InputError(f"a trace cannot end at {LIMIT}: start it at a number, and solve at {name}={LIMIT}")
    if high == np.inf:
        raise InputError(f"a trace cannot end at inf: end it at a number, and solve at {name}=inf")
    if not high - low > 1e-9 * max(abs(low), abs(high)):
        raise InputError(f"the range of {name} to trace is empty, or within a billionth of one value")
    return Span(name, low, high)


def traces(
    model: Branching, span: Span, values: Mapping[str, Any], settings: Settings
) -> records.ResultColumns:
    """A trace for each combination of the other parameters. One that finds nothing has a row that says why."""
    refuse_collisions([*model.parameters, *model.results], FIELDS, "to be traced, the model")
    points = model.expand(grid(model.parameters, {**values, span.name: span.low}))
    if size(points) > MOST_TRACES:
        raise InputError(f"these values ask for {size(points):,} traces; the limit is {MOST_TRACES:,}")
    parts = []
    with progress(size(points), "trace") as advance:
        for row in range(size(points)):
            parts.append(
                trace(model, {name: column[[row]] for name, column in points.items()}, span, settings)
            )
            advance(1)
    return concatenated(parts)


@np.errstate(all="ignore")
def trace(model: Branching, point: Columns, span: Span, settings: Settings) -> records.ResultColumns:
    ends = _along(point, span.name, np.array(span[1:]))
    model.check_points(ends)
    theory = None if model.parameters[span.name].whole else model.branching(ends)
    if theory is None or span.name not in theory.parameters:
        return _single_valued(model, point, span, settings, is_convex=model.is_convex(ends))
    atlas = chart(model, theory.with_slopes((span.name,)), point, span, settings, FULL_EFFORT)
    dominance = Dominance(atlas)
    parts = [branch_columns(atlas, branch, dominance) for branch in atlas.branches]
    if parts:
        table = concatenated(
            [part | {"branch": np.full(len(part["end"]), k)} for k, part in enumerate(parts)]
        )
        table = _admitted(model, table | _along(point, span.name, table[span.name]))
    if not parts or not table["status"]:
        return _nothing_found(model, point, span, settings)
    points = {name: table[name] for name in point}
    return tabulated(model, points, table) | {name: table[name] for name in FIELDS}


@np.errstate(all="ignore")
def chart(
    model: Branching, theory: Theory, point: Columns, span: Span, settings: Settings, effort: float
) -> Atlas:
    """The theory's branches, among them those of the solutions that the model itself gives."""
    values = {name: float(column[0]) for name, column in point.items()}
    follower = Follower(theory, model.tables, values, settings.start, span, effort)
    some = _along(point, span.name, np.linspace(span.low, span.high, 5))

    def own_solutions() -> np.ndarray:
        with contextlib.suppress(InputError):
            model.check_points(some)
            table = model.predict(some, settings)
            if table.keys() >= {*theory.iterated}:
                return places_of(follower, table | some, [status == "ok" for status in table["status"]])
        return np.empty((0, len(follower.names)))

    if (rough := model.rough_solutions(some)) is not None:
        return Atlas(follower, places_of(follower, rough), suffice=True)
    if model.is_convex(some):
        return Atlas(follower, own_solutions(), suffice=True)
    # The driver alone would find what a search from its starting values does, and is not worth its time.
    is_plain = not (model.predicts_by_itself or theory.kernel.spec["easy"])
    if is_plain and (atlas := Atlas(follower, np.empty((0, len(follower.names))))).branches:
        return atlas
    return Atlas(follower, own_solutions())


def _along(point: Columns, name: str, values: np.ndarray) -> Columns:
    return {other: values if other == name else np.repeat(x, len(values)) for other, x in point.items()}


def branch_columns(atlas: Atlas, branch: Branch, dominance: Dominance) -> dict[str, Any]:
    follower, (name, low, high) = atlas.follower, atlas.follower.span
    nodes, events, stable, dominant = _labelled_nodes(branch, dominance)
    joints = [[] if end.joint is None else [end.joint] for end in branch.ends]
    if joints[0] or joints[1]:
        order = [*[0] * len(joints[0]), *range(len(nodes)), *[-1] * len(joints[1])]
        events = [*[ONSET] * len(joints[0]), *events, *[ONSET] * len(joints[1])]
        nodes, stable, dominant = joined([*joints[0], nodes, *joints[1]]), stable[order], dominant[order]
    parameter = nodes["values"][:, 0].copy()
    for end in (low, high):  # the logarithm of an end has been rounded
        parameter[abs(parameter - end) <= 1e-13 * abs(end)] = end
    if low <= 0 <= high:  # and a crossing at h = 0 is found to within rounding
        parameter[abs(parameter) < 1e-14 * (high - low)] = 0.0
    status = [
        "ok" if error <= TOLERANCE else f"not resolved: this {event} is located only to {error:.1e}"
        for error, event in zip(nodes["error"].tolist(), events, strict=True)
    ]
    causes: list[str | None] = [None] * len(nodes)
    for k, end_of_branch in zip((0, -1), branch.ends, strict=True):
        causes[k] = causes[k] or end_of_branch.cause or None
    is_open = dominant & (dominance.are_in_doubt(nodes["place"][:, 0]) | (not atlas.is_complete))
    return columns_of(follower, nodes) | {
        name: parameter,
        "status": status,
        "stable": stable,
        "dominant": flags(dominant, ~is_open),
        "event": [None if event in ("", OSCILLATION) else event for event in events],
        "end": causes,
    }


def _labelled_nodes(branch: Branch, dominance: Dominance) -> tuple[Nodes, list[str], np.ndarray, np.ndarray]:
    """With the crossings among them. A node at an event has the labels of the better sheet beside it."""
    nodes, is_marginal = branch.nodes, are_marginal(branch.events)
    stable, dominant, crossings = branch.are_stable & ~is_marginal, np.zeros(len(nodes), dtype=bool), []
    for sheet in (sheet for sheet in branch.sheets if sheet.is_stable):
        own = slice(sheet.first, sheet.last + 1)
        stable[own] = True
        dominant[own] |= dominance.are_dominant(sheet, nodes["place"][own, 0])
        for _, node in (crossing for crossing in dominance.crossings if crossing.sheet is sheet):
            [position] = sheet.positions(node["place"][:, 0])
            rises = nodes["place"][sheet.first, 0] == sheet.low
            crossings.append(
                Event(sheet.first + position if rises else sheet.last - position, CROSSING, node)
            )
    if not crossings:
        return nodes, branch.events, stable, dominant
    nodes, events = inserted(nodes, branch.events, crossings)
    places = np.sort([int(crossing.position) + 1 for crossing in crossings])
    return nodes, events, np.insert(stable, places, True), np.insert(dominant, places, True)


def _admitted(model: Branching, table: dict[str, Any]) -> dict[str, Any]:
    """Without the solutions that the model refuses. Each stretch that is left is a branch, and says why it ends."""
    causes = model.objections(table)
    if not any(causes):
        return table
    kept, numbers = [k for k, cause in enumerate(causes) if not cause], []
    for k in kept:
        beside = [
            j for j in (k - 1, k + 1) if 0 <= j < len(causes) and table["branch"][j] == table["branch"][k]
        ]
        table["end"][k] = next((f"beyond here, {causes[j]}" for j in beside if causes[j]), table["end"][k])
        numbers.append(k - 1 not in beside or bool(causes[k - 1]))
    table = {
        name: x[kept] if isinstance(x, np.ndarray) else [x[k] for k in kept] for name, x in table.items()
    }
    return table | {"branch": np.cumsum(numbers) - 1}


def _nothing_found(model: Branching, point: Columns, span: Span, settings: Settings) -> records.ResultColumns:
    first = _along(point, span.name, np.array([span.low]))
    predicted = model.predict(first, settings)
    cause = f"no branch was found for {span.name} from {span.low:g} to {span.high:g}"
    if (status := predicted["status"][0]) != "ok":
        cause += f"; at {span.low:g}, {status}"
    blank = {name: np.full(1, np.nan) for name in predicted} | {"status": [cause]}
    return (
        tabulated(model, first, blank) | {span.name: np.full(1, np.nan)} | {name: [None] for name in FIELDS}
    )


def _single_valued(
    model: Branching, point: Columns, span: Span, settings: Settings, *, is_convex: bool
) -> records.ResultColumns:
    """A model that gives one answer at each point has no folds, so the parameter itself is the length along it."""
    has_stability = "stability" in model.results and not is_convex
    [axis] = axes(model.parameters[span.name], [span.low, span.high])
    curve = Curve(
        PointSolver(model, point, span.name, settings), "stability" if has_stability else None, axis
    )
    values = np.linspace(span.low, span.high, _SAMPLES).tolist()
    if span.high > 20 * span.low > 0:
        values += np.geomspace(span.low, span.high, _SAMPLES).tolist()
    for value in values:
        curve.add(float(f"{value:.15g}") if span.low < value < span.high else value)
    while search.approach_gap(curve) or curve.resolve():
        pass
    if is_convex:
        _bridge_narrow_gaps(curve)
    has_phases = any(model.phase(x.record) for x in curve.solved[:1])
    crossings = list(search.crossings(curve, 1.0)) if has_stability else []
    events = located_transitions(curve, model.phase) if has_phases else {}
    events |= {x: INSTABILITY for x, _ in crossings if abs(x.result - 1) < 1e-6 and _is_apart(x, events)}
    rows = list(
        _stretches(curve, events, label=True if is_convex or (has_phases and not settings.start) else None)
    )
    return records.table(rows) if rows else _nothing_found(model, point, span, settings)


def _bridge_narrow_gaps(curve: Curve) -> None:
    """Rounding may hide the one solution right beside a threshold, but it is the same branch on both sides."""
    for low, high in itertools.pairwise(curve.solved):
        if not curve.axis.whole and curve.are_adjacent(low, high, _NARROW_GAP):
            del curve.samples[curve.samples.index(low) + 1 : curve.samples.index(high)]


def _is_apart(sample: Sample, others: Iterable[Sample]) -> bool:
    """An onset of breaking is where the solution before it became unstable, and is not an instability too."""
    return all(abs(sample.position - other.position) > 1e-4 for other in others)


def _stretches(curve: Curve, events: Mapping[Sample, str], label: bool | None) -> Iterator[dict[str, Any]]:
    """The records of the solved samples. A gap or a jump ends one branch, and begins another."""
    causes = [
        None if x.record["status"] == "ok" else f"beyond here, {x.record['status']}" for x in curve.samples
    ]
    branch = -1
    for k, sample in enumerate(curve.samples):
        if not causes[k]:
            event, before = events.get(sample), events.get(curve.samples[k - 1])
            branch += k == 0 or bool(causes[k - 1]) or event == before == CROSSING
            cause = next(filter(None, causes[max(k - 1, 0) : k + 2]), None)
            yield sample.record | dict(zip(FIELDS, (branch, label, label, event, cause), strict=True))
