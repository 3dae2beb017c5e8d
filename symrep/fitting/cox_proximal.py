"""The Cox fit under any convex penalty formula."""

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.numeric.rows import Rows, evaluate

_STEPS = 100_000


def fit_penalized(
    X: np.ndarray, likelihood: PartialLikelihood, prox: Rows, tolerance: float = 1e-9
) -> np.ndarray:
    """The b that minimises -logPL(X b) + sum_j f(b_j), for a convex f given by its proximal map.

    Accelerated proximal gradient descent, restarted when it overshoots. It stops when minus the gradient is
    within `tolerance`, times the columns' typical length, of a subgradient of f.
    """
    p = X.shape[1]
    inputs, outputs = np.empty((2, p)), np.empty((5, p))
    square = np.vdot(X, X) / p
    step, momentum = 1 / square, 1.0
    b, y = np.zeros(p), np.zeros(len(X))
    ahead, y_ahead = b, y
    for _ in range(_STEPS):
        expected = likelihood.at(y_ahead).curvature
        gradient = (expected - likelihood.event) @ X
        step *= 1.1
        while True:
            inputs[0], inputs[1] = ahead - step * gradient, step
            evaluate(prox, inputs, outputs, p)
            new = outputs[0].copy()
            y_new, change = X @ new, new - ahead
            bend = likelihood.at(y_new).curvature - expected
            if not step * (bend @ (y_new - y_ahead)) > change @ change > 0:
                break
            step /= 2
        goal = tolerance * np.sqrt(square)
        if np.abs(change).max() <= goal * step and np.abs(bend @ X - change / step).max() <= goal:
            return new
        if not np.isfinite(change).all():
            break
        last = 1.0 if change @ (new - b) < 0 else momentum
        momentum = (1 + np.sqrt(1 + 4 * last**2)) / 2
        push = (last - 1) / momentum
        ahead, y_ahead, b, y = new + push * (new - b), y_new + push * (y_new - y), new, y_new
    raise UnsolvedError("the fit did not converge: the penalty may be too weak for an estimate to exist")
