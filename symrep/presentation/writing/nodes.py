"""What a derivation is made of once everything in it has a name. These nodes are only written, never computed with."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sympy as sp

from symrep.presentation.algebra.tidying import size


class _Inert(sp.Expr):
    is_commutative = True
    is_number = False

    def __new__(cls, *arguments: Any) -> "_Inert":
        return super().__new__(cls, *sp.sympify(arguments))


class Mean(_Inert):
    """Brackets. They list their variables unless they are over all that is random within them."""

    body = property(lambda self: self.args[0])
    variables = property(lambda self: self.args[1:])


class Call(_Inert):
    """A named function, with a prime for each derivative in its first argument."""

    function = property(lambda self: self.args[0])
    primes = property(lambda self: int(self.args[1]))
    arguments = property(lambda self: self.args[2:])
    written_size = property(lambda self: 1 + sum(map(size, self.arguments)))


class Solved(_Inert):
    """A "Minimum", an "Argmin" or a "Root". A joint one ends in all its variables, and gives `variable`."""

    kind = property(lambda self: self.args[0].name)
    body = property(lambda self: self.args[1])
    variable = property(lambda self: self.args[2])
    lower = property(lambda self: self.args[3])
    upper = property(lambda self: self.args[4])
    several = property(lambda self: self.args[5:])
    variables = property(lambda self: self.several or (self.variable,))


class Cases(_Inert):
    """Pairs of a value and its condition, in the order in which they were typed."""


class Chain(_Inert):
    """A product of matrices, in its order."""


class Transposed(_Inert):
    pass


class Inverted(_Inert):
    pass


class Equal(sp.Basic):
    """Two sides, which SymPy will not try to compare."""


class Defined(sp.Basic):
    """A name or a `Call`, and what it stands for."""


class Drawn(sp.Basic):
    """A tuple of independent variables, and the law of each."""


class Section(NamedTuple):
    title: str
    note: list[str | sp.Basic]  # prose, with mathematics in it
    lines: Sequence[sp.Basic]
    definitions: Sequence[Defined] = ()  # of the names that occur here first
