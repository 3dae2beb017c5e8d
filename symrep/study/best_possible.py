"""The least error that any estimator could have, beside a model's own, for a figure."""

from collections.abc import Sequence

import numpy as np

from symrep.parameters import Record
from symrep.study.declaration import Declaration
from symrep.study.solve import Settings


def with_bayes_limit(model: Declaration, rows: Sequence[Record]) -> list[Record]:
    """Each row with NAME_bayes for each result of the model's `bayes_limit`. `status_bayes` says why one is NaN."""
    limit = model.bayes_limit()
    names = [name for name, parameter in limit.parameters.items() if not parameter.simulation]
    keys = [tuple(row[name] for name in names) for row in rows]
    distinct = [key for key in dict.fromkeys(keys) if None not in key]
    if not distinct:
        return list(rows)
    solved = limit.predict(
        dict(zip(names, np.array(distinct, dtype=float).T, strict=True)), Settings.checked()
    )
    found = {
        key: {f"{name}_bayes": solved[name][k] for name in (*limit.results, "status")}
        for k, key in enumerate(distinct)
    }
    return [row | found.get(key, {}) for row, key in zip(rows, keys, strict=True)]
