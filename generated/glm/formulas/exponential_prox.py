# Written by scripts/generate.py from symrep.symbolic.formulas:prox('exp(-y*u)', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, log, where, wright_omega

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
        t1 = work[65552 + i1]
        t2 = t1 * t1
        t3 = work[32776 + i1]
        t4 = t2 * t3
        t5 = log(t4)
        t6 = work[0 + i1]
        t7 = wright_omega(t5 - (t1 * t6))
        t8 = 1.0 / t1
        t9 = where((-(1.0 - t7)) > 0.0, -(t8 * (log(t7) - t5)), (t8 * t7) + t6)
        work[98328 + i1] = t9
        t10 = t9 - t6
        t11 = -t10
        t12 = where(t11 > 0.0, t11, t10)
        t13 = 0.001 * where(t6 > 0.0, t6, -t6)
        t14 = exp(-(t1 * t9))
        t15 = 1.0 / (1.0 + (t4 * t14))
        t16 = t2 * t15
        t17 = (t16 * t3) * t14
        t18 = where((((0.5 + t12) - t13) - t17) > 0.0, t12 - t13, -(0.5 - t17))
        t19 = where(t18 > 0.0, -((1.0 / t3) * t10), -(t1 * t14))
        work[131104 + i1] = ((0.5 * (t19 * t19)) * t3) + t14
        work[163880 + i1] = t19
        work[196656 + i1] = t16 * t14
        work[229432 + i1] = t15
