"""A campaign's finished points, saved as they come so that a rerun can complete it."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from symrep.errors import InputError
from symrep.parameters import Record
from symrep.study.campaigns import store
from symrep.study.identity import inputs
from symrep.tables import output

FILES = "simulator_files"
_OF_THE_THEORY = ("start", "draws")  # settings that change no simulated number
# Each save rewrites the file. Beyond the first second of that, it may take this share of the campaign's time.
_FREE_SECONDS, _SAVING_SHARE = 1.0, 0.05


Measurements = TypeVar("Measurements")


class Journal:
    """Finished records by the index of their point. With no path, they are kept in memory only."""

    def __init__(
        self, path: str | os.PathLike[str] | None, parameters: Sequence[str], origin: Record
    ) -> None:
        self.finished: dict[int, Record] = {}
        self._files: dict[int, Record] = {}
        self._path = None if path is None else output.destination(path, output.TABLE_EXTENSIONS, adding=True)
        self._origin = origin
        # With "resolution", a record that has one is never taken for a plain one with as many trials.
        names = dict.fromkeys([*parameters, *origin, "resolution"])
        self._names = [name for name in names if name not in _OF_THE_THEORY]
        self._saved = 0
        self._started, self._seconds_saving = time.monotonic(), 0.0
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None

    def recall(
        self, points: Sequence[Record], parse: Callable[[store.Cells], Measurements]
    ) -> dict[int, tuple[Measurements, str]]:
        """What has been measured at these points already, and from which files. `parse` may raise ValueError."""
        if self._path is None:
            return {}
        saved = store.read(self._path)
        # Version 0.1.0 kept an unfinished campaign's points in a file beside its output.
        with contextlib.suppress(InputError):
            saved = store.read(self._path.with_suffix(".partial" + self._path.suffix)) + saved
        key = store.Key(self._names, points[0] | self._origin)
        wanted = [key(point | self._origin) for point in points]
        matching = set(wanted)
        ours = [store.cells(record) for record in saved if key(record) in matching]
        fresh = {"", *filter(inputs.are_unchanged, {cells.get(FILES, "") for cells in ours})}
        found = {}
        for cells in ours:
            if cells.get("status") == "ok" and cells.get(FILES, "") in fresh:
                with contextlib.suppress(ValueError):  # a damaged record is computed again
                    found[key(cells)] = parse(cells), cells.get(FILES, "")
        return {index: found[point] for index, point in enumerate(wanted) if point in found}

    def add(self, index: int, record: Record, files: str) -> None:
        with self._lock:
            self.finished[index] = record
            self._files[index] = {FILES: files} if files else {}

    def records(self) -> list[Record]:
        """In the order of the points, each with the same names."""
        names = output.names([self.finished[index] for index in sorted(self.finished)])
        return [{name: self.finished[index].get(name) for name in names} for index in sorted(self.finished)]

    def checkpoint(self) -> None:
        """Save now or, if saving has been taking too long, in a while, even if a trial is then running."""
        if self._path is None or output.is_stream(self._path):
            return
        due = self._started + (self._seconds_saving - _FREE_SECONDS) / _SAVING_SHARE
        if (wait := due - time.monotonic()) <= 0:
            self._save()
            return
        with self._lock:
            if self._timer is None:
                self._timer = threading.Timer(wait, self._save_in_the_background)
                self._timer.start()

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        if timer := self._timer:
            timer.cancel()
        self._save()

    def _save_in_the_background(self) -> None:
        with self._lock, contextlib.suppress(InputError):  # the last save reports a fault that persists
            self._timer = None
            self._save()

    def _save(self) -> None:
        with self._lock:
            if self._path and len(self.finished) > self._saved:
                started, points = time.monotonic(), zip(sorted(self.finished), self.records(), strict=True)
                records = [record | self._origin | self._files[index] for index, record in points]
                store.add(self._path, records, [*self._names, *_OF_THE_THEORY, FILES])
                self._saved = len(records)
                self._seconds_saving += time.monotonic() - started
