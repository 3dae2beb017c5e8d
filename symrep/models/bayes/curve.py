"""All the solutions at once. Each qh solves the equations at just one alpha, so they lie on one explicit curve.

The curve is sampled, the driver is started wherever it rises through the alpha that is asked for, and the solution of
least free energy is kept. Exported solvers carry this file, so it keeps to the subset of Python that is translated.
"""

import math

import numpy as np

from symrep.native.jit import inner, lean
from symrep.numeric.layout import SLACK
from symrep.numeric.newton import evaluate
from symrep.numeric.solver import solve_points
from symrep.numeric.state import (
    EFFORT,
    GIVEN,
    ITERATE,
    OUTCOME_COLUMNS,
    RESIDUAL,
    SMALL,
    SOLVED,
    UNSETTLED,
    State,
    has_failed,
    raise_levels,
    reported,
    total_level,
)

# The first columns of an answer, in the order of `energy.system`.
QH, MSE, Q, PRIOR_VARIANCE, IS_NOISELESS, MSE_AMP, INFORMATION = range(7)
# A sample of the curve: log qh, log alpha, and the slope of that in this. Sample 0 has the largest qh.
LOG_QH, LOG_ALPHA, SLOPE, SAMPLE_SIZE = range(4)
MOST_SAMPLES = 1000

UNSCANNED, UNSOLVED, TOO_EXACT, TOO_VAGUE, CERTAIN, LOST_RESULT = range(1, 7)
REFUSALS = {
    UNSCANNED: "not resolved: an average cannot be computed all along the curve of solutions, so one might be missed",
    UNSOLVED: "not resolved: a solution was bracketed, but cannot be computed to the tolerance",
    TOO_EXACT: "not resolved: mse is below 1e-24 of the prior's variance, but is not known to be 0",
    TOO_VAGUE: "not resolved: the rows tell so little that this is lost to rounding",
    LOST_RESULT: "not resolved: the equations are solved, but a result cannot be computed to the tolerance",
    CERTAIN: "the prior has a single value, so there is nothing to estimate",
}

# The ends of the curve, in qh times the prior's variance. Beyond them lie the edges mse = 0 and q = 0.
_HIGHEST, _HIGH, _LOWEST = 1e24, 1e12, 1e-12
# Steps in log qh. They were set by trial, and the tests hold them against a far finer scan.
_LONGEST_STEP, _SHORTEST_STEP, _STEP_IN_THE_TAIL = 0.5, 2e-3, 2.0
# The error in log alpha that fixed rules may leave, and that adaptive ones may; a slope that counts as 0.
_ROUGH, _SLACK, _FLAT = 1e-4, 1e-8, 1e-6
_MOST_LEVELS = 18.0


@lean
def scan(s: State, alpha: float, least: float, most: float, curve: np.ndarray) -> int:
    """Sample all of the curve on which alpha may be from `least` to `most`. The settings hold a point with `alpha`.

    Returns the number of samples; or 0 if one fails, and -1 if the prior has no variance.
    """
    raise_levels(s, -math.inf)
    _evaluate_at(s, 0.0, 1e-2)
    variance = reported(s, PRIOR_VARIANCE)
    if not variance > 0.0:
        return -1
    place, bottom, count, step = math.log(_HIGHEST / variance), math.log(_LOWEST / variance), 0, math.inf
    if not _sample(s, alpha, place, _SLACK, curve, 0):
        # An average over a prior may fail so far out. A nearer start does if the rows' noise has taken over by then.
        place = math.log(_HIGH / variance)
        _sample(s, alpha, place, _SLACK, curve, 0)
        if not (_at(curve, 0, LOG_ALPHA) > math.log(most) and _at(curve, 0, SLOPE) > 0.99):
            return 0
    while count < MOST_SAMPLES - 1:
        if count % 4 == 0 and not _refine(s, place, QH, _ROUGH):
            return 0
        if not _sample(s, alpha, place, _SLACK, curve, count):
            return 0
        # With so little known, the prior's side is linear, and the curve is all but straight.
        is_in_the_tail = reported(s, MSE) > 0.999 * variance
        height, slope, rate = _at(curve, count, LOG_ALPHA), _at(curve, count, SLOPE), 0.0
        if step <= _LONGEST_STEP:
            before = _at(curve, count - 1, SLOPE)
            rate = abs(math.log((abs(slope) + _FLAT) / (abs(before) + _FLAT))) / step
            if slope * before < 0.0 and abs(slope - before) > _FLAT * step:
                count += 1
                if not _insert_fold(s, alpha, curve, count):
                    return 0
        count += 1
        if place <= bottom or (is_in_the_tail and height < math.log(least) and slope > 0.0):
            return count
        # Where the slope nears 0, the steps shorten, so that two folds close together are both seen.
        step = (
            _STEP_IN_THE_TAIL if is_in_the_tail else max(_SHORTEST_STEP, 0.7 / max(rate, 0.7 / _LONGEST_STEP))
        )
        # One step of the iteration passes no solution, since each equation is monotone.
        step = max(step, height - math.log(most))
        place = max(place - step, bottom)
    return 0


