"""Chooses the fit to de-bias.

De-biasing is one step from a fit, so it needs one that is not far from the truth. Where the user's is, the
table is refitted with a better penalty: every penalty aims at the same coefficients.
"""

import numpy as np
from scipy import special

from symrep.fitting.cox import fit_ridge
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.fitting.rounded_likelihood import RoundedLikelihood
from symrep.inference.cox.debiasing import LARGEST_U2, Design, Estimate, debias
from symrep.inference.cox.scores import scores

_REFITS = 3
_WIDEST_PREDICTOR = 200.0  # an outlier that takes it further leaves the hazard unresolved
_FREED_BY_CHANCE = 0.1  # columns, in a table where none has an effect


def settled_estimate(
    design: Design, likelihood: PartialLikelihood, ridge: np.ndarray, b: np.ndarray
) -> Estimate:
    n, p = design.X.shape

    def refit(penalty: np.ndarray) -> Estimate:
        return debias(design, likelihood, penalty, fit_ridge(design.X, likelihood, penalty))

    heaviest = design.variance * (1.0 if is_classical(design, likelihood) else 1e3 * n)
    if _is_coarse(likelihood):
        likelihood = RoundedLikelihood(likelihood.time, likelihood.event)
        estimate = refit(np.clip(ridge, 1e-3 * design.variance, heaviest))
    elif (ridge > heaviest).any():
        estimate = refit(np.minimum(ridge, heaviest))
    elif np.ptp(design.X @ b) > _WIDEST_PREDICTOR:
        estimate = refit(np.maximum(ridge, design.variance))
    else:
        estimate = debias(design, likelihood, ridge, b)
    if not estimate.u2 < LARGEST_U2:
        estimate = refit(np.maximum(estimate.fit.ridge, p * design.variance))
    # A coefficient that runs away, as under separation, leaves no curvature to measure from.
    lightest = design.variance * (~(estimate.se**2 * design.variance < 1) & ~design.collinear)
    if (4 * estimate.fit.ridge < lightest).any():
        estimate = refit(np.maximum(estimate.fit.ridge, lightest))
    for _ in range(_REFITS):
        lighter = np.minimum(estimate.fit.ridge, np.maximum(_heaviest_ridge(design, estimate), lightest))
        if (estimate.fit.ridge <= 4 * lighter).all():
            break
        estimate = refit(lighter)
    return estimate


def is_classical(design: Design, likelihood: PartialLikelihood) -> bool:
    """With ten events to a column a penalty gains nothing, and without one the classical results return."""
    return bool(10 * design.X.shape[1] <= likelihood.event.sum())


def _is_coarse(likelihood: PartialLikelihood) -> bool:
    """Whether the bias of a rule for ties, which goes as the share of a risk set that ties, rivals the noise.
    The gain undoes that bias only for normal columns."""
    order, starts, deaths, _ = likelihood.sets
    return bool(deaths @ ((deaths - 1) / (len(order) - starts[:-1])) > 0.5 * np.sqrt(deaths.sum()))


def _heaviest_ridge(design: Design, estimate: Estimate) -> np.ndarray:
    """No column should be shrunk more than its share of the signal warrants. The step is exact for a normal
    column; one with a clear effect whose skewness and kurtosis would bias it is hardly penalised at all."""
    fit, deviation = estimate.fit, np.sqrt(design.variance)
    if not estimate.gain_se < estimate.gain:
        return np.full(len(fit.b), np.inf)
    heaviest = design.variance * len(fit.b) / max(estimate.signal, 1e-12)
    se = estimate.se / estimate.gain * deviation
    step = np.abs(estimate.theta / estimate.gain - fit.b) * deviation + se
    error = step**2 * (np.abs(design.skewness) + step * np.abs(design.kurtosis - 3) / 3) / 2
    is_held_back = (np.abs(estimate.theta) > estimate.se) & (error > 0.4 * se) & (fit.ridge > design.variance)
    if len(biased := np.flatnonzero(is_held_back)):
        # Freeing columns that only look large would fit the noise, and make every p-value too small.
        clear = -special.ndtri(_FREED_BY_CHANCE / (2 * len(fit.b)))
        freed = biased[np.abs(scores(design, fit, biased).at_zero()) > clear]
        heaviest[freed] = np.minimum(heaviest, design.variance)[freed]
    return heaviest
