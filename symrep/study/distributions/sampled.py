"""The distribution function of a quantity of which the theory has only a Monte Carlo sample."""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy.interpolate import PchipInterpolator


class SampledFunction:
    """The sample's own atoms at the breaks, and between them a smooth curve through some of its quantiles.

    Each row of `draws` is independent of the others.
    """

    effort = 0.0

    def __init__(self, name: str, draws: np.ndarray, breaks: Sequence[float]) -> None:
        self.name, self._draws, self._values = name, draws, np.sort(draws, axis=None)
        values, share = self._values, 1 / draws.size
        self._atoms = {place: np.count_nonzero(values == place) * share for place in breaks}
        self._pieces = []
        for low, high in itertools.pairwise(sorted({-np.inf, *breaks, np.inf})):
            if len(inside := values[(low < values) & (values < high)]):
                levels = _levels(inside)
                knots = np.quantile(inside, levels)
                knots[[0, -1]] = np.where(np.isfinite([low, high]), [low, high], knots[[0, -1]])
                self._pieces.append(PchipInterpolator(knots, levels * len(inside) * share))

    def __call__(self, x: np.ndarray, nudge: np.ndarray | float = 0.0) -> np.ndarray:
        found = np.zeros((2, len(x)))
        for place, mass in self._atoms.items():
            found[0] += mass * (x + nudge >= place)
        for piece in self._pieces:
            within = x.clip(piece.x[0], piece.x[-1])
            found += piece(within), piece(within, 1) * ((piece.x[0] <= x + nudge) & (x + nudge < piece.x[-1]))
        return np.array([found[0].clip(0, 1), found[1].clip(0)])

    def error(self, x: np.ndarray) -> float:
        """The greatest standard error of a chance at these places, with what the smoothing has moved it by."""
        by_draw = np.array([np.mean(self._draws <= place, axis=1) for place in x])
        smoothing = self(x)[0] - by_draw.mean(axis=1)
        errors = np.hypot(by_draw.std(axis=1, ddof=1) / np.sqrt(len(self._draws)), smoothing)
        return float(errors.max(initial=1 / self._draws.size))


def _levels(values: np.ndarray) -> np.ndarray:
    """Those of the knots: evenly spaced along the curve, and few enough for the density not to be noise."""
    ranks = np.linspace(0, 1, max(2, len(values)))
    along = ranks + 2 * (values - values[0]) / (np.ptp(values) or 1)
    return np.interp(np.linspace(0, along[-1], 2 + round(len(values) ** (1 / 3) / 2)), along, ranks)
