# Written by scripts/generate.py from symrep.symbolic.formulas:prox('lam*Abs(b)', 'b', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import confined, inf, inside, nan, where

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
    t17 = 2.0 * lam_1
    for i1 in range(count):
        t2 = work[32776 + i1]
        t3 = lam_1 * t2
        t4 = work[0 + i1]
        t5 = where((-(t3 + t4)) > 0.0, -inf, 0.0)
        t6 = where(t5 > (-inf), t5, -inf)
        t7 = where(0.0 > (t3 - t4), inf, 0.0)
        t8 = where(inf > t7, t7, inf)
        t9 = t6 == t8
        t10 = confined(-((t3 * where(inside(0.0, t6, t8) > 0.0, 1.0, -1.0)) - t4), t6, t8)
        t11 = where(t9, t6, t10)
        work[65552 + i1] = t11
        t12 = t11 > 0.0
        t13 = t11 - t4
        t14 = -t13
        t15 = where(t14 > 0.0, t14, t13)
        t16 = 0.001 * where(t4 > 0.0, t4, -t4)
        t18 = where(t9, t6, nan) == where((t17 * t2) > 0.0, 0.0, inf)
        t19 = 1.0 / t2
        t20 = where(t18, t19, 0.0)
        t21 = t2 * t20
        t22 = where((((0.5 + t15) - t16) - t21) > 0.0, t15 - t16, -(0.5 - t21))
        t23 = where(t18, -((0.5 * t19) * ((2.0 * t11) - (2.0 * t4))), lam_1 * where(t12, 1.0, -1.0))
        t24 = where(t22 > 0.0, -(t19 * t13), t23)
        t25 = (lam_1 * where(t12, t11, -t11)) + ((0.5 * (t24 * t24)) * t2)
        work[98328 + i1] = t25
        work[131104 + i1] = t24
        work[163880 + i1] = t20
        work[196656 + i1] = where(t18, 0.0, 1.0)
