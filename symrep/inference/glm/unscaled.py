"""The fit that the user asked for: of the loss itself, corners and all, in the formula's own units."""

import numpy as np

from symrep.fitting import dense
from symrep.fitting.descent import NoEstimateError
from symrep.fitting.leave_out import LocalFit
from symrep.fitting.row_loss import UnscaledLoss
from symrep.fitting.separable import FormulaSum, Ridge
from symrep.inference.debiasing.outcome import Cavity, Gain, Outcome
from symrep.inference.glm.outcome import LossOutcome, check_identified


class UnscaledOutcome(Outcome):
    """Fits at less than full accuracy only serve to compare penalties, so they keep the rounded corners."""

    def __init__(self, scaled: LossOutcome, signal: float) -> None:
        """`signal` is the variance of the predictor in the scaled outcome's units, where that is known."""
        self._scaled, self._rows = scaled, scaled.rows
        self.likelihood, self.events = UnscaledLoss(scaled.rows), scaled.events
        self._stiffness = self._rows.height / self._rows.unit**2
        self.typical_ridge = self._stiffness / max(signal, 1.0)

    def fit_ridge(
        self,
        X: np.ndarray,
        ridge: float | np.ndarray,
        start: np.ndarray | None = None,
        *,
        offset: np.ndarray | float = 0.0,
        tolerance: float = dense.TOLERANCE,
    ) -> np.ndarray:
        unit, ridge = self._rows.unit, np.full(X.shape[1], ridge, float)
        if not self._rows.smoothing or tolerance > dense.TOLERANCE:
            start = None if start is None else start / unit
            return unit * self._scaled.fit_ridge(
                X, ridge / self._stiffness, start, offset=offset / unit, tolerance=tolerance
            )
        if not ridge.all():
            check_identified(X[:, ridge == 0])
        try:
            return self._fit_exactly(X, Ridge(ridge), 0, start, offset)
        except NoEstimateError as error:
            raise NoEstimateError(
                str(error), np.flatnonzero(np.isin(np.flatnonzero(ridge == 0), error.columns))
            ) from None

    def fit_formula(
        self, X: np.ndarray, penalty: FormulaSum, free: int, start: np.ndarray | None, tolerance: float
    ) -> np.ndarray:
        if free and start is None:  # whether a fit exists rests on these columns alone
            self._scaled.fit_ridge(X[:, -free:], 0.0)
        penalty.softness = 1 / self._stiffness
        if not self._rows.smoothing or tolerance > dense.TOLERANCE:
            return super().fit_formula(X, penalty, free, start, tolerance)
        return self._fit_exactly(X, penalty, free, start, 0.0)

    def intercept(self, fitted: np.ndarray) -> float:
        return self._rows.origin + UnscaledLoss(self._scaled.sharp).at(fitted).intercept

    def left_out_fields(self, fit: LocalFit) -> np.ndarray:
        return self._rows.origin + self._rows.unit * self._scaled.left_out_fields(self._in_units(fit))

    def left_out_loss(self, fit: LocalFit) -> float:
        return self._scaled.left_out_loss(self._in_units(fit))

    def gain(self, cavity: Cavity) -> Gain:
        raise NotImplementedError("it is the scaled outcome that is de-biased")

    def separation(self, X: np.ndarray) -> np.ndarray:
        return self._scaled.separation(X)

    def _in_units(self, fit: LocalFit) -> LocalFit:
        return fit._replace(ridge=fit.ridge / self._stiffness, y=fit.y / self._rows.unit)

    def _fit_exactly(
        self,
        X: np.ndarray,
        penalty: FormulaSum | Ridge,
        free: int,
        start: np.ndarray | None,
        offset: np.ndarray | float,
    ) -> np.ndarray:
        rows = self._rows
        exact = FormulaSum(rows.formula, rows.values, rows.y)
        exact.scale, exact.softness = rows.unit, 1 / self._stiffness
        offset = rows.origin + offset
        return dense.fit(X, exact, penalty, start, intercept=True, free=free, offset=offset).coefficients
