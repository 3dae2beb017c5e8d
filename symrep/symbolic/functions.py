"""Scalar functions that SymPy lacks: one primitive for every branch, and forms that do not overflow."""

import functools
from collections.abc import Callable
from typing import Any

import mpmath as mp
import sympy as sp
from sympy.core.singleton import Singleton
from sympy.printing.precedence import PRECEDENCE, precedence

from symrep.errors import InputError
from symrep.symbolic import rules

lambdified: list[Callable[..., Any]] = []  # the functions that code written by `lambdify` calls


class Evaluable:
    """Lets `evalf` and `sympy.lambdify(..., "mpmath")` evaluate a class of ours."""

    def _eval_evalf(self: Any, prec: int) -> sp.Expr | None:
        if self.free_symbols:
            return None
        with mp.workprec(prec):
            return sp.Expr._from_mpmath(mp.mpmathify(rules.mpmath_function(self, [])()), prec)

    def _mpmathcode(self: Any, printer: Any) -> str:
        """A call for SymPy's printer to put in the function that it writes."""
        symbols = sorted(self.free_symbols, key=sp.default_sort_key)
        lambdified.append(rules.mpmath_function(self, symbols))
        registry = printer._module_format(f"{__name__}.lambdified")
        return f"{registry}[{len(lambdified) - 1}]({', '.join(map(printer._print, symbols))})"


class Abbreviation(Evaluable, sp.Function):
    """A function that prints and evaluates as its plain definition, but has a kernel of its own."""

    is_extended_real = True

    def spelled_out(self) -> sp.Expr:
        raise NotImplementedError

    def doit(self, **hints: Any) -> sp.Expr:
        return self.spelled_out().doit(**hints)

    def _eval_evalf(self, prec: int) -> sp.Expr:
        return self.spelled_out()._eval_evalf(prec)

    def _sympystr(self, printer: Any) -> str:
        return printer.parenthesize(self.spelled_out(), PRECEDENCE["Pow"])

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        plain = self.spelled_out()
        text = printer._print(plain)
        if exp or precedence(plain) < PRECEDENCE["Mul"]:
            text = rf"\left({text}\right)"
        return f"{text}^{{{exp}}}" if exp else text


class Where(Abbreviation):
    """`Where(gap, a, b)` is a if gap > 0, else b. Its derivative is taken branch by branch."""

    @classmethod
    def eval(cls, gap: sp.Expr, above: sp.Expr, below: sp.Expr) -> sp.Expr | None:
        if above == below:
            return above
        if gap.is_number and gap.is_comparable:
            return above if gap > 0 else below
        # As in a kernel, where what is not real is NaN.
        is_undefined = gap.has(sp.I, sp.zoo, sp.nan) or (gap.is_number and gap.is_extended_real is False)
        return below if is_undefined and not gap.has(cls) else None

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        gap, above, below = self.args
        return Where(gap, above.diff(symbol), below.diff(symbol))

    def spelled_out(self) -> sp.Expr:
        gap, above, below = self.args
        if above == gap and below == -gap:
            return sp.Abs(gap, evaluate=False)
        return sp.Piecewise((above, sp.Gt(gap, 0, evaluate=False)), (below, True), evaluate=False)


class IsNegative(Abbreviation):
    """1 or 0, for checks. Unlike a `Where`, it holds no kink for an average to look for."""

    def spelled_out(self) -> sp.Expr:
        return Where(-self.args[0], 1, 0)


class Either(Abbreviation):
    """`Either(gap, a, b)` for equal a and b. It is computed as a if gap > 0, where b would lose its digits."""

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        return self.args[2].diff(symbol)

    def spelled_out(self) -> sp.Expr:
        return self.args[2]


class Regimes(Either):
    """An `Either` in which each form fails where the other is used, so its derivative is taken form by form."""

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        gap, *forms = self.args
        first, second = (form.diff(symbol) for form in forms)
        return first if first == second else Regimes(gap, first, second)


class Cut(Abbreviation):
    """1, as a factor that cuts an average where its argument is 0. Nodes crowd at a cut, and so find a peak there."""

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        return sp.S.Zero

    def spelled_out(self) -> sp.Expr:
        return sp.S.One


