"""The shortest of a few equal ways to bracket an expression. `sympy.simplify` is far too slow for this."""

import functools
import math
from collections.abc import Callable, Iterator

import sympy as sp
from sympy.polys.rings import PolyElement

from symrep.presentation.algebra import polynomials
from symrep.presentation.algebra.polynomials import Factors
from symrep.symbolic.functions import Where, WrightOmega, rebuilt
from symrep.symbolic.named import Applied
from symrep.symbolic.nodes import Argmin, Average, Root

Leaves = tuple[sp.Expr, ...]  # what the symbols of a polynomial stand for

MOST_NODES = 2500  # past this an expression is left as it is: it would take long, and stay unreadable
_MOST_TERMS = 200  # that multiplying out may give
_HIGHEST_POWER = 6
_LARGEST_FACTORED = 150
_MOST_COLLECTED = 10


@functools.cache
def size(expression: sp.Basic) -> float:
    """About how many marks it takes to write."""
    if (own := getattr(expression, "written_size", None)) is not None:
        return own
    match expression:
        case sp.Rational():
            return (abs(expression.p) != 1 or expression.q == 1) + (expression.q != 1)
        case sp.Mul(args=(sp.S.NegativeOne, *rest)):
            return sum(map(size, rest))
        case sp.Pow(args=(base, power)):
            return size(base) + (0.5 if power == -1 else 1)
        case sp.Mul():
            return sum(map(size, expression.args))
        case sp.Add():
            return sum(map(size, expression.args)) + len(expression.args) - 1
        case WrightOmega() | Argmin() | Root():  # which will have a letter
            return 2
        case Applied(args=(formula, _, *arguments)):
            return 1 + sum(map(size, arguments[: len(formula.variables)]))
        case Average():
            return size(expression.body) + (0 if isinstance(expression.body, Average) else 3)
    return 1 + sum(map(size, expression.args))


@functools.cache
def nodes(expression: sp.Basic) -> int:
    """How large it is to compute with, whatever letters its parts will get."""
    return 1 + sum(map(nodes, expression.args))


def shortest(*forms: sp.Expr) -> sp.Expr:
    return min(forms, key=size)


def monomials(expression: sp.Expr, is_kept: Callable[[sp.Expr], bool]) -> dict[sp.Expr, sp.Expr]:
    """Product -> coefficient, where the products are of the parts that `is_kept`, with their sums multiplied out."""
    found: dict[sp.Expr, sp.Expr] = {}
    for term in _terms(expression, is_kept):
        kept, coefficient = sp.S.One, sp.S.One
        for factor in sp.Mul.make_args(term):
            base, power = factor.as_base_exp()
            if power.is_Rational and power.q == 2 and not is_kept(base) and is_kept(root := sp.sqrt(base)):
                kept, coefficient = kept * root, coefficient * base ** (power - sp.S.Half)
            elif is_kept(factor):
                kept *= factor
            else:
                coefficient *= factor
        found[kept] = found.get(kept, sp.S.Zero) + coefficient
    return found


def _terms(expression: sp.Expr, is_kept: Callable[[sp.Expr], bool]) -> list[sp.Expr]:
    if not is_kept(expression):
        return [expression]
    if expression.is_Add:
        return [term for part in expression.args for term in _terms(part, is_kept)]
    parts = expression.args if expression.is_Mul else ()
    if expression.is_Pow and expression.base.is_Add and expression.exp in range(2, _HIGHEST_POWER + 1):
        parts = [expression.base] * int(expression.exp)
    products = [sp.S.One if parts else expression]
    for part in parts:
        terms = _terms(part, is_kept)
        if len(products) * len(terms) > _MOST_TERMS:
            return [expression]
        products = [product * term for product in products for term in terms]
    return products


@functools.cache
def tidied(expression: sp.Expr) -> sp.Expr:
    """The arguments of functions are left alone, so that a field looks the same wherever it occurs."""
    if nodes(expression) > MOST_NODES:
        return expression
    expression = _tidied_within(expression)
    if not any(part.is_Add for part in _arithmetic(expression)):
        return expression
    forms = [_factored(expression), expression]
    if _is_transcendental(expression):
        for is_kept in (_is_irrational, _is_transcendental):
            terms = monomials(forms[-1] if forms[2:] else expression, is_kept).items()
            forms.append(sp.Add(*(product * _factored(coefficient) for product, coefficient in terms)))
        forms += [_with_common_factor(form) for form in forms[2:]]
    return shortest(*forms, *_over_roots(expression))


def _over_roots(total: sp.Expr) -> Iterator[sp.Expr]:
    """The sum with the lowest power of a root taken out, if each term has that root: a/r - b/r**3."""
    terms = [term.as_powers_dict() for term in total.args] if total.is_Add else [{}]
    for base in terms[0]:
        powers = [sp.S(term.get(base, 0)) for term in terms]
        if base.is_Add and all(power.is_Rational and power.q == 2 for power in powers):
            root = base ** min(powers)
            yield root * _factored(sp.Add(*(term / root for term in total.args)))


def _tidied_mean(average: Average) -> sp.Expr:
    """With the factors that are not random outside."""
    nest: list[tuple[sp.Symbol, sp.Basic]] = []
    body = average
    while isinstance(body, Average):
        body, nest = body.body, [body.args[1:], *nest]
    variables = {variable for variable, _ in nest}
    constant, random = sp.sift(
        sp.Mul.make_args(tidied(body)), lambda x: variables.isdisjoint(x.free_symbols), binary=True
    )
    return sp.Mul(*constant) * functools.reduce(
        lambda inner, draw: Average(inner, *draw), nest, sp.Mul(*random)
    )


