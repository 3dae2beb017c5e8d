"""Newton's method on the equations of state, at a fixed quadrature.

The equation of a positive unknown is judged relatively. Unknowns that are computed from the others are eliminated
by the chain rule.
"""

import math

from symrep.native.jit import lean
from symrep.numeric.calling import call
from symrep.numeric.layout import EVALUATE, NONNEGATIVE, POSITIVE, SPENT
from symrep.numeric.state import (
    EFFORT,
    FACTOR,
    HEADING,
    ORIGIN,
    PIVOT,
    RESIDUAL,
    SCALE,
    STEP,
    UNDERFLOW,
    State,
    X,
    copy,
    largest,
    move,
    total_level,
    unit,
)

LONGEST_STEP = 3.0
# What one point may cost, in runs of the kernel on its coarsest quadrature, or in so many nodes of adaptive ones.
MAX_EFFORT, NODES_A_RUN = 2e5, 1e4


@lean
def evaluate(s: State, rescale: bool) -> float:
    """Run the kernel at the row X and set up Newton's equations. Returns the residual's norm, or inf."""
    s.scratch[EFFORT, 0] += 1.0 if s.is_adaptive else math.exp(total_level(s) * math.log(2.0) / 2.0)
    if s.scratch[EFFORT, 0] > MAX_EFFORT:
        return math.inf
    for i in range(s.m):
        s.work[i] = s.scratch[X, i]
    s.work[SPENT] = 0.0
    call(s.address, s.settings, s.work, EVALUATE)
    s.scratch[EFFORT, 0] += s.work[SPENT] / NODES_A_RUN
    return _assemble(s, rescale)


@lean
def _assemble(s: State, rescale: bool) -> float:
    n, m = s.n, s.m
    for i in range(n):
        if i < m:
            for j in range(m):
                s.chain[i, j] = unit(s, i) if i == j else 0.0
        else:
            _total_derivative(s, i, i, i)
    norm = 0.0
    for i in range(m):
        _total_derivative(s, i, n, n)
        x, side, domain = s.scratch[X, i], s.work[n + i], s.domains[i]
        own, factor = 1.0, 0.0
        if not s.explicit[i]:
            if rescale:
                s.scratch[SCALE, i] = _row_scale(s, i)
            own, factor = 0.0, -1.0 / s.scratch[SCALE, i]
            residual = side * factor
        elif domain != POSITIVE:
            factor = 1.0 / unit(s, i)
            residual = (side - x) * factor
        elif x == 0.0:
            residual = 0.0 if abs(side) < UNDERFLOW else math.inf
        elif side / x > 0.0:
            residual, factor = math.log(side / x), 1.0 / side
        else:
            residual = -100.0 if side / x <= 0.0 else math.nan
        # Complementarity: where the equation would take it below zero, the unknown is zero.
        if domain == NONNEGATIVE and residual < -x / unit(s, i):
            residual, own, factor = -x / unit(s, i), 1.0, 0.0
        for j in range(m):
            s.matrix[i, j] = (own if i == j else 0.0) - (factor * s.chain[n, j] if factor != 0.0 else 0.0)
            norm += 0.0 * s.matrix[i, j]
        s.scratch[RESIDUAL, i], s.scratch[FACTOR, i] = residual, factor
        norm += residual * residual
    return math.sqrt(norm) if norm < math.inf else math.inf


@lean
def _total_derivative(s: State, equation: int, sources: int, row: int) -> None:
    for j in range(s.m):
        total = 0.0
        for k in range(sources):
            partial = s.work[(2 + equation) * s.n + k]
            # A derivative in an unknown that is about to underflow may overflow, and hardly matters.
            if abs(partial) < math.inf or not abs(s.chain[k, j]) < 1e-100:
                total += partial * s.chain[k, j]
        s.chain[row, j] = total


@lean
def _row_scale(s: State, i: int) -> float:
    """What turns an implicit equation's value into a distance, signed so that it rises with its own unknown."""
    largest = max(UNDERFLOW, 1e-3 * abs(s.work[s.n + i]))  # an equation may be flat
    for j in range(s.m):
        largest = max(largest, abs(s.chain[s.n, j]))
    return -largest if s.chain[s.n, i] < 0.0 else largest


