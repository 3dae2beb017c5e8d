"""The coefficient side of a free energy, which is the same for the Cox model and for any M-estimator.

One estimated coefficient is `argmin stiffness b**2/2 - (gain b0 + sqrt(noise) z) b + penalty(b)`. Its true
value b0 is drawn from the prior, and has mean square S**2.
"""

import functools
from dataclasses import dataclass

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.regression import covariances
from symrep.models.regression.population import SPIKE_AND_SLAB, Population
from symrep.symbolic.actions.one_replica import replicon_term
from symrep.symbolic.derived_laws import Mixture, Normal, as_law
from symrep.symbolic.formulas import exact_bounds
from symrep.symbolic.functions import TINY, Where
from symrep.symbolic.kinks import beside
from symrep.symbolic.law_surveys import finite, may_peak, root_mean_square
from symrep.symbolic.laws import Finite, Law
from symrep.symbolic.named import inlined
from symrep.symbolic.nodes import Average, Minimum

b, z, z0 = sp.symbols("b z z0", real=True)


def usual_slab() -> Law:
    return _without_zeros(SPIKE_AND_SLAB.law)


def _without_zeros(law: Law) -> Law:
    """Given that the draw is not from a point or a component that is plainly 0."""
    if not isinstance(law, Finite | Mixture):
        return law
    kept = [(x, weight) for x, weight in zip(*law.args, strict=True) if as_law(x) != as_law(0)]
    return as_law(kept[0][0]) if len(kept) == 1 else law.func(*zip(*kept, strict=True))


@dataclass(frozen=True)
class CoefficientSide:
    """If the rows are correlated, the penalty is a ridge, and a coefficient is taken along one of their eigenvectors.

    The arguments are the conjugates of the overlaps b.A.b0, b.A.b and the response, weighted by the covariance A.
    """

    penalty: Formula
    gain: sp.Expr
    stiffness: sp.Expr
    noise: sp.Expr
    population: Population
    truth = z0  # the true coefficient b0, within a `mean`

    @property
    def correlated(self) -> bool:
        return self.covariance != covariances.IDENTITY

    @functools.cached_property
    def covariance(self) -> covariances.Covariance:
        if self.population.activation:
            return covariances.of_features(*covariances.moments(self.population.activation).values())
        return covariances.GIVEN if self.population.is_correlated else covariances.IDENTITY

    @property
    def prior(self) -> Law:
        return self.population.prior.law

    @property
    def size(self) -> sp.Expr:
        """S."""
        return root_mean_square(self.prior)

    @property
    def signal(self) -> sp.Expr:
        """S~, the standard deviation of the true linear predictor."""
        return self.size * sp.sqrt(self.covariance.power)

    @property
    def free_energy(self) -> sp.Expr:
        return self.mean(self._problem)

    @property
    def true_penalty(self) -> sp.Expr:
        return self.mean(self.penalty(self.truth))

    @property
    def fitted_penalty(self) -> sp.Expr:
        return self.mean(self.penalty(self.estimate))

    @property
    def may_peak(self) -> bool:
        return may_peak(self.prior)

    @property
    def estimate(self) -> sp.Expr:
        return self._problem.minimiser

    @property
    def observables(self) -> dict[str, sp.Expr]:
        """What a scatter plot of b against b0 shows: Euclidean, whatever the covariance."""
        estimate, S = self.estimate, self.size
        overlap, norm = self.mean(estimate * self.truth), self.mean(estimate**2)
        size = {} if self.population.prior.is_short_form else {"S": S}
        if self.population.activation:  # the features have no true coefficients of their own
            return size | {"norm": norm}
        return size | {
            "overlap": overlap,
            "norm": norm,
            "slope": overlap / S**2,
            "scatter": sp.sqrt(norm - overlap**2 / S**2),
            "mse": self.mean((estimate - self.truth) ** 2),
        }

    @property
    def selection(self) -> dict[str, sp.Expr]:
        """The chance that a coefficient is selected: any, a true one, a null one; and that a selected one is null."""
        chosen, slab = Average(self._is_selected, z), _without_zeros(self.prior)
        nonzero, null = self.mean(self._is_selected), chosen.xreplace({self.truth: sp.S.Zero})
        hidden = slab.pmf(0).doit()  # the zeros that were not plain, as among counts
        true = (Average(chosen, self.truth, slab) - hidden * null) / (1 - hidden)
        true, null = self.covariance.mean(true), self.covariance.mean(null)
        false = self.prior.pmf(0).doit() * null
        return {
            "nonzero": nonzero,
            "tpr": true,
            "fpr": null,
            "fdp": Where(nonzero - TINY, false / nonzero, 0),
        }

    @property
    def _is_selected(self) -> sp.Expr:
        """Told from the field, since an estimate under a penalty like Abs(b)**1.01 can be too small for a float."""
        low, high = self.penalty.bounds
        if not low <= 0 <= high:
            return sp.S.One
        sides = [side for side, bound in ((-1, low), (1, high)) if bound]
        slopes = {side: beside(self.penalty(b).diff(b), b, sp.S.Zero, side) for side in sides}
        return sp.Add(*(Where(side * (self._field - slope), 1, 0) for side, slope in slopes.items()))

    @property
    def mean_square_response(self) -> sp.Expr:
        """<(db/dfield)**2> in the covariance's metric: this side's factor in the stability condition."""
        field = sp.Dummy("field", real=True)
        return self.mean(self.eigenvalue**2 * replicon_term(self._minimum(field), field, self._field))

    @property
    def first_response(self) -> sp.Expr:
        """db/dfield of the first coefficients to leave 0, if all that leave it respond alike. Otherwise NaN."""
        curvature = inlined(self.penalty(b).diff(b).diff(b))
        return sp.nan if b in curvature.free_symbols else 1 / (self.stiffness + curvature)

    @property
    def eigenvalue(self) -> sp.Expr:
        return self.covariance.eigenvalue

    @property
    def _field(self) -> sp.Expr:
        signal = self.gain * self.covariance.coupling * self.truth
        return signal + sp.sqrt(self.noise) * sp.sqrt(self.eigenvalue) * z

    @property
    def _problem(self) -> Minimum:
        return self._minimum(self._field)

    def _minimum(self, field: sp.Expr) -> Minimum:
        return Minimum(
            self.stiffness * self.eigenvalue * b**2 / 2 - field * b + self.penalty(b),
            b,
            *exact_bounds(self.penalty.bounds),
        )

    def mean(self, body: sp.Expr) -> sp.Expr:
        """Over the Gaussian field z, the true coefficient and the eigenvalue."""
        law = self.prior
        if self.penalty.is_quadratic:  # which sees only two moments
            law = Normal(finite(law.mean), sp.sqrt(finite(law.variance)))
        return self._mean(body, law)

    def observed(self, formula: Formula) -> sp.Expr:
        """The mean of any formula in b and b0."""
        return self._mean(formula.at(self.estimate, self.truth), self.prior)

    def _mean(self, body: sp.Expr, prior: Law) -> sp.Expr:
        return self.covariance.mean(Average(Average(body, z), self.truth, prior))
