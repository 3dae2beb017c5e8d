"""Puts a loss into units in which u and the loss are of order 1, and rounds its corners for the inference.

The de-biasing measures a fit's curvature. At a corner there is none to measure, and a loss such as Huber's with
a small delta has it in too few rows. Moreau's envelope then stands in for the loss. It is just wide enough,
so it aims at the same coefficients.
"""

import dataclasses
import functools
from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.errors import UnsolvedError
from symrep.fitting.leave_out import LocalFit, best_strength
from symrep.fitting.matrices import compress
from symrep.fitting.row_loss import ProfiledLoss, RowLoss
from symrep.inference.debiasing.susceptibility import susceptibility
from symrep.inference.glm.implied import implied_link, link_scale, location_centres
from symrep.inference.glm.losses import Loss, typical_responses
from symrep.inference.glm.outcome import LossOutcome

HUBER_DELTA = 1.345  # standard deviations: 95% efficient under normal noise
_MOST_COLUMNS_PER_ROW = 2 / 3  # beyond which a loss of location is de-biased from a penalised fit
_NO_PENALTY = 1e-10  # for each row: keeps collinear columns finite, and changes nothing else
_MOST_ROUNDS = 12
_SETTLED = 0.05  # a change in the logarithm of the noise's scale that needs no further fit
_FEWEST_BEYOND = 8
_NO_NOISE = 1e-9  # of the response's own spread


class Pilot(NamedTuple):
    """The fit from which a loss of location is de-biased, in its outcome's units."""

    ridge: float
    b: np.ndarray
    is_penalised: bool
    centres: np.ndarray  # the u at which each row's loss is least
    fields: np.ndarray  # each row's u, had it been left out


class Scaled(NamedTuple):
    outcome: LossOutcome
    shift: float = 0.0  # taken from the response, and so from the intercept, to spare their digits
    pilot: Pilot | None = None
    fault: str = ""  # why a loss of location has no pilot
    signal: float = 1.0  # the variance of the predictor, as far as it is known


def scaled(loss: Loss, X: np.ndarray, has_covariance: bool, chooses_delta: bool) -> Scaled:
    shift = float(np.median(loss.y)) if loss.formula.is_of_residual else 0.0
    rows = RowLoss(loss.formula, loss.values, loss.y - shift)
    responses = [0.0] if loss.formula.is_of_residual else typical_responses(rows.y).tolist()
    has_corners = loss.formula.is_kinked and bool(loss.formula.traits(loss.values, responses).corners)
    centres = location_centres(rows, loss.formula.is_of_residual)
    if centres is not None:
        is_wide = has_covariance or X.shape[1] > _MOST_COLUMNS_PER_ROW * len(X)
        return _Location(rows, centres, has_corners, chooses_delta).scaled(X, is_wide)._replace(shift=shift)

    null = ProfiledLoss(rows).at(np.zeros(len(X)))
    if not np.isfinite(null.value):
        raise UnsolvedError("the loss is not finite on this response, whatever the intercept")
    rows = dataclasses.replace(rows, origin=null.intercept)
    unit = None if has_corners else link_scale(rows)
    if has_corners or not null.curvature.any():
        return Scaled(
            LossOutcome(dataclasses.replace(rows, height=np.abs(null.residual).max(), smoothing=1.0))
        )
    # With this height a loss is minus a log-likelihood, or would be if the columns explained nothing.
    height = null.residual @ null.residual / null.curvature.sum()
    rows = dataclasses.replace(rows, unit=unit or np.sqrt(height / null.curvature.mean()), height=height)
    return Scaled(LossOutcome(rows, implied_link(rows) if unit else None))