@lean
def solve_step(s: State, damping: float) -> bool:
    """STEP = (matrix + damping)^-1 RESIDUAL. The matrix becomes its LU factors. True unless its determinant is < 0."""
    m, a, is_positive = s.m, s.matrix, True
    for i in range(m):
        a[i, i] += damping
    for k in range(m):
        pivot = k
        for i in range(k + 1, m):
            if abs(a[i, k]) > abs(a[pivot, k]):
                pivot = i
        s.scratch[PIVOT, k] = pivot
        for j in range(k, m):
            a[k, j], a[pivot, j] = a[pivot, j], a[k, j]
        if (pivot != k) != (a[k, k] < 0.0):
            is_positive = not is_positive
        for i in range(k + 1, m):
            if a[i, k] != 0.0:
                a[i, k] /= a[k, k]
                for j in range(k + 1, m):
                    a[i, j] -= a[i, k] * a[k, j]
    copy(s, RESIDUAL, STEP)
    substitute(s, STEP)
    return is_positive


@lean
def substitute(s: State, row: int) -> None:
    """Multiply a row of scratch by the inverse of the factorised matrix. 0/0 is 0, as at an exact multiple root."""
    a = s.matrix
    for k in range(s.m):
        pivot = int(s.scratch[PIVOT, k])
        s.scratch[row, k], s.scratch[row, pivot] = s.scratch[row, pivot], s.scratch[row, k]
        for i in range(k + 1, s.m):
            s.scratch[row, i] -= a[i, k] * s.scratch[row, k]
    for k in range(s.m - 1, -1, -1):
        if s.scratch[row, k] != 0.0:
            s.scratch[row, k] /= a[k, k]
            for i in range(k):
                s.scratch[row, i] -= a[i, k] * s.scratch[row, k]


@lean
def newton(s: State, tolerance: float, must_attract: bool) -> bool:
    """Converge from X, with a line search. On success the kernel's last run, results included, was at X.

    The test is the full Newton step, since a residual also shrinks as an unknown runs away.
    With `must_attract`, it gives up where iterating the equations would move away from the solution.
    """
    norm, previous = evaluate(s, True), math.inf
    for _ in range(40):
        if norm == math.inf:
            return False
        attracts = solve_step(s, 0.0)
        size = largest(s, STEP)
        if size == math.inf or (must_attract and not attracts):
            return False
        if size <= tolerance or previous / 2.0 < size < 1e-9:
            return True
        copy(s, X, ORIGIN)
        length, previous, tries = min(1.0, LONGEST_STEP / size), size, 0
        move(s, ORIGIN, length)
        while not evaluate(s, False) < (norm if size > 1e-7 else math.inf):
            length, tries = length / 3.0, tries + 1
            if tries > 6:
                return False
            move(s, ORIGIN, length)
        norm = _assemble(s, True)
    return False


@lean
def relax(s: State, steps: int) -> bool:
    """Follow the flow of the equations from X in implicit steps, which lengthen as it settles. True once it has.

    Steps may also lengthen while they keep their direction, to cross the plateaus that underflow makes.
    """
    norm, damping, reach = evaluate(s, True), 2.0, 1.0
    copy(s, RESIDUAL, HEADING)
    for _ in range(steps):
        if norm < 1e-7 or norm == math.inf or damping > 1e4:
            break
        copy(s, X, ORIGIN)
        attracts = solve_step(s, damping)
        size, alignment = largest(s, STEP), 0.0
        for i in range(s.m):
            alignment += s.scratch[STEP, i] * s.scratch[HEADING, i]
        reach = min(1.3 * reach, 20.0) if alignment > 0.0 else reach / 2.0
        copy(s, STEP, HEADING)
        move(s, ORIGIN, min(1.0, reach / size))
        reached = evaluate(s, True) if attracts and size < math.inf else math.inf
        if reached < 2.0 * norm + 0.1:
            damping *= 0.6 if reached < norm else 1.0 if size > reach else 1.2
            norm = reached
        else:
            damping, reach = 4.0 * damping + 0.01, reach / 2.0
            copy(s, ORIGIN, X)
            evaluate(s, True)
    return norm < 1e-7
