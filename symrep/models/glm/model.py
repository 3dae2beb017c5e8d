"""The generalised linear model's options, parameters and results."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.export.screening import Screen
from symrep.models.glm import allowance as bias
from symrep.models.glm import correlated
from symrep.models.glm.choices import LASSO, LOSS_PARAMETERS, LOSSES, NEEDS_RIDGE, PARAMETERS, RIDGE, Choices
from symrep.models.glm.features import check_features
from symrep.models.glm.limits import OVERSHOOT, Limits
from symrep.models.glm.observed import Observed
from symrep.models.glm.results import RATES, RESULTS
from symrep.models.glm.vanishing.limit import VanishingPenalty, is_vanishing
from symrep.models.glm.vanishing.regimes import Parts
from symrep.models.regression.finite_size import nearby_alphas
from symrep.models.regression.population import Population
from symrep.models.regression.sampled.theory import SampledTheory
from symrep.models.regression.teacher import CLASSES, NOISES, TEACHERS, Teacher, short_form
from symrep.parameters import (
    LIMIT,
    Columns,
    Parameter,
    Record,
    as_number,
    distinct_points,
    holds_limit,
    refuse_collisions,
)
from symrep.study.declaration import Declaration
from symrep.study.distributions.quantity import Quantity
from symrep.study.solve import Settings
from symrep.tables import records
from symrep.theory import Theory

if TYPE_CHECKING:
    from symrep.presentation.derivation import Step
    from symrep.symbolic.system import System


class GLM(Choices):
    """Penalised M-estimation with n/p = alpha: the error of any loss and any separable penalty.

    The estimate minimises sum_i loss(y_i, u_i) + sum_j penalty(b_j), where u = X b/sqrt(p) for Gaussian
    rows X. A teacher draws y from the true field h = X b0/sqrt(p) + h0.

    Args:
        loss: a name in `LOSSES`, or a formula in `y` and `u`.
        penalty: a formula in `b`; 0 for none.
        teacher: "linear" for y = h + noise; "logistic" or "probit" for y = +-1; "poisson" for counts; or
            any law in `h`, such as "Normal(tanh(h), sigma)".
        noise: the linear teacher's: "gaussian", "mixture", "laplace" or "student".
        spectrum: the eigenvalues of the rows' covariance, or the matrix, or a file of either. Unequal ones
            need a ridge penalty.
        intercept: whether to fit an unpenalised intercept.
        prior: the law of a true coefficient, in place of `S` and `sparsity`.
        bounds: the least and the greatest value that a coefficient may have.
        observe: name -> a formula in `b` and `b0`, or in a fitted row's `y` and `u`, whose mean is a further result.
        data: "clusters", for rows y b0/sqrt(p) + N(0, I) with y = 1 in a `share` of them, and else -1;
            or "features", for a fit to `width` random features for each of the teacher's inputs.
        activation: for features, "relu" or a formula in `x`.
        covariance: the matrix or a file of it, for any convex loss and penalty. The theory is then sampled.
        group: the size of the blocks of coefficients. The penalty's `b` is then the length of a block.
        classes: their number, which gives a `Multiclass` model instead.
    """

    def __new__(cls, /, *in_order: Any, **by_name: Any) -> Any:
        given = dict(zip(cls.declared_options, in_order, strict=False)) | by_name
        if given.get("classes") is None:
            if "softmax" in (x for x in (given.get("loss"), given.get("teacher")) if isinstance(x, str)):
                raise InputError("softmax needs the number of classes, as in --classes 3")
            return super().__new__(cls)
        from symrep.models.glm.classes.model import Multiclass

        return Multiclass.of_glm(given, cls.declared_options)

    @staticmethod
    def system(
        loss: Formula,
        bounded_penalty: Formula,
        teacher: Teacher,
        population: Population,
        observed: tuple[Observed, ...],
    ) -> System:
        from symrep.models.glm import energy

        is_aligned = _may_be_aligned(teacher, population)
        return energy.system(
            loss, bounded_penalty, teacher, population, observed, is_aligned, guards_underflow=True
        )

    @property
    def _parts(self) -> tuple[Formula, Formula, Teacher, Population, tuple[Observed, ...]]:
        return self.loss, self.bounded_penalty, self.teacher, self.population, self.observed

    @functools.cached_property
    def printed_system(self) -> System:
        from symrep.models.glm import energy

        if self.covariance:
            return self.stated_system
        if self.loss.is_kinked and self.bounded_penalty.is_kinked:
            return energy.system(*self._parts, _may_be_aligned(self.teacher, self.population))
        return self.theory.system

    @property
    def stated_system(self) -> System:
        from symrep.models.glm.stated import StatedModel, with_covariance

        return (
            with_covariance(self.covariance, *self._parts)
            if self.covariance
            else StatedModel(*self._parts).system
        )

    def stated_at(self, values: Mapping[str, Any]) -> Declaration:
        from symrep.models.glm.vanishing.stated import stated_limit

        return stated_limit(self, self.vanishing, values) if holds_limit(values.get("lam")) else self

    def as_stated(self, record: Record) -> Record:
        if record.get("lam") != LIMIT or record["status"] != "ok":
            return record
        return self.vanishing.as_stated({x: record[x] for x in self.parameters if x in record}, record)

    def steps(self) -> Sequence[Step]:
        from symrep.models.glm.stated import StatedModel
        from symrep.models.glm.steps import steps

        self.refuse_steps()
        return steps(StatedModel(*self._parts))

    @functools.cached_property
    def takes(self) -> list[Parameter]:
        of_loss = [parameter for name, parameter in LOSS_PARAMETERS.items() if name == self.options["loss"]]
        laws = {self.population.prior: self.population.parameters, self.teacher.law: self.teacher.parameters}
        stated = self.with_laws([*PARAMETERS, *of_loss], laws)
        known = {
            *(x.name for x in stated if not x.in_formula),
            *self.loss.parameters,
            *self.penalty.parameters,
            *(self.activation.parameters if self.activation else ()),
        }
        further = {
            name: own.name for own in self.observed for name in own.formula.parameters if name not in known
        }
        refuse_collisions(further, ["h"], "an observed formula")
        stated = [x for x in stated if x.name not in further]
        return stated + [Parameter(name, f"a parameter of {user}") for name, user in further.items()]

    @functools.cached_property
    def reports(self) -> dict[str, str]:
        penalty = self.bounded_penalty
        is_reported = {
            "test_error": self.teacher.law.is_binary,
            **dict.fromkeys(CLASSES, self.teacher.is_clustered),
            "nonzero": penalty.is_kinked,
            **dict.fromkeys(RATES, penalty.is_kinked and penalty.traits(self.typical_penalty).selects),
            "intercept": self.has_intercept,
            **dict.fromkeys(["m_A", "q_A"], self.has_spectrum or bool(self.activation)),
            **dict.fromkeys(["m", "slope", "scatter", "mse"], not self.activation),
        }
        usual = {name: meaning for name, meaning in RESULTS.items() if is_reported.get(name, True)}
        refuse_collisions((own.name for own in self.observed), [*RESULTS, "S"], "an observed mean")
        return (
            self.size_result | usual | {own.name: f"the mean of {own.formula.text}" for own in self.observed}
        )

    @functools.cached_property
    def headline(self) -> list[str]:
        error = "test_error" if self.teacher.law.is_binary else "test_loss" if self.activation else "mse"
        return [error, *["intercept"] * self.has_intercept]

    @functools.cached_property
    def plotted(self) -> tuple[str, ...]:
        if not self.data:
            return Choices.plotted
        return (*self.headline[:1], *(["train_loss"] if self.activation else CLASSES))

    @functools.cached_property
    def reserved(self) -> tuple[str, ...]:
        return ("kappa1", "kappa2") * bool(self.activation)

    @functools.cached_property
    def limits(self) -> Limits:
        return Limits(
            self.loss,
            self.bounded_penalty,
            self.teacher,
            self.population,
            self.spectrum,
            self._general,
            is_always_convex_loss=self.is_named_loss,
        )

    @functools.cached_property
    def _sampled(self) -> SampledTheory:
        observed = {own.name: own.formula for own in self.observed if not own.is_of_rows}
        rows = correlated.rows(self.loss, self.teacher, self.observed)
        return self.sampled_theory(rows, self.bounded_penalty, observed)

    def uncorrelated(self, variance: float) -> Self:
        return self.with_options(covariance=None, spectrum=[variance], observe=None)

    @functools.cached_property
    def vanishing(self) -> VanishingPenalty:
        return VanishingPenalty(Parts(*self._parts), self.spectrum, self.limits, self._is_aligned)

    @property
    def _is_aligned(self) -> bool:
        """Whether m > 0. A typed loss may reward the wrong sign of u, but one of y - u has mh = Vh > 0."""
        keeps_sign = self.is_named_loss or (self.teacher.law.is_additive and self.loss.is_of_residual)
        return keeps_sign and _may_be_aligned(self.teacher, self.population)

    @functools.cached_property
    def _general(self) -> Theory:
        """Slower, and so kept for the points that the usual theory cannot solve and for non-convex ones."""
        return Theory.of("symrep.models.glm.energy:general_system", *self._parts, self._is_aligned)

    def check_points(self, points: Columns) -> None:
        if self.group:
            self._check_groups(points)
        if np.any(is_vanishing(points)):
            if self.covariance:
                raise InputError(
                    "lam=0+ is not covered with --covariance: under a ridge, give it as --spectrum"
                )
            points = self.vanishing.checked(points)
        super().check_points(points)
        if not self.teacher.law.is_short_form:
            self.limits.check_teacher(points)
        if self.covariance and not self.is_named_loss:
            correlated.check_convex_loss(self.loss, self.limits, points)
        if self.activation:
            check_features(self.activation, self.penalty, points)
        if self.spectrum[0] != self.spectrum[-1] or self.activation:
            given = distinct_points(points, self.penalty.parameters)
            if any(self.penalty.traits(values).ridge_curvature is None for values in given):
                raise InputError(NEEDS_RIDGE) if self.activation else self.needs_ridge()

    def _check_groups(self, points: Columns) -> None:
        if np.any(is_vanishing(points)):
            raise InputError("lam=0+ is not covered with --group")
        if np.any(points.get("p", 0) % self.group):
            raise InputError(f"p must be a multiple of the group's size, {self.group}")
        for values in distinct_points(points, self.penalty.parameters):
            traits = self.bounded_penalty.traits(values)
            if not traits.is_convex or (traits.has_flat and not traits.is_linear):
                raise InputError(
                    "with --group the penalty must be convex and rise strictly with the length b, "
                    + f"unlike {self.penalty.text}"
                    + "".join(f", {name}={x:g}" for name, x in values.items()).replace(",", " at", 1)
                )

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        solve = functools.partial(self.theory.solve, tables=self.tables, start=settings.start)
        names = [*self.results, "free_energy", "residual", "error"]
        predict = functools.partial(self.limits.predict, solve=solve, names=names, start=settings.start)
        if self.covariance:
            table = self._sampled.predict(points, settings, self.results)
        elif np.any(is_vanishing(points)):
            table = self.vanishing.predict(points, names, predict, settings.start)
        else:
            table = predict(points)
        for own in self.observed:
            for row in np.flatnonzero(~np.isfinite(table[own.name]) & np.isfinite(table["q"])):
                if table["status"][row] == "ok":
                    table["status"][row] = f"not resolved: no finite mean of {own.formula.text} was found"
        return table

    def is_convex(self, points: Columns) -> bool:
        return all(is_vanishing(x) or self.limits.is_convex(x) for x in records.rows(points))

    def branching(self, points: Columns) -> Theory | None:
        return None if self.is_convex(points) else self._general

    def objections(self, table: Mapping[str, np.ndarray]) -> list[str]:
        return [self.limits.objection(solution) for solution in records.rows(dict(table))]

    def nearness(self, point: Record, result: str, target: float) -> float | None:
        return self.vanishing.nearness_to_recovery(point, result, target) if is_vanishing(point) else None

    def bayes_limit(self) -> Declaration:
        from symrep.models.bayes.model import Bayes

        if self.data or self.has_spectrum or self.has_intercept or self.group:
            raise InputError(
                "the Bayes limit is known only for independent Gaussian covariates, with no intercept or groups"
            )
        return Bayes(self.options["teacher"], self.noise, self.options["prior"])

    def screen(self) -> Screen:
        self.refuse_export()
        is_regular = self.is_named_loss and self.penalty.text in (RIDGE, LASSO, "0") and not self.bounds
        return self.limits.screen(may_be_irregular=not is_regular)._replace(
            results=[x for x in self.theory.results if x in self.results or x not in RATES]
        )

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        from symrep.models.glm.simulation import trial

        measured = trial(self, point, rng)
        return {
            name: value for name, value in measured.items() if name in self.results or name not in RESULTS
        }

    def quantities(self, record: Record) -> Mapping[str, Quantity]:
        from symrep.models.glm.quantities import quantities

        return quantities(self, record, self.covariance and self._sampled)

    def measure_quantities(self, point: Record, rng: np.random.Generator) -> Mapping[str, np.ndarray]:
        from symrep.models.glm.quantities import measured

        return measured(self, point, rng)

    def may_be_binary(self, result: str) -> bool:
        return result not in RATES

    def counts(self, point: Record) -> list[float]:
        return [point["alpha"] * point["p"]]

    def memory(self, point: Record) -> float:
        from symrep.models.glm.simulation import memory

        return memory(self, point)

    def allowance(self, record: Record) -> Mapping[str, float]:
        values = {name: record[name] for name in self.parameters} | {"alpha": nearby_alphas(record)}
        record = {name: as_number(value) for name, value in record.items()}
        nearby = self.predict(self.points(values), Settings.checked())
        results, sparsity = {name: nearby[name] for name in self.results}, self.population.sparsity(record)
        allowed = bias.allowance(record, results, self.bounded_penalty, sparsity)
        if self.has_intercept and record["Vh"] and not self.covariance:
            for name, shift in bias.of_intercepts_noise(record, self.theory, self.tables).items():
                allowed[name] += shift
        unjudged = bias.heavy_tailed_losses(record, self.loss, self.limits.problem(record))
        return self.with_uneven_signal(allowed | dict.fromkeys(unjudged, np.inf), record)

    def scales(self, record: Record) -> Mapping[str, float]:
        return bias.scales(self.limits.problem(record), is_additive=self.teacher.law.is_additive)


def _may_be_aligned(teacher: Teacher, population: Population) -> bool:
    """Whether y rises with h and the true coefficients have a mean of 0, so that a usual loss gives m > 0."""
    is_usual = population.prior.is_short_form and not population.activation  # an even one leaves m = 0
    return is_usual and (teacher.law.is_short_form or teacher.law.is_additive)


def shipped() -> dict[str, Any]:
    """What `generated/glm/` holds: each named loss with its usual teachers under ridge, and a few other choices."""
    teachers: dict[str, tuple[str, ...]] = dict.fromkeys(["logistic", "hinge"], ("logistic", "probit"))
    teachers |= {"exponential": ("logistic",), "poisson": ("poisson",)}
    penalties = {"ridge": RIDGE, "lasso": LASSO, "unpenalised": "0"}
    choices = [
        (loss, "ridge", teacher, "gaussian") for loss in LOSSES for teacher in teachers.get(loss, ["linear"])
    ]
    choices += [
        ("square", "lasso", "linear", "gaussian"),
        ("logistic", "unpenalised", "logistic", "gaussian"),
        ("huber", "ridge", "linear", "mixture"),
    ]
    items: dict[str, Any] = {"probes/overshoot": OVERSHOOT}
    for loss, penalty, teacher, noise in choices:
        model, data = GLM(loss, penalties[penalty], teacher, noise), noise if teacher == "linear" else teacher
        items[f"{loss}_{penalty}" + f"_{data}" * (data not in ("gaussian", loss))] = model.theory
        items[f"formulas/{loss}"], items[f"formulas/{penalty}"] = model.loss, model.penalty
        items[f"probes/signs_{data}"] = model.limits.probes["signs"].kernel
    items |= {f"teachers/{name}": short_form(name) for name in NOISES | TEACHERS}
    return items
