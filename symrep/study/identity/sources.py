"""The code on disk behind a module's name, found and hashed without importing it."""

import dis
import functools
import hashlib
import importlib.util
import os
import pkgutil
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType

_PYTHON = tuple(os.path.join(sysconfig.get_path(name), "") for name in ("stdlib", "platstdlib"))
_SYMREP = tuple(os.path.join(folder, "") for folder in sys.modules["symrep"].__path__)
_seen: dict[str, tuple[ModuleSpec | None, str | None]] = {}


def is_library(filename: str) -> bool:
    """Whether a file belongs to Python, to symrep or to an installed package, and so not to the user."""
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(filename).parts)
    return is_installed or filename.startswith((*_PYTHON, *_SYMREP, "<frozen "))


def file_digest(path: str | Path) -> str | None:
    """None if the file cannot be read."""
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:
        return None


def loaded_digest(name: str) -> str | None:
    """The digest of the code that a module runs: of its file as last seen before the import, or first seen after.

    A process keeps running the code that it imported, whatever then happens to the file.
    """
    spec, is_loaded = _spec(name), name in sys.modules
    earlier, digest = _seen.get(name, (None, None))
    if not (is_loaded and digest and (earlier is None or earlier is spec)):  # a reload makes a new spec
        digest = file_digest(spec.origin) if spec and spec.origin else None
    _seen[name] = spec if is_loaded else None, digest
    return digest


def dependencies(
    names: Iterable[str], ignoring: Collection[str]
) -> tuple[dict[str, str | None], dict[str, str]]:
    """The digests of the user's modules, and of the installed packages, that importing `names` can reach."""
    own: dict[str, str | None] = {}
    installed: dict[str, str] = {}
    waiting, seen = set(names), set()
    while waiting:
        seen.add(name := waiting.pop())
        top, parent = name.partition(".")[0], name.rpartition(".")[0]
        if top in ("symrep", "__main__", *ignoring) or not (package := _spec(top) or _spec(name)):
            continue
        home = package.origin or next(iter(package.submodule_search_locations or ()), "")
        if home in ("built-in", "frozen") or is_library(home):
            if top not in sys.stdlib_module_names:
                installed[top] = _package_digest(*package.submodule_search_locations or [home])
            continue
        waiting |= {parent} - seen - {""}
        if (spec := _spec(name)) and spec.origin:
            own[name] = file_digest(spec.origin)
            if code := compiled(name):
                waiting |= set(imports(code, spec.parent)) - seen
    return dict(sorted(own.items())), dict(sorted(installed.items()))


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """The bytecode, with that of the functions and classes that it defines."""
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def imports(code: CodeType, package: str | None) -> Iterator[str]:
    """What its import statements name. In `from a import b`, b may be a module too."""
    steps = list(instructions(code))
    # The number of leading dots and the list of names are pushed just before each import.
    for dots, members, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME" and dots.argval <= (package.count(".") + 1 if package else 0):
            name = importlib.util.resolve_name("." * dots.argval + step.argval, package)
            yield from (name, *(f"{name}.{member}" for member in members.argval or ()))


def compiled(name: str) -> CodeType | None:
    """A module's code. None for a compiled extension, or for a file that no import could load."""
    spec = _spec(name)
    try:
        return compile(Path(spec.origin).read_bytes(), name, "exec") if spec and spec.origin else None
    except (OSError, SyntaxError, ValueError):
        return None


def _spec(name: str) -> ModuleSpec | None:
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    if "." not in name:
        return importlib.util.find_spec(name)
    parent = name.rpartition(".")[0]
    folders = list(getattr(_spec(parent), "submodule_search_locations", None) or ())
    for finder in filter(None, map(pkgutil.get_importer, folders)):
        if spec := finder.find_spec(name):
            return spec
    return None


@functools.cache
def _package_digest(*places: str) -> str:
    """A hash of a package's Python files, since one's own package is often reinstalled without a new version number."""
    files = [
        file for place in map(Path, places) for file in ([place] if place.is_file() else place.rglob("*.py"))
    ]
    digests = [file_digest(file) or "" for file in files if file.parent.name != "tests"]
    return hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()[:16]
