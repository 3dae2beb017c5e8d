"""numba compilation, cached in symrep's own cache.

numba's cache misses edits to a callee in another file, and fails on a damaged or unwritable folder.
"""

import contextlib
import functools
import inspect
import linecache
import pickle
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, ccallback, compiler, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

from symrep.native import cache

Function = TypeVar("Function", bound=Callable[..., Any])

# Fused multiply-add, and sums in any order so that loops vectorise. Infinities and NaN keep their meaning.
FAST = frozenset({"contract", "reassoc"})


def jit(function: Function | None = None, **options: Any) -> Any:
    """`numba.njit` with NumPy's division rules, no GIL and a cache. Use as `@jit` or `@jit(fastmath=FAST)`."""
    if function is None:
        return functools.partial(jit, **options)
    # Stated always, or the function would inherit the flags of whichever caller compiled it first.
    flags = options.pop("fastmath", False)
    compiled = numba.njit(function, error_model="numpy", nogil=True, fastmath=flags and set(flags), **options)
    compiled._cache = _Cache(function)
    # Or numba would compile it again for each constant that another function passes to it.
    typed = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: typed(tuple(map(numba.types.unliteral, args)), kws)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """`jit` for a small scalar function that must not keep its caller's loop from vectorising."""
    return cast(Function, jit(function, forceinline=True, fastmath={"contract"}))


def lean(function: Function | None = None, **options: Any) -> Any:
    """`jit` for a function that allocates nothing, and so need not count references to its arrays."""
    return jit(function, _nrt=False, no_cfunc_wrapper=True, **options)


def callback(function: Callable[..., None], signature: Any) -> Any:
    """`function` compiled now, with a C calling convention. Its `address` is valid while it is referenced."""
    options = {"error_model": "numpy", "fastmath": set(FAST), "no_rewrites": True, "_nrt": False}
    compiled = ccallback.CFunc(
        function, (signature.args, signature.return_type), {}, options, _KernelCompiler
    )
    compiled._cache = _Cache(function)
    # A kernel is the same few operations on floats a thousand times, and numba would look each one up afresh.
    with global_compiler_lock, _remembered_typing():
        compiled.compile()
    return compiled


class _KernelCompiler(compiler.Compiler):
    """A kernel's variables each keep one type, so numba's slow conversion to single assignment is left to LLVM."""

    def define_pipelines(self) -> Any:
        self.state.flags.enable_ssa = False
        return super().define_pipelines()


@contextlib.contextmanager
def _remembered_typing() -> Iterator[None]:
    look_up, known = numba.types.Function.get_call_type, {}

    def remembered(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        key = (function, *arguments, *dict(keywords).items())
        if key not in known:
            known[key] = look_up(function, context, arguments, keywords)
        return known[key]

    numba.types.Function.get_call_type = remembered
    try:
        yield
    finally:
        numba.types.Function.get_call_type = look_up


class _Cache(caching.NullCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _entry(self, signature: Any, codegen: Any) -> str:
        name = self._function.__qualname__
        machine = (numba.__version__, sys.version, codegen.magic_tuple())
        sources = _sources_digest(self._function.__module__)
        return f"{self._function.__name__}-{cache.digest(name, str(signature), machine, sources)}.numba"

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Machine code needs only the runtime. Loading the compiler's registries too would cost 0.1 s.
        rtsys.initialize(context)
        stored = cache.read(self._entry(signature, context.codegen()))
        return stored and compiler.CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:
            cache.write(self._entry(signature, result.codegen), serialize.dumps(result._reduce()))


@functools.cache
def _sources_digest(name: str) -> str:
    """A hash of a module and of all compiled code and constants that it can reach."""
    parts: dict[str, object] = {}
    pending = [name]
    while pending:
        module = sys.modules[pending.pop()]
        if module.__name__ in parts:
            continue
        names = vars(module).items()
        constants = [(key, value) for key, value in names if isinstance(value, int | float)]
        parts[module.__name__] = (linecache.getlines(str(module.__file__)), constants)
        pending += [owner for _, value in names if (owner := _owner(value)).startswith("symrep.")]
    return cache.digest(sorted(parts.items()))


def _owner(value: object) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    is_compiled = type(value).__module__.startswith("numba.") and hasattr(value, "__wrapped__")
    return inspect.unwrap(cast(Callable[..., Any], value)).__module__ if is_compiled else ""
