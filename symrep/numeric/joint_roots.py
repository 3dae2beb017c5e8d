"""Newton's iteration in several variables, one step at a time, halving a step until it lowers a merit.

The merit is the body of a minimum, or for equations the sum of their squares. From the entry `at` of `work`, a problem
in d variables has a header, and then d entries each for its iterate, its conditions, its step and the step's origin.
After those come the d x d Jacobian, by rows, and room for its inverse.
"""

import math

import numpy as np

from symrep.native.jit import inline, jit
from symrep.numeric.layout import JOINT_HEADER
from symrep.numeric.roots import ROUNDING

# The merit at the origin, its slope along the step, the share of the step that is being tried, and the step's size.
# Until there is a step, the slope's place counts the starts that were tried.
_MERIT, _SLOPE, _SHARE, _SIZE = range(JOINT_HEADER)
_FINAL_STEP = 1e-11
_LOCAL_STEP = 1e-6  # within which the merit's change may be lost to rounding
_MERIT_NOISE = 1e-13  # a merit near 0 may be a difference of large terms


@inline
def begin_joint(work: np.ndarray, at: int) -> None:
    work[at + _SLOPE], work[at + _SHARE], work[at + _SIZE] = 0.0, 0.0, math.inf


@jit
def advance_joint(work: np.ndarray, at: int, d: int, merit: float, is_minimum: bool) -> int:
    """From the conditions and their Jacobian at the iterate. Returns 1 while more steps are needed, 0 at the
    solution, and -1 if there is none to be found."""
    x = at + JOINT_HEADER
    conditions, step, origin, matrix = x + d, x + 2 * d, x + 3 * d, x + 4 * d
    scale = 1e-6
    for i in range(d):
        scale = max(scale, abs(work[x + i]))
    share, last = work[at + _SHARE], work[at + _SIZE]
    if share > 0.0:
        noise = _MERIT_NOISE * max(abs(merit), 1.0)
        has_fallen = merit <= work[at + _MERIT] + 1e-4 * share * work[at + _SLOPE] + noise
        magnitude = abs(merit)  # of all that the next step needs, any of which may have overflowed
        for i in range(d):
            magnitude += abs(work[conditions + i]) + abs(work[matrix + i * d + i])
        if not (magnitude < math.inf and (has_fallen or last <= _LOCAL_STEP * scale)):
            work[at + _SHARE] = share / 2.0
            for i in range(d):
                work[x + i] = work[origin + i] + share / 2.0 * work[step + i]
            return 1 if share * last > ROUNDING * scale else -1

    for i in range(d):
        work[step + i] = -work[conditions + i]
    is_definite = _solve(work, matrix, d, step, is_minimum)
    size, slope, total = 0.0, 0.0, 0.0
    for i in range(d):
        size, total = max(size, abs(work[step + i])), total + abs(work[step + i])
        slope += work[conditions + i] * (work[step + i] if is_minimum else -2.0 * work[conditions + i])
    if not total + abs(merit) < math.inf:
        if share > 0.0 or work[at + _SLOPE] >= 2.0:
            return -1
        # The start is undefined, as 0 is for a logarithm, so one on each side of it is tried.
        work[at + _SLOPE] += 1.0
        for i in range(d):
            work[x + i] += (1.0 + i / 7.0) * (1.0 if work[at + _SLOPE] == 1.0 else -2.0)
        return 1
    for i in range(d):
        work[origin + i] = work[x + i]
        work[x + i] += work[step + i]
    # Newton's method squares the error, unless the Jacobian is singular, when its steps shrink only slowly.
    has_converged = size <= ROUNDING * scale or (size <= _FINAL_STEP * scale and size <= 0.01 * last)
    is_rounding = 0.9 * last <= size <= _FINAL_STEP * max(scale, 1.0)
    if has_converged or is_rounding:
        return 0 if is_definite else -1
    work[at + _MERIT], work[at + _SLOPE], work[at + _SHARE], work[at + _SIZE] = merit, slope, 1.0, size
    return 1


@jit
def finish_joint(work: np.ndarray, at: int, d: int, status: int) -> None:
    """Leave the solution and the inverse of its Jacobian, by columns, or NaN in their place."""
    x = at + JOINT_HEADER
    matrix = x + 4 * d
    for j in range(d):
        column = matrix + d * d + j * d
        for i in range(d):
            work[column + i] = 1.0 if i == j else 0.0
        if status == 0:
            _substitute(work, matrix, d, column)
        else:
            work[x + j] = math.nan
            for i in range(d):
                work[column + i] = math.nan


@inline
def _solve(work: np.ndarray, matrix: int, d: int, right: int, is_minimum: bool) -> bool:
    """Factorise in place, and solve. A Hessian's pivots are made positive, so that the step leads down; the result
    says whether they were. The rows of other matrices are exchanged, and the exchanges kept after the inverse."""
    is_definite, exchanges = True, matrix + 2 * d * d
    for k in range(d):
        best = k
        for i in range(d if is_minimum else k + 1, d):
            if abs(work[matrix + i * d + k]) > abs(work[matrix + best * d + k]):
                best = i
        work[exchanges + k] = best
        row = matrix + k * d
        for j in range(0 if best == k else d):
            kept = work[row + j]
            work[row + j] = work[matrix + best * d + j]
            work[matrix + best * d + j] = kept
        pivot = work[row + k]
        if pivot == 0.0 or (is_minimum and pivot < 0.0):
            is_definite, pivot = False, -pivot if pivot < 0.0 else 1.0
        work[row + k] = 1.0 / pivot
        for i in range(k + 1, d):
            other = matrix + i * d
            factor = work[np.uint64(other + k)] * work[np.uint64(row + k)]
            work[np.uint64(other + k)] = factor
            for j in range(k + 1, d):
                work[np.uint64(other + j)] -= factor * work[np.uint64(row + j)]
    _substitute(work, matrix, d, right)
    return is_definite


@inline
def _substitute(work: np.ndarray, matrix: int, d: int, right: int) -> None:
    for i in range(d):
        other = right + int(work[matrix + 2 * d * d + i])
        value = work[other]
        work[other] = work[right + i]
        for j in range(i):
            value -= work[np.uint64(matrix + i * d + j)] * work[np.uint64(right + j)]
        work[right + i] = value
    for k in range(d):
        i = d - 1 - k
        value = work[right + i]
        for j in range(i + 1, d):
            value -= work[np.uint64(matrix + i * d + j)] * work[np.uint64(right + j)]
        work[right + i] = value * work[matrix + i * d + i]
