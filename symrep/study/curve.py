"""One result as a function of one parameter, sampled sparingly on a scale that suits its range."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from symrep.parameters import Parameter, Record

# Distances from the start, in e-folds, at which a scan samples. The last is a factor of 1e12.
_STRIDES = (0.7, 1.4, 2.3, 3.5, 5.0, 7.0, 10.0, 14.0, 20.0, 28.0)
# A model may accept only some whole numbers, such as squares. This is how far to look for one.
_NEAREST_ACCEPTED = 300


@dataclass(frozen=True)
class Axis:
    """A parameter's range, from `lower` to `upper`, stretched to the whole line so that a search can take even steps.

    A value's `position` on that line is the logarithm of its distance from a finite end, or the logit between two.
    """

    lower: float
    upper: float
    least: float  # the extreme values to try: those of a closed end, else infinite
    most: float
    start: float
    whole: bool

    def value(self, position: float) -> float:
        growth = math.exp(position)
        if math.isinf(self.upper):
            value = self.lower + growth
        elif math.isinf(self.lower):
            value = self.upper - 1 / growth
        else:
            value = self.lower + (self.upper - self.lower) * growth / (1 + growth)
        return min(max(round(value) if self.whole else value, self.least), self.most)

    def position(self, value: float) -> float:
        above, below = value - self.lower, self.upper - value
        logs = [0.0 if math.isinf(gap) else math.log(gap) if gap else -math.inf for gap in (above, below)]
        return logs[0] - logs[1]


def axes(parameter: Parameter, hints: list[float]) -> list[Axis]:
    """Where to search: the range, or its two halves if it is the whole line.

    One hint is a value to start from, and several confine the search to their span.
    """
    lower, upper = max(parameter.above, parameter.at_least), min(parameter.below, parameter.at_most)
    least = lower if parameter.allows(lower) else -math.inf
    most = upper if parameter.allows(upper) else math.inf
    if parameter.whole:
        least = math.floor(lower) + (not parameter.allows(math.floor(lower))) if lower > -math.inf else lower
        most = math.ceil(upper) - (not parameter.allows(math.ceil(upper))) if upper < math.inf else upper
        lower, upper = least - 1, most + 1
    start = hints[len(hints) // 2] if hints else parameter.typical or parameter.default or 1.0
    if len(set(hints)) > 1:
        least, most = min(hints), max(hints)
        start = (least + most) / 2
        if math.isinf(lower):
            lower = least - (most - least) / 100 - parameter.whole
    if math.isinf(lower) and math.isinf(upper):
        half = Axis(-parameter.whole, math.inf, 0, math.inf, abs(start) or 1.0, parameter.whole)
        mirrored = replace(
            half, lower=-math.inf, upper=-half.lower, least=-math.inf, most=0, start=-half.start
        )
        return [half, mirrored] if start >= 0 else [mirrored, half]
    if not lower < start < upper:
        start = Axis(lower, upper, least, most, start, parameter.whole).value(0.0)
    return [Axis(lower, upper, least, most, start, parameter.whole)]


class Sample(NamedTuple):
    position: float
    value: float
    result: float  # NaN where there is none
    noise: float
    record: Record

    @property
    def solved(self) -> bool:
        return not math.isnan(self.result)


class Solver(Protocol):
    def accepts(self, value: float) -> bool: ...

    def solve(self, value: float) -> Record: ...


class Curve:
    """The samples taken so far, in order."""

    def __init__(self, solver: Solver, result: str, axis: Axis) -> None:
        self.axis = axis
        self.samples: list[Sample] = []
        self.is_noisy = False
        self.origin = axis.position(axis.start)
        self._solver, self._result = solver, result
        self._strides = {side: list(_STRIDES) for side in (-1, 1)}
        start = (
            self._accepted_near(axis.value(self.origin), axis.least, axis.most) if axis.whole else axis.start
        )
        self.first = self._sample(self.origin, start)

    @property
    def solved(self) -> list[Sample]:
        return [sample for sample in self.samples if sample.solved]

    def extend(self, side: int, reach: float = math.inf) -> bool:
        """Sample further below (-1) or above (1) the start, within `reach`. False if nothing is left."""
        strides, end = self._strides[side], self.axis.least if side < 0 else self.axis.most
        outermost = self.samples[:2] if side < 0 else self.samples[:-3:-1]
        past_solutions = bool(self.solved) and not any(sample.solved for sample in outermost)
        while strides and strides[0] <= reach and not past_solutions and outermost[0].value != end:
            position = self.origin + side * strides.pop(0)
            value = end if not strides and math.isfinite(end) else self.axis.value(position)
            if self.axis.whole:
                value = self._accepted_near(value, self.axis.least, self.axis.most)
            if side * (value - outermost[0].value) > 0:
                self._sample(position, value)
                return True
        return False

    def split(self, low: Sample, high: Sample, position: float | None = None) -> Sample:
        """Sample between two neighbours, halfway unless told where."""
        position = (low.position + high.position) / 2 if position is None else position
        value = self.axis.value(position)
        if self.axis.whole:
            value = self._accepted_near(value, low.value + 1, high.value - 1)
        return self._sample(position, value)

    def are_adjacent(self, low: Sample, high: Sample, resolution: float) -> bool:
        """Whether there is nothing left to find between two neighbours."""
        if not self.axis.whole:
            return high.position - low.position <= resolution
        between = range(int(low.value) + 1, int(high.value))
        is_rounding = len(between) <= 1e-15 * abs(high.value)
        return is_rounding or (
            len(between) <= _NEAREST_ACCEPTED and not any(map(self._solver.accepts, between))
        )

    def is_end(self, sample: Sample) -> bool:
        return sample.value in (self.axis.least, self.axis.most)

    def _accepted_near(self, value: float, least: float, most: float) -> float:
        """The nearest whole number within the bounds, and one that the model accepts if any is near."""
        value = min(max(value, least), most)
        nearby = (value + sign * step for step in range(_NEAREST_ACCEPTED) for sign in (1, -1))
        return next((x for x in nearby if least <= x <= most and self._solver.accepts(x)), value)

    def _sample(self, position: float, value: float) -> Sample:
        if (self.axis.whole or value in (self.axis.least, self.axis.most)) and math.isfinite(
            exact := self.axis.position(value)
        ):
            position = exact
        record = self._solver.solve(value)
        result = record.get(self._result) if record["status"] == "ok" else None
        noise = record.get(self._result + "_theory_se") or 0.0
        self.is_noisy |= noise > 0
        sample = Sample(position, value, math.nan if result is None else result, noise, record)
        self.samples.append(sample)
        self.samples.sort(key=lambda other: other.position)
        return sample
