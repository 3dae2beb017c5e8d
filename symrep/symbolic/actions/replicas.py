"""What a replicated action is written in: its unknown matrices and numbers, and its averages over replicas."""

from __future__ import annotations

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.functions import Where, branched
from symrep.symbolic.kinks import polynomial_degree
from symrep.symbolic.laws import Law
from symrep.symbolic.nodes import substitute
from symrep.symbolic.replica import ReplicaMatrix

n, beta = sp.symbols("n beta", positive=True)


class Placeholder(sp.Symbol):
    """Stands for a nest of averages. It never equals a user's symbol."""


@dataclass(frozen=True)
class UnknownMatrix:
    """Its off-diagonal entries are `levels`. Unless its diagonal is fixed, that is `levels[-1] + sign * gap`."""

    name: str
    matrix: ReplicaMatrix
    levels: tuple[sp.Symbol, ...]
    gap: sp.Symbol | None
    sign: int

    @property
    def symbols(self) -> list[sp.Symbol]:
        return [*self.levels, *filter(None, [self.gap])]


@dataclass(frozen=True)
class Factor:
    """The log of a mean, a sum or an integral over the replicas of one variable, divided by n.

    The replicas share a Gaussian field, whose covariance is `matrix`. If it `is_gaussian`, the variable is centred
    on that field. Otherwise it is multiplied by it, and takes the `values`, or any value if there are none. Its
    weight is exp(`log_weight`) where `allowed` is 1, and 0 where that is 0.
    """

    symbol: Placeholder
    log_weight: sp.Expr
    allowed: sp.Expr
    variable: sp.Symbol
    matrix: ReplicaMatrix
    is_gaussian: bool
    values: tuple[sp.Expr, ...]
    mean: sp.Expr
    disorder: tuple[tuple[sp.Symbol, Law], ...]

    @property
    def fixed_square(self) -> sp.Expr | None:
        """The variable's square, if it is the same for all its values, as for an Ising spin."""
        squares = {x**2 for x in self.values}
        return squares.pop() if len(squares) == 1 else None


