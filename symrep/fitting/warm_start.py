"""The dense fitter's start, where the likelihood is smooth and the penalty is convex with corners.

Newton's method needs a few dozen steps to find which coefficients rest on corners. Proximal gradient steps cost
far less, and on a well-conditioned problem they leave it nothing to do.
"""

import math

import numpy as np

from symrep.fitting.likelihood import Likelihood
from symrep.fitting.multipliers import Envelope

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
        step, last_gradient = new - x, gradient
        x, gradient, subgradient = new, terms.residual @ X, slope
        change = gradient - last_gradient
        imbalance = change - step / lengths  # the gradient plus the subgradient
        error = np.abs(imbalance / rms).max() / math.sqrt(terms.residual @ terms.residual)
        least_error = min(least_error, error)
        if not (curvature := step @ change) > 0:
            break
        length = step**2 @ mean_squares / curvature  # Barzilai and Borwein's
    # It is now roughly known which coefficients rest on corners, so the corners can be sharp from the start.
    penalty.restart(subgradient, 3 * first_length / mean_squares[:p].mean())
    return x
