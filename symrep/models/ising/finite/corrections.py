"""The compiled finite-size corrections. Each is stated, with its reason, in `statements`."""

import functools
from typing import Any

import numpy as np

from symrep.compiler.kernels import RowKernel
from symrep.numeric.rows import apply


def _state(name: str) -> Any:
    from symrep.models.ising.finite import statements

    return getattr(statements, name)()


KERNELS = {
    name: RowKernel(f"ising correction {name}", functools.partial(_state, name))
    for name in ("rate", "refit", "carrying", "overshoot", "feedback", "miss_score", "either_end")
}


def correction(name: str, *inputs: np.ndarray | float) -> np.ndarray:
    """The statement's output, or a row for each if it has several."""
    outputs = apply(KERNELS[name].bind({}), *inputs)
    return outputs[0] if len(outputs) == 1 else outputs
