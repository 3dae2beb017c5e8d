"""What can be told of a law from its form: what kind of values it has, how far they reach, and when it is valid."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.derived_laws import (
    Label,
    LocationScale,
    Mixture,
    Normal,
    Student,
    Transformed,
    Uniform,
    as_law,
)
from symrep.symbolic.functions import Where, absolute, branched, larger, smaller
from symrep.symbolic.kinks import kinks
from symrep.symbolic.laws import Binomial, Density, Finite, Law, Normaliser, Poisson
from symrep.symbolic.nodes import Average, Binder, substitute
from symrep.symbolic.parse import FormulaParameter
from symrep.symbolic.typed_laws import Signs, read_law

TAIL_CHANCE = sp.Rational(1, 10**9)  # of a value beyond a law's reach
_ROUNDING = sp.Rational(1, 10**14)  # a weight such as 1 - a - b may be this far below 0
_SHARE = sp.Dummy("share", positive=True)  # of the way through an inner variable's range


def with_facts(text: str, given: str | None, signs: Signs) -> tuple[Law, dict[str, Any]]:
    """For its sampler, whose module keeps what holds at all values of the parameters."""
    law = read_law(text, given, signs)
    symbols = {x.name: x for x in law.free_symbols}
    return law, {
        "signs": {
            name: "positive" if x.is_positive else "nonnegative" if x.is_nonnegative else "real"
            for name, x in sorted(symbols.items())
        },
        "is_binary": all(isinstance(part, Label) for part in _outcomes(law)),
        "is_count": all(isinstance(part, Poisson | Binomial) for part in _outcomes(law)),
        "is_additive": given in symbols and is_additive(law, symbols[given]),
        "is_heavy": law.has(Student),
        "faults": [fault for _, fault in _conditions(law)],
    }


def survey(text: str, given: str | None, signs: Signs) -> tuple[list[sp.Symbol], list[sp.Expr]]:
    """The row kernel that `numeric.surveys` describes."""
    law, fault = read_law(text, given, signs), sp.S.Zero
    for number, (margin, _) in reversed(list(enumerate(_conditions(law), 1))):
        fault = Where(margin, fault, number)
    moments = [sp.S.Zero] * 2 if given else [root_mean_square(law), law.pmf(0)]
    outputs = [*_extent(law), fault, *moments]
    return [sp.Symbol(given or "unused", real=True), _SHARE], outputs


def suspects(text: str, given: str, signs: Signs) -> tuple[list[sp.Symbol], dict[str, sp.Expr]]:
    """A row kernel for what a survey does not see: the integral of each density, and each zero of a denominator."""
    law, h = read_law(text, given, signs), sp.Symbol(given, real=True)
    known = law.free_symbols
    zeros: list[sp.Expr] = []
    for power in sp.ordered(law.atoms(sp.Pow)):
        if power.exp.is_negative and power.free_symbols <= known:
            with contextlib.suppress(InputError):  # they cannot be located
                zeros += kinks(Where(branched(power.base), 1, 0), h)
    masses = [Normaliser(x) for x in sp.ordered(law.atoms(Density)) if x.free_symbols <= known]
    return [h], {"mass": sp.Add(*masses)} | {f"zero {index}": x for index, x in enumerate(zeros)}


def is_additive(law: Law, h: sp.Symbol) -> bool:
    """Whether it is that of h plus a noise that is independent of h."""
    y = sp.Dummy("y", real=True)
    return h not in Average(sp.Function("f")(y - h), y, law).free_symbols


def may_peak(law: Law) -> bool:
    """Whether a formula in it may have a bump whose tails fall too fast for fixed nodes to notice it."""
    return law.has(sp.cosh, sp.sech) or any(
        bell.args[0].diff(x).has(x) or bell.args[0].has(sp.Abs, Where)
        for bell in law.atoms(sp.exp)
        for x in bell.free_symbols
        if not (isinstance(x, FormulaParameter) and x in law.free_symbols)
    )


def finite(moment: sp.Expr) -> sp.Expr:
    """A moment's formula where it exists. A model refuses the other points before it solves."""
    return moment.replace(
        Where, lambda gap, usual, other: usual if other in (sp.oo, sp.nan) else Where(gap, usual, other)
    )


def root_mean_square(law: Law) -> sp.Expr:
    square = finite(law.variance + law.mean**2)
    return sp.sqrt(law.mean_of(lambda t: t**2).doit() if square.has(Binder) else sp.factor(square))


def _outcomes(law: Law) -> Iterator[Law]:
    """The laws from which the value itself is drawn."""
    if not isinstance(law, Transformed | Mixture):
        yield law
        return
    for part in law.laws if isinstance(law, Mixture) else [as_law(law.value)]:
        yield from _outcomes(part)


