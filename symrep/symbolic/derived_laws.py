"""The laws that are built from elementary ones. An `Average` over one is at once written as averages over those."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.functions import TINY, Sigmoid, UpperTail, Where, branched, smaller
from symrep.symbolic.laws import BELOW, Binding, Binomial, Density, Finite, Gaussian, Law, formula, in_tail
from symrep.symbolic.nodes import Average, renamed, substitute, unused_symbol
from symrep.symbolic.stable import stabilised

MOST_LISTED = 24  # trials of a binomial law that is taken as a list of its values


class Transformed(Binding):
    """The law of `value`, once x has been drawn from `law`. `value` is a formula in x, or a law that depends on x."""

    is_elementary = False
    value = property(lambda self: self.args[0])
    law = property(lambda self: self.args[2])

    def __new__(cls, value: Any, x: sp.Symbol, law: Law | None = None) -> "Transformed":
        if not isinstance(law, Law | None):
            raise InputError(f"the third argument of Transformed must be a law, not {law!r}")
        return super().__new__(cls, value if isinstance(value, Law) else formula(value), x, law or Gaussian())

    def average(self, body: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        outer = body.free_symbols - {variable}
        value, x, law = (renamed(self, outer) if self.variable in outer else self).args
        given = (
            Average(body, variable, value) if isinstance(value, Law) else substitute(body, {variable: value})
        )
        return Average(given, x, law)

    def tail(self, x: sp.Expr, side: int) -> sp.Expr:
        if isinstance(self.value, Law):
            value, variable, law = renamed(self, x.free_symbols).args
            return Average(value.tail(x, side), variable, law)
        return self._tail_of(self.value, x, side)

    def _tail_of(self, value: sp.Expr, x: sp.Expr, side: int) -> sp.Expr:
        """In closed form, as far as `value` is made of increasing operations that can be undone on x."""
        if value == self.variable:
            return self.law.tail(x, side)
        varying, constant = sp.sift(value.args, lambda part: self.variable in part.free_symbols, binary=True)
        match value if len(varying) == 1 else None:
            case sp.Add():
                return self._tail_of(varying[0], x - sp.Add(*constant), side)
            case sp.Mul() if sp.Mul(*constant).is_positive:
                return self._tail_of(varying[0], x / sp.Mul(*constant), side)
            case sp.log():
                return self._tail_of(varying[0], sp.exp(x), side)
            case sp.exp() if x.is_positive:
                return self._tail_of(varying[0], sp.log(x), side)
            case sp.exp():
                return Where(x, self._tail_of(varying[0], sp.log(x), side), int(side != BELOW))
            case sp.Min():
                return Where(sp.Min(*constant) - x, self._tail_of(varying[0], x, side), int(side == BELOW))
        return Law.tail(Transformed(value, self.variable, self.law), x, side)


class LocationScale(Law):
    """A symmetric law of standard width, stretched by `scale` and moved to `centre`. Only the scale's size counts."""

    is_elementary = False
    centre = mean = property(lambda self: self.args[-2])
    scale = property(lambda self: self.args[-1])
    tail_index = sp.oo  # the moments exist below this order

    def __new__(cls, *arguments: Any) -> "LocationScale":
        law = super().__new__(cls, *map(formula, arguments))
        if law.scale.is_negative:
            raise InputError(f"the scale of {law} cannot be negative")
        return law

    def standard_pdf(self, x: sp.Expr) -> sp.Expr:
        raise NotImplementedError

    def standard_sf(self, x: sp.Expr) -> sp.Expr:
        raise NotImplementedError

    def scale_mixture(self, tau: sp.Symbol) -> Law:
        """The same law, as a normal one whose width depends on a random tau."""
        raise NotImplementedError

    def average(self, body: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        """As a scale mixture if the body has a Gaussian average to merge with, so that tau costs nothing."""
        inner = [node for node in body.atoms(Average) if isinstance(node.law, Gaussian)]
        if any(variable in node.free_symbols for node in inner):
            form = self.scale_mixture(unused_symbol("tau", self.free_symbols, positive=True))
        else:
            x = unused_symbol(variable.name, self.free_symbols, real=True)
            form = Transformed(self.centre + self.scale * x, x, Density(self.standard_pdf(x), x))
        return form.average(body, variable)

    def tail(self, x: sp.Expr, side: int) -> sp.Expr:
        spread = self.standard_sf(side * (x - self.centre) / abs(self.scale))
        return self._by_scale(spread, in_tail(self.centre, x, side))

    def pdf(self, x: Any) -> sp.Expr:
        standardised = (formula(x) - self.centre) / self.scale
        return self._by_scale(self.standard_pdf(standardised) / abs(self.scale), sp.S.Zero)

    @property
    def width(self) -> sp.Expr:
        """The scale's size, but tiny where that is 0."""
        return self.scale if self.scale.is_positive else sp.sqrt(self.scale**2 + TINY)

    def widened_pdf(self, x: sp.Expr) -> sp.Expr:
        """The density for that `width`, so that a law with no randomness needs no formulas of its own."""
        t = sp.Dummy(real=True)
        return branched(self.standard_pdf(t / self.width)).xreplace({t: x - self.centre}) / self.width

    def pmf(self, x: Any) -> sp.Expr:
        return self._by_scale(sp.S.Zero, Finite([self.centre]).pmf(x))

    def _by_scale(self, usual: sp.Expr, at_zero: sp.Expr) -> sp.Expr:
        return usual if self.scale.is_positive else Where(abs(self.scale), usual, at_zero)


class Normal(LocationScale):
    """The normal law with this mean and standard deviation."""

    variance = property(lambda self: self.scale**2)

    def __new__(cls, mean: Any = 0, sd: Any = 1) -> "Normal":
        return super().__new__(cls, mean, sd)

    def standard_pdf(self, x: sp.Expr) -> sp.Expr:
        return Gaussian().density(x)

    def standard_sf(self, x: sp.Expr) -> sp.Expr:
        return Gaussian().sf(x)

    def average(self, body: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        x = unused_symbol(variable.name, self.free_symbols, real=True)
        return Transformed(self.centre + self.scale * x, x).average(body, variable)


class Laplace(LocationScale):
    """The law with density proportional to exp(-|x - mean|/scale)."""

    variance = property(lambda self: 2 * self.scale**2)

    def __new__(cls, mean: Any = 0, scale: Any = 1) -> "Laplace":
        return super().__new__(cls, mean, scale)

    def standard_pdf(self, x: sp.Expr) -> sp.Expr:
        return sp.exp(-abs(x)) / 2

    def standard_sf(self, x: sp.Expr) -> sp.Expr:
        return Where(x, self.standard_pdf(x), 1 - self.standard_pdf(x))

    def scale_mixture(self, tau: sp.Symbol) -> Law:
        return Transformed(
            Normal(self.centre, self.scale * sp.sqrt(2 * tau)), tau, Density(sp.exp(-tau), tau, 0)
        )


class Student(LocationScale):
    """Student's t with nu degrees of freedom. It has a mean only if nu > 1, and a variance only if nu > 2."""

    nu = tail_index = property(lambda self: self.args[0])

    def __new__(cls, nu: Any, mean: Any = 0, scale: Any = 1) -> "Student":
        if formula(nu).is_nonpositive:
            raise InputError(f"Student's law needs a positive number of degrees of freedom, not {nu}")
        return super().__new__(cls, nu, mean, scale)

    @property
    def mean(self) -> sp.Expr:
        return Where(self.nu - 1, self.centre, sp.nan)

    @property
    def variance(self) -> sp.Expr:
        return Where(self.nu - 2, self.scale**2 * self.nu / (self.nu - 2), sp.oo)

    def standard_pdf(self, x: sp.Expr) -> sp.Expr:
        nu = self.nu
        height = sp.exp(sp.loggamma((nu + 1) / 2) - sp.loggamma(nu / 2)) / sp.sqrt(sp.pi * nu)
        return height * (1 + x**2 / nu) ** (-(nu + 1) / 2)

    def standard_sf(self, x: sp.Expr) -> sp.Expr:
        return Student(self.nu).scale_mixture(sp.Dummy("tau", positive=True)).sf(x)

    def scale_mixture(self, tau: sp.Symbol) -> Law:
        """tau is a chi-squared variable over nu. Its density is scaled to 1 at tau = 1, so that it cannot overflow."""
        precision = Density(sp.exp(self.nu * (sp.log(tau) - tau + 1) / 2) / tau, tau, 0)
        return Transformed(Normal(self.centre, self.scale / sp.sqrt(tau)), tau, precision)


class Uniform(Law):
    """The uniform law between `low` and `high`."""

    is_elementary = False
    mean = property(lambda self: (self.args[0] + self.args[1]) / 2)
    variance = property(lambda self: (self.args[1] - self.args[0]) ** 2 / 12)

    def __new__(cls, low: Any = 0, high: Any = 1) -> "Uniform":
        law = super().__new__(cls, formula(low), formula(high))
        width = law.args[1] - law.args[0]
        if width.is_nonpositive or width.is_infinite:
            raise InputError(f"the range of {law} must be finite, and not empty")
        return law

    def average(self, body: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        """Over (0, 1), so that the ends may hold unknowns."""
        low, high = self.args
        x = unused_symbol(variable.name, self.free_symbols, real=True)
        return Transformed(low + (high - low) * x, x, Density(1, x, 0, 1)).average(body, variable)

    def tail(self, x: sp.Expr, side: int) -> sp.Expr:
        low, high = self.args
        share = (x - (low if (high - low).is_positive else smaller(low, high))) / abs(high - low)
        below = Where(1 - share, share if share.is_positive else Where(share, share, 0), 1)
        return below if side == BELOW else 1 - below

    def pmf(self, x: Any) -> sp.Expr:
        return sp.S.Zero

    def _sympystr(self, printer: Any) -> str:
        """SymPy's printer would take it for a class of its own with this name."""
        return f"Uniform({printer.stringify(self.args, ', ')})"


class Label(Law):
    """+1 with this chance, and otherwise -1."""

    is_elementary = False

    def __new__(cls, chance: Any) -> "Label":
        chance = formula(chance)
        if chance.is_negative or (1 - chance).is_negative:
            raise InputError(f"the chance of a Label must be from 0 to 1, not {chance}")
        return super().__new__(cls, chance)

    @property
    def chances(self) -> tuple[sp.Expr, sp.Expr]:
        """Of +1 and of -1. The second is not found by subtracting, where that would lose its digits."""
        match stabilised(self.args[0]):
            case Sigmoid(args=(x,)) | UpperTail(args=(x,)) as chance:
                return chance, chance.func(-x)
            case Where(args=(gap, above, below)) as chance:
                return chance, Where(gap, 1 - above, 1 - below)
        return self.args[0], 1 - self.args[0]

    def average(self, body: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        return Average(body, variable, Finite([1, -1], self.chances))

    def mean_of(self, function: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
        plus, minus = self.chances
        return plus * function(sp.S.One) + minus * function(sp.S.NegativeOne)


class Mixture(Law):
    """One of the `laws`, chosen with probability proportional to its weight. A formula stands for one point."""

    is_elementary = False
    laws = property(lambda self: self.args[0].args)

    def __new__(cls, laws: Sequence[Any], weights: Sequence[Any] | None = None) -> "Mixture":
        if isinstance(laws, Law):
            raise InputError("the laws of a Mixture go in a list: Mixture([laws], [weights])")
        return super().__new__(cls, *Finite([as_law(law) for law in laws], weights).args)

    def choice(self, outcomes: Sequence[sp.Expr]) -> Finite:
        """The law of the outcome that goes with the chosen component."""
        return Finite(outcomes, self.args[1])

    def scale_mixture(self) -> Law | None:
        """The same law as a normal one of random width, if the components are normal with one mean."""
        if not all(isinstance(law, Normal) and law.centre == self.laws[0].centre for law in self.laws):
            return None
        scales = [law.scale for law in self.laws]
        if len(widths := set(scales) - {0}) == 1:  # a spike and a slab
            x, unit = unused_symbol("active", self.free_symbols, real=True), widths.pop()
        else:
            x, unit = unused_symbol("tau", self.free_symbols, real=True), sp.S.One
        return Transformed(Normal(self.laws[0].centre, unit * x), x, self.choice([s / unit for s in scales]))

    def average(self, body: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        if form := self.scale_mixture():
            return form.average(body, variable)
        part = unused_symbol("part", self.free_symbols | body.free_symbols, real=True)
        return Average(part, part, self.choice([Average(body, variable, law) for law in self.laws]))

    def tail(self, x: sp.Expr, side: int) -> sp.Expr:
        return self.choice([law.tail(x, side) for law in self.laws]).mean

    def pdf(self, x: Any) -> sp.Expr:
        return self.choice([law.pdf(x) for law in self.laws]).mean

    def pmf(self, x: Any) -> sp.Expr:
        return self.choice([law.pmf(x) for law in self.laws]).mean

    @property
    def mean(self) -> sp.Expr:
        return self.choice([law.mean for law in self.laws]).mean

    @property
    def variance(self) -> sp.Expr:
        return self.choice([law.variance + (law.mean - self.mean) ** 2 for law in self.laws]).mean


def components(law: Law) -> Iterator[tuple[sp.Expr, Law]]:
    """The laws that it is a mixture of, each after its chance. A listed point is a normal law of no width."""
    match law:
        case Mixture():
            for part, chance in zip(law.laws, law.choice(law.laws).probabilities, strict=True):
                yield from ((chance * share, own) for share, own in components(part))
        case Finite():
            yield from zip(law.probabilities, map(as_law, law.points), strict=True)
        case Label():
            yield from zip(law.chances, map(as_law, (1, -1)), strict=True)
        case Binomial(args=(n, p)) if n.is_Integer and n <= MOST_LISTED:
            yield from ((sp.binomial(n, k) * p**k * (1 - p) ** (n - k), as_law(k)) for k in range(n + 1))
        case Transformed(args=(value, x, inner)):
            for chance, own in components(inner):
                if isinstance(own, Normal) and own.scale == 0:
                    given = components(substitute(as_law(value), {x: own.centre}))
                    yield from ((chance * share, part) for share, part in given)
                else:
                    yield chance, Transformed(value, x, own)
        case _:
            yield sp.S.One, law


def as_law(value: Any) -> Law:
    """A formula is a law with no randomness."""
    return value if isinstance(value, Law) else Normal(value, 0)
