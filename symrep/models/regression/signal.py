"""The true coefficients of a simulated data set."""

import numpy as np


def sparse_signal(p: int, S: float, sparsity: float, rng: np.random.Generator) -> np.ndarray:
    """Gaussian entries among zeros. Their number and mean square are held fixed, to spare trials."""
    signal = np.zeros(p)
    count = max(1, int(sparsity * p + rng.random()))  # rounded at random, so right on average
    signal[rng.choice(p, count, replace=False)] = rng.standard_normal(count)
    return signal * (S / np.sqrt(np.mean(signal**2)))
