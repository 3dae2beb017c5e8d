"""The theory on a grid of points."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from symrep.parameters import Columns, Parameter, whole_number
from symrep.verbs.records import Table

if TYPE_CHECKING:
    from symrep.model import Model


class Settings(NamedTuple):
    """How to solve. `draws` is None unless the user chose a number of Monte Carlo draws."""

    start: Mapping[str, float]
    draws: int | None
    seed: int

    @classmethod
    def checked(cls, start: Mapping[Any, Any] | None = None, draws: Any = None, seed: Any = 0) -> Settings:
        starts = {str(name): Parameter(f"the start of {name}").read(x) for name, x in (start or {}).items()}
        return cls(
            {name: float(np.ravel(value)[0]) for name, value in starts.items()},
            None if draws is None else whole_number("draws", draws, 2),
            whole_number("seed", seed, 0),
        )


def predictions(model: Model, points: Columns, settings: Settings) -> Table:
    """The points' parameters, then their results and how well these were solved."""
    predicted = model.predict(points, settings)
    table = parameter_columns(model, points)
    for name in model.results:
        if name in predicted:
            table[name] = predicted[name]
            if (error := name + "_theory_se") in predicted:
                table[error] = predicted[error]
    for name in ("free_energy", "status", "residual", "error"):
        table[name] = predicted[name]
    return table


def parameter_columns(model: Model, points: Columns) -> Table:
    return {name: x.astype(np.int64) if model.parameters[name].whole else x for name, x in points.items()}
