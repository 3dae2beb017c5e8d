"""The Ising theory of the logistic loss, derived by hand and written in NumPy and SciPy.

The spectrum is in closed form, two unknowns are left to solve for, and all draws are fitted side by side.
"""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy import optimize, special, stats


class Point(NamedTuple):
    N: int
    M: int
    d: int
    K0: float
    lam: float


def normal_rule(nodes: int) -> tuple[np.ndarray, np.ndarray]:
    z, weights = hermegauss(nodes)
    return z, weights / weights.sum()


FINE, COARSE = normal_rule(48), normal_rule(3)


def envelope(centre: np.ndarray, chi: float) -> tuple[np.ndarray, np.ndarray]:
    """The slope and curvature of the Moreau envelope of log(1 + exp(-2 y))."""
    y = centre
    while True:
        wrong = special.expit(-2 * y)
        bend = 4 * wrong * (1 - wrong)
        step = (y - centre - 2 * chi * wrong) / (1 + chi * bend)
        if np.abs(step).max() < 1e-12:
            return -2 * wrong, bend / (1 + chi * bend)
        y = y - step


def far_spins(point: Point, tau: float, E: float) -> dict[str, float]:
    """The other order parameters, given the threshold in standard deviations."""
    T, n = np.tanh(point.K0) ** 2, point.d - 1
    p = special.erfc(tau / np.sqrt(2))
    squares = (1 + tau**2) * p - np.sqrt(2 / np.pi) * tau * np.exp(-(tau**2) / 2)
    b = 1 - n * T - 2 * p * T
    r = 1 - 2 * p * (1 - T) / (b + np.sqrt(b * b + 4 * (n + p) * T * p * (1 - T)))
    kappa, w = (1 - T) * r / ((1 - T * r * r) * (1 - p)), point.d * T * r * r / (1 - n * T * r * r)
    D = (1 - p) ** 2 + p * p * w
    B = kappa * (1 - p) * (1 - p - p * w) / D
    H = (point.lam * point.M / tau) ** 2 / point.N
    F, R, chi = H * (1 - squares * w / D) / B, H * squares / (E * kappa) ** 2, p / E
    return {"fpr": p, "E": E, "F": F, "R": R, "chi": chi, "Q": R * B + F * chi**2 * w / D}


def mismatch(point: Point, order: dict[str, float], Delta: float, curvature: float) -> list[float]:
    return [
        np.log(point.M * Delta / (point.N * order["F"])),
        np.log(point.N * order["E"] / (point.M * curvature)),
    ]


def asymptotic_equations(unknowns: np.ndarray, point: Point) -> list[float]:
    """In log tau, log E and J, which is taken to be positive."""
    order, agree = far_spins(point, *np.exp(unknowns[:2])), np.arange(point.d + 1)
    t, total = np.tanh(point.K0), 2.0 * agree[:, None] - point.d
    chances = special.comb(point.d, agree) * ((1 + t) / 2) ** agree * ((1 - t) / 2) ** (point.d - agree)
    slope, bend = envelope(unknowns[2] * total + np.sqrt(order["Q"]) * FINE[0], order["chi"])
    pull, Delta, curvature = (chances @ term @ FINE[1] for term in (slope * total, slope**2, bend))
    return [*mismatch(point, order, Delta, curvature), pull / point.d + point.lam]


def asymptotic(point: Point) -> np.ndarray:
    start = [np.log(max(point.lam * np.sqrt(point.M), 1.5)), np.log(0.7 * point.M / point.N), point.K0 / 2]
    return optimize.fsolve(asymptotic_equations, start, (point,), xtol=1e-10)


def fit_draws(
    x: np.ndarray, shares: np.ndarray, noise: np.ndarray, J: np.ndarray, lam: float, chi: float
) -> tuple[float, float]:
    """Proximal Newton steps on every draw's `J`, in place. Returns the means of m'^2 and m''."""
    products = (x[:, :, None] * x[:, None]).reshape(len(x), -1)
    while True:
        slope, bend = envelope(J @ x.T + noise, chi)
        gradient, hessian = (shares * slope) @ x, ((shares * bend) @ products).reshape(*J.shape, -1)
        before, largest = J.copy(), 1.0
        while largest > 1e-9:
            largest = 0.0
            for j in range(J.shape[1]):
                pull = hessian[:, j, j] * J[:, j] - gradient[:, j]
                change = (pull - pull.clip(-lam, lam)) / hessian[:, j, j] - J[:, j]
                J[:, j] += change
                gradient += hessian[:, j] * change[:, None]
                largest = max(largest, np.abs(change).max())
        if np.abs(J - before).max() < 1e-7:
            return (shares * slope**2).sum() / len(J), (shares * bend).sum() / len(J)


def finite_size(point: Point, draws: int) -> dict[str, float]:
    """The paper's procedure, on counts of the neighbours' patterns."""
    N, M, d, K0, lam = point
    rng, patterns = np.random.default_rng(0), np.array(list(itertools.product([1.0, -1.0], repeat=d)))
    counts = rng.multinomial(M, ((1 + np.tanh(K0) * patterns) / 2).prod(axis=1), draws)[..., None]
    each = 1 / np.maximum(counts, 1)
    z = (rng.standard_normal(counts.shape) * np.sqrt(each) + np.sqrt(1 - each) * COARSE[0]).reshape(draws, -1)
    x, shares = patterns.repeat(len(COARSE[0]), axis=0), (counts / M * COARSE[1]).reshape(draws, -1)

    limit = asymptotic(point)
    unknowns, J, step = limit[:2], np.full((draws, d), limit[2]), None
    inverse = np.linalg.inv(optimize.approx_fprime(limit, asymptotic_equations, 1e-6, point))[:2, :2]
    while True:
        order = far_spins(point, *np.exp(unknowns))
        moments = fit_draws(x, shares, np.sqrt(order["Q"]) * z, J, lam, order["chi"])
        residual = np.array(mismatch(point, order, *moments))
        if np.abs(residual).max() < 1e-5:
            break
        if step is not None:  # Broyden's update
            inverse -= np.outer(inverse @ residual, step @ inverse) / (step @ (inverse @ residual + step))
        step = -inverse @ residual
        unknowns = unknowns + step

    found, false = (np.abs(J) > 1e-7).sum(axis=1), np.arange(N - d)
    law = stats.binom.pmf(false, N - 1 - d, order["fpr"])
    precision = np.array([law[0], *(law @ (k / (k + false)) for k in range(1, d + 1))])
    rss = ((J - K0) ** 2).sum(axis=1).mean() + order["R"]
    return {"precision": precision[found].mean(), "recall": found.mean() / d, "rss": rss}
