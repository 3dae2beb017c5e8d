"""Roots and optima of a curve that may be costly, noisy, flat in places and undefined in others."""

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from symrep.study.branches.zeros import dips
from symrep.study.curve import Curve, Sample

Score = Callable[[Sample], float]

NEAR = 7.0  # e-folds to each side of the start that are always looked at
_GOLDEN = (3 - math.sqrt(5)) / 2


def crossings(curve: Curve, target: float) -> Iterator[tuple[Sample, Sample]]:
    """In rising order, each sample at which the curve reaches `target`, and its neighbour on the other side.

    Where the curve jumps, neither has the target's value.
    """

    def distance(sample: Sample) -> float:
        return abs(sample.result - target)

    def gap(sample: Sample) -> float:
        # Logarithmic far from the target, since rates span many decades.
        return math.asinh(sample.result / target) - math.asinh(1) if target else sample.result

    def bracket() -> tuple[Sample, Sample] | None:
        for low, high in itertools.pairwise(x for x in curve.samples if x.position >= passed):
            if low.solved and high.solved and _sign(low.result - target) != _sign(high.result - target):
                return low, high
        return None

    while curve.extend(-1, math.inf if curve.is_exact else NEAR):
        pass
    passed, progress, is_first = -math.inf, [math.inf, math.inf], False
    while True:
        if (pair := bracket()) is None:
            if (
                curve.extend(1)
                or curve.extend(-1)
                or approach_gap(curve, gap)
                or curve.resolve()
                or _sample_dips(curve, gap)
                or _descend(curve, distance)
                or _descend(
                    curve, lambda sample: -distance(sample)
                )  # to show the whole range that is reached
            ):
                continue
            return
        low, high = pair
        # An earlier crossing may hide in a bend or a dip.
        if not is_first and (curve.resolve(low.position) or _sample_dips(curve, gap, high.position)):
            continue
        is_first, (near, far) = True, sorted(pair, key=distance)
        is_reached = not curve.axis.whole and 0 < distance(near) <= max(
            1e-10 * abs(target), 0.03 * near.noise
        )
        if is_reached or curve.are_adjacent(low, high, 1e-4 if curve.is_noisy else 1e-11):
            yield (high, low) if curve.axis.whole and distance(near) else (near, far)
            passed, progress, is_first = high.position, [math.inf, math.inf], False
            continue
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

    def extend(side: int) -> bool:
        return curve.extend(side, (NEAR if curve.is_exact else 0) if passed(side) else math.inf)

    def another_well() -> bool:
        best = min(map(score, curve.solved), default=0.0)
        return _sample_dips(
            curve, lambda x: score(x) - best if score(x) - best > 1e-7 * abs(best) else math.nan
        )

    while sum(map(extend, (-1, 1))) or curve.resolve() or _descend(curve, score) or another_well():
        pass


def _sample_dips(curve: Curve, height: Score, below: float = math.inf) -> bool:
    """Sample wherever the height may pass through 0 and back between samples. False if there is no such place."""
    samples = [sample for sample in curve.samples if sample.position <= below]
    positions = np.array([sample.position for sample in samples])
    doubtful = dips(positions, np.array([[height(sample)] for sample in samples])) if curve.is_exact else []
    for position in doubtful:
        after = int(np.searchsorted(positions, position))
        curve.split(samples[after - 1], samples[after], position)
    return bool(doubtful)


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
    if smooth and not curve.is_noisy and min(score(low), score(high)) - score(best) > 1e-8 * abs(best.result):
        resolution = 1e-11  # a narrow peak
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


def approach_gap(curve: Curve, gap: Score | None = None) -> bool:
    """One step towards a region with no solution, if the `gap` to a target closes or changes sign there."""
    samples = curve.samples
    for index, (low, high) in enumerate(itertools.pairwise(samples)):
        if low.solved == high.solved or curve.are_adjacent(low, high, 0.02 if curve.is_noisy else 1e-6):
            continue
        edge, *inner = samples[index::-1][:2] if low.solved else samples[index + 1 : index + 3]
        across = [x for x in (samples[index + 1 :] if low.solved else samples[index::-1]) if x.solved][:1]
        if gap is None:
            is_worthwhile = not curve.are_adjacent(low, high, 1e-3)
        else:
            is_closing = not inner or not abs(gap(inner[0])) <= abs(gap(edge))
            is_worthwhile = is_closing or any(gap(x) * gap(edge) < 0 for x in across)
        if is_worthwhile or high.position - low.position > 0.5:
            curve.split(low, high)
            return True
    return False


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
