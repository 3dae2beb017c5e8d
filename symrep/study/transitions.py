"""The transitions of a dominant solution that is sampled along a parameter, located by bisection."""

import itertools
from collections.abc import Callable

from symrep.parameters import Record
from symrep.study.branches.events import CROSSING, ONSET
from symrep.study.curve import Curve, Sample
from symrep.study.solutions import Phase

_RESOLUTION = 1e-9  # relative to the parameter
_JUMP = 0.03  # a change in an order parameter, as a share of its range, that is looked at more closely
_MARGINAL = 1e-6  # how near to 1 `stability` is at an onset


def located_transitions(curve: Curve, phase_of: Callable[[Record], Phase | None]) -> dict[Sample, str]:
    """The samples at the events of a curve that follows `stability`. A crossing has one on each side."""

    def change(low: Sample, high: Sample) -> str | None:
        before, after = (phase_of(x.record) if x.solved else None for x in (low, high))
        if before is None or after is None:
            # A new solution is not resolved where it has only just appeared, but its parent is marginal there.
            return ONSET if any(1 - 1e-2 < x.result < 1 + 1e-8 for x in (low, high)) else None
        if any(abs(a - b) > _JUMP for a, b in zip(before.order, after.order, strict=True)):
            return CROSSING
        return ONSET if before.kind != after.kind else None

    def changes() -> list[tuple[Sample, Sample, str]]:
        return [(*pair, event) for pair in itertools.pairwise(curve.samples) if (event := change(*pair))]

    while coarse := [
        (low, high) for low, high, _ in changes() if not curve.are_adjacent(low, high, _RESOLUTION)
    ]:
        for low, high in coarse:
            curve.split(low, high)
    events: dict[Sample, str] = {}
    for low, high, event in changes():
        if event == CROSSING:
            events[low] = events[high] = event
        elif (low.solved and high.solved) or any(abs(x.result - 1) < _MARGINAL for x in (low, high)):
            events[low if low.solved else high] = event
    return events
