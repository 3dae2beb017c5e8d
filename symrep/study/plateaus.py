"""Where a result first rests at its target, as an error does at 0 in exact recovery."""

from __future__ import annotations

import functools
from itertools import takewhile
from typing import Any

import numpy as np

from symrep.parameters import Columns
from symrep.study.curve import Curve, Sample
from symrep.study.goal import Goal, Searchable
from symrep.study.solve import Settings
from symrep.tables import records

_EDGE_RESOLUTION = 1e-7  # of a plateau beside unsolved points, each of which is slow to try


def edge_beside_a_gap(curve: Curve, target: float) -> Sample | None:
    """The first sample at the target, or the last of a plateau that reaches down to where the scan merely stopped."""
    plateau = list(takewhile(lambda sample: sample.result == target, curve.samples))
    if plateau and not curve.is_end(plateau[0]) and len(plateau) < len(curve.solved):
        inside, outside = plateau[-1], curve.samples[len(plateau)]
        while not curve.are_adjacent(inside, outside, _EDGE_RESOLUTION):
            middle = curve.split(inside, outside)
            inside, outside = (middle, outside) if middle.result == target else (inside, middle)
        return inside
    return next((sample for sample in curve.solved if sample.result == target), None)


class Nearness:
    """A model whose one result is another's nearness to a plateau."""

    def __init__(self, model: Searchable, goal: Goal) -> None:
        self.parameters, self.results = model.parameters, {goal.result: ""}
        self.check_points, self.expand = model.check_points, model.expand
        self.at = functools.partial(model.nearness, result=goal.result, target=goal.target)

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        ratios = np.array([self.at(point) for point in records.rows(points)], dtype=float)
        columns = dict.fromkeys([*self.results, "free_energy", "residual", "error"], ratios)
        return columns | {"status": ["ok"] * len(ratios)}
