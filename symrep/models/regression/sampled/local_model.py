"""The coefficients' overlaps near given conjugates: linear, in coordinates that keep variances positive.

    the conjugates   asinh(gain signal/sqrt(noise)),  log(sqrt(noise)/stiffness),  -log(stiffness)
    the overlaps     asinh(w/v),                      log(v),                      log(stiffness response)

Here w signal = b.A.b0/p and w**2 + v**2 = b.A.b/p. Without a penalty each overlap's coordinate equals its conjugate's
or is 0, so the model is then exact. `side.py` states the same maps, the other way round, for the engine.
"""

import math
from typing import NamedTuple

import numpy as np

# The model's parameters, as the driver's kernel has them. No parameter of a user's has a space in its name.
SIGNAL = "true signal"
OFFSETS = [f"local offset {i}" for i in range(3)]
SLOPES = [[f"local slope {i} {j}" for j in range(3)] for i in range(3)]


class Conjugates(NamedTuple):
    gain: float
    stiffness: float
    noise: float

    @classmethod
    def at(cls, place: np.ndarray, signal: float) -> "Conjugates":
        stiffness = math.exp(-place[2])
        deviation = math.exp(place[1]) * stiffness
        return cls(math.sinh(place[0]) * deviation / signal, stiffness, deviation**2)

    def place(self, signal: float) -> np.ndarray:
        """The coordinates. Each field may be an array, and they then run along the last axis."""
        deviation = np.sqrt(self.noise)
        logs = np.log(deviation / self.stiffness), -np.log(self.stiffness)
        return np.stack([np.arcsinh(self.gain * signal / deviation), *logs], axis=-1)


def overlaps_place(w: float, v: float, freedom: float) -> np.ndarray:
    """`freedom` is the stiffness times the response, which is the fit's degrees of freedom over p."""
    return np.array([math.asinh(w / v), math.log(v), math.log(freedom)])


def unit_moves(place: np.ndarray) -> np.ndarray:
    """How the overlaps' coordinates change if w or v changes by v, or the freedom by itself: one in each row."""
    return np.array([[1 / math.cosh(place[0]), 0, 0], [-math.tanh(place[0]), 1, 0], [0, 0, 1]])


def parameters(
    signal: float, place: np.ndarray, values: np.ndarray, slopes: np.ndarray
) -> dict[str, np.ndarray]:
    """Columns for the models that have these slopes, and at this place of the conjugates each row of `values`."""
    offsets = values - slopes @ place
    shared = {SIGNAL: signal} | {SLOPES[i][j]: slopes[i, j] for i in range(3) for j in range(3)}
    columns = {name: np.full(len(values), value) for name, value in shared.items()}
    return columns | dict(zip(OFFSETS, offsets.T, strict=True))