class Whole(Abbreviation):
    """Its argument, which is computed before it enters any sum around it. So a difference of equals is exactly 0."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.S.One

    def spelled_out(self) -> sp.Expr:
        return self.args[0]


class SharpOnlyAt(Whole):
    """Its first argument, which is known to change quickly only where the second is near 0.

    Adaptive rules would else try to resolve every function within it, even where its value has underflowed.
    """

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        return SharpOnlyAt(self.args[0].diff(symbol), self.args[1])


class OnFixedRules(Whole):
    """Its argument, whose averages are known to be smooth. They have fixed rules even in an adaptive kernel."""


class Sigmoid(Abbreviation):
    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return self * Sigmoid(-self.args[0])

    def spelled_out(self) -> sp.Expr:
        return 1 / (1 + sp.exp(-self.args[0]))


class Softplus(Abbreviation):
    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return Sigmoid(self.args[0])

    def spelled_out(self) -> sp.Expr:
        return sp.log(1 + sp.exp(self.args[0]))


class LogAddExp(Abbreviation):
    """log(exp(a) + exp(b)), which keeps its digits however far apart they are."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return Sigmoid(self.args[argindex - 1] - self.args[2 - argindex])

    def spelled_out(self) -> sp.Expr:
        return sp.log(sp.Add(*map(sp.exp, self.args)))


class LogCosh(Abbreviation):
    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.tanh(self.args[0])

    def spelled_out(self) -> sp.Expr:
        return sp.log(sp.cosh(self.args[0]))


class Log1p(Abbreviation):
    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return 1 / (1 + self.args[0])

    def spelled_out(self) -> sp.Expr:
        return sp.log(1 + self.args[0])


class Expm1(Abbreviation):
    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.exp(self.args[0])

    def spelled_out(self) -> sp.Expr:
        return sp.exp(self.args[0]) - 1


class Chance(Abbreviation):
    """The exponential of a log chance. Since that is at most 1, it need not be carried in logarithms."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return self

    def spelled_out(self) -> sp.Expr:
        return sp.exp(self.args[0])


class Lambert(Abbreviation):
    """SymPy's own derivative is 0/0 at 0."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.exp(-self) / (1 + self)

    def spelled_out(self) -> sp.Expr:
        return sp.LambertW(self.args[0])


class WrightOmega(Abbreviation):
    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return self / (1 + self)

    def spelled_out(self) -> sp.Expr:
        return sp.LambertW(sp.exp(self.args[0]))


class LogErfc(Abbreviation):
    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -2 * ErfcDecay(self.args[0])

    def spelled_out(self) -> sp.Expr:
        return sp.log(sp.erfc(self.args[0]))


class ErfcDecay(Abbreviation):
    """-(log erfc)'(x)/2, which tends to x."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return 2 * self * ErfcExcess(self.args[0])

    def spelled_out(self) -> sp.Expr:
        return sp.exp(-(self.args[0] ** 2)) / (sp.sqrt(sp.pi) * sp.erfc(self.args[0]))


class ErfcExcess(Abbreviation):
    """ErfcDecay(x) - x."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return 2 * self * ErfcDecay(self.args[0]) - 1

    def spelled_out(self) -> sp.Expr:
        return ErfcDecay(self.args[0]).spelled_out() - self.args[0]


class UpperTail(Abbreviation):
    """The chance that a standard normal variable exceeds x. SymPy would turn erfc(-x) into 2 - erfc(x)."""

    @classmethod
    def eval(cls, x: sp.Expr) -> sp.Expr | None:
        return sp.erfc(x) / 2 if x in (0, sp.oo, -sp.oo) else None

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -sp.exp(-(self.args[0] ** 2) / 2) / sp.sqrt(2 * sp.pi)

    def spelled_out(self) -> sp.Expr:
        return sp.erfc(self.args[0] / sp.sqrt(2)) / 2


class CommonScale(Abbreviation):
    """The largest of some exponents, taken out of a sum. It cancels exactly, so it counts as a constant."""

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        return sp.S.Zero

    def spelled_out(self) -> sp.Expr:
        return sp.Max(*self.args, evaluate=False)


