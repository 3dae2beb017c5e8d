"""A response under a loss, as the shared de-biasing sees it: in units in which u and the loss are of order 1."""

import dataclasses
import functools
from typing import Self

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.dense import TOLERANCE
from symrep.fitting.descent import NoEstimateError
from symrep.fitting.grouping import INDEPENDENT, Grouping
from symrep.fitting.leave_out import LocalFit, left_out_residuals, responses
from symrep.fitting.matrices import independent_columns
from symrep.fitting.ridge import checked_ridge_fit
from symrep.fitting.row_loss import ProfiledLoss, RowLoss
from symrep.inference.debiasing.outcome import Cavity, Gain, Outcome
from symrep.inference.glm.gain import link_gain
from symrep.inference.glm.implied import GRID, Link

_UNBOUNDED = "the estimate does not exist: the loss keeps falling as coefficients grow without bound"


@dataclasses.dataclass(eq=False)
class LossOutcome(Outcome):
    rows: RowLoss
    link: Link | None = None  # the mean function that the loss implies, unless it is one of location
    is_location: bool = False
    # The unpenalised fit with the corners left sharp, where that is the estimate to report.
    classical: np.ndarray | None = None
    # 1 - df/N, by which the fit shrinks the squared residuals, where the loss is trusted to give their variance.
    spare_share: float = 0.0
    grouping: Grouping = INDEPENDENT
    likelihood: ProfiledLoss = dataclasses.field(init=False)

    all_events = "nothing but events"
    gain_saturates = True

    def __post_init__(self) -> None:
        rows, self.likelihood = self.rows, ProfiledLoss(self.rows)
        # The rows whose loss never rises as u goes up, or down. Only these can be separated from the others.
        with np.errstate(all="ignore"):
            self._likes_up, self._likes_down = (
                (side * rows.jet(side * GRID[-1]).slope <= 0) & (not self.is_location) for side in (1, -1)
            )
        self.events = len(rows.y) - int(max(self._likes_up.sum(), self._likes_down.sum()))

    @functools.cached_property
    def sharp(self) -> RowLoss:
        """The loss with its corners."""
        return dataclasses.replace(self.rows, smoothing=0.0)

    def widening(self, fitted: np.ndarray) -> float:
        """How much noisier the `classical` estimate is than this one, whose slopes near the corners are smaller."""
        if self.classical is None:
            return 1.0
        terms = self.likelihood.at(fitted)
        return float(np.std(self.sharp.jet(fitted + terms.intercept).slope) / np.std(terms.residual))

    def with_sandwich(self) -> Self:
        """The same outcome, with each score's variance measured from its rows."""
        return dataclasses.replace(self, grouping=Grouping(weights=np.ones(len(self.rows.y))))

    def at_height(self, height: float, spare_share: float = 0.0) -> Self:
        """The same outcome, with the formula divided by another number."""
        rows = dataclasses.replace(self.rows, height=height)
        return dataclasses.replace(self, rows=rows, spare_share=spare_share)

    def fit_ridge(
        self,
        X: np.ndarray,
        ridge: float | np.ndarray,
        start: np.ndarray | None = None,
        *,
        offset: np.ndarray | float = 0.0,
        tolerance: float = TOLERANCE,
    ) -> np.ndarray:
        unbounded = _UNBOUNDED if self.events < len(X) else ""
        try:
            return checked_ridge_fit(
                X, self.likelihood, ridge, start, offset, tolerance, check_identified, unbounded
            )
        except NoEstimateError as error:
            # The others run away with a column that separates on its own, but are not the cause.
            alone = np.flatnonzero(self.separation(X[:, np.broadcast_to(ridge, X.shape[1]) == 0]))
            if str(error) == _UNBOUNDED and len(alone):
                raise NoEstimateError(_UNBOUNDED, alone) from None
            raise

    def left_out_fields(self, fit: LocalFit) -> np.ndarray:
        """Each row's predictor with the intercept, under the fit that leaves the row out."""
        terms = self.likelihood.at(fit.y)
        if not terms.curvature.any():
            raise UnsolvedError("the loss has no curvature at this fit, so rows cannot be left out: give lam")
        found = responses(fit, terms.curvature)
        own = np.einsum("ij,ij->i", found.rows, found.rows) + found.level
        return fit.y + terms.intercept + own * left_out_residuals(found, terms)

    def left_out_loss(self, fit: LocalFit) -> float:
        with np.errstate(all="ignore"):
            return float(np.nan_to_num(self.rows.jet(self.left_out_fields(fit)).value.sum(), nan=np.inf))

    def gain(self, cavity: Cavity) -> Gain:
        if not self.link:
            return Gain(1.0, 0.0 if self.is_location else np.inf, 1.0, 1.0, cavity)
        terms = self.likelihood.at(cavity.scale * cavity.h - cavity.u2 * cavity.residual)
        try:
            gain = link_gain(self.rows, self.link, cavity, terms)
        except UnsolvedError:
            gain = Gain(1.0, np.inf, 1.0, 1.0)
        squares, curvature = terms.residual @ terms.residual, terms.curvature
        if self.spare_share:
            return gain._replace(correction=self.spare_share * curvature.sum() / squares)
        if gain.se == np.inf and self.link.is_two_valued:
            # Labels that are all but separated leave too little residual. The fit's own chances set the noise.
            expected = np.sum(curvature / (1 + cavity.u2 * curvature))
            return gain._replace(correction=max(gain.correction, expected / squares))
        return gain

    def why_no_gain(self, is_classical: bool) -> str:
        if self.link or self.is_location:
            return ""
        return (
            "this loss is not one of y - u, and implies neither a chance nor a mean like exp(u), "
            "so the true coefficients have no scale"
        )

    def separation(self, X: np.ndarray) -> np.ndarray:
        """A column separates if all rows beyond some value like u to go up, and all short of it to go down."""
        if not (self._likes_up.any() or self._likes_down.any()):
            return np.zeros(X.shape[1])
        held_down, held_up = X[~self._likes_up], X[~self._likes_down]
        return 1.0 * (held_down.max(axis=0) <= held_up.min(axis=0)) - (
            held_up.max(axis=0) <= held_down.min(axis=0)
        )

    def third_derivative(self, y: np.ndarray) -> np.ndarray:
        return self.rows.third_derivative(y + self.likelihood.at(y).intercept)


def check_identified(X: np.ndarray) -> None:
    """Refuses centred columns that could not be told apart without a penalty."""
    n, p = X.shape
    if p >= n:
        raise NoEstimateError(f"the estimate is not unique: there are {p} unpenalised columns and {n} rows")
    if len(dependent := independent_columns(X.T @ X)[1]):
        raise NoEstimateError("the estimate is not unique: unpenalised columns are collinear", dependent)
