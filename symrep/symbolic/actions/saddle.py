"""An action at n -> 0, and the equations of its saddle point, each solved for an unknown.

A conjugate is what the slope in its partner gives, and the other way round. A matrix Q with no conjugate moves
along the natural gradient, to Q + 2 Q G Q, where G is the action's gradient. Under log det(Q)/2 that is the usual
iteration.
"""

import dataclasses
import functools
import itertools
from collections.abc import Callable

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.actions import cold
from symrep.symbolic.actions.cascade import Cascade, Rules
from symrep.symbolic.actions.cold import T
from symrep.symbolic.actions.rational import Groups, Rational, increments
from symrep.symbolic.actions.replicas import Factor, Placeholder, Replicas, UnknownMatrix, beta, exact, n
from symrep.symbolic.functions import branched
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import substitute
from symrep.symbolic.replica import ReplicaMatrix
from symrep.symbolic.replica_limits import replica_limit

Action = Callable[[Replicas], sp.Expr]
_LETTERS = "zwvt"  # of the factors' Gaussian fields


class Saddle:
    """`value` is the limit of the action over n. At zero temperature it is that over beta, in scaled unknowns."""

    def __init__(
        self, action: Action, steps: int, rules: Rules = Rules.PLAIN, *, is_cold: bool = False
    ) -> None:
        self.replicas, self.steps, self.is_cold = Replicas(steps), steps, is_cold
        self.action = _checked(action(self.replicas), self.replicas)
        self.value = self.hot_value = replica_limit(self.action, n)
        self.blocks, factors = self.replicas.blocks, self.replicas.factors
        if is_cold:
            self.blocks = tuple(sp.Symbol(f"y{level + 1}", positive=True) for level in range(steps))
            self.value = cold.limit(T * self.cooled(self.hot_value), "the action")
            factors = [self._cold_factor(factor) for factor in factors]
        self.cascades = [
            Cascade(factor, _LETTERS[k % len(_LETTERS)] * (1 + k // len(_LETTERS)), rules, is_cold=is_cold)
            for k, factor in enumerate(factors)
        ]
        duals = [self.replicas.dual(x) for x in self.replicas.matrices]
        own = [x for matrix in (*self.replicas.matrices, *duals) for x in self.coordinates(matrix)]
        self.rational = Rational([*own, *self.replicas.scalars], self.blocks)

    def slope(self, symbol: sp.Symbol) -> sp.Expr:
        through = (self.value.diff(x.factor.symbol) * x.slope(symbol) for x in self.cascades)
        return differentiate(self.value, symbol) + sp.Add(*through)

    def written_out(self, expression: sp.Expr) -> sp.Expr:
        """With the averages that its placeholders stand for."""
        means = {symbol: build for cascade in self.cascades for symbol, build in cascade.means.items()}
        return expression.xreplace({x: means[x]() for x in expression.atoms(Placeholder)})

    @property
    def determinants(self) -> list[sp.Expr]:
        """The arguments of the action's logarithms, which must be positive."""
        found = [log.args[0] for log in sp.ordered(self.hot_value.atoms(sp.log))]
        return [cold.leading_coefficient(self.cooled(x)) for x in found] if self.is_cold else found

    # Zero temperature.

    def susceptibility(self, own: UnknownMatrix) -> sp.Symbol:
        """beta times the gap below the diagonal."""
        return sp.Symbol("chi" if own is self.replicas.matrices[0] else f"chi_{own.name}", positive=True)

    def coordinates(self, own: UnknownMatrix) -> list[sp.Symbol]:
        """A matrix's unknowns. At zero temperature a susceptibility replaces the one that has run into the diagonal."""
        is_scaled = self.is_cold and own.sign > 0
        return [*own.symbols[:-1], self.susceptibility(own)] if is_scaled else own.symbols

    @functools.cached_property
    def scalings(self) -> dict[sp.Symbol, sp.Expr]:
        """The symbols of a finite temperature T, in those of none. A conjugate keeps its name."""
        replicas = self.replicas
        found = {x: T * y for x, y in zip(replicas.blocks, self.blocks, strict=True)}
        for own in replicas.matrices:
            gap, dual = T * self.susceptibility(own), replicas.dual(own)
            found[own.symbols[-1]] = gap if own.gap else own.matrix.diagonal - gap
            found |= {x: x / (T if x == dual.gap else T**2) for x in dual.symbols}
        return found | {x: x / T for x in replicas.conjugates.values() if isinstance(x, sp.Symbol)}

    def cooled(self, expression: sp.Expr) -> sp.Expr:
        factors = {x.symbol: x.symbol / T for x in self.replicas.factors}
        return substitute(expression, {beta: 1 / T, **self.scalings, **factors})

    def _scaled_parts(self, factor: Factor) -> list[sp.Expr]:
        """Its covariance's levels and transverse eigenvalue, its mean and its log weight, each of which has a limit."""
        unit = sp.S.One if factor.is_gaussian else T**2
        levels = [unit * self.cooled(x) for x in factor.matrix.levels]
        transverse = sp.S.Zero if factor.fixed_square else unit / T * self.cooled(factor.matrix.transverse)
        return [*levels, transverse, self.cooled(factor.mean), T * self.cooled(factor.log_weight)]

    def _cold_factor(self, factor: Factor) -> Factor:
        what = f"the average over {factor.variable}"
        *levels, transverse, mean, log_weight = (cold.limit(x, what) for x in self._scaled_parts(factor))
        matrix = ReplicaMatrix(n, levels[-1] + transverse, levels, self.blocks)
        return dataclasses.replace(factor, matrix=matrix, mean=mean, log_weight=log_weight)

    @property
    def cold_entropy(self) -> sp.Expr:
        """The slope of T times the action, at T = 0."""
        total = cold.first_order(T * self.cooled(self.hot_value))
        for hot, cascade in zip(self.replicas.factors, self.cascades, strict=True):
            *levels, transverse, mean, log_weight = map(cold.first_order, self._scaled_parts(hot))
            own = cascade.through(levels, transverse, mean) + cascade.entropy
            total += self.value.diff(hot.symbol) * (own if log_weight == 0 else sp.nan)
        return sp.nan if total.has(sp.nan) else sp.expand_mul(total)

    # The equations.

    @functools.cached_property
    def updates(self) -> dict[sp.Symbol, sp.Expr]:
        """The value that its equation gives each unknown, but for the block sizes."""
        replicas, found = self.replicas, dict[sp.Symbol, sp.Expr]()
        for own in replicas.matrices:
            if dual := replicas.conjugates.get(own):
                ours, theirs = self.coordinates(own), self.coordinates(dual)
                found |= self._partners(ours, theirs) | self._partners(theirs, ours)
            else:
                found |= self._along_the_gradient(own)
        for scalar in replicas.scalars:
            if dual := replicas.conjugates.get(scalar):
                found |= self._partners([scalar], [dual]) | self._partners([dual], [scalar])
            else:
                response = self._eigenvalues(replicas.matrices[0])[0]
                found[scalar] = scalar + self._scaled(response, self.rational.groups(self.slope(scalar)))
        return found

    def _partners(self, ours: list[sp.Symbol], theirs: list[sp.Symbol]) -> dict[sp.Symbol, sp.Expr]:
        """Their values, at which the slopes in ours vanish."""
        slopes = sp.Matrix([self.slope(x) for x in ours])
        pairing = slopes.jacobian(theirs).expand()
        if pairing.has(Placeholder, *ours, *theirs) or sp.expand(pairing.det()) == 0:
            raise InputError(
                f"{ours[0]} and {theirs[0]} must meet in one term of the action, their product, "
                "as in Q.dot(Qh) or n*m*mh"
            )
        chain = self._solved(pairing, -slopes.xreplace(dict.fromkeys(theirs, sp.S.Zero)))
        steps = increments(chain[: self.steps + 1])
        values, determinants = [], sp.S.Zero
        for groups, step in zip(chain, steps, strict=False):
            determinants += self.rational.simplified({key: x for key, x in step.items() if key is not None})
            values.append(determinants + self.rational.simplified({None: groups.get(None, sp.S.Zero)}))
        values += map(self.rational.simplified, chain[self.steps + 1 :])
        return dict(zip(theirs, values, strict=True))

    def _solved(self, matrix: sp.Matrix, sides: sp.Matrix) -> list[Groups]:
        inverse, found = matrix.inv(), []
        for row in inverse.tolist():
            denominator = sp.lcm([sp.denom(sp.together(x)) for x in row])
            numerator = sp.Add(
                *(sp.cancel(x * denominator) * side for x, side in zip(row, sides, strict=True))
            )
            found.append(self.rational.groups(numerator, denominator))
        return found

    def _along_the_gradient(self, own: UnknownMatrix) -> dict[sp.Symbol, sp.Expr]:
        ours, dual = self.coordinates(own), self.replicas.dual(own)
        product = replica_limit(dual.matrix.dot(own.matrix), n)
        product = cold.coefficient(T * self.cooled(product), 0) if self.is_cold else product
        pairing = sp.Matrix([product]).jacobian(ours).T.jacobian(dual.symbols)
        gradient = self._solved(pairing, sp.Matrix([self.slope(x) for x in ours]))
        eigenvalues = self._eigenvalues(own)
        gaps = [cold.limit(self.cooled(x), "a gap") if self.is_cold else x for x in own.matrix.gaps[:-1]]
        moves = zip(
            gaps, itertools.pairwise([eigenvalues[0], *eigenvalues]), increments(gradient), strict=False
        )
        values = list(
            itertools.accumulate(gap + self._scaled(2 * a * b, step) for gap, (a, b), step in moves)
        )
        if own.gap:
            values.append(ours[-1] + self._scaled(-2 * ours[-1] ** 2, gradient[-1]))
        elif self.is_cold:  # the last overlap must reach the diagonal, and grows with the susceptibility
            values[-1] = ours[-1] * own.matrix.diagonal / values[-1]
        return dict(zip(ours, values, strict=True))

    def _scaled(self, factor: sp.Expr, groups: Groups) -> sp.Expr:
        """Factored out of the terms that have no denominator for it to cancel."""
        determinants: Groups = {key: factor * x for key, x in groups.items() if key is not None}
        plain = self.rational.simplified({None: groups.get(None, sp.S.Zero)})
        return self.rational.simplified(determinants) + factor * plain

    def _eigenvalues(self, own: UnknownMatrix) -> list[sp.Expr]:
        """Those that differ at n = 0, from the largest down."""
        eigenvalues = own.matrix.eigenvalues[1:]
        return (
            [cold.limit(self.cooled(x) / T, "an eigenvalue") for x in eigenvalues]
            if self.is_cold
            else eigenvalues
        )


def _checked(action: sp.Expr, replicas: Replicas) -> sp.Expr:
    if not isinstance(action, sp.Expr):
        raise InputError(f"an action must be a SymPy expression, not {type(action).__name__}")
    if not replicas.matrices:
        raise InputError("an action needs a matrix of unknowns, from `replicas.overlaps()`")
    if action.has(sp.Integral) or any(x.has(n) for x in action.atoms(sp.Pow) if x.exp.has(n)):
        raise InputError(
            "in an action, write the log of an average over replicas as `replicas.log_average`, `log_sum` or "
            "`log_integral`, and that of a determinant as `log_det()`"
        )
    for own, factor in itertools.product(replicas.matrices, replicas.factors):
        dual = replicas.conjugates.get(own)
        is_coupled = dual and not factor.is_gaussian and sp.Tuple(*factor.matrix.levels).has(*dual.levels)
        if is_coupled and not own.gap and factor.fixed_square != own.matrix.diagonal:
            raise InputError(
                f"{factor.variable}**2 is not always {own.matrix.diagonal}, the diagonal of {own.name}: "
                "give `diagonal=None`, or for a sphere write `log_det()` with no conjugate"
            )
    return branched(exact(action))
