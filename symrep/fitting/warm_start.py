"""The dense fitter's start, where the likelihood is smooth and the penalty is convex with corners.

Newton's method needs a few dozen steps to find which coefficients rest on corners. Proximal gradient steps cost
far less, and on a well-conditioned problem they leave it nothing to do.
"""

import math

import numpy as np

from symrep.fitting.likelihood import Likelihood
from symrep.fitting.multipliers import Envelope
from symrep.native.jit import FAST, jit

# Set by timing fits. Newton's method takes over once a round of steps fails to cut the error by the factor.
_ROUND, _LEAST_PROGRESS = 30, 3.0
_MEMORY = 10  # a step must do better than the worst of this many before it


def warm_start(
    X: np.ndarray,
    offset: np.ndarray | float,
    rms: np.ndarray,
    likelihood: Likelihood,
    penalty: Envelope,
    x: np.ndarray,
    tolerance: float,
) -> np.ndarray:
    """A better x, with the penalty's multipliers set to match. `rms` is each column's root mean square."""
    p, terms = len(penalty.minimiser), likelihood.at(X @ x + offset)
    if not terms.curvature.min() >= 0 < terms.curvature.max():
        return x  # if the loss is not convex, long steps would leave the start's basin
    gradient, subgradient = terms.residual @ X, np.zeros(p)
    # Each coefficient's step length is `length` over its column's mean square.
    length = first_length = 1 / terms.curvature.sum()
    mean_squares = rms**2
    objectives = [terms.value + penalty.exact.at(x[:p]).value]
    least_error, goal, steps = math.inf, math.inf, 0
    while least_error > tolerance:
        steps += 1
        if steps % _ROUND == 0:
            if not least_error < goal:
                break
            goal = least_error / _LEAST_PROGRESS
        lengths = length / mean_squares
        new = x - lengths * gradient
        new[:p], cost, slope = penalty.proximal(new[:p], lengths[:p])
        terms = likelihood.at(X @ new + offset)
        if not terms.value + cost <= max(objectives[-_MEMORY:]) + 1e-12 * abs(objectives[-1]):
            length /= 4
            continue
        objectives.append(terms.value + cost)
        new_gradient = terms.residual @ X
        imbalance, curvature, squared_step = _secant(new, x, new_gradient, gradient, mean_squares, length)
        x, gradient, subgradient = new, new_gradient, slope
        least_error = min(least_error, imbalance / np.sqrt(terms.residual.dot(terms.residual)))
        if not curvature > 0:
            break
        length = squared_step / curvature  # Barzilai and Borwein's
    # It is now roughly known which coefficients rest on corners, so the corners can be sharp from the start.
    penalty.restart(subgradient, 3 * first_length / mean_squares[:p].mean())
    return x


@jit(fastmath=FAST)
def _secant(
    x: np.ndarray,
    last_x: np.ndarray,
    gradient: np.ndarray,
    last_gradient: np.ndarray,
    mean_squares: np.ndarray,
    length: float,
) -> tuple[float, float, float]:
    """The largest entry of the gradient plus the subgradient, the curvature along the step, and its squared length.

    Compiled, because on a small problem so many calls of NumPy would cost more than the step itself.
    """
    imbalance = curvature = squared_step = 0.0
    for j in range(len(x)):
        step, change = x[j] - last_x[j], gradient[j] - last_gradient[j]
        imbalance = max(imbalance, (change - step * mean_squares[j] / length) ** 2 / mean_squares[j])
        curvature += step * change
        squared_step += step * step * mean_squares[j]
    return math.sqrt(imbalance), curvature, squared_step
