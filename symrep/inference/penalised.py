"""The penalised fit of any outcome, at a strength that is given or chosen by approximate leave-one-out."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.fitting.dense import TOLERANCE
from symrep.fitting.descent import NoEstimateError
from symrep.fitting.leave_out import LocalFit, best_strength
from symrep.fitting.matrices import compress
from symrep.fitting.separable import FormulaSum
from symrep.inference.covariates import Covariates
from symrep.inference.debiasing.intervals import Intervals, intervals, separated_results
from symrep.inference.debiasing.outcome import Outcome
from symrep.inference.penalty import Penalty
from symrep.numeric.traits import NumericFormula
from symrep.tables.table import listed

_WEAKEST, _STRONGEST = 1e-4, 1e4  # of the strengths that are tried, for columns of unit variance
_ROUGH_TOLERANCE = 1e-7  # of the fits that are only compared
_NO_SIGNAL = "No weaker penalty predicts better: the penalised columns show no sign of predicting."


class Penalised(NamedTuple):
    """A fit of standardised columns."""

    b: np.ndarray
    ridge: np.ndarray  # the penalty's curvature, which is infinite where a coefficient rests on a corner
    is_ridge: bool
    local: LocalFit
    values: dict[str, float]  # of all the penalty's parameters
    chosen: tuple[str, ...]  # those that were not given
    notes: tuple[str, ...]


def fit_and_infer(
    covariates: Covariates,
    outcome: Outcome,
    penalty: Penalty,
    standardize: bool,
    ratio: str | None,
    infer: Callable[..., Intervals] = intervals,
) -> tuple[Penalised, Intervals]:
    """`ratio` names the exponential of a coefficient, as in "a hazard ratio". `infer` is called like `intervals`."""
    X, names, free = covariates.X, covariates.names, covariates.free
    # The work is done on standardised columns either way: only the penalty's scales differ.
    scales = math.sqrt(len(names)) / (np.ones(len(names)) if standardize else covariates.deviations)
    if free.all():
        penalty = penalty._replace(values=penalty.values | dict.fromkeys(penalty.unset, 0.0), unset=())
    if is_unpenalised := free.all() or _vanishes(penalty):
        free = np.ones(len(names), bool)
    try:
        if penalty.formula is None or is_unpenalised:
            fit = _fit_ridge(X, outcome, penalty, scales**2 * ~free)
        else:
            fit = _FormulaFits(X, outcome, penalty.formula, scales, free).fit(penalty)
    except NoEstimateError as error:
        columns = np.flatnonzero(free)[error.columns]
        culprits = f" ({listed(names[k] for k in columns)})" if len(columns) else ""
        remedy = "penalise them, or leave them out"
        if not covariates.free.any() or (is_unpenalised and not covariates.free.all()):
            remedy = f"it needs a {'stronger ' * (not is_unpenalised)}penalty"
            remedy += f", {penalty.ridge.strength} > 0" * (penalty.formula is None)
        results = separated_results(X, names, outcome, covariates.deviations, columns, ratio, infer)
        raise UnsolvedError(f"{error}{culprits}; {remedy}{results}") from None
    factors = list(covariates.encoding.factors.values())
    return fit, infer(X, names, outcome, fit.ridge, fit.b, covariates.covariance, factors, fit.is_ridge)


def _vanishes(penalty: Penalty) -> bool:
    if penalty.unset or penalty.formula is None:
        return not penalty.unset and not penalty.values[penalty.ridge.strength]
    return penalty.formula.traits(penalty.values).ridge_curvature == 0


def _fit_ridge(X: np.ndarray, outcome: Outcome, penalty: Penalty, squared_scales: np.ndarray) -> Penalised:
    name, weights = penalty.ridge.strength, penalty.ridge.curvature * squared_scales
    narrow, values = compress(X, weights), dict(penalty.values)
    notes: tuple[str, ...] = ()
    if penalty.unset:
        start = None

        def loss(strength: float) -> float:
            nonlocal start
            start = outcome.fit_ridge(narrow.X, strength * narrow.ridge, start, tolerance=_ROUGH_TOLERANCE)
            return outcome.left_out_loss(LocalFit(narrow.X, strength * narrow.ridge, narrow.X @ start))

        variances = outcome.typical_ridge * len(weights) / squared_scales[squared_scales > 0]
        first, strongest = float(np.median(variances)) / penalty.ridge.curvature, _STRONGEST * variances.max()
        values[name] = _rounded(best_strength(loss, first, _WEAKEST * variances.min(), strongest))
        notes = (_NO_SIGNAL,) * bool(values[name] * penalty.ridge.curvature > strongest)
    strength = values.get(name, 0.0)
    solution = outcome.fit_ridge(narrow.X, strength * narrow.ridge)
    local = LocalFit(narrow.X, strength * narrow.ridge, narrow.X @ solution)
    return Penalised(narrow.expand(solution), strength * weights, True, local, values, penalty.unset, notes)


class _FormulaFits:
    """Fits under a formula's penalty, each from the last. They work on its b, with the `free` columns last."""

    def __init__(
        self, X: np.ndarray, outcome: Outcome, formula: NumericFormula, scales: np.ndarray, free: np.ndarray
    ) -> None:
        self._order, self._free, self._scales = np.argsort(free, kind="stable"), int(free.sum()), scales
        self._X, self._outcome, self._formula = np.take(X / scales, self._order, axis=1), outcome, formula
        self._b: np.ndarray | None = None

    def fit(self, penalty: Penalty) -> Penalised:
        values = penalty.values
        if penalty.unset:
            values = self._chosen(
                values | dict.fromkeys(penalty.unset, self._first_strength()), penalty.unset
            )
            for name in penalty.unset if len(penalty.unset) > 1 else ():
                values = self._chosen(values, (name,))
        self._b = None  # so that the printed values give the same fit
        b, ridge, local = self._at(values, TOLERANCE)
        back, is_empty = np.argsort(self._order), not b[: len(b) - self._free].any()
        notes = (_NO_SIGNAL,) * (is_empty and bool(penalty.unset))
        b, ridge = b[back] / self._scales, ridge[back] * self._scales**2
        return Penalised(b, ridge, False, local, values, penalty.unset, notes)

    def _first_strength(self) -> float:
        """The typical slope of the likelihood at 0, which is where a lasso keeps about a third of the columns."""
        slopes = self._outcome.likelihood.at(np.zeros(len(self._X))).residual @ self._X
        share = min(1.0, len(self._X) / len(slopes))
        return float(np.quantile(np.abs(slopes), 1 - share / 5)) or 1.0

    def _chosen(self, values: dict[str, float], names: tuple[str, ...]) -> dict[str, float]:
        """The values, with the best one for all of `names`."""
        start, loss = values[names[0]], functools.partial(self._left_out_loss, values, names)
        is_rough = bool(self._formula.traits(values).corners)
        best = best_strength(loss, start, _WEAKEST * start, _STRONGEST * start, is_rough=is_rough)
        return values | dict.fromkeys(names, _rounded(best))

    def _left_out_loss(self, values: dict[str, float], names: tuple[str, ...], strength: float) -> float:
        return self._outcome.left_out_loss(
            self._at(values | dict.fromkeys(names, strength), _ROUGH_TOLERANCE)[2]
        )

    def _at(self, values: dict[str, float], tolerance: float) -> tuple[np.ndarray, np.ndarray, LocalFit]:
        X, penalty, count = self._X, FormulaSum(self._formula, values), self._X.shape[1] - self._free
        traits = penalty.traits()
        if not traits.is_convex:
            at = " at " + ", ".join(f"{name}={value:g}" for name, value in values.items()) if values else ""
            raise InputError(f"the penalty {self._formula.text} is not convex{at}")
        try:
            self._b = b = self._outcome.fit_formula(X, penalty, self._free, self._b, tolerance)
        except NoEstimateError as error:
            raise NoEstimateError(str(error), error.columns[error.columns >= count] - count) from None
        ridge = np.append(penalty.at(b[:count]).curvature, np.zeros(self._free))
        ridge[:count][np.isin(b[:count], [*traits.corners, *traits.infinite_curvature_at])] = np.inf
        moves = np.isfinite(ridge)
        narrow = compress(X[:, moves], np.maximum(ridge[moves], 0))
        return b, ridge, LocalFit(narrow.X, narrow.ridge, X @ b)


def _rounded(strength: float) -> float:
    """Three digits, so that the printed value gives the same fit."""
    return float(f"{strength:.3g}")
