"""One test that all the coefficients of a factor are 0."""

import numpy as np
from scipy import special

from symrep.errors import UnsolvedError
from symrep.inference.debiasing.design import Design
from symrep.inference.debiasing.profiles import REFITTED_CELLS, joint_deviance
from symrep.inference.debiasing.theta import Debiased, covariance_of


def joint_p_values(
    design: Design, estimate: Debiased, factors: list[np.ndarray], p_values: np.ndarray, is_skewed: np.ndarray
) -> list[float]:
    """`factors` holds the columns of each. A test is NaN if one of its columns has no p-value of its own.

    It is Wald's if every column's theta is normal, and otherwise a likelihood ratio, while refits are affordable.
    """
    found, refits = [], REFITTED_CELLS // design.X.size
    for columns in factors:
        if len(columns) == 1 or np.isnan(p_values[columns]).any():
            found.append(float(p_values[columns].max()))
            continue
        try:
            if is_skewed[columns].any():
                refits -= 1
                statistic = joint_deviance(design, estimate, columns) if refits >= 0 else np.nan
            else:
                theta = estimate.theta[columns]
                statistic = theta @ np.linalg.solve(covariance_of(design, estimate, columns), theta)
        except (UnsolvedError, np.linalg.LinAlgError):
            statistic = np.nan
        found.append(
            _chance(statistic, len(columns), estimate.df[columns].min(), estimate.sandwich is not None)
        )
    return found


def _chance(statistic: float, count: int, df: float, is_measured: bool) -> float:
    """Fisher's F, or Hotelling's form of it where the whole covariance `is_measured` from the clusters."""
    if df == np.inf:
        return float(special.chdtrc(count, statistic))
    left = df - (count - 1) * is_measured
    return float(special.fdtrc(count, left, statistic * left / (df * count))) if left >= 1 else np.nan
