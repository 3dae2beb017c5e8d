"""The hazard's functional as a system's kernel, which the driver calls as it does any other (`numeric/layout.py`).

Its unknowns are the conjugates (m, g, f), which the driver iterates on, and the overlaps (w, v, u2) that they give.
It joins four derived kernels, its parts. That of the coefficients is a system's kernel, and supplies the overlaps'
equations. The other three are row kernels, which supply the conjugates' equations once the log hazard is eliminated.

Exported solvers carry this file and those that it calls, so they keep to the subset that `symrep.export` translates.
"""

import math
from typing import Any

import numpy as np

from symrep.models.cox.hazard import PANELS, Hazard, LastPass, guessed, minimise, recalled, remember
from symrep.models.cox.quadrature import BY_HAZARD, BY_OVERLAP, ENERGY, EVENTS, STRIDE, Grid, integrate
from symrep.models.cox.timeline import (
    SCAN_SIZE,
    TAIL_DEPTH,
    Timeline,
    depth_at,
    outcome_weights,
    panel_edges,
    scan,
    time_at,
)
from symrep.native.jit import inner
from symrep.numeric.calling import as_array
from symrep.numeric.elements import elements_on, legendre_series, sum_series
from symrep.numeric.layout import CHECK, EASY_POINT, EVALUATE, ROW, SLACK, SLACK_USED, SPENT, START, TINY
from symrep.numeric.precision import EXTRA_PRECISION
from symrep.numeric.rows import Rows
from symrep.numeric.shape import run_rows
from symrep.numeric.state import LAST_DIGIT

MOST_SIGNAL, FEWEST_EVENTS = 50.0, 1e-12
# The fitted hazard is reported out to these log odds from the bulk of the events: all but a millionth at either end.
REPORTED_DEPTH = math.log(1e6)
_WIDEST = 1e7  # beyond this spread of the predictor, rounding swamps the equations
_HIGHEST_ORDER = 60 + EXTRA_PRECISION

# Rows of `work` after the first: the plan, one row for each part, and the last timeline and hazard.
PLAN, COEFFICIENTS, ROWS, FAILURE, CENSORING, TIMELINE, HAZARD, OWN_ROWS = range(1, 9)
# Places in `work`: the last timeline's share of events, and after it the signal and the depth that it was made for.
SCANNED_EVENTS = TIMELINE * ROW + 3 * SCAN_SIZE - 1
SCANNED_SIGNAL, _SCANNED_DEPTH = HAZARD * ROW - 1, HAZARD * ROW - 2
# Entries of the plan. Places in `settings`: of zeta, of the two levels, of the user's starts for the overlaps, and of
# the times. Then the number of times, whether the hazard is a line, the number of results that come from the
# coefficients, the place of S_tilde among those, and the places of w, v and u2 among the unknowns.
ZETA, LEVELS, STARTS, TIMES, TIME_COUNT, IS_STRAIGHT, INHERITED, SIGNAL, OVERLAP_PLACES = range(9)
# Entries of a part's row: its address, where its own settings and work begin, and how many of its settings are copies.
# The places that they are copied from follow.
ADDRESS, OWN_SETTINGS, OWN_WORK, COPIES, SOURCES = range(5)
# The results after those of the coefficients, whose last is the free energy. The log hazard at each time follows,
# which is NaN for a time of NaN.
RESULTS = ("censored", "zeta solved", "rho", "log_k")
_CENSORED, _ZETA_SOLVED, _RHO, _LOG_K, _LOG_HAZARDS = range(5)
# Where the parts of the first row begin, for six unknowns.
_SIDES, _PARTIALS, _RESULTS = 6, 12, 48


def kernel(settings: Any, work: Any, count: int) -> None:
    if count != CHECK:
        _run(as_array(settings), as_array(work), count)


