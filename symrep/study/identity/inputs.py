"""The files that a user's code reads while it runs. What came of it is stale once one of them changes."""

import collections
import contextlib
import functools
import importlib.util
import json
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from typing import Any

from symrep.native import cache
from symrep.study.identity.sources import file_digest, is_library

Inputs = dict[str, str | None]  # a file or folder, as it was opened -> the digest of its content

_EVENTS = ("open", "os.listdir", "os.scandir")
_SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/")
_thread = threading.local()
# By reader, for the life of the process: code that keeps what it has read opens the file only once.
_read: dict[str, Inputs] = collections.defaultdict(dict)
_written: dict[str, set[str]] = collections.defaultdict(set)


@contextlib.contextmanager
def watching(reader: str | None) -> Iterator[Inputs]:
    """Gives a dict that afterwards holds all that the code called `reader` has read so far. None is not watched."""
    inputs: Inputs = {}
    if reader is None:
        yield inputs
        return
    _listen()
    opened: set[tuple[str, bool]] = set()
    outer, _thread.opened = getattr(_thread, "opened", None), opened
    try:
        yield inputs
    finally:
        _thread.opened = outer
        if outer is not None:
            outer |= opened
    # What it writes too, such as a log, is not an input.
    read, written = _read[reader], _written[reader]
    written.update(os.path.abspath(path) for path, is_written in opened if is_written)
    for path in filter(_is_input, {_source(path) for path, _ in opened}):
        if os.path.abspath(path) not in written:
            status = os.stat(path)
            read[path] = _kept_digest(path, status.st_ino, status.st_size, status.st_ctime_ns)
    inputs |= {path: digest for path, digest in read.copy().items() if os.path.abspath(path) not in written}


def as_text(inputs: Inputs) -> str:
    return json.dumps(inputs, sort_keys=True)


def are_unchanged(text: str) -> bool:
    """Whether each of the files in a saved `as_text` still has that content."""
    try:
        return all(x and _digest(path) == x for path, x in json.loads(text).items())
    except (ValueError, AttributeError):
        return False


@functools.cache
def _listen() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        is_watched = event in _EVENTS and getattr(_thread, "opened", None) is not None
        if not is_watched or isinstance(arguments[0], int):
            return
        path = os.fsdecode(arguments[0] or os.curdir)
        if event == "open":
            _thread.opened.add((path, bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))))
        elif not _is_importing():  # an import lists every folder in which it looks for a module
            _thread.opened.add((path, False))

    sys.addaudithook(note)


def _is_importing() -> bool:
    return any("importlib" in frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe()))


def _source(path: str) -> str:
    """A module that is imported may be read from its bytecode alone."""
    with contextlib.suppress(ValueError):
        return importlib.util.source_from_cache(path) if path.endswith(".pyc") else path
    return path


def _is_input(path: str) -> bool:
    whole = os.path.abspath(path) + os.sep * os.path.isdir(path)
    is_cached = "__pycache__" in whole or whole.startswith(os.path.join(cache.folder().absolute(), ""))
    is_stored = os.path.isfile(path) or os.path.isdir(path)
    return is_stored and not (is_cached or whole.startswith(_SYSTEM) or is_library(whole))


def _digest(path: str) -> str | None:
    """A hash of a file's content, or of the names in a folder."""
    if os.path.isfile(path):
        return file_digest(path)
    try:
        return cache.digest(sorted(os.listdir(path)))[:16]
    except OSError:
        return None


@functools.lru_cache(maxsize=1024)
def _kept_digest(path: str, *version: int) -> str | None:
    return _digest(path)
