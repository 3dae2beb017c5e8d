"""Tests, for each column, that its effect does not drift with time.

This is Grambsch and Therneau's test: a score for the column times g, the rank of the time among the events.
With many columns the fit's own residuals would fail it even where hazards are proportional, since the signal
that a fit misses makes every effect seem to fade. So the residuals are those of the frailty model behind the
gain, which has that signal in it. Made orthogonal to its plain residuals, they are unrelated to every column.
"""

import numpy as np
from scipy import special

from symrep.fitting.frailty import FrailtyFit
from symrep.fitting.grouping import Grouping
from symrep.fitting.risk_sets import RiskSets, set_mean_terms, sum_at_risk, sum_before_last, sum_over_sets
from symrep.inference.cox.gain import events_recur, is_final
from symrep.inference.debiasing.design import Design
from symrep.inference.debiasing.profiles import is_classical
from symrep.inference.debiasing.sandwich import Levels, sandwich
from symrep.inference.debiasing.theta import Debiased

_SCALINGS = 30  # of the risks and the hazards in turn
_MOST_FINAL = 0.05  # the share of the events that may end their subject's follow-up


def proportional_p_values(design: Design, estimate: Debiased, sets: RiskSets) -> np.ndarray:
    """NaN where the gain has no frailty model, or the events have only one time."""
    times, ranks = np.unique(sets.times, return_inverse=True)
    if estimate.gain.true_model is None or len(times) < 2:
        return np.full(design.X.shape[1], np.nan)
    deaths = np.bincount(ranks, sets.death_weights)
    g = ((np.cumsum(deaths) - deaths / 2) / deaths.sum())[ranks]
    model, weights, recurs = estimate.gain.true_model, sets.weights, events_recur(sets, design.grouping)
    if conditions := recurs and not is_classical(design, estimate.outcome):
        if _events_end_exposure(sets, design.grouping):
            return np.full(design.X.shape[1], np.nan)
        model = _given_counts(sets, design.grouping, model)
    plain = model.residual

    def timed(g: np.ndarray) -> np.ndarray:
        """The residuals, with each risk set's part multiplied by g."""
        last_part = plain - model.risk * sum_before_last(sets, model.hazards)
        return model.risk * sum_before_last(sets, g * model.hazards) + g[sets.last] * last_part

    summed = weights * design.grouping.subject_sums(plain)
    g -= 0.5 if conditions else timed(g) @ summed / (plain @ summed)
    residual, Z = weights * timed(g), design.X @ design.precision
    # The residuals of recurrent events are too unequal to be regressed on the columns.
    scores, taken = residual @ Z, weights[:, None] * Z * (not recurs)
    level_terms = set_mean_terms(sets, weights * model.risk, g * model.hazards, residual, Z)
    levels = Levels(level_terms, estimate.outcome.level_leverage(np.log(model.risk)))
    expected = np.maximum(weights * (plain + sets.event), 0)
    measured = sandwich(design, Z, residual - taken @ (residual @ design.X), levels, taken, expected)
    with np.errstate(divide="ignore", invalid="ignore"):
        return 2 * special.stdtr(measured.df, -np.abs(scores) / np.sqrt(measured.variance))


def _events_end_exposure(sets: RiskSets, grouping: Grouping) -> bool:
    """Whether events often move a subject to another stratum, or end its follow-up. Counts then tell of timing."""
    return grouping.crosses_strata or np.mean(is_final(sets, grouping)[sets.event]) > _MOST_FINAL


def _given_counts(sets: RiskSets, grouping: Grouping, model: FrailtyFit) -> FrailtyFit:
    """With a free factor in each subject's risk, so that only the timing of recurrent events is tested."""
    risk, hazards, total = model.risk, model.hazards, grouping.subject_sums
    counts = total(1.0 * sets.event) + 1e-9
    for _ in range(_SCALINGS):
        hazards = sets.death_weights / sum_at_risk(sets, sets.weights * risk, sets.weights * risk)
        exposure = sum_over_sets(sets, hazards)
        risk = risk * counts / np.maximum(total(risk * exposure), 1e-9)
    return model._replace(residual=risk * exposure - sets.event, risk=risk, hazards=hazards)
