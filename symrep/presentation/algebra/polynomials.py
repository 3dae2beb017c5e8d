"""Rational functions as products of sparse polynomials. `sympy.factor` is dense, and slow in many symbols."""

import collections
import functools
from collections.abc import Mapping

import sympy as sp
from sympy.polys.rings import PolyElement, PolyRing

Factors = dict[PolyElement, int]  # each with its power, which may be negative

_MOST_SYMBOLS_IN_FULL = 3  # in a polynomial that has no content, for which every factor is looked for


@functools.cache
def ring(symbols: int) -> PolyRing:
    return PolyRing(f"x:{symbols}", sp.ZZ)


def factorised(expression: sp.Expr, symbols: Mapping[sp.Expr, PolyElement], ring: PolyRing) -> Factors:
    """`expression` is a rational function of the `symbols`. A factor may be a whole number, and 0 is one too."""
    if expression in symbols:
        return {symbols[expression]: 1}
    if expression.is_Rational:
        return _product([(factors(ring(expression.p)), 1), (factors(ring(expression.q)), -1)])
    if expression.is_Pow:
        return _product([(factorised(expression.base, symbols, ring), int(expression.exp))])
    parts = [factorised(argument, symbols, ring) for argument in expression.args]
    if expression.is_Mul:
        return _product([(part, 1) for part in parts])
    common = {base: min(part.get(base, 0) for part in parts) for part in parts for base in part}
    total = ring.zero
    for part in parts:
        total += functools.reduce(
            PolyElement.__mul__,
            (
                base ** (part.get(base, 0) - least)
                for base, least in common.items()
                if part.get(base, 0) > least
            ),
            ring.one,
        )
    return _product([(common, 1), (factors(total), 1)])


def _product(powers: list[tuple[Factors, int]]) -> Factors:
    total: Factors = collections.defaultdict(int)
    for part, times in powers:
        for base, power in part.items():
            total[base] += power * times
    return {base: power for base, power in total.items() if power}


@functools.cache
def factors(polynomial: PolyElement) -> Factors:
    """Those that are cheap to find: its contents and its repeated factors, and all of them if it has few symbols."""
    # SymPy's division hashes its quotient while that is still 0. As a key it would differ from its equals.
    ring, polynomial = polynomial.ring, polynomial.copy()
    if polynomial.is_ground:
        number = polynomial.LC
        return {ring(part): 1 for part in (-1 if number < 0 else 1, abs(number)) if part != 1}
    number = ring(polynomial.content() * (-1 if polynomial.LC < 0 else 1))
    lowest = {
        x: min(powers)
        for x, powers in zip(ring.gens, zip(*polynomial, strict=True), strict=True)
        if min(powers)
    }
    if number != 1 or lowest:
        monomial = functools.reduce(lambda product, x: product * x ** lowest[x], lowest, number)
        return _product([(factors(number), 1), (lowest, 1), (factors(polynomial.exquo(monomial)), 1)])
    degrees = {x: degree for x, degree in zip(ring.gens, polynomial.degrees(), strict=True) if degree}
    x = min(degrees, key=degrees.__getitem__)
    divisor = functools.reduce(PolyElement.gcd, sorted(coefficients(polynomial, x).values(), key=len))
    if divisor.is_ground and degrees[x] > 1:
        divisor = polynomial.gcd(polynomial.diff(x))
    if not divisor.is_ground:
        return _product([(factors(divisor), 1), (factors(polynomial.exquo(divisor)), 1)])
    if degrees[x] == 1 or len(degrees) > _MOST_SYMBOLS_IN_FULL:
        return {polynomial: 1}
    number, found = polynomial.set_ring(PolyRing([x.as_expr() for x in degrees], sp.ZZ)).factor_list()
    return _product(
        [(factors(ring(number)), 1), ({base.set_ring(ring).copy(): power for base, power in found}, 1)]
    )


def coefficients(polynomial: PolyElement, x: PolyElement) -> dict[int, PolyElement]:
    """By the power of x."""
    found = {power: polynomial.coeff_wrt(x, power) for power in range(polynomial.degree(x) + 1)}
    return {power: coefficient for power, coefficient in found.items() if coefficient}
