"""Differentiation under an average: Stein's lemma, moving jumps, and laws that themselves move."""

import functools

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic import rules
from symrep.symbolic.functions import Where, absolute, branched, rebuilt
from symrep.symbolic.kinks import NUDGE, is_continuous, jump, kinks, unlisted_gaps
from symrep.symbolic.laws import Binomial, Density, Finite, Gaussian, Law, Normaliser
from symrep.symbolic.named import differentiate, merged
from symrep.symbolic.nodes import Average, Binder, renamed, substitute


def mean(body: sp.Expr, variable: sp.Symbol, law: Law) -> sp.Expr:
    """`Average`, with sums split and constant factors taken out."""
    terms = []
    for term in sp.Add.make_args(body):
        constant, varying = split_factors(term, variable)
        if varying.is_Mul and (sums := [f for f in varying.args if f.is_Add and _holds_average(f)]):
            varying = sp.Add(*(varying / sums[0] * part for part in sums[0].args))
        terms.append(constant * (mean if varying.is_Add else _inside_discrete_sums)(varying, variable, law))
    return sp.Add(*terms)


def _inside_discrete_sums(product: sp.Expr, variable: sp.Symbol, law: Law) -> sp.Expr:
    """`Average`, moved inside a sum over a table or over counts if each of its terms has a kink of its own."""
    for inner in sp.Mul.make_args(product) if law.is_continuous else ():
        is_free = isinstance(inner, Average) and variable not in inner.law.free_symbols
        if is_free and unlisted_gaps(inner, variable):
            rest, taken = product / inner, product.free_symbols | law.free_symbols
            inner = renamed(inner, taken) if inner.variable in taken else inner
            return Average(mean(rest * inner.body, variable, law), inner.variable, inner.law)
    return Average(product, variable, law)


def _holds_average(total: sp.Expr) -> bool:
    """Such a sum is multiplied out, so that nested averages can be merged."""
    return any(isinstance(factor, Average) for term in total.args for factor in sp.Mul.make_args(term))


def split_factors(product: sp.Expr, variable: sp.Symbol) -> tuple[sp.Expr, sp.Expr]:
    """The factors that are free of `variable`, and the others."""
    varying, constant = sp.sift(sp.Mul.make_args(product), lambda f: variable in f.free_symbols, binary=True)
    return sp.Mul(*constant), sp.Mul(*varying)


@rules.derivative.register(Average)
@functools.cache
def _derivative(average: Average, symbol: sp.Symbol) -> sp.Expr:
    body, variable, law = branched(average.body), average.variable, average.law
    if law.is_continuous and (unlisted := _unlisted_jumps(body, variable, symbol)):
        if (exchanged := mean(body, variable, law)) != Average(body, variable, law):
            return differentiate(exchanged, symbol)
        raise InputError(
            f"cannot differentiate the average over {variable}: it has a moving jump for each {unlisted[0].variable}. "
            f"Put the average over {unlisted[0].variable} outside it, or list its points with Finite"
        )
    if symbol not in law.free_symbols:
        return _derivative_of_body(body, variable, law, symbol)
    if isinstance(law, Finite):
        return branched(average.written_out()).diff(symbol)
    ends = law.args[2:] if isinstance(law, Density) else law.args[:1] if isinstance(law, Binomial) else ()
    if any(symbol in end.free_symbols for end in ends):
        raise InputError(
            f"the range of {variable} depends on {symbol}: rescale {variable} so that it does not"
        )
    moved = mean(body * _score(law, variable, symbol), variable, law)
    if isinstance(law, Density):
        moved -= average * _normaliser_derivative(Normaliser(law), symbol) / Normaliser(law)
    return moved + _derivative_of_body(body, variable, law, symbol)


@rules.derivative.register
def _normaliser_derivative(normaliser: Normaliser, symbol: sp.Symbol) -> sp.Expr:
    [law] = normaliser.args
    x = law.variable
    return normaliser * (mean(_score(law, x, symbol), x, law) + _boundary_terms(sp.S.One, x, law, symbol))


def _score(law: Law, variable: sp.Symbol, symbol: sp.Symbol) -> sp.Expr:
    """d log(density)/d symbol."""
    density = branched(law.density(variable))
    return merged(sp.expand_mul(merged(density.diff(symbol) / density)))


def _unlisted_jumps(body: sp.Expr, variable: sp.Symbol, symbol: sp.Symbol) -> list[Average]:
    """The inner sums, over a table or over counts, each of whose terms has a jump that moves with `symbol`."""
    return [
        inner
        for inner in sorted(body.atoms(Average), key=sp.default_sort_key)
        if any(symbol in gap.free_symbols for gap in unlisted_gaps(inner, variable))
        and not is_continuous(inner.body, variable)
    ]


