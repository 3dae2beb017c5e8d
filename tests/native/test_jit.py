"""symrep's compilations leave numba as they found it, and their cache follows every source."""

import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba
import numpy as np
from numba.core import event, registry

import symrep.native
from symrep.native.jit import callback
from symrep.numeric.calling import SIGNATURE

FILLING = """
import ctypes, numba
from symrep.native.jit import callback, lean
from symrep.numeric.calling import SIGNATURE

@lean
def fill(work, count, step):
    for i in range(count):
        work[i] = i * step

def kernel(settings, work, count):
    fill(work, count, settings[0])

def report():
    compiled, work = callback(kernel, SIGNATURE), (ctypes.c_double * 3)()
    compiled.ctypes((ctypes.c_double * 1)(2.0), work, 3)
    [routine] = fill.overloads.values()
    print(",".join(map(str, work)), compiled.cache_hits, routine.fndesc.llvm_func_name)
"""


def numbas_own():
    """Every attribute of every class of numba's, and the methods that are set on its shared objects."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("numba.")]
    found = {value for module in modules for value in vars(module).values() if isinstance(value, type)}
    typing, target = registry.cpu_target.typing_context, registry.cpu_target.target_context
    owners = [*(kind for kind in found if kind.__module__.startswith("numba.")), typing, target]
    owners += typing._globals.values()
    return {"typing_context": target.typing_context} | {
        (id(owner), name): value for owner in owners for name, value in vars(owner).items() if callable(value)
    }


def users_function():
    """numba's defaults, which are not symrep's: it allocates, changes a variable's type, and raises on 1/0."""

    @numba.njit
    def mean(count):
        total = 0
        for x in np.arange(count) * 0.5:
            total = total + x
        return total / count

    try:
        mean(0)
    except ZeroDivisionError:
        return mean(5)


def test_a_users_numba_is_untouched_during_and_after_a_kernels_compilation(tmp_path, monkeypatch):
    monkeypatch.setenv("SYMREP_CACHE", str(tmp_path))

    def kernel(settings, work, count):
        for i in range(count):
            work[i] = abs(work[i] * settings[0] + 1.0) / (work[i] * settings[0] + 1.0)

    assert users_function() == 1.0
    before, changed, waiting, compiling = numbas_own(), set(), [], threading.current_thread()

    def look():
        now = numbas_own()
        changed.update(key for key in before if now.get(key, before[key]) is not before[key])
        changed.update(
            key for key in now.keys() - before.keys() if key[1].startswith(("resolve", "get_call"))
        )

    class Midway(event.Listener):
        def on_start(self, started):
            is_ours = started.data["qualname"] == kernel.__qualname__
            if is_ours and threading.current_thread() is compiling and "lowering" in started.data["name"]:
                look()
                waiting.append(pool.submit(users_function))  # it compiles once numba's lock is free

        def on_end(self, ended):
            pass

    with ThreadPoolExecutor(1) as pool, event.install_listener("numba:run_pass", Midway()):
        compiled = callback(kernel, SIGNATURE)
    look()
    assert not changed
    assert waiting
    assert {*(future.result() for future in waiting), users_function()} == {1.0}
    settings, work = np.array([2.0]), np.array([3.0, -3.0, -0.5])
    pointer = compiled.ctypes.argtypes[0]
    compiled.ctypes(settings.ctypes.data_as(pointer), work.ctypes.data_as(pointer), 3)
    np.testing.assert_array_equal(work, [1.0, -1.0, np.nan])


def test_an_edit_of_the_shim_or_of_a_tuples_fields_compiles_afresh(tmp_path):
    package = tmp_path / "symrep"
    shutil.copytree(Path(symrep.native.__file__).parent, package / "native")
    (package / "__init__.py").touch()
    (package / "user.py").write_text(
        "from symrep.native.jit import jit\nfrom symrep.pair import Pair\n@jit\ndef first(p): return p.a\n"
    )

    def run(fields):
        (package / "pair.py").write_text(
            f"import collections\nPair = collections.namedtuple('Pair', {fields!r})"
        )
        script = "from symrep.user import *; print(first(Pair(a=1, b=2)))"
        environment = os.environ | {"SYMREP_CACHE": str(tmp_path / "cache")}
        printed = subprocess.check_output([sys.executable, "-Bc", script], env=environment, cwd=tmp_path)
        return int(printed), len(list((tmp_path / "cache").iterdir()))

    assert run("a b") == (1, 1)
    assert run("b a") == (1, 2)
    with (package / "native" / "jit.py").open("a") as shim:
        shim.write("# edited\n")
    assert run("b a") == (1, 3)


def test_a_cached_kernel_finds_a_routine_whatever_its_symbol(tmp_path):
    """The second run compiles the routine again after other functions, and so numba names it otherwise."""
    (tmp_path / "filling.py").write_text(FILLING)
    environment = os.environ | {"SYMREP_CACHE": str(tmp_path / "cache")}

    def run(first):
        script = f"from filling import *; {first}; report()"
        return subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=tmp_path).split()

    values, hits, symbol = run("pass")
    assert (values, hits) == (b"0.0,2.0,4.0", b"0")
    [routine] = (tmp_path / "cache").glob("fill-*")
    routine.unlink()
    values, hits, renamed = run("numba.njit(lambda: 0)(); numba.njit(lambda: 1)()")
    assert (values, hits) == (b"0.0,2.0,4.0", b"1") and renamed != symbol
