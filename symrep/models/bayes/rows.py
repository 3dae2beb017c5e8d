"""One response y, whose true field is omega, which is known, plus an unknown Gaussian part of variance v.

Its evidence Z is the chance of y given omega. Each kind of response has its own way to take a mean over y and omega,
which keeps its digits as v vanishes.
"""

import functools
import itertools

import sympy as sp

from symrep.compiler.typed_law import TypedLaw
from symrep.errors import InputError
from symrep.models.bayes import likelihoods
from symrep.models.bayes.coefficient import Quantity
from symrep.models.regression.rows import h, without_field_noise, xi, y, z
from symrep.symbolic.closed import in_order
from symrep.symbolic.derived_laws import LocationScale, Mixture, Normal, Transformed, Uniform
from symrep.symbolic.functions import (
    TINY,
    Chance,
    Cut,
    IsNegative,
    OnFixedRules,
    Regimes,
    Sigmoid,
    Where,
    absolute,
    branched,
    rebuilt,
)
from symrep.symbolic.kinks import kinks, polynomial_degree
from symrep.symbolic.law_surveys import is_additive, may_peak
from symrep.symbolic.laws import Density, Law, Poisson
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Average, LogIntegral, Minimum, substitute
from symrep.symbolic.system import prepared

omega, t = sp.symbols("omega t", real=True)
v = sp.Symbol("v", positive=True)

NO_ERROR = sp.Rational(
    1, 10**84
)  # over S**2, for a v of 0. Adaptive rules resolve a step as narrow as its root
NO_WEIGHT = sp.Rational(1, 10**120)
_NARROWEST_STEP = sp.Rational(1, 10**25)  # away from 0, whose derivatives survive rounding
_FARTHEST = 40  # standard deviations, before which a normal density underflows


class Row:
    def __init__(self, law: Law) -> None:
        self.law = law

    @property
    def likelihood(self) -> sp.Expr:
        """Of h, given y."""
        raise NotImplementedError

    @functools.cached_property
    def log_evidence(self) -> sp.Expr:
        return _log_evidence(self.likelihood)

    @functools.cached_property
    def slope(self) -> sp.Expr:
        """Of log Z, in omega."""
        return differentiate(self.log_evidence, omega)

    def mean(self, quantity: Quantity, known: sp.Expr, unknown: sp.Expr) -> sp.Expr:
        """Over y, and over an omega of the variance `known`, at v = `unknown`."""
        body = quantity(self.log_evidence, self.slope)
        body = body.replace(  # a Z that is an average may underflow where it has no weight
            lambda node: (node.is_Pow or isinstance(node, sp.log)) and isinstance(node.args[0], Average),
            lambda node: node.func(node.args[0] + NO_WEIGHT, *node.args[1:]),
        )
        return substitute(self._over_responses(body, sp.sqrt(known) * xi), {v: unknown})

    def _over_responses(self, body: sp.Expr, field: sp.Expr) -> sp.Expr:
        """The mean over y and xi, with `field` for omega."""
        raise NotImplementedError

    def noise_entropy(self, power: sp.Expr) -> sp.Expr:
        """That of y given a true field of this variance. It is not finite if y is continuous and noiseless."""
        return self._quickly(self._entropy(self.law, power))

    def _entropy(self, law: Law, power: sp.Expr) -> sp.Expr:
        given = Average(-sp.log(self.likelihood), y, law)
        return Average(substitute(given, {h: sp.sqrt(power) * xi}), xi)

    def _quickly(self, mean: sp.Expr) -> sp.Expr:
        """For a nest of smooth averages, which adaptive rules would take a hundred times as long over."""
        return mean if may_peak(self.law) else OnFixedRules(mean)


def _log_evidence(likelihood: sp.Expr) -> sp.Expr:
    return prepared(LogIntegral(sp.log(substitute(likelihood, {h: omega + sp.sqrt(v) * z})), z))


class ListedRow(Row):
    """y has a few values. `field_noise` is the standard deviation of a Gaussian noise on h, which adds to v."""

    def __init__(self, law: Law, chances: dict[sp.Expr, sp.Expr], field_noise: sp.Expr) -> None:
        self.law, self._field_noise = law, field_noise
        self._chances = {value: prepared(chances[value]) for value in sorted(chances)}
        self._steps = list(dict.fromkeys(at for chance in self._chances.values() for at in kinks(chance, h)))

    @property
    def evidences(self) -> list[sp.Expr]:
        """Z for each value, as it is defined."""
        field = omega + sp.sqrt(v + self._field_noise**2) * z
        return [Average(substitute(chance, {h: field}), z) for chance in self._chances.values()]

    @functools.cached_property
    def _log_evidences(self) -> list[sp.Expr]:
        return [_log_evidence(chance) for chance in self._chances.values()]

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
    def follows_the_sign(self) -> bool:
        """Whether the likelier label is plainly the sign of omega."""
        plus = self._chances[sp.S.One]
        return plus == Where(h, 1, 0) or (isinstance(plus, Sigmoid) and bool((plus.args[0] / h).is_positive))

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
        unknown, spread = unknown + self._field_noise**2, sp.sqrt(known)
        if not (steps := in_order(self._steps)) or steps == [0]:
            return Average(substitute(body, {omega: spread * xi, v: unknown}), xi)
        body, total = substitute(body, {v: unknown + _NARROWEST_STEP**2}), sp.S.Zero
        for k, step in enumerate(steps):
            part = Where(omega - (steps[k - 1] + step) / 2, body, 0) if k else body
            part = Where((step + steps[k + 1]) / 2 - omega, part, 0) if step != steps[-1] else part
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


