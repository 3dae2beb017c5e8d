"""What a fitter needs of a likelihood: its value, residual and curvature in the linear predictor u = X b."""

from typing import Any, Protocol

import numpy as np


class Terms(Protocol):
    """Minus the log-likelihood, or any other loss, at one u."""

    @property
    def value(self) -> float: ...

    @property
    def residual(self) -> np.ndarray:
        """The gradient in u. For most likelihoods it is each row's expected outcome minus its observed one."""

    @property
    def curvature(self) -> np.ndarray:
        """Each row's second derivative in its own u, with all that the rows share held fixed."""


class Likelihood(Protocol):
    scale: float  # the order of magnitude of u over which the likelihood changes
    is_rowwise: bool  # whether it is a sum over rows, so that `curvature` is the whole Hessian in u

    def at(self, u: np.ndarray, /) -> Terms: ...

    def hessian_times(self, terms: Any, direction: np.ndarray) -> np.ndarray:
        """The Hessian in u times a vector."""

    def information(self, terms: Any, X: np.ndarray) -> np.ndarray:
        """The Hessian in b."""