@inner(allocates=True)
def _run(settings: np.ndarray, work: np.ndarray, mode: int) -> None:
    plan, memory = work[PLAN * ROW :], work[HAZARD * ROW :]
    coefficients, _ = _part(settings, work, COEFFICIENTS)
    rows, _ = _part(settings, work, ROWS)
    failure, failure_changed = _part(settings, work, FAILURE)
    censoring, censoring_changed = _part(settings, work, CENSORING)
    if mode == START:
        work[0], work[1], work[2], memory[PANELS] = 1.0, 1.0, -1.0, 0.0
    overlaps = _run_coefficients(coefficients, work)

    signal, first_time = work[_RESULTS + int(plan[SIGNAL])], settings[int(plan[TIMES])]
    resolved_depth = REPORTED_DEPTH if plan[TIME_COUNT] > 0 and first_time == first_time else 0.0
    table, size = work[TIMELINE * ROW :], SCAN_SIZE
    timeline = Timeline(
        table[:size], table[size : 2 * size], table[2 * size : 3 * size], table[3 * size : 4 * size]
    )
    is_stale = signal != work[SCANNED_SIGNAL] or resolved_depth != work[_SCANNED_DEPTH]
    if failure_changed or censoring_changed or is_stale:
        work[SCANNED_SIGNAL], work[_SCANNED_DEPTH], work[SCANNED_EVENTS] = signal, resolved_depth, math.nan
        if signal <= MOST_SIGNAL:
            scan(timeline, failure, censoring, signal, TAIL_DEPTH + resolved_depth)
    events, levels = timeline.events[-1], settings[int(plan[LEVELS]) :]
    # Each level is enough finer than the last to show that one's error. These rates were set by trial.
    order = int(7 * 1.33 ** levels[0] + 0.3 * EXTRA_PRECISION + 0.5)
    precision = 26 * 1.18 ** levels[1] + EXTRA_PRECISION
    if not (events > FEWEST_EVENTS and order <= _HIGHEST_ORDER):
        return

    edges = panel_edges(timeline, TAIL_DEPTH + resolved_depth, resolved_depth > 0.0 or levels[0] >= 2)
    elements, depths = elements_on(edges, order), np.empty(len(edges))
    for i in range(len(edges)):
        depths[i] = depth_at(timeline, edges[i])
    grid = Grid(
        elements, outcome_weights(timeline, censoring, elements), depths, resolved_depth, events, signal
    )
    centre = time_at(timeline, 0.0)
    if mode == START:
        _start(settings, work, coefficients, rows, failure, grid, centre)
    elif overlaps[0] + overlaps[1] < _WIDEST and overlaps[2] < _WIDEST**2:
        # Far from the solution, the driver's slack buys a rougher quadrature and fewer passes over it.
        # Near it, the error that the minimisation leaves is reported, and must fall as the levels rise.
        tolerance = max(work[SLACK], 1e-11 if max(levels[0], levels[1]) < 2 else 1e-16)
        precision = min(precision, 2 - 1.7 * math.log(work[SLACK]))
        work[SLACK_USED] = work[SLACK]
        for is_fresh in (memory[PANELS] == 0.0, True):
            hazard = guessed(grid, overlaps, centre) if is_fresh else recalled(memory, elements, overlaps)
            is_straight, rough = plan[IS_STRAIGHT] != 0, 10.0
            while is_fresh and rough < 0.7 * precision:  # a guess is first improved on cheaper rules
                minimise(hazard, rows, failure, grid, overlaps, rough, math.exp(-rough / 2), is_straight)
                rough *= 2
            last_pass = minimise(hazard, rows, failure, grid, overlaps, precision, tolerance, is_straight)
            work[SPENT] += last_pass.nodes / 3  # so that the driver's limit on effort is some seconds
            if last_pass.error < math.inf:
                remember(memory, hazard, last_pass, grid, overlaps)
                _report(settings, work, hazard, last_pass, grid, timeline)
            if last_pass.error < math.inf or is_fresh:
                return


@inner(allocates=True)
def _part(settings: np.ndarray, work: np.ndarray, row: int) -> tuple[Rows, bool]:
    """A part with the present parameters and levels, and whether any of those has changed."""
    part, has_changed = work[row * ROW :], False
    own = settings[int(part[OWN_SETTINGS]) :]
    for k in range(int(part[COPIES])):
        value = settings[int(part[SOURCES + k])]
        own[k], has_changed = value, has_changed or own[k] != value
    return Rows(int(part[ADDRESS]), own, work[int(part[OWN_WORK]) :], 0, 0), has_changed


@inner(allocates=True)
def _run_coefficients(coefficients: Rows, work: np.ndarray) -> np.ndarray:
    """Fill in what the coefficients' side knows, with NaN for the conjugates' equations. Returns w, v and u2."""
    plan, own = work[PLAN * ROW :], coefficients.work
    inherited = int(plan[INHERITED])
    for i in range(3):
        own[i] = work[i]
    run_rows(coefficients, EVALUATE)
    for i in range(_RESULTS + inherited):
        work[i] = math.nan if _SIDES <= i < _SIDES + 3 else own[i]
    roundings = _roundings(work)
    for i in range(6 + inherited):
        roundings[i] = own[_RESULTS + inherited + i]
    overlaps = np.empty(3)
    for k in range(3):  # a penalty that selects nothing makes them 0
        overlaps[k] = own[int(plan[OVERLAP_PLACES + k])] + TINY
    return overlaps


