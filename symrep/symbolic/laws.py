"""What a law is, and the elementary laws, which the compiler has quadrature rules for.

A law can be averaged over, sampled and evaluated. Its arguments may hold parameters, unknowns and outer variables.
`derived_laws.py` builds the other laws from these.
"""

import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.symbol import Str

from symrep.errors import InputError
from symrep.numeric.sampling import sample
from symrep.symbolic import rules
from symrep.symbolic.functions import Evaluable, Expm1, UpperTail, Where, absolute

BELOW, ABOVE = -1, 1  # the two tails of a law


class Law(sp.Basic):
    """The law of one real random variable."""

    is_elementary = True
    is_continuous = False  # true of the elementary laws that have a density
    lower: sp.Expr
    upper: sp.Expr

    def sample(self, rng: np.random.Generator, size: int | tuple[int, ...], **values: Any) -> np.ndarray:
        """Independent draws. Each symbol's value is a number, or an array with an entry for each draw."""
        return sample(rules.sampler(self), rng, size, values)

    def cdf(self, x: Any) -> sp.Expr:
        """The chance of a value of at most x."""
        return self.tail(formula(x), BELOW)

    def sf(self, x: Any) -> sp.Expr:
        """The survival function, 1 - cdf(x), in a form that keeps its digits where it is small."""
        return self.tail(formula(x), ABOVE)

    def pdf(self, x: Any) -> sp.Expr:
        """The normalised density at x, which leaves out any atoms."""
        t = sp.Dummy("t", real=True)
        return -self.sf(t).diff(t).subs(t, formula(x))

    def pmf(self, x: Any) -> sp.Expr:
        """The chance of exactly x."""
        return (
            sp.S.Zero if self.is_continuous else self.mean_of(lambda t: Where(absolute(t - formula(x)), 0, 1))
        )

    @property
    def mean(self) -> sp.Expr:
        return self.mean_of(lambda t: t).doit()

    @property
    def variance(self) -> sp.Expr:
        return self.mean_of(lambda t: (t - self.mean) ** 2).doit()

    def tail(self, x: sp.Expr, side: int) -> sp.Expr:
        """`cdf` or `sf`, for the side BELOW or ABOVE."""
        return self.mean_of(lambda t: in_tail(t, x, side))

    def average(self, body: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        """The mean of `body`, as averages over elementary laws."""
        return rules.average(self, body, variable)

    def density(self, x: sp.Expr) -> sp.Expr:
        """An elementary law's weight at an x in its range. Only a `Density`'s is not normalised."""
        return sp.exp(self.log_density(x))

    def log_density(self, x: sp.Expr) -> sp.Expr:
        raise NotImplementedError

    def mean_of(self, function: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
        """The mean of function(X)."""
        t = sp.Dummy("t", real=True)
        return self.average(function(t), t)


def formula(value: Any) -> sp.Expr:
    """A law's argument as a SymPy expression. Text is never evaluated."""
    if not isinstance(value, sp.Expr | numbers.Real):
        raise InputError(f"a law takes a number or a SymPy expression, not {value!r}")
    return sp.sympify(value)


def in_tail(value: sp.Expr, x: sp.Expr, side: int) -> sp.Expr:
    """1 if `value` is on that side of x, and otherwise 0. x itself counts as BELOW."""
    return Where(value - x, int(side == ABOVE), int(side == BELOW))


class Binding(Law):
    """A law whose second argument is a variable bound in its first."""

    variable = property(lambda self: self.args[1])

    def __new__(cls, body: Any, variable: sp.Symbol, *others: Any) -> "Binding":
        if not isinstance(variable, sp.Symbol):
            raise InputError(f"the second argument of {cls.__name__} must be a symbol, not {variable!r}")
        return super().__new__(cls, *sp.sympify([body, variable, *others]))

    @property
    def free_symbols(self) -> set[sp.Basic]:
        body, x, *others = self.args
        return (body.free_symbols - {x}).union(*(other.free_symbols for other in others))

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> Law:
        body, x, *others = self.args
        if x not in old.free_symbols and body.has(old):
            fresh = sp.Dummy(x.name, **x.assumptions0) if x in new.free_symbols else x
            body, x = body.subs(x, fresh)._subs(old, new), fresh
        return self.func(body, x, *(other._subs(old, new) for other in others))


class Gaussian(Law):
    """The standard normal law."""

    is_continuous = True
    lower, upper = -sp.oo, sp.oo

    def density(self, x: sp.Expr) -> sp.Expr:
        return sp.exp(-(x**2) / 2) / sp.sqrt(2 * sp.pi)

    def log_density(self, x: sp.Expr) -> sp.Expr:
        return sp.log(self.density(t := sp.Dummy(real=True))).expand(log=True).xreplace({t: x})

    def tail(self, x: sp.Expr, side: int) -> sp.Expr:
        return UpperTail(side * x)

    def _sympystr(self, printer: Any) -> str:
        return "N(0, 1)"


class FocusedGaussian(Law):
    """The standard normal law, with hints for its fixed rule. It is compiled, and never differentiated or shown.

    `FocusedGaussian(place, sharpness, low, high)` is for an integrand that is smooth but for a change within
    1/sharpness of `place`, and whose own growth may draw the mass to anywhere from `low` to `high`.
    """

    lower, upper = -sp.oo, sp.oo


class Coordinate(Law):
    """The standard normal law, of one coordinate of a vector whose coordinates share a rule.

    `Coordinate(size, *earlier)` holds the variables of those before it, whose averages lie outside its own.
    """

    lower, upper = -sp.oo, sp.oo
    size = property(lambda self: int(self.args[0]))
    earlier = property(lambda self: self.args[1:])

    def __new__(cls, size: int, *earlier: sp.Expr) -> "Coordinate":
        return super().__new__(cls, sp.Integer(size), *earlier)

    def _sympystr(self, printer: Any) -> str:
        return "N(0, 1)"


class Density(Binding):
    """The law with density `pdf(x)` on (lower, upper). The density need not be normalised."""

    is_continuous = True
    lower = property(lambda self: self.args[2])
    upper = property(lambda self: self.args[3])

    def __new__(cls, pdf: sp.Expr, x: sp.Symbol, lower: Any = -sp.oo, upper: Any = sp.oo) -> "Density":
        return super().__new__(cls, pdf, x, lower, upper)

    def density(self, x: sp.Expr) -> sp.Expr:
        return self.args[0].subs(self.variable, x)

    def pdf(self, x: Any) -> sp.Expr:
        x = formula(x)
        return super().pdf(x) if self.exponential_rate else self.normalised(self.density(x), x)

    def normalised(self, height: sp.Expr, x: sp.Expr) -> sp.Expr:
        """A height of the density's curve at x, over the curve's area. It is 0 outside the range."""
        return Where(x - self.lower, Where(self.upper - x, height / Normaliser(self), 0), 0)

    def tail(self, x: sp.Expr, side: int) -> sp.Expr:
        if not self.exponential_rate:
            return super().tail(x, side)
        decay = self.exponential_rate * (self.lower - x)
        inside = sp.exp(decay) if side == ABOVE else -Expm1(decay)
        if (x - self.lower).is_positive:
            return inside
        return Where(x - self.lower, inside, int(side == ABOVE))

    @property
    def exponential_rate(self) -> sp.Expr | None:
        """r, if the law is `lower` plus an exponential variable of the positive rate r."""
        factor, shape = self.args[0].as_independent(self.variable, as_Add=False)
        if isinstance(shape, sp.exp) and factor.is_positive and self.upper == sp.oo and self.lower != -sp.oo:
            rate = -shape.args[0].diff(self.variable)
            return rate if rate.is_positive and self.variable not in rate.free_symbols else None
        return None


class Normaliser(Evaluable, sp.Expr):
    """The integral of a `Density`'s unnormalised density."""

    is_commutative = True
    is_positive = True
    is_number = False

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        return rules.derivative(self, symbol)


class Finite(Law):
    """A few `points`, with probabilities proportional to `weights` (equal by default)."""

    def __new__(cls, points: Sequence[Any], weights: Sequence[Any] | None = None) -> "Finite":
        weights = [1] * len(points) if weights is None else weights
        if len(points) != len(weights) or not len(points):
            raise InputError(
                f"a finite law needs one weight for each point, not {len(weights)} for {len(points)}"
            )
        if any(weight.is_negative for weight in sp.Tuple(*weights)):
            raise InputError(f"the weights of a finite law cannot be negative: {list(weights)}")
        return super().__new__(cls, sp.Tuple(*points), sp.Tuple(*weights))

    @property
    def points(self) -> tuple[sp.Expr, ...]:
        return self.args[0].args

    @property
    def probabilities(self) -> list[sp.Expr]:
        total = sp.Add(*self.args[1])
        return [weight / total for weight in self.args[1]]

    @property
    def mean(self) -> sp.Expr:
        return self.mean_of(lambda point: point)

    def mean_of(self, function: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
        pairs = zip(self.points, self.probabilities, strict=True)
        return sp.Add(*(chance * function(point) for point, chance in pairs))


class Counting(Law):
    """The whole numbers below n, equally likely."""

    def __new__(cls, n: int | sp.Expr) -> "Counting":
        return super().__new__(cls, sp.S(n))

    def density(self, x: sp.Expr) -> sp.Expr:
        return 1 / self.args[0]


class Poisson(Law):
    """The number of rare events, of which `mean` are expected."""

    lower, upper = sp.S.Zero, sp.oo
    mean = variance = property(lambda self: self.args[0])

    def __new__(cls, mean: Any) -> "Poisson":
        return super().__new__(cls, sp.sympify(mean))

    def log_density(self, x: sp.Expr) -> sp.Expr:
        return x * sp.log(self.mean) - self.mean - sp.loggamma(x + 1)

    def tail(self, x: sp.Expr, side: int) -> sp.Expr:
        if x != 0:
            return super().tail(x, side)
        return -Expm1(-self.mean) if side == ABOVE else sp.exp(-self.mean)


class Binomial(Law):
    """The number of successes in n trials, each with the chance p."""

    lower, upper = sp.S.Zero, property(lambda self: self.args[0])
    mean = property(lambda self: sp.Mul(*self.args))
    variance = property(lambda self: self.mean * (1 - self.args[1]))

    def __new__(cls, n: Any, p: Any) -> "Binomial":
        return super().__new__(cls, *sp.sympify([n, p]))

    def log_density(self, x: sp.Expr) -> sp.Expr:
        n, p = self.args
        ways = sp.loggamma(n + 1) - sp.loggamma(x + 1) - sp.loggamma(n - x + 1)
        return ways + x * sp.log(p) + (n - x) * sp.log(1 - p)

    @property
    def failures(self) -> Poisson:
        """This law is that of a Poisson count with the same mean, given that it and these failures add up to n."""
        n, p = self.args
        return Poisson(n * (1 - p))


class Table(Law):
    """Points that are given as an array when solving, such as a spectrum or a sample."""

    def __new__(cls, name: str | Str) -> "Table":
        return super().__new__(cls, Str(str(name)))

    @property
    def name(self) -> str:
        return self.args[0].name

    def _sympystr(self, printer: Any) -> str:
        return self.name
