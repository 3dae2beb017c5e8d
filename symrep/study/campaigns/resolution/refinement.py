"""Raising one point's trials, size and draws until its theory is judged, or until that is seen to cost too much."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from symrep.errors import InputError
from symrep.parameters import Record
from symrep.study.campaigns import verdict
from symrep.study.campaigns.advice import NO_SCALE, advice
from symrep.study.campaigns.campaign import TooLargeError
from symrep.study.campaigns.plan import PILOT_TRIALS, Plan
from symrep.study.campaigns.resolution import effort
from symrep.study.campaigns.resolution.ladder import RATIO, Ladder, Sizes, label
from symrep.study.campaigns.resolution.limit import Evidence
from symrep.study.campaigns.resolution.rung import Sample
from symrep.study.campaigns.simulable import Simulable
from symrep.study.campaigns.workers import Outcome
from symrep.study.solve import Settings, predictions
from symrep.tables import records

# Runs these trials at these sizes, and gives their outcomes and the seconds that one took.
Runner = Callable[[Sizes, range], tuple[list[Outcome], float]]

DRAWS = "theory_draws"  # the field that says to how many a sampled theory's were raised
TIMING_TRIALS = 2  # the first may be compiling
_GROWTH, _LARGEST_STAGE = 4, 100_000  # of the trials at one size, between two looks at the results
_MOST_TRIALS = 1e15
_FIRST_DRAWS, _MOST_DRAWS = 4096, 10**9
_HIGHEST_STEP = 12


class Stop(Exception):
    """The point cannot be judged, for the reason given."""


class Stage(NamedTuple):
    steps: range  # of the ladder
    trials: Mapping[int, float]  # by step: all that are expected to be needed


class Refinement:
    """`record` is the verdict so far, and final once `is_done`. `point` is as a user would give it."""

    def __init__(
        self,
        model: Simulable,
        point: Record,
        theory: Record,
        plan: Plan,
        settings: Settings,
        points: int,
        run: Runner,
    ) -> None:
        self._model, self._point, self._theory, self._points = model, point, theory, points
        self._plan, self._settings, self._run = plan, settings, run
        self._ladder = Ladder(model, point, settings)
        self._samples: dict[int, Sample] = {}
        self._theory_seconds = 0.0
        self._steps = self._ladder.first
        self._stage = Stage(self._steps, dict.fromkeys(self._steps, plan.trials))
        self.record: Record = {}
        self.is_done = False

    def advance(self) -> None:
        """Run one stage, the first of which is the pilot, and plan the next."""
        try:
            self._run_stage()
            self._stage = self._next_stage()
            if not self.is_done:
                self._check_budget()
        except Stop as cause:
            self._finish(self._evidence().record, str(cause))

    @property
    def seconds_left(self) -> float:
        """At a size that has not been timed, a trial's cost is taken to keep growing as it has."""
        total, seconds, growth = 0.0, 0.0, 1.0
        for step in sorted({*self._samples, *self._stage.trials}):
            sample = self._sample(step)
            if sample.trials and seconds:
                growth = min(max(sample.seconds / seconds, 1.0), RATIO**3)
            seconds = sample.seconds if sample.trials else growth * seconds
            total += seconds * max(0, self._stage.trials.get(step, 0) - sample.trials)
        return total

    def _sample(self, step: int) -> Sample:
        return self._samples.setdefault(step, Sample(self._ladder.sizes(step)))

    def _evidence(self) -> Evidence:
        samples = [sample for sample in map(self._sample, self._steps) if sample.trials]
        rungs = [sample.rung(self._model.may_be_binary) for sample in samples]
        return Evidence(self._model, self._theory, rungs, self._plan.resolution or 0, self._points)

    def _finish(self, record: Record, remedy: str | None) -> None:
        self.record, self.is_done = verdict.concluded(record, remedy), True

    # Running.

    def _run_stage(self) -> None:
        while (refused := self._run_sizes()) is not None:
            self._steps = range(refused + 1, refused + 1 + len(self._steps))
            self._stage = self._climb_to(self._steps)
        self._steps = self._stage.steps

    def _run_sizes(self) -> int | None:
        """Stops at a size below the user's that the simulator refuses, if there is one, and gives its step."""
        for step in self._stage.steps:
            sample = self._sample(step)
            most = max(self._plan.trials, min(_GROWTH * sample.trials, sample.trials + _LARGEST_STAGE))
            try:
                if not sample.trials:
                    self._run_until(sample, TIMING_TRIALS)
                    self._check_budget()
                self._run_until(sample, math.ceil(min(self._stage.trials[step], most)))
            except TooLargeError as error:
                if step <= 0:
                    raise
                raise Stop(f"too coarse to judge without {label(sample.sizes)}, where {error}") from None
            except InputError as error:
                if step < 0:
                    return step
                raise InputError(f"at {label(sample.sizes)}, {error}") if step else error from error.__cause__
        return None

    def _run_until(self, sample: Sample, trials: int) -> None:
        if trials > sample.trials:
            sample.add(*self._run(sample.sizes, range(sample.trials, trials)))

    def _check_budget(self, theory_seconds: float = 0.0) -> None:
        spent = self._theory_seconds + sum(x.seconds * x.trials for x in self._samples.values())
        if (total := spent + self.seconds_left + theory_seconds) > self._plan.budget:
            samples = [self._sample(step) for step in self._stage.steps]
            trials = sum(
                max(self._stage.trials[step], self._sample(step).trials) for step in self._stage.steps
            )
            is_planned = all(sample.trials >= self._plan.trials for sample in samples)
            sizes = f" up to {label(samples[-1].sizes)}" if samples[-1].sizes else ""
            raise Stop(
                f"a resolution of {self._plan.resolution:g} would take {'about' if is_planned else 'at least'} "
                f"{effort.roughly(trials):,.0f} trials{sizes}, and {effort.duration(total)} of one core. The budget "
                f"is {self._plan.budget:g} seconds: raise it to {effort.budget_for(total)}, or ask for less"
            )

    # Planning.

    def _next_stage(self) -> Stage:
        evidence = self._evidence()
        if (status := self._failures()) and not self._failures_are_fading():
            self._finish(evidence.record | {"status": status}, None)
        elif status or self._is_undefined_when_small(evidence):
            return self._climb()
        elif fault := verdict.fault(self._model, evidence.record, evidence.comparisons):
            self._finish(evidence.record | {"status": fault.status}, fault.remedy)
        elif needed := verdict.too_coarse(self._model, evidence.record):
            return self._sharpening(evidence, needed)
        else:
            self._finish(evidence.record, None)
        return self._stage

    def _failures(self) -> str | None:
        """Data sets with no estimate bias the mean. That at the smallest size is within the bound on truncation."""
        for step in reversed(self._steps[-2:]):
            if (sample := self._sample(step)).failures:
                place = f" at {label(sample.sizes)}" if sample.sizes else ""
                return f"in {sample.failures} of {sample.trials} data sets{place}, {sample.cause}"
        return None

    def _failures_are_fading(self) -> bool:
        shares = [sample.failures / sample.trials for sample in map(self._sample, self._steps)]
        return len(shares) > 1 and shares[-1] < shares[-2] / 2

    def _is_undefined_when_small(self, evidence: Evidence) -> bool:
        names = [name for name in self._model.headline or self._theory if self._theory.get(name) is not None]
        return any(name not in evidence.limits and evidence.rungs[-1].mean(name).trials > 1 for name in names)

    def _sharpening(self, evidence: Evidence, needed: Mapping[str, float]) -> Stage:
        """The stage that should bring each coarse result within the tolerance that it needs."""
        subject, comparisons = f"too coarse to judge {', '.join(needed)}", evidence.comparisons
        if not all(_is_within_reach(evidence, name, tolerance) for name, tolerance in needed.items()):
            raise Stop(advice(self._model, self._theory, comparisons, needed, evidence.rungs[-1].trials))
        if unbounded := [name for name in needed if comparisons[name].allowance == math.inf]:
            if not all(map(self._is_bounded_higher, unbounded)):
                raise Stop(f"{subject}: the model sets no bound on the bias of {unbounded[0]} at any size")
            return self._climb()
        demands = [effort.demand(evidence, name, tolerance) for name, tolerance in needed.items()]
        if (factor := max(demand.draws for demand in demands)) > 1:
            return self._redraw(factor, subject)
        wanted = np.max([demand.trials for demand in demands], axis=0)
        if wanted.max() > _MOST_TRIALS:
            raise Stop(f"{subject}: it would take over {_MOST_TRIALS:.0e} trials; {NO_SCALE}")
        if any(demand.needs_larger_size for demand in demands):
            return self._climb(in_prospect=dict(zip(self._steps, wanted.tolist(), strict=True)))
        return Stage(self._steps, self._with_progress(wanted))

    def _with_progress(self, wanted: np.ndarray) -> dict[int, float]:
        """Each size that gets more trials gets enough to be worth the look, and some size always does."""
        done = np.array([self._sample(step).trials for step in self._steps])
        grows = wanted > done if (wanted > done).any() else True
        least = done + np.maximum(PILOT_TRIALS, done // 10)
        return dict(zip(self._steps, np.where(grows, np.maximum(wanted, least), done).tolist(), strict=True))

    def _climb(self, in_prospect: Mapping[int, float] | None = None) -> Stage:
        """`in_prospect` are trials whose cost lies ahead too, so that no size is tried in vain."""
        stage = self._climb_to(range(self._steps.start + 1, self._steps.stop + 1))
        self._stage = Stage(stage.steps, {**stage.trials, **(in_prospect or {})})
        self._check_budget()
        return stage

    def _climb_to(self, steps: range) -> Stage:
        if steps[-1] > _HIGHEST_STEP or not self._ladder.allows(steps[-1]):
            largest = label(self._ladder.sizes(steps[-2]))
            raise Stop(f"the bias is not settled by {largest}, and the size cannot be raised {RATIO}-fold")
        return Stage(steps, dict.fromkeys(steps, self._plan.trials))

    def _is_bounded_higher(self, name: str) -> bool:
        higher = (self._ladder.sizes(step) for step in range(self._steps.stop, self._steps.stop + 4))
        return any(self._model.allowance(self._theory | sizes).get(name, 0) < math.inf for sizes in higher)

    def _redraw(self, factor: float, subject: str) -> Stage:
        """Solve a sampled theory again, with `factor` times the draws. It is timed on few of them first."""
        self._stage = Stage(self._steps, dict.fromkeys(self._steps, self._plan.trials))
        self._check_budget(theory_seconds=factor * self._theory_seconds)
        drawn = self._theory.get(DRAWS)
        draws = (
            math.ceil(factor / effort.MARGIN**2 * drawn) if drawn else self._settings.draws or _FIRST_DRAWS
        )
        if draws > _MOST_DRAWS:
            raise Stop(f"{subject}: the theory would need over {_MOST_DRAWS:,} draws")
        started = time.perf_counter()
        try:
            self._theory = redrawn(self._model, self._point, self._settings, draws)
        except InputError as error:
            raise Stop(f"{subject}: the theory needs {draws:,} draws, but {error}") from None
        self._theory_seconds = time.perf_counter() - started
        return self._stage


def redrawn(model: Simulable, point: Record, settings: Settings, draws: int) -> Record:
    settings = Settings.checked(settings.start, draws, settings.seed)
    [theory] = records.rows(predictions(model, model.points(point, simulating=True), settings))
    return theory | {DRAWS: draws}


def _is_within_reach(evidence: Evidence, name: str, tolerance: float) -> bool:
    """With no size to raise, the model's allowance stays, and must leave room for the sampling error."""
    if name not in evidence.comparisons or not tolerance:
        return False
    return evidence.is_extrapolated or evidence.comparisons[name].allowance < effort.MARGIN * tolerance
