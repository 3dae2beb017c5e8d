"""Which items are reverse-keyed.

A common cause gives all couplings one sign, but only once the items that fall as it rises are flipped. The law of the
couplings is therefore learnt on flipped spins, where the table shows clearly which to flip.
"""

import numpy as np
from scipy import special
from scipy.sparse.linalg import eigsh

from symrep.fitting.neighbourhoods import Neighbourhoods

_LEAST_AGREEMENT = 0.75  # a share of the pairs: more than the short paths of a large sparse graph can give


def find_keys(regressions: Neighbourhoods) -> np.ndarray:
    """-1 for each spin to flip, and +1 for the others."""
    N, means = regressions.size, regressions.means * regressions.has_fields
    agreements = np.sign(regressions.gram[:N, :N] - np.outer(means, means))
    np.fill_diagonal(agreements, 1)
    leading = eigsh(agreements, 1, which="LA", v0=np.random.default_rng(0).normal(size=N), tol=1e-3)[1][:, 0]
    keys, unflipped = np.where(leading < 0, -1, 1).astype(np.int8), np.ones(N, np.int8)
    # The shares of the pairs whose covariance is positive, and the log likelihood that flipping gains for those signs.
    before, after = (0.5 + (k @ agreements @ k - N) / (2 * N * (N - 1)) for k in (unflipped, keys))
    gain = N * (N - 1) / 2 * (_entropy(before) - _entropy(after))
    # Noise alone nearly pays the price of one choice among all keys, so twice that is asked.
    return keys if after > _LEAST_AGREEMENT and gain > 2 * (N - 1) * np.log(2) else unflipped


def _entropy(share: float) -> float:
    return float(special.entr(share) + special.entr(1 - share))
