# Written by scripts/generate.py for 'features Max(0, 1 - y*u) in u y'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 9,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 8}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[0 + i1]
        work[32776 + i1] = 1.0 / t1
        work[65552 + i1] = 0.0
        work[98328 + i1] = 0.0
        work[131104 + i1] = 0.0
        t2 = 1e-12 * t1
        t3 = -t1
        work[163880 + i1] = where(t2 > 0.0, 0.0, t3) - where((-t2) > 0.0, 0.0, t3)
        work[196656 + i1] = 0.0
        work[229432 + i1] = 1.0
        work[262208 + i1] = 0.0
