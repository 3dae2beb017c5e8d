"""The retrieval branch of Hopfield's model, from equations written by hand, through pycont-lite."""

import numpy as np
import pycont

Z = np.linspace(-7, 7, 281)
WEIGHTS = np.exp(-(Z**2) / 2) / np.exp(-(Z**2) / 2).sum()
# Its steps are absolute, so alpha is given in units that make its range about as long as that of m.
UNIT = 0.1


def barrier(T: float, alphas: tuple[float, float]) -> float:
    """m at the least alpha on the unstable side, which it reaches from the stable side by way of the fold."""

    def sides(unknowns: np.ndarray, load: float) -> np.ndarray:
        m, C = unknowns  # C is (1 - q)/T
        spins = np.tanh((m + np.sqrt(abs(load * UNIT * (1 - T * C))) / (1 - C) * Z) / T)
        return np.array([WEIGHTS @ spins, (1 - WEIGHTS @ spins**2) / T])

    low, high = (alpha / UNIT for alpha in alphas)
    start, first = np.array([1.0, 0.0]), 1.01 * low
    for _ in range(50):
        start = sides(start, first)
    options = {
        "param_min": low,
        "param_max": high,
        "initial_directions": "increase_p",
        "bifurcation_detection": False,
    }
    found = pycont.arclengthContinuation(
        lambda x, load: sides(x, load) - x, start, first, 1e-6, 0.05, 0.02, 1000, options, verbosity="off"
    )
    return found.events[-1].u[0]
