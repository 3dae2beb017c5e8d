"""The options, parameters and results of glm with classes."""

from __future__ import annotations

import copy
import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from symrep.compiler.kernels import RowKernel, Tables
from symrep.errors import InputError, UnsolvedError
from symrep.models.glm.choices import CLASS_COUNT, RIDGE
from symrep.models.glm.classes.confirming import confirmed
from symrep.models.glm.classes.setting import Setting
from symrep.models.regression.finite_size import bias, nearby_alphas, sample_size
from symrep.models.regression.planted import ALPHA, SIZE
from symrep.models.regression.population import SIZE_MEANING
from symrep.parameters import Columns, Parameter, Record, size
from symrep.study.distributions.quantity import Quantity
from symrep.study.family import Family
from symrep.study.options import Option
from symrep.study.progress import progress
from symrep.study.scrambles import over_scrambles
from symrep.study.solve import Settings
from symrep.tables import records

if TYPE_CHECKING:
    from symrep.models.glm.classes.unequal import Overlaps, UnequalClusters
    from symrep.presentation.writing.nodes import Section
    from symrep.symbolic.system import System

_RESULTS = {
    "m": "the mean over the classes of b_k.b0_k/p",
    "q": "the mean over the classes of b_k.b_k/p",
    "mse": "the mean squared error of the coefficients",
    "train_loss": "the mean loss on the fitted rows",
    "test_loss": "the mean loss on new rows",
    "test_error": "the share of new rows that are misclassified",
}
_OF_A_DIRECTION = {
    "M": "the overlap with the truth",
    "Q": "the mean square of the fit",
    "V": "the step of the loss's proximal map",
    "Mh": "the gain of a true coefficient",
    "Qh": "the variance of the noise on a coefficient",
    "Vh": "the curvature that a coefficient feels",
}
_MATRICES = {"m": "M", "q": "Q", "V": "V"}  # each with its value along a contrast of equal classes
_STRONGEST_RIDGE = 1e6  # beyond which the fields are too small for their slopes to keep nine digits
_ROUNDED_SHARES = 1e-6  # by which those that are typed may miss a total of 1


