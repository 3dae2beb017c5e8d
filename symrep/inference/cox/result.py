"""What a Cox fit gives back: its table, its objective, its predictions and its figure."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from symrep.errors import InputError
from symrep.inference.cox.intervals import Intervals
from symrep.inference.cox.outcome import ROUNDING
from symrep.inference.encoding import Encoding
from symrep.parameters import Parameter
from symrep.tables import output
from symrep.tables.table import listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = pd.Index(["coef", "debiased", "se", "lower", "upper", "p", "hr", "hr_lower", "hr_upper"])
_MOST_PRINTED = 100
_MOST_DRAWN = 40


class Objective(NamedTuple):
    eta: float
    is_chosen: bool
    ties: str
    is_standardised: bool
    unpenalised: tuple[str, ...]
    n: int
    p: int

    def __str__(self) -> str:
        term = "(sd_j b_j)^2" if self.is_standardised else "b_j^2"
        over = f", but for {listed(self.unpenalised)}" if self.unpenalised else ""
        return f"-log(partial likelihood) + {self.p} eta sum_j {term}{over}"

    def equivalents(self) -> dict[str, str]:
        """The settings that give the same coefficients in other packages."""
        total = 2 * self.p * self.eta
        mean, zeros = total / self.n, ", 0 for the unpenalised" if self.unpenalised else ""
        scaled, per_column = (" on X/sd", "") if self.is_standardised else ("", "/sd**2")
        # glmnet rescales its penalty factors to sum to p.
        glmnet = mean * (1 - len(self.unpenalised) / self.p)
        factors = zeros.replace("0", "penalty.factor 0")
        efron = "" if self.ties == "efron" else " (if no times tie)"
        return {
            "scikit-survival": f"CoxPHSurvivalAnalysis(alpha={total:.9g}, ties='{self.ties}'){scaled}{zeros}",
            "lifelines": f"CoxPHFitter(penalizer={mean:.9g}{per_column}){zeros}{efron}",
            "glmnet": f"alpha=0, lambda={glmnet:.9g}, cox.ties='{self.ties}', standardize=FALSE{scaled}{factors}",
        }


class Predictor(NamedTuple):
    encoding: Encoding
    means: np.ndarray
    coef: np.ndarray
    event_times: np.ndarray
    log_hazard: np.ndarray  # Breslow's, for a row at the means
    last_time: float

    def risk(self, rows: Any) -> pd.Series:
        X, labels = self.encoding.read(rows)
        return pd.Series((X - self.means) @ self.coef, pd.Index(labels, name="row"), name="risk")

    def survival(self, risk: pd.Series, times: Any) -> pd.DataFrame:
        times = self.event_times if times is None else np.ravel(Parameter("times", at_least=0).read(times))
        if times.max() > self.last_time * (1 + ROUNDING):
            raise InputError(f"the time {times.max():g} is past the end of follow-up, {self.last_time:g}")
        passed = np.searchsorted(self.event_times, times * (1 + ROUNDING), "right")
        log_hazard = np.append(-np.inf, self.log_hazard)[passed]
        survival = np.exp(-np.exp(np.minimum(risk.to_numpy()[:, None] + log_hazard, 700)))
        return pd.DataFrame(survival, risk.index, pd.Index(times, name="time"))


def tabulate(names: list[str], b: np.ndarray, inferred: Intervals, deviations: np.ndarray) -> pd.DataFrame:
    """From standardised columns to their own scale."""
    standardised = [b, inferred.debiased, inferred.se, inferred.lower, inferred.upper]
    coef, debiased, se, lower, upper = np.array(standardised) / deviations
    with np.errstate(over="ignore"):
        numbers = np.array([coef, debiased, se, lower, upper, inferred.p, *np.exp([debiased, lower, upper])])
    table = pd.DataFrame(numbers.T, columns=_COLUMNS)
    table.insert(0, "name", np.array(names, object))
    return table


@dataclass(frozen=True, repr=False, eq=False)
class CoxFit:
    """A fitted ridge Cox model. Print it for the report.

    `coefficients` has a row for each column: `coef` is the ridge fit, the one to predict with.
    `debiased` estimates the true coefficient, with `se`, a 95% interval from `lower` to `upper`, and `p` for
    its being 0. `hr`, `hr_lower` and `hr_upper` are the exponentials. Where these are NaN or infinite,
    `missing` says why. `notes` says what became of the table's rows and columns.
    """

    coefficients: pd.DataFrame
    n: int
    events: int
    coding: str
    objective: Objective
    notes: tuple[str, ...]
    missing: tuple[str, ...]
    _predictor: Predictor
    _units: np.ndarray
    _concordance: Callable[[], float]

    @property
    def eta(self) -> float:
        return self.objective.eta

    @functools.cached_property
    def concordance(self) -> float:
        """Harrell's C by approximate leave-one-out: no pair is ranked by a fit that saw either row."""
        return self._concordance()

    def predict_risk(self, rows: Any) -> pd.Series:
        """The log hazard ratio of each new row against a row at the fitted table's means."""
        return self._predictor.risk(rows)

    def predict_survival(self, rows: Any, times: Any = None) -> pd.DataFrame:
        """The chance of each new row to outlive each of the times, which default to those of the events."""
        return self._predictor.survival(self.predict_risk(rows), times)

    def predict(self, rows: Any, times: Any = None) -> pd.DataFrame:
        """Risk, hazard ratio and survival in one table. The times default to the event times' quartiles."""
        if times is None:
            times = np.unique(np.quantile(self._predictor.event_times, [0.25, 0.5, 0.75], method="nearest"))
        risk = self.predict_risk(rows)
        survival = self._predictor.survival(risk, times).rename(columns="survival_{:.12g}".format)
        ratio = np.exp(np.minimum(risk, 700)).rename("hr")
        return pd.concat([risk, ratio, survival], axis=1).reset_index()

    def to_dict(self) -> dict[str, Any]:
        """What `symrep fit cox --json` prints."""
        objective = self.objective
        return {
            "eta": self.eta,
            "eta_chosen": objective.is_chosen,
            "n": self.n,
            "events": self.events,
            "coding": self.coding,
            "ties": objective.ties,
            "standardize": objective.is_standardised,
            "unpenalized": objective.unpenalised,
            "objective": str(objective),
            "equivalents": objective.equivalents(),
            "concordance": self.concordance,
            "notes": self.notes,
            "missing": self.missing,
            "coefficients": self.coefficients.to_dict("records"),
        }

    def __repr__(self) -> str:
        objective, shown = self.objective, self._strongest(_MOST_PRINTED).dropna(axis=1, how="all")
        how = ", chosen by approximate leave-one-out" if objective.is_chosen else ""
        heading = {
            "rows": f"{self.n}: {self.coding}",
            "columns": f"{objective.p}",
            "ties": objective.ties.capitalize(),
            "objective": str(objective),
            "eta": f"{self.eta:g}{how}",
            "concordance": f"{self.concordance:.3f}, by approximate leave-one-out",
        }
        inferred = shown.columns.difference(["name", "coef"])
        shown[inferred] = shown[inferred].map(lambda value: float(f"{value:.4g}"))
        notes = [*self.notes, *self.missing]
        if "lower" in shown:
            notes.insert(
                0, "coef is the ridge fit. The rest is de-biased: 95% intervals, and hazard ratios per unit."
            )
        if len(shown) < objective.p:
            notes.insert(
                0, f"These are the {len(shown)} clearest of {objective.p} columns; --output writes them all."
            )
        blocks = [
            _aligned(heading),
            output.as_table(shown.to_dict("records")),
            "\n".join(notes),
            "The same fit elsewhere (sd with ddof=1):\n" + _aligned(objective.equivalents(), "  "),
        ]
        return "\n\n".join(filter(None, blocks))

    def plot(self) -> "Figure":
        """A forest plot of the hazard ratios: between a column's two values, or per standard deviation."""
        from symrep.plots.forest import forest

        shown = self._strongest(_MOST_DRAWN)
        return forest(shown, self._units[shown.index], self.objective.p, self.eta)

    def _strongest(self, most: int) -> pd.DataFrame:
        """The columns of least p, or failing that of greatest standardised effect, in the table's order."""
        table = self.coefficients
        order: Sequence[int] = np.lexsort(
            (-np.abs(table["coef"] * self._units), table["p"].fillna(2))
        ).tolist()
        return table.iloc[sorted(order[:most])].copy()


def _aligned(entries: dict[str, str], indent: str = "") -> str:
    width = max(map(len, entries))
    return "\n".join(f"{indent}{key:<{width}}  {text}" for key, text in entries.items())
