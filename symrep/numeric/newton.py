"""Newton's method on the equations of state, at a fixed quadrature.

The residual of `x = side` is log(side/x) for a positive unknown, and (side - x)/(1 + |x|) for another. That of
`side = 0` is the side over its largest derivative. Unknowns that are computed from the others are eliminated by the
chain rule. The limits on steps and the rates at which they change were set by trial.
"""

import math

from symrep.native.jit import inner
from symrep.numeric.calling import call
from symrep.numeric.layout import EVALUATE, NONNEGATIVE, POSITIVE, SLACK, SLACK_USED, SPENT
from symrep.numeric.state import (
    EFFORT,
    EQUATION_SCALE,
    ITERATE,
    PIVOT,
    PREVIOUS_STEP,
    RESIDUAL,
    RESIDUAL_FACTOR,
    STEP,
    STEP_ORIGIN,
    UNDERFLOW,
    State,
    copy,
    largest,
    move,
    total_level,
    unit,
)

LONGEST_STEP, MAX_SLACK = 3.0, 1e-2
# What one point may cost, in runs of the kernel on its coarsest quadrature. So many counted nodes are one run more.
MAX_EFFORT, NODES_PER_RUN = 2e5, 1e4
# What `newton` looks for: a solution that attracts the plain iteration of the equations, any solution, or one that
# is only a few steps away, as the next on a path should be.
ATTRACTING_ROOT, ANY_ROOT, NEARBY_ROOT = range(3)


@inner
def evaluate(s: State) -> float:
    """Run the kernel at ITERATE and set up Newton's equations there. Returns the residual's norm, or inf."""
    return _linearise_anew(s) if _run_kernel(s) else math.inf


@inner
def evaluate_nearby(s: State) -> float:
    """`evaluate`, with the equations scaled as they last were, so that the two residuals can be compared."""
    return _linearise(s) if _run_kernel(s) else math.inf


@inner
def _run_kernel(s: State) -> bool:
    """False if the point has used up its effort. Two levels of a fixed rule double its nodes."""
    s.scratch[EFFORT, 0] += 1.0 if s.is_adaptive else math.exp(total_level(s) * math.log(2.0) / 2.0)
    if s.scratch[EFFORT, 0] > MAX_EFFORT:
        return False
    for i in range(s.m):
        s.work[i] = s.scratch[ITERATE, i]
    s.work[SPENT] = s.work[SLACK_USED] = 0.0
    call(s.address, s.settings, s.work, EVALUATE)
    s.scratch[EFFORT, 0] += s.work[SPENT] / NODES_PER_RUN
    return True


@inner
def _linearise_anew(s: State) -> float:
    """`_linearise` at a point that is accepted, from which the scales and the next run's slack are taken."""
    for i in range(s.m):
        s.scratch[EQUATION_SCALE, i] = 0.0
    norm = _linearise(s)
    # The next residual is about the square of this one, so an error of its cube does not slow the convergence.
    s.work[SLACK] = min(norm * norm * norm, MAX_SLACK) if norm < math.inf else 0.0
    return norm


@inner
def _linearise(s: State) -> float:
    """Fill `chain`, `matrix` and RESIDUAL from the kernel's last run, and any EQUATION_SCALE that is 0."""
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
        x, side, domain = s.scratch[ITERATE, i], s.work[n + i], s.domains[i]
        own, factor = 1.0, 0.0  # minus the residual's derivative in its own unknown, and that in the side
        if not s.explicit[i]:
            if s.scratch[EQUATION_SCALE, i] == 0.0:
                s.scratch[EQUATION_SCALE, i] = _row_scale(s, i)
            own, factor = 0.0, -1.0 / s.scratch[EQUATION_SCALE, i]
            residual = side * factor
        elif domain != POSITIVE:
            factor = 1.0 / unit(s, i)
            residual = (side - x) * factor
        elif x == 0.0:
            residual = 0.0 if abs(side) < UNDERFLOW else math.inf
        elif side / x > 0.0:
            residual, factor = math.log(side / x), 1.0 / side
        else:
            residual = -100.0 if side / x <= 0.0 else math.nan  # a side of the wrong sign shrinks the unknown
        # Complementarity: where the equation would take it below zero, the unknown is zero.
        if domain == NONNEGATIVE and residual < -x / unit(s, i):
            residual, own, factor = -x / unit(s, i), 1.0, 0.0
        for j in range(m):
            s.matrix[i, j] = (own if i == j else 0.0) - (factor * s.chain[n, j] if factor != 0.0 else 0.0)
            norm += 0.0 * s.matrix[i, j]  # NaN unless the entry is finite
        s.scratch[RESIDUAL, i], s.scratch[RESIDUAL_FACTOR, i] = residual, factor
        norm += residual * residual
    return math.sqrt(norm) if norm < math.inf else math.inf


