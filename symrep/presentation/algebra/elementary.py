"""The functions that equations are written in, in place of the engine's forms that guard against overflow."""

import functools

import sympy as sp

from symrep.symbolic.functions import (
    TINY,
    Abbreviation,
    LogCosh,
    Sigmoid,
    Softplus,
    UpperTail,
    Where,
    WrightOmega,
    branched,
    larger,
    rebuilt,
)
from symrep.symbolic.kinks import breakpoints
from symrep.symbolic.named import Applied, differentiate, merged
from symrep.symbolic.nodes import Pinned, tiltings_as_averages
from symrep.symbolic.stable import stabilised


class Erfc(sp.Function):
    """SymPy's own would turn erfc(-x) into 2 - erfc(x)."""

    is_positive = True

    @classmethod
    def eval(cls, x: sp.Expr) -> sp.Expr | None:
        return sp.erfc(x) if x in (0, sp.oo, -sp.oo) else None

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -2 * sp.exp(-(self.args[0] ** 2)) / sp.sqrt(sp.pi)


class Soft(sp.Function):
    """The soft threshold, Soft(x, t) = sign(x) max(0, |x| - t)."""


class Width(sp.Function):
    """The square root of a Gaussian field's variance, which algebra treats as one symbol."""

    is_positive = True
    written_size = 1.5

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return 1 / (2 * self)


def is_nonzero(x: sp.Expr) -> sp.Expr:
    """1 or 0."""
    return Where(Where(x, x, -x), 1, 0)


@functools.cache
def elementary(expression: sp.Basic) -> sp.Basic:
    """`expression` in ordinary functions, with `Where` for every branch."""
    return _spelled_out(
        _with_tails(branched(_unpinned(tiltings_as_averages(expression)).xreplace({TINY: sp.S.Zero})))
    )


@functools.cache
def _unpinned(expression: sp.Basic) -> sp.Basic:
    """A minimiser rests on a corner while the slopes on its two sides enclose 0."""
    if not isinstance(expression, Pinned):
        return rebuilt(expression, [_unpinned(argument) for argument in expression.args])
    value = expression.free
    for corner in breakpoints(expression.minimiser):
        if corner.position in expression.corners:
            outward = [slope for slope in (corner.left, -corner.right) if slope != -sp.oo]
            resting = expression.resting.xreplace({expression.minimiser: corner.position})
            value = Where(functools.reduce(larger, outward), value, resting)
    return _unpinned(value)


@functools.cache
def _with_tails(expression: sp.Basic) -> sp.Basic:
    """With 2 - erfc(x), which SymPy made of erfc(-x), as one function again."""
    is_pair = expression.is_Add and len(expression.args) == 2 and expression.has(sp.erf, sp.erfc)
    if is_pair and (tail := stabilised(expression)).as_coeff_Mul()[1].func is UpperTail:
        return tail
    return rebuilt(expression, [_with_tails(argument) for argument in expression.args])


@functools.cache
def _spelled_out(expression: sp.Basic) -> sp.Basic:
    expression = rebuilt(expression, [_spelled_out(argument) for argument in expression.args])
    match expression:
        case sp.erfc(args=(x,)):
            return Erfc(x)
        case sp.Mul() if expression.has(sp.sinh):
            powers = expression.as_powers_dict()
            for sine in (base for base in powers if isinstance(base, sp.sinh)):
                if (cosine := sp.cosh(*sine.args)) in powers and not sp.S(powers[cosine]).is_positive:
                    expression *= (sp.tanh(*sine.args) * cosine / sine) ** powers[sine]
            return merged(expression)
        case UpperTail(args=(x,)):
            return Erfc(x / sp.sqrt(2)) / 2
        case Abbreviation() if not isinstance(expression, Where | WrightOmega):
            return _spelled_out(branched(expression.spelled_out()))
    return expression


@functools.cache
def written_out(expression: sp.Basic) -> sp.Basic:
    """`expression` with each named formula, or derivative of one, replaced by what it stands for."""
    expression = rebuilt(expression, [written_out(argument) for argument in expression.args])
    if not isinstance(expression, Applied):
        return expression
    definition, orders, *arguments = expression.args
    symbols = (*definition.variables, *definition.parameters)
    value = written_out(branched(definition.expression))
    if any(orders):
        # The slopes of these three come out shorter than those of what they stand for.
        stable = stabilised(value)
        value = stable if stable.has(Sigmoid, Softplus, LogCosh) else value
    for symbol, order in zip(symbols, orders, strict=True):
        for _ in range(order):
            value = differentiate(value, symbol)
    return elementary(value.xreplace(dict(zip(symbols, arguments, strict=True))))
