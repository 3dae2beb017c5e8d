"""The signs on which a closed form depends: those that follow from the parameters' ranges, and those assumed."""

import functools
import math
from collections.abc import Collection, Mapping

import sympy as sp

from symrep.parameters import Parameter
from symrep.presentation.algebra.elementary import Width
from symrep.presentation.algebra.tidying import factors, size
from symrep.symbolic.nodes import Average, Binder, Minimum

_LARGEST_JUDGED_WHOLE = 40


class Signs:
    """1, -1, or None for an undecided sign. A quantity that is 0 only at the end of a range has the sign within it."""

    def __init__(self, parameters: Collection[sp.Symbol], ranges: Mapping[str, Parameter]) -> None:
        self._ranges = {x: ranges.get(x.name) or Parameter(x.name) for x in sorted(parameters, key=str)}
        self.assumed: list[sp.Expr] = []  # each is taken to be positive

    def known(self, expression: sp.Expr) -> int | None:
        if expression == 0 or expression.is_positive or expression.is_negative:
            return None if expression == 0 else 1 if expression.is_positive else -1
        if size(expression) < _LARGEST_JUDGED_WHOLE and (sign := self._evident(expression)):
            return sign
        signs = [
            1 if power % 2 == 0 else self._of_factor(base) for base, power in factors(expression).items()
        ]
        return math.prod(signs) if None not in signs else None  # type: ignore[arg-type]

    def chosen(self, expression: sp.Expr) -> int | None:
        """The sign, after assuming for any undecided factor in the parameters the one that it typically has."""
        if sign := self.known(expression):
            return sign
        undecided = [
            base for base, power in factors(expression).items() if power % 2 and not self.known(base)
        ]
        for base in undecided:
            if base.free_symbols <= self._ranges.keys() and (typical := self.typical(base)):
                self.assumed.append(base if typical > 0 else -base)
        return self.known(expression)

    def require(self, expression: sp.Expr) -> bool:
        """Assume that it is positive. False if it is known not to be."""
        if (sign := self.known(expression)) is None:
            self.assumed.append(sp.Mul(*self._undecided_part(expression)))
        return sign != -1

    def essential(self) -> list[sp.Expr]:
        """The assumptions, without those that follow from the others."""
        for positive in list(self.assumed):
            self.assumed.remove(positive)
            if self.known(positive) != 1:
                self.assumed.append(positive)
        return self.assumed

    def typical(self, expression: sp.Expr) -> float | None:
        """Its value at one ordinary point. Any symbol that is not a parameter has the size 1."""
        point = {x: sp.S(-1 if x.is_negative else 1) for x in expression.atoms(sp.Symbol, Width)}
        point |= {x: sp.Float(_typical(own, index)) for index, (x, own) in enumerate(self._ranges.items())}
        value = sp.nan if expression.has(Binder) else expression.xreplace(point).evalf()
        return float(value) if value.is_Number and value.is_finite else None

    def _undecided_part(self, expression: sp.Expr) -> list[sp.Expr]:
        return [self.known(base) or base for base, power in factors(expression).items() if power % 2]

    def _of_factor(self, base: sp.Expr) -> int | None:
        for sign in (1, -1):
            gaps = (sp.expand_mul(sign * base - positive) for positive in self.assumed)
            if any(gap.is_number and gap.is_nonnegative for gap in gaps):
                return sign
        if base.has(Binder) or size(base) >= _LARGEST_JUDGED_WHOLE:
            return self._evident(base)
        generic = factors(self._generic(base)).items()  # over one denominator, and multiplied out
        return self._evident(base) or self._evident(sp.Mul(*(part**power for part, power in generic)))

    def _evident(self, expression: sp.Expr) -> int | None:
        generic = self._generic(expression)
        return 1 if generic.is_positive else -1 if generic.is_negative else None

    def _generic(self, expression: sp.Expr) -> sp.Expr:
        """`expression` in positive symbols, which SymPy can reason about."""
        values = {}
        for node in expression.atoms(Binder):
            least = self._generic(node.body) if isinstance(node, Average | Minimum) else node.lower
            values[node] = _positive(node) if least.is_nonnegative else sp.Dummy(real=True)
        for x in expression.free_symbols:
            own, t = self._ranges.get(x) or Parameter(x.name), x if x.is_positive else _positive(x)
            assumed = [float(x - positive) for positive in self.assumed if (x - positive).is_Rational]
            low = max(own.above, own.at_least, 0 if x.is_nonnegative else -math.inf, *assumed)
            high = min(own.below, own.at_most)
            if math.isfinite(low):
                values[x] = (_exact(low) + _exact(high) * t) / (1 + t) if high < math.inf else _exact(low) + t
        return expression.xreplace(values)


@functools.cache
def _positive(stands_for: sp.Expr) -> sp.Dummy:
    return sp.Dummy(positive=True)


def _exact(bound: float) -> sp.Rational:
    return sp.Rational(repr(bound))


def _typical(parameter: Parameter, index: int) -> float:
    """Different for each parameter, so that no two kinks meet by chance."""
    low, high = max(parameter.above, parameter.at_least), min(parameter.below, parameter.at_most)
    free = 2.3 + index / 7
    return free if low < free < high else (max(low, high - 2) + min(high, low + 2)) / 2
