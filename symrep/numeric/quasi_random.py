"""Quasi-random samples of a standard normal vector, for averages in too many dimensions for quadrature."""

import functools

import numpy as np

SCRAMBLES, POINTS = 8, 4096  # independent samples, which give the standard errors, and the size of each


@functools.lru_cache(maxsize=2 * SCRAMBLES)
def normal_sample(size: int, count: int = POINTS, seed: int = 0, scramble: int = 0) -> np.ndarray:
    """A table's rows: the first coordinates, the weights, and then the other coordinates. `count` is a power of 2.

    Scrambled Sobol points come with their mirror images, and are whitened, so that their first three moments are exact.
    """
    from scipy import special
    from scipy.stats import qmc

    cube = qmc.Sobol(size, bits=52, seed=np.random.default_rng([seed, scramble])).random(count // 2)
    half = special.ndtri(cube + 2.0**-53).T
    values, vectors = np.linalg.eigh(half @ half.T / half.shape[1])
    half = (vectors / np.sqrt(values)) @ vectors.T @ half
    return np.insert(np.hstack([half, -half]), 1, 1 / count, axis=0)