@inner
def _sample(s: State, alpha: float, place: float, slack: float, curve: np.ndarray, k: int) -> bool:
    is_defined = _evaluate_at(s, place, slack)
    curve[SAMPLE_SIZE * k + LOG_QH] = place
    curve[SAMPLE_SIZE * k + LOG_ALPHA] = math.log(alpha) - s.scratch[RESIDUAL, QH]
    curve[SAMPLE_SIZE * k + SLOPE] = s.matrix[QH, QH]
    return is_defined


@inner
def _refine(s: State, place: float, watched: int, tolerance: float) -> bool:
    """Raise the fixed rule whose next level changes a value most here, until none does. Adaptive ones need no help."""
    while s.axes > s.is_adaptive and total_level(s) < _MOST_LEVELS:
        value, worst = _value(s, place, watched), -1
        most = tolerance * (1.0 if watched == QH else abs(value) + SMALL)
        for axis in range(s.parameters, s.parameters + s.axes - s.is_adaptive):
            s.settings[axis] += 1.0
            change = abs(_value(s, place, watched) - value)
            s.settings[axis] -= 1.0
            if change > most:
                worst, most = axis, change
        if worst < 0:
            break
        s.settings[worst] += 2.0 if most > 100.0 * tolerance else 1.0
    return total_level(s) < _MOST_LEVELS


@inner
def _value(s: State, place: float, watched: int) -> float:
    """For QH, the residual of its equation."""
    _evaluate_at(s, place, 0.0)
    return s.scratch[RESIDUAL, QH] if watched == QH else reported(s, watched)


@inner
def _evaluate_at(s: State, place: float, slack: float) -> bool:
    s.scratch[ITERATE, QH], s.scratch[EFFORT, 0], s.work[SLACK] = math.exp(place), 0.0, slack
    return evaluate(s) < math.inf


@inner
def _insert_fold(s: State, alpha: float, curve: np.ndarray, k: int) -> bool:
    """The slope changes sign from sample k - 2 to the next. Move that one to k, and put the fold between them."""
    for which in range(SAMPLE_SIZE):
        curve[SAMPLE_SIZE * k + which] = _at(curve, k - 1, which)
    high, high_slope = _at(curve, k - 2, LOG_QH), _at(curve, k - 2, SLOPE)
    low, low_slope = _at(curve, k, LOG_QH), _at(curve, k, SLOPE)
    if not _refine(s, low, QH, 1e-9):
        return False
    for _ in range(20):
        place = low + (high - low) * low_slope / (low_slope - high_slope)
        if not _sample(s, alpha, place, 0.0, curve, k - 1):
            return False
        slope = _at(curve, k - 1, SLOPE)
        if abs(slope) < _FLAT:
            break
        if slope * low_slope > 0.0:
            low, low_slope = place, slope
        else:
            high, high_slope = place, slope
    return True


@inner
def _at(curve: np.ndarray, k: int, which: int) -> float:
    return curve[SAMPLE_SIZE * k + which]


@lean
def _values_at(s: State, place: float, inwards: float, tolerance: float, answer: np.ndarray) -> None:
    """Those at an end of the curve. Their error is how much a step inwards and a finer quadrature change them."""
    values, error = s.n + s.results, 1e-12
    raise_levels(s, -math.inf)
    for watched in range(INFORMATION, values - 1):
        _refine(s, place, watched, tolerance / 20.0)
    _evaluate_at(s, place + inwards, 0.0)
    for i in range(values):
        answer[i] = reported(s, i)
    raise_levels(s, 1.0)
    _evaluate_at(s, place, 0.0)
    for i in range(values):
        value = reported(s, i)
        if INFORMATION <= i < values - 1 and (value == value or has_failed(s, i)):
            change = abs(value - answer[i]) / (abs(value) + SMALL)
            error = max(error, 2.0 * change) if change == change else math.inf
        answer[i] = value
    answer[values], answer[values + 1], answer[values + 2] = 0.0, error, SOLVED


def scan_and_solve(
    s: State, points: np.ndarray, tolerance: float, answers: np.ndarray, curve: np.ndarray, best: np.ndarray
) -> int:
    """An exported solver's one step."""
    point, alpha = points[len(points) - 1 :], curve[SAMPLE_SIZE * MOST_SAMPLES]
    for i in range(s.parameters):
        s.settings[i] = point[0, i]
    count = scan(s, alpha, alpha, alpha, curve)
    if count <= 0:
        return CERTAIN if count < 0 else UNSCANNED
    return solve_on_curve(s, point, tolerance, answers, curve, count, best)


