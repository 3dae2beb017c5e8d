"""Chooses the fit to de-bias.

De-biasing is one step from a fit, so it needs one that is not far from the truth. Where the user's is, the
table is refitted with a better penalty: every penalty aims at the same coefficients. The thresholds are
empirical: scripts/cox_coverage.py measures the coverage that they give.
"""

import numpy as np
from scipy import special

from symrep.fitting.cox import fit_ridge
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.fitting.rounded_likelihood import RoundedLikelihood
from symrep.inference.cox.gain import cox_gain
from symrep.inference.cox.scores import scores
from symrep.inference.debiasing import LARGEST_U2, Debiased, debias
from symrep.inference.design import Design

_REFITS = 3
_WIDEST_PREDICTOR = 200.0  # an outlier that takes it further leaves the hazard unresolved
_FREED_BY_CHANCE = 0.1  # the expected number of columns that lose their penalty, where none has an effect


def debias_best_fit(
    design: Design, likelihood: PartialLikelihood, ridge: np.ndarray, b: np.ndarray
) -> Debiased:
    n, p = design.X.shape

    def refit(penalty: np.ndarray) -> Debiased:
        return debias(design, likelihood, penalty, fit_ridge(design.X, likelihood, penalty), cox_gain)

    heaviest = design.variance * (1.0 if is_classical(design, likelihood) else 1e3 * n)
    if _is_coarse(likelihood):
        likelihood = RoundedLikelihood(likelihood.time, likelihood.event)
        estimate = refit(np.clip(ridge, 1e-3 * design.variance, heaviest))
    elif (ridge > heaviest).any():
        estimate = refit(np.minimum(ridge, heaviest))
    elif np.ptp(design.X @ b) > _WIDEST_PREDICTOR:
        estimate = refit(np.maximum(ridge, design.variance))
    else:
        estimate = debias(design, likelihood, ridge, b, cox_gain)
    if not estimate.u2 < LARGEST_U2:
        estimate = refit(np.maximum(estimate.ridge, p * design.variance))
    # A coefficient that runs away, as under separation, leaves no curvature to measure from.
    lightest = design.variance * (~(estimate.se**2 * design.variance < 1) & ~design.collinear)
    if (4 * estimate.ridge < lightest).any():
        estimate = refit(np.maximum(estimate.ridge, lightest))
    for _ in range(_REFITS):
        lighter = np.minimum(estimate.ridge, np.maximum(_heaviest_ridge(design, estimate), lightest))
        if (estimate.ridge <= 4 * lighter).all():
            break
        estimate = refit(lighter)
    return estimate


def is_classical(design: Design, likelihood: PartialLikelihood) -> bool:
    """With ten events to a column a penalty gains nothing, and without one the classical results return."""
    return bool(10 * design.X.shape[1] <= likelihood.event.sum())


def _is_coarse(likelihood: PartialLikelihood) -> bool:
    """Whether Efron's or Breslow's rule has a bias as large as the noise. It grows with the share of a risk set
    that ties, and the gain undoes it only for normal columns."""
    order, starts, deaths, _ = likelihood.sets
    return bool(deaths @ ((deaths - 1) / (len(order) - starts[:-1])) > 0.5 * np.sqrt(deaths.sum()))


def _heaviest_ridge(design: Design, estimate: Debiased) -> np.ndarray:
    """The heaviest penalty for each column from which one step can de-bias it.

    That is p/signal, the Bayesian choice. The step is exact only for a normal column, so a column with a clear
    effect, whose skewness and kurtosis would bias it, gets next to no penalty.
    """
    gain, deviation = estimate.gain.value, np.sqrt(design.variance)
    if not estimate.gain.se < gain:
        return np.full(len(estimate.b), np.inf)
    heaviest = design.variance * len(estimate.b) / max(estimate.signal, 1e-12)
    se = estimate.se / gain * deviation
    step = np.abs(estimate.theta / gain - estimate.b) * deviation + se
    error = step**2 * (np.abs(design.skewness) + step * np.abs(design.kurtosis - 3) / 3) / 2
    is_biased = (
        (np.abs(estimate.theta) > estimate.se) & (error > 0.4 * se) & (estimate.ridge > design.variance)
    )
    if len(biased := np.flatnonzero(is_biased)):
        # Freeing columns that only look large would fit the noise, and make every p-value too small.
        threshold = -special.ndtri(_FREED_BY_CHANCE / (2 * len(estimate.b)))
        freed = biased[np.abs(scores(design, estimate, biased).at_zero()) > threshold]
        heaviest[freed] = np.minimum(heaviest, design.variance)[freed]
    return heaviest
