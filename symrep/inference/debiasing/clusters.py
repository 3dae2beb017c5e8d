"""Makes clustered rows fit the theory of the gain, which needs each residual to depend on one outcome.

Each row, or subject, is refitted alone, from the predictor that it has without its cluster. Those residuals would give
another theta, with a gain of its own. Both thetas covary with the left-out predictor in proportion to their
gains, and that carries the one gain over to the other.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from symrep.fitting.leave_out import TINY, cluster_moves
from symrep.fitting.separable import SumTerms
from symrep.inference.debiasing.design import Design
from symrep.inference.debiasing.outcome import Outcome
from symrep.inference.debiasing.susceptibility import total_response


class Alone(NamedTuple):
    h: np.ndarray  # the predictor without the row's cluster
    residual: np.ndarray  # of the row's subject
    u2: float
    response: float
    overlap: float  # the covariance of h with the true predictor times the gain of these residuals
    ratio: tuple[float, float]  # of the fit's gain to that of these residuals, with its standard error


def rows_alone(design: Design, outcome: Outcome, y: np.ndarray, whitened: np.ndarray, length: float) -> Alone:
    """The fit's theta is the regression of y - `length` r on the columns. `whitened` is its `Responses.rows`."""
    grouping, weights, clusters = design.grouping.at_entry(), design.weights, design.grouping.clusters
    assert clusters is not None
    terms, rowwise = outcome.likelihood.at(y), outcome.row_terms(y)
    shift = np.einsum("ij,ij->i", whitened, cluster_moves(whitened, rowwise, clusters)[clusters])
    h = grouping.centred(y + shift, weights)

    # Each row stands for its `part` of the sums over its subject.
    part, total = grouping.parts(len(y)), grouping.subject_sums
    summed = SumTerms(terms.value, total(terms.residual), total(terms.curvature))
    shift = total(part * shift)
    u2 = max(shift @ terms.residual / (summed.residual @ terms.residual), TINY)  # shrinks as the cluster did
    residual, curvature = outcome.alone(summed, shift, u2)
    curvature *= total(rowwise.curvature) / np.maximum(summed.curvature, TINY)
    response = total_response(curvature, u2, grouping.strata, part)[0] / design.free_rows
    shares = curvature / (1 + u2 * curvature)
    residual -= shares * grouping.means(residual / np.maximum(shares, TINY), part * shares)

    psi = weights * h - part * residual / response
    overlap, gaps = (
        h @ psi,
        np.bincount(clusters, total(part * h) * (weights * y - length * terms.residual - psi)),
    )
    # The ratio less 1 is of the order of the overfitting, u2 response. The gaps measure it times the overlap.
    noise = max(len(gaps) * np.var(gaps, ddof=1), TINY)
    variance = 1 / (overlap**2 / noise + max(u2 * response, TINY) ** -2)
    ratio = np.clip(1 + variance * overlap * gaps.sum() / noise, 0.5, 2)
    return Alone(
        h, residual, u2, response, overlap / design.free_rows, (float(ratio), float(np.sqrt(variance)))
    )


def cluster_excess(design: Design, e: np.ndarray) -> tuple[float, float]:
    """The share by which more noise passes for signal than a typical column shows, with its standard error.

    Columns that a cluster shares also explain the noise that it shares. The variance of that noise, over that of a
    subject's own, is found from the regression's residuals `e` by Henderson's method of moments.
    """
    grouping, P = design.grouping, design.precision
    if grouping.clusters is None or grouping.clusters_hold_strata:
        return 0.0, 0.0
    sums = grouping.cluster_sums(design.steady, design.weights)
    directions, is_fitted = sums @ P, np.diag(P) > 0
    trace, norm = _left_of_clusters(design, sums, directions)
    within, between = e @ grouping.subject_sums(e), np.sum(np.bincount(grouping.clusters, e) ** 2)
    own, shared = norm * within - trace * between, design.spare_rows * between - trace * within
    if not (own > 0 and design.spare_rows * norm > 1.1 * trace**2):  # as where each cluster is one subject
        return 0.0, 0.0
    share = max(shared / own, 0.0)
    typical = np.mean(np.einsum("cj,cj->j", directions, directions)[is_fitted] / np.diag(P)[is_fitted])
    slope = (np.vdot(directions, sums) / design.rank - typical) / (1 + share * typical)
    return float(slope * share), float(abs(slope) * (share + trace / norm) * np.sqrt(2 * norm) / trace)


def _left_of_clusters(design: Design, sums: np.ndarray, directions: np.ndarray) -> tuple[float, float]:
    """The trace and squared norm of the matrix that takes the clusters' noises to their sums of residuals.

    It is diag(sizes) - sums directions' - levels levels', whose last terms are what the columns and the strata explain.
    """
    grouping, weights = design.grouping.at_entry(), design.weights
    strata = np.zeros(len(weights), int) if grouping.strata is None else grouping.strata
    levels = sparse.csr_array(
        (weights / np.sqrt(np.bincount(strata, weights))[strata], (grouping.clusters, strata))
    )
    sizes, overlaps = (
        grouping.cluster_sums(weights[:, None], np.ones(len(weights)))[:, 0],
        sums.T @ directions,
    )
    explained = np.einsum("cj,cj->c", directions, sums) + (levels**2).sum(axis=1)
    squares = np.vdot(overlaps, overlaps.T) + 2 * np.vdot(levels.T @ sums, levels.T @ directions)
    return np.sum(sizes - explained), sizes @ (sizes - 2 * explained) + squares + (
        (levels.T @ levels) ** 2
    ).sum()
