"""Letters for what a derivation would otherwise write out several times."""

import collections
import functools
import itertools
from collections.abc import Callable, Collection
from typing import Any

import sympy as sp

from symrep.presentation.algebra.elementary import Width
from symrep.presentation.algebra.tidying import nodes, shortest, size, tidied
from symrep.presentation.glossary import Glossary
from symrep.presentation.writing.nodes import Call, Defined, Equal, Mean, Solved
from symrep.symbolic.functions import rebuilt

Letters = tuple[str, ...]  # in order of preference

_WIDTHS = ("tau", "nu", "sigma", "gamma", "eta")
_THRESHOLDS = ("theta", "kappa", "vartheta")
_CONSTANTS = ("t", "T", "c", "a")
_WRIGHT = ("W", "U", "Y")
_RANDOM = ("psi", "phi", "zeta", "g", "p", "k")
_OTHERS = ("Gamma", "Lambda", "Omega", "Phi", "Psi", "Xi", "Sigma", "Theta", "Pi", "B", "C", "D")
# In marks: what a part with no role must have, and what its letter must save, to be worth looking up.
_SHORTEST, _LEAST_SAVING = 6, 18


class Abbreviator:
    """Each letter's definition goes into the glossary."""

    def __init__(self, glossary: Glossary, parameters: Collection[sp.Symbol]) -> None:
        self._glossary, self._parameters = glossary, set(parameters)
        self._random = set(glossary.laws)
        self._meanings: dict[sp.Symbol, sp.Expr] = {}
        self._lines: list[Equal] = []
        self._counts = collections.Counter[sp.Expr]()  # of each part
        self._thresholds = collections.Counter[sp.Expr]()  # of each argument of an error function

    def shortened(self, lines: list[Equal]) -> list[Equal]:
        """First what has a role in the theory, such as a field, and then whatever else is long and repeated."""
        glossary, self._lines = self._glossary, lines
        self._drop_arguments()
        for letters_for in (self._by_role, self._by_length):
            while found := self._largest(letters_for):
                part, letters = found
                letter = (sp.Dummy if self._is_random(part) else sp.Symbol)(glossary.fresh(*letters))
                self._abbreviate(part, letter)
                if letters is _THRESHOLDS:
                    self._lines = [_in_terms_of(line, letter, part) for line in self._lines]
        self._rewrite(lambda line: line.replace(Width, sp.sqrt))
        glossary.definitions |= {
            letter: Defined(letter, meaning) for letter, meaning in self._meanings.items()
        }
        return self._lines

    def _drop_arguments(self) -> None:
        """A function that is only ever taken of the same random variables is itself one: gamma for gamma(theta)."""
        definitions = self._glossary.definitions
        calls = sp.Tuple(*self._lines, *self._glossary.laws.values(), *definitions.values()).atoms(Call)
        for function, (head, value) in [(name, line.args) for name, line in definitions.items()]:
            is_only_use = isinstance(head, Call) and {x for x in calls if x.function == function} == {head}
            if (
                is_only_use
                and {*head.arguments} <= self._random
                and any(line.has(head) for line in self._lines)
            ):
                self._abbreviate(head, letter := sp.Dummy(function.name))
                self._meanings[letter] = value
                del definitions[function]

    def _largest(self, letters_for: Callable[[sp.Expr], Letters]) -> tuple[sp.Expr, Letters] | None:
        everything = [*self._lines, *self._glossary.laws.values(), *self._meanings.values()]
        parts = [part for line in everything for part in _parts(line)]
        self._counts = collections.Counter(parts)
        self._thresholds = collections.Counter(part.args[-1] for part in parts if _is_error_function(part))
        sides = {side for line in self._lines for side in line.args}
        whole = {
            *self._meanings.values(),
            *(x for x in sides if not isinstance(x, Solved) or self._counts[x] == 1),
        }
        # A letter for a part that holds the variable of a minimum would hide what is minimised over.
        solved = {
            x
            for part in parts
            if isinstance(part, Solved)
            for x in part.variables
            if self._glossary.is_variable(x)
        }
        candidates = (
            x for x, count in self._counts.items() if (count > 1 or isinstance(x, Solved)) and x not in whole
        )
        for part in sorted(candidates, key=lambda part: -nodes(part)):
            free = part.free_symbols - {x for node in part.atoms(Solved) for x in node.variables}
            if free.isdisjoint(solved - self._random) and (letters := letters_for(part)):
                return part, letters
        return None

    def _by_role(self, part: sp.Expr) -> Letters:
        glossary = self._glossary
        function = part.function if isinstance(part, Call) and not part.primes else None
        if isinstance(part, Solved) and part.kind != "Minimum":
            return _accented(part.variable.name)
        if function in glossary.minimisers:
            return _accented(glossary.minimisers[function])
        if function and function == glossary.wright:
            return _WRIGHT
        if part in glossary.fields and size(part) > 4:
            return tuple(f"{letter}_{glossary.fields[part]}" for letter in "hgk")
        if isinstance(part, Width):
            return _WIDTHS
        if part.is_Mul and self._thresholds[part] > 1 and self._thresholds[part] * size(part) > 13:
            return _THRESHOLDS
        if part.is_Function and {*part.args} <= self._parameters and self._counts[part] > 3:
            return _CONSTANTS
        return ()

    def _by_length(self, part: sp.Expr) -> Letters:
        if size(part) < _SHORTEST or (self._counts[part] - 1) * (size(part) - 1) < _LEAST_SAVING:
            return ()
        return _RANDOM if self._is_random(part) else _OTHERS

    def _is_random(self, part: sp.Expr) -> bool:
        if isinstance(part, Mean):
            return bool(part.variables and self._random & part.free_symbols - {*part.variables})
        return part in self._random or any(map(self._is_random, part.args))

    def _abbreviate(self, part: sp.Expr, letter: sp.Symbol) -> None:
        self._random |= {letter} if letter.is_Dummy else set()
        is_threshold = part.is_Mul and part in self._thresholds
        self._rewrite(lambda line: _replaced(line, part, letter, is_threshold))
        self._meanings[letter] = part

    def _rewrite(self, change: Callable[[Any], Any]) -> None:
        glossary = self._glossary
        self._lines = list(map(change, self._lines))
        self._meanings = {letter: change(meaning) for letter, meaning in self._meanings.items()}
        glossary.laws = {variable: change(law) for variable, law in glossary.laws.items()}
        glossary.fields = {change(field): variable for field, variable in glossary.fields.items()}