def _surprise(chance: sp.Expr) -> sp.Expr:
    if isinstance(chance, Where):
        return rebuilt(chance, [chance.args[0], *map(_surprise, chance.args[1:])])
    return sp.S.Zero if chance in (0, 1) else -chance * sp.log(chance + TINY)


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


class CountRow(Row):
    @functools.cached_property
    def likelihood(self) -> sp.Expr:
        return likelihoods.chance_of_count(self.law, y)

    @functools.cached_property
    def _around_the_peak(self) -> tuple[sp.Expr, sp.Expr] | None:
        """A large count makes a narrow likelihood. If that has one peak, Z's nodes are put around it."""
        if not isinstance(self.law, Poisson):
            return None
        log_likelihood = self.law.log_density(y)
        if not log_likelihood.diff(h, 2).is_nonpositive:
            return None
        peak = Minimum((h - omega) ** 2 / (2 * v) - log_likelihood, h).minimiser
        slope, curvature = (substitute(log_likelihood.diff(h, order), {h: peak}) for order in (1, 2))
        # In standard deviations of the field: where the peak is, and how wide, with room for a skewed side.
        middle, width = sp.sqrt(v) * slope, 1 / sp.sqrt(1 - v * curvature / 2)
        there = {h: peak + sp.sqrt(v) * width * z}
        posterior = LogIntegral(substitute(log_likelihood, there) + (z**2 - (middle + width * z) ** 2) / 2, z)
        return posterior.as_averages() + sp.log(width), posterior.weighted(
            substitute(log_likelihood.diff(h), there)
        )

    @functools.cached_property
    def log_evidence(self) -> sp.Expr:
        return self._around_the_peak[0] if self._around_the_peak else _log_evidence(self.likelihood)

    @functools.cached_property
    def slope(self) -> sp.Expr:
        return self._around_the_peak[1] if self._around_the_peak else differentiate(self.log_evidence, omega)

    def _over_responses(self, body: sp.Expr, field: sp.Expr) -> sp.Expr:
        given = Average(body, y, substitute(self.law, {h: omega + sp.sqrt(v) * t}))
        return self._quickly(Average(substitute(Average(given, t), {omega: field}), xi))


