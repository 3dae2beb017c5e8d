"""The coefficient side when the penalty is on the length of each block of G coefficients.

A true block is 0 or Gaussian. So a block's field is a width times a Gaussian vector, whose length chi has the chi law,
and the fit points along that field. Only its length r is left to minimise over.
"""

from dataclasses import dataclass

import sympy as sp

from symrep.models.regression.coefficients import CoefficientSide, z
from symrep.symbolic.actions.one_replica import replicon_term
from symrep.symbolic.functions import TINY, Where
from symrep.symbolic.kinks import beside
from symrep.symbolic.laws import Density, Finite
from symrep.symbolic.nodes import Average, Minimum

r = sp.Symbol("r", real=True)
chi = sp.Symbol("chi", positive=True)
variance = sp.Symbol("s2", nonnegative=True)  # of a true block's entries
S, sparsity = sp.symbols("S sparsity", positive=True)
_WIDEST_ON_FIXED_RULES = 8  # beyond which the chi law is a narrow peak far from 0


@dataclass(frozen=True)
class BlockSide(CoefficientSide):
    """`estimate` and `truth` are one entry of a block, along an axis at the typical angle to its field.

    So a `mean` of them is exact if it is quadratic in them.
    """

    @property
    def group(self) -> sp.Integer:
        return sp.Integer(self.population.group)

    @property
    def may_peak(self) -> bool:
        return self.population.group > _WIDEST_ON_FIXED_RULES

    @property
    def free_energy(self) -> sp.Expr:
        return self.mean(self._problem) / self.group

    @property
    def length(self) -> sp.Expr:
        return self._problem.minimiser

    @property
    def estimate(self) -> sp.Expr:
        return self.length / sp.sqrt(self.group)

    @property
    def truth(self) -> sp.Expr:
        """Its regression on the field, and the rest."""
        along, rest = self.gain * variance * chi / sp.sqrt(self.group), sp.sqrt(variance * self.noise) * z
        return (along + rest) / self._width

    @property
    def fitted_penalty(self) -> sp.Expr:
        return self.mean(self.penalty(self.length)) / self.group

    @property
    def selection(self) -> dict[str, sp.Expr]:
        threshold = beside(self.penalty(r).diff(r), r, sp.S.Zero, 1)
        chosen = self._over_lengths(Where(self._field - threshold, 1, 0))
        true, null = (chosen.xreplace({variance: x}) for x in (S**2 / sparsity, sp.S.Zero))
        nonzero = sparsity * true + (1 - sparsity) * null
        fdp = Where(nonzero - TINY, (1 - sparsity) * null / nonzero, 0)
        return {"nonzero": nonzero, "tpr": true, "fpr": null, "fdp": fdp}

    @property
    def mean_square_response(self) -> sp.Expr:
        """A block lengthens along its field, and turns with it in the other directions."""
        field = sp.Dummy("field", real=True)
        along = replicon_term(self._minimum(field), field, self._field)
        return self.mean(along + (self.group - 1) * (self.length / self._field) ** 2) / self.group

    @property
    def first_response(self) -> sp.Expr:
        return super().first_response / self.group

    @property
    def _width(self) -> sp.Expr:
        return sp.sqrt(self.gain**2 * variance + self.noise)

    @property
    def _field(self) -> sp.Expr:
        return self._width * chi

    def _minimum(self, field: sp.Expr) -> Minimum:
        return Minimum(self.stiffness * r**2 / 2 - field * r + self.penalty(r), r, 0)

    def mean(self, body: sp.Expr) -> sp.Expr:
        law = Finite([S**2 / sparsity, 0], [sparsity, 1 - sparsity])
        return Average(self._over_lengths(Average(body, z)), variance, law)

    def _over_lengths(self, body: sp.Expr) -> sp.Expr:
        G = self.group
        # Relative to its height at sqrt(G), so that it cannot overflow.
        height = (chi / sp.sqrt(G)) ** (G - 1) * sp.exp((G - chi**2) / 2)
        return Average(body, chi, Density(height, chi, 0))
