"""The generalised linear model's options, parameters and results."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.export.screening import Screen
from symrep.models.glm import allowance as bias
from symrep.models.glm.limits import OVERSHOOT, Limits
from symrep.models.regression.family import SPECTRUM, Regression
from symrep.models.regression.teacher import NOISES, TEACHERS, Teacher
from symrep.parameters import Columns, Parameter, Record
from symrep.study.options import FormulaOption, Option
from symrep.study.solve import Settings
from symrep.tables import records
from symrep.theory import Theory

if TYPE_CHECKING:
    from symrep.presentation.derivation import Step
    from symrep.symbolic.system import System

LOSSES = {
    "square": "(y - u)**2/2",
    "huber": "Piecewise(((y - u)**2/2, Abs(y - u) <= delta), (delta*Abs(y - u) - delta**2/2, True))",
    "absolute": "Abs(y - u)",
    "quantile": "Max(level*(y - u), (level - 1)*(y - u))",
    "logistic": "log(1 + exp(-y*u))",
    "hinge": "Max(0, 1 - y*u)",
    "exponential": "exp(-y*u)",
    "poisson": "exp(u) - y*u",
}
RIDGE, LASSO = "lam*b**2/2", "lam*Abs(b)"

_LOSS_PARAMETERS = {
    "huber": Parameter("delta", "the residual at which Huber's loss turns linear", above=0, in_formula=True),
    "quantile": Parameter("level", "the quantile to fit", above=0, below=1, in_formula=True, typical=0.5),
}
_PARAMETERS = (
    Parameter("alpha", "rows per coefficient, n/p", above=0, typical=4),
    Parameter("S", "the root mean square of the true coefficients", above=0),
    Parameter("lam", "the penalty's strength", at_least=0, in_formula=True, typical=0.5),
    Parameter("sparsity", "the share of true coefficients that are not 0", above=0, at_most=1, default=1.0),
    Parameter("p", "the number of coefficients", at_least=2, whole=True, simulation=True),
)
_RESULTS = {
    "m": "the overlap with the truth, b.b0/p",
    "q": "the mean square of the fitted coefficients, b.b/p",
    "V": "the step of the loss's proximal map",
    "slope": "the slope of fitted against true coefficients",
    "scatter": "the root mean square of the coefficients' departure from that line",
    "mse": "the mean squared error of the coefficients",
    "train_loss": "the mean loss on the fitted rows",
    "test_loss": "the mean loss on new rows",
    "test_error": "the share of new rows that are misclassified",
    "nonzero": "the share of fitted coefficients that are not 0",
    "intercept": "the fitted intercept",
    "stability": "at most 1 where the replica-symmetric solution is stable",
    "mh": "the gain of a true coefficient",
    "qh": "the variance of the noise on a coefficient",
    "Vh": "the curvature that a coefficient feels",
    "m_A": "the overlap weighted by the covariance, b.A.b0/p",
    "q_A": "the variance of the fitted field, b.A.b/p",
}


class GLM(Regression):
    """Penalised M-estimation with n/p = alpha: the error of any loss and any separable penalty.

    The estimate minimises sum_i loss(y_i, u_i) + sum_j penalty(b_j), where u = X b/sqrt(p) for Gaussian
    rows X. A teacher draws y from the true field h = X b0/sqrt(p) + h0.

    Args:
        loss: a name in `LOSSES`, or a formula in `y` and `u`.
        penalty: a formula in `b`; 0 for none.
        teacher: "linear" for y = h + noise; "logistic" or "probit" for y = +-1; "poisson" for counts.
        noise: the linear teacher's: "gaussian", "mixture", "laplace" or "student".
        spectrum: the eigenvalues of the rows' covariance, or the matrix, or a file of either. Unequal ones
            need a ridge penalty.
        intercept: whether to fit an unpenalised intercept.
    """

    loss = FormulaOption(
        f"{', '.join(LOSSES)}, or a formula in y and u (default: square)",
        "square",
        variable="u",
        given="y",
        names=LOSSES,
    )
    penalty = FormulaOption(f"a formula in b, or 0 for none (default: {RIDGE})", RIDGE, variable="b")
    teacher_kind = Option(
        "how y arises from the true field (default: linear)", "linear", choices=TEACHERS, name="teacher"
    )
    noise = Option("the linear teacher's noise (default: gaussian)", "gaussian", choices=NOISES)
    given_spectrum = SPECTRUM
    has_intercept = Option("fit an unpenalised intercept; the true one is h0", False, name="intercept")

    @staticmethod
    def system(loss: Formula, penalty: Formula, teacher: Teacher, has_spectrum: bool) -> System:
        from symrep.models.glm import energy

        return energy.system(loss, penalty, teacher, has_spectrum, guards_underflow=True)

    @functools.cached_property
    def printed_system(self) -> System:
        from symrep.models.glm import energy

        if self.loss.is_kinked and self.penalty.is_kinked:
            return energy.system(self.loss, self.penalty, self.teacher, self.has_spectrum)
        return self.theory.system

    @property
    def stated_system(self) -> System:
        from symrep.models.glm.stated import StatedModel

        return StatedModel(self.loss, self.penalty, self.teacher, self.has_spectrum).system

    def steps(self) -> Sequence[Step]:
        from symrep.models.glm.stated import StatedModel
        from symrep.models.glm.steps import steps

        return steps(StatedModel(self.loss, self.penalty, self.teacher, self.has_spectrum))

    @functools.cached_property
    def takes(self) -> list[Parameter]:
        of_loss = [parameter for name, parameter in _LOSS_PARAMETERS.items() if name == self.options["loss"]]
        return [*_PARAMETERS, *self.teacher.parameters, *of_loss]

    @functools.cached_property
    def reports(self) -> dict[str, str]:
        is_reported = {
            "test_error": self.teacher.is_binary,
            "nonzero": self.penalty.is_kinked,
            "intercept": self.has_intercept,
            "m_A": self.has_spectrum,
            "q_A": self.has_spectrum,
        }
        return {name: meaning for name, meaning in _RESULTS.items() if is_reported.get(name, True)}

    @functools.cached_property
    def headline(self) -> list[str]:
        return ["test_error" if self.teacher.is_binary else "mse", *["intercept"] * self.has_intercept]

    @functools.cached_property
    def teacher(self) -> Teacher:
        return Teacher(self.teacher_kind, self.noise, self.has_intercept)

    @functools.cached_property
    def limits(self) -> Limits:
        return Limits(
            self.loss,
            self.penalty,
            self.teacher,
            self.spectrum,
            self._general,
            is_always_convex_loss=self._is_named_loss,
        )

    @property
    def _is_named_loss(self) -> bool:
        return self.options["loss"] in LOSSES

    @functools.cached_property
    def _general(self) -> Theory:
        """Slower, and so kept for the points that the usual theory cannot solve and for non-convex ones."""
        # A typed loss may reward the wrong sign of u, or neither. One of y - u has mh = Vh, which is positive.
        is_aligned = self._is_named_loss or (self.teacher.kind == "linear" and self.loss.is_of_residual)
        return Theory.of(
            _general_system, self.loss, self.penalty, self.teacher, self.has_spectrum, is_aligned
        )

    def check_options(self) -> None:
        if self.teacher_kind != "linear" and self.noise != "gaussian":
            raise InputError(f"{self.noise} noise is for the linear teacher, not the {self.teacher_kind} one")
        if self.options["loss"] == "hinge" and self.teacher_kind == "linear":
            raise InputError("the hinge loss needs labels of +-1: choose the logistic or probit teacher")
        for variable, meaning in (("u", "the fitted field"), ("y", "the response")):
            if not self.loss.depends_on(variable):
                raise InputError(f"the loss {self.loss.text} does not depend on {variable}, {meaning}")
        if self.loss.depends_on("b") or self.penalty.depends_on("u") or self.penalty.depends_on("y"):
            raise InputError(
                "the loss is a formula in y and u, and the penalty in b: neither may use the other's"
            )
        super().check_options()

    def check_points(self, points: Columns) -> None:
        if self.spectrum[0] != self.spectrum[-1]:
            given = records.rows({name: points[name] for name in self.penalty.parameters}) or [{}]
            if any(self.penalty.traits(values).ridge_curvature is None for values in given):
                raise self.needs_ridge()

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        solve = functools.partial(self.theory.solve, tables=self.tables, start=settings.start)
        names = [*self.results, "free_energy", "residual", "error"]
        return self.limits.predict(points, solve, names, settings.start)

    def is_convex(self, points: Columns) -> bool:
        return all(map(self.limits.is_convex, records.rows(points)))

    def branching(self, points: Columns) -> Theory | None:
        return None if self.is_convex(points) else self._general

    def objections(self, table: Mapping[str, np.ndarray]) -> list[str]:
        return [self.limits.objection(solution) for solution in records.rows(dict(table))]

    def screen(self) -> Screen:
        is_regular = self._is_named_loss and self.penalty.text in (RIDGE, LASSO, "0")
        return self.limits.screen(may_be_irregular=not is_regular)._replace(results=self.theory.results)

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        from symrep.models.glm.simulation import trial

        measured = trial(self, point, rng)
        return {
            name: value for name, value in measured.items() if name in self.results or name not in _RESULTS
        }

    def counts(self, point: Record) -> list[float]:
        return [point["alpha"] * point["p"]]

    def memory(self, point: Record) -> float:
        from symrep.models.glm.simulation import sample_size

        n, p = sample_size(point), point["p"]
        return 8 * (4 * n * p + 2 * min(2 * n, p) ** 2)

    def allowance(self, record: Record) -> Mapping[str, float]:
        values = {name: record[name] for name in self.parameters} | {"alpha": bias.nearby_alphas(record)}
        nearby = self.predict(self.points(values), Settings.checked())
        allowed = bias.allowance(record, {name: nearby[name] for name in self.results}, self.penalty)
        unjudged = bias.heavy_tailed_losses(record, self.loss, self.teacher, self.spectrum)
        return allowed | dict.fromkeys(unjudged, np.inf)

    def scales(self, record: Record) -> Mapping[str, float]:
        return bias.scales(record, self.teacher, self.spectrum)


def _general_system(
    loss: Formula, penalty: Formula, teacher: Teacher, has_spectrum: bool, is_aligned: bool
) -> System:
    from symrep.models.glm import energy

    return energy.system(
        loss, penalty, teacher, has_spectrum, is_aligned, is_centred=True, guards_underflow=True
    )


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
    for teacher, noise in [
        *(("linear", noise) for noise in NOISES),
        *((kind, "gaussian") for kind in TEACHERS),
    ]:
        items[f"samplers/{noise if teacher == 'linear' else teacher}"] = Teacher(teacher, noise).sampler
    return items
