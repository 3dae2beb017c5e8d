"""Averages over a node's neighbours and the noise z, at given couplings: the fit's limit of many samples."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss, hermevander

from symrep.models.ising.finite.sites import Sites, patterns
from symrep.numeric.rows import Rows, apply

MOST_ENUMERATED = 6  # up to this degree the 2^d patterns are listed


class Population(NamedTuple):
    """With m the Moreau envelope at the margin x.J + sqrt(Q) z, a row for each site."""

    gradient: np.ndarray  # <m' x>
    hessian: np.ndarray  # <m'' x x>
    scatter: np.ndarray  # the covariance of m' x
    moments: np.ndarray  # <m'^2>, <m'^4>, <m''>, <m''^2>
    slope: np.ndarray  # <m'>


@functools.cache
def gauss_rule(nodes: int) -> tuple[np.ndarray, np.ndarray]:
    z, weights = hermegauss(nodes)
    return z, weights / math.sqrt(2 * math.pi)


_Z, _WEIGHTS = gauss_rule(9)
_HERMITE = hermevander(_Z, 4).T


def envelope(prox: Rows, centre: np.ndarray, chi: np.ndarray) -> np.ndarray:
    """m, m' and m'' along a new first axis."""
    return apply(prox, centre, np.maximum(chi, 1e-9))[1:4]  # chi underflows with the false-positive rate


def population(sites: Sites, prox: Rows, J: np.ndarray, chi: np.ndarray, Q: np.ndarray) -> Population:
    """`J`, `chi` and `Q` have a row for each site."""
    average = _enumerated if sites.degree <= MOST_ENUMERATED else _expanded
    means, gradient, (hessian, second) = average(sites, prox, J, chi[:, None, None], Q)
    scatter = second - gradient[:, :, None] * gradient[:, None]
    return Population(gradient, hessian, scatter, means[1:].T, means[0])


def _integrands(prox: Rows, margins: np.ndarray, chi: np.ndarray) -> np.ndarray:
    _, slope, bend = envelope(prox, margins, chi)
    squared = slope * slope
    return np.stack([slope, squared, squared * squared, bend, bend * bend])


def _enumerated(
    sites: Sites, prox: Rows, J: np.ndarray, chi: np.ndarray, Q: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    x = patterns(sites.degree)
    z, weights = (_Z, _WEIGHTS) if Q.any() else gauss_rule(1)
    margins = (J @ x.T)[:, :, None] + np.sqrt(Q)[:, None, None] * z
    terms = _integrands(prox, margins, chi) @ weights * sites.pattern_chances
    return terms.sum(axis=2), terms[0] @ x, (terms[[3, 1], :, None] * x.T) @ x


def _expanded(
    sites: Sites, prox: Rows, J: np.ndarray, chi: np.ndarray, Q: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A sum over many neighbours is nearly Gaussian: take its Edgeworth series to the fourth cumulant.

    This is exact for a quadratic loss. The gradient, which decides what is selected, also keeps its own
    spin as the +-1 that it is, and expands only the others.
    """
    mean, variances = sites.mean, 1 - sites.mean**2
    with_margin = np.einsum("sjk,sk->sj", sites.covariance, J)
    centre, variance = (J * mean).sum(axis=1), (J * with_margin).sum(axis=1) + Q + 1e-300
    own = np.stack([-2 * mean * J**3, (6 * mean**2 - 2) * J**4]) * variances  # third and fourth cumulants
    higher = own.sum(axis=2)

    margins, weights = _edgeworth(centre[:, None], variance[:, None], higher[:, :, None])
    terms = _integrands(prox, margins, chi)[:, :, 0]
    means = (terms * weights[:, 0]).sum(axis=2)

    gradient, rest = np.zeros_like(J), np.maximum(variance[:, None] - with_margin**2 / variances, 1e-300)
    for spin in (1, -1):
        shifted = centre[:, None] + with_margin * (spin - mean) / variances
        margins, weights = _edgeworth(shifted, rest, higher[:, :, None] - own)
        gradient += (spin + mean) / 2 * (envelope(prox, margins, chi)[1] * weights).sum(axis=2)

    # Off the diagonal, x enters through its regression on the margin, as if that were Gaussian.
    loading = with_margin / np.sqrt(variance)[:, None]
    flat, linear, square = means[[3, 1]], *(terms[[3, 1]] @ (_WEIGHTS * _HERMITE[order]) for order in (1, 2))
    mixed = loading[:, :, None] * mean[:, None]
    matrices = flat[..., None, None] * sites.second + linear[..., None, None] * (mixed + mixed.swapaxes(1, 2))
    matrices += square[..., None, None] * (loading[:, :, None] * loading[:, None])
    matrices[..., *np.diag_indices(sites.degree)] = flat[..., None]
    return means, gradient, matrices


def _edgeworth(centre: np.ndarray, variance: np.ndarray, higher: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    spread = np.sqrt(variance)
    skewness, kurtosis = higher[0] / spread / variance, higher[1] / variance / variance
    series = 1 + skewness[..., None] * _HERMITE[3] / 6 + kurtosis[..., None] * _HERMITE[4] / 24
    return centre[..., None] + spread[..., None] * _Z, series * _WEIGHTS
