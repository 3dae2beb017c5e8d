"""The `System` of an action: its free energy, equations, results, starting values, and what a search must know."""

import functools
import itertools
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.actions.cascade import Rules
from symrep.symbolic.actions.replicas import UnknownMatrix, beta
from symrep.symbolic.actions.replicon import stability
from symrep.symbolic.actions.saddle import Action, Saddle
from symrep.symbolic.functions import Where
from symrep.symbolic.system import Condition, System, prepared

_DEEPEST_FIXED, _DEEPEST_ADAPTIVE = 4, 3  # nests of averages, each of which is some 50 times the work


@dataclass(frozen=True)
class ActionSystem(System):
    @property
    def description(self) -> str:
        return (
            "Among solutions that differ only in their overlaps and block sizes, the physical one has the greatest "
            "free energy. Among the others, the least dominates."
        )

    def may_rest(self, unknown: sp.Symbol) -> bool:
        """Its equations give each overlap as a mean square."""
        return False

    @property
    def _unchecked(self) -> sp.Tuple:
        """Its equations are trusted, but its minima and laws are a user's."""
        return sp.Tuple(prepared(self.free_energy))


def bound_action(function: str | Callable[..., sp.Expr], arguments: tuple[Any, ...]) -> Action:
    action = pkgutil.resolve_name(function) if isinstance(function, str) else function
    return lambda replicas: action(replicas, *arguments)


def system(
    function: str | Callable[..., sp.Expr], arguments: tuple[Any, ...], steps: int, is_cold: bool, rules: str
) -> System:
    """That of `function(replicas, *arguments)`. The function may go by its name, as in `kernels.recipe`."""
    return _Builder(bound_action(function, arguments), steps, Rules(rules), is_cold=is_cold).system()


