"""A system with one of its parameters as a further unknown, as a kernel that the driver solves like any other.

The parameter is unknown number 0, and the system's own follow. The further equation holds the solution to a plane,
normal . (place - anchor) = 0. A `place` has a coordinate for the parameter and for each iterated unknown: the
logarithm of one that keeps its sign, and the value of any other. Where the plane cuts across the branch, the equations
are regular even at a fold.

An unknown can also be held at 0, and its equation left out. Its coordinate is then NaN.
"""

import math
from typing import Any

import numpy as np

from symrep.native.jit import inner
from symrep.numeric.calling import as_array, call
from symrep.numeric.layout import CHECK, EVALUATE, INVALID_LAWS, NOT_UNIQUE, ROW, SLACK, SLACK_USED, SPENT
from symrep.numeric.newton import NODES_PER_RUN
from symrep.numeric.stretching import shrinking, stretched, unstretched

# The first row of `work` is that of any system's kernel. The plan follows, and then the work of the system's own.
PLAN, OWN_WORK = ROW, 2 * ROW
# The system's kernel: its address, its numbers of unknowns, of iterated ones and of results, and where it writes its
# `factors` and its derivatives in the parameter, or 0 if it does not.
ADDRESS, UNKNOWNS, ITERATED, RESULTS, FACTORS_AT, SLOPES_AT = range(PLAN, PLAN + 6)
# The parameter: its place in `settings` or -1 if there is none, and its range.
PARAMETER, LOW, HIGH = range(PLAN + 6, PLAN + 9)
# Whether derivatives in the parameter are needed now, and how many more runs of the kernel the search may take.
NEEDS_SLOPES, RUNS_LEFT = range(PLAN + 9, PLAN + 11)
# What stands for 0 in an unknown that keeps its sign, since its conjugate may be infinite at 0 itself. On such an edge,
# the size above which a value is infinite, and that below which an imbalance is 0.
EDGE, INFINITE, NOTHING = range(PLAN + 11, PLAN + 14)
EFFORT_EACH = PLAN + 14  # the runs that one node may take
# Vectors, with an entry for each coordinate: the plane; the sign that the value keeps, or 0; the value's typical size;
# whether its equation is explicit; and its two bounds, each with the zone of `stretching.py`. The last is scratch.
_LONGEST = 128
ANCHOR, NORMAL, SIGN, TYPICAL, IS_EXPLICIT = range(PLAN + _LONGEST, PLAN + 6 * _LONGEST, _LONGEST)
LOWER, LOWER_ZONE, UPPER, UPPER_ZONE, SCRATCH = range(PLAN + 6 * _LONGEST, PLAN + 11 * _LONGEST, _LONGEST)


def kernel(settings: Any, work: Any, count: int) -> None:
    _run(as_array(settings), as_array(work), count)


@inner
def _run(settings: np.ndarray, work: np.ndarray, mode: int) -> None:
    own = work[OWN_WORK:]
    for i in range(int(work[ITERATED])):
        own[i] = (
            work[SIGN + 1 + i] * work[EDGE] if is_held(work, 1 + i) else unknown_at(work, 1 + i, work[1 + i])
        )
    if mode == CHECK:
        own[NOT_UNIQUE] = own[INVALID_LAWS] = 0.0
        call(int(work[ADDRESS]), settings, own, CHECK)
        work[NOT_UNIQUE], work[INVALID_LAWS] = own[NOT_UNIQUE], own[INVALID_LAWS]
        return
    nudge = 0.0
    if work[NEEDS_SLOPES] and (not work[SLOPES_AT] or _is_deep(work)):
        # A difference is enough for a slope that only steers Newton's method. It looks towards the range's middle.
        size = abs(work[0]) if work[SIGN] else work[HIGH] - work[LOW]
        nudge = math.copysign(1e-7 * size, work[LOW] + work[HIGH] - 2.0 * work[0])
        run_own(settings, work, work[0] + nudge)
        for i in range(int(work[ITERATED])):
            work[SCRATCH + i] = _underived(work, i)
    run_own(settings, work, work[0])
    _copy_out(work, nudge)
    _stretch(work)
    _add_plane(work)


@inner
def is_held(work: np.ndarray, i: int) -> bool:
    return work[ANCHOR + i] != work[ANCHOR + i]


@inner
def run_own(settings: np.ndarray, work: np.ndarray, parameter: float) -> None:
    """Run the system's own kernel, at the unknowns that stand in its work."""
    own = work[OWN_WORK:]
    if work[PARAMETER] >= 0.0:
        settings[int(work[PARAMETER])] = parameter
    own[SLACK], own[SLACK_USED], own[SPENT] = work[SLACK], 0.0, 0.0
    call(int(work[ADDRESS]), settings, own, EVALUATE)
    work[SLACK_USED], work[SPENT] = own[SLACK_USED], own[SPENT]
    work[RUNS_LEFT] -= 1.0 + own[SPENT] / NODES_PER_RUN


