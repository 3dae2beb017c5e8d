"""The free energy of the penalised Cox model, for the whole fitted hazard and for the variational one.

Time enters as x = log Lambda0(t), so that the true baseline drops out. The fitted cumulative hazard is
exp(L(x)). A row's true predictor is S~ y0, and its fitted one with that row left out is w y0 + v z.
"""

import functools
from dataclasses import dataclass

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.regression.coefficients import CoefficientSide
from symrep.symbolic.laws import Density, Finite
from symrep.symbolic.nodes import Average, Minimum
from symrep.symbolic.system import System

zeta, S_tilde, w, v, u2, g, m, rho, s = sp.symbols("zeta S_tilde w v u2 g m rho s", positive=True)
f = sp.Symbol("f", negative=True)
log_k, x, y0, z, xi, Delta = sp.symbols("log_k x y0 z xi Delta", real=True)
L = sp.Function("L", real=True)(x)
SLOPE = L.diff(x)
G = sp.Function("G", positive=True)(x)  # the chance of not being censored by x


def log_density(log_hazard: sp.Expr, slope: sp.Expr, event: sp.Expr = Delta) -> sp.Expr:
    """Of a row's x and Delta, given the log of its own cumulative hazard and that log's slope in x."""
    return event * (log_hazard + sp.log(slope)) - sp.exp(log_hazard)


def row_energy(field: sp.Expr, slope: sp.Expr, event: sp.Expr = Delta) -> sp.Expr:
    """A row's cost to the fit, if its log cumulative hazard would be `field` without it."""
    return Minimum((xi - field) ** 2 / (2 * u2) - log_density(xi, 1, event), xi) - event * sp.log(slope)


def time_density(signal: sp.Expr) -> sp.Expr:
    """Of the x at which a row leaves the study, given y0."""
    hazard = sp.exp(x + signal * y0)
    return (G * hazard - G.diff(x)) * sp.exp(-hazard)


def outcome_law(signal: sp.Expr) -> Finite:
    """Whether a row that leaves at x is an event."""
    return Finite([1, 0], [G * sp.exp(x + signal * y0), -G.diff(x)])


def over_data(body: sp.Expr, signal: sp.Expr) -> sp.Expr:
    """The mean over a row's true predictor and its outcome."""
    outcome = Average(body, Delta, outcome_law(signal))
    return Average(Average(outcome, x, Density(time_density(signal), x)), y0)


def coefficient_side(penalty: Formula, correlated: bool) -> CoefficientSide:
    return CoefficientSide(penalty, gain=m, stiffness=g, noise=-f, correlated=correlated)


def coupling(signal: sp.Expr) -> sp.Expr:
    """The overlaps times their conjugates."""
    return m * w * signal - g * (v**2 + w**2) / 2 - f * u2 / 2


def coefficient_energy(side: CoefficientSide) -> sp.Expr:
    return zeta * (coupling(side.signal) + side.free_energy - side.true_penalty)


def lagrangian(signal: sp.Expr, value: sp.Expr = L, slope: sp.Expr = SLOPE) -> sp.Expr:
    """The energy of a row with a given outcome, above that of the truth."""
    return Average(row_energy(w * y0 + v * z + value, slope), z) + log_density(x + signal * y0, 1)


def observables(side: CoefficientSide) -> dict[str, sp.Expr]:
    shown = side.observables | (side.selection if side.penalty.is_kinked else {})
    names = [name for name in ("slope", "scatter", "mse", "tpr", "fpr") if name in shown]
    return {"S_tilde": side.signal, "kappa": w / side.signal} | {name: shown[name] for name in names}


def variational(side: CoefficientSide) -> System:
    """L = log k + rho x, without censoring. Then s = exp(x + S~ y0) is a unit exponential, whatever y0."""
    field = log_k + rho * sp.log(s) + sp.sqrt((w - rho * side.signal) ** 2 + v**2) * z
    row = Average(row_energy(field, rho, 1), z) + log_density(sp.log(s), 1, 1)
    gain = 1 / (zeta * sp.sqrt(1 + side.signal**2 / 4))
    return System(
        coefficient_energy(side) + Average(row, s, Density(sp.exp(-s), s, 0, sp.oo)),
        unknowns={m: gain, g: 1 / zeta, f: -1 / zeta, log_k: 0, rho: 0.7, w: None, v: None, u2: None},
        observables=observables(side) | {"k": sp.exp(log_k)},
        easy={"zeta": 0.1, "S": 1.0},
        is_trusted=True,
    )


@dataclass(frozen=True)
class HazardSystem(System):
    """A `System` that is stationary in the function L as well."""

    signal: sp.Expr = sp.S.One

    @property
    def description(self) -> str:
        return (
            f"It is stationary in {', '.join(map(str, self.unknowns))} and in the function L(x), whose "
            "Euler-Lagrange equation comes last and is Breslow's estimator. Time is x = log Lambda0(t), the "
            "fitted cumulative hazard is exp(L(x)), and G(x) is the chance of not being censored by x."
        )

    @functools.cached_property
    def euler_lagrange(self) -> sp.Equality:
        value, slope = sp.symbols("value slope", cls=sp.Dummy, real=True)
        row, outcome = lagrangian(self.signal, value, slope), outcome_law(self.signal)

        def rate(symbol: sp.Symbol) -> sp.Expr:
            derivative = row.diff(symbol).xreplace({value: L, slope: SLOPE})
            return Average(time_density(self.signal) * Average(derivative, Delta, outcome), y0)

        return sp.Eq(sp.Derivative(rate(slope), x), rate(value), evaluate=False)

    @property
    def equations(self) -> list[sp.Equality]:
        return [*super().equations, self.euler_lagrange]


def exact(side: CoefficientSide) -> HazardSystem:
    return HazardSystem(
        coefficient_energy(side) + over_data(lagrangian(side.signal), side.signal),
        unknowns={m: 1, g: 1, f: -1, w: 1, v: 1, u2: 1},
        observables=observables(side) | {"censored": 1 - over_data(Delta, side.signal)},
        signal=side.signal,
        is_trusted=True,
    )