@inner(allocates=True)
def _roundings(work: np.ndarray) -> np.ndarray:
    """The sizes whose last digits are the errors of the sides and of the results."""
    plan = work[PLAN * ROW :]
    return work[_RESULTS + int(plan[INHERITED] + plan[TIME_COUNT]) + _LOG_HAZARDS :]


@inner(allocates=True)
def _start(
    settings: np.ndarray,
    work: np.ndarray,
    coefficients: Rows,
    rows: Rows,
    failure: Rows,
    grid: Grid,
    centre: float,
) -> None:
    """Roughly the classical limit of few covariates, or else the conjugates of the overlaps that the user gave."""
    plan = work[PLAN * ROW :]
    zeta, given = settings[int(plan[ZETA])], settings[int(plan[STARTS]) :]
    information = grid.events / zeta
    work[0], work[1], work[2] = information / math.hypot(1, grid.signal / 2), information, -information
    work[EASY_POINT - int(plan[ZETA])] = min(zeta, grid.events) / 10
    overlaps, is_given = _run_coefficients(coefficients, work), False
    hazard = guessed(grid, overlaps, centre)
    for k in range(3):
        if given[k] == given[k]:
            overlaps[k], is_given = given[k], True
    if is_given:
        sums, _ = integrate(rows, failure, grid, hazard.values, hazard.slopes, overlaps, 10.0)
        for i in range(3):
            work[i] = math.copysign(_total(sums[STRIDE * i]), work[i])


@inner(allocates=True)
def _report(
    settings: np.ndarray,
    work: np.ndarray,
    hazard: Hazard,
    last_pass: LastPass,
    grid: Grid,
    timeline: Timeline,
) -> None:
    """Fill in the conjugates' equations, their derivatives with the hazard eliminated, and the rows' results."""
    plan, sums, elements, roundings = work[PLAN * ROW :], last_pass.sums, grid.elements, _roundings(work)
    # The censoring law's mass is 1, unless the panels miss some, as they would an atom before the end.
    error = last_pass.error + abs(_total(grid.weights[0]) - 1)
    for i in range(3):
        for k in range(4):
            total = size = 0.0
            for point in range(len(hazard.values)):
                term = sums[STRIDE * i + BY_OVERLAP + k - 1 if k else STRIDE * i, point]
                total += term + sums[STRIDE * i + BY_HAZARD, point] * last_pass.value_steps[k, point]
                size += abs(term)
            if k:
                work[_PARTIALS + 6 * i + int(plan[OVERLAP_PLACES + k - 1])] = total
            else:
                work[_SIDES + i], roundings[i] = total, 2 * size + abs(total) * error / LAST_DIGIT
        for k in range(3):
            work[_PARTIALS + 6 * i + k] = 0.0

    inherited, is_uncensored = (
        int(plan[INHERITED]),
        grid.weights[0, -1] == 1.0 and grid.depths[-1] > TAIL_DEPTH - 1,
    )
    work[_RESULTS + inherited - 1] += _total(sums[ENERGY])
    roundings[6 + inherited - 1] += grid.events * (1 + error / LAST_DIGIT)
    results, roundings = work[_RESULTS + inherited :], roundings[6 + inherited :]
    results[_CENSORED] = 0.0 if is_uncensored else 1 - _total(sums[EVENTS])
    results[_ZETA_SOLVED] = settings[int(plan[ZETA])]
    results[_RHO] = hazard.slopes[0] if plan[IS_STRAIGHT] else math.nan
    results[_LOG_K] = hazard.values[0] - results[_RHO] * elements.points[0]
    for k in range(_LOG_HAZARDS):
        roundings[k] = abs(results[k])

    series = legendre_series(elements, hazard.slopes)
    first, last = time_at(timeline, -REPORTED_DEPTH), time_at(timeline, REPORTED_DEPTH)
    for k in range(int(plan[TIME_COUNT])):
        x = settings[int(plan[TIMES]) + k]
        _, risen, last_term = sum_series(elements.edges, series, x)
        value = hazard.values[0] + risen if first <= x <= last else math.nan
        # Two orders can agree at one time by chance, so the last term of the series counts as an error too.
        results[_LOG_HAZARDS + k] = value
        roundings[_LOG_HAZARDS + k] = (
            abs(hazard.values[0]) + (last_term + error * (1 + abs(value))) / LAST_DIGIT
        )


@inner
def _total(terms: np.ndarray) -> float:
    """`terms.sum()`, for which numba would import SciPy at every start."""
    total = 0.0
    for i in range(len(terms)):
        total += terms[i]
    return total
