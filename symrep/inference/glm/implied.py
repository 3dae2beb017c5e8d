"""What a loss implies about the law of the response. All of it is read off the loss's derivatives.

A loss of location depends on u - t(y) alone, where t(y) is its minimiser: the model is t(y) = predictor + noise.
Other losses may imply a mean function, or `Link`: the mean of y at which the expected slope of the loss vanishes.
"""

from typing import NamedTuple

import numpy as np

from symrep.fitting.row_loss import RowLoss
from symrep.inference.glm.losses import typical_responses

SPACING = 0.05
GRID = SPACING * np.arange(-600, 601)  # of u, in units of the link's own scale
_NEAR = np.array([-3.1, -1.3, -0.45, 0.0, 0.2, 0.9, 2.4])  # fields at which the form of a loss is tried
_FARTHEST = 240.0  # asinh of the greatest field at which a loss is looked at: about 1e104


class Link(NamedTuple):
    """The mean of y on the GRID, as a share of the way from `low` to `high`."""

    share: np.ndarray
    low: float
    high: float
    is_logarithmic: bool  # the mean is a multiple of exp(u), and `low` is 0. If not, the share is at most 1
    is_two_valued: bool

    def shares(self, y: np.ndarray) -> np.ndarray:
        return (y - self.low) / (self.high - self.low)


def location_centres(rows: RowLoss, is_of_residual: bool) -> np.ndarray | None:
    """t(y) for each row, up to a constant, if the loss is one of location."""
    if is_of_residual:
        return rows.y
    typical = typical_responses(rows.y)
    left, right = rows.jet(np.sinh([[-_FARTHEST], [_FARTHEST]]), typical).slope
    if (left >= 0).any() or (right <= 0).any():
        return None
    centres = _minimisers(rows, typical)
    if not np.isfinite(centres).all():
        return None
    slopes = rows.jet(centres[:, None] + np.ptp(centres) * (_NEAR + 0.01), typical[:, None]).slope
    return _minimisers(rows, rows.y) if np.allclose(slopes, slopes[0], 1e-6, 0) else None


def _minimisers(rows: RowLoss, y: np.ndarray) -> np.ndarray:
    """Where the slope turns positive, by bisection in asinh(u). NaN if it never does, or is never negative."""
    low, high = np.full(len(y), -_FARTHEST), np.full(len(y), _FARTHEST)
    with np.errstate(all="ignore"):
        for _ in range(64):
            middle = (low + high) / 2
            is_past = rows.jet(np.sinh(middle), y).slope > 0
            low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
        # A slope that only underflows to 0, as the logistic loss's does, has no minimiser.
        found = np.sinh(low)
        reach = 1 + np.abs(found)
        turns = (rows.jet(found - 0.5 * reach, y).slope < 0) & (rows.jet(found + 0.5 * reach, y).slope > 0)
    return np.where(turns, found, np.nan)


def mean_function(rows: RowLoss, u: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the least and the greatest response at which their slopes cancel, and its derivative in u."""
    low, high = rows.y.min(), rows.y.max()
    with np.errstate(all="ignore"):
        (_, slope_low, curvature_low), (_, slope_high, curvature_high) = rows.jet(u, low), rows.jet(u, high)
        gap = slope_low - slope_high
        derivative = (slope_low / gap * curvature_high - slope_high / gap * curvature_low) / gap
        return low + (high - low) * slope_low / gap, (high - low) * derivative


def link_scale(rows: RowLoss) -> float | None:
    """The change of u over which the mean function bends, from where u = 0 gives the mean response.

    It is 1 for the logistic and the Poisson loss. None if the loss implies no mean function that rises with u.
    """
    typical = typical_responses(rows.y)
    slopes = rows.jet(_NEAR[:, None], typical).slope
    line = slopes[:, :1] + (slopes[:, -1:] - slopes[:, :1]) * (typical - typical[0]) / np.ptp(typical)
    if not np.allclose(slopes, line, 0, 1e-8 * np.abs(slopes).max()):
        return None
    (mean,), (derivative,) = mean_function(rows, np.zeros(1))
    if not 0 < derivative < np.inf:
        return None
    if _is_logarithmic(rows, mean / derivative):
        return float(mean / derivative)
    if (ends := _range_of_mean(rows, np.ptp(typical) / derivative)) is None:
        return float(np.ptp(typical) / derivative / 4)
    return float((mean - ends[0]) * (ends[1] - mean) / (ends[1] - ends[0]) / derivative)


def _range_of_mean(rows: RowLoss, scale: float) -> tuple[float, float] | None:
    """The two values, or the limits of a mean function that has them and that holds all the responses."""
    low, high = rows.y.min(), rows.y.max()
    if _is_two_valued(rows.y):
        return low, high
    means = mean_function(rows, np.outer([-scale, scale], 1.5 ** np.arange(-3, 24)))[0]
    with np.errstate(invalid="ignore"):
        is_settled = np.abs(np.diff(means)) < 1e-7 * (high - low)
    if not is_settled.any(axis=1).all():
        return None
    least, greatest = means[[0, 1], np.argmax(is_settled, axis=1) + 1]
    slack = 1e-6 * (high - low)
    return (least, greatest) if least - slack < low and high < greatest + slack else None


def _is_two_valued(y: np.ndarray) -> bool:
    return bool(((y == y.min()) | (y == y.max())).all())


def _is_logarithmic(rows: RowLoss, scale: float) -> bool:
    mean, derivative = mean_function(rows, scale * _NEAR)
    return scale > 0 and bool(np.allclose(mean, scale * derivative, 1e-6, 0))


def implied_link(rows: RowLoss) -> Link | None:
    """For a loss in the units of its `link_scale`. None if the mean is neither bounded nor exponential."""
    mean, derivative = mean_function(rows, GRID)
    is_two_valued = _is_two_valued(rows.y)
    if not is_two_valued and _is_logarithmic(rows, 1.0):
        return Link(np.exp(GRID), 0.0, mean[len(GRID) // 2], is_logarithmic=True, is_two_valued=False)
    if (ends := _range_of_mean(rows, 1.0)) is None:
        return None
    # Far out, both slopes may overflow or underflow. The mean has long reached its limit there.
    is_known = np.isfinite(mean) & np.isfinite(derivative)
    share = (np.interp(GRID, GRID[is_known], mean[is_known]) - ends[0]) / (ends[1] - ends[0])
    return Link(np.clip(share, 0, 1), *ends, is_logarithmic=False, is_two_valued=is_two_valued)


def is_likelihood(rows: RowLoss) -> bool:
    """For two values: whether the slope's variance is a multiple of the mean curvature, as Bartlett's identity says."""
    low, high = rows.y.min(), rows.y.max()
    slope_low, slope_high = rows.jet(_NEAR, low).slope, rows.jet(_NEAR, high).slope
    with np.errstate(all="ignore"):
        ratios = slope_low * slope_high / (slope_low - slope_high) / mean_function(rows, _NEAR)[1]
    return bool(np.allclose(ratios, ratios[0], 1e-6, 0))
