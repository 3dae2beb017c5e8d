"""Chooses the fit to de-bias.

De-biasing is one step from a fit, so it needs one that is not far from the truth. Where the user's is, the
table is refitted with a better penalty: every penalty aims at the same coefficients. The thresholds are
empirical: scripts/cox_coverage.py measures the coverage that they give.
"""

import numpy as np
from scipy import special

from symrep.inference.debiasing.design import Design
from symrep.inference.debiasing.outcome import Outcome
from symrep.inference.debiasing.profiles import is_classical, non_normal_columns
from symrep.inference.debiasing.scores import scores
from symrep.inference.debiasing.theta import LARGEST_U2, Debiased, debias

_REFITS = 3
_CLEAR_GAIN = 0.15  # its relative standard error
_WIDEST_PREDICTOR = 200.0  # an outlier that takes it further leaves the hazard unresolved
_FREED_BY_CHANCE = 0.1  # the expected number of columns that lose their penalty, where none has an effect


def debias_best_fit(
    design: Design, given: Outcome, ridge: np.ndarray, b: np.ndarray, is_ridge: bool = True
) -> Debiased:
    """From the fit `b`, where the penalty has the curvature `ridge`. That is infinite on a corner."""
    (n, p), outcome = design.X.shape, given.for_inference()

    def refit(penalty: np.ndarray) -> Debiased:
        return debias(design, outcome, penalty, outcome.fit_ridge(design.X, penalty))

    heaviest = design.variance * (1.0 if is_classical(design, outcome) else 1e3 * n)
    if not is_ridge:
        if outcome is given and not is_classical(design, outcome):
            estimate = debias(design, outcome, np.minimum(ridge, heaviest), b)
            if _is_one_step_enough(design, estimate):
                return estimate
        estimate = refit(np.minimum(p * design.variance, heaviest))
    elif outcome is not given:
        estimate = refit(np.clip(ridge, 1e-3 * design.variance, heaviest))
    elif (ridge > heaviest).any():
        estimate = refit(np.minimum(ridge, heaviest))
    elif np.ptp(design.X @ b) > _WIDEST_PREDICTOR:
        estimate = refit(np.maximum(ridge, design.variance))
    else:
        estimate = debias(design, outcome, ridge, b)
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


def _is_one_step_enough(design: Design, estimate: Debiased) -> bool:
    """For a fit under another penalty than the ridge. Columns that are not normal need a ridge's refits."""
    if not (estimate.u2 < LARGEST_U2 and estimate.gain.se < _CLEAR_GAIN * estimate.gain.value):
        return False
    # A fit that is shrunken to less than half, or has no columns, is too far from the truth.
    fitted = np.var(design.X @ estimate.b)
    return 4 * fitted > estimate.signal and not non_normal_columns(design, estimate).any()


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
