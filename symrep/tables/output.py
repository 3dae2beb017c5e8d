"""Results as text and as files. A file is replaced whole or not at all."""

import codecs
import contextlib
import csv
import json
import math
import os
import re
import shutil
import uuid
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from symrep.errors import InputError

Records = Sequence[Mapping[str, Any]]

TABLE_EXTENSIONS = (".csv", ".json")
FIGURE_EXTENSIONS = (".png", ".pdf", ".svg")
_CAMPAIGN_FIELDS = {b"model", b"seed", b"trials", b"version"}
_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")


class Cell(str):
    """Text that was read from a CSV file, and is written back as it was."""


def destination(path: str | os.PathLike[str], extensions: Collection[str] = (), adding: bool = False) -> Path:
    """`path`, checked before the work that is to fill it.

    A file of simulated points is refused, unless the caller is `adding` to it.
    """
    path = Path(path)
    if extensions and path.suffix.lower() not in extensions:
        raise InputError(f"cannot write {path}: its extension must be one of {', '.join(extensions)}")
    with writing(path):
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: the folder {path.parent} does not exist")
        if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise InputError(f"cannot write {path}: permission denied")
    if not adding and holds_simulations(path):
        raise InputError(
            f"cannot write {path}: the simulated points in it would be lost. Choose another name"
        )
    return path


def holds_simulations(path: Path) -> bool:
    """Whether the file has a campaign's fields. It is not parsed, so that a damaged one is known too."""
    with writing(path):
        content = path.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip() if path.is_file() else b""
    if content.startswith(b"["):
        return all(b'"%s":' % name in content for name in _CAMPAIGN_FIELDS)
    return set(re.split(rb'[,;\t"\r]', content.partition(b"\n")[0])) >= _CAMPAIGN_FIELDS


def is_stream(path: Path) -> bool:
    """A pipe or a device, which can be written once and must not be replaced."""
    return path.exists() and not path.is_file()


@contextlib.contextmanager
def writing(target: object) -> Iterator[None]:
    """Reports what the system refuses, such as a full disk. A closed pipe, as into `head`, is not reported."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror or error}") from None


def write(path: Path, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    with writing(path):
        if is_stream(path):
            path.write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".symrep-{uuid.uuid4().hex}")
        try:
            draft.write_bytes(data)
            with draft.open("ab") as file:
                os.fsync(file.fileno())  # or a power cut could leave an empty file in the old one's place
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def save(path: Path, records: Records, columns: Sequence[str] = ()) -> None:
    """Write CSV or JSON, by the extension."""
    write(path, as_json(records) if path.suffix.lower() == ".json" else as_csv(records, columns))


def as_json(value: Any) -> str:
    """Strict JSON: NaN and the infinities become null."""
    if isinstance(value, list) and value:  # a line for each record
        return "[\n" + ",\n".join(json.dumps(_plain(entry)) for entry in value) + "\n]\n"
    return json.dumps(_plain(value), indent=1) + "\n"


def as_csv(records: Records, columns: Sequence[str] = ()) -> str:
    """`columns` gives the header where there may be no records."""
    header = columns or names(records)
    lines: list[str] = []
    # The writer quotes a cell's \r or \n only if its own line ending holds it. So it gets both, and \r is cut after.
    writer = csv.writer(SimpleNamespace(write=lines.append), lineterminator="\r\n")
    writer.writerow(map(csv_cell, header))
    writer.writerows([csv_cell(record.get(name)) for name in header] for record in records)
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines)


def csv_cell(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, Cell):
        return value
    value = _plain(value)
    if isinstance(value, str):
        return "'" + value if value.startswith(_FORMULA_MARKS) else value
    return "" if value is None else str(value)


def as_table(records: Records, width: int | None = None) -> str:
    """Aligned columns. Those that do not fit the terminal continue below, beside the first column again."""
    width = width or shutil.get_terminal_size((120, 24)).columns
    columns = []
    for name in names(records):
        values = [record.get(name) for record in records]
        cells = [name, *map(shown, values)]
        align = str.ljust if any(isinstance(value, str) for value in values) else str.rjust
        longest = max(map(len, cells))
        columns.append([align(cell, longest) for cell in cells])
    blocks = [columns[:1]]
    for column in columns[1:]:
        if len(blocks[-1]) > 1 and sum(len(other[0]) + 2 for other in blocks[-1]) + len(column[0]) > width:
            blocks.append(columns[:1])
        blocks[-1].append(column)
    return "\n\n".join("\n".join("  ".join(row).rstrip() for row in zip(*b, strict=True)) for b in blocks)


def shown(value: Any) -> str:
    """One value for people to read."""
    value = _plain(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


def names(records: Records) -> list[str]:
    return list({name: None for record in records for name in record})


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {name: _plain(entry) for name, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    return _plain(value.tolist()) if isinstance(value, np.generic | np.ndarray) else value
