"""What it takes to bring one result within a tolerance, and that cost in words.

No count depends on a clock, so that a seed gives the same numbers on any number of workers.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.study.campaigns.comparison import Comparison
from symrep.study.campaigns.resolution.limit import Evidence, Limit

# These are choices. They steer the work, and never a verdict.
MARGIN = 0.92  # aim this far within the tolerance, since the scatter is measured anew
_MOST_TRUNCATION = 0.4  # as a share of the tolerance; past it, a larger size is the cheaper way
_ERRATIC = 8.0  # a ratio of scatters between neighbouring sizes. It is 2 once the sizes are large enough
_UNITS = {"years": 365 * 86400, "days": 86400, "hours": 3600, "minutes": 60}


class Demand(NamedTuple):
    trials: np.ndarray  # at each size. If a larger size is needed, the least work that it will leave
    needs_larger_size: bool
    draws: float  # a factor, for a sampled theory


def demand(evidence: Evidence, name: str, tolerance: float) -> Demand:
    comparison, limit = evidence.comparisons[name], evidence.limits[name]
    scatters, sizes = np.array([mean.scatter for mean in limit.means]), np.array(limit.sizes)
    needs_larger_size = evidence.is_extrapolated and _needs_larger_size(limit, comparison, tolerance)
    if needs_larger_size:
        room, scatters = tolerance, scatters[-1] * np.sqrt(sizes[-1] / sizes)
    elif evidence.is_extrapolated:
        truncation = limit.truncation(certainty=1)
        # One that takes half of the tolerance is still only the noise of few trials.
        room = tolerance - truncation if truncation < tolerance / 2 else tolerance
    else:
        room = tolerance - comparison.allowance
    of_theory = comparison.theory_half_width / room  # which may take up half of the room
    error = MARGIN * room * math.sqrt(1 - min(of_theory, 0.5) ** 2) / -special.ndtri(comparison.tail)

    # Neyman's allocation, as if a trial's cost were proportional to its size. It is forgiving of other costs.
    with np.errstate(over="ignore"):
        shares = np.abs(limit.weights) * scatters / error
        counts = shares / np.sqrt(sizes) * (shares @ np.sqrt(sizes))
    defined = [mean.trials / rung.trials for mean, rung in zip(limit.means, evidence.rungs, strict=True)]
    return Demand(counts / defined, needs_larger_size, 4 * of_theory * of_theory)


def _needs_larger_size(limit: Limit, comparison: Comparison, tolerance: float) -> bool:
    is_erratic = any(
        small.scatter > _ERRATIC * large.scatter for small, large in itertools.pairwise(limit.means)
    )
    is_only_in_doubt = comparison._replace(allowance=limit.truncation()).tolerance <= tolerance
    return is_erratic or is_only_in_doubt or limit.truncation(certainty=2) > _MOST_TRUNCATION * tolerance


def roughly(number: float) -> float:
    """To one digit."""
    return float(f"{number:.1g}")


def duration(seconds: float) -> str:
    unit = next((unit for unit, length in _UNITS.items() if seconds >= 2 * length), "seconds")
    return f"{roughly(seconds / _UNITS.get(unit, 1)):,g} {unit}"


def budget_for(seconds: float) -> int:
    """With room for the error of the forecast."""
    return math.ceil(roughly(2 * seconds))
