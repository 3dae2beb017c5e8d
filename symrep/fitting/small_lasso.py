"""The minimum of a small convex quadratic plus sum_a penalties[a] |x[a]|."""

import math

import numpy as np

from symrep.native.jit import FAST, jit

_MOST_SWEEPS = 2000


@jit(fastmath=FAST)
def minimise_quadratic(
    hessian: np.ndarray, gradient: np.ndarray, x: np.ndarray, penalties: np.ndarray, tolerance: float
) -> None:
    """Improve `x` in place, with `gradient`, which is the quadratic's gradient at `x`.

    Coordinate descent finds the support. Where it crawls, a factorisation on the support finishes the job.
    The result may fall short of `tolerance`: callers iterate, and stop on their own `violation`.
    """
    size = len(x)
    patience = 12 + size // 4
    for sweep in range(1, _MOST_SWEEPS):
        for a in range(size):
            pull = hessian[a, a] * x[a] - gradient[a]
            new = math.copysign(max(abs(pull) - penalties[a], 0.0), pull) / hessian[a, a]
            change = new - x[a]
            if change != 0:
                x[a] = new
                for b in range(size):
                    gradient[b] += change * hessian[a, b]
        if sweep >= patience and (sweep - patience) % 4 == 0:
            while _step_on_support(hessian, gradient, x, penalties):
                pass
        if not violation(gradient, x, penalties) > tolerance:
            return


@jit
def violation(gradient: np.ndarray, x: np.ndarray, penalties: np.ndarray) -> float:
    """The largest distance of a slope from its optimality condition. NaN if any slope is."""
    worst = total = 0.0
    for a in range(len(x)):
        if x[a] == 0:
            worst = max(worst, abs(gradient[a]) - penalties[a])
        else:
            worst = max(worst, abs(gradient[a] + math.copysign(penalties[a], x[a])))
        total += gradient[a]
    return worst if math.isfinite(total) else math.nan


@jit(fastmath=FAST)
def _step_on_support(hessian: np.ndarray, gradient: np.ndarray, x: np.ndarray, penalties: np.ndarray) -> bool:
    """Newton's step with the signs held. Returns whether it was cut short by an entry reaching zero."""
    support = np.empty(len(x), np.int64)
    count = 0
    for a in range(len(x)):
        support[count] = a
        count += x[a] != 0
    factor, step = np.empty((count, count)), np.empty(count)
    for i in range(count):
        a = support[i]
        for j in range(i + 1):
            rest = hessian[a, support[j]] - dot(factor[i], factor[j], j)
            # The shift lets a singular system through: its step runs along the null space, to a zero.
            factor[i, j] = rest / factor[j, j] if j < i else math.sqrt(max(rest, 0.0) + 1e-12 * hessian[a, a])
        slope = gradient[a] + math.copysign(penalties[a], x[a])
        step[i] = (-slope - dot(factor[i], step, i)) / factor[i, i]
    for i in range(count - 1, -1, -1):
        step[i] /= factor[i, i]
        for j in range(i):
            step[j] -= factor[i, j] * step[i]
    length, blocked = 1.0, -1
    for i in range(count):
        if penalties[support[i]] > 0 and -step[i] * length / x[support[i]] > 1:
            length, blocked = -x[support[i]] / step[i], i
    for i in range(count):
        a = support[i]
        change = -x[a] if i == blocked else length * step[i]
        x[a] += change
        for b in range(len(x)):
            gradient[b] += change * hessian[a, b]
    return blocked >= 0


@jit(fastmath=FAST)
def dot(first: np.ndarray, second: np.ndarray, count: int) -> float:
    total = 0.0
    for k in range(count):
        total += first[k] * second[k]
    return total
