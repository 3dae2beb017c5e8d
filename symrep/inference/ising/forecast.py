"""What precision and recall to expect of a fit's edges.

Networks that could have given the table are drawn from the posterior, and the edges are scored against each. Those
networks' couplings are not shrunken, and they have weak edges that the fit missed.
"""

from collections.abc import Mapping

import numpy as np

from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.inference.ising.posterior import Posterior, find_posterior
from symrep.inference.ising.result import Expectation
from symrep.inference.ising.selection import too_rare
from symrep.inference.ising.theory import Lasso, consult_theory
from symrep.models.ising.losses import margin_loss

_NETWORKS = 400
_RANGE = (0.05, 0.95)
_SLACK = 0.01  # by which the theory may lie outside the range: the report's last digit


def forecast_for_lam(
    spins: np.ndarray,
    a: np.ndarray,
    b: np.ndarray,
    loss: str,
    values: Mapping[str, float],
    lam: float,
    rule: str,
) -> Expectation:
    """For the edges (a, b) of a given lam. The table is judged with fields, even if the fit had none."""
    regressions = Neighbourhoods(spins, margin_loss("logistic"), {}, fields=True)
    return forecast(regressions, find_posterior(regressions), a, b, Lasso(loss, values, lam, rule))


def forecast(
    regressions: Neighbourhoods, posterior: Posterior, a: np.ndarray, b: np.ndarray, lasso: Lasso | None
) -> Expectation:
    """For the edges (a, b). If a plain `lasso` selected them, the theory may apply."""
    found, missed = _draw_counts(regressions, posterior, a, b)
    precisions = found / len(a) if len(a) else np.ones(1)
    true = found + missed
    recalls = found[true > 0] / true[true > 0] if true.any() else np.zeros(1)
    # The median, since a slight chance of very many unseen edges would drag the mean far down.
    expected, source = (precisions.mean(), np.median(recalls)), "simulation"
    low, high = np.transpose([np.quantile(precisions, _RANGE), np.quantile(recalls, _RANGE)])
    predicted = consult_theory(regressions, posterior, lasso) if lasso and len(a) else None
    if predicted and np.all((low - _SLACK <= predicted) & (predicted <= high + _SLACK)):
        expected, source = predicted, "theory"
    low, high = np.minimum(low, expected).tolist(), np.maximum(high, expected).tolist()
    precision, recall = map(float, expected)
    degree = 2 * float(np.median(true)) / regressions.size
    return Expectation(precision, recall, degree, posterior.K0, source, low[0], high[0], low[1], high[1])


def _draw_counts(
    regressions: Neighbourhoods, posterior: Posterior, a: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each drawn network, how many of its edges are among (a, b), and how many are not."""
    groups, chosen, rng = posterior.groups, posterior.places(a, b), np.random.default_rng(0)
    is_rare, (first, second) = too_rare(regressions), np.triu_indices(regressions.size, 1)
    could_be_missed = ~(is_rare[first] | is_rare[second])
    could_be_missed[chosen] = False
    chances = posterior.laws.thinned(_NETWORKS).chances(groups.evidence, groups.traits)

    def edges_among(pairs: np.ndarray) -> np.ndarray:
        counts = np.bincount(groups.of_pairs[pairs], minlength=len(groups.counts))
        return rng.binomial(counts[counts > 0], chances[:, counts > 0]).sum(axis=1)

    return edges_among(chosen), edges_among(could_be_missed)
