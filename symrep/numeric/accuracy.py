"""A solution's error: that of the quadrature, and that of rounding as the Jacobian magnifies it."""

import math

from symrep.native.jit import lean
from symrep.numeric.layout import POSITIVE
from symrep.numeric.newton import evaluate, solve_step, substitute
from symrep.numeric.state import (
    CENTRE,
    CHANGE,
    COARSE,
    FACTOR,
    FINE,
    LAST_DIGIT,
    NOISE,
    RESIDUAL,
    RESPONSE,
    SMALL,
    STEP,
    UNDERFLOW,
    State,
    X,
    keep,
    largest,
    move,
    raise_levels,
    reported,
    rounding_of,
)

# Newton's step covers only 1/k of the distance to a root of multiplicity k. This is the largest k allowed for.
_FLATTEST = 50.0


@lean
def bound_errors(s: State) -> float:
    """Put the values at CENTRE on the next finer quadrature in FINE, and a bound on their errors in CHANGE.

    The kernel's last run was at CENTRE, and its matrix is factorised. The bound adds what the finer quadrature
    changes directly, what it and rounding change by moving the solution, and each value's own rounding.
    Returns the finer quadrature's residual.
    """
    keep(s, COARSE)
    determinant = _determinant(s)
    raise_levels(s, 1.0)
    is_defined = evaluate(s, False) < math.inf
    raise_levels(s, -1.0)
    residual = largest(s, RESIDUAL)
    keep(s, FINE)
    for i in range(s.n + s.results):
        s.scratch[CHANGE, i] = change(s, i) if is_defined else math.inf
    solve_step(s, 0.0)
    _add_rounding(s)
    move(s, CENTRE, 1.0)
    is_defined = evaluate(s, False) < math.inf
    solve_step(s, 0.0)
    # Near a simple root the Jacobian is all but constant.
    is_flat = abs(_determinant(s) - determinant) > 0.1 * abs(determinant)
    # Two adaptive rules differ by little but rounding within the integrand, and that is a single sample of it.
    margin = 10.0 if s.is_adaptive else 1.5
    leverage = _FLATTEST if is_flat else margin if residual > 1e-14 else 1.5
    floor = 1e-15 if s.axes == 0 else 1e-12 if s.is_adaptive else 1e-13
    for i in range(s.n + s.results):
        error = margin * s.scratch[CHANGE, i] + leverage * change(s, i) + floor if is_defined else math.inf
        s.scratch[CHANGE, i] = error if error > s.scratch[NOISE, i] else s.scratch[NOISE, i]
    return residual


@lean
def _add_rounding(s: State) -> None:
    """Put the relative rounding errors in NOISE, and lengthen STEP by the shift that they may give the solution."""
    for i in range(s.n + s.results):
        s.scratch[NOISE, i] = rounding_of(s, i) if i >= s.m and reported(s, i) == reported(s, i) else 0.0
    for equation in range(s.m):
        for i in range(s.m):
            s.scratch[RESPONSE, i] = 0.0
        s.scratch[RESPONSE, equation] = _rounding_of_residual(s, equation)
        substitute(s, RESPONSE)
        alignment = 0.0
        for i in range(s.m):
            alignment += s.scratch[RESPONSE, i] * s.scratch[STEP, i]
        for i in range(s.m):
            s.scratch[STEP, i] += s.scratch[RESPONSE, i] if alignment > 0.0 else -s.scratch[RESPONSE, i]
        for i in range(s.n):
            shift = 0.0
            for j in range(s.m):
                shift += s.chain[i, j] * s.scratch[RESPONSE, j]
            s.scratch[NOISE, i] += abs(shift)
    for i in range(s.n + s.results):
        noise = s.scratch[NOISE, i]
        s.scratch[NOISE, i] = 0.0 if noise == 0.0 else noise / _scale(s, i) if noise > 0.0 else math.inf


@lean
def _rounding_of_residual(s: State, i: int) -> float:
    """That of the equation itself, and what the last digits of the unknowns bring into its averages."""
    error = rounding_of(s, i)
    for k in range(s.n):
        inherited = abs(s.work[(2 + i) * s.n + k]) * (
            LAST_DIGIT * abs(s.work[k]) if k < s.m else rounding_of(s, k)
        )
        error += inherited if inherited < math.inf else 0.0
    # Away from 0, an equation whose terms have all underflowed is not thereby solved.
    if not s.explicit[i] and s.scratch[X, i] != 0.0:
        error += UNDERFLOW
    return abs(s.scratch[FACTOR, i]) * error if s.scratch[FACTOR, i] != 0.0 else 0.0


@lean
def _determinant(s: State) -> float:
    """Its size, from the factorised matrix."""
    product = 1.0
    for i in range(s.m):
        product *= abs(s.matrix[i, i])
    return product


@lean
def change(s: State, i: int) -> float:
    """How far a value of the kernel's last run is from COARSE. A result may be undefined in both."""
    new, old = reported(s, i), s.scratch[COARSE, i]
    if new != new or old != old:
        return 0.0 if i >= s.n and new != new and old != old else math.inf
    return abs(new - old) / _scale(s, i)


@lean
def _scale(s: State, i: int) -> float:
    """What a value's error is relative to."""
    return abs(s.scratch[COARSE, i]) + (UNDERFLOW / 100.0 if i < s.n and s.domains[i] == POSITIVE else SMALL)
