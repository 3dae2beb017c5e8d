"""Where trials run: in this process, in worker processes, or on a Dask cluster."""

from __future__ import annotations  # or the types of a task would be sent with it

import contextlib
import functools
import importlib
import io
import logging
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import Any, NamedTuple

import cloudpickle
import loky
import numpy as np
import scipy.linalg  # noqa: F401  (its BLAS must be loaded before threads are limited)
from threadpoolctl import threadpool_limits

from symrep.errors import InputError, UnsolvedError
from symrep.native import cache
from symrep.parameters import Record
from symrep.study.campaigns import memory
from symrep.study.campaigns.controls import as_numbers
from symrep.study.campaigns.simulable import Simulator
from symrep.study.identity import inputs, sources
from symrep.study.identity.fingerprint import Fingerprint
from symrep.version import __version__

Outcome = dict[str, float] | str  # what one data set measured, or why it has no estimate

_CONNECT_SECONDS = 10
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Pool(NamedTuple):
    executor: Executor
    size: Callable[[], int]  # workers come and go on a cluster
    memory: float  # bytes for one trial


class BatchResults(NamedTuple):
    outcomes: list[Outcome]
    seconds: float  # that a trial took. The first, which may have been compiling, counts only if it is alone
    read: inputs.Inputs


def stream(point: Record, seed: int, trial: int) -> np.random.Generator:
    """A trial's random numbers depend on the seed, the point and the trial's number, and on nothing else."""
    place = int(cache.digest(sorted((name, float(value)) for name, value in point.items())), 16)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(place, trial)))


def run(
    simulator: Simulator, identity: Fingerprint | None, point: Record, seed: int, trials: range
) -> BatchResults:
    outcomes: list[Outcome] = []
    with inputs.watching(identity.digest if identity else None) as read:
        for trial in trials:
            if trial in trials[:2]:
                started = time.perf_counter()
            try:
                outcomes.append(as_numbers(simulator(dict(point), stream(point, seed, trial))))
            except UnsolvedError as cause:
                outcomes.append(str(cause))
        seconds = (time.perf_counter() - started) / max(1, len(trials) - 1)
    return BatchResults(outcomes, seconds, read)


def task(simulator: Simulator, identity: Fingerprint | None) -> Callable[..., BatchResults | str]:
    """`run`, for a worker. It returns a text instead if the worker cannot be trusted to give the same numbers.

    Every batch is checked, since workers join a cluster at any time.
    """
    try:
        pickled, version = _pickled((simulator, identity)), __version__
    except Exception as error:  # pickling runs the user's code, which may raise anything
        raise InputError(f"the simulator cannot be sent to workers ({error}); use one job") from error
    modules = tuple(identity.modules.items()) if identity else ()

    # A nested function is sent with its code, so this one runs whichever symrep the worker has, or none.
    def checked(point: Record, seed: int, trials: range) -> BatchResults | str:
        try:
            theirs = importlib.import_module("symrep").__version__
        except ImportError:
            return f"a worker has no symrep: install version {version} on each"
        if theirs != version:
            return (
                f"a worker has symrep {theirs}, and this is {version}: install it on each, and restart them"
            )
        return importlib.import_module(__name__).run_pickled(pickled, modules, point, seed, trials)

    return checked


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        """A user's class is sent with its members, and in Python 3.11 a cached property holds a lock."""
        if type(thing) is functools.cached_property:
            return functools.cached_property, (thing.func,), {"attrname": thing.attrname}
        return super().reducer_override(thing)


def _pickled(thing: Any) -> bytes:
    _Pickler(buffer := io.BytesIO()).dump(thing)
    return buffer.getvalue()


def run_pickled(
    pickled: bytes, modules: Iterable[tuple[str, str | None]], point: Record, seed: int, trials: range
) -> BatchResults | str:
    for name, digest in modules:
        if sources.loaded_digest(name) not in (digest, None):
            return f"a worker has another version of the module {name}: update it on each, and restart them"
    try:
        simulator, identity = _unpickled(pickled, threading.get_ident())
    except (ImportError, AttributeError) as error:
        return f"a worker cannot load the simulator: {error}"
    return run(simulator, identity, point, seed, trials)


@functools.lru_cache(maxsize=256)
def _unpickled(pickled: bytes, thread: int) -> tuple[Simulator, Fingerprint | None]:
    """A copy for each thread, since kernels own scratch space."""
    loaded = pickle.loads(pickled)
    threadpool_limits(1)
    return loaded


@contextlib.contextmanager
def processes(count: int, identity: Fingerprint | None) -> Iterator[Pool]:
    """Workers that never import the user's script, and that linger a little for the next campaign."""
    environment = dict.fromkeys(_THREAD_LIMITS, "1") | {"SYMREP_CACHE": os.fspath(cache.folder().absolute())}
    # Lingering workers are replaced when their environment differs, as it must if they hold outdated modules.
    environment["SYMREP_WORKERS"] = cache.digest(identity and identity.modules, sys.path, os.getcwd())
    # Ctrl-C reaches the workers too, but it is for this process to stop them. They start with it ignored.
    with _ignoring_ctrl_c():
        executor = loky.get_reusable_executor(count, timeout=30, env=environment)
        executor.submit(int)  # starts them
    try:
        yield Pool(executor, lambda: count, memory.for_one_process())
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
def connection(scheduler: Any) -> Iterator[Any]:
    """A Dask client, for an address, a Dask cluster or a Dask client."""
    try:
        import distributed
    except ImportError:
        raise InputError('a scheduler needs Dask: pip install "dask[distributed]"') from None
    if isinstance(scheduler, distributed.Client):
        yield scheduler
        return
    # Dask logs the tracebacks of a lost connection, which `cluster` reports.
    with distributed.utils.silence_logging_cmgr(logging.CRITICAL):
        try:
            client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
        with client:
            yield client


@contextlib.contextmanager
def cluster(scheduler: Any) -> Iterator[Pool]:
    """Dask reruns the trials of a lost worker."""
    with connection(scheduler) as client, contextlib.ExitStack() as stack:
        import distributed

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
