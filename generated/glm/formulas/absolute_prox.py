# Written by scripts/generate.py from symrep.symbolic.formulas:prox('Abs(y - u)', 'u', 'y')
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
        t2 = inf > abs(t1)
        t3 = work[0 + i1]
        t4 = t1 - t3
        t5 = work[32776 + i1]
        t6 = where((t4 - t5) > 0.0, -inf, t1)
        t7 = where(t2, where(t6 > (-inf), t6, -inf), -inf)
        t8 = where(0.0 > (t4 + t5), inf, t1)
        t9 = where(t2, where(inf > t8, t8, inf), inf)
        t10 = t7 == t9
        t11 = (t5 * where((t1 - inside(0.0, t7, t9)) > 0.0, -1.0, 1.0)) - t3
        t12 = confined(-t11, t7, t9)
        t13 = where(t10, t7, t12)
        work[98328 + i1] = t13
        t14 = t13 - t3
        t15 = -t14
        t16 = where(t15 > 0.0, t15, t14)
        t17 = 0.001 * where(t3 > 0.0, t3, -t3)
        t18 = where(t10, t7, nan) == where((2.0 * t5) > 0.0, t1, inf)
        t19 = 1.0 / t5
        t20 = where(t18, t19, 0.0)
        t21 = t5 * t20
        t22 = where((((0.5 + t16) - t17) - t21) > 0.0, t16 - t17, -(0.5 - t21))
        t23 = t1 - t13
        t24 = t23 > 0.0
        t25 = where(t18, -((0.5 * t19) * ((2.0 * t13) - (2.0 * t3))), where(t24, -1.0, 1.0))
        t26 = where(t22 > 0.0, -(t19 * t14), t25)
        work[131104 + i1] = ((0.5 * (t26 * t26)) * t5) + where(t24, t23, -t23)
        work[163880 + i1] = t26
        work[196656 + i1] = t20
        work[229432 + i1] = where(t18, 0.0, 1.0)
