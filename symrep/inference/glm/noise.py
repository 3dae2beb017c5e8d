"""Whether the noise is as the loss assumes. If not, each coefficient's error is measured from its own rows.

Measured errors are valid either way, so a false alarm costs little, and these tests raise one in about one
table of twenty.
"""

import numpy as np
from scipy import special

from symrep.fitting.row_loss import RowLoss
from symrep.inference.glm.implied import mean_function

_FALSE_ALARMS = 0.04
_TOO_WIDE, _TOO_NARROW = 2.2, -3.3  # in standard errors. Noise that is too narrow only widens the intervals
_WIDEST_PEARSON = 2.5  # the standard deviation of a row's term in Pearson's statistic, for counts of mean 1/4


def is_heteroscedastic(X: np.ndarray, fitted: np.ndarray, errors: np.ndarray) -> bool:
    """Whether the size of the errors follows the fitted predictor, a column, or the square of either.

    The sizes are replaced by the normal scores of their ranks, so that heavy tails do not matter.
    """
    # The fit's own error is part of both the predictor and the errors, so their robust regression is taken out.
    for _ in range(3):
        errors = errors - np.median(errors)
        clipped = np.clip(errors, *np.quantile(errors, [0.1, 0.9]))
        errors = errors - fitted * (fitted @ clipped) / (0.8 * fitted @ fitted or 1.0)
    sizes, n = np.abs(errors - np.median(errors)), len(errors)
    _, ranks, ties = np.unique(sizes, return_inverse=True, return_counts=True)
    scores = special.ndtri((np.cumsum(ties) - ties / 2) / n)[ranks]
    scores -= scores.mean()

    def follows(columns: np.ndarray) -> bool:
        """For centred columns, by Bonferroni's rule."""
        squares = columns**2
        second = squares.sum(axis=0)
        spreads = np.append(second, np.einsum("ij,ij->j", squares, squares) - second**2 / n * (1 - 1e-9))
        products = np.append(scores @ columns, scores @ squares)
        threshold = special.ndtri(_FALSE_ALARMS / (4 * len(products))) ** 2
        return bool((products**2 > threshold * spreads * (scores @ scores / n)).any())

    return follows(fitted[:, None]) or follows(X)


def has_likelihood_variance(rows: RowLoss, fields: np.ndarray, df: int) -> bool:
    """Whether each slope's variance is its mean curvature, as it is if the loss is minus the log-likelihood.

    For Poisson's loss this is Pearson's test, and the same with the rows weighted by their means. `fields` are
    those of a fit with `df` degrees of freedom and next to no penalty.
    """
    with np.errstate(all="ignore"):
        variances = rows.jet(fields, mean_function(rows, fields)[0]).curvature / rows.height
        excess = rows.jet(fields).slope ** 2 / (1 - df / len(fields)) - variances
        relative = excess / (variances + 0.05 * variances.mean())
        # A few wild rows would inflate their own test's standard error, so the first is capped.
        spreads = min(relative.std(), _WIDEST_PEARSON), excess.std()
        statistics = np.array([relative.sum(), excess.sum()]) / spreads / np.sqrt(len(fields))
        return bool(((statistics > _TOO_NARROW) & (statistics < _TOO_WIDE)).all())
