# Written by scripts/generate.py from symrep.symbolic.formulas:prox('exp(-y)', 'y', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, log, where, wright_omega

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
        t2 = log(t1)
        t3 = work[0 + i1]
        t4 = wright_omega(t2 - t3)
        t5 = where((-(1.0 - t4)) > 0.0, -(log(t4) - t2), t3 + t4)
        work[65552 + i1] = t5
        t6 = t5 - t3
        t7 = -t6
        t8 = where(t7 > 0.0, t7, t6)
        t9 = 0.001 * where(t3 > 0.0, t3, -t3)
        t10 = exp(-t5)
        t11 = 1.0 / (1.0 + (t1 * t10))
        t12 = (t11 * t1) * t10
        t13 = where((((0.5 + t8) - t9) - t12) > 0.0, t8 - t9, -(0.5 - t12))
        t14 = where(t13 > 0.0, -((1.0 / t1) * t6), -t10)
        work[98328 + i1] = ((0.5 * (t14 * t14)) * t1) + t10
        work[131104 + i1] = t14
        work[163880 + i1] = t11 * t10
        work[196656 + i1] = t11
