"""One simulated survival data set, fitted and measured."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError, UnsolvedError
from symrep.fitting import dense
from symrep.fitting.cox import fit_ridge
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.fitting.separable import FormulaSum
from symrep.models.cox.laws import CompiledLaws
from symrep.models.regression import controls
from symrep.models.regression.matrix import Axes
from symrep.models.regression.population import RATES, Population, selection
from symrep.parameters import Record

Point = Mapping[str, float]

_LARGEST_LOG_HAZARD = 3.0


def sample_size(point: Point) -> int:
    rows = round(point["p"] / point["zeta"])
    if rows < 2:
        raise InputError(f"p={point['p']} at zeta={point['zeta']:g} leaves fewer than 2 rows: raise p")
    return rows


class Fitted(NamedTuple):
    """One data set and its fit."""

    truth: np.ndarray
    axes: Axes  # of the covariates
    design: np.ndarray
    x: np.ndarray
    event: np.ndarray
    likelihood: PartialLikelihood
    coefficients: np.ndarray


def draw_and_fit(
    point: Point,
    penalty: Formula,
    population: Population,
    axes: Axes,
    laws: CompiledLaws,
    rng: np.random.Generator,
) -> Fitted:
    p = int(point["p"])
    axes = axes.over(p)
    truth = population.draw(p, point, rng, uncorrelated=axes.vectors is not None)
    design = rng.standard_normal((sample_size(point), p))
    design *= np.sqrt(axes.variances)
    design = axes.back(design)
    x, event = laws.sample(design @ truth, point, rng)
    if not event.any():
        raise UnsolvedError("the data set has no events")
    likelihood = PartialLikelihood(x, event)
    if (ridge := penalty.traits(point).ridge_curvature) is None:
        b = dense.fit(design, likelihood, FormulaSum(penalty, point)).coefficients
    else:
        b = fit_ridge(design, likelihood, ridge)
    return Fitted(truth, axes, design, x, event, likelihood, b)


def trial(
    point: Point,
    penalty: Formula,
    population: Population,
    axes: Axes,
    laws: CompiledLaws,
    rng: np.random.Generator,
) -> dict[str, float]:
    fitted = draw_and_fit(point, penalty, population, axes, laws, rng)
    truth, axes, design, x, event, likelihood, b = fitted
    fields = design @ truth
    variances, true_along, fitted_along = axes.variances, axes.along(truth), axes.along(b)
    signal = math.sqrt(variances @ true_along**2)
    kappa, slope = variances @ (fitted_along * true_along) / signal**2, b @ truth / (truth @ truth)
    measured = {
        "w": kappa * signal,
        "v": math.sqrt(variances @ (fitted_along - kappa * true_along) ** 2),
        "kappa": kappa,
        "slope": slope,
        "scatter": math.sqrt(np.mean((b - slope * truth) ** 2)),
        "mse": np.mean((b - truth) ** 2),
        "censored": 1 - event.mean(),
    }
    if penalty.is_kinked:
        measured |= selection(b, truth)
    if "t" in point:
        [(places, log_hazard)] = likelihood.log_hazard(design @ b)
        when = point["shape"] * math.log(point["t"])
        passed = np.searchsorted(places, when, "right")
        hazard = np.exp(log_hazard[passed - 1]) if passed else 0.0
        measured["Lambda"] = hazard if when <= x.max() + 1e-15 * abs(when) else math.nan

    n, fresh_fields = len(x), signal * rng.standard_normal(controls.REFERENCE_ROWS * len(x))
    fresh_scores = _scores(fresh_fields, *laws.sample(fresh_fields, point, rng))
    fields, scores = np.append(fields, fresh_fields), np.append(_scores(fields, x, event), fresh_scores)
    measured |= controls.of_rows(fields, scores, n)
    measured |= controls.of_design(axes.along(design), variances, true_along, scores[:n])
    return measured | controls.of_signal(truth, axes, population, point, rng)


def _scores(fields: np.ndarray, x: np.ndarray, event: np.ndarray) -> np.ndarray:
    """Expected less observed events, under the usual law. Under another they still serve the controls, if less well."""
    return np.exp(np.minimum(x + fields, _LARGEST_LOG_HAZARD)) - event


def allowance(record: Record, population: Population, spectrum: np.ndarray) -> dict[str, float]:
    """The finite-size bias to expect. It falls with the number of events and of coefficients that take part.

    The constants were set from 1,000 to 3,000 data sets at each of 19 points, with 15 to 400 events,
    under the usual law of the outcome.
    """
    S, p, sparsity, v = record["S"], record["p"], population.sparsity(record), record["v"]
    rows = sample_size(record)
    events = max(rows * (1 - record["censored"]), 1)
    by_events = (4 + record["S_tilde"] + max(math.sqrt(record["u2"]), 1.5 * v)) / events

    fitted = p * np.mean(spectrum) ** 2 / np.mean(spectrum**2)
    signals = fitted if np.ptp(spectrum) else math.inf
    if "tpr" in record:
        signals = p * sparsity * record["tpr"]
        fitted = signals + p * (1 - sparsity) * (record["fpr"] or 0)
    along, across = by_events + 1 / max(signals, 0.5), by_events + 1.5 / max(fitted, 0.5)

    allowed = {name: along * abs(record[name]) for name in ("w", "kappa", "slope")}
    allowed |= {name: across * record[name] for name in ("v", "scatter")}
    # The error is a sum of squares, so it takes on the slope's variance as well as both biases.
    slope = record["slope"]
    allowed["mse"] = S**2 * slope * (2 * abs(slope - 1) * along + slope / events)
    allowed["mse"] += 2 * across * record["scatter"] ** 2
    allowed["censored"] = 0.1 / rows  # a share too small to be seen is measured as exactly 0
    for name in RATES:
        if rate := record.get(name):
            allowed[name] = by_events * rate * (1 - math.log(rate)) + 0.1 / p
    if hazard := record.get("Lambda"):
        allowed["Lambda"] = by_events * hazard * (1 + v**2 / 4 + abs(math.log(hazard)))
    return {name: float(bias) for name, bias in allowed.items()}
