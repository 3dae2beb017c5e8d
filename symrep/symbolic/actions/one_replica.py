"""The log weight of one replica in a given field: the innermost level of a factor."""

import functools

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.actions.replicas import Factor
from symrep.symbolic.derived_laws import Normal
from symrep.symbolic.features import features
from symrep.symbolic.functions import LogCosh, absolute, larger
from symrep.symbolic.kinks import beside, is_continuous, kinks, polynomial_degree
from symrep.symbolic.laws import Density, Finite
from symrep.symbolic.log_integrals import without_log_integrals
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Average, LogIntegral, Minimum, substitute
from symrep.symbolic.reduction import linear_zero
from symrep.symbolic.stable import stabilised
from symrep.symbolic.uniqueness import is_unique

# The field; the transverse eigenvalue of its covariance, and that one's root; a constant that guards against overflow.
FIELD, TRANSVERSE, SHIFT = sp.symbols("field transverse shift", real=True, cls=sp.Dummy)
WIDTH = sp.Dummy("width", positive=True)


def replicon_term(log_weight: sp.Expr, field: sp.Symbol, at: sp.Expr) -> sp.Expr:
    """The squared curvature of one replica's log weight in its field, whose mean is a factor's part in the replicon.

    Splitting the innermost block by a small variance v parts the replicas' slopes by v times this.
    """
    return substitute(differentiate(differentiate(log_weight, field), field), {field: at}) ** 2