@inner
def _copy_out(work: np.ndarray, nudge: float) -> None:
    """All that the system's kernel has written, each index of an unknown one higher, and its slopes as column 0."""
    own, n, m, results = work[OWN_WORK:], int(work[UNKNOWNS]), int(work[ITERATED]), int(work[RESULTS])
    own_results, all_results = n * (n + 2), (n + 1) * (n + 3)
    for i in range(n):
        is_free, row = not is_held(work, 1 + i), (3 + i) * (n + 1)
        if i >= m:
            work[1 + i] = own[i]
        work[n + 2 + i] = own[n + i] if is_free else 0.0
        work[all_results + results + 1 + i] = own[own_results + results + i] if is_free else 0.0
        for j in range(n):
            work[row + 1 + j] = own[(2 + i) * n + j] if is_free and not is_held(work, 1 + j) else 0.0
        work[row] = own[int(work[SLOPES_AT]) + i] if is_free and work[SLOPES_AT] else 0.0
        if is_free and nudge != 0.0 and i < m:  # the difference includes the motion of the computed unknowns
            work[row] += (work[SCRATCH + i] - _underived(work, i)) / nudge
    for i in range(results):
        work[all_results + i] = own[own_results + i]
        work[all_results + results + n + 1 + i] = own[own_results + results + n + i]


@inner
def unknown_at(work: np.ndarray, i: int, y: float) -> float:
    y = unstretched(y, work[LOWER + i], work[LOWER_ZONE + i])
    return unstretched(y, work[UPPER + i], work[UPPER_ZONE + i])


@inner
def shrinking_at(work: np.ndarray, i: int, x: float) -> float:
    return shrinking(x, work[LOWER + i], work[LOWER_ZONE + i]) * shrinking(
        x, work[UPPER + i], work[UPPER_ZONE + i]
    )


@inner
def _shortfall(work: np.ndarray, j: int) -> float:
    """The kernel is run at a float, which on the stretched scale may be this far short of unknown j."""
    y = stretched(work[OWN_WORK + j - 1], work[LOWER + j], work[LOWER_ZONE + j])
    return 0.0 if is_held(work, j) else work[j] - stretched(y, work[UPPER + j], work[UPPER_ZONE + j])


@inner
def _is_deep(work: np.ndarray) -> bool:
    is_deep = False
    for j in range(1, int(work[ITERATED]) + 1):
        is_deep = is_deep or abs(_shortfall(work, j)) > 1e-6 * abs(work[j])
    return is_deep


@inner
def _make_up(work: np.ndarray, i: int) -> float:
    """What the system's side i lacks for the shortfalls. A logarithm is linear on the stretched scale."""
    own, n, total = work[OWN_WORK:], int(work[UNKNOWNS]), 0.0
    for j in range(1, int(work[ITERATED]) + 1):
        if own[j - 1] != work[j] and not is_held(work, j):
            total += own[(2 + i) * n + j - 1] * shrinking_at(work, j, own[j - 1]) * _shortfall(work, j)
    return total


@inner
def _underived(work: np.ndarray, i: int) -> float:
    """The part of the system's side i for which its kernel gives no slope in the parameter."""
    return _make_up(work, i) + (0.0 if work[SLOPES_AT] else work[OWN_WORK + int(work[UNKNOWNS]) + i])


@inner
def _stretch(work: np.ndarray) -> None:
    """Put the equations in terms of the stretched values."""
    n, is_stretched = int(work[UNKNOWNS]) + 1, False
    for j in range(1, int(work[ITERATED]) + 1):
        x = work[OWN_WORK + j - 1]
        if x != work[j] and not is_held(work, j):
            slope, is_stretched = shrinking_at(work, j, x), True
            for i in range(1, n):
                entry, rounding = (2 + i) * n + j, n * (n + 2) + int(work[RESULTS]) + i
                if 16.0 * abs(work[entry] * x) > work[rounding]:  # the rounding of x is made up for
                    work[rounding] *= slope
                work[entry] *= slope
            if work[IS_EXPLICIT + j]:
                work[n + j] += work[j] - x
                work[(2 + j) * n + j] += 1.0 - slope
    for i in range(1, n if is_stretched else 0):
        work[n + i] += 0.0 if is_held(work, i) else _make_up(work, i - 1)


@inner
def _add_plane(work: np.ndarray) -> None:
    """Equation 0. It is NaN where the free energy is, since the equations may have zeros there that mean nothing."""
    n, height = int(work[UNKNOWNS]) + 1, 0.0
    for i in range(int(work[ITERATED]) + 1):
        work[2 * n + i] = 0.0
        if not is_held(work, i) and work[NORMAL + i] != 0.0:
            height += work[NORMAL + i] * (coordinate(work, i, work[i]) - work[ANCHOR + i])
            work[2 * n + i] = work[NORMAL + i] / (work[i] if work[SIGN + i] else 1.0)
    energy = work[n * (n + 2) + int(work[RESULTS]) - 1]
    work[n] = height if energy == energy and work[RUNS_LEFT] > 0.0 else math.nan


@inner
def coordinate(work: np.ndarray, i: int, value: float) -> float:
    return math.log(abs(value)) if work[SIGN + i] else value


@inner
def value_at(work: np.ndarray, i: int, place: float) -> float:
    return 0.0 if place != place else work[SIGN + i] * math.exp(place) if work[SIGN + i] else place
