"""`validate` with a resolution, at many points: a pilot at each, the forecast of their cost, and then the rest."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from symrep.parameters import Record
from symrep.study.campaigns import verdict, workers
from symrep.study.campaigns.campaign import Campaign
from symrep.study.campaigns.plan import Plan
from symrep.study.campaigns.resolution import effort
from symrep.study.campaigns.resolution.ladder import Sizes, with_size
from symrep.study.campaigns.resolution.limit import Evidence
from symrep.study.campaigns.resolution.refinement import DRAWS, TIMING_TRIALS, Refinement, redrawn
from symrep.study.campaigns.resolution.rung import Rung, from_fields
from symrep.study.campaigns.setup import Setup
from symrep.study.campaigns.simulable import Simulable
from symrep.study.campaigns.store import Cells
from symrep.study.identity import inputs
from symrep.study.solve import Settings, predictions
from symrep.tables import records

_WORTH_SAYING = 10.0  # seconds


def resolved_validations(
    model: Simulable, values: Mapping[str, Any], plan: Plan, settings: Settings
) -> tuple[list[Record], Record]:
    points = model.points(with_size(model, values), simulating=True)
    theories = records.rows(predictions(model, points, settings))
    asked = {"resolution": plan.resolution, "least_trials": plan.trials}
    setup = Setup(model, points, plan, **asked, draws=settings.draws, start=settings.start)
    journal = setup.journal
    read: inputs.Inputs = {}

    def evidence(index: int, rungs: Sequence[Rung] = (), draws: int = 0) -> Evidence:
        theory = redrawn(model, setup.labelled[index], settings, draws) if draws else theories[index]
        return Evidence(model, theory, rungs, plan.resolution or 0, len(theories))

    def run(index: int, sizes: Sizes, trials: range) -> tuple[list[workers.Outcome], float]:
        point = setup.points[index] | sizes
        campaign = Campaign(model.simulator, setup.identity, [point], trials, plan.seed, TIMING_TRIALS)
        jobs = plan.jobs if trials.stop > TIMING_TRIALS else 1
        [finished] = campaign.run(jobs, client, model.memory(point))
        read.update(finished.read)
        return finished.outcomes, finished.seconds

    def advance(index: int) -> None:
        refinements[index].advance()
        if refinements[index].is_done:
            journal.add(index, refinements.pop(index).record, inputs.as_text(read) if read else "")
            journal.checkpoint()

    for index, theory in enumerate(theories):
        if theory["status"] != "ok":
            journal.add(index, verdict.concluded(evidence(index).record, None), "")
    for index, (work, files) in journal.recall(setup.labelled, _saved_work).items():
        if index not in journal.finished and _settles(model, saved := evidence(index, *work)):
            journal.add(index, verdict.concluded(saved.record, None), files)

    waiting = [index for index in range(len(theories)) if index not in journal.finished]
    refinements: dict[int, Refinement] = {}
    is_remote = waiting and plan.scheduler is not None
    with (
        setup.running(),
        workers.connection(plan.scheduler) if is_remote else contextlib.nullcontext() as client,
    ):
        for index in waiting:
            point, runner = setup.labelled[index], functools.partial(run, index)
            refinements[index] = Refinement(
                model, point, theories[index], plan, settings, len(theories), runner
            )
            advance(index)
        if (seconds := sum(each.seconds_left for each in refinements.values())) > _WORTH_SAYING:
            print(f"symrep: this should take about {effort.duration(seconds)} of one core", file=sys.stderr)
        while refinements:
            advance(next(iter(refinements)))
    return journal.records(), setup.origin


def _saved_work(cells: Cells) -> tuple[list[Rung], int]:
    return from_fields(cells), int(float(cells.get(DRAWS) or 0))


def _settles(model: Simulable, saved: Evidence) -> bool:
    """The theory, or the number of points, may have changed since the trials were run."""
    return not (
        verdict.fault(model, saved.record, saved.comparisons) or verdict.too_coarse(model, saved.record)
    )
