"""The free energy of `glm/energy.py` as lam vanishes, where the estimate has no single value at lam = 0.

If every row's loss can be minimised, put V/lam for V, lam mh for mh, lam Vh for Vh and lam**2 qh for qh. Less the least
loss and over lam, the free energy is then the same one at lam = 1, with the loss divided by lam. So the loss becomes
a constraint, and the stationary value is the least penalty over p among the fits that meet it.
"""

import dataclasses
import functools
from typing import Any

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.glm import energy
from symrep.models.glm.energy import V, Vh, alpha, departure, qh
from symrep.models.glm.observed import Observed
from symrep.models.regression import covariances
from symrep.models.regression.coefficients import CoefficientSide, b
from symrep.models.regression.population import Population
from symrep.models.regression.projections import in_sympy
from symrep.models.regression.rows import RowSide, intercept, moreau_envelope
from symrep.models.regression.teacher import Teacher
from symrep.symbolic.formulas import exact_bounds
from symrep.symbolic.functions import Where
from symrep.symbolic.law_surveys import may_peak
from symrep.symbolic.nodes import Minimum
from symrep.symbolic.system import System

bias, gain = sp.Symbol("slope less 1", real=True), sp.Symbol("further gain", real=True)


def constrained(
    loss: Formula,
    penalty: Formula,
    teacher: Teacher,
    population: Population,
    observed: tuple[Observed, ...],
    is_aligned: bool,
    is_centred: bool,
) -> System:
    """Its unknowns are the rescaled ones."""
    system = energy.system(in_sympy(loss), penalty, teacher, population, observed, is_aligned, is_centred)
    # Few rows are easy to fit, where at lam > 0 it is many that make a problem easy.
    return dataclasses.replace(system, easy={**system.easy, "alpha": 0.05})


@dataclasses.dataclass(frozen=True)
class _Departing(CoefficientSide):
    """Its variable is b's departure from the line (1 + bias) b0, and its `gain` is what mh has beyond that line's."""

    bias: sp.Expr = sp.S.Zero

    @property
    def deviation(self) -> sp.Expr:
        return self._problem.minimiser

    @property
    def estimate(self) -> sp.Expr:
        return self.truth + self.bias * self.truth + self.deviation

    @property
    def _is_selected(self) -> sp.Expr:
        gain = self.gain + self.stiffness * (1 + self.bias)
        return CoefficientSide(self.penalty, gain, self.stiffness, self.noise, self.population)._is_selected

    def _minimum(self, field: sp.Expr) -> Minimum:
        line = self.truth + self.bias * self.truth
        body = self.stiffness * self.eigenvalue * b**2 / 2 - field * b + self.penalty(line + b)
        return Minimum(
            body, b, *(end - line if end.is_finite else end for end in exact_bounds(self.penalty.bounds))
        )


def constrained_about_a_line(
    loss: Formula,
    penalty: Formula,
    teacher: Teacher,
    population: Population,
    observed: tuple[Observed, ...],
) -> System:
    """The same free energy, for a fit so near to a multiple of b0 that the usual unknowns would cancel."""
    loss, side = in_sympy(loss), _Departing(penalty, gain, Vh, qh, population, bias)
    power = side.signal**2
    m, q = power + bias * power, departure + (1 + bias) ** 2 * power
    rows = RowSide(loss, teacher, side.signal, m, q, departure)
    observables = energy.observables_of(loss, teacher, side, rows, q, V, observed)
    observables |= {"m_A": m, "q_A": q} if side.correlated else {"m": m, "q": q}
    observables["scatter"] = sp.sqrt(
        side.mean((side.estimate - observables["slope"] * side.truth) ** 2) if side.correlated else departure
    )
    return _in_departures(loss, teacher, side, rows, {bias: -0.5, gain: 0.1}, observables)


def constrained_about_the_truth(
    loss: Formula,
    penalty: Formula,
    teacher: Teacher,
    population: Population,
    observed: tuple[Observed, ...],
) -> System:
    """The same in terms of the error b - b0, in which nothing cancels as exact recovery nears.

    For y = h + noise and a loss of y - u. The rows then see only the error's mean square, and so mh = Vh.
    """
    loss, side = in_sympy(loss), _Departing(penalty, sp.S.Zero, Vh, qh, population)
    power, drift = side.signal**2, side.mean(side.deviation * side.truth)
    rows = RowSide(loss, teacher, side.signal, power, power + departure, departure)
    observables = energy.observables_of(loss, teacher, side, rows, power + departure, V, observed)
    for suffix, weight in {"": 1, "_A": side.eigenvalue}.items() if side.correlated else [("", 1)]:
        observables["m" + suffix] = side.mean(weight * side.estimate * side.truth)
        observables["q" + suffix] = side.mean(weight * side.estimate**2)
    observables |= {"mh": Vh, "scatter": sp.sqrt(observables["mse"] - (drift / side.size) ** 2)}
    return _in_departures(loss, teacher, side, rows, {}, observables)


def _in_departures(
    loss: Formula,
    teacher: Teacher,
    side: _Departing,
    rows: RowSide,
    of_line: dict[sp.Symbol, float],
    observables: dict[str, sp.Expr],
) -> System:
    """`of_line` holds the unknowns that place the line, with their starting values."""
    return System(
        alpha * rows.mean(functools.partial(moreau_envelope, loss, V))
        + side.free_energy
        - departure * Vh / 2
        + qh * V / 2,
        of_line
        | {departure: 0.3, V: 1, qh: None, Vh: None}
        | ({intercept: rows.offset} if teacher.has_intercept else {}),
        observables,
        {"alpha": 0.05, "S": 1, "sigma": 1, "h0": 0},
        is_trusted=True,
        may_peak=may_peak(teacher.law.law) or may_peak(side.prior),
    )


def unpenalised_but_for_null_directions(
    loss: Formula,
    penalty: Formula,
    teacher: Teacher,
    population: Population,
    observed: tuple[Observed, ...],
    is_aligned: bool,
) -> System:
    """For a singular covariance and enough rows. V stays finite, and the penalty acts only where the rows are all 0."""
    ridge = _OnNullDirections(penalty.text, penalty.variable)
    return energy.system(loss, ridge, teacher, population, observed, is_aligned, is_centred=True)


class _OnNullDirections(Formula):
    def __call__(self, *arguments: Any) -> sp.Expr:
        return Where(covariances.a, 0, 1) * super().__call__(*arguments)
