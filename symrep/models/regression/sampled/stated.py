"""The p-dimensional side as it is printed, with the definitions of what is sampled."""

from dataclasses import dataclass, fields

import sympy as sp

from symrep.models.regression.coefficients import CoefficientSide, b, z
from symrep.models.regression.matrix import CovarianceMatrix
from symrep.models.regression.sampled.side import CROSS, RESPONSE, SQUARE, Phi
from symrep.models.regression.stated import StatedCoefficients
from symrep.presentation.algebra.nests import Stated
from symrep.symbolic.formulas import exact_bounds
from symrep.symbolic.law_surveys import finite
from symrep.symbolic.nodes import Average, Minimum
from symrep.symbolic.system import System

A, p, j, b_j = sp.symbols("A p j b_j")
diagonal, off_diagonal = sp.Symbol("A_diag", positive=True), sp.Symbol("A_off", real=True)
dot, trace, objective, estimate, jacobian, squared_response = (
    sp.Function(name, real=True) for name in ("dot", "trace", "H", "b_hat", "D", "Y")
)
_DESCRIPTION = (
    "The coefficients' side is one minimum over a vector `b` of `p` entries, for the covariance matrix `A`. Its mean "
    "is sampled, over vectors whose entries are independent and have the laws below. `dot(x, A, y)` is the product of "
    "a row, a matrix and a column. `A_diag` and `A_off` are the sums of `A` on and off its diagonal, over `p`. "
    "`D` is the minimiser's Jacobian in its field. A mean of `b_hat` is also over its entries, and "
    "a value in place of `b0` is that entry's true one."
)


@dataclass(frozen=True)
class StatedSampled(StatedCoefficients):
    @property
    def correlated(self) -> bool:
        return True

    @property
    def conjugates(self) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        """As the model's own unknowns, of which the last may be minus the noise."""
        return self.gain, self.stiffness, self.noise.as_coeff_Mul()[1]

    @property
    def signal(self) -> sp.Expr:
        mean = finite(self.prior.mean).doit()
        return self.size * sp.sqrt(diagonal + (mean / self.size) ** 2 * off_diagonal)

    @property
    def free_energy(self) -> sp.Expr:
        return Phi(*self.conjugates)

    @property
    def estimate(self) -> sp.Expr:
        return estimate(self.truth, z)

    @property
    def cost(self) -> sp.Expr:
        return self.penalty(b)

    @property
    def mean_square_response(self) -> sp.Expr:
        return squared_response(*self.conjugates)

    def _mean(self, body: sp.Expr, prior: object) -> sp.Expr:
        return Average(Average(body, z), self.truth, Stated(self.prior))

    def definitions(self, matrix: CovarianceMatrix) -> list[sp.Equality]:
        gain, stiffness, noise, truth, fit = self.gain, self.stiffness, self.noise, self.truth, self.estimate
        minimum = Minimum(objective(b, truth, z), b, *exact_bounds(self.penalty.bounds))
        means = {
            Phi: minimum,
            CROSS: dot(fit, A, truth),
            SQUARE: dot(fit, A, fit),
            RESPONSE: dot(fit, sp.sqrt(A), z) / sp.sqrt(noise),
            squared_response: trace(*[A, jacobian(truth, z)] * 2),
        }
        defined = {function(*self.conjugates): self.mean(body) / p for function, body in means.items()} | {
            fit: minimum.minimiser,
            minimum.body: stiffness * dot(b, A, b) / 2
            - gain * dot(b, A, truth)
            - sp.sqrt(noise) * dot(b, sp.sqrt(A), z)
            + sp.Sum(self.penalty(b_j), (j, 1, p)),
            diagonal: sp.Float(f"{matrix.power(1, 0):.12g}"),
            off_diagonal: sp.Float(f"{matrix.power(0, 1):.12g}"),
        }
        return [sp.Eq(name, value, evaluate=False) for name, value in defined.items()]


def described(system: System, side: CoefficientSide, matrix: CovarianceMatrix) -> System:
    """The same system, of whatever class, which also says what its sampled functions stand for."""
    assert isinstance(side, StatedSampled)
    added = side.definitions(matrix)

    @dataclass(frozen=True)
    class Described(type(system)):  # type: ignore[misc]
        description = property(lambda self: f"{system.description} {_DESCRIPTION}".strip())
        definitions = property(lambda self: [*system.definitions, *added])

    return Described(**{x.name: getattr(system, x.name) for x in fields(system)})
