"""A loss or penalty as numerical code sees it: its derivatives, its proximal map and its traits."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from symrep.numeric import shape as shapes
from symrep.numeric.rows import Rows
from symrep.numeric.shape import feature, find_features

Bounds = tuple[float, float]
UNBOUNDED = (-np.inf, np.inf)


class Jet(NamedTuple):
    """A formula and its first two derivatives in its variable, in the order of the `jet` kernel's outputs."""

    value: np.ndarray
    slope: np.ndarray
    curvature: np.ndarray


class Proximal(NamedTuple):
    """The minimum over x of (x - centre)**2/(2 step) + f(x), in the order of the `prox` kernel's outputs."""

    minimiser: np.ndarray
    envelope: np.ndarray  # the minimum itself: Moreau's envelope
    slope: np.ndarray  # of the envelope, in the centre
    curvature: np.ndarray  # of the envelope
    minimiser_slope: np.ndarray  # in the centre


class Traits:
    """What a formula is like at given values of its parameters. Each trait is found when it is first asked for.

    A loss is judged at all of `responses` together: its corners are those at any of them, and it is convex if it is
    at each. `is_linear`, `is_confining` and `ridge_curvature` are for formulas of one variable.
    """

    def __init__(
        self,
        bind: Callable[[str], Rows],
        responses: tuple[float, ...],
        *,
        is_kinked: bool,
        is_parabola: bool,
        bounds: Bounds,
    ) -> None:
        """`bind` gives the formula's kernel "jet" or "features" with the parameters set."""
        self._bind, self._responses, self._bounds = bind, responses, bounds
        self._is_kinked, self._is_parabola = is_kinked, is_parabola

    @property
    def kinks(self) -> list[float]:
        """The places where the formula changes branch, in order. It may be smooth there all the same."""
        return list(self._at_kinks(shapes.IS_KINK))

    @functools.cached_property
    def corners(self) -> dict[float, float]:
        """Each place where the slope jumps, in order, with the right slope less the left.

        The two are the derivatives of the branches that meet there. The jump is NaN if either has the form 0/0.
        """
        return {place: jump for place, jump in self._at_kinks(shapes.SLOPE_JUMP).items() if jump != 0}

    @property
    def infinite_curvature_at(self) -> list[float]:
        """The kinks towards which the curvature grows without bound, as that of Abs(b)**1.5 does."""
        return [place for place, size in self._at_kinks(shapes.SINGULAR_CURVATURE).items() if size == np.inf]

    @property
    def selects(self) -> bool:
        """Whether 0 is a bound or the slope jumps up there, so that as a penalty it sets coefficients to exactly 0."""
        low, high = self._bounds
        return low <= 0 <= high and (0 in self._bounds or not self.corners.get(0.0, 0.0) <= 0)

    @property
    def slope_right_of_zero(self) -> float:
        return float(self.shape[shapes.SLOPE_RIGHT_OF_ZERO])

    @property
    def least_curvature(self) -> float:
        """-inf at a jump, a concave corner or a cusp, or where the formula is undefined."""
        return float(self.shape[shapes.LEAST_CURVATURE])

    @property
    def is_convex(self) -> bool:
        return bool(shapes.is_convex(self.shape))

    @property
    def is_linear(self) -> bool:
        """If so, as a penalty it restrains the fit no more than none does."""
        return bool(shapes.is_linear(self.shape))

    @property
    def is_confining(self) -> bool:
        """Whether it rises without end on both sides."""
        return bool(shapes.is_confining(self.shape))

    @property
    def has_flat(self) -> bool:
        """Whether it is constant along a stretch that ends at a kink, as the hinge is."""
        return bool(self.shape[shapes.HAS_FLAT])

    @property
    def ridge_curvature(self) -> float | None:
        """Its curvature if it is a constant plus a multiple of the square of its variable, else None."""
        return self.least_curvature if shapes.is_ridge(self.shape) else None

    @property
    def end_slopes(self) -> list[tuple[float, float]]:
        """For each response, the slopes far to the left and far to the right of every feature."""
        left, right = self.shape[shapes.LEFT_SLOPES :].tolist(), self.shape[shapes.RIGHT_SLOPES :].tolist()
        return [(left[k], right[k]) for k in range(len(self._responses))]

    @functools.cached_property
    def shape(self) -> np.ndarray:
        """The vector that `numeric.shape` describes, for the checks that exported solvers share."""
        shape = np.zeros(shapes.SHAPE_SIZE)
        if self._is_parabola:
            shapes.describe_parabola(self._bind("jet"), shape)
        else:
            responses = np.array(self._responses, dtype=float)
            shapes.describe(self._bind("jet"), self._bind("features"), responses, len(responses), shape)
        shapes.confine(shape, *self._bounds)
        return shape

    def _at_kinks(self, which: int) -> dict[float, float]:
        """One of the `features` kernel's outputs, by the place of each kink that is real at these values."""
        if not self._is_kinked:
            return {}
        found: dict[float, float] = {}
        features = self._bind("features")
        for y in self._responses:
            for i in range(find_features(features, float(y))):
                place = feature(features, i, shapes.FEATURE_PLACE) + 0.0  # never -0.0
                if feature(features, i, shapes.IS_KINK) and np.isfinite(place) and not found.get(place):
                    found[place] = feature(features, i, which)
        return dict(sorted(found.items()))


class NumericFormula(Protocol):
    """What fitters need from a `Formula`, which documents each of these."""

    text: str
    bounds: Bounds

    @property
    def is_quadratic(self) -> bool: ...

    @property
    def is_kinked(self) -> bool: ...

    @property
    def is_of_residual(self) -> bool: ...

    def jet(self, values: Mapping[str, float]) -> Rows: ...

    def prox(self, values: Mapping[str, float]) -> Rows: ...

    def evaluate(self, values: Mapping[str, float], x: ArrayLike, *given: ArrayLike) -> Jet: ...

    def proximal(
        self, values: Mapping[str, float], centre: ArrayLike, step: ArrayLike, *given: ArrayLike
    ) -> Proximal: ...

    def traits(self, values: Mapping[str, float], responses: Iterable[float] = ...) -> Traits: ...