class OneReplica:
    """`noise` is the standard normal variable of any integral that has no closed form.

    At zero temperature the factor is already scaled, and the log of an integral is the greatest exponent.
    """

    def __init__(self, factor: Factor, noise: sp.Symbol, *, is_cold: bool) -> None:
        self._factor, self._noise, self._is_cold = factor, noise, is_cold
        self._energy = stabilised(factor.log_weight)

    @functools.cached_property
    def log_weight(self) -> sp.Expr:
        """In FIELD, and in WIDTH for a Gaussian variable or else TRANSVERSE."""
        factor, x = self._factor, self._factor.variable
        if factor.values:
            return self._over_values()
        if self._is_cold:
            return -self._minimum
        if not factor.is_gaussian:
            return self._over_the_line()
        closed = without_log_integrals(
            LogIntegral(self._energy + sp.log(factor.allowed), x, Normal(FIELD, WIDTH))
        )
        if not closed.has(Average):
            return closed.replace(
                lambda x: isinstance(x, sp.log) and x.is_number, lambda x: sp.expand_log(x, factor=True)
            )
        weight = substitute(factor.allowed * sp.exp(self._energy - SHIFT), {x: FIELD + WIDTH * self._noise})
        return SHIFT + sp.log(Average(weight, self._noise))

    @functools.cached_property
    def slope(self) -> sp.Expr:
        return differentiate(self.log_weight, FIELD)

    @functools.cached_property
    def curvature(self) -> sp.Expr:
        return differentiate(self.slope, FIELD)

    @property
    def is_closed(self) -> bool:
        return not self.log_weight.has(Average, Minimum)

    @functools.cached_property
    def sharp_places(self) -> list[tuple[sp.Expr, sp.Expr]]:
        """The fields at which the log weight changes quickly, each with the width of that change."""
        if self._factor.is_gaussian:
            found = [(x, sp.S.Zero) for x in self.kinks] or self.energy_features
            return [(place, sp.sqrt(width**2 + WIDTH**2)) for place, width in found]
        if self._is_cold:
            return [(x, sp.S.Zero) for x in kinks(self.log_weight, FIELD)]
        return _features(self.log_weight, FIELD)

    @property
    def kinks(self) -> tuple[sp.Expr, ...]:
        """Those of the energy and the constraint, in the variable itself."""
        return kinks(self._factor.allowed + self._energy, self._factor.variable)

    @property
    def energy_features(self) -> list[tuple[sp.Expr, sp.Expr]]:
        return _features(self._energy, self._factor.variable)

    @functools.cached_property
    def is_log_concave(self) -> bool:
        """Whether the weight is seen to be. Then so is that of every block, which thus has a single peak."""
        x = self._factor.variable
        is_convex = x not in self._energy.free_symbols or is_unique(Minimum(-self._energy, x).minimiser)
        return is_convex and len(kinks(self._factor.allowed, x)) <= 1

    @property
    def rough_log_weight(self) -> sp.Expr:
        """A formula with no integral, to say where the mass of a Gaussian variable lies."""
        if self.is_closed:
            return self.log_weight
        is_soft = self._factor.is_gaussian and self._factor.allowed == 1
        return substitute(self._energy, {self._factor.variable: FIELD}) if is_soft else sp.S.Zero

    @property
    def entropy(self) -> sp.Expr:
        """What Laplace's method adds to the greatest exponent, or NaN if that falls without bound with the
        temperature.
        """
        factor, x = self._factor, self._factor.variable
        if factor.values:
            return sp.S.Zero
        slope = differentiate(self._energy, x)
        if not (factor.is_gaussian and factor.allowed == 1 and is_continuous(slope, x)):
            return sp.nan
        return -sp.log(1 - WIDTH**2 * substitute(differentiate(slope, x), {x: self._minimum.minimiser})) / 2

    def _exponent(self, x: sp.Expr) -> sp.Expr:
        """For a variable that the field multiplies."""
        square = 0 if self._factor.fixed_square else TRANSVERSE * x**2 / 2
        return substitute(self._energy, {self._factor.variable: x}) + FIELD * x + square

    def _over_values(self) -> sp.Expr:
        values, x = self._factor.values, self._factor.variable
        exponents = [self._exponent(value) for value in values]
        if len(values) == 2:  # which keeps its digits in a weak field
            low, high = exponents
            middle, half = sp.expand_mul((high + low) / 2), sp.expand_mul((high - low) / 2)
            return middle + (absolute(half) if self._is_cold else sp.log(2) + LogCosh(half))
        if self._is_cold:
            return functools.reduce(larger, exponents)
        return sp.log(len(values)) + without_log_integrals(LogIntegral(self._exponent(x), x, Finite(values)))

    def _over_the_line(self) -> sp.Expr:
        x, exponent = self._factor.variable, self._exponent(self._factor.variable)
        if self._factor.allowed == 1 and polynomial_degree(exponent, x) == 2:
            level, slope, bend = (substitute(exponent.diff(x, k), {x: sp.S.Zero}) for k in range(3))
            return level - slope**2 / (2 * bend) + (sp.log(2 * sp.pi) - sp.log(-bend)) / 2
        # The integral is a mean over a law that is wide enough to leave the tails to the weight itself.
        weight = self._factor.allowed * sp.exp(exponent) * (1 + x**2)
        return sp.log(sp.pi) + sp.log(Average(weight, x, Density(1 / (1 + x**2), x)))

    @functools.cached_property
    def _minimum(self) -> Minimum:
        factor, x = self._factor, self._factor.variable
        if not is_continuous(self._energy, x):
            raise InputError(
                "an energy that jumps is not covered at zero temperature: give beta a finite value"
            )
        ends = [-sp.oo, sp.oo]
        if walls := kinks(factor.allowed, x):
            if len(walls) > 1:
                raise InputError(
                    "at zero temperature a hard constraint may have only one wall: give beta a finite value"
                )
            ends[beside(factor.allowed, x, walls[0], 1) == 0] = walls[0]
        cost = (x - FIELD) ** 2 / (2 * WIDTH**2) - self._energy if factor.is_gaussian else -self._exponent(x)
        return Minimum(cost, x, *ends)


def _features(formula: sp.Expr, x: sp.Symbol) -> list[tuple[sp.Expr, sp.Expr]]:
    """Where a function such as tanh in it has the argument 0, and how far from there that argument is 1."""
    lines = (seen.argument for seen in features(formula, x) if seen.is_sharp and seen.spread == 0)
    return [
        (linear_zero(line, x), 1 / absolute(line.diff(x)))
        for line in lines
        if polynomial_degree(line, x) == 1
    ]