def _derivative_of_body(body: sp.Expr, variable: sp.Symbol, law: Law, symbol: sp.Symbol) -> sp.Expr:
    if law.is_continuous and not is_continuous(_weighted(body, variable, law), variable):
        return mean(differentiate(body, symbol), variable, law) + _boundary_terms(body, variable, law, symbol)
    by_parts = _by_parts(body, variable, symbol) if isinstance(law, Gaussian) else None
    return mean(differentiate(body, symbol) if by_parts is None else by_parts, variable, law)


def _weighted(body: sp.Expr, variable: sp.Symbol, law: Law) -> sp.Expr:
    return body * branched(law.density(variable))


def _boundary_terms(body: sp.Expr, variable: sp.Symbol, law: Law, symbol: sp.Symbol) -> sp.Expr:
    """Leibniz's rule: what the jumps of `body` and of the law's density add as they move with `symbol`."""
    integrand = _weighted(body, variable, law)
    if is_continuous(integrand, variable):
        return sp.S.Zero
    is_smooth_law = is_continuous(_weighted(sp.S.One, variable, law), variable)
    positions = kinks(body if is_smooth_law else integrand, variable)
    total = sp.S.Zero
    for position in positions:
        if symbol in position.free_symbols:
            # Several kinks may coincide at some parameters, and each would count the whole jump.
            copies = sp.Add(*(Where(absolute(position - other) - NUDGE, 0, 1) for other in positions))
            if is_smooth_law:
                rise = _density_at(law, position) * jump(body, variable, position)
            else:
                rise = law.normalised(jump(integrand, variable, position), position)
            term = rise / copies * position.diff(symbol)
            # A tanh or cosh may never reach the jump. Its position is then not real, which a Where takes as false.
            total -= Where(absolute(position) + 1, term, 0) if position.has(sp.atanh, sp.acosh) else term
    return total


def _density_at(law: Law, position: sp.Expr) -> sp.Expr:
    density = branched(law.density(position))
    return law.normalised(density, position) if isinstance(law, Density) else density


def _by_parts(body: sp.Expr, z: sp.Symbol, symbol: sp.Symbol) -> sp.Expr | None:
    """The derivative's integrand by Stein's lemma, if z enters only as c z: d<f(c z)> = c dc <f''(c z)>.

    This removes the 1/sqrt(Q) that would otherwise cost every digit as Q vanishes.
    """
    field, widths = sp.Dummy("field", real=True), set()

    @functools.cache
    def visit(node: sp.Basic, bound: frozenset[sp.Symbol]) -> sp.Basic:
        if z not in node.free_symbols:
            return node
        if node.is_Mul and z in node.args:
            moving = [f for f in node.args if symbol in f.free_symbols and not f.free_symbols & bound]
            widths.add(sp.Mul(*moving))
            return sp.Mul(field, *(visit(f, bound) for f in node.args if f != z and f not in moving))
        inner = bound | {node.variable} if isinstance(node, Binder) else bound
        return rebuilt(node, [visit(argument, inner) for argument in node.args])

    shifted = visit(body, frozenset([z]))
    if len(widths) != 1 or widths == {1} or z in shifted.free_symbols:
        return None
    slope = differentiate(shifted, field)
    if not is_continuous(slope, field):
        return None
    [width] = widths
    integrand = differentiate(shifted, symbol) + width * width.diff(symbol) * differentiate(slope, field)
    return substitute(integrand, {field: width * z})


@functools.cache
def without_deltas(expression: sp.Basic) -> sp.Basic:
    """`expression` with each DiracDelta under a continuous average integrated out."""
    expression = rebuilt(expression, [without_deltas(argument) for argument in expression.args])
    if not (isinstance(expression, Average) and expression.law.is_continuous):
        return expression
    body, variable, law = expression.args
    for delta in body.atoms(sp.DiracDelta):
        gap, *order = delta.args
        strength = body.xreplace({delta: (marker := sp.Dummy())}).diff(marker)
        if variable in gap.free_symbols and not order and not strength.has(marker):
            height = strength / absolute(gap.diff(variable))
            at_zeros = [
                _density_at(law, position) * substitute(height, {variable: position})
                for position in kinks(Where(gap, 1, 0), variable)
            ]
            return sp.Add(
                *at_zeros, without_deltas(Average(body.xreplace({delta: sp.S.Zero}), variable, law))
            )
    return expression
