# Written by scripts/generate.py for 'slopes eta*b**2+lam*Abs(b) in b '
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'eta': 'real', 'lam': 'real'},
 'axes': [],
 'tables': [],
 'rows': 3,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2}


def kernel(settings, work, count):
    lam_1 = settings[1]
    t3 = 2.0 * settings[0]
    for i1 in range(count):
        t2 = work[0 + i1]
        work[32776 + i1] = (lam_1 * where(t2 > 0.0, 1.0, -1.0)) + (t3 * t2)
        work[65552 + i1] = t3
