# Written by scripts/generate.py from symrep.symbolic.formulas:prox('(y - 1)**2/2', 'y', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 7,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 5,
 'output_names': ['minimiser', 'envelope', 'slope', 'curvature', 'minimiser_slope']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[32776 + i1]
        t2 = 1.0 / (1.0 + t1)
        t3 = work[0 + i1]
        t4 = t2 * (t3 + t1)
        work[65552 + i1] = t4
        t5 = 1.0 - t4
        t6 = t4 - t3
        t7 = -t6
        t8 = where(t7 > 0.0, t7, t6)
        t9 = 0.001 * where(t3 > 0.0, t3, -t3)
        t10 = t2 * t1
        t11 = where((((0.5 + t8) - t9) - t10) > 0.0, t8 - t9, -(0.5 - t10))
        t12 = where(t11 > 0.0, -((1.0 / t1) * t6), -t5)
        work[98328 + i1] = (0.5 * (t5 * t5)) + ((0.5 * (t12 * t12)) * t1)
        work[131104 + i1] = t12
        work[163880 + i1] = t2
        work[196656 + i1] = t2
