"""The gain of a de-biased Cox fit, E[r r0]/response, where r0 is the residual of the true model.

Given the cavity predictor h, the true predictor has a normal part that h misses. So a frailty model in h
gives the mean of r0. Recurrent events need no such model.
"""

import numpy as np
from scipy import special

from symrep.fitting.frailty import FrailtyFit, frailty_fits
from symrep.fitting.grouping import Grouping
from symrep.fitting.risk_sets import RiskSets, sum_at_risk
from symrep.inference.debiasing.outcome import Cavity, Gain

_SIGMAS = (0.0, 0.6, 1.2, 2.0, 3.0)  # standard deviations of the log frailty, to interpolate between


def cox_gain(sets: RiskSets, grouping: Grouping, cavity: Cavity) -> Gain:
    """Rows censored at a time of tied events outlived its interval, or in the `alternative` left within it.

    Its `true_model` is the `FrailtyFit` at that sigma.
    """
    is_leaving = sets.leaves_at_event & (sets.deaths > 1)[sets.last]
    gain = _gain(sets, grouping, cavity, np.zeros_like(is_leaving))
    return (
        gain._replace(alternative=_gain(sets, grouping, cavity, is_leaving).value)
        if is_leaving.any()
        else gain
    )


def events_recur(sets: RiskSets, grouping: Grouping) -> bool:
    """Whether most events leave their subject at risk."""
    return grouping.subjects is not None and bool(np.mean(is_final(sets, grouping)[sets.event]) < 0.5)


def is_final(sets: RiskSets, grouping: Grouping) -> np.ndarray:
    """Whether a row's subject is at risk at no later event."""
    assert grouping.subjects is not None
    exits, ends = np.append(sets.times, -np.inf)[sets.last], np.full(grouping.subjects.max() + 1, -np.inf)
    np.maximum.at(ends, grouping.subjects, exits)
    return exits == ends[grouping.subjects]


def recurrent_gain(sets: RiskSets, grouping: Grouping, cavity: Cavity) -> Gain:
    """For a count N that is Poisson at any random rate, -E[r r0] = E[N (r(N) - r(N - 1))]: Chen's identity."""
    assert grouping.subjects is not None
    first, u2 = np.unique(grouping.subjects, return_index=True)[1], cavity.u2
    counts, observed = (np.bincount(grouping.subjects, w * sets.event) for w in (1, sets.weights))
    r, one = cavity.residual[first], observed / np.maximum(counts, 1)
    expected = np.maximum(r + observed, 0)
    effects = counts * (expected_alone(expected, observed - one, u2 * r, u2) - expected + one)
    gain = effects.sum() / (cavity.rows * cavity.response)
    excess = effects - gain * expected / (1 + u2 * expected)
    excess -= r * (excess @ r) / (r @ r)  # the residuals sum to 0, so this part adds no noise
    (model,) = frailty_fits(sets, cavity.h, cavity.slope, [0.0], np.zeros_like(sets.event), None)
    return Gain(gain, np.sqrt(excess @ excess) / (cavity.rows * cavity.response), 1.0, gain, model)


def expected_alone(expected: np.ndarray, observed: np.ndarray, shift: np.ndarray, u2: float) -> np.ndarray:
    """The D that solves D = expected exp(shift - u2 (D - observed))."""
    with np.errstate(divide="ignore"):
        return special.wrightomega(np.log(u2 * np.maximum(expected, 0)) + shift + u2 * observed) / u2


def _gain(sets: RiskSets, grouping: Grouping, cavity: Cavity, is_leaving: np.ndarray) -> Gain:
    """At the frailty's sigma for which (gain sigma)^2 is the unexplained variance."""
    wanted, tried, fits = cavity.unexplained, [], []
    models = frailty_fits(sets, cavity.h, cavity.slope, _SIGMAS, is_leaving, grouping.subjects)
    for sigma, fit in zip(_SIGMAS, models, strict=False):
        r0 = fit.residual
        # The hazards of small strata are fitted to so few rows that a frailty, or ties, bias the information.
        is_biased = sets.is_stratified and (sigma or _has_small_tied_sets(sets))
        correction = 1.0 if is_biased else fit.information / (sets.weights @ (r0 * grouping.subject_sums(r0)))
        gain = correction * (cavity.residual @ r0) / (cavity.rows * cavity.response)
        tried.append(((gain * sigma) ** 2, gain**2, correction))
        fits.append(fit)
        if (gain * sigma) ** 2 > wanted + cavity.unexplained_se:
            break
    variances, squared_gains, corrections = np.array(tried).T
    if wanted >= variances[-1] or (np.diff(variances) <= 0).any():
        return Gain(gain, np.inf, correction, gain)
    # The square of the gain is very nearly linear in the variance.
    beyond = min(wanted + cavity.unexplained_se, variances[-1])
    square, square_beyond = np.interp([wanted, beyond], variances, squared_gains)
    gain = np.sqrt(square)
    se = abs(square - square_beyond) / (beyond - wanted) * cavity.unexplained_se / (2 * gain)
    shares = np.array([np.interp(wanted, variances, unit) for unit in np.eye(len(fits))])
    residual, information, risk, hazards = map(np.array, zip(*fits, strict=True))
    # Only the products of risks and hazards matter, and those are kept by blending their logarithms.
    risk, hazards = np.exp(shares @ np.log(risk)), np.exp(shares @ np.log(hazards))
    true_model = FrailtyFit(shares @ residual, shares @ information, risk, hazards)
    return Gain(gain, se, shares @ corrections, gain, true_model)


def _has_small_tied_sets(sets: RiskSets) -> bool:
    """Whether the bias from them, about one over the set's size for each tied event, is as large as the noise."""
    ones = np.ones(len(sets.last))
    shares = sets.deaths / sum_at_risk(sets, ones, ones)
    return bool(shares[(sets.deaths > 1) & (shares < 1)].sum() > np.sqrt(sets.deaths.sum()))
