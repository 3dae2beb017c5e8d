"""A chance that is too costly to compute at every step, and is found once the equations are solved."""

import numpy as np

from symrep.compiler.kernels import RowKernel, Tables
from symrep.errors import UnsolvedError
from symrep.numeric.rows import apply
from symrep.numeric.state import SMALL
from symrep.theory import TOLERANCE

_BESIDE_SAMPLING = 1e-6
_LEVELS = 9


def confirmed(
    kernel: RowKernel, inputs: np.ndarray, tables: Tables, *, is_sampled: bool
) -> tuple[np.ndarray, float]:
    """The kernel's output on the first quadrature that agrees with the one before, and the relative gap."""
    [found] = apply(kernel.bind({}, tables, 0), *inputs)
    if kernel.kernel.is_sampled:
        return found, 0.0
    for level in range(1, _LEVELS):
        coarse, [found] = found, apply(kernel.bind({}, tables, level), *inputs)
        if (gap := (np.abs(found - coarse) / (found + SMALL)).max()) <= (
            _BESIDE_SAMPLING if is_sampled else TOLERANCE
        ):
            return found.clip(0, 1), float(gap)
    raise UnsolvedError(
        "not resolved: the equations are solved, but test_error cannot be computed to the tolerance"
    )
