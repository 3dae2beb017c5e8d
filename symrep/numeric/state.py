"""What the driver works on: a system's kernel, and named rows of scratch.

A step is measured in each unknown's `unit`. A positive unknown thus moves in its logarithm, and hundreds of decades do
no harm. A "value" is an unknown or a result, and values are numbered in that order.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.native.jit import inner
from symrep.numeric.layout import NONNEGATIVE, POSITIVE

# Errors are relative, except in a value that is not known to be positive and is smaller than this.
SMALL = 1e-3
UNDERFLOW = 1e-305
LAST_DIGIT = 1.2e-16

# How the work on a point can end. `symrep.theory` puts each into words.
(
    SOLVED,
    UNDEFINED,
    NOT_FOUND,
    UNRESOLVED,
    UNSETTLED,
    RUNS_AWAY,
    PAST_A_POLE,
    AMBIGUOUS,
    INVALID,
    EXHAUSTED,
    NOT_STATIONARY,
) = range(11)
# A row of answers holds the values, and then the residual, the error and the status. For UNSETTLED, RUNS_AWAY and
# PAST_A_POLE, the number of the value at fault takes the residual's place.
OUTCOME_COLUMNS = 3

# Rows for Newton's method.
ITERATE, RESIDUAL, STEP, STEP_ORIGIN, PREVIOUS_STEP = range(5)
# For each equation: the residual's derivative in its side, what an implicit one is divided by, and its pivot row.
RESIDUAL_FACTOR, EQUATION_SCALE, PIVOT = range(5, 8)
# Rows of one entry: the work spent on the present point, and the share of a path that lies beyond it.
EFFORT, WAY_LEFT = range(8, 10)
# The iterated unknowns at which Newton's method converged, and the values there on that quadrature and the next.
SOLUTION, COARSE_VALUE, FINE_VALUE = range(10, 13)
# For each value: a bound on its relative error, and the part of that bound which is due to rounding.
ERROR_BOUND, ROUNDING_ERROR = range(13, 15)
# How far the rounding of one equation may move the solution.
ROUNDING_SHIFT = 15
# For each value: the size below which its error is absolute, or 0 for the default; and 1 if it need not settle.
LEAST_SIZE, IS_GIVEN_UP = range(16, 18)
# The residual before any axis is refined.
COARSE_RESIDUAL = 18
# For each axis: how much its next level changes the values, and the level that was enough for the unknowns.
AXIS_ERROR, SUFFICIENT_LEVEL = range(19, 21)
# The user's starting values or NaN, the starting values in use, and the values that a flow or a path set out from.
GIVEN, STARTED_AT, FIRST_VALUE = range(21, 24)
# The parameters at the two ends of a continuation. EASY is NaN for one that stays at its target.
EASY, TARGET = range(24, 26)
# Where a flow or a path has got to, and the path's solution before that.
REACHED, REACHED_BEFORE = range(26, 28)
# Along a sweep: how far back each of the last HISTORY points lies, and a ring of their solutions.
PAST_OFFSET, PAST = range(28, 30)
HISTORY = 6
SCRATCH_ROWS = PAST + HISTORY


class State(NamedTuple):
    """A system's kernel and the driver's scratch. It has n unknowns, of which the first m are iterated on."""

    address: int
    n: int
    m: int
    results: int
    parameters: int
    axes: int
    is_adaptive: int
    is_trusted: int
    has_fallback: int  # whether adaptive rules will take up a result that is left blank
    settings: np.ndarray
    work: np.ndarray
    domains: np.ndarray  # n
    explicit: np.ndarray  # m: whether the equation is `unknown = side`, and not `side = 0`
    scratch: np.ndarray  # SCRATCH_ROWS rows, each as long as there are values, parameters or axes
    matrix: np.ndarray  # m x m: minus the Jacobian of the residual
    chain: np.ndarray  # n + 1 x m: how each unknown, and one equation's side, moves with the iterated ones


@inner
def unit(s: State, i: int) -> float:
    """The change in an iterated unknown for a step of 1."""
    return s.scratch[ITERATE, i] if s.domains[i] == POSITIVE else 1.0 + abs(s.scratch[ITERATE, i])


@inner
def copy(s: State, source: int, target: int) -> None:
    """The first m entries of one row of scratch, to another."""
    for i in range(s.m):
        s.scratch[target, i] = s.scratch[source, i]


@inner
def move(s: State, origin: int, length: float) -> None:
    """Put ITERATE at `length` times STEP from the row `origin`."""
    for i in range(s.m):
        x, step = s.scratch[origin, i], length * s.scratch[STEP, i]
        x = x * math.exp(step) if s.domains[i] == POSITIVE else x + step * (1.0 + abs(x))
        is_zero = s.domains[i] == NONNEGATIVE and x <= 1e-6 * s.scratch[origin, i] + 1e-15
        s.scratch[ITERATE, i] = 0.0 if is_zero else x


@inner
def separation(s: State, i: int, origin: int, target: int) -> float:
    """The step that takes unknown i from one row to another."""
    a, b = s.scratch[origin, i], s.scratch[target, i]
    return 0.0 if a == b else math.log(b / a) if s.domains[i] == POSITIVE else (b - a) / (1.0 + abs(a))


@inner
def largest(s: State, row: int) -> float:
    """The maximum norm of a row's first m entries, or inf if one is NaN."""
    size = 0.0
    for i in range(s.m):
        size = max(size, abs(s.scratch[row, i])) if s.scratch[row, i] == s.scratch[row, i] else math.inf
    return size


@inner
def reported(s: State, i: int) -> float:
    """Value i, from the kernel's last run."""
    value = s.work[i] if i < s.n else s.work[s.n * (s.n + 1) + i]
    return math.nan if abs(value) == math.inf else 0.0 if abs(value) < UNDERFLOW / 100.0 else value


@inner
def rounding_of(s: State, i: int) -> float:
    """The rounding error in the side of an unknown's equation, or in a result, at the kernel's last run."""
    size = s.work[s.n * (s.n + 2) + s.results + i]
    # The bound itself is undefined where one factor has overflowed and another underflowed.
    return LAST_DIGIT * (size if size < math.inf else abs(s.work[s.n + i] if i < s.n else reported(s, i)))


@inner
def has_failed(s: State, i: int) -> bool:
    """True of a result that is NaN because an average could not be computed, rather than because it diverges."""
    return i >= s.n and s.work[s.n * (s.n + 2) + s.results + i] < 0.0


@inner
def store_values(s: State, row: int) -> None:
    """Those of the kernel's last run."""
    for i in range(s.n + s.results):
        s.scratch[row, i] = reported(s, i)


@inner
def total_level(s: State) -> float:
    total = 0.0
    for axis in range(s.axes):
        total += s.settings[s.parameters + axis]
    return total


@inner
def raise_levels(s: State, amount: float) -> None:
    for axis in range(s.axes):
        s.settings[s.parameters + axis] = max(0.0, s.settings[s.parameters + axis] + amount)
