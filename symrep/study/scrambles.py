"""Solving a theory whose averages are sampled: once for each of several independent samples."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from symrep.compiler.kernels import Tables
from symrep.errors import InputError
from symrep.numeric.layout import SAMPLE
from symrep.numeric.quasi_random import POINTS, SCRAMBLES
from symrep.study.solve import Settings

_FEWEST_DRAWS, _MOST_DRAWS = 2**10, 2**21
_OF_THE_SOLVER = ("status", "residual", "error")
_WIDEST_ERROR = 0.05  # beyond which a few draws rule the mean, and its standard error is no guide


def over_scrambles(solve: Callable[[Tables], Mapping[str, Any]], settings: Settings) -> dict[str, Any]:
    """The mean of the columns that `solve` gives for each sample, with their standard errors.

    `solve` is given the tables that choose the sample. `error` is then the solver's alone.
    """
    draws = settings.draws or SCRAMBLES * POINTS
    if not _FEWEST_DRAWS <= draws <= _MOST_DRAWS:
        raise InputError(f"draws must be from {_FEWEST_DRAWS:,} to {_MOST_DRAWS:,}")
    count = 1 << (draws // SCRAMBLES - 1).bit_length()
    runs = [solve({SAMPLE: (count, settings.seed, scramble)}) for scramble in range(SCRAMBLES)]
    statuses = zip(*(run["status"] for run in runs), strict=True)
    table: dict[str, Any] = {"status": [next((x for x in own if x != "ok"), "ok") for own in statuses]}
    for name in runs[0].keys() - {"status"}:
        values = np.array([run[name] for run in runs])
        if name in _OF_THE_SOLVER:
            table[name] = values.max(axis=0)
        else:
            table[name] = values.mean(axis=0)
            table[name + "_theory_se"] = values.std(axis=0, ddof=1) / np.sqrt(SCRAMBLES)
    for name in sorted(runs[0].keys() - {*_OF_THE_SOLVER}):
        for row in np.flatnonzero(table[name + "_theory_se"] > _WIDEST_ERROR * (1 + np.abs(table[name]))):
            table["status"][row] = (
                f"not resolved: the samples disagree widely on {name}; more draws may settle it"
            )
    is_refused = np.array([status != "ok" for status in table["status"]])
    return {name: x if name == "status" else np.where(is_refused, np.nan, x) for name, x in table.items()}
