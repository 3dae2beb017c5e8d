"""The quadrature over a row's outcome: panels in x = shape log t, and the weights of events and censorings on them.

The outcome's laws arrive as two row kernels, derived from `energy.py`. Where the panels lie is a matter of efficiency,
and the constants that place them were set by trial: the driver raises their order until the results stay put.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.native.jit import FAST, inner
from symrep.numeric.elementary import exp, expm1
from symrep.numeric.elements import Elements
from symrep.numeric.layout import ROW
from symrep.numeric.precision import EXTRA_PRECISION
from symrep.numeric.rows import Rows
from symrep.numeric.shape import run_rows

# Where each input and output starts in the `work` of the failure kernel, and in that of the censoring kernel.
TIME, PREDICTOR, IS_EVENT, LOG_LIKELIHOOD = 0, ROW, 2 * ROW, 3 * ROW
UNCENSORED, CENSORING_DENSITY = ROW, 2 * ROW

SCAN_SIZE = 160
# The panels leave out about exp(-TAIL_DEPTH) of the events at either end, which is as little as rounding does.
TAIL_DEPTH = 34.0 + EXTRA_PRECISION
_FARTHEST = 1e4  # in x


class Timeline(NamedTuple):
    """A rough table, from before the first failures to the last ones or to the end of follow-up."""

    x: np.ndarray
    log_odds: np.ndarray  # of having failed by x, censoring aside
    events: np.ndarray  # the share of all rows that are events before x
    panels: np.ndarray  # a coordinate in which each panel has a length of about 1


@inner(allocates=True)
def scan(timeline: Timeline, failure: Rows, censoring: Rows, signal: float, depth: float) -> None:
    """Fill the table, out to log odds of `depth` from the bulk. Its events are NaN if the law does not fall so far."""
    reach = math.sqrt(169 + 2 * EXTRA_PRECISION)  # of the true predictor, in deviations
    chances = np.empty(int(40 + 2 * reach * signal))
    for i in range(len(chances)):
        y0 = reach * (2 * i / (len(chances) - 1) - 1)
        chances[i] = math.exp(-(y0**2) / 2) * 2 * reach / (len(chances) - 1) / math.sqrt(2 * math.pi)
        failure.work[PREDICTOR + i], failure.work[IS_EVENT + i] = signal * y0, 0.0

    last = 4.0
    while last < _FARTHEST and _log_chances(failure, chances, last)[1] > -depth:
        last *= 1.3
    last = _end_of_follow_up(censoring, last)
    log_failed, log_surviving = _log_chances(failure, chances, last)
    bulk, width = min(log_failed - log_surviving, 0.0), max(last, 0.0) + depth
    while width < 3 * _FARTHEST and _log_chances(failure, chances, last - width)[0] > bulk - depth:
        width *= 1.3

    for i in range(SCAN_SIZE):  # densest at the end
        timeline.x[i] = censoring.work[TIME + i] = last - width * (1 - i / (SCAN_SIZE - 1)) ** 2
    run_rows(censoring, SCAN_SIZE)
    uncensored = censoring.work[UNCENSORED:]
    failed, events = 0.0, 0.0 if last < _FARTHEST and width < 3 * _FARTHEST else math.nan
    for i in range(SCAN_SIZE):
        log_failed, log_surviving = _log_chances(failure, chances, timeline.x[i])
        events += (math.exp(log_failed) - failed) * (uncensored[i] + uncensored[max(i - 1, 0)]) / 2
        failed, log_odds = math.exp(log_failed), log_failed - log_surviving
        timeline.log_odds[i], timeline.events[i] = log_odds, events
        # Panels are short in the bulk, and in the tails no longer than the chances take to change by exp(5).
        by_failure = math.asinh((log_odds - bulk) / 3) + 0.2 * log_failed - 0.22 * log_surviving
        timeline.panels[i] = by_failure + math.asinh(math.log(1 - uncensored[i] + 1e-12) / 3) / 2


@inner(allocates=True, fastmath=FAST)
def _log_chances(failure: Rows, chances: np.ndarray, x: float) -> tuple[float, float]:
    """Of failing before x and after it, averaged over the predictors that `scan` has set."""
    times, log_survival = failure.work[TIME:], failure.work[LOG_LIKELIHOOD:]
    for i in range(len(chances)):
        times[i] = x
    run_rows(failure, len(chances))
    failed = surviving = 0.0
    for i in range(len(chances)):
        failed -= chances[i] * expm1(log_survival[i])
        surviving += chances[i] * exp(max(log_survival[i], -600.0 - EXTRA_PRECISION))
    return math.log(failed + 1e-300), math.log(surviving)


@inner(allocates=True)
def _end_of_follow_up(censoring: Rows, latest: float) -> float:
    """The last x up to `latest` at which a row can be uncensored, by bisection."""
    before, after, x = -_FARTHEST, latest, latest
    for _ in range(75 + int(3 * EXTRA_PRECISION)):
        censoring.work[TIME] = x
        run_rows(censoring, 1)
        before, after = (x, after) if censoring.work[UNCENSORED] > 1e-16 else (before, x)
        x = (before + after) / 2
    return before


@inner(allocates=True)
def look_up(key: float, keys: np.ndarray, values: np.ndarray) -> float:
    """`numpy.interp` for one key, which would take seconds to compile."""
    if not keys[0] < key < keys[-1]:
        return values[0] if key <= keys[0] else values[-1]
    i = 1
    while keys[i] < key:
        i += 1
    return values[i] + (key - keys[i]) / (keys[i] - keys[i - 1]) * (values[i] - values[i - 1])


@inner(allocates=True)
def time_at(timeline: Timeline, depth: float) -> float:
    """The x at these log odds from the bulk of the events, which is the median failure or else the end."""
    return look_up(min(timeline.log_odds[-1], 0.0) + depth, timeline.log_odds, timeline.x)


@inner(allocates=True)
def depth_at(timeline: Timeline, x: float) -> float:
    """The inverse of `time_at`."""
    return look_up(x, timeline.x, timeline.log_odds) - min(timeline.log_odds[-1], 0.0)


@inner(allocates=True)
def panel_edges(timeline: Timeline, depth: float, is_graded: bool) -> np.ndarray:
    """If `is_graded`, they shrink towards the end of follow-up, where a weakly penalised hazard turns up sharply."""
    end = time_at(timeline, depth)
    first = look_up(time_at(timeline, -depth), timeline.x, timeline.panels)
    last = look_up(end, timeline.x, timeline.panels)
    count = math.ceil(last - first)
    edges = np.empty(count + 1 + (4 if is_graded and end == timeline.x[-1] else 0))
    for i in range(len(edges) - 1):
        if i < count:
            edges[i] = look_up(first + (last - first) * i / count, timeline.panels, timeline.x)
        else:
            edges[i] = end - (end - edges[i - 1]) / 4
    edges[-1] = end
    return edges


@inner(allocates=True)
def outcome_weights(timeline: Timeline, censoring: Rows, elements: Elements) -> np.ndarray:
    """At each point, the weight of a censored row and that of an event, apart from the failure law's likelihood.

    Rows that leave before the first edge are lumped there. At the last edge, the survivors are censored.
    """
    size, start = len(elements.points), elements.points[0]
    for point in range(size):
        censoring.work[TIME + point] = elements.points[point]
    run_rows(censoring, size)
    uncensored, density = censoring.work[UNCENSORED:], censoring.work[CENSORING_DENSITY:]
    weights = np.zeros((2, size))
    for point in range(size):
        if uncensored[point] != 1.0:  # with no censoring at all, the density may be infinity times 0
            weights[0, point] = elements.weights[point] * density[point]
        weights[1, point] = elements.weights[point] * uncensored[point]
    weights[0, 0], weights[0, size - 1] = 1 - uncensored[0], uncensored[size - 1]
    # So early, the chance of having failed is the density over the slope of the log odds.
    weights[1, 0] = uncensored[0] * 0.1 / (depth_at(timeline, start + 0.1) - depth_at(timeline, start))
    return weights
