# Written by scripts/generate.py for 'prox eta*b**2+lam*Abs(b) in b '
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import inf, inside, where

SPEC = {'parameters': {'eta': 'real', 'lam': 'real'},
 'axes': [],
 'tables': [],
 'rows': 7,
 'inputs': 2,
 'outputs': 5}


def kernel(settings, work, count):
    lam_1 = settings[1]
    eta_9 = settings[0]
    t10 = 2.0 * eta_9
    t20 = 2.0 * lam_1
    for i1 in range(count):
        t2 = work[32776 + i1]
        t3 = lam_1 * t2
        t4 = work[0 + i1]
        t5 = where((-(t3 + t4)) > 0.0, -inf, 0.0)
        t6 = where(t5 > (-inf), t5, -inf)
        t7 = where(0.0 > (t3 - t4), inf, 0.0)
        t8 = where(inf > t7, t7, inf)
        t11 = 1.0 / (1.0 + (t10 * t2))
        t12 = ((t3 * where(inside(0.0, t6, t8) > 0.0, 1.0, -1.0)) - t4) * t11
        t13 = -t12
        t14 = where(t6 == t8, t6, t13)
        work[65552 + i1] = t14
        t15 = t14 > 0.0
        t16 = t14 - t4
        t17 = -t16
        t18 = where(t17 > 0.0, t17, t16)
        t19 = 0.001 * where(t4 > 0.0, t4, -t4)
        t21 = t14 == where((t20 * t2) > 0.0, 0.0, inf)
        t22 = 1.0 / t2
        t23 = where(t21, t22, t10 * t11)
        t24 = t2 * t23
        t25 = where((((0.5 + t18) - t19) - t24) > 0.0, t18 - t19, -(0.5 - t24))
        t26 = where(t21, -((0.5 * t22) * ((2.0 * t14) - (2.0 * t4))), (lam_1 * where(t15, 1.0, -1.0)) + (t10 * t14))
        t27 = where(t25 > 0.0, -(t22 * t16), t26)
        t28 = ((eta_9 * (t14 * t14)) + (lam_1 * where(t15, t14, -t14))) + ((0.5 * (t27 * t27)) * t2)
        work[98328 + i1] = t28
        work[131104 + i1] = t27
        work[163880 + i1] = t23
        work[196656 + i1] = where(t21, 0.0, t11)
