"""The dense fitter's iteration: Newton's method, with the method of multipliers for formulas that have corners.

Together they are a semismooth Newton augmented Lagrangian method. Its thresholds were set by trial, on random
problems. Coefficients and slopes are compared in the units that give each column a root mean square of 1.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.blocks import BlockEnvelope, BlockSum
from symrep.fitting.likelihood import Likelihood
from symrep.fitting.multipliers import Envelope
from symrep.fitting.newton_step import NewtonSystem
from symrep.fitting.separable import FormulaSum, Ridge
from symrep.fitting.warm_start import warm_start
from symrep.native.jit import FAST, jit

# Near a minimum Newton's steps shrink fast. Towards one at infinity, each moves some predictor by about the
# likelihood's scale. This share of that scale tells the two apart.
SETTLED_STEP = 0.05
_MOST_STEPS = 2000


class NoEstimateError(UnsolvedError):
    """The objective has no single minimum. `columns` are those at fault, where they are known."""

    def __init__(self, message: str, columns: Any = ()) -> None:
        super().__init__(message)
        self.columns = np.array(columns, int)


def running_columns(moves: np.ndarray) -> np.ndarray:
    """Those that take part in a step towards infinity, from how far each one moves the predictor."""
    return np.flatnonzero(np.abs(moves) >= 0.05 * np.abs(moves).max())


class Norms(NamedTuple):
    gradient: float
    steepest: float  # the gradient's norm if all its entries were as large as the largest
    slopes: float  # of the terms that cancel in the gradient
    rounding: float  # of the gradient
    predictor: float  # that of u, plus one for the coefficients


class Descent:
    """One run of the iteration. x holds the `p` penalised coefficients, then any that are not.

    After `run`, `loss` and `cost` are the terms of the likelihood and of the penalty at the minimum `x`.
    """

    def __init__(
        self,
        X: np.ndarray,
        offset: np.ndarray | float,
        likelihood: Likelihood,
        penalty: FormulaSum | Ridge,
        p: int,
    ) -> None:
        self._X, self._offset, self._p = X, offset, p
        self.likelihood, self.penalty = _smoothed(likelihood, len(X)), _smoothed(penalty, p)
        self.has_corners = self.likelihood is not likelihood or self.penalty is not penalty
        mean_squares = (
            np.einsum("ij,ij->j", X, X) if isinstance(X, np.ndarray) else X.column_squares()
        ) / len(X)
        mean_squares[mean_squares == 0] = 1.0
        self.rms = np.sqrt(mean_squares)
        self._system = NewtonSystem(X, self.likelihood, mean_squares, has_corners=self.has_corners)

    def run(self, x: np.ndarray, tolerance: float) -> Self:
        X, p, rms, scale = self._X, self._p, self.rms, self.likelihood.scale
        is_smooth = not isinstance(self.likelihood, Envelope)
        if is_smooth and type(self.penalty) is Envelope and self.penalty.is_convex:
            x = warm_start(X, self._offset, rms, self.likelihood, self.penalty, x, tolerance)
        self._move(x, X @ x + self._offset)
        step, first_slopes, self.size = x, 0.0, math.inf
        has_stepped, moved, last_moved, unsettled_steps = False, 0.0, 0.0, 0
        for _ in range(_MOST_STEPS):
            loss, cost = self.loss, self.cost
            gradient = loss.residual @ X
            gradient[:p] += cost.residual
            norms = _norms(
                gradient,
                self.x,
                self.u,
                rms,
                scale,
                loss.residual,
                loss.curvature,
                cost.residual,
                cost.curvature,
            )
            if not math.isfinite(self.value + norms.gradient):
                raise UnsolvedError("the objective is not finite on these data")
            is_growing, self.size = norms.predictor > 1.001 * self.size, norms.predictor
            gap, gradient_change = self._gaps()
            is_stationary = norms.steepest <= tolerance * norms.slopes + norms.rounding
            if is_stationary and gap <= tolerance * self.size:
                if moved < SETTLED_STEP * scale or self.has_corners or not norms.gradient:
                    return self
                unsettled_steps += moved > 0.3 * last_moved

            first_slopes = first_slopes or norms.slopes
            is_confined = not self.has_corners and p == len(x) and cost.curvature.min() > 0
            has_run_off = self.size > 1e12 * scale * math.sqrt(len(X)) or (
                is_growing and norms.slopes < 1e-20 * first_slopes
            )
            if has_run_off or (unsettled_steps > 1 and not is_confined):
                raise NoEstimateError(
                    "no estimate was found: the objective keeps falling as the coefficients grow",
                    running_columns(step * rms),
                )

            # A more exact minimum is wasted while the multipliers are further off than it is.
            enough = min(0.3 * gradient_change, 10 * norms.slopes * gap / self.size)
            if self.has_corners and (is_stationary or (has_stepped and norms.gradient <= enough)):
                self._update_multipliers()
                has_stepped = False
                continue
            step = self._direction(gradient, norms, tolerance, is_confined=is_confined)
            image = X @ step
            is_smooth_and_convex = not self.has_corners and loss.curvature.min() >= 0
            search = self._backtrack if is_smooth_and_convex else self._search_line
            length = search(step, image, gradient @ step)
            has_stepped, last_moved, moved = True, moved, length * float(np.abs(image).max())
        raise UnsolvedError(f"the fit did not meet its optimality condition in {_MOST_STEPS} steps")

    def _move(self, x: np.ndarray, u: np.ndarray) -> None:
        self.x, self.u = x, u
        self.loss, self.cost = self.likelihood.at(u), self.penalty.at(x[: self._p])
        self.value = self.loss.value + self.cost.value

    def _direction(
        self, gradient: np.ndarray, norms: Norms, tolerance: float, *, is_confined: bool
    ) -> np.ndarray:
        """Newton's step, solved no more exactly than quadratic convergence and the tolerance can use."""
        curvature = np.zeros(len(gradient))
        curvature[: self._p] = self.cost.curvature
        if not is_confined:  # Levenberg's damping keeps the step finite along flat directions
            damping = math.sqrt(len(gradient)) * norms.gradient / self.size
            curvature += (1.0 if self.has_corners else 0.01) * damping * self.rms**2
        error = norms.steepest / max(norms.slopes, norms.steepest)
        accuracy = 0.05 if self.has_corners else min(0.1, max(error, 0.3 * tolerance / error))
        return self._system.step(
            self.loss, curvature, gradient, accuracy, getattr(self.cost, "couplings", None)
        )

    def _backtrack(self, step: np.ndarray, image: np.ndarray, first_slope: float) -> float:
        """Moves by the step, shortened until Armijo's condition holds, and returns the length taken."""
        x, u, start, length = self.x, self.u, self.value, 1.0
        rounding, least_move = 1e-12 * (1 + abs(start)), 1e-3 * self.likelihood.scale
        while True:
            self._move(x + length * step, u + length * image)
            if self.value <= start + 1e-4 * length * first_slope + rounding:
                return length
            length /= 2
            if not (-first_slope * length > rounding or length * np.abs(image).max() > least_move):
                raise UnsolvedError(
                    "the fit stopped short of its optimality condition: no step lowers the objective"
                )

    def _search_line(self, step: np.ndarray, image: np.ndarray, first_slope: float) -> float:
        """Moves to near the line's minimum, by bracketed Newton steps, and returns the length taken.

        Corners or concave rows make the full step a poor guess, and a trial costs far less than a direction.
        """
        x, u, start, penalised = self.x, self.u, self.value, step[: self._p]
        lower, upper, following = 0.0, math.inf, 1.0
        for trial in range(60):  # after which `run` judges the point that was reached, like any other
            length = following
            self._move(x + length * step, u + length * image)
            slope = self.loss.residual @ image + self.cost.residual @ penalised
            # Near the end the change that is due is lost in the rounding of the values, and only slopes tell.
            is_lost = math.isfinite(self.value) and -first_slope * length < 1e-10 * (1 + abs(start))
            has_fallen = self.value <= start or is_lost
            if has_fallen and abs(slope) <= -0.1 * first_slope:
                break
            lower, upper = (length, upper) if has_fallen and slope < 0 else (lower, length)
            curvature = self.likelihood.hessian_times(self.loss, image) @ image
            curvature += self.cost.curvature @ penalised**2
            following = length - slope / curvature if curvature > 0 and trial < 8 else math.inf
            if not lower < following < min(upper, 10 * length):
                following = 4 * length if upper == math.inf else (lower + upper) / 2
        return length

    def _gaps(self) -> tuple[float, float]:
        """The multipliers' gaps, as a distance in u, and how far their update would move the gradient."""
        gap = change = 0.0
        root_p = math.sqrt(len(self.x))
        if isinstance(self.likelihood, Envelope):
            gap = _norm(self.u - self.likelihood.minimiser)
            change = root_p * gap / self.likelihood.smoothing
        if isinstance(self.penalty, Envelope):
            gaps, rms = self.x[: self._p] - self.penalty.minimiser, self.rms[: self._p]
            gap += root_p * _norm(gaps * rms)
            change += _norm(gaps / rms) / self.penalty.smoothing
        return gap, change

    def _update_multipliers(self) -> None:
        if isinstance(self.likelihood, Envelope):
            self.likelihood.update_multipliers(self.size)
        if isinstance(self.penalty, Envelope):
            self.penalty.update_multipliers(self.size / _norm(self.rms))
        self._move(self.x, self.u)


