"""The laws of a row's outcome, which `energy.py` states, in the forms that run without SymPy."""

import functools
import math
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from symrep.compiler.kernels import RowKernel
from symrep.compiler.sampler import Sampler

NO_CENSORING = {"t_max": math.inf, "t_end": math.inf}  # what the two limits are if they are left out


class CompiledLaws(NamedTuple):
    failure: RowKernel
    censoring: RowKernel
    failure_sampler: Sampler
    censoring_sampler: Sampler

    @property
    def parameters(self) -> dict[str, str]:
        """Those of both laws, each with what its symbol assumes of its sign."""
        return {**self.failure.kernel.spec["parameters"], **self.censoring.kernel.spec["parameters"]}

    def sample(
        self, predictor: np.ndarray, point: Mapping[str, float], rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's x = shape log t, which orders the rows as t does and cannot overflow, and if it is an event."""
        values = {**NO_CENSORING, **point, "predictor": predictor}
        failure = self.failure_sampler.sample(rng, len(predictor), **values)
        censoring = self.censoring_sampler.sample(rng, len(predictor), **values)
        # A row that never fails, as under a law with a cured share, is at risk to the end and is not an event.
        censoring = np.minimum(censoring, sys.float_info.max)
        return np.minimum(failure, censoring), failure <= censoring

    def baseline_hazard(self, points: Mapping[str, np.ndarray], x: np.ndarray) -> np.ndarray:
        """The true cumulative hazard at each point's x, for a predictor of 0."""
        names = list(self.failure.kernel.spec["parameters"])
        settings = np.array([points[name] for name in names]).reshape(len(names), len(x)).T
        hazard = np.empty(len(x))
        for setting in np.unique(settings, axis=0):
            rows, values = (settings == setting).all(axis=1), dict(zip(names, setting, strict=True))
            hazard[rows] = -self.failure(values, x[rows], 0.0, 0.0)["log likelihood"]
        return hazard


@functools.cache
def compiled_laws(outcome: Any) -> CompiledLaws:
    """Those of an `energy.Outcome`, or of the usual one for None."""
    return CompiledLaws(
        RowKernel.of("symrep.models.cox.integrands:failure_kernel", outcome),
        RowKernel.of("symrep.models.cox.integrands:censoring_kernel", outcome),
        Sampler.of("symrep.models.cox.energy:failure_law", outcome),
        Sampler.of("symrep.models.cox.energy:censoring_law", outcome),
    )
