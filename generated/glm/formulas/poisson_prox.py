# Written by scripts/generate.py from symrep.symbolic.formulas:prox('exp(u) - y*u', 'u', 'y')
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
        t2 = work[32776 + i1]
        t3 = t1 * t2
        t4 = work[0 + i1]
        t5 = log(t2)
        t6 = wright_omega((t3 + t4) + t5)
        t7 = where((-(1.0 - t6)) > 0.0, log(t6) - t5, -((t6 - t3) - t4))
        work[98328 + i1] = t7
        t8 = t7 - t4
        t9 = -t8
        t10 = where(t9 > 0.0, t9, t8)
        t11 = 0.001 * where(t4 > 0.0, t4, -t4)
        t12 = exp(t7)
        t13 = t2 * t12
        t14 = 1.0 / (1.0 + t13)
        t15 = (t14 * t2) * t12
        t16 = where((((0.5 + t10) - t11) - t15) > 0.0, t10 - t11, -(0.5 - t15))
        t17 = -((1.0 / t2) * t8)
        t18 = where(t16 > 0.0, t17, where((-(999.0 - t13)) > 0.0, t17, -(t1 - t12)))
        work[131104 + i1] = (((0.5 * (t18 * t18)) * t2) - (t1 * t7)) + t12
        work[163880 + i1] = t18
        work[196656 + i1] = t14 * t12
        work[229432 + i1] = t14
