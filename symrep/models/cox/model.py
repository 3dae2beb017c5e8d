"""The Cox model's options, parameters and results."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.errors import InputError
from symrep.formula import Formula
from symrep.model import Model
from symrep.models import spectrum as spectra
from symrep.models.cox.exact import no_estimate
from symrep.models.cox.theories import DATA_KERNEL, Theories
from symrep.numeric.rows import apply
from symrep.parameters import Columns, Option, Parameter, Record, size, unknown
from symrep.verbs import records

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from symrep.theory import RowKernel, Theory
    from symrep.verbs.derive import Step
    from symrep.verbs.solve import Settings

RIDGE, LASSO = "eta*b**2", "lam*Abs(b)"
HAZARDS = ("exact", "variational")

_PARAMETERS = (
    Parameter("zeta", "covariates per row, p/N", above=0, typical=0.3),
    Parameter("S", "the length of the true coefficient vector", above=0),
    Parameter("eta", "the ridge strength", at_least=0, in_formula=True, typical=0.2),
    Parameter("lam", "the lasso strength", at_least=0, in_formula=True, typical=0.5),
    Parameter("sparsity", "the share of true coefficients that are not 0", above=0, at_most=1, default=1.0),
    Parameter("shape", "the true cumulative hazard is t**shape", above=0, default=1.0),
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
    "k": "the factor in the fitted hazard k Lambda0**rho",
    "rho": "the power in the fitted hazard k Lambda0**rho",
    "tpr": "the share of true coefficients that are selected",
    "fpr": "the share of null coefficients that are selected",
    "Lambda0": "the true cumulative baseline hazard at t",
    "Lambda": "the fitted cumulative baseline hazard at t",
}
_INTERNAL = ("a", "active", "z", "z0", "y0", "x", "xi", "l", "L", "G", "Delta", "log_k")


class Cox(Model):
    """Penalised Cox regression with p/N = zeta: how inflated and how noisy its coefficients are.

    The estimate minimises -logPL(X b/sqrt(p)) + sum_j penalty(b_j), over Gaussian rows X.

    Args:
        penalty: a convex formula in `b`.
        hazard: "exact" solves for the whole fitted hazard. "variational" takes it to be k Lambda0**rho, which
            is up to 5% off and allows no censoring.
        spectrum: the eigenvalues of the rows' covariance, or the matrix, or a file of either. Unequal ones
            need a ridge penalty.
    """

    name = "cox"
    headline = ("slope", "scatter", "mse")
    command_options = (
        Option("penalty", f"a convex formula in b (default: {RIDGE})"),
        Option("hazard", "the whole fitted hazard, or the ansatz k Lambda0**rho (default: exact)", HAZARDS),
        spectra.OPTION,
    )

    def __init__(self, penalty: Any = RIDGE, hazard: str = "exact", spectrum: Any = None) -> None:
        if hazard not in HAZARDS:
            raise InputError(unknown("hazard", str(hazard), HAZARDS))
        self.penalty, self.is_exact = Formula(penalty, variable="b"), hazard == "exact"
        if self.penalty.parameters and not self.penalty.depends_on("b"):
            raise InputError(
                f"the penalty {self.penalty.text} does not depend on b: give a formula in b, or 0"
            )
        self.spectrum = np.ones(1) if spectrum is None else spectra.read_spectrum(spectrum)
        if np.ptp(self.spectrum) and not self.penalty.is_quadratic:
            raise InputError(self._needs_ridge)
        self.theories = Theories(self.penalty, correlated=bool((self.spectrum != 1).any()))
        absent = ("k", "rho") * self.is_exact + ("tpr", "fpr") * (not self.penalty.is_kinked)
        super().__init__(
            self.theories.exact if self.is_exact else self.theories.variational,
            parameters=_PARAMETERS,
            results={name: meaning for name, meaning in _RESULTS.items() if name not in absent},
            formulas={"penalty": self.penalty},
            reserved=_INTERNAL,
            tables={"spectrum": self.spectrum},
            options={
                "penalty": self.penalty.text,
                "hazard": hazard,
                "spectrum": None if spectrum is None else self.spectrum.tolist(),
            },
        )

    @property
    def _needs_ridge(self) -> str:
        return (
            f"unequal eigenvalues are covered only for a ridge penalty like {RIDGE}, not {self.penalty.text}"
        )

    def check_points(self, points: Columns) -> None:
        if not self.is_exact and points.keys() & {"t_max", "t_end"}:
            raise InputError("the variational hazard does not cover censoring: use the exact one")
        if self.penalty.is_quadratic:
            slope, curvature = self._quadratic(points)
            if np.ptp(self.spectrum) and slope.any():
                raise InputError(self._needs_ridge)
            concave = [row for row in (curvature >= 0).argmin(keepdims=True) if not curvature[row] >= 0]
        else:
            least = (self.penalty.least_curvature(point) for point in records.rows(points))
            concave = [row for row, curvature in enumerate(least) if not curvature >= 0]
        if concave:
            values = ", ".join(f"{name}={points[name][concave[0]]:g}" for name in self.penalty.parameters)
            raise InputError(
                f"the penalty {self.penalty.text} is not convex in b{f' at {values}' * bool(values)}"
            )

    def _quadratic(self, points: Columns) -> np.ndarray:
        """The penalty's slope and curvature at 0."""
        given = list(zip(*(points[name].tolist() for name in self.penalty.parameters), strict=True))
        jets = {
            values: apply(self.penalty.jet(dict(zip(self.penalty.parameters, values, strict=True))), 0.0)[1:]
            for values in set(given or [()])
        }
        return np.array([jets[values] for values in given or [()] * size(points)]).T

    def _obstacles(self, points: Columns) -> dict[int, str]:
        """The points that are known, without solving, to have no estimate."""
        is_singular = not self.spectrum.all()
        if not (is_singular or (points["zeta"] >= 1).any()):
            return {}
        if self.penalty.is_quadratic:
            is_flat = self._quadratic(points)[1] == 0
        else:
            probes = np.array([-1e6, 1e6])  # a convex formula with one slope at both ends is linear
            is_flat = np.array(
                [np.ptp(apply(self.penalty.jet(at), probes)[1]) == 0 for at in records.rows(points)]
            )
        cause = "no single estimate exists: the covariance is singular and there is no penalty"
        rows = np.flatnonzero(is_flat & (is_singular | (points["zeta"] >= 1)))
        return dict.fromkeys(rows.tolist(), cause if is_singular else no_estimate(1))

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        obstacles = self._obstacles(points)
        rows = [row for row in range(size(points)) if row not in obstacles]
        feasible = {name: column[rows] for name, column in points.items()} if obstacles else points
        names = [*self.results, "log_Lambda", "free_energy", "residual", "error"]
        table: dict[str, Any] = dict(zip(names, np.full((len(names), size(points)), np.nan), strict=True))
        status = np.array([obstacles.get(row) for row in range(size(points))], dtype=object)
        if rows:
            solved = (self._exact if self.is_exact else self._variational)(feasible, settings.start)
            status[rows] = solved["status"]
            for name in solved.keys() & names:
                table[name][rows] = solved[name]
        if self.penalty.is_kinked:
            table["fpr"][points["sparsity"] == 1] = np.nan
        if not points.keys() & {"t_max", "t_end"}:
            table["censored"][status == "ok"] = 0
        if "t" in points:
            with np.errstate(over="ignore"):
                table["Lambda0"], table["Lambda"] = (
                    points["t"] ** points["shape"],
                    np.exp(table["log_Lambda"]),
                )
        else:
            del table["Lambda0"], table["Lambda"]
        return table | {"status": status.tolist()}

    def _exact(self, points: Columns, start: Mapping[str, float]) -> dict[str, Any]:
        solved = self.theories.solve_exactly(records.rows(points), self.tables, start)
        names = set().union(*solved)
        return {name: [record.get(name, math.nan) for record in solved] for name in names}

    def _variational(self, points: Columns, start: Mapping[str, float]) -> dict[str, Any]:
        solved = self.theory.solve(points, self.tables, start)
        if "t" in points:
            solved["log_Lambda"] = solved["log_k"] + solved["rho"] * points["shape"] * np.log(points["t"])
        return solved

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        from symrep.models.cox.simulation import trial

        return trial(point, self.penalty, self.spectrum, rng)

    def memory(self, point: Record) -> float:
        from symrep.models.cox.simulation import sample_size

        rows, p = sample_size(point), point["p"]
        return 8 * (3 * rows * p + 4 * min(rows, p) ** 2)

    def allowance(self, record: Record) -> Mapping[str, float]:
        from symrep.models.cox.simulation import allowance

        return allowance(record)

    def steps(self) -> Sequence[Step]:
        from symrep.models.cox.steps import steps

        return steps(self.theories.side, is_variational=not self.is_exact)

    def portrait(self, point: Record) -> Figure:
        from symrep.models.cox.portrait import portrait

        return portrait(self, point)


def shipped() -> Iterable[Theory | RowKernel | Formula]:
    yield DATA_KERNEL
    for text, correlated in [(RIDGE, False), (RIDGE, True), (LASSO, False), (f"{RIDGE}+{LASSO}", False)]:
        penalty = Formula(text, variable="b")
        theories = Theories(penalty, correlated)
        yield from (penalty, theories.coefficient_kernel, theories.variational)
