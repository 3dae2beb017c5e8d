# Written by scripts/generate.py for 'glm signs probit gaussian'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, erfc, sqrt, upper_tail

SPEC = {'parameters': {'sigma': 'nonnegative'},
 'axes': [],
 'tables': [],
 'rows': 3,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2}


def kernel(settings, work, count):
    t1 = sqrt(2.0)
    t2 = 1.0 / ((settings[0] * t1) + TINY)
    t4 = t1 * t2
    for i1 in range(count):
        t3 = work[0 + i1]
        work[32776 + i1] = 0.5 * erfc(t2 * t3)
        work[65552 + i1] = upper_tail(-(t4 * t3))
