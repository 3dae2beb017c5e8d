"""A system's kernel that is written by hand around derived ones, as one with an inner iteration must be."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from symrep.compiler.kernels import Kernel
from symrep.native.jit import callback
from symrep.numeric.calling import SIGNATURE


class JoinedKernel(Kernel):
    """`function` is named `kernel`, and runs its `parts` through `run_rows`, at the addresses that `work` holds.

    A subclass states `spec`, `settings` and `work_for`. If `function` keeps to the subset of Python that
    `symrep.export` translates, its theory is exported like any other.
    """

    def __init__(self, function: Callable[..., None], parts: Sequence[Kernel]) -> None:
        super().__init__(None, lambda: f"from {function.__module__} import kernel")
        self._function, self.parts = function, parts

    @functools.cached_property
    def address(self) -> int:
        return int(_compiled(self._function).address)

    def work(self) -> np.ndarray:
        return self.work_for([part.address for part in self.parts])

    def work_for(self, addresses: Sequence[int]) -> np.ndarray:
        """The kernel's second argument, if its parts are at these addresses. It holds only whole numbers."""
        raise NotImplementedError


@functools.cache
def _compiled(function: Callable[..., None]) -> Any:
    return callback(function, SIGNATURE)
