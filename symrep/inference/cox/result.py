"""What a Cox fit gives back: its table, its objective, its predictions and its figure."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from symrep.errors import InputError
from symrep.inference.cox.reading import ROUNDING
from symrep.inference.cox.study import Strata
from symrep.inference.encoding import Encoding
from symrep.inference.penalty import NAMED, ModelRidge
from symrep.inference.report import RegressionFit, adjusted
from symrep.parameters import Parameter
from symrep.tables import output
from symrep.tables.table import listed

RIDGE = ModelRidge("eta*b**2", "eta", 2.0)
_MOST_CHECKS_PRINTED = 8


class Objective(NamedTuple):
    penalty: str
    values: dict[str, float]
    is_chosen: bool
    ties: str
    is_standardised: bool
    unpenalised: tuple[str, ...]
    n: int
    p: int
    mean_weight: float = 1.0

    @property
    def eta(self) -> float:
        return self.values.get("eta", math.nan)

    def __str__(self) -> str:
        over = f", but for {listed(self.unpenalised)}" if self.unpenalised else ""
        if self.penalty != RIDGE.text:
            b = f"sqrt({self.p}) {'sd_j ' * self.is_standardised}coef_j"
            return f"-log(partial likelihood) + sum_j {self.penalty} at b = {b}{over}"
        term = "(sd_j b_j)^2" if self.is_standardised else "b_j^2"
        return f"-log(partial likelihood) + {self.p} eta sum_j {term}{over}"

    def equivalents(self) -> dict[str, str]:
        """The settings that give the same coefficients in other packages, where they have the penalty."""
        if self.penalty not in (RIDGE.text, *NAMED.values()):
            return {}
        ridge, lasso = 2 * self.p * self.values.get("eta", 0), math.sqrt(self.p) * self.values.get("lam", 0)
        mean, ratio = (ridge + lasso) / self.n, lasso and lasso / (ridge + lasso)
        zeros = ", 0 for the unpenalised" if self.unpenalised else ""
        scaled, per_column = (" on X/sd", "") if self.is_standardised else ("", "/sd**2")
        # glmnet rescales its penalty factors to sum to p, and its weights as we do.
        glmnet = mean * (1 - len(self.unpenalised) / self.p)
        factors, efron = (
            zeros.replace("0", "penalty.factor 0"),
            "" if self.ties == "efron" else " (if no times tie)",
        )
        found = {
            "scikit-survival": f"CoxPHSurvivalAnalysis(alpha={ridge:.9g}, ties='{self.ties}'){scaled}{zeros}",
            "lifelines": f"CoxPHFitter(penalizer={mean * self.mean_weight:.9g}{per_column}){zeros}{efron}",
            "glmnet": f"alpha={ratio:.9g}, lambda={glmnet:.9g}, cox.ties='{self.ties}', "
            f"standardize=FALSE{scaled}{factors}",
        }
        return {"glmnet": found["glmnet"]} if lasso else found


class Baseline(NamedTuple):
    """That of one stratum."""

    event_times: np.ndarray
    log_hazard: np.ndarray  # Breslow's cumulative one, for a row at the means
    last_time: float


class Predictor(NamedTuple):
    encoding: Encoding
    means: np.ndarray
    coef: np.ndarray
    baselines: list[Baseline]
    strata: Strata | None
    entry: str | None  # the column's name

    @property
    def event_times(self) -> np.ndarray:
        return np.unique(np.concatenate([baseline.event_times for baseline in self.baselines]))

    def risk(self, rows: Any) -> pd.Series:
        X, table = self.encoding.read(rows)
        return pd.Series((X - self.means) @ self.coef, pd.Index(table.rows, name="row"), name="risk")

    def survival(self, rows: Any, times: Any, default_times: np.ndarray) -> pd.DataFrame:
        """From each row's entry, if the new rows have that column, and otherwise from the start."""
        X, table = self.encoding.read(rows)
        risk, strata, entry = (X - self.means) @ self.coef, np.zeros(len(X), int), np.full(len(X), -np.inf)
        if self.strata:
            if absent := [name for name in self.strata.columns if not table.has(name)]:
                raise InputError(
                    f"survival depends on the stratum, so the new rows need the column {listed(absent)}"
                )
            strata = self.strata.of(table.take(table.find_all(self.strata.columns)).complete())
        if self.entry and table.has(self.entry):
            entry = table.take([table.find(self.entry)]).complete().numbers(self.entry)
        least = -math.inf if self.entry else 0
        is_given, times = (
            times is not None,
            default_times if times is None else np.ravel(Parameter("times", at_least=least).read(times)),
        )
        log_hazard = np.empty((len(X), len(times)))
        for k in np.unique(strata):
            event_times, cumulative, last_time = self.baselines[k]
            is_past = times > last_time + ROUNDING * abs(last_time)
            if is_given and is_past.any():
                where = (
                    f" in the stratum {self.strata.name(list(self.strata.combinations)[k])}"
                    if self.strata
                    else ""
                )
                raise InputError(
                    f"the time {times.max():g} is past the end of follow-up{where}, {last_time:g}"
                )
            later, earlier = (
                np.append(-np.inf, cumulative)[
                    np.searchsorted(event_times, when * (1 + ROUNDING * np.sign(when)), "right")
                ]
                for when in (times, entry[strata == k, None])
            )
            with np.errstate(divide="ignore", invalid="ignore"):
                since_entry = np.where(later > earlier, later + np.log(-np.expm1(earlier - later)), -np.inf)
            log_hazard[strata == k] = np.where(is_past, np.nan, since_entry)
        survival = np.exp(-np.exp(np.minimum(risk[:, None] + log_hazard, 700)))
        return pd.DataFrame(survival, pd.Index(table.rows, name="row"), pd.Index(times, name="time"))


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class CoxFit(RegressionFit):
    """A fitted Cox model. Print it for the report.

    `coefficients` has a row for each column: `coef` is the penalised fit, the one to predict with.
    `debiased` estimates the true coefficient, with `se`, a 95% interval from `lower` to `upper`, `p` for its
    being 0, and `p_adjusted`. `hr`, `hr_lower` and `hr_upper` are the exponentials. Where these are NaN or
    infinite, `missing` says why. `notes` says what became of the table's rows and columns, and `design` how
    the rows are grouped.
    """

    events: int
    coding: str
    objective: Objective
    design: dict[str, str]
    _predictor: Predictor
    _concordance: Callable[[], float]
    _proportional: Callable[[], np.ndarray] | None

    @property
    def eta(self) -> float:
        """NaN if the penalty has no such parameter."""
        return self.objective.eta

    @functools.cached_property
    def concordance(self) -> float:
        """Harrell's C by approximate leave-one-out: no pair is ranked by a fit that saw either row."""
        return self._concordance()

    @functools.cached_property
    def proportional_hazards(self) -> pd.Series:
        """For each column, the p-value of its effect being the same at all times."""
        table = self.coefficients
        found = self._proportional() if self._proportional else np.nan
        has_effect = table["p"].notna() & ~np.isinf(table["debiased"])
        return pd.Series(np.where(has_effect, found, np.nan), pd.Index(table["name"]), name="p_ph")

    def predict_risk(self, rows: Any) -> pd.Series:
        """The log hazard ratio of each new row against a row at the fitted table's means."""
        return self._predictor.risk(rows)

    def predict_survival(self, rows: Any, times: Any = None) -> pd.DataFrame:
        """The chance of each new row to outlive each of the times, which default to those of the events.

        New rows need the strata's columns. If they have the entry's, the chance is from their entry on.
        """
        return self._predictor.survival(rows, times, self._predictor.event_times)

    def predict(self, rows: Any, times: Any = None) -> pd.DataFrame:
        """Risk, hazard ratio and survival in one table. The times default to the event times' quartiles."""
        quartiles = np.unique(np.quantile(self._predictor.event_times, [0.25, 0.5, 0.75], method="nearest"))
        risk = self.predict_risk(rows)
        survival = self._predictor.survival(rows, times, quartiles).rename(columns="survival_{:.12g}".format)
        ratio = np.exp(np.minimum(risk, 700)).rename("hr")
        return pd.concat([risk, ratio, survival], axis=1).reset_index()

    def _summary(self) -> dict[str, Any]:
        objective = self.objective
        return {
            "eta": self.eta,
            "eta_chosen": "eta" in self._chosen,
            "n": self.n,
            "events": self.events,
            "coding": self.coding,
            "ties": objective.ties,
            "standardize": objective.is_standardised,
            "unpenalized": objective.unpenalised,
            "objective": str(objective),
            "equivalents": self._equivalents(),
            "concordance": self.concordance,
            "design": self.design,
            "penalty": objective.penalty,
        }

    def _heading(self) -> dict[str, str]:
        objective, unit = self.objective, "cluster" if "clusters" in self.design else "one"
        return {
            "rows": f"{self.n}: {self.coding}",
            **self.design,
            "columns": f"{objective.p}",
            "ties": objective.ties.capitalize(),
            "objective": str(objective),
            **self._penalty_heading(unit),
            "concordance": f"{self.concordance:.3f}, by approximate leave-{unit}-out",
        }

    def _table(self) -> pd.DataFrame:
        return self.coefficients.assign(p_ph=self.proportional_hazards.to_numpy())

    def _checks(self) -> str:
        tests = self.proportional_hazards.dropna()
        if tests.empty:
            return ""
        drifting = tests.index[adjusted(tests.to_numpy(), "holm") < 0.05]
        verdict = f"rejected for {listed(drifting)}" if len(drifting) else "not rejected for any column"
        least = tests.nsmallest(_MOST_CHECKS_PRINTED)
        table = output.as_table([{"name": name, "p_ph": float(f"{p:.4g}")} for name, p in least.items()])
        which = f" The {len(least)} least p-values:" * (len(least) < len(tests))
        return f"Proportional hazards are {verdict}, at 5% by Holm's rule.{which}\n{table}"

    def _equivalents(self) -> dict[str, str]:
        found = self.objective.equivalents()
        if self.design.keys() & {"strata", "entry", "weights"}:
            found.pop("scikit-survival", None)  # it has none of these
        return found
