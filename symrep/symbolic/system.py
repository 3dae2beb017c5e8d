"""From a free energy to its equations of state, each solved for one unknown where it can be."""

import functools
import graphlib
import numbers
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.averages import without_deltas
from symrep.symbolic.functions import branched
from symrep.symbolic.log_integrals import without_log_integrals
from symrep.symbolic.matrix_unknowns import by_entries, taken_apart
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Binder, unshadowed
from symrep.symbolic.stable import rescaled, stabilised
from symrep.symbolic.uniqueness import other_solutions
from symrep.symbolic.validity import invalid_laws

_LARGEST_BLOCK = 6  # of unknowns that are solved for together


def prepared(expression: Any) -> sp.Expr:
    """An expression as a user wrote it, in the forms that the engine differentiates and compiles."""
    plain = without_log_integrals(unshadowed(sp.sympify(expression, strict=True)))
    return without_deltas(rescaled(stabilised(branched(unshadowed(plain)))))


@dataclass(frozen=True)
class Condition:
    """One equation of state: `unknown = value` if explicit, else `value = 0`.

    The free energy's slope in `origin` is `factor` times the left side less the right. There is no factor if the
    equation combines several slopes.
    """

    unknown: sp.Symbol
    value: sp.Expr
    is_explicit: bool
    origin: sp.Symbol | None = None
    factor: sp.Expr | None = sp.S.One

    @property
    def equation(self) -> sp.Equality:
        sides = (self.unknown, self.value) if self.is_explicit else (self.value, 0)
        return sp.Eq(*sides, evaluate=False)


@dataclass(frozen=True)
class System:
    """A free energy, stationary in its unknowns.

    An unknown's domain is its symbol's: positive, nonnegative or real. It maps to a starting value, which may be
    an expression in the parameters and earlier unknowns, or to None if its equation gives it from the others.
    A matrix of unknowns is taken apart into its entries, and kept by name in `matrices`.
    `bounds` confines an unknown to an interval.
    `easy` holds parameter values from which the solver may continue to a point that it cannot start at.
    Unless it `is_trusted`, each solution is checked for a second local minimum or zero in any of its nodes,
    for a law that is invalid there, and for a slope in the free energy. A trusted one has fixed rules for its averages,
    unless an integrand `may_peak` between their nodes.
    A built-in model may give its derived equations `rearranged`, and the free energy's value at a solution as
    `objective`, in forms without the terms that cancel there. `facts` are added to its kernel's SPEC.
    """

    free_energy: sp.Expr
    unknowns: Mapping[sp.Symbol, Any]
    observables: Mapping[str, sp.Expr] = field(default_factory=dict)
    easy: Mapping[str, float] = field(default_factory=dict)
    bounds: Mapping[sp.Symbol, tuple[float, float]] = field(default_factory=dict, kw_only=True)
    is_trusted: bool = field(default=False, kw_only=True)
    may_peak: bool = field(default=False, kw_only=True)
    rearranged: tuple[Condition, ...] = field(default=(), kw_only=True)
    objective: sp.Expr | None = field(default=None, kw_only=True)
    facts: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    matrices: Mapping[str, sp.ImmutableMatrix] = field(default_factory=dict, kw_only=True)

    def __post_init__(self) -> None:
        if isinstance(self.free_energy, sp.MatrixBase) and len(self.free_energy) == 1:
            object.__setattr__(self, "free_energy", self.free_energy[0])
        if isinstance(self.unknowns, Mapping):
            unknowns, matrices = taken_apart(self.unknowns)
            object.__setattr__(self, "unknowns", unknowns)
            object.__setattr__(self, "matrices", {**self.matrices, **matrices})
        if not isinstance(self.free_energy, sp.Expr):
            raise InputError(
                f"the free energy must be a SymPy expression, not {type(self.free_energy).__name__}"
            )
        symbols = self.unknowns if isinstance(self.unknowns, Mapping) else ()
        if not symbols or not all(isinstance(x, sp.Symbol) for x in symbols):
            raise InputError("unknowns must map each SymPy symbol to its starting value, as in {q: 0.5}")
        observables, matrices = by_entries({str(name): x for name, x in self.observables.items()})
        object.__setattr__(self, "observables", observables)
        object.__setattr__(self, "matrices", {**self.matrices, **matrices})
        for name, observable in self.observables.items():
            if not isinstance(observable, sp.Expr):
                raise InputError(f"the observable {name} must be a SymPy expression")
        if not self.is_trusted and sp.Tuple(self.free_energy, *self.observables.values()).has(sp.I):
            raise InputError("the free energy and the observables must be real, with no imaginary unit")
        for unknown in self.unknowns:
            if unknown not in self.free_energy.free_symbols:
                raise InputError(f"the unknown {unknown!r} is not a symbol of the free energy")
        object.__setattr__(self, "bounds", _checked_bounds(self.bounds, self.unknowns))
        names = [str(symbol) for symbol in (*self.unknowns, *self.parameters)] + [
            *self.observables,
            *self.matrices,
            "free_energy",
        ]
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise InputError(
                f"the name {repeated[0]} has two meanings: two symbols, or a symbol and a result"
            )

    @property
    def description(self) -> str:
        """What a derivation adds about the free energy, as in a `Step`'s note."""
        return ""

    def may_rest(self, unknown: sp.Symbol) -> bool:
        """Whether it may rest at 0, where its equation would make it negative."""
        return bool(unknown.is_nonnegative and not unknown.is_positive)

    @property
    def results(self) -> dict[str, sp.Expr]:
        """What is evaluated at a solution."""
        return {
            **self.observables,
            "free_energy": self.free_energy if self.objective is None else self.objective,
        }

    @functools.cached_property
    def parameters(self) -> list[sp.Symbol]:
        starts = [start for start in self.unknowns.values() if start is not None]
        everything = sp.Tuple(self.free_energy, *self.observables.values(), *starts)
        return sorted(everything.free_symbols - set(self.unknowns), key=str)

    @property
    def other_solutions(self) -> sp.Expr:
        """Not zero where a minimum or a root is seen not to be the only one."""
        return other_solutions(self._unchecked)

    @property
    def invalid_laws(self) -> sp.Expr:
        """Not zero where a law has a negative weight, an empty range or a fractional count."""
        return invalid_laws(self._unchecked)

    @property
    def _unchecked(self) -> sp.Tuple:
        parts = () if self.is_trusted else (self.free_energy, *self.observables.values())
        return sp.Tuple(*map(prepared, parts))

    @functools.cached_property
    def gradient(self) -> dict[sp.Symbol, sp.Expr]:
        return {x: differentiate(self._differentiable, x) for x in self.unknowns}

    @property
    def _differentiable(self) -> sp.Expr:
        return prepared(self.free_energy)

    @functools.cached_property
    def conditions(self) -> list[Condition]:
        """One for each unknown. Those that are iterated on come first, then the others in order of evaluation."""
        if self.rearranged:
            return list(self.rearranged)
        found = paired(self.gradient, sp.Tuple(*self.matrices.values()).free_symbols)
        iterated = [x for x, start in self.unknowns.items() if start is not None]
        return [
            found[x]
            for x in iterated + _evaluation_order({x: found[x] for x in self.unknowns if x not in iterated})
        ]

    @property
    def equations(self) -> list[sp.Equality]:
        return [*(condition.equation for condition in self.conditions), *self.further_equations]

    @property
    def further_equations(self) -> list[sp.Equality]:
        """Those of an unknown that is a function."""
        return []

    @property
    def definitions(self) -> list[sp.Equality]:
        """What the undefined functions in the free energy stand for, if they are not unknowns."""
        return []


