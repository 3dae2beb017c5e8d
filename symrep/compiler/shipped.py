"""The kernels in `generated/`, which spare the built-in models their derivation."""

import functools
import json
from pathlib import Path

import symrep.generated

FOLDER = Path(symrep.generated.__file__).parent
INDEX = "index.json"  # each file -> the key of its kernel: the function that states it, and the arguments


def find(key: str) -> Path | None:
    return FOLDER / name if (name := _files().get(key)) else None


@functools.cache
def _files() -> dict[str, str]:
    return {key: name for name, key in json.loads((FOLDER / INDEX).read_bytes()).items()}
