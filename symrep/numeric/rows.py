"""Applying a kernel to many rows of inputs."""

from typing import NamedTuple

import numpy as np

from symrep.native.jit import jit
from symrep.numeric.calling import call
from symrep.numeric.layout import ROW

# Small enough for a block's scratch to stay in the fastest cache.
_BLOCK = 256


class Rows(NamedTuple):
    """A kernel with its parameters set. It can be passed to compiled code, but not shared between threads."""

    address: int
    settings: np.ndarray
    work: np.ndarray
    inputs: int
    outputs: int


@jit
def evaluate(rows: Rows, inputs: np.ndarray, outputs: np.ndarray, count: int) -> None:
    """Fill `outputs[:, :count]` from `inputs[:, :count]`."""
    work = rows.work
    for first in range(0, count, _BLOCK):
        size = min(_BLOCK, count - first)
        for k in range(rows.inputs):
            _copy(inputs[k, first:], work[k * ROW :], size)
        call(rows.address, rows.settings, work, size)
        for k in range(rows.outputs):
            _copy(work[(rows.inputs + k) * ROW :], outputs[k, first:], size)


@jit
def _copy(source: np.ndarray, target: np.ndarray, size: int) -> None:
    for i in range(size):
        target[i] = source[i]


def apply(rows: Rows, *columns: np.ndarray | float) -> np.ndarray:
    """The outputs, one a row, for columns of inputs that broadcast together."""
    joint = np.broadcast(*columns)
    inputs, outputs = np.empty((rows.inputs, *joint.shape)), np.empty((rows.outputs, joint.size))
    for index, column in zip(range(rows.inputs), columns, strict=True):
        inputs[index] = column
    evaluate(rows, inputs.reshape(rows.inputs, joint.size), outputs, joint.size)
    return outputs.reshape(rows.outputs, *joint.shape)
