"""The luck of a simulated regression, as controls. Each has a mean of exactly 0, whatever the fit and the theory.

A row's score is the slope of its loss at the true field. It may be any function of that field and the response.
"""

from collections.abc import Mapping

import numpy as np

from symrep.models.regression.matrix import Axes
from symrep.models.regression.population import SLAB, Population
from symrep.study.campaigns.controls import Control

REFERENCE_ROWS = 8  # fresh rows for each one fitted, and fresh signals for the one that was used
_WIDEST = 10.0  # times a quantity's mean size, so that a heavy tail leaves a control its variance


def of_signal(
    truth: np.ndarray,
    axes: Axes,
    population: Population,
    point: Mapping[str, float],
    rng: np.random.Generator,
) -> dict[str, Control]:
    """`truth` is the population's draw."""
    S, variances = population.size(point), axes.variances
    expected = S**2 * variances.sum()
    if axes.vectors is not None:
        expected += population.mean(point) ** 2 * (variances @ (axes.along(np.ones(len(truth))) ** 2 - 1))
    strength = {"strength of the signal": Control(variances @ axes.along(truth) ** 2 / expected, mean=1)}
    if not population.prior.is_short_form:
        return strength
    p, slab, sparsity = len(truth), truth[truth != 0], point["sparsity"]
    slabs = np.vstack([slab, SLAB.sample(rng, (REFERENCE_ROWS, len(slab)), S=S, sparsity=sparsity)])
    flatness = np.abs(slabs).sum(axis=1) / np.linalg.norm(slabs, axis=1)
    return {
        "true non-zeros": Control(len(slab), mean=max(population.group, sparsity * p)),
        "flatness of the signal": Control(flatness[0] - flatness[1:].mean()),
    } | strength


def of_rows(fields: np.ndarray, scores: np.ndarray, fitted: int) -> dict[str, Control]:
    """The first `fitted` rows against the others, which were drawn afresh from the same law."""
    terms = np.array([fields**2, scores**2, scores * fields])
    terms /= np.abs(terms).mean(axis=1, keepdims=True) + 1e-300
    terms.clip(-_WIDEST, _WIDEST, out=terms)
    excess = terms[:, :fitted].mean(axis=1) - terms[:, fitted:].mean(axis=1)
    names = ("power of the fields", "power of the scores", "scores along the fields")
    return dict(zip(names, map(Control, excess), strict=True))


def of_design(
    design: np.ndarray, variances: np.ndarray, truth: np.ndarray, scores: np.ndarray
) -> dict[str, Control]:
    """Across the true coefficients, the design is independent of the scores. So the noise that it passes from them to
    the coefficients is Gaussian, and what is left of its image in the rows has a chi-squared length.
    """
    if np.count_nonzero(variances) < 2:
        return {}
    deviations = np.sqrt(variances)
    along = _unit(deviations * truth)
    deviations[deviations == 0] = np.inf
    scores, is_true = _unit(scores), truth != 0
    noise = scores @ design / deviations
    noise -= along * (along @ noise)
    excess = noise**2 - (variances > 0) * (1 - along**2)
    image = design @ (_unit(noise) / deviations)
    return {
        "noise on true coefficients": Control(excess[is_true].sum()),
        "noise on null coefficients": Control(excess[~is_true].sum()),
        "image of the noise": Control(image @ image - (image @ scores) ** 2, mean=len(scores) - 1),
    }


def _unit(vector: np.ndarray) -> np.ndarray:
    """NaN for a vector of zeros, such as the scores of noiseless data. A control that is ever NaN is not used."""
    return vector * (1 / length if (length := np.linalg.norm(vector)) else np.nan)
