"""A Cox model in one predictor h, with a normal part that is not observed: hazard(t) exp(a h + sigma z).

Tied events are taken to have happened at unknown moments within one interval, as rounded times have. Rows
censored at that time either outlived the interval, or left at unknown moments too.
"""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.risk_sets import RiskSets, hazard_leverage, sum_at_risk, sum_before_last, widest_predictor
from symrep.native.jit import jit

# The grid of log exposures, log(Lambda(T) exp(a h)), on which a row's posterior is tabulated.
_LOWEST, _SPACING, _POINTS = -30.0, 0.05, 901
_STEPS = 500
_TOLERANCE = 2e-3  # empirical; the fit only serves an estimate of the gain, which has its own error
_MEAN_FRAILTY, _INFORMATION_SHARE = 0, 1  # the columns of that table


class FrailtyFit(NamedTuple):
    """Means over z, given each row's outcome. The case weights are in none of the arrays."""

    residual: np.ndarray  # expected minus observed events
    information: float  # observed, about a shift of the predictor
    risk: np.ndarray  # exp(a h + sigma z)
    hazards: np.ndarray  # for each risk set


def frailty_fits(
    sets: RiskSets,
    h: np.ndarray,
    slope: float,
    sigmas: Iterable[float],
    is_leaving: np.ndarray,
    subjects: np.ndarray | None,
) -> Iterator[FrailtyFit]:
    """For each sigma, fit a >= 0 (from `slope`) and the hazard by EM.

    The censored rows that are marked `is_leaving` left within their last interval. The rows of one of the
    `subjects` share their z.
    """
    event, weights, survived = sets.event, sets.weights, np.ones(len(h))
    subjects = np.arange(len(h)) if subjects is None else subjects
    total = functools.partial(np.bincount, subjects)
    has_event, subject_weights, frailty = (
        total(event) > 0,
        total(weights) / total(),
        np.ones(subjects.max() + 1),
    )
    is_cut_short, farthest = (event | is_leaving) & (sets.deaths > 1)[sets.last], widest_predictor(sets)
    leaving = np.bincount(np.maximum(sets.last, 0), weights * is_leaving, len(sets.times))
    for sigma in sigmas:
        for _ in range(_STEPS):
            risk = np.exp(np.clip(slope * h, -farthest, farthest)) * frailty[subjects]
            exposure, information, hazards, score, curvature = _m_step(
                sets, leaving, is_cut_short, h, risk, survived
            )
            step = min(max(score / curvature, -slope, -1.0), 1.0) if curvature > 0 else 0.0
            change, shares = 0.0, np.ones(len(frailty))
            if sigma:
                exposures = total(exposure * np.exp(np.minimum(step * h, 300)))
                change, shares = _e_step(
                    _posterior(sigma), sigma, has_event, subject_weights, exposures, frailty
                )
            slope += step
            if change + abs(step) < _TOLERANCE:
                break
        else:
            raise UnsolvedError(
                "the fit orders the events almost perfectly, so the hazard cannot be resolved"
            )
        shares = shares[subjects] * (1 - hazard_leverage(sets, weights * risk) if sets.is_stratified else 1)
        yield FrailtyFit(exposure - event, (weights * information) @ shares, risk, hazards)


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
    is_cut_short: np.ndarray,
    h: np.ndarray,
    risk: np.ndarray,
    survived: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float, float]:
    """Each row's exposure under the best hazard and its information were z known; that hazard; and the
    likelihood's slope and curvature in a.

    `survived` is the share of its last interval that a row is expected to have survived. It is updated.
    """
    weights, last, weighted = sets.weights, sets.last, sets.weights * risk
    at_risk = sum_at_risk(sets, weighted, survived * weighted)
    means = sum_at_risk(sets, weighted * h, survived * weighted * h) / at_risk
    hazards, departures = sets.death_weights / at_risk, leaving
    if leaving.any():
        # Where all who are left leave, as at the end of a study, no finite hazard of leaving would fit.
        departures = np.minimum(leaving / sum_at_risk(sets, weights, survived * weights), 1.0)
    earlier, exposure, information = sum_before_last(sets, hazards), np.zeros(len(h)), np.zeros(len(h))
    score, curvature = 0.0, -(sets.death_weights * means**2).sum()
    for i in range(len(h)):
        g = last[i]
        if g < 0:
            continue
        exposure[i] = information[i] = risk[i] * (earlier[i] + survived[i] * hazards[g])
        score += weights[i] * h[i] * (sets.event[i] - exposure[i])
        curvature += weights[i] * exposure[i] * h[i] ** 2
        if is_cut_short[i]:
            # The mean and variance of the moment of exit, which is exponential and cut off at 1.
            own = max(risk[i] * hazards[g], 1e-4)
            rate = own + departures[g]
            survived[i] = 1 / rate - 1 / np.expm1(rate)
            variance = 1 / rate**2 - 1 / (2 * np.sinh(rate / 2)) ** 2
            information[i] = risk[i] * earlier[i] + own * survived[i] - own**2 * variance
    return exposure, information, hazards, score, curvature


@jit
def _e_step(
    table: np.ndarray,
    sigma: float,
    event: np.ndarray,
    weights: np.ndarray,
    exposure: np.ndarray,
    frailty: np.ndarray,
) -> tuple[float, np.ndarray]:
    """Updates the mean of exp(sigma z) in place. Returns the spread of its change, and the share of each
    subject's information that is left with z unknown."""
    n, x, total = len(exposure), np.empty(len(exposure)), 0.0
    for i in range(n):
        x[i] = np.log(exposure[i] / frailty[i])
        total += weights[i] * _look_up(table, event[i], x[i], _MEAN_FRAILTY)
    # Parameter expansion: moving the frailties' excess mean into the hazard removes EM's slowest mode.
    excess = np.log(total / weights.sum()) - sigma**2 / 2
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
