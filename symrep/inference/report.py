"""What the fits of a regression give back: a table of coefficients, a report and a figure."""

import abc
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from symrep.errors import InputError
from symrep.inference.covariates import Covariates
from symrep.inference.debiasing.intervals import Intervals
from symrep.tables import output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ADJUSTMENTS = {"holm": "Holm's rule", "fdr": "Benjamini and Hochberg's rule"}
_MOST_PRINTED = 100
_MOST_DRAWN = 40


class Ratio(NamedTuple):
    """What the exponential of a coefficient is called: as a column, and in words."""

    column: str
    words: str


def check_adjustment(adjust: str) -> None:
    if adjust not in ADJUSTMENTS:
        raise InputError(f"adjust must be holm or fdr, not {adjust!r}")


def adjusted(p_values: np.ndarray, adjust: str) -> np.ndarray:
    """For the family-wise error, or for the false discovery rate. A NaN is no test, and is not counted."""
    count = np.count_nonzero(~np.isnan(p_values))
    order, ranks, found = np.argsort(p_values)[:count], np.arange(count), np.full(len(p_values), np.nan)
    if adjust == "holm":
        found[order] = np.maximum.accumulate(p_values[order] * (count - ranks))
    else:
        found[order] = np.minimum.accumulate((p_values[order] * count / (ranks + 1))[::-1])[::-1]
    return np.minimum(found, 1)


def tabulate(
    covariates: Covariates, b: np.ndarray, inferred: Intervals, ratio: Ratio | None, adjust: str
) -> pd.DataFrame:
    """The coefficients, from standardised columns to their own scale."""
    standardised = [b, inferred.debiased, inferred.se, inferred.lower, inferred.upper]
    coef, debiased, se, lower, upper = np.array(standardised) / covariates.deviations
    columns = {"coef": coef, "debiased": debiased, "se": se, "lower": lower, "upper": upper, "p": inferred.p}
    if ratio:
        with np.errstate(over="ignore"):
            ends = {"": debiased, "_lower": lower, "_upper": upper}
            columns |= {ratio.column + suffix: np.exp(end) for suffix, end in ends.items()}
    columns["p_adjusted"] = adjusted(inferred.p, adjust)
    return pd.DataFrame({"name": np.array(covariates.names, object)} | columns, copy=False)