class ContinuousRow(Row):
    @functools.cached_property
    def likelihood(self) -> sp.Expr:
        return likelihoods.density(self.law, y, h)

    @functools.cached_property
    def log_evidence(self) -> sp.Expr:
        return self._around_its_peaks(self.likelihood)

    @functools.cached_property
    def slope(self) -> sp.Expr:
        """Over a narrow likelihood the mean of its derivative cancels, and that of z does not. Over a wide one it is
        the other way round."""
        usual = differentiate(self.log_evidence, omega)
        if not isinstance(self.log_evidence, sp.log) or not isinstance(
            evidence := self.log_evidence.args[0], Average
        ):
            return usual
        shift = Average(z * evidence.body, z) / evidence
        return Regimes(v - self._noise_variance / 10**4, shift / sp.sqrt(v), usual)

    @property
    def _noise_variance(self) -> sp.Expr:
        """Roughly."""
        scales = [
            law.scale
            for _, law in likelihoods.continuous_parts(self.law, h)
            if isinstance(law, LocationScale)
        ]
        return substitute(scales[0], {h: sp.S.One}) ** 2 if scales else sp.S.One

    def _around_its_peaks(self, likelihood: sp.Expr) -> sp.Expr:
        """log Z. If y is a curve in h plus a little noise, the likelihood is narrow, where that curve passes y."""
        plain = _log_evidence(likelihood)
        curves = [x for x in self._centres if polynomial_degree(branched(x), h, across_branches=True) > 1]
        return _log_evidence(likelihood * _cuts([y - x for x in curves], h)) if plain.has(Average) else plain

    @property
    def _centres(self) -> list[sp.Expr]:
        return [_centre(law) for _, law in likelihoods.continuous_parts(self.law, h)]

    def _over_responses(self, body: sp.Expr, field: sp.Expr) -> sp.Expr:
        is_plain = is_additive(self.law, h)  # so that omega only shifts y
        there = {omega: sp.S.Zero} if is_plain else {omega: field}

        def given(chance: sp.Expr, law: Law) -> sp.Expr:
            centre = substitute(branched(_centre(law)), {h: omega})
            if isinstance(law, Normal) and _is_linear(law) and h not in chance.free_symbols:
                spread = sp.sqrt(law.centre.diff(h) ** 2 * v + law.width**2)
                mean = Average(substitute(body, {y: centre + spread * t}), t)
                mean = mean if is_plain else self._quickly(mean) * Cut(omega)  # where h and -h are confused
                return chance * Average(substitute(mean, there), xi)
            # Otherwise y's own density is the evidence. It is sharp at the values where the curve stands still.
            own = sp.exp(self._around_its_peaks(chance * likelihoods.density(law, y, h)))
            turns = _turning_values(_centre(law))
            cuts = _cuts([y - value for value in (*turns, centre)], y) if turns else sp.S.One
            place = {y: centre + _spread(law, centre) * t}
            mean = Average(substitute(body * cuts, place), t, Density(substitute(own, place), t))
            share = Average(substitute(chance, {h: omega + sp.sqrt(v) * z}), z)
            corners = sp.Mul(*(Cut(omega - corner) for corner in kinks(branched(_centre(law)), h)))
            mean = Average(substitute(share * mean * corners, there), xi)
            return mean if is_plain else self._quickly(mean)

        return sp.Add(*(given(*part) for part in likelihoods.continuous_parts(self.law, h)))

    def noise_entropy(self, power: sp.Expr) -> sp.Expr:
        chances, laws = zip(*likelihoods.continuous_parts(self.law, h), strict=True)
        widened = [Normal(law.centre, law.width) if isinstance(law, Normal) else law for law in laws]
        entropy = self._entropy(Mixture(widened, chances) if widened[1:] else widened[0], power)
        for chance, law in zip(chances, laws, strict=True):
            if isinstance(law, LocationScale) and law.centre.has(h) and not (chance * law.scale).has(h):
                entropy = Where((chance * law.scale) ** 2, entropy, Where(chance, -sp.oo, entropy))
        return entropy


def _cuts(gaps: list[sp.Expr], x: sp.Symbol) -> sp.Expr:
    """For those whose zeros in x a formula gives."""
    return sp.Mul(*(Cut(gap) for gap in map(branched, gaps) if _zeros(gap, x)))


def _zeros(gap: sp.Expr, x: sp.Symbol) -> tuple[sp.Expr, ...]:
    try:
        return kinks(Where(gap, 1, 0), x)
    except InputError:
        return ()


def _turning_values(curve: sp.Expr) -> list[sp.Expr]:
    """Those at its extremes and corners, and those that it levels off at."""
    places = [*_zeros(branched(curve).diff(h), h), -sp.oo, sp.oo]
    return [value for value in dict.fromkeys(curve.subs(h, at) for at in places) if value.is_real]


def _is_linear(law: Normal) -> bool:
    return polynomial_degree(law.centre, h) <= 1 and h not in law.scale.free_symbols


def _centre(law: Law) -> sp.Expr:
    """Somewhere within it, from which y is measured so that a narrow law keeps its digits."""
    if isinstance(law, Transformed):
        value = law.value if isinstance(law.value, sp.Expr) else _centre(law.value)
        return substitute(value, {law.variable: _centre(law.law)})
    return (
        law.centre if isinstance(law, LocationScale) else law.mean if isinstance(law, Uniform) else sp.S.Zero
    )


def _spread(law: Law, centre: sp.Expr) -> sp.Expr:
    """About that of y around `centre`, given omega."""
    if not isinstance(law, LocationScale):
        return sp.S.One
    square = branched((law.centre - centre) ** 2 + law.width**2)
    return sp.sqrt(sp.Add(*(substitute(square, {h: omega + side * sp.sqrt(2 * v)}) for side in (-1, 1))) / 2)


def responses(teacher: TypedLaw) -> Law:
    """The law of what the posterior is given: y, or what tells as much."""
    return teacher.law if _listed(teacher.law) else likelihoods.relabelled(teacher.law, h)


def _listed(law: Law) -> ListedRow | None:
    given_field, field_noise = without_field_noise(law)
    if not (chances := likelihoods.listed_chances(given_field, h)):
        return None
    is_sign = chances == {1: Where(h, 1, 0), -1: Where(h, 0, 1)}
    return (SignRow if is_sign else ListedRow)(law, chances, field_noise)


def row_of(teacher: TypedLaw) -> Row:
    law = responses(teacher)
    return _listed(law) or (CountRow if likelihoods.is_count(law) else ContinuousRow)(law)
