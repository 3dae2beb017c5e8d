"""The Ising theory, derived by hand and written in NumPy and SciPy, for any smooth convex loss.

The spectrum is in closed form, two unknowns are left to solve for, and all draws are fitted side by side.
Like symrep, it brackets the proximal map and backtracks its Newton steps, which steep losses need.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy import optimize, special, stats


class Loss(NamedTuple):
    value: Callable[[np.ndarray], np.ndarray]
    slope: Callable[[np.ndarray], np.ndarray]
    bend: Callable[[np.ndarray], np.ndarray]


LOGISTIC = Loss(
    lambda y: np.logaddexp(0, -2 * y), lambda y: -2 * special.expit(-2 * y), lambda y: np.cosh(y) ** -2.0
)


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


def envelope(loss: Loss, centre: np.ndarray, chi: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The Moreau envelope, its slope and its curvature."""
    y, slope = centre, loss.slope(centre)
    low, high = np.minimum(centre, centre - chi * slope), np.maximum(centre, centre - chi * slope)
    while True:
        excess, bend = y - centre + chi * slope, loss.bend(y)
        step = excess / (1 + chi * bend)
        if np.abs(step).max() < 1e-12:
            return loss.value(y) + chi * slope**2 / 2, slope, bend / (1 + chi * bend)
        low, high = np.where(excess < 0, y, low), np.where(excess > 0, y, high)
        y = np.where((y - step >= low) & (y - step <= high), y - step, (low + high) / 2)
        slope = loss.slope(y)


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


def asymptotic_equations(unknowns: np.ndarray, loss: Loss, point: Point) -> list[float]:
    """In log tau, log E and J, which is taken to be positive."""
    order, agree = far_spins(point, *np.exp(unknowns[:2])), np.arange(point.d + 1)
    t, total = np.tanh(point.K0), 2.0 * agree[:, None] - point.d
    chances = special.comb(point.d, agree) * ((1 + t) / 2) ** agree * ((1 - t) / 2) ** (point.d - agree)
    _, slope, bend = envelope(loss, unknowns[2] * total + np.sqrt(order["Q"]) * FINE[0], order["chi"])
    pull, Delta, curvature = (chances @ term @ FINE[1] for term in (slope * total, slope**2, bend))
    return [*mismatch(point, order, Delta, curvature), pull / point.d + point.lam]


def asymptotic(loss: Loss, point: Point) -> np.ndarray:
    start = [np.log(max(point.lam * np.sqrt(point.M), 1.5)), np.log(0.7 * point.M / point.N), point.K0 / 2]
    return optimize.fsolve(asymptotic_equations, start, (loss, point), xtol=1e-10)


def lasso_step(hessian: np.ndarray, gradient: np.ndarray, J: np.ndarray, lam: float) -> np.ndarray:
    """Coordinate descent on every draw's quadratic model."""
    new, largest = J.copy(), 1.0
    while largest > 1e-9:
        largest = 0.0
        for j in range(J.shape[1]):
            pull = hessian[:, j, j] * new[:, j] - gradient[:, j]
            change = (pull - pull.clip(-lam, lam)) / hessian[:, j, j] - new[:, j]
            new[:, j] += change
            gradient = gradient + hessian[:, j] * change[:, None]
            largest = max(largest, np.abs(change).max())
    return new - J


def fit_draws(
    loss: Loss, x: np.ndarray, shares: np.ndarray, noise: np.ndarray, J: np.ndarray, lam: float, chi: float
) -> tuple[float, float]:
    """Proximal Newton steps on every draw's `J`, in place. Returns the means of m'^2 and m''."""

    def at(couplings: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        value, slope, bend = envelope(loss, couplings @ x.T + noise, chi)
        return (shares * value).sum(axis=1) + lam * np.abs(couplings).sum(axis=1), slope, bend

    products = (x[:, :, None] * x[:, None]).reshape(len(x), -1)
    cost, slope, bend = at(J)
    while True:
        step = lasso_step(((shares * bend) @ products).reshape(*J.shape, -1), (shares * slope) @ x, J, lam)
        if np.abs(step).max() < 1e-7:
            return (shares * slope**2).sum() / len(J), (shares * bend).sum() / len(J)
        while (is_worse := (trial := at(J + step))[0] > cost + 1e-13).any():
            step[is_worse] /= 2
        J += step
        cost, slope, bend = trial


def finite_size(loss: Loss, point: Point, draws: int) -> dict[str, float]:
    """The paper's procedure, on counts of the neighbours' patterns."""
    N, M, d, K0, lam = point
    rng, patterns = np.random.default_rng(0), np.array(list(itertools.product([1.0, -1.0], repeat=d)))
    counts = rng.multinomial(M, ((1 + np.tanh(K0) * patterns) / 2).prod(axis=1), draws)[..., None]
    each = 1 / np.maximum(counts, 1)
    z = (rng.standard_normal(counts.shape) * np.sqrt(each) + np.sqrt(1 - each) * COARSE[0]).reshape(draws, -1)
    x, shares = patterns.repeat(len(COARSE[0]), axis=0), (counts / M * COARSE[1]).reshape(draws, -1)

    limit = asymptotic(loss, point)
    unknowns, J, step = limit[:2], np.full((draws, d), limit[2]), None
    inverse = np.linalg.inv(optimize.approx_fprime(limit, asymptotic_equations, 1e-6, loss, point))[:2, :2]
    while True:
        order = far_spins(point, *np.exp(unknowns))
        moments = fit_draws(loss, x, shares, np.sqrt(order["Q"]) * z, J, lam, order["chi"])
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
