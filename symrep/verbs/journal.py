"""A campaign's output file, kept up to date so that a rerun can complete it."""

import contextlib
import csv
import json
import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from symrep import output
from symrep.parameters import Record


class Journal:
    """Finished records by the index of their point. With no path, they are kept in memory only.

    A file that holds anything else is replaced only once the campaign is complete. Until then, finished
    points go to NAME.partial.csv or NAME.partial.json beside it.
    """

    def __init__(self, path: str | os.PathLike[str] | None, origin: Record) -> None:
        self.finished: dict[int, Record] = {}
        self._path = None if path is None else output.destination(path, output.TABLE_EXTENSIONS)
        self._working = self._path
        self._origin = origin
        self._saved = 0
        self._next_save = 0.0

    def recall(
        self, points: Sequence[Record], names: Sequence[str], validated: bool
    ) -> dict[int, dict[str, str]]:
        """The cells that an earlier run of the same campaign saved for these points, where it solved them."""
        if self._path is None:
            return {}

        def key(record: Mapping[str, Any]) -> tuple[str, ...]:
            return tuple(record.get(name, "") for name in (*names, *self._origin))

        wanted = {key(_cells(point | self._origin)): index for index, point in enumerate(points)}
        found: dict[int, dict[str, str]] = {}
        for path in (self._path, _partial(self._path)):
            saved = _read(path)
            ours = [row for row in saved if key(row) in wanted and ("agrees" in row) == validated]
            found |= {wanted[key(row)]: row for row in ours if row.get("status") == "ok"}
            if path == self._path and path.exists() and not 0 < len(ours) == len(saved):
                self._working = _partial(path)
        self._saved = len(found)
        return found

    def add(self, index: int, record: Record) -> None:
        self.finished[index] = record

    def records(self) -> list[Record]:
        """In the order of the points, each with the same names."""
        names = output.names([self.finished[index] for index in sorted(self.finished)])
        return [{name: self.finished[index].get(name) for name in names} for index in sorted(self.finished)]

    def checkpoint(self, now: bool = False) -> None:
        """Save what is new, but spend no more than a twentieth of the time on that."""
        started = time.monotonic()
        if self._working and len(self.finished) > self._saved and (now or started >= self._next_save):
            self._save(self._working)
            self._saved = len(self.finished)
            self._next_save = started + 20 * (time.monotonic() - started)

    def __enter__(self) -> None:
        pass

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        if error:
            self.checkpoint(now=True)
        elif self._path:
            self._save(self._path)
            if self._working != self._path:
                _partial(self._path).unlink(missing_ok=True)

    def _save(self, path: Path) -> None:
        output.save(path, [record | self._origin for record in self.records()])


def _partial(path: Path) -> Path:
    return path.with_suffix(".partial" + path.suffix)


def _cells(record: Mapping[str, Any]) -> dict[str, str]:
    return {name: output.csv_cell(value) for name, value in record.items()}


def _read(path: Path) -> list[dict[str, str]]:
    """Records as CSV cells, whichever the format. A file that is not a list of records has none."""
    with contextlib.suppress(OSError, ValueError, TypeError, AttributeError, csv.Error):
        if path.is_file():
            with path.open(encoding="utf-8", newline="") as file:
                if path.suffix.lower() == ".json":
                    return [_cells(record) for record in json.load(file)]
                return list(csv.DictReader(file, restval=""))
    return []
