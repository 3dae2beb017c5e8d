"""A notice at the terminal once numba has been compiling for a while, through its public event API."""

import sys
import time

from numba.core import event

_PATIENCE = 3.0  # seconds


class _Notice(event.Listener):
    def __init__(self) -> None:
        self._due: float | None = None

    def on_start(self, started: event.Event) -> None:
        self._due = self._due or time.monotonic() + _PATIENCE
        if time.monotonic() > self._due:
            print("symrep: compiling; this is cached, so only the first run waits", file=sys.stderr)
            self._due = float("inf")

    def on_end(self, ended: event.Event) -> None:
        pass


def announce() -> None:
    event.register("numba:compile", _Notice())
