"""The equations of state and the results, derived twice: for any formulas, and for those at hand."""

import functools
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace

import sympy as sp

from symrep.presentation.algebra.averaging import averaged, by_parts, expanded, regrouped
from symrep.presentation.algebra.elementary import elementary
from symrep.presentation.algebra.nests import Stated, flattened, unpacked
from symrep.presentation.algebra.proximal import (
    ANONYMOUS,
    Envelope,
    Prox,
    Proximal,
    Tilted,
    formulas_in,
    with_envelopes,
    with_proximal_maps,
)
from symrep.presentation.algebra.signs import Signs
from symrep.presentation.algebra.specialising import (
    with_closed_maps,
    with_known_branches,
    with_symmetries,
    without_quadratics,
)
from symrep.presentation.algebra.tidying import MOST_NODES, factors, monomials, nodes, shortest, size, tidied
from symrep.symbolic.averages import without_deltas
from symrep.symbolic.functions import larger
from symrep.symbolic.kinks import polynomial_degree
from symrep.symbolic.named import Applied, Definition, differentiate
from symrep.symbolic.nodes import Argmin, Average, Binder, unshadowed
from symrep.symbolic.replica_limits import outermost_averages
from symrep.symbolic.system import Condition, System, explicit_forms, paired

_COST_OF_AN_AVERAGE = 8  # in marks, beyond those that write it
_LONGEST_LEFT_ALONE = 15


