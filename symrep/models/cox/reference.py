"""A slow second solution for the exact hazard, against which `symrep.testing` holds the solver.

The solver finds the hazard by Newton's method on finite elements, from derived integrands. This solves Breslow's
equation on another grid, in NumPy, and shares only the outcome's laws with it. The rows' energy then enters an
ordinary `System` as its tangent in the overlaps (w, v, u2), so that every check of a system applies.
"""

import dataclasses
import functools
import math
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import sympy as sp
from numpy.polynomial import legendre
from scipy import linalg, optimize, special

from symrep.compiler.formula import Formula
from symrep.errors import UnsolvedError
from symrep.models.cox import energy
from symrep.models.cox.energy import f, g, m, u2, v, w, zeta
from symrep.models.cox.integrands import coefficient_system
from symrep.models.cox.laws import NO_CENSORING, CompiledLaws
from symrep.models.regression.population import Population
from symrep.symbolic.system import Condition, System

Values = Mapping[str, float]

# The tangent is  level + by_w w + by_variance v**2/2 + by_u2 u2.
_LEVEL, _BY_W, _BY_VARIANCE, _BY_U2, _EVENTS = _TERMS = sp.symbols(
    "rows_level rows_by_w rows_by_variance rows_by_u2 rows_events", real=True
)
_ORDERS = (8, 11, 15, 20)  # of Gauss's rule on each panel, tried in turn
_SETTLED = 1e-10  # the change between two orders, of which the later is far more exact
_DEPTH = 38.0  # the panels leave out exp(-_DEPTH) of the events at either end
_FARTHEST, _MOST_NODES, _TINY = 1e4, 2e7, 1e-100


@functools.cache
def tangent_system(penalty: Formula, population: Population) -> System:
    """Its equations are solved for the same unknowns as the solver's. `Hazard.tangent` gives its added parameters."""
    coefficients = coefficient_system(penalty, population)
    rows = _LEVEL + _BY_W * w + _BY_VARIANCE * v**2 / 2 + _BY_U2 * u2
    with_overlaps = zeta * energy.coupling(energy.coefficient_side(penalty, population).signal) + rows
    sides = {condition.unknown: condition.value for condition in coefficients.conditions}
    conjugates: dict[sp.Symbol, sp.Expr] = {}
    for overlap, conjugate in ((v, g), (u2, f), (w, m)):
        slope = with_overlaps.diff(overlap)
        conjugates[conjugate] = (-slope.subs(conjugate, 0) / slope.diff(conjugate)).xreplace(conjugates)
    return dataclasses.replace(  # type: ignore[call-arg]
        coefficients,
        free_energy=coefficients.free_energy + rows,
        observables={**coefficients.observables, "censored": 1 - _EVENTS},
        decided=[
            Condition(unknown, side, is_explicit=True) for unknown, side in (sides | conjugates).items()
        ],
    )


def settled_hazard(laws: CompiledLaws, values: Values) -> "Hazard":
    """At the overlaps in `values`, on a grid that a finer one would not change."""
    values, hazard = {**NO_CENSORING, **values}, None
    edges = _edges(laws, values)
    last_terms = np.full(len(_TERMS), np.nan)
    for order in _ORDERS:
        hazard = Hazard(laws, values, edges, order, rough=hazard)
        terms = np.array([*hazard.tangent(values).values()])
        if np.allclose(terms, last_terms, rtol=_SETTLED, atol=1e-13):
            return hazard
        last_terms = terms
    raise UnsolvedError("the reference solution for the exact hazard does not settle here")


