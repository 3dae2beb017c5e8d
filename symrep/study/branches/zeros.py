"""The zeros of a function that is known at some samples, and costly between them."""

import math
from collections.abc import Callable, Iterator

import numpy as np


def brackets(values: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """Each column and two of its rows between which its sign changes. A value that is 0 or NaN has no sign."""
    for column in np.flatnonzero((values > 0).any(axis=0) & (values < 0).any(axis=0)).tolist():
        signed = np.flatnonzero(abs(values[:, column]) > 0)
        is_positive = values[signed, column] > 0
        for change in np.flatnonzero(is_positive[1:] != is_positive[:-1]).tolist():
            yield column, int(signed[change]), int(signed[change + 1])


def dips(x: np.ndarray, values: np.ndarray) -> list[float]:
    """Where a column may have two zeros between its samples: the parabola through three of them falls well below all.

    Sampling there, again and again, either finds the zeros or shows the least value to be clear of 0.
    """
    if len(x) < 3:
        return []
    steps = (x[1:] - x[:-1])[:, None]
    with np.errstate(all="ignore"):
        slopes = (values[1:] - values[:-1]) / steps
        bend = (slopes[1:] - slopes[:-1]) / (steps[1:] + steps[:-1])
        offset = -(slopes[:-1] + bend * steps[:-1]) / (2 * bend)
        before, middle, after = values[:-2] / values[1:-1], values[1:-1], values[2:] / values[1:-1]
        least = 1 - bend * offset * offset / middle
        nearest, farthest = np.minimum(1, np.minimum(before, after)), np.maximum(before, after)
        # A valley with steep sides may be far deeper than its parabola.
        is_doubtful = least < 0.7 * nearest + 0.1 * np.minimum(farthest - 1, 2.9) * (nearest == 1)
        is_dip = (
            is_doubtful & (nearest > 0) & (bend * middle > 0) & (-steps[:-1] < offset) & (offset < steps[1:])
        )
    # Away from the ends, only a sample that is below both its neighbours counts.
    is_dip[1:-1] &= nearest[1:-1] == 1
    found = {}
    for row, column in zip(*np.nonzero(is_dip), strict=True):
        interval = row + int(offset[row, column] > 0)
        low, high = x[interval], x[interval + 1]
        if high - low > 1e-6:
            margin = (high - low) / 10
            found[interval] = min(max(x[row + 1] + offset[row, column], low + margin), high - margin)
    return sorted(found.values())


def narrow(function: Callable[[float], float], seen: dict[float, float], tolerance: float) -> list[float]:
    """Close in on the zero between the two entries of `seen`, and add to it. It stops where the function is NaN.

    Returns the arguments in `seen`, those nearest the zero first, but for any whose value is too like the best one's
    to extrapolate from.
    """
    low, high = sorted(seen)
    for attempt in range(60):
        best = sorted(seen, key=lambda x: abs(seen[x]))
        guess = float(np.dot(interpolation_weights([seen[x] for x in best[:3]]), best[:3]))
        if abs(guess - best[0]) < tolerance or high - low < tolerance:
            break
        if not low < guess < high or (attempt > 5 and attempt % 2):
            guess = (low + high) / 2
        if math.isnan(value := function(guess)):
            break
        seen[guess] = value
        if abs(guess - best[0]) < 1e3 * tolerance and abs(value) > abs(seen[best[0]]) / 4:
            break  # the rest is noise
        low, high = (guess, high) if (value > 0) == (seen[low] > 0) else (low, guess)
    first, *others = sorted(seen, key=lambda x: abs(seen[x]))
    return [first, *(x for x in others if abs(seen[x] - seen[first]) > abs(seen[first]) / 2)]


def interpolation_weights(values: list[float]) -> list[float]:
    """Lagrange's weights for what goes with the value 0. If two values are equal, the first has all the weight."""
    if len(set(values)) < len(values):
        return [1.0] + [0.0] * (len(values) - 1)
    return [math.prod(other / (other - own) for other in values if other != own) for own in values]
