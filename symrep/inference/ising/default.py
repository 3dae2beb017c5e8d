"""The default fit: the choice of its penalties, and the forecast of its precision and recall."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import UnsolvedError
from symrep.fitting.neighbourhoods import Estimate, Neighbourhoods
from symrep.inference.ising.dependence import shows_dependence
from symrep.inference.ising.posterior import Posterior, find_posterior
from symrep.inference.ising.result import Expectation
from symrep.inference.ising.selection import Selector, adjacency, selected_pairs
from symrep.inference.ising.simulation import simulate_recovery
from symrep.inference.ising.theory import consult_theory

_LEVELS = np.geomspace(6, 0.9, 14)  # the penalties that are tried, in standard errors of the gradient
_TIE = 0.002  # a difference in F1 or in merit that does not count
_AGREEMENT = np.array([0.04, 0.1])  # within which the theory's precision and recall must match the others


class Choice(NamedTuple):
    """`lam` is a balanced pair's penalty, and `penalties` those of the `estimate`: infinite for a pruned pair."""

    lam: float
    selector: Selector
    penalties: np.ndarray
    estimate: Estimate
    expected: Expectation | None


def fit_by_default(
    regressions: Neighbourhoods, loss: Formula, values: Mapping[str, float], rule: str
) -> Choice:
    """Nothing is `expected` only if the columns show no dependence."""
    N, M = regressions.size, regressions.samples
    weights, steepness = regressions.gradient_noise(), abs(regressions.loss.slope)
    means = regressions.means * regressions.has_fields
    covariances = regressions.gram[:N, :N] - np.outer(means, means)
    if not shows_dependence(means, covariances, M):
        deviations = np.sqrt(1 - means**2)
        correlations = np.triu(covariances, 1) / np.outer(deviations, deviations)
        lam = 1.001 * steepness * max(float(np.abs(correlations).max()), 1 / M)
        return Choice(lam, Selector(lam * weights, rule), lam * weights, regressions.fit(lam * weights), None)

    if regressions.loss.has_corners:
        raise UnsolvedError("lam cannot be chosen for a loss with a corner, where its slope jumps: give one")
    error = steepness / np.sqrt(M)
    posterior = find_posterior(regressions, error * weights)
    level, selector = _best_selector(regressions, posterior, error * weights, rule)
    advice = consult_theory(regressions, posterior, loss, values, rule)
    rivals = [selector, Selector(advice.lam * weights, rule)] if advice else [selector]
    simulated = simulate_recovery(regressions, posterior, rivals)
    lam, precision = level * error, simulated[0].precision
    if advice and simulated[1].f1 >= simulated[0].f1 - _TIE:
        lam, selector, precision = advice.lam, rivals[1], simulated[1].precision
    else:
        advice = None

    penalties = lam * weights
    if selector.law:
        penalties[~adjacency(N, *selector.edges(regressions))] = np.inf
    estimate = regressions.fit(penalties)
    # The drawn networks are less regular than many true ones, and near order their edges are harder to find. So
    # the recall is not that of their tables, but the share of their edges that this very fit has.
    recall = float(posterior.chances[selected_pairs(estimate.couplings, rule)].sum()) / posterior.edges
    graph = (2 * posterior.edges / N, posterior.K0)
    if advice and all(np.abs([advice.precision - precision, advice.recall - recall]) <= _AGREEMENT):
        expected = Expectation(advice.precision, advice.recall, *graph, "theory")
    else:
        expected = Expectation(precision, recall, *graph, "simulation")
    return Choice(lam, selector, penalties, estimate, expected)


def _best_selector(
    regressions: Neighbourhoods, posterior: Posterior, errors: np.ndarray, rule: str
) -> tuple[float, Selector]:
    """The level of the penalty, with or without pruning, whose edges have the most merit.

    Of those that tie, it is the nearest to the universal threshold, and then the one that prunes.
    """
    universal = np.sqrt(2 * np.log(regressions.size))
    attainable = posterior.merit(*np.nonzero(posterior.chances > posterior.cut))
    tried: list[tuple[float, float, Selector]] = []

    def attempt(level: float) -> tuple[float, int]:
        """The best merit so far, and the number of edges that the lasso proposes at this level."""
        plain = Selector(level * errors, rule)
        pruning, proposed = plain._replace(law=posterior.law, cut=posterior.cut), plain.edges(regressions)
        tried.append((posterior.merit(*pruning.prune(regressions, *proposed)), level, pruning))
        tried.append((posterior.merit(*proposed), level, plain))
        return max(merit for merit, _, _ in tried), len(proposed[0])

    bests = [-np.inf, attempt(universal)[0]]
    if bests[-1] < attainable - _TIE:
        for level in _LEVELS:
            best, proposed = attempt(level)
            bests.append(best)
            # Lower penalties are the slow ones, so stop once two of them have gained nothing.
            if level < universal * 0.8 and proposed > posterior.edges and best < bests[-3] + _TIE:
                break
    good = [(level, selector) for merit, level, selector in tried if merit >= bests[-1] - _TIE]
    return min(good, key=lambda choice: abs(choice[0] - universal))
