"""What the fit of a loss gives back, besides what every regression does: its objective and its predictions."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from symrep.fitting.row_loss import RowLoss
from symrep.inference.encoding import Encoding
from symrep.inference.glm.implied import mean_function
from symrep.inference.penalty import ModelRidge
from symrep.inference.report import RegressionFit
from symrep.tables.table import listed

RIDGE = ModelRidge("lam*b**2/2", "lam", 1.0)
INTERCEPT = "(intercept)"
_GLMNET_FAMILIES = {"logistic": "binomial", "poisson": "poisson"}


class Objective(NamedTuple):
    loss: str  # its name, or else its formula
    formula: str
    penalty: str
    is_standardised: bool
    unpenalised: tuple[str, ...]
    n: int
    p: int

    def __str__(self) -> str:
        scale = "sd_j coef_j" if self.is_standardised else "coef_j"
        over = f", but for {listed(self.unpenalised)}" if self.unpenalised else ""
        return f"sum_i loss(y_i, u_i) + sum_j {self.penalty} at b = sqrt({self.p}) {scale}{over}"

    def equivalents(self, values: dict[str, float]) -> dict[str, str]:
        """The settings that give the same ridge fit in other packages."""
        total, on = self.p * values.get("lam", 0.0), " on X/sd" * self.is_standardised
        if self.penalty != RIDGE.text or self.unpenalised or not total:
            return {}
        estimators = {
            "square": f"Ridge(alpha={total:.9g})",
            "logistic": f"LogisticRegression(C={1 / total:.9g})",
            "poisson": f"PoissonRegressor(alpha={total / self.n:.9g})",
            "hinge": f"SVC(kernel='linear', C={1 / total:.9g})",
        }
        found = {"scikit-learn": estimators[self.loss] + on} if self.loss in estimators else {}
        if family := _GLMNET_FAMILIES.get(self.loss):
            found["glmnet"] = (
                f"family='{family}', alpha=0, lambda={total / self.n:.9g}, standardize=FALSE{on}"
            )
        return found


class Predictor(NamedTuple):
    encoding: Encoding
    means: np.ndarray
    coef: np.ndarray
    level: float  # the field of a row at the means
    rows: RowLoss  # the loss, in the formula's own units
    has_mean: bool  # whether the loss implies a mean response
    codes: tuple[float, float] | None  # of a response with two values: y without the event, and with it
    labels: tuple[Any, Any]

    def table(self, new_rows: Any) -> pd.DataFrame:
        X, table = self.encoding.read(new_rows)
        field = (X - self.means) @ self.coef + self.level
        columns: dict[str, Any] = {"row": table.rows, "linear": field}
        if self.codes:
            if self.has_mean:
                columns["probability"] = self.probability(field)
            columns["predicted"] = np.array(self.labels, object)[self.is_event(field).astype(int)].tolist()
        elif self.rows.formula.is_of_residual:
            columns["predicted"] = field
        elif self.has_mean:
            columns["predicted"] = self._mean(field)
        return pd.DataFrame(columns)

    def probability(self, field: np.ndarray) -> np.ndarray:
        assert self.codes
        return np.clip((self._mean(field) - self.codes[0]) / (self.codes[1] - self.codes[0]), 0, 1)

    def is_event(self, field: np.ndarray) -> np.ndarray:
        """The likelier value, or if the loss implies no chance, the one of lesser loss."""
        assert self.codes
        if self.has_mean:
            return self.probability(field) > 0.5
        without, with_event = (self.rows.jet(field, y).value for y in self.codes)
        return with_event < without

    def _mean(self, field: np.ndarray) -> np.ndarray:
        """Where the slopes overflow or cancel, far from the table's rows, the mean has run to its limit."""
        mean = mean_function(self.rows, field)[0]
        limits = self.codes or (0.0, np.inf)
        return np.where(np.isfinite(mean), mean, np.where(field > self.level, limits[1], limits[0]))


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class GlmFit(RegressionFit):
    """A fitted loss. Print it for the report.

    `coefficients` has a row for each column, and `intercept` is a row like them. `coef` is the penalised fit, the
    one to predict with. `debiased` estimates the true coefficient, with `se`, a 95% interval from `lower` to
    `upper`, `p` for its being 0, and `p_adjusted`. Their exponentials are `or` for an odds ratio and `rr` for a
    ratio of means, where the loss implies one. Where these are NaN or infinite, `missing` says why. `errors`
    says where the standard errors come from, and `notes` what became of the table's rows and columns.
    """

    intercept: pd.Series
    coding: str
    objective: Objective
    loss_parameters: dict[str, float]
    errors: str
    _origins: dict[str, str]  # how the loss and its parameters were chosen, where the user did not give them
    _predictor: Predictor
    _left_out_fields: Callable[[], np.ndarray | None]

    @property
    def loss(self) -> str:
        return self.objective.loss

    @property
    def lam(self) -> float:
        """NaN if the penalty has no such parameter."""
        return self.parameters.get("lam", np.nan)

    @functools.cached_property
    def scores(self) -> dict[str, float]:
        """By approximate leave-one-out: the mean loss of a new row, and for two values the share misclassified."""
        fields, predictor = self._left_out_fields(), self._predictor
        if fields is None:
            return {}
        scores = {"test_loss": float(predictor.rows.jet(fields).value.mean())}
        if predictor.codes:
            is_event = predictor.rows.y == predictor.codes[1]
            scores["test_error"] = float(np.mean(predictor.is_event(fields) != is_event))
        return scores

    def predict(self, rows: Any) -> pd.DataFrame:
        """Each new row's field u as `linear`, and its `predicted` response, with the event's `probability`."""
        return self._predictor.table(rows)

    def _summary(self) -> dict[str, Any]:
        objective = self.objective
        return {
            "loss": objective.loss,
            "loss_parameters": self.loss_parameters,
            "lam": self.lam,
            "n": self.n,
            "coding": self.coding,
            "penalty": objective.penalty,
            "standardize": objective.is_standardised,
            "unpenalized": objective.unpenalised,
            "objective": str(objective),
            "equivalents": self._equivalents(),
            "errors": self.errors,
            **self.scores,
            "intercept": self.intercept.to_dict(),
        }

    def _heading(self) -> dict[str, str]:
        objective, origins = self.objective, self._origins
        named = f"{objective.loss}, " * (objective.loss != objective.formula)
        return {
            "rows": f"{self.n}: {self.coding}",
            "columns": f"{objective.p}",
            "loss": f"{named}{objective.formula}{origins.get('loss', '')}",
            **{name: f"{value:g}{origins.get(name, '')}" for name, value in self.loss_parameters.items()},
            "objective": str(objective),
            **self._penalty_heading(),
            **{name: f"{value:.4g}, by approximate leave-one-out" for name, value in self.scores.items()},
            **({"errors": self.errors} if self.errors else {}),
        }

    def leading_rows(self) -> list[dict[str, Any]]:
        return [self.intercept.to_dict()]

    def _equivalents(self) -> dict[str, str]:
        return self.objective.equivalents(self.parameters)
