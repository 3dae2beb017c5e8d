"""A CSV or JSON file of records, to which records are added and from which none is ever removed."""

import contextlib
import csv
import io
import itertools
import json
import os
import sys
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from symrep.errors import InputError
from symrep.parameters import Record
from symrep.tables import output

Cells = dict[str, str]  # a record as it is written in CSV


class Key:
    """Tells records apart by some of their fields. `example` shows which of these hold text."""

    def __init__(self, names: Sequence[str], example: Record) -> None:
        self._is_text = {name: isinstance(example.get(name), str) for name in names}

    def __call__(self, record: Mapping[str, Any]) -> tuple[Hashable, ...]:
        written = ((output.csv_cell(record.get(name)), is_text) for name, is_text in self._is_text.items())
        return tuple(cell if is_text else _value(cell) for cell, is_text in written)


def cells(record: Mapping[str, Any]) -> Cells:
    return {name: output.Cell(output.csv_cell(value)) for name, value in record.items()}


def read(path: Path) -> list[Record]:
    """Refuses a file that could not be written back whole. One that is absent or empty has no records."""
    try:
        content = path.read_bytes() if path.is_file() else b""
        if not content.strip():
            return []
        records = (
            json.loads(content) if path.suffix.lower() == ".json" else _rows(content.decode("utf-8-sig"))
        )
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError, csv.Error) as error:
        raise _refusal(path, f"it is damaged ({error})") from None
    if not (isinstance(records, list) and all(isinstance(x, dict) and "version" in x for x in records)):
        raise _refusal(path, "it holds something other than symrep's records")
    return records


def add(path: Path, records: Sequence[Record], names: Sequence[str]) -> None:
    """Saves `records` beside those in the file. One that has the same `names` and verb is brought up to date."""
    fields = Key(names, records[0])

    def key(record: Record) -> Hashable:
        return fields(record), is_validation(record)

    new = {key(record): record for record in records}
    with _locked(path):
        saved = read(path)
        places: dict[Hashable, int] = {}
        for place, record in enumerate(saved):
            places.setdefault(key(record), place)
        # A field that only the old record has, such as a note of the user's, stays.
        updated = [
            record | {name: x for name, x in saved[places[k]].items() if name not in record}
            if k in places
            else record
            for k, record in new.items()
        ]
        # The points keep their order, in the places that they had and then at the end.
        taken = sorted(places[k] for k in new if k in places)
        for place, record in zip(taken, updated, strict=False):
            saved[place] = record
        saved += updated[len(taken) :]
        # With the version last, a row of CSV that has been cut short matches no campaign.
        output.save(path, saved, sorted(output.names(saved), key=lambda name: name == "version"))


def is_validation(record: Mapping[str, Any]) -> bool:
    return record.get("agrees") not in (None, "")


def _rows(text: str) -> list[Record] | None:
    """None if the header is not that of records."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    header, *rows = filter(None, csv.reader(io.StringIO(text, newline=""), strict=True))
    if "version" not in header:
        return None
    if len(set(header)) < len(header):
        raise ValueError("two columns have the same name")
    for number, row in enumerate(rows, start=1):
        if len(row) > len(header):
            raise ValueError(f"record {number} has {len(row)} cells for {len(header)} columns")
    names = [output.Cell(name) for name in header]
    return [dict(itertools.zip_longest(names, map(output.Cell, row), fillvalue="")) for row in rows]


def _value(cell: str) -> Hashable:
    """A spreadsheet saves 1.0 as 1, and False as FALSE."""
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(cell)
    return cell.lower()


def _refusal(path: Path, cause: str) -> InputError:
    return InputError(
        f"cannot add to {path}: {cause}. It is left as it is: repair it, or choose another name"
    )


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Keeps other campaigns that save to this file waiting, where the system has locks."""
    if sys.platform == "win32" or output.is_stream(path):
        yield
        return
    import fcntl

    while True:
        with output.writing(path), path.open("ab") as file:  # NFS locks only a file that is open for writing
            with contextlib.suppress(OSError):
                fcntl.flock(file, fcntl.LOCK_EX)
            # The one before us has put a new file in this one's place.
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                yield
                return
