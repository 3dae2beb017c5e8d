"""A Cox model in one predictor h, with a normal part that is not observed: hazard(t) exp(a h + sigma z).

Tied events are taken to have happened at unknown moments within one interval, as rounded times have. Rows
censored at that time either outlived the interval, or left at unknown moments too.
"""

import functools
from collections.abc import Iterable, Iterator

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.partial_likelihood import PartialLikelihood, RiskSets
from symrep.native.jit import jit

# The grid of log exposures, log(Lambda(T) exp(a h)), on which a row's posterior is tabulated.
_LOWEST, _SPACING, _POINTS = -30.0, 0.05, 901
_STEPS = 500
_TOLERANCE = 2e-3  # empirical; the fit only serves an estimate of the gain, which has its own error
_MEAN_FRAILTY, _INFORMATION_SHARE = 0, 1  # the columns of that table


def frailty_fits(
    likelihood: PartialLikelihood, h: np.ndarray, slope: float, sigmas: Iterable[float], leaving: np.ndarray
) -> Iterator[tuple[np.ndarray, float]]:
    """For each sigma, fit a >= 0 (from `slope`) and the hazard by EM. Yields the posterior mean of each row's
    residual, exposure exp(sigma z) - event, and the observed information about a shift of the predictor.

    At each event time, `leaving` censored rows left within the interval.
    """
    event, frailty, survived = likelihood.event, np.ones(len(h)), np.ones(len(h))
    for sigma in sigmas:
        for _ in range(_STEPS):
            exposure, information, curvature = _m_step(likelihood.sets, leaving, h, slope, frailty, survived)
            step = min(max(h @ (event - exposure) / curvature, -slope, -1.0), 1.0) if curvature > 0 else 0.0
            change, shares = _e_step(_posterior(sigma), sigma, event, exposure, step * h, frailty)
            slope += step
            if change + abs(step) < _TOLERANCE:
                break
        else:
            raise UnsolvedError(
                "the fit orders the events almost perfectly, so the hazard cannot be resolved"
            )
        yield exposure - event, information @ shares


@functools.cache
def _posterior(sigma: float) -> np.ndarray:
    """By event and log exposure x, with D = exp(x + sigma z): E[exp(sigma z)], and 1 - Var[D]/E[D]."""
    x, z = _LOWEST + _SPACING * np.arange(_POINTS), np.linspace(-12, 12, 97)
    exposure = np.exp(x[:, None] + sigma * z)
    table = np.empty((2, _POINTS, 2))
    for event in (0, 1):
        log_weights = event * sigma * z - exposure - z**2 / 2
        weights = np.exp(log_weights - log_weights.max(axis=1, keepdims=True))
        weights /= weights.sum(axis=1, keepdims=True)
        mean = (weights * exposure).sum(axis=1)
        variance = (weights * (exposure - mean[:, None]) ** 2).sum(axis=1)
        table[event] = np.column_stack([mean / np.exp(x), 1 - variance / mean])
    return table


@jit
def _m_step(
    sets: RiskSets,
    leaving: np.ndarray,
    h: np.ndarray,
    slope: float,
    frailty: np.ndarray,
    survived: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, float]:
    """Each row's exposure under the best hazard, its information were z known, and the curvature in a.

    `survived` is the share of its last interval that a row is expected to have survived. It is updated.
    """
    order, starts, deaths, _ = sets
    risk, increments, exposure = np.empty(len(h)), np.empty(len(deaths)), np.zeros(len(h))
    departures = np.empty(len(deaths))  # the hazard of leaving
    information, later, later_moment, curvature, hazard = np.zeros(len(h)), 0.0, 0.0, 0.0, 0.0
    for g in range(len(deaths) - 1, -1, -1):
        at_risk, moment, present = later, later_moment, float(len(h) - starts[g + 1])
        for k in range(starts[g], starts[g + 1]):
            i = order[k]
            risk[i] = np.exp(min(max(slope * h[i], -300.0), 300.0)) * frailty[i]
            at_risk, moment = at_risk + survived[i] * risk[i], moment + survived[i] * risk[i] * h[i]
            later, later_moment = later + risk[i], later_moment + risk[i] * h[i]
            present += survived[i]
        # Where all who are left leave, as at the end of a study, no finite hazard would fit.
        increments[g], departures[g] = deaths[g] / at_risk, min(leaving[g] / present, 1.0)
        curvature -= deaths[g] * (moment / at_risk) ** 2
    for g in range(len(deaths)):
        for k in range(starts[g], starts[g + 1]):
            i = order[k]
            exposure[i] = information[i] = risk[i] * (hazard + survived[i] * increments[g])
            curvature += exposure[i] * h[i] ** 2
            if deaths[g] > 1 and k < starts[g] + deaths[g] + leaving[g]:
                # The mean and variance of the moment of exit, which is exponential and cut off at 1.
                own = max(risk[i] * increments[g], 1e-4)
                rate = own + departures[g]
                survived[i] = 1 / rate - 1 / np.expm1(rate)
                variance = 1 / rate**2 - 1 / (2 * np.sinh(rate / 2)) ** 2
                information[i] = risk[i] * hazard + own * survived[i] - own**2 * variance
        hazard += increments[g]
    return exposure, information, curvature


@jit
def _e_step(
    table: np.ndarray,
    sigma: float,
    event: np.ndarray,
    exposure: np.ndarray,
    predictor_change: np.ndarray,
    frailty: np.ndarray,
) -> tuple[float, np.ndarray]:
    """Updates the mean of exp(sigma z) in place. Returns the spread of its change, and the share of each
    row's information that is left with z unknown."""
    n, x, total = len(event), np.empty(len(event)), 0.0
    for i in range(n):
        x[i] = np.log(exposure[i] / frailty[i]) + predictor_change[i]
        total += _look_up(table, event[i], x[i], _MEAN_FRAILTY)
    # Parameter expansion: moving the frailties' excess mean into the hazard removes EM's slowest mode.
    excess = np.log(total / n) - sigma**2 / 2
    total, squares, shares = 0.0, 0.0, np.empty(n)
    for i in range(n):
        ratio = _look_up(table, event[i], x[i] + excess, _MEAN_FRAILTY) / frailty[i]
        frailty[i] *= ratio
        total, squares = total + ratio, squares + ratio**2
        shares[i] = _look_up(table, event[i], x[i] + excess, _INFORMATION_SHARE)
    return np.sqrt(max(n * squares / total**2 - 1, 0.0)), shares


@jit(inline="always")
def _look_up(table: np.ndarray, event: bool, x: float, column: int) -> float:
    place = min((x - _LOWEST) / _SPACING, _POINTS - 1.001) if x > _LOWEST else 0.0
    row, k = 1 if event else 0, int(place)
    return table[row, k, column] + (place - k) * (table[row, k + 1, column] - table[row, k, column])
