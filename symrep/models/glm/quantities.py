"""The quantities whose laws glm gives: a fitted coefficient, and a fitted row's residual or margin."""

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel
from symrep.models.glm.checks.problem import HIGHEST_RESPONSE
from symrep.models.glm.simulation import Simulated, draw_and_fit
from symrep.models.regression.quantities import COEFFICIENT, coefficient
from symrep.models.regression.sampled.local_model import SIGNAL
from symrep.models.regression.sampled.theory import SampledTheory
from symrep.parameters import LIMIT, Record
from symrep.study.distributions.quantity import Quantity

_CHANCES = "symrep.models.glm.chances"
_LINES = {"residual": "y - u", "margin": "y*u"}
# A residual's density may have a peak for each count. Past so many counts, its grid stops short.
_MANY_COUNTS, _WIDE_TAIL = 1000, 0.004


def quantities(model: Simulated, record: Record, sampled: SampledTheory | None) -> dict[str, Quantity]:
    loss, penalty, (name, line) = model.loss, model.bounded_penalty, _of_rows(model)
    given: dict[str, float] = {}
    meaning = f"{line.text}, in a fitted row"
    if record.get("lam") == LIMIT and record.get("mse") == 0:
        prior, noise = (
            RowKernel.of(f"{_CHANCES}:of_truth", law, is_adaptive=True)
            for law in (model.population.prior, model.teacher.law)
        )
        return {"coefficient": Quantity(prior, COEFFICIENT), name: Quantity(noise, meaning)}
    if record.get("lam") == LIMIT:
        loss, given = model.vanishing.rescaled(
            {x: record[x] for x in model.parameters if x in record}, record
        )
        record = record | given
    parts = loss, penalty, model.teacher, model.population, line, bool(sampled)
    # The corners of other losses move with y, and make atoms only if y has some. Those are left to the search.
    responses = (-1.0, 1.0) if model.teacher.law.is_binary else (0.0,) * loss.is_of_residual
    breaks = [float(x) for y in responses for x in line.evaluate({}, loss.traits(record, [y]).kinks, y).value]
    if loss is not model.loss:  # each row may rest on a minimiser, where the loss need have no kink
        breaks += [0.0, 1.0]
    # An adaptive sum over counts, within an adaptive average over their mean, would take a minute.
    of_row = RowKernel.of(f"{_CHANCES}:of_row", *parts, is_adaptive=not model.teacher.law.is_count)
    given |= {SIGNAL: sampled.signal(record)} if sampled else {}
    row = Quantity(of_row, meaning, breaks, given=given)
    if model.teacher.law.is_count and model.limits.problem(record)[HIGHEST_RESPONSE] > _MANY_COUNTS:
        row = row._replace(tail=_WIDE_TAIL)
    of_coefficient = coefficient(f"{_CHANCES}:of_coefficient", penalty, model.population, record, sampled)
    if model.population.group > 1:
        return {"length": of_coefficient._replace(meaning="the length of a fitted block"), name: row}
    return {"coefficient": of_coefficient._replace(given=given), name: row}


def measured(model: Simulated, point: Record, rng: np.random.Generator) -> dict[str, np.ndarray]:
    fitted, (name, line) = draw_and_fit(model, point, rng), _of_rows(model)
    return {
        "coefficient": fitted.best.coefficients,
        "length": np.linalg.norm(fitted.best.coefficients.reshape(-1, model.population.group), axis=1),
        name: line.evaluate({}, fitted.fitted_fields, fitted.y).value,
    }


def _of_rows(model: Simulated) -> tuple[str, Formula]:
    name = "margin" if model.teacher.law.is_binary else "residual"
    return name, Formula(_LINES[name], "u", "y")
