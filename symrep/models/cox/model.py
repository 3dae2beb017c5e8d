"""The Cox model's options, parameters and results."""

from __future__ import annotations

import contextlib
import copy
import functools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.export.screening import Screen
from symrep.models.cox import correlated, planning
from symrep.models.cox.functional import ROW_KERNEL, Functional
from symrep.models.cox.laws import NO_CENSORING, compiled_laws
from symrep.models.cox.refusals import BEFORE_SOLVING, SINGULAR_COVARIANCE, TOO_FEW_ROWS
from symrep.models.cox.residuals import residual, theory_point
from symrep.models.cox.screen import exact_screen, variational_screen
from symrep.models.regression.family import COVARIANCE, SPECTRUM, Regression
from symrep.models.regression.planted import PRIOR
from symrep.models.regression.population import RATES, SLAB, SPIKE_AND_SLAB, Population
from symrep.models.regression.quantities import coefficient
from symrep.models.regression.sampled.theory import SampledTheory
from symrep.parameters import Columns, Parameter, Record, signed, size
from symrep.study.distributions.quantity import Quantity
from symrep.study.options import FormulaOption, Option
from symrep.theory import Theory

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from symrep.models.cox.energy import Outcome
    from symrep.presentation.derivation import Step
    from symrep.study.solve import Settings
    from symrep.symbolic.system import System

RIDGE, LASSO = "eta*b**2", "lam*Abs(b)"
HAZARDS = ("exact", "variational")
_FIGURE_DEPTH = math.log(
    50
)  # the log odds of failure, either side of the bulk, that the hazard's figure shows

_PARAMETERS = (
    Parameter("zeta", "covariates per row, p/N", above=0, typical=0.3),
    Parameter("eta", "the ridge strength", at_least=0, in_formula=True, typical=0.2),
    Parameter("lam", "the lasso strength", at_least=0, in_formula=True, typical=0.5),
    Parameter("shape", "time enters as t**shape, the usual law's cumulative hazard", above=0, default=1.0),
    Parameter("t_max", "rows are censored at a time uniform on [0, t_max]", above=0, optional=True),
    Parameter("t_end", "the study ends at this time", above=0, optional=True),
    Parameter("t", "a time at which to report the cumulative hazards", above=0, optional=True),
    Parameter("p", "the number of covariates", at_least=2, whole=True, simulation=True),
)
_RESULTS = {
    "w": "the fitted predictor's part along the true one",
    "v": "the fitted predictor's noise",
    "u2": "how far a row moves its own predictor",
    "g": "the curvature that a coefficient feels",
    "f": "minus the variance of the noise on a coefficient",
    "m": "the gain of a true coefficient",
    "S_tilde": "the standard deviation of the true predictor",
    "kappa": "the inflation of the predictor, w/S_tilde",
    "slope": "the slope of fitted against true coefficients",
    "scatter": "the length of the coefficients' departure from that line",
    "mse": "the squared error of the coefficient vector",
    "censored": "the share of rows that are censored",
    "k": "the factor in the fitted hazard k (t**shape)**rho",
    "rho": "the power in the fitted hazard k (t**shape)**rho",
    "nonzero": "the share of fitted coefficients that are not 0",
    "tpr": "the share of true coefficients that are selected",
    "fpr": "the share of null coefficients that are selected",
    "fdp": "the share of selected coefficients that are null",
    "Lambda0": "the true cumulative baseline hazard at t",
    "Lambda": "the fitted cumulative baseline hazard at t",
}


