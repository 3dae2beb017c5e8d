# Written by scripts/generate.py from symrep.symbolic.formulas:prox('Max(0, 1 - y*u)', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import confined, inf, inside, nan, where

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
        t2 = 1.0 / t1
        t3 = inf > abs(t2)
        t4 = work[0 + i1]
        t5 = t2 - t4
        t6 = work[32776 + i1]
        t7 = 1e-12 * t1
        t8 = -t1
        t9 = t6 * where((-t7) > 0.0, 0.0, t8)
        t10 = where((t5 + t9) > 0.0, -inf, t2)
        t11 = where(t3, where(t10 > (-inf), t10, -inf), -inf)
        t12 = t6 * where(t7 > 0.0, 0.0, t8)
        t13 = where(0.0 > (t5 + t12), inf, t2)
        t14 = where(t3, where(inf > t13, t13, inf), inf)
        t15 = t11 == t14
        t16 = where((-(1.0 - (t1 * inside(0.0, t11, t14)))) > 0.0, 0.0, t8)
        t17 = confined(-((t6 * t16) - t4), t11, t14)
        t18 = where(t15, t11, t17)
        work[98328 + i1] = t18
        t19 = t18 - t4
        t20 = -t19
        t21 = where(t20 > 0.0, t20, t19)
        t22 = 0.001 * where(t4 > 0.0, t4, -t4)
        t23 = where(t15, t11, nan) == where((-(t9 - t12)) > 0.0, t2, inf)
        t24 = 1.0 / t6
        t25 = where(t23, t24, 0.0)
        t26 = t6 * t25
        t27 = where((((0.5 + t21) - t22) - t26) > 0.0, t21 - t22, -(0.5 - t26))
        t28 = 1.0 - (t1 * t18)
        t29 = (-t28) > 0.0
        t30 = where(t23, -((0.5 * t24) * ((2.0 * t18) - (2.0 * t4))), where(t29, 0.0, t8))
        t31 = where(t27 > 0.0, -(t24 * t19), t30)
        work[131104 + i1] = ((0.5 * (t31 * t31)) * t6) + where(t29, 0.0, t28)
        work[163880 + i1] = t31
        work[196656 + i1] = t25
        work[229432 + i1] = where(t23, 0.0, 1.0)
