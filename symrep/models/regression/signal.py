"""The true coefficients of a simulated data set."""

import numpy as np

from symrep.compiler.sampler import Sampler

SLAB = Sampler.of("symrep.models.regression.coefficients:slab")


def sparse_signal(p: int, S: float, sparsity: float, rng: np.random.Generator) -> np.ndarray:
    """Draws from `coefficients.prior`, with the number of non-zeros and the mean square held fixed to spare trials."""
    signal = np.zeros(p)
    count = max(1, int(sparsity * p + rng.random()))  # rounded at random, so right on average
    signal[rng.choice(p, count, replace=False)] = SLAB.sample(rng, count, S=S, sparsity=sparsity)
    return signal * (S / np.sqrt(np.mean(signal**2)))
