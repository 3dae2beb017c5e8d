"""The theory on a grid of points."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

from symrep.errors import InputError
from symrep.parameters import FROM_ABOVE, INFINITY, LIMIT, Columns, Parameter, one_number, whole_number
from symrep.tables.records import ResultColumns

# No parameter or result may be named like a keyword of a verb, or like a column that a verb adds.
RESERVED = frozenset(
    {"start", "draws", "seed", "trials", "jobs", "scheduler", "output", "resolution", "budget"}
    | {"find", "where", "minimize", "maximize", "all"}
    | {"free_energy", "status", "residual", "error", "judged", "agrees", "advice"}
    | {"model", "simulator", "simulator_files", "version"}
    | {"sizes", "trials_by_size", "least_trials", "theory_draws"}
)
# Of the columns that go with a result.
SUFFIXES = ("_se", "_sim", "_theory_se", "_tolerance", "_trials", "_size_bias", "_by_size")


class Settings(NamedTuple):
    """How to solve. `draws` is None unless the user chose a number of Monte Carlo draws."""

    start: Mapping[str, float]
    draws: int | None
    seed: int

    @classmethod
    def checked(cls, start: Mapping[Any, Any] | None = None, draws: Any = None, seed: Any = 0) -> Settings:
        if not isinstance(start, Mapping | None):
            raise InputError("start must map each unknown's name to a value")
        return cls(
            {
                str(name): one_number(Parameter(f"the start of {name}"), x)
                for name, x in (start or {}).items()
            },
            None if draws is None else whole_number("draws", draws, 2),
            whole_number("seed", seed, 0),
        )


class Solvable(Protocol):
    """What solving and searching need of a model. `study.declaration` says what each member means."""

    parameters: dict[str, Parameter]
    results: dict[str, str]

    def check_points(self, points: Columns) -> None: ...
    def expand(self, points: Columns) -> Columns: ...
    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]: ...


def predictions(model: Solvable, points: Columns, settings: Settings) -> ResultColumns:
    return tabulated(model, points, model.predict(points, settings))


def tabulated(model: Solvable, points: Columns, predicted: Mapping[str, Any]) -> ResultColumns:
    """The points' parameters, then their results and how well these were solved."""
    table = parameter_columns(model, points)
    for name in (*model.results, "free_energy"):
        if name in predicted:
            table[name] = predicted[name]
            if (error := name + "_theory_se") in predicted:
                table[error] = predicted[error]
    for name in ("status", "residual", "error"):
        table[name] = predicted[name]
    return table


def parameter_columns(model: Solvable, points: Columns, labelled: bool = True) -> ResultColumns:
    table: ResultColumns = dict(points)
    for name, column in points.items():
        parameter = model.parameters[name]
        if parameter.whole:
            table[name] = column.astype(np.int64)
        if parameter.labels and labelled:
            table[name] = [parameter.labels[int(index)] for index in column]
        if parameter.takes_limit and labelled and FROM_ABOVE in column:
            table[name] = [LIMIT if x == FROM_ABOVE else x for x in column.tolist()]
        if parameter.takes_infinity and labelled and np.inf in column:
            table[name] = [INFINITY if x == np.inf else x for x in column.tolist()]
    return table
