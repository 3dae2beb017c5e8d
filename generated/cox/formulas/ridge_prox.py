# Written by scripts/generate.py from symrep.symbolic.formulas:prox('eta*b**2', 'b', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'eta': 'real'},
 'axes': [],
 'tables': [],
 'rows': 7,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 5,
 'output_names': ['minimiser', 'envelope', 'slope', 'curvature', 'minimiser_slope']}


def kernel(settings, work, count):
    eta_1 = settings[0]
    t2 = 2.0 * eta_1
    for i1 in range(count):
        t3 = work[32776 + i1]
        t4 = 1.0 / (1.0 + (t2 * t3))
        t5 = work[0 + i1]
        t6 = t4 * t5
        work[65552 + i1] = t6
        t7 = t6 - t5
        t8 = -t7
        t9 = where(t8 > 0.0, t8, t7)
        t10 = 0.001 * where(t5 > 0.0, t5, -t5)
        t11 = t2 * t4
        t12 = t11 * t3
        t13 = where((((0.5 + t9) - t10) - t12) > 0.0, t9 - t10, -(0.5 - t12))
        t14 = where(t13 > 0.0, -((1.0 / t3) * t7), t11 * t5)
        t15 = ((0.5 * (t14 * t14)) * t3) + ((eta_1 * (t4 * t4)) * (t5 * t5))
        work[98328 + i1] = t15
        work[131104 + i1] = t14
        work[163880 + i1] = t11
        work[196656 + i1] = t4
