"""Simulations, alone or beside the theory."""

from __future__ import annotations

import contextlib
import math
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from symrep.parameters import Columns, Record, size, whole_number
from symrep.verbs import records
from symrep.verbs.campaign import Campaign
from symrep.verbs.journal import Journal
from symrep.verbs.provenance import provenance
from symrep.verbs.solve import Settings, parameter_columns, predictions
from symrep.verbs.verdict import judge
from symrep.verbs.workers import Outcome

if TYPE_CHECKING:
    from symrep.model import Model


class Plan(NamedTuple):
    """How to run a campaign."""

    trials: int
    seed: int
    jobs: int | None = None
    scheduler: Any = None
    output: str | os.PathLike[str] | None = None


def simulations(model: Model, points: Columns, plan: Plan) -> tuple[list[Record], Record]:
    """A record for each point, and how they were made."""
    plan = _checked(plan, least_trials=1)
    rows = records.rows(parameter_columns(model, points)) or [{}]
    origin = provenance(model, seed=plan.seed, trials=plan.trials)
    return _run(
        model, points, plan, origin, lambda index, measured: rows[index] | measured, suffix=""
    ), origin


def validations(model: Model, points: Columns, plan: Plan, settings: Settings) -> tuple[list[Record], Record]:
    """As `simulations`, with the theory and a verdict in each record."""
    plan = _checked(plan, least_trials=2)
    theory = records.rows(predictions(model, points, settings))
    origin = provenance(model, seed=plan.seed, trials=plan.trials, draws=settings.draws, start=settings.start)

    def report(index: int, measured: Record) -> Record:
        return judge(model, theory[index], measured, plan.trials, size(points))

    return _run(model, points, plan, origin, report, suffix="_sim"), origin


def _checked(plan: Plan, least_trials: int) -> Plan:
    return plan._replace(
        trials=whole_number("trials", plan.trials, least_trials),
        seed=whole_number("seed", plan.seed, 0),
        jobs=None if plan.jobs is None else whole_number("jobs", plan.jobs, 1),
    )


def _run(
    model: Model, points: Columns, plan: Plan, origin: Record, report: Callable[..., Record], suffix: str
) -> list[Record]:
    rows = records.rows(parameter_columns(model, points, labelled=False)) or [{}]
    memory = max(map(model.memory, rows))
    journal = Journal(plan.output, origin)
    labelled = records.rows(parameter_columns(model, points)) or [{}]
    for index, saved in journal.recall(labelled, list(model.parameters), validated=bool(suffix)).items():
        journal.add(index, report(index, _measured(saved, suffix)))
    waiting = [index for index in range(len(rows)) if index not in journal.finished]
    campaign = Campaign(model.simulator, [rows[index] for index in waiting], plan.trials, plan.seed)
    with journal, contextlib.closing(campaign.run(plan.jobs, plan.scheduler, memory)) as batches:
        for finished in batches:
            if finished:
                index = waiting[finished[0]]
                journal.add(index, report(index, _summary(finished[1])))
            journal.checkpoint()
    return journal.records()


def _summary(outcomes: list[Outcome]) -> Record:
    """Each result's mean and standard error, over the data sets in which it is defined."""
    measured = [outcome for outcome in outcomes if not isinstance(outcome, str)]
    summary: Record = {}
    for name in {name: None for outcome in measured for name in outcome}:
        values = np.array([outcome.get(name, math.nan) for outcome in measured])
        values = values[~np.isnan(values)]
        defined = len(values) if np.isfinite(values).all() else 0
        summary[name] = float(values.mean()) if defined else None
        summary[name + "_se"] = float(values.std(ddof=1) / math.sqrt(defined)) if defined > 1 else None
        if len(values) < len(outcomes):
            summary[name + "_trials"] = len(values)
    causes = [outcome for outcome in outcomes if isinstance(outcome, str)]
    status = f"in {len(causes)} of {len(outcomes)} data sets, {causes[0]}" if causes else "ok"
    return summary | {"status": status}


def _measured(saved: dict[str, str], suffix: str) -> Record:
    """The summary that a saved record was made from."""
    summary: Record = {}
    for name in [column.removesuffix("_se") for column in saved if column.endswith("_se")]:
        if name + suffix in saved:
            for key, column in ((name, name + suffix), (name + "_se", name + "_se")):
                summary[key] = float(saved[column]) if saved[column] else None
            if saved.get(name + "_trials"):
                summary[name + "_trials"] = int(saved[name + "_trials"])
    return summary | {"status": "ok"}
