# Written by scripts/generate.py for 'slopes lam*Abs(b) in b '
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'lam': 'real'},
 'axes': [],
 'tables': [],
 'rows': 3,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2}


def kernel(settings, work, count):
    lam_1 = settings[0]
    for i1 in range(count):
        work[32776 + i1] = lam_1 * where(work[0 + i1] > 0.0, 1.0, -1.0)
        work[65552 + i1] = 0.0
