# Written by scripts/generate.py from symrep.symbolic.formulas:prox('Max(level*(y - u), (level - 1)*(y - u))', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import confined, inf, inside, nan, where

SPEC = {'parameters': {'level': 'real'},
 'axes': [],
 'tables': [],
 'rows': 8,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 5,
 'output_names': ['minimiser', 'envelope', 'slope', 'curvature', 'minimiser_slope']}


def kernel(settings, work, count):
    level_1 = settings[0]
    t4 = 1.0 - level_1
    t15 = -level_1
    for i1 in range(count):
        t2 = work[65552 + i1]
        t3 = level_1 * t2
        t5 = t4 * t2
        t6 = t3 + t5
        t7 = inf > abs(t6)
        t8 = work[32776 + i1]
        t9 = work[0 + i1]
        t10 = where((((t5 - (level_1 * t8)) + t3) - t9) > 0.0, -inf, t6)
        t11 = where(t7, where(t10 > (-inf), t10, -inf), -inf)
        t12 = where(0.0 > (((t5 + t3) + (t4 * t8)) - t9), inf, t6)
        t13 = where(t7, where(inf > t12, t12, inf), inf)
        t14 = t11 == t13
        t16 = (t8 * where((t2 - inside(0.0, t11, t13)) > 0.0, t15, t4)) - t9
        t17 = confined(-t16, t11, t13)
        t18 = where(t14, t11, t17)
        work[98328 + i1] = t18
        t19 = t18 - t9
        t20 = -t19
        t21 = where(t20 > 0.0, t20, t19)
        t22 = 0.001 * where(t9 > 0.0, t9, -t9)
        t23 = where(t14, t11, nan) == where(t8 > 0.0, t6, inf)
        t24 = 1.0 / t8
        t25 = where(t23, t24, 0.0)
        t26 = t8 * t25
        t27 = where((((0.5 + t21) - t22) - t26) > 0.0, t21 - t22, -(0.5 - t26))
        t28 = t2 - t18
        t29 = level_1 * t28
        t30 = t4 * t28
        t31 = (t29 + t30) > 0.0
        t32 = where(t23, -((0.5 * t24) * ((2.0 * t18) - (2.0 * t9))), where(t31, t15, t4))
        t33 = where(t27 > 0.0, -(t24 * t19), t32)
        work[131104 + i1] = ((0.5 * (t33 * t33)) * t8) + where(t31, t29, -t30)
        work[163880 + i1] = t33
        work[196656 + i1] = t25
        work[229432 + i1] = where(t23, 0.0, 1.0)
