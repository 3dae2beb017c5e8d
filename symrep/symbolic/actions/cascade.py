"""A factor at n -> 0, as nested averages, and the means of which its derivatives are made.

The field is a sum of Gaussian parts z_0, ..., z_K, whose variances are the gaps of its covariance c. From one
replica's log weight L_K outwards, L_{l-1} = log E_l exp(x_l L_l) / x_l, and the factor is E_0 L_0. A mean <.> draws
each z_l with the weight exp(x_l L_l). Integration by parts gives every derivative as such a mean (a prime is one in
the field):

    in c_l, for l < K     -(x_{l+1} - x_l) <L_l'^2> / 2
    in c_K                (x_K <L_K'^2> + <L_K''>) / 2
    in the transverse     (<L_K'^2> + <L_K''>) / 2, whose second term is lost at zero temperature
    in x_l                <L_l - L_{l-1}> / x_l
"""

import enum
import functools
import itertools
from collections.abc import Callable

import sympy as sp

from symrep.symbolic.actions.one_replica import FIELD, SHIFT, TRANSVERSE, WIDTH, OneReplica, replicon_term
from symrep.symbolic.actions.replicas import Factor, Placeholder
from symrep.symbolic.derived_laws import Normal
from symrep.symbolic.functions import TINY, Expm1, Log1p, OnFixedRules, Where, absolute, larger, smaller
from symrep.symbolic.kinks import beside, jump
from symrep.symbolic.laws import FocusedGaussian, Gaussian, Law
from symrep.symbolic.log_integrals import without_log_integrals
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Average, LogIntegral, substitute

# A variance below this is rounding: the square of a mean that a symmetry keeps at 0.
_NO_VARIANCE = sp.Rational(1, 10**30)
_NOWHERE = sp.Integer(1000)  # in standard deviations
_CENTRE = sp.Dummy("centre", real=True)


class Rules(enum.StrEnum):
    """How the averages are to be done."""

    PLAIN = "plain"  # as a reader expects them, with no hints
    FIXED = "fixed"  # on fixed rules, which follow the mass as far as it can be foreseen
    ADAPTIVE = "adaptive"  # on adaptive rules, but for sums over spins, whose mass is always known


