"""The laws that an `Average` can be taken over. Their arguments may hold parameters, unknowns and outer variables."""

from collections.abc import Sequence
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from symrep.errors import InputError


class Law(sp.Basic):
    is_continuous = False
    lower: sp.Expr
    upper: sp.Expr

    def density(self, x: sp.Expr) -> sp.Expr:
        """The density or probability of x, up to a factor that is free of x."""
        raise NotImplementedError


class Gaussian(Law):
    """The standard normal law."""

    is_continuous = True
    lower, upper = -sp.oo, sp.oo

    def density(self, x: sp.Expr) -> sp.Expr:
        return sp.exp(-(x**2) / 2) / sp.sqrt(2 * sp.pi)

    def _sympystr(self, printer: Any) -> str:
        return "N(0, 1)"


class Density(Law):
    """The law with density `pdf(x)` on (lower, upper). The density need not be normalised."""

    is_continuous = True

    def __new__(cls, pdf: sp.Expr, x: sp.Symbol, lower: Any = -sp.oo, upper: Any = sp.oo) -> "Density":
        return super().__new__(cls, *sp.sympify([pdf, x, lower, upper], strict=False))

    lower = property(lambda self: self.args[2])
    upper = property(lambda self: self.args[3])

    @property
    def free_symbols(self) -> set[sp.Basic]:
        pdf, x, lower, upper = self.args
        return (pdf.free_symbols - {x}) | lower.free_symbols | upper.free_symbols

    def density(self, x: sp.Expr) -> sp.Expr:
        return self.args[0].subs(self.args[1], x)

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> "Density":
        pdf, x, *ends = self.args
        if x not in old.free_symbols and pdf.has(old):
            fresh = sp.Dummy(x.name, **x.assumptions0) if x in new.free_symbols else x
            pdf, x = pdf.subs(x, fresh)._subs(old, new), fresh
        return Density(pdf, x, *(end._subs(old, new) for end in ends))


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


class Counting(Law):
    """The whole numbers below n, equally likely."""

    def __new__(cls, n: int) -> "Counting":
        return super().__new__(cls, sp.Integer(n))

    def density(self, x: sp.Expr) -> sp.Expr:
        return 1 / self.args[0]


class Binomial(Law):
    """The number of successes in n trials."""

    lower, upper = sp.S.Zero, property(lambda self: self.args[0])

    def __new__(cls, n: Any, p: Any) -> "Binomial":
        return super().__new__(cls, *sp.sympify([n, p]))

    def density(self, x: sp.Expr) -> sp.Expr:
        n, p = self.args
        ways = sp.loggamma(n + 1) - sp.loggamma(x + 1) - sp.loggamma(n - x + 1)
        return sp.exp(ways + x * sp.log(p) + (n - x) * sp.log(1 - p))


class Poisson(Law):
    lower, upper = sp.S.Zero, sp.oo

    def __new__(cls, mean: Any) -> "Poisson":
        return super().__new__(cls, sp.sympify(mean))

    def density(self, x: sp.Expr) -> sp.Expr:
        [mean] = self.args
        return sp.exp(x * sp.log(mean) - mean - sp.loggamma(x + 1))


class Table(Law):
    """Points that are given as an array when solving, such as a spectrum or a sample."""

    def __new__(cls, name: str | Str) -> "Table":
        return super().__new__(cls, Str(str(name)))

    @property
    def name(self) -> str:
        return self.args[0].name

    def _sympystr(self, printer: Any) -> str:
        return self.name
