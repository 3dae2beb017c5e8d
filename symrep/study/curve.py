"""One result as a function of one parameter, on a scale that suits its range, sampled where the solution changes."""

import math
from dataclasses import dataclass, replace

import numpy as np

from symrep.errors import InputError
from symrep.parameters import FROM_ABOVE, Columns, Parameter, Record
from symrep.study.solve import Settings, Solvable, predictions
from symrep.tables import records

# Distances from the start, in e-folds, at which a scan samples. The last is a factor of 1e12.
_STRIDES = (0.7, 1.4, 2.3, 3.5, 5.0, 7.0, 10.0, 14.0, 20.0, 28.0)
# A model may accept only some whole numbers, such as squares. This is how far to look for one.
_NEAREST_ACCEPTED = 300
# A sample is resolved if no result there is further from the chord between its neighbours than this, on the scale of
# `Sample.shape`, or if they are this close. These were set by trial.
_MOST_BEND, _CLOSEST, _MOST_SAMPLES = 0.05, 1e-5, 600
_ROUNDING = 1e-11  # a result below this may be nothing else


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

    def stretch(self, position: float) -> float:
        """The value's derivative in its position."""
        growth = math.exp(position)
        if math.isinf(self.upper) or math.isinf(self.lower):
            return growth if math.isinf(self.upper) else 1 / growth
        return (self.upper - self.lower) * growth / (1 + growth) ** 2

    def starting_at(self, value: float) -> "Axis":
        return replace(self, start=value) if self.lower < value < self.upper else self

    def position(self, value: float) -> float:
        above, below = value - self.lower, self.upper - value
        logs = [0.0 if math.isinf(gap) else math.log(gap) if gap else -math.inf for gap in (above, below)]
        return logs[0] - logs[1]


def axes(parameter: Parameter, hints: list[float]) -> list[Axis]:
    """Where to search: the range, or its two halves if it is the whole line.

    One hint is a value to start from, and several confine the search to their span.
    """
    hints = [0.0 if hint == FROM_ABOVE else hint for hint in hints]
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


@dataclass(frozen=True, eq=False)
class Sample:
    position: float
    value: float
    result: float  # NaN where there is none
    noise: float
    record: Record
    shape: np.ndarray  # every positive result, as asinh(log), so that an exponential tail is not all bends

    @property
    def solved(self) -> bool:
        return not math.isnan(self.result)


class PointSolver:
    """Solves at one value of a parameter. A value that the model refuses has no solution."""

    def __init__(self, model: Solvable, point: Columns, name: str, settings: Settings) -> None:
        self.model, self._point, self._name, self._settings = model, point, name, settings
        self.refusal: InputError | None = None
        self.columns: list[str] = []

    def accepts(self, value: float) -> bool:
        try:
            self.checked(value)
        except InputError:
            return False
        return True

    def solve(self, value: float) -> Record:
        try:
            [record] = records.rows(predictions(self.model, self.checked(value), self._settings))
        except InputError as refusal:
            self.refusal = self.refusal or refusal
            return {"status": str(refusal)}
        self.columns = list(record)
        return record

    def checked(self, value: float) -> Columns:
        point = self._point | {self._name: np.ravel(self.model.parameters[self._name].read(value))}
        self.model.check_points(point)
        return point


class Curve:
    """The samples taken so far, in order. With no `result` to follow, it is 0 wherever there is a solution."""

    def __init__(self, solver: PointSolver, result: str | None, axis: Axis) -> None:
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

    @property
    def is_exact(self) -> bool:
        """Whether it is a function of a real number, whose every turn a closer look would show."""
        return not (self.is_noisy or self.axis.whole)

    def add(self, value: float) -> None:
        """Sample here, unless that has been done or it is out of range."""
        if self.axis.whole:
            value = self._accepted_near(round(value), self.axis.least, self.axis.most)
        if self.axis.least <= value <= self.axis.most and all(value != x.value for x in self.samples):
            position = self.axis.position(value)
            self._sample(
                position if math.isfinite(position) else self.origin + math.copysign(_STRIDES[-1], position),
                value,
            )

    def resolve(self, below: float = math.inf) -> bool:
        """Sample beside each bend in any result, up to this position. False if there is none.

        A narrow peak in one result lies where others turn, as that of double descent does where V collapses.
        """
        samples = [sample for sample in self.samples if sample.position <= below]
        samples += self.samples[len(samples) :][:1]
        if not self.is_exact or not 2 < len(samples) <= len(self.samples) < _MOST_SAMPLES:
            return False
        positions, shapes = np.array([x.position for x in samples]), np.array([x.shape for x in samples])
        steps = np.diff(positions)[:, None]
        with np.errstate(invalid="ignore"):
            chords = (shapes[:-2] * steps[1:] + shapes[2:] * steps[:-1]) / (steps[1:] + steps[:-1])
            bent = np.flatnonzero((abs(shapes[1:-1] - chords) > _MOST_BEND).any(axis=1))
        longer = {k + int(steps[k + 1, 0] > steps[k, 0]) for k in bent.tolist()}
        coarse = [k for k in sorted(longer) if steps[k, 0] > _CLOSEST]
        for k in coarse:
            self.split(samples[k], samples[k + 1])
        return bool(coarse)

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
        result = None if record["status"] != "ok" else record.get(self._result) if self._result else 0.0
        noise = record.get(f"{self._result}_theory_se") or 0.0
        self.is_noisy |= noise > 0 or (
            not self._result and any(name.endswith("_theory_se") for name in record)
        )
        sizes = (record.get(name) or 0.0 for name in self._solver.model.results)
        shape = np.array([math.asinh(math.log(x)) if x > _ROUNDING else math.nan for x in sizes])
        sample = Sample(position, value, math.nan if result is None else result, noise, record, shape)
        self.samples.append(sample)
        self.samples.sort(key=lambda other: other.position)
        return sample
