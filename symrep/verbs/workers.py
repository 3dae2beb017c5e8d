"""Where trials run: in this process, in worker processes, or on a Dask cluster."""

import contextlib
import functools
import logging
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, NamedTuple

import loky
import numpy as np
import psutil
import scipy.linalg  # noqa: F401  (its BLAS must be loaded before threads are limited)
from threadpoolctl import threadpool_limits

from symrep import cache
from symrep.errors import InputError, UnsolvedError
from symrep.parameters import Record

Simulator = Callable[[Record, np.random.Generator], Mapping[str, float]]
Outcome = dict[str, float] | str  # what one data set measured, or why it has no estimate

_CONNECT_SECONDS = 10
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Pool(NamedTuple):
    executor: Executor
    size: Callable[[], int]  # workers come and go on a cluster
    memory: float  # bytes for one trial


def run(simulator: Simulator, point: Record, seed: int, trials: range) -> tuple[list[Outcome], float]:
    """The outcomes of some trials, and the seconds that the last one took.

    A trial's random stream depends on the seed, the point and the trial's number, and on nothing else.
    """
    identity = int(cache.digest(sorted((name, float(value)) for name, value in point.items())), 16)
    outcomes: list[Outcome] = []
    for trial in trials:
        started = time.perf_counter()
        rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(identity, trial)))
        try:
            outcomes.append({name: float(value) for name, value in simulator(dict(point), rng).items()})
        except UnsolvedError as cause:
            outcomes.append(str(cause))
    return outcomes, time.perf_counter() - started


def run_pickled(simulator: bytes, point: Record, seed: int, trials: range) -> tuple[list[Outcome], float]:
    return run(_unpickled(simulator, threading.get_ident()), point, seed, trials)


@functools.lru_cache(maxsize=256)
def _unpickled(simulator: bytes, thread: int) -> Simulator:
    """A copy for each thread, since kernels own scratch space."""
    loaded = pickle.loads(simulator)
    threadpool_limits(1)
    return loaded


@contextlib.contextmanager
def processes(count: int) -> Iterator[Pool]:
    """Workers that never import the user's script, and that linger a little for the next campaign."""
    environment = dict.fromkeys(_THREAD_LIMITS, "1") | {"SYMREP_CACHE": os.fspath(cache.folder().absolute())}
    # Ctrl-C reaches the workers too, but it is for this process to stop them. They inherit its deafness.
    with _ignoring_ctrl_c():
        executor = loky.get_reusable_executor(count, timeout=30, env=environment)
        executor.submit(int)  # starts them
    try:
        yield Pool(executor, lambda: count, free_memory())
    except BaseException as error:
        executor.shutdown(kill_workers=True)
        if isinstance(error, loky.process_executor.TerminatedWorkerError):
            raise UnsolvedError(
                "a worker process died, perhaps for lack of memory: try fewer jobs"
            ) from error
        raise


@contextlib.contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


@contextlib.contextmanager
def cluster(scheduler: Any) -> Iterator[Pool]:
    """`scheduler` is an address, a Dask cluster or a Dask client. Dask reruns the trials of a lost worker."""
    try:
        import distributed
    except ImportError:
        raise InputError('a scheduler needs Dask: pip install "dask[distributed]"') from None
    with contextlib.ExitStack() as stack:
        client = scheduler
        if not isinstance(scheduler, distributed.Client):
            # Dask logs the tracebacks of a lost connection, which is reported below.
            stack.enter_context(distributed.utils.silence_logging_cmgr(logging.CRITICAL))
            try:
                client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError, TypeError) as error:
                raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
            stack.enter_context(client)
        executor = client.get_executor(pure=False)
        stack.callback(executor.shutdown, wait=False)
        limits = [worker["memory_limit"] or np.inf for worker in client.scheduler_info()["workers"].values()]
        if not limits:
            print("symrep: waiting for the cluster to get a worker", file=sys.stderr)
        try:
            yield Pool(executor, lambda: max(1, sum(client.nthreads().values())), max(limits, default=np.inf))
        except (distributed.KilledWorker, distributed.CancelledError, OSError) as error:
            raise UnsolvedError(
                f"the cluster did not finish the campaign: {str(error) or 'connection lost'}"
            ) from error


def free_memory() -> float:
    """Bytes available on this machine, or within this container."""
    try:
        allowed = float(Path("/sys/fs/cgroup/memory.max").read_text())
    except (OSError, ValueError):
        allowed = np.inf
    return min(psutil.virtual_memory().available, allowed)
