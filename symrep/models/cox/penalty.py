"""What a penalty is like at given values of its parameters."""

import functools
import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.compiler.formula import Formula
from symrep.numeric.rows import apply
from symrep.numeric.shape import LEAST_CURVATURE, confines, holds_nothing
from symrep.parameters import Columns

_PROBES = np.concatenate([-np.logspace(9, -6, 16), np.logspace(-6, 9, 16)])


class Traits(NamedTuple):
    is_convex: bool
    is_linear: bool  # so that it holds nothing back, like no penalty at all
    is_confining: bool  # it grows on both sides, so that an estimate always exists
    ridge: float | None  # its curvature, if it is a multiple of b**2


@functools.lru_cache(maxsize=64)
def selects(penalty: Formula) -> bool:
    """Whether the formula has a corner at 0, and so sets coefficients to exactly 0."""
    if not penalty.is_kinked:
        return False
    typical = {name: 0.5 + 0.1 * index**0.5 for index, name in enumerate(penalty.parameters)}
    left, right = apply(penalty.jet(typical), np.outer([-1, 1], [1e-300, 1e-100]))[1]
    closest, close = right - left
    return bool(closest > 0.999 * close > 0)


def deciding_values(penalty: Formula, points: Columns) -> list[dict[str, float]]:
    """The values of its parameters at which to judge a penalty, for a grid of points."""
    distinct = [np.unique(points[name]).tolist() for name in penalty.parameters]
    if penalty.is_linear_in_parameters:
        distinct = [sorted({values[0], values[-1]}) for values in distinct]
    return [dict(zip(penalty.parameters, values, strict=True)) for values in itertools.product(*distinct)]


def traits(penalty: Formula, point: Mapping[str, float]) -> Traits:
    return _traits(penalty, tuple(point[name] for name in penalty.parameters))


@functools.lru_cache(maxsize=4096)
def _traits(penalty: Formula, values: tuple[float, ...]) -> Traits:
    point = dict(zip(penalty.parameters, values, strict=True))
    if penalty.is_quadratic:  # which spares the commonest penalty a scan
        _, slope, curvature = apply(penalty.jet(point), 0.0).tolist()
        return Traits(curvature >= 0, curvature == 0, curvature > 0, curvature if slope == 0 else None)
    shape = penalty.shape(point)
    _, slopes, curvatures = apply(penalty.jet(point), _PROBES)
    with np.errstate(all="ignore"):
        is_ridge = (abs(slopes - curvatures[0] * _PROBES) <= 1e-12 * abs(slopes)).all()
    return Traits(
        shape[LEAST_CURVATURE] >= 0,
        holds_nothing(shape),
        confines(shape),
        curvatures[0].item() if is_ridge else None,
    )
