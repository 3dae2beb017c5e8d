"""Where a result first rests at its target, as an error does at 0 in exact recovery."""

from __future__ import annotations

import functools
from itertools import takewhile
from typing import Any

import numpy as np

from symrep.parameters import Columns
from symrep.study import search
from symrep.study.curve import Curve, Sample
from symrep.study.goal import Goal, Searchable
from symrep.study.solve import Settings
from symrep.tables import records

_EDGE_RESOLUTION = 1e-7  # of a plateau beside unsolved points, each of which is slow to try
_LOOK_BACK, _MOST_STEPS_BACK = 0.97, 12  # the ratio between the smaller numbers that are tried, and how many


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


def edge_above_a_floor(curve: Curve, floor: float, near: Sample, far: Sample) -> Sample:
    """Of two neighbouring whole numbers between which the result crosses its floor, the one that reaches it.

    Where the result rises, a slightly smaller number may reach the floor too, before a dip. That is then the answer.
    """
    if near.result < floor or near.value < far.value:
        return near if near.result >= floor else far
    for step in range(1, _MOST_STEPS_BACK + 1):
        curve.add(near.value * _LOOK_BACK**step)
    while True:
        earlier = [sample for sample in curve.solved if sample.value <= far.value]
        if any(sample.result >= floor for sample in earlier):
            return max(next(search.crossings(curve, floor)), key=lambda sample: sample.result)
        # The top of a peak may lie between the samples.
        beside_peaks = [
            pair
            for low, peak, high in zip(earlier, earlier[1:], earlier[2:], strict=False)
            for pair in ((low, peak), (peak, high))
            if low.result < peak.result > high.result and not curve.are_adjacent(*pair, 0)
        ]
        count = len(curve.solved)
        for pair in beside_peaks:
            curve.split(*pair)
        if len(curve.solved) == count:
            return near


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
