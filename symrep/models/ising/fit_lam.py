"""The choice of lam for a user's table."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.neighbourhoods import Estimate, Neighbourhoods
from symrep.formula import Formula
from symrep.models.ising.fit_evidence import Moments, gather, shows_dependence
from symrep.models.ising.fit_forecast import best_forecast
from symrep.models.ising.fit_result import Expectation, selected_pairs
from symrep.models.ising.model import Ising

_DRAWS = 1000
_MISCOUNT = 0.15  # the share by which the number of edges may differ from the forecast, beyond chance
_EXCESS = 5.0  # the factor by which loops and hubs may raise the squared correlations above those of a tree


class Choice(NamedTuple):
    """`notes` say why nothing is `expected`, if so."""

    lam: float
    estimate: Estimate
    expected: Expectation | None
    notes: list[str]


def fit_at_best_lam(
    regressions: Neighbourhoods, loss: Formula, values: Mapping[str, float], rule: str
) -> Choice:
    N, M = regressions.size, regressions.samples
    means = regressions.means if regressions.has_fields else np.zeros(N)
    covariances = regressions.gram[:N, :N] - np.outer(means, means)
    deviations = np.sqrt(1 - means**2)
    moments = Moments(means, covariances / np.outer(deviations, deviations), M)
    unit, gains = abs(regressions.loss.slope), regressions.gains()

    if not shows_dependence(moments):
        np.fill_diagonal(covariances, 0.0)
        lam = 1.001 * unit * max(float(np.max(gains * np.abs(covariances).max(axis=1))), 1 / M)
        note = "The columns show no more dependence than chance, so lam is just high enough for no edges."
        return Choice(lam, regressions.fit(lam), None, [note])

    def curves(d: int, K0: float, lams: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        size = max(N, d + 2)  # a false-positive rate needs a spin that is no neighbour
        theory = Ising(loss=loss.text).sweep(N=size, M=M, d=d, K0=K0, lam=lams, draws=_DRAWS, **values)
        if (theory["status"] == "ok").sum() < 2:
            raise UnsolvedError(f"the theory cannot choose lam here, so give one ({theory['status'].min()})")
        return theory["recall"].to_numpy(float), theory["fpr"].to_numpy(float)

    forecast = best_forecast(moments, gather(moments), unit, gains, rule, curves)
    estimate = regressions.fit(forecast.lam)
    count = len(selected_pairs(estimate.couplings, rule)[0])
    if not forecast.is_paramagnetic:
        doubt = "the couplings are too strong for the paramagnetic phase"
    elif np.sum(moments.correlations**2) / N - 1 - N / M > _EXCESS * forecast.squares + 10 / M:
        doubt = "the columns move together far more than a sparse graph explains"
    elif abs(count - forecast.edges) > _MISCOUNT * forecast.edges + 3 * np.sqrt(forecast.edges):
        doubt = f"it foresees {forecast.edges:.0f} edges where the fit has {count}"
    else:
        expected = Expectation(forecast.precision, forecast.recall, forecast.degree, forecast.K0)
        return Choice(forecast.lam, estimate, expected, [])
    note = f"No precision or recall is given, as the theory does not describe these data: {doubt}."
    return Choice(forecast.lam, estimate, None, [note])
