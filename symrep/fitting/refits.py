"""Logistic regressions of each spin on given neighbours, without an l1 penalty.

Node i maximises the sum over samples of log P(s_i | its neighbours), plus one of two terms:

- Firth's log det(information) / 2. It removes the leading bias of maximum likelihood, and keeps the couplings finite
  where the neighbours predict some of a spin's values without fail. For a lone pair it adds 1/2 to each cell of the
  2 x 2 table.
- The logarithm of a Gaussian prior on each coupling.
"""

from typing import NamedTuple

import numpy as np

from symrep.fitting.neighbourhoods import collapse, with_constant
from symrep.fitting.small_lasso import dot
from symrep.native.jit import FAST, jit
from symrep.numeric.elementary import exp

_MOST_STEPS = 150
_DEPENDENT = 1e-9  # a regressor is redundant if the earlier ones leave no more than this share of it
_FIELD_PRECISION = 1e-3  # a prior that is as good as flat
_SCORE, _INFORMATION, _THIRD = range(3)


class Priors(NamedTuple):
    """Entry (i, j) adds   slope J - precision J^2 / 2   to node i's objective. Precisions are positive."""

    slopes: np.ndarray
    precisions: np.ndarray


class Refit(NamedTuple):
    """Row i is node i's regression.

    The derivatives are those of the objective in one coupling, without that coupling's own prior, as the node's
    other couplings follow it. A neighbour that repeats a combination of the others is left out, and has none.
    """

    spins: np.ndarray  # (N, M)
    couplings: np.ndarray  # (N, N)
    fields: np.ndarray  # (N,)
    scores: np.ndarray  # (N, N): the first derivative
    information: np.ndarray  # (N, N): minus the second
    thirds: np.ndarray  # (N, N): minus the third
    misses: np.ndarray  # (N, M): 1 - s tanh(predictor), the slope of each sample's log likelihood
    unfitted: np.ndarray  # (N,): the sum of squared misses that the model expects, after what the fit absorbs
    converged: np.ndarray  # (N,)
    is_firths: bool


def refit(
    spins: np.ndarray,
    has_fields: bool,
    support: np.ndarray,
    tolerance: float,
    start: Refit | None = None,
    priors: Priors | None = None,
) -> Refit:
    """`support[i, j]` makes j a neighbour of i. The fit stops within `tolerance` standard errors of the maximum.

    Without `priors` it is Firth's. With them, the couplings outside the support get their derivatives too.
    """
    (N, M), rows = spins.shape, with_constant(spins, has_fields)
    members, x = np.ones((N, len(rows)), bool), np.zeros((N, len(rows)))
    members[:, :N] = support
    if start:
        x[:, :N], x[:, N:] = start.couplings * support, start.fields[:, None]
    elif has_fields:
        x[:, N] = np.arctanh(spins.sum(axis=1) / (M + 1))
    slopes, precisions = np.zeros_like(x), np.zeros_like(x)
    if priors:
        slopes[:, :N], precisions[:, :N], precisions[:, N:] = *priors, _FIELD_PRECISION
    by_sample = np.ascontiguousarray(spins.T if priors else spins.T[:0], np.int8)
    derivatives = np.zeros((N, 3, len(rows)))
    by_node = (np.empty((N, M), np.float32), np.empty(N), np.empty(N, bool))
    _fit_nodes(rows, by_sample, members, slopes, precisions, tolerance, x, derivatives, *by_node)
    scores, information, thirds = derivatives[:, :, :N].swapaxes(0, 1)
    return Refit(
        rows[:N], x[:, :N], x[:, N:].sum(axis=1), scores, information, thirds, *by_node, priors is None
    )


class _Node(NamedTuple):
    """One regression, as weighted least squares: a column for each pattern of samples, then one for each prior."""

    design: np.ndarray  # the products s_i s_j, with a row for each neighbour and a column for each pattern
    counts: np.ndarray  # of the samples with each pattern
    slopes: np.ndarray  # of the priors, if any
    misses: np.ndarray  # 1 - tanh(margin), the slope of a sample's log likelihood
    roots: np.ndarray  # of the columns' weights
    basis: np.ndarray  # orthonormal rows that span the weighted design
    inverse: np.ndarray  # takes the weighted design to `basis`, so inverse' inverse is the covariance
    gradient: np.ndarray  # in that basis, and without Firth's term


