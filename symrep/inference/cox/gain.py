"""The gain of a de-biased Cox fit, E[r r0]/response, where r0 is the residual of the true model.

Given the cavity predictor h, the true predictor has a normal part that h misses. So a frailty model in h
gives the mean of r0.
"""

import numpy as np

from symrep.fitting.frailty import frailty_fits
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.inference.debiasing import Cavity, Gain

_SIGMAS = (0.0, 0.6, 1.2, 2.0, 3.0)  # standard deviations of the log frailty, to interpolate between


def cox_gain(likelihood: PartialLikelihood, cavity: Cavity) -> Gain:
    """Rows censored at a time of tied events outlived its interval, or in the `alternative` left within it."""
    order, starts, deaths, _ = likelihood.sets
    ends = np.searchsorted(likelihood.time[order], likelihood.event_times, "right")
    leaving = (ends - starts[:-1] - deaths) * (deaths > 1)
    gain = _gain(likelihood, cavity, np.zeros_like(leaving))
    return gain._replace(alternative=_gain(likelihood, cavity, leaving).value) if leaving.any() else gain


def _gain(likelihood: PartialLikelihood, cavity: Cavity, leaving: np.ndarray) -> Gain:
    """At the frailty's sigma for which (gain sigma)^2 is the unexplained variance."""
    wanted, tried = cavity.unexplained, []
    fits = frailty_fits(likelihood, cavity.h, cavity.slope, _SIGMAS, leaving)
    for sigma, (r0, information) in zip(_SIGMAS, fits, strict=False):
        correction = information / (r0 @ r0)
        gain = correction * (cavity.residual @ r0) / (len(r0) * cavity.response)
        tried.append(((gain * sigma) ** 2, gain**2, correction))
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
    return Gain(gain, se, np.interp(wanted, variances, corrections), gain)