class Multiclass(Family):
    """Ridge-penalised classification into K classes with n/p = alpha: `GLM(classes=K)`.

    The p x K coefficients b minimise sum_i loss(y_i, u_i) + lam |b|^2/2, where u = X b/sqrt(p). The softmax loss is
    log sum_k exp(u_k) - u_y, and the square loss is half the squared distance of u from the indicator of y.
    The K true vectors b0 are independent, each with the mean square S^2.
    """

    name = "glm"
    classes = CLASS_COUNT
    loss = Option("the loss", "softmax", choices=["softmax", "square"])
    teacher = Option("labels Gaussian rows, by the softmax of their true fields", choices=["softmax"])
    data = Option("rows b0_y/sqrt(p) + N(0, I), in place of a teacher", choices=["clusters"])
    has_intercept = Option("fit an unpenalised intercept for each class", False, name="intercept")
    plotted, headline = ("test_error", "m", "q"), ("test_error",)

    @classmethod
    def of_glm(cls, given: Mapping[str, Any], known: Mapping[str, Option]) -> Multiclass:
        """From the options that were given to `GLM`, whose own are `known`."""
        own = {name: x for name, x in given.items() if name in cls.declared_options or name not in known}
        if "".join(str(given.get("penalty", RIDGE)).split()) != RIDGE:
            raise InputError(f"with classes, only the ridge penalty {RIDGE} is covered")
        for name in given.keys() - own.keys() - {"penalty"}:
            if not np.array_equal(given[name], known[name].default):
                raise InputError(f"--{name} is not covered with --classes")
        return cls(**own)

    def check_options(self) -> None:
        if self.data and self.teacher:
            raise InputError("clusters take no teacher: a row's label is its cluster")

    @property
    def setting(self) -> Setting:
        return Setting(self.classes, self.loss, bool(self.data), self.has_intercept)

    @staticmethod
    def system(setting: Setting) -> System:
        from symrep.models.glm.classes import energy

        return energy.system(setting)

    def _numbered(self, stem: str) -> list[str]:
        return [f"{stem}{k + 1}" for k in range(self.classes if self.data else 0)]

    @functools.cached_property
    def takes(self) -> list[Parameter]:
        meaning = "the share of the rows in this class; those left out split the rest equally"
        return [
            ALPHA,
            Parameter("S", SIZE_MEANING, above=0),
            *(
                Parameter(name, meaning, above=0, below=1, optional=True, typical=1 / self.classes)
                for name in self._numbered("share")
            ),
            Parameter("lam", "the ridge's strength", above=0, below=_STRONGEST_RIDGE, typical=0.5),
            SIZE,
        ]

    @functools.cached_property
    def reports(self) -> dict[str, str]:
        found = _RESULTS | dict.fromkeys(self._numbered("test_error"), "that share within this class")
        found |= dict.fromkeys(
            self._numbered("intercept") * self.has_intercept, "this class's fitted intercept"
        )
        found |= {
            name: f"along a contrast of equal classes, {meaning}" for name, meaning in _OF_A_DIRECTION.items()
        }
        of_the_sum = [
            name for name in _OF_A_DIRECTION if self.data or "M" not in name
        ] * self.setting.fits_the_sum
        return found | {f"{name}_sum": f"{name}, along their sum" for name in of_the_sum}

    def shares(self, point: Mapping[str, Any]) -> np.ndarray:
        given = np.array([point.get(f"share{k + 1}") for k in range(self.classes)], float)
        rest, is_left = 1 - np.nansum(given), np.isnan(given)
        if rest <= _ROUNDED_SHARES if is_left.any() else abs(rest) > _ROUNDED_SHARES:
            cause = "leaves no rows for the other classes" if is_left.any() else "is not 1"
            raise InputError(f"the shares add up to {1 - rest:g}, which {cause}")
        return np.where(is_left, rest / is_left.sum(), given) if is_left.any() else given / (1 - rest)

    def _has_shares(self, values: Mapping[str, Any]) -> bool:
        return any(values.get(name) is not None for name in self._numbered("share"))

    def check_points(self, points: Columns) -> None:
        for point in records.rows(dict(points)) if self._has_shares(points) else ():
            self.shares(point)

    # The theory.

    @functools.cached_property
    def _unequal(self) -> UnequalClusters:
        from symrep.models.glm.classes.unequal import UnequalClusters

        return UnequalClusters(self.setting)

    @functools.cached_property
    def _teachers_error(self) -> RowKernel:
        return RowKernel.of("symrep.models.glm.classes.errors:under_the_teacher", self.classes)

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        if not self._has_shares(points):
            solve, is_sampled = (
                functools.partial(self._alike, points, settings),
                self.theory.kernel.is_sampled,
            )
        elif settings.start:
            raise InputError("with shares the overlaps are matrices, which take no starting values")
        else:
            solve, is_sampled = functools.partial(self._with_shares, points, {}), self._unequal.is_sampled
        blank = {name: np.full(size(points), np.nan) for name in self.results}
        return blank | (over_scrambles(solve, settings) if is_sampled else solve({}))

    def _alike(self, points: Columns, settings: Settings, tables: Tables) -> dict[str, Any]:
        table = self.theory.solve(points, tables, settings.start)
        if self.data:
            level = np.where(np.isnan(table["q"]), np.nan, (self.loss == "square") / self.classes)
            table |= dict.fromkeys(self._numbered("test_error"), table["test_error"])
            return table | dict.fromkeys(self._numbered("intercept"), level)
        table["test_error"] = np.full(size(points), np.nan)
        for row in np.flatnonzero(np.isfinite(table["q"])):
            S = points["S"][row]
            inputs = np.array([[S], [table["M"][row] / (S * np.sqrt(table["Q"][row]))]])
            try:
                [table["test_error"][row]], gap = confirmed(
                    self._teachers_error, inputs, {}, is_sampled=bool(tables)
                )
                table["error"][row] = max(table["error"][row], gap)
            except UnsolvedError as cause:
                table["status"][row] = str(cause)
        return table

    def _with_shares(self, points: Columns, solutions: dict[int, Overlaps], tables: Tables) -> dict[str, Any]:
        """A point starts from its solution for the last sample, if `solutions` has one."""
        names = [
            *self.results.keys() - _OF_A_DIRECTION.keys(),
            *(name for matrix in _MATRICES for name in self.setting.entries(matrix)),
            "free_energy",
            "residual",
            "error",
        ]
        table: dict[str, Any] = {name: np.full(size(points), np.nan) for name in names}
        table["status"] = ["ok"] * size(points)
        with progress(size(points), "point") as advance, np.errstate(all="ignore"):
            for row, point in enumerate(records.rows(dict(points))):
                try:
                    found, solutions[row] = self._unequal.solve(
                        point, self.shares(point), tables, solutions.get(row)
                    )
                except UnsolvedError as cause:
                    table["status"][row] = str(cause)
                else:
                    for name in found.keys() & names:
                        table[name][row] = found[name]
                advance(1)
        return table

    def overlaps(self, /, **values: Any) -> dict[str, np.ndarray]:
        """The K x K matrices at one point: m[j, k] = b_j.b0_k/p, q[j, k] = b_j.b_k/p, and the proximal step V."""
        record, K = self.solve(**values), self.classes
        if not self._has_shares(record):
            along = {name: record.get(f"{x}_sum", 0.0) for name, x in _MATRICES.items()}
            return {name: record[x] * (np.eye(K) - 1 / K) + along[name] / K for name, x in _MATRICES.items()}
        settings = Settings.checked(draws=values.get("draws"), seed=values.get("seed", 0))
        found = self.predict(self.points(self._given(record)), settings)
        return {x: np.reshape([found[name] for name in self.setting.entries(x)], (K, K)) for x in _MATRICES}

    def _given(self, record: Record) -> dict[str, Any]:
        return {name: record.get(name) for name in self.parameters}

    def bayes_limit(self) -> NoReturn:
        raise InputError("the Bayes limit is not covered with --classes")

    def is_convex(self, points: Columns) -> bool:
        return True

    def check_exportable(self, values: Mapping[str, Any]) -> None:
        if self._has_shares(values):
            raise InputError(
                "an exported solver is for equal shares: the matrix equations stay in the library"
            )

    # The printed equations.

    @property
    def stated_system(self) -> System:
        from symrep.models.glm.classes import energy

        return energy.system(self.setting, is_stated=True)

    def stated_at(self, values: Mapping[str, Any]) -> Multiclass:
        if not self._has_shares(values):
            return self
        stated = copy.copy(self)
        stated.is_stated_in_matrices = True
        return stated

    def matrix_sections(self, *, steps: bool) -> Sequence[Section]:
        from symrep.models.glm.classes.stated import InMatrices

        stated = InMatrices(self.setting)
        return [stated.free_energy, stated.equations] if self.is_stated_in_matrices else stated.steps * steps

    # The simulation.

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        from symrep.models.glm.classes.simulation import trial

        measured = trial(self.setting, point, self.shares(point), rng)
        return {name: value for name, value in measured.items() if name in self.results}

    def counts(self, point: Record) -> list[float]:
        return [point["alpha"] * point["p"]]

    def memory(self, point: Record) -> float:
        return 8.0 * (
            3 * sample_size(point) * (point["p"] + self.classes**2) + (point["p"] * self.classes) ** 2
        )

    def may_be_binary(self, result: str) -> bool:
        return False

    def allowance(self, record: Record) -> Mapping[str, float]:
        alphas = [record["alpha"], *nearby_alphas(record)]
        found = self.predict(
            self.points(self._given(record) | {"alpha": alphas}), Settings.checked(draws=2048)
        )
        count = record["p"] * min(record["alpha"] * self.classes * self.shares(record).min(), 1)
        return {
            name: bias(
                found[name][0], found[name][1:], (abs(record[name]) + name.startswith("intercept")) / count
            )
            for name in self.results
            if record[name] is not None
        }

    def quantities(self, record: Record) -> Mapping[str, Quantity]:
        from symrep.symbolic.derived_laws import Mixture, Normal

        norms = np.diag(self.overlaps(**self._given(record))["q"])
        law = Mixture([Normal(0, float(np.sqrt(q))) for q in norms])
        return {"coefficient": Quantity(law, "a fitted coefficient, of any class")}

    def measure_quantities(self, point: Record, rng: np.random.Generator) -> Mapping[str, np.ndarray]:
        from symrep.models.glm.classes.simulation import draw_and_fit

        return {"coefficient": draw_and_fit(self.setting, point, self.shares(point), rng)[1].ravel()}
