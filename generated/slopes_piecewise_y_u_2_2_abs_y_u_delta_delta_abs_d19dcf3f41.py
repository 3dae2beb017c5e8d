# Written by scripts/generate.py for 'slopes Piecewise(((y - u)**2/2, Abs(y - u) <= delta), (delta*Abs(y - u) - delta**2/2, True)) in u y'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'delta': 'real'},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 2}


def kernel(settings, work, count):
    delta_1 = settings[0]
    for i1 in range(count):
        t2 = work[0 + i1] - work[32776 + i1]
        t3 = -t2
        t4 = t3 > 0.0
        t5 = (-(delta_1 - where(t4, t3, t2))) > 0.0
        work[65552 + i1] = where(t5, delta_1 * where(t4, -1.0, 1.0), t2)
        work[98328 + i1] = where(t5, 0.0, 1.0)