@jit(fastmath=FAST)
def _norms(
    gradient: np.ndarray,
    x: np.ndarray,
    u: np.ndarray,
    rms: np.ndarray,
    scale: float,
    residual: np.ndarray,
    curvature: np.ndarray,
    penalty_slope: np.ndarray,
    penalty_curvature: np.ndarray,
) -> Norms:
    """Compiled, because on a small problem so many calls of NumPy would cost more than the step itself."""
    n, p = len(u), len(x)
    uu = rr = cc = xx = gg = ss = hh = steepest = 0.0  # squares
    for i in range(n):
        uu, rr, cc = uu + u[i] ** 2, rr + residual[i] ** 2, cc + curvature[i] ** 2
    for j in range(p):
        xx, gg = xx + (x[j] * rms[j]) ** 2, gg + (gradient[j] / rms[j]) ** 2
        steepest = max(steepest, (gradient[j] / rms[j]) ** 2)
    for j in range(len(penalty_slope)):
        ss, hh = ss + (penalty_slope[j] / rms[j]) ** 2, hh + (penalty_curvature[j] * x[j] / rms[j]) ** 2
    size = math.sqrt(uu) + math.sqrt(p * xx) + 1e-3 * scale * math.sqrt(n)
    rounding = 1e-14 * (math.sqrt(p * cc) * (size / math.sqrt(n) + scale) + math.sqrt(hh))
    return Norms(math.sqrt(gg), math.sqrt(p * steepest), math.sqrt(p * rr) + math.sqrt(ss), rounding, size)


def _smoothed(part: Any, length: int) -> Any:
    if isinstance(part, BlockSum):
        return BlockEnvelope(part, length)
    return Envelope(part, length) if isinstance(part, FormulaSum) and part.formula.is_kinked else part


def _norm(vector: np.ndarray) -> float:
    return math.sqrt(vector @ vector)