def _checked_bounds(bounds: Any, unknowns: Mapping[sp.Symbol, Any]) -> dict[sp.Symbol, tuple[float, float]]:
    try:
        checked = {x: (float(low), float(high)) for x, (low, high) in bounds.items()}
    except (AttributeError, TypeError, ValueError):
        raise InputError("bounds must map an unknown to two numbers, as in {x: (0, 1)}") from None
    for x, (low, high) in checked.items():
        if x not in unknowns:
            raise InputError(f"{x!r} has bounds, but is not one of the unknowns' symbols")
        if not low < high:
            raise InputError(f"the lower bound of {x} must be below its upper one")
        if isinstance(unknowns[x], numbers.Real) and not low < unknowns[x] < high:
            raise InputError(f"the starting value of {x} must be between {low:g} and {high:g}")
    return checked


def paired(
    gradient: Mapping[sp.Symbol, sp.Expr], entries: Collection[sp.Symbol] = ()
) -> dict[sp.Symbol, Condition]:
    """Each unknown with the derivative that serves as its equation. Some are the `entries` of matrices."""

    def is_sound(x: sp.Symbol, form: Condition) -> bool:
        # An entry's equation that is multiplied through by its own determinant would gain a root at 0.
        return x not in entries or not sp.S(form.factor).has(x)

    options = {
        origin: {
            x: form for x, form in explicit_forms(slope, origin, list(gradient)).items() if is_sound(x, form)
        }
        for origin, slope in gradient.items()
    }
    source = _match(options)
    spare = [x for x in gradient if x not in source.values()]
    found = {x: options[origin][x] for x, origin in source.items()}
    for x in sorted((x for x in gradient if x not in source), key=lambda x: x not in spare):
        origin = x if x in spare else spare[0]
        spare.remove(origin)
        found[x] = Condition(x, gradient[origin], False, origin)
    return _disentangled(found)


