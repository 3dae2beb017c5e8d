"""Many trials at many points, run in batches. How they are batched never changes a number."""

import contextlib
import math
import multiprocessing
import statistics
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, NamedTuple

import loky

from symrep.errors import InputError
from symrep.parameters import Record
from symrep.study.campaigns import memory, workers
from symrep.study.campaigns.simulable import Simulator
from symrep.study.campaigns.workers import Outcome
from symrep.study.identity.fingerprint import Fingerprint
from symrep.study.identity.inputs import Inputs
from symrep.study.progress import progress

_BATCH_SECONDS = 0.25
_START_UP_SECONDS = 2.0  # what worker processes take to import and to load their kernels
_COMPILE_SECONDS = 10.0  # what the very first trial may spend on compiling
_BYTES_PER_OUTCOME = 1000

Batch = tuple[int, range]


class TooLargeError(InputError):
    """A simulation would not fit in memory."""


class Finished(NamedTuple):
    place: int  # of the point, in the campaign's list
    outcomes: list[Outcome]  # in the order of the trials
    read: Inputs  # the files that the simulator has read
    seconds: float  # of one trial


class Campaign:
    """The same `trials` at each point. In batches of at least 2, no trial is timed while it compiles."""

    def __init__(
        self,
        simulator: Simulator,
        identity: Fingerprint | None,
        points: Sequence[Record],
        trials: range,
        seed: int,
        least_batch: int = 1,
    ) -> None:
        self._simulator, self._points, self._trials, self._seed = simulator, points, trials, seed
        self._identity, self._least_batch = identity, least_batch
        self._read: Inputs = {}
        self._assigned = 0  # how many trials have been put in a batch, counting through all the points
        self._total = len(points) * len(trials)
        self._outcomes: dict[int, dict[int, Outcome]] = {}
        self._seconds: dict[int, float] = {}  # of one trial in each point's last batch
        self._timings: dict[int, list[float]] = {}  # and in all its batches

    def run(self, jobs: int | None, scheduler: Any, needed: float) -> Generator[Finished, None, None]:
        """Yields each point as it finishes. A trial takes `needed` bytes."""
        if not self._points:
            return
        with contextlib.ExitStack() as stack:
            count = len(self._trials)
            require(count * _BYTES_PER_OUTCOME, memory.for_one_process(), f"{count:,} trials")
            if scheduler is None:
                require(needed, memory.for_one_process(), "one simulated data set")
                batches = self._on_this_machine(jobs, max(1, int(memory.shared() // max(needed, 1))), stack)
            else:
                pool = stack.enter_context(workers.cluster(scheduler))
                require(needed, pool.memory, "one simulated data set")
                batches = self._on_pool(pool, workers.task(self._simulator, self._identity))
            advance = stack.enter_context(progress(self._total, "data set"))
            for (index, trials), (outcomes, seconds, read) in batches:
                self._read |= read
                self._seconds[index] = seconds
                self._timings.setdefault(index, []).append(seconds)
                gathered = self._outcomes.setdefault(index, {})
                gathered.update(zip(trials, outcomes, strict=True))
                advance(len(trials))
                if len(gathered) == count:
                    in_order = [gathered[trial] for trial in self._trials]
                    yield Finished(index, in_order, self._read, statistics.median(self._timings.pop(index)))
                    del self._outcomes[index]

    def _on_this_machine(self, jobs: int | None, most: int, stack: contextlib.ExitStack) -> Iterator[Any]:
        """Unless `jobs` is given, trials run in this process until workers would save more than they take to start.

        `most` is how many trials fit in memory at once.
        """
        count = min(jobs or loky.cpu_count(), most, self._total)
        if multiprocessing.current_process().daemon:  # itself a worker, which may not start others
            count = 1
        saving = math.inf if jobs else 0.0
        while self._assigned < self._total:
            if count > 1 and saving > _START_UP_SECONDS:
                try:
                    task = workers.task(self._simulator, self._identity)
                except InputError:
                    if jobs:
                        raise
                    count = 1
                else:
                    pool = stack.enter_context(workers.processes(count, self._identity))
                    yield from self._on_pool(pool, task)
                    return
            index, trials = batch = self._next_batch(1)
            results = workers.run(self._simulator, self._identity, self._points[index], self._seed, trials)
            yield batch, results
            left = self._total - self._assigned
            saving = (results.seconds - _COMPILE_SECONDS * (self._assigned == 1)) * (
                left - math.ceil(left / count)
            )

    def _on_pool(self, pool: workers.Pool, task: Callable[..., Any]) -> Iterator[Any]:
        running: dict[Future[Any], Batch] = {}
        while self._assigned < self._total or running:
            size = pool.size()
            while self._assigned < self._total and len(running) < 2 * size:
                index, trials = batch = self._next_batch(size)
                running[pool.executor.submit(task, self._points[index], self._seed, trials)] = batch
            wait(running, timeout=1.0, return_when=FIRST_COMPLETED)
            # What succeeded is handed over first, since a failure ends the campaign.
            for future in sorted(filter(Future.done, running), key=_has_failed):
                if isinstance(results := future.result(), str):
                    raise InputError(results)
                yield running.pop(future), results

    def _next_batch(self, worker_count: int) -> Batch:
        index, first = divmod(self._assigned, len(self._trials))
        # A point's first trial goes alone, to time it; the very first may have been compiling.
        seconds = self._seconds.get(index, math.inf) if self._assigned > 1 else math.inf
        count = min(int(_BATCH_SECONDS / max(seconds, 1e-6)), (self._total - self._assigned) // worker_count)
        trials = self._trials[first : first + max(count, self._least_batch)]
        self._assigned += len(trials)
        return index, trials


def _has_failed(future: Future[Any]) -> bool:
    return future.cancelled() or future.exception() is not None or isinstance(future.result(), str)


def require(needed: float, available: float, what: str) -> None:
    if needed > available:
        raise TooLargeError(
            f"{what} would need about {needed / 1e9:.3g} GB of memory, "
            f"and {available / 1e9:.3g} GB is available"
        )