class Cascade:
    """At zero temperature, the factor and the sizes of its blocks are already scaled."""

    def __init__(self, factor: Factor, letter: str, rules: Rules, *, is_cold: bool) -> None:
        self.factor, self._rules, self._is_cold = factor, rules, is_cold
        self._steps = len(factor.matrix.blocks)
        self._sizes = [sp.S.Zero, *factor.matrix.blocks]
        names = [f"{letter}{level}" for level in range(self._steps + 1)] if self._steps else [letter]
        *self.parts, self._noise = sp.symbols([*names, f"{letter}_own"], real=True)
        self.one = OneReplica(factor, self._noise, is_cold=is_cold)
        # How to write out each placeholder that has been handed out.
        self.means: dict[Placeholder, Callable[[], sp.Expr]] = {
            factor.symbol: lambda: self._mean(self._logs[0], 0)
        }

    # The derivatives, in placeholders.

    def slope(self, symbol: sp.Symbol) -> sp.Expr:
        """The factor's derivative."""
        factor = self.factor
        *levels, transverse, mean = (
            x.diff(symbol) for x in (*factor.matrix.levels, factor.matrix.transverse, factor.mean)
        )
        total = self.through(levels, transverse, mean)
        if symbol in self._sizes:
            total += self._named(f"in {symbol}", functools.partial(self._in_size, self._sizes.index(symbol)))
        elif symbol in sp.Tuple(factor.log_weight, factor.allowed).free_symbols:
            total += self._named(f"in {symbol}", functools.partial(self._in_parameter, symbol))
        return total

    def through(self, levels: list[sp.Expr], transverse: sp.Expr, mean: sp.Expr) -> sp.Expr:
        """How fast the factor changes, given how fast these parts of its field's law do."""
        last, sizes = self._steps, self._sizes
        in_levels = [(sizes[k] - sizes[k + 1]) * self.squared_slope(k) / 2 for k in range(last)]
        in_levels.append((sizes[last] * self.squared_slope(last) + self._curvature) / 2)
        total = sp.Add(*(x * rate for x, rate in zip(in_levels, levels, strict=True)))
        if not self.factor.fixed_square:
            total += (self.squared_slope(last) + (0 if self._is_cold else self._curvature)) / 2 * transverse
        return total + mean * self._named("slope", lambda: self._mean(self._slopes[0], 0))

    def squared_slope(self, level: int) -> sp.Expr:
        if level == self._steps and self._is_cold and self.factor.fixed_square:
            return self.factor.fixed_square
        if level == self._steps and self._has_closed_block:
            return self._named("last", lambda: 2 * self._in_parameter(TRANSVERSE))
        return self._named(f"squared slope {level}", lambda: self._mean(self._slopes[level] ** 2, level))

    @property
    def replicon(self) -> Placeholder:
        return self._named("replicon", lambda: self._of_one(replicon_term(self.one.log_weight, FIELD, FIELD)))

    @property
    def entropy(self) -> sp.Expr:
        """At zero temperature."""
        own = self.one.entropy
        return own if own in (0, sp.nan) else self._named("entropy", lambda: self._of_one(own))

    @property
    def _curvature(self) -> sp.Expr:
        if self._has_closed_block:
            return self._named("curvature", self._curvature_at_kinks)
        if self.factor.fixed_square:  # a thermal variance
            return self.factor.fixed_square - self.squared_slope(self._steps)
        return self._named("curvature", lambda: self._of_one(self.one.curvature))

    def _named(self, name: str, build: Callable[[], sp.Expr]) -> Placeholder:
        self.means[symbol := Placeholder(f"{self.factor.symbol}: {name}", real=True)] = build
        return symbol

    # The averages.

    @property
    def depth(self) -> int:
        """How many averages are nested."""
        return self._steps + 1 - self._has_closed_block + self.one.log_weight.has(Average)

    @property
    def can_be_fixed(self) -> bool:
        return bool(self.factor.values) or (self.factor.is_gaussian and not self._is_cold)

    @property
    def is_within_reach(self) -> bool:
        """Whether fixed rules cannot miss mass unnoticed: the slope is bounded, or each weight has a single peak."""
        if self.factor.values or not self.can_be_fixed:
            return bool(self.factor.values)
        is_unweighted = self.one.is_closed and not self._steps and len(self.one.sharp_places) <= 1
        return is_unweighted or self.one.is_log_concave

    @property
    def is_on_fixed_rules(self) -> bool:
        if self.factor.disorder:  # whose law may need adaptive rules, which then go all the way in
            return False
        return (
            self.can_be_fixed
            if self._rules == Rules.FIXED
            else self._rules == Rules.ADAPTIVE and bool(self.factor.values)
        )

    @property
    def _has_closed_block(self) -> bool:
        """A spin's log weight is a broken line at zero temperature, so its innermost average has a closed form."""
        return self._is_cold and bool(self.factor.values)

    @functools.cached_property
    def _spreads(self) -> list[sp.Expr]:
        gaps = self.factor.matrix.gaps[:-1]
        if self._rules == Rules.PLAIN:
            return [sp.sqrt(gap) for gap in gaps]
        spreads = [Where(absolute(gap) - _NO_VARIANCE, sp.sqrt(gap), 0) for gap in gaps]
        return [*spreads[:-1], sp.sqrt(gaps[-1] + TINY)] if self._is_cold else spreads

    @functools.cached_property
    def _fields(self) -> list[sp.Expr]:
        """Entry l holds the parts outside level l, and the last holds them all."""
        parts = (spread * z for spread, z in zip(self._spreads, self.parts, strict=True))
        return list(itertools.accumulate(parts, initial=self.factor.mean))

    @functools.cached_property
    def _transverse(self) -> dict[sp.Symbol, sp.Expr]:
        variance = self.factor.matrix.transverse
        # An overlap may be 1 to within rounding.
        safe = variance if self._rules == Rules.PLAIN or self._is_cold else absolute(variance) + TINY
        return {TRANSVERSE: variance, WIDTH: sp.sqrt(safe)}

    def _at(self, formula: sp.Expr, level: int) -> sp.Expr:
        """A formula of one replica, in the field outside this level."""
        shift = sp.S.Zero
        if formula.has(SHIFT) and self.is_on_fixed_rules:
            centre, shift = self._peak(self._steps + 1)
            if not self.one.kinks:  # at which a plain Gaussian's rule is cut
                [(place, width), *_] = [*self.one.energy_features, (FIELD + _NOWHERE * WIDTH, WIDTH)]
                law = FocusedGaussian(
                    (place - FIELD) / WIDTH, WIDTH / width, smaller(centre, 0), larger(centre, 0)
                )
                formula = formula.xreplace({Gaussian(): law})
        return substitute(formula, {FIELD: self._fields[level], SHIFT: shift, **self._transverse})

    def _of_one(self, formula: sp.Expr) -> sp.Expr:
        return self._mean(self._at(formula, -1), self._steps)

    def _mean(self, body: sp.Expr, level: int) -> sp.Expr:
        """Over this level and all outside it."""
        for k in range(level, 0, -1):
            body = self._weighted(body, k, self._logs[k])
        mean = Average(body, self.parts[0], self._law(0)) if level >= 0 else body
        return OnFixedRules(mean) if self.is_on_fixed_rules else self.over_disorder(mean)

    def over_disorder(self, body: sp.Expr) -> sp.Expr:
        for variable, law in reversed(self.factor.disorder):
            body = Average(body, variable, law)
        return body

    def _weighted(self, body: sp.Expr, level: int, log: sp.Expr) -> sp.Expr:
        weight, total, _ = self._weights(level, log)
        z = self.parts[level]
        return Average(weight * body, z, self._law(level)) / total if body.has(z) else body

    def _weights(self, level: int, log: sp.Expr) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        """exp(x_l L_l) but for a constant factor, its mean, and that one's log."""
        exponent, over = (
            self._sizes[level] * (log - self._shift(level)),
            (self.parts[level], self._law(level)),
        )
        if self.factor.values and self.is_on_fixed_rules:
            # The mean is at least 1, and near a transition its excess is all that fixes the block's size.
            excess = Average(Expm1(exponent), *over)
            return 1 + Expm1(exponent), 1 + excess, Log1p(excess)
        total = Average(sp.exp(exponent), *over)
        return sp.exp(exponent), total, sp.log(total)

    @functools.cached_property
    def _logs(self) -> dict[int, sp.Expr]:
        """L_l. At K = 0 and zero temperature, entry 0 may be its mean already."""
        last = self._steps
        if self._has_closed_block:
            last, logs = max(last - 1, 0), {max(last - 1, 0): self._in_block(self._block)}
        else:
            logs = {last: self._at(self.one.log_weight, -1)}
        for k in range(last, 0, -1):
            logs[k - 1] = self._shift(k) + self._weights(k, logs[k])[2] / self._sizes[k]
        return logs

    @functools.cached_property
    def _slopes(self) -> dict[int, sp.Expr]:
        last = max(self._logs)
        block = self._has_closed_block
        slopes = {
            last: self._in_block(differentiate(self._block, FIELD)) if block else self._at(self.one.slope, -1)
        }
        for k in range(last, 0, -1):
            slopes[k - 1] = self._weighted(slopes[k], k, self._logs[k])
        return slopes

    def _in_size(self, level: int) -> sp.Expr:
        if level not in self._logs:
            return self._in_parameter(self._sizes[level])
        shift = self._shift(level)
        excess = self._weighted(self._logs[level] - shift, level, self._logs[level]) - (
            self._logs[level - 1] - shift
        )
        return self._mean(excess, level - 1) / self._sizes[level]

    def _in_parameter(self, symbol: sp.Symbol) -> sp.Expr:
        if self._has_closed_block:
            return self._mean(self._in_block(differentiate(self._block, symbol)), self._steps - 1)
        return self._of_one(differentiate(self.one.log_weight, symbol))

    # The innermost block of spins at zero temperature, in the FIELD outside it. WIDTH is the spread within it.

    @functools.cached_property
    def _block(self) -> sp.Expr:
        z, size = self.parts[-1], self._sizes[-1]
        log = substitute(self.one.log_weight, {FIELD: FIELD + WIDTH * z})
        if not self._steps:
            return Average(log, z)
        if self._rules == Rules.PLAIN:
            return sp.log(Average(sp.exp(size * log), z)) / size
        return (
            without_log_integrals(
                LogIntegral(size * self.one.log_weight, FIELD, Normal(_CENTRE, WIDTH))
            ).xreplace({_CENTRE: FIELD})
            / size
        )

    def _in_block(self, formula: sp.Expr) -> sp.Expr:
        there = {FIELD: self._fields[-2], WIDTH: self._spreads[-1], TRANSVERSE: self.factor.matrix.transverse}
        return substitute(formula, there)

    def _curvature_at_kinks(self) -> sp.Expr:
        """The slope's jumps, each times the weighted density of the field there."""
        one, total = self.one, sp.S.Zero
        for place, _ in one.sharp_places:
            log_weight = self._sizes[-1] * (beside(one.log_weight, FIELD, place, 1) - self._block)
            density = sp.exp(log_weight - (place - FIELD) ** 2 / (2 * WIDTH**2)) / (
                sp.sqrt(2 * sp.pi) * WIDTH
            )
            total += jump(one.slope, FIELD, place) * density
        return self._mean(self._in_block(total), self._steps - 1)

    # Hints for the fixed rules. They move the nodes and rescale the weights, and so never change a mean.

    @functools.cache  # noqa: B019
    def _law(self, level: int) -> Law:
        if not self.is_on_fixed_rules or (self._is_cold and level == self._steps):
            return Gaussian()
        spread, place, sharpness = self._spreads[level], _NOWHERE, sp.S.One
        if self.one.sharp_places:
            field, width = (substitute(x, self._transverse) for x in self.one.sharp_places[0])
            place = (field - self._fields[level]) / spread
            # The inner levels blur the change, unless their weights choose between its two sides.
            sharpness = 1 / sp.sqrt(width**2 + sp.Add(*self.factor.matrix.gaps[level + 1 : -1]))
            if self.factor.values and level < self._steps:
                sharpness += self._sizes[level + 1] * (max(self.factor.values) - min(self.factor.values)) / 2
        if self.factor.values:
            drifts = [
                self._sizes[level] * spread * end
                for end in (min(self.factor.values), max(self.factor.values))
            ]
        else:
            centre = self._peak(level)[0] if level else sp.S.Zero
            drifts = [smaller(centre, 0), larger(centre, 0)]
        return FocusedGaussian(place, spread * sharpness, *drifts)

    def _shift(self, level: int) -> sp.Expr:
        """About L_{l-1}, which keeps the weights of this level from overflowing."""
        if not self.is_on_fixed_rules:
            return sp.S.Zero
        if self.factor.values:
            return substitute(self.one.log_weight, {FIELD: self._fields[level], **self._transverse})
        return self._peak(level)[1]

    @functools.cache  # noqa: B019
    def _peak(self, level: int) -> tuple[sp.Expr, sp.Expr]:
        """Where this level's weight peaks, and L_{l-1}, if one replica's log weight were a parabola."""
        rough, there = self.one.rough_log_weight, {FIELD: self._fields[level], **self._transverse}
        slope = differentiate(rough, FIELD)
        value, slope, bend = (substitute(x, there) for x in (rough, slope, differentiate(slope, FIELD)))
        inner = list(zip([*self._sizes, 1], [*self._spreads, there[WIDTH]], strict=True))[level:]
        response = sp.Add(
            *(size * spread**2 for size, spread in (inner[:-1] if self.one.is_closed else inner))
        )
        pull = slope / (1 + larger(-bend, 0) * response)
        return sp.Mul(*inner[0]) * pull, value + slope * pull * response / 2
