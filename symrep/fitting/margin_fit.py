"""The small-l1 fitter. It minimises sum_r weights[r] loss(x . design[:, r]) + sum_a penalties[a] |x[a]|.

It is compiled whole, since it runs once for each spin, on a few dozen columns. So it takes the loss's value,
slope and curvature straight from the formula's kernel. The constants of its steps are empirical, chosen for speed.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.fitting.multipliers import CENTRE, CURVATURE, ENVELOPE, SLOPE, SMOOTHING, update_multipliers
from symrep.fitting.small_lasso import minimise_quadratic, violation
from symrep.native.jit import FAST, jit
from symrep.numeric.rows import Rows, evaluate
from symrep.numeric.shape import JET_CURVATURE, JET_SLOPE, JET_VALUE
from symrep.numeric.traits import NumericFormula

_MOST_STEPS = 300
_MOST_MULTIPLIER_UPDATES = 2000


class MarginLoss(NamedTuple):
    """A convex loss, as the compiled fitter takes it."""

    rows: Rows  # its proximal kernel if it has corners, else its jet
    has_corners: bool
    slope: float  # at a margin of zero: the unit of gradients
    reach: float  # the margin over which the slope dies away: the unit of couplings


def prepare(loss: NumericFormula, values: Mapping[str, float]) -> MarginLoss:
    _, slope, curvature = loss.evaluate(values, 0.0)
    if loss.is_quadratic and curvature > 0:
        return MarginLoss(
            loss.jet(values), has_corners=False, slope=float(slope), reach=float(abs(slope) / curvature)
        )
    margins = -np.sign(slope) * 2 ** np.arange(-20, 20, 0.125)
    halved = loss.evaluate(values, margins).slope * slope <= slope**2 / 2
    reach = 2 * abs(margins[np.argmax(halved)]) if halved.any() and not halved[0] else 1.0
    has_corners = bool(loss.traits(values).corners)
    return MarginLoss(
        loss.prox(values) if has_corners else loss.jet(values), has_corners, float(slope), float(reach)
    )


@jit(fastmath=FAST)
def fit_margins(
    loss: MarginLoss,
    design: np.ndarray,
    weights: np.ndarray,
    penalties: np.ndarray,
    x: np.ndarray,
    slopes: np.ndarray,
    tolerance: float,
) -> bool:
    """Improve `x` in place, and say whether it became optimal. `slopes` gets the loss's slope in each row.

    At a corner, that slope is the subgradient that the method of multipliers finds.
    """
    count = len(weights)
    inputs, outputs = np.zeros((2, count)), np.empty((loss.rows.outputs, count))
    for a in range(len(x)):
        _add_multiple(inputs[CENTRE], x[a], design[a])
    if not loss.has_corners:
        return _newton(loss, design, weights, penalties, x, inputs, outputs, slopes, tolerance)
    shift, size = np.zeros(count), loss.reach * np.sqrt(count)
    for r in range(count):
        inputs[SMOOTHING, r] = 0.3 * loss.reach / abs(loss.slope)
    gap = size
    for _ in range(_MOST_MULTIPLIER_UPDATES):
        accuracy = max(tolerance, 0.003 * gap / size)
        if not _newton(loss, design, weights, penalties, x, inputs, outputs, slopes, accuracy):
            return False
        gap = update_multipliers(inputs, outputs, shift, gap, size, 4.0)
        if gap <= tolerance * size and accuracy <= tolerance:
            return True
    return False


@jit(fastmath=FAST)
def _newton(
    loss: MarginLoss,
    design: np.ndarray,
    weights: np.ndarray,
    penalties: np.ndarray,
    x: np.ndarray,
    inputs: np.ndarray,
    outputs: np.ndarray,
    final_slopes: np.ndarray,
    tolerance: float,
) -> bool:
    """Proximal Newton. The margins, which are the kernel's inputs, and its outputs move along with `x`."""
    size, count = design.shape
    margins = inputs[CENTRE]
    if loss.has_corners:
        values, slopes, curvatures = outputs[ENVELOPE], outputs[SLOPE], outputs[CURVATURE]
    else:
        values, slopes, curvatures = outputs[JET_VALUE], outputs[JET_SLOPE], outputs[JET_CURVATURE]
    hessian, gradient, target = np.empty((size, size)), np.empty(size), np.empty(size)
    shift, start = np.empty(count), np.empty(count)
    evaluate(loss.rows, inputs, outputs, count)
    cost = _weighted_sum(weights, values)
    last_error = damping = 0.0
    damping_factor = 0.1
    for _ in range(_MOST_STEPS):
        for r in range(count):
            shift[r] = weights[r] * slopes[r]
        for a in range(size):
            gradient[a] = _weighted_sum(shift, design[a])
        error = violation(gradient, x, penalties)
        if not error > tolerance * abs(loss.slope):
            for r in range(count):
                final_slopes[r] = slopes[r]
            return error >= 0  # not so if it is NaN
        if error > 0.05 * last_error:  # otherwise the old Hessian is still doing well
            _fill_hessian(design, weights, curvatures, hessian)
            damping = 0.0
        last_error = error
        # Damping in proportion to the error bounds the step where the loss is flat, and fades in the end.
        wanted = damping_factor * error / loss.reach + 1e-13 * hessian[0, 0]
        for a in range(size):
            hessian[a, a] += wanted - damping
            target[a] = x[a]
        damping = wanted
        minimise_quadratic(hessian, gradient, target, penalties, 0.01 * error)

        penalty_change = 0.0
        for r in range(count):
            shift[r], start[r] = 0.0, margins[r]
        for a in range(size):
            penalty_change += penalties[a] * (abs(target[a]) - abs(x[a]))
            if target[a] != x[a]:
                _add_multiple(shift, target[a] - x[a], design[a])
        predicted = penalty_change + _slope_along(weights, slopes, shift)
        rounding = 1e-9 * (abs(cost) + abs(loss.slope) * loss.reach)
        length = 1.0
        while True:
            for r in range(count):
                margins[r] = start[r] + length * shift[r]
            evaluate(loss.rows, inputs, outputs, count)
            new_cost = _weighted_sum(weights, values)
            change = new_cost - cost + length * penalty_change
            if abs(change) < rounding:  # the slopes at both ends still tell what the values cannot
                change = length * (predicted + penalty_change + _slope_along(weights, slopes, shift)) / 2
            if change <= 0.1 * length * predicted:
                break
            length /= 3
            if length < 1e-14:
                return False
        damping_factor = damping_factor / 3 if length == 1 else damping_factor / length
        cost = new_cost
        for a in range(size):
            x[a] = (1 - length) * x[a] + length * target[a]
    return False


