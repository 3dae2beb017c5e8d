"""Dividing the slopes of an action by the number of entries that they stand for, which cancels exactly."""

import collections
from collections.abc import Collection, Mapping

import sympy as sp

# The terms of a sum, by the parameters in their denominators. Those with no denominator are under None.
Groups = Mapping[frozenset[sp.Symbol] | None, sp.Expr]


class Rational:
    """Treats formulas as rational functions, with each other function in them as a symbol.

    The terms that come from one determinant are put together and factored. All others are kept apart, since one great
    fraction would be neither readable nor accurate.
    """

    def __init__(self, unknowns: Collection[sp.Symbol], blocks: Collection[sp.Symbol]) -> None:
        self._unknowns, self._blocks = frozenset(unknowns), frozenset(blocks)
        self._hidden: dict[sp.Expr, sp.Dummy] = {}
        self._reciprocals: dict[sp.Expr, sp.Dummy] = {}

    def groups(self, numerator: sp.Expr, denominator: sp.Expr = sp.S.One) -> Groups:
        found: dict[frozenset[sp.Symbol] | None, sp.Expr] = collections.defaultdict(lambda: sp.S.Zero)
        terms = sp.Add.make_args(sp.expand(self._hide(numerator)))
        sums = {symbol: 1 / total for total, symbol in self._reciprocals.items()}
        for term in terms:
            below = sp.Tuple(*(sums[x] for x in term.free_symbols & sums.keys()))
            found[frozenset(below.free_symbols - self._unknowns - self._blocks) if below else None] += (
                term.xreplace(sums)
            )
        return {key: total / denominator for key, total in found.items()}

    def simplified(self, groups: Groups) -> sp.Expr:
        parts = (sp.factor(x) if key is not None else sp.expand(sp.cancel(x)) for key, x in groups.items())
        total = sp.Add(*(sp.expand(x) if x.as_coeff_Mul()[1].is_Add else x for x in parts))
        return total.xreplace({symbol: node for node, symbol in self._hidden.items()})

    def tidied(self, numerator: sp.Expr, denominator: sp.Expr = sp.S.One) -> sp.Expr:
        return self.simplified(self.groups(numerator, denominator))

    def _hide(self, node: sp.Expr) -> sp.Expr:
        if node.is_Add or node.is_Mul:
            return node.func(*map(self._hide, node.args))
        if (
            node.is_Pow
            and node.exp.is_Integer
            and node.exp < 0
            and (node.base.is_Add or node.base in self._unknowns)
        ):
            total = sp.expand(self._hide(node.base))
            if not total.has(*self._reciprocals.values()):
                return self._reciprocals.setdefault(total, sp.Dummy()) ** -node.exp
        elif node.is_Atom or (node.is_Pow and node.exp.is_Integer and (node.base.is_Symbol or node.exp == 2)):
            return node if node.is_Atom else self._hide(node.base) ** node.exp
        return self._hidden.setdefault(node, sp.Dummy())


def increments(chain: list[Groups]) -> list[Groups]:
    """Each less the one before. A determinant's terms then factor into its eigenvalues."""
    return [
        {key: now.get(key, 0) - before.get(key, 0) for key in {**now, **before}}
        for before, now in zip([{}, *chain], chain, strict=False)
    ]
