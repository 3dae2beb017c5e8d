"""Penalised M-estimation, for any loss and separable penalty given as formulas:

    minimise  sum_i loss(u_i, y_i) + sum_j penalty(b_j),      u = X b + intercept

A smooth sum enters Newton's method as it is. A kinked one enters as its Moreau envelope, shifted by
multipliers that are updated between runs of Newton's method (a semismooth Newton augmented Lagrangian).
If the objective is not convex, the result is a local minimiser.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.linalg import norm

from symrep.errors import InputError, UnsolvedError
from symrep.fitting.old_newton_step import NewtonSystem
from symrep.numeric.rows import apply, evaluate

if TYPE_CHECKING:
    from symrep.compiler.formula import Formula

TOLERANCE = 1e-9  # of the optimality condition, relative to the slopes that cancel in it
_ROUNDING = 1e-14
_MAX_STEPS = 2000
_FIRST_SMOOTHING = 30.0  # wide, since Newton's method crosses sharp kinks only a few at a time
_FLAT = "no single estimate exists for the simulated data: the objective is flat along some direction"


@dataclass(frozen=True)
class Estimate:
    coefficients: np.ndarray  # exactly on the penalty's corners, where they rest there
    intercept: float
    loss: float  # summed over the rows
    objective: float


def fit(
    design: np.ndarray,
    y: np.ndarray,
    loss: Formula,
    penalty: Formula,
    values: Mapping[str, float],
    intercept: bool = False,
    start: np.ndarray | None = None,
    start_intercept: float = 0.0,
) -> Estimate:
    """The minimiser, from the coefficients `start` or from zero. UnsolvedError if there is no single one.

    `values` holds the formulas' parameters. The rows of `design` are taken to be in general position.
    """
    n, p = design.shape
    entry = float(norm(design)) / np.sqrt(n * p)  # the intercept's column is made like the others
    columns = np.column_stack([design, np.full(n, entry)]) if intercept else design
    x = np.zeros(columns.shape[1])
    x[:p], x[p:] = 0 if start is None else start, start_intercept / entry
    least_size = 1e-3 * (float(norm(y)) or 1.0)

    def descend(x: np.ndarray) -> tuple[np.ndarray, _Sum, _Sum]:
        losses, penalties = _Sum(loss, values, n, y), _Sum(penalty, values, p)
        with np.errstate(over="ignore", invalid="ignore"):  # the line search backs away from an overflow
            return _minimise(columns, losses, penalties, x, least_size), losses, penalties

    x, losses, penalties = descend(x)
    _require_unique(losses, penalties)
    if (loss.is_kinked or penalty.is_kinked) and losses.is_slack(columns @ x, least_size):
        # The fit may rest on the edge of a flat region, where the objective curves on one side only.
        size = float(norm(x)) + least_size / (entry * np.sqrt(n))
        nudge = np.random.default_rng(0).standard_normal(len(x)) * size / (100 * np.sqrt(len(x)))
        if norm(descend(x + nudge)[0] - x) > 1e-5 * size:
            raise UnsolvedError(_FLAT)
    b, offset = penalties.point.copy(), float(entry * x[p]) if intercept else 0.0
    fitted = total(loss, values, design @ b + offset, y)
    return Estimate(b, offset, fitted, fitted + total(penalty, values, b))


def total(formula: Formula, values: Mapping[str, float], *inputs: np.ndarray) -> float:
    """The sum of a formula over the rows of its variables."""
    return float(apply(formula.jet(values), *inputs)[0].sum())


class _Sum:
    """One of the objective's two sums, as Newton's method sees it. `slope` is a subgradient at `point`."""

    def __init__(self, formula: Formula, values: Mapping[str, float], size: int, *given: np.ndarray) -> None:
        self.is_kinked = formula.is_kinked
        self.smoothing = _FIRST_SMOOTHING
        self._x, self._shift, self._last_gap = np.zeros(size), np.zeros(size), 0.0
        if self.is_kinked:
            self.smoothing = min(self.smoothing, _widest_smoothing(formula, values, *given))
            self._rows = formula.prox(values)
            self._inputs = np.array([self._x, np.full(size, self.smoothing), *given])
            self._outputs = np.zeros((5, size))
            self.point, self._value, self.slope, self.curvature, _ = self._outputs
        else:
            self._rows = formula.jet(values)
            self._inputs = np.array([self._x, *given])
            self._outputs = np.zeros((3, size))
            self.point, (self._value, self.slope, self.curvature) = self._inputs[0], self._outputs

    def move(self, x: np.ndarray) -> float:
        self._x = x
        np.add(x, self._shift, out=self._inputs[0])
        evaluate(self._rows, self._inputs, self._outputs, len(x))
        return float(self._value.sum())

    def gap(self) -> float:
        return float(norm(self._x - self.point))

    def is_slack(self, x: np.ndarray, least_size: float) -> bool:
        """Whether no term pulls on its variable by more than the fit's own error."""
        return bool(norm(self.slope) <= 1e3 * TOLERANCE * self.curvature.max() * (norm(x) + least_size))

    def update_multipliers(self, size: float) -> None:
        """Also smooths less if the gap closes slowly, down to where rounding would blur the slopes."""
        if not self.is_kinked:
            return
        is_slow = self.gap() > max(TOLERANCE * size, 0.03 * self._last_gap)
        if is_slow and self.smoothing * norm(self.slope) > 1e-6 * size:
            self.smoothing /= 2
        self._last_gap = self.gap()
        self._inputs[1] = self.smoothing
        self._shift = self.smoothing * self.slope


