"""Makes clustered rows fit the theory of the gain, which needs each residual to depend on one outcome.

Each row, or subject, is refitted alone, from the predictor that it has without its cluster. Those residuals would give
another theta, with a gain of its own. Both thetas covary with the left-out predictor in proportion to their
gains, and that carries the one gain over to the other.
"""

from typing import NamedTuple

import numpy as np

from symrep.fitting.leave_out import TINY, cluster_moves
from symrep.fitting.separable import SumTerms
from symrep.inference.debiasing.design import Design
from symrep.inference.debiasing.outcome import Outcome
from symrep.inference.debiasing.susceptibility import total_response

_RATIO_SPREAD = 0.2  # empirical: how far the two gains may differ, where the signal is too weak to tell


class Alone(NamedTuple):
    h: np.ndarray  # the predictor without the row's cluster
    residual: np.ndarray  # of the row's subject
    u2: float
    response: float
    overlap: float  # the covariance of h with the true predictor times the gain of these residuals
    ratio: tuple[float, float]  # of the fit's gain to that of these residuals, with its standard error


def rows_alone(design: Design, outcome: Outcome, y: np.ndarray, whitened: np.ndarray, length: float) -> Alone:
    """The fit's theta is the regression of y - `length` r on the columns. `whitened` is its `Responses.rows`."""
    grouping, weights, clusters = design.grouping, design.weights, design.grouping.clusters
    assert clusters is not None
    terms, rowwise = outcome.likelihood.at(y), outcome.row_terms(y)
    shift = np.einsum("ij,ij->i", whitened, cluster_moves(whitened, rowwise, clusters)[clusters])
    h = grouping.centred(y + shift, weights)

    # Each row stands for its `part` of the sums over its subject.
    part, total = 1 / grouping.subject_sums(np.ones(len(y))), grouping.subject_sums
    summed = SumTerms(terms.value, total(terms.residual), total(terms.curvature))
    shift = total(part * shift)
    u2 = max(shift @ terms.residual / (summed.residual @ terms.residual), TINY)  # shrinks as the cluster did
    residual, curvature = outcome.alone(summed, shift, u2)
    curvature *= total(rowwise.curvature) / np.maximum(summed.curvature, TINY)
    response = total_response(curvature, u2, grouping.strata, part)[0] / design.free_rows
    shares = curvature / (1 + u2 * curvature)
    residual -= shares * grouping.means(residual / np.maximum(shares, TINY), part * shares)

    psi = weights * h - part * residual / response
    overlap, gaps = h @ psi, np.bincount(clusters, h * (weights * y - length * terms.residual - psi))
    # The ratio less 1 is normal about 0, and the gaps measure it times the overlap.
    noise = max(len(gaps) * np.var(gaps, ddof=1), TINY)
    variance = 1 / (overlap**2 / noise + _RATIO_SPREAD**-2)
    ratio = np.clip(1 + variance * overlap * gaps.sum() / noise, 0.5, 2)
    return Alone(
        h, residual, u2, response, overlap / design.free_rows, (float(ratio), float(np.sqrt(variance)))
    )