class _Hidden:
    """Makes an expression a polynomial, with a symbol for each function, node or other power in it."""

    def __init__(self) -> None:
        self.nodes: dict[sp.Expr, sp.Dummy] = {}

    def __call__(self, node: sp.Expr) -> sp.Expr:
        if node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer and node.base.is_Symbol):
            return node.func(*map(self, node.args))
        return node if node.is_Atom else self.nodes.setdefault(node, sp.Dummy(f"hidden{len(self.nodes)}"))

    def revealed(self, expression: sp.Expr) -> sp.Expr:
        return expression.xreplace({symbol: node for node, symbol in self.nodes.items()})


def explicit_forms(
    slope: sp.Expr, origin: sp.Symbol, unknowns: list[sp.Symbol]
) -> dict[sp.Symbol, Condition]:
    """`slope = 0` solved for each unknown that it holds linearly, or squared, outside the nodes. Best first."""
    hidden = _Hidden()
    terms = sp.Add.make_args(sp.expand_mul(hidden(slope)))
    ranked = []
    for x in unknowns:
        own, others = sp.sift(terms, lambda term, x=x: term.has(x), binary=True)
        for power in (1, 2) if x.is_positive else (1,):
            coefficient = sp.Add(*(term / x**power for term in own))
            if not own or not others or coefficient.has(x):
                continue
            shown = hidden.revealed(coefficient)
            value = hidden.revealed(sp.Add(*(-term / coefficient for term in others)))
            if x.is_positive and sp.log(x) in hidden.nodes:  # a small x would be a difference of large terms
                continue
            if not any(node.has(*unknowns) for node in shown.atoms(Binder)) and not (
                shown.is_Add and shown.has(*unknowns)
            ):
                # Best is a constant coefficient, then a value free of x, then no square root, then a conjugate.
                rank = (shown.has(*unknowns), x in value.free_symbols, power, x == origin)
                root = value ** sp.Rational(1, power)
                ranked.append(
                    (rank, Condition(x, root, True, origin, shown if power == 1 else shown * (x + root)))
                )
    return {condition.unknown: condition for _, condition in sorted(ranked, key=lambda option: option[0])}


def _match(options: Mapping[sp.Symbol, Mapping[sp.Symbol, Condition]]) -> dict[sp.Symbol, sp.Symbol]:
    """For as many unknowns as possible, the unknown whose derivative is solved for it: a bipartite matching."""
    source: dict[sp.Symbol, sp.Symbol] = {}

    def place(origin: sp.Symbol, tried: set[sp.Symbol]) -> bool:
        for x in options[origin]:
            if x not in tried:
                tried.add(x)
                if x not in source or place(source[x], tried):
                    source[x] = origin
                    return True
        return False

    for origin in sorted(options, key=lambda origin: -len(options[origin])):
        place(origin, set())
    return source


def _disentangled(found: dict[sp.Symbol, Condition]) -> dict[sp.Symbol, Condition]:
    """Unknowns that one quadratic form couples hold each other linearly, and are solved for together.

    That gives m = tanh(...) for each of two coupled magnets, whose iteration tells which solutions are stable.
    """
    hidden = _Hidden()
    values = {
        x: sp.expand_mul(hidden(c.value))
        for x, c in found.items()
        if c.is_explicit and not sp.S(c.factor).has(*found)
    }
    unknowns = list(values)
    coupling = sp.Matrix(len(values), len(values), lambda i, j: values[unknowns[i]].coeff(unknowns[j]))
    coupling = coupling.applyfunc(lambda entry: sp.S.Zero if hidden.revealed(entry).has(*found) else entry)
    for block in coupling.strongly_connected_components():
        if not 1 < len(block) <= _LARGEST_BLOCK:
            continue
        own, linear = sp.Matrix([unknowns[i] for i in block]), coupling[block, block]
        rest = (sp.Matrix([values[x] for x in own]) - linear * own).expand()
        matrix = sp.eye(len(block)) - linear
        if (determinant := sp.cancel(matrix.det())) == 0:
            continue
        solved = [sp.expand_mul(sp.cancel(value / determinant)) for value in matrix.adjugate() * rest]
        # Unless the determinant cancels, it would put poles where the equations have none.
        poles = {x for value in solved for x in sp.denom(sp.together(value)).atoms(sp.Add)}
        if poles <= {x for value in rest for x in sp.denom(sp.together(value)).atoms(sp.Add)}:
            for x, value in zip(own, solved, strict=True):
                found[x] = Condition(x, hidden.revealed(value), True, found[x].origin, None)
    return found


def _evaluation_order(conditions: Mapping[sp.Symbol, Condition]) -> list[sp.Symbol]:
    needs = {
        x: [
            y
            for y in conditions
            if y in condition.value.free_symbols or (y == x and not condition.is_explicit)
        ]
        for x, condition in conditions.items()
    }
    try:
        return list(graphlib.TopologicalSorter(needs).static_order())
    except graphlib.CycleError as cycle:
        raise InputError(
            f"{cycle.args[1][0]} needs a starting value: its equation depends on itself"
        ) from None
