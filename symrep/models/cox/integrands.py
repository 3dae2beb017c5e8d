"""The hazard's functional, differentiated into the parts that `kernel.py` joins."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.cox import energy
from symrep.models.cox.energy import Delta, Outcome, S_tilde, f, g, m, predictor, u2, v, w, x, y0, z, zeta
from symrep.models.cox.quadrature import INPUTS, OUTPUTS
from symrep.models.regression.coefficients import CoefficientSide
from symrep.models.regression.population import Population
from symrep.models.regression.sampled.side import SampledSide, with_local_model
from symrep.symbolic.functions import rebuilt
from symrep.symbolic.law_surveys import may_peak
from symrep.symbolic.nodes import Average, Solution, substitute
from symrep.symbolic.system import Condition, System, prepared

InputsAndOutputs = tuple[Sequence[sp.Symbol], Mapping[str, sp.Expr]]
_LOG_LARGEST = 709.78  # of the floats
_UNKNOWNS = {m: 1, g: 1, f: -1, w: None, v: None, u2: None}


@dataclasses.dataclass(frozen=True)
class _PartialSystem(System):
    """Part of a free energy, with those conditions of the whole that it decides."""

    decided: Sequence[Condition] = ()

    @functools.cached_property
    def conditions(self) -> list[Condition]:
        return list(self.decided)


def _overlaps(side: CoefficientSide) -> dict[sp.Symbol, sp.Expr]:
    """The right sides of the equations of state, with the conjugates' own left at 0."""
    # The rows' energy is free of the conjugates, so in deriving these equations any other may stand in for it.
    stand_in = -zeta * energy.coupling(side.signal).subs({m: 1, g: 1, f: -1})
    conditions = System(energy.coefficient_energy(side) + stand_in, _UNKNOWNS).conditions
    return {derived.unknown: derived.value for derived in conditions} | dict.fromkeys((m, g, f), sp.S.Zero)


def _partial_system(
    side: CoefficientSide, sides: Mapping[sp.Symbol, sp.Expr], observables: Mapping[str, sp.Expr]
) -> System:
    return _PartialSystem(
        energy.coefficient_energy(side),
        _UNKNOWNS,
        observables,
        decided=[Condition(unknown, value, is_explicit=True) for unknown, value in sides.items()],
        is_trusted=True,
        may_peak=may_peak(side.prior),
    )


def sampled_system(penalty: Formula) -> System:
    """`coefficient_system` under a covariance matrix."""
    side = SampledSide(penalty, m, g, -f, Population())
    return with_local_model(_partial_system(side, _overlaps(side), energy.observables(side)), side)


def coefficient_system(penalty: Formula, population: Population) -> System:
    """The overlaps' equations and the results, as functions of the conjugates."""
    side = energy.coefficient_side(penalty, population)
    sides, observables = _overlaps(side), energy.observables(side)

    def scatter(slope: sp.Expr, weight: sp.Expr) -> sp.Expr:
        return sp.sqrt(side.mean(weight * (side.estimate - slope * side.truth) ** 2))

    # v**2 is derived as a mean square less w**2. As a mean square about the fitted line it loses no digits.
    sides[v] = prepared(scatter(observables["kappa"], side.eigenvalue))
    observables["scatter"] = scatter(observables["slope"], sp.S.One) if population.is_correlated else v
    return _partial_system(side, sides, observables)


def failure_kernel(outcome: Outcome | None) -> InputsAndOutputs:
    return (x, predictor, Delta), {"log likelihood": (outcome or Outcome()).log_likelihood(predictor)}


def censoring_kernel(outcome: Outcome | None) -> InputsAndOutputs:
    law = energy.censoring_law(outcome)
    outputs = sp.Tuple(law.sf(x), law.pdf(x))
    # A time that would overflow must still come before a limit that was left out, and so is infinite.
    uncensored, density = outputs.replace(sp.exp, lambda power: sp.exp(sp.Min(power, _LOG_LARGEST)))
    return (x,), {"uncensored": uncensored, "density": density}


def row_kernel() -> InputsAndOutputs:
    """At one node of the quadrature over rows, the terms of these sums:

    - m, g and f, as their equations of state give them, and the force dF/dL, each with its derivatives;
    - the tension and the stiffness, which are the first two derivatives of F in the slope of L;
    - the rows' energy, and the share of events.

    The `field` is L plus the fitted predictor. The node's weight enters through three moments of `across`, which are
    `mass`, `first` and `second`, and through `truth`, the weighted log likelihood of the true model.
    """
    value, slope = sp.symbols("value slope", real=True)
    row = energy.fitted_energy(value, slope)
    conjugates: dict[sp.Symbol, sp.Expr] = {}
    for overlap, conjugate in ((v, g), (u2, f), (w, m)):
        equation = _integrand((zeta * energy.coupling(S_tilde) + row).diff(overlap))
        conjugates[conjugate] = (-equation.subs(conjugate, 0) / equation.diff(conjugate)).xreplace(conjugates)

    terms = {str(conjugate): term for conjugate, term in conjugates.items()} | {
        "force": _integrand(row.diff(value))
    }
    variables = {"w": w, "v": v, "u2": u2, "L": value}
    terms |= {f"{name} by {by}": term.diff(variables[by]) for name, term in terms.items() for by in variables}
    terms |= {"tension": _integrand(row.diff(slope)), "stiffness": _integrand(row.diff(slope, 2))}
    terms |= {"energy": _integrand(row), "events": Delta}

    field, along, across, cosine, sine, truth = sp.symbols("field along across cosine sine truth", real=True)
    moments = sp.symbols("mass first second", real=True)
    nodes = sp.Tuple(*terms.values()).atoms(Solution)
    at_field = {node: substitute(node, {value: field - w * y0 - v * z}) for node in nodes}
    rotated = {y0: cosine * along + sine * across, z: sine * along - cosine * across}

    def weighted(term: sp.Expr) -> sp.Expr:
        quadratic = term.xreplace(at_field).xreplace(rotated)
        series = (quadratic.diff(across, k).xreplace({across: sp.S.Zero}) / sp.factorial(k) for k in range(3))
        return sp.Add(*(part * moment for part, moment in zip(series, moments, strict=True)))

    outputs = {name: weighted(terms[name]) for name in OUTPUTS}
    outputs["energy"] += truth
    symbols = {symbol.name: symbol for symbol in sp.Tuple(*outputs.values()).free_symbols}
    return [symbols[name] for name in INPUTS], outputs


def _integrand(expression: sp.Expr) -> sp.Expr:
    """What an expression that is linear in its averages is the mean of."""
    if isinstance(expression, Average):
        return _integrand(expression.body)
    return rebuilt(expression, [_integrand(argument) for argument in expression.args])
