"""The optimum of a result in several parameters at once, by Newton's method on its gradient."""

import math
from collections.abc import Callable

import numpy as np

from symrep.errors import InputError
from symrep.parameters import Columns, Record
from symrep.study.curve import Axis
from symrep.study.solutions import Branching
from symrep.study.solve import Settings, predictions
from symrep.tables import records
from symrep.theory import Theory

_NUDGE = 1e-4  # in positions, for a difference
_LONGEST_STEP, _FARTHEST = 2.0, 28.0


def descend(
    model: Branching, settings: Settings, point: Columns, axes: dict[str, Axis], result: str, sign: int
) -> Record | None:
    """The record at a local minimum of `sign` times the result, or as near to one as steps from `point` get.

    Each parameter moves in its axis's positions. One at an end of its range stays there.
    """
    axes = {name: axis for name, axis in axes.items() if axis.least < point[name][0] < axis.most}

    def solve(positions: np.ndarray) -> Record | None:
        moved = point | {
            name: np.array([axis.value(x)]) for (name, axis), x in zip(axes.items(), positions, strict=True)
        }
        try:
            model.check_points(moved)
            [record] = records.rows(predictions(model, moved, settings))
        except InputError:
            return None
        return record if record["status"] == "ok" and record[result] is not None else None

    def score(positions: np.ndarray) -> float:
        return sign * record[result] if (record := solve(positions)) else math.nan

    def derived_gradient(positions: np.ndarray) -> np.ndarray:
        if (record := solve(positions)) is None:
            return np.full(len(axes), np.nan)
        stretches = [axis.stretch(x) for axis, x in zip(axes.values(), positions, strict=True)]
        return sign * model.theory.with_slopes(tuple(axes), result).gradient(record, model.tables) * stretches

    positions = np.array([axis.position(point[name][0]) for name, axis in axes.items()])
    if len(axes) < 2 or (first := solve(positions)) is None:
        return None
    is_derived = _has_derived_gradient(model, first, tuple(axes), result)
    gradient = derived_gradient if is_derived else lambda x: _differences(score, x)
    value = sign * first[result]
    for _ in range(60):
        slope, hessian = gradient(positions), _differences(gradient, positions)
        if not (np.isfinite(hessian).all() and slope.any()):
            break
        # Downhill along every direction, also where the result curves the wrong way or not at all.
        curvatures, directions = np.linalg.eigh((hessian + hessian.T) / 2)
        along = directions.T @ slope
        step = -directions @ (along / np.maximum(abs(curvatures), abs(along) / _LONGEST_STEP + 1e-300))
        lengths = (0.5**k for k in range(12))
        better = (
            (x, y)
            for length in lengths
            if (y := score(x := positions + length * step)) <= value + 1e-13 * abs(value)
        )
        if (found := next(better, None)) is None or abs(found[0]).max() > _FARTHEST:
            break
        (positions, value), gain = found, value - found[1]
        if abs(step).max() < 1e-7 or gain < 1e-14 * abs(value):
            break
    return solve(positions)


def _has_derived_gradient(model: Branching, record: Record, names: tuple[str, ...], result: str) -> bool:
    """Whether the result is that of one generated kernel. It is not in exact Cox, nor in a sampled theory."""
    try:
        theory = model.theory
    except InputError:  # a model that predicts by itself need state no system
        return False
    if type(theory) is not Theory or result + "_theory_se" in record or result not in theory.values:
        return False
    if not (
        {*names} <= theory.parameters.keys()
        and all(record.get(x) is not None for x in (*theory.parameters, *theory.iterated))
    ):
        return False
    there = theory.evaluate(record, model.tables)
    is_same = math.isclose((there.unknowns | there.results)[result], record[result], rel_tol=1e-6)
    return is_same and "slopes_at" in theory.with_slopes(names, result).kernel.spec


def _differences(function: Callable[[np.ndarray], np.ndarray | float], positions: np.ndarray) -> np.ndarray:
    nudges = _NUDGE * np.eye(len(positions))
    return np.array([(function(positions + x) - function(positions - x)) / (2 * _NUDGE) for x in nudges])
