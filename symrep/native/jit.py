"""Compiling with numba. This is the one file that uses numba's internals, so pyproject.toml bounds its version.

    internal                                  why
    `_cache` of a compiled function,          numba's own cache misses edits to a callee in another file, and
      `CompileResult._reduce`, `rtsys`          fails on a damaged or unwritable folder
    a loaded library's bitcode                to read it only when it is needed
    `get_call_template` of one                numba would compile a callee again for each constant passed to it
    `CFunc`                                   `numba.cfunc` compiles before it can be given another cache
    a pipeline's `flags` and contexts         to compile a long kernel sooner: see `_KernelCompiler`
    a pipeline's `library`                    to compile a callee only once: see `inner` and `_Routine`
    the option `_nrt`                         no reference counting where nothing is allocated

Each is set on an object that is made here. No class, registry or context of numba's own is changed, so other
users of numba in the process are unaffected. With NUMBA_DISABLE_JIT=1, `interpreted` stands in for all of it.
"""

import copy
import enum
import functools
import inspect
import linecache
import pickle
import pkgutil
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple, TypeVar, cast

import llvmlite.binding
import numba
import numba.extending
from numba.core import caching, ccallback, codegen, compiler, serialize
from numba.core.runtime import rtsys

from symrep.native import cache

if numba.config.DISABLE_JIT:
    from symrep.native import interpreted

Function = TypeVar("Function", bound=Callable[..., Any])

# Fused multiply-add, and sums in any order so that loops vectorise. Infinities and NaN keep their meaning.
FAST = frozenset({"contract", "reassoc"})


def jit(function: Function | None = None, **options: Any) -> Any:
    """`numba.njit` with NumPy's division rules, no GIL and a cache. Use as `@jit` or `@jit(fastmath=FAST)`."""
    if function is None:
        return functools.partial(jit, **options)
    if numba.config.DISABLE_JIT:
        return interpreted.jit(function)
    # Stated always, or the function would inherit the flags of whichever caller compiled it first.
    flags = options.pop("fastmath", False)
    compiled = numba.njit(function, error_model="numpy", nogil=True, fastmath=flags and set(flags), **options)
    compiled._cache = _Cache(function)
    typed = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: typed(tuple(map(numba.types.unliteral, args)), kws)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """`jit` for a small scalar function that must not keep its caller's loop from vectorising."""
    return cast(Function, jit(function, forceinline=True, fastmath={"contract"}))


def lean(function: Function | None = None, **options: Any) -> Any:
    """`jit` for a function that allocates nothing, and so need not count references to its arrays."""
    return jit(function, _nrt=False, no_cfunc_wrapper=True, **options)


