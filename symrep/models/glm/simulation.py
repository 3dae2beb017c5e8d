"""One simulated data set of a generalised linear model, fitted and measured."""

import contextlib
import functools
import math
from typing import NamedTuple, Protocol

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import UnsolvedError
from symrep.fitting import dense
from symrep.fitting.blocks import BlockSum
from symrep.fitting.separable import FormulaSum
from symrep.models.glm.features import RandomFeatures, input_count
from symrep.models.glm.limits import Limits
from symrep.models.glm.observed import Observed
from symrep.models.glm.vanishing.fit import limiting_fit
from symrep.models.glm.vanishing.limit import VanishingPenalty, is_vanishing
from symrep.models.regression import controls
from symrep.models.regression.finite_size import sample_size
from symrep.models.regression.matrix import Axes
from symrep.models.regression.population import Population, selection
from symrep.models.regression.teacher import CLASSES, Point, Teacher
from symrep.parameters import Parameter
from symrep.study.campaigns.controls import Control

_TEST_ROWS = 20_000
_TEST_FEATURE_ROWS = 5_000  # fewer, since these rows must be drawn in full
# For a non-convex fit, the multiples of the truth that are tried as starts, and how many of them are descended from.
_SLOPES = np.sinh(np.linspace(-6, 6, 61)) / 4
_MOST_STARTS = 3


class Simulated(Protocol):
    """What a simulation needs of the model."""

    loss: Formula
    parameters: dict[str, Parameter]

    @property
    def bounded_penalty(self) -> Formula: ...
    @property
    def observed(self) -> tuple[Observed, ...]: ...
    @property
    def population(self) -> Population: ...
    @property
    def teacher(self) -> Teacher: ...
    def axes(self, p: int) -> Axes: ...
    @property
    def limits(self) -> Limits: ...
    @property
    def vanishing(self) -> VanishingPenalty: ...


def memory(model: Simulated, point: Point) -> float:
    """In bytes, for one trial."""
    n, p = sample_size(point), point["p"]
    floats = 4 * n * p + 2 * min(2 * n, p) ** 2
    if model.population.activation:
        inputs = p / point["width"]
        floats += inputs * (n + p) + _TEST_FEATURE_ROWS * (inputs + 4 * p)
    return 8 * floats


class Fitted(NamedTuple):
    """One data set and its fit."""

    truth: np.ndarray
    axes: Axes  # of the inputs
    inputs: np.ndarray
    features: RandomFeatures | None
    true_fields: np.ndarray  # without the true intercept
    y: np.ndarray
    best: dense.DenseFit
    fitted_fields: np.ndarray
    diverging: tuple[
        str, ...
    ] = ()  # results, if at lam=0+ the fit is only the direction of one that diverges


def draw_and_fit(model: Simulated, point: Point, rng: np.random.Generator) -> Fitted:
    n, p, h0 = sample_size(point), int(point["p"]), model.teacher.true_intercept(point)
    activation = model.population.activation
    count = input_count(point) if activation else p
    axes = model.axes(count).over(count)
    truth = model.population.draw(count, point, rng, uncorrelated=axes.vectors is not None)
    inputs = rng.standard_normal((n, count))
    inputs *= np.sqrt(axes.variances)
    inputs = axes.back(inputs)
    fields = inputs @ truth
    y = model.teacher.draw(fields + h0, point, rng)
    if model.teacher.is_clustered:
        inputs += np.outer(y, truth / p)
        fields = inputs @ truth
    features = RandomFeatures(activation, point, rng) if activation else None
    design = features(inputs) if features else inputs

    loss, penalty = FormulaSum(model.loss, point, y), FormulaSum(model.bounded_penalty, point)
    if model.population.group > 1:
        penalty = BlockSum(model.bounded_penalty, point, model.population.group)
    fit = functools.partial(dense.fit, design, loss, penalty, intercept=model.teacher.has_intercept)
    best, diverging = limiting_fit(model.vanishing, design, y, point) if is_vanishing(point) else (fit(), ())
    if not is_vanishing(point) and not model.limits.is_convex(point):
        # The theory is of the global minimum, which a descent from zero may miss.
        for slope, intercept in _starts(model, point, fields, y, truth):
            with contextlib.suppress(UnsolvedError):
                best = min(best, fit(slope * truth, intercept), key=lambda estimate: estimate.objective)
    u = best.fields_on_corners
    u = design @ best.coefficients + best.intercept if u is None else u
    return Fitted(truth, axes, inputs, features, fields, y, best, u, diverging)


