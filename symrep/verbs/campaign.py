"""Many trials at many points, dealt out in batches. How they are dealt never changes a number."""

import contextlib
import math
import multiprocessing
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

import cloudpickle
import loky
from threadpoolctl import threadpool_limits

from symrep.errors import InputError
from symrep.parameters import Record
from symrep.verbs import workers
from symrep.verbs.progress import progress
from symrep.verbs.workers import Outcome, Simulator

_BATCH_SECONDS = 0.25
_START_UP_SECONDS = 2.0  # what worker processes take to import and to load their kernels
_COMPILE_SECONDS = 10.0  # what the very first trial may spend on compiling
_BYTES_PER_OUTCOME = 1000

Finished = tuple[int, list[Outcome]]  # a point's index, and its outcomes in the order of the trials
Batch = tuple[int, range]


class Campaign:
    def __init__(self, simulator: Simulator, points: Sequence[Record], trials: int, seed: int) -> None:
        self._simulator, self._points, self._trials, self._seed = simulator, points, trials, seed
        self._dealt = 0  # trials are numbered through all points
        self._total = len(points) * trials
        self._outcomes: dict[int, dict[int, Outcome]] = {}
        self._seconds: dict[int, float] = {}  # of one trial at each point

    def run(self, jobs: int | None, scheduler: Any, memory: float) -> Generator[Finished | None, None, None]:
        """Yields after each batch: its point if now finished, else None. A trial needs `memory` bytes."""
        if not self._points:
            return
        with contextlib.ExitStack() as stack:
            # BLAS rounds differently with each number of threads.
            stack.enter_context(threadpool_limits(1))
            _require(self._trials * _BYTES_PER_OUTCOME, workers.free_memory(), f"{self._trials:,} trials")
            if scheduler is None:
                free = workers.free_memory()
                _require(memory, free, "one simulated data set")
                batches = self._on_this_machine(jobs, int(free // max(memory, 1)), stack)
            else:
                pool = stack.enter_context(workers.cluster(scheduler))
                _require(memory, pool.memory, "one simulated data set")
                batches = self._on_pool(pool, self._pickled())
            advance = stack.enter_context(progress(self._total, "data set"))
            for (index, trials), (outcomes, seconds) in batches:
                self._seconds[index] = seconds
                gathered = self._outcomes.setdefault(index, {})
                gathered.update(zip(trials, outcomes, strict=True))
                advance(len(trials))
                if len(gathered) < self._trials:
                    yield None
                else:
                    yield index, [gathered[trial] for trial in range(self._trials)]
                    del self._outcomes[index]

    def _on_this_machine(self, jobs: int | None, room: int, stack: contextlib.ExitStack) -> Iterator[Any]:
        """Unless `jobs` is given, start here, and call in workers once they would pay for their start-up."""
        count = min(jobs or loky.cpu_count(), room, self._total)
        if multiprocessing.current_process().daemon:  # itself a worker, which may not start others
            count = 1
        saving = math.inf if jobs else 0.0
        while self._dealt < self._total:
            if count > 1 and saving > _START_UP_SECONDS:
                try:
                    simulator = self._pickled()
                except InputError:
                    if jobs:
                        raise
                    count = 1
                else:
                    yield from self._on_pool(stack.enter_context(workers.processes(count)), simulator)
                    return
            index, trials = batch = self._deal(1)
            outcomes, seconds = workers.run(self._simulator, self._points[index], self._seed, trials)
            yield batch, (outcomes, seconds)
            left = self._total - self._dealt
            saving = (seconds - _COMPILE_SECONDS * (self._dealt == 1)) * (left - math.ceil(left / count))

    def _on_pool(self, pool: workers.Pool, simulator: bytes) -> Iterator[Any]:
        running: dict[Future[Any], Batch] = {}
        while self._dealt < self._total or running:
            size = pool.size()
            while self._dealt < self._total and len(running) < 2 * size:
                index, trials = batch = self._deal(size)
                arguments = (simulator, self._points[index], self._seed, trials)
                running[pool.executor.submit(workers.run_pickled, *arguments)] = batch
            wait(running, timeout=1.0, return_when=FIRST_COMPLETED)
            for future in [future for future in running if future.done()]:
                yield running.pop(future), future.result()

    def _deal(self, among: int) -> Batch:
        index, first = divmod(self._dealt, self._trials)
        # A point's first trial goes alone, to time it; the very first may have been compiling.
        seconds = self._seconds.get(index, math.inf) if self._dealt > 1 else math.inf
        count = max(1, min(int(_BATCH_SECONDS / max(seconds, 1e-6)), (self._total - self._dealt) // among))
        trials = range(first, min(first + count, self._trials))
        self._dealt += len(trials)
        return index, trials

    def _pickled(self) -> bytes:
        try:
            return bytes(cloudpickle.dumps(self._simulator))
        except Exception as error:  # pickling runs the user's code, which may raise anything
            raise InputError(f"the simulator cannot be sent to workers ({error}); use one job") from error


def _require(needed: float, available: float, what: str) -> None:
    if needed > available:
        raise InputError(
            f"{what} would need about {needed / 1e9:.3g} GB of memory, "
            f"and {available / 1e9:.3g} GB is available"
        )
