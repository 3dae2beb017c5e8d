"""The generalised linear model's options, parameters and results."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel
from symrep.errors import InputError
from symrep.export.screening import Screen, ScreenedTheory
from symrep.models.glm.limits import OVERSHOOT, Limits
from symrep.models.glm.refusals import LONGEST_PROX_STEP
from symrep.models.regression import spectrum as spectra
from symrep.models.regression.teacher import NOISES, TEACHERS, Teacher
from symrep.numeric.rows import apply
from symrep.parameters import Columns, Option, Parameter, Record, size, unknown
from symrep.study import records
from symrep.study.model import Model
from symrep.theory import Theory

if TYPE_CHECKING:
    from symrep.compiler.kernels import Tables
    from symrep.study.solve import Settings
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


class GLM(Model):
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

    name = "glm"
    plotted = ("slope", "scatter", "mse")
    command_options = (
        Option("loss", f"{', '.join(LOSSES)}, or a formula in y and u (default: square)"),
        Option("penalty", f"a formula in b, or 0 for none (default: {RIDGE})"),
        Option("teacher", "how y arises from the true field (default: linear)", TEACHERS),
        Option("noise", "the linear teacher's noise (default: gaussian)", NOISES),
        spectra.OPTION,
        Option("intercept", "fit an unpenalised intercept; the true one is h0", switch=True),
    )

    def __init__(
        self,
        loss: Any = "square",
        penalty: Any = RIDGE,
        teacher: str = "linear",
        noise: str = "gaussian",
        spectrum: Any = None,
        intercept: bool = False,
    ) -> None:
        self.teacher, self.has_intercept = _teacher(teacher, noise, bool(intercept)), bool(intercept)
        loss_name = loss.strip().lower() if isinstance(loss, str) and loss.strip().lower() in LOSSES else None
        if loss_name == "hinge" and teacher == "linear":
            raise InputError("the hinge loss needs labels of +-1: choose the logistic or probit teacher")
        self.loss = Formula(LOSSES[loss_name] if loss_name else loss, variable="u", given="y")
        self.penalty = Formula(0 if penalty is None else penalty, variable="b")
        _check_variables(self.loss, self.penalty)
        self.spectrum = np.ones(1) if spectrum is None else spectra.read_spectrum(spectrum)
        if np.ptp(self.spectrum) and not self.penalty.is_quadratic:
            raise InputError(self._needs_ridge)

        has_spectrum = bool((self.spectrum != 1).any())
        arguments = (self.loss, self.penalty, self.teacher, has_spectrum)
        words = [
            teacher,
            noise * (teacher == "linear"),
            "spectrum" * has_spectrum,
            "intercept" * bool(intercept),
        ]
        key = f"glm {self.loss.text}; {self.penalty.text}; {' '.join(filter(None, words))}"
        is_reported = {
            "test_error": self.teacher.is_binary,
            "nonzero": self.penalty.is_kinked,
            "intercept": self.has_intercept,
            "m_A": has_spectrum,
            "q_A": has_spectrum,
        }
        # A typed loss may reward the wrong sign of u, or neither. One of y - u has mh = Vh, which is positive.
        is_aligned = bool(loss_name) or (teacher == "linear" and self.loss.is_of_residual)
        # Slower, and so kept for the points that the usual theory cannot solve and for non-convex ones.
        self._general = _Theory(
            f"{key}; general {'aligned' * is_aligned}", self._screen, *arguments, is_aligned, True
        )
        self.limits = Limits(
            self.loss, self.penalty, self.teacher, self.spectrum, self._general, bool(loss_name)
        )
        self._is_usual = bool(loss_name) and self.penalty.text in (RIDGE, LASSO, "0")
        super().__init__(
            _Theory(key, self._screen, *arguments, True, False),
            parameters=[
                *_PARAMETERS,
                *self.teacher.parameters,
                *(parameter for name, parameter in _LOSS_PARAMETERS.items() if name == loss_name),
            ],
            results={name: meaning for name, meaning in _RESULTS.items() if is_reported.get(name, True)},
            headline=["test_error" if self.teacher.is_binary else "mse", *["intercept"] * self.has_intercept],
            formulas={"loss": self.loss, "penalty": self.penalty},
            tables={"spectrum": self.spectrum},
            options={
                "loss": loss_name or self.loss.text,
                "penalty": self.penalty.text,
                "teacher": teacher,
                "noise": noise,
                "spectrum": None if spectrum is None else self.spectrum.tolist(),
                "intercept": self.has_intercept,
            },
        )

    @property
    def _needs_ridge(self) -> str:
        return (
            f"unequal eigenvalues are covered only for a ridge penalty like {RIDGE}, not {self.penalty.text}"
        )

    def check_points(self, points: Columns) -> None:
        if self.spectrum[0] != self.spectrum[-1]:
            given = records.rows({name: points[name] for name in self.penalty.parameters}) or [{}]
            if any(apply(self.penalty.jet(values), 0.0)[1] != 0 for values in given):
                raise InputError(self._needs_ridge)

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        if self.limits.are_out_of_reach(points):
            return self._convex(points, settings, has_slack=False)
        rows, names = records.rows(points), [*self.results, "free_energy", "residual", "error"]
        table: dict[str, Any] = dict(zip(names, np.full((len(names), size(points)), np.nan), strict=True))
        with np.errstate(all="ignore"):
            status = np.array([self.limits.obstacle(point) or "" for point in rows], dtype=object)
            convex = (status == "") & [self.limits.is_convex(point) for point in rows]
            if convex.any():
                solved = self._convex(
                    {name: x[convex] for name, x in points.items()}, settings, has_slack=True
                )
                status[convex] = solved["status"]
                for name in names:
                    table[name][convex] = solved[name]
            for row in np.flatnonzero(status == "").tolist():
                solution, status[row] = self.limits.solve_non_convex(rows[row], settings.start)
                for name in names if status[row] == "ok" else ():
                    table[name][row] = solution[name]
        return table | {"status": status.tolist()}

    def _convex(self, points: Columns, settings: Settings, has_slack: bool) -> dict[str, Any]:
        """Solves the points together. Unless the penalty `has_slack`, one with a usual solution needs no verdict."""
        solved = super().predict(points, settings)
        is_usual = (solved["V"] < LONGEST_PROX_STEP) & (solved["Vh"] > 0) & (solved["scatter"] >= 0)
        for row in range(size(points)) if has_slack else np.flatnonzero(~is_usual).tolist():
            point = {name: float(column[row]) for name, column in points.items()}
            solution = {name: column[row] for name, column in solved.items()}
            if np.isnan(solution["scatter"]):  # unsolved, or lost to rounding
                again = self._general.solve(point, tables=self.tables, start=settings.start)
                if again["status"] == ["ok"]:
                    solution = {name: column[0] for name, column in again.items()}
            with np.errstate(all="ignore"):
                status = self.limits.convex_verdict(point, solution)
            for name, column in solved.items():
                column[row] = status if name == "status" else solution[name] if status == "ok" else np.nan
        return solved

    def _screen(self, tables: Tables) -> Screen:
        return self.limits.screen(self._is_usual)

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        from symrep.models.glm.simulation import trial

        measured = trial(self, point, rng)
        return {name: measured[name] for name in self.results if name in measured}

    def memory(self, point: Record) -> float:
        from symrep.models.glm.simulation import sample_size

        n, p = sample_size(point), point["p"]
        return 8 * (4 * n * p + 2 * min(2 * n, p) ** 2)

    def allowance(self, record: Record) -> Mapping[str, float]:
        from symrep.models.glm.allowance import allowance

        return allowance(self, record)

    def scales(self, record: Record) -> Mapping[str, float]:
        from symrep.models.glm.allowance import scales

        return scales(self, record)


def _teacher(kind: str, noise: str, has_intercept: bool) -> Teacher:
    for role, name, known in (("teacher", kind, TEACHERS), ("noise", noise, NOISES)):
        if name not in known:
            raise InputError(unknown(role, str(name), known))
    if kind != "linear" and noise != "gaussian":
        raise InputError(f"{noise} noise is for the linear teacher, not the {kind} one")
    return Teacher(kind, noise, has_intercept)


def _check_variables(loss: Formula, penalty: Formula) -> None:
    if loss.parameters == (loss.text,):
        raise InputError(unknown("loss name", loss.text, LOSSES) + "; or give a formula in y and u")
    for variable, meaning in (("u", "the fitted field"), ("y", "the response")):
        if not loss.depends_on(variable):
            raise InputError(f"the loss {loss.text} does not depend on {variable}, {meaning}")
    if penalty.parameters and not penalty.depends_on("b"):
        raise InputError(f"the penalty {penalty.text} does not depend on b: write it like {RIDGE} or {LASSO}")
    if loss.depends_on("b") or penalty.depends_on("u") or penalty.depends_on("y"):
        raise InputError(
            "the loss is a formula in y and u, and the penalty in b: neither may use the other's"
        )


class _Theory(ScreenedTheory):
    """Compiled with a guard against underflow, which the equations that users see leave out."""

    def __init__(self, key: str, screen: Callable[[Tables], Screen], *arguments: Any) -> None:
        self._arguments = arguments
        super().__init__(key, functools.partial(_system, *arguments), screen)

    def _compiled_system(self) -> System:
        return _system(*self._arguments, True)


def _system(*arguments: Any) -> System:
    from symrep.models.glm.energy import system

    return system(*arguments)


def shipped() -> Iterable[Theory | RowKernel | Formula]:
    """Each named loss with its usual teachers under ridge, and the commonest other choices."""
    teachers = dict.fromkeys(["logistic", "hinge"], ("logistic", "probit"))
    usual = {"exponential": ("logistic",), "poisson": ("poisson",), **teachers}
    models = [GLM(loss, RIDGE, teacher) for loss in LOSSES for teacher in usual.get(loss, ["linear"])]
    models += [GLM("square", LASSO), GLM("logistic", "0", "logistic"), GLM("huber", noise="mixture")]
    for model in models:
        yield from (model.theory, model.loss, model.penalty)
    yield from {model.teacher: model.limits.probes["signs"].kernel for model in models}.values()
    yield OVERSHOOT