def _tidied_within(expression: sp.Expr) -> sp.Expr:
    match expression:
        case Average():
            return _tidied_mean(expression)
        case Where(args=(gap, above, below)):
            return Where(gap, tidied(above), tidied(below))
        case sp.Pow(args=(base, power)) if base.has(Average) or (power.is_Rational and not power.is_Integer):
            return tidied(base) ** power
        case sp.Add() | sp.Mul() | sp.Pow():
            return rebuilt(expression, [_tidied_within(argument) for argument in expression.args])
    return expression


def _is_arithmetic(node: sp.Basic) -> bool:
    return (
        node.is_Add
        or node.is_Mul
        or (node.is_Pow and node.exp.is_Integer and abs(node.exp) <= _HIGHEST_POWER)
    )


def _arithmetic(expression: sp.Expr) -> list[sp.Expr]:
    """The expression and its parts, down to the symbols and functions that it is a rational function of."""
    parts = expression.args if _is_arithmetic(expression) else ()
    return [expression, *(inner for part in parts for inner in _arithmetic(part))]


@functools.cache
def _is_irrational(expression: sp.Expr) -> bool:
    return (
        any(map(_is_irrational, expression.args))
        if _is_arithmetic(expression)
        else not _is_letter(expression)
    )


@functools.cache
def _is_transcendental(expression: sp.Expr) -> bool:
    is_algebraic = _is_arithmetic(expression) or (expression.is_Pow and expression.exp.is_Rational)
    return any(map(_is_transcendental, expression.args)) if is_algebraic else not _is_letter(expression)


def _is_letter(expression: sp.Expr) -> bool:
    return expression.is_Atom or (size(expression) <= 2 and not expression.is_Pow)


def _with_common_factor(total: sp.Expr) -> sp.Expr:
    """The sum with each of its first term's factors taken out, if that shortens it."""
    terms, common = sp.Add.make_args(total), sp.S.One
    for factor in dict.fromkeys(factor for term in terms for factor in sp.Mul.make_args(term)):
        divided = [term / factor for term in terms]
        if not factor.is_Number and sum(map(size, divided)) + size(factor) < sum(map(size, terms)):
            terms, common = divided, common * factor
    return common * sp.Add(*terms)


@functools.cache
def factors(expression: sp.Expr) -> dict[sp.Expr, int]:
    """Factor -> power, with functions and roots taken for symbols. Each factor is multiplied out."""
    if not _is_quick_to_factor(expression):
        return {expression: 1}
    found, leaves = _factorised(expression)
    return {_multiplied_out(base, leaves): power for base, power in found.items()}


@functools.cache
def _factored(expression: sp.Expr) -> sp.Expr:
    """A rational function as it is, or as a product of polynomials that are each collected in their best symbol."""
    if not any(part.is_Add for part in _arithmetic(expression)) or not _is_quick_to_factor(expression):
        return expression
    product = _product(*_factorised(expression))
    numerator, denominator = sp.fraction(product)
    spread = sp.Add(*(term / denominator for term in sp.Add.make_args(numerator)))  # as in q - m**2/S**2
    return shortest(product, expression, spread)


def _is_quick_to_factor(expression: sp.Expr) -> bool:
    return size(expression) <= _LARGEST_FACTORED and _most_terms(expression) <= 10 * _MOST_TERMS


def _most_terms(expression: sp.Expr) -> int:
    """A bound on the terms that multiplying out gives."""
    if not _is_arithmetic(expression):
        return 1
    if expression.is_Pow:
        return math.comb(
            _most_terms(expression.base) + abs(int(expression.exp)) - 1, abs(int(expression.exp))
        )
    return (sum if expression.is_Add else math.prod)(map(_most_terms, expression.args))


def _factorised(expression: sp.Expr) -> tuple[Factors, Leaves]:
    found = {part for part in _arithmetic(expression) if not _is_arithmetic(part) and not part.is_Rational}
    leaves = tuple(sorted(found, key=sp.default_sort_key))
    ring = polynomials.ring(max(len(leaves), 1))
    return polynomials.factorised(expression, dict(zip(leaves, ring.gens, strict=False)), ring), leaves


def _multiplied_out(polynomial: PolyElement, leaves: Leaves) -> sp.Expr:
    return sp.Add(
        *(sp.Mul(int(number), *map(sp.Pow, leaves, powers)) for powers, number in polynomial.items())
    )


def _product(found: Factors, leaves: Leaves) -> sp.Expr:
    """A minus sign goes into a difference, if there is one."""
    differences = [
        base
        for base, power in sorted(found.items(), key=lambda pair: -pair[1])
        if abs(power) == 1 and min(base.coeffs(), default=0) < 0 < base.LC
    ]
    if differences and found.get(minus := -differences[0].ring.one, 0) % 2:
        found = {-base if base == differences[0] else base: n for base, n in found.items() if base != minus}
    return sp.Mul(*(_collected(base, leaves) ** power for base, power in found.items()))


@functools.cache
def _collected(polynomial: PolyElement, leaves: Leaves) -> sp.Expr:
    forms = []
    for x, leaf, powers in zip(polynomial.ring.gens, leaves, zip(*polynomial, strict=True), strict=False):
        if 3 <= len(polynomial) <= _MOST_COLLECTED and sum(map(bool, powers)) > 1:
            terms = [
                leaf**power
                * shortest(_product(polynomials.factors(rest), leaves), _multiplied_out(rest, leaves))
                for power, rest in polynomials.coefficients(polynomial, x).items()
            ]
            forms.append(sp.Add(*terms))
    return shortest(*forms, _multiplied_out(polynomial, leaves))
