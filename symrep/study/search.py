"""Roots and optima of a curve that may be costly, noisy, flat in places and undefined in others."""

import itertools
import math
from collections.abc import Callable

from symrep.study.curve import Curve, Sample

Score = Callable[[Sample], float]

_NEAR = 7.0  # e-folds below the start that are looked at for an earlier crossing
_GOLDEN = (3 - math.sqrt(5)) / 2


def crossing(curve: Curve, target: float) -> tuple[Sample, Sample] | None:
    """The sample at which the curve first reaches `target` and its neighbour on the other side, if any.

    Where the curve jumps, neither has the target's value.
    """

    def gap(sample: Sample) -> float:
        # Logarithmic far from the target, since rates span many decades.
        return math.asinh(sample.result / target) - math.asinh(1) if target else sample.result

    def bracket() -> tuple[Sample, Sample] | None:
        for low, high in itertools.pairwise(curve.samples):
            if low.solved and high.solved and _sign(low.result - target) != _sign(high.result - target):
                return low, high
        return None

    def distance(sample: Sample) -> float:
        return abs(sample.result - target)

    while curve.extend(-1, _NEAR):
        pass
    progress = [math.inf, math.inf]
    while True:
        if (pair := bracket()) is None:
            if (
                curve.extend(1)
                or curve.extend(-1)
                or _approach_gap(curve, distance)
                or _descend(curve, distance)
            ):
                continue
            # So that the samples show the whole range that can be reached.
            if _descend(curve, lambda sample: -distance(sample)):
                continue
            return None
        low, high = pair
        near, far = sorted(pair, key=distance)
        if curve.are_adjacent(low, high, 1e-4 if curve.is_noisy else 1e-11):
            return (high, low) if curve.axis.whole and distance(near) else (near, far)
        if not curve.axis.whole and 0 < distance(near) <= max(1e-10 * abs(target), 0.03 * near.noise):
            return near, far
        # The secant through the two closest samples, for as long as it makes headway.
        others = (sample for sample in curve.solved if sample.result != near.result)
        other = min(others, key=lambda sample: abs(sample.position - near.position))
        rise = gap(other) - gap(near)
        guess = near.position - gap(near) * (other.position - near.position) / rise if rise else math.nan
        margin = min(1e-12, (high.position - low.position) / 4)
        usable = low.position <= guess <= high.position and distance(near) < progress[-2] / 2
        progress.append(distance(near))
        curve.split(
            low, high, min(max(guess, low.position + margin), high.position - margin) if usable else None
        )


def lowest(curve: Curve, score: Score) -> None:
    """Sample until the least score is pinned down, or is seen to lie at an end of the curve."""

    def passed(side: int) -> bool:
        if not curve.solved or len({sample.result for sample in curve.solved}) == 1:
            return False
        best = min(map(score, curve.solved))
        outermost = curve.samples[:2] if side < 0 else curve.samples[-2:]
        return all(sample.solved and score(sample) > best + 3 * sample.noise for sample in outermost)

    while sum(not passed(side) and curve.extend(side) for side in (-1, 1)) or _descend(curve, score):
        pass


def _descend(curve: Curve, score: Score) -> bool:
    """One step towards the least score between the best sample's neighbours. False if none is left."""
    if not curve.solved:
        return False
    best = min(curve.solved, key=score)
    if sum(sample.result == best.result for sample in curve.solved) > 2:
        return False  # a plateau
    index = curve.samples.index(best)
    low, high = curve.samples[max(index - 1, 0)], curve.samples[min(index + 1, len(curve.samples) - 1)]
    at_end = best is low or best is high
    if at_end and not curve.is_end(best):
        return False
    smooth = low.solved and high.solved and not at_end
    resolution = 0.02 if curve.is_noisy else 1e-6 if smooth else 1e-3
    sides = [pair for pair in ((low, best), (best, high)) if not curve.are_adjacent(*pair, resolution)]
    if curve.axis.whole and curve.is_noisy:
        sides = [(left, right) for left, right in sides if right.position - left.position > resolution]
    if not sides:
        return False
    left, right = max(sides, key=lambda pair: pair[1].position - pair[0].position)
    width = right.position - left.position
    step = (_GOLDEN if smooth else 0.5) * width * (1 if left is best else -1)
    # Every third step is golden, which bounds the cost where parabolas fit badly.
    if smooth and len(curve.samples) % 3:
        nearest = sorted(curve.solved, key=lambda sample: abs(sample.position - best.position))
        jump = _vertex(best, nearest[1], nearest[2], score)
        if abs(jump) < resolution:
            step = math.copysign(min(0.9 * resolution, width / 2), step)
        elif low.position < best.position + jump < high.position:
            side = (best, high) if jump > 0 else (low, best)
            if side in sides:
                (left, right), step = side, jump
    curve.split(left, right, best.position + step)
    return True


def _vertex(best: Sample, one: Sample, other: Sample, score: Score) -> float:
    """How far from `best` the parabola through three samples has its minimum. Infinite if it has none."""
    a, b = one.position - best.position, other.position - best.position
    slope_a, slope_b = (score(one) - score(best)) / a, (score(other) - score(best)) / b
    curvature = (slope_a - slope_b) / (a - b)
    return (a - slope_a / curvature) / 2 if curvature > 0 else math.inf


def _approach_gap(curve: Curve, distance: Score) -> bool:
    """One step towards a region with no solution, at whose edge results often diverge."""
    samples = curve.samples
    for index, (low, high) in enumerate(itertools.pairwise(samples)):
        if low.solved == high.solved or curve.are_adjacent(low, high, 0.02 if curve.is_noisy else 1e-6):
            continue
        edge, inner = (low, samples[:index][-1:]) if low.solved else (high, samples[index + 2 : index + 3])
        closing = not inner or not distance(inner[0]) <= distance(edge)
        if closing or high.position - low.position > 0.5:
            curve.split(low, high)
            return True
    return False


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
