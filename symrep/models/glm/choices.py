"""What a user may choose: the options, the named losses, and the combinations that no theory here covers."""

import functools
import re
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.models.glm.observed import Observed, read_observed
from symrep.models.regression.family import COVARIANCE, SPECTRUM, Regression
from symrep.models.regression.planted import ALPHA, NOISE, PRIOR, SIZE, TEACHER, chosen_law
from symrep.models.regression.population import Population
from symrep.models.regression.teacher import Teacher, short_form
from symrep.numeric.traits import UNBOUNDED, Bounds
from symrep.parameters import Parameter, whole_number
from symrep.study.options import FormulaOption, Option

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

LOSS_PARAMETERS = {
    "huber": Parameter("delta", "the residual at which Huber's loss turns linear", above=0, in_formula=True),
    "quantile": Parameter("level", "the quantile to fit", above=0, below=1, in_formula=True, typical=0.5),
}
PARAMETERS = (
    ALPHA,
    Parameter(
        "lam",
        "the penalty's strength, or 0+ for the limit from above",
        at_least=0,
        in_formula=True,
        typical=0.5,
        takes_limit=True,
    ),
    SIZE,
)
MOST_CLASSES, LARGEST_GROUP = 10, 200
NEEDS_RIDGE = f"features are covered only for a ridge penalty like {RIDGE}"


def _read_bounds(given: Any) -> Bounds:
    words = given.strip("()[] ").replace("oo", "inf").split(",") if isinstance(given, str) else given
    try:
        low, high = (
            none if word is None else float(word) + 0.0 for word, none in zip(words, UNBOUNDED, strict=True)
        )
    except (TypeError, ValueError):
        raise ValueError("give LOW,HIGH, with inf or -inf for none, as in 0,inf") from None
    if not low < high:
        raise ValueError("the lower one must be below the upper one")
    return low, high


def _whole_up_to(name: str, least: int, most: int, given: Any) -> int:
    if (number := whole_number(name, given, least)) > most:
        raise InputError(f"{name} must be at most {most}, not {given}")
    return number


CLASS_COUNT = Option(
    "the number of classes, under a ridge. The loss is then softmax or square, and the teacher softmax. "
    "By default both are softmax",
    read=functools.partial(_whole_up_to, "classes", 2, MOST_CLASSES),
)


class Choices(Regression):
    """The options of `GLM`, and the parts of the model that they name."""

    loss = FormulaOption(
        f"{', '.join(LOSSES)}, or a formula in y and u (default: square)",
        "square",
        variable="u",
        given="y",
        names=LOSSES,
    )
    penalty = FormulaOption(f"a formula in b, or 0 for none (default: {RIDGE})", RIDGE, variable="b")
    given_teacher = TEACHER
    noise = NOISE
    given_spectrum = SPECTRUM
    has_intercept = Option("fit an unpenalised intercept; the true one is h0", False, name="intercept")
    given_prior = PRIOR
    bounds = Option("LOW,HIGH for every coefficient; inf or -inf for none", read=_read_bounds)
    observe = Option(
        "NAME=FORMULA: also report its mean, over b and b0 or over a fitted row's y and u; may be repeated",
        read=read_observed,
        repeats=True,
    )
    data = Option("the rows, if they are not Gaussian", choices=["clusters", "features"])
    activation = FormulaOption(
        "for features: relu, or a formula in x", None, variable="x", names={"relu": "Max(x, 0)"}
    )
    covariance = COVARIANCE
    classes = CLASS_COUNT
    group = Option(
        "the size of the blocks of coefficients: the penalty's b is then a block's length, and sparsity is by blocks",
        read=functools.partial(_whole_up_to, "group", 1, LARGEST_GROUP),
    )

    @functools.cached_property
    def population(self) -> Population:
        return super().population._replace(activation=self.activation, group=self.group or 1)

    @functools.cached_property
    def teacher(self) -> Teacher:
        if self.data == "clusters":
            return Teacher(short_form("clusters"), self.has_intercept, is_clustered=True)
        return Teacher(chosen_law(self.given_teacher, self.noise), self.has_intercept)

    @functools.cached_property
    def bounded_penalty(self) -> Formula:
        if self.group:  # as an even formula, which has the traits of the penalty on a block
            return Formula(re.sub(r"\bb\b", "Abs(b)", self.penalty.text), "b", name="penalty")
        return self.penalty.within(self.bounds) if self.bounds else self.penalty

    @property
    def observed(self) -> tuple[Observed, ...]:
        return self.observe or ()

    @property
    def is_named_loss(self) -> bool:
        return self.options["loss"] in LOSSES

    def check_options(self) -> None:
        if self.classes:
            raise InputError("a model with classes has other options: make it anew, as in GLM(classes=3)")
        uncovered = {
            "--prior": self.given_prior,
            "--bounds": self.bounds,
            "a spectrum or a covariance": self.has_spectrum,
            "features": self.activation,
            "an observed formula in b": not all(x.is_of_rows for x in self.observed),
        }
        for name in (name for name, is_given in uncovered.items() if is_given and self.group):
            raise InputError(f"--group is not covered with {name}")
        if self.data == "clusters" and (self.given_teacher, self.noise) != ("linear", "gaussian"):
            raise InputError("clusters take no teacher or noise: a row's label is its cluster")
        if (self.data == "features") != bool(self.activation):
            raise InputError("--data features and --activation go together, as in --activation relu")
        if self.activation and not (
            self.bounded_penalty.is_quadratic and all(x.is_of_rows for x in self.observed)
        ):
            raise InputError(f"{NEEDS_RIDGE}, with no bounds, and no observed formula in b")
        if self.data and self.has_spectrum:
            raise InputError(
                f"{self.data} with a {'covariance' if self.covariance else 'spectrum'} are not covered"
            )
        if self.options["loss"] == "hinge" and self.teacher.law.is_additive:
            raise InputError("the hinge loss needs labels of +-1: choose the logistic or probit teacher")
        if np.ptp(self.spectrum) and (
            self.bounded_penalty.is_bounded or not all(x.is_of_rows for x in self.observed)
        ):
            raise InputError(
                "with unequal eigenvalues, neither bounds nor an observed formula in b is covered: "
                "give the matrix itself with --covariance"
            )
        for variable, meaning in (("u", "the fitted field"), ("y", "the response")):
            if not self.loss.depends_on(variable):
                raise InputError(f"the loss {self.loss.text} does not depend on {variable}, {meaning}")
        if self.loss.depends_on("b") or self.penalty.depends_on("u") or self.penalty.depends_on("y"):
            raise InputError(
                "the loss is a formula in y and u, and the penalty in b: neither may use the other's"
            )
        super().check_options()
