"""What the shared fit and de-biasing need from a model of the outcome."""

import abc
import math
from typing import Any, NamedTuple, Self

import numpy as np

from symrep.fitting import dense
from symrep.fitting.grouping import INDEPENDENT, Grouping
from symrep.fitting.leave_out import LocalFit
from symrep.fitting.likelihood import Likelihood
from symrep.fitting.separable import FormulaSum, SumTerms


class Cavity(NamedTuple):
    """What a gain is estimated from. The gain times the true predictor is `slope` h plus a normal part."""

    h: np.ndarray  # the cavity predictor, scaled to a mean square of 1
    slope: float
    unexplained: float  # the variance of that normal part
    unexplained_se: float
    residual: np.ndarray
    response: float
    scale: float  # by which h was divided
    u2: float
    rows: int  # that the response is the mean of


class Gain(NamedTuple):
    value: float
    se: float
    correction: float  # information/sum(r0^2): see `debias`
    alternative: float  # the value under another reading of the outcomes that the table cannot rule out
    true_model: Any = None  # what was fitted to find it, for the model's own use

    def times(self, factor: float, factor_se: float) -> Self:
        se = math.hypot(factor * self.se, factor_se * self.value)
        return self._replace(value=factor * self.value, se=se, alternative=factor * self.alternative)


class Outcome(abc.ABC):
    """The outcomes of a table's rows, under a model.

    Its likelihood must not change when one number is added to every predictor of a stratum. An intercept is
    therefore minimised out of it, and the columns are centred.
    """

    likelihood: Likelihood
    events: float  # the count that limits the information, such as that of the deaths
    grouping: Grouping = INDEPENDENT
    all_events = "all the early ones"  # in a message: what a group has, if its effect is infinitely large
    typical_ridge = 1.0  # over the number of columns: the order of magnitude of a penalty that predicts well
    is_location = False  # whether the outcome is the predictor plus noise, so that no effect skews a score
    gain_saturates = False  # whether the gain and its error allow for a large effect of a normal column

    @abc.abstractmethod
    def fit_ridge(
        self,
        X: np.ndarray,
        ridge: float | np.ndarray,
        start: np.ndarray | None = None,
        *,
        offset: np.ndarray | float = 0.0,
        tolerance: float = dense.TOLERANCE,
    ) -> np.ndarray:
        """The b that minimises likelihood(X b + offset) + sum_j ridge_j b_j^2 / 2.

        A NoEstimateError counts the columns at fault among the unpenalised ones.
        """

    def fit_formula(
        self, X: np.ndarray, penalty: FormulaSum, free: int, start: np.ndarray | None, tolerance: float
    ) -> np.ndarray:
        """The same for a formula's penalty on all but the last `free` columns."""
        return dense.fit(X, self.likelihood, penalty, start, free=free, tolerance=tolerance).coefficients

    @abc.abstractmethod
    def left_out_loss(self, fit: LocalFit) -> float:
        """How badly the fit predicts rows that it has not seen."""

    @abc.abstractmethod
    def gain(self, cavity: Cavity) -> Gain:
        """E[r r0]/response, where r0 is the residual of the true model."""

    @abc.abstractmethod
    def separation(self, X: np.ndarray) -> np.ndarray:
        """For each column, 1 or -1 if the likelihood keeps rising as its coefficient goes that way, or else 0."""

    def for_inference(self) -> Self:
        """The outcome to de-bias: this one, or one whose likelihood aims better at the same coefficients."""
        return self

    def uninformative(self, X: np.ndarray) -> np.ndarray:
        """The positions of the columns on whose coefficients the likelihood does not depend."""
        return np.empty(0, int)

    def drift(self, X: np.ndarray) -> np.ndarray | None:
        """The part of the columns that only tells the time, and so the outcome. The likelihood ignores it."""
        return None

    def why_no_gain(self, is_classical: bool) -> str:
        """A reason why these outcomes cannot scale the coefficients, if there is one."""
        return ""

    def row_curvature(self, y: np.ndarray, terms: Any) -> np.ndarray:
        """That of the sum over rows, with a free level in each stratum, which stands in for the likelihood at y."""
        return terms.curvature

    def row_terms(self, y: np.ndarray) -> SumTerms:
        terms = self.likelihood.at(y)
        return SumTerms(terms.value, terms.residual, self.row_curvature(y, terms))

    def third_derivative(self, y: np.ndarray) -> np.ndarray:
        """Each row's, at the predictor y. For a count's or a hazard's likelihood it equals the second."""
        return self.row_terms(y).curvature

    def level_leverage(self, y: np.ndarray) -> np.ndarray | float:
        """The share of the variance of a row's score that the fit of the levels hides, if that is not slight."""
        return 0.0

    def level_terms(self, y: np.ndarray, residual: np.ndarray, Z: np.ndarray) -> np.ndarray:
        """What the free levels take from each row's score, `residual` times Z, at the predictor y."""
        return residual[:, None] * (Z - self.grouping.centred(Z, self.likelihood.at(y).curvature))

    def alone(self, terms: Any, shift: np.ndarray, u2: float) -> tuple[np.ndarray, np.ndarray]:
        """Each row's residual r and curvature, were its predictor moved by shift - u2 r with the levels held."""
        change = (shift - u2 * terms.residual) / (1 + u2 * terms.curvature)
        return terms.residual + terms.curvature * change, terms.curvature
