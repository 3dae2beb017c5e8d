"""What is left of a convex loss and a convex penalty as lam vanishes, at given values of their other parameters.

Each function raises NotCoveredError, with the cause, for a formula whose limit is not known.
"""

import functools
import math
from collections.abc import Mapping

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel
from symrep.errors import InputError
from symrep.models.regression.minimisers import FAR_FIELD, OTHER_MARGIN, PROJECTIONS, Ends, Minimisers
from symrep.numeric.rows import apply

Point = Mapping[str, float]

_SIZES = np.geomspace(1.1e-12, 1.3e12, 97)
_LINE = np.concatenate([-_SIZES[::-1], _SIZES])
_DOUBLINGS = 2.0 ** np.arange(-40, 61)
_FAR = 1e100
_ROUNDING = 1e-12


class NotCoveredError(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"outside the theory: lam=0+ {cause}")


@np.errstate(all="ignore")
def vanishes_with_lam(penalty: Formula, point: Point) -> bool:
    """Whether all of the penalty does, as a multiple of that at lam = 1. If not, the limit is the fit at lam = 0."""
    lasting, weak, whole = (penalty.evaluate({**point, "lam": lam}, _LINE).slope for lam in (0.0, 1e-6, 1.0))
    vanishes = not lasting.any() and whole.any()
    if not all(penalty.traits({**point, "lam": lam}).is_convex for lam in (0.0, 1.0 if vanishes else 1e-6)):
        raise NotCoveredError(f"needs a convex penalty, which {penalty.text} is not")
    if vanishes:
        weak, whole = weak[np.isfinite(whole)], whole[np.isfinite(whole)]
        steepest = np.argmax(abs(whole))
        factor = weak[steepest] / whole[steepest]
        if not (0 < factor < 1 and np.allclose(weak, factor * whole, rtol=1e-9, atol=0)):
            raise NotCoveredError(
                f"needs a penalty whose shape does not change with lam, unlike {penalty.text}"
            )
    return bool(vanishes)


@np.errstate(all="ignore")
def minimisers(
    loss: Formula, point: Point, responses: np.ndarray
) -> tuple[Minimisers, tuple[tuple[str, float], ...]]:
    """Judged at these responses. Also gives the values of the further parameters that it has."""
    by_sign = [responses[responses <= 0], responses[responses > 0]]
    by_sign = [np.ones(1)] * 2 if loss.is_of_residual else [y if len(y) else responses for y in by_sign]
    ends = _ends(loss, point, by_sign[0]), _ends(loss, point, by_sign[1])
    tails = [
        _tail(loss, point, y, own.falls_towards) if own.falls_towards else None
        for own, ys in zip(ends, by_sign, strict=True)
        for y in ys
    ]
    if not (falling := [tail for tail in tails if tail is not None]):
        return _minimisers(loss, ends), ()
    margins = [1.0 if tail is None else _margin(loss, tail, falling[-1]) for tail in tails]
    other = margins[0]
    if not np.allclose(margins, [other] * len(by_sign[0]) + [1.0] * len(by_sign[1]), rtol=1e-9):
        raise NotCoveredError(f"needs a loss that falls at one rate for each sign of y, unlike {loss.text}")
    return _minimisers(loss, ends), ((FAR_FIELD, _FAR), (OTHER_MARGIN, other))


_minimisers = functools.lru_cache(maxsize=64)(Minimisers)


@functools.lru_cache(maxsize=64)
def landmark_kernel(loss: Formula) -> RowKernel:
    return RowKernel.of(f"{PROJECTIONS}:landmarks", loss)


def best_fields(loss: Minimisers, point: Point, y: np.ndarray) -> np.ndarray:
    """For each response, a field at which the loss is least."""
    places = np.array(apply(landmark_kernel(loss.loss).bind(point), y))
    best = [x.falls_towards * _FAR or places[x.attained_at] for x in loss.ends]
    return np.where(y > 0, best[1], best[0])


def _ends(loss: Formula, point: Point, y: np.ndarray) -> Ends:
    places = np.array(apply(landmark_kernel(loss).bind(point), y))
    nudge = _ROUNDING * (abs(places) + (abs(y).max() or 1.0))
    left, right = (loss.evaluate(point, places + side * nudge, y).slope for side in (-1, 1))
    may_be_flat = loss.is_kinked  # or a slope of 0 has only been rounded to that
    are_ends = (
        (left < 0) & ((right > 0) | may_be_flat & (right == 0)),
        (right > 0) & ((left < 0) | may_be_flat & (left == 0)),
    )
    low, high = (next(iter(np.flatnonzero(x.all(axis=1)).tolist()), None) for x in are_ends)
    end_slopes = np.transpose(loss.traits(point, y).end_slopes)
    if low is None and high is None:
        for side, slopes in zip((-1, 1), end_slopes, strict=True):
            if (side * slopes <= _ROUNDING * abs(end_slopes).max()).all() and not (
                are_ends[0] | are_ends[1]
            ).any():
                return Ends(falls_towards=side)
    elif (low is not None or not end_slopes[0].any()) and (high is not None or not end_slopes[1].any()):
        return Ends(low, high)
    raise NotCoveredError(
        f"needs a loss whose minimisers have one form for each sign of y, unlike {loss.text}"
    )