def trial(model: Simulated, point: Point, rng: np.random.Generator) -> dict[str, float]:
    truth, axes, inputs, features, fields, y, best, fitted, diverging = draw_and_fit(model, point, rng)
    b, h0 = best.coefficients, model.teacher.true_intercept(point)
    n, p, count, variances = len(y), len(b), len(truth), axes.variances

    if features:
        new_inputs = rng.standard_normal((_TEST_FEATURE_ROWS, count)) * np.sqrt(variances)
        h, u = new_inputs @ truth, features(new_inputs) @ b
    else:
        h, u = _new_fields(axes.along(truth), axes.along(b), variances, rng)
    new_y, new_u = model.teacher.draw(h + h0, point, rng), u + best.intercept
    if model.teacher.is_clustered:
        h, new_u = h + new_y * (truth @ truth / p), new_u + new_y * (b @ truth / p)
    measured = {
        "q": b @ b / p,
        "train_loss": best.loss / n,
        "test_loss": FormulaSum(model.loss, point, new_y).at(new_u).value / len(new_y),
        "test_error": np.mean(1 - new_y * np.sign(new_u)) / 2,
        "intercept": best.intercept,
    }
    measured |= {"m_A": np.mean(h * u), "q_A": np.mean(u * u)} if features else _against_the_truth(b, truth)
    if model.teacher.is_clustered:
        measured |= {name: _class_error(label, b, best.intercept, truth) for name, label in CLASSES.items()}
        measured["rows with y = 1"] = Control(float(np.count_nonzero(y > 0)), mean=n * point["share"])
    for own in model.observed:
        columns = (fitted, y) if own.is_of_rows else (b, truth)
        measured[own.name] = own.formula.evaluate(point, *columns).value.mean()
    measured |= {name: np.inf for name in diverging if name in measured}
    fresh = slice(controls.REFERENCE_ROWS * n)
    fields, y = np.append(fields, h[fresh]), np.append(y, new_y[fresh])
    with np.errstate(all="ignore"):
        scores = FormulaSum(model.loss, point, y).at(fields + h0).residual
        measured |= controls.of_rows(fields, scores, n) | controls.of_design(
            axes.along(inputs), variances, axes.along(truth), scores[:n]
        )
    return measured | controls.of_signal(truth, axes, model.population, point, rng)


def _against_the_truth(b: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    slope = b @ truth / (truth @ truth)
    return {
        "m": b @ truth / len(b),
        "slope": slope,
        "scatter": np.sqrt(np.mean((b - slope * truth) ** 2)),
        "mse": np.mean((b - truth) ** 2),
    } | selection(b, truth)


def _class_error(label: int, b: np.ndarray, intercept: float, truth: np.ndarray) -> float:
    """Exactly, since the new rows that are drawn may hold few of a rare class."""
    margin, spread = b @ truth / len(b) + label * intercept, math.sqrt(2 * np.mean(b**2))
    return math.erfc(margin / spread) / 2 if spread else (1 - np.sign(margin)) / 2


def _starts(
    model: Simulated, point: Point, h: np.ndarray, y: np.ndarray, truth: np.ndarray
) -> list[tuple[float, float]]:
    """(slope, intercept) of the truth, and of those multiples of it that are the best local minima of the objective."""
    intercepts, lows = model.limits.trial_intercepts(point), []
    penalties = model.bounded_penalty.evaluate(point, np.outer(_SLOPES, truth)).value.sum(axis=1)
    for intercept in intercepts:
        objective = (
            model.loss.evaluate(point, np.outer(_SLOPES, h) + intercept, y).value.sum(axis=1) + penalties
        )
        is_low = (objective[1:-1] < objective[:-2]) & (objective[1:-1] <= objective[2:])
        lows += [(objective[i], _SLOPES[i], intercept) for i in np.flatnonzero(is_low) + 1]
    return [(1.0, intercepts[0]), *((slope, shift) for _, slope, shift in sorted(lows)[:_MOST_STARTS])]


def _new_fields(
    truth: np.ndarray, b: np.ndarray, variances: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The true and fitted fields of new rows. They are jointly Gaussian, so the rows need not be drawn."""
    factor = np.linalg.qr(np.column_stack([truth, b]) * np.sqrt(variances)[:, None], mode="r")
    return np.transpose(factor) @ rng.standard_normal((2, _TEST_ROWS))
