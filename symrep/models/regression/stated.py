"""The coefficients' side as it is printed: for any penalty, with the true coefficients' law by name."""

import functools
from dataclasses import dataclass

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.regression import covariances
from symrep.models.regression.coefficients import CoefficientSide, b
from symrep.presentation.algebra.elementary import is_nonzero, written_out
from symrep.presentation.algebra.nests import Stated
from symrep.presentation.algebra.proximal import with_proximal_maps
from symrep.symbolic.nodes import Minimum


@dataclass(frozen=True)
class StatedCoefficients(CoefficientSide):
    """Without the shortcuts that the solver takes for the penalty at hand."""

    truth = sp.Symbol("b0", real=True)

    @functools.cached_property
    def covariance(self) -> covariances.Covariance:
        if not self.population.activation:
            return super().covariance
        features = covariances.of_features(covariances.kappa1, covariances.kappa2)
        return features._replace(law=Stated(features.law))

    def mean(self, body: sp.Expr) -> sp.Expr:
        return self._mean(body, Stated(self.prior))

    def observed(self, formula: Formula) -> sp.Expr:
        return self.mean(formula.at(self.estimate, self.truth))

    @property
    def mean_square_response(self) -> sp.Expr:
        field = sp.Dummy("field", real=True)
        estimate = with_proximal_maps(self._minimum(field).minimiser, [self.stiffness])
        return self.mean((self.eigenvalue * estimate.diff(field).xreplace({field: self._field})) ** 2)

    @property
    def true_penalty(self) -> sp.Expr:
        return self.mean(self.cost.xreplace({b: self.truth}))

    @property
    def _is_selected(self) -> sp.Expr:
        return is_nonzero(self.estimate)

    @property
    def cost(self) -> sp.Expr:
        """The penalty on b. With a spectrum the theory holds for a ridge alone, so that is written out."""
        return written_out(self.penalty(b)) if self.correlated else self.penalty(b)

    def _minimum(self, field: sp.Expr) -> Minimum:
        body, *variable_and_bounds = super()._minimum(field).args
        return Minimum(body - self.penalty(b) + self.cost, *variable_and_bounds)
