"""A response with a few values, such as a label. Means over it are sums."""

import functools
import itertools

import sympy as sp

from symrep.models.bayes.coefficient import Quantity
from symrep.models.bayes.rows.row import NO_ERROR, Row, floored, log_evidence_of, omega, v
from symrep.models.regression.rows import h, xi, y, z
from symrep.symbolic.closed import in_order, point_between, smooth_piece
from symrep.symbolic.derived_laws import Normal
from symrep.symbolic.functions import (
    Chance,
    IsNegative,
    OnFixedRules,
    SharpOnlyAt,
    Sigmoid,
    Where,
    absolute,
    log_of_chance,
    rebuilt,
)
from symrep.symbolic.kinks import kinks, polynomial_degree
from symrep.symbolic.laws import Density, Law
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Average, substitute
from symrep.symbolic.system import prepared

_NARROWEST_STEP = sp.Rational(1, 10**25)  # away from 0, whose derivatives survive rounding
_FARTHEST = 40  # standard deviations, before which a normal density underflows


class ListedRow(Row):
    """y has a few values. `field_noise` is the standard deviation of a Gaussian noise on h, which adds to v."""

    def __init__(self, law: Law, chances: dict[sp.Expr, sp.Expr], field_noise: sp.Expr) -> None:
        self.law, self._field_noise = law, field_noise
        self._chances = {value: _by_steps(prepared(chances[value])) for value in sorted(chances)}
        self._steps = list(dict.fromkeys(at for chance in self._chances.values() for at in kinks(chance, h)))

    @property
    def evidences(self) -> list[sp.Expr]:
        """Z for each value, as it is defined."""
        field = omega + sp.sqrt(v + self._field_noise**2) * z
        return [Average(substitute(chance, {h: field}), z) for chance in self._chances.values()]

    @functools.cached_property
    def _log_evidences(self) -> list[sp.Expr]:
        return [log_evidence_of(chance) for chance in self._chances.values()]

    @functools.cached_property
    def log_evidence(self) -> sp.Expr:
        found, *others = self._log_evidences
        for (below, value), own in zip(itertools.pairwise(self._chances), others, strict=True):
            found = Where(y - (below + value) / 2, own, found)
        return substitute(found, {v: v + self._field_noise**2})

    def mean(self, quantity: Quantity, known: sp.Expr, unknown: sp.Expr) -> sp.Expr:
        terms = (Chance(own) * quantity(own, differentiate(own, omega)) for own in self._log_evidences)
        mean = self._over_fields(sp.Add(*terms), known, unknown)
        return mean if self._steps else self._quickly(mean)

    @property
    def lead(self) -> sp.Expr | None:
        """A line in omega whose sign is plainly the likelier label, if there is one."""
        plus = self._chances[sp.S.One]
        is_symmetric = isinstance(plus, Sigmoid) or (isinstance(plus, Where) and plus.args[1:] == (1, 0))
        return (
            plus.args[0].subs(h, omega) if is_symmetric and polynomial_degree(plus.args[0], h) == 1 else None
        )

    def test_error(self, known: sp.Expr, unknown: sp.Expr) -> sp.Expr:
        """The chance of the less likely label. If the two change places as h changes sign, the corner is at 0."""
        first, second = self._log_evidences
        is_second = IsNegative(second - first)
        least = is_second * Chance(second) + (1 - is_second) * Chance(first)
        minus, plus = self._chances.values()
        if self._steps or plus.subs(h, -h) != minus:
            return self._over_fields(least, known, unknown)
        return self._quickly(self._over_fields(Where(omega, 2 * least, 0), known, unknown))

    def _over_fields(self, body: sp.Expr, known: sp.Expr, unknown: sp.Expr) -> sp.Expr:
        """The fields around each step are measured from it, since the step is only as wide as sqrt(v)."""
        body, unknown, spread = floored(body), unknown + self._field_noise**2, sp.sqrt(known)
        if not (steps := in_order(self._steps)) or steps == [0]:
            return Average(substitute(body, {omega: spread * xi, v: unknown}), xi)
        unknown += _NARROWEST_STEP**2
        body, total = substitute(body, {v: unknown}), sp.S.Zero
        middles = [-sp.oo, *((a + b) / 2 for a, b in itertools.pairwise(steps)), sp.oo]
        for step, (low, high) in zip(steps, itertools.pairwise(middles), strict=True):
            part = SharpOnlyAt(body, (omega - step) / sp.sqrt(unknown))
            part = Where(omega - low, part, 0) if low.is_finite else part
            part = Where(high - omega, part, 0) if high.is_finite else part
            is_near = _FARTHEST - absolute(step / spread)
            origin, shortfall = Where(is_near, step / spread, 0), Where(is_near, 0, step)
            there = substitute(part, {omega: step - shortfall + spread * xi})
            total += Average(there, xi, Density(sp.exp(-((origin + xi) ** 2) / 2), xi))
        return total

    def noise_entropy(self, power: sp.Expr) -> sp.Expr:
        if self._field_noise:
            return -self.mean(lambda log_evidence, _: log_evidence, power, NO_ERROR * power)
        entropy = sp.Add(*map(_surprise, self._chances.values()))
        mean = Average(substitute(entropy, {h: sp.sqrt(power) * xi}), xi)
        return mean if self._steps else self._quickly(mean)


def _by_steps(chance: sp.Expr) -> sp.Expr:
    """With each of its conditions a plain threshold on h, as its closed form needs."""
    if chance.has(Average) or not (steps := in_order(kinks(chance, h))):
        return chance
    found, *others = (
        smooth_piece(chance, h, point_between(*ends)) for ends in itertools.pairwise([-sp.oo, *steps, sp.oo])
    )
    for step, (before, piece) in zip(steps, itertools.pairwise([found, *others]), strict=True):
        found = found if piece == before else Where(h - step, piece, found)
    return found


def _surprise(chance: sp.Expr) -> sp.Expr:
    if isinstance(chance, Where):
        return rebuilt(chance, [chance.args[0], *map(_surprise, chance.args[1:])])
    return sp.S.Zero if chance in (0, 1) else -chance * log_of_chance(chance)


class SignRow(ListedRow):
    """y is the sign of the field. That is the commonest classifier, and a change of variable makes it quick."""

    def mean(self, quantity: Quantity, known: sp.Expr, unknown: sp.Expr) -> sp.Expr:
        """One label stands for both."""
        chance = Normal(omega, sp.sqrt(v)).sf(0)
        own = sp.log(chance)
        return self._over_fields(2 * chance * quantity(own, own.diff(omega)), known, unknown)

    def test_error(self, known: sp.Expr, unknown: sp.Expr) -> sp.Expr:
        return self._over_fields(Where(omega, 2 * Normal(omega, sp.sqrt(v)).cdf(0), 0), known, unknown)

    def _over_fields(self, body: sp.Expr, known: sp.Expr, unknown: sp.Expr) -> sp.Expr:
        """The body falls like a Gaussian of the variance v, so the nodes are drawn in to where it is."""
        unknown += self._field_noise**2
        share = known / (known + unknown)
        there = substitute(substitute(body, {omega: sp.sqrt(v) * sp.sqrt(share) * xi}), {v: unknown})
        return sp.sqrt(unknown / (known + unknown)) * OnFixedRules(
            Average(there * sp.exp(share * xi**2 / 2), xi)
        )