class _Tiny(sp.NumberSymbol, metaclass=Singleton):
    """Keeps a quotient defined when all its terms have underflowed. It shrinks as the precision grows."""

    is_positive = True

    def _as_mpf_val(self, prec: int) -> tuple[int, ...]:
        return (0, 1, -10 * prec, 1)  # 2**(-10 prec)

    def _sympystr(self, printer: Any) -> str:
        return "tiny"


TINY = _Tiny()


def log_of_chance(chance: sp.Expr) -> sp.Expr:
    """A chance that may be 0 is kept from it, so that its logarithm and that one's slope are finite."""
    return sp.log(chance if chance.is_positive else Whole(chance) + TINY)


def absolute(x: sp.Expr) -> sp.Expr:
    return Where(x, x, -x)


def larger(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    return Where(a - b, a, b)


def smaller(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    return Where(b - a, a, b)


@functools.cache
def branched(expression: sp.Basic) -> sp.Basic:
    """`expression` with Abs, Max, Min, sign, Heaviside and Piecewise written through `Where`."""
    if isinstance(expression, sp.Piecewise):
        *cases, (result, otherwise) = expression.args
        if otherwise != sp.true:
            raise InputError(f"{expression} needs a last branch for all other cases, (value, True)")
        result = branched(result)
        for value, condition in reversed(cases):
            result = _select(condition, branched(value), result)
        return result
    arguments = [branched(argument) for argument in expression.args]
    match expression:
        case sp.Abs():
            return absolute(*arguments)
        case sp.Pow():
            for factor in sp.Mul.make_args(arguments[0]):
                if isinstance(factor, Where) and 0 in factor.args[1:]:
                    # Else the chain rule would multiply a negative power of 0 by 0.
                    gap, *values = factor.args
                    return Where(gap, *((arguments[0] / factor * value) ** arguments[1] for value in values))
        case sp.Max():
            return _pairwise(larger, arguments)
        case sp.Min():
            return _pairwise(smaller, arguments)
        case sp.sign():
            return Where(arguments[0], 1, Where(-arguments[0], -1, 0))
        case sp.Heaviside():
            return Where(arguments[0], 1, Where(-arguments[0], 0, arguments[1]))
    return rebuilt(expression, arguments)


def _pairwise(choose: Callable[[sp.Expr, sp.Expr], sp.Expr], values: list[sp.Expr]) -> sp.Expr:
    """The largest or smallest, by a balanced tree of comparisons, since each level doubles the expression's size."""
    half = len(values) // 2
    return choose(_pairwise(choose, values[:half]), _pairwise(choose, values[half:])) if half else values[0]


def rebuilt(expression: sp.Basic, arguments: list[sp.Basic]) -> sp.Basic:
    """`expression` with new arguments, untouched if they are the old ones."""
    return expression if tuple(arguments) == expression.args else expression.func(*arguments)


def _select(condition: sp.Basic, then: sp.Expr, otherwise: sp.Expr) -> sp.Expr:
    match condition:
        case sp.And():
            return functools.reduce(lambda rest, part: _select(part, rest, otherwise), condition.args, then)
        case sp.Or():
            return functools.reduce(lambda rest, part: _select(part, then, rest), condition.args, otherwise)
        case sp.Not():
            return _select(condition.args[0], otherwise, then)
        case sp.Gt() | sp.Lt():
            return Where(branched(condition.gts - condition.lts), then, otherwise)
        case sp.Ge() | sp.Le():
            return Where(branched(condition.lts - condition.gts), otherwise, then)
        case sp.Ne():
            return Where(absolute(branched(condition.lhs - condition.rhs)), then, otherwise)
        case sp.Eq():
            return Where(absolute(branched(condition.lhs - condition.rhs)), otherwise, then)
        case sp.ITE():
            test, yes, no = condition.args
            return _select(test, _select(yes, then, otherwise), _select(no, then, otherwise))
    if condition in (sp.true, sp.false):
        return then if condition else otherwise
    raise InputError(f"the condition {condition} is not a comparison")
