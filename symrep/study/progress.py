"""Progress on standard error, for work that turns out to be long."""

import contextlib
import contextvars
import sys
import time
from collections.abc import Callable, Iterator

_PATIENCE = 2.0  # seconds
_is_nested = contextvars.ContextVar("is_nested", default=False)


@contextlib.contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each number of units finished. Only the outermost work is shown."""
    started, done = time.monotonic(), 0
    bar, is_shown = None, not _is_nested.get()

    def advance(count: int) -> None:
        nonlocal bar, done
        done += count
        if bar is not None:
            bar.update(count)
        elif is_shown and done < total and time.monotonic() - started > _PATIENCE:
            from tqdm import tqdm

            # A log file gets an update every few seconds, not several a second.
            interval = 0.2 if sys.stderr.isatty() else 5.0
            bar = tqdm(total=total, initial=done, unit=f" {unit}s", mininterval=interval, leave=False)

    token = _is_nested.set(True)
    try:
        yield advance
    finally:
        _is_nested.reset(token)
        if bar is not None:
            bar.close()