class _Builder:
    def __init__(self, action: Action, steps: int, rules: Rules, *, is_cold: bool) -> None:
        self._action, self._rules = action, rules
        self._saddle = saddle = Saddle(action, steps, rules, is_cold=is_cold)
        self._has_beta = saddle.replicas.has_beta or saddle.action.has(beta)
        for cascade in saddle.cascades:
            deepest = _DEEPEST_FIXED if cascade.is_within_reach else _DEEPEST_ADAPTIVE
            if rules != Rules.PLAIN and cascade.depth > deepest:
                raise InputError(
                    f"at {steps} steps the average over {cascade.factor.variable} nests {cascade.depth} integrals, "
                    f"and the limit for its kind of weight is {deepest}: take fewer steps"
                )

    def system(self) -> System:
        saddle = self._saddle
        free_energy = -self._value / (beta if self._has_beta and not saddle.is_cold else 1)
        conditions = self._conditions()
        starts = {x.unknown: self._starts.get(x.unknown) for x in conditions}
        return ActionSystem(
            self._in_rises(saddle.written_out(free_energy)),
            starts,
            {name: self._in_rises(saddle.written_out(x)) for name, x in self._observables().items()},
            is_trusted=True,
            may_peak=not all(x.is_on_fixed_rules for x in saddle.cascades),
            rearranged=tuple(conditions),
            facts=self._facts(),
        )

    @functools.cached_property
    def _value(self) -> sp.Expr:
        """The action, with the terms of each conjugate together, since at a low temperature they nearly cancel."""
        total, gathered = self._saddle.value, sp.S.Zero
        duals = (x for x in self._saddle.replicas.conjugates.values() if isinstance(x, UnknownMatrix))
        for x in (x for dual in duals for x in dual.symbols if x not in total.diff(x).free_symbols):
            gathered, total = gathered + x * sp.expand(total.diff(x)), total.xreplace({x: sp.S.Zero})
        return gathered + total

    @functools.cached_property
    def _written_out(self) -> dict[sp.Symbol, sp.Expr]:
        return {x: self._saddle.written_out(value) for x, value in self._saddle.updates.items()}

    @functools.cached_property
    def _driving(self) -> list[sp.Symbol]:
        """The order parameters that act back on the others. The rest are only computed."""
        values = self._written_out
        return [
            x
            for x in self._saddle.replicas.scalars
            if any(x in value.free_symbols for value in values.values()) and values[x] != 0
        ]

    @functools.cached_property
    def _starts(self) -> dict[sp.Symbol, sp.Expr]:
        """Near a frozen state, where every determinant is positive."""
        saddle, found = self._saddle, dict[sp.Symbol, sp.Expr]()
        gap = 1 / (4 * (1 + beta)) if self._has_beta and not saddle.is_cold else sp.Rational(1, 4)
        for own in saddle.replicas.matrices:
            *levels, last = saddle.coordinates(own)
            top = 1 if own.gap else own.matrix.diagonal * (1 if saddle.is_cold else 1 - gap)
            count = len(own.levels)
            found |= {x: top * (1 - gap * (count - 1 - k) / count) for k, x in enumerate(levels)}
            found[last] = gap if own.gap or saddle.is_cold else top
        found |= {x: sp.Rational(k + 1, saddle.steps + 1) for k, x in enumerate(saddle.blocks)}
        return found | {x: sp.Rational(4, 5) * saddle.replicas.scalars[x] for x in self._driving}

    @functools.cached_property
    def _rises(self) -> dict[sp.Symbol, tuple[sp.Symbol, sp.Symbol]]:
        """The gaps between a conjugate's levels, each with those two.

        They are computed in place of the higher levels, whose differences would magnify their rounding.
        """
        duals = [x for x in self._saddle.replicas.conjugates.values() if isinstance(x, UnknownMatrix)]
        pairs = [pair for dual in duals for pair in itertools.pairwise(dual.levels)]
        pairs = [] if self._rules == Rules.PLAIN else pairs
        return {sp.Symbol(f"{high}_rise", real=True): (low, high) for low, high in pairs}

    def _in_rises(self, expression: sp.Expr) -> sp.Expr:
        levels: dict[sp.Symbol, sp.Expr] = {}
        for rise, (low, high) in self._rises.items():
            levels[high] = levels.get(low, low) + rise
        return expression.xreplace(levels)

    def _conditions(self) -> list[Condition]:
        saddle, values = self._saddle, dict(self._written_out)
        values |= {x: -saddle.written_out(saddle.slope(x)) for x in saddle.blocks}
        if self._rules != Rules.PLAIN:
            values |= {rise: values[high] - values[low] for rise, (low, high) in self._rises.items()}
            replaced = {high for _, high in self._rises.values()}
            values = {x: prepared(self._in_rises(value)) for x, value in values.items() if x not in replaced}
            # The equations are rational, and so have roots where a determinant is negative too.
            first = next(iter(self._starts))
            for positive in (x for x in saddle.determinants if x.has(*values)):
                values[first] = Where(positive, values[first], sp.nan)
        order, waiting = list(self._starts), [x for x in values if x not in self._starts]
        while waiting:
            ready = [x for x in waiting if values[x].free_symbols.isdisjoint(waiting)]
            if not ready:
                raise InputError(
                    f"the conjugate {waiting[0]} is not given by the overlaps and order parameters alone"
                )
            order, waiting = order + ready, [x for x in waiting if x not in ready]
        return [Condition(x, values[x], x not in saddle.blocks) for x in order]

    def _observables(self) -> dict[str, sp.Expr]:
        saddle, found = self._saddle, {str(high): high for _, high in self._rises.values()}
        if saddle.is_cold:
            found |= {str(x.levels[-1]): x.matrix.diagonal for x in saddle.replicas.matrices if not x.gap}
            found |= dict.fromkeys(map(str, saddle.replicas.blocks), sp.S.Zero)
            found |= {"energy": -self._value, "entropy": saddle.cold_entropy}
        elif self._has_beta:
            if (energy := -saddle.slope(beta)) != 0 and self._rules != Rules.PLAIN:
                energy -= self._cooling
            found |= {"energy": energy, "entropy": self._value + beta * energy}
        found["stability"] = stability(self._action, saddle)
        # What is infinite is null in a result, and has no formula to print.
        return {name: x for name, x in found.items() if x is not sp.nan or self._rules != Rules.PLAIN}

    @property
    def _cooling(self) -> sp.Expr:
        """How the action changes as the unknowns follow their scalings with beta. It is 0 at a solution.

        In the energy it cancels the leading error of the last overlap, which a low temperature magnifies.
        """
        saddle, rates = self._saddle, {}
        for own in saddle.replicas.matrices:
            rates[own.symbols[-1]] = own.matrix.transverse * (-1 if own.gap else 1)
            if dual := saddle.replicas.conjugates.get(own):
                rates |= {x: x * (1 if x == dual.gap else 2) for x in dual.symbols}
        rates |= {x: -x for x in saddle.blocks}
        return sp.Add(*(rate * saddle.slope(x) for x, rate in rates.items())) / (1 + beta)

    def _facts(self) -> dict[str, Any]:
        saddle, replicas = self._saddle, self._saddle.replicas

        def described(own: UnknownMatrix) -> dict[str, Any]:
            *levels, last = map(str, saddle.coordinates(own))
            has_gap = bool(own.gap) or saddle.is_cold
            diagonal = None if own.gap else float(own.matrix.diagonal)
            return {
                "levels": levels + [last] * (not has_gap),
                "gap": last if has_gap else None,
                "diagonal": diagonal,
            }

        declared = [*replicas.matrices, *replicas.scalars, *replicas.conjugates.values()]
        matrices = [x.name for x in declared if isinstance(x, UnknownMatrix)]
        scalars = [x for x in declared if isinstance(x, sp.Symbol)]
        # The factors whose averages differ between fixed and adaptive rules.
        patterns = [
            x for x in saddle.cascades if x.can_be_fixed and not (x.factor.values or x.factor.disorder)
        ]
        coupled = [x for x in replicas.factors if not x.is_gaussian]
        return {
            # These errors are absolute. The entropy is what is left of terms as large as beta**2, and the free energy
            # hardly depends on a small block size.
            "least_sizes": dict.fromkeys(["entropy", *map(str, saddle.blocks)], 1.0)
            | dict.fromkeys(map(str, self._rises), 1e9),  # only the levels that these add up to are reported
            "replicas": {
                "overlaps": [described(own) for own in replicas.matrices],
                "blocks": [str(x) for x in saddle.blocks],
                "order": {str(x): replicas.scalars[x] for x in self._driving},
                "free_diagonals": [
                    [str(x) for x in (own.levels[-1], own.gap)[: 1 if saddle.is_cold else 2]]
                    for own in replicas.matrices
                    if own.gap
                ],
                "matrices": matrices,
                "rises": [str(x) for x in self._rises],
                "may_vanish": ["energy", *matrices, *map(str, scalars)],
                "is_discrete": bool(coupled) and all(x.values for x in coupled),
                "has_patterns": bool(patterns),
                "is_within_reach": all(x.is_within_reach for x in patterns),
            },
        }
