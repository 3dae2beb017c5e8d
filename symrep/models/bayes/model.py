"""The Bayes-optimal model's options, parameters and results."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.compiler.typed_law import TypedLaw
from symrep.errors import InputError
from symrep.export.screening import Screen
from symrep.models.bayes import solving
from symrep.models.bayes.theories import Theories
from symrep.models.regression import finite_size
from symrep.models.regression.planted import ALPHA, NOISE, PRIOR, SIZE, TEACHER, Planted, chosen_law
from symrep.models.regression.teacher import Teacher
from symrep.parameters import Columns, Parameter, Record, distinct_points
from symrep.study.solve import Settings
from symrep.theory import Theory

if TYPE_CHECKING:
    from symrep.models.bayes.simulation import MessagePassing
    from symrep.presentation.derivation import Step
    from symrep.symbolic.system import System

RESULTS = {
    "mse": "the mean squared error of the posterior mean, which no estimator can beat",
    "mse_amp": "that of message passing",
    "test_error": "the least share of new rows that any classifier gets wrong",
    "information": "the mutual information of the data and the coefficients, in nats for each coefficient",
    "q": "the posterior mean's overlap with the truth, and its mean square",
    "qh": "its conjugate: the precision with which the data show one coefficient",
}


class Bayes(Planted):
    """The best that any estimator can do with n/p = alpha Gaussian rows, and what message passing does.

    A teacher draws y from the true field h = X b0/sqrt(p). The estimate is the posterior mean under the true laws.

    Args:
        teacher: "linear", "logistic", "probit" or "poisson", as for `GLM`; or a law in `h`.
        noise: the linear teacher's: "gaussian", "mixture", "laplace" or "student".
        prior: the law of a true coefficient, in place of `S` and `sparsity`.
    """

    given_teacher = TEACHER
    noise = NOISE
    given_prior = PRIOR
    reserved = ("field_variance", "prior_variance", "is_noiseless", "conjugate", "mmse")

    @functools.cached_property
    def teacher(self) -> Teacher:
        return Teacher(chosen_law(self.given_teacher, self.noise))

    @functools.cached_property
    def theory(self) -> Theory:
        return self._theories.general

    @functools.cached_property
    def _theories(self) -> Theories:
        return Theories(self.teacher.law, self.population.prior)

    @functools.cached_property
    def takes(self) -> list[Parameter]:
        laws = {self.population.prior: self.population.parameters, self.teacher.law: self.teacher.parameters}
        return self.with_laws([ALPHA, SIZE], laws)

    @functools.cached_property
    def reports(self) -> dict[str, str]:
        usual = {name: x for name, x in RESULTS.items() if name != "test_error" or self.teacher.law.is_binary}
        return self.size_result | usual

    @functools.cached_property
    def headline(self) -> list[str]:
        return ["test_error" if self.teacher.law.is_binary else "mse"]

    @functools.cached_property
    def plotted(self) -> list[str]:
        return ["mse", "mse_amp", *["test_error"] * self.teacher.law.is_binary]

    def check_points(self, points: Columns) -> None:
        super().check_points(points)
        of_laws = [x.name for x in (*self.population.parameters, *self.teacher.parameters)]
        for values in [] if self.teacher.law.is_short_form else distinct_points(points, of_laws):
            self.teacher.law.check(values, 0.0, self.population.size(values))

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        if settings.start:
            raise InputError("bayes finds all its solutions, and takes no starting values: --all lists them")
        return solving.in_groups(points, self._theories.kinds(points), self._theories.solve)

    def rough_solutions(self, points: Columns) -> Columns | None:
        return self._theories.rough_solutions(points)

    def branching(self, points: Columns) -> Theory:
        return self._theories.with_edges(points)

    def screen(self) -> Screen:
        return solving.screen(self.theory, [*self.results, "free_energy"])

    @property
    def printed_system(self) -> System:
        from symrep.models.bayes.stated import StatedModel

        return StatedModel(self.teacher.law, self.population.prior).system

    def steps(self) -> Sequence[Step]:
        from symrep.models.bayes.stated import StatedModel

        return StatedModel(self.teacher.law, self.population.prior).steps

    @functools.cached_property
    def _message_passing(self) -> Callable[[TypedLaw], MessagePassing]:
        from symrep.models.bayes.simulation import MessagePassing

        return functools.cache(functools.partial(MessagePassing, population=self.population))

    @functools.cached_property
    def _is_hard(self) -> Callable[..., bool]:
        @functools.lru_cache(maxsize=64)
        def is_hard(*point: tuple[str, float]) -> bool:
            solved = self.predict({name: np.array([float(x)]) for name, x in point}, Settings.checked())
            return bool(solved["mse"][0] < solved["mse_amp"][0])

        return is_hard

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        return self._message_passing(self._theories.teacher_at(point)).trial(
            point, rng, is_hard=self._is_hard(*point.items())
        )

    def may_be_binary(self, result: str) -> bool:
        return False

    def counts(self, point: Record) -> list[float]:
        return [point["alpha"] * point["p"]]

    def memory(self, point: Record) -> float:
        return 8 * 2 * finite_size.sample_size(point) * point["p"]

    def allowance(self, record: Record) -> Mapping[str, float]:
        values = {name: record[name] for name in self.parameters} | {
            "alpha": finite_size.nearby_alphas(record)
        }
        nearby = self.predict(self.points(values), Settings.checked())
        taking_part = record["p"] * min(record["alpha"], self.population.sparsity(record))
        least = 1e-10 * self.population.size(record) ** 2  # of an error at which message passing stops
        return {
            name: finite_size.bias(record[name], nearby[name], abs(record[name]) / taking_part) + least
            for name in self.results
            if record[name] is not None and math.isfinite(record[name])
        }

    def scales(self, record: Record) -> Mapping[str, float]:
        return {"mse": 1e-6 * self.population.size(record) ** 2, "test_error": 1e-3}


def shipped() -> dict[str, Any]:
    """What `generated/bayes/` holds."""
    dense = {"sparsity": np.ones(1)}
    items = {f"{name}_gaussian": Bayes(name)._theories.at(dense) for name in ("linear", "probit", "logistic")}
    return items | {"linear_sparse": Bayes().theory}
