"""Simulations, alone or beside the theory."""

from __future__ import annotations

import contextlib
import math
import os
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from symrep.parameters import Columns, Record, size, whole_number
from symrep.study.campaigns.campaign import Campaign
from symrep.study.campaigns.journal import Journal
from symrep.study.campaigns.provenance import provenance
from symrep.study.campaigns.simulable import Simulable, is_built_in
from symrep.study.campaigns.verdict import judge
from symrep.study.campaigns.workers import Outcome
from symrep.study.identity import inputs
from symrep.study.identity.fingerprint import fingerprint
from symrep.study.solve import Settings, parameter_columns, predictions
from symrep.tables import records


class Plan(NamedTuple):
    """How to run a campaign."""

    trials: int
    seed: int
    jobs: int | None = None
    scheduler: Any = None
    output: str | os.PathLike[str] | None = None


def simulations(model: Simulable, points: Columns, plan: Plan) -> tuple[list[Record], Record]:
    """A record for each point, and how they were made."""
    plan = _checked(plan, least_trials=1)
    rows = records.rows(parameter_columns(model, points)) or [{}]
    return _run(model, points, plan, {}, lambda index, measured: rows[index] | measured)


def validations(
    model: Simulable, points: Columns, plan: Plan, settings: Settings
) -> tuple[list[Record], Record]:
    """As `simulations`, with the theory and a verdict in each record."""
    plan = _checked(plan, least_trials=2)
    theory = records.rows(predictions(model, points, settings))

    def report(index: int, measured: Record) -> Record:
        return judge(model, theory[index], measured, plan.trials, size(points))

    return _run(model, points, plan, {"draws": settings.draws, "start": settings.start}, report)


def _checked(plan: Plan, least_trials: int) -> Plan:
    return plan._replace(
        trials=whole_number("trials", plan.trials, least_trials),
        seed=whole_number("seed", plan.seed, 0),
        jobs=None if plan.jobs is None else whole_number("jobs", plan.jobs, 1),
    )


def _run(
    model: Simulable, points: Columns, plan: Plan, settings: Record, report: Callable[[int, Record], Record]
) -> tuple[list[Record], Record]:
    rows = records.rows(parameter_columns(model, points, labelled=False)) or [{}]
    labelled = records.rows(parameter_columns(model, points)) or [{}]
    identity = None if is_built_in(type(model)) else fingerprint(model)
    origin = provenance(model, identity, seed=plan.seed, trials=plan.trials, **settings)
    journal = Journal(plan.output, list(model.parameters), origin)
    for index, (measured, files) in journal.recall(labelled).items():
        journal.add(index, report(index, measured), files)
    waiting = [index for index in range(len(rows)) if index not in journal.finished]
    memory = max((model.memory(rows[index]) for index in waiting), default=0)
    campaign = Campaign(model.simulator, identity, [rows[index] for index in waiting], plan.trials, plan.seed)
    with journal, contextlib.closing(campaign.run(plan.jobs, plan.scheduler, memory)) as finished:
        for place, outcomes, read in finished:
            index = waiting[place]
            journal.add(index, report(index, _summary(outcomes)), inputs.as_text(read) if read else "")
            journal.checkpoint()
    return journal.records(), origin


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
        if defined < len(outcomes):
            summary[name + "_trials"] = defined
    causes = [outcome for outcome in outcomes if isinstance(outcome, str)]
    status = f"in {len(causes)} of {len(outcomes)} data sets, {causes[0]}" if causes else "ok"
    return summary | {"status": status}
