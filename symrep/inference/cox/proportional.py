"""Tests, for each column, that its effect does not drift with time.

This is Grambsch and Therneau's test: a score for the column times g, the rank of the time among the events.
With many columns the fit's own residuals would fail it even where hazards are proportional, since the signal
that a fit misses makes every effect seem to fade. So the residuals are those of the frailty model behind the
gain, which has that signal in it. Made orthogonal to its plain residuals, they are unrelated to every column.
"""

import numpy as np
from scipy import special

from symrep.fitting.risk_sets import RiskSets, set_mean_terms, sum_before_last
from symrep.inference.cox.gain import events_recur
from symrep.inference.debiasing.design import Design
from symrep.inference.debiasing.sandwich import Levels, sandwich
from symrep.inference.debiasing.theta import Debiased


def proportional_p_values(design: Design, estimate: Debiased, sets: RiskSets) -> np.ndarray:
    """NaN where the gain has no frailty model, or the events have only one time."""
    times, ranks = np.unique(sets.times, return_inverse=True)
    if estimate.gain.true_model is None or len(times) < 2:
        return np.full(design.X.shape[1], np.nan)
    deaths = np.bincount(ranks, sets.death_weights)
    g = ((np.cumsum(deaths) - deaths / 2) / deaths.sum())[ranks]
    model, weights = estimate.gain.true_model, sets.weights
    plain = model.residual

    def timed(g: np.ndarray) -> np.ndarray:
        """The residuals, with each risk set's part multiplied by g."""
        last_part = plain - model.risk * sum_before_last(sets, model.hazards)
        return model.risk * sum_before_last(sets, g * model.hazards) + g[sets.last] * last_part

    summed = weights * design.grouping.subject_sums(plain)
    # Nobody leaves at a recurrent event, so no effect fades, and g only needs its mean taken off.
    g -= 0.5 if events_recur(sets, design.grouping) else timed(g) @ summed / (plain @ summed)
    residual, Z = weights * timed(g), design.X @ design.precision
    scores, taken = residual @ Z, weights[:, None] * Z
    level_terms = set_mean_terms(sets, weights * model.risk, g * model.hazards, residual, Z)
    levels = Levels(level_terms, estimate.outcome.level_leverage(np.log(model.risk)))
    expected = np.maximum(weights * (plain + sets.event), 0)
    measured = sandwich(design, Z, residual - taken @ (residual @ design.X), levels, taken, expected)
    with np.errstate(divide="ignore", invalid="ignore"):
        return 2 * special.stdtr(measured.df, -np.abs(scores) / np.sqrt(measured.variance))
