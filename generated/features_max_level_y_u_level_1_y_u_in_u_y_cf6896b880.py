# Written by scripts/generate.py for 'features Max(level*(y - u), (level - 1)*(y - u)) in u y'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'level': 'real'},
 'axes': [],
 'tables': [],
 'rows': 13,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 12}


def kernel(settings, work, count):
    level_1 = settings[0]
    t4 = 1.0 - level_1
    for i1 in range(count):
        t2 = work[0 + i1]
        t3 = level_1 * t2
        t5 = t4 * t2
        work[32776 + i1] = t3 + t5
        work[65552 + i1] = 0.0
        work[98328 + i1] = t2
        t6 = (t2 - t5) - t3
        t7 = (level_1 * t6) + (t4 * t6)
        t8 = -t7
        work[131104 + i1] = where(t8 > 0.0, t8, t7)
        work[163880 + i1] = 0.0
        work[196656 + i1] = 0.0
        work[229432 + i1] = 1.0
        work[262208 + i1] = 0.0
        work[294984 + i1] = 0.0
        work[327760 + i1] = 1.0
        work[360536 + i1] = 0.0
        work[393312 + i1] = 0.0
