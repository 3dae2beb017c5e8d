# Written by scripts/generate.py for 'prox lam*Abs(b) in b '
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import inf, inside, where

SPEC = {'parameters': {'lam': 'real'}, 'axes': [], 'tables': [], 'rows': 7, 'inputs': 2, 'outputs': 5}


def kernel(settings, work, count):
    lam_1 = settings[0]
    t16 = 2.0 * lam_1
    for i1 in range(count):
        t2 = work[32776 + i1]
        t3 = lam_1 * t2
        t4 = work[0 + i1]
        t5 = where((-(t3 + t4)) > 0.0, -inf, 0.0)
        t6 = where(t5 > (-inf), t5, -inf)
        t7 = where(0.0 > (t3 - t4), inf, 0.0)
        t8 = where(inf > t7, t7, inf)
        t9 = -((t3 * where(inside(0.0, t6, t8) > 0.0, 1.0, -1.0)) - t4)
        t10 = where(t6 == t8, t6, t9)
        work[65552 + i1] = t10
        t11 = t10 > 0.0
        t12 = t10 - t4
        t13 = -t12
        t14 = where(t13 > 0.0, t13, t12)
        t15 = 0.001 * where(t4 > 0.0, t4, -t4)
        t17 = t10 == where((t16 * t2) > 0.0, 0.0, inf)
        t18 = 1.0 / t2
        t19 = where(t17, t18, 0.0)
        t20 = t2 * t19
        t21 = where((((0.5 + t14) - t15) - t20) > 0.0, t14 - t15, -(0.5 - t20))
        t22 = where(t17, -((0.5 * t18) * ((2.0 * t10) - (2.0 * t4))), lam_1 * where(t11, 1.0, -1.0))
        t23 = where(t21 > 0.0, -(t18 * t12), t22)
        t24 = (lam_1 * where(t11, t10, -t10)) + ((0.5 * (t23 * t23)) * t2)
        work[98328 + i1] = t24
        work[131104 + i1] = t23
        work[163880 + i1] = t19
        work[196656 + i1] = where(t17, 0.0, 1.0)
