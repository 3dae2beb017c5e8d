"""The compiled loops over the draws: draw a node's data, fit it, and count what is selected."""

import math
from typing import NamedTuple

import numpy as np

from symrep.fitting.small_lasso import dot, minimise_quadratic, violation
from symrep.models.ising.finite.expected_loss import Expansion
from symrep.native.jit import FAST, jit

SELECTED = 1e-7  # a coupling below this is rounding, left by an exact tie
_MOST_STEPS = 5000  # halvings included, of which a nearly straight loss needs many


class PatternCounts(NamedTuple):
    """For each draw and each of the neighbours' 2^d patterns. This stands for M samples, and does not grow with M."""

    share: np.ndarray  # of the samples
    noise_mean: np.ndarray  # of their z
    noise_spread: np.ndarray  # the standard deviation of their z, over which a quadrature rule averages


class EnvelopeGrid(NamedTuple):
    """For each group: the envelope's m, m' and m'' at the left of equal cells, which are centred on margin 0."""

    value: np.ndarray
    slope: np.ndarray
    curvature: np.ndarray
    width: np.ndarray


class ResidualMoments(NamedTuple):
    """Means over each draw's samples, which tell how far a non-neighbour's gradient is from Gaussian."""

    slope: np.ndarray  # <m'>
    cubed: np.ndarray  # <m'^3 x_j>
    # These two are empty unless a field is fitted, as the coupling of a last regressor s0.
    squared: np.ndarray  # <m'^2 s0>
    with_regressors: np.ndarray  # <m'^2 s0 x_j>

    @classmethod
    def empty(cls, draws: int, regressors: int, *, has_field: bool) -> "ResidualMoments":
        in_field = draws * has_field
        return cls(
            np.empty(draws),
            np.empty((draws, regressors)),
            np.empty(in_field),
            np.empty((in_field, regressors)),
        )


class Selection(NamedTuple):
    """What each draw selects among the neighbours and the near non-neighbours."""

    J: np.ndarray  # (draws, d)
    effective: np.ndarray  # (draws, d) J_j + sum_k B_kj J_k: the coefficient of x_j in the margin
    gradient: np.ndarray  # (draws, d) of the loss, at the fit
    gradient_rms: np.ndarray  # over the neighbours, in units of lam
    true_positives: np.ndarray
    near_positives: np.ndarray
    near_squares: np.ndarray  # the sum of the near J_k^2
    near_variance: np.ndarray  # of the sum of the near J_k e_k, which they add to the margin