def intrinsic(in_python: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """`numba.extending.intrinsic`, with the function that does the same when nothing is compiled."""
    return (lambda definition: in_python) if numba.config.DISABLE_JIT else numba.extending.intrinsic


def inner(function: Any = None, allocates: bool = False, **options: Any) -> Any:
    """`jit` for a function that only compiled code calls. Unless it `allocates`, it can make and return no array.

    numba turns a function and all that it calls into machine code, and does so again for each caller above it. So a
    deep tree of calls, like the driver's, is compiled many times over. An `inner` function is only translated to LLVM's
    language and linked, and the `jit` function at the top compiles it once.
    """
    if function is None:
        return functools.partial(inner, allocates=allocates, **options)
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled = jit(function, _nrt=allocates, pipeline_class=_Translator, **wrappers, **options)
    if not numba.config.DISABLE_JIT:
        # There is no machine code to keep, nor any for a call from Python to find.
        compiled._cache, compiled._insert = caching.NullCache(), lambda *arguments: None
    return compiled


def callback(function: Callable[..., None], signature: Any) -> Any:
    """`function` compiled now, with a C calling convention. Its `address` is valid while it is referenced."""
    if numba.config.DISABLE_JIT:
        return interpreted.Callback(function)
    options = {"error_model": "numpy", "fastmath": set(FAST), "no_rewrites": True, "_nrt": False}
    compiled = ccallback.CFunc(
        function, (signature.args, signature.return_type), {}, options, _KernelCompiler
    )
    compiled._cache = _Cache(function)
    compiled.compile()
    return compiled


class _KernelCompiler(compiler.Compiler):
    """numba's pipeline, with three savings that suit a generated kernel. Its callees go through the usual one."""

    def define_pipelines(self) -> Any:
        state = self.state
        # Each variable keeps one type, so numba's slow conversion to single assignment can be left to LLVM.
        state.flags.enable_ssa = False
        # `targetctx` is already this compilation's own copy of the shared one.
        state.typingctx = state.targetctx.typing_context = _memoised(state.typingctx)
        state.library = _KernelLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()


class _Routine(NamedTuple):
    """A compiled function that loops over a kernel's memory, such as a rule of quadrature.

    Inlining it gains nothing, and a copy of it would take longer to compile than most kernels do. So they all call
    the one machine code, by its `symbol`.
    """

    name: str
    argument_types: tuple[Any, ...]
    symbol: str

    def load(self) -> None:
        """Define `symbol`. numba numbers its symbols, so the routine may have had another where it was compiled."""
        function = pkgutil.resolve_name(self.name)
        function.compile(self.argument_types)
        result = function.overloads[self.argument_types]
        address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
        llvmlite.binding.add_symbol(self.symbol, address)


_routines: dict[Any, _Routine] = {}  # by the library that holds each


def _note_if_routine(function: Callable[..., Any], result: Any) -> None:
    arguments = result.signature.args
    if not result.fndesc.inline and any(isinstance(kind, numba.types.CPointer) for kind in arguments):
        name = f"{function.__module__}:{function.__qualname__}"
        _routines[result.library] = _Routine(name, arguments, result.fndesc.llvm_func_name)


class _KernelLibrary(codegen.JITCodeLibrary):
    """It holds a copy of all that the kernel calls, but for its `routines`."""

    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(generator, name)
        self.routines: set[_Routine] = set()

    def add_linking_library(self, library: Any) -> None:
        if library in _routines:
            self.routines.add(_routines[library])
        else:
            super().add_linking_library(library)

    def _verify_declare_only_symbols(self) -> None:
        pass


def _memoised(shared: Any) -> Any:
    """A copy of numba's typing context that asks the shared one for the signature of each call only once.

    A kernel is the same few operations on floats a thousand times, and numba would look each up afresh.
    """

    def once(look_up: Callable[[Any, Any, Any], Any]) -> Callable[[Any, Any, Any], Any]:
        known = {}

        def signature(function: Any, args: Any, kws: Any) -> Any:
            key = (function, *args, *dict(kws).items())
            if key not in known:
                known[key] = look_up(function, args, kws)
            return known[key]

        return signature

    call_type = once(lambda kind, args, kws: kind.get_call_type(shared, args, kws))

    def resolve_value_type(value: Any) -> Any:
        """Lowering and indexing ask an operator's type for its signature, so that type is copied too."""
        kind = shared.resolve_value_type(value)
        if type(kind) is not numba.types.Function:
            return kind
        twin = object.__new__(numba.types.Function)  # copy.copy would return the shared instance
        vars(twin).update(vars(kind), get_call_type=lambda context, args, kws: call_type(kind, args, kws))
        return twin

    own = copy.copy(shared)
    own.resolve_function_type, own.resolve_value_type = once(shared.resolve_function_type), resolve_value_type
    return own


class _Translator(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.flags.no_compile = True
        state.library = _LinkedLibrary(state.targetctx.codegen(), function.__qualname__)
        result = super().compile_extra(function)

        def entry_point(*arguments: Any) -> None:
            raise TypeError(f"{function.__qualname__} can be called only from compiled code")

        # Callers find a function's code by its entry point.
        result.target_context.insert_user_function(entry_point, result.fndesc, [result.library])
        return result._replace(entry_point=entry_point)


class _LinkedLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Cache(caching.NullCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _entry(self, signature: Any, generator: Any) -> str:
        name = self._function.__qualname__
        versions = (numba.__version__, llvmlite.__version__, sys.version)
        machine = (*versions, generator.magic_tuple(), numba.config.OPT, numba.config.BOUNDSCHECK)
        sources = (_sources_digest(self._function.__module__), _sources_digest(__name__))
        return f"{self._function.__name__}-{cache.digest(name, str(signature), machine, sources)}.numba"

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Machine code needs only the runtime. Loading the compiler's registries too would cost 0.1 s.
        rtsys.initialize(context)
        stored = cache.read(self._entry(signature, context.codegen()))
        if not stored:
            return None
        # The bitcode is needed only to link a new caller, and takes longer to read than the machine code.
        # Until then numba needs only the names that it defines.
        names, routines, ((library, kind, (machine_code, bitcode)), *rest) = pickle.loads(stored)
        for routine in routines:
            routine.load()
        stubs = llvmlite.binding.parse_assembly("\n".join(f'@"{name}" = global i8 0' for name in names))
        without_bitcode = (library, kind, (machine_code, stubs.as_bitcode()))
        result = compiler.CompileResult._rebuild(context, without_bitcode, *rest)
        result.library._get_module_for_linking = functools.cache(
            lambda: llvmlite.binding.parse_bitcode(bitcode)
        )
        _note_if_routine(self._function, result)
        return result

    def save_overload(self, signature: Any, result: Any) -> None:
        _note_if_routine(self._function, result)
        if not result.library.has_dynamic_globals:
            module = result.library._get_module_for_linking()
            names = [x.name for x in (*module.functions, *module.global_variables) if not x.is_declaration]
            names = [
                name for name in names if not name.startswith((".", "llvm."))
            ]  # those are the module's own
            routines = result.library.routines if isinstance(result.library, _KernelLibrary) else ()
            stored = serialize.dumps((names, routines, result._reduce()))
            cache.write(self._entry(signature, result.codegen), stored)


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
        constants = [(key, frozen) for key, value in names if (frozen := _frozen(value)) is not None]
        parts[module.__name__] = (linecache.getlines(str(module.__file__)), constants)
        pending += [owner for _, value in names if (owner := _owner(value)).startswith("symrep.")]
    return cache.digest(sorted(parts.items()))


def _frozen(value: object) -> object:
    """What machine code keeps of a global, which may come from a module that compiles nothing."""
    if isinstance(value, type):
        return list(value) if issubclass(value, enum.Enum) else getattr(value, "_fields", None)
    if isinstance(value, tuple):
        return [_frozen(item) for item in value]
    return value if isinstance(value, int | float) else None


def _owner(value: object) -> str:
    """The name of a module, or of the one that defines a compiled function."""
    if isinstance(value, ModuleType):
        return value.__name__
    is_compiled = type(value).__module__.startswith("numba.") and hasattr(value, "__wrapped__")
    return inspect.unwrap(cast(Callable[..., Any], value)).__module__ if is_compiled else ""
