"""The content of a user's file, unpacked if its extension is that of a compressed one."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

from symrep.errors import InputError


def _open_zipped(path: Path, mode: str) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        # macOS adds a folder of its own to every archive.
        names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX/" not in name]
        if len(names) != 1:
            raise InputError(f"{path} holds {len(names)} files, not one: unpack it")
        return archive.open(names[0])


_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": _open_zipped}
# zipfile raises RuntimeError for a password, or for a method that it lacks.
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def extension(path: Path) -> str:
    """That of the content, in lower case: `.csv` for trial.csv.gz."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


def read_bytes(path: Path, limit: int) -> bytes:
    """`limit` bounds the size after unpacking."""
    try:
        if path.stat().st_size <= limit:
            with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
                # In pieces, since one read would reserve the whole limit.
                pieces, size = [], 0
                while size <= limit and (piece := file.read(2**24)):
                    pieces.append(piece)
                    size += len(piece)
            if size <= limit:
                return b"".join(pieces)
    except _DAMAGE as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    raise InputError(f"{path} is past the limit of {limit // 10**6} MB")
