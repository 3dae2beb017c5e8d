"""The gain of a de-biased Cox fit, E[r r0]/response, where r0 is the residual of the true model.

Given the cavity predictor h, the true predictor has a normal part that h misses. So a frailty model in h
gives the mean of r0.
"""

import numpy as np

from symrep.fitting.frailty import FrailtyFit, frailty_fits
from symrep.fitting.risk_sets import RiskSets
from symrep.inference.debiasing.outcome import Cavity, Gain

_SIGMAS = (0.0, 0.6, 1.2, 2.0, 3.0)  # standard deviations of the log frailty, to interpolate between


def cox_gain(sets: RiskSets, cavity: Cavity) -> Gain:
    """Rows censored at a time of tied events outlived its interval, or in the `alternative` left within it.

    Its `true_model` is the `FrailtyFit` at that sigma.
    """
    is_leaving = sets.leaves_at_event & (sets.deaths > 1)[sets.last]
    gain = _gain(sets, cavity, np.zeros_like(is_leaving))
    return gain._replace(alternative=_gain(sets, cavity, is_leaving).value) if is_leaving.any() else gain


def _gain(sets: RiskSets, cavity: Cavity, is_leaving: np.ndarray) -> Gain:
    """At the frailty's sigma for which (gain sigma)^2 is the unexplained variance."""
    wanted, tried, fits = cavity.unexplained, [], []
    for sigma, fit in zip(
        _SIGMAS, frailty_fits(sets, cavity.h, cavity.slope, _SIGMAS, is_leaving), strict=False
    ):
        r0 = fit.residual
        correction = fit.information / (sets.weights @ r0**2)
        gain = correction * (cavity.residual @ r0) / (len(r0) * cavity.response)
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