def _tail(loss: Formula, point: Point, y: float, side: int) -> np.ndarray:
    """How far the log of the curvature falls as the field doubles, again and again until it underflows.

    The direction tends to that of the largest margin only if this grows without bound, unlike in a tail that is a
    power. See Rosset, Zhu and Hastie, "Margin maximizing loss functions".
    """
    jet = loss.evaluate(point, side * _DOUBLINGS, y)
    last = max(np.flatnonzero(jet.curvature > 1e-290), default=0)
    falls = -np.diff(np.log(jet.curvature[: last + 1]))
    if not (2 <= last < len(_DOUBLINGS) - 1 and falls[-1] > 1.05 * falls[-2] > 0 and jet.slope[-1] == 0):
        raise NotCoveredError(
            f"needs a loss that has a minimiser or levels off faster than any power, unlike {loss.text}"
        )
    return falls


def _margin(loss: Formula, falls: np.ndarray, reference: np.ndarray) -> float:
    """The field that a row needs to lose as little as one of the `reference` tail does at 1, for a diverging fit."""
    if len(falls) == len(reference) and math.isclose(falls[-1], reference[-1], rel_tol=_ROUNDING):
        return 1.0
    if not all(math.isclose(x[-1], 2 * x[-2], rel_tol=1e-9) for x in (falls, reference)):
        raise NotCoveredError(f"needs tails that are alike or exponential, unlike those of {loss.text}")
    return float(reference[-1] / falls[-1] * 2.0 ** (len(falls) - len(reference)))


@np.errstate(all="ignore")
def leading_power(penalty: Formula, point: Point) -> Formula:
    """The penalty as coefficients that diverge feel it, up to a factor: a ridge, for the elastic net."""
    low, high = penalty.bounds
    if {low, high} - {0.0, -math.inf, math.inf}:
        raise NotCoveredError("makes the fit diverge, and then needs any bound to be 0")
    b = _LINE[(low < _LINE) & (high > _LINE)]
    near, far, farther = (penalty.evaluate(point, b * scale).slope for scale in (1.0, 2.0**120, 2.0**124))
    power = round(1 + float(np.log2(farther[-1] / far[-1])) / 4, 11)

    def is_a_power(slopes: np.ndarray, scale: float) -> bool:
        expected = np.where(b < 0, far[0] / abs(b[0]) ** (power - 1), far[-1] / abs(b[-1]) ** (power - 1))
        return bool(np.allclose(slopes, expected * (abs(b) * scale / 2.0**120) ** (power - 1), 1e-8, 0))

    if is_a_power(near, 1.0):
        return penalty
    # Under a linear growth, which coefficients stay at 0 would depend on the rest of the penalty too.
    is_even = low == 0 or high == 0 or math.isclose(far[0], -far[-1], rel_tol=_ROUNDING)
    if is_a_power(far, 2.0**120) and is_even and (power > 1 or not penalty.is_kinked):
        text = {1: "lam*Abs(b)", 2: "lam*b**2/2"}.get(power) or f"lam*Abs(b)**{power}"  # type: ignore[call-overload]
        return _penalty(text, penalty.bounds)
    raise NotCoveredError(
        f"makes the fit diverge, and then needs a penalty that is a power of b or grows as one, unlike {penalty.text}"
    )


@functools.lru_cache(maxsize=64)
def _penalty(text: str, bounds: tuple[float, float]) -> Formula:
    return Formula(text, "b", bounds=bounds)


@np.errstate(all="ignore")
def grows_with_the_fit(formula: Formula, point: Point) -> bool:
    """Whether an observed formula is a positive power of the fit's scale. False if it does not depend on that scale."""
    x, given = np.meshgrid(_LINE[::8], [0.0, -1.0, 1.0, *_LINE[::24]])
    unit, doubled, scaled = (formula.evaluate(point, x * scale, given).value for scale in (1, 2, 2**20))
    largest = np.argmax(abs(unit))
    factor = doubled.flat[largest] / unit.flat[largest] if unit.any() else 1.0
    if not (factor >= 1 and np.allclose(scaled, factor**20 * unit, rtol=1e-9, atol=0)):
        raise NotCoveredError(
            f"makes the fit diverge, and then needs an observed formula to scale with it, unlike {formula.text}"
        )
    return bool(factor > 1 + _ROUNDING)
