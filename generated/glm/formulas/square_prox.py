# Written by scripts/generate.py from symrep.symbolic.formulas:prox('(y - u)**2/2', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 8,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 5,
 'output_names': ['minimiser', 'envelope', 'slope', 'curvature', 'minimiser_slope']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[32776 + i1]
        t2 = 1.0 / (1.0 + t1)
        t3 = work[65552 + i1]
        t4 = work[0 + i1]
        t5 = t2 * ((t3 * t1) + t4)
        work[98328 + i1] = t5
        t6 = t3 - t5
        t7 = t5 - t4
        t8 = -t7
        t9 = where(t8 > 0.0, t8, t7)
        t10 = 0.001 * where(t4 > 0.0, t4, -t4)
        t11 = t2 * t1
        t12 = where((((0.5 + t9) - t10) - t11) > 0.0, t9 - t10, -(0.5 - t11))
        t13 = where(t12 > 0.0, -((1.0 / t1) * t7), -t6)
        work[131104 + i1] = (0.5 * (t6 * t6)) + ((0.5 * (t13 * t13)) * t1)
        work[163880 + i1] = t13
        work[196656 + i1] = t2
        work[229432 + i1] = t2