@jit(fastmath=FAST)
def _fit_nodes(
    spins: np.ndarray,
    by_sample: np.ndarray,
    members: np.ndarray,
    slopes: np.ndarray,
    precisions: np.ndarray,
    tolerance: float,
    couplings: np.ndarray,
    derivatives: np.ndarray,
    misses: np.ndarray,
    unfitted: np.ndarray,
    converged: np.ndarray,
) -> None:
    columns, samples = spins.shape
    chosen, pattern = np.empty(columns, np.int64), np.empty(samples, np.uint32)
    for i in range(len(members)):
        size = 0
        for j in range(columns - 1, -1, -1):  # the field first, so that it is never the one left out
            chosen[size] = j
            size += members[i, j]
        design, counts = collapse(spins, spins[i], chosen[:size], pattern)
        count, priors = len(counts), size if len(by_sample) else 0
        roots, basis, inverse = (
            np.empty(count + priors),
            np.empty((size, count + priors)),
            np.empty((size, size)),
        )
        node = _Node(design, counts, np.empty(priors), np.empty(count), roots, basis, inverse, np.empty(size))
        x = np.empty(size)
        for r in range(count):
            counts[r] *= samples
        for a in range(size):
            x[a] = couplings[i, chosen[a]]
        for a in range(priors):
            node.slopes[a], roots[count + a] = slopes[i, chosen[a]], np.sqrt(precisions[i, chosen[a]])
        converged[i] = _maximise(node, x, tolerance)
        for m in range(samples):
            misses[i, m] = node.misses[pattern[m]]
        unfitted[i] = _unfitted(node)
        if len(by_sample):
            _differentiate_others(node, by_sample, i, pattern, derivatives[i])
        for a in range(size):
            j = chosen[a]
            score, information, derivatives[i, _THIRD, j] = _differentiate(node, a)
            couplings[i, j] = x[a]
            derivatives[i, _SCORE, j] = score - slopes[i, j] + precisions[i, j] * x[a]
            derivatives[i, _INFORMATION, j] = max(information - precisions[i, j], 0.0)


@jit(fastmath=FAST)
def _maximise(node: _Node, x: np.ndarray, tolerance: float) -> bool:
    """Improve `x` in place by Fisher scoring, and say whether it converged."""
    design, counts, slopes, misses, roots, basis, inverse, gradient = node
    (size, count), width = design.shape, len(roots)
    leverages, residuals = np.empty(count), np.empty(width)
    shifts, pull, distance = np.empty(count), np.empty(size), np.inf
    for _ in range(_MOST_STEPS):
        for r in range(count):
            shifts[r] = leverages[r] = 0.0
        for a in range(size):
            for r in range(count):
                shifts[r] += x[a] * design[a, r]
        for r in range(count):
            misses[r] = 2 / (1 + exp(2 * min(max(shifts[r], -15.0), 15.0)))
        for r in range(count):
            roots[r] = np.sqrt(counts[r] * misses[r] * (2 - misses[r]))
        _orthonormalise(node)
        is_stale = False
        for a in range(size):
            if inverse[a, a] == 0 and x[a] != 0:
                x[a], is_stale = 0.0, True
            for r in range(0 if len(slopes) else count):
                leverages[r] += basis[a, r] ** 2
        if is_stale:
            continue
        for r in range(count):
            residuals[r] = (counts[r] * misses[r] - leverages[r] * (1 - misses[r])) / roots[r]
            shifts[r] = 0.0
        for a in range(len(slopes)):
            residuals[count + a] = slopes[a] / roots[count + a] - roots[count + a] * x[a]
        for a in range(size):
            pull[a] = dot(basis[a], residuals, width)
        distance = dot(pull, pull, size)
        if distance <= tolerance**2:
            break
        for a in range(size):
            share = pull[a]
            for r in range(count):
                shifts[r] += share * basis[a, r]
        # Firth's term acts as further samples, which add to the curvature. No margin moves by more than 1.
        curvature, longest = distance, 0.0
        for r in range(count):
            curvature += leverages[r] / counts[r] * shifts[r] ** 2
            shifts[r] = abs(shifts[r]) / roots[r]
        for r in range(count):
            longest = max(longest, shifts[r])
        length = min(distance / curvature, 1 / longest)
        for a in range(size):
            for b in range(a + 1):
                x[b] += length * pull[a] * inverse[a, b]
    for r in range(count):
        residuals[r] = counts[r] * misses[r] / roots[r]
    for a in range(size):
        gradient[a] = dot(basis[a], residuals, width)
    return distance <= tolerance**2