def _widest_smoothing(formula: Formula, values: Mapping[str, float], *given: np.ndarray) -> float:
    """A step at which the proximal map is safely single-valued."""
    sample = np.unique(np.quantile(given[0], np.linspace(0, 1, 5), method="nearest")) if given else [0.0]
    least = formula.traits(values, sample).least_curvature
    if least == -np.inf:
        raise InputError(f"{formula.text} cannot be fitted: it has a jump or a concave corner")
    return 0.5 / -least if least < 0 else np.inf


def _minimise(
    design: np.ndarray, losses: _Sum, penalties: _Sum, x: np.ndarray, least_size: float
) -> np.ndarray:
    p = len(penalties.point)
    unpenalised = np.zeros(len(x) - p)
    system = NewtonSystem(design)
    gain = float(norm(design)) / np.sqrt(len(design))  # of u over b
    u = design @ x
    value = losses.move(u) + penalties.move(x[:p])
    first_force, last_size, has_stepped = 0.0, np.inf, False
    for _ in range(_MAX_STEPS):
        gradient = losses.slope @ design + np.append(penalties.slope, unpenalised)
        imbalance = float(norm(gradient))
        force = float(gain * norm(losses.slope) + norm(penalties.slope))
        size = float(norm(u) + gain * norm(x)) + least_size
        blur = gain * norm(losses.curvature) * size / np.sqrt(len(u)) + norm(penalties.curvature * x[:p])
        gap = (losses.gap() + gain * penalties.gap()) / size
        if not np.isfinite(value + imbalance):
            raise UnsolvedError("the objective is not finite on the simulated data")
        is_stationary = imbalance <= TOLERANCE * force + _ROUNDING * blur
        if is_stationary and gap <= TOLERANCE:
            return x
        first_force = first_force or force
        if size > 1e15 * least_size or (force < 1e-20 * first_force and size > 1.001 * last_size):
            raise UnsolvedError(
                "no estimate was found for the simulated data: the objective keeps falling as the coefficients grow"
            )
        last_size = size

        multipliers_change = gain * losses.gap() / losses.smoothing + penalties.gap() / penalties.smoothing
        if is_stationary or (has_stepped and imbalance <= min(0.3 * multipliers_change, 10 * gap * force)):
            losses.update_multipliers(size)
            penalties.update_multipliers(size / gain)
            value, has_stepped = losses.move(u) + penalties.move(x[:p]), False
            continue
        damping = gain * imbalance / size  # keeps the step finite along flat directions
        accuracy = 0.05 if gap else min(0.05, np.sqrt(imbalance / force))
        diagonal = np.append(penalties.curvature, unpenalised) + damping
        step = system.step(losses.curvature, diagonal, gradient, accuracy)
        image = design @ step
        length, value = _search_line(losses, penalties, u, image, x[:p], step[:p], value)
        x, u, has_stepped = x + length * step, u + length * image, True
    raise UnsolvedError(f"the fit did not meet its optimality condition in {_MAX_STEPS} steps")


def _search_line(
    losses: _Sum, penalties: _Sum, u: np.ndarray, du: np.ndarray, b: np.ndarray, db: np.ndarray, start: float
) -> tuple[float, float]:
    """Moves both sums to near the line's minimum, by bracketed Newton steps; returns the length and value.

    A trial costs far less than a direction does, so being nearly exact pays.
    """
    first_slope = losses.slope @ du + penalties.slope @ db
    lower, upper, following = 0.0, np.inf, 1.0
    for trial in range(60):
        length = following
        value = losses.move(u + length * du) + penalties.move(b + length * db)
        slope = losses.slope @ du + penalties.slope @ db
        # Near the end the change that is due is lost in the rounding of the values, and only slopes tell.
        has_fallen = value <= start or (
            np.isfinite(value) and -first_slope * length < 1e-10 * (1 + abs(start))
        )
        if has_fallen and abs(slope) <= -0.1 * first_slope:
            break
        lower, upper = (length, upper) if has_fallen and slope < 0 else (lower, length)
        curvature = losses.curvature @ du**2 + penalties.curvature @ db**2
        following = length - slope / curvature if curvature > 0 and trial < 8 else np.inf
        if not lower < following < min(upper, 10 * length):
            following = 4 * length if upper == np.inf else (lower + upper) / 2
    return length, value


def _require_unique(losses: _Sum, penalties: _Sum) -> None:
    """Each row or coefficient at which the objective curves holds one direction; all must be held."""
    rows = np.abs(losses.curvature)
    held = np.count_nonzero(rows > 100 * TOLERANCE * rows.max()) + np.count_nonzero(penalties.curvature)
    if held < len(penalties.point):
        raise UnsolvedError(_FLAT)