class Cox(Regression):
    """Penalised Cox regression with p/N = zeta: how inflated and how noisy its coefficients are.

    The estimate minimises -logPL(X b/sqrt(p)) + sum_j penalty(b_j), over Gaussian rows X.

    Args:
        penalty: a convex formula in `b`.
        hazard: "exact" solves for the whole fitted hazard. "variational" takes it to be k (t**shape)**rho,
            which is several per cent off and allows no censoring.
        spectrum: the eigenvalues of the rows' covariance, or the matrix, or a file of either. Unequal ones
            need a ridge penalty.
        prior: the law of a true coefficient, in place of `S` and `sparsity`.
        covariance: the matrix or a file of it, for any convex penalty. The theory is then sampled.
    """

    penalty = FormulaOption(f"a convex formula in b (default: {RIDGE})", RIDGE, variable="b")
    hazard = Option(
        "the whole fitted hazard, or the ansatz k (t**shape)**rho (default: exact)", "exact", choices=HAZARDS
    )
    given_spectrum = SPECTRUM
    given_prior = PRIOR
    covariance = COVARIANCE

    outcome: Outcome | None = None  # a subclass may state another law of the data than `energy.Outcome()`

    reserved = ("active", "z", "z0", "log_k")
    headline = ("mse", "slope")
    plotted: Any = ("power", *Regression.plotted)
    floors = ("power",)
    is_stated_with_power = False

    @staticmethod
    def system(hazard: str, penalty: Formula, population: Population, outcome: Outcome | None) -> System:
        from symrep.models.cox import energy

        return energy.system(hazard, penalty, population, outcome)

    @functools.cached_property
    def theory(self) -> Theory:
        return self.functional if self.is_exact else super().theory

    @functools.cached_property
    def functional(self) -> Functional:
        """The exact theory, or for the variational hazard that theory with the log hazard confined to a line."""
        if type(self).system is not Cox.system:
            raise InputError(
                "the hazard's functional cannot follow a subclass's own `system`: state its `outcome`"
            )
        return Functional(self.penalty, self.population, self.outcome, is_straight=not self.is_exact)

    @functools.cached_property
    def _ridge(self) -> Functional:
        """The theory of the refits that `fit cox` makes."""
        return Functional(Formula(RIDGE, "b"), Population(), self.outcome, is_straight=False)

    @functools.cached_property
    def _plans(self) -> bool:
        """Whether N, effect and power are a study's. A user's formula or law may have its own use for those names."""
        own = {*self.penalty.parameters, *compiled_laws(self.outcome).parameters}
        return own.union(x.name for x in self.population.parameters).isdisjoint({"N", "effect", "power"})

    def _with_zeta(self, point: Mapping[str, Any]) -> dict[str, Any]:
        return planning.with_zeta(point) if self._plans else dict(point)

    def _has_effect(self, names: Collection[str]) -> bool:
        return "effect" in names and self._plans

    @functools.cached_property
    def _sampled(self) -> SampledTheory:
        return self.sampled_theory(correlated.rows(self.outcome, not self.is_exact), self.penalty, {})

    @functools.cached_property
    def takes(self) -> Sequence[Parameter]:
        of_laws = compiled_laws(self.outcome).parameters
        usual = [x for x in _PARAMETERS if x.name in of_laws or x.name not in NO_CENSORING]
        described = {
            parameter.name for parameter in [*usual, *self.population.parameters] if not parameter.in_formula
        }
        usual += [
            signed(x, "a parameter of the outcome's law", of_laws[x]) for x in of_laws if x not in described
        ]
        if self._plans:
            usual = [replace(x, stand_in="N") if x.name == "zeta" else x for x in usual]
            usual += planning.PARAMETERS
        return self.with_laws(usual, {self.population.prior: self.population.parameters})

    @functools.cached_property
    def reports(self) -> dict[str, str]:
        absent = ("k", "rho") * self.is_exact + RATES * (not self.penalty.is_kinked)
        absent += ("nonzero", "fdp") * (not self.covariance)
        usual = {name: meaning for name, meaning in _RESULTS.items() if name not in absent}
        return (planning.RESULTS if self._plans else {}) | self.size_result | usual

    @property
    def is_exact(self) -> bool:
        return self.hazard == "exact"

    @functools.cached_property
    def _selects(self) -> bool:
        return self.penalty.traits(self.typical_penalty).selects

    def points(self, values: Mapping[str, Any], simulating: bool = False) -> Columns:
        """A simulation is at a given zeta, so that its verdict can raise p and leave the theory as it is."""
        points = super().points(values, simulating)
        return self._with_zeta(points) if simulating else points

    def check_points(self, points: Columns) -> None:
        super().check_points(points)
        if not self.is_exact and points.keys() & {"t_max", "t_end"}:
            raise InputError("the variational hazard does not cover censoring: use the exact one")
        if not self.is_exact and not self.covariance:
            _ = self.theory.parameters  # deriving the ansatz checks that it suits the law
        self.check_convex_penalty(points)
        if np.ptp(self.spectrum) and any(
            self.penalty.traits(x).ridge_curvature is None for x in self.penalty_values(points)
        ):
            raise self.needs_ridge()
        if self._plans:
            planning.check_sizes(points)
        if self._has_effect(points):
            self._check_options_for_power()
            planning.ridge_strengths(points, self.penalty)
            planning.check_effect(points, self.population)
            planning.check_proportional_hazards(points, compiled_laws(self.outcome))

    def _check_options_for_power(self) -> None:
        if self.has_spectrum:
            raise InputError(planning.NEEDS_INDEPENDENT_COLUMNS)
        if not self.is_exact:
            raise InputError("the power needs the exact hazard, which is what fit cox estimates")

    def check_search(self, sought: Sequence[str], result: str, given: Collection[str]) -> None:
        if self._plans:
            planning.check_search({*sought}, result, {*sought, *given})

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        points, has_effect = self._with_zeta(points), self._has_effect(points)
        results = [name for name in self.results if name not in planning.RESULTS]
        if self.covariance:
            absent = RATES * (not self._selects) + ("Lambda0", "Lambda") * ("t" not in points)
            results = [name for name in results if name not in absent]
            return self._sampled.predict(points, settings, results, self._complete)
        names = [*results, "log_k", "log_Lambda", "free_energy", "residual", "error"]
        table: dict[str, Any] = dict(zip(names, np.full((len(names), size(points)), np.nan), strict=True))
        status = self._obstacles(points)
        if has_effect:
            status = np.where(status == "", planning.obstacles(points), status)

        def fill(rows: np.ndarray, theory: Theory, start: Mapping[str, float]) -> None:
            solved = theory.solve({name: x[rows] for name, x in points.items()}, self.tables, start)
            status[rows] = solved["status"]
            for name in solved.keys() & names:
                table[name][rows] = solved[name]

        feasible, start = status == "", settings.start
        if not self.is_exact:
            # Near zeta = 1 a weak penalty leaves the predictor so wide that it takes the functional's graded rule.
            # The 0.15 was set by trial, and only saves time: the functional takes whatever is left.
            if (rows := feasible & (abs(points["zeta"] - 1) > 0.15)).any():
                fill(rows, self.theory, start)
            start = {name: value for name, value in start.items() if name not in ("log_k", "rho")}
        if (rows := feasible & (status != "ok")).any():
            fill(rows, self.functional, start)
        self._complete(table, points)
        if has_effect:
            planning.add_power(
                table, status, points, planning.ridge_strengths(points, self.penalty), self._ridge
            )
        return table | {"status": status.tolist()}

    def is_convex(self, points: Columns) -> bool:
        return True

    def _obstacles(self, points: Columns) -> np.ndarray:
        """For each point, why it is known to have no estimate, or no text."""
        causes, is_singular = np.full(size(points), "", dtype=object), not self.spectrum.all()
        for row in np.flatnonzero(is_singular | (points["zeta"] >= 1)):
            if self.penalty.traits({name: points[name][row] for name in self.penalty.parameters}).is_linear:
                causes[row] = BEFORE_SOLVING[SINGULAR_COVARIANCE if is_singular else TOO_FEW_ROWS]
        return causes

    def _complete(self, table: dict[str, Any], points: Columns) -> None:
        """Add the results that follow from those solved for, and drop those that mean nothing here."""
        if self._selects:
            table["fpr"][points.get("sparsity", 0) == 1] = np.nan
        elif self.penalty.is_kinked:
            del table["tpr"], table["fpr"]
        if not self.is_exact:
            table["censored"] = np.where(np.isnan(table["w"]), np.nan, 0.0)
        with np.errstate(over="ignore"):
            if not self.is_exact:
                table["k"] = np.exp(table["log_k"])
            if "t" not in points:
                table.pop("Lambda0", None)
                table.pop("Lambda", None)
                return
            x = points["shape"] * np.log(points["t"])
            table["Lambda0"] = compiled_laws(self.outcome).baseline_hazard(points, x)
            table["Lambda"] = np.exp(
                table["log_Lambda"] if self.is_exact else table["log_k"] + table["rho"] * x
            )

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        from symrep.models.cox.simulation import trial

        axes = self.axes(point["p"])
        measured = trial(point, self.penalty, self.population, axes, compiled_laws(self.outcome), rng)
        absent = [name for name in RATES if not (self._selects and name in self.results)]
        return {name: value for name, value in measured.items() if name not in absent}

    def quantities(self, record: Record) -> Mapping[str, Quantity]:
        function, sampled = "symrep.models.cox.chances:of_coefficient", self.covariance and self._sampled
        record = self._with_zeta(record)
        found = {"coefficient": coefficient(function, self.penalty, self.population, record, sampled)}
        return found if sampled else found | {"residual": residual(self, compiled_laws(self.outcome), record)}

    def measure_quantities(self, point: Record, rng: np.random.Generator) -> Mapping[str, np.ndarray]:
        from symrep.models.cox.simulation import draw_and_fit

        parts = self.penalty, self.population, self.axes(point["p"]), compiled_laws(self.outcome)
        fitted = draw_and_fit(point, *parts, rng)
        excess = fitted.likelihood.at(
            fitted.design @ fitted.coefficients
        ).residual  # of expected over observed
        return {"coefficient": fitted.coefficients, "residual": -excess}

    def counts(self, point: Record) -> list[float]:
        return [point["p"] / point["zeta"]]

    def memory(self, point: Record) -> float:
        from symrep.models.cox.simulation import sample_size

        rows, p = sample_size(point), point["p"]
        return 8 * (3 * rows * p + 4 * min(rows, p) ** 2)

    def allowance(self, record: Record) -> Mapping[str, float]:
        from symrep.models.cox.simulation import allowance

        return self.with_uneven_signal(allowance(record, self.population, self.spectrum), record)

    def scales(self, record: Record) -> Mapping[str, float]:
        return {"slope": 0.05} if self.penalty.is_kinked else {}  # a lasso may select next to nothing

    def may_be_binary(self, result: str) -> bool:
        return False

    def remarks(self, record: Record) -> Sequence[str]:
        is_simulated = "residual" not in record or "agrees" in record
        if is_simulated and self._has_effect(record):
            return ["The power is not simulated here, and no other result depends on effect."]
        return ()

    def check_exportable(self, values: Mapping[str, Any]) -> None:
        if self._plans and any(values.get(x.name) is not None for x in planning.PARAMETERS):
            raise InputError("an exported solver takes zeta, and gives no power: use solve for N and effect")

    def screen(self) -> Screen:
        self.refuse_export()
        if not self.is_exact:
            return variational_screen(self.theory, self.penalty, self.population.prior, self.spectrum)
        absent = () if self._selects else ("tpr", "fpr")
        results = [name for name in self.functional.results if name not in absent]
        return exact_screen(
            self.functional,
            self.penalty,
            self.population.prior,
            self.spectrum,
            compiled_laws(self.outcome),
            results,
        )

    @property
    def stated_system(self) -> System:
        from symrep.models.cox import detection, energy

        stated = energy.stated_system(
            self.hazard, self.penalty, self.population, self.outcome, self.covariance
        )
        return detection.with_power(stated) if self.is_stated_with_power else stated

    def stated_at(self, values: Mapping[str, Any]) -> Cox:
        if not self._has_effect([name for name, given in values.items() if given is not None]):
            return self
        self._check_options_for_power()
        planning.ridge_strengths({x: np.array([y]) for x, y in self.typical_penalty.items()}, self.penalty)
        stated = copy.copy(self)
        stated.is_stated_with_power = True
        return stated

    @property
    def printed_system(self) -> System:
        return self.stated_system if self.covariance else super().printed_system

    def steps(self) -> Sequence[Step]:
        from symrep.models.cox.steps import steps

        self.refuse_steps()
        return steps(self.hazard, self.penalty, self.population, self.outcome)

    def portrait(self, point: Record) -> Figure:
        from symrep.models.cox.portrait import portrait, power_curve

        if self._has_effect(point):
            self.solve(**point)  # which raises its refusal, if there is one
            return power_curve(
                self.tabulate, {x: y for x, y in point.items() if y != self.parameters[x].default}
            )
        given = theory_point(self.parameters, self._with_zeta(point))
        solved = self.solve(**given)  # which raises its refusal, if there is one
        values = {name: column[0] for name, column in self.points(given).items()}
        alike = self.uncorrelated((solved["S_tilde"] / solved["S"]) ** 2) if self.covariance else self
        _, timeline = alike.functional.survey(values, alike.tables)
        bulk = min(timeline.log_odds[-1], 0)
        first, last = np.interp([bulk - _FIGURE_DEPTH, _FIGURE_DEPTH], timeline.log_odds, timeline.x)
        times = np.exp(np.linspace(first, last, 120, endpoint=False) / values["shape"])
        shown = {name: value for name, value in given.items() if value != self.parameters[name].default}
        return portrait(self.tabulate(**given, t=times), shown)


def shipped() -> dict[str, Any]:
    """What `generated/cox/` holds, by name."""
    items: dict[str, Any] = {
        "exact_rows": ROW_KERNEL,
        "power": planning.POWER_KERNEL,
        "slab": SLAB,
        "prior": SPIKE_AND_SLAB,
        **compiled_laws(None)._asdict(),
    }
    for name, penalty, spectrum in [
        ("ridge", RIDGE, None),
        ("ridge_spectrum", RIDGE, [1, 2]),
        ("lasso", LASSO, None),
        ("elastic_net", f"{RIDGE}+{LASSO}", None),
    ]:
        model = Cox(penalty, "variational", spectrum)
        items[f"formulas/{name}"] = model.penalty
        items[f"exact_{name}"] = model.functional
        with contextlib.suppress(InputError):  # the laws in energy.py may not suit the ansatz
            _ = model.theory.system
            items[f"variational_{name}"] = model.theory
    return items
