"""Whether a table's columns depend on each other at all."""

import numpy as np
from scipy import special

FALSE_ALARM = 0.002  # of each of the two tests


def shows_dependence(means: np.ndarray, covariances: np.ndarray, M: int) -> bool:
    """Whether the strongest pair passes a Bonferroni test, or the sum of all squared correlations a chi-squared one."""
    i, j = np.triu_indices(len(means), 1)
    found, variances = covariances[i, j], 1 - means**2
    by_yates = np.sign(found) * np.maximum(np.abs(found) - 2 / M, 0)
    deviance = 2 * M * _divergence(means[i], means[j], by_yates).max(initial=0.0)
    if 2 * len(found) * special.ndtr(-np.sqrt(deviance)) < FALSE_ALARM:
        return True
    excess_kurtosis = 4 / variances - 6
    scale = 2 + max(np.mean(excess_kurtosis[i] * excess_kurtosis[j]) / M, 0)
    squares = np.sum(found**2 / (variances[i] * variances[j]))
    return bool(special.gammaincc(len(found) / scale, (M - 1) * squares / scale) < FALSE_ALARM)


def _divergence(a: np.ndarray, b: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Of the 2 x 2 table of two spins with the means a and b, from independence."""
    divergence = np.zeros_like(covariance)
    for s, t in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
        independent = (1 + s * a) * (1 + t * b) / 4
        divergence += special.kl_div(np.maximum(independent + s * t * covariance / 4, 0), independent)
    return divergence