def solve_on_curve(
    s: State,
    point: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    curve: np.ndarray,
    count: int,
    best: np.ndarray,
) -> int:
    """Leave the dominant solution in `answers`, with the error of the first that iteration reaches as MSE_AMP.

    `point` is one row of parameters, and the entry after the samples holds its alpha.
    """
    answer, energy, target = answers[0], s.n + s.results - 1, math.log(curve[SAMPLE_SIZE * MOST_SAMPLES])
    target += 1e-14  # for a curve that levels off at this very alpha
    reached, least = math.nan, math.inf
    for k in range(count, -1, -1):  # the stretch from sample k up to the one before
        is_from_below = k == count or curve[SAMPLE_SIZE * k + LOG_ALPHA] < target
        if not (is_from_below and (k == 0 or curve[SAMPLE_SIZE * (k - 1) + LOG_ALPHA] >= target)):
            continue
        for i in range(s.parameters):
            s.settings[i] = point[0, i]
        if k == 0:
            code = _recover_exactly(s, curve[LOG_QH], tolerance, answer)
        else:
            is_flat = k == count and curve[SAMPLE_SIZE * (k - 1) + SLOPE] < 0.5
            code = UNSOLVED if is_flat else _solve_between(s, point, tolerance, answers, curve, k, count)
            if code != 0 and k == count:
                code = _learn_nothing(s, curve[SAMPLE_SIZE * (k - 1) + LOG_QH], tolerance, answer)
        if code != 0:
            return code
        reached = answer[MSE] if reached != reached else reached
        if answer[energy] < least:
            least = answer[energy]
            for i in range(s.n + s.results + OUTCOME_COLUMNS):
                best[i] = answer[i]
    for i in range(s.n + s.results + OUTCOME_COLUMNS):
        answer[i] = best[i]
    answer[MSE_AMP], answer[energy] = reached, least if least > -math.inf else math.nan
    return 0 if least < math.inf else UNSOLVED


def _solve_between(
    s: State, point: np.ndarray, tolerance: float, answers: np.ndarray, curve: np.ndarray, k: int, count: int
) -> int:
    target = math.log(curve[SAMPLE_SIZE * MOST_SAMPLES])
    high, top = curve[SAMPLE_SIZE * (k - 1) + LOG_QH], curve[SAMPLE_SIZE * (k - 1) + LOG_ALPHA]
    low, place = -math.inf, high + target - top
    if k < count:
        low, foot = curve[SAMPLE_SIZE * k + LOG_QH], curve[SAMPLE_SIZE * k + LOG_ALPHA]
        # Not at an end, which may be a fold.
        place = low + (high - low) * min(max((target - foot) / (top - foot), 0.05), 0.95)
    s.scratch[GIVEN, QH] = math.exp(place)
    solve_points(s, point, tolerance, answers)
    s.scratch[GIVEN, QH] = math.nan
    is_solved = answers[0, s.n + s.results + 2] == SOLVED
    # Only noiseless data may leave the information blank.
    for i in range(INFORMATION + int(answers[0, IS_NOISELESS]), s.n + s.results):
        is_solved = is_solved and answers[0, i] == answers[0, i]
    if is_solved and low - _SHORTEST_STEP <= math.log(answers[0, QH]) <= high + _SHORTEST_STEP:
        return 0
    if answers[0, s.n + s.results + 2] == UNSETTLED:
        return LOST_RESULT
    return UNSOLVED


def _recover_exactly(s: State, place: float, tolerance: float, answer: np.ndarray) -> int:
    """Noiseless real responses leave no other posterior, so that the free energy falls without bound."""
    _values_at(s, place, -1.0, tolerance, answer)
    if answer[IS_NOISELESS] > 0.0:
        answer[s.n + s.results - 1] = -math.inf
    elif answer[QH] * answer[MSE] > 1e-12:
        return TOO_EXACT
    answer[QH], answer[MSE] = math.nan, 0.0
    for i in range(INFORMATION + 1, s.n + s.results - 1):
        answer[i] = 0.0 if abs(answer[i]) < 1e-24 else answer[i]
    return 0 if answer[s.n + s.results + 1] <= tolerance else UNSOLVED


def _learn_nothing(s: State, place: float, tolerance: float, answer: np.ndarray) -> int:
    """The posterior stays the prior, as it may under a teacher that is even in h."""
    _values_at(s, place, 1.0, tolerance, answer)
    answer[Q] = answer[Q] if answer[Q] > 2.0 * _LOWEST * answer[PRIOR_VARIANCE] else 0.0
    answer[QH], answer[MSE] = 0.0, answer[PRIOR_VARIANCE]
    return 0 if answer[s.n + s.results + 1] <= tolerance else TOO_VAGUE
