"""The trials at one size, their means, and how those are kept in a record."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from symrep.parameters import Record
from symrep.study.campaigns import controls
from symrep.study.campaigns.resolution.ladder import Sizes, label
from symrep.study.campaigns.store import Cells
from symrep.study.campaigns.workers import Outcome

_UNSEEN = 4.5  # Agresti and Coull add z**2/2 outcomes of each kind, here for z = 3


class Mean(NamedTuple):
    value: float
    error: float
    trials: int  # that gave the result a value; with fewer than 2, the other two fields are NaN

    @property
    def scatter(self) -> float:
        """Between data sets, after the controls."""
        return self.error * math.sqrt(self.trials)


UNDEFINED = Mean(math.nan, math.nan, 0)


class Rung(NamedTuple):
    sizes: Sizes
    trials: int
    means: dict[str, Mean]

    @property
    def size(self) -> int:
        return next(iter(self.sizes.values()), 1)

    def mean(self, name: str) -> Mean:
        return self.means.get(name, UNDEFINED)


class Sample:
    """What the trials at one size have measured so far."""

    def __init__(self, sizes: Sizes) -> None:
        self.sizes, self.trials = sizes, 0
        self.seconds = 0.0  # of one trial
        self.failures, self.cause = 0, ""  # of the data sets that have no estimate
        self._columns: dict[str, np.ndarray] = {}
        self._controls: set[str] = set()

    def add(self, outcomes: Sequence[Outcome], seconds: float) -> None:
        causes = [outcome for outcome in outcomes if isinstance(outcome, str)]
        self.failures, self.cause = self.failures + len(causes), self.cause or next(iter(causes), "")
        measured = [{} if isinstance(outcome, str) else outcome for outcome in outcomes]
        examples = {name: value for outcome in measured for name, value in outcome.items()}
        self._controls |= {name for name, value in examples.items() if isinstance(value, controls.Control)}
        for name in self._columns | examples:
            earlier = self._columns.get(name, np.full(self.trials, math.nan))
            self._columns[name] = np.append(earlier, [outcome.get(name, math.nan) for outcome in measured])
        self.trials += len(outcomes)
        self.seconds += (seconds - self.seconds) * len(outcomes) / self.trials

    def rung(self, may_be_binary: Callable[[str], bool]) -> Rung:
        luck = controls.usable({name: x for name, x in self._columns.items() if name in self._controls})
        means = {}
        for name, column in self._columns.items():
            if name in self._controls:
                continue
            values = column[~np.isnan(column)]
            count = len(values) if np.isfinite(values).all() else 0
            if count < 2:
                means[name] = UNDEFINED._replace(trials=count)
            elif may_be_binary(name) and np.isin(values, (0, 1)).all():
                chance = (values.sum() + _UNSEEN) / (count + 2 * _UNSEEN)  # sound even if all trials agree
                means[name] = Mean(float(values.mean()), math.sqrt(chance * (1 - chance) / count), count)
            else:
                # Over only some of the data sets, the controls' means are not known.
                values = controls.adjusted(values, luck if count == self.trials else [])
                means[name] = Mean(float(values.mean()), float(values.std(ddof=1)) / math.sqrt(count), count)
        return Rung(self.sizes, self.trials, means)


def result_names(rungs: Sequence[Rung]) -> list[str]:
    return list({name: None for rung in rungs for name in rung.means})


def as_fields(rungs: Sequence[Rung]) -> Record:
    """Each is a text with a word for each size. A spreadsheet would read 25,100,400 as one number."""
    fields: Record = {
        "sizes": " ".join(label(rung.sizes) for rung in rungs) or None,
        "trials": sum(rung.trials for rung in rungs),
        "trials_by_size": " ".join(str(rung.trials) for rung in rungs) or None,
    }
    for name in result_names(rungs):
        values, errors, trials = (
            " ".join(map(repr, x)) for x in zip(*(r.mean(name) for r in rungs), strict=True)
        )
        fields |= {name + "_by_size": values, name + "_se_by_size": errors}
        if trials != fields["trials_by_size"]:
            fields[name + "_trials_by_size"] = trials
    return fields


def from_fields(cells: Cells) -> list[Rung]:
    """The inverse of `as_fields`. Raises ValueError if they are damaged."""

    def words(field: str) -> list[str]:
        return (cells.get(field) or "").removeprefix("'").split()

    sizes = [
        {name: int(size) for name, size in (part.split("=") for part in word.split(","))}
        for word in words("sizes")
    ]
    trials = words("trials_by_size")
    rungs = [Rung(own, int(count), {}) for own, count in zip(sizes or [{}], trials, strict=True)]
    for name in [field.removesuffix("_se_by_size") for field in cells if field.endswith("_se_by_size")]:
        if errors := words(name + "_se_by_size"):  # in CSV a record has the columns of all the others too
            counts = words(name + "_trials_by_size") or trials
            for rung, value, error, count in zip(
                rungs, words(name + "_by_size"), errors, counts, strict=True
            ):
                rung.means[name] = mean = Mean(float(value), float(error), int(count))
                if mean.trials > 1 and not (math.isfinite(mean.value) and 0 <= mean.error < math.inf):
                    raise ValueError(name)
    steps = [rung.size for rung in rungs]
    if steps != sorted(set(steps)) or steps[0] < 1:
        raise ValueError("sizes")
    return rungs
