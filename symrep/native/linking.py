"""Functions that only compiled code calls. Like `jit.py`, this uses numba's internals and changes none of them.

numba optimises a function together with all that it calls and turns the whole into machine code, and does so again
for each caller above it. A deep tree of calls, like the driver's, is thus compiled many times over. An `inner`
function is only translated to LLVM's language and linked, and the `jit` function at the top compiles it once.
"""

import functools
from typing import Any

import numba
from numba.core import caching, codegen, compiler

from symrep.native.jit import jit


def inner(function: Any = None, allocates: bool = False, **options: Any) -> Any:
    """`jit` for such a function. Unless it `allocates`, it can neither make an array nor return one."""
    if function is None:
        return functools.partial(inner, allocates=allocates, **options)
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled = jit(function, _nrt=allocates, pipeline_class=_Translator, **wrappers, **options)
    if not numba.config.DISABLE_JIT:
        # There is no machine code to keep, nor any for a call from Python to find.
        compiled._cache, compiled._insert = caching.NullCache(), lambda *arguments: None
    return compiled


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
