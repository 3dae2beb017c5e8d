# Written by scripts/generate.py from symrep.symbolic.formulas:prox('lam*b**2/2', 'b', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'lam': 'real'},
 'axes': [],
 'tables': [],
 'rows': 7,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 5,
 'output_names': ['minimiser', 'envelope', 'slope', 'curvature', 'minimiser_slope']}


def kernel(settings, work, count):
    lam_1 = settings[0]
    t14 = 0.5 * lam_1
    for i1 in range(count):
        t2 = work[32776 + i1]
        t3 = 1.0 / (1.0 + (lam_1 * t2))
        t4 = work[0 + i1]
        t5 = t3 * t4
        work[65552 + i1] = t5
        t6 = t5 - t4
        t7 = -t6
        t8 = where(t7 > 0.0, t7, t6)
        t9 = 0.001 * where(t4 > 0.0, t4, -t4)
        t10 = lam_1 * t3
        t11 = t10 * t2
        t12 = where((((0.5 + t8) - t9) - t11) > 0.0, t8 - t9, -(0.5 - t11))
        t13 = where(t12 > 0.0, -((1.0 / t2) * t6), t10 * t4)
        t15 = ((0.5 * (t13 * t13)) * t2) + ((t14 * (t3 * t3)) * (t4 * t4))
        work[98328 + i1] = t15
        work[131104 + i1] = t13
        work[163880 + i1] = t10
        work[196656 + i1] = t3