class Hazard:
    """The log hazard L that minimises the rows' energy, at Gauss's nodes on each panel and at the last edge."""

    def __init__(
        self, laws: CompiledLaws, values: Values, edges: np.ndarray, order: int, rough: "Hazard | None"
    ) -> None:
        nodes, weights = legendre.leggauss(order)
        self._halves = np.diff(edges)[:, None] / 2
        self._x = np.append(edges[:-1, None] + self._halves * (1 + nodes), edges[-1])
        self._weights = np.append(self._halves * weights, 0.0)
        # From a function's values on a panel to its integrals up to each node.
        self._integrals = legendre.legval(
            nodes, legendre.legint(np.linalg.inv(legendre.legvander(nodes, order - 1)), lbnd=-1)
        )
        signal, spread = values["S_tilde"], math.hypot(values["w"], values["v"]) + _TINY
        step, ratio = 1.7 / math.sqrt(order), (values["v"] + _TINY) / spread
        self._y0, chances = _gaussian_rule(step * min(0.6 / signal, ratio), reach=9 + signal)
        self._along, _ = _gaussian_rule(step * min(1 / spread, ratio), reach=9 + signal)
        if len(self._along) * max(len(self._x), len(self._y0)) > _MOST_NODES:
            raise UnsolvedError("the fitted predictor is too wide or too narrow for the reference solution")

        # By whether a row is an event, its x and its y0: the density of leaving, and the true log likelihood.
        events = np.arange(2.0)[:, None, None]
        truth = laws.failure(values, self._x[:, None], signal * self._y0, events)["log likelihood"]
        censoring = laws.censoring(values, self._x)
        uncensored = censoring["uncensored"]
        leaving = np.array([np.where(uncensored < 1, censoring["density"], 0), uncensored])
        self._density = leaving[:, :, None] * np.exp(truth) * chances
        self._masses = np.array([self._weights, self._weights])
        self._density[0, -1], self._masses[0, -1] = uncensored[-1] * np.exp(truth[0, -1]) * chances, 1.0
        self._true_energy = np.sum(self._masses[:, :, None] * self._density * np.nan_to_num(truth))
        self._events = self._density[1].sum(axis=1)

        self._fields, self._by_field, _ = self._over_fields(values)
        self._u2 = values["u2"] + _TINY
        start = np.interp(self._x, rough._x, rough._L) if rough else self._log_integral(self._events)
        with np.errstate(all="ignore"):
            self._L: np.ndarray = _fixed_point(lambda L: self._log_integral(self._breslow_rate(L)), start)
        self._log_slope = np.log(self._breslow_rate(self._L) + _TINY) - self._L

    def tangent(self, values: Values) -> dict[str, float]:
        """The rows' terms of `tangent_system` at these overlaps. L is held, which is exact to first order."""
        fields, density, times_y0 = self._over_fields(values)
        step, events = values["u2"] + _TINY, np.arange(2.0)[:, None, None]
        expected = self._expected_events(self._L[:, None] + fields, step)
        force, masses = expected - events, self._masses[:, :, None]
        fitted = self._L[:, None] + fields - step * force  # the proximal map
        total = np.sum(masses * density * (step * force**2 / 2 + expected - events * fitted))
        total += self._true_energy - self._weights @ (self._events * self._log_slope)
        by_w, by_u2 = np.sum(masses * times_y0 * force), -np.sum(masses * density * force**2) / 2
        by_variance = np.sum(masses * density * expected / (1 + step * expected))  # by Stein's lemma
        level = total - by_w * values["w"] - by_variance * values["v"] ** 2 / 2 - by_u2 * values["u2"]
        numbers = level, by_w, by_variance, by_u2, self._weights @ self._events
        return {term.name: float(number) for term, number in zip(_TERMS, numbers, strict=True)}

    def _over_fields(self, values: Values) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Nodes for the fitted predictor w y0 + v z, and on them the density, and its product with y0."""
        along, noise = values["w"], values["v"] + _TINY
        fields = math.hypot(along, noise) * self._along
        chances = np.exp(-(((fields - along * self._y0[:, None]) / noise) ** 2) / 2)
        chances *= (fields[1] - fields[0]) / noise / math.sqrt(2 * math.pi)
        return fields, self._density @ chances, (self._density * self._y0) @ chances

    @staticmethod
    def _expected_events(field: np.ndarray, step: float) -> np.ndarray:
        """The exponential of the proximal map, for a censored row and for an event."""
        return special.wrightomega(np.array([field, field + step]) + math.log(step)) / step

    def _breslow_rate(self, L: np.ndarray) -> np.ndarray:
        """The slope of the cumulative hazard: the events at x, over the relative risks of the rows still there."""
        expected = self._expected_events(L[:, None] + self._fields, self._u2)
        risks = np.sum(self._by_field * expected, axis=2) * np.exp(-L)
        return self._events / (self._integral_after(risks.sum(axis=0)) + risks[0, -1] + _TINY)

    def _log_integral(self, rate: np.ndarray) -> np.ndarray:
        """Up to each node. What precedes the first panel is as slight as the rate there, which stands in for it."""
        within, wholes = self._by_panel(rate)
        totals = rate[0] + np.append(0, np.cumsum(wholes))
        return np.log(np.append(totals[:-1, None] + within @ self._integrals, totals[-1]))

    def _integral_after(self, density: np.ndarray) -> np.ndarray:
        """From each node on. It is summed from the end, to keep the tail's digits."""
        within, wholes = self._by_panel(density)
        totals = np.append(np.cumsum(wholes[::-1])[::-1], 0)
        return np.append(totals[1:, None] + within @ self._integrals[::-1, ::-1], 0)

    def _by_panel(self, density: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its values on each panel, as if that were [-1, 1], and its integral over each."""
        within = density[:-1].reshape(len(self._halves), -1)
        return self._halves * within, np.sum(self._weights[:-1].reshape(within.shape) * within, axis=1)


def _gaussian_rule(step: float, reach: float) -> tuple[np.ndarray, np.ndarray]:
    count = min(math.ceil(reach / step), int(_MOST_NODES))
    nodes = step * np.arange(-count, count + 1)
    return nodes, step * np.exp(-(nodes**2) / 2) / math.sqrt(2 * math.pi)


def _fixed_point(update: Callable[[np.ndarray], np.ndarray], start: np.ndarray) -> np.ndarray:
    """By Anderson's mixing, whose last steps are nearly collinear once it has converged."""
    try:
        with warnings.catch_warnings(action="ignore", category=linalg.LinAlgWarning):
            return optimize.anderson(
                lambda L: update(L) - L,
                start,
                alpha=1,
                w0=1e-6,
                M=15,
                f_tol=1e-12,
                maxiter=500,
                line_search=None,
            )
    except (optimize.NoConvergence, ValueError):
        raise UnsolvedError("the reference solution for the exact hazard does not converge here") from None


def _edges(laws: CompiledLaws, values: Values) -> np.ndarray:
    """Over each panel the chances of having failed and of surviving change by a few factors of e."""
    y0, chances = _gaussian_rule(0.3 / max(1, values["S_tilde"]), reach=9 + values["S_tilde"])

    def log_chances(x: np.ndarray | float) -> np.ndarray:
        predictors = values["S_tilde"] * y0
        log_survival = laws.failure(values, np.asarray(x)[..., None], predictors, 0.0)["log likelihood"]
        return np.log(np.array([-np.expm1(log_survival), np.exp(log_survival)]) @ chances + 1e-300)

    def last(holds: Callable[[float], Any]) -> float:
        """The greatest x at which something still holds."""
        return optimize.bisect(lambda x: holds(x) - 0.5, -_FARTHEST, _FARTHEST, xtol=1e-15) - 1e-14

    end = last(lambda x: laws.censoring(values, x)["uncensored"] > 0 and log_chances(x)[1] > -_DEPTH)
    x = np.linspace(last(lambda x: log_chances(x)[0] < log_chances(end)[0] - _DEPTH), end, 1000)
    failed, surviving = log_chances(x)
    steepness = max(1.0, values["w"] / values["S_tilde"] / 2)  # of the fitted hazard, against the true one
    panels = steepness * ((failed - surviving) / 3 + np.arcsinh(failed - surviving))
    edges = np.interp(np.linspace(panels[0], panels[-1], math.ceil(np.ptp(panels)) + 1), panels, x)
    # A weakly penalised hazard turns up sharply at the end of follow-up.
    return np.concatenate([edges[:-1], end - (end - edges[-2]) / 2.0 ** np.arange(1, 8), [end]])