class Replicas:
    """What an action is given: `n` replicas at the inverse temperature `beta`, in nested `blocks`.

    The action is a formula in what these methods return, and vanishes with `n`.
    """

    n, beta = n, beta

    def __init__(self, steps: int = 0) -> None:
        self.blocks = tuple(sp.Symbol(f"x{level + 1}", positive=True) for level in range(steps))
        self.matrices: list[UnknownMatrix] = []
        self.scalars: dict[sp.Symbol, float] = {}  # each with its largest size
        self.conjugates: dict[UnknownMatrix | sp.Symbol, Any] = {}
        self.factors: list[Factor] = []
        self.has_beta = False  # whether a factor was written with it, as even a hard constraint may be

    def overlaps(self, name: str = "q", diagonal: float | None = 1) -> ReplicaMatrix:
        """An unknown matrix of overlaps. Its diagonal is the given number, or unknown too if that is None."""
        if diagonal is not None and not (isinstance(diagonal, numbers.Real | sp.Number) and diagonal > 0):
            raise InputError(f"the diagonal of {name} must be a positive number, or None if it is unknown")
        levels = self._levels(name, nonnegative=True)
        gap = sp.Symbol(f"{name}_gap", positive=True) if diagonal is None else None
        matrix = ReplicaMatrix(n, levels[-1] + gap if gap else exact(diagonal), levels, self.blocks)
        self.matrices.append(UnknownMatrix(name, matrix, levels, gap, 1))
        return matrix

    def order_parameter(self, name: str = "m", size: float = 1.0) -> sp.Symbol:
        """An unknown that all replicas share, such as a magnetisation. It is sought between -`size` and `size`."""
        self.scalars[symbol := sp.Symbol(name, real=True)] = float(size)
        return symbol

    def conjugate(self, of: ReplicaMatrix | sp.Symbol) -> Any:
        """The unknown that fixes a matrix of overlaps or an order parameter. It grows with `beta`, as a field does."""
        if of in self.scalars:
            return self.conjugates.setdefault(of, sp.Symbol(f"{of}h", real=True))
        for own in self.matrices:
            if own.matrix == of:
                return self.conjugates.setdefault(own, self.dual(own)).matrix
        raise InputError("only what `overlaps` or `order_parameter` returned has a conjugate")

    def dual(self, of: UnknownMatrix) -> UnknownMatrix:
        """The matrix that is, or would be, the conjugate."""
        levels = self._levels(f"{of.name}h", real=True)
        gap = of.gap and sp.Symbol(f"{of.name}h_gap", real=True)
        matrix = ReplicaMatrix(n, levels[-1] - gap if gap else 0, levels, self.blocks)
        return UnknownMatrix(f"{of.name}h", matrix, levels, gap, -1)

    def log_average(
        self,
        log_weight: sp.Expr,
        u: sp.Symbol,
        covariance: ReplicaMatrix,
        mean: sp.Expr = sp.S.Zero,
        disorder: Mapping[sp.Symbol, Law] | None = None,
    ) -> sp.Expr:
        """The log of `replicated_average`. `disorder` gives the laws of any variables that all replicas share."""
        if not disorder and (parts := _quadratic(log_weight, u, mean)):
            level, slope, stiffness = parts
            spread = 1 + stiffness * covariance
            return n * level + n * slope**2 * covariance.uniform / (2 * spread.uniform) - spread.log_det() / 2
        return self._factor(log_weight, u, covariance, disorder, is_gaussian=True, mean=mean)

    def log_integral(
        self,
        log_weight: sp.Expr,
        w: sp.Symbol,
        coupling: ReplicaMatrix,
        disorder: Mapping[sp.Symbol, Law] | None = None,
    ) -> sp.Expr:
        """The log of `replicated_integral`."""
        return self._factor(log_weight, w, -coupling, disorder)

    def log_sum(
        self,
        log_weight: sp.Expr,
        s: sp.Symbol,
        coupling: ReplicaMatrix,
        values: Sequence[Any] = (-1, 1),
        disorder: Mapping[sp.Symbol, Law] | None = None,
    ) -> sp.Expr:
        """The log of `replicated_sum`."""
        states = sorted({*map(exact, values)}, key=sp.default_sort_key)
        if len(states) < 2 or not all(x.is_number for x in states):
            raise InputError("a spin's values must be two or more numbers")
        return self._factor(log_weight, s, -coupling, disorder, values=tuple(states))

    def _levels(self, name: str, **assumptions: bool) -> tuple[sp.Symbol, ...]:
        names = [f"{name}{level}" for level in range(len(self.blocks) + 1)] if self.blocks else [name]
        return tuple(sp.Symbol(x, **assumptions) for x in names)

    def _factor(
        self,
        log_weight: sp.Expr,
        variable: sp.Symbol,
        matrix: ReplicaMatrix,
        disorder: Mapping[sp.Symbol, Law] | None,
        *,
        is_gaussian: bool = False,
        values: tuple[sp.Expr, ...] = (),
        mean: sp.Expr = sp.S.Zero,
    ) -> sp.Expr:
        if not (isinstance(matrix, ReplicaMatrix) and isinstance(variable, sp.Symbol)):
            raise InputError("an average over replicas takes a log weight, its symbol and a ReplicaMatrix")
        matrix = matrix.with_blocks(self.blocks).entrywise(lambda entry: exact(entry).subs(n, 0))
        if sp.Tuple(*matrix.gaps).has(*(disorder := dict(disorder or {}))):
            raise InputError("the disorder may enter a log weight or a mean, but not a matrix")
        weight = branched(exact(log_weight))
        if (allowed := _finite_where(weight)) == 0 or (values and allowed != 1):
            raise InputError(
                f"an infinite energy must be a branch of a Piecewise in a continuous variable, unlike {log_weight}"
            )
        self.has_beta |= sp.Tuple(weight, *matrix.gaps).has(beta)
        symbol = Placeholder(f"factor{len(self.factors)}", real=True)
        finite = weight.xreplace({sp.oo: sp.S.Zero, -sp.oo: sp.S.Zero})
        factor = Factor(
            symbol,
            finite,
            allowed,
            variable,
            matrix,
            is_gaussian,
            values,
            exact(mean),
            tuple(disorder.items()),
        )
        self.factors.append(factor)
        # A fixed square makes the diagonal a constant, which is better cancelled by algebra than in floats.
        return n * (symbol + matrix.transverse * (factor.fixed_square or 0) / 2)


def exact(expression: Any) -> sp.Expr:
    """With each float as the decimal that it prints as, so that terms cancel."""
    expression = sp.sympify(expression, strict=True)
    return expression.xreplace({x: sp.Rational(repr(float(x))) for x in expression.atoms(sp.Float)})


def _quadratic(log_weight: sp.Expr, u: sp.Symbol, centre: sp.Expr) -> list[sp.Expr]:
    """Its value, its slope and minus its curvature at the centre, if it is a parabola."""
    plain = branched(exact(log_weight))
    if plain.has(sp.oo, -sp.oo) or polynomial_degree(plain, u) > 2:
        return []
    return [substitute(x, {u: exact(centre)}) for x in (plain, plain.diff(u), -plain.diff(u, 2))]


def _finite_where(expression: sp.Expr) -> sp.Expr:
    """1 on the branches that are finite, and 0 on the others."""
    if isinstance(expression, Where):
        gap, above, below = expression.args
        return Where(gap, _finite_where(above), _finite_where(below))
    return sp.S.Zero if expression in (sp.oo, -sp.oo) else sp.Mul(*map(_finite_where, expression.args))
