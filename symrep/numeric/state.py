"""What the solver works on: a kernel, and rows of scratch that each have one meaning.

A positive unknown moves in its logarithm, so hundreds of decades do no harm.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.native.jit import lean
from symrep.numeric.layout import NONNEGATIVE, POSITIVE

# Changes are relative, except in a quantity that is not known to be positive and is smaller than this.
SMALL = 1e-3
UNDERFLOW = 1e-305
LAST_DIGIT = 1.2e-16

SOLVED, UNDEFINED, NOT_FOUND, UNRESOLVED, UNSETTLED, RUNS_AWAY, AMBIGUOUS, INVALID, EXHAUSTED, SLOPED = range(
    10
)
# What follows the unknowns and results in a row of answers. For UNSETTLED and RUNS_AWAY, the
# residual is the index of the value at fault.
OUTCOME_COLUMNS = 3

# Rows of Newton's method: the iterate, its residual and step, what turned each equation into its residual, the scales
# of implicit equations, the pivots of the elimination, where the step began, the step before, and the work spent.
X, RESIDUAL, STEP, FACTOR, SCALE, PIVOT, ORIGIN, HEADING, EFFORT = range(9)
# Rows of the error estimate: the solution, its values on two quadratures, their errors, the part of those that is
# rounding, and one equation's part in that.
CENTRE, COARSE, FINE, CHANGE, NOISE, RESPONSE = range(9, 15)
# Rows of refinement: each variable of integration's share in the errors, the levels that sufficed for the unknowns,
# and which results have been given up.
BLAME, ENOUGH, ABANDONED = range(15, 18)
# Rows of starting: the user's starts, the easy and the target parameters, two waypoints, and the last solutions.
GIVEN, EASY, TARGET, BEGUN, LAST, PAST = range(18, 24)
HISTORY = 6
VECTORS = PAST + HISTORY


class State(NamedTuple):
    """A system's kernel and the solver's scratch. It has n unknowns, of which the first m are iterated on."""

    address: int
    n: int
    m: int
    results: int
    parameters: int
    axes: int
    is_adaptive: int
    is_trusted: int
    settings: np.ndarray
    work: np.ndarray
    domains: np.ndarray  # n
    explicit: np.ndarray  # m
    scratch: np.ndarray  # VECTORS rows, as long as there are unknowns, results, parameters or axes
    matrix: np.ndarray  # m x m: minus the Jacobian of the residual
    chain: np.ndarray  # n + 1 x m: how each unknown, and one equation, moves with the iterated ones


@lean
def unit(s: State, i: int) -> float:
    """The change in an iterated unknown for a unit step."""
    return s.scratch[X, i] if s.domains[i] == POSITIVE else 1.0 + abs(s.scratch[X, i])


@lean
def copy(s: State, source: int, target: int) -> None:
    for i in range(s.m):
        s.scratch[target, i] = s.scratch[source, i]


@lean
def move(s: State, origin: int, length: float) -> None:
    """Put X at `length` times the row STEP from the row `origin`."""
    for i in range(s.m):
        x, step = s.scratch[origin, i], length * s.scratch[STEP, i]
        x = x * math.exp(step) if s.domains[i] == POSITIVE else x + step * (1.0 + abs(x))
        is_zero = s.domains[i] == NONNEGATIVE and x <= 1e-6 * s.scratch[origin, i] + 1e-15
        s.scratch[X, i] = 0.0 if is_zero else x


@lean
def separation(s: State, i: int, origin: int, target: int) -> float:
    a, b = s.scratch[origin, i], s.scratch[target, i]
    return 0.0 if a == b else math.log(b / a) if s.domains[i] == POSITIVE else (b - a) / (1.0 + abs(a))


@lean
def largest(s: State, row: int) -> float:
    size = 0.0
    for i in range(s.m):
        size = max(size, abs(s.scratch[row, i])) if s.scratch[row, i] == s.scratch[row, i] else math.inf
    return size


@lean
def reported(s: State, i: int) -> float:
    """An unknown or a result, from the kernel's last run."""
    value = s.work[i] if i < s.n else s.work[s.n * (s.n + 1) + i]
    return math.nan if abs(value) == math.inf else 0.0 if abs(value) < UNDERFLOW / 100.0 else value


@lean
def rounding_of(s: State, i: int) -> float:
    """The rounding error in the side of an unknown's equation, or in a result, at the kernel's last run."""
    size = s.work[s.n * (s.n + 2) + s.results + i]
    # The bound itself is undefined where one factor has overflowed and another underflowed.
    return LAST_DIGIT * (size if size < math.inf else abs(s.work[s.n + i] if i < s.n else reported(s, i)))


@lean
def has_failed(s: State, i: int) -> bool:
    """True of a result that is NaN because an average could not be computed, rather than because it diverges."""
    return i >= s.n and s.work[s.n * (s.n + 2) + s.results + i] < 0.0


@lean
def keep(s: State, row: int) -> None:
    for i in range(s.n + s.results):
        s.scratch[row, i] = reported(s, i)


@lean
def total_level(s: State) -> float:
    total = 0.0
    for axis in range(s.axes):
        total += s.settings[s.parameters + axis]
    return total


@lean
def raise_levels(s: State, amount: float) -> None:
    for axis in range(s.axes):
        s.settings[s.parameters + axis] = max(0.0, s.settings[s.parameters + axis] + amount)