@jit(fastmath=FAST)
def transform(matrices: np.ndarray, which: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """matrices[which] @ vectors, without a copy of the matrix for each vector."""
    images = np.empty((len(vectors), matrices.shape[1]))
    for draw in range(len(vectors)):
        for j in range(matrices.shape[1]):
            images[draw, j] = dot(matrices[which[draw], j], vectors[draw], vectors.shape[1])
    return images


@jit
def draw_counts(chances: np.ndarray, node: np.ndarray, M: float, normals: np.ndarray) -> PatternCounts:
    """The multinomial counts are rising functions of `normals`, so nearby points get nearly the same draws."""
    shape = (len(node), chances.shape[1])
    share, noise_mean, noise_spread = np.empty(shape), np.empty(shape), np.empty(shape)
    for draw in range(len(node)):
        left, unspent = M, 1.0
        for a in range(chances.shape[1]):
            count, chance = left, chances[node[draw], a]
            if a < chances.shape[1] - 1:
                count = _binomial_quantile(left, chance / max(unspent, chance, 1e-300), normals[draw, 2 * a])
            left, unspent, each = left - count, unspent - chance, 1 / max(count, 1.0)
            share[draw, a] = count / M
            noise_mean[draw, a] = normals[draw, 2 * a + 1] * math.sqrt(each)
            noise_spread[draw, a] = math.sqrt(1 - each)
    return PatternCounts(share, noise_mean, noise_spread)


@jit
def _binomial_quantile(n: float, p: float, z: float) -> float:
    """The count at the same quantile as z has in the standard normal law."""
    variance = n * p * (1 - p)
    if variance > 6:  # Cornish-Fisher, less the variance that rounding adds
        smooth = n * p + math.sqrt(variance - 1 / 12) * z + (1 - 2 * p) * (z * z - 1) / 6
        return min(max(np.rint(smooth), 0.0), n)
    rare = min(p, 1 - p)
    left = math.erfc((z if p > 0.5 else -z) / math.sqrt(2)) / 2
    count, mass, odds = 0.0, math.exp(n * math.log1p(-rare)), rare / (1 - rare)
    while left > mass > 0 and count < n:
        left -= mass
        mass *= odds * (n - count) / (count + 1)
        count += 1
    return n - count if p > 0.5 else count


@jit(fastmath=FAST)
def fit_neighbours(
    patterns: tuple[np.ndarray, np.ndarray],
    counts: PatternCounts,
    rule: tuple[np.ndarray, np.ndarray],
    group: np.ndarray,
    grid: EnvelopeGrid,
    Q: np.ndarray,
    lam: float,
    penalties: np.ndarray,
    tolerance: float,
    J: np.ndarray,
    at_minimum: Expansion,
    residual: ResidualMoments,
) -> float:
    """Minimise mean m(x.J + sqrt(Q) z) + lam |J|_1 in each draw, by proximal Newton steps from the `J` given.

    `patterns` holds tables of x and each draw's choice among them, and `rule` the points and weights for z. `J`,
    `at_minimum` and `residual` are filled in. Returns the largest share of the grid's range that a fit reached, or NaN
    if one did not converge.
    """
    z, z_weights = rule
    shares, noise_means, noise_spreads = counts
    values, slopes, curvatures, widths = grid
    d, cells, has_field = J.shape[1], values.shape[1], len(residual.squared) > 0
    here, g, H = np.empty(d), np.empty(d), np.empty((d, d))
    accepted, cubes, with_regressors = np.empty(d), np.empty(d), np.empty(d)
    widest = 0.0
    for draw in range(len(J)):
        own, x = group[draw], patterns[0][patterns[1][draw]]
        noise, width = math.sqrt(Q[own]), widths[own]
        per_cell = 1 / width
        for j in range(d):
            here[j] = J[draw, j]
        best = math.inf
        for step in range(_MOST_STEPS + 1):
            cost = Delta = slope_fourth = mean_curvature = curvature_squared = reach = 0.0
            for j in range(d):
                cost += penalties[j] * abs(here[j])
                g[j] = 0.0
                for k in range(d):
                    H[j, k] = 0.0
                H[j, j] = 1e-9
                cubes[j] = with_regressors[j] = 0.0
            mean_slope = odd_squared = 0.0
            for a in range(len(x)):
                share = shares[draw, a]
                if share == 0:
                    continue
                centre, spread = noise * noise_means[draw, a], noise * noise_spreads[draw, a]
                for j in range(d):
                    centre += x[a, j] * here[j]
                reach = max(reach, abs(centre) + spread * z[-1])
                slope = curvature = squared = cubed = 0.0
                for q in range(len(z)):
                    u, weight = centre + spread * z[q], share * z_weights[q]
                    cell = int(min(max(u * per_cell + cells // 2, 0.0), cells - 1.0))
                    offset = u - (cell - cells // 2) * width
                    m2 = curvatures[own, cell]
                    m1 = slopes[own, cell] + offset * m2
                    cost += weight * (values[own, cell] + offset * (m1 - offset * m2 / 2))
                    slope += weight * m1
                    curvature += weight * m2
                    Delta += weight * m1 * m1
                    squared += weight * m1 * m1
                    cubed += weight * m1 * m1 * m1
                    slope_fourth += weight * m1 * m1 * m1 * m1
                    curvature_squared += weight * m2 * m2
                mean_slope += slope
                mean_curvature += curvature
                for j in range(d):
                    g[j] += slope * x[a, j]
                    cubes[j] += cubed * x[a, j]
                    for k in range(d):
                        H[j, k] += curvature * x[a, j] * x[a, k]
                if has_field:
                    s0 = x[a, d - 1]
                    odd_squared += squared * s0
                    for j in range(d):
                        with_regressors[j] += squared * s0 * x[a, j]
            if violation(g, here, penalties) <= tolerance:
                break
            if step == _MOST_STEPS:
                return math.nan
            if cost > best + 1e-13 * abs(best):
                for j in range(d):
                    here[j] = (here[j] + accepted[j]) / 2
                continue
            best, steepness = cost, 0.0
            for j in range(d):
                accepted[j] = here[j]
                steepness += abs(g[j])
            for j in range(d):  # where the loss is straight, this keeps a step within the grid
                H[j, j] = max(H[j, j], (steepness + lam) / (cells * width))
            minimise_quadratic(H, g, here, penalties, tolerance / 4)
        widest = max(widest, 2 * reach * per_cell / cells)
        at_minimum.Delta[draw], at_minimum.slope_fourth[draw] = Delta, slope_fourth
        at_minimum.curvature[draw], at_minimum.curvature_squared[draw] = mean_curvature, curvature_squared
        for j in range(d):
            J[draw, j], at_minimum.gradient[draw, j] = here[j], g[j]
            for k in range(d):
                at_minimum.hessian[draw, j, k] = H[j, k]
        residual.slope[draw] = mean_slope
        for j in range(d):
            residual.cubed[draw, j] = cubes[j]
        if has_field:
            residual.squared[draw] = odd_squared
            for j in range(d):
                residual.with_regressors[draw, j] = with_regressors[j]
    return widest


@jit(fastmath=FAST)
def add_susceptibility(hessian: np.ndarray, which: np.ndarray, added: np.ndarray) -> None:
    """H <- (H^-1 + diag(added))^-1, by rank-one updates. Of adjacent draws that share an H, the first counts."""
    d = added.shape[1]
    column = np.empty(d)
    for draw in range(len(added)):
        row = which[draw]
        for i in range(d if draw == 0 or row != which[draw - 1] else 0):
            weight = added[draw, i] / (1 + added[draw, i] * hessian[row, i, i])
            for j in range(d):
                column[j] = hessian[row, i, j]
            for j in range(d):
                for k in range(d):
                    hessian[row, j, k] -= weight * column[j] * column[k]


@jit(fastmath=FAST)
def fit_with_near(
    gradient: np.ndarray,
    hessian: np.ndarray,
    which_hessian: np.ndarray,
    near: tuple[np.ndarray, np.ndarray, np.ndarray],
    near_noise: np.ndarray,
    curvature: np.ndarray,
    lam: float,
    own_penalties: np.ndarray,
    tolerance: float,
    selection: Selection,
) -> bool:
    """The lasso over the neighbours and the near non-neighbours, on each draw's loss expanded about `selection.J`.

    `near` holds B, the covariance V of e, and each draw's row of them. The near spins have the gradient
    B g + `near_noise` and the Hessian B H B' + curvature V. Each joins the problem once its gradient passes lam.
    `gradient` is moved to the minimum, and `selection` filled in. Says whether all fits became optimal.
    """
    (B, V, which_near), J, effective = near, selection.J, selection.effective
    d, n = J.shape[1], near_noise.shape[1]
    size = d + n
    H, g, x = np.empty((size, size)), np.empty(size), np.empty(size)  # over the neighbours, then `entered`
    packed, penalties = np.empty(size * size), np.full(size, lam)
    penalties[:d] = own_penalties
    entered, is_in = np.empty(n, np.int64), np.empty(n, np.bool_)
    all_optimal = True
    for draw in range(len(J)):
        row, a = which_near[draw], curvature[draw]
        for j in range(d):
            x[j], g[j] = J[draw, j], gradient[draw, j]
            for k in range(d):
                H[j, k] = hessian[which_hessian[draw], j, k]
        for k in range(n):
            is_in[k] = False
        count, solved = d, -1
        while count > solved:
            solved = count
            for j in range(count):
                for k in range(count):
                    packed[j * count + k] = H[j, k]
            square = packed[: count * count].reshape(count, count)
            minimise_quadratic(square, g[:count], x[:count], penalties[:count], tolerance)
            for k in range(n):
                slope = near_noise[draw, k]
                for j in range(d):
                    slope += B[row, k, j] * g[j]
                for j in range(d, solved):
                    slope += a * V[row, k, entered[j - d]] * x[j]
                if abs(slope) <= lam or is_in[k]:
                    continue
                is_in[k], entered[count - d], x[count], g[count] = True, k, 0.0, slope
                for j in range(count + 1):
                    entry = a * V[row, k, entered[j - d]] if j >= d else 0.0
                    for i in range(d):
                        entry += B[row, k, i] * H[i, j]
                    H[count, j] = H[j, count] = entry
                count += 1
        true = false = squares = variance = 0.0
        for j in range(d):
            J[draw, j], effective[draw, j], gradient[draw, j] = x[j], x[j], g[j]
            true += abs(x[j]) > SELECTED and penalties[j] > 0
        for j in range(d, count):
            false += x[j] != 0
            squares += x[j] * x[j]
            for k in range(d):
                effective[draw, k] += x[j] * B[row, entered[j - d], k]
            for k in range(d, count):
                variance += x[j] * V[row, entered[j - d], entered[k - d]] * x[k]
        selection.gradient_rms[draw] = math.sqrt(dot(g, g, d) / max(d, 1)) / lam
        selection.true_positives[draw], selection.near_positives[draw] = true, false
        selection.near_squares[draw], selection.near_variance[draw] = squares, variance
        all_optimal &= violation(g[:count], x[:count], penalties[:count]) <= 10 * tolerance
    return all_optimal


@jit
def sum_over_bulk_positives(
    true: np.ndarray, false: np.ndarray, mean: np.ndarray, chance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """P(X = 0), and the precision: the mean of true / (true + false + X), where an empty selection scores 1.

    X is binomial, with the given mean and chance of success. A negative chance makes it negative binomial.
    """
    none, precision = np.zeros(len(true)), np.empty(len(true))
    for draw in range(len(true)):
        p, selected = chance[draw], true[draw] + false[draw]
        if mean[draw] > 12:  # X is concentrated: expand to its fourth moment
            total = selected + mean[draw]
            spread = mean[draw] * (1 - p) / total**2
            precision[draw] = true[draw] / total * (1 + spread - spread * (1 - 2 * p) / total + 3 * spread**2)
            continue
        X, mass, weight = 0.0, 1.0, 1.0
        total = true[draw] / selected if selected else 1.0
        while mass > 1e-7 * weight:
            mass *= max(mean[draw] - p * X, 0.0) / ((1 - p) * (X + 1))
            X += 1
            weight += mass
            total += mass * true[draw] / (selected + X)
        none[draw], precision[draw] = 1 / weight, total / weight
    return none, precision
