"""A response that has a density, given h."""

import functools

import sympy as sp

from symrep.errors import InputError
from symrep.models.bayes.rows import likelihoods
from symrep.models.bayes.rows.row import Row, log_evidence_of, omega, t, v
from symrep.models.regression.rows import h, xi, y, z
from symrep.symbolic.derived_laws import LocationScale, Normal, Transformed, Uniform
from symrep.symbolic.functions import (
    Cut,
    LogAddExp,
    Regimes,
    Where,
    branched,
    log_of_chance,
)
from symrep.symbolic.kinks import kinks, polynomial_degree
from symrep.symbolic.law_surveys import is_additive
from symrep.symbolic.laws import Density, Law
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Average, substitute
from symrep.symbolic.system import prepared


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
        plain = log_evidence_of(likelihood)
        curves = [x for x in self._centres if polynomial_degree(branched(x), h, across_branches=True) > 1]
        return (
            log_evidence_of(likelihood * _cuts([y - x for x in curves], h)) if plain.has(Average) else plain
        )

    @property
    def _is_mirrored(self) -> bool:
        """Whether y is h or -h plus one noise. Those are confused near omega = 0, and smoothly so in y."""
        laws = [law for _, law in likelihoods.continuous_parts(self.law, h)]
        return len(laws) == 2 and laws[0] == laws[1].subs(h, -h) and laws[0] != laws[1]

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
                mean = self._quickly(mean) * Cut(omega) if self._is_mirrored else mean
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
        logarithms = (
            log_of_chance(chance) + prepared(sp.log(likelihoods.density(law, y, h)))
            for chance, law in zip(chances, laws, strict=True)
        )
        log_likelihood = functools.reduce(LogAddExp, logarithms)
        given = sp.Add(
            *(x * Average(-log_likelihood, y, law) for x, law in zip(chances, widened, strict=True))
        )
        entropy = Average(substitute(given, {h: sp.sqrt(power) * xi}), xi)
        for chance, law in zip(chances, laws, strict=True):
            if isinstance(law, LocationScale) and law.centre.has(h) and not law.scale.has(h):
                chance = chance.subs(h, 1)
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