@jit(fastmath=FAST)
def _fill_hessian(
    design: np.ndarray, weights: np.ndarray, curvatures: np.ndarray, hessian: np.ndarray
) -> None:
    size = len(design)
    curved, shares = np.empty(len(weights), np.uint32), np.empty(len(weights))
    count = 0
    for r in range(len(weights)):
        curved[count], shares[count] = r, weights[r] * curvatures[r]
        count += curvatures[r] != 0
    if 2 * count < len(weights):
        whole, design = design, np.empty((size, count), np.int8)
        for a in range(size):
            for r in range(count):
                design[a, r] = whole[a, curved[r]]
    else:
        count = len(weights)
        for r in range(count):
            shares[r] = weights[r] * curvatures[r]
    weighted = np.empty((2, count))
    # In blocks of two by two, which halves the reading. An odd size repeats its last row.
    for a in range(0, size, 2):
        A = min(a + 1, size - 1)
        for r in range(count):
            weighted[0, r] = shares[r] * design[a, r]
            weighted[1, r] = shares[r] * design[A, r]
        for b in range(0, a + 1, 2):
            B = min(b + 1, size - 1)
            ab = aB = Ab = AB = 0.0
            for r in range(count):
                ab += weighted[0, r] * design[b, r]
                aB += weighted[0, r] * design[B, r]
                Ab += weighted[1, r] * design[b, r]
                AB += weighted[1, r] * design[B, r]
            hessian[a, b] = hessian[b, a] = ab
            hessian[a, B] = hessian[B, a] = aB
            hessian[A, b] = hessian[b, A] = Ab
            hessian[A, B] = hessian[B, A] = AB


@jit(fastmath=FAST)
def _weighted_sum(weights: np.ndarray, terms: np.ndarray) -> float:
    total = 0.0
    for r in range(len(weights)):
        total += weights[r] * terms[r]
    return total


@jit(fastmath=FAST)
def _slope_along(weights: np.ndarray, slopes: np.ndarray, shift: np.ndarray) -> float:
    total = 0.0
    for r in range(len(weights)):
        total += weights[r] * slopes[r] * shift[r]
    return total


@jit(fastmath=FAST)
def _add_multiple(total: np.ndarray, factor: float, terms: np.ndarray) -> None:
    for r in range(len(total)):
        total[r] += factor * terms[r]
