"""The order and grouping of terms and factors, which text and LaTeX share."""

import re
from typing import NamedTuple

import sympy as sp

from symrep.presentation.algebra.tidying import size
from symrep.presentation.writing.nodes import Call, Cases, Mean, Solved
from symrep.presentation.writing.notation import natural
from symrep.symbolic.functions import Where


class Product(NamedTuple):
    """sign * numerator/denominator. The roots of each side are merged into one."""

    is_negative: bool
    numerator: list[sp.Expr]
    denominator: list[sp.Expr]


def terms(total: sp.Expr) -> list[sp.Expr]:
    """A positive term first, as in y - u and 1 + V, and averages before the rest."""

    def rank(term: sp.Expr) -> tuple:
        is_small_number = term.is_Number and term.is_positive
        return (
            not is_small_number,
            not term.has(Mean, Solved),
            term.is_Number,
            size(term) > 4,
            is_negative(term),
        )

    ordered = sorted(sorted(total.args, key=sp.default_sort_key), key=rank)
    first = next((term for term in ordered if not is_negative(term)), ordered[0])
    return [first, *(term for term in ordered if term is not first)]


def is_negative(term: sp.Expr) -> bool:
    negated = (
        sum(factor.is_Add and all(map(is_negative, factor.args)) for factor in term.args)
        if term.is_Mul
        else 0
    )
    return bool(term.as_coeff_Mul()[0].is_negative) != bool(negated % 2)


def without_content(total: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """(1 + t)/2 as 1/2 and 1 + t, which SymPy would multiply out. The number is 1 unless that is shorter."""
    numbers = [term.as_coeff_Mul()[0] for term in total.args]
    if not all(number.is_Rational for number in numbers):
        return sp.S.One, total
    content = sp.Rational(sp.igcd(*(n.p for n in numbers)), sp.ilcm(*(n.q for n in numbers)))
    others = sum(number.q != content.q for number in numbers)  # which would gain a factor
    is_gain = not others or (others == 1 < len(numbers) - 2 and not total.has(Mean, Solved))
    return (content, sp.Add(*(term / content for term in total.args))) if is_gain else (sp.S.One, total)


def product(expression: sp.Expr) -> Product:
    number, sides, roots = sp.S.One, {1: [], -1: []}, {1: [], -1: []}  # type: ignore[var-annotated]
    for factor in _factors(expression):
        base, power = factor.args if factor.is_Pow else (factor, sp.S.One)
        if base.is_Add and power.is_Integer:
            content, base = without_content(base)
            if all(map(is_negative, base.args)):
                content, base = -content, -base
            number *= content**power
        side = -1 if is_negative(power) else 1
        if factor.is_Number:
            number *= factor
        elif power * side == sp.S.Half:
            roots[side].append(base)
        else:
            sides[side].append(base if power * side == 1 else sp.Pow(base, power * side, evaluate=False))
    for whole in [
        root for root in roots[1] if root.is_Integer and number.is_Rational and number.q % root == 0
    ]:
        roots[1].remove(whole)  # sqrt(2)/2 is 1/sqrt(2)
        roots[-1].append(whole)
        number *= whole
    if roots[1] and roots[-1] and any(root.is_number for root in roots[1]):
        numbers, roots[-1] = sp.sift(roots[-1], lambda root: root.is_number, binary=True)
        roots[1] += [1 / root for root in numbers]  # as in sqrt(2/pi)
    for side, factors in sides.items():
        for index, factor in enumerate(factors):
            if number.is_negative and (opposite := _reversed(factor, is_divisor=side < 0)) is not None:
                factors[index], number = opposite, -number
    top, bottom = sp.fraction(abs(number)) if number.is_Rational else (abs(number), sp.S.One)
    for side, whole in ((1, top), (-1, bottom)):
        sides[side] += [whole] * (whole != 1)
        if roots[side]:
            sides[side].append(sp.Pow(sp.Mul(*roots[side], evaluate=False), sp.S.Half, evaluate=False))
    return Product(bool(number.is_negative), sorted(sides[1], key=_place), sorted(sides[-1], key=_place))


def _factors(expression: sp.Expr) -> list[sp.Expr]:
    """Those of products within the product too, which merged roots leave: 2*(-f) must not be written 2 -f."""
    return [x for part in expression.args for x in _factors(part)] if expression.is_Mul else [expression]


def _reversed(factor: sp.Expr, *, is_divisor: bool) -> sp.Expr | None:
    """b - a for a - b, which saves a minus sign in front. 1 - q stays, and of divisors only q - 1 is turned."""
    total = factor.body if isinstance(factor, Mean) else factor
    if not total.is_Add or not any(is_negative(x) and (x.is_Number or not is_divisor) for x in total.args):
        return None
    if any(x.is_Number and x.is_positive for x in total.args):
        return None
    return Mean(-total, *factor.variables) if isinstance(factor, Mean) else -total


def _place(factor: sp.Expr) -> tuple:
    """Numbers, small Greek letters, Latin ones, the others, sums, functions, and averages last."""
    base = factor.base if factor.is_Pow else factor
    if factor.is_number and not factor.is_Function:
        return 0, not factor.is_Number
    if factor.has(Mean, Solved):
        return 6, base.is_Add, sp.default_sort_key(factor)
    if base.is_Symbol and not (factor.is_Pow and factor.exp == sp.S.Half):
        command = re.match(r"\\([A-Za-z]+)(?![A-Za-z{])", natural(base.name))
        if command and command[1] == "log":  # log Z would take in a letter that followed it
            return 5, sp.default_sort_key(factor)
        kind = 1 if not command else 0 if command[1].islower() or base.is_Dummy else 2
        return (2.5 if base.is_Dummy else 1), kind, base.name
    is_root = factor.is_Pow and factor.exp == sp.S.Half
    return (2 if is_root else 3 if base.is_Add else 5 if isinstance(base, Call) else 4), sp.default_sort_key(
        factor
    )


def unbranched(switch: sp.Expr) -> sp.Expr:
    """A branch as the |x|, max or min that it came from, if it did."""
    if not isinstance(switch, Where):
        return switch
    gap, above, below = switch.args
    if above == gap == -below:
        return Call(sp.Symbol("Abs"), 0, gap)
    for name, difference in (("Max", above - below), ("Min", below - above)):
        if sp.expand_mul(difference - gap) == 0:
            return Call(sp.Symbol(name), 0, *sorted([above, below], key=size))
    return switch


def cases(switch: sp.Expr) -> list[tuple[sp.Expr, sp.Basic]]:
    """Each value with its condition. The last one's is True."""
    if isinstance(switch, Cases):
        return [tuple(pair) for pair in switch.args]
    if isinstance(switch, Where):
        gap, above, below = switch.args
        return [(above, positive(gap)), *cases(below)]
    return [(switch, sp.true)]


def positive(gap: sp.Expr) -> sp.Basic:
    """gap > 0, with any variable alone on the left, and otherwise each term on the side where it is positive."""
    parts = sp.Add.make_args(gap)
    for x in sorted(gap.atoms(sp.Dummy), key=str):
        for side, relation in ((1, sp.Gt), (-1, sp.Lt)):
            if side * x in parts:
                return relation(
                    x, sp.Add(*(-side * term for term in parts if term != side * x)), evaluate=False
                )
    negative, others = sp.sift(parts, is_negative, binary=True)
    more, less = sp.Add(*others), sp.Add(*(-term for term in negative))
    return sp.Lt(less, more, evaluate=False) if more.is_number else sp.Gt(more, less, evaluate=False)