class General:
    """A system in terms of its named formulas, whatever they are. Averages that hold none are done."""

    def __init__(self, system: System, signs: Signs) -> None:
        self.system, self.signs, self.unknowns = system, signs, list(system.unknowns)
        self._known: dict[sp.Expr, sp.Expr] = {}  # what the equations say of an average, or of another part

    def is_open(self, formula: Definition) -> bool:
        """Whether to look inside it."""
        return formula.name == ANONYMOUS and not formula.expression.has(Applied)

    @functools.cached_property
    def free_energy(self) -> sp.Expr:
        """Its minima are envelopes, and it is otherwise as it was stated."""
        return flattened(with_envelopes(_plain(self.system.free_energy), self.unknowns))

    @functools.cached_property
    def energy(self) -> sp.Expr:
        """The free energy as it is differentiated."""
        return averaged(self._opened(self.free_energy), self.signs, self.is_open, keeps_kinks=True)

    @functools.cached_property
    def simplified(self) -> dict[sp.Symbol, Condition]:
        conditions = {c.unknown: replace(c, value=_plain(c.value)) for c in self.system.rearranged}
        conditions = conditions or paired({x: differentiate(self.energy, x) for x in self.unknowns})
        return {x: replace(conditions[x], value=self._simplified(conditions[x].value)) for x in self.unknowns}

    @functools.cached_property
    def equations(self) -> list[sp.Equality]:
        """One for each unknown, in their order, and then any for an unknown function."""
        solved: dict[sp.Symbol, Condition] = {}
        exact: list[Condition] = []
        # Each may use those that are shorter, or as short and later.
        last_first = list(reversed(self.simplified.values()))
        for condition in sorted(last_first, key=lambda condition: size(condition.value)):
            condition = self._isolated(condition)
            value = _with_others(self._shortened(condition.value), condition.unknown, exact)
            if value != condition.value:
                condition = self._isolated(replace(condition, value=value))
            # An unknown that rests at 0 differs from its value.
            if condition.is_explicit and not (
                self.system.may_rest(condition.unknown) and self.signs.known(condition.value) != 1
            ):
                self._learn(condition.unknown, condition.value)
                exact.append(condition)
            solved[condition.unknown] = condition
        for x, y in itertools.permutations(solved, 2):
            solved |= self._exchanged(solved[x], solved[y])
        further = [
            [self._finished(self._simplified(_plain(side))) for side in equation.args]
            for equation in self.system.further_equations
        ]
        return [
            sp.Eq(*pair, evaluate=False)
            for pair in (*(self._sides(solved[x]) for x in self.unknowns), *further)
        ]

    def result(self, observable: sp.Expr) -> sp.Expr:
        """In terms of the unknowns, as far as the equations allow."""
        assert self.equations
        return self._finished(self._shortened(self._simplified(_plain(observable))))

    def _opened(self, expression: sp.Expr) -> sp.Expr:
        return without_quadratics(expression, self.signs, self.is_open)

    def _simplified(self, expression: sp.Expr) -> sp.Expr:
        if nodes(expression := elementary(expression)) > MOST_NODES:
            return with_proximal_maps(expression, self.unknowns)
        for _ in range(2):  # a minimum over an average may be a proximal problem once that is done
            opened = self._opened(flattened(with_proximal_maps(expression, self.unknowns)))
            expression = averaged(opened, self.signs, self.is_open)
            if not expression.has(Argmin):
                break
        expression = tidied(expression)
        split = tidied(averaged(expanded(expression), self.signs, self.is_open))
        return shortest(expression, regrouped(by_parts(split, self.signs)))

    def _shortened(self, expression: sp.Expr) -> sp.Expr:
        """With what other equations give replaced by their unknowns."""
        if nodes(expression) > MOST_NODES:
            return expression
        split = averaged(expanded(expression), self.signs, self.is_open)
        forms = dict.fromkeys([expression.xreplace(self._known), split.xreplace(self._known), expression])
        return min(
            (regrouped(tidied(form)) for form in forms),
            key=lambda form: size(form) + _COST_OF_AN_AVERAGE * len(outermost_averages(form)),
        )

    def _learn(self, x: sp.Symbol, value: sp.Expr) -> None:
        if size(value) > 5:
            self._known.setdefault(value, x)
        left, right = (x**2, value.base) if value.is_Pow and value.exp == sp.S.Half else (x, value)
        terms = monomials(right, lambda part: part.has(Average))
        rest = terms.pop(sp.S.One, 0)
        for average, coefficient in terms.items() if len(terms) == 1 else ():
            if isinstance(average, Average) and self.signs.known(coefficient):
                self._known.setdefault(average, (left - rest) / coefficient)

    def _finished(self, expression: sp.Expr) -> sp.Expr:
        closed = with_known_branches(with_closed_maps(expression, self.signs, self.is_open), self.signs)
        return expression if closed == expression else tidied(flattened(tidied(closed)))

    def _isolated(self, condition: Condition) -> Condition:
        """Solved for its unknown, if it is linear in that or in its reciprocal, outside the averages."""
        x, value = condition.unknown, condition.value
        if condition.is_explicit and x not in _by_power(value, x):
            return condition
        slope = value - x if condition.is_explicit else value
        terms = _by_power(self._essential(slope), x)
        if terms.keys() == {1} and condition.is_explicit:  # it was on both sides, and has cancelled
            return Condition(x, tidied(terms[1]), False)
        if terms.keys() == {1, x} and (
            not terms[x].has(Average) or terms[1].is_nonzero or self.signs.known(terms[x])
        ):
            return Condition(x, tidied(-terms[1] / terms[x]), True)
        if not condition.is_explicit and (reciprocal := _by_power(slope, x).get(1 / x, sp.S.Zero)).is_nonzero:
            return Condition(x, tidied(reciprocal / tidied(reciprocal / x - slope)), True)
        return condition

    def _exchanged(self, unsolved: Condition, other: Condition) -> dict[sp.Symbol, Condition]:
        """Each solved for the other's unknown, if that solves both. Otherwise nothing."""
        x, y = unsolved.unknown, other.unknown
        if (
            unsolved.is_explicit
            or not other.is_explicit
            or self.system.may_rest(x)
            or self.system.may_rest(y)
        ):
            return {}
        if x not in _by_power(other.value, x):
            return {}
        pair = [Condition(x, other.value - y, False), Condition(y, unsolved.value, False)]
        found = {condition.unknown: self._isolated(condition) for condition in pair}
        return found if all(condition.is_explicit for condition in found.values()) else {}

    def _essential(self, slope: sp.Expr) -> sp.Expr:
        """Without the factors that cannot vanish."""
        kept = [
            base
            for base, power in factors(slope).items()
            if power > 0 and not base.is_nonzero and (base in self.unknowns or not self.signs.known(base))
        ]
        return sp.Mul(*kept) if kept else slope

    def _sides(self, condition: Condition) -> tuple[sp.Expr, sp.Expr]:
        x, value = condition.unknown, self._finished(condition.value)
        if condition.is_explicit:
            return x, self._positive_part(value) if self.system.may_rest(x) else value
        if self.system.may_rest(x) and (cost := self._convex_cost(x)) is not None:
            return x, Argmin(cost, x)
        value = shortest(regrouped(tidied(self._essential(value))), value)
        for term in sp.Add.make_args(value):
            if not (scale := term / x).has(x, Binder) and self.signs.known(scale):
                return x, tidied((term - value) / scale)  # with x on the right too
        return sp.S.Zero, value

    def _positive_part(self, value: sp.Expr) -> sp.Expr:
        if self.signs.known(value) == 1:
            return value
        scale = sp.Mul(*(b**p for b, p in factors(value).items() if self.signs.known(b)))
        scale *= self.signs.known(scale)
        return tidied(scale) * larger(sp.S.Zero, tidied(value / scale))

    def _convex_cost(self, x: sp.Symbol) -> sp.Expr | None:
        """The free energy's terms in x, if it enters only linearly and in the centres of envelopes."""
        own = monomials(self.energy, lambda part: x in part.free_symbols)
        own.pop(sp.S.One, None)
        envelopes = {unpacked(term)[0]: weight for term, weight in own.items() if term != x}
        for node, weight in envelopes.items():
            is_envelope = isinstance(node, Envelope) and x not in node.step.free_symbols
            if not (is_envelope and polynomial_degree(node.centre, x) == 1 and weight.is_positive):
                return None
        scale = next(iter(envelopes.values()), None)
        return scale and sp.Add(*(term * tidied(weight / scale) for term, weight in own.items()))


