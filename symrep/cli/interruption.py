"""Ctrl-C ends the command promptly and quietly, whatever it is doing.

Python raises KeyboardInterrupt only between its own instructions, so not while machine code runs, and LLVM's
callbacks into Python swallow it. So a thread also hears of the signal, and ends the process unless it soon ends.
"""

import os
import signal
import socket
import sys
import threading
import time
from typing import Any

_GRACE_SECONDS = 1.5  # to save finished points and stop the workers

received: list[int] = []  # the signals so far
_announced = threading.Lock()


def watch() -> None:
    listener, speaker = socket.socketpair()
    speaker.setblocking(False)
    signal.set_wakeup_fd(speaker.fileno())
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    threading.Thread(target=_exit_after_grace, args=(listener, speaker), daemon=True).start()


def announce() -> int:
    """Says that the command was interrupted, once, and gives the exit status."""
    if _announced.acquire(blocking=False):
        print("\nsymrep: interrupted", file=sys.stderr, flush=True)
    return 128 + received[0]


def _interrupt(number: int, frame: Any) -> None:
    received.append(number)
    sys.unraisablehook = lambda unraisable: None
    for repeated in (signal.SIGINT, signal.SIGTERM):
        signal.signal(repeated, signal.SIG_IGN)
    raise KeyboardInterrupt


def _exit_after_grace(listener: socket.socket, speaker: socket.socket) -> None:
    """`speaker` is passed only to keep it open."""
    while (number := listener.recv(1)[0]) not in (signal.SIGINT, signal.SIGTERM):
        pass
    received.append(number)
    time.sleep(_GRACE_SECONDS)
    os._exit(announce())
