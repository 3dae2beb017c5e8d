"""An unknown beside a bound at which its equation has a logarithm, as m has at 1 in (1 - m) log(1 - m).

Solutions come exponentially close to such a bound. So within a zone beside it, the continuation moves a stretched
value y, which passes the bound and goes on without end, while the unknown's distance from the bound falls as exp(-y).
"""

import math

from symrep.native.jit import inner, lean

NEAREST = 1e-13  # the least distance, as a share of the bound's size or of 1


@lean
def unstretched(y: float, bound: float, zone: float) -> float:
    """`zone` is the zone's width: positive below an upper bound, negative above a lower one, and 0 for none."""
    if not (y - bound + zone) * zone > 0.0:
        return y
    distance = max(abs(zone) * math.exp((bound - zone - y) / zone), NEAREST * max(1.0, abs(bound)))
    return bound - math.copysign(distance, zone)


@lean
def stretched(x: float, bound: float, zone: float) -> float:
    if not (x - bound + zone) * zone > 0.0:
        return x
    return bound - zone - zone * math.log(max((bound - x) / zone, NEAREST * max(1.0, abs(bound)) / abs(zone)))


@inner
def shrinking(x: float, bound: float, zone: float) -> float:
    """dx/dy."""
    return (bound - x) / zone if (x - bound + zone) * zone > 0.0 else 1.0