class Specific(General):
    """The same system, with all that can be done once its formulas are known."""

    def __init__(self, general: General) -> None:
        super().__init__(general.system, general.signs)
        self._general = general

    @functools.cached_property
    def simplified(self) -> dict[sp.Symbol, Condition]:
        """Each from the same derivative as in general, although a closed form may offer others."""
        found = dict(self._general.simplified)
        for x, general in () if self.system.rearranged else found.items():
            if not all(map(self._general.is_open, formulas_in(general.value))) or general.value.has(Stated):
                slope = differentiate(self.energy, general.origin)
                forms = explicit_forms(slope, general.origin, self.unknowns) if general.is_explicit else {}
                found[x] = Condition(x, self._simplified(forms[x].value if x in forms else slope), x in forms)
        return found

    @property
    def proximal_maps(self) -> list[Prox]:
        """Those of the free energy's minima."""
        return [
            Prox(*node.args) for node in sp.ordered(with_symmetries(self.free_energy).atoms(Envelope, Tilted))
        ]

    def is_open(self, formula: Definition) -> bool:
        return True

    def _opened(self, expression: sp.Expr) -> sp.Expr:
        return with_symmetries(super()._opened(expression))


def _with_others(value: sp.Expr, x: sp.Symbol, others: Iterable[Condition]) -> sp.Expr:
    """A long value of x with the closed forms of other unknowns put in, if they shorten it."""
    for other in others if size(value) > _LONGEST_LEFT_ALONE and not value.has(Binder) else ():
        if value.has(other.unknown) and not other.value.has(Binder, x):
            value = shortest(value, tidied(value.xreplace({other.unknown: other.value})))
    return value


def _plain(expression: sp.Expr) -> sp.Expr:
    return without_deltas(elementary(unshadowed(expression)))


def _by_power(expression: sp.Expr, x: sp.Symbol) -> Mapping[sp.Expr, sp.Expr]:
    """Its coefficients as a polynomial in x. An x within an average or a proximal map does not count."""
    hidden = {node: sp.Dummy() for node in expression.atoms(Binder, Proximal)}
    revealed = {symbol: node for node, symbol in hidden.items()}
    terms = monomials(expression.xreplace(hidden), lambda part: part.has(x))
    return {power: coefficient.xreplace(revealed) for power, coefficient in terms.items()}