def joint_tests(covariates: Covariates, inferred: Intervals) -> tuple[dict[str, Any], ...]:
    factors = covariates.encoding.factors.items()
    return tuple(
        {"name": name, "df": len(columns), "p": p}
        for (name, columns), p in zip(factors, inferred.joint_p, strict=True)
    )


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class RegressionFit(abc.ABC):
    """Print it for the report.

    `coefficients` has a row for each column: `coef` is the penalised fit, the one to predict with.
    `debiased` estimates the true coefficient, with `se`, a 95% interval from `lower` to `upper`, and `p` for
    its being 0. `p_adjusted` allows for the number of columns, by the rule `adjust`. Where these are NaN or
    infinite, `missing` says why. `notes` says what became of the table's rows and columns.
    """

    coefficients: pd.DataFrame
    n: int
    parameters: dict[str, float]  # the penalty's
    adjust: str
    notes: tuple[str, ...]
    missing: tuple[str, ...]
    _chosen: tuple[str, ...]  # the parameters that were not given
    _is_ridge: bool
    _joint_tests: tuple[dict[str, Any], ...]
    _ratio: Ratio | None
    _units: np.ndarray

    @property
    def factors(self) -> pd.DataFrame:
        """For each category, and each interaction with one, the `p` of all its `df` coefficients being 0."""
        return pd.DataFrame(self._joint_tests, columns=["name", "df", "p"])

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return self._summary() | {
            "parameters": self.parameters,
            "chosen": self._chosen,
            "adjust": self.adjust,
            "notes": self.notes,
            "missing": self.missing,
            "coefficients": self._table().to_dict("records"),
            "factors": self._joint_tests,
        }

    def __repr__(self) -> str:
        shown, count = self._strongest(_MOST_PRINTED), len(self.coefficients)
        more = [f"These are the {len(shown)} clearest of {count} columns; --output writes them all."]
        notes = more * (len(shown) < count)
        shown = pd.DataFrame([*self.leading_rows(), *shown.to_dict("records")]).dropna(axis=1, how="all")
        inferred = shown.columns.difference(["name", "coef"])
        shown[inferred] = shown[inferred].map(lambda value: float(f"{value:.4g}"))
        if "lower" in shown:
            ratios = f", and {self._ratio.words}s per unit" if self._ratio else ""
            notes.append(f"coef is the {self._kind} fit. The rest is de-biased: 95% intervals{ratios}.")
        if "p_adjusted" in shown:
            notes.append(f"p_adjusted allows for the number of columns, by {ADJUSTMENTS[self.adjust]}.")
        joint = [test | {"p": float(f"{test['p']:.4g}")} for test in self._joint_tests if test["df"] > 1]
        blocks = [
            aligned(self._heading()),
            output.as_table(shown.to_dict("records")),
            "Joint tests:\n" + output.as_table(joint[:_MOST_PRINTED]) if joint and "p" in shown else "",
            self._checks(),
            "\n".join([*notes, *self.notes, *self.missing]),
        ]
        if equivalents := self._equivalents():
            blocks.append("The same fit elsewhere (sd with ddof=1):\n" + aligned(equivalents, "  "))
        return "\n\n".join(filter(None, blocks))

    def leading_rows(self) -> list[dict[str, Any]]:
        """Those that stand above the coefficients in the report and in a CSV file, as an intercept does."""
        return []

    def plot(self) -> "Figure":
        """A forest plot of the effects: between a column's two values, or per standard deviation."""
        from symrep.plots.forest import forest

        shown, values = self._strongest(_MOST_DRAWN), self.parameters.items()
        label = ", ".join([f"{self._kind} fit", *(f"{name} = {value:g}" for name, value in values)])
        ratio = self._ratio and self._ratio.words
        return forest(shown, self._units[shown.index], len(self.coefficients), label, ratio)

    @abc.abstractmethod
    def _summary(self) -> dict[str, Any]:
        """The model's own entries of `to_dict`."""

    @abc.abstractmethod
    def _heading(self) -> dict[str, str]:
        """The lines above the report's table."""

    def _table(self) -> pd.DataFrame:
        """The coefficients, with any columns that are only worked out for a file."""
        return self.coefficients

    def _checks(self) -> str:
        """A block of the report on whether the model fits."""
        return ""

    def _equivalents(self) -> dict[str, str]:
        """The settings that give the same coefficients in other packages."""
        return {}

    def _penalty_heading(self, left_out: str = "one") -> dict[str, str]:
        how = f", chosen by approximate leave-{left_out}-out"
        lines = {name: f"{value:g}{how * (name in self._chosen)}" for name, value in self.parameters.items()}
        if zeros := np.count_nonzero(self.coefficients["coef"] == 0) * (not self._is_ridge):
            lines["selected"] = f"{len(self.coefficients) - zeros} of {len(self.coefficients)} columns"
        return lines

    @property
    def _kind(self) -> str:
        return "ridge" if self._is_ridge else "penalised"

    def _strongest(self, most: int) -> pd.DataFrame:
        """The columns of least p, or failing that of greatest standardised effect, in the table's order."""
        table = self.coefficients
        order: Sequence[int] = np.lexsort(
            (-np.abs(table["coef"] * self._units), table["p"].fillna(2))
        ).tolist()
        return table.iloc[sorted(order[:most])].copy()


def aligned(entries: Mapping[str, str], indent: str = "") -> str:
    width = max(map(len, entries))
    return "\n".join(f"{indent}{key:<{width}}  {text}" for key, text in entries.items())
