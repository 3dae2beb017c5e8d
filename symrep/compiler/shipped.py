"""The kernels in `generated/`, which spare the built-in models their derivation.

Its index lists the "kernels": each file with its key, which is the function that states it and the arguments. It also
lists the "sources": the files in which the models state their SymPy, each with a hash. Once one of those is edited the
shipped kernels may be out of date, and are passed over until `scripts/generate.py` is run.
"""

import functools
import importlib.resources
import json
from pathlib import Path

from symrep.native import cache

PACKAGE = Path(__file__).parents[1]
FOLDER = Path(str(importlib.resources.files("symrep.generated")))
INDEX = "index.json"


def find(key: str) -> Path | None:
    return FOLDER / name if (name := _files().get(key)) else None


def source_digest(name: str) -> str | None:
    """The hash of a file in the package, or None if it is gone."""
    path = PACKAGE / name
    return cache.digest(path.read_text(encoding="utf-8")) if path.exists() else None


@functools.cache
def _files() -> dict[str, str]:
    index = json.loads((FOLDER / INDEX).read_bytes())
    is_current = all(source_digest(name) == digest for name, digest in index["sources"].items())
    return {key: name for name, key in index["kernels"].items()} if is_current else {}
