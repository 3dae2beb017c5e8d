"""Control variates: what a data set's luck was, and a result's mean with that luck taken out."""

import math
from collections.abc import Mapping
from typing import Self

import numpy as np

from symrep.errors import InputError

_ROUNDING = 1e-12
_TRIALS_PER_CONTROL = 4  # with fewer, fitting the controls adds more variance than it removes


class Control(float):
    """A `value` measured on one data set, whose `mean` over data sets of this size is known exactly.

    A simulator returns it beside its results: `{"mse": ..., "noise": Control(np.mean(noise**2), mean=sigma**2)}`.
    The mean must follow from how the data are drawn, and never from the theory that is being judged.
    """

    def __new__(cls, value: float, mean: float = 0.0) -> Self:
        is_rounding = math.isclose(value, mean, rel_tol=_ROUNDING)  # which has no mean of 0
        return super().__new__(cls, 0.0 if is_rounding else value - mean)


def as_numbers(measured: Mapping[str, float]) -> dict[str, float]:
    """What a simulator returned, as plain floats and controls."""
    return {name: x if isinstance(x, Control) else float(x) for name, x in measured.items()}


def usable(controls: Mapping[str, np.ndarray]) -> list[np.ndarray]:
    """Those that are finite and that vary. One that is far from its stated mean would bias every result."""
    kept = []
    for name, luck in controls.items():
        if np.isfinite(luck).all() and np.ptp(luck) > _ROUNDING * max(1.0, np.abs(luck).max()):
            errors = abs(luck.mean()) / luck.std(ddof=1) * math.sqrt(len(luck))
            # A skewed control strays further than Student's law says, until its trials are many.
            if errors > 5 + 300 / len(luck):
                raise InputError(
                    f"the control {name} does not have the mean that the simulator states: it is off by "
                    f"{luck.mean():.2g} over {len(luck)} data sets, which is {errors:.0f} standard errors"
                )
            kept.append(luck)
    return kept


def adjusted(values: np.ndarray, controls: list[np.ndarray]) -> np.ndarray:
    """Values with the same expectation and less scatter, to be averaged as `values` would be.

    The estimate is the intercept of the values' regression on the controls. These are its jackknife pseudo-values,
    whose mean is rid of the regression's bias of order 1/trials, and whose scatter allows for the fitted slopes.
    """
    count = len(values)
    if not controls or count < _TRIALS_PER_CONTROL * (len(controls) + 1):
        return values
    design = np.column_stack([np.ones(count), *(luck / luck.std() for luck in controls)])
    inverse = np.linalg.pinv(design, 1e-10)
    leverage = np.einsum("ij,ji->i", design, inverse)
    if leverage.max() > 0.99:  # one data set alone would set some slope
        return values
    coefficients = inverse @ values
    left_out_residuals = (values - design @ coefficients) / (1 - leverage)
    return coefficients[0] + (count - 1) * inverse[0] * left_out_residuals