@inner
def _total_derivative(s: State, equation: int, sources: int, row: int) -> None:
    """Put in a row of `chain` how an equation's side moves through the first `sources` unknowns."""
    for j in range(s.m):
        total = 0.0
        for k in range(sources):
            partial = s.work[(2 + equation) * s.n + k]
            # A derivative in an unknown that is about to underflow may overflow, and hardly matters.
            if abs(partial) < math.inf or not abs(s.chain[k, j]) < 1e-100:
                total += partial * s.chain[k, j]
        s.chain[row, j] = total


@inner
def _row_scale(s: State, i: int) -> float:
    """What turns an implicit equation's value into a distance, signed so that it rises with its own unknown."""
    largest = max(UNDERFLOW, 1e-3 * abs(s.work[s.n + i]))  # an equation may be flat
    for j in range(s.m):
        largest = max(largest, abs(s.chain[s.n, j]))
    return -largest if s.chain[s.n, i] < 0.0 else largest


@inner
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


@inner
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


@inner
def newton(s: State, tolerance: float, sought: int) -> bool:
    """Converge from ITERATE, with a line search. On success the kernel's last run, results included, was there.

    The test is the full Newton step, since a residual also shrinks as an unknown runs away.
    """
    norm, previous = evaluate(s), math.inf
    runs_left = 12 if sought == NEARBY_ROOT else 300
    for _ in range(40):
        if norm == math.inf:
            return False
        attracts = solve_step(s, 0.0)
        size = largest(s, STEP)
        if size == math.inf or (sought == ATTRACTING_ROOT and not attracts):
            return False
        if size <= tolerance or previous / 2.0 < size < 1e-9:  # or else rounding has ended the progress
            return True
        copy(s, ITERATE, STEP_ORIGIN)
        length, previous, tries = min(1.0, LONGEST_STEP / size), size, 0
        to_beat = norm + s.work[SLACK_USED] if size > 1e-7 else math.inf
        move(s, STEP_ORIGIN, length)
        while not evaluate_nearby(s) < to_beat:
            length, tries = length / 3.0, tries + 1
            if tries > 6 or tries >= runs_left:
                return False
            move(s, STEP_ORIGIN, length)
        norm, runs_left = _linearise_anew(s), runs_left - 1 - tries
        if runs_left < 0:
            return False
    return False


@inner
def follow_flow(s: State, steps: int) -> None:
    """Follow d(unknowns)/dt = residual from ITERATE by implicit Euler steps: pseudo-transient continuation.

    The time step is 1/damping, which grows as the flow settles. The longest step allowed grows while the steps keep
    their direction, to cross the plateaus that underflow makes.
    """
    norm, damping, longest = evaluate(s), 2.0, 1.0
    copy(s, RESIDUAL, PREVIOUS_STEP)
    for _ in range(steps):
        if norm < 1e-7 or norm == math.inf or damping > 1e4:
            break
        copy(s, ITERATE, STEP_ORIGIN)
        attracts = solve_step(s, damping)
        size, alignment = largest(s, STEP), 0.0
        for i in range(s.m):
            alignment += s.scratch[STEP, i] * s.scratch[PREVIOUS_STEP, i]
        longest = min(1.3 * longest, 20.0) if alignment > 0.0 else longest / 2.0
        copy(s, STEP, PREVIOUS_STEP)
        move(s, STEP_ORIGIN, min(1.0, longest / size))
        new_norm = evaluate(s) if attracts and size < math.inf else math.inf
        if new_norm < 2.0 * norm + 0.1:
            damping *= 0.6 if new_norm < norm else 1.0 if size > longest else 1.2
            norm = new_norm
        else:
            damping, longest = 4.0 * damping + 0.01, longest / 2.0
            copy(s, STEP_ORIGIN, ITERATE)
            evaluate(s)