def _in_terms_of(node: sp.Basic, letter: sp.Symbol, threshold: sp.Expr) -> sp.Basic:
    """With a factor of the threshold written through its letter, in each side or mean that this shortens."""
    if not node.has(letter):
        return node
    node = rebuilt(node, [_in_terms_of(argument, letter, threshold) for argument in node.args])
    if not isinstance(node, Equal | Mean):
        return node
    index = int(isinstance(node, Equal))
    side, symbols = node.args[index], [x for x in threshold.args if x.is_Symbol]
    forms = [tidied(side.xreplace({x: letter * x / threshold})) for x in symbols if not side.has(Mean)]
    return node.func(*node.args[:index], shortest(side, *forms), *node.args[index + 1 :])


def _accented(name: str) -> Letters:
    return tuple(name + accent for accent in ("hat", "star", "bar", "tilde"))


def _is_error_function(part: sp.Basic) -> bool:
    return isinstance(part, sp.erf) or (isinstance(part, Call) and part.function.name == "erfc")


@functools.lru_cache(maxsize=2**16)
def _parts(node: sp.Basic) -> tuple[sp.Expr, ...]:
    """Every compound part, and of a product also that of its compound factors."""
    own = []
    if isinstance(node, sp.Expr) and node.args and not node.is_number:
        if not (node.is_Pow and node.exp.is_Number):
            own.append(node)
        if node.is_Mul and 1 < len(bulk := [x for x in node.args if size(x) > 4]) < len(node.args):
            own.append(sp.Mul(*bulk))
    return (*own, *itertools.chain.from_iterable(map(_parts, node.args)))


def _replaced(line: sp.Basic, part: sp.Expr, letter: sp.Symbol, is_threshold: bool) -> sp.Basic:
    """A threshold is also found in its mirror image, and in the density beside its erfc."""

    @functools.cache
    def visit(node: sp.Basic) -> sp.Basic:
        if node == part:
            return letter
        if (node.is_Mul or node.is_Add) and node.func is part.func and {*part.args} <= {*node.args}:
            return node.func(letter, node.func(*(visit(x) for x in node.args if x not in part.args)))
        if is_threshold and isinstance(node, sp.exp) and (ratio := tidied(node.exp / part**2)).is_Number:
            return sp.exp(ratio * letter**2)
        if is_threshold and _is_error_function(node) and tidied(node.args[-1] + part) == 0:
            return node.func(*node.args[:-1], -letter)
        return rebuilt(node, [visit(argument) for argument in node.args])

    return visit(line)
