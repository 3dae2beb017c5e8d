# Written by scripts/generate.py for 'corners Max(level*(y - u), (level - 1)*(y - u)) in u y'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'level': 'real'}, 'axes': [], 'tables': [], 'rows': 5, 'inputs': 1, 'outputs': 4}


def kernel(settings, work, count):
    level_1 = settings[0]
    t4 = 1.0 - level_1
    for i1 in range(count):
        t2 = work[0 + i1]
        t3 = level_1 * t2
        t5 = t4 * t2
        work[32776 + i1] = t3 + t5
        t6 = (t2 - t5) - t3
        t7 = t4 * t6
        t8 = (level_1 * t6) + t7
        t9 = -t8
        work[65552 + i1] = where(t9 > 0.0, t9, t8)
        work[98328 + i1] = 1.0
        t10 = -t7
        work[131104 + i1] = 1.0 + where(t10 > 0.0, t10, t7)
