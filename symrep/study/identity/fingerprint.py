"""A hash of all that a user's simulator or system is made of, so that what came of it is reused only if it is the same.

A pickle would not do. It names an imported function without its code, and it changes from run to run with a
class's random id, the order of a set and the path of a file. So it is taken apart here: a function
into its code and the values that it refers to, a class into its members, and other objects as pickle would.
"""

import hashlib
import io
import sys
import threading
import uuid
from collections.abc import Collection, Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from symrep.native import cache
from symrep.study.identity import purity, sources
from symrep.study.identity.purity import MATHEMATICS

_PLAIN = (type(None), bool, int, float, complex, str)
# These hold nothing that a result could depend on.
_CHANNELS = (io.TextIOWrapper, io.BufferedWriter, type(threading.Lock()), type(threading.RLock()))
_TAKES_AN_ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
_BOOKKEEPING = {
    "__dict__",
    "__doc__",
    "__firstlineno__",
    "__module__",
    "__slotnames__",
    "__weakref__",
    "_abc_impl",
}


class Fingerprint(NamedTuple):
    digest: str
    modules: Mapping[str, str | None]  # each of the user's modules that it needs -> the digest of its file


def fingerprint(thing: Any, ignoring: Collection[str] = ()) -> Fingerprint:
    """`ignoring` names installed packages whose version does not matter."""
    return _Hasher().fingerprint(thing, ignoring)


def pure_digest(thing: Any) -> str | None:
    """A digest of code that only does mathematics, so that it fixes what the code returns. For other code, None."""
    hasher = _Hasher(follows_imports=True)
    digest, own = hasher.fingerprint(thing, ignoring=MATHEMATICS)
    return digest if purity.is_pure(hasher.modules, hasher.names, own) else None


class _Hasher:
    """With `follows_imports`, a loaded module that a function imports counts by its present values too."""

    def __init__(self, follows_imports: bool = False) -> None:
        self._follows_imports = follows_imports
        self.modules: set[str] = set()
        self.names: set[str] = set()  # of the globals and attributes that the user's functions use
        self._dummies: dict[Any, int] = {}
        self._known: dict[int, tuple[Any, str]] = {}  # each object is kept, lest its id be given to another

    def fingerprint(self, thing: Any, ignoring: Collection[str]) -> Fingerprint:
        try:
            digest = self.digest(thing)
        except Exception:  # this runs the user's code; what cannot be identified is never taken for the same
            digest = uuid.uuid4().hex
        own, installed = sources.dependencies(self.modules, ignoring)
        in_memory = [sources.loaded_digest(name) for name in own]
        return Fingerprint(cache.digest(digest, own, in_memory, installed)[:16], own)

    def digest(self, thing: Any) -> str:
        if type(thing) in _PLAIN:
            return repr(thing)
        if isinstance(thing, bytes | bytearray):
            return hashlib.sha256(thing).hexdigest()
        if id(thing) not in self._known:
            self._known[id(thing)] = thing, "a cycle"
            parts = [type(thing).__name__, *map(self.digest, self._parts(thing))]
            self._known[id(thing)] = thing, hashlib.sha256(repr(parts).encode()).hexdigest()
        return self._known[id(thing)][1]

    def _parts(self, thing: Any) -> Any:
        kind = type(thing)
        if kind in (tuple, list):
            return thing
        if kind is dict:
            return thing.items()
        if kind in (set, frozenset):
            return sorted(map(self.digest, thing))
        if isinstance(thing, ModuleType):
            self.modules.add(thing.__name__)
            return [thing.__name__]
        if isinstance(thing, FunctionType):
            return self._function(thing)
        if isinstance(thing, CodeType):
            return [thing.co_code, thing.co_consts, thing.co_names, thing.co_exceptiontable]
        if isinstance(thing, type):
            return self._class(thing)
        # NumPy's global generator is seeded anew in each process, and each of SciPy's laws refers to it.
        if isinstance(thing, _CHANNELS) or thing is np.random.mtrand._rand:
            return []
        if hasattr(kind, "ingredients") and hasattr(kind, "measure"):  # a model
            return thing.ingredients()
        if getattr(kind, "is_Dummy", False):  # SymPy numbers its dummy symbols at random
            serial = self._dummies.setdefault(thing, len(self._dummies))
            return [thing.name, serial, sorted(thing.assumptions0.items())]
        if _is_library_class(kind) and "__wrapped__" in getattr(
            thing, "__dict__", ()
        ):  # as by numba, or a cache
            return [kind, thing.__wrapped__]
        reduce = cloudpickle.Pickler.dispatch_table.get(kind)
        reduced = reduce(thing) if reduce else thing.__reduce_ex__(4)
        if isinstance(reduced, str):  # a compiled function, known by name
            self.modules.add(getattr(thing, "__module__", None) or kind.__module__)
            return [reduced]
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _function(self, function: FunctionType) -> list[Any]:
        code, scope = function.__code__, function.__globals__
        self.modules.add(scope.get("__name__") or "__main__")
        enclosed = list(_enclosed(function))
        if sources.is_library(code.co_filename):
            return [function.__module__, code.co_qualname, enclosed]
        self.modules.update(imported := list(sources.imports(code, scope.get("__package__"))))
        steps = list(sources.instructions(code))
        names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        used = [*enclosed, *(scope[name] for name in sorted(names & scope.keys()))]
        attributes = sorted({step.argval for step in steps if step.opname in _TAKES_AN_ATTRIBUTE})
        self.names.update(names, attributes)
        if self._follows_imports:
            used += [
                sys.modules[name] for name in imported if not _is_library_module(sys.modules.get(name, sys))
            ]
        # A module in memory may differ from its file, so `helper.name` counts by its present value too.
        for value in used:
            if isinstance(value, ModuleType) and not _is_library_module(value):
                members = [vars(value)[name] for name in attributes if name in vars(value)]
                used += [member for member in members if not any(member is other for other in used)]
        return [code, function.__defaults__, function.__kwdefaults__, vars(function), used]

    def _class(self, kind: type) -> list[Any]:
        self.modules.add(kind.__module__)
        if _is_library_class(kind):
            return [kind.__module__, kind.__qualname__]
        members = {name: member for name, member in vars(kind).items() if name not in _BOOKKEEPING}
        return [kind.__qualname__, kind.__bases__, members]


def _enclosed(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # a variable that was never assigned
            yield None


def _is_library_module(module: ModuleType | None) -> bool:
    name, filename = getattr(module, "__name__", ""), getattr(module, "__file__", None)
    return sources.is_library(filename) if filename else name in sys.stdlib_module_names


def _is_library_class(kind: type) -> bool:
    return _is_library_module(sys.modules.get(kind.__module__))
