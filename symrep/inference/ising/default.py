"""The default fit: which pairs are worth reporting, and the penalties that select them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.neighbourhoods import Estimate, Neighbourhoods
from symrep.inference.ising.forecast import forecast
from symrep.inference.ising.posterior import Posterior, find_posterior
from symrep.inference.ising.result import Expectation
from symrep.inference.ising.selection import Pruning, Selector, adjacency, selected_pairs, stands_out
from symrep.inference.ising.theory import Lasso, theory_applies

_LEVELS = np.geomspace(6, 0.9, 14)  # the penalties that are tried, in standard errors of the gradient
_TIE = 0.002  # a difference in merit, and so in F1, that does not count
_PLAIN_ALLOWANCE = 0.02  # pruning shares the errors of the chances that judge it, so its merit is overrated
_DOUBT = 0.01  # doubtful pairs are reported only if the chance that none of them is an edge is below this
_LEAST_CUT = 0.4  # where most edges are hidden, the best F1 would call for edges that are mostly false
_PRUNING_LAWS = 32  # enough for a chance to a few hundredths, and quick in a bootstrap


class Choice(NamedTuple):
    """`lam` is a balanced pair's penalty, and `penalties` those of the `estimate`: infinite for a pruned pair."""

    lam: float
    selector: Selector
    penalties: np.ndarray
    estimate: Estimate
    expected: Expectation


class Trial(NamedTuple):
    merit: float  # how far the edges' chances exceed what they need: near its greatest it varies as F1 does
    level: float
    pruning: Pruning | None
    edges: tuple[np.ndarray, np.ndarray]


def fit_by_default(regressions: Neighbourhoods, loss: str, values: Mapping[str, float], rule: str) -> Choice:
    if regressions.loss.has_corners:
        raise UnsolvedError("lam cannot be chosen for a loss with a corner, where its slope jumps: give one")
    posterior = find_posterior(regressions)
    _, level, pruning, edges = _best_trial(regressions, posterior, rule)
    lam = float(level * abs(regressions.loss.slope) / np.sqrt(regressions.samples))
    selector = Selector(lam * regressions.gradient_noise(), rule, pruning)
    penalties = np.where(adjacency(regressions.size, *edges) if pruning else True, selector.penalties, np.inf)
    estimate = regressions.fit(penalties)
    lasso = None if pruning else Lasso(loss, values, lam, rule)
    expected = forecast(regressions, posterior, *selected_pairs(estimate.couplings, rule), lasso)
    return Choice(lam, selector, penalties, estimate, expected)


def _cut(posterior: Posterior) -> float:
    """The chance from which a pair that does not stand out by itself is worth reporting.

    A pair raises the expected F1 if its chance is above half of the best F1. But unless some of those pairs are all but
    sure to be edges, their chances rest on the prior more than on the table, and none is reported.
    """
    groups, laws = posterior.groups, posterior.laws
    doubtful = groups.counts * ~stands_out(groups.evidence, len(posterior.chances))
    absences = np.maximum(1 - laws.chances(groups.evidence, groups.traits), 1e-300)
    if laws.shares @ np.exp(np.log(absences) @ doubtful) > _DOUBT:
        return 1.0
    ranked = -np.sort(-posterior.chances[posterior.chances > _LEAST_CUT])
    halves = ranked.cumsum() / (np.arange(len(ranked)) + 1 + posterior.edges)
    return float(halves.max(initial=_LEAST_CUT))


def _best_trial(regressions: Neighbourhoods, posterior: Posterior, rule: str) -> Trial:
    """The level of the penalty, with or without pruning, whose edges have the most merit."""
    pruning = Pruning(
        posterior.laws.thinned(_PRUNING_LAWS), posterior.keys, posterior.closures, _cut(posterior)
    )
    gains = posterior.chances - pruning.cut * ~stands_out(posterior.evidence, len(posterior.chances))
    wanted = int(np.count_nonzero(gains > 0))
    errors = regressions.gradient_noise() * abs(regressions.loss.slope) / np.sqrt(regressions.samples)
    plain: list[Trial] = []
    pruned: list[Trial] = []

    def merit(a: np.ndarray, b: np.ndarray) -> float:
        return float(gains[posterior.places(a, b)].sum()) / max(wanted, 1)

    def attempt(level: float) -> float:
        """The best merit so far."""
        selector = Selector(level * errors, rule)
        proposed = selector.edges(regressions)
        a, b = pruning.apply(regressions, *proposed)
        if pruning.cut == 1:
            # The posterior has the last word: a refit overrates one coincidence of two very rare items.
            is_kept = gains[posterior.places(a, b)] > 0
            a, b = a[is_kept], b[is_kept]
        plain.append(Trial(merit(*proposed), level, None, proposed))
        pruned.append(Trial(merit(a, b), level, pruning, (a, b)))
        return max(trial.merit for trial in plain + pruned)

    # Among many edges, pruning must earn its place. And only without it can the theory forecast.
    prefers_plain = pruning.cut < 1 or theory_applies(regressions, posterior)
    universal, attainable = np.sqrt(2 * np.log(regressions.size)), gains[gains > 0].sum() / max(wanted, 1)
    bests = [-np.inf, attempt(universal)]
    for level in _LEVELS:
        if bests[-1] > attainable - _TIE and (level < universal or not prefers_plain):
            break
        bests.append(attempt(level))
        # Lower penalties are the slow ones, so stop once two of them have gained nothing.
        if level < universal * 0.8 and len(plain[-1].edges[0]) > wanted and bests[-1] < bests[-3] + _TIE:
            break
    if prefers_plain and max(trial.merit for trial in plain) > bests[-1] - _PLAIN_ALLOWANCE:
        tied = sorted(_tied(plain), key=lambda trial: trial.level)
        return tied[len(tied) // 2]
    return min(_tied(pruned + plain), key=lambda trial: abs(trial.level - universal))


def _tied(trials: list[Trial]) -> list[Trial]:
    best = max(trial.merit for trial in trials)
    return [trial for trial in trials if trial.merit >= best - _TIE]
