"""Draws of the true coefficients b0 and of the Gaussian z, and means over them with controls."""

import functools
from collections.abc import Mapping

import numpy as np

from symrep.models.regression.matrix import CovarianceMatrix
from symrep.models.regression.population import Population

_DRAWS_PER_CONTROL = 8
_STREAM = 0x636F76  # keeps these draws apart from a simulation's with the same seed


class Gaussians:
    """What the draws at every point share. In each row, `z` lies along the axes and `noise` is A**(1/2) z."""

    def __init__(self, matrix: CovarianceMatrix, count: int, seed: int) -> None:
        axes, self.matrix, self.seed = matrix.axes, matrix, seed
        # Drawn for the covariates and then turned, so that the noise does not depend on the choice of axes.
        self.z = axes.along(np.random.default_rng([seed, _STREAM, 0]).standard_normal((count, matrix.size)))
        self.noise = axes.back(self.z * np.sqrt(axes.variances))


class Draws:
    """In each row, `truth` is b0 and `signal` is A b0."""

    def __init__(self, gaussians: Gaussians, population: Population, point: Mapping[str, float]) -> None:
        self.matrix, self._z, self.noise = gaussians.matrix, gaussians.z, gaussians.noise
        rng = np.random.default_rng([gaussians.seed, _STREAM, 1])
        self.truth = np.array(population.prior.sample(rng, self._z.shape, point), dtype=float)
        self.signal = self.truth @ self.matrix.entries
        self.size, self.sparsity = population.size(point), population.sparsity(point)
        self._mean = population.mean(point)
        self.power = self.matrix.power(self.size**2, self._mean)
        self.regression = functools.cache(self._regression)

    def __len__(self) -> int:
        return len(self.truth)

    def _regression(self, count: int) -> "ControlledMean":
        """For the first `count` draws."""
        return ControlledMean(self._controls[:count, : count // _DRAWS_PER_CONTROL])

    @functools.cached_property
    def _controls(self) -> np.ndarray:
        """Quantities of each draw whose mean is exactly 0, and that a fit's results follow. The best come first."""
        axes, truth, z, p = self.matrix.axes, self.truth, self._z, self.matrix.size
        a, is_true = axes.variances, truth != 0
        turned, mean = axes.along(truth), self._mean * axes.along(np.ones(p))
        # A ridge fit is a quadratic form in b0 and z, with weights along the axes that these span well.
        typical = np.exp(np.log(a).mean())
        weights = np.array([a, np.ones(p), a / (a + typical), 1 / a]).T
        of_truth = (turned**2 - (self.size**2 - self._mean**2 + mean**2)) @ weights
        of_noise, crossed = (z**2 - 1) @ weights, (turned * z) @ np.sqrt(weights)
        # A fit that selects answers to each coefficient's own field: with the others at 0, or with them all free.
        alone = self.noise / np.sqrt(np.diag(self.matrix.entries))
        jointly = axes.back(z / np.sqrt(a)) / np.sqrt(axes.back(np.eye(p)).T ** 2 @ (1 / a))
        own = []
        for field in (alone, jointly):
            excess = field**2 - 1
            own += [dots(np.sign(truth), field), dots(is_true, excess), dots(excess, excess) - 2 * p]
        true_count = is_true.sum(axis=1) - p * self.sparsity
        shifts = [truth.sum(axis=1) - p * self._mean, alone.sum(axis=1)]
        first = [of_truth[:, :2], of_noise[:, 1], true_count, crossed[:, 0]]
        controls = np.column_stack(
            [*first, *own, crossed[:, 1:], of_noise[:, [0, 2, 3]], of_truth[:, 2:], *shifts]
        )
        # One that does not vary, like the mean square of coefficients that are all +-1, is only rounding.
        spreads = controls.std(axis=0)
        sizes = np.ones(len(spreads))
        sizes[[0, 1, -4, -3]] = self.size**2 * weights.sum(axis=0)
        sizes[-2] = p * self.size
        return (controls / np.where(spreads, spreads, 1))[:, spreads > 1e-10 * sizes]


class ControlledMean:
    """The mean of any quantity, less the part that its regression on the controls puts down to luck."""

    def __init__(self, controls: np.ndarray) -> None:
        self._design = np.column_stack([np.ones(len(controls)), controls])
        self._solution = np.linalg.pinv(self._design, 1e-9)
        self._leverages = dots(self._design, self._solution.T)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Of each column."""
        return self._solution[0] @ values

    def errors(self, values: np.ndarray) -> np.ndarray:
        """How far the means would move without each draw: the jackknife. Their squares sum to the variances."""
        residuals = values - self._design @ (self._solution @ values)
        return residuals * (self._solution[0] / np.maximum(1 - self._leverages, 0.01))[:, None]


def dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of each row with its fellow."""
    return np.einsum("ij,ij->i", first, second)
