"""The coefficient side of a free energy, which is the same for the Cox model and for any M-estimator.

One estimated coefficient is `argmin stiffness b**2/2 - (gain b0 + sqrt(noise) z) b + penalty(b)`. Its true
value b0 is drawn from `prior`, and has mean square S**2.
"""

from dataclasses import dataclass

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.symbolic.derived_laws import Mixture, Normal
from symrep.symbolic.functions import Where
from symrep.symbolic.kinks import beside
from symrep.symbolic.laws import Law, Table
from symrep.symbolic.named import inlined
from symrep.symbolic.nodes import Average, Minimum

S, sparsity = sp.symbols("S sparsity", positive=True)
b, z, z0 = sp.symbols("b z z0", real=True)
a = sp.Symbol("a", positive=True)

SPECTRUM = Table("spectrum")


def slab() -> Law:
    """The law of a true coefficient that is not zero."""
    return Normal(0, S / sp.sqrt(sparsity))


def prior() -> Law:
    return Mixture([slab(), 0], [sparsity, 1 - sparsity])


@dataclass(frozen=True)
class CoefficientSide:
    """With `correlated`, the covariance's eigenvalues a are the table "spectrum" and the penalty is quadratic.

    The arguments are the conjugates of the overlaps b.A.b0, b.A.b and the response, weighted by the covariance A.
    """

    penalty: Formula
    gain: sp.Expr
    stiffness: sp.Expr
    noise: sp.Expr
    correlated: bool = False
    truth = z0  # the true coefficient b0, within a `mean`

    @property
    def signal(self) -> sp.Expr:
        """S~, the standard deviation of the true linear predictor."""
        return S * sp.sqrt(Average(a, a, SPECTRUM)) if self.correlated else S

    @property
    def free_energy(self) -> sp.Expr:
        return self.mean(self._problem)

    @property
    def true_penalty(self) -> sp.Expr:
        return self.mean(self.penalty(self.truth))

    @property
    def estimate(self) -> sp.Expr:
        return self._problem.minimiser

    @property
    def observables(self) -> dict[str, sp.Expr]:
        """What a scatter plot of b against b0 shows: Euclidean, whatever the covariance."""
        estimate = self.estimate
        overlap, norm = self.mean(estimate * self.truth), self.mean(estimate**2)
        return {
            "overlap": overlap,
            "norm": norm,
            "slope": overlap / S**2,
            "scatter": sp.sqrt(norm - overlap**2 / S**2),
            "mse": self.mean((estimate - self.truth) ** 2),
        }

    @property
    def selection(self) -> dict[str, sp.Expr]:
        """The chance that a coefficient is selected: any, a true one, a null one."""
        chosen = self._is_selected
        true = Average(Average(chosen, z), self.truth, slab())
        null = Average(chosen.xreplace({self.truth: sp.S.Zero}), z)
        return {
            "nonzero": self.mean(chosen),
            "tpr": Average(true, a, SPECTRUM),
            "fpr": Average(null, a, SPECTRUM),
        }

    @property
    def _is_selected(self) -> sp.Expr:
        """Told from the field, since an estimate under a penalty like Abs(b)**1.01 can be too small for a float."""
        slopes = {side: beside(self.penalty(b).diff(b), b, sp.S.Zero, side) for side in (-1, 1)}
        return sp.Add(*(Where(side * (self._field - slope), 1, 0) for side, slope in slopes.items()))

    @property
    def mean_square_response(self) -> sp.Expr:
        """<(db/dfield)**2> in the covariance's metric: this side's factor in the stability condition."""
        field = sp.Dummy("field", real=True)
        response = self._minimum(field).minimiser.diff(field).xreplace({field: self._field})
        return self.mean((self.eigenvalue * response) ** 2)

    @property
    def first_response(self) -> sp.Expr:
        """db/dfield of the first coefficients to leave 0, if all that leave it respond alike. Otherwise NaN."""
        curvature = inlined(self.penalty(b).diff(b).diff(b))
        return sp.nan if b in curvature.free_symbols else 1 / (self.stiffness + curvature)

    @property
    def eigenvalue(self) -> sp.Expr:
        return a if self.correlated else sp.S.One

    @property
    def _field(self) -> sp.Expr:
        return self.gain * self.eigenvalue * self.truth + sp.sqrt(self.noise) * sp.sqrt(self.eigenvalue) * z

    @property
    def _problem(self) -> Minimum:
        return self._minimum(self._field)

    def _minimum(self, field: sp.Expr) -> Minimum:
        return Minimum(self.stiffness * self.eigenvalue * b**2 / 2 - field * b + self.penalty(b), b)

    def mean(self, body: sp.Expr) -> sp.Expr:
        """Over the Gaussian field z, the true coefficient and the eigenvalue."""
        law = prior()
        if self.penalty.is_quadratic:  # which sees only two moments
            law = Normal(law.mean, sp.sqrt(law.variance))
        return Average(Average(Average(body, z), self.truth, law), a, SPECTRUM)
