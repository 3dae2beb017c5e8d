"""The sizes at which a point is simulated: its own, times powers of 4."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from symrep.errors import InputError
from symrep.parameters import Record
from symrep.study.campaigns.simulable import Simulable
from symrep.study.solve import Settings

Sizes = dict[str, int]

# Extrapolating from three sizes takes 3.6 times the work of a plain mean at this ratio, and 25 times at a ratio of 2.
RATIO = 4
RUNGS = 3
_USUAL_SIZE = 100
# A ladder starts below the user's size if that is not small, and ends there if it is large.
_SMALL, _LARGE = 16, 500
_LEEWAY = 0.12  # how far a size may be moved to make its counts whole
_WHOLE = 1e-4  # a count that rounding changes by a smaller share is as good as whole


def size_names(model: Simulable) -> list[str]:
    """The whole numbers that only the simulator takes, or those of them that the model names. They grow together."""
    own = [name for name, x in model.parameters.items() if x.simulation and x.whole and not x.labels]
    return [name for name in model.sizes or own if name in own]


def with_size(model: Simulable, values: Mapping[str, Any]) -> Mapping[str, Any]:
    """A user's values, with a size to start from if they need one. The ratio of two sizes cannot be guessed."""
    sizes = [model.parameters[name] for name in size_names(model)]
    if len(sizes) != 1 or values.get(sizes[0].name) is not None or sizes[0].default is not None:
        return values
    [size] = sizes
    least, most = max(size.at_least, size.above + 1), min(size.at_most, size.below - 1)
    return {**values, size.name: round(min(max(size.typical or _USUAL_SIZE, least), most))}


def label(sizes: Sizes) -> str:
    return ",".join(f"{name}={size}" for name, size in sizes.items())


class Ladder:
    """Step 0 is the point's own size. With no size to extrapolate in, that is the only step.

    `first` holds the steps to start with.
    """

    def __init__(self, model: Simulable, point: Record, settings: Settings) -> None:
        self._model, self._point = model, point
        self._given: Sizes = {name: point[name] for name in size_names(model) if name in point}
        self.sizes = functools.cache(self._sizes)
        first = self._first_steps() if self._given else None
        if first is None or self._moves_theory(first, settings):
            self._given, first = {}, range(1)
            self.sizes.cache_clear()
        self.first = first

    def allows(self, step: int) -> bool:
        sizes = self.sizes(step)
        # Rounding would change the ratio of two sizes.
        if len(sizes) > 1 and any(sizes[name] != x * RATIO**step for name, x in self._given.items()):
            return False
        return bool(sizes) and min(sizes.values()) > 0 and self._accepts(sizes)

    def _first_steps(self) -> range | None:
        least = min(self._given.values())
        best = -2 if least > _LARGE else -1 if least >= RATIO * _SMALL else 0
        windows = (
            range(lowest, lowest + RUNGS) for lowest in (*range(best, 1), *range(best - 1, -RUNGS, -1))
        )
        return next((steps for steps in windows if all(map(self.allows, steps))), None)

    def _moves_theory(self, steps: range, settings: Settings) -> bool:
        """Whether the theory is of a finite size, so that there is no limit to compare it with."""
        small, large = (
            self._model.predict(self._model.points(self._point | self.sizes(step), simulating=True), settings)
            for step in (steps[0], steps[-1])
        )
        for name in self._model.results.keys() & small.keys():
            noise = 6 * np.nan_to_num(small.get(name + "_theory_se", 0.0))
            if not np.allclose(small[name], large[name], rtol=1e-6, atol=1e-12 + noise, equal_nan=True):
                return True
        return False

    def _sizes(self, step: int) -> Sizes:
        """A single size is moved a little if that spares the simulator rounding, whose bias is not smooth."""
        exact = {name: round(size * RATIO**step) for name, size in self._given.items()}
        if len(exact) != 1 or not self._accepts(exact):
            return exact
        [(name, size)] = exact.items()
        reach = min(math.floor(_LEEWAY * size), 500)
        nearest_first = ({name: size + shift} for shift in sorted(range(-reach, reach + 1), key=abs))
        return next(filter(self._accepts, sorted(nearest_first, key=self._rounding)))

    def _rounding(self, sizes: Sizes) -> float:
        counts = self._model.counts(self._point | sizes)
        return max([_WHOLE, *(abs(round(count) / count - 1) for count in counts if count)])

    def _accepts(self, sizes: Sizes) -> bool:
        try:
            self._model.points(self._point | sizes, simulating=True)
            self._model.memory(self._point | sizes)
        except InputError:
            return False
        return True
