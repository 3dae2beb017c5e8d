"""The loss that a user names or types, with the response coded to suit it."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from symrep.compiler.formula import Formula, as_text
from symrep.errors import InputError
from symrep.inference.glm.response import Response
from symrep.models.glm.choices import LOSSES, Choices

_PROBES = np.array([-2.3, -0.6, 0.4, 1.7])  # fields at which a symmetry of the loss is tried


class Loss(NamedTuple):
    name: str  # the formula's text, if it has no name
    formula: Formula
    values: Mapping[str, float]
    y: np.ndarray
    coding: str  # the response in words


def default_loss(response: Response) -> tuple[str, str]:
    """Its name, and why."""
    if response.is_event is not None:
        return "logistic", "a response with two values"
    if response.is_count:
        return "poisson", "whole numbers from 0 up"
    return "square", "a measured response"


def read_formula(loss: Any) -> tuple[str, Formula]:
    """Its name, or failing that its text, and the formula."""
    return _read_formula(loss.text if isinstance(loss, Formula) else as_text(loss))


@functools.lru_cache(maxsize=64)
def _read_formula(text: str) -> tuple[str, Formula]:
    formula = Choices.loss.value(text)
    for variable, meaning in (("u", "the fitted field"), ("y", "the response")):
        if not formula.depends_on(variable):
            raise InputError(f"the loss {formula.text} does not depend on {variable}, {meaning}")
    if formula.depends_on("b"):
        raise InputError("the loss is a formula in y and u: b belongs to the penalty")
    return {known: name for name, known in LOSSES.items()}.get(formula.text, formula.text), formula


def coded_loss(name: str, formula: Formula, values: Mapping[str, float], response: Response) -> Loss:
    """Two values are coded -1 and 1 for a loss of the margin, and 0 and 1 where their own numbers do not suit."""
    numbers, is_event = response.numbers, response.is_event
    is_of_margin = _is_of_margin(formula, values)
    if is_event is None:
        assert numbers is not None
        if is_of_margin:
            is_share = numbers.min() >= 0 and numbers.max() <= 1
            advice = '; for proportions, type the loss "softplus(u) - y*u"' if is_share else ""
            raise InputError(
                f"the loss {name} needs a response with two values, and column {response.name!r} has "
                f"{len(np.unique(numbers))}{advice or '; --event-value sets one against the rest'}"
            )
        y, coding = numbers, f"{response.name} from {numbers.min():.6g} to {numbers.max():.6g}"
    else:
        if is_of_margin:
            y = 2.0 * is_event - 1
        elif numbers is None or _fault(formula, values, numbers) is not None:
            y = 1.0 * is_event
        else:
            y = numbers
        coding = ", ".join(
            f"{np.count_nonzero(rows)} with {response.name} = {label} (coded {y[rows][0]:g})"
            for rows, label in zip((is_event, ~is_event), response.labels[::-1], strict=True)
        )
    if fault := _fault(formula, values, y):
        row, cause = fault
        where = f" at y = {y[row]:g} (row {response.rows[row]}, column {response.name!r})"
        raise InputError(f"the loss {name} {cause}{'' if formula.is_of_residual else where}")
    return Loss(name, formula, values, y, coding)


def typical_responses(y: np.ndarray) -> np.ndarray:
    """The extremes and the quartiles of its distinct values."""
    distinct = np.unique(y)
    return np.unique(distinct[(len(distinct) - 1) * np.arange(5) // 4])


def _is_of_margin(formula: Formula, values: Mapping[str, float]) -> bool:
    """Whether it is a function of y u, or at y = -1 the mirror image of a loss that never rises at y = 1."""
    if formula.is_of_residual:
        return False
    plus, minus, double = (formula.evaluate(values, _PROBES / y, y) for y in (1.0, -1.0, 2.0))
    if not np.allclose(plus.value, minus.value, 1e-9, 0):
        return False
    return (
        np.allclose(plus.value, double.value, 1e-9, 0) or formula.traits(values, [1.0]).end_slopes[0][1] <= 0
    )


def _fault(formula: Formula, values: Mapping[str, float], y: np.ndarray) -> tuple[int, str] | None:
    """A row at whose response the loss cannot be fitted, and why."""
    responses = [0.0] if formula.is_of_residual else typical_responses(y).tolist()
    for response in responses:
        traits, row = formula.traits(values, [response]), int(np.argmax(y == response))
        if not np.isfinite(formula.evaluate(values, _PROBES, response).value).any():
            return row, "is not finite"
        if not traits.is_convex:
            is_defined = not np.isnan(formula.evaluate(values, 10 * _PROBES, response).value).any()
            return row, "is not convex in u" if is_defined else "is not defined for every u"
        ((left, right),) = traits.end_slopes
        rounding = 1e-12 * np.abs(formula.evaluate(values, _PROBES, response).slope).max()
        if left > rounding or right < -rounding:
            return row, "falls without limit"
    return None
