"""The disposable cache on disk. An entry is named by a hash of all that it depends on, so none is ever stale.

Entries appear atomically and carry a checksum: processes may share the folder, and a damaged or unwritable
one only costs time.
"""

import contextlib
import hashlib
import os
import uuid
from pathlib import Path

import platformdirs

_CHECKSUM_BYTES = 32


def folder() -> Path:
    return Path(os.environ.get("SYMREP_CACHE") or platformdirs.user_cache_path("symrep"))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def read(name: str) -> bytes | None:
    """The entry, or None if it is absent or damaged."""
    try:
        stored = (folder() / name).read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if hashlib.sha256(content).digest() == checksum else None


def write(name: str, content: bytes) -> None:
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        draft = folder() / f"{name}.{uuid.uuid4().hex}"
        try:
            draft.write_bytes(hashlib.sha256(content).digest() + content)
            draft.replace(folder() / name)
        finally:
            draft.unlink(missing_ok=True)
