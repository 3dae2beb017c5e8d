"""The choice of lam for a user's table."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import UnsolvedError
from symrep.fitting.neighbourhoods import Estimate, Neighbourhoods
from symrep.inference.ising.evidence import SpinMoments, estimate_edges, shows_dependence
from symrep.inference.ising.forecast import Forecast, make_forecast
from symrep.inference.ising.result import Expectation, selected_pairs
from symrep.models.ising.model import Ising

_DRAWS = 1000  # for each point of the theory
# These were set by trial, on simulated tables.
_STEP = 1.06  # between the values of lam that are tried above the theory's choice
_MISCOUNT = 0.15  # the share by which the number of edges may differ from the forecast, beyond chance
_EXCESS = 5.0  # the factor by which loops and hubs may raise the squared correlations above those of a tree


class LamChoice(NamedTuple):
    """`notes` say why nothing is `expected`, if so."""

    lam: float
    estimate: Estimate
    expected: Expectation | None
    notes: list[str]


class _Attempt(NamedTuple):
    """The fit at one `position` among a forecast's lams. Its F1 takes the likeliest pairs for the true edges."""

    position: int
    estimate: Estimate
    edges: int
    f1: float
    f1_bound: float  # the F1 without its false edges, which no higher lam can beat


def fit_at_best_lam(
    regressions: Neighbourhoods, loss: Formula, values: Mapping[str, float], rule: str
) -> LamChoice:
    """Estimate the edges, forecast their F1 at each lam, fit at the best, and check the forecast against the fit."""
    N, M = regressions.size, regressions.samples
    means = regressions.means if regressions.has_fields else np.zeros(N)
    covariances = regressions.gram[:N, :N] - np.outer(means, means)
    deviations = np.sqrt(1 - means**2)
    moments = SpinMoments(means, covariances / np.outer(deviations, deviations), M)
    steepness, gains = abs(regressions.loss.slope), regressions.gains()

    if not shows_dependence(moments):
        np.fill_diagonal(covariances, 0.0)
        lam = 1.001 * steepness * max(float(np.max(gains * np.abs(covariances).max(axis=1))), 1 / M)
        note = "The columns show no more dependence than chance, so lam is just high enough for no edges."
        return LamChoice(lam, regressions.fit(lam), None, [note])

    def curves(d: int, K0: float, lams: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        size = max(N, d + 2)  # a false-positive rate needs a spin that is no neighbour
        theory = Ising(loss=loss.text).sweep(N=size, M=M, d=d, K0=K0, lam=lams, draws=_DRAWS, **values)
        if (theory["status"] == "ok").sum() < 2:
            cause = theory["status"].min().partition(": ")[0]  # its advice is for a point of the theory
            raise UnsolvedError(f"the theory cannot choose lam here, so give one ({cause})")
        return theory["recall"].to_numpy(float), theory["fpr"].to_numpy(float)

    evidence = estimate_edges(moments)
    forecast = make_forecast(moments, evidence, steepness, gains, rule, curves)
    fit = _fit_near_forecast(regressions, forecast, evidence.likeliest, rule)
    k = forecast.best()  # a higher lam only drops surplus edges, which brings the fit back to this forecast
    lam, estimate, count = float(forecast.lams[fit.position]), fit.estimate, fit.edges
    forecast_count = forecast.counts[k]
    if not forecast.is_paramagnetic:
        reason = "the couplings are too strong for the paramagnetic phase"
    elif np.sum(moments.correlations**2) / N - 1 - N / M > _EXCESS * forecast.squared_correlations + 10 / M:
        reason = "the columns move together far more than a sparse graph explains"
    elif abs(count - forecast_count) > _MISCOUNT * forecast_count + 3 * np.sqrt(forecast_count):
        reason = f"it foresees {forecast_count:.0f} edges where the fit has {count}"
    else:
        recall = float(forecast.recalls[k])
        precision = float(recall * forecast.true_edges / forecast_count)
        return LamChoice(lam, estimate, Expectation(precision, recall, evidence.degree, forecast.K0), [])
    note = f"No precision or recall is given, as the theory does not describe these data: {reason}."
    return LamChoice(lam, estimate, None, [note])


def _fit_near_forecast(
    regressions: Neighbourhoods, forecast: Forecast, likeliest: np.ndarray, rule: str
) -> _Attempt:
    """The fit at the forecast's best lam, or at a higher one if that has more edges than chance explains.

    Short loops turn the penalty's shrinkage into false edges, which the theory of trees does not foresee and
    partial correlations do not share. So lam is raised for as long as that can improve the F1.
    """
    pairs = np.count_nonzero(likeliest) / 2

    def attempt(k: int) -> _Attempt:
        estimate = regressions.fit(forecast.lams[k])
        a, b = selected_pairs(estimate.couplings, rule)
        found = np.count_nonzero(likeliest[a, b])
        return _Attempt(k, estimate, len(a), 2 * found / (len(a) + pairs), 2 * found / (found + pairs))

    best = last = attempt(k := forecast.best())
    # False and missed edges vary like Poisson counts.
    errors = max(forecast.counts[k] + forecast.true_edges * (1 - 2 * forecast.recalls[k]), 0)
    if best.edges > forecast.counts[k] + 2 * np.sqrt(errors):
        stride = max(1, round(np.log(_STEP) / np.log(forecast.lams[1] / forecast.lams[0])))
        while last.f1_bound > best.f1 and last.position + stride < len(forecast.lams):
            last = attempt(last.position + stride)
            best = last if last.f1 > best.f1 else best
    return best
