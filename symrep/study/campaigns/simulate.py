"""Simulations, alone or beside the theory."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Mapping
from typing import Any

from symrep.parameters import Columns, Record, size, whole_number
from symrep.study.campaigns import summary
from symrep.study.campaigns.campaign import Campaign
from symrep.study.campaigns.plan import Plan
from symrep.study.campaigns.resolution.validate import resolved_validations
from symrep.study.campaigns.setup import Setup
from symrep.study.campaigns.simulable import Simulable
from symrep.study.campaigns.verdict import judge
from symrep.study.identity import inputs
from symrep.study.solve import Settings, parameter_columns, predictions
from symrep.tables import records


def simulations(model: Simulable, values: Mapping[str, Any], plan: Plan) -> tuple[list[Record], Record]:
    """A record for each point of a user's values, and how they were made."""
    points = model.points(values, simulating=True)
    rows = records.rows(parameter_columns(model, points)) or [{}]
    return _run(model, points, plan, {}, lambda index, measured: rows[index] | measured)


def validations(
    model: Simulable, values: Mapping[str, Any], plan: Plan, settings: Settings
) -> tuple[list[Record], Record]:
    """As `simulations`, with the theory and a verdict in each record."""
    if plan.resolution:
        return resolved_validations(model, values, plan, settings)
    whole_number("trials", plan.trials, at_least=2)
    points = model.points(values, simulating=True)
    theory = records.rows(predictions(model, points, settings))

    def report(index: int, measured: Record) -> Record:
        return judge(model, theory[index], measured, plan.trials, size(points))

    return _run(model, points, plan, {"draws": settings.draws, "start": settings.start}, report)


def _run(
    model: Simulable, points: Columns, plan: Plan, settings: Record, report: Callable[[int, Record], Record]
) -> tuple[list[Record], Record]:
    setup = Setup(model, points, plan, trials=plan.trials, **settings)
    journal = setup.journal
    parse = functools.partial(summary.of_cells, settings={*model.parameters, *setup.origin})
    for index, (measured, files) in journal.recall(setup.labelled, parse).items():
        journal.add(index, report(index, measured), files)
    waiting = {index: point for index, point in enumerate(setup.points) if index not in journal.finished}
    indices, memory = list(waiting), max(map(model.memory, waiting.values()), default=0)
    campaign = Campaign(
        model.simulator, setup.identity, list(waiting.values()), range(plan.trials), plan.seed
    )
    with setup.running(), contextlib.closing(campaign.run(plan.jobs, plan.scheduler, memory)) as finished:
        for place, outcomes, read, _ in finished:
            record = report(indices[place], summary.of_outcomes(outcomes))
            journal.add(indices[place], record, inputs.as_text(read) if read else "")
            journal.checkpoint()
    return journal.records(), setup.origin
