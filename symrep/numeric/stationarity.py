"""A last check on a user's solution that needs no algebra: the free energy itself must be flat there.

The derived equations hold the motion of every jump that the engine can see. This catches one that it cannot, such as
that of atan(1/(z - m)), or of a linear function's minimiser.
"""

import math

from symrep.native.jit import inner
from symrep.numeric.layout import REAL
from symrep.numeric.newton import evaluate_nearby
from symrep.numeric.state import FINE_VALUE, SOLUTION, STEP, State, move, reported, rounding_of


@inner
def is_stationary(s: State, first: int) -> bool:
    """False if the free energy has the same slope through SOLUTION over three lengths, and that is beyond rounding.

    It is tried in the unknowns from number `first` on.
    """
    for i in range(s.m):
        # Unequal, so that no symmetry makes the slopes cancel. An unknown at 0 may be at the end of its domain.
        stays = i < first or (s.scratch[SOLUTION, i] == 0.0 and s.domains[i] != REAL)
        s.scratch[STEP, i] = 0.0 if stays else math.cos(2.0 * i)
    length, slope = 1e-4, 0.0
    for attempt in range(3):
        ahead, behind = _energy(s, length), _energy(s, -length)
        rise, bend = ahead - behind, ahead + behind - 2.0 * s.scratch[FINE_VALUE, s.n + s.results - 1]
        rounding = 1e4 * rounding_of(s, s.n + s.results - 1) + 1e-10 * abs(reported(s, s.n + s.results - 1))
        rounding += 1e-9 * abs(bend) / length  # the solution's own error gives it this much of a slope
        if not abs(rise) > rounding or (attempt > 0 and abs(rise / length - slope) > 0.1 * abs(slope)):
            return True
        length, slope = length / 5.0, rise / length
    return False


@inner
def _energy(s: State, length: float) -> float:
    move(s, SOLUTION, length)
    evaluate_nearby(s)
    return reported(s, s.n + s.results - 1)
