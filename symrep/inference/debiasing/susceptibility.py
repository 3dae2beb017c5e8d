"""The susceptibility u2: how far a row's predictor moves with its own residual, in a fit of df degrees of freedom."""

import numpy as np

LARGEST_U2 = 2.0  # empirical: beyond it the fit all but interpolates, and its residuals say too little


def susceptibility(curvature: np.ndarray, df: float, strata: np.ndarray | None = None) -> float:
    """The sum is concave in u2, so Newton's method climbs from 0 to the root, or past any useful value."""
    u2 = 0.0
    while u2 <= 10 * LARGEST_U2:
        total, slope = total_response(curvature, u2, strata)
        step = (df - u2 * total) / (total + u2 * slope)
        u2 += step
        if not step > 1e-10 * u2:
            break
    return u2


def total_response(
    curvature: np.ndarray, u2: float, strata: np.ndarray | None, weights: np.ndarray | float = 1.0
) -> tuple[float, float]:
    """sum D/(1 + u2 D), less what the strata's levels take up, and its derivative in u2."""
    share = curvature / (1 + u2 * curvature)
    total, slope = np.sum(weights * share), -(weights * share) @ share
    if strata is None:
        return total, slope
    first, second, third = (np.bincount(strata, weights * share**power) for power in (1, 2, 3))
    taken = second / np.maximum(first, 1e-300)
    return total - taken.sum(), slope + np.sum(2 * third / np.maximum(first, 1e-300) - taken**2)
