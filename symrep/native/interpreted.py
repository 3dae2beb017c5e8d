"""Running in plain Python what would be compiled, under NUMBA_DISABLE_JIT=1, so that pdb can step through it.

Machine code answers 1/0, log(0) and an overflow with inf or NaN, and the numerics rely on that. Python's floats
raise instead, but NumPy's do not. So each function runs as a copy, with the same file and lines, whose numbers
are NumPy's and whose `math` does not raise. The rest of its module is unaffected.
"""

import functools
import linecache
import math
import os
import threading
from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, SimpleNamespace
from typing import Any

import numpy as np

_originals: dict[Callable[..., Any], FunctionType] = {}  # by what `jit` returned for them
_copies: dict[FunctionType, FunctionType] = {}  # by their originals
_kernels: dict[int, FunctionType] = {}  # by address
_copying = threading.RLock()


def jit(function: Any) -> Callable[..., Any]:
    """What plain Python calls. The copies call each other directly."""

    @functools.wraps(function)
    def entry(*arguments: Any, **named: Any) -> Any:
        with np.errstate(all="ignore"):
            result = _copy(function)(*_as_numpy(arguments), **{k: _as_numpy(v) for k, v in named.items()})
        return _as_python(result)

    _originals[entry] = function
    return entry


class Callback:
    """A kernel whose address is only a key, for `call_by_address`."""

    def __init__(self, kernel: Any) -> None:
        self.address = id(kernel)
        _kernels[self.address] = _copy(kernel)
        # pdb looks for the source under an absolute name.
        if (name := kernel.__code__.co_filename) in linecache.cache:
            linecache.cache[os.path.abspath(name)] = linecache.cache[name]


def call_by_address(address: int, settings: np.ndarray, work: np.ndarray, count: int) -> None:
    _kernels[address](settings, work, count)


def _copy(function: FunctionType) -> FunctionType:
    """Like numba, this reads the function's globals once, at its first call."""
    with _copying:
        if function not in _copies:
            code = function.__code__.replace(co_consts=_as_numpy(function.__code__.co_consts))
            names: dict[str, Any] = {"float": np.float64, "int": _truncated}
            defaults = _as_numpy(function.__defaults__)
            _copies[function] = FunctionType(code, names, None, defaults, function.__closure__)
            names.update({name: _replaced(value) for name, value in function.__globals__.items()})
        return _copies[function]


def _replaced(value: Any) -> Any:
    """What a copy sees in place of a global."""
    if value is math:
        return SimpleNamespace(**{name: _replaced(member) for name, member in vars(math).items()})
    if isinstance(value, FunctionType) and value in _originals:
        return _copy(_originals[value])
    return _math_in_numpy().get(value, value) if isinstance(value, BuiltinFunctionType) else _as_numpy(value)


@functools.cache
def _math_in_numpy() -> dict[Any, Any]:
    from scipy import special

    alike = "copysign cos cosh exp expm1 hypot log log1p log2 log10 sin sinh sqrt tan tanh"
    return {
        **{getattr(math, name): getattr(np, name) for name in alike.split()},
        **{getattr(math, f"a{name}"): getattr(np, f"arc{name}") for name in ("cosh", "sinh", "tan", "tanh")},
        math.ceil: lambda x: _truncated(np.ceil(x)),
        math.floor: lambda x: _truncated(np.floor(x)),
        math.erf: special.erf,
        math.erfc: special.erfc,
        math.lgamma: special.gammaln,
        math.pow: np.float_power,
    }


def _truncated(x: Any) -> int:
    """`int`, which for NaN and the infinities gives what the processor does."""
    return int(x) if abs(x) < math.inf else int(np.float64(x).astype(np.int64))


def _as_numpy(value: Any) -> Any:
    return _mapped(value, lambda x: np.float64(x) if type(x) is float else x)


def _as_python(value: Any) -> Any:
    return _mapped(value, lambda x: x.item() if isinstance(x, np.generic) else x)


def _mapped(value: Any, convert: Callable[[Any], Any]) -> Any:
    """`value` converted, or each item of it if it is a tuple, named or not."""
    if not isinstance(value, tuple):
        return convert(value)
    return getattr(type(value), "_make", tuple)(_mapped(item, convert) for item in value)