class _Extent(NamedTuple):
    lowest: sp.Expr
    highest: sp.Expr
    spread: sp.Expr  # about the size of its randomness, and 0 only if it has none
    tail_index: sp.Expr = sp.oo  # the moments exist below this order


def _extent(law: Law) -> _Extent:
    match law:
        case LocationScale():
            width = absolute(law.scale)
            reach = width * _reach(law)
            index = Where(width, law.tail_index, sp.oo) if isinstance(law, Student) else sp.oo
            return _Extent(law.centre - reach, law.centre + reach, width, index)
        case Label(args=(chance,)):
            return _Extent(
                -sp.S.One, sp.S.One, sp.S(int(not (chance.func is Where and {*chance.args[1:]} == {0, 1})))
            )
        case Poisson(args=(mean,)):
            return _Extent(sp.S.Zero, mean + 6 * sp.sqrt(mean) + 12, sp.S.One)
        case Binomial(args=(n, _)):
            return _Extent(sp.S.Zero, n, sp.S.One)
        case Uniform(args=(low, high)):
            return _Extent(low, high, high - low)
        case Density():
            return _Extent(
                _across(law, sp.Rational(1, 10**4)), _across(law, 1 - sp.Rational(1, 10**4)), sp.S.One
            )
        case Transformed():
            outer, inner = _extent(_at_a_share(law)), _extent(law.law)
            is_linear = not isinstance(law.value, Law) and not law.value.diff(law.variable).has(law.variable)
            index = smaller(outer.tail_index, inner.tail_index) if is_linear else outer.tail_index
            return outer._replace(spread=outer.spread + inner.spread, tail_index=index)
    parts = [_extent(as_law(part)) for part in law.args[0]]
    indices = [Where(weight, x.tail_index, sp.oo) for x, weight in zip(parts, law.args[1], strict=True)]
    lowest, highest = (
        sp.Min(*(x.lowest for x in parts), evaluate=False),
        sp.Max(*(x.highest for x in parts), evaluate=False),
    )
    spread = sp.Add(
        *(x.spread for x in parts),
        *(absolute(x.lowest + x.highest - parts[0].lowest - parts[0].highest) for x in parts),
    )
    return _Extent(lowest, highest, spread, sp.Min(*indices, evaluate=False))


def _reach(law: LocationScale) -> sp.Expr:
    """In widths."""
    if isinstance(law, Student):
        return larger(_reach(Normal()), TAIL_CHANCE ** -smaller(sp.S.One, 1 / law.nu))
    return sp.S(next(k for k in itertools.count() if law.standard_sf(sp.S(k)).evalf() < TAIL_CHANCE))


def _across(law: Density, share: sp.Expr) -> sp.Expr:
    """A place in its range, which goes from one end to the other as `share` goes from 0 to 1."""
    if law.upper == sp.oo:
        return share / (1 - share) + ((share - 1) / share if law.lower == -sp.oo else law.lower)
    return law.upper + (share - 1) * (1 / share if law.lower == -sp.oo else law.upper - law.lower)


def _at_a_share(law: Transformed) -> Law:
    inner = _extent(law.law)
    return as_law(
        substitute(law.value, {law.variable: inner.lowest + _SHARE * (inner.highest - inner.lowest)})
    )


def _conditions(law: Law) -> Iterator[tuple[sp.Expr, str]]:
    """What must be positive for the law to be valid, and the fault if it is not."""
    return ((margin, fault) for margin, fault in _margins(law) if not margin.is_positive)


def _margins(law: Law) -> Iterator[tuple[sp.Expr, str]]:
    def chance(p: sp.Expr) -> Iterator[tuple[sp.Expr, str]]:
        yield from ((x + _ROUNDING, "a chance is not between 0 and 1") for x in (p, 1 - p))

    match law:
        case LocationScale():
            yield law.scale + _ROUNDING**20, "a scale is negative"
            yield from ((nu, "the degrees of freedom are not positive") for nu in law.args[:-2])
        case Label():
            yield from chance(*law.args)
        case Poisson():
            yield law.mean + _ROUNDING, "Poisson's mean is negative"
        case Binomial(args=(n, p)):
            yield from (
                (x + _ROUNDING, "a number of trials is not whole") for x in (n, -(sp.sin(sp.pi * n) ** 2))
            )
            yield from chance(p)
        case Uniform(args=(low, high)):
            yield high - low, "a range is empty"
        case Density():
            yield sp.Min(1, law.upper - law.lower, evaluate=False), "a range is empty"
            yield law.density(_across(law, _SHARE)) + _ROUNDING, "a density is negative or undefined"
        case Transformed():
            yield from _margins(law.law)
            yield from _margins(_at_a_share(law))
        case Finite() | Mixture():
            yield from ((weight + _ROUNDING, "a weight is negative") for weight in law.args[1])
            yield sp.Add(*law.args[1]), "the weights are all 0"
            for part in law.args[0]:
                yield from _margins(as_law(part))