@jit(fastmath=FAST)
def _orthonormalise(node: _Node) -> None:
    """Fill `basis` and `inverse` by the Gram-Schmidt process. A redundant row becomes zero in both."""
    design, roots, inverse = node.design, node.roots, node.inverse
    (size, count), width = design.shape, len(roots)
    whole = dot(roots, roots, count)
    for a in range(size):
        row = node.basis[a]
        for r in range(count):
            row[r] = design[a, r] * roots[r]
        for r in range(count, width):
            row[r] = roots[r] * (r == count + a)
        for b in range(size):
            inverse[a, b] = a == b
        for b in range(a):
            earlier = node.basis[b]
            overlap = dot(row, earlier, width)
            for r in range(width):
                row[r] -= overlap * earlier[r]
            for c in range(b + 1):
                inverse[a, c] -= overlap * inverse[b, c]
        rest = dot(row, row, width)
        scale = 1 / np.sqrt(rest) if rest > _DEPENDENT * whole else 0.0
        for r in range(width):
            row[r] *= scale
        for b in range(a + 1):
            inverse[a, b] *= scale


@jit(fastmath=FAST)
def _unfitted(node: _Node) -> float:
    """The sum over samples of the spin's variance, times one less the sample's leverage."""
    misses, total = node.misses, dot(node.roots, node.roots, len(node.counts))
    for row in node.basis:
        for r in range(len(misses)):
            total -= misses[r] * (2 - misses[r]) * row[r] ** 2
    return total


@jit(fastmath=FAST)
def _differentiate(node: _Node, a: int) -> tuple[float, float, float]:
    """The three derivatives in the coupling to neighbour `a`, with its prior."""
    size, count = node.design.shape
    shifts, variance, step = np.zeros(count), 0.0, 0.0
    for b in range(a, size):
        share, row = node.inverse[b, a], node.basis[b]
        variance += share**2
        step += share * node.gradient[b]
        for r in range(count):
            shifts[r] += share * row[r]
    if variance == 0:
        return 0.0, 0.0, 0.0
    third = 0.0
    for r in range(count):
        third += 2 * (node.misses[r] - 1) * shifts[r] ** 3 / node.roots[r]
    return step / variance, 1 / variance, third / variance**3


@jit(fastmath=FAST)
def _differentiate_others(
    node: _Node, by_sample: np.ndarray, own: int, pattern: np.ndarray, derivatives: np.ndarray
) -> None:
    """The three derivatives for each spin, as one more regressor of the spin `own`."""
    (samples, N), (size, count) = by_sample.shape, node.design.shape
    scores, information, thirds = derivatives[_SCORE], derivatives[_INFORMATION], derivatives[_THIRD]
    products, overlaps, explained = np.zeros((count, N), np.int32), np.zeros((size, N)), np.empty(N)
    for m in range(samples):
        total, sample = products[pattern[m]], by_sample[m]
        sign = sample[own]
        for j in range(N):
            total[j] += np.int8(sign * sample[j])
    for r in range(count):
        miss, total = node.misses[r], products[r]
        for j in range(N):
            scores[j] += miss * total[j]
        for a in range(size):
            factor, row = node.basis[a, r] * node.roots[r] / node.counts[r], overlaps[a]
            for j in range(N):
                row[j] += factor * total[j]
    for r in range(count):
        for j in range(N):
            explained[j] = 0.0
        for a in range(size):
            factor, row = node.basis[a, r] / node.roots[r], overlaps[a]
            for j in range(N):
                explained[j] += factor * row[j]
        miss, number, total = node.misses[r], node.counts[r], products[r]
        bend = 2 * (miss - 1) * miss * (2 - miss)
        for j in range(N):
            part = explained[j]  # below is the sum of (product - part)^3 over the pattern's samples
            thirds[j] += bend * (total[j] * (1 + 3 * part**2) - number * part * (3 + part**2))
    whole = dot(node.roots, node.roots, count)
    for j in range(N):
        information[j] = whole
        for a in range(size):
            scores[j] -= overlaps[a, j] * node.gradient[a]
            information[j] -= overlaps[a, j] ** 2
