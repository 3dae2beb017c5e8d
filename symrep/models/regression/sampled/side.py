"""The p-dimensional minimum in a free energy, and the system in which a local model stands for its derivatives."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import sympy as sp

from symrep.compiler.typed_law import TypedLaw
from symrep.models.regression.coefficients import CoefficientSide
from symrep.models.regression.sampled import local_model
from symrep.symbolic.law_surveys import finite
from symrep.symbolic.system import Condition, System

# Each is a function of the three conjugates: the means of b.A.b0/p, of b.A.b/p, and of z.A**(1/2).b/(p sqrt(noise)).
CROSS, SQUARE, RESPONSE = (sp.Function(name, real=True) for name in ("M", "Q", "X"))


class Phi(sp.Function):
    """The mean of the minimum over p, in the gain, stiffness and noise. The envelope theorem gives its slopes."""

    is_real = True

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        sign = -1 if self.args[2].is_negative else 1  # a model's unknown may be minus the noise
        return (-CROSS(*self.args), SQUARE(*self.args) / 2, -sign * RESPONSE(*self.args) / 2)[argindex - 1]


@dataclass(frozen=True)
class SampledSide(CoefficientSide):
    """The same for every penalty, prior and matrix. What a scatter plot shows comes from the sample itself."""

    @property
    def correlated(self) -> bool:
        return True

    @property
    def conjugates(self) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        return self.gain, self.stiffness, self.noise

    @property
    def signal(self) -> sp.Expr:
        return sp.Symbol(local_model.SIGNAL, positive=True)

    @property
    def free_energy(self) -> sp.Expr:
        return Phi(*self.conjugates)

    @property
    def true_penalty(self) -> sp.Expr:
        return sp.S.Zero

    @property
    def observables(self) -> dict[str, sp.Expr]:
        return {}

    @property
    def selection(self) -> dict[str, sp.Expr]:
        return {}

    @property
    def mean_square_response(self) -> sp.Expr:
        """But for a factor that is sampled."""
        return RESPONSE(*self.conjugates)

    @property
    def local_values(self) -> dict[sp.Expr, sp.Expr]:
        """`local_model`'s. The minimum lacks the penalty's mean, as the true penalty does: both are sampled."""
        (gain, stiffness, noise), signal = self.conjugates, self.signal
        place = (
            sp.asinh(gain * signal / sp.sqrt(noise)),
            sp.log(noise) / 2 - sp.log(stiffness),
            -sp.log(stiffness),
        )
        angle, log_v, log_freedom = (
            sp.Symbol(offset, real=True)
            + sum(sp.Symbol(slope, real=True) * x for slope, x in zip(slopes, place, strict=True))
            for offset, slopes in zip(local_model.OFFSETS, local_model.SLOPES, strict=True)
        )
        v, response = sp.exp(log_v), sp.exp(log_freedom) / stiffness
        cross, square = signal * v * sp.sinh(angle), (v * sp.cosh(angle)) ** 2
        return {
            CROSS(*self.conjugates): cross,
            SQUARE(*self.conjugates): square,
            RESPONSE(*self.conjugates): response,
            self.free_energy: stiffness * square / 2 - gain * cross - noise * response,
        }


@dataclass(frozen=True)
class _Local(System):
    derived: tuple[Condition, ...] = field(default=())

    @functools.cached_property
    def conditions(self) -> list[Condition]:
        return list(self.derived)


def with_local_model(system: System, side: SampledSide) -> System:
    """The equations are derived for the true minimum, and only then is the model put in for its slopes."""
    values: Mapping[sp.Expr, sp.Expr] = side.local_values
    return _Local(
        system.free_energy.xreplace(values),
        system.unknowns,
        {name: x.xreplace(values) for name, x in system.observables.items()},
        is_trusted=True,
        may_peak=system.may_peak,
        derived=tuple(replace(x, value=x.value.xreplace(values)) for x in system.conditions),
    )


def prior_mean(prior: TypedLaw) -> tuple[list[sp.Symbol], dict[str, sp.Expr]]:
    """As a row kernel."""
    return [sp.Symbol("unused", real=True)], {"mean": finite(prior.law.mean)}
