"""A row's martingale residual: 1 if it is an event, less its fitted cumulative hazard when it leaves the study.

The fitted log hazard L(x) is no formula, so the mean over a row's outcome and true predictor is taken here. It becomes
a table of L(x) + w y0 for the events, and one for the censored rows.
"""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any, Protocol

import numpy as np

from symrep.compiler.kernels import RowKernel, Tables
from symrep.errors import UnsolvedError
from symrep.models.cox import planning
from symrep.models.cox.functional import Functional
from symrep.models.cox.kernel import REPORTED_DEPTH
from symrep.models.cox.laws import NO_CENSORING, CompiledLaws
from symrep.models.cox.timeline import Timeline
from symrep.parameters import Parameter, Record
from symrep.study.distributions.quantity import Quantity

_KERNEL = RowKernel.of("symrep.models.cox.chances:of_residual")
_DEPTH = 32.0  # the log odds of failure, either side of the bulk, beyond which rows are negligible
_EARLIER = np.arange(20.0, 0, -5)  # further panels, for the rows that are censored even before that
_REACH = 7.0  # of the true predictor, in standard deviations
_STEP = 1e-3  # in x, for the hazard's slope
_LEAST_WEIGHT, _MOST_NODES = 1e-18, 1e6

LogHazard = Callable[[np.ndarray], np.ndarray]


class Solved(Protocol):
    """What this needs of the model."""

    parameters: dict[str, Parameter]

    @property
    def tables(self) -> Tables: ...
    @property
    def functional(self) -> Functional: ...
    def tabulate(self, /, **values: Any) -> dict[str, Any]: ...


def theory_point(parameters: Mapping[str, Parameter], record: Record) -> Record:
    """The values that the fitted hazard depends on."""
    names = (
        name for name, x in parameters.items() if name not in ("t", "p") and x not in planning.PARAMETERS
    )
    return {name: record[name] for name in names if name in record}


def residual(model: Solved, laws: CompiledLaws, record: Record) -> Quantity:
    point = theory_point(model.parameters, record)

    def log_hazard(x: np.ndarray) -> np.ndarray:
        solved = model.tabulate(**point, t=np.exp(x / point["shape"]))
        if causes := [status for status in solved["status"] if status != "ok"]:
            raise UnsolvedError(causes[0])
        return np.log(solved["Lambda"])

    @functools.cache
    def tables(level: int) -> Tables:
        _, timeline = model.functional.survey(point, model.tables)
        return _tables(NO_CENSORING | record, laws, timeline, log_hazard, level)

    unreported = 2 * math.exp(-REPORTED_DEPTH)  # the share of rows whose hazard is `_continued`
    return Quantity(_KERNEL, "a row's martingale residual", breaks=[0, 1], tables=tables, error=unreported)


def _tables(
    record: Record, laws: CompiledLaws, timeline: Timeline, log_hazard: LogHazard, level: int
) -> Tables:
    w, v, signal = record["w"], record["v"], record["S_tilde"]
    # Nodes must be close enough for the noise v z to blur them, and for the true law to be resolved.
    spacing = 0.7 / (1 + level / 8) / math.hypot(1, w / v, 2 * signal)
    edges = _edges(timeline, _DEPTH + level / 6, longest=6 * math.hypot(w, v))
    nodes, weights = np.polynomial.legendre.leggauss(14 + 2 * level)
    if len(edges) * len(nodes) * 2 * _REACH / spacing > _MOST_NODES:
        raise UnsolvedError("not resolved: the fitted predictor has too little noise for the law of residual")
    y0 = spacing * np.arange(-math.ceil(_REACH / spacing), math.ceil(_REACH / spacing) + 1)
    half = np.diff(edges)[:, None] / 2
    x = np.concatenate([edges[:1], (edges[:-1, None] + half * (1 + nodes)).ravel(), edges[-1:]])
    widths = np.pad((half * weights).ravel(), 1)

    with np.errstate(all="ignore"):
        uncensored, density = laws.censoring(record, x).values()
        leaving = widths * np.where(uncensored == 1, 0.0, density)
        leaving[[0, -1]] = 1 - uncensored[0], uncensored[-1]
    fields, tables = np.add.outer(_continued(log_hazard, timeline, x), w * y0), {}
    for name, event, by_time in (("events", 1.0, widths * uncensored), ("censorings", 0.0, leaving)):
        log_chance = laws.failure(record, x[:, None], signal * y0, event)["log likelihood"] - y0**2 / 2
        chances = by_time[:, None] * np.exp(log_chance)
        matters = chances >= _LEAST_WEIGHT * chances.max()
        tables[name] = fields[matters], chances[matters] + 1e-300
    return tables


def _continued(log_hazard: LogHazard, timeline: Timeline, x: np.ndarray) -> np.ndarray:
    """The solver does not report it for the first and the last millionth of the events. There it goes on straight."""
    first, last = _span(timeline, 0.999 * REPORTED_DEPTH)
    last -= _STEP**4  # so as to come before the end of follow-up
    within = x.clip(first, last)
    *values, early, later, earlier, late = log_hazard(
        np.append(within, [first, first + _STEP, last - _STEP, last])
    )
    return values + (x - within) * np.where(x < first, later - early, late - earlier) / _STEP


def _span(timeline: Timeline, depth: float) -> np.ndarray:
    """The x at these log odds of failure on either side of the bulk, or at the end of follow-up."""
    bulk = min(timeline.log_odds[-1], 0)
    return np.interp([bulk - depth, bulk + depth], timeline.log_odds, timeline.x)


def _edges(timeline: Timeline, depth: float, longest: float) -> np.ndarray:
    """Of the solver's own panels in x, each split into parts of at most the `longest`."""
    ends = _span(timeline, depth)
    first, last = np.interp(ends, timeline.x, timeline.panels)
    coarse = np.interp(np.linspace(first, last, 1 + math.ceil(last - first)), timeline.panels, timeline.x)
    coarse = np.append(coarse[0] - _EARLIER, coarse)
    counts = np.ceil(np.diff(coarse) / longest).clip(max=_MOST_NODES / 100).astype(int)
    parts = (
        np.linspace(a, b, n, endpoint=False) for a, b, n in zip(coarse, coarse[1:], counts, strict=False)
    )
    return np.concatenate([*parts, ends[-1:]])
