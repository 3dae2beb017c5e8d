"""A node's loss at given couplings, averaged exactly over its neighbours x and the cavity field's noise z."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss, hermevander

from symrep.models.ising.finite.node_statistics import NodeStatistics, patterns
from symrep.numeric.rows import Rows, apply
from symrep.numeric.traits import Proximal

MOST_ENUMERATED = 6  # up to this degree the 2^d patterns are listed


class Expansion(NamedTuple):
    """Means of the loss's Moreau envelope m at the margin x.J + sqrt(Q) z, with a row for each node or draw."""

    gradient: np.ndarray  # <m' x>
    hessian: np.ndarray  # <m'' x x>
    Delta: np.ndarray  # <m'^2>
    slope_fourth: np.ndarray  # <m'^4>
    curvature: np.ndarray  # <m''>
    curvature_squared: np.ndarray  # <m''^2>


class ExpectedLoss(NamedTuple):
    expansion: Expansion
    gradient_covariance: np.ndarray  # of one sample's m' x
    slope: np.ndarray  # <m'>
    with_regressors: np.ndarray  # the covariance of m' x_i and x_j


@functools.cache
def gauss_rule(nodes: int) -> tuple[np.ndarray, np.ndarray]:
    z, weights = hermegauss(nodes)
    return z, weights / math.sqrt(2 * math.pi)


_Z, _WEIGHTS = gauss_rule(9)
_HERMITE = hermevander(_Z, 4).T  # row n is He_n at the nodes


def envelope(prox: Rows, margin: np.ndarray, chi: np.ndarray) -> Proximal:
    """m(u) = min over y of (y - u)^2 / (2 chi) + loss(y), with its derivatives."""
    return Proximal(*apply(prox, margin, np.maximum(chi, 1e-9)))  # chi may have underflowed


def expected_loss(
    nodes: NodeStatistics, prox: Rows, J: np.ndarray, chi: np.ndarray, Q: np.ndarray
) -> ExpectedLoss:
    """`J`, `chi` and `Q` have a row for each node."""
    average = _enumerated if nodes.degree <= MOST_ENUMERATED else _edgeworth_expanded
    (slope, *moments), gradient, (hessian, second, first) = average(nodes, prox, J, chi[:, None, None], Q)
    covariance = second - gradient[:, :, None] * gradient[:, None]
    with_regressors = first - gradient[:, :, None] * nodes.mean[:, None]
    return ExpectedLoss(Expansion(gradient, hessian, *moments), covariance, slope, with_regressors)


def _integrands(prox: Rows, margins: np.ndarray, chi: np.ndarray) -> np.ndarray:
    m = envelope(prox, margins, chi)
    squared = m.slope * m.slope
    return np.stack([m.slope, squared, squared * squared, m.curvature, m.curvature * m.curvature])


def _enumerated(
    nodes: NodeStatistics, prox: Rows, J: np.ndarray, chi: np.ndarray, Q: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The means of `_integrands`, <m' x>, and <m'' x x>, <m'^2 x x> and <m' x x>, as sums over the patterns."""
    x = patterns(nodes.degree)
    z, weights = (_Z, _WEIGHTS) if Q.any() else gauss_rule(1)
    margins = (J @ x.T)[:, :, None] + np.sqrt(Q)[:, None, None] * z
    terms = _integrands(prox, margins, chi) @ weights * nodes.pattern_chances
    slope, squared, _, curvature, _ = terms
    return terms.sum(axis=2), slope @ x, (np.stack([curvature, squared, slope])[:, :, None] * x.T) @ x


def _edgeworth_expanded(
    nodes: NodeStatistics, prox: Rows, J: np.ndarray, chi: np.ndarray, Q: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The same, from the margin's Edgeworth series to the fourth cumulant. That is exact for a quadratic loss.

    The gradient decides what is selected, so in <m' x_j> the spin x_j stays +-1, and only the rest is expanded.
    """
    mean, variances = nodes.mean, 1 - nodes.mean**2
    with_margin = np.einsum("sjk,sk->sj", nodes.covariance, J)  # the covariance of x_j and the margin
    centre, variance = (J * mean).sum(axis=1), (J * with_margin).sum(axis=1) + Q + 1e-300
    by_spin = np.stack([-2 * mean * J**3, (6 * mean**2 - 2) * J**4]) * variances  # third and fourth cumulants
    cumulants = by_spin.sum(axis=2, keepdims=True)

    margins, weights = _edgeworth_rule(centre[:, None], variance[:, None], *cumulants)
    slope, squared, _, curvature, _ = terms = _integrands(prox, margins, chi).squeeze(axis=2)
    mean_slope, Delta, _, mean_curvature, _ = means = (terms * weights.squeeze(axis=1)).sum(axis=2)

    gradient, rest = np.zeros_like(J), np.maximum(variance[:, None] - with_margin**2 / variances, 1e-300)
    for spin in (1, -1):
        shifted = centre[:, None] + with_margin * (spin - mean) / variances
        margins, weights = _edgeworth_rule(shifted, rest, *(cumulants - by_spin))
        gradient += (spin + mean) / 2 * (envelope(prox, margins, chi).slope * weights).sum(axis=2)

    # Off the diagonal, x enters through its regression on the margin, as if that were Gaussian.
    loading = with_margin / np.sqrt(variance)[:, None]
    flat, factors = np.stack([mean_curvature, Delta, mean_slope]), np.stack([curvature, squared, slope])
    linear, square = (factors @ (_WEIGHTS * _HERMITE[order]) for order in (1, 2))
    mixed = loading[:, :, None] * mean[:, None]
    matrices = flat[..., None, None] * nodes.products
    matrices += linear[..., None, None] * (mixed + mixed.swapaxes(1, 2))
    matrices += square[..., None, None] * (loading[:, :, None] * loading[:, None])
    matrices[..., *np.diag_indices(nodes.degree)] = flat[..., None]
    return means, gradient, matrices


def _edgeworth_rule(
    centre: np.ndarray, variance: np.ndarray, third: np.ndarray, fourth: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Quadrature points and weights for a variable with these four cumulants."""
    spread = np.sqrt(variance)
    skewness, kurtosis = third / spread / variance, fourth / variance / variance
    series = 1 + skewness[..., None] * _HERMITE[3] / 6 + kurtosis[..., None] * _HERMITE[4] / 24
    return centre[..., None] + spread[..., None] * _Z, series * _WEIGHTS
