"""The options of a model with classes, and the directions in which its fields lie."""

from typing import NamedTuple

import numpy as np


class Setting(NamedTuple):
    classes: int
    loss: str  # "softmax" or "square"
    is_clustered: bool  # if not, a softmax teacher labels Gaussian rows
    has_intercept: bool

    @property
    def fits_the_sum(self) -> bool:
        """Whether the fitted vectors have a part in common. Softmax ignores one, and an intercept takes its place."""
        return self.loss == "square" and not self.has_intercept

    @property
    def directions(self) -> list[list[int]]:
        """Orthogonal vectors that span the fields: Helmert's contrasts, and then the sum if that is fitted."""
        contrasts = [_helmert(self.classes, j) for j in range(self.classes - 1)]
        return contrasts + [[1] * self.classes] * self.fits_the_sum

    @property
    def basis(self) -> np.ndarray:
        """The directions, as columns of length 1."""
        return np.transpose(self.directions) / np.linalg.norm(self.directions, axis=1)

    def entries(self, matrix: str) -> list[str]:
        """The names, by rows, of the entries of a matrix over the classes."""
        return [f"{matrix}{j + 1}_{k + 1}" for j, k in np.ndindex(self.classes, self.classes)]


def _helmert(classes: int, j: int) -> list[int]:
    """Class j against the later ones. So the first class differs from the others along the first contrast alone."""
    return [0] * j + [classes - 1 - j] + [-1] * (classes - 1 - j)
