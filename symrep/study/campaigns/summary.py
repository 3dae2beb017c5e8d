"""The plain means of a point's trials, from their outcomes or from a saved record."""

import math
from collections.abc import Collection

import numpy as np

from symrep.parameters import Record
from symrep.study.campaigns import store
from symrep.study.campaigns.controls import Control
from symrep.study.campaigns.workers import Outcome


def of_outcomes(outcomes: list[Outcome]) -> Record:
    """Each result's mean and standard error, over the data sets in which it is defined."""
    measured = [outcome for outcome in outcomes if not isinstance(outcome, str)]
    summary: Record = {}
    for name in {
        name: None for outcome in measured for name, x in outcome.items() if not isinstance(x, Control)
    }:
        values = np.array([outcome.get(name, math.nan) for outcome in measured])
        values = values[~np.isnan(values)]
        defined = len(values) if np.isfinite(values).all() else 0
        summary[name] = float(values.mean()) if defined else None
        summary[name + "_se"] = float(values.std(ddof=1) / math.sqrt(defined)) if defined > 1 else None
        if defined < len(outcomes):
            summary[name + "_trials"] = defined
    causes = [outcome for outcome in outcomes if isinstance(outcome, str)]
    status = f"in {len(causes)} of {len(outcomes)} data sets, {causes[0]}" if causes else "ok"
    return summary | {"status": status}


def of_cells(cells: store.Cells, settings: Collection[str]) -> Record:
    """The measurements that a saved record was made from. Raises ValueError if they cannot be such."""
    suffix, trials = "_sim" if store.is_validation(cells) else "", float(cells["trials"])
    summary: Record = {}
    for name in [column.removesuffix("_se") for column in cells if column.endswith("_se")]:
        mean, error, count = (cells.get(name + ending, "") for ending in (suffix, "_se", "_trials"))
        # In CSV a record has the columns of all the others too.
        if name.endswith("_theory") or name in settings or not (mean or error or count):
            continue
        defined = float(count or trials)
        is_complete = (bool(mean), bool(error)) == (defined > 0, defined > 1) and 0 <= defined <= trials
        if not (is_complete and math.isfinite(float(mean or 0)) and 0 <= float(error or 0) < math.inf):
            raise ValueError(name)
        summary |= {name: float(mean) if mean else None, name + "_se": float(error) if error else None}
        if count:
            summary[name + "_trials"] = int(defined)
    if not summary:
        raise ValueError("no results")
    return summary | {"status": "ok"}