class _Location:
    """A loss of location is measured in units of the noise, which takes a few fits to find."""

    def __init__(self, rows: RowLoss, centres: np.ndarray, has_corners: bool, chooses_delta: bool) -> None:
        self._rows = dataclasses.replace(rows, origin=float(np.median(centres)))
        self._centres, self._has_corners = centres - self._rows.origin, has_corners
        self._chooses_delta, self._is_quadratic = chooses_delta, rows.formula.is_quadratic
        values, counts = np.unique(centres, return_counts=True)
        self._is_commonest = centres == values[np.argmax(counts)]

    def scaled(self, X: np.ndarray, is_wide: bool) -> Scaled:
        outcome = first = self._outcome(self._centres, X.shape[1])
        b, strength = None, float(X.shape[1])
        try:
            for _ in range(_MOST_ROUNDS):
                unit = outcome.rows.unit
                if is_wide:
                    strength, fields = _best_ridge(X, outcome, strength)
                else:
                    strength = _NO_PENALTY * len(X)
                    b = outcome.fit_ridge(X, strength, b, tolerance=1e-9 if self._is_quadratic else 1e-4)
                    fields = _cavity_fields(X, outcome, b)
                errors = self._centres - unit * fields
                if not self._noise_scale(errors) > _NO_NOISE * first.rows.unit:
                    raise UnsolvedError("the columns fit most rows exactly, so there is no noise to measure")
                outcome = self._outcome(errors, X.shape[1])
                b = None if b is None else b * (unit / outcome.rows.unit)
                if abs(np.log(outcome.rows.unit / unit)) < _SETTLED or self._is_quadratic:
                    break
            b = outcome.fit_ridge(X, strength, b)
        except UnsolvedError as cause:
            return Scaled(outcome, fault=str(cause))
        centres, signal = self._centres / outcome.rows.unit, float(np.var(X @ b))
        pilot = Pilot(strength, b, is_wide, centres, centres - errors / outcome.rows.unit)
        fault = self._fault_of_corners(outcome, pilot.fields) if self._has_corners else ""
        return Scaled(outcome, pilot=pilot, fault=fault, signal=signal)

    def _fault_of_corners(self, outcome: LossOutcome, fields: np.ndarray) -> str:
        """A corner's curvature is the noise's density there, so the noise must have one, and enough rows."""
        slopes = ProfiledLoss(outcome.sharp).at(fields).residual
        if min(np.count_nonzero(slopes > 0), np.count_nonzero(slopes < 0)) < _FEWEST_BEYOND:
            return f"fewer than {_FEWEST_BEYOND} rows lie beyond the loss's corner on one side"
        curvature = outcome.likelihood.at(fields).curvature
        if curvature[self._is_commonest].sum() > curvature.sum() / 2:
            return "the loss's corner rests on many rows with the same response"
        return ""

    def _noise_scale(self, errors: np.ndarray) -> float:
        """A standard deviation, from the median deviation. A fit can match all the rows that have one common
        response, such as 0, so if those are many the others set the scale."""
        if self._is_quadratic:
            return float(np.std(errors))
        deviations = np.abs(errors - np.median(errors))
        typical = np.median(
            deviations[~self._is_commonest] if self._is_commonest.mean() > 1 / 3 else deviations
        )
        return float(typical / special.ndtri(0.75) or deviations.mean())

    def _outcome(self, errors: np.ndarray, p: int) -> LossOutcome:
        """For rows whose predictors miss their `centres` by these errors."""
        unit = self._noise_scale(errors)
        rows = dataclasses.replace(self._rows, unit=unit)
        if self._chooses_delta:
            rows = dataclasses.replace(rows, values={"delta": float(f"{HUBER_DELTA * unit:.4g}")})
        centres, fields = self._centres / unit, (self._centres - errors) / unit
        terms = ProfiledLoss(rows).at(fields)
        fields += terms.intercept
        # Outliers are capped, so that the typical row's slope is about 1.
        slopes = rows.jet(np.clip(fields, centres - 3, centres + 3)).slope
        rows = dataclasses.replace(
            rows, height=float(np.sqrt(np.mean(slopes**2))) or np.abs(terms.residual).max() or 1.0
        )
        if not self._is_quadratic:
            tilt = rows.jet(centres[0] + np.array([-0.1, 0.1]), rows.y[0]).slope.mean()
            rows = _smoothed(dataclasses.replace(rows, tilt=tilt), fields, p, self._has_corners)
        return LossOutcome(rows, is_location=True)


def _smoothed(rows: RowLoss, fields: np.ndarray, p: int, has_corners: bool) -> RowLoss:
    """With the least smoothing at which enough rows share the curvature.

    Their number follows Hall and Sheather's rule for a quantile, as n^(2/3), with fewer in the tails. Each of the p
    columns takes up one more.
    """
    n, above = len(fields), np.mean(rows.jet(fields).slope > 0)
    wanted = min(max(8 * above * (1 - above) * n ** (2 / 3), 25) + p, n / 3)

    def is_enough(smoothing: float) -> bool:
        curvature = dataclasses.replace(rows, smoothing=smoothing).jet(fields).curvature
        return bool(curvature.sum() ** 2 >= wanted * (curvature @ curvature) > 0)

    if not has_corners and is_enough(0.0):
        return rows
    smoothing = 16.0
    while smoothing > 0.01 and is_enough(smoothing / 1.25):
        smoothing /= 1.25
    return dataclasses.replace(rows, smoothing=smoothing)


def _cavity_fields(X: np.ndarray, outcome: LossOutcome, b: np.ndarray) -> np.ndarray:
    """Those of a fit with no penalty, whose degrees of freedom are its columns."""
    fitted = X @ b
    terms = outcome.likelihood.at(fitted)
    df = min(len(b) + 1, 0.9 * np.count_nonzero(terms.curvature))
    u2 = susceptibility(terms.curvature, df) if df else 0.0
    return fitted + terms.intercept + u2 * terms.residual


def _best_ridge(X: np.ndarray, outcome: LossOutcome, start: float) -> tuple[float, np.ndarray]:
    """The penalty that predicts best, and the predictors of the rows that its fits leave out."""
    narrow, b = compress(X, np.ones(X.shape[1])), None

    @functools.cache
    def local(strength: float) -> LocalFit:
        nonlocal b
        b = outcome.fit_ridge(narrow.X, strength, b, tolerance=1e-6)
        return LocalFit(narrow.X, strength * narrow.ridge, narrow.X @ b)

    # A fit that all but interpolates would leave too little residual to measure from.
    p = X.shape[1]
    lowest = 0.1 * p if p > 0.9 * len(X) else 1e-6 * p
    best = max(
        best_strength(lambda ridge: outcome.left_out_loss(local(ridge)), start, lowest, 100 * p), lowest
    )
    return best, outcome.left_out_fields(local(best))
