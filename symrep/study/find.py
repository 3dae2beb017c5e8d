"""The theory asked backwards: which value of a parameter gives a result a target value, or its best one."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.parameters import Columns, Parameter, Record, grid, one_number, size, unknown
from symrep.study import search
from symrep.study.curve import Curve, Sample, axes
from symrep.study.progress import progress
from symrep.study.solve import Settings, Solvable, parameter_columns, predictions
from symrep.tables import records


class Goal(NamedTuple):
    parameter: str
    result: str
    target: float  # -inf to minimise, inf to maximise

    @classmethod
    def checked(
        cls, model: Solvable, name: Any, where: Any, minimize: str | None, maximize: str | None
    ) -> Goal:
        if name is None or sum(goal is not None for goal in (where, minimize, maximize)) != 1:
            raise InputError("find needs a parameter and exactly one of where, minimize and maximize")
        if str(name) not in model.parameters:
            raise InputError(unknown("parameter", str(name), model.parameters))
        if where is None:
            result, target = str(minimize or maximize), math.inf if minimize is None else -math.inf
        else:
            pairs = list(where.items()) if isinstance(where, Mapping) else [str(where).split("=")]
            if len(pairs) != 1 or len(pairs[0]) != 2:
                raise InputError(f"where takes one RESULT=VALUE, not {where}")
            result = str(pairs[0][0]).strip()
            target = one_number(Parameter(f"the target of {result}"), pairs[0][1])
        if result not in (known := [*model.results, "free_energy"]):
            raise InputError(unknown("result", result, known))
        return cls(str(name), result, target)


def findings(
    model: Solvable, goal: Goal, values: Mapping[str, Any], settings: Settings
) -> records.ResultColumns:
    """A solved point for each combination of the other parameters."""
    name, given = goal.parameter, values.get(goal.parameter)
    hints = [] if given is None else np.ravel(model.parameters[name].read(given)).tolist()
    ranges = axes(model.parameters[name], hints)
    points = grid(model.parameters, {**values, name: ranges[0].value(ranges[0].position(ranges[0].start))})
    points = model.expand(points)
    found = []
    with progress(size(points), "point") as advance:
        for index in range(size(points)):
            point = {other: column[index : index + 1] for other, column in points.items()}
            solver = _Solver(model, point, name, settings)
            try:
                curves = (Curve(solver, goal.result, axis) for axis in ranges)
                found.append((_at_target if math.isfinite(goal.target) else _optimise)(goal, curves).record)
            except UnsolvedError as cause:
                if solver.refusal and not solver.columns:
                    raise solver.refusal from None
                [known] = records.rows(parameter_columns(model, point))
                found.append(dict.fromkeys(solver.columns) | known | {name: None, "status": str(cause)})
            advance(1)
    return records.table(found)


class _Solver:
    """Solves at one value of a parameter. A value that the model refuses has no solution."""

    def __init__(self, model: Solvable, point: Columns, name: str, settings: Settings) -> None:
        self._model, self._point, self._name, self._settings = model, point, name, settings
        self.refusal: InputError | None = None
        self.columns: list[str] = []

    def accepts(self, value: float) -> bool:
        try:
            self._checked(value)
        except InputError:
            return False
        return True

    def solve(self, value: float) -> Record:
        try:
            [record] = records.rows(predictions(self._model, self._checked(value), self._settings))
        except InputError as refusal:
            self.refusal = self.refusal or refusal
            return {"status": str(refusal)}
        self.columns = list(record)
        return record

    def _checked(self, value: float) -> Columns:
        point = self._point | {self._name: np.ravel(self._model.parameters[self._name].read(value))}
        self._model.check_points(point)
        return point


def _at_target(goal: Goal, curves: Iterable[Curve]) -> Sample:
    seen = []
    for curve in curves:
        seen.append(curve)
        if (pair := search.crossing(curve, goal.target)) is None:
            continue
        near, far = pair
        slack = 1e-6 * (abs(goal.target) or 1) + 3 * max(near.noise, far.noise)
        if curve.axis.whole or abs(near.result - goal.target) <= slack:
            return near
        low, high = sorted(pair, key=lambda sample: sample.position)
        raise UnsolvedError(
            f"{goal.result} jumps past {goal.target:g}, from {low.result:.6g} to {high.result:.6g}, "
            f"at {goal.parameter}={near.value:.6g}"
        )
    for sample in (sample for curve in seen for sample in curve.solved if sample.result == goal.target):
        return sample  # with no solved neighbour on the other side
    raise UnsolvedError(f"{goal.result}={goal.target:g} cannot be reached: {_extent(goal, seen)}")


def _optimise(goal: Goal, curves: Iterable[Curve]) -> Sample:
    sign, optimum = (1, "minimum") if goal.target < 0 else (-1, "maximum")

    def score(sample: Sample) -> float:
        return sign * sample.result

    seen = list(curves)
    for curve in seen:
        search.lowest(curve, score)
    extent = _extent(goal, seen)
    curve = min(seen, key=lambda curve: min(map(score, curve.solved), default=math.inf))
    best = min(curve.solved, key=score)
    if all(math.isclose(sample.result, best.result, rel_tol=1e-12) for c in seen for sample in c.solved):
        raise UnsolvedError(f"{goal.result} has no {optimum}: {extent}")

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
        f"{goal.result} has no {optimum}, only a limit: "
        f"it is {edge.result:.6g} at {goal.parameter}={edge.value:.6g}"
        + (f", and past that {_cause(goal, beyond[0])}" if beyond else ", the end of the search")
    )


def _extent(goal: Goal, curves: list[Curve]) -> str:
    """The range that the result was seen to cover. Raises UnsolvedError if it never had a value."""
    solved = sorted((sample for curve in curves for sample in curve.solved), key=lambda sample: sample.result)
    if not solved:
        first = curves[0].first
        raise UnsolvedError(
            f"no {goal.parameter} gives a value of {goal.result}; "
            f"at {goal.parameter}={first.value:.6g}, {_cause(goal, first)}"
        )
    low, high = (f"{end.result:.6g} (at {goal.parameter}={end.value:.6g})" for end in (solved[0], solved[-1]))
    if math.isclose(solved[0].result, solved[-1].result, rel_tol=1e-12):
        return f"it is {solved[0].result:.6g} at every {goal.parameter} tried"
    return f"it ranges from {low} to {high}"


def _cause(goal: Goal, sample: Sample) -> str:
    return f"{goal.result} is undefined" if sample.record["status"] == "ok" else str(sample.record["status"])
