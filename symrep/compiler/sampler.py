"""Drawing from a model's laws without SymPy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from symrep.compiler.kernels import Kernel, recipe
from symrep.numeric.sampling import Size, sample


class Sampler:
    """A law's `sample`, derived once into a module that is cached or shipped like any other kernel."""

    def __init__(self, key: str | None, build: Callable[[], Any]) -> None:
        self._build = build
        self.kernel = Kernel(key, self._source)

    @classmethod
    def of(cls, function: str, *arguments: Any) -> "Sampler":
        """For the law that a function returns, alone or with a dict of plain facts for `kernel.spec` to hold."""
        return cls(*recipe(function, *arguments))

    @property
    def kernels(self) -> dict[str, Kernel]:
        return {"": self.kernel}

    def sample(self, rng: np.random.Generator, size: Size, /, **values: Any) -> np.ndarray:
        return sample(self.kernel.spec, rng, size, values)

    def _source(self) -> str:
        from symrep.symbolic.sampling import sampler_source

        stated = self._build()
        return sampler_source(*stated) if isinstance(stated, tuple) else sampler_source(stated)
