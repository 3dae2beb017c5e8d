"""Finding a kernel's module: shipped in `generated/`, in the cache, or derived now."""

import functools
import linecache
import pkgutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from symrep.compiler import shipped
from symrep.errors import InputError
from symrep.native import cache
from symrep.numeric.layout import ROW, SAMPLE
from symrep.numeric.quasi_random import normal_sample
from symrep.numeric.rows import Rows, apply
from symrep.numeric.sampling import weighted_points

Tables = Mapping[str, Any]


class Kernel:
    """A generated module. `key` is text that identifies it, so that it is found again without SymPy."""

    def __init__(self, key: str | None, write: Callable[[], str]) -> None:
        self.key, self.write = key, write

    @functools.cached_property
    def source(self) -> str:
        if self.key is None:
            return self._derived()
        if path := shipped.find(self.key):
            return path.read_text(encoding="utf-8")
        entry = entry_name("kernel", self.key)
        if (stored := cache.read(entry)) is None:
            cache.write(entry, stored := self._derived().encode())
        return stored.decode()

    def _derived(self) -> str:
        try:
            return self.write()
        except (TypeError, OverflowError, RecursionError) as error:
            # SymPy raises these on such corners as a comparison with 0**(-1).
            raise InputError(f"a formula is too degenerate to derive: {error}") from error

    @functools.cached_property
    def spec(self) -> dict[str, Any]:
        return _module(self.source).SPEC

    @functools.cached_property
    def address(self) -> int:
        return int(_compiled(self.source).address)

    def settings(self, parameters: list[float], tables: Tables, level: int = 0) -> np.ndarray:
        """The kernel's first argument. A table is an array of points, or a tuple of points and weights.

        Under the name SAMPLE, `tables` may hold the further arguments of `normal_sample`.
        """
        head, data = parameters + [level] * len(self.spec["axes"]), []
        offset = len(head) + 2 * len(self.spec["tables"])
        for name in self.spec["tables"]:
            if name.startswith(SAMPLE):
                columns = list(normal_sample(int(name.removeprefix(SAMPLE)), *tables.get(SAMPLE, ())))
            elif name in tables:
                columns = list(weighted_points(name, tables[name]))
            else:
                raise InputError(f"the table {name} is missing")
            head += [offset, len(columns[0])]
            data += columns
            offset += len(columns) * len(columns[0])
        return np.concatenate([head, *data], dtype=float)

    @property
    def is_sampled(self) -> bool:
        return any(name.startswith(SAMPLE) for name in self.spec["tables"])

    def work(self) -> np.ndarray:
        # An adaptive rule looks for its tables there, and makes them if they are absent.
        return (np.zeros if self.spec["is_adaptive"] else np.empty)(self.spec["rows"] * ROW)

    def __getstate__(self) -> dict[str, Any]:
        return {"key": self.key, "write": self.write}


class RowKernel:
    """SymPy expressions compiled to run row by row. `build` gives the input symbols and the outputs."""

    def __init__(
        self, key: str | None, build: Callable[[], tuple[Any, ...]], is_adaptive: bool = False
    ) -> None:
        self._build, self._is_adaptive = build, is_adaptive
        self.kernel = Kernel(key, self._source)

    @classmethod
    def of(
        cls, function: str | Callable[..., Any], *arguments: Any, is_adaptive: bool = False
    ) -> "RowKernel":
        """The kernel that a function states for these arguments. See `recipe`."""
        return cls(*recipe(function, *arguments), is_adaptive)

    @property
    def kernels(self) -> dict[str, Kernel]:
        return {"": self.kernel}

    @functools.cached_property
    def outputs(self) -> dict[str, int]:
        """Each output's place among those that the kernel writes, for compiled code that runs it."""
        return {name: place for place, name in enumerate(self.kernel.spec["output_names"])}

    def __call__(
        self, values: Mapping[str, float], *columns: Any, tables: Tables | None = None, level: int = 2
    ) -> dict[str, np.ndarray]:
        """Each output by name, for these values of the parameters and a column for each input."""
        return dict(zip(self.outputs, apply(self.bind(values, tables, level), *columns), strict=True))

    def bind(self, values: Mapping[str, float], tables: Tables | None = None, level: int = 2) -> Rows:
        """The kernel with its parameters set. `level` is the refinement of any averages in it."""
        kernel, spec = self.kernel, self.kernel.spec
        settings = kernel.settings([values[name] for name in spec["parameters"]], tables or {}, level)
        return Rows(kernel.address, settings, kernel.work(), spec["inputs"], spec["outputs"])

    def _source(self) -> str:
        from symrep.compiler.modules import rows_source

        return functools.partial(rows_source, is_adaptive=self._is_adaptive)(*self._build())


def recipe(function: str | Callable[..., Any], *arguments: Any) -> tuple[str, Callable[[], Any]]:
    """A key for what one of symrep's functions makes of the arguments, and a way to make it.

    The function may go by its name, "symrep.module:function", where importing it would import SymPy. Each
    argument's repr must identify it.
    """
    name = function if isinstance(function, str) else f"{function.__module__}:{function.__qualname__}"
    return f"{name}({', '.join(map(repr, arguments))})", functools.partial(_call, name, arguments)


def entry_name(kind: str, key: str) -> str:
    """The name in the cache of something derived, which may depend on any of symrep's source."""
    return f"{kind}-{cache.digest(key, _package_digest())}.source"


def _call(function: str, arguments: tuple[Any, ...]) -> Any:
    return pkgutil.resolve_name(function)(*arguments)


@functools.cache
def _module(source: str) -> ModuleType:
    module = ModuleType(f"symrep_kernel_{cache.digest(source)}")
    module.__file__ = name = f"{module.__name__}.py"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    sys.modules[module.__name__] = module
    exec(compile(source, name, "exec"), vars(module))
    return module


@functools.cache
def _compiled(source: str) -> Any:
    from symrep.native.jit import callback
    from symrep.numeric.calling import SIGNATURE

    return callback(_module(source).kernel, SIGNATURE)


@functools.cache
def _package_digest() -> str:
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return cache.digest([file.read_bytes() for file in files])
