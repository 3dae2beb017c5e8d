"""The compiled loops of the finite-size theories: draw a node's data, fit it, and count what is selected.

A draw holds, for each of the 2^d patterns of the neighbours, its share of the M samples and the mean of their
noise z. The noise's spread within a pattern goes on quadrature nodes, so nothing grows with M.
"""

import math

import numpy as np

from symrep.fitting.small_lasso import dot, minimise_quadratic, violation
from symrep.native.jit import FAST, jit

SELECTED = 1e-7  # a coupling below this is rounding, left by an exact tie
_MOST_STEPS = 200


@jit(fastmath=FAST)
def transform(matrices: np.ndarray, which: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """matrices[which] @ vectors, without a copy of the matrix for each vector."""
    images = np.empty_like(vectors)
    for draw in range(len(vectors)):
        for j in range(vectors.shape[1]):
            images[draw, j] = dot(matrices[which[draw], j], vectors[draw], vectors.shape[1])
    return images


@jit
def draw_rows(chances: np.ndarray, site: np.ndarray, M: float, normals: np.ndarray) -> np.ndarray:
    """For each draw and pattern: its share of the samples, and the mean and the spread of their noise.

    The multinomial counts are rising functions of `normals`, so nearby points get nearly the same draws.
    """
    rows = np.empty((len(site), chances.shape[1], 3))
    for draw in range(len(site)):
        left, unspent = M, 1.0
        for a in range(chances.shape[1]):
            count, chance = left, chances[site[draw], a]
            if a < chances.shape[1] - 1:
                count = _binomial_quantile(left, chance / max(unspent, chance, 1e-300), normals[draw, 2 * a])
            left, unspent, each = left - count, unspent - chance, 1 / max(count, 1.0)
            rows[draw, a, 0] = count / M
            rows[draw, a, 1] = normals[draw, 2 * a + 1] * math.sqrt(each)
            rows[draw, a, 2] = math.sqrt(1 - each)
    return rows


@jit
def _binomial_quantile(n: float, p: float, z: float) -> float:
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
def fit_stars(
    x: np.ndarray,
    rows: np.ndarray,
    rule: np.ndarray,
    group: np.ndarray,
    tables: np.ndarray,
    scales: np.ndarray,
    lam: float,
    tolerance: float,
    J: np.ndarray,
    gradient: np.ndarray,
    hessian: np.ndarray,
    moments: np.ndarray,
) -> float:
    """Minimise mean m(x.J + sqrt(Q) z) + lam |J| in each draw, from the `J` given, by proximal Newton steps.

    Args:
        x: the patterns.
        rows: from `draw_rows`.
        rule: (nodes, 2) position and weight.
        tables: (groups, cells, 3) m, m' and m'' at the left of equal cells, which are centred on 0.
        scales: (groups, 2) sqrt(Q) and the cells' width.
        moments: (4, draws), filled with the means of m'^2, m'^4, m'' and m''^2.

    Returns the largest share of a table's range that a fit reached, or NaN if one did not converge.
    """
    d, cells = x.shape[1], tables.shape[1]
    penalties, here, g, H = np.full(d, lam), np.empty(d), np.empty(d), np.empty((d, d))
    accepted = np.empty(d)
    widest = 0.0
    for draw in range(len(J)):
        kind = group[draw]
        noise, width = scales[kind, 0], scales[kind, 1]
        per_cell = 1 / width
        for j in range(d):
            here[j] = J[draw, j]
        best = math.inf
        for step in range(_MOST_STEPS + 1):
            cost = slope2 = slope4 = bend1 = bend2 = reach = 0.0
            for j in range(d):
                cost += lam * abs(here[j])
                g[j] = 0.0
                for k in range(d):
                    H[j, k] = 0.0
                H[j, j] = 1e-9
            for a in range(len(x)):
                share = rows[draw, a, 0]
                if share == 0:
                    continue
                centre, spread = noise * rows[draw, a, 1], noise * rows[draw, a, 2]
                for j in range(d):
                    centre += x[a, j] * here[j]
                reach = max(reach, abs(centre) + spread * rule[-1, 0])
                slope = bend = 0.0
                for q in range(len(rule)):
                    u, weight = centre + spread * rule[q, 0], share * rule[q, 1]
                    cell = int(min(max(u * per_cell + cells // 2, 0.0), cells - 1.0))
                    offset = u - (cell - cells // 2) * width
                    m2 = tables[kind, cell, 2]
                    m1 = tables[kind, cell, 1] + offset * m2
                    cost += weight * (tables[kind, cell, 0] + offset * (m1 - offset * m2 / 2))
                    slope += weight * m1
                    bend += weight * m2
                    slope2 += weight * m1 * m1
                    slope4 += weight * m1 * m1 * m1 * m1
                    bend2 += weight * m2 * m2
                bend1 += bend
                for j in range(d):
                    g[j] += slope * x[a, j]
                    for k in range(d):
                        H[j, k] += bend * x[a, j] * x[a, k]
            if violation(g, here, penalties) <= tolerance:
                break
            if step == _MOST_STEPS:
                return math.nan
            if cost > best + 1e-13 * abs(best):
                for j in range(d):
                    here[j] = (here[j] + accepted[j]) / 2
                continue
            best, pull = cost, 0.0
            for j in range(d):
                accepted[j] = here[j]
                pull += abs(g[j])
            for j in range(d):  # where the loss is straight, this keeps a step within the table
                H[j, j] = max(H[j, j], (pull + lam) / (cells * width))
            minimise_quadratic(H, g, here, penalties, tolerance / 4)
        widest = max(widest, 2 * reach * per_cell / cells)
        moments[0, draw], moments[1, draw], moments[2, draw], moments[3, draw] = slope2, slope4, bend1, bend2
        for j in range(d):
            J[draw, j], gradient[draw, j] = here[j], g[j]
            for k in range(d):
                hessian[draw, j, k] = H[j, k]
    return widest


@jit(fastmath=FAST)
def soften(hessian: np.ndarray, which: np.ndarray, give: np.ndarray) -> None:
    """Add diag(give) to the inverse of each Hessian, by rank-one updates. Draws that share one are adjacent."""
    d = give.shape[1]
    column = np.empty(d)
    for draw in range(len(give)):
        row = which[draw]
        for i in range(d if draw == 0 or row != which[draw - 1] else 0):
            weight = give[draw, i] / (1 + give[draw, i] * hessian[row, i, i])
            for j in range(d):
                column[j] = hessian[row, i, j]
            for j in range(d):
                for k in range(d):
                    hessian[row, j, k] -= weight * column[j] * column[k]


@jit(fastmath=FAST)
def admit_near(
    J: np.ndarray,
    gradient: np.ndarray,
    hessian: np.ndarray,
    which_hessian: np.ndarray,
    regression: np.ndarray,
    residual: np.ndarray,
    which_near: np.ndarray,
    normals: np.ndarray,
    spread: np.ndarray,
    curvature: np.ndarray,
    lam: float,
    tolerance: float,
    carried: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Let the near spins compete with the neighbours, under the quadratic model of each draw's loss at `J`.

    A near spin's gradient is its regression on the neighbours' gradients, plus noise. `J` and `gradient` are
    moved to the minimum. `carried` gets the near couplings times their regression, and `totals` (6, draws)
    the last five fields of `Selection` and the violation of the optimality condition.
    """
    d, n = J.shape[1], normals.shape[1]
    size = d + n
    H, g, x = np.empty((size, size)), np.empty(size), np.empty(size)  # over the neighbours, then `entered`
    packed, penalties = np.empty(size * size), np.full(size, lam)
    entered, is_in = np.empty(n, np.int64), np.empty(n, np.bool_)
    for draw in range(len(J)):
        near, a = which_near[draw], curvature[draw]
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
                slope = spread[draw] * normals[draw, k]
                for j in range(d):
                    slope += regression[near, k, j] * g[j]
                for j in range(d, solved):
                    slope += a * residual[near, k, entered[j - d]] * x[j]
                if abs(slope) <= lam or is_in[k]:
                    continue
                is_in[k], entered[count - d], x[count], g[count] = True, k, 0.0, slope
                for j in range(count + 1):
                    entry = a * residual[near, k, entered[j - d]] if j >= d else 0.0
                    for i in range(d):
                        entry += regression[near, k, i] * H[i, j]
                    H[count, j] = H[j, count] = entry
                count += 1
        found = false = squares = variance = 0.0
        for j in range(d):
            J[draw, j], gradient[draw, j], carried[draw, j] = x[j], g[j], 0.0
            found += abs(x[j]) > SELECTED
        for j in range(d, count):
            false += x[j] != 0
            squares += x[j] * x[j]
            for k in range(d):
                carried[draw, k] += x[j] * regression[near, entered[j - d], k]
            for k in range(d, count):
                variance += x[j] * residual[near, entered[j - d], entered[k - d]] * x[k]
        totals[0, draw] = math.sqrt(dot(g, g, d) / max(d, 1)) / lam
        totals[1, draw], totals[2, draw], totals[3, draw], totals[4, draw] = found, false, squares, variance
        totals[5, draw] = violation(g[:count], x[:count], penalties[:count])


@jit
def count_far(found: np.ndarray, false: np.ndarray, mean: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Rows of P(X = 0) and the mean of found / (found + false + X), where an empty selection scores 1.

    X is binomial, with the given mean and chance of success. A negative chance makes it negative binomial.
    """
    results = np.zeros((2, len(found)))
    for draw in range(len(found)):
        p, selected = chance[draw], found[draw] + false[draw]
        if mean[draw] > 12:  # X is concentrated: expand to its fourth moment
            total = selected + mean[draw]
            spread = mean[draw] * (1 - p) / total**2
            results[1, draw] = (
                found[draw] / total * (1 + spread - spread * (1 - 2 * p) / total + 3 * spread**2)
            )
            continue
        X, mass, weight = 0.0, 1.0, 1.0
        total = found[draw] / selected if selected else 1.0
        while mass > 1e-7 * weight:
            mass *= max(mean[draw] - p * X, 0.0) / ((1 - p) * (X + 1))
            X += 1
            weight += mass
            total += mass * found[draw] / (selected + X)
        results[0, draw], results[1, draw] = 1 / weight, total / weight
    return results
