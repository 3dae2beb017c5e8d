"""Which limit holds at each point.

As lam -> 0+ the estimate has the least penalty among the minimisers of the loss. As alpha rises:

1. Every row's loss can be minimised at once, and `energy.constrained` gives the least penalty that does so. If a loss
   has no minimiser the coefficients diverge, and that theory is of their direction.
2. The loss has one minimiser, and the limit is the estimate at lam = 0.
3. With no noise, or little and a loss that has a corner, that minimiser is the truth.

Each theory has a solution only in its own regime, since the problem is convex. Known boundaries only spare attempts.
"""

import functools
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.compiler.formula import Formula
from symrep.models.glm.checks import problem as entry
from symrep.models.glm.limits import Limits, responses_of
from symrep.models.glm.observed import Observed
from symrep.models.glm.vanishing import shapes
from symrep.models.glm.vanishing.shapes import NotCoveredError
from symrep.models.glm.vanishing.thresholds import Recovery
from symrep.models.regression.minimisers import Minimisers
from symrep.models.regression.population import Population
from symrep.models.regression.teacher import Teacher

Point = Mapping[str, float]

# Those that grow with the coefficients, where the loss has no minimiser.
_DIVERGING = ("m", "q", "slope", "scatter", "mse", "test_loss", "intercept", "m_A", "q_A")
SLACK = 1e-12  # the relative rounding of a boundary
# Below exact recovery, rounding is magnified by 1 over alpha's relative distance from it. Within this, it is too large.
_CLOSEST_TO_EXACT = 1e-5
_HEAVY_TAILS = "no finite solution at lam=0+: with such heavy tails, a fit to every row has an infinite error"


class Constraint(NamedTuple):
    """The limit's loss and penalty, the further parameters that they take, and the results that diverge."""

    loss: Minimisers
    penalty: Formula
    values: tuple[tuple[str, float], ...]
    diverging: tuple[str, ...] = ()


class Regimes(NamedTuple):
    """At all values of alpha. The first regime is known to hold below `surely_below`, and not to above `only_below`."""

    constraint: Constraint | None = None
    objection: str = ""  # why the first regime has no theory
    surely_below: float = 0.0
    only_below: float = 0.0
    exact_from: float = math.inf

    def is_worth_constraining(self, alpha: float) -> bool:
        """Whether the first regime's theory may have a solution that can be resolved."""
        return (
            alpha < self.only_below * (1 - SLACK) and not self.objection and not self._is_all_but_exact(alpha)
        )

    def _is_all_but_exact(self, alpha: float) -> bool:
        return alpha > self.exact_from * (1 - _CLOSEST_TO_EXACT)

    def refusal(self, alpha: float) -> str:
        """For a point that is unsolved; or "" if it is in the second regime, whose theory has its own."""
        if self.surely_below == self.only_below and math.isclose(alpha, self.only_below, rel_tol=2 * SLACK):
            return f"no finite solution at lam=0+ on the interpolation threshold, alpha={self.only_below:.6g}"
        if alpha >= self.only_below:
            return ""
        if self.objection:
            return self.objection
        cause = "not resolved: at lam=0+ the equations could not be solved"
        if self._is_all_but_exact(alpha):
            cause = "not resolved: at lam=0+ rounding hides the error so near to a threshold"
        if alpha > self.surely_below:
            cause += ", for a fit that minimises every row's loss or for one that does not"
        return cause + f"; exact recovery sets in at alpha={self.exact_from:.9g}" * (
            self.exact_from < math.inf
        )


class Parts(NamedTuple):
    loss: Formula
    penalty: Formula
    teacher: Teacher
    population: Population
    observed: tuple[Observed, ...]


class RegimeFinder:
    """`rank` is the share of the covariance's eigenvalues that are not 0."""

    def __init__(self, parts: Parts, limits: Limits, rank: float) -> None:
        self._parts, self._limits, self._rank = parts, limits, rank
        self._recovery = Recovery(*parts[:4])
        self._regimes = functools.lru_cache(maxsize=4096)(self._new_regimes)
        self._vanishes = functools.lru_cache(maxsize=4096)(
            lambda values: shapes.vanishes_with_lam(parts.penalty, dict(values))
        )
        self._minimisers = functools.lru_cache(maxsize=4096)(
            lambda values, responses: shapes.minimisers(parts.loss, dict(values), np.array(responses))
        )

    def __call__(self, point: Point) -> Regimes:
        """Raises NotCoveredError if the point is refused at every alpha."""
        return self._regimes(
            tuple((name, x) for name, x in point.items() if name not in ("alpha", "lam", "p"))
        )

    def _new_regimes(self, values: tuple[tuple[str, float], ...]) -> Regimes:
        loss, penalty = self._parts[:2]
        point = dict(values, alpha=math.nan, lam=1.0)
        problem = self._limits.problem(point)
        responses = tuple(responses_of(problem).tolist())
        if not loss.traits(point, responses).is_convex:
            raise NotCoveredError(f"needs a convex loss, which {loss.text} is not")
        if not self._vanishes(tuple((name, point[name]) for name in penalty.parameters)):
            return Regimes()
        noiseless_share = self._recovery.noiseless_share(point)
        exact_from = self._rank * self._recovery.threshold(point, noiseless_share)
        try:
            constraint, objection = self._constraint(point, responses), ""
        except NotCoveredError as cause:
            constraint, objection = None, str(cause)
        if not (constraint or objection):
            return Regimes()
        if problem[entry.TAIL_INDEX] <= 2 and noiseless_share < 1:  # a fit to every row follows each outlier
            objection = objection or _HEAVY_TAILS
        if noiseless_share == 1 and exact_from < math.inf:  # the truth itself minimises every row's loss
            return Regimes(constraint, objection, math.inf, math.inf, exact_from)
        boundary, is_sharp = self._limits.separability(point)
        # Bounds leave room for fewer rows, and an interval of minimisers for more.
        has_room = constraint and any(None not in x[:2] and x.low != x.high for x in constraint.loss.ends)
        surely_below = 0.0 if penalty.is_bounded else self._rank * boundary
        only_below = self._rank * boundary if is_sharp and not has_room else math.inf
        return Regimes(constraint, objection, surely_below, only_below, exact_from)

    def _constraint(self, point: Point, responses: tuple[float, ...]) -> Constraint | None:
        """None if bounds keep the fit from following a loss that falls for ever."""
        loss, penalty = self._parts[:2]
        minimisers, values = self._minimisers(
            tuple((name, point[name]) for name in loss.parameters), responses
        )
        if minimisers.has_margin and all(map(math.isfinite, penalty.bounds)):
            return None
        if not penalty.traits(point).is_confining:
            raise NotCoveredError(f"needs a penalty that rises on both sides, unlike {penalty.text}")
        if not minimisers.has_margin:
            return Constraint(minimisers, penalty, values)
        growing = [own.name for own in self._parts.observed if shapes.grows_with_the_fit(own.formula, point)]
        return Constraint(minimisers, shapes.leading_power(penalty, point), values, (*_DIVERGING, *growing))
