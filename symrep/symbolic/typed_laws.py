"""A law as the user typed it, read like any formula and put in the form that is quickest to average over.

A law inside a formula is an independent draw from it, as in `sign(h + Normal(0, sigma))`.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.derived_laws import (
    Label,
    Laplace,
    LocationScale,
    Mixture,
    Normal,
    Student,
    Transformed,
    Uniform,
    as_law,
)
from symrep.symbolic.functions import UpperTail, Where, branched
from symrep.symbolic.laws import Binomial, Density, Finite, Law, Poisson
from symrep.symbolic.nodes import Binder, substitute, unused_symbol
from symrep.symbolic.parse import FormulaParameter, parse
from symrep.symbolic.stable import stabilised

# Each with its least and greatest number of arguments.
LAWS: dict[str, tuple[Callable[..., Any], int, int]] = {
    "Normal": (Normal, 0, 2),
    "Laplace": (Laplace, 0, 2),
    "Student": (Student, 1, 3),
    "Uniform": (Uniform, 0, 2),
    "Poisson": (Poisson, 1, 1),
    "Binomial": (Binomial, 2, 2),
    "Label": (Label, 1, 1),
    "Finite": (Finite, 1, 2),
    "Mixture": (Mixture, 1, 2),
    "Density": (Density, 2, 4),
}
MAX_LAWS = 16  # in one text

Signs = tuple[tuple[str, str], ...]  # names, each "positive" or "nonnegative"


@functools.lru_cache(maxsize=64)
def read_law(text: str, given: str | None = None, signs: Signs = ()) -> Law:
    """`given` is the variable that it may depend on. A parameter without one of `signs` gets what its place implies."""
    symbols = {name: sp.Symbol(name, **{sign: True}) for name, sign in signs}
    symbols |= {given: sp.Symbol(given, real=True)} if given else {}
    draws = _Draws()
    functions = {name: (draws.calling(kind), least, most) for name, (kind, least, most) in LAWS.items()}
    # These two are how a `Law` of Python's prints.
    functions |= {"Transformed": (draws.calling(Transformed), 3, 3), "N": functions["Normal"]}
    law = draws.law_of(parse(text, symbols | {"inf": sp.oo, "oo": sp.oo}, functions))
    implied = {x: FormulaParameter(x.name, **{sign: True}) for x, sign in _implied_signs(law)}
    return _simplified(substitute(law, implied), symbols.get(given or ""))


class _Draws:
    """The parser builds only formulas, so a symbol stands for each law in the text."""

    def __init__(self) -> None:
        self._laws: dict[sp.Dummy, Law] = {}

    def calling(self, kind: Callable[..., Law]) -> Callable[..., sp.Expr]:
        def call(*arguments: Any) -> sp.Expr:
            if len(self._laws) == MAX_LAWS:
                raise InputError(f"it holds more than {MAX_LAWS} laws")
            if kind in (Finite, Mixture) and not all(isinstance(x, sp.Tuple) for x in arguments):
                raise InputError(f"{kind.__name__} takes lists, as in {kind.__name__}([0, 2], [0.8, 0.2])")
            if kind is not Density and sp.Tuple(*arguments).has(sp.oo, -sp.oo):
                raise InputError("only the range of a Density may be infinite")
            if kind is Mixture:
                arguments = ([self.law_of(part) for part in arguments[0]], *arguments[1:])
            elif kind is Transformed:
                arguments = (self.law_of(arguments[0]), arguments[1], self.law_of(arguments[2]))
            self._laws[draw := sp.Dummy(f"draw{len(self._laws)}", real=True)] = kind(*arguments)
            return draw

        return call

    def law_of(self, value: sp.Expr) -> Law:
        if value.has(sp.oo, -sp.oo):
            raise InputError("only the range of a Density may be infinite")
        law: Any = self._laws.get(value, value)
        while drawn := [draw for draw in self._laws if draw in law.free_symbols]:
            x = unused_symbol("x", law.atoms(sp.Symbol), real=True)
            law = Transformed(substitute(law, {drawn[-1]: x}), x, self._laws[drawn[-1]])
        return as_law(law)


def _implied_signs(law: Law) -> Iterator[tuple[sp.Symbol, str]]:
    """Those of the parameters that stand alone as a scale, a weight or the like."""
    for part in sp.preorder_traversal(law):
        match part:
            case LocationScale():
                places = [part.scale, *part.args[:-2]]
            case Finite() | Mixture():
                places = list(part.args[1])
            case Label() | Poisson() | Binomial():
                places = list(part.args)
            case _:
                continue
        for x in places:
            if isinstance(x, FormulaParameter) and x in law.free_symbols:
                may_vanish = not isinstance(part, LocationScale) or x == part.scale
                yield x, "nonnegative" if may_vanish else "positive"


def _simplified(law: Law, h: sp.Symbol | None) -> Law:
    match law:
        case Transformed(args=(value, x, inner)):
            inner = _simplified(inner, h)
            if (atoms := _few_atoms(inner)) is not None and h is not None:
                branches = Mixture([substitute(as_law(value), {x: point}) for point in atoms[0]], atoms[1])
                if isinstance(mixed := _simplified(branches, h), Label):
                    return mixed
            may_be_zero = inner.has(Poisson, Binomial, Finite, Label) and any(
                not sign.has(h) for sign in value.atoms(sp.sign)
            )
            return _transformed(_simplified(as_law(value), None if may_be_zero else h), x, inner, h)
        case Mixture():
            parts = [_simplified(part, h) for part in law.laws]
            chances = [_chance_of_one(part) for part in parts]
            law = Mixture(parts, law.args[1])
            return law if None in chances or h is None else Label(law.choice(chances).mean)
        case Density() if h in law.free_symbols:
            x = law.variable
            centred = Density(law.density(x + h), x, law.lower - h, law.upper - h)
            return law if h in centred.free_symbols else Transformed(h + x, x, centred)
    if h is None or (chance := _chance_of_one(law)) is None:
        return law
    if isinstance(chance, UpperTail) and not (slope := -chance.args[0] / h).has(h):
        x = unused_symbol("x", law.free_symbols, real=True)
        return Transformed(
            Label(Where(x if slope.is_positive else slope * x, 1, 0)), x, Normal(h, 1 / abs(slope))
        )
    return Label(chance)


def _few_atoms(law: Law) -> tuple[Sequence[sp.Expr], Sequence[sp.Expr]] | None:
    """Its values and their chances."""
    match law:
        case Label():
            return (sp.S.One, -sp.S.One), law.chances
        case Binomial(args=(1, chance)):
            return (sp.S.One, sp.S.Zero), (chance, 1 - chance)
        case Finite():
            return law.points, law.probabilities
    return None


def _transformed(value: Law, x: sp.Symbol, inner: Law, h: sp.Symbol | None) -> Law:
    is_formula = isinstance(value, Normal) and value.scale == 0
    if is_formula and isinstance(inner, LocationScale) and not (slope := value.centre.diff(x)).has(x):
        slope = abs(slope) if h in slope.free_symbols else slope  # whose sign changes from row to row
        centre, scale = value.centre.subs(x, inner.centre), slope * inner.scale
        return inner.func(*inner.args[:-2], centre, -scale if scale.could_extract_minus_sign() else scale)
    is_noisy_label = h and isinstance(value, Label) and isinstance(inner, Normal)
    if is_noisy_label and h not in sp.Tuple(value, inner.centre - h, inner.scale).free_symbols:
        # So that sign(Normal(h, s)) takes the form of sign(h + Normal(0, s)).
        value, inner = substitute(value, {x: x + inner.centre}), Normal(0, inner.scale)
    if h and isinstance(inner, Normal) and h not in (seen := substitute(value, {x: x - h})).free_symbols:
        value, inner = seen, Normal(inner.centre + h, inner.scale)  # the noise is on h itself
    elif isinstance(value, Label) and (chance := _chance_of_passing(value.args[0], x, inner)) is not None:
        return Label(chance)
    return Transformed(value.centre if is_formula else value, x, inner)


def _chance_of_passing(step: sp.Expr, x: sp.Symbol, law: Law) -> sp.Expr | None:
    """The mean over x of a step that rises or falls once, if the law's tail has a closed form."""
    if not (
        isinstance(step, Where) and step.args[1:] == (1, 0) and (slope := step.args[0].diff(x)).is_Number
    ):
        return None
    chance = law.tail(-step.args[0].subs(x, 0) / slope, 1 if slope > 0 else -1)
    return None if chance.has(Binder) else chance


def _chance_of_one(law: Law) -> sp.Expr | None:
    """If the law's only values are +1 and -1. The 0 of a sign has no weight."""
    match law:
        case Label(args=(chance,)):
            return stabilised(branched(chance))
        case Finite() if {*law.points} <= {1, -1}:
            return sp.Add(
                *(chance for point, chance in zip(law.points, law.probabilities, strict=True) if point == 1)
            )
        case Normal(scale=0):
            return _chance_in(branched(law.centre.replace(sp.sign, lambda gap: Where(gap, 1, -1))))
    return None


def _chance_in(value: sp.Expr) -> sp.Expr | None:
    factor, step = value.as_coeff_Mul()
    if not isinstance(step, Where):
        return (1 + value) / 2 if value in (1, -1) else None
    above, below = (_chance_in(factor * branch) for branch in step.args[1:])
    return None if above is None or below is None else Where(step.args[0], above, below)
