"""Random features: what the fit sees of the teacher's inputs."""

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.models.regression.teacher import Point
from symrep.parameters import Columns, distinct_points

_GRID = np.linspace(-10, 10, 20_001)
_WEIGHTS = np.exp(-(_GRID**2) / 2) / np.exp(-(_GRID**2) / 2).sum()


def check_features(activation: Formula, penalty: Formula, points: Columns) -> None:
    for values in distinct_points(points, activation.parameters):
        _check_activation(activation, values)
    for values in distinct_points(points, sorted({"width", *activation.parameters, *penalty.parameters})):
        if values["width"] > 1 and penalty.traits(values).is_linear and _is_linear(activation, values):
            raise InputError("linear features with width > 1 are collinear, and need a penalty")


@np.errstate(all="ignore")
def _check_activation(activation: Formula, point: Point) -> None:
    values = activation.evaluate(point, _GRID).value
    if not np.isfinite(values).all():
        nearest = min(_GRID[~np.isfinite(values)], key=abs)
        raise InputError(f"the activation {activation.text} is not defined at x={nearest:.3g}")
    powers = _WEIGHTS * values**2
    if powers[[0, -1]].max() > 1e-9 * powers.sum() or powers.max() > 0.05 * powers.sum():
        raise InputError(
            f"the activation {activation.text} grows too fast, or has a pole: its variance is not resolved"
        )
    if not np.ptp(values):
        raise InputError(f"the activation {activation.text} does not depend on x")


def _is_linear(activation: Formula, point: Point) -> bool:
    values = activation.evaluate(point, _GRID).value
    return bool(abs(np.diff(values, 2)).max() <= 1e-14 * abs(values).max())


def input_count(point: Point) -> int:
    count = round(min(point["p"] / point["width"], 1e300))
    if count < 2:
        raise InputError(f"p/width = {point['p'] / point['width']:g} inputs are too few to simulate: raise p")
    return count


class RandomFeatures:
    def __init__(self, activation: Formula, point: Point, rng: np.random.Generator) -> None:
        self._activation, self._point = activation, point
        self._mixing = rng.standard_normal((input_count(point), int(point["p"])))
        # Each feature has its own mean. What a common one left over would let the fit learn an intercept.
        spreads = np.sqrt(np.mean(self._mixing**2, axis=0))
        some = np.linspace(spreads.min(), spreads.max(), 17)
        self._means = np.interp(
            spreads, some, activation.evaluate(point, np.outer(some, _GRID)).value @ _WEIGHTS
        )

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        """Both the inputs and the features are divided by the root of their number."""
        features = self._activation.evaluate(self._point, inputs @ self._mixing).value
        return (features - self._means) / np.sqrt(self._point["p"])
