# Written by scripts/generate.py from symrep.symbolic.formulas:prox('eta*b**2+lam*Abs(b)', 'b', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import confined, inf, inside, nan, where

SPEC = {'parameters': {'eta': 'real', 'lam': 'real'},
 'axes': [],
 'tables': [],
 'rows': 7,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 5,
 'output_names': ['minimiser', 'envelope', 'slope', 'curvature', 'minimiser_slope']}


def kernel(settings, work, count):
    lam_1 = settings[1]
    eta_10 = settings[0]
    t11 = 2.0 * eta_10
    t21 = 2.0 * lam_1
    for i1 in range(count):
        t2 = work[32776 + i1]
        t3 = lam_1 * t2
        t4 = work[0 + i1]
        t5 = where((-(t3 + t4)) > 0.0, -inf, 0.0)
        t6 = where(t5 > (-inf), t5, -inf)
        t7 = where(0.0 > (t3 - t4), inf, 0.0)
        t8 = where(inf > t7, t7, inf)
        t9 = t6 == t8
        t12 = 1.0 / (1.0 + (t11 * t2))
        t13 = ((t3 * where(inside(0.0, t6, t8) > 0.0, 1.0, -1.0)) - t4) * t12
        t14 = confined(-t13, t6, t8)
        t15 = where(t9, t6, t14)
        work[65552 + i1] = t15
        t16 = t15 > 0.0
        t17 = t15 - t4
        t18 = -t17
        t19 = where(t18 > 0.0, t18, t17)
        t20 = 0.001 * where(t4 > 0.0, t4, -t4)
        t22 = where(t9, t6, nan) == where((t21 * t2) > 0.0, 0.0, inf)
        t23 = 1.0 / t2
        t24 = where(t22, t23, t11 * t12)
        t25 = t2 * t24
        t26 = where((((0.5 + t19) - t20) - t25) > 0.0, t19 - t20, -(0.5 - t25))
        t27 = where(t22, -((0.5 * t23) * ((2.0 * t15) - (2.0 * t4))), (lam_1 * where(t16, 1.0, -1.0)) + (t11 * t15))
        t28 = where(t26 > 0.0, -(t23 * t17), t27)
        t29 = ((eta_10 * (t15 * t15)) + (lam_1 * where(t16, t15, -t15))) + ((0.5 * (t28 * t28)) * t2)
        work[98328 + i1] = t29
        work[131104 + i1] = t28
        work[163880 + i1] = t24
        work[196656 + i1] = where(t22, 0.0, t12)
