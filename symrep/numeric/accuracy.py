"""A solution's error: that of the quadrature, and that of rounding as the Jacobian magnifies it."""

import math

from symrep.native.jit import inner
from symrep.numeric.layout import POSITIVE
from symrep.numeric.newton import evaluate_nearby, solve_step, substitute
from symrep.numeric.state import (
    COARSE_VALUE,
    ERROR_BOUND,
    FINE_VALUE,
    ITERATE,
    LAST_DIGIT,
    LEAST_SIZE,
    RESIDUAL,
    RESIDUAL_FACTOR,
    ROUNDING_ERROR,
    ROUNDING_SHIFT,
    SMALL,
    SOLUTION,
    STEP,
    UNDERFLOW,
    State,
    largest,
    move,
    raise_levels,
    reported,
    rounding_of,
    store_values,
)

# Newton's step covers only 1/k of the distance to a root of multiplicity k. This is the largest k allowed for.
_HIGHEST_MULTIPLICITY = 50.0


@inner
def bound_errors(s: State) -> float:
    """Fill FINE_VALUE with the values at SOLUTION on the next finer quadrature, and fill ERROR_BOUND.

    The kernel's last run was at SOLUTION, and its matrix is factorised. The bound adds what the finer quadrature
    changes directly, what it and rounding change by moving the solution, and each value's own rounding.
    Returns the finer quadrature's residual.
    """
    store_values(s, COARSE_VALUE)
    determinant = _determinant(s)
    raise_levels(s, 1.0)
    is_defined = evaluate_nearby(s) < math.inf
    raise_levels(s, -1.0)
    residual = largest(s, RESIDUAL)
    store_values(s, FINE_VALUE)
    for i in range(s.n + s.results):
        s.scratch[ERROR_BOUND, i] = change(s, i) if is_defined else math.inf
    solve_step(s, 0.0)
    _add_rounding(s)
    move(s, SOLUTION, 1.0)
    is_defined = evaluate_nearby(s) < math.inf
    solve_step(s, 0.0)
    # Near a simple root the Jacobian is all but constant.
    is_multiple = abs(_determinant(s) - determinant) > 0.1 * abs(determinant)
    # These margins were chosen by trial, and the tests hold them against closed forms. Two adaptive rules differ
    # by little but the rounding within the integrand, and their difference is a single sample of that.
    margin = 10.0 if s.is_adaptive else 1.5
    shift_margin = _HIGHEST_MULTIPLICITY if is_multiple else margin if residual > 1e-14 else 1.5
    floor = 1e-15 if s.axes == 0 else 1e-12 if s.is_adaptive else 1e-13
    for i in range(s.n + s.results):
        error = (
            margin * s.scratch[ERROR_BOUND, i] + shift_margin * change(s, i) + floor
            if is_defined
            else math.inf
        )
        s.scratch[ERROR_BOUND, i] = (
            error if error > s.scratch[ROUNDING_ERROR, i] else s.scratch[ROUNDING_ERROR, i]
        )
    return residual


@inner
def _add_rounding(s: State) -> None:
    """Fill ROUNDING_ERROR, and lengthen STEP by the shift that rounding may give the solution."""
    for i in range(s.n + s.results):
        s.scratch[ROUNDING_ERROR, i] = (
            rounding_of(s, i) if i >= s.m and reported(s, i) == reported(s, i) else 0.0
        )
    for equation in range(s.m):
        for i in range(s.m):
            s.scratch[ROUNDING_SHIFT, i] = 0.0
        s.scratch[ROUNDING_SHIFT, equation] = _rounding_of_residual(s, equation)
        substitute(s, ROUNDING_SHIFT)
        alignment = 0.0
        for i in range(s.m):
            alignment += s.scratch[ROUNDING_SHIFT, i] * s.scratch[STEP, i]
        for i in range(s.m):
            s.scratch[STEP, i] += (
                s.scratch[ROUNDING_SHIFT, i] if alignment > 0.0 else -s.scratch[ROUNDING_SHIFT, i]
            )
        for i in range(s.n):
            shift = 0.0
            for j in range(s.m):
                shift += s.chain[i, j] * s.scratch[ROUNDING_SHIFT, j]
            s.scratch[ROUNDING_ERROR, i] += abs(shift)
    for i in range(s.n + s.results):
        rounding = s.scratch[ROUNDING_ERROR, i]
        s.scratch[ROUNDING_ERROR, i] = (
            0.0 if rounding == 0.0 else rounding / _scale(s, i) if rounding > 0.0 else math.inf
        )


@inner
def _rounding_of_residual(s: State, i: int) -> float:
    """That of the equation itself, and what the last digits of the unknowns bring into its averages."""
    error = rounding_of(s, i)
    for k in range(s.n):
        inherited = abs(s.work[(2 + i) * s.n + k]) * (
            LAST_DIGIT * abs(s.work[k]) if k < s.m else rounding_of(s, k)
        )
        error += inherited if inherited < math.inf else 0.0
    # Away from 0, an equation whose terms have all underflowed is not thereby solved.
    if not s.explicit[i] and s.scratch[ITERATE, i] != 0.0:
        error += UNDERFLOW
    return abs(s.scratch[RESIDUAL_FACTOR, i]) * error if s.scratch[RESIDUAL_FACTOR, i] != 0.0 else 0.0


@inner
def _determinant(s: State) -> float:
    """Its size, from the factorised matrix."""
    product = 1.0
    for i in range(s.m):
        product *= abs(s.matrix[i, i])
    return product


@inner
def change(s: State, i: int) -> float:
    """How far a value of the kernel's last run is from COARSE_VALUE. A result may be undefined in both."""
    new, old = reported(s, i), s.scratch[COARSE_VALUE, i]
    if new != new or old != old:
        return 0.0 if i >= s.n and new != new and old != old else math.inf
    return abs(new - old) / _scale(s, i)


@inner
def _scale(s: State, i: int) -> float:
    """What a value's error is relative to."""
    default = UNDERFLOW / 100.0 if i < s.n and s.domains[i] == POSITIVE else SMALL
    return abs(s.scratch[COARSE_VALUE, i]) + (
        s.scratch[LEAST_SIZE, i] if s.scratch[LEAST_SIZE, i] > 0.0 else default
    )
