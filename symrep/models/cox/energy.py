"""The law of a row's outcome, and the free energy of the penalised Cox fit to such rows.

Time enters as x = shape log t. A row's true predictor is S~ y0, and its fitted one with that row left out is
w y0 + v z. The fitted cumulative baseline hazard is exp(L(x)).
"""

import functools
from dataclasses import dataclass

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.models.regression.coefficients import CoefficientSide
from symrep.models.regression.matrix import CovarianceMatrix
from symrep.models.regression.population import Population
from symrep.models.regression.sampled.stated import StatedSampled, described
from symrep.models.regression.stated import StatedCoefficients
from symrep.parameters import refuse_collisions
from symrep.symbolic.derived_laws import Transformed, Uniform
from symrep.symbolic.functions import Where
from symrep.symbolic.law_surveys import may_peak
from symrep.symbolic.laws import Density, Finite, Law
from symrep.symbolic.nodes import Average, Binder, Minimum
from symrep.symbolic.system import System

zeta, S_tilde, w, v, u2, g, m, rho = sp.symbols("zeta S_tilde w v u2 g m rho", positive=True)
s, t, shape, t_max, t_end = sp.symbols("s t shape t_max t_end", positive=True)
f = sp.Symbol("f", negative=True)
log_k, x, y0, z, xi, Delta, predictor = sp.symbols("log_k x y0 z xi Delta predictor", real=True)
L = sp.Function("L", real=True)(x)
SLOPE = L.diff(x)
G = sp.Function("G", positive=True)(x)  # the chance of not being censored by x

# Names that the theory integrates over or has its own use for, and that a law's parameter therefore cannot have.
_RESERVED = {"s", "t", "p", "x", "y0", "z", "xi", "Delta", "predictor", "log_k"}
_HOW_TO_WRITE = (
    "Write the law as Transformed(value, s, UNIT_EXPONENTIAL), where value is the x at which the cumulative hazard "
    "reaches s. It must hold s once, inside only log, exp, sums and positive factors: Gumbel's law is "
    "log(s) - predictor, and the logistic law is log(exp(s) - 1) - predictor"
)

UNIT_EXPONENTIAL = Density(sp.exp(-s), s, 0, sp.oo)
# Proportional hazards: a row fails when its cumulative hazard, exp(x + predictor), reaches a unit exponential.
FAILURE = Transformed(sp.log(s) - predictor, s, UNIT_EXPONENTIAL)
# A row is censored at a uniform time, or else when the study ends. A limit that is left out is infinite.
CENSORING = Transformed(shape * sp.log(sp.Min(t, t_end)), t, Uniform(0, t_max))


def _log(product: sp.Expr) -> sp.Expr:
    """The log of a positive product, as a sum over the factors that are known to be positive, and the rest."""
    total, rest = sp.S.Zero, sp.S.One
    for factor in sp.Mul.make_args(product):
        base, power = factor.as_base_exp()
        if base.is_positive:
            total += power * sp.log(base)
        else:
            rest *= factor
    return total + sp.log(rest)


