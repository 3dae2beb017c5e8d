# Written by scripts/generate.py from symrep.models.ising.finite.formulas:skewed_score()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import sqrt, where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 1,
 'output_names': ['score']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[0 + i1]
        t2 = work[32776 + i1]
        t3 = 1.0 / sqrt(work[65552 + i1])
        t4 = 1.0 / sqrt(1.0 - (t2 * t2))
        t5 = where((-(10.0 - t1)) > 0.0, 10.0, t1)
        t6 = where((-(10.0 + t5)) > 0.0, -10.0, t5)
        t7 = ((((2.0 / 3.0) * t2) * t3) * t4) * where(t6 > 0.0, t6, -t6)
        t8 = (((((1.0 / 3.0) * t2) * t3) * t4) * (1.0 / (1.0 + t7))) * (1.0 - (t6 * t6))
        work[98328 + i1] = t1 + t8
