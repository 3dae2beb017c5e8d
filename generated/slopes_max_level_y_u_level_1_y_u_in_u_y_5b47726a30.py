# Written by scripts/generate.py for 'slopes Max(level*(y - u), (level - 1)*(y - u)) in u y'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'level': 'real'},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 2}


def kernel(settings, work, count):
    level_1 = settings[0]
    t3 = 1.0 - level_1
    t4 = -level_1
    for i1 in range(count):
        t2 = work[0 + i1] - work[32776 + i1]
        work[65552 + i1] = where((-((level_1 * t2) + (t3 * t2))) > 0.0, t4, t3)
        work[98328 + i1] = 0.0
