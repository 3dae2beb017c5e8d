"""The theory asked backwards: which value of a parameter gives a result a target value, or its best one."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress, pairwise
from typing import Any

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.parameters import Columns, Record, grid, size
from symrep.study import search
from symrep.study.branches.dominance import Dominance
from symrep.study.branches.events import FOLD, ONSET
from symrep.study.branches.follower import Span
from symrep.study.curve import Axis, Curve, PointSolver, Sample, axes
from symrep.study.descent import descend
from symrep.study.goal import Goal, Searchable
from symrep.study.plateaus import Nearness, edge_above_a_floor, edge_beside_a_gap
from symrep.study.progress import progress
from symrep.study.solutions import LABELS, labelled
from symrep.study.solve import Settings, parameter_columns, tabulated
from symrep.study.trace import branch_columns, chart
from symrep.tables import records
from symrep.theory import TOLERANCE

_EFFORT = 2e4  # runs of the kernel, for the trace that guides a search
_MOST_CYCLES = 12


def findings(
    model: Searchable, goal: Goal, values: Mapping[str, Any], settings: Settings
) -> records.ResultColumns:
    """A solved point for each combination of the other parameters."""
    model.check_search(goal.parameters, goal.result, [name for name, x in values.items() if x is not None])
    model, ranges = model.for_search(goal.result), {}
    for name in goal.parameters:
        parameter, given = model.parameters[name], values.get(name)
        ranges[name] = axes(parameter, [] if given is None else np.ravel(parameter.read(given)).tolist())
    starts = {name: axis.value(axis.position(axis.start)) for name, (axis, *_) in ranges.items()}
    points = model.expand(grid(model.parameters, {**values, **starts}))
    found = []
    with progress(size(points), "point") as advance:
        for index in range(size(points)):
            point = {other: column[index : index + 1] for other, column in points.items()}
            asked = _Search(model, goal.result, settings)
            try:
                found.append(asked.record(asked.answer(goal, point, ranges)))
            except UnsolvedError as cause:
                if asked.refusal and not asked.columns:
                    raise asked.refusal from None
                [known] = records.rows(parameter_columns(model, point))
                blank = dict.fromkeys(asked.columns) | known | dict.fromkeys(goal.parameters)
                found.append(blank | {"status": str(cause)})
            advance(1)
    return records.table(found)


class _Search:
    """The search at one point of the grid. It follows the solution that `solve` gives."""

    def __init__(self, model: Searchable, result: str, settings: Settings) -> None:
        self._model, self._result, self._settings = model, result, settings
        self._solvers: list[PointSolver] = []
        self._folds: list[float] = []
        self._onsets: list[Record] = []  # on stable branches
        self._branches: list[np.ndarray] = []  # the parameter and the result along each

    @property
    def refusal(self) -> InputError | None:
        return next((solver.refusal for solver in self._solvers if solver.refusal), None)

    @property
    def columns(self) -> list[str]:
        return next((solver.columns for solver in self._solvers if solver.columns), [])

    def record(self, answer: Record) -> Record:
        """With the labels that `solve` would add."""
        if self._model.predicts_by_itself or any(answer is onset for onset in self._onsets):
            return answer
        point = {name: np.array([float(answer[name])]) for name in self._model.parameters if name in answer}
        return records.rows(labelled(self._model, point, self._settings))[0]

    def answer(self, goal: Goal, point: Columns, ranges: dict[str, list[Axis]]) -> Record:
        if len(ranges) > 1:
            return self._best_together(goal, point, ranges)
        if edge := self._known_edge(goal, point, ranges[goal.parameter]):
            return edge
        curves = self._curves(point, goal.parameter, ranges[goal.parameter])
        return self._at_target(goal, curves) if math.isfinite(goal.target) else _optimise(goal, curves).record

    def _known_edge(self, goal: Goal, point: Columns, ranges: list[Axis]) -> Record | None:
        """Of a plateau at the target, if the model can tell its nearness to that."""
        name, nearness = goal.parameter, Nearness(self._model, goal)
        if nearness.at(records.rows(point)[0]) is None:
            return None
        self._solvers.append(solver := PointSolver(self._model, point, name, self._settings))
        for axis in ranges:
            curve = Curve(PointSolver(nearness, point, name, self._settings), goal.result, axis)
            for near, far in search.crossings(curve, 1.0):
                if abs(near.result - 1) <= TOLERANCE:
                    step = (1 - near.result) * (far.value - near.value) / (far.result - near.result)
                    # Rounding may leave the first of these just off the plateau.
                    values = near.value + step, near.value if near.result >= 1 else far.value
                    return next(
                        (x for x in map(solver.solve, values) if x.get(goal.result) == goal.target), None
                    )
            for end in (sample for sample in curve.solved if curve.is_end(sample) and sample.result >= 1):
                if (record := solver.solve(end.value)).get(goal.result) == goal.target:
                    return record
        return None

    def _curves(self, point: Columns, name: str, ranges: list[Axis]) -> Iterator[Curve]:
        self._solvers.append(solver := PointSolver(self._model, point, name, self._settings))
        for axis in ranges:
            curve = Curve(solver, self._result, axis)
            if curve.is_exact and solver.accepts(axis.start):
                self._guide(curve, point, name)
            yield curve

    def _guide(self, curve: Curve, point: Columns, name: str) -> None:
        """Where there may be several solutions, sample at the nodes of the stable branches and beside their folds."""
        theory = None if self._model.is_convex(point) else self._model.branching(point)
        if theory is None or name not in theory.parameters:
            return
        while curve.extend(-1, search.NEAR) | curve.extend(1, search.NEAR):
            pass
        span = Span(name, curve.samples[0].value, curve.samples[-1].value)
        atlas, values = chart(self._model, theory, point, span, self._settings, _EFFORT), []
        dominance = Dominance(atlas)
        for branch in atlas.branches:
            parameters = branch.nodes["values"][:, 0]
            folds = parameters[[event == FOLD for event in branch.events]].tolist()
            values += [*parameters[branch.are_stable][::3], *np.outer(folds, [1 - 1e-6, 1 + 1e-6]).ravel()]
            self._folds += folds
            own = branch_columns(atlas, branch, dominance)
            own |= {x: np.repeat(point[x], len(own["end"])) for x in point.keys() - {name}}
            table = tabulated(self._model, {x: own[x] for x in point}, own) | {x: own[x] for x in LABELS}
            self._onsets += compress(
                records.rows(table), [event == ONSET for event in own["event"]] & own["stable"]
            )
            if self._result in theory.values:
                self._branches.append(branch.nodes["values"][:, [0, 1 + theory.values.index(self._result)]])
        for value in sorted({float(f"{value:.8g}") for value in values}):
            if span.low < value < span.high:
                curve.add(value)

    def _at_target(self, goal: Goal, curves: Iterable[Curve]) -> Record:
        seen = []
        for curve in curves:
            seen.append(curve)
            for near, far in search.crossings(curve, goal.target):
                if onset := self._onset_before(goal, curve, near):
                    return onset
                slack = 1e-6 * (abs(goal.target) or 1) + 3 * max(near.noise, far.noise)
                if curve.axis.whole and goal.result in self._model.floors:
                    return edge_above_a_floor(curve, goal.target, near, far).record
                if curve.axis.whole or abs(near.result - goal.target) <= slack:
                    return near.record
        for curve in seen:
            if edge := edge_beside_a_gap(curve, goal.target):
                return self._onset_before(goal, curve, edge) or edge.record
        jumps = [self._jump(goal, curve, *pair) for curve in seen for pair in pairwise(curve.solved)]
        has_gaps = any(len(curve.solved) < len(curve.samples) for curve in seen)
        verdict = "was not met" if has_gaps else "cannot be reached"
        cause = next(filter(None, jumps), None) or (
            f"{goal.result}={goal.target:g} {verdict} {_searched(goal, seen)}: {_extent(goal, seen)}"
        )
        raise UnsolvedError(cause + self._elsewhere(goal))

    def _onset_before(self, goal: Goal, curve: Curve, sample: Sample) -> Record | None:
        """A result meets a plateau at an onset, which the trace has located better than solving beside it can."""
        index, margin = curve.solved.index(sample), 1e-3 * abs(sample.value)
        low, high = min(curve.solved[max(index - 1, 0)].value, sample.value - margin), sample.value + margin
        onsets = (x for x in self._onsets if x.get(goal.result) == goal.target and x["status"] == "ok")
        return next((onset for onset in onsets if low <= onset[goal.parameter] <= high), None)

    def _jump(self, goal: Goal, curve: Curve, low: Sample, high: Sample) -> str:
        """What happens between two solved samples, if the target lies between their results."""
        if (low.result > goal.target) == (high.result > goal.target):
            return ""
        jump = f"{goal.result} jumps past {goal.target:g}, from {low.result:.6g} to {high.result:.6g}, "
        if fold := next(
            (x for x in self._folds if max(abs(x - low.value), abs(x - high.value)) < 1e-4 * abs(x)), None
        ):
            return f"{jump}at {goal.parameter}={fold:.9g}, where its branch folds"
        if f"{low.value:.5g}" == f"{high.value:.5g}":
            folds = " and ".join(dict.fromkeys(f"{x:.9g}" for x in sorted(self._folds)))
            reason = f", where another solution takes over; the branches fold at {folds}"
            return f"{jump}at {goal.parameter}={low.value:.6g}" + reason * bool(folds)
        between = curve.samples[curve.samples.index(low) + 1]
        return f"{jump}between {goal.parameter}={low.value:.6g} and {high.value:.6g}" + (
            "" if between is high else f", where {_cause(goal, between)}"
        )

    def _elsewhere(self, goal: Goal) -> str:
        for branch in self._branches:
            for (x, y), (next_x, next_y) in pairwise(branch.tolist()):
                if (y - goal.target) * (next_y - goal.target) < 0:
                    value = x + (next_x - x) * (goal.target - y) / (next_y - y)
                    return (
                        f"; another solution has that value near {goal.parameter}={value:.3g}, as trace shows"
                    )
        return ""

    def _best_together(self, goal: Goal, point: Columns, ranges: dict[str, list[Axis]]) -> Record:
        """Each parameter's whole range is searched in turn, and Newton's method then moves them all at once.

        The answer is a point from which no such search finds anything better.
        """
        best: Record | None = None
        for _ in range(_MOST_CYCLES):
            before, causes, is_exact, chosen = best, [], True, {}
            for name, own in ranges.items():
                starts = [axis.starting_at(float(point[name][0])) for axis in own]
                curves = list(self._curves(point, name, starts))
                try:
                    sample = _optimise(goal._replace(parameters=[name]), curves)
                except UnsolvedError as cause:
                    causes.append(cause)
                    if not (solved := [sample for curve in curves for sample in curve.solved]):
                        continue
                    # An optimum that is only a limit may be so only until the others have moved.
                    near = [x for x in solved if abs(x.position - curves[0].origin) < 2.5] or solved
                    sample = min(near, key=lambda x: goal.sign * x.result)
                [chosen[name]] = [curve.axis for curve in curves if sample in curve.samples]
                is_exact &= all(curve.is_exact for curve in curves)
                if best is None or not is_exact or _is_better(goal, sample.record, best):
                    best, point = sample.record, point | {name: np.array([float(sample.value)])}
            if best is None or (before is not None and not _is_better(goal, best, before)):
                if causes or best is None:
                    raise causes[0]
                return best
            if is_exact and len(chosen) == len(ranges):
                best = descend(self._model, self._settings, point, chosen, goal.result, goal.sign) or best
                point = point | {name: np.array([best[name]]) for name in ranges}
        raise (
            causes[0]
            if causes
            else UnsolvedError(
                f"no optimum of {goal.result} was found: it is still improving after {_MOST_CYCLES} rounds"
            )
        )


def _is_better(goal: Goal, record: Record, other: Record) -> bool:
    """By more than the error of the result."""
    margin = TOLERANCE * abs(other[goal.result]) + (other.get(goal.result + "_theory_se") or 0.0)
    return bool(goal.sign * (other[goal.result] - record[goal.result]) > margin)


def _optimise(goal: Goal, curves: Iterable[Curve]) -> Sample:
    optimum = "minimum" if goal.sign > 0 else "maximum"

    def score(sample: Sample) -> float:
        return goal.sign * sample.result

    seen = list(curves)
    for curve in seen:
        search.lowest(curve, score)
    extent = _extent(goal, seen)
    # The half that holds the start comes first, and wins a tie, as in a formula that is even in the parameter.
    curve, *others = (curve for curve in seen if curve.solved)
    for other in others:
        if _is_better(goal, min(other.solved, key=score).record, min(curve.solved, key=score).record):
            curve = other
    best = min(curve.solved, key=score)
    if all(math.isclose(sample.result, best.result, rel_tol=1e-12) for c in seen for sample in c.solved):
        raise UnsolvedError(f"{goal.result} shows no {optimum} {_searched(goal, seen)}: {extent}")

    # Results level off towards an end, where rounding alone may put the best sample inside.
    edges = [
        edge
        for edge in (curve.solved[0], curve.solved[-1])
        if math.isclose(edge.result, best.result, rel_tol=1e-9)
    ]
    plateau = [sample for sample in curve.solved if sample.result == best.result]
    if ends := list(filter(curve.is_end, edges)):
        return ends[0]
    if len(plateau) > 2:
        middle = curve.origin if edges else (plateau[0].position + plateau[-1].position) / 2
        return min(plateau, key=lambda sample: abs(sample.position - middle))
    if not edges:
        return best
    edge = edges[0]
    index = curve.samples.index(edge) + (-1 if edge is curve.solved[0] else 1)
    beyond = curve.samples[index : index + 1] if index >= 0 else []
    if beyond and curve.axis.whole:
        return edge
    raise UnsolvedError(
        f"{goal.result} shows no {optimum}, only a limit, {_searched(goal, seen)}: "
        f"it is {edge.result:.6g} at {goal.parameter}={edge.value:.6g}"
        + (f", and past that {_cause(goal, beyond[0])}" if beyond else ", the end of the search")
    )


def _searched(goal: Goal, curves: list[Curve]) -> str:
    values = [sample.value for curve in curves for sample in curve.samples]
    return f"over the {len(values)} values of {goal.parameter} tried, from {min(values):.3g} to {max(values):.3g}"


def _extent(goal: Goal, curves: list[Curve]) -> str:
    """The range that the result was seen to cover. Raises UnsolvedError if it never had a value."""
    solved = sorted((sample for curve in curves for sample in curve.solved), key=lambda sample: sample.result)
    if not solved:
        first = curves[0].first
        raise UnsolvedError(
            f"no {goal.parameter} that was tried gives a value of {goal.result}; "
            f"at {goal.parameter}={first.value:.6g}, {_cause(goal, first)}"
        )
    low, high = (f"{end.result:.6g} (at {goal.parameter}={end.value:.6g})" for end in (solved[0], solved[-1]))
    if math.isclose(solved[0].result, solved[-1].result, rel_tol=1e-12):
        return f"it is {solved[0].result:.6g} at every {goal.parameter} tried"
    return f"it ranges from {low} to {high}"


def _cause(goal: Goal, sample: Sample) -> str:
    return f"{goal.result} is undefined" if sample.record["status"] == "ok" else str(sample.record["status"])