@dataclass(frozen=True)
class Outcome:
    """The law of the x at which a row fails, given its true `predictor`, and that of the x at which it is censored.

    The derivation, the solver and the simulation all take the data's law from here.
    """

    failure: Law = FAILURE
    censoring: Law = CENSORING

    def __post_init__(self) -> None:
        for role, law in {"failure": self.failure, "censoring": self.censoring}.items():
            if not isinstance(law, Law):
                raise InputError(f"the {role} law must be a law, not {law}. {_HOW_TO_WRITE}")
            refuse_collisions(sorted(map(str, law.free_symbols - {predictor})), _RESERVED, f"the {role} law")
            if law.sf(x).has(Binder):
                raise InputError(
                    f"no closed form was found for the {role} law's survival function. {_HOW_TO_WRITE}"
                )
        if predictor not in self.failure.free_symbols:
            raise InputError("the failure law must hold `predictor`")
        if predictor in self.censoring.free_symbols:
            raise InputError("the censoring law must be free of `predictor`")
        if self.survival.has(Where):
            raise InputError(
                "the failure law needs a smooth survival function, and this one is piecewise: "
                f"{self.survival}. If that is only for the sign of a parameter, declare it positive"
            )

    def __repr__(self) -> str:
        return (
            f"Outcome({sp.srepr(self.failure)}, {sp.srepr(self.censoring)})"  # which is in its kernels' keys
        )

    @property
    def survival(self) -> sp.Expr:
        """The chance of not having failed by x, without the branches that no x can reach."""

        def reachable(gap: sp.Expr, above: sp.Expr, below: sp.Expr) -> sp.Expr:
            # SymPy does not know that exp(y) > 1 for y > 0, on which Gompertz's law turns.
            excess = {e: 1 + sp.Dummy(positive=True) for e in gap.atoms(sp.exp) if e.exp.is_positive}
            return above if gap.xreplace(excess).is_positive else Where(gap, above, below)

        return self.failure.sf(x).replace(Where, reachable)

    def log_likelihood(self, true_predictor: sp.Expr, event: sp.Expr = Delta) -> sp.Expr:
        """Of failing at x if `event` is 1, and of outliving x if it is 0."""
        survival = self.survival
        log_hazard = _log(-survival.diff(x)) - _log(survival)
        return (event * log_hazard + _log(survival)).xreplace({predictor: true_predictor})

    def _survival_and_hazard(self, signal: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
        outlives, fails = (self.log_likelihood(signal * y0, event) for event in (0, 1))
        return sp.exp(outlives), sp.exp(fails - outlives)

    def exit_density(self, signal: sp.Expr) -> sp.Expr:
        """Of the x at which a row leaves the study, given y0."""
        survival, hazard = self._survival_and_hazard(signal)
        return (G * hazard - G.diff(x)) * survival

    def event_law(self, signal: sp.Expr) -> Finite:
        """Whether a row that leaves at x is an event."""
        _, hazard = self._survival_and_hazard(signal)
        return Finite([1, 0], [G * hazard, -G.diff(x)])

    def mean(self, body: sp.Expr, signal: sp.Expr) -> sp.Expr:
        """Over a row's true predictor and its outcome."""
        at_exit = Average(body, Delta, self.event_law(signal))
        return Average(Average(at_exit, x, Density(self.exit_density(signal), x)), y0)


def failure_law(outcome: Outcome | None) -> Law:
    """Callers that must not import SymPy pass None for the usual outcome, here and elsewhere."""
    return (outcome or Outcome()).failure


def censoring_law(outcome: Outcome | None) -> Law:
    return (outcome or Outcome()).censoring


def fitted_log_likelihood(log_hazard: sp.Expr, event: sp.Expr = Delta) -> sp.Expr:
    """What Cox's model makes of a row with this log cumulative hazard, but for the term in the slope of L."""
    return event * log_hazard - sp.exp(log_hazard)


def row_energy(field: sp.Expr, slope: sp.Expr, event: sp.Expr = Delta) -> sp.Expr:
    """A row's cost to the fit, if its log cumulative hazard would be `field` without it."""
    return Minimum((xi - field) ** 2 / (2 * u2) - fitted_log_likelihood(xi, event), xi) - event * sp.log(
        slope
    )


def fitted_energy(value: sp.Expr = L, slope: sp.Expr = SLOPE) -> sp.Expr:
    """That of a row with a given true predictor and outcome, where L has this value and slope."""
    return Average(row_energy(w * y0 + v * z + value, slope), z)


def coefficient_side(
    penalty: Formula, population: Population, kind: type[CoefficientSide] = CoefficientSide
) -> CoefficientSide:
    return kind(penalty, gain=m, stiffness=g, noise=-f, population=population)


def coupling(signal: sp.Expr) -> sp.Expr:
    """The overlaps times their conjugates."""
    return m * w * signal - g * (v**2 + w**2) / 2 - f * u2 / 2


def coefficient_energy(side: CoefficientSide) -> sp.Expr:
    return zeta * (coupling(side.signal) + side.free_energy - side.true_penalty)


def observables(side: CoefficientSide) -> dict[str, sp.Expr]:
    shown = side.observables | (side.selection if side.penalty.is_kinked else {})
    names = [name for name in ("S", "slope", "scatter", "mse", "tpr", "fpr") if name in shown]
    return {"S_tilde": side.signal, "kappa": w / side.signal} | {name: shown[name] for name in names}


def variational(side: CoefficientSide, outcome: Outcome) -> System:
    """L = log k + rho x, without censoring. If x = noise - effect S~ y0, then y0 and z merge into one Gaussian."""
    failure = outcome.failure
    effect = -failure.value.diff(predictor) if isinstance(failure, Transformed) else predictor
    if not isinstance(failure, Transformed) or effect.has(predictor, failure.variable):
        raise InputError("the variational hazard needs a failure time that the predictor only shifts in x")
    if outcome.censoring.sf(x).subs({t_max: sp.oo, t_end: sp.oo}) != 1:
        raise InputError("the variational hazard does not cover censoring: use the exact one")
    noise = failure.value.subs(predictor, 0)
    field = log_k + rho * noise + sp.sqrt((w - rho * effect * side.signal) ** 2 + v**2) * z
    row = Average(row_energy(field, rho, 1), z) + outcome.log_likelihood(0, 1).subs(x, noise)
    gain = 1 / (zeta * sp.sqrt(1 + side.signal**2 / 4))
    return System(
        coefficient_energy(side) + Average(row, failure.variable, failure.law),
        unknowns={m: gain, g: 1 / zeta, f: -1 / zeta, log_k: 0, rho: 0.7, w: None, v: None, u2: None},
        observables=observables(side) | {"k": sp.exp(log_k)},
        easy={"zeta": 0.1, "S": 1.0},
        is_trusted=True,
        may_peak=may_peak(side.prior),
    )


@dataclass(frozen=True)
class HazardSystem(System):
    """A `System` that is stationary in the function L as well."""

    signal: sp.Expr = sp.S.One
    outcome: Outcome | None = None

    @property
    def description(self) -> str:
        return (
            "It is stationary in the function `L` too, whose Euler-Lagrange equation comes last and is Breslow's "
            "estimator. The variable `x` is `shape` times the log of the time, `L` is the log of the fitted "
            "cumulative hazard there, and `G` the chance of not being censored by then."
        )

    @property
    def definitions(self) -> list[sp.Equality]:
        return [sp.Eq(G, censoring_law(self.outcome).sf(x), evaluate=False)]

    @functools.cached_property
    def euler_lagrange(self) -> sp.Equality:
        value, slope = sp.symbols("value slope", cls=sp.Dummy, real=True)
        outcome = self.outcome or Outcome()

        def rate(symbol: sp.Symbol) -> sp.Expr:
            derivative = fitted_energy(value, slope).diff(symbol).xreplace({value: L, slope: SLOPE})
            at_exit = Average(derivative, Delta, outcome.event_law(self.signal))
            return Average(outcome.exit_density(self.signal) * at_exit, y0)

        return sp.Eq(sp.Derivative(rate(slope), x), rate(value), evaluate=False)

    @property
    def further_equations(self) -> list[sp.Equality]:
        return [self.euler_lagrange]


def exact(side: CoefficientSide, outcome: Outcome) -> HazardSystem:
    """A row's energy is counted from that which the true law gives it."""
    row = fitted_energy() + outcome.log_likelihood(side.signal * y0)
    return HazardSystem(
        coefficient_energy(side) + outcome.mean(row, side.signal),
        unknowns={m: 1, g: 1, f: -1, w: 1, v: 1, u2: 1},
        observables=observables(side) | {"censored": 1 - outcome.mean(Delta, side.signal)},
        signal=side.signal,
        outcome=outcome,
        is_trusted=True,
    )


def system(hazard: str, penalty: Formula, population: Population, outcome: Outcome | None) -> System:
    side = coefficient_side(penalty, population)
    return (exact if hazard == "exact" else variational)(side, outcome or Outcome())


def stated_system(
    hazard: str,
    penalty: Formula,
    population: Population,
    outcome: Outcome | None,
    matrix: CovarianceMatrix | None = None,
) -> System:
    """`system` as it is printed, for any penalty, and in the k that is reported rather than in its log."""
    side = coefficient_side(penalty, population, StatedSampled if matrix else StatedCoefficients)
    stated = _stated_system(hazard, side, outcome)
    return described(stated, side, matrix) if matrix else stated


def _stated_system(hazard: str, side: CoefficientSide, outcome: Outcome | None) -> System:
    if hazard == "exact":
        return exact(side, outcome or Outcome())
    solved, k = variational(side, outcome or Outcome()), sp.Symbol("k", positive=True)
    return System(
        solved.free_energy.xreplace({log_k: sp.log(k)}),
        {k if unknown == log_k else unknown: 1 for unknown in solved.unknowns},
        observables(side),
        is_trusted=True,
    )
